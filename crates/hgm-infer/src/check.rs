//! Tests whether a network could have come from its fitted model.

use hgm_analysis::{DegreeCounts, Mixing, four_cycles, triangles};
use hgm_core::theory::Theory;
use hgm_core::{Error, Graph, Model, Monitor, Result, Sampler};
use hgm_cpu::Cpu;
use rayon::prelude::*;

use crate::likelihood::{information, total_score};
use crate::newton::{inverse, times};
use crate::{Failure, Fit, mean_and_variance, normal_tail, replicate_seed};

const NAMES: [&str; 6] =
    ["degree_sd", "largest_degree", "degree_distance", "triangles", "four_cycles", "assortativity"];

/// One statistic of the network, beside its replicates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Statistic {
    /// What it is. `degree_distance` is Kolmogorov's distance from the graph's own fit.
    pub name: &'static str,
    /// Its value in the network.
    pub observed: f64,
    /// Its mean over the replicates.
    pub mean: f64,
    /// Its standard deviation over the replicates.
    pub sd: f64,
    /// The share of replicates as far from what their own fit predicts, on either side.
    pub p_value: f64,
    /// Its value in each replicate.
    pub replicates: Vec<f64>,
}

/// The graphlet count test for communities of Jin, Ke and Luo (arXiv:1807.08440).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GraphletTest {
    /// The excess of 4-cycles over what paths of two and three edges predict, in standard errors.
    pub z: f64,
    /// The normal tail above `z`, which is right for large graphs that are not too sparse.
    pub p_value: f64,
    /// The share of replicates whose `z` is as large.
    pub bootstrap_p_value: f64,
}

/// A parametric bootstrap: the network beside whole graphs that are sampled from its fit.
///
/// The fit was chosen to match the network, so the network is closer to it than a replicate is.
/// To allow for that, each statistic is regressed on what determines a graph's own fit: the slope
/// of its likelihood, and its edge count. The overall p-value ranks the largest standardised
/// residual.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The overall p-value. It is at least 1/(replicates + 1).
    pub p_value: f64,
    /// Each statistic.
    pub statistics: Vec<Statistic>,
    /// The test for communities, if the network has a 4-cycle.
    pub graphlet: Option<GraphletTest>,
    /// The graphs that were sampled.
    pub replicates: u32,
}

struct Measured {
    values: [f64; 6],
    /// What determines the graph's own fit.
    covariates: [f64; 3],
    graphlet: Option<f64>,
}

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
        let (model, (fit, at)) = (fit.model()?, fit.usable("the network")?);
        let (likelihood, theory) = (fit.likelihood_at_nodes(), Theory::of(&model)?);
        let nodes = f64::from(model.nodes());
        let cost = 40.0 * nodes
            + 30.0 * theory.edges
            + theory.wedges.min(nodes.powi(3) / 200.0)
            + theory.wedges / 8.0;
        let affordable = [(999, 3e8), (499, 3e8), (199, 6e8), (99, 1e10), (39, 2e10)]
            .into_iter()
            .find(|&(count, budget)| f64::from(count) * cost <= budget);
        let replicates = replicates.unwrap_or(affordable.map_or(19, |choice| choice.0));
        if replicates < 19 {
            return Err(Error::parameter("replicates", replicates, "at least 19"));
        }
        let pmf = likelihood.pmf(at)?;
        let mut scores = likelihood.scores(at, pmf.len())?;
        if fit.likelihood == Err(Failure::TooEven) {
            // The spread of θ is at its limit, so it was not fitted to the network.
            scores.fill([0.0; 2]);
        }
        let measure = |graph: &Graph| Measured::of(graph, fit.degrees.is_complete(), &pmf, &scores);

        monitor.begin(replicates.into());
        let replicate = |index: u32| {
            monitor.check()?;
            let graph = Cpu::new().graph(&model.plan(replicate_seed(seed, index), &())?, &())?;
            measure(&graph).inspect(|_| monitor.advance(1.0))
        };
        // Large graphs use every thread by themselves, and would take the memory of many.
        let nulls: Result<Vec<_>> = if theory.edges < 1e6 {
            (0..replicates).into_par_iter().map(replicate).collect()
        } else {
            (0..replicates).map(replicate).collect()
        };
        let all: Vec<_> = [measure(&*graph.undirected()?)?].into_iter().chain(nulls?).collect();

        let share_reaching = |values: &[f64]| {
            values.iter().filter(|&&value| value >= values[0] - 1e-9).count() as f64
                / values.len() as f64
        };
        let residuals = residuals(&all);
        let statistics =
            NAMES.into_iter().zip(&residuals).enumerate().map(|(index, (name, residuals))| {
                let replicates: Vec<_> = all[1..].iter().map(|one| one.values[index]).collect();
                let (mean, variance) = mean_and_variance(replicates.iter().copied());
                Statistic {
                    name,
                    observed: all[0].values[index],
                    mean,
                    sd: variance.sqrt(),
                    p_value: share_reaching(residuals),
                    replicates,
                }
            });
        let worst: Vec<_> = (0..all.len())
            .map(|graph| residuals.iter().map(|of| of[graph]).fold(0.0, f64::max))
            .collect();
        let graphlets: Vec<_> =
            all.iter().map(|one| one.graphlet.unwrap_or(f64::NEG_INFINITY)).collect();
        let graphlet = all[0].graphlet.map(|z| GraphletTest {
            z,
            p_value: normal_tail(z),
            bootstrap_p_value: share_reaching(&graphlets),
        });
        Ok(Self {
            p_value: share_reaching(&worst),
            statistics: statistics.collect(),
            graphlet,
            replicates,
        })
    }
}

impl Measured {
    fn of(graph: &Graph, is_complete: bool, pmf: &[f64], scores: &[[f64; 2]]) -> Result<Self> {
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
        let (triangles, cycles, mixing) =
            (triangles(graph)? as f64, four_cycles(graph)? as f64, Mixing::of(graph)?);
        // The densities of paths of two and three edges, and of 4-cycles, over ordered nodes.
        let n = f64::from(graph.nodes());
        let (triples, fours) = (n * (n - 1.0) * (n - 2.0), n * (n - 1.0) * (n - 2.0) * (n - 3.0));
        let (two, three) = (
            2.0 * counts.wedges() as f64 / triples,
            2.0 * (mixing.three_walks as f64 - 3.0 * triangles) / fours,
        );
        let graphlet =
            (cycles > 0.0).then(|| (cycles - fours / 8.0 * (three / two).powi(4)) / cycles.sqrt());

        let values = [
            counts.sd(),
            counts.largest().into(),
            distance,
            triangles,
            cycles,
            mixing.assortativity.unwrap_or(0.0),
        ];
        Ok(Self { values, covariates: [counts.edges().sqrt(), score[0], score[1]], graphlet })
    }
}

/// For each statistic and graph, the size of its residual in standard deviations.
fn residuals(all: &[Measured]) -> Vec<Vec<f64>> {
    let length = |vector: &[f64]| vector.iter().map(|value| value * value).sum::<f64>().sqrt();
    let mut basis = vec![vec![(all.len() as f64).sqrt().recip(); all.len()]];
    // Takes out the part that the basis explains, and scales the rest to length 1 if there is any.
    let remainder = |basis: &[Vec<f64>], mut vector: Vec<f64>| {
        let before = length(&vector);
        for unit in basis {
            let overlap: f64 = unit.iter().zip(&vector).map(|(a, b)| a * b).sum();
            vector.iter_mut().zip(unit).for_each(|(value, unit)| *value -= overlap * unit);
        }
        let after = length(&vector);
        vector
            .into_iter()
            .map(|value| if after > 1e-9 * before { value / after } else { 0.0 })
            .collect::<Vec<_>>()
    };
    for index in 0..3 {
        basis.push(remainder(&basis, all.iter().map(|one| one.covariates[index]).collect()));
    }
    let sizes = |index: usize| {
        // Counts are nearer to normal, and to linear in the covariates, as logarithms.
        let scaled =
            |value: f64| if matches!(index, 1 | 3 | 4) { (value + 3.0).ln() } else { value };
        remainder(&basis, all.iter().map(|one| scaled(one.values[index])).collect())
            .into_iter()
            .map(|value| value.abs() * (all.len() as f64).sqrt())
            .collect()
    };
    (0..NAMES.len()).map(sizes).collect()
}
