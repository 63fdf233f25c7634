//! What a kernel needs to know about one range of one row. Shaders read these structs as they are.

use bytemuck::{Pod, Zeroable};

use super::Table;
use super::parts::Part;
use crate::math::{ceil_log2, floor_log2, power_of_two};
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
    #[inline(always)]
    pub(super) fn new(part: &Part, table: &Table, start: u64) -> Self {
        const POINTS_PER_SLOT_AT_STEP_1: f64 = TICK_RATE * (1 << POSITION_BITS) as f64;
        let scale = Scale::new(part.scale);
        // For p ≤ 1/8, −ln(1 − p)/p is below 1 + 0.55p.
        let headroom = 1.0 + 0.55 * scale.value() * f64::from(part.to.largest);
        let inverse = 1.0 / (scale.value() * power_of_two(table.slot_exponent()) * headroom);
        let widest = POINTS_PER_SLOT_AT_STEP_1 * inverse;
        let doublings = (floor_log2(widest) - 31).max(0);
        let step = (widest * power_of_two(-doublings)) as u32;
        let rate = scale.value() * power_of_two(table.slot_exponent() + doublings);
        let share = rate * f64::from(step) * ((1u32 << 31) as f64 / POINTS_PER_SLOT_AT_STEP_1);
        let (from, limit) = (part.from.slots << POSITION_BITS, part.to.slots << POSITION_BITS);
        Self {
            start,
            end: start + (limit - from).div_ceil(step.into()),
            origin: from.wrapping_sub(start.wrapping_mul(step.into())),
            limit,
            scale,
            step,
            share: share as u32,
            row: part.row,
            table: part.table,
            doublings: doublings.min(63) as u16,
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
    pub gain: u32,
    /// The bits that t has below the pair's first random byte: from 2 to 6.
    pub unit: u32,
}

impl DenseSegment {
    /// See [`gain`](Self::gain).
    pub const MARGIN: u32 = 3;

    #[inline(always)]
    pub(super) fn new(part: &Part, table: &Table) -> Self {
        let scale = Scale::new(part.scale);
        let at_top = scale.value() * table.top();
        let unit = 6 - ceil_log2(at_top).max(0);
        Self {
            scale,
            start: part.from.rank,
            end: part.to.rank,
            row: part.row,
            table: part.table.into(),
            gain: (at_top * power_of_two(8 + unit)) as u32,
            unit: unit as u32,
        }
    }
}
