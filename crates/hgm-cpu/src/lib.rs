//! The CPU sampler: all threads of the current rayon pool, and the best SIMD found at run time.
//!
//! ```
//! use hgm_core::{Hierarchical, Model, Sampler};
//!
//! let plan = Hierarchical::new(1000, 2.0, 5.0)?.plan(1, &())?;
//! let graph = hgm_cpu::Cpu::new().graph(&plan, &())?;
//! assert_eq!(graph.nodes(), 1000);
//! # Ok::<(), hgm_core::Error>(())
//! ```

mod dense;
pub mod generators;
mod points;
mod sparse;

use std::ops::Range;

use fearless_simd::dispatch;
use hgm_core::delivery::{Worker, deliver};
use hgm_core::plan::Layout;
use hgm_core::simd::{self, Level};
use hgm_core::{Assembler, Monitor, Plan, Result, Rows, Runs, Sampler, Sink};

/// Samples on the CPU. No setting changes the graph.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    level: Level,
    task_size: u32,
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new()
    }
}

impl Cpu {
    /// A sampler that uses the best instruction set this machine has.
    pub fn new() -> Self {
        // A task's edges, and their bytes in a file, then fit the second-level cache.
        Self { level: simd::best(), task_size: 1 << 15 }
    }

    /// Uses `level`, one of [`hgm_core::simd::levels`].
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Sends the sink about `task_size` edges at a time, in whole rows.
    pub fn with_task_size(self, task_size: u32) -> Self {
        Self { task_size, ..self }
    }

    /// The instruction set in use.
    pub fn level(&self) -> Level {
        self.level
    }
}

impl Sampler for Cpu {
    fn sample(
        &self,
        plan: &Plan,
        rows: Range<u32>,
        sink: &dyn Sink,
        monitor: &dyn Monitor,
    ) -> Result<u64> {
        plan.check_rows(&rows)?;
        let tasks = plan
            .tasks(rows, self.task_size.into())
            .map(|task| (task.clone(), plan.work(&task).edges));
        let matrix = sink.matrix().filter(|_| !plan.kernels_overcount());
        let shortcut = matrix.map(|matrix| dense::Shortcut { matrix, edges: 0.into() });
        let worker = || Kernels {
            plan,
            level: self.level,
            layout: Layout::default(),
            sparse: sparse::Kernel::new(plan),
            dense: dense::Kernel::new(plan, shortcut.as_ref()),
            assembler: Assembler::default(),
        };
        let listed = deliver(tasks, worker, sink, monitor)?;
        Ok(listed + shortcut.map_or(0, |shortcut| shortcut.edges.into_inner()))
    }
}

/// One thread's kernels and their buffers.
struct Kernels<'a> {
    plan: &'a Plan,
    level: Level,
    layout: Layout,
    sparse: sparse::Kernel<'a>,
    dense: dense::Kernel<'a>,
    assembler: Assembler,
}

impl Worker<Range<u32>> for Kernels<'_> {
    fn rows(&mut self, rows: Range<u32>) -> Rows<'_> {
        self.layout.fill(self.plan, rows);
        let sparse = dispatch!(self.level, simd => self.sparse.run(simd, &self.layout));
        let dense = dispatch!(self.level, simd => self.dense.run(simd, &self.layout));
        self.assembler.assemble(self.plan, &self.layout, sparse, dense)
    }
}

/// What a kernel has found so far.
#[derive(Default)]
struct Found {
    /// Valid up to `len`. Kernels store whole vectors past that.
    ranks: Vec<u32>,
    len: usize,
    /// 0, then where each finished segment ends.
    ends: Vec<usize>,
}

impl Found {
    fn clear(&mut self) {
        self.len = 0;
        self.ends.clear();
        self.ends.push(0);
    }

    fn runs(&self) -> Runs<'_> {
        Runs { bounds: &self.ends, ranks: &self.ranks[..self.len] }
    }
}
