//! Reads a network from one file or several.

mod arrays;
mod collector;
mod declared;
mod fault;
mod gml;
mod graphml;
mod held;
mod input;
mod interner;
mod lines;
mod matrix_market;
mod metis;
mod node_table;
mod numbers;
mod pajek;
mod parquet;
mod parts;
mod saved;
mod source;
mod table;
mod values;

use std::io::Read;
use std::path::Path;

use collector::{Collector, Count};
use fault::Reading;
pub use held::HeldLabels;
use hgm_core::Monitor;
pub use input::{Held, Input};
pub use numbers::read_matrix;
use parts::Part;
use source::Source;
pub use values::{read_degrees, read_weights};

use crate::{Format, Network, Result};

/// What a table's first row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstRow {
    /// The names of the columns.
    Header,
    /// An edge.
    Data,
}

/// How to read a network. The defaults suit nearly every file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, in place of the one that the contents and the name suggest.
    pub format: Option<Format>,
    /// Keeps directions. An edge of a file that says it is undirected then becomes two arcs.
    pub directed: bool,
    /// The node count, isolated nodes included, for a file that does not state it.
    pub node_count: Option<u32>,
    /// A table of nodes and their attributes.
    pub nodes: Option<Input>,
    /// The columns of the two ends, by name or counted from 1.
    pub columns: Option<[String; 2]>,
    /// What a table's first row is.
    pub first_row: Option<FirstRow>,
    /// The encoding of text that has no byte-order mark, such as `windows-1252`.
    pub encoding: Option<String>,
    /// Accepts an incomplete set of shards.
    pub partial: bool,
}

/// Reads `paths` as one graph. `-` is standard input, and `{shard}` in a name stands for every
/// shard that the manifests count.
pub fn read(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Network> {
    read_monitored(paths, options, &())
}

/// As [`read`], but `monitor` can cancel it.
pub fn read_monitored(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
    monitor: &dyn Monitor,
) -> Result<Network> {
    let paths = parts::expand(paths, options.partial)?;
    let mut parts = paths.iter().map(|path| Part::beside(path)).collect::<Result<Vec<_>>>()?;
    // Manifests can refuse a set before any of it is read.
    if parts.iter().all(Part::has_manifest) {
        parts::check(&parts, options.partial)?;
    }
    let mut collector = Collector::new(options.directed);
    for (path, part) in paths.iter().zip(&mut parts) {
        let before = collector.rows;
        let read = source::open(path).and_then(|file| {
            read_one(Box::new(Cancellable(file, monitor)), path, options, &mut collector)
        });
        monitor.check()?;
        read.and_then(|()| part.complete(&mut collector, before))
            .map_err(|fault| fault.in_file(path))?;
    }
    parts::check(&parts, options.partial)?;
    let label = match &paths[..] {
        [first, .., last] => format!("{} to {}", first.display(), last.display()).into(),
        paths => paths.first().cloned().unwrap_or_default(),
    };
    finish(collector, &label, options, monitor)
}

struct Cancellable<'a, R>(R, &'a dyn Monitor);

impl<R: Read> Read for Cancellable<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.1.check().map_err(std::io::Error::other)?;
        self.0.read(buffer)
    }
}

/// Reads a graph from any stream. `name` serves as its file name.
pub fn read_from(
    stream: impl Read + Send,
    name: impl AsRef<Path>,
    options: &ReadOptions,
) -> Result<Network> {
    let (name, mut collector) = (name.as_ref(), Collector::new(options.directed));
    read_one(Box::new(stream), name, options, &mut collector)
        .map_err(|fault| fault.in_file(name))?;
    finish(collector, name, options, &())
}

fn read_one(
    stream: Box<dyn Read + Send + '_>,
    name: &Path,
    options: &ReadOptions,
    into: &mut Collector,
) -> Reading<()> {
    let (format, source) = Source::identify(stream, name, options)?;
    match format {
        Some(Format::Bin) => arrays::read_bin(source, into),
        Some(Format::Npy) => arrays::read_npy(source, into),
        Some(Format::Npz) => arrays::read_npz(source, into),
        Some(Format::Parquet) => parquet::read(source, options, into),
        Some(Format::Mtx) => matrix_market::read(source, into),
        Some(Format::Metis) => metis::read(source, into),
        Some(Format::GraphMl) => graphml::read(source, into),
        Some(Format::Gml) => gml::read(source, into),
        Some(Format::Pajek) => pajek::read(source, into),
        Some(Format::Tsv | Format::Csv | Format::El | Format::Matrix) | None => {
            table::read(source, options, into)
        }
    }
}

fn finish(
    mut collector: Collector,
    label: &Path,
    options: &ReadOptions,
    monitor: &dyn Monitor,
) -> Result<Network> {
    if let Some(nodes) = options.node_count {
        match collector.count {
            Some(Count { nodes: stated, .. }) if stated != nodes => {
                let expected = format!("{stated} as {} states, or left out", label.display());
                return Err(hgm_core::Error::parameter("node_count", nodes, expected).into());
            }
            Some(_) => {}
            None => collector.count = Some(Count { nodes, first: None, line: None }),
        }
    }
    if collector.rows == 0
        && collector.count.is_none()
        && !collector.lists_nodes
        && options.nodes.is_none()
    {
        let problem = "it holds no edges. If the graph has none, give its --node-count";
        return Err(fault::fault(None, problem).in_file(label));
    }
    let network = collector.finish(monitor);
    monitor.check()?;
    let mut network = network.map_err(|fault| fault.in_file(label))?;
    join_nodes(&mut network, options)?;
    Ok(network)
}

fn join_nodes(network: &mut Network, options: &ReadOptions) -> Result<()> {
    let Some(table) = &options.nodes else { return Ok(()) };
    let join = |file| node_table::join(Source::text(file, options)?, network);
    table.open().and_then(join).map_err(|fault| table.blame(fault))
}
