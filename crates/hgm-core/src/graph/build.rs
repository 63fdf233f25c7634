//! Builds a simple graph from pairs in any order.
//!
//! Each chunk of pairs is ordered by groups of rows, in place. One task for each group then
//! gathers its pairs from every chunk and sorts them, all within the cache.

use rayon::prelude::*;

use super::Graph;
use crate::sink::Csr;
use crate::{Error, Monitor, Result, Rows, Sink, memory};

/// The two ends of an edge, or the tail and the head of an arc.
pub type Pair = [u32; 2];

/// The most pairs that are ordered at a time.
const CHUNK: usize = 1 << 17;

/// The pairs that add nothing to a simple graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Redundant {
    /// Pairs of one node with itself.
    pub loops: u64,
    /// Pairs that had been given before.
    pub repeats: u64,
    /// In an undirected graph, edges that were given both ways round.
    pub reverses: u64,
}

impl Redundant {
    fn plus(self, other: Self) -> Self {
        Self {
            loops: self.loops + other.loops,
            repeats: self.repeats + other.repeats,
            reverses: self.reverses + other.reverses,
        }
    }
}

/// How pairs are put into rows, and rows into groups.
#[derive(Clone, Copy)]
struct Grouping {
    directed: bool,
    bits: u32,
    groups: usize,
}

/// The sorted rows of one group.
#[derive(Default)]
struct Group {
    offsets: Vec<usize>,
    columns: Vec<u32>,
    /// Each column, doubled, plus 1 if its pair was turned round.
    keys: Vec<u64>,
}

impl Graph {
    /// The simple graph of `pairs`, which may be cut into any number of parts, and what it left
    /// out. It takes O(n + m log d) time for the largest degree d.
    ///
    /// ```
    /// use hgm_core::Graph;
    ///
    /// let (graph, left_out) = Graph::from_pairs(4, vec![vec![[0, 1], [2, 2], [1, 0]]], false)?;
    /// assert_eq!((graph.edges(), left_out.loops, left_out.reverses), (1, 1, 1));
    /// # Ok::<(), hgm_core::Error>(())
    /// ```
    pub fn from_pairs(
        nodes: u32,
        pairs: Vec<Vec<Pair>>,
        directed: bool,
    ) -> Result<(Self, Redundant)> {
        Self::from_pairs_with_monitor(nodes, pairs, directed, &())
    }

    /// [`from_pairs`](Self::from_pairs), which `monitor` can cancel.
    pub fn from_pairs_with_monitor(
        nodes: u32,
        mut pairs: Vec<Vec<Pair>>,
        directed: bool,
        monitor: &dyn Monitor,
    ) -> Result<(Self, Redundant)> {
        if let Some(node) = pairs
            .par_iter()
            .flat_map(|part| part.par_chunks(CHUNK))
            .filter_map(|chunk| chunk.as_flattened().iter().copied().max())
            .max()
            .filter(|&node| node >= nodes)
        {
            return Err(Error::parameter(
                "pairs",
                format!("joined to node {node}"),
                format!("among the {nodes} nodes"),
            ));
        }
        let total = pairs.iter().map(Vec::len).sum::<usize>() as f64;
        let wanted = (total.max(nodes.into()) / 16384.0).clamp(1.0, 1024.0);
        let bits = ((f64::from(nodes) / wanted).max(1.0).log2().round() as u32).min(24);
        let grouping = Grouping { directed, bits, groups: nodes.div_ceil(1 << bits) as usize };
        let chunks: Vec<_> = pairs.iter_mut().flat_map(|part| part.chunks_mut(CHUNK)).collect();
        let chunks: Vec<_> = chunks
            .into_par_iter()
            .map_init(Vec::new, |copy, chunk| {
                monitor.check().map(|()| (grouping.order(chunk, copy), &*chunk))
            })
            .collect::<Result<_>>()?;
        let sort = |group: usize, into: &mut Group| {
            let pieces = chunks
                .iter()
                .map(|(starts, chunk)| &chunk[starts[group] as usize..starts[group + 1] as usize]);
            let first = (group as u32) << bits;
            (first, into.fill(grouping, first, (nodes - first).min(1 << bits), pieces))
        };

        let groups = (0..grouping.groups).into_par_iter();
        if !directed {
            let sink = Csr::new(nodes, total)?;
            let filed = groups.map_init(Group::default, |into, group| {
                monitor.check()?;
                let (first, redundant) = sort(group, into);
                sink.accept(Rows::new(first, &into.offsets, &into.columns), &mut Vec::new())
                    .map(|()| redundant)
            });
            let redundant = filed.try_reduce(Redundant::default, |a, b| Ok(a.plus(b)))?;
            drop(pairs);
            return Ok((sink.finish(monitor)?, redundant));
        }

        let sorted = groups.map_init(Group::default, |into, group| {
            monitor.check()?;
            let redundant = sort(group, into).1;
            Ok(((std::mem::take(&mut into.offsets), std::mem::take(&mut into.columns)), redundant))
        });
        let (sorted, redundant): (Vec<_>, Vec<_>) = sorted.collect::<Result<_>>()?;
        drop(pairs);
        let sizes = sorted.iter().map(|group| group.1.len());
        let mut offsets = memory::zeroed::<u64>(nodes as usize + 1)?;
        let mut neighbours = memory::zeroed(sizes.clone().sum())?;
        let parts = memory::split(&mut neighbours, sizes)
            .into_par_iter()
            .zip(offsets[1..].par_chunks_mut(1 << bits));
        parts.zip(sorted).try_for_each(|(((before, neighbours), offsets), (ends, columns))| {
            offsets
                .iter_mut()
                .zip(&ends[1..])
                .for_each(|(offset, &end)| *offset = before + end as u64);
            neighbours.copy_from_slice(&columns);
            monitor.check()
        })?;
        Ok((
            Self { offsets, neighbours, directed },
            redundant.into_iter().fold(Redundant::default(), Redundant::plus),
        ))
    }
}

impl Grouping {
    #[inline(always)]
    fn row(self, [from, to]: Pair) -> u32 {
        if self.directed { from } else { from.max(to) }
    }

    /// Orders a chunk by group, and returns where each group starts, then where the last ends.
    fn order(self, chunk: &mut [Pair], copy: &mut Vec<Pair>) -> Vec<u32> {
        let group = |pair: &Pair| (self.row(*pair) >> self.bits) as usize;
        if chunk.is_sorted_by_key(group) {
            return (0..=self.groups)
                .map(|first| chunk.partition_point(|pair| group(pair) < first) as u32)
                .collect();
        }
        let mut starts = vec![0u32; self.groups + 2];
        chunk.iter().for_each(|pair| starts[group(pair) + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        chunk.clone_into(copy);
        for pair in copy {
            let cursor = &mut starts[group(pair) + 1];
            chunk[*cursor as usize] = *pair;
            *cursor += 1;
        }
        starts
    }
}

impl Group {
    fn fill<'a>(
        &mut self,
        grouping: Grouping,
        first: u32,
        rows: u32,
        pieces: impl Iterator<Item = &'a [Pair]> + Clone,
    ) -> Redundant {
        let Self { offsets, columns, keys } = self;
        offsets.clear();
        offsets.resize(rows as usize + 2, 0);
        let index = |pair: Pair| (grouping.row(pair) - first) as usize;
        pieces.clone().flatten().for_each(|&pair| offsets[index(pair) + 2] += 1);
        (2..offsets.len()).for_each(|row| offsets[row] += offsets[row - 1]);
        keys.resize(offsets.pop().unwrap_or(0), 0);
        pieces.flatten().for_each(|&pair| {
            let (row, cursor) = (grouping.row(pair), &mut offsets[index(pair) + 1]);
            keys[*cursor] = u64::from(pair[0] ^ pair[1] ^ row) << 1 | u64::from(pair[0] != row);
            *cursor += 1;
        });

        let (mut redundant, mut start) = (Redundant::default(), 0);
        columns.clear();
        columns.reserve(keys.len());
        for (row, end) in (first..first + rows).zip(&mut offsets[1..]) {
            let keys = &mut keys[start..*end];
            keys.sort_unstable();
            let mut last = u64::MAX;
            for &key in &*keys {
                match (key >> 1) as u32 {
                    column if column == row => redundant.loops += 1,
                    _ if key == last => redundant.repeats += 1,
                    _ if key ^ last == 1 => redundant.reverses += 1,
                    column => columns.push(column),
                }
                last = key;
            }
            start = std::mem::replace(end, columns.len());
        }
        redundant
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::RngExt;

    use super::*;
    use crate::rng::CounterRng;

    #[test]
    fn the_graph_is_the_set_of_its_pairs() {
        for (nodes, len) in
            [(0, 0), (1, 5), (7, 60), (300, 40_000), (70_000, 300_000), (200_000, 9)]
        {
            let mut rng = CounterRng::new(1, len);
            let mut pairs: Vec<Pair> = (0..len)
                .map(|_| [0; 2].map(|_| rng.random_range(0..nodes) >> rng.random_range(0..3)))
                .collect();
            pairs[..len as usize / 2].sort_unstable_by_key(|pair| pair[0].max(pair[1]));
            let loops = pairs.iter().filter(|pair| pair[0] == pair[1]).count() as u64;
            let arcs: BTreeSet<_> = pairs
                .iter()
                .filter(|pair| pair[0] != pair[1])
                .map(|pair| (pair[0], pair[1]))
                .collect();
            let edges: BTreeSet<_> = arcs.iter().map(|&(a, b)| (a.max(b), a.min(b))).collect();
            for (directed, expected) in [(true, &arcs), (false, &edges)] {
                let parts = pairs.chunks(140_000).map(<[_]>::to_vec).collect();
                let (graph, redundant) = Graph::from_pairs(nodes, parts, directed).unwrap();
                assert!(graph.nodes() == nodes && graph.pairs().eq(expected.iter().copied()));
                assert!(graph.undirected().unwrap().pairs().eq(edges.iter().copied()));
                let (repeats, reverses) =
                    (len - loops - arcs.len() as u64, (arcs.len() - expected.len()) as u64);
                assert_eq!(redundant, Redundant { loops, repeats, reverses });
            }
        }
        assert!(Graph::from_pairs(2, vec![vec![[0, 2]]], false).is_err());
    }
}
