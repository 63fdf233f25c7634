//! Writes a graph in any format.

mod arrays;
mod compress;
mod decimal;
mod edges;
mod markup;
mod metis;
mod parquet;
mod text;
mod values;
mod weights;

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use compress::Compressor;
use edges::{Encoding, Line};
use hgm_core::sink::Csr;
use hgm_core::{Error, Graph, Result, Sink};
pub(crate) use parquet::{PARQUET_COMMENTS_KEY, PARQUET_NODES_KEY};
pub(crate) use text::unguarded;
pub use text::write_nodes;
pub use values::write_values;
pub use weights::EdgeWeights;

use crate::{Attribute, Compression, Format, Names, Network};

/// A graph's edges, which can be gone through more than once.
pub trait EdgeSource {
    /// The number of edges, for formats that state it first.
    fn count(&self) -> Result<u64>;

    /// Sends each edge to `sink` once, and returns their number.
    fn send(&self, sink: &dyn Sink) -> Result<u64>;

    /// The whole graph, for formats that need whole rows.
    fn graph(&self) -> Result<Cow<'_, Graph>>;
}

impl EdgeSource for Graph {
    fn count(&self) -> Result<u64> {
        Ok(self.edges())
    }

    fn send(&self, sink: &dyn Sink) -> Result<u64> {
        self.send(Self::listed, sink, &())
    }

    fn graph(&self) -> Result<Cow<'_, Graph>> {
        Ok(Cow::Borrowed(self))
    }
}

/// What a file says besides its edges.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contents<'a> {
    /// The number of nodes.
    pub nodes: u32,
    /// Whether to state that number, in formats that have the choice.
    pub states_nodes: bool,
    /// The number of edges, if it is known without sampling.
    pub edges: Option<u64>,
    /// Whether the edges are arcs.
    pub directed: bool,
    /// The nodes' names.
    pub names: &'a Names,
    /// The nodes' attributes.
    pub attributes: &'a [Attribute],
    /// Whether a table of nodes gives their numbers beside their names.
    pub lists_indices: bool,
    /// Lines for formats that have comments.
    pub comments: Vec<String>,
}

impl<'a> Contents<'a> {
    /// An undirected graph on the nodes from 0 up to `nodes`.
    pub fn new(nodes: u32) -> Self {
        const FROM_ZERO: &Names = &Names::From(0);
        Self {
            nodes,
            states_nodes: true,
            edges: None,
            directed: false,
            names: FROM_ZERO,
            attributes: &[],
            lists_indices: true,
            comments: Vec::new(),
        }
    }

    /// All that `network` holds.
    pub fn of(network: &'a Network) -> Self {
        Self {
            nodes: network.graph.nodes(),
            states_nodes: network.node_count_stated,
            edges: Some(network.graph.edges()),
            directed: network.graph.is_directed(),
            names: &network.names,
            attributes: &network.attributes,
            lists_indices: true,
            comments: vec!["Written by hgm".to_owned()],
        }
    }
}

/// How a graph is written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Style {
    /// The format.
    pub format: Format,
    /// The compression of the whole file.
    pub compression: Option<Compression>,
    /// Whether to write comments, and CSV's row of column names.
    pub header: bool,
    /// Whether to write each undirected edge both ways round.
    pub both_directions: bool,
    /// Weights to write beside the edges.
    pub weights: Option<EdgeWeights>,
}

impl Style {
    /// The plain form of `format`.
    pub fn new(format: Format) -> Self {
        Self { format, compression: None, header: true, both_directions: false, weights: None }
    }

    /// The style that a file name asks for, unless `format` overrides its format.
    pub fn of_path(path: &Path, format: Option<Format>) -> Result<Self> {
        Ok(Self {
            compression: Compression::of_path(path),
            ..Self::new(format.map_or_else(|| Format::of_path(path), Ok)?)
        })
    }

    /// An error if the format can't hold what is asked of it.
    pub fn check(&self, directed: bool) -> Result<()> {
        let format = self.format;
        let refuse = |name, reason: &str| {
            Err(Error::parameter(
                name,
                format!("given with {format}"),
                format!("left out: {reason}"),
            ))
        };
        match format {
            Format::Pajek | Format::Matrix => Err(Format::refuse(format)),
            Format::Npz | Format::Parquet if self.compression.is_some() => Err(Error::parameter(
                "output",
                format!("a compressed .{format}"),
                format!("a plain .{format}, which is what its readers open"),
            )),
            Format::Bin if self.weights.is_some() => {
                refuse("edge_weights", "it holds pairs and nothing else, so use npy")
            }
            Format::Metis if directed => refuse("directed", "it holds undirected graphs"),
            Format::GraphMl | Format::Gml if self.both_directions => {
                refuse("both_directions", "it says itself that edges are undirected")
            }
            _ if self.both_directions && directed => {
                refuse("both_directions", "the graph is directed")
            }
            _ => Ok(()),
        }
    }

    /// About the size of a file with `edges` edges among numbered nodes. A compressed one is
    /// taken to be as small as it could plausibly get.
    pub fn expected_bytes(&self, nodes: u32, edges: f64) -> f64 {
        let n = f64::from(nodes.max(1));
        let digits = 1.0 + (1..10).map(|power| (1.0 - 10f64.powi(power) / n).max(0.0)).sum::<f64>();
        let word = if nodes <= 1 << 31 { 4.0 } else { 8.0 };
        let weighted = |bytes: f64| if self.weights.is_some() { bytes } else { 0.0 };
        let weight =
            weighted(self.weights.map_or(0.0, |weights| f64::from(weights.high().ilog10()) + 1.6));
        let (per_line, per_node) = match self.format {
            Format::Bin => (8.0, 0.0),
            Format::Npy => (2.0 * word + weighted(word), 0.0),
            Format::Parquet => (word + weighted(2.0), word),
            Format::Npz => (2.0 * (word + 4.0), word),
            Format::Metis => (2.0 * (digits + 1.0 + weight), 0.0),
            Format::GraphMl => (2.0 * digits + 28.0 + weighted(weight + 32.0), digits + 14.0),
            Format::Gml => (2.0 * digits + 27.0 + weighted(weight + 7.0), 2.0 * digits + 24.0),
            _ => (2.0 * (digits + 1.0) + weight, 0.0),
        };
        let copies =
            if self.both_directions && !self.format.needs_whole_rows() { 2.0 } else { 1.0 };
        let plain = copies * edges * per_line + n * per_node;
        // The edges' entropy, with an allowance for general-purpose compression.
        let packed =
            1.5 * copies * edges * ((n * n / 2.0 / edges.max(1.0)).max(1.0).log2() + 1.44) / 8.0;
        if self.compression.is_some() { packed.min(plain) } else { plain }
    }

    /// The memory that writing needs beyond a few buffers.
    pub fn expected_memory(&self, nodes: u32, edges: f64) -> f64 {
        if self.format.needs_whole_rows() { Csr::memory(nodes, edges) } else { 0.0 }
    }

    /// Writes a graph to `out`, and returns its number of edges.
    pub fn write(
        &self,
        out: &mut (dyn Write + Send),
        contents: &Contents,
        source: &dyn EdgeSource,
    ) -> Result<u64> {
        self.check(contents.directed)?;
        let mut out = Compressor::new(out, self.compression);
        let copies = if self.both_directions { 2 } else { 1 };
        let numbered = |separator: &'static [u8], first| {
            Encoding::Text(Line::separated(separator), edges::Ids::From(first))
        };
        let edges = match self.format {
            Format::Tsv | Format::Csv => {
                let delimiter: &[u8] = if self.format == Format::Tsv { b"\t" } else { b"," };
                out.write_all(self.table_header(contents, copies).as_bytes())?;
                let ids = edges::Ids::of(contents, |name| {
                    Ok(text::cell(name, delimiter[0]).into_owned())
                })?;
                edges::write(
                    &mut out,
                    self,
                    contents,
                    Encoding::Text(Line::separated(delimiter), ids),
                    source,
                )?
            }
            Format::El => edges::write(&mut out, self, contents, numbered(b" ", 0), source)?,
            Format::Bin => {
                edges::write(&mut out, self, contents, Encoding::Words { wide: false }, source)?
            }
            Format::Mtx => {
                let field = if self.weights.is_some() { "integer" } else { "pattern" };
                let symmetry =
                    if contents.directed || self.both_directions { "general" } else { "symmetric" };
                let (nodes, entries, comments) = (
                    contents.nodes,
                    copies * source.count()?,
                    self.comments("%", &contents.comments),
                );
                write!(
                    out,
                    "%%MatrixMarket matrix coordinate {field} {symmetry}\n{comments}{nodes} {nodes} {entries}\n"
                )?;
                edges::write(&mut out, self, contents, numbered(b" ", 1), source)?
            }
            Format::Npy => {
                let (wide, columns) =
                    (contents.nodes > 1 << 31, if self.weights.is_some() { 3 } else { 2 });
                out.write_all(&arrays::npy_header(
                    if wide { "<i8" } else { "<i4" },
                    &[copies * source.count()?, columns],
                ))?;
                edges::write(&mut out, self, contents, Encoding::Words { wide }, source)?
            }
            Format::GraphMl => markup::write_graphml(&mut out, self, contents, source)?,
            Format::Gml => markup::write_gml(&mut out, self, contents, source)?,
            Format::Parquet => parquet::write(&mut out, self, contents, source)?,
            Format::Metis => metis::write(&mut out, self, contents, &*source.graph()?)?,
            Format::Npz => arrays::write_npz(&mut out, self, &*source.graph()?)?,
            Format::Pajek | Format::Matrix => unreachable!("`check` refuses these"),
        };
        out.finish()?;
        Ok(edges)
    }

    fn table_header(&self, contents: &Contents, copies: u64) -> String {
        let weight = if self.weights.is_some() { ",weight" } else { "" };
        if self.format == Format::Csv {
            return if self.header { format!("source,target{weight}\n") } else { String::new() };
        }
        let counts = [
            contents.states_nodes.then(|| format!("Nodes: {}", contents.nodes)),
            contents.edges.map(|edges| format!("Edges: {}", copies * edges)),
        ];
        let counts = Some(counts.into_iter().flatten().collect::<Vec<_>>().join(" "))
            .filter(|counts| !counts.is_empty());
        self.comments(
            "#",
            &counts.into_iter().chain(contents.comments.iter().cloned()).collect::<Vec<_>>(),
        )
    }

    fn comments(&self, mark: &str, lines: &[String]) -> String {
        // GAP's loader misreads a file with a comment of 200 characters.
        let longest = if mark == "%" { 190 } else { usize::MAX };
        let line = |text: &String| {
            format!(
                "{mark} {}\n",
                text[..text.floor_char_boundary(longest)].replace(char::is_control, "?")
            )
        };
        lines.iter().filter(|_| self.header).map(line).collect()
    }
}
