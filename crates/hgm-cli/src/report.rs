//! What a command gives back.

use std::path::Path;
use std::sync::Arc;

use hgm_graphs::io::Network;
use hgm_graphs::measures::{Labels, NodeTable, figures};
use hgm_graphs::plot::Figure;
use hgm_graphs::{Monitor, SampleError};
use serde_json::Value;

use crate::{Context, Text, output};

/// A part of a report that is worked out only if it is wanted.
pub type Later<T> = Box<dyn Fn(&dyn Monitor) -> Result<T, SampleError> + Send + Sync>;

/// A command's result, for a person and for a program.
#[derive(Default)]
pub struct Report {
    /// What a terminal shows.
    pub text: Text,
    /// What `--json` prints.
    pub json: Value,
    /// The SVG that `--plot` writes.
    pub figure: Option<Later<String>>,
    /// Whether that takes too long to show unasked.
    pub figure_is_slow: bool,
    /// The result for each node.
    pub table: Option<Later<Arc<NodeTable>>>,
    /// What `--save` writes.
    pub saved: Option<Later<String>>,
    /// The graphs that were sampled or read, if the caller asked to keep them.
    pub graphs: Vec<Kept>,
    /// Makes all but the graphs, where that would take as long as sampling a small one.
    pub deferred: Option<Box<dyn Fn() -> Report + Send + Sync>>,
    /// Whether a file went to stdout, so that the report goes to stderr.
    pub(crate) uses_stdout: bool,
    /// Why the command fails, though it has a report.
    pub(crate) failure: Option<&'static str>,
}

/// A graph in memory, with what its nodes drew.
pub struct Kept {
    /// The graph, with its nodes' names and attributes.
    pub network: Arc<Network>,
    /// Node after node, the values that `--theta-out` writes.
    pub latent: Vec<f64>,
    /// Each node's community, if the model has any.
    pub labels: Option<Vec<u32>>,
}

impl From<Arc<Network>> for Kept {
    fn from(network: Arc<Network>) -> Self {
        Self { network, latent: Vec::new(), labels: None }
    }
}

impl Report {
    pub(crate) fn new(text: impl Into<Text>, json: Value) -> Self {
        Self { text: text.into(), json, ..Self::default() }
    }

    pub(crate) fn with_figure(
        self,
        figure: impl Fn(&dyn Monitor) -> Result<Figure, SampleError> + Send + Sync + 'static,
    ) -> Self {
        Self { figure: Some(Box::new(move |monitor| Ok(figure(monitor)?.to_svg()))), ..self }
    }

    /// Makes the figure a drawing of `network`. One that is too large to draw is not held on to.
    pub(crate) fn with_drawing(
        self,
        network: &Arc<Network>,
        title: &str,
        labels: Option<Labels>,
        sizes: Option<Vec<f64>>,
    ) -> Self {
        let parts = (network.clone(), title.to_owned(), labels, sizes);
        let parts = figures::check_drawable(&network.graph).map(|()| parts);
        let parts = parts.map_err(|refusal| refusal.to_string());
        let draw = move |monitor: &dyn Monitor| {
            let (network, title, labels, sizes) =
                parts.as_ref().map_err(|refusal| SampleError::Unanswerable(refusal.clone()))?;
            figures::network(network, title, labels.as_ref(), sizes.as_deref(), monitor)
        };
        let figure_is_slow = u64::from(network.graph.nodes()) * 10 + network.graph.edges() > 40_000;
        Self { figure: Some(Box::new(draw)), figure_is_slow, ..self }
    }

    /// Writes the figure, if `path` asks for it.
    pub(crate) fn plot(mut self, path: Option<&Path>, context: &Context) -> anyhow::Result<Self> {
        if let Some((path, figure)) = path.zip(self.figure.as_ref()) {
            output::check_plot(path)?;
            let svg = figure(&context.progress())?;
            hgm_graphs::write_file(path, svg.as_bytes())?;
            self.uses_stdout |= output::is_stdout(path);
            self.figure = Some(Box::new(move |_| Ok(svg.clone())));
            self.figure_is_slow = false;
        }
        Ok(self)
    }

    pub(crate) fn verdict(&self) -> anyhow::Result<()> {
        self.failure.map_or(Ok(()), |failure| anyhow::bail!(failure))
    }
}
