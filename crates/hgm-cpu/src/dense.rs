//! The dense kernel: one random byte a pair, and more bits only where that byte can't decide.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Simd, i8x64, prelude::*, u8x64, u16x32, u32x16, u64x8};
use fearless_simd_macros::simd;
use hgm_core::memory::ensure_len;
use hgm_core::plan::{DenseSegment, Layout};
use hgm_core::rng::{Key, fraction};
use hgm_core::sink::Matrix;
use hgm_core::stream::{self, Purpose, TILE};
use hgm_core::{Plan, Runs, bits};

use crate::Found;

/// Columns tested at a time, few enough for their bytes to stay in the first-level cache.
const SPAN: usize = 12288;

/// A segment of no more columns than this, such as the few heaviest hubs, is not worth a tile.
const FEW: usize = 10;

/// A sink's matrix, which takes the kernel's bits without their being listed.
pub struct Shortcut<'a> {
    pub matrix: &'a Matrix,
    /// The edges that have gone this way.
    pub edges: AtomicU64,
}

pub struct Kernel<'a> {
    plan: &'a Plan,
    shortcut: Option<&'a Shortcut<'a>>,
    byte_key: Key,
    tie_key: Key,
    /// For the span in hand: each pair's random byte, and a bit for each pair that is an edge.
    bytes: Vec<u8>,
    edges: Vec<u64>,
    /// A bit for each pair that is an edge or a tie.
    possible: Vec<u64>,
    tied_words: Vec<u32>,
    tied: Vec<u32>,
    found: Found,
}

impl<'a> Kernel<'a> {
    pub fn new(plan: &'a Plan, shortcut: Option<&'a Shortcut<'a>>) -> Self {
        Self {
            plan,
            shortcut,
            byte_key: Key::new(plan.seed(), Purpose::Dense),
            tie_key: Key::new(plan.seed(), Purpose::Tie),
            bytes: Vec::new(),
            edges: Vec::new(),
            possible: Vec::new(),
            tied_words: Vec::new(),
            tied: Vec::new(),
            found: Found::default(),
        }
    }

    #[simd]
    pub fn run<S: Simd>(&mut self, simd: S, layout: &Layout) -> Runs<'_> {
        self.found.clear();
        if layout.dense.is_empty() {
            return self.found.runs();
        }
        let (byte_key, tie_key) = (self.byte_key.lanes(simd), self.tie_key.lanes(simd));
        let mut unlisted = 0;
        for segment in &layout.dense {
            let table = &self.plan.tables()[segment.table as usize];
            let shortcut = self.shortcut.filter(|_| table.nodes().is_none());
            let (start, end) = (segment.start as usize, segment.end as usize);
            if end - start <= FEW {
                self.one_by_one(segment);
                continue;
            }
            for first in (start - start % TILE as usize..end).step_by(SPAN) {
                let len = SPAN.min(end - first);
                let words = len.div_ceil(64);
                self.draw(simd, &byte_key, segment, first, len.next_multiple_of(TILE as usize));
                self.compare(simd, segment, first, words);
                self.break_ties(simd, &tie_key, segment, first, words);

                let (edges, skipped) = (&mut self.edges[..words], start.saturating_sub(first));
                edges[words - 1] &= u64::MAX >> (len.wrapping_neg() % 64);
                edges[skipped / 64] &= u64::MAX << (skipped % 64);
                let (edges, first) = (&edges[skipped / 64..], first + skipped / 64 * 64);
                if let Some(shortcut) = shortcut {
                    shortcut.matrix.join(segment.row, first / 64, edges);
                    unlisted += edges.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
                } else {
                    let found = &mut self.found;
                    ensure_len(&mut found.ranks, found.len + 64 * words);
                    found.len +=
                        bits::list(simd, edges, first as u32, &mut found.ranks[found.len..]);
                }
            }
            self.found.ends.push(self.found.len);
        }
        if let Some(shortcut) = self.shortcut {
            shortcut.edges.fetch_add(unlisted, Relaxed);
        }
        self.found.runs()
    }

    #[inline(always)]
    fn one_by_one(&mut self, segment: &DenseSegment) {
        let (table, found) = (&self.plan.tables()[segment.table as usize], &mut self.found);
        ensure_len(&mut found.ranks, found.len + FEW);
        for rank in segment.start..segment.end {
            found.ranks[found.len] = rank;
            found.len += usize::from(segment.is_edge(table, [&self.byte_key, &self.tie_key], rank));
        }
        found.ends.push(found.len);
    }

    /// Draws a byte for each of `len` pairs.
    #[inline(always)]
    fn draw<S: Simd>(
        &mut self,
        simd: S,
        key: &Key<u32x16<S>>,
        segment: &DenseSegment,
        first: usize,
        len: usize,
    ) {
        ensure_len(&mut self.bytes, len);
        let label = self.plan.tables()[segment.table as usize].label();
        let mut counter =
            [first as u32 / 16, 0, segment.row, label].map(|word| u32x16::splat(simd, word));
        counter[0] += u32x16::from_fn(simd, |lane| lane as u32);
        for tile in self.bytes[..len].as_chunks_mut::<256>().0 {
            for (word, bytes) in key.block(counter).into_iter().zip(tile.as_chunks_mut::<64>().0) {
                word.bitcast::<u8x64<S>>().store_slice(bytes);
            }
            counter[0] += 16;
        }
    }

    /// Sets each pair's byte against its coarse probability.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, segment: &DenseSegment, first: usize, words: usize) {
        ensure_len(&mut self.edges, words + 8);
        ensure_len(&mut self.possible, words + 8);
        // Hidden from the optimiser, which otherwise widens the gain outside the loop and then
        // misses the 16-bit high multiply.
        let gains = [segment.gain; 64];
        let gains = std::hint::black_box(&gains);
        let unit = 1 << segment.unit;
        let (sure, possible) = std::hint::black_box((
            i8x64::splat(simd, unit - 1),
            i8x64::splat(simd, -(DenseSegment::MARGIN as i8)),
        ));
        let unit = u16x32::splat(simd, unit as u16);
        let weights = &self.plan.tables()[segment.table as usize].coarse()[first..]
            .as_chunks::<64>()
            .0[..words];
        let bytes = &self.bytes.as_chunks::<64>().0[..words];
        let masks = (&mut self.edges[..words], &mut self.possible[..words]);
        for word in 0..words {
            let (bytes, weights) = (&bytes[word], &weights[word]);
            let mut probabilities = [0; 64];
            for ((probability, &weight), &gain) in probabilities.iter_mut().zip(weights).zip(gains)
            {
                *probability = ((u32::from(weight) * u32::from(gain)) >> 16) as u16;
            }
            // How far each coarse probability is above its random number.
            let (low, high) = u8x64::from_slice(simd, bytes).widen();
            let low = (u16x32::from_slice(simd, &probabilities[..32]) - low * unit).cast_signed();
            let high = (u16x32::from_slice(simd, &probabilities[32..]) - high * unit).cast_signed();
            let lead = low.saturating_narrow(high);
            (masks.0[word], masks.1[word]) =
                (lead.simd_gt(sure).to_bitmask(), lead.simd_gt(possible).to_bitmask());
        }
    }

    /// Lists the pairs that are possible but not sure in `tied`, in no order, and returns how many.
    #[inline(always)]
    fn list_ties<S: Simd>(&mut self, simd: S, words: usize) -> usize {
        let mut has_ties = [0u64; SPAN / 64 / 64];
        let masks = self.edges.as_chunks::<8>().0.iter().zip(self.possible.as_chunks::<8>().0);
        for (bits, (edges, possible)) in
            bytemuck::cast_slice_mut(&mut has_ties).iter_mut().zip(masks).take(words.div_ceil(8))
        {
            *bits = u64x8::from_slice(simd, edges)
                .simd_ne(u64x8::from_slice(simd, possible))
                .to_bitmask() as u8;
        }
        let has_ties = &mut has_ties[..words.div_ceil(64)];
        has_ties[(words - 1) / 64] &= u64::MAX >> (words.wrapping_neg() % 64);
        ensure_len(&mut self.tied_words, words + 64);
        let mut left = bits::list(simd, has_ties, 0, &mut self.tied_words);

        ensure_len(&mut self.tied, 64 * left + 16);
        let (edges, possible) = (&self.edges[..words], &mut self.possible[..words]);
        let (tied_words, tied, mut len) =
            (self.tied_words.as_mut_slice(), self.tied.as_mut_slice(), 0);
        // Taking one tie from every word, then again, avoids a branch on how many each has.
        while left > 0 {
            for index in 0..std::mem::take(&mut left) {
                let word = tied_words[index];
                let ties = possible[word as usize] ^ edges[word as usize];
                tied[len] = 64 * word + ties.trailing_zeros();
                len += 1;
                possible[word as usize] ^= ties & ties.wrapping_neg();
                tied_words[left] = word;
                left += usize::from(ties & (ties - 1) != 0);
            }
        }
        len
    }

    /// Settles the ties with the exact probability and fresh bits.
    #[inline(always)]
    fn break_ties<S: Simd>(
        &mut self,
        simd: S,
        key: &Key<u32x16<S>>,
        segment: &DenseSegment,
        first: usize,
        words: usize,
    ) {
        let len = self.list_ties(simd, words);
        let table = &self.plan.tables()[segment.table as usize];
        let (tied, weights) = (self.tied.as_slice(), &table.weights()[first..]);
        let (bytes, edges) = (self.bytes.as_slice(), self.edges.as_mut_slice());
        let mut counter = [0, 0, segment.row, table.label()].map(|word| u32x16::splat(simd, word));
        for at in (0..len).step_by(16) {
            counter[0] = u32x16::from_slice(simd, &tied[at..at + 16]) + first as u32;
            let [high, low, ..] = key.block(counter);
            for (lane, &pair) in tied[at..len.min(at + 16)].iter().enumerate() {
                // The last word can reach past the table.
                let (pair, rest) = (pair as usize, fraction(high[lane], low[lane]));
                let probability =
                    segment.scale.probability(weights.get(pair).copied().unwrap_or(0.0));
                edges[pair / 64] |=
                    u64::from(stream::is_dense_edge(probability, bytes[pair], rest)) << (pair % 64);
            }
        }
    }
}
