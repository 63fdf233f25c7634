//! Checks that a set of shard files is one whole graph.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::collector::Collector;
use super::fault::{Reading, fault, refuse};
use crate::{Manifest, Result};

/// One input file, and the shard that its manifest or its header says it is.
pub struct Part {
    path: PathBuf,
    manifest: Option<Manifest>,
    /// The graph's command, K and N.
    shard: Option<(String, u32, u32)>,
}

/// The files that `paths` stand for, leaving out the manifests that a wildcard has matched.
pub fn expand(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let Some(pattern) = path.to_str().filter(|text| text.contains("{shard}")) else {
            files.push(path.to_owned());
            continue;
        };
        let shard = |index: u32| PathBuf::from(pattern.replace("{shard}", &index.to_string()));
        let count = Part::beside(&shard(0))?.manifest.map(|manifest| manifest.shards);
        // Reading stops at the first that is missing, and names it.
        let present = (0..count.unwrap_or(u32::MAX))
            .take_while(|&index| shard(index).exists())
            .count() as u32;
        files.extend((0..count.map_or(present.max(1), |count| count.min(present + 1))).map(shard));
    }
    let manifests: std::collections::HashSet<_> =
        files.iter().map(|file| Manifest::path_beside(file)).collect();
    files.retain(|file| !manifests.contains(file));
    Ok(files)
}

impl Part {
    pub fn beside(path: &Path) -> Result<Self> {
        let manifest_path = Manifest::path_beside(path);
        let manifest =
            read_manifest(&manifest_path).map_err(|fault| fault.in_file(&manifest_path))?;
        Ok(Self { path: path.to_owned(), manifest, shard: None })
    }

    /// Compares the manifest with what has been read since `collector` had `before` rows.
    pub fn complete(&mut self, collector: &mut Collector, before: u64) -> Reading<()> {
        let in_header = collector.command.take().and_then(|command| {
            let (graph, shard) = command.rsplit_once(" --shard ")?;
            let (index, count) = shard.split_once('/')?;
            Some((graph.to_owned(), index.parse().ok()?, count.parse().ok()?))
        });
        let Some(manifest) = &self.manifest else {
            self.shard = in_header;
            return Ok(());
        };
        let rows = collector.rows - before;
        if rows != manifest.edges && rows != 2 * manifest.edges {
            let name = Manifest::path_beside(&self.path);
            refuse!(
                None,
                "it has {rows} edges, but {} states {}: one of them is truncated or out of date",
                name.display(),
                manifest.edges
            );
        }
        collector.state(manifest.nodes.into(), None, None)?;
        let graph = format!(
            "{} (seed {}, stream version {})",
            manifest.command, manifest.seed, manifest.stream_version
        );
        self.shard = Some((graph, manifest.shard, manifest.shards));
        Ok(())
    }
}

/// `None` if there is no such file, or if it is some other JSON.
fn read_manifest(path: &Path) -> Reading<Option<Manifest>> {
    match std::fs::metadata(path) {
        Ok(found) if found.is_file() && found.len() < 1 << 20 => {}
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(error.into()),
        _ => return Ok(None),
    }
    let bytes = std::fs::read(path)?;
    if memchr::memmem::find(&bytes, b"\"manifest_version\"").is_none() {
        return Ok(None);
    }
    let manifest: Manifest =
        serde_json::from_slice(&bytes).map_err(|error| fault(error.line() as u64, error))?;
    if manifest.manifest_version > Manifest::VERSION {
        refuse!(None, "a later release of hgm wrote this manifest");
    }
    Ok(Some(manifest))
}

pub fn check(parts: &[Part], allow_partial: bool) -> Result<()> {
    let Some((first, (graph, _, count))) =
        parts.iter().find_map(|part| Some((part, part.shard.as_ref()?)))
    else {
        return Ok(());
    };
    let mut seen = std::collections::HashMap::new();
    for part in parts {
        let problem = match &part.shard {
            Some((other, index, of)) if (other, of) == (graph, count) => {
                match seen.insert(*index, &part.path) {
                    None => continue,
                    Some(earlier) => format!(
                        "it repeats shard {index} of {count}, which {} holds",
                        earlier.display()
                    ),
                }
            }
            _ => format!(
                "it is not a shard of the graph in {}, which has {count} shards from {graph}",
                first.path.display()
            ),
        };
        return Err(fault(None, problem).in_file(&part.path));
    }
    match (0..*count).find(|index| !seen.contains_key(index)).filter(|_| !allow_partial) {
        Some(index) => Err(fault(
            None,
            format!("shard {index} of its {count} is missing. Give all of them, or --partial"),
        )
        .in_file(&first.path)),
        None => Ok(()),
    }
}
