//! The stream: every constant and integer rule that decides a seeded graph's bytes.
//!
//! Nothing here may be tuned per device. A change here, in how [`crate::plan`] applies these
//! constants, or in how θ is drawn gives other graphs and must raise [`VERSION`].
//! `docs/method.md` derives the method and its error bound. The rules' WGSL twins are in
//! `shaders/stream.wgsl`.

use bytemuck::{Pod, Zeroable};

use crate::math::{power_of_two, whole_part};

/// The stream version. One seed gives one graph within a version.
pub const VERSION: u32 = 1;

/// Threefry rounds: one more than its authors needed to pass BigCrush.
pub const ROUNDS: usize = 13;

/// What a random draw is for. Each purpose has its own key, and the counter layout shown.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// Latent values: node, attempt, block, 0.
    Theta = 0,
    /// Two points of a sparse cell: pair of points, 0, cell, strip.
    Points = 1,
    /// Whether a point is thinned: position's low and high words, row, table label.
    Thinning = 2,
    /// The first byte of 16 dense pairs: see [`dense_address`], then 0, row, table label.
    Dense = 3,
    /// The remaining bits of one dense pair: rank, 0, row, table label.
    Tie = 4,
    /// [`CounterRng`](crate::rng::CounterRng).
    General = 5,
    /// The weight written beside an edge: its two nodes, 0, 0.
    EdgeWeight = 6,
    /// The regularised block model's weights between blocks: as for `Theta`.
    Outside = 7,
    /// Whether an edge found under an envelope is kept: row, column, set of weights, 0.
    Envelope = 8,
}

/// Rows whose sparse segments are joined into one line.
pub const STRIP_ROWS: u32 = 128;

/// A tick is 2⁻²⁴ of the distance over which the chance of no point halves.
pub const TICK_BITS: u32 = 24;

/// The chance that a tick holds a point: 1 − 2^(−2⁻²⁴).
pub const TICK_RATE: f64 = {
    let x = std::f64::consts::LN_2 / (1 << TICK_BITS) as f64;
    x - x * x / 2.0
};

/// Ticks in a cell, which holds 144 points on average.
pub const CELL_TICKS: u32 = 13 << 28;

/// A cell's process starts at a uniform tick this far ahead of the cell, which evens out the
/// rounding of [`gap`].
pub const LEAD_TICKS: u32 = 1 << TICK_BITS;

/// A position on a table's axis has this many bits below the slot.
pub const POSITION_BITS: u32 = 23;

/// The whole table's slot is the largest power of two at most the mean weight over this.
pub(crate) const SLOTS_PER_MEAN: f64 = 12.0;

/// A weight of more slots than this closes the whole table to the sparse kernel.
pub(crate) const MAX_NODE_SLOTS: u64 = 1 << 28;

/// The longest axis that the sparse kernel can address.
pub(crate) const MAX_AXIS_SLOTS: u64 = 1 << 37;

/// A segment whose expected density reaches this takes the dense kernel.
pub(crate) const DENSE_FROM: f64 = 1.0 / 32.0;

/// The largest pair probability that the sparse kernel takes.
pub(crate) const MAX_SPARSE_PROBABILITY: f64 = 1.0 / 8.0;

/// The most points a slot may expect, which keeps [`position`]'s step accurate.
pub(crate) const MAX_SLOT_RATE: f64 = 1.0 / 128.0;

/// A row leaves the whole table rather than draw more points than `.0 × edges + .1`.
pub(crate) const MAX_POINTS: (f64, f64) = (2.0, 4.0);

/// A row leaves the whole table rather than test more pairs than `.0 × edges + .1`.
pub(crate) const MAX_TESTS: (f64, f64) = (128.0, 256.0);

/// The whole table serves the dense kernel for weights up to this multiple of their mean.
pub(crate) const TOP_PER_MEAN: f64 = 256.0;

/// The dense kernel takes a scale times its table's top of at most 2 to this power.
pub(crate) const MAX_DENSE_SHIFT: i32 = 4;

/// The weights of one band differ by less than 2 to this power.
pub(crate) const BAND_OCTAVES: u32 = 3;

/// If no pair can be clipped, weights below about this share of the mean lie in one band.
pub(crate) const DUST_PER_MEAN: f64 = 0.5;

/// A band's top is 2 to this power slots.
pub(crate) const BAND_SLOT_BITS: i32 = 5;

/// The body holds the bands whose top, times the mean weight and the largest factor, is at most this.
pub(crate) const BODY_PROBABILITY: f64 = 1.0 / 32.0;

/// The body's label, which is no band's.
pub(crate) const BODY_LABEL: u32 = 127;

/// A table's label is its band's, plus this for the second set of weights.
pub(crate) const LABELS_PER_LAYER: u32 = 128;

/// A factor below this counts as 0: no product of two weights can bring it up to the floor.
pub(crate) const LEAST_FACTOR: f64 = 1e-100;

/// A block whose rows would read more runs of blocks than this joins some under an envelope.
pub(crate) const MAX_EXACT_RUNS: usize = 8;

/// Columns whose first random bytes come from 16 consecutive counters.
pub const TILE: u32 = 256;

/// The coefficients of log₂(1 + f) from f¹ up, with alternating signs, in units of 2⁻³¹.
pub const LOG_COEFFICIENTS: [u32; 8] =
    [3098149425, 1548603168, 1027203267, 742704484, 512558545, 287062532, 106619013, 18676423];

/// The ticks from one point to the next, ⌈−2²⁴ log₂ u⌉ for the uniform u in `word`: at least 1
/// and at most 31 × 2²⁴.
#[inline(always)]
pub fn gap(word: u32) -> u32 {
    let u = word >> 1 | 1;
    let octaves = u.leading_zeros();
    let f = u64::from(u.wrapping_shl(octaves) << 1);
    let mut log = 0u64;
    for coefficient in LOG_COEFFICIENTS.into_iter().rev() {
        log = ((u64::from(coefficient).wrapping_sub(log) & 0xFFFF_FFFF) * f) >> 32;
    }
    (octaves << TICK_BITS).wrapping_sub(log as u32 >> (31 - TICK_BITS))
}

/// Where a point lies on the axis, given its tick and 32 random bits below the tick.
#[inline(always)]
pub fn position(origin: u64, step: u32, tick: u64, fine: u32) -> u64 {
    let step = u64::from(step);
    origin.wrapping_add(tick.wrapping_mul(step)).wrapping_add((u64::from(fine) * step) >> 32)
}

/// A row's factor, `mantissa × 2^(exponent − 32)` with the mantissa's top bit set.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Scale {
    mantissa: u32,
    exponent: i32,
}

impl Scale {
    /// Keeps the first 32 bits of a positive, normal `value`.
    #[inline(always)]
    pub fn new(value: f64) -> Self {
        let bits = value.to_bits();
        Self { mantissa: (bits >> 21) as u32 | 1 << 31, exponent: (bits >> 52) as i32 - 1022 }
    }

    /// The number that this stands for.
    #[inline(always)]
    pub fn value(self) -> f64 {
        f64::from(self.mantissa) * power_of_two(self.exponent - 32)
    }

    /// `self × weight` in units of 2⁻⁶³. It is at least 2⁶³ if the product reaches 1.
    #[inline(always)]
    pub fn probability(self, weight: f32) -> u64 {
        let bits = weight.to_bits();
        let product = u64::from(self.mantissa) * u64::from(bits << 8 | 1 << 31);
        match 127 - self.exponent - (bits >> 23) as i32 {
            _ if bits == 0 => 0,
            ..0 => 1 << 63,
            shift @ 0..64 => product >> shift,
            _ => 0,
        }
    }
}

/// A point's place inside its slot, in units of 2⁻³¹.
#[inline(always)]
pub(crate) fn place_in_slot(position: u32) -> u32 {
    (position << (32 - POSITION_BITS)) >> 1 | 1 << (30 - POSITION_BITS)
}

/// The part of each slot that keeps its points, `share × −ln(1 − p)/p`, in units of 2⁻³¹.
#[inline(always)]
pub fn kept_part(share: u32, probability: u64) -> u32 {
    let p = probability >> 31;
    let mut series = 0;
    for k in (2..=9).rev() {
        series = ((u64::from(u32::MAX / k) + series) * p) >> 32;
    }
    share + ((u64::from(share) * series) >> 32) as u32
}

/// The slots that a weight owns: all of them full but the last.
#[inline(always)]
pub fn slots(weight: f32, slots_per_unit: f64) -> u64 {
    let (length, cap) = (f64::from(weight) * slots_per_unit, MAX_NODE_SLOTS as f64);
    u64::from(whole_part(if length < cap { length } else { cap })) + 1
}

/// How full a weight's last slot is, in units of 2⁻⁶³.
#[inline(always)]
pub fn last_slot_fill(weight: f32, slots_per_unit: f64) -> u64 {
    let length = f64::from(weight) * slots_per_unit;
    ((length - f64::from(whole_part(length))) * (1u64 << 63) as f64) as i64 as u64
}

/// The first eight bits of [`last_slot_fill`]. They settle all but one point in 256.
#[inline(always)]
pub fn last_slot_byte(weight: f32, slots_per_unit: f64) -> u8 {
    let length = f64::from(weight) * slots_per_unit;
    whole_part((length - f64::from(whole_part(length))) * 256.0) as u8
}

/// The first counter word, the output word and the byte that begin a dense pair's uniform.
///
/// Sixteen SIMD lanes then hold a tile's bytes in column order, with no shuffling.
pub fn dense_address(rank: u32) -> (u32, usize, usize) {
    (rank / TILE * 16 + rank / 4 % 16, (rank / 64 % 4) as usize, (rank % 4) as usize)
}

/// Whether a dense pair is an edge, given its first random byte and the bits after it.
#[inline(always)]
pub fn is_dense_edge(probability: u64, byte: u8, rest: u64) -> bool {
    (u64::from(byte) << 55 | rest >> 8) < probability
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rayon::prelude::*;

    use super::*;

    /// The premise of the error bound in `docs/method.md`, checked on every input: the gaps'
    /// distribution function is within 2.6e-8 of the geometric one, and the area between the two,
    /// in mean gaps, is below 4e-8.
    #[test]
    fn every_gap_is_within_the_stated_error() {
        const INPUTS: u32 = 1 << 30;
        let tick = std::f64::consts::LN_2 / f64::from(LEAD_TICKS);
        let errors = (0..INPUTS >> 16).into_par_iter().map(|chunk| {
            let (mut worst, mut area) = (0f64, 0f64);
            let first = chunk << 16;
            // P(gap > g) is e^(−g·tick). Follow it from one exact value by its series.
            let base = gap((first | 0xFFFF) << 2);
            let survival_at_base = (-f64::from(base) * tick).exp();
            for input in first..=first | 0xFFFF {
                let g = gap(input << 2);
                let x = (f64::from(base) - f64::from(g)) * tick;
                let small = 1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x / 24.0)));
                let low = survival_at_base * if x.abs() < 0.01 { small } else { x.exp() };
                // An exact sampler gives this gap to the uniforms in `low..high`.
                let high = low * (1.0 + tick);
                let from = f64::from(input) / f64::from(INPUTS);
                let to = f64::from(input + 1) / f64::from(INPUTS);
                let miss = (low - from).max(to - high).max(0.0);
                assert!((1..=31 << TICK_BITS).contains(&g));
                worst = worst.max(miss);
                // Each uniform is moved by at most this many mean gaps.
                area += if miss > 0.0 {
                    (miss / (to / 2.0).max(from) + tick) * (to - from)
                } else {
                    0.0
                };
            }
            (worst, area)
        });
        let (worst, area) = errors.reduce(|| (0.0, 0.0), |a, b| (a.0.max(b.0), a.1 + b.1));
        assert!(worst < 2.6e-8 && area < 4e-8, "{worst:e} {area:e}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 20_000, ..Default::default() })]

        #[test]
        fn probability_is_the_clipped_product(a in -70.0..40f64, b in -70.0..40f32) {
            let (scale, weight) = (a.exp2(), b.exp2());
            let exact = (scale * f64::from(weight)).min(1.0);
            let ours = (Scale::new(scale).probability(weight) as f64 / 2f64.powi(63)).min(1.0);
            prop_assert!((ours - exact).abs() <= exact * 5e-10 + 1.1e-19);
            prop_assert_eq!(Scale::new(scale).probability(0.0), 0);
        }

        #[test]
        fn kept_part_follows_the_logarithm(octaves in 3.0..60f64, share in 0.8..0.93f64) {
            let p = (-octaves).exp2();
            let ours = kept_part((share * 2f64.powi(31)) as u32, (p * 2f64.powi(63)) as u64);
            let exact = share * -(-p).ln_1p() / p;
            prop_assert!((f64::from(ours) / 2f64.powi(31) / exact - 1.0).abs() < 3e-9);
        }

        #[test]
        fn slots_add_up_to_the_weight(octaves in -30.0..27f32) {
            let weight = octaves.exp2();
            let fill = last_slot_fill(weight, 2.0) as f64 / 2f64.powi(63);
            prop_assert_eq!((slots(weight, 2.0) - 1) as f64 + fill, f64::from(weight) * 2.0);
            prop_assert_eq!(u64::from(last_slot_byte(weight, 2.0)), last_slot_fill(weight, 2.0) >> 55);
        }
    }
}
