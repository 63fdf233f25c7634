//! Samples a graph to files, or only to a summary.

mod resume;
mod room;
mod run;

use std::ops::Range;
use std::path::PathBuf;

use hgm_core::memory::Bytes;
use hgm_core::{Expectation, Forecast, Graph, Shard};
use hgm_io::{Attribute, Format, Names};

use crate::{AnyModel, AsModel, Backend, GraphOutput};

/// What to sample and where to put it. It takes O(n) memory whatever the edge count, unless the
/// format needs whole rows or the model's edges depend on each other.
///
/// `{shard}` in a file name stands for the shard's number, and `-` for standard output. No file
/// changes unless the whole job succeeds.
///
/// ```
/// use hgm_graphs::{Hierarchical, Job};
///
/// let model = Hierarchical::new(100, 2.0, 5.0)?;
/// let summary = Job::new(&model, 1).run(&())?;
/// let expected = summary.given_theta.unwrap();
/// assert!((summary.edges as f64 - expected.edges).abs() < 5.0 * expected.sd);
/// # Ok::<(), hgm_graphs::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Job<'a> {
    /// The model.
    pub model: AnyModel<'a>,
    /// The seed.
    pub seed: u64,
    /// Where to sample.
    pub backend: Backend,
    /// The part to sample. Its file gets a [`Manifest`](hgm_io::Manifest) beside it.
    pub shard: Option<Shard>,
    /// Leaves a part that an earlier run has finished, and refuses parts of another graph. Only
    /// `command` and `inputs_checksum` tell two models apart, so they must name every parameter.
    pub resume: bool,
    /// Where the graph goes.
    pub output: GraphOutput,
    /// How to sample this graph again, for the header and the manifest.
    pub command: String,
    /// The [checksum](hgm_io::Input::checksum) of what that command reads.
    pub inputs_checksum: Option<u32>,
    /// The nodes' names, if they are not their numbers.
    pub names: Option<&'a Names>,
    /// What else is known of the nodes, for the formats and the table that can hold it.
    pub attributes: &'a [Attribute],
    /// The file for θ, or for the other values that each node draws.
    pub theta_out: Option<PathBuf>,
    /// The file for the degrees.
    pub degrees_out: Option<PathBuf>,
    /// The file for each node's community.
    pub labels_out: Option<PathBuf>,
    /// The file for an SVG of the degree distribution.
    pub plot: Option<PathBuf>,
}

/// What a [`Job`] is expected to produce and to need.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// The whole graph.
    pub forecast: Forecast,
    /// The edges of the job's shard.
    pub edges: f64,
    /// Peak memory on the host.
    pub memory: Bytes,
    /// The edge file's format.
    pub format: Format,
    /// Its size, also if the job writes none.
    pub file: Bytes,
}

/// What a [`Job`] produced.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The rows sampled: all, unless the job is a shard.
    pub rows: Range<u32>,
    /// Their edges.
    pub edges: u64,
    /// The law of that count, given θ, if the model has a plan.
    pub given_theta: Option<Expectation>,
    /// Whether an earlier run had written this shard's file, which was then left as it is.
    pub was_finished: bool,
    /// The backend that ran: never [`Backend::Auto`].
    pub backend: Backend,
    /// Its hardware, in words.
    pub device: String,
    /// The time from drawing θ to finishing the files.
    pub seconds: f64,
}

/// A graph in memory, with what its nodes drew.
#[derive(Clone, Debug)]
pub struct Sampled {
    /// The graph. Of a shard, it has all the nodes and the shard's edges.
    pub graph: Graph,
    /// Node after node, a value for each of `latent_names`.
    pub latent: Vec<f64>,
    /// Such as `theta`.
    pub latent_names: Vec<String>,
    /// Each node's community, if the model has any.
    pub labels: Option<Vec<u32>>,
}

impl<'a> Job<'a> {
    /// A job that samples the whole graph, and keeps only its summary.
    pub fn new<Kind: ?Sized>(model: &'a (impl AsModel<Kind> + ?Sized), seed: u64) -> Self {
        Self::of(model.as_model(), seed)
    }

    /// As [`new`](Self::new), for a model whose kind is known only at run time.
    pub fn of(model: AnyModel<'a>, seed: u64) -> Self {
        Self {
            model,
            seed,
            backend: Backend::Auto,
            shard: None,
            resume: false,
            output: GraphOutput::default(),
            command: String::new(),
            inputs_checksum: None,
            names: None,
            attributes: &[],
            theta_out: None,
            labels_out: None,
            degrees_out: None,
            plot: None,
        }
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    fn wants_degrees(&self) -> bool {
        self.degrees_out.is_some() || self.plot.is_some()
    }
}
