//! Sets a network beside graphs from its fit.

use std::sync::Mutex;

use hgm_core::{Error, Graph, Monitor, Result};

use crate::state::{State, Surroundings};
use crate::{Fit, Model, SampleOptions, Sampler};

/// The distributions of degree, edgewise shared partners and distance, in a network and in graphs
/// from its fit. A model that fits reproduces them although they are not among its terms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Goodness {
    /// The number of graphs.
    pub replicates: u32,
    /// The number of nodes that distances are from. In a large network it is not all of them.
    pub sources: u32,
    /// The distributions.
    pub distributions: Vec<Distribution>,
}

/// One distribution, up to the last value that any graph has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Distribution {
    /// Such as `degree`.
    pub name: &'static str,
    /// What is counted: `nodes`, `edges` or `pairs`.
    pub unit: &'static str,
    /// Each value's count.
    pub shares: Vec<Share>,
}

/// How many nodes, edges or pairs have one value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Share {
    /// The value, or `None` for pairs with no path.
    pub value: Option<u32>,
    /// The network's count.
    pub observed: f64,
    /// The mean of the replicates' counts.
    pub mean: f64,
    /// The central 95% of them.
    pub range: [f64; 2],
    /// Twice the share of graphs, the network included, that are as far out on its side.
    pub p_value: f64,
}

impl Share {
    /// Whether the network's count is outside the central 95%.
    pub fn is_outside(&self) -> bool {
        !(self.range[0]..=self.range[1]).contains(&self.observed)
    }
}

impl Goodness {
    /// Draws `replicates` graphs from `fit`, which is a fit of `model` to `graph`.
    pub fn of(
        model: &Model,
        fit: &Fit,
        graph: &Graph,
        replicates: u32,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let mut options = SampleOptions { count: replicates, ..SampleOptions::default() };
        if let Some(simulation) = &fit.simulation {
            let time = simulation.draws.correlation_time(simulation.effective_size) as u64;
            (options.burn_in, options.interval) = (Some(8 * time), Some(time));
        }
        // The fit's own chains started from the same graph, so these need other random numbers.
        let sampler =
            Sampler::new(model, &fit.coefficients(), &options, !seed)?.starting_at(graph)?;
        let batches = (200_000 / (graph.edges() + u64::from(graph.nodes()))).max(1);
        let sources = graph.nodes().min(64 * batches as u32);
        let tallies = Mutex::new(Vec::new());
        let keep = |_, graph: Graph| {
            let tally = tally(&graph, sources, monitor)?;
            tallies.lock().map(|mut all| all.push(tally)).map_err(|_| Error::Cancelled)
        };
        sampler.run_with(keep, monitor)?;
        let (tallies, observed) =
            (tallies.into_inner().unwrap_or_default(), tally(graph, sources, monitor)?);

        let mut kinds =
            vec![("degree", "nodes"), ("shared partners", "edges"), ("distance", "pairs")];
        if graph.is_directed() {
            kinds.splice(..1, [("out-degree", "nodes"), ("in-degree", "nodes")]);
        }
        let distribution = |(kind, (name, unit))| {
            let counts: Vec<&Vec<f64>> =
                tallies.iter().map(|tally: &Vec<_>| &tally[kind]).collect();
            let observed: &Vec<f64> = &observed[kind];
            let end = counts.iter().map(|counts| counts.len()).fold(observed.len(), usize::max);
            let share = |value: usize| {
                let count = |counts: &Vec<f64>| counts.get(value).copied().unwrap_or(0.0);
                share(value as u32, count(observed), counts.iter().map(|&one| count(one)).collect())
            };
            let mut shares: Vec<_> = (0..end).map(share).collect();
            if unit == "pairs" {
                shares[0].value = None;
                shares.rotate_left(1);
            }
            Distribution { name, unit, shares }
        };
        Ok(Self {
            replicates,
            sources,
            distributions: kinds.into_iter().enumerate().map(distribution).collect(),
        })
    }
}

fn share(value: u32, observed: f64, mut counts: Vec<f64>) -> Share {
    counts.sort_by(f64::total_cmp);
    let (all, tail) = (counts.len(), counts.len() / 40);
    let at_most = counts.partition_point(|&count| count <= observed);
    let at_least = all - counts.partition_point(|&count| count < observed);
    Share {
        value: Some(value),
        observed,
        mean: counts.iter().sum::<f64>() / all as f64,
        range: [counts[tail], counts[all - 1 - tail]],
        p_value: (2.0 * (at_most.min(at_least) + 1) as f64 / (all + 1) as f64).min(1.0),
    }
}

fn histogram(values: impl Iterator<Item = usize>) -> Vec<f64> {
    let mut counts = Vec::new();
    for value in values {
        counts.resize(counts.len().max(value + 1), 0.0);
        counts[value] += 1.0;
    }
    counts
}

/// A graph's distributions, in the order of their names.
fn tally(graph: &Graph, sources: u32, monitor: &dyn Monitor) -> Result<Vec<Vec<f64>>> {
    let (mut state, mut around) =
        (State::new(graph.nodes(), graph.is_directed()), Surroundings::default());
    for (i, j) in graph.pairs() {
        if state.edges().is_multiple_of(1024) {
            monitor.check()?;
        }
        state.survey([i, j], &mut around);
        state.add([i, j], &around);
    }
    let degrees = |side| histogram((0..graph.nodes()).map(|node| state.degree(node, side)));
    let mut all: Vec<_> = (0..=usize::from(graph.is_directed())).map(degrees).collect();
    all.extend([
        histogram(state.partners().map(|count| count as usize)),
        distances(graph, sources),
    ]);
    Ok(all)
}

/// The pairs at each distance, with those that have no path at 0. Each bit of a word runs one
/// breadth-first search. The sources are evenly spaced, and their counts are scaled up to all.
fn distances(graph: &Graph, sources: u32) -> Vec<f64> {
    let (nodes, mut counts) = (graph.nodes() as usize, vec![0.0]);
    let starts: Vec<_> =
        (0..u64::from(sources)).map(|k| (k * nodes as u64 / u64::from(sources)) as u32).collect();
    for batch in starts.chunks(64) {
        let (mut seen, mut fresh) = (vec![0u64; nodes], vec![0u64; nodes]);
        let mut front: Vec<_> =
            batch.iter().enumerate().map(|(bit, &node)| (node, 1u64 << bit)).collect();
        front.iter().for_each(|&(node, bit)| seen[node as usize] = bit);
        for distance in 1.. {
            let mut reached = Vec::new();
            for (node, searches) in front.drain(..) {
                for &other in graph.neighbours(node) {
                    let new = searches & !seen[other as usize];
                    if new != 0 && fresh[other as usize] == 0 {
                        reached.push(other);
                    }
                    seen[other as usize] |= new;
                    fresh[other as usize] |= new;
                }
            }
            if reached.is_empty() {
                break;
            }
            front.extend(
                reached.into_iter().map(|node| (node, std::mem::take(&mut fresh[node as usize]))),
            );
            counts.resize(counts.len().max(distance + 1), 0.0);
            counts[distance] += front.iter().map(|one| f64::from(one.1.count_ones())).sum::<f64>();
        }
    }
    counts[0] = f64::from(sources) * (nodes - 1) as f64 - counts.iter().sum::<f64>();
    let scale = nodes as f64 / f64::from(sources) / if graph.is_directed() { 1.0 } else { 2.0 };
    counts.into_iter().map(|count| count * scale).collect()
}
