//! Finds the part that an earlier run of a sharded job has finished.

use std::path::{Path, PathBuf};

use hgm_core::stream;
use hgm_io::{Error, Manifest, Result, Target};

use super::Job;
use crate::files::numbered;

/// How many other parts are compared with a job whose own is missing. Looking at all would cost a
/// cluster's file system the square of their number.
const COMPARED: u32 = 16;

impl Job<'_> {
    /// The file of this job's shard, if it gets a manifest.
    pub(super) fn part(&self) -> Option<PathBuf> {
        let path = numbered(self.output.path.as_deref()?, self.shard?.index());
        matches!(Target::of(&path), Ok(Target::File(_))).then_some(path)
    }

    /// The manifest, but for what only sampling tells.
    pub(super) fn manifest(&self) -> Result<Manifest> {
        Ok(Manifest {
            manifest_version: Manifest::VERSION,
            stream_version: stream::VERSION,
            command: self.command.clone(),
            inputs_checksum: self.inputs_checksum,
            seed: self.seed,
            nodes: self.model.nodes(),
            format: self.output.style(false)?.format.to_string(),
            shard: self.shard().index(),
            shards: self.shard().count(),
            rows: [0; 2],
            edges: 0,
            bytes: 0,
        })
    }

    /// The edges of the part, if it is whole and in place. Parts of another graph are an error.
    pub(super) fn finished_edges(&self) -> Result<Option<u64>> {
        let (true, Some(part), Some(pattern)) = (self.resume, self.part(), &self.output.path)
        else {
            return Ok(None);
        };
        let wanted = self.manifest()?;
        if let Some(found) = Manifest::beside(&part)? {
            let Ok(file) = part.metadata() else { return Ok(None) };
            require_part(&found, &wanted, wanted.shard, &part)?;
            return Ok((file.len() == found.bytes).then_some(found.edges));
        }
        let before = (0..wanted.shard).rev().take(COMPARED as usize / 2);
        for index in before.chain(wanted.shard + 1..wanted.shards).take(COMPARED as usize) {
            let other = numbered(pattern, index);
            if let Some(found) = Manifest::beside(&other)?.filter(|_| other.exists()) {
                require_part(&found, &wanted, index, &other)?;
            }
        }
        Ok(None)
    }
}

/// An error unless `found`, which lies beside `part`, is shard `index` of the `wanted` graph.
fn require_part(found: &Manifest, wanted: &Manifest, index: u32, part: &Path) -> Result<()> {
    let identity = |of: &Manifest, index| {
        format!("shard {index}/{} as {} of {}", of.shards, of.format, of.graph())
    };
    let (found, wanted) = (identity(found, found.shard), identity(wanted, index));
    if found == wanted {
        return Ok(());
    }
    let problem = format!(
        "it was made with other parameters. It holds {found}, but this job's is {wanted}. \
         Write elsewhere, or give --overwrite"
    );
    Err(Error::Content { file: part.display().to_string(), line: None, problem })
}
