//! Divides rows among tasks and shards. None of this changes the graph.

use std::ops::Range;

use super::parts::{Kernel, Parts, each};
use super::{Plan, Work};
use crate::stream::STRIP_ROWS;
use crate::{Error, Result, Shard};

impl Plan {
    /// An error unless `rows` are rows of this plan.
    pub fn check_rows(&self, rows: &Range<u32>) -> Result<()> {
        if rows.start <= rows.end && rows.end <= self.nodes() {
            return Ok(());
        }
        Err(Error::parameter("rows", format!("{rows:?}"), format!("within {:?}", self.rows())))
    }

    /// The work in `rows`, taking the rows of one strip to be alike.
    pub fn work(&self, rows: &Range<u32>) -> Work {
        self.work_before(rows.end).plus(-1.0, self.work_before(rows.start))
    }

    fn work_before(&self, row: u32) -> Work {
        let (strip, within) = (row / STRIP_ROWS, row % STRIP_ROWS);
        let before = self.before[strip as usize];
        if within == 0 {
            return before;
        }
        let len = STRIP_ROWS.min(self.nodes() - strip * STRIP_ROWS);
        before.plus(
            f64::from(within) / f64::from(len),
            self.before[strip as usize + 1].plus(-1.0, before),
        )
    }

    /// The first rows of `rows` whose edges and row count add up to about `size`: at least one.
    pub fn first_task(&self, rows: &Range<u32>, size: f64) -> Range<u32> {
        let cost = |row: u32| self.work_before(row).edges + f64::from(row);
        let goal = cost(rows.start) + size;
        let (mut low, mut high) =
            (rows.start + 1, rows.end.min(rows.start.saturating_add(size as u32)));
        while low < high {
            let middle = high - (high - low) / 2;
            if cost(middle) <= goal { low = middle } else { high = middle - 1 }
        }
        // A task that starts inside a strip repeats some of the strip's arithmetic.
        let aligned = low - low % STRIP_ROWS;
        rows.start..if low < rows.end && aligned > rows.start { aligned } else { low }
    }

    /// Cuts `rows` into consecutive tasks, as [`first_task`](Self::first_task) does.
    pub fn tasks(
        &self,
        mut rows: Range<u32>,
        size: f64,
    ) -> impl Iterator<Item = Range<u32>> + Send {
        std::iter::from_fn(move || {
            let task = (!rows.is_empty()).then(|| self.first_task(&rows, size))?;
            rows.start = task.end;
            Some(task)
        })
    }

    /// The rows of `shard`. Shards are consecutive, and balanced by expected edges.
    pub fn shard_rows(&self, shard: Shard) -> Range<u32> {
        self.shard_start(shard.index(), shard.count())
            ..self.shard_start(shard.index() + 1, shard.count())
    }

    fn shard_start(&self, index: u32, count: u32) -> u32 {
        if index == count {
            return self.nodes();
        }
        let goal = self.work(&self.rows()).edges * f64::from(index) / f64::from(count);
        let Some(strip) = self.before.partition_point(|before| before.edges < goal).checked_sub(1)
        else {
            return 0;
        };
        let (first, mut edges) = (strip as u32 * STRIP_ROWS, each(0.0));
        self.visit_parts(strip as u32, self.nodes(), &mut Parts::default(), |parts| {
            for k in (0..parts.len())
                .filter(|&k| matches!(parts.kernels[k], Kernel::Sparse | Kernel::Dense))
            {
                edges[(parts.rows[k] - first) as usize] += parts.edges[k];
            }
        });
        let (mut before, mut start) = (self.before[strip].edges, first);
        for (row, edges) in (first..self.nodes()).zip(edges) {
            if edges > 0.0 && before + edges / 2.0 < goal {
                start = row + 1;
            }
            before += edges;
        }
        start
    }
}
