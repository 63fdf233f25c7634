//! `hgm label`.

use std::path::PathBuf;

use hgm_graphs::SampleError;
use hgm_graphs::analysis::Propagation;
use hgm_graphs::measures::{Column, Labels, NodeTable, figures};
use serde_json::json;

use super::results::{ResultArgs, SHOWN};
use crate::input::{InputArgs, LabelArgs};
use crate::numbers::grouped;
use crate::text::{self, row};
use crate::{Context, Report};

/// Spread a few known labels over a network, each with a confidence
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hgm sample -n 100 --alpha 2 --beta 9 -o graph.tsv --degrees-out known.txt\n  hgm label graph.tsv --known known.txt"
)]
pub struct Label {
    /// The known labels: rows of a name and a label, or one label a line with NA for the unknown
    #[arg(long, alias = "labels", value_name = "LABELS")]
    known: Option<PathBuf>,
    /// The node attribute that holds them, or their column of that file
    #[arg(long, value_name = "NAME")]
    attribute: Option<String>,
    /// Give each label's scores the same total, so that none takes all where few are known
    #[arg(long)]
    balance: bool,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Label {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        let network = self.results.read(&self.input, self.known.as_ref(), context)?;
        self.results.plot.as_ref().map(|_| figures::check_drawable(&network.graph)).transpose()?;
        let source = LabelArgs { labels: self.known.clone(), attribute: self.attribute.clone() };
        let missing = || {
            SampleError::parameter(
                "known",
                "missing",
                "a file of labels, unless --attribute is given",
            )
        };
        let known = source.read(&network, &self.input, context)?.ok_or_else(missing)?;
        let spread =
            Propagation::of(&network.graph, &known.partition, self.balance, &context.progress())?;

        let counts = || known.names.iter().zip(known.partition.sizes()).zip(spread.labels.sizes());
        let (mut rows, unlabelled) =
            (vec![row!["label", "known", "nodes"]], spread.labels.unlabelled());
        rows.extend(counts().take(20).map(|((name, &known), &nodes)| {
            row![text::printable(name), grouped(known), grouped(nodes)]
        }));
        rows.extend(
            (known.names.len() > 20).then(|| row![format!("and {} more", known.names.len() - 20)]),
        );
        rows.extend((unlabelled > 0).then(|| row!["(out of reach)", "", grouped(unlabelled)]));
        let labels: Vec<_> = counts()
            .map(|((name, known), nodes)| json!({"label": name, "known": known, "nodes": nodes}))
            .collect();
        let json = json!({"labels": labels, "unlabelled": unlabelled});
        let first: Vec<_> = (0..network.graph.nodes()).take(SHOWN).collect();
        let labels = Labels { partition: spread.labels, names: known.names };
        let results = NodeTable::of(&network)
            .with("label", Column::Labels(labels.clone()))
            .with("confidence", Column::Numbers(spread.confidence.clone()));
        let report = Report::new(text::table(rows, 1), json).with_drawing(
            &network,
            "",
            Some(labels),
            Some(spread.confidence),
        );
        self.results.present(context, results, &first, report)
    }
}
