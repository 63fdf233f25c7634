//! Samples a graph to files, or only to a summary.

use std::ops::Range;
use std::path::{Path, PathBuf};

use std::time::Instant;

use hgm_core::memory::Bytes;
use hgm_core::sink::Degrees;
use hgm_core::{
    Error as SampleError, Expectation, Forecast, Model, Monitor, Plan, Rows, Shard, Sink, stream,
};
use hgm_io::{EdgeWriter, Format, Manifest, Output, Result, Target};

use crate::resources::{plan_memory, require_disk, require_memory};
use crate::{Backend, Engine, Need};

/// What to sample and where to put it. It takes O(n) memory whatever the edge count.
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
    /// The file for the edges.
    pub output: Option<PathBuf>,
    /// That file's format, if not the one that its extension names.
    pub format: Option<Format>,
    /// Whether that file starts with comments, where its format has them.
    pub header: bool,
    /// How to sample this graph again, for the header and the manifest.
    pub command: String,
    /// The file for θ.
    pub theta_out: Option<PathBuf>,
    /// The file for the degrees.
    pub degrees_out: Option<PathBuf>,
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

/// The files of a job, in the order of [`ROLES`].
type Files<T> = [Option<T>; 4];
const ROLES: [&str; 4] = ["output", "theta_out", "degrees_out", "output"];

impl<'a> Job<'a> {
    /// A job that samples the whole graph, and keeps only its summary.
    pub fn new(model: &'a dyn Model, seed: u64) -> Self {
        Self {
            model,
            seed,
            backend: Backend::Auto,
            shard: None,
            output: None,
            format: None,
            header: true,
            command: String::new(),
            theta_out: None,
            degrees_out: None,
        }
    }

    /// The format of the edge file.
    pub fn format(&self) -> Result<Format> {
        Ok(self.format.map_or_else(
            || Format::of_path(self.output.as_deref().unwrap_or(Path::new("-"))),
            Ok,
        )?)
    }

    /// The job's size, worked out without sampling.
    pub fn estimate(&self) -> Result<Estimate> {
        let (forecast, edges) = (self.model.forecast(), self.expected_edges());
        let format = self.format()?;
        let file = Bytes(format.expected_bytes(self.model.nodes(), edges));
        Ok(Estimate { forecast, edges, memory: Bytes(self.memory(edges)), format, file })
    }

    /// An error if the job's options conflict, or if it does not fit this machine.
    pub fn check(&self) -> Result<()> {
        self.check_room(&self.targets()?)
    }

    fn expected_edges(&self) -> f64 {
        self.model.expected_edges() / f64::from(self.shard.unwrap_or(Shard::WHOLE).count())
    }

    fn memory(&self, edges: f64) -> f64 {
        let nodes = self.model.nodes();
        let degrees = if self.degrees_out.is_some() { Degrees::memory(nodes) } else { 0.0 };
        // Each thread holds a few blocks of rows, and a block is at least one row.
        let block =
            (8.0 * self.model.expected_edges() / f64::from(nodes.max(1))).max(32768.0).min(edges);
        4e6 + plan_memory(nodes) + degrees + 64.0 * block * rayon::current_num_threads() as f64
    }

    fn targets(&self) -> Result<Files<Target>> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        if shard.count() > 1 && self.degrees_out.is_some() {
            let expected = "left out: a degree needs every shard's rows";
            return Err(
                SampleError::parameter("degrees_out", "given with a shard", expected).into()
            );
        }
        let numbered = |path: &Path| match path.to_str() {
            Some(text) => text.replace("{shard}", &shard.index().to_string()).into(),
            None => path.to_owned(),
        };
        let target = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Target::of(&numbered(path))).transpose()
        };
        let mut targets =
            [target(&self.output)?, target(&self.theta_out)?, target(&self.degrees_out)?, None];
        if let (Some(_), Some(Target::File(_)), Some(part)) =
            (self.shard, &targets[0], &self.output)
        {
            targets[3] = target(&Some(Manifest::path_beside(part)))?;
        }
        for (index, target) in targets.iter().enumerate() {
            let is_shared = |target: &&Target| {
                target.path() != "/dev/null"
                    && targets[..index].iter().flatten().any(|other| other == *target)
            };
            if let Some(target) = target.as_ref().filter(is_shared) {
                let expected = "a file that no other output of this job uses";
                return Err(SampleError::parameter(
                    ROLES[index],
                    target.path().display(),
                    expected,
                )
                .into());
            }
        }
        Ok(targets)
    }

    fn check_room(&self, targets: &Files<Target>) -> Result<()> {
        let (nodes, edges) = (self.model.nodes(), self.expected_edges());
        let file = self.format()?.expected_bytes(nodes, edges);
        let degree_digits = (1.0 + 2.0 * edges / f64::from(nodes.max(1))).log10() + 1.0;
        let sizes = [file, 22.0 * f64::from(nodes), (degree_digits + 1.0) * f64::from(nodes), 0.0];
        let files = || {
            targets.iter().zip(sizes).filter_map(|(target, size)| Some((target.as_ref()?, size)))
        };
        for (target, _) in files() {
            let in_folder =
                files().filter(|(other, _)| other.path().parent() == target.path().parent());
            require_disk(target, in_folder.map(|(_, size)| size).sum(), edges)?;
        }
        Ok(require_memory(self.memory(edges), edges)?)
    }

    /// Runs the job.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Summary> {
        let start = Instant::now();
        let targets = self.targets()?;
        self.check_room(&targets)?;
        let [edges_out, theta_out, degrees_out, manifest_out] =
            targets.map(|target| target.map(Output::create).transpose());
        let (mut edges_out, mut theta_out, mut degrees_out, mut manifest_out) =
            (edges_out?, theta_out?, degrees_out?, manifest_out?);

        let plan = self.model.plan(self.seed, monitor)?;
        let rows = plan.shard_rows(self.shard.unwrap_or(Shard::WHOLE));
        monitor.begin(plan.work(&rows).edges);
        let need = match (&edges_out, &degrees_out) {
            (Some(_), _) => Need::Edges,
            (None, Some(_)) => Need::Degrees,
            (None, None) => Need::Count,
        };
        let engine = self.backend.open(&plan, rows.clone(), need)?;
        let (edges, degrees) =
            match &mut edges_out {
                Some(out) => self.write_edges(&engine, &plan, rows.clone(), out, monitor).map_err(
                    |error| match error {
                        hgm_io::Error::Core(SampleError::Io(cause)) => out.error(cause),
                        other => other,
                    },
                )?,
                None if need == Need::Count => {
                    (engine.sampler().count(&plan, rows.clone(), monitor)?, Vec::new())
                }
                None => {
                    let degrees = engine.sampler().degrees(&plan, monitor)?;
                    (degrees.iter().map(|&degree| u64::from(degree)).sum::<u64>() / 2, degrees)
                }
            };

        if let Some(out) = &mut theta_out {
            hgm_io::write_weights(out, plan.weights()).map_err(|cause| out.error(cause))?;
        }
        if let Some(out) = &mut degrees_out {
            hgm_io::write_degrees(out, &degrees).map_err(|cause| out.error(cause))?;
        }
        if let Some(out) = &mut manifest_out {
            self.manifest(&rows, edges)?.write(out).map_err(|cause| out.error(cause))?;
        }
        monitor.check()?;
        // The manifest goes last, so that it vouches only for a part that is in place.
        Output::finish([edges_out, theta_out, degrees_out, manifest_out].into_iter().flatten())?;
        let given_theta = plan.weights().expectation_in(rows.clone());
        let (backend, device, seconds) =
            (engine.backend(), engine.device(), start.elapsed().as_secs_f64());
        Ok(Summary { rows, edges, given_theta, backend, device, seconds })
    }

    /// Returns the edge count, and the degrees if they are wanted.
    fn write_edges(
        &self,
        engine: &Engine,
        plan: &Plan,
        rows: Range<u32>,
        out: &mut Output,
        monitor: &dyn Monitor,
    ) -> Result<(u64, Vec<u32>)> {
        let writer = EdgeWriter::new(out, self.format()?, &self.comments())?;
        let degrees = self.degrees_out.as_ref().map(|_| Degrees::new(plan.nodes())).transpose()?;
        let sink = WithDegrees { sink: &writer, degrees };
        let edges = engine.sampler().sample(plan, rows, &sink, monitor)?;
        Ok((edges, sink.degrees.map(Degrees::finish).unwrap_or_default()))
    }

    fn comments(&self) -> Vec<String> {
        if !self.header {
            return Vec::new();
        }
        let shard = self.shard.map(|shard| format!(" --shard {shard}")).unwrap_or_default();
        let command =
            (!self.command.is_empty()).then(|| format!("Command: {}{shard}", self.command));
        let lines = [
            Some(format!("Nodes: {}", self.model.nodes())),
            command,
            Some(format!("Stream version: {}", stream::VERSION)),
        ];
        lines.into_iter().flatten().collect()
    }

    fn manifest(&self, rows: &Range<u32>, edges: u64) -> Result<Manifest> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Ok(Manifest {
            manifest_version: Manifest::VERSION,
            stream_version: stream::VERSION,
            command: self.command.clone(),
            seed: self.seed,
            nodes: self.model.nodes(),
            format: self.format()?.to_string(),
            shard: shard.index(),
            shards: shard.count(),
            rows: [rows.start, rows.end],
            edges,
        })
    }
}

/// Counts degrees on the way to another sink.
struct WithDegrees<'a> {
    sink: &'a dyn Sink,
    degrees: Option<Degrees>,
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
