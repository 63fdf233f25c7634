//! The dense kernel: one random byte a pair, and more bits only where that byte can't decide.

use fearless_simd::{Simd, i8x64, i16x32, prelude::*, u8x64, u16x32, u32x16};
use fearless_simd_macros::simd;
use hgm_core::memory::ensure_len;
use hgm_core::plan::{DenseSegment, Layout};
use hgm_core::rng::Key;
use hgm_core::stream::{self, Purpose, TILE};
use hgm_core::{Plan, Runs};

use crate::{Found, bits};

/// Columns tested at a time, few enough for their bytes to stay in the first-level cache.
const SPAN: usize = 8192;

pub struct Kernel<'a> {
    plan: &'a Plan,
    byte_key: Key,
    tie_key: Key,
    /// For the span in hand: each pair's random byte, and a bit each for edges and for ties.
    bytes: Vec<u8>,
    edges: Vec<u64>,
    ties: Vec<u64>,
    tied: Vec<u32>,
    found: Found,
}

impl<'a> Kernel<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            byte_key: Key::new(plan.seed(), Purpose::Dense),
            tie_key: Key::new(plan.seed(), Purpose::Tie),
            bytes: Vec::new(),
            edges: Vec::new(),
            ties: Vec::new(),
            tied: Vec::new(),
            found: Found::default(),
        }
    }

    #[simd]
    pub fn run<S: Simd>(&mut self, simd: S, layout: &Layout) -> Runs<'_> {
        self.found.clear();
        for segment in &layout.dense {
            let (start, end) = (segment.start as usize, segment.end as usize);
            for first in (start - start % TILE as usize..end).step_by(SPAN) {
                let len = SPAN.min(end - first);
                let words = len.div_ceil(64);
                self.compare(simd, segment, first, len.next_multiple_of(TILE as usize));
                for masks in [&mut self.edges[..words], &mut self.ties[..words]] {
                    trim(masks, start.saturating_sub(first), len);
                }
                self.break_ties(simd, segment, first, words);
                let found = &mut self.found;
                ensure_len(&mut found.ranks, found.len + 64 * words);
                found.len += bits::list(
                    simd,
                    &self.edges[..words],
                    first as u32,
                    &mut found.ranks[found.len..],
                );
            }
            self.found.ends.push(self.found.len);
        }
        self.found.runs()
    }

    /// Sets each pair's random byte against its coarse probability.
    #[simd]
    fn compare<S: Simd>(&mut self, simd: S, segment: &DenseSegment, first: usize, len: usize) {
        ensure_len(&mut self.bytes, len);
        ensure_len(&mut self.edges, len / 64);
        ensure_len(&mut self.ties, len / 64);
        let table = &self.plan.tables()[segment.table as usize];
        let key = self.byte_key;
        let mut counter = [first as u32 / 16, 0, segment.row, table.label()]
            .map(|word| u32x16::splat(simd, word));
        counter[0] += u32x16::from_fn(simd, |lane| lane as u32);
        for tile in self.bytes[..len].as_chunks_mut::<256>().0 {
            for (word, bytes) in key.block(counter).into_iter().zip(tile.as_chunks_mut::<64>().0) {
                word.bitcast::<u8x64<S>>().store_slice(bytes);
            }
            counter[0] += 16;
        }

        let (gain, unit) = (segment.gain as u16, segment.unit);
        let weights = table.coarse()[first..][..len].as_chunks::<64>().0;
        let inputs = self.bytes.as_chunks::<64>().0.iter().zip(weights);
        for ((bytes, weights), (edges, ties)) in
            inputs.zip(self.edges.iter_mut().zip(&mut self.ties))
        {
            let (low, high) = u8x64::from_slice(simd, bytes).widen();
            let low = lead(simd, &weights[..32], gain, low << unit);
            let lead: i8x64<S> =
                low.saturating_narrow(lead(simd, &weights[32..], gain, high << unit));
            *edges = lead.simd_gt((1i8 << unit) - 1).to_bitmask();
            *ties = lead.simd_gt(-(DenseSegment::MARGIN as i8)).to_bitmask() ^ *edges;
        }
    }

    /// Settles the ties with the exact probability and fresh bits.
    #[simd]
    fn break_ties<S: Simd>(&mut self, _: S, segment: &DenseSegment, first: usize, words: usize) {
        ensure_len(&mut self.tied, 64 * words + 16);
        let len = bits::list_few(&self.ties[..words], &mut self.tied);
        let table = &self.plan.tables()[segment.table as usize];
        let weights = &table.weights()[first..];
        for (index, tied) in
            self.tied[..len.next_multiple_of(16)].as_chunks::<16>().0.iter().enumerate()
        {
            let mut rests = [0; 16];
            for (rest, pair) in rests.iter_mut().zip(tied) {
                *rest = self.tie_key.fraction([
                    pair.wrapping_add(first as u32),
                    0,
                    segment.row,
                    table.label(),
                ]);
            }
            for (&pair, rest) in tied.iter().zip(rests).take(len - 16 * index) {
                let pair = pair as usize;
                let is_edge = stream::is_dense_edge(
                    segment.scale.probability(weights[pair]),
                    self.bytes[pair],
                    rest,
                );
                self.edges[pair / 64] |= u64::from(is_edge) << (pair % 64);
            }
        }
    }
}

/// How far each coarse probability is above its random number.
#[inline(always)]
fn lead<S: Simd>(simd: S, weights: &[u16], gain: u16, random: u16x32<S>) -> i16x32<S> {
    let mut probability = [0; 32];
    for (probability, &weight) in probability.iter_mut().zip(weights) {
        *probability = ((u32::from(weight) * u32::from(gain)) >> 16) as u16;
    }
    (u16x32::from_slice(simd, &probability) - random).bitcast()
}

/// Clears the bits outside `start..end`. The last word holds bit `end − 1`.
#[inline(always)]
fn trim(masks: &mut [u64], start: usize, end: usize) {
    if start > 0 {
        masks[..start / 64].fill(0);
        masks[start / 64] &= u64::MAX << (start % 64);
    }
    masks[(end - 1) / 64] &= u64::MAX >> (end.wrapping_neg() % 64);
}
