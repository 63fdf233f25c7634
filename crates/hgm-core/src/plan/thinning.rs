//! The host's last word on what the kernels found under an envelope.

use fearless_simd::{Simd, prelude::*, u32x16};

use super::{Plan, Run, runs};
use crate::Rule;
use crate::picked::Picked;
use crate::rng::{Key, fraction};
use crate::simd::load;
use crate::stream::Purpose;

/// Takes the place of a column that is not kept. No node has this number.
pub(crate) const DROPPED: u32 = u32::MAX;

impl Plan {
    /// Whether the kernels can find more than the edges: a pair twice, or under an envelope. They
    /// then can't count edges or degrees by themselves.
    pub fn kernels_overcount(&self) -> bool {
        self.has_envelopes || self.rule == Rule::Sum
    }

    /// Whether [`Thinner`] has anything to do.
    pub(crate) fn has_envelopes(&self) -> bool {
        self.has_envelopes
    }

    /// Whether a pair that a kernel found in `table` is an edge. [`Thinner`]'s plain twin.
    pub(crate) fn keeps(&self, row: u32, table: usize, column: u32) -> bool {
        let (block, layer) = (self.blocks.of(row), self.tables[table].layer());
        let run = self.run_holding(block, layer, column);
        let uniform =
            Key::new(self.seed, Purpose::Envelope).fraction([row, column, layer as u32, 0]);
        !run.is_envelope
            || is_kept(uniform, self.kept_share(&Envelope::new(self, row, block, run), column))
    }

    #[inline(always)]
    fn run_holding(&self, block: usize, layer: usize, column: u32) -> &Run {
        let (runs, bounds) = (&self.runs[block], self.blocks.bounds());
        &runs[runs.partition_point(|run| (run.layer, bounds[run.blocks.end]) <= (layer, column))]
    }

    /// A pair's own probability over its envelope's.
    #[inline(always)]
    fn kept_share(&self, envelope: &Envelope, column: u32) -> f64 {
        let &Envelope { block, layer, factor: most, clipped_weight, .. } = envelope;
        let factor = runs::factor(
            &self.rule,
            layer as usize,
            self.blocks.get(block, self.blocks.of(column)),
        );
        let product = clipped_weight.map_or(
            0.0,
            #[inline(always)]
            |own| f64::from(own) * f64::from(self.layers[layer as usize].values()[column as usize]),
        );
        if product * most > 1.0 { product * factor } else { factor / most }
    }
}

/// Whether a uniform fraction of 2⁶³ is below `share`.
#[inline(always)]
fn is_kept(uniform: u64, share: f64) -> bool {
    (uniform as i64) < (share * (1u64 << 63) as f64) as i64
}

/// One segment under an envelope.
#[derive(Debug)]
struct Envelope {
    row: u32,
    layer: u32,
    block: usize,
    factor: f64,
    /// The row's weight, if any of its pairs could be clipped.
    clipped_weight: Option<f32>,
}

impl Envelope {
    #[inline(always)]
    fn new(plan: &Plan, row: u32, block: usize, run: &Run) -> Self {
        let weights = &plan.layers[run.layer];
        let own = weights.values()[row as usize];
        let clipped_weight = (f64::from(own) * weights.bound * run.factor > 1.0).then_some(own);
        Self { row, layer: run.layer as u32, block, factor: run.factor, clipped_weight }
    }
}

/// Thins many segments at once, so that their random bits are drawn in vectors.
#[derive(Debug, Default)]
pub(crate) struct Thinner(Picked<Envelope>);

impl Thinner {
    /// Replaces the columns that are not edges with [`DROPPED`]. `segments` gives the row and the
    /// table of each, and `bounds` where their columns start and end.
    #[inline(always)]
    pub(crate) fn thin<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        segments: impl Iterator<Item = (u32, usize)>,
        bounds: &[usize],
        columns: &mut [u32],
    ) {
        let Self(picked) = self;
        picked.clear();
        let (mut block, mut block_end) = (0, 0);
        for ((row, table), ends) in segments.zip(bounds.windows(2)) {
            if row >= block_end {
                block = plan.blocks.of(row);
                block_end = plan.blocks.range(block).end;
            }
            let (start, count) = (ends[0] - bounds[0], ends[1] - ends[0]);
            if count > 0 {
                let run = plan.run_holding(block, plan.tables[table].layer(), columns[start]);
                if run.is_envelope {
                    picked.push(simd, start, count, Envelope::new(plan, row, block, run));
                }
            }
        }

        const BATCH: usize = 64;
        let key = Key::new(plan.seed, Purpose::Envelope).lanes(simd);
        let (mut words, mut shares, mut places) = ([[0; BATCH]; 3], [0.0; BATCH], [0; BATCH]);
        for first in (0..picked.len()).step_by(BATCH) {
            let (len, [a, b, c]) = (BATCH.min(picked.len() - first), &mut words);
            for k in 0..len {
                let (at, envelope) = picked.get(first + k);
                (places[k], a[k], b[k], c[k]) = (at, envelope.row, columns[at], envelope.layer);
                shares[k] = plan.kept_share(envelope, b[k]);
            }
            for k in (0..len).step_by(16) {
                let [high, low, ..] = key.block([
                    load(simd, &a[k..]),
                    load(simd, &b[k..]),
                    load(simd, &c[k..]),
                    u32x16::splat(simd, 0),
                ]);
                high.store_slice(&mut a[k..][..16]);
                low.store_slice(&mut c[k..][..16]);
            }
            for k in 0..len {
                let is_kept = is_kept(fraction(a[k], c[k]), shares[k]);
                columns[places[k]] = std::hint::select_unpredictable(is_kept, b[k], DROPPED);
            }
        }
    }
}
