//! `hgm draw`.

use std::path::PathBuf;

use hgm_graphs::{SampleError, figures};
use serde_json::json;

use crate::input::InputArgs;
use crate::{Common, Report, output};

/// Draw a small network as SVG
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hgm sample -n 25 --alpha 3 --beta 3 -o - | hgm draw - -o graph.svg"
)]
pub struct Draw {
    /// The files to read as one graph. - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The file for the drawing
    #[arg(short, long, value_name = "FILE.svg")]
    output: PathBuf,
    /// A title above the drawing
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    title: String,
    #[command(flatten)]
    input: InputArgs,
}

impl Draw {
    pub fn run(&self, common: &Common) -> anyhow::Result<()> {
        output::check_plot(&self.output).map_err(|_| {
            SampleError::parameter("output", self.output.display(), "a name that ends in .svg")
        })?;
        let network = self.input.read(&self.files, common)?;
        hgm_graphs::write_file(&self.output, figures::network(&network, &self.title)?.as_bytes())?;
        let (nodes, edges) = (network.graph.nodes(), network.graph.edges());
        let report = Report {
            text: format!("drew {nodes} nodes and {edges} edges\n"),
            json: json!({"nodes": nodes, "edges": edges}),
        };
        Ok(common.summarise(&report, output::is_stdout(&self.output))?)
    }
}
