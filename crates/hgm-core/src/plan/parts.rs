//! Chooses each row's tables and kernels, from the nodes before it alone.
//!
//! A *part* is the range of one table that one row reads. The parts that a strip's rows have in one
//! run and one table are worked out together, in loops that vectorise.

use std::ops::Range;

use super::table::Prefix;
use super::{Plan, Run, Table};
use crate::math;
use crate::stream::{
    self, DENSE_FROM, MAX_AXIS_SLOTS, MAX_DENSE_SHIFT, MAX_NODE_SLOTS, MAX_POINTS, MAX_SLOT_RATE,
    MAX_SPARSE_PROBABILITY, MAX_TESTS, STRIP_ROWS,
};

/// A value for each row of a strip.
pub(super) type Each<T> = [T; STRIP_ROWS as usize];

/// `value` for each row of a strip.
pub(super) const fn each<T: Copy>(value: T) -> Each<T> {
    [value; STRIP_ROWS as usize]
}

/// What samples a part.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub(super) enum Kernel {
    Sparse,
    Dense,
    /// Neither is both exact and efficient on this table.
    Neither,
    /// The part can hold no edge.
    Empty,
}

/// The parts of some rows in one run and one table. Counts are `f64`, which is exact for them.
#[derive(Clone, Debug)]
pub(super) struct Parts {
    pub table: usize,
    /// Where all of them start.
    pub from: Prefix,
    len: usize,
    pub rows: Each<u32>,
    pub kernels: Each<Kernel>,
    pub scales: Each<f64>,
    /// The expected edges, or more if some pairs are clipped.
    pub edges: Each<f64>,
    /// The table's [`Prefix`] where each part ends.
    pub ranks: Each<f64>,
    pub largest: Each<f64>,
    pub slots: Each<f64>,
    sums: Each<f64>,
}

impl Default for Parts {
    fn default() -> Self {
        Self {
            table: 0,
            from: Prefix::default(),
            len: 0,
            rows: each(0),
            kernels: each(Kernel::Sparse),
            scales: each(0.0),
            edges: each(0.0),
            ranks: each(0.0),
            largest: each(0.0),
            slots: each(0.0),
            sums: each(0.0),
        }
    }
}

/// One run, as some rows of one block read it.
#[derive(Clone, Copy)]
struct Reading<'a> {
    plan: &'a Plan,
    run: &'a Run,
    /// Whether the run holds the rows' own block, so that each part ends at its row.
    is_own: bool,
}

impl Plan {
    /// Visits the parts of `strip`'s rows below `end`, using `parts` as room. Each row's come in
    /// their order. Stops with the layer, if a row needs bands that are not built.
    #[inline(always)]
    pub(super) fn try_visit_parts(
        &self,
        strip: u32,
        end: u32,
        parts: &mut Parts,
        mut visit: impl FnMut(&Parts),
    ) -> Result<(), usize> {
        let mut first = strip * STRIP_ROWS;
        let end = end.min(first.saturating_add(STRIP_ROWS));
        while first < end {
            let block = self.blocks.of(first);
            let rows = first..end.min(self.blocks.range(block).end);
            first = rows.end;
            for run in &self.runs[block] {
                let reading = Reading { plan: self, run, is_own: run.blocks.end > block };
                reading.visit(rows.clone(), parts, &mut visit)?;
            }
        }
        Ok(())
    }

    /// [`try_visit_parts`](Self::try_visit_parts), once the plan is built.
    #[inline(always)]
    pub(super) fn visit_parts(
        &self,
        strip: u32,
        end: u32,
        parts: &mut Parts,
        visit: impl FnMut(&Parts),
    ) {
        self.try_visit_parts(strip, end, parts, visit)
            .expect("the survey built every band that a row needs");
    }
}

impl Reading<'_> {
    /// Rows try the whole table, then the body with the bands beyond it, then all the bands.
    #[inline(always)]
    fn visit(
        self,
        rows: Range<u32>,
        parts: &mut Parts,
        visit: &mut impl FnMut(&Parts),
    ) -> Result<(), usize> {
        let (plan, layer) = (self.plan, self.run.layer);
        parts.len = rows.len();
        parts.rows.iter_mut().zip(rows).for_each(|(listed, row)| *listed = row);
        self.measure(parts, layer);
        let all_suit = parts.choose_for_whole::<true>(&plan.tables[layer]);
        visit(parts);
        if all_suit {
            return Ok(());
        }
        let (bands, beyond) = (plan.bands[layer].clone(), plan.beyond_body[layer]);
        if bands.is_empty() {
            return Err(layer);
        }
        parts.keep_unsuited();
        let unsuited = (parts.rows, parts.len);
        if beyond.is_some() {
            self.measure(parts, bands.end);
            parts.choose_for_whole::<false>(&plan.tables[bands.end]);
            visit(parts);
            parts.keep_unsuited();
        }
        for band in bands {
            if beyond == Some(band) {
                (parts.rows, parts.len) = unsuited;
            }
            if parts.len > 0 {
                self.measure(parts, band);
                parts.choose_for_band(&plan.tables[band]);
                visit(parts);
            }
        }
        Ok(())
    }

    /// Finds the scale, the range and the edges of each listed row's part in one table.
    #[inline(always)]
    fn measure(self, parts: &mut Parts, index: usize) {
        let (table, len) = (&self.plan.tables[index], parts.len());
        (parts.table, parts.from) = (index, table.bounds[self.run.blocks.start]);
        let (first, theta) = (parts.rows[0], self.plan.layers[self.run.layer].values());
        let is_unbroken = (parts.rows[len - 1] - first) as usize == len - 1;
        if is_unbroken {
            let pairs = parts.scales.iter_mut().zip(&theta[first as usize..][..len]);
            pairs.for_each(|(scale, &theta)| *scale = f64::from(theta));
        } else {
            (0..len).for_each(|k| parts.scales[k] = theta[parts.rows[k] as usize].into());
        }

        if !self.is_own {
            parts.end_at(0..len, table.bounds[self.run.blocks.end]);
        } else if table.nodes().is_none() {
            parts.end_at_each_node(table, first..parts.rows[len - 1] + 1);
            for k in 0..if is_unbroken { 0 } else { len } {
                let at = (parts.rows[k] - first) as usize;
                (parts.ranks[k], parts.largest[k]) = (parts.ranks[at], parts.largest[at]);
                (parts.slots[k], parts.sums[k]) = (parts.slots[at], parts.sums[at]);
            }
        } else {
            let (mut prefix, mut done) = (table.before(first), 0);
            while done < len {
                // Most bands gain no node within a strip.
                prefix = table.advance(prefix, parts.rows[done]);
                let next = table.node(prefix.rank);
                let alike = parts.rows[done..len].partition_point(|&row| row <= next);
                parts.end_at(done..done + alike, prefix);
                done += alike;
            }
        }

        let (factor, from_rank, from_sum) =
            (self.run.factor, f64::from(parts.from.rank), parts.from.sum);
        for k in 0..len {
            parts.scales[k] *= factor;
            let edges = parts.scales[k] * (parts.sums[k] - from_sum).abs();
            let columns = parts.ranks[k] - from_rank;
            parts.edges[k] = if edges < columns { edges } else { columns };
        }
    }
}

impl Parts {
    /// How many there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.min(STRIP_ROWS as usize)
    }

    #[inline(always)]
    fn end_at(&mut self, parts: Range<usize>, prefix: Prefix) {
        self.ranks[parts.clone()].fill(prefix.rank.into());
        self.largest[parts.clone()].fill(prefix.largest.into());
        self.slots[parts.clone()].fill(prefix.slots as f64);
        self.sums[parts].fill(prefix.sum);
    }

    /// Ends one part at each of `nodes`, in a table whose ranks are nodes.
    #[inline(always)]
    fn end_at_each_node(&mut self, table: &Table, nodes: Range<u32>) {
        let (len, before) = (nodes.len().min(STRIP_ROWS as usize), table.before(nodes.start));
        let (weights, slots_per_unit) =
            (&table.weights()[nodes.start as usize..][..len], table.slots_per_unit());
        for (k, &weight) in weights.iter().enumerate() {
            self.ranks[k] = f64::from(nodes.start) + f64::from(k as i32);
            self.slots[k] = f64::from(stream::slots(weight, slots_per_unit) as i32);
            self.sums[k] = weight.into();
        }
        let (mut largest, mut slots, mut sum) =
            (f64::from(before.largest), before.slots as f64, before.sum);
        for k in 0..len {
            let (weight, own_slots) = (self.sums[k], self.slots[k]);
            (self.largest[k], self.slots[k], self.sums[k]) = (largest, slots, sum);
            largest = if largest > weight { largest } else { weight };
            (slots, sum) = (slots + own_slots, sum + weight);
        }
    }

    /// Chooses the kernel that is both exact and efficient on the whole table or the body, and
    /// returns whether each part has one.
    #[inline(always)]
    fn choose_for_whole<const SKIP_EMPTY: bool>(&mut self, table: &Table) -> bool {
        let (from_rank, from_slots) = (f64::from(self.from.rank), self.from.slots as f64);
        let (slot, top, mut all_suit) = (table.slot(), table.top(), true);
        for k in 0..self.len() {
            let (scale, edges, largest) = (self.scales[k], self.edges[k], self.largest[k]);
            let (columns, slot_rate) = (self.ranks[k] - from_rank, scale * slot);
            let points = slot_rate * (self.slots[k] - from_slots);
            let sparse = (scale * largest <= MAX_SPARSE_PROBABILITY)
                & (slot_rate <= MAX_SLOT_RATE)
                & (points <= MAX_POINTS.0 * edges + MAX_POINTS.1)
                & (largest < MAX_NODE_SLOTS as f64 * slot)
                & (self.slots[k] <= MAX_AXIS_SLOTS as f64);
            let dense = (largest <= top)
                & (scale * top <= f64::from(1 << MAX_DENSE_SHIFT))
                & (columns <= MAX_TESTS.0 * edges + MAX_TESTS.1);
            let is_empty = SKIP_EMPTY & ((scale * largest == 0.0) | (columns == 0.0));
            let mut kernel = if sparse { Kernel::Sparse } else { Kernel::Neither };
            kernel = if dense & !(sparse & (edges < DENSE_FROM * columns)) {
                Kernel::Dense
            } else {
                kernel
            };
            self.kernels[k] = if is_empty { Kernel::Empty } else { kernel };
            all_suit &= sparse | dense | is_empty;
        }
        all_suit
    }

    #[inline(always)]
    fn choose_for_band(&mut self, band: &Table) {
        // Every pair in the band is clipped well before this cap.
        let (top, cap) = (band.top(), f64::from(1 << MAX_DENSE_SHIFT) / band.top());
        for k in 0..self.len() {
            let (scale, columns) = (self.scales[k], self.ranks[k] - f64::from(self.from.rank));
            let dense =
                (scale * top > MAX_SPARSE_PROBABILITY) | (self.edges[k] >= DENSE_FROM * columns);
            let kernel = if dense { Kernel::Dense } else { Kernel::Sparse };
            self.kernels[k] = if columns == 0.0 { Kernel::Empty } else { kernel };
            self.scales[k] = if scale < cap { scale } else { cap };
        }
    }

    /// Lists only the rows that neither kernel suits.
    #[inline(always)]
    fn keep_unsuited(&mut self) {
        let mut unsuited = each(0);
        self.len = self.list(Kernel::Neither, &mut unsuited);
        (0..self.len()).for_each(|k| self.rows[k] = self.rows[usize::from(unsuited[k])]);
    }

    /// Writes the indices of the parts that `kernel` samples, and returns how many there are.
    #[inline(always)]
    pub fn list(&self, kernel: Kernel, indices: &mut Each<u8>) -> usize {
        let (kernels, mut count) = (&self.kernels[..self.len()], 0);
        if kernels.iter().fold(true, |all, &chosen| all & (chosen == kernel)) {
            *indices = std::array::from_fn(|k| k as u8);
            return kernels.len();
        }
        for (k, &chosen) in kernels.iter().enumerate() {
            indices[count % STRIP_ROWS as usize] = k as u8;
            count += usize::from(chosen == kernel);
        }
        count
    }

    /// The last part that `kernel` samples, which reaches furthest.
    #[inline(always)]
    pub fn last(&self, kernel: Kernel) -> Option<usize> {
        let kernels = &self.kernels[..self.len()];
        let any = kernels.iter().fold(false, |any, &chosen| any | (chosen == kernel));
        if any { kernels.iter().rposition(|&chosen| chosen == kernel) } else { None }
    }

    /// The sum of `values`, each less `less`, over the parts from `skip` on that `kernel` samples.
    #[inline(always)]
    pub fn sum(&self, kernel: Kernel, skip: usize, values: &Each<f64>, less: f64) -> f64 {
        let (mut sums, wanted) = ([0.0; 8], skip as i32..self.len() as i32);
        let chunks = self.kernels.as_chunks::<8>().0.iter().zip(values.as_chunks::<8>().0);
        for ((kernels, values), first) in chunks.zip((0..wanted.end).step_by(8)) {
            for lane in 0..8 {
                let k = first + lane as i32;
                let counts = (kernels[lane] == kernel) & (wanted.start <= k) & (k < wanted.end);
                sums[lane] += f64::from_bits(
                    (values[lane] - less).to_bits() & u64::from(counts).wrapping_neg(),
                );
            }
        }
        math::sum(&sums, |sum| sum)
    }
}
