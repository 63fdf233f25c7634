//! `hgm embed`.

use hgm_graphs::analysis::{Embedding, MOST_DIMENSIONS};
use hgm_graphs::measures::{NodeTable, figures};
use serde_json::json;

use super::results::{ResultArgs, SHOWN};
use crate::input::{InputArgs, LabelArgs};
use crate::numbers::{count, grouped, real, rounded};
use crate::{Context, Report};

/// Give each node spectral coordinates
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  hgm sample -n 1000 --alpha 2 --beta 20 -o - | hgm embed - --dimensions 3"
)]
pub struct Embed {
    /// The number of coordinates
    #[arg(short, long, value_name = "D", default_value_t = 2, value_parser = count::<usize>(1, MOST_DIMENSIONS as u64))]
    dimensions: usize,
    /// What is added to every degree. 0 gives the Laplacian eigenmap [default: the mean degree less 1]
    #[arg(long, alias = "regularization", value_name = "TAU", value_parser = real)]
    regularisation: Option<f64>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    colours: LabelArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Embed {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        let network = self.results.read(&self.input, self.colours.labels.as_ref(), context)?;
        let (graph, labels) = (&network.graph, self.colours.read(&network, &self.input, context)?);
        let embedding =
            Embedding::of(graph, self.dimensions, self.regularisation, &context.progress())?;
        let (embedded, values) = (embedding.nodes.len() as u32, &embedding.eigenvalues);
        let mut text = format!(
            "coordinates of {} nodes, regularisation {}, eigenvalues {}\n",
            grouped(embedded),
            rounded(embedding.regularisation),
            Vec::from_iter(values.iter().map(|&value| rounded(value))).join(", ")
        );
        if embedded < graph.nodes() {
            text += &format!(
                "The {} outside the largest component have none.\n",
                grouped(graph.nodes() - embedded)
            );
        }
        let json = json!({"embedded": embedded, "regularisation": embedding.regularisation, "eigenvalues": values});
        let results = NodeTable::of(&network).with_embedding(&embedding);
        let first = embedding.nodes[..SHOWN.min(embedded as usize)].to_vec();
        let report = Report::new(text, json)
            .with_figure(move |_| Ok(figures::embedding(&embedding, labels.as_ref())));
        self.results.present(context, results, &first, report)
    }
}
