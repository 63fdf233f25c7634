//! Chooses each row's tables and kernels, from the nodes before it alone.

use super::table::Prefix;
use super::{Plan, Run, Table};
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
        let end = end.min(first.saturating_add(STRIP_ROWS));
        for (row, &theta) in (first..end).zip(&whole.weights()[first as usize..]) {
            while self.bounds[block + 1] <= row {
                block += 1;
            }
            for run in &self.blocks[block].runs {
                let scale = f64::from(theta) * run.factor;
                let part = Part::new(whole, row, scale, run, block, here);
                if scale * f64::from(part.to.largest) == 0.0 || part.from.rank == part.to.rank {
                    continue;
                }
                if let Some(kernel) = part.kernel_for_whole(whole) {
                    visit(Part { kernel, ..part });
                } else if self.tables.len() > 1 {
                    self.for_each_band(&mut in_bands, row, scale, run, block, &mut visit);
                } else {
                    return false;
                }
            }
            here = whole.extend(here, theta);
        }
        true
    }

    /// Visits a run's part in each band, having moved each band's prefix up to `row`.
    #[inline(never)]
    fn for_each_band(
        &self,
        prefixes: &mut Vec<Prefix>,
        row: u32,
        scale: f64,
        run: &Run,
        block: usize,
        visit: &mut impl FnMut(Part),
    ) {
        let bands = &self.tables[1..];
        if prefixes.is_empty() {
            prefixes.extend(bands.iter().map(|band| band.before(row)));
        }
        for ((here, band), table) in prefixes.iter_mut().zip(bands).zip(1..) {
            let nodes = band.nodes().unwrap_or_default();
            while nodes.get(here.rank as usize).is_some_and(|&node| node < row) {
                *here = band.extend(*here, band.weights()[here.rank as usize]);
            }
            let part = Part { table, ..Part::new(band, row, scale, run, block, *here) };
            if part.from.rank < part.to.rank {
                visit(part.with_kernel_for_band(band));
            }
        }
    }
}

impl Part {
    /// The columns of `run` in one table, up to `here` if the run holds the row's own block.
    #[inline(always)]
    fn new(table: &Table, row: u32, scale: f64, run: &Run, block: usize, here: Prefix) -> Self {
        let bounds = &table.bounds;
        let from = bounds[run.blocks.start];
        let to = if run.blocks.end > block { here } else { bounds[run.blocks.end] };
        let columns = f64::from(to.rank - from.rank);
        let edges = scale * (to.sum - from.sum).abs();
        let edges = if edges < columns { edges } else { columns };
        Self { row, table: 0, kernel: Kernel::Sparse, scale, from, to, edges }
    }

    /// The kernel that is both exact and efficient on the whole table, if either is.
    #[inline(always)]
    fn kernel_for_whole(&self, table: &Table) -> Option<Kernel> {
        let Self { scale, from, to, edges, .. } = *self;
        let (columns, largest) = (f64::from(to.rank - from.rank), f64::from(to.largest));
        let slot_rate = scale * table.slot();
        let points = slot_rate * (to.slots - from.slots) as i64 as f64;
        let sparse = scale * largest <= MAX_SPARSE_PROBABILITY
            && slot_rate <= MAX_SLOT_RATE
            && points <= MAX_POINTS.0 * edges + MAX_POINTS.1
            && largest < MAX_NODE_SLOTS as f64 * table.slot()
            && to.slots <= MAX_AXIS_SLOTS;
        if sparse && edges < DENSE_FROM * columns {
            return Some(Kernel::Sparse);
        }
        let dense = largest <= table.top()
            && scale * table.top() <= f64::from(1 << MAX_DENSE_SHIFT)
            && columns <= MAX_TESTS.0 * edges + MAX_TESTS.1;
        dense.then_some(Kernel::Dense).or(sparse.then_some(Kernel::Sparse))
    }

    fn with_kernel_for_band(mut self, band: &Table) -> Self {
        let columns = f64::from(self.to.rank - self.from.rank);
        if self.scale * band.top() > MAX_SPARSE_PROBABILITY || self.edges >= DENSE_FROM * columns {
            // Every pair in the band is clipped well before this cap.
            self.scale = self.scale.min(f64::from(1 << MAX_DENSE_SHIFT) / band.top());
            self.kernel = Kernel::Dense;
        }
        self
    }
}
