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
pub fn expand(paths: &[impl AsRef<Path>], allow_partial: bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        match path.to_str().filter(|text| text.contains("{shard}")) {
            Some(pattern) => files.extend(shards(pattern, allow_partial)?),
            None => files.push(path.to_owned()),
        }
    }
    let manifests: std::collections::HashSet<_> =
        files.iter().map(|file| Manifest::path_beside(file)).collect();
    files.retain(|file| !manifests.contains(file));
    Ok(files)
}

/// The files of a set of shards.
fn shards(pattern: &str, allow_partial: bool) -> Result<Vec<PathBuf>> {
    /// How many parts in a row may be missing before the search for more ends.
    const GAP: u32 = 4096;
    let shard = |index: u32| PathBuf::from(pattern.replace("{shard}", &index.to_string()));
    let Some(first) = (0..GAP).find(|&index| shard(index).exists()) else {
        return Ok(vec![shard(0)]);
    };
    let count = Manifest::beside(&shard(first))?.map(|manifest| manifest.shards);
    let mut present = vec![first];
    for index in first + 1..count.unwrap_or(u32::MAX) {
        if index - present[present.len() - 1] > GAP {
            break;
        }
        present.extend(shard(index).exists().then_some(index));
    }
    let count = count.unwrap_or(present[present.len() - 1] + 1);
    let missing = (0..count).find(|&index| present.get(index as usize) != Some(&index));
    if let Some(index) = missing.filter(|_| !allow_partial) {
        return Err(fault(None, missing_shard(index, count)).in_file(&shard(index)));
    }
    Ok(present.into_iter().map(shard).collect())
}

fn missing_shard(index: u32, count: u32) -> String {
    format!("shard {index} of {count} is missing. Give all of them, or --partial")
}

impl Manifest {
    /// The manifest of the file `part`, if it has one.
    pub fn beside(part: &Path) -> Result<Option<Self>> {
        let path = Self::path_beside(part);
        read_manifest(&path).map_err(|fault| fault.in_file(&path))
    }
}

impl Part {
    pub fn beside(path: &Path) -> Result<Self> {
        let manifest = Manifest::beside(path)?;
        let shard =
            manifest.as_ref().map(|found| (found.command.clone(), found.shard, found.shards));
        Ok(Self { path: path.to_owned(), manifest, shard })
    }

    pub fn has_manifest(&self) -> bool {
        self.manifest.is_some()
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
        collector.state(manifest.nodes.into(), None, None).map(drop)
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
    // A manifest tells two graphs apart better than a header does.
    let vouched = parts.iter().filter(|part| part.has_manifest());
    let Some((first, (command, _, count))) =
        vouched.chain(parts).find_map(|part| Some((part, part.shard.as_ref()?)))
    else {
        return Ok(());
    };
    let graph = first.manifest.as_ref().map_or_else(|| command.clone(), Manifest::graph);
    let mut seen = std::collections::HashMap::new();
    for part in parts {
        let agrees = part.manifest.as_ref().is_none_or(|manifest| manifest.graph() == graph);
        let problem = match &part.shard {
            Some((other, index, of)) if agrees && (other, of) == (command, count) => {
                match seen.insert(*index, &part.path) {
                    None => continue,
                    Some(earlier) => format!(
                        "it repeats shard {index} of {count}, which {} holds",
                        earlier.display()
                    ),
                }
            }
            None if first.has_manifest() => format!(
                "it has no manifest, unlike {}: it is unfinished, or not a shard of that graph",
                first.path.display()
            ),
            _ => format!(
                "it is not a shard of the graph in {}, which has {count} shards from {graph}",
                first.path.display()
            ),
        };
        return Err(fault(None, problem).in_file(&part.path));
    }
    match (0..*count).find(|index| !seen.contains_key(index)).filter(|_| !allow_partial) {
        Some(index) => Err(fault(None, missing_shard(index, *count)).in_file(&first.path)),
        None => Ok(()),
    }
}
