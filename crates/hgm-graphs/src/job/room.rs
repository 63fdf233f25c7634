//! What a job needs, and whether this machine has it.

use hgm_core::Error as SampleError;
use hgm_core::memory::Bytes;
use hgm_core::sink::{Csr, Degrees};
use hgm_io::{Manifest, Result, Target, room};

use super::{Estimate, Job};
use crate::files;

impl Job<'_> {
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
        self.targets(true, false).map(drop)
    }

    fn expected_edges(&self) -> f64 {
        self.model.expected_edges() / f64::from(self.shard().count())
    }

    fn memory(&self, edges: f64) -> Result<f64> {
        let nodes = self.model.nodes();
        let degrees = if self.wants_degrees() { Degrees::memory(nodes) } else { 0.0 };
        let values = f64::from(nodes) * self.model.latent_names().len() as f64;
        let labels = if self.model.has_labels() { f64::from(nodes) } else { 0.0 };
        // Each of these is written and dropped before the next.
        let table = match self {
            _ if self.output.nodes_out.is_some() => 48.0 * values + 24.0 * labels,
            Self { theta_out: Some(_), .. } => 8.0 * values,
            Self { labels_out: Some(_), .. } => 4.0 * labels,
            _ => 0.0,
        };
        // Each thread holds a few blocks of rows, and a block is at least one row.
        let block = (8.0 * edges * f64::from(self.shard().count()) / f64::from(nodes.max(1)))
            .max(32768.0)
            .min(edges);
        let buffers = 64.0 * block * rayon::current_num_threads() as f64;
        Ok(4e6
            + self.model.memory()
            + degrees
            + table
            + buffers
            + self.output.style(false)?.expected_memory(nodes, edges))
    }

    /// An error if the model has nothing to put in an output.
    fn check_model(&self) -> hgm_core::Result<()> {
        self.model.check(self.backend, self.shard())?;
        let (name, missing) = match self {
            Self { theta_out: Some(_), .. } if self.model.latent_names().is_empty() => {
                ("theta_out", "latent values")
            }
            Self { labels_out: Some(_), .. } if !self.model.has_labels() => {
                ("labels_out", "communities")
            }
            _ => return Ok(()),
        };
        Err(SampleError::parameter(name, "given", format!("left out: this model has no {missing}")))
    }

    /// The edges, the nodes, θ, the degrees, the labels, the plot and the manifest. The first and
    /// the last are left out unless the job `writes_edges`.
    pub(super) fn targets(
        &self,
        writes_edges: bool,
        keeps_graph: bool,
    ) -> Result<[Option<Target>; 7]> {
        self.check_model()?;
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
        let manifest =
            self.part().filter(|_| writes_edges).map(|part| Manifest::path_beside(&part));
        let wanted = [
            (
                "output",
                self.output.path.as_deref().filter(|_| writes_edges),
                style.expected_bytes(self.model.nodes(), edges),
            ),
            ("nodes_out", self.output.nodes_out.as_deref(), 8.0 * n),
            (
                "theta_out",
                self.theta_out.as_deref(),
                22.0 * n * self.model.latent_names().len() as f64,
            ),
            (
                "degrees_out",
                self.degrees_out.as_deref(),
                ((1.0 + 2.0 * edges / n.max(1.0)).log10() + 2.0) * n,
            ),
            ("labels_out", self.labels_out.as_deref(), 3.0 * n),
            ("plot", self.plot.as_deref(), 0.0),
            ("output", manifest.as_deref(), 0.0),
        ];
        let job = crate::describe_job(edges);
        let targets = files::targets(wanted, self.shard(), &job)?;
        let values = 8.0 * n * self.model.latent_names().len() as f64;
        let graph = if keeps_graph { Csr::memory(self.model.nodes(), edges) + values } else { 0.0 };
        room::require_memory(self.memory(edges)? + graph, &job)?;
        Ok(targets)
    }
}
