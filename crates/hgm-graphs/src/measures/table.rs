//! Results for each node, under the names that its file gives it.

use std::path::Path;

use hgm_analysis::Embedding;
use hgm_analysis::centrality::Centrality;
use hgm_core::Error;
use hgm_io::{Attribute, Contents, Names, Network, Output, Result, Strings, Target};
use rayon::prelude::*;

use super::Labels;
use crate::files::fill;

/// A value for each node.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// Numbers, with NaN where there is none.
    Numbers(Vec<f64>),
    /// Labels.
    Labels(Labels),
}

impl Column {
    /// The value of `node`, with enough digits to read back exactly, or nothing if it has none.
    pub fn text(&self, node: u32) -> String {
        match self {
            Self::Labels(labels) => labels.get(node).unwrap_or_default().to_owned(),
            Self::Numbers(numbers) => match numbers[node as usize] {
                number if number.is_nan() => String::new(),
                number if number != 0.0 && number.abs() < 1e-4 => format!("{number:e}"),
                number => number.to_string(),
            },
        }
    }
}

/// Columns of results.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeTable {
    /// The number of nodes.
    pub nodes: u32,
    /// Their names.
    pub names: Names,
    /// Each column, after its name.
    pub columns: Vec<(String, Column)>,
    /// The nodes that are listed, if not all of them in order.
    pub rows: Option<Vec<u32>>,
}

impl NodeTable {
    /// A table of every node of `network`, with no columns yet.
    pub fn of(network: &Network) -> Self {
        Self::new(network.graph.nodes(), network.names.clone())
    }

    /// The same, for nodes of no network.
    pub fn new(nodes: u32, names: Names) -> Self {
        Self { nodes, names, columns: Vec::new(), rows: None }
    }

    /// Adds a column.
    pub fn with(mut self, name: &str, column: Column) -> Self {
        self.columns.push((name.to_owned(), column));
        self
    }

    /// Adds a column for each set of scores.
    pub fn with_centrality(self, centrality: Centrality) -> Self {
        let columns = centrality.columns.into_iter();
        columns.fold(self, |table, (name, all)| table.with(name, Column::Numbers(all)))
    }

    /// Adds `x1`, `x2` and so on.
    pub fn with_embedding(self, embedding: &Embedding) -> Self {
        let dimensions = embedding.eigenvalues.len();
        (0..dimensions).fold(self, |table, axis| {
            let mut values = vec![f64::NAN; table.nodes as usize];
            let points = embedding.nodes.iter().zip(embedding.coordinates.chunks(dimensions));
            points.for_each(|(&node, point)| values[node as usize] = point[axis]);
            table.with(&format!("x{}", axis + 1), Column::Numbers(values))
        })
    }

    /// The nodes that are listed.
    pub fn listed(&self) -> Vec<u32> {
        self.rows.clone().unwrap_or_else(|| (0..self.nodes).collect())
    }

    /// Writes it with a header and the nodes' names: as CSV if `path` says so, or else as TSV.
    pub fn write(&self, path: &Path) -> Result<()> {
        const OTHER_FORMATS: [&str; 11] =
            ["json", "npy", "npz", "parquet", "bin", "mtx", "gml", "graphml", "svg", "xlsx", "xls"];
        let extension = path.extension().unwrap_or_default();
        if OTHER_FORMATS.iter().any(|other| extension.eq_ignore_ascii_case(other)) {
            let problem = "can't hold a table of nodes, which is written as .tsv or .csv";
            return Err(Error::Unanswerable(format!("{} {problem}", path.display())).into());
        }
        let nodes = self.listed();
        let attribute = |(name, column): &(String, Column)| {
            let part = |nodes: &[u32]| nodes.iter().map(|&node| column.text(node)).collect();
            let parts: Vec<Strings> = nodes.par_chunks(1 << 14).map(part).collect();
            Attribute::new(name, parts.iter().flat_map(Strings::iter).collect())
        };
        let attributes: Vec<_> = self.columns.iter().map(attribute).collect();
        let some = self
            .rows
            .as_ref()
            .map(|rows| Names::Text(rows.iter().map(|&node| self.names.get(node)).collect()));
        let mut contents = Contents::new(nodes.len() as u32);
        (contents.names, contents.attributes, contents.lists_indices) =
            (some.as_ref().unwrap_or(&self.names), &attributes, false);
        let mut output = Some(Output::create(Target::of(path)?)?);
        fill(&mut output, |out| hgm_io::write_nodes(out, path, &contents))?;
        Output::finish(output)
    }
}
