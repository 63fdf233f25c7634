//! `hgm draw`.

use std::path::PathBuf;

use hgm_graphs::SampleError;
use hgm_graphs::analysis::centrality::{Centrality, Measure, Options};
use hgm_graphs::infer::communities::{Communities, MOST_COMMUNITIES, Method};
use hgm_graphs::measures::{Labels, figures};
use serde_json::json;

use crate::input::{InputArgs, LabelArgs};
use crate::measures::{Forecast, measure_parser, method_parser};
use crate::numbers::count;
use crate::{Context, Report, output};

/// Draw a network as SVG, coloured by community and sized by centrality
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hgm sample -n 25 --alpha 3 --beta 3 -o - | hgm draw - -o graph.svg"
)]
pub struct Draw {
    /// The files to read as one graph. - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The file for the drawing
    #[arg(short, long, value_name = "FILE.svg", required = true)]
    output: Option<PathBuf>,
    /// A title above the drawing
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    title: String,
    /// The centrality that a node's area grows with
    #[arg(long, value_name = "M", default_value = "degree", value_parser = measure_parser())]
    size: Measure,
    /// The number of communities to colour [default: suggested by the eigenvalues]
    #[arg(short, long, value_name = "K", conflicts_with_all = ["labels", "attribute"], allow_negative_numbers = true, value_parser = count::<u32>(1, MOST_COMMUNITIES.into()))]
    k: Option<u32>,
    /// How to find them
    #[arg(long, value_name = "M", conflicts_with_all = ["labels", "attribute"], default_value = Method::default().name(), value_parser = method_parser())]
    method: Method,
    /// Fixes the starts of k-means
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true, value_parser = count::<u64>(0, u64::MAX))]
    seed: u64,
    #[command(flatten)]
    labels: LabelArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Draw {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        if let Some(path) = self.output.as_ref().filter(|path| output::check_plot(path).is_err()) {
            let expected = "a name that ends in .svg";
            return Err(SampleError::parameter("output", path.display(), expected).into());
        }
        let network = self.input.read(&self.files, context)?;
        let (graph, mut labels) =
            (&network.graph, self.labels.read(&network, &self.input, context)?);
        figures::check_drawable(graph)?;
        if labels.is_none() && graph.edges() > 0 {
            let found =
                Communities::find(graph, self.k, self.method, self.seed, &context.progress())?;
            labels = Some(Labels::numbered(found.partition));
        }
        let words =
            self.size.is_quadratic().then_some((self.size.name(), "--size pagerank is quicker"));
        let sizes =
            Centrality::of(graph, self.size, &Options::default(), &Forecast::new(context, words))?;
        let (nodes, edges, groups) =
            (graph.nodes(), graph.edges(), labels.as_ref().map_or(1, |labels| labels.names.len()));
        let colours = if groups > 1 { format!(", in {groups} colours") } else { String::new() };
        let text = format!("drew {nodes} nodes and {edges} edges{colours}\n");
        let report = Report::new(text, json!({"nodes": nodes, "edges": edges, "groups": groups}))
            .with_drawing(&network, &self.title, labels, Some(sizes.scores().to_vec()));
        Report { figure_is_slow: false, ..report }.plot(self.output.as_deref(), context)
    }
}
