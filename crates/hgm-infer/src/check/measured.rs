//! What is measured of the network and of each replicate.

use hgm_analysis::{Cycles, DegreeCounts, Mixing};
use hgm_core::{Graph, Monitor, Result};

pub(super) struct Measured {
    /// Each statistic, by name.
    pub values: Vec<(&'static str, f64)>,
    /// What determines the graph's own fit.
    pub covariates: Vec<f64>,
    pub graphlet: Option<f64>,
}

impl Measured {
    /// The statistics that degrees do not decide.
    pub fn of(graph: &Graph, counts: &DegreeCounts, monitor: &dyn Monitor) -> Result<Self> {
        let (short, mixing) = (Cycles::of(graph, monitor)?, Mixing::of(graph)?);
        let (triangles, cycles) = (short.three as f64, short.four as f64);
        // The densities of paths of two and three edges, and of 4-cycles, over ordered nodes.
        let n = f64::from(graph.nodes());
        let (triples, fours) = (n * (n - 1.0) * (n - 2.0), n * (n - 1.0) * (n - 2.0) * (n - 3.0));
        let (two, three) = (
            2.0 * counts.wedges() as f64 / triples,
            2.0 * (mixing.three_walks as f64 - 3.0 * triangles) / fours,
        );
        let graphlet =
            (cycles > 0.0).then(|| (cycles - fours / 8.0 * (three / two).powi(4)) / cycles.sqrt());

        let assortativity = mixing.assortativity.unwrap_or(0.0);
        let values = vec![
            ("triangles", triangles),
            ("four_cycles", cycles),
            ("assortativity", assortativity),
        ];
        Ok(Self { values, covariates: Vec::new(), graphlet })
    }

    /// The statistics of how uneven the degrees are.
    pub fn spread(counts: &DegreeCounts) -> [(&'static str, f64); 2] {
        [("degree_sd", counts.sd()), ("largest_degree", counts.largest().into())]
    }
}
