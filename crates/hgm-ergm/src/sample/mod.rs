//! Draws graphs from a model.

mod blocks;
mod chains;
mod exact;

use std::sync::Mutex;

use exact::Exact;
use hgm_core::{Error, Graph, Monitor, Result};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::{Model, Proposal, Purpose};

/// The most numbers that the statistics of one sample may hold.
const MOST_VALUES: u64 = 100_000_000;

/// How many graphs to draw, and how to run the chains if there are any.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SampleOptions {
    /// The number of graphs. It is 1 by default.
    pub count: u32,
    /// The number of chains, which take turns at the graphs. It is 4 by default, and never more
    /// than the graphs.
    pub chains: u32,
    /// The proposals before a chain's first graph. By default, chains run until they have settled.
    pub burn_in: Option<u64>,
    /// The proposals between a chain's graphs. By default, enough to make them nearly independent.
    pub interval: Option<u64>,
    /// How pairs are proposed.
    pub proposal: Proposal,
}

impl Default for SampleOptions {
    fn default() -> Self {
        Self { count: 1, chains: 4, burn_in: None, interval: None, proposal: Proposal::default() }
    }
}

/// Draws graphs from a model at given coefficients, in O(n + m) memory a chain.
///
/// Where dyads are independent, graphs are exact and independent, and take about O(n log n + m)
/// time. Otherwise they come from Markov chains.
pub struct Sampler<'a> {
    model: &'a Model,
    coefficients: Vec<f64>,
    options: SampleOptions,
    start: Option<&'a Graph>,
    seed: u64,
}

/// What is known of the graphs that were drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// Each graph's number of edges.
    pub edges: Vec<u64>,
    /// Each graph's statistics.
    pub statistics: Vec<Vec<f64>>,
    /// How the chains ran, unless the graphs are exact.
    pub schedule: Option<Schedule>,
    /// What a user should know of this sample.
    pub notes: Vec<String>,
}

impl Sample {
    /// The mean and the standard deviation of one statistic, if there is one at that index. The
    /// standard deviation of one graph is NaN.
    pub fn mean_and_sd(&self, index: usize) -> Option<(f64, f64)> {
        self.statistics.first()?.get(index)?;
        let (values, count) =
            (self.statistics.iter().map(|all| all[index]), self.edges.len() as f64);
        let mean = values.clone().sum::<f64>() / count;
        Some((
            mean,
            (values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt(),
        ))
    }
}

/// How chains ran.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Schedule {
    /// The number of chains. Graph k comes from chain k modulo this.
    pub chains: u32,
    /// The proposals before each one's first graph.
    pub burn_in: u64,
    /// The proposals between its graphs.
    pub interval: u64,
    /// The proposals of all chains together.
    pub proposals: u64,
}

/// Takes a graph and its index.
type Keep<'a, E> = Option<&'a (dyn Fn(u32, Graph) -> Result<(), E> + Sync)>;

impl<'a> Sampler<'a> {
    /// There is one coefficient for each of the model's names. −∞ forbids the edges that an
    /// independent term counts.
    pub fn new(
        model: &'a Model,
        coefficients: &[f64],
        options: &SampleOptions,
        seed: u64,
    ) -> Result<Self> {
        let coefficients = model.coefficients(coefficients)?;
        if let [senders, receivers, covariance] = coefficients[model.width()..]
            && (senders.min(receivers) < 0.0
                || covariance.powi(2) > senders * receivers * (1.0 + 1e-9))
        {
            let value = format!("a list that ends {senders}, {receivers}, {covariance}");
            let expected = "one that ends with two variances and a covariance that they allow";
            return Err(Error::parameter("coefficients", value, expected));
        }
        let most = MOST_VALUES / (model.width() as u64 + 6);
        if !(1..=most).contains(&options.count.into()) {
            return Err(Error::parameter("count", options.count, format!("from 1 to {most}")));
        }
        if options.interval.or(options.burn_in) == Some(0) && options.count > options.chains.max(1)
        {
            return Err(Error::parameter(
                "interval",
                "0, as the burn-in is",
                "given, or a chain's graphs would all be the same",
            ));
        }
        let options = SampleOptions { chains: options.chains.clamp(1, options.count), ..*options };
        Ok(Self { model, coefficients, options, start: None, seed })
    }

    /// Starts any chains at `graph`, in place of the empty graph.
    pub fn starting_at(self, graph: &'a Graph) -> Result<Self> {
        self.model.admit(graph)?;
        Ok(Self { start: Some(graph), ..self })
    }

    /// The number of graphs.
    pub fn count(&self) -> u32 {
        self.options.count
    }

    /// A little over the expected edges of a graph, where dyads are independent.
    pub fn expected_edges(&self) -> Option<f64> {
        self.model.is_dyad_independent().then(|| self.exact(0).expected_edges())
    }

    /// Draws the graphs, and keeps only their statistics.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Sample> {
        self.draw(None, monitor)
    }

    /// Draws the graphs, and hands each to `keep` with its index, on any thread and in any order.
    pub fn run_with<E: From<Error> + Send>(
        &self,
        keep: impl Fn(u32, Graph) -> Result<(), E> + Sync,
        monitor: &dyn Monitor,
    ) -> Result<Sample, E> {
        self.draw(Some(&keep), monitor)
    }

    /// The first graph.
    pub fn graph(&self, monitor: &dyn Monitor) -> Result<Graph> {
        let first = Mutex::new(None);
        let keep = |index, graph| {
            if let (0, Ok(mut first)) = (index, first.lock()) {
                *first = Some(graph);
            }
            Ok::<_, Error>(())
        };
        self.run_with(keep, monitor)?;
        Ok(first.into_inner().ok().flatten().expect("a sample has a graph"))
    }

    fn draw<E: From<Error> + Send>(
        &self,
        keep: Keep<E>,
        monitor: &dyn Monitor,
    ) -> Result<Sample, E> {
        if !self.model.is_dyad_independent() {
            return self.draw_by_chains(keep, monitor);
        }
        let first = self.exact(0);
        monitor.begin(self.options.count.into());
        let draw = |index: u32| -> Result<_, E> {
            let own = (self.model.has_effects() && index > 0).then(|| self.exact(index));
            let seed = crate::rng(self.seed, Purpose::Draw, index.into()).random();
            let graph = own.as_ref().unwrap_or(&first).graph(seed, monitor)?;
            let summary = (graph.edges(), self.model.count(&graph, monitor)?);
            keep.map(|keep| keep(index, graph)).transpose()?;
            Ok(summary)
        };
        let drawn: Result<Vec<_>, E> = (0..self.options.count).into_par_iter().map(draw).collect();
        let (edges, statistics) = drawn?.into_iter().unzip();
        Ok(Sample { edges, statistics, schedule: None, notes: Vec::new() })
    }

    /// The plan of one graph, given its random effects if the model has them.
    fn exact(&self, index: u32) -> Exact<'_> {
        let mut effects = Vec::new();
        if let [senders, receivers, covariance] = self.coefficients[self.model.width()..] {
            let mut rng = crate::rng(self.seed, Purpose::Effects, index.into());
            let shared = if senders > 0.0 { covariance / senders.sqrt() } else { 0.0 };
            let own = (receivers - shared * shared).max(0.0).sqrt();
            effects.resize_with(self.model.nodes() as usize, || {
                let [a, b]: [f64; 2] = [(); 2].map(|()| rng.sample(StandardNormal));
                [senders.sqrt() * a, shared * a + own * b]
            });
        }
        Exact::new(self.model, &self.coefficients, effects)
    }
}
