//! The null of a fitted latent law.

use hgm_analysis::DegreeCounts;
use hgm_core::theory::Theory;
use hgm_core::{Graph, Model, Monitor, Result, Sampler};
use hgm_cpu::Cpu;

use super::{Check, Measured, Size};
use crate::cancelling::Cancelling;
use crate::likelihood::{information, total_score};
use crate::newton::{Vector, inverse, times};
use crate::{Failure, Fit};

impl Check {
    /// Tests `graph`, which `fit` was fitted to. By default there are 999 replicates of a small
    /// graph, and as few as 19 of a very large one.
    pub fn run(
        graph: &Graph,
        fit: &Fit,
        replicates: Option<u32>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let part = &Cancelling(monitor);
        let (model, (fit, at)) = (fit.model()?, fit.usable("the network")?);
        let (likelihood, theory) = (fit.likelihood_at_nodes(), Theory::of(&model)?);
        let size = Size {
            nodes: model.nodes().into(),
            edges: theory.edges,
            wedges: theory.wedges,
            per_edge: 30.0,
        };
        let pmf = fit.pmf()?.unwrap_or_default();
        let mut scores = likelihood.scores(at, pmf.len())?;
        if fit.peak == Err(Failure::TooEven) {
            // The spread of θ is at its limit, so it was not fitted to the network.
            scores.fill([0.0; 2]);
        }
        let measure =
            |graph: &Graph| measure(graph, fit.degrees.is_complete(), pmf, &scores, monitor);
        let replicate = |seed| measure(&Cpu::new().graph(&model.plan(seed, part)?, part)?);
        Self::against(measure(&*graph.undirected()?)?, replicate, size, replicates, seed, monitor)
    }
}

fn measure(
    graph: &Graph,
    is_complete: bool,
    pmf: &[f64],
    scores: &[Vector],
    monitor: &dyn Monitor,
) -> Result<Measured> {
    let counts: DegreeCounts =
        graph.degrees().filter(|&degree| is_complete || degree > 0).collect();
    // One scoring step moves the fitted law to the graph's own fit.
    let score = total_score(&counts, scores);
    let shift = times(inverse(information(pmf, scores, counts.nodes())), score)
        .map(|part| if part.is_finite() { part } else { 0.0 });
    let own_pmf = |degree: usize| {
        pmf.get(degree).map_or(0.0, |chance| {
            chance * (1.0 + scores[degree][0] * shift[0] + scores[degree][1] * shift[1])
        })
    };
    let (mut gap, mut distance) = (0.0f64, 0.0f64);
    for (degree, &nodes) in counts.counts().iter().enumerate() {
        gap += f64::from(nodes) / f64::from(counts.nodes()) - own_pmf(degree);
        distance = distance.max(gap.abs());
    }
    let mut measured = Measured::of(graph, &counts, monitor)?;
    measured
        .values
        .splice(..0, Measured::spread(&counts).into_iter().chain([("degree_distance", distance)]));
    measured.covariates = vec![counts.edges().sqrt(), score[0], score[1]];
    Ok(measured)
}
