//! Chooses each row's tables and kernels, from the nodes before it alone.

use super::table::Prefix;
use super::{Plan, Run};
use crate::stream::{
    DENSE_FROM, MAX_AXIS_SLOTS, MAX_DENSE_SHIFT, MAX_NODE_SLOTS, MAX_POINTS, MAX_SLOT_RATE,
    MAX_SPARSE_PROBABILITY, MAX_TESTS, STRIP_ROWS,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kernel {
    Sparse,
    Dense,
}

/// A range of one table that one row reads with one kernel.
pub(super) struct Part {
    pub row: u32,
    pub table: u16,
    pub kernel: Kernel,
    pub scale: f64,
    pub from: Prefix,
    pub to: Prefix,
    /// The expected edges, or more if some pairs are clipped.
    pub edges: f64,
}

impl Plan {
    /// Visits the parts of `strip`'s rows below `end`, in order. Returns false, having stopped,
    /// if a row needs bands that are not built.
    #[inline(always)]
    pub(super) fn for_each_part(&self, strip: u32, end: u32, mut visit: impl FnMut(Part)) -> bool {
        let first = strip * STRIP_ROWS;
        let whole = &self.tables[0];
        let mut here = whole.before(first);
        let mut block = self.bounds.partition_point(|&bound| bound <= first) - 1;
        let mut in_bands = Vec::new();
        for row in first..end.min(first.saturating_add(STRIP_ROWS)) {
            while self.bounds[block + 1] <= row {
                block += 1;
            }
            let theta = whole.weights()[row as usize];
            for run in &self.blocks[block].runs {
                let scale = f64::from(theta) * run.factor;
                let mut part = self.part(row, 0, scale, run, block, here);
                if part.scale * f64::from(part.to.largest) == 0.0 || part.from.rank == part.to.rank
                {
                    continue;
                }
                if let Some(kernel) = self.kernel_for_whole(&part) {
                    part.kernel = kernel;
                    visit(part);
                } else if self.tables.len() == 1 {
                    return false;
                } else {
                    self.advance_bands(&mut in_bands, row);
                    for (table, &here) in (1..).zip(&in_bands) {
                        let part = self.part(row, table, scale, run, block, here);
                        if part.from.rank < part.to.rank {
                            visit(self.with_kernel_for_band(part));
                        }
                    }
                }
            }
            here = whole.extend(here, theta);
        }
        true
    }

    /// The columns of `run` in one table, up to `here` if the run holds the row's own block.
    #[inline(always)]
    fn part(
        &self,
        row: u32,
        table: u16,
        scale: f64,
        run: &Run,
        block: usize,
        here: Prefix,
    ) -> Part {
        let bounds = &self.tables[usize::from(table)].bounds;
        let from = bounds[run.blocks.start];
        let to = if run.blocks.end > block { here } else { bounds[run.blocks.end] };
        let columns = f64::from(to.rank - from.rank);
        let edges = scale * (to.sum - from.sum).abs();
        let edges = if edges < columns { edges } else { columns };
        Part { row, table, kernel: Kernel::Sparse, scale, from, to, edges }
    }

    /// The kernel that is both exact and efficient on the whole table, if either is.
    #[inline(always)]
    fn kernel_for_whole(&self, part: &Part) -> Option<Kernel> {
        let table = &self.tables[0];
        let columns = f64::from(part.to.rank - part.from.rank);
        let largest = f64::from(part.to.largest);
        let slot_rate = part.scale * crate::math::power_of_two(table.slot_exponent());
        let points = slot_rate * (part.to.slots - part.from.slots) as i64 as f64;
        let sparse = part.scale * largest <= MAX_SPARSE_PROBABILITY
            && slot_rate <= MAX_SLOT_RATE
            && points <= MAX_POINTS.0 * part.edges + MAX_POINTS.1
            && largest * table.slots_per_unit() < MAX_NODE_SLOTS as f64
            && part.to.slots <= MAX_AXIS_SLOTS;
        if sparse && part.edges < DENSE_FROM * columns {
            return Some(Kernel::Sparse);
        }
        let dense = largest <= table.top()
            && part.scale * table.top() <= f64::from(1 << MAX_DENSE_SHIFT)
            && columns <= MAX_TESTS.0 * part.edges + MAX_TESTS.1;
        dense.then_some(Kernel::Dense).or(sparse.then_some(Kernel::Sparse))
    }

    fn with_kernel_for_band(&self, mut part: Part) -> Part {
        let top = self.tables[usize::from(part.table)].top();
        let columns = f64::from(part.to.rank - part.from.rank);
        if part.scale * top > MAX_SPARSE_PROBABILITY || part.edges >= DENSE_FROM * columns {
            // Every pair in the band is clipped well before this cap.
            part.scale = part.scale.min(f64::from(1 << MAX_DENSE_SHIFT) / top);
            part.kernel = Kernel::Dense;
        }
        part
    }

    /// Moves each band's prefix up to `row`.
    fn advance_bands(&self, prefixes: &mut Vec<Prefix>, row: u32) {
        let bands = &self.tables[1..];
        if prefixes.is_empty() {
            prefixes.extend(bands.iter().map(|band| band.before(row)));
        }
        for (prefix, band) in prefixes.iter_mut().zip(bands) {
            let nodes = band.nodes().unwrap_or_default();
            while nodes.get(prefix.rank as usize).is_some_and(|&node| node < row) {
                *prefix = band.extend(*prefix, band.weights()[prefix.rank as usize]);
            }
        }
    }
}
