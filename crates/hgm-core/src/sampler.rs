//! The trait that every backend implements.

use std::ops::Range;

use crate::sink::{Csr, Degrees, Discard};
use crate::{Error, Graph, Plan, Result, Sink};

/// Hears how long work is going, and can stop it. `()` does neither.
pub trait Monitor: Sync {
    /// Sampling is about to start, on rows that hold about `edges` edges.
    fn begin(&self, edges: f64) {
        let _ = edges;
    }

    /// Rows holding about `edges` more edges, as [`Plan::work`] counts them, are done.
    fn advance(&self, edges: f64) {
        let _ = edges;
    }

    /// Whether to stop.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// [`Error::Cancelled`] if the work should stop.
    fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl Monitor for () {}

/// Turns a [`Plan`] into edges. Every implementation gives the same graph for the same plan.
///
/// Host work runs in the current [`rayon`] pool.
pub trait Sampler {
    /// Sends `rows` to `sink` in blocks, and returns how many edges they hold.
    fn sample(
        &self,
        plan: &Plan,
        rows: Range<u32>,
        sink: &dyn Sink,
        monitor: &dyn Monitor,
    ) -> Result<u64>;

    /// The number of edges in `rows`.
    fn count(&self, plan: &Plan, rows: Range<u32>, monitor: &dyn Monitor) -> Result<u64> {
        self.sample(plan, rows, &Discard, monitor)
    }

    /// Every node's degree, in O(n) memory.
    fn degrees(&self, plan: &Plan, monitor: &dyn Monitor) -> Result<Vec<u32>> {
        let sink = Degrees::new(plan.nodes())?;
        self.sample(plan, plan.rows(), &sink, monitor)?;
        Ok(sink.finish())
    }

    /// The whole graph in memory.
    fn graph(&self, plan: &Plan, monitor: &dyn Monitor) -> Result<Graph> {
        let sink = Csr::new(plan.nodes(), plan.work(&plan.rows()).edges)?;
        self.sample(plan, plan.rows(), &sink, monitor)?;
        sink.finish(monitor)
    }
}
