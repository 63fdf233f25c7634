//! Tables of column weights.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::math::{self, ceil_log2, floor_log2, power_of_two};
use crate::stream::{self, LABELS_PER_LAYER, STRIP_ROWS, TILE};
use crate::{Monitor, Result, Weights, memory, simd};

/// Ranks from one stored [`Prefix`] to the next.
const MARK_EVERY: usize = STRIP_ROWS as usize;

/// The columns in one task of a pass over a table.
pub(super) const CHUNK: usize = 1 << 16;

/// Thirty-two slots of an axis.
///
/// The owner of slot k is `first` plus the number of set bits below bit k, so one load finds it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct AxisWord {
    /// A set bit marks the last slot of a column.
    pub last_slots: u32,
    /// The rank of the column that owns the first slot.
    pub first: u32,
}

/// Totals over the columns before some rank.
#[derive(Clone, Copy, Debug, Default, Zeroable)]
pub(super) struct Prefix {
    pub rank: u32,
    pub largest: f32,
    pub slots: u64,
    pub sum: f64,
}

impl Prefix {
    #[inline(always)]
    fn plus(self, more: Self) -> Self {
        Self {
            rank: self.rank + more.rank,
            largest: if more.largest > self.largest { more.largest } else { self.largest },
            slots: self.slots + more.slots,
            sum: self.sum + more.sum,
        }
    }
}

/// Columns in node order, with their weights. A column's index in its table is its *rank*.
///
/// The *whole table* holds every node. A *band* holds the nodes whose weights lie in one range;
/// rows that meet hubs read the bands instead. The *body* is the whole table with weight 0 for the
/// heaviest bands, and saves most of those rows from reading the others.
#[derive(Debug)]
pub struct Table {
    label: u32,
    weights: Arc<Vec<f32>>,
    nodes: Option<Vec<u32>>,
    slot: f64,
    slots_per_unit: f64,
    top: f64,
    marks: Vec<Prefix>,
    /// The prefix at each block's first node, then the total.
    pub(super) bounds: Vec<Prefix>,
    axis: Vec<AxisWord>,
    fills: Vec<u8>,
    coarse: Vec<u16>,
}

impl Table {
    pub(super) fn whole(
        weights: &Weights,
        layer: usize,
        bounds: &[u32],
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let slot = floor_log2(weights.typical / stream::SLOTS_PER_MEAN);
        let top = ceil_log2(weights.bound.min(weights.typical * stream::TOP_PER_MEAN));
        Self::new(
            layer as u32 * LABELS_PER_LAYER,
            weights.values.clone(),
            None,
            [slot, top],
            bounds,
            monitor,
        )
    }

    /// `slot` and `top` are exponents of 2, and `bounds` the first node of each block.
    pub(super) fn new(
        label: u32,
        weights: Arc<Vec<f32>>,
        nodes: Option<Vec<u32>>,
        [slot, top]: [i32; 2],
        bounds: &[u32],
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let mut marks = memory::zeroed::<Prefix>(weights.len() / MARK_EVERY + 1)?;
        let mut table = Self {
            label,
            weights,
            nodes,
            slot: power_of_two(slot),
            slots_per_unit: power_of_two(-slot),
            top: power_of_two(top),
            marks: Vec::new(),
            bounds: Vec::new(),
            axis: Vec::new(),
            fills: Vec::new(),
            coarse: Vec::new(),
        };
        let chunks =
            marks[1..].par_chunks_mut(CHUNK / MARK_EVERY).zip(table.weights.par_chunks(CHUNK));
        chunks.try_for_each(|(marks, weights)| {
            dispatch!(simd::best(), _ => for (mark, piece) in marks.iter_mut().zip(weights.chunks(MARK_EVERY)) {
                *mark = table.total(piece);
            });
            monitor.check()
        })?;
        (1..marks.len()).for_each(|index| marks[index] = marks[index - 1].plus(marks[index]));
        table.marks = marks;
        table.bounds =
            bounds.par_iter().with_min_len(1024).map(|&node| table.before(node)).collect();
        Ok(table)
    }

    /// The totals over some columns.
    #[inline(always)]
    fn total(&self, weights: &[f32]) -> Prefix {
        let (mut largest, mut slots) = (0, 0);
        for &weight in weights {
            // Weights are not negative, so their bits are in order.
            largest = weight.to_bits().max(largest);
            slots += stream::slots(weight, self.slots_per_unit);
        }
        Prefix {
            rank: weights.len() as u32,
            largest: f32::from_bits(largest),
            slots,
            sum: math::sum(weights, f64::from),
        }
    }

    /// `prefix` with all further columns whose nodes come before `node`.
    #[inline(always)]
    pub(super) fn advance(&self, prefix: Prefix, node: u32) -> Prefix {
        let from = prefix.rank as usize;
        let more = match self.nodes() {
            Some(nodes) => nodes[from..].iter().take_while(|&&other| other < node).count(),
            None => node as usize - from,
        };
        if more == 0 { prefix } else { prefix.plus(self.total(&self.weights[from..][..more])) }
    }

    /// The totals over the columns whose nodes come before `node`.
    #[inline(always)]
    pub(super) fn before(&self, node: u32) -> Prefix {
        let rank = self
            .nodes()
            .map_or(node as usize, |nodes| nodes.partition_point(|&other| other < node));
        self.advance(self.marks[rank / MARK_EVERY], node)
    }

    /// Builds what the sparse kernel reads: the first `slots` slots, which segments reach.
    pub(super) fn build_axis(&mut self, slots: u64, monitor: &dyn Monitor) -> Result<()> {
        const WORDS: usize = 1 << 13;
        let mut axis = memory::zeroed::<AxisWord>(slots.div_ceil(32) as usize)?;
        axis.par_chunks_mut(WORDS).enumerate().try_for_each(|(index, words)| {
            dispatch!(simd::best(), _ => self.fill_axis((index * WORDS) as u64 * 32, words));
            monitor.check()
        })?;
        let reached = self.marks.partition_point(|mark| mark.slots < slots) * MARK_EVERY;
        let slots_per_unit = self.slots_per_unit;
        self.fills = self.map(
            reached.min(self.weights.len()),
            monitor,
            #[inline(always)]
            move |weight| stream::last_slot_byte(weight, slots_per_unit),
        )?;
        self.axis = axis;
        Ok(())
    }

    /// Fills the axis words from slot `start` on.
    #[inline(always)]
    fn fill_axis(&self, start: u64, words: &mut [AxisWord]) {
        let mark = self.marks[self.marks.partition_point(|mark| mark.slots <= start) - 1];
        // The last slot so far, counted from `start`.
        let (mut first, mut slot) = (mark.rank, mark.slots as i64 - start as i64 - 1);
        for weights in self.weights[mark.rank as usize..].chunks(MARK_EVERY) {
            let mut lengths = [0; MARK_EVERY];
            for (length, &weight) in lengths.iter_mut().zip(weights) {
                *length = stream::slots(weight, self.slots_per_unit) as i64;
            }
            for length in &lengths[..weights.len()] {
                slot += length;
                match words.get_mut((slot as u64 / 32) as usize) {
                    Some(word) => word.last_slots |= 1 << (slot & 31),
                    None => first += u32::from(slot < 0),
                }
            }
            if slot >= 32 * words.len() as i64 {
                break;
            }
        }
        for word in words {
            word.first = first;
            first += word.last_slots.count_ones();
        }
    }

    /// Builds what the dense kernel reads.
    pub(super) fn build_coarse(&mut self, monitor: &dyn Monitor) -> Result<()> {
        let (len, unit) = (self.weights.len().next_multiple_of(TILE as usize), 65536.0 / self.top);
        self.coarse = self.map(
            len,
            monitor,
            #[inline(always)]
            move |weight| {
                let units = f64::from(weight) * unit;
                math::whole_part(if units < 65535.0 { units } else { 65535.0 }) as u16
            },
        )?;
        Ok(())
    }

    /// `value` of the first `len` weights, and zeros past the last.
    fn map<T: Zeroable + Send>(
        &self,
        len: usize,
        monitor: &dyn Monitor,
        value: impl Fn(f32) -> T + Copy + Sync,
    ) -> Result<Vec<T>> {
        let mut values = memory::zeroed(len)?;
        values.par_chunks_mut(CHUNK).zip(self.weights.par_chunks(CHUNK)).try_for_each(
            |(values, weights)| {
                dispatch!(simd::best(), simd => apply(simd, value, weights, values));
                monitor.check()
            },
        )?;
        Ok(values)
    }

    /// What names this table in RNG counters. Unlike its index, it depends on no other table.
    #[inline(always)]
    pub fn label(&self) -> u32 {
        self.label
    }

    /// The set of weights that it holds, by index.
    pub(super) fn layer(&self) -> usize {
        (self.label / LABELS_PER_LAYER) as usize
    }

    /// The weight at each rank.
    #[inline(always)]
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The node at each rank, or `None` where ranks are nodes.
    #[inline(always)]
    pub fn nodes(&self) -> Option<&[u32]> {
        self.nodes.as_deref()
    }

    /// The node at `rank`. Past a band's last it is `u32::MAX`, which comes after every node.
    #[inline(always)]
    pub(crate) fn node(&self, rank: u32) -> u32 {
        self.nodes().map_or(rank, |nodes| nodes.get(rank as usize).copied().unwrap_or(u32::MAX))
    }

    /// The weight that a slot stands for: a power of two.
    #[inline(always)]
    pub fn slot(&self) -> f64 {
        self.slot
    }

    /// The slots in a weight of 1.
    #[inline(always)]
    pub fn slots_per_unit(&self) -> f64 {
        self.slots_per_unit
    }

    /// The largest weight that [`coarse`](Self::coarse) can hold.
    #[inline(always)]
    pub(super) fn top(&self) -> f64 {
        self.top
    }

    /// The columns laid end to end. Empty if no sparse segment reads this table.
    #[inline(always)]
    pub fn axis(&self) -> &[AxisWord] {
        &self.axis
    }

    /// [`stream::last_slot_byte`] for each column on the [`axis`](Self::axis).
    #[inline(always)]
    pub fn fills(&self) -> &[u8] {
        &self.fills
    }

    /// The weights in units of 2⁻¹⁶ of the top, rounded down and padded to whole tiles. Empty if
    /// no dense segment reads this table.
    #[inline(always)]
    pub fn coarse(&self) -> &[u16] {
        &self.coarse
    }
}

#[simd]
fn apply<S: Simd, T>(_: S, value: impl Fn(f32) -> T, weights: &[f32], values: &mut [T]) {
    for (mapped, &weight) in values.iter_mut().zip(weights) {
        *mapped = value(weight);
    }
}
