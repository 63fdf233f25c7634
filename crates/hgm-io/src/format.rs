//! The graph file formats.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use hgm_core::Error;

/// How a graph is stored. `docs/formats.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Comment lines that start with `#`, then `i<TAB>j` for each edge.
    Tsv,
    /// `source,target`, then `i,j` for each edge.
    Csv,
    /// `i j` for each edge, and nothing else.
    El,
    /// Each edge as two little-endian `u32`, and nothing else.
    Bin,
    /// Matrix Market.
    Mtx,
    /// METIS adjacency lists.
    Metis,
    /// GraphML.
    GraphMl,
    /// GML.
    Gml,
    /// A NumPy array with a row for each edge.
    Npy,
    /// A SciPy sparse matrix.
    Npz,
    /// Parquet, with the columns `source` and `target`.
    Parquet,
    /// Pajek. It is only read.
    Pajek,
    /// An adjacency matrix in a table. It is only read.
    Matrix,
}

/// Each format's name, which is also an extension, and then its other extensions.
const NAMES: [(Format, &[&str]); 13] = [
    (Format::Tsv, &["tsv", "txt", "edges", "edgelist", "tab"]),
    (Format::Csv, &["csv"]),
    (Format::El, &["el", "wel", "e"]),
    (Format::Bin, &["bin"]),
    (Format::Mtx, &["mtx", "mm"]),
    (Format::Metis, &["metis", "graph"]),
    (Format::GraphMl, &["graphml"]),
    (Format::Gml, &["gml"]),
    (Format::Npy, &["npy"]),
    (Format::Npz, &["npz"]),
    (Format::Parquet, &["parquet", "pq"]),
    (Format::Pajek, &["pajek", "net", "paj"]),
    (Format::Matrix, &["matrix"]),
];

/// How a file is compressed as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// gzip, as `.gz`.
    Gzip,
    /// Zstandard, as `.zst`.
    Zstd,
}

impl Compression {
    /// The compression that a file name asks for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "gz" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The extension in lower case, leaving out any for compression.
pub(crate) fn inner_extension(path: &Path) -> String {
    if Compression::of_path(path).is_some() {
        extension(&path.with_extension(""))
    } else {
        extension(path)
    }
}

impl Format {
    /// Every format that can be read.
    pub fn readable() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|entry| entry.0)
    }

    /// Every format that can be written.
    pub fn writable() -> impl Iterator<Item = Self> {
        Self::readable().filter(|format| !matches!(format, Self::Pajek | Self::Matrix))
    }

    /// The format's name.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1[0]
    }

    pub(crate) fn of_extension(extension: &str) -> Option<Self> {
        NAMES.into_iter().find(|entry| entry.1.contains(&extension)).map(|entry| entry.0)
    }

    /// The format that an output file's name asks for. A name without an extension means TSV.
    pub fn of_path(path: &Path) -> Result<Self, Error> {
        match inner_extension(path).as_str() {
            "" => Ok(Self::Tsv),
            name => Self::of_extension(name)
                .ok_or_else(|| Self::refuse(format!("not known from the extension .{name}"))),
        }
    }

    pub(crate) fn refuse(value: impl fmt::Display) -> Error {
        let choices: Vec<_> = Self::writable().map(Self::name).collect();
        Error::parameter("format", value, format!("one of {}", choices.join(", ")))
    }

    /// Whether the format is not text.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Bin | Self::Npy | Self::Npz | Self::Parquet)
    }

    /// Whether the format lists all of a node's neighbours together, so that it can't be streamed.
    pub fn needs_whole_rows(self) -> bool {
        matches!(self, Self::Metis | Self::Npz)
    }

    /// Whether the format holds names. The others number the nodes in order.
    pub fn keeps_names(self) -> bool {
        matches!(self, Self::Tsv | Self::Csv | Self::GraphMl | Self::Gml | Self::Parquet)
    }

    /// Whether the format states the node count, which is what keeps isolated nodes.
    pub fn states_node_count(self) -> bool {
        !matches!(self, Self::Csv | Self::El | Self::Bin | Self::Npy | Self::Matrix)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::of_extension(name).ok_or_else(|| Self::refuse(name))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
