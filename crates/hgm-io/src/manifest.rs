//! The record that lies beside each shard's file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What one shard's file holds. Parts of one graph differ only in `shard`, `rows` and `edges`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of this record: [`Manifest::VERSION`].
    pub manifest_version: u32,
    /// The stream version that sampled the graph.
    pub stream_version: u32,
    /// The command that samples the whole graph.
    pub command: String,
    /// The seed.
    pub seed: u64,
    /// The nodes of the whole graph.
    pub nodes: u32,
    /// The file's format.
    pub format: String,
    /// Which part this is, from 0.
    pub shard: u32,
    /// How many parts there are.
    pub shards: u32,
    /// The part's first row, and the row after its last.
    pub rows: [u32; 2],
    /// The part's edges.
    pub edges: u64,
}

impl Manifest {
    /// The version that this release writes.
    pub const VERSION: u32 = 1;

    /// Where the manifest of the file `part` lies.
    pub fn path_beside(part: &Path) -> PathBuf {
        part.with_added_extension("json")
    }

    /// Writes the manifest as JSON.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }
}
