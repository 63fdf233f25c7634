//! Samples a graph to files, or only to a summary.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hgm_core::memory::Bytes;
use hgm_core::sink::{Csr, Degrees};
use hgm_core::{
    Error as SampleError, Expectation, Forecast, Graph, Model, Monitor, Plan, Rows, Sampler, Shard,
    Sink, stream,
};
use hgm_io::{Attribute, Contents, EdgeSource, Format, Manifest, Output, Result, Target, room};

use crate::files::{self, GraphOutput, fill};
use crate::{Backend, Need, figures, plan_memory};

/// What to sample and where to put it. It takes O(n) memory whatever the edge count, unless the
/// format needs whole rows.
///
/// `{shard}` in a file name stands for the shard's number, and `-` for standard output. No file
/// changes unless the whole job succeeds.
///
/// ```
/// use hgm_graphs::{Hierarchical, Job};
///
/// let model = Hierarchical::new(100, 2.0, 5.0)?;
/// let summary = Job::new(&model, 1).run(&())?;
/// assert!((summary.edges as f64 - summary.given_theta.edges).abs() < 5.0 * summary.given_theta.sd);
/// # Ok::<(), hgm_graphs::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Job<'a> {
    /// The model.
    pub model: &'a dyn Model,
    /// The seed.
    pub seed: u64,
    /// Where to sample.
    pub backend: Backend,
    /// The part to sample. Its file gets a [`Manifest`] beside it.
    pub shard: Option<Shard>,
    /// Where the graph goes.
    pub output: GraphOutput,
    /// How to sample this graph again, for the header and the manifest.
    pub command: String,
    /// The file for θ.
    pub theta_out: Option<PathBuf>,
    /// The file for the degrees.
    pub degrees_out: Option<PathBuf>,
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
    /// The law of that count, given θ.
    pub given_theta: Expectation,
    /// The backend that ran: never [`Backend::Auto`].
    pub backend: Backend,
    /// Its hardware, in words.
    pub device: String,
    /// The time from drawing θ to finishing the files.
    pub seconds: f64,
}

impl<'a> Job<'a> {
    /// A job that samples the whole graph, and keeps only its summary.
    pub fn new(model: &'a dyn Model, seed: u64) -> Self {
        Self {
            model,
            seed,
            backend: Backend::Auto,
            shard: None,
            output: GraphOutput::default(),
            command: String::new(),
            theta_out: None,
            degrees_out: None,
            plot: None,
        }
    }

    /// The job's size, worked out without sampling.
    pub fn estimate(&self) -> Result<Estimate> {
        let (forecast, edges, style) =
            (self.model.forecast(), self.expected_edges(), self.output.style(false)?);
        let (memory, file) =
            (Bytes(self.memory(edges)?), Bytes(style.expected_bytes(self.model.nodes(), edges)));
        Ok(Estimate { forecast, edges, memory, format: style.format, file })
    }

    /// An error if the job's options conflict, or if it does not fit this machine.
    pub fn check(&self) -> Result<()> {
        self.targets().map(drop)
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    fn wants_degrees(&self) -> bool {
        self.degrees_out.is_some() || self.plot.is_some()
    }

    fn expected_edges(&self) -> f64 {
        self.model.expected_edges() / f64::from(self.shard().count())
    }

    fn memory(&self, edges: f64) -> Result<f64> {
        let nodes = self.model.nodes();
        let degrees = if self.wants_degrees() { Degrees::memory(nodes) } else { 0.0 };
        let table = if self.output.nodes_out.is_some() { 40.0 * f64::from(nodes) } else { 0.0 };
        // Each thread holds a few blocks of rows, and a block is at least one row.
        let block = (8.0 * edges * f64::from(self.shard().count()) / f64::from(nodes.max(1)))
            .max(32768.0)
            .min(edges);
        let buffers = 64.0 * block * rayon::current_num_threads() as f64;
        Ok(4e6
            + plan_memory(nodes)
            + degrees
            + table
            + buffers
            + self.output.style(false)?.expected_memory(nodes, edges))
    }

    /// The edges, the nodes, θ, the degrees, the plot and the manifest.
    fn targets(&self) -> Result<[Option<Target>; 6]> {
        let (style, n, edges) =
            (self.output.style(false)?, f64::from(self.model.nodes()), self.expected_edges());
        let needs_whole_rows = [
            ("degrees_out", self.degrees_out.is_some()),
            ("plot", self.plot.is_some()),
            ("format", style.format.needs_whole_rows()),
        ];
        if let Some((name, _)) =
            needs_whole_rows.into_iter().find(|output| output.1 && self.shard().count() > 1)
        {
            let value = if name == "format" { style.format.name() } else { "given" };
            return Err(SampleError::parameter(
                name,
                format!("{value} with a shard"),
                "for the whole graph: it needs every shard's rows",
            )
            .into());
        }
        let is_file = |path: &&Path| {
            path.to_string_lossy().contains("{shard}")
                || matches!(Target::of(path), Ok(Target::File(_)))
        };
        let manifest =
            self.shard.and(self.output.path.as_deref()).filter(is_file).map(Manifest::path_beside);
        let wanted = [
            (
                "output",
                self.output.path.as_deref(),
                style.expected_bytes(self.model.nodes(), edges),
            ),
            ("nodes_out", self.output.nodes_out.as_deref(), 8.0 * n),
            ("theta_out", self.theta_out.as_deref(), 22.0 * n),
            (
                "degrees_out",
                self.degrees_out.as_deref(),
                ((1.0 + 2.0 * edges / n.max(1.0)).log10() + 2.0) * n,
            ),
            ("plot", self.plot.as_deref(), 0.0),
            ("output", manifest.as_deref(), 0.0),
        ];
        let job = crate::describe_job(edges);
        let targets = files::targets(wanted, self.shard(), &job)?;
        room::require_memory(self.memory(edges)?, &job)?;
        Ok(targets)
    }

    /// Runs the job.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Summary> {
        let (start, style) = (Instant::now(), self.output.style(false)?);
        let mut outputs = files::create(self.targets()?)?;
        let [edges_out, nodes_out, theta_out, degrees_out, plot_out, manifest_out] = &mut outputs;

        let plan = self.model.plan(self.seed, monitor)?;
        let rows = plan.shard_rows(self.shard());
        let need = match edges_out {
            Some(_) => Need::Edges,
            None if self.wants_degrees() => Need::Degrees,
            None => Need::Count,
        };
        let engine = self.backend.open(&plan, rows.clone(), need)?;
        let tally = (need == Need::Edges && self.wants_degrees())
            .then(|| Degrees::new(plan.nodes()))
            .transpose()?;
        let source = Sampled {
            sampler: engine.sampler(),
            plan: &plan,
            rows: rows.clone(),
            degrees: tally,
            monitor,
        };
        let mut contents = Contents::new(plan.nodes());
        contents.comments = self.comments();
        let (edges, degrees) = match fill(edges_out, |out| style.write(out, &contents, &source))? {
            Some(edges) => (edges, source.degrees.map(Degrees::finish).unwrap_or_default()),
            None if need == Need::Count => (source.count()?, Vec::new()),
            None => {
                source.begin();
                let degrees = engine.sampler().degrees(&plan, monitor)?;
                (degrees.iter().map(|&degree| u64::from(degree)).sum::<u64>() / 2, degrees)
            }
        };

        fill(nodes_out, |out| {
            let theta =
                plan.weights().values().iter().map(|&theta| format!("{:?}", f64::from(theta)));
            let attributes = [Attribute::new("theta", theta.collect())];
            let mut contents = Contents::new(plan.nodes());
            contents.attributes = &attributes;
            hgm_io::write_nodes(
                out,
                self.output.nodes_out.as_deref().unwrap_or(Path::new("-")),
                &contents,
            )
        })?;
        fill(theta_out, |out| hgm_io::write_weights(out, plan.weights()))?;
        fill(degrees_out, |out| hgm_io::write_degrees(out, &degrees))?;
        fill(plot_out, |out| {
            out.write_all(
                figures::degrees(Some(&degrees.iter().copied().collect()), &[]).to_svg().as_bytes(),
            )
        })?;
        fill(manifest_out, |out| self.manifest(style.format, &rows, edges).write(out))?;
        monitor.check()?;
        // The manifest goes last, so that it vouches only for a part that is in place.
        Output::finish(outputs.into_iter().flatten())?;
        let given_theta = plan.weights().expectation_in(rows.clone());
        let (backend, device, seconds) =
            (engine.backend(), engine.device(), start.elapsed().as_secs_f64());
        Ok(Summary { rows, edges, given_theta, backend, device, seconds })
    }

    fn comments(&self) -> Vec<String> {
        let shard = self.shard.map(|shard| format!(" --shard {shard}")).unwrap_or_default();
        let command =
            (!self.command.is_empty()).then(|| format!("Command: {}{shard}", self.command));
        command.into_iter().chain([format!("Stream version: {}", stream::VERSION)]).collect()
    }

    fn manifest(&self, format: Format, rows: &Range<u32>, edges: u64) -> Manifest {
        Manifest {
            manifest_version: Manifest::VERSION,
            stream_version: stream::VERSION,
            command: self.command.clone(),
            seed: self.seed,
            nodes: self.model.nodes(),
            format: format.to_string(),
            shard: self.shard().index(),
            shards: self.shard().count(),
            rows: [rows.start, rows.end],
            edges,
        }
    }
}

/// Rows that are sampled anew each time that they are wanted.
struct Sampled<'a> {
    sampler: &'a dyn Sampler,
    plan: &'a Plan,
    rows: Range<u32>,
    /// Counts the degrees of the edges that are sent.
    degrees: Option<Degrees>,
    monitor: &'a dyn Monitor,
}

impl Sampled<'_> {
    fn begin(&self) {
        self.monitor.begin(self.plan.work(&self.rows).edges);
    }
}

impl EdgeSource for Sampled<'_> {
    fn count(&self) -> hgm_core::Result<u64> {
        self.begin();
        self.sampler.count(self.plan, self.rows.clone(), self.monitor)
    }

    fn send(&self, sink: &dyn Sink) -> hgm_core::Result<u64> {
        self.begin();
        self.sampler.sample(
            self.plan,
            self.rows.clone(),
            &WithDegrees { sink, degrees: self.degrees.as_ref() },
            self.monitor,
        )
    }

    fn graph(&self) -> hgm_core::Result<Cow<'_, Graph>> {
        let sink = Csr::new(self.plan.nodes(), self.plan.work(&self.rows).edges)?;
        self.send(&sink)?;
        sink.finish(self.monitor).map(Cow::Owned)
    }
}

/// Counts degrees on the way to another sink.
struct WithDegrees<'a> {
    sink: &'a dyn Sink,
    degrees: Option<&'a Degrees>,
}

impl Sink for WithDegrees<'_> {
    fn accept(&self, rows: Rows<'_>, bytes: &mut Vec<u8>) -> hgm_core::Result<()> {
        self.degrees.iter().for_each(|degrees| degrees.add(rows));
        self.sink.accept(rows, bytes)
    }

    fn commit(&self, bytes: &[u8]) -> hgm_core::Result<()> {
        self.sink.commit(bytes)
    }
}
