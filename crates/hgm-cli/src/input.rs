//! The flags of commands that read a graph.

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hgm_graphs::io::{self, FirstRow, Format, Network, ReadOptions};
use hgm_graphs::measures::{LabelSource, Labels};
use serde_json::json;

use crate::Context;
use crate::numbers::count;
use crate::output::format_parser;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Keep the edges' directions
    #[arg(long)]
    pub directed: bool,
    /// The number of nodes, isolated ones included, for a file that does not state it
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = count::<u32>(0, u32::MAX.into()))]
    pub node_count: Option<u32>,
    /// A table of the nodes and their attributes
    #[arg(long, value_name = "TABLE")]
    nodes: Option<PathBuf>,
    /// The input's format [default: from its contents and its name]
    #[arg(long, value_name = "F", value_parser = format_parser(Format::readable()))]
    from: Option<Format>,
    /// The columns of an edge's two ends, by name or counted from 1
    #[arg(long, value_name = "A,B", value_parser = two_columns)]
    columns: Option<[String; 2]>,
    /// What a table's first row is, where that is unclear
    #[arg(long, value_name = "KIND")]
    #[arg(value_parser = PossibleValuesParser::new(["header", "data"]).map(|kind| if kind == "header" { FirstRow::Header } else { FirstRow::Data }))]
    first_row: Option<FirstRow>,
    /// The encoding of text without a byte-order mark, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Read a set of shards even if some are missing
    #[arg(long)]
    partial: bool,
}

fn two_columns(text: &str) -> Result<[String; 2], String> {
    let (from, to) = text.split_once(',').ok_or("must be two columns, such as from,to or 2,3")?;
    Ok([from, to].map(|column| column.trim().to_owned()))
}

impl InputArgs {
    pub fn read(&self, files: &[PathBuf], context: &Context) -> io::Result<Arc<Network>> {
        let mut options = ReadOptions::default();
        (options.format, options.directed, options.partial) =
            (self.from, self.directed, self.partial);
        (options.node_count, options.first_row) = (self.node_count, self.first_row);
        (options.columns, options.encoding) = (self.columns.clone(), self.encoding.clone());
        options.nodes = self.nodes.as_ref().map(|table| context.input(table));
        read(files, &options, context)
    }

    /// Every file that is read with `files` and `labels`.
    pub fn paths(&self, files: &[PathBuf], labels: Option<&PathBuf>) -> Vec<PathBuf> {
        files.iter().chain(&self.nodes).chain(labels).cloned().collect()
    }
}

/// Reads `files` as one graph, and says what was set aside.
pub fn read(
    files: &[PathBuf],
    options: &ReadOptions,
    context: &Context,
) -> io::Result<Arc<Network>> {
    let (network, said) = match files {
        [file] => {
            let input = context.input(file);
            let said = match input.held() {
                Some(io::Held::Network(held)) => held.set_aside,
                _ => Default::default(),
            };
            (input.network(options, &context.progress())?, said)
        }
        _ => (io::read_monitored(files, options, &context.progress())?.into(), Default::default()),
    };
    if network.set_aside != said && network.set_aside != Default::default() {
        context.note(format_args!("set aside: {}", network.set_aside));
    }
    Ok(network)
}

/// The flags that give known labels.
#[derive(clap::Args)]
#[command(next_help_heading = "Labels")]
pub struct LabelArgs {
    /// The nodes' groups: one label a line in node order, or rows of a name and a label
    #[arg(long, value_name = "LABELS")]
    pub labels: Option<PathBuf>,
    /// The node attribute that holds the groups, or the column of the file of labels
    #[arg(long, value_name = "NAME")]
    pub attribute: Option<String>,
}

impl LabelArgs {
    /// The labels of a network that was read with `input`, if either flag was given.
    pub fn read(
        &self,
        network: &Network,
        input: &InputArgs,
        context: &Context,
    ) -> io::Result<Option<Labels>> {
        let (file, attribute) =
            (self.labels.as_ref().map(|file| context.input(file)), self.attribute.clone());
        Labels::read(network, &LabelSource { file, attribute, encoding: input.encoding.clone() })
    }
}

/// The counts of what was set aside, under keys such as `reverse_edges`.
pub fn set_aside_json(network: &Network) -> serde_json::Value {
    network
        .set_aside
        .counts()
        .into_iter()
        .map(|(count, what)| (what.replace(' ', "_") + "s", json!(count)))
        .collect::<serde_json::Map<_, _>>()
        .into()
}
