//! What a kernel needs to know about one range of one row. Shaders read these structs as they are.

use bytemuck::{Pod, Zeroable};

use super::Table;
use super::parts::{Kernel, Parts, each};
use crate::math::{ceil_log2, exact_integer, floor_log2, power_of_two, whole_part};
use crate::rng::Key;
use crate::stream::{self, POSITION_BITS, STRIP_ROWS, Scale, TICK_RATE};

/// A range of a table's axis, laid on the ticks `start..end` of its strip's line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SparseSegment {
    /// The first tick.
    pub start: u64,
    /// The tick after the last.
    pub end: u64,
    /// The position that tick 0 would have, modulo 2⁶⁴.
    pub origin: u64,
    /// The position where the range ends. Only the last tick can reach past it.
    pub limit: u64,
    /// What multiplies a column's weight.
    pub scale: Scale,
    /// Positions per tick.
    pub step: u32,
    /// The part of a slot that would keep its points if p were 0, in units of 2⁻³¹.
    pub share: u32,
    /// The row.
    pub row: u32,
    /// The index of the table.
    pub table: u16,
    /// The rate was doubled this often to fit `step` into 32 bits, and thinning undoes that.
    pub doublings: u16,
}

impl SparseSegment {
    /// Adds the segments of those `parts` that are sparse. Each has its own ticks, from 0.
    #[inline(always)]
    pub(super) fn add(parts: &Parts, table: &Table, segments: &mut Vec<Self>) {
        const SLOT_POSITIONS: f64 = (1 << POSITION_BITS) as f64;
        let slot = table.slot();
        let (mut steps, mut shares, mut doubled, mut limits) = (each(0), each(0), each(0), each(0));
        for k in 0..parts.len() {
            let scale = Scale::new(parts.scales[k]).value();
            // The share of a slot that one position a tick would need.
            let share = scale * slot * (1.0 / (TICK_RATE * SLOT_POSITIONS));
            // For p ≤ 1/8, −ln(1 − p)/p is below 1 + 0.55p.
            let widest = 1.0 / (share * (1.0 + 0.55 * parts.largest[k] * scale));
            let doublings = (floor_log2(widest) - 31).max(0);
            steps[k] = whole_part(widest * power_of_two(-doublings));
            shares[k] = whole_part(share * power_of_two(31 + doublings) * f64::from(steps[k]));
            doubled[k] = doublings.min(63);
            limits[k] = exact_integer(parts.slots[k]) << POSITION_BITS;
        }
        let origin = parts.from.slots << POSITION_BITS;
        let segment = |k: usize| Self {
            start: 0,
            end: (limits[k] - origin - 1) / u64::from(steps[k]) + 1,
            origin,
            limit: limits[k],
            scale: Scale::new(parts.scales[k]),
            step: steps[k],
            share: shares[k],
            row: parts.rows[k],
            table: parts.table as u16,
            doublings: doubled[k] as u16,
        };
        let mut chosen = each(0);
        let count = parts.list(Kernel::Sparse, &mut chosen);
        segments
            .extend(chosen[..count].iter().map(|&k| segment(usize::from(k % STRIP_ROWS as u8))));
    }

    /// Lays one strip's added segments end to end.
    #[inline(always)]
    pub(super) fn place(segments: &mut [Self]) {
        let mut tick = 0u64;
        for segment in segments {
            segment.origin = segment.origin.wrapping_sub(tick.wrapping_mul(segment.step.into()));
            (segment.start, segment.end) = (tick, tick + segment.end);
            tick = segment.end;
        }
    }

    /// The strip whose line this lies on.
    #[inline(always)]
    pub fn strip(&self) -> u32 {
        self.row / STRIP_ROWS
    }

    /// The counter of the uniform that thins a point at `position`.
    #[inline(always)]
    pub fn thinning_counter(&self, table: &Table, position: u64) -> [u32; 4] {
        [position as u32, (position >> 32) as u32, self.row, table.label()]
    }

    /// Whether a point is kept, given the weight of the column that it fell on, whether that was
    /// in the column's last slot, and its thinning uniform.
    #[inline(always)]
    pub fn keeps(
        &self,
        table: &Table,
        position: u64,
        weight: f32,
        in_last_slot: bool,
        uniform: u64,
    ) -> bool {
        let fill = if in_last_slot {
            stream::last_slot_fill(weight, table.slots_per_unit())
        } else {
            1 << 63
        };
        let place = stream::place_in_slot(position as u32);
        (uniform < fill >> self.doublings)
            & (place < self.share
                || place < stream::kept_part(self.share, self.scale.probability(weight)))
    }
}

/// The ranks `start..end` of a table, each tested in turn.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct DenseSegment {
    /// What multiplies a column's weight.
    pub scale: Scale,
    /// The first rank.
    pub start: u32,
    /// The rank after the last.
    pub end: u32,
    /// The row.
    pub row: u32,
    /// The index of the table.
    pub table: u32,
    /// With t the top half of `gain` × a coarse weight, the pair's probability is at least t and
    /// below t + [`Self::MARGIN`], in units of 2⁻⁽⁸ ⁺ ᵘⁿⁱᵗ⁾.
    pub gain: u16,
    /// The bits that t has below the pair's first random byte: from 2 to 6.
    pub unit: u16,
}

impl DenseSegment {
    /// See [`gain`](Self::gain).
    pub const MARGIN: u32 = 3;

    /// Whether the column at `rank` is an edge, worked out for that pair alone. `keys` are for its
    /// first byte and for the rest.
    #[inline]
    pub fn is_edge(&self, table: &Table, keys: [&Key; 2], rank: u32) -> bool {
        let (counter, word, byte) = stream::dense_address(rank);
        let byte = keys[0].block([counter, 0, self.row, table.label()])[word].to_le_bytes()[byte];
        let probability = self.scale.probability(table.weights()[rank as usize]);
        let is_tie = u64::from(byte) == probability >> 55;
        let rest = if is_tie { keys[1].fraction([rank, 0, self.row, table.label()]) } else { 0 };
        stream::is_dense_edge(probability, byte, rest)
    }

    #[inline(always)]
    pub(super) fn new(parts: &Parts, k: usize, table: &Table) -> Self {
        let scale = Scale::new(parts.scales[k]);
        let at_top = scale.value() * table.top();
        let unit = 6 - ceil_log2(at_top).max(0);
        Self {
            scale,
            start: parts.from.rank,
            end: whole_part(parts.ranks[k]),
            row: parts.rows[k],
            table: parts.table as u32,
            gain: (at_top * power_of_two(8 + unit)) as u16,
            unit: unit as u16,
        }
    }
}
