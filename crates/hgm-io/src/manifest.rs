//! The record that lies beside each shard's file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What one shard's file holds. Parts of one graph differ only in `shard` and what follows
/// `shards`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of this record: [`Manifest::VERSION`].
    pub manifest_version: u32,
    /// The stream version that sampled the graph.
    pub stream_version: u32,
    /// The command that samples the whole graph.
    pub command: String,
    /// The CRC-32 of what that command reads, if it reads anything.
    pub inputs_checksum: Option<u32>,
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
    /// The size of its file.
    pub bytes: u64,
}

impl Manifest {
    /// The version that this release writes.
    pub const VERSION: u32 = 1;

    /// Where the manifest of the file `part` lies.
    pub fn path_beside(part: &Path) -> PathBuf {
        part.with_added_extension("json")
    }

    /// The whole graph in words, which differ for any two graphs.
    pub fn graph(&self) -> String {
        let inputs = self.inputs_checksum.map(|sum| format!(", inputs with checksum {sum}"));
        let (seed, version, inputs) = (self.seed, self.stream_version, inputs.unwrap_or_default());
        format!("`{}` (seed {seed}, stream version {version}{inputs})", self.command)
    }

    /// Writes the manifest as JSON.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }
}
