//! Counts cycles of four edges, and the triangles that turn up on the way.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use hgm_core::simd::prefetch;
use hgm_core::{Graph, Monitor, Result, memory};
use rayon::prelude::*;

use crate::linear::plus;
use crate::subgraph;
use crate::work::share;

/// The entries of a row that are read at once, with no branch that depends on its length.
const RUN: usize = 32;

/// A graph's shortest cycles, ignoring directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycles {
    /// The triangles. [`triangles`](crate::triangles) is quicker if they are all that is wanted.
    pub three: u64,
    /// The cycles of four edges, with or without chords.
    pub four: u128,
}

impl Cycles {
    /// Counts them, in O(m^1.5) time at worst.
    pub fn of(graph: &Graph, monitor: &dyn Monitor) -> Result<Self> {
        let graph = graph.undirected()?;
        let (nodes, edges) = (f64::from(graph.nodes()), graph.edges() as f64);
        let wedges: f64 = graph.degrees().map(|degree| f64::from(degree).powi(2) / 2.0).sum();
        if nodes <= 8192.0 && nodes * nodes * (nodes + 256.0) / 256.0 < wedges {
            return by_bits(&graph, monitor);
        }
        if wedges < 3.0 * edges * (2.0 * edges / nodes + 10.0) {
            return by_paths(&graph, nodes > 65_536.0, monitor);
        }
        // With hubs last, no path goes through one from a lesser node.
        let mut order: Vec<u32> = (0..graph.nodes()).collect();
        order.par_sort_by_key(|&node| graph.neighbours(node).len());
        by_paths(&*subgraph(&graph, &order)?, false, monitor)
    }
}

/// Each two neighbours that a pair shares make a cycle, and a cycle has two such pairs.
fn by_bits(graph: &Graph, monitor: &dyn Monitor) -> Result<Cycles> {
    let (nodes, level) = (graph.nodes() as usize, Level::new());
    let words = nodes.div_ceil(256).max(1) * 4;
    let mut rows = vec![0u64; nodes * words];
    for (row, node) in rows.chunks_mut(words).zip(0..) {
        graph
            .neighbours(node)
            .iter()
            .for_each(|&other| row[other as usize / 64] |= 1 << (other % 64));
    }
    let from = |node: usize| {
        let (earlier, own) = (&rows[..node * words], &rows[node * words..][..words]);
        monitor.check()?;
        dispatch!(level, _ => {
            let (mut closed, mut opposite) = (0, 0);
            for (index, other) in earlier.chunks_exact(words).enumerate() {
                let mut shared = 0;
                for (a, b) in own.as_chunks::<4>().0.iter().zip(other.as_chunks::<4>().0) {
                    shared += (0..4).map(|word| u64::from((a[word] & b[word]).count_ones())).sum::<u64>();
                }
                closed += shared * (own[index / 64] >> (index % 64) & 1);
                opposite += shared * shared.saturating_sub(1) / 2;
            }
            Ok([closed, opposite])
        })
    };
    let sums = (0..nodes).into_par_iter().with_min_len(256).map(from);
    let sums: Result<_> = sums.try_reduce(|| [0; 2], |a, b| Ok(plus(a, b)));
    sums.map(|[closed, opposite]| Cycles { three: closed / 3, four: (opposite / 2).into() })
}

/// Finds each cycle from its last node, as two paths that reach one node through earlier ones.
///
/// If the paths `scatter` over more counts than the cache holds, a bit stands for the first path
/// to each node. Few nodes are then reached twice.
fn by_paths(graph: &Graph, scatter: bool, monitor: &dyn Monitor) -> Result<Cycles> {
    let (nodes, level) = (graph.nodes() as usize, Level::new());
    let start = || Walker {
        is_reached: vec![0; if scatter { nodes.div_ceil(64) } else { 0 }],
        paths: vec![0; nodes],
        ..Walker::default()
    };
    let count = |walker: &mut Walker, lasts: Range<usize>| {
        let lasts = lasts.start as u32..lasts.end as u32;
        let mut all = Vec::new();
        lasts.clone().for_each(|last| all.extend_from_slice(graph.listed(last)));
        let mut later = &all[..];
        dispatch!(level, _ => {
            for last in lasts {
                let middles = graph.listed(last);
                let len = walker.gather(graph, last, later, middles.len());
                later = &later[middles.len()..];
                let len = if scatter { walker.sift(len, middles) } else { len };
                walker.count(len, middles);
                if len > 1 << 12 {
                    monitor.check()?;
                }
            }
            monitor.check()
        })
    };
    let walkers = share(nodes, 256, 4096, start, count)?;
    Ok(Cycles {
        three: walkers.iter().map(|walker| walker.closed).sum::<u64>() / 2,
        four: walkers.iter().map(|walker| walker.cycles).sum(),
    })
}

/// One thread's paths of two edges from a node.
#[derive(Default)]
struct Walker {
    ends: Vec<u32>,
    spare: Vec<u32>,
    is_reached: Vec<u64>,
    /// The paths to each node, besides the one that its bit stands for.
    paths: Vec<u32>,
    closed: u64,
    cycles: u128,
}

impl Walker {
    /// Lists the ends before `last` of the first `count` of `middles`, and returns their number.
    #[inline(always)]
    fn gather(&mut self, graph: &Graph, last: u32, middles: &[u32], count: usize) -> usize {
        let ((offsets, neighbours), mut len) = (graph.csr(), 0);
        for (index, &middle) in middles[..count].iter().enumerate() {
            // Two steps ahead of need: where a later node's neighbours start, then those.
            if let Some(&later) = middles.get(index + 24) {
                prefetch(offsets, later as usize);
                let start = offsets[middles[index + 12] as usize] as usize;
                (0..4).for_each(|line| prefetch(neighbours, start + 16 * line));
            }
            let (mut start, end) =
                (offsets[middle as usize] as usize, offsets[middle as usize + 1] as usize);
            loop {
                memory::ensure_len(&mut self.ends, len + RUN);
                let (to, left) = (&mut self.ends[len..][..RUN], (end - start).min(RUN) as u32);
                let earlier = if let Some(run) = neighbours[start..].first_chunk::<RUN>() {
                    to.copy_from_slice(run);
                    (0..RUN as u32)
                        .map(|at| u32::from((run[at as usize] < last) & (at < left)))
                        .sum::<u32>() as usize
                } else {
                    to[..end - start].copy_from_slice(&neighbours[start..end]);
                    neighbours[start..end].partition_point(|&end| end < last)
                };
                (len, start) = (len + earlier, start + RUN);
                if earlier < RUN {
                    break;
                }
            }
        }
        len
    }

    /// Leaves only the ends that were listed before, and returns their number. The first path to
    /// each of `middles` is counted here.
    #[inline(always)]
    fn sift(&mut self, len: usize, middles: &[u32]) -> usize {
        memory::ensure_len(&mut self.spare, len);
        std::mem::swap(&mut self.ends, &mut self.spare);
        let (ends, is_reached) = (&self.spare[..len], &mut self.is_reached[..]);
        let (repeats, mut count) = (&mut self.ends[..], 0);
        for &end in ends {
            let word = &mut is_reached[end as usize / 64];
            repeats[count] = end;
            count += (*word >> (end % 64) & 1) as usize;
            *word |= 1 << (end % 64);
        }
        let bit = |&middle: &u32| is_reached[middle as usize / 64] >> (middle % 64) & 1;
        self.closed += middles.iter().map(bit).sum::<u64>();
        self.cycles += count as u128;
        ends.iter().for_each(|&end| is_reached[end as usize / 64] = 0);
        count
    }

    /// Counts the pairs of the listed paths that meet, and the paths that end at one of `middles`.
    #[inline(always)]
    fn count(&mut self, len: usize, middles: &[u32]) {
        if len == 0 {
            return;
        }
        let (ends, paths, mut cycles) = (&self.ends[..len], &mut self.paths[..], 0);
        for &end in ends {
            cycles += u64::from(paths[end as usize]);
            paths[end as usize] += 1;
        }
        self.cycles += u128::from(cycles);
        self.closed += middles.iter().map(|&middle| u64::from(paths[middle as usize])).sum::<u64>();
        if 8 * len > paths.len() {
            paths.fill(0);
        } else {
            ends.iter().for_each(|&end| paths[end as usize] = 0);
        }
    }
}

/// The cycles of four edges alone.
pub fn four_cycles(graph: &Graph, monitor: &dyn Monitor) -> Result<u128> {
    Ok(Cycles::of(graph, monitor)?.four)
}
