//! The flags and the output that commands with a result for each node share.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hgm_graphs::SampleError;
use hgm_graphs::io::Network;
use hgm_graphs::measures::{Column, NodeTable};
use serde_json::{Value, json};

use crate::input::InputArgs;
use crate::numbers::{grouped, rounded};
use crate::{Context, Report, Text, output, text};

/// The rows that a terminal is shown, unless they were chosen.
pub const SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct ResultArgs {
    /// The files to read as one graph. - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write each node's result, as TSV or .csv [default: stdout, unless that is a terminal]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the result
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

impl ResultArgs {
    /// Reads the network, if no output would replace an input or another output.
    pub fn read(
        &self,
        input: &InputArgs,
        labels: Option<&PathBuf>,
        context: &Context,
    ) -> hgm_graphs::Result<Arc<Network>> {
        output::check_not_read(
            "output",
            self.output.as_deref(),
            &input.paths(&self.files, labels),
        )?;
        if let Some(plot) = &self.plot {
            output::check_plot(plot)?;
            let table = self.output.as_deref().unwrap_or(Path::new("-"));
            if plot == table || (output::is_stdout(plot) && output::is_stdout(table)) {
                return Err(SampleError::parameter(
                    "plot",
                    plot.display(),
                    "somewhere else than the table: see -o",
                )
                .into());
            }
        }
        input.read(&self.files, context)
    }

    /// Writes the table and the plot. Without `-o`, JSON holds the table, a terminal is shown the
    /// rows of the `first` nodes, and a pipe gets all.
    pub fn present(
        &self,
        context: &Context,
        results: impl Into<Arc<NodeTable>>,
        first: &[u32],
        report: Report,
    ) -> anyhow::Result<Report> {
        let results = results.into();
        let mut report = report.plot(self.plot.as_deref(), context)?;
        let is_piped = !context.json && !std::io::stdout().is_terminal();
        let path = self.output.as_deref().or(is_piped.then_some(Path::new("-")));
        report.json["nodes"] = json!(results.nodes);
        match path {
            Some(path) => results.write(path)?,
            None if context.wants_text() => report.text += excerpt(&results, first, context),
            None => report.json["results"] = as_json(&results),
        }
        report.uses_stdout |= path.is_some_and(output::is_stdout);
        report.table = Some(Box::new(move |_| Ok(results.clone())));
        Ok(report)
    }
}

fn name(results: &NodeTable, node: u32) -> String {
    String::from_utf8_lossy(&results.names.get(node)).into_owned()
}

/// A list for each column.
fn as_json(results: &NodeTable) -> Value {
    let nodes = results.listed();
    let mut json =
        json!({"node": nodes.iter().map(|&node| name(results, node)).collect::<Value>()});
    for (name, column) in &results.columns {
        let value = |&node: &u32| match column {
            Column::Numbers(numbers) => json!(numbers[node as usize]),
            Column::Labels(labels) => json!(labels.get(node)),
        };
        json[name] = nodes.iter().map(value).collect();
    }
    json
}

fn excerpt(results: &NodeTable, nodes: &[u32], context: &Context) -> Text {
    let header = ["node"].into_iter().chain(results.columns.iter().map(|column| &*column.0));
    let row = |&node: &u32| {
        let cells = results.columns.iter().map(|(_, column)| match column {
            Column::Numbers(numbers) if numbers[node as usize].fract().abs() > 0.0 => {
                rounded(numbers[node as usize])
            }
            _ => column.text(node),
        });
        [name(results, node)].into_iter().chain(cells).map(|cell| text::printable(&cell)).collect()
    };
    let rows: Vec<Vec<_>> =
        [header.map(str::to_owned).collect()].into_iter().chain(nodes.iter().map(row)).collect();
    let mut text = Text::from("\n");
    text.extend((!nodes.is_empty()).then(|| text::table(rows, 1)));
    let all = results.rows.as_ref().map_or(results.nodes as usize, Vec::len);
    let place = if context.caller.is_some() { "The table has" } else { "-o FILE, or a pipe, gets" };
    text.extend(
        (all > nodes.len()).then(|| format!("{place} all {} rows.\n", grouped(all as u64))),
    );
    text
}
