//! The null that keeps every degree.

use hgm_analysis::DegreeCounts;
use hgm_core::{Error, Graph, Monitor, Result};
use hgm_cpu::generators::rewire;

use super::{Check, Measured, Size};
use crate::cancelling::Cancelling;

/// The steps that swapping one edge ten times takes, beside measuring it.
pub(super) const PER_EDGE: f64 = 300.0;

impl Check {
    /// Tests `graph` against the configuration model: all simple graphs with its degrees, equally
    /// likely. Nothing is fitted, and the statistics are those that degrees do not decide.
    pub fn of_degrees(
        graph: &Graph,
        replicates: Option<u32>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let part = &Cancelling(monitor);
        let graph = graph.undirected()?;
        if graph.edges() < 2 {
            return Err(Error::Unanswerable("a network needs two edges to swap".to_owned()));
        }
        let counts: DegreeCounts = graph.degrees().collect();
        let replicate = |seed| Measured::of(&rewire(&graph, seed, part)?, &counts, monitor);
        Self::against(
            Measured::of(&graph, &counts, monitor)?,
            replicate,
            Size::of(&graph, PER_EDGE),
            replicates,
            seed,
            monitor,
        )
    }
}
