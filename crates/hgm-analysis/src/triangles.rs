//! Counts triangles.

use std::ops::Range;

use hgm_core::simd::prefetch;
use hgm_core::{Graph, Monitor, Result, memory};
use rayon::prelude::*;

use crate::work::share;

/// Nodes in one task.
const CHUNK: usize = 1 << 10;

/// The triangles of a graph, ignoring directions, in O(m^1.5) time at worst.
///
/// Each edge is pointed at its end of higher degree, so that no node has many arcs even among
/// hubs. A triangle is then two arcs from one node whose heads are joined.
pub fn triangles(graph: &Graph, monitor: &dyn Monitor) -> Result<u64> {
    let graph = graph.undirected()?;
    let arcs = Arcs::of(&graph, monitor)?;
    let (nodes, words) = (graph.nodes() as usize, graph.nodes().div_ceil(64) as usize);
    let count = |(is_head, total): &mut (Vec<u64>, u64), nodes: Range<usize>| {
        *total += nodes.map(|node| arcs.triangles_from(node, is_head)).sum::<u64>();
        monitor.check()
    };
    let workers = share(nodes, CHUNK / 32, CHUNK, || (vec![0; words], 0), count)?;
    Ok(workers.iter().map(|worker| worker.1).sum())
}

struct Arcs {
    offsets: Vec<usize>,
    heads: Vec<u32>,
}

impl Arcs {
    fn of(graph: &Graph, monitor: &dyn Monitor) -> Result<Self> {
        // Degrees rounded to a byte keep the bound, and stay in the cache.
        let rounded = |degree: u32| if degree < 32 { degree } else { ((degree as f32).to_bits() >> 20) - (132 << 3) + 32 } as u8;
        let classes: Vec<u8> = graph.degrees().map(rounded).collect();
        let order = |node: u32| u64::from(classes[node as usize]) << 32 | u64::from(node);
        let mut offsets = memory::zeroed::<usize>(graph.nodes() as usize + 1)?;
        let parts = offsets[1..].par_chunks_mut(CHUNK).enumerate().map(|(index, ends)| {
            let first = index * CHUNK;
            let room = graph.csr().0[first + ends.len()] - graph.csr().0[first];
            let (mut heads, mut len) = (vec![0; room as usize], 0);
            for (node, end) in (first as u32..).zip(ends) {
                let own = order(node);
                for &other in graph.neighbours(node) {
                    heads[len] = other;
                    len += usize::from(order(other) > own);
                }
                *end = len;
            }
            monitor.check().map(|()| heads[..len].to_vec())
        });
        let parts: Vec<_> = parts.collect::<Result<_>>()?;
        let (mut heads, mut before) = (memory::zeroed(graph.edges() as usize)?, 0);
        for (part, ends) in parts.into_iter().zip(offsets[1..].chunks_mut(CHUNK)) {
            heads[before..][..part.len()].copy_from_slice(&part);
            ends.iter_mut().for_each(|end| *end += before);
            before += part.len();
        }
        Ok(Self { offsets, heads })
    }

    #[inline]
    fn triangles_from(&self, node: usize, is_head: &mut [u64]) -> u64 {
        let arcs = |node: usize| self.offsets[node]..self.offsets[node + 1];
        let own = &self.heads[arcs(node)];
        own.iter().for_each(|&head| is_head[head as usize / 64] |= 1 << (head % 64));
        let mut total = 0;
        for arc in arcs(node) {
            // Two steps ahead of need: first where a later head's arcs are, then those arcs.
            if let Some(&later) = self.heads.get(arc + 16) {
                prefetch(&self.offsets, later as usize);
                let start = self.offsets[self.heads[arc + 8] as usize];
                [start, start + 15].into_iter().for_each(|at| prefetch(&self.heads, at));
            }
            let theirs = &self.heads[arcs(self.heads[arc] as usize)];
            total += theirs
                .iter()
                .map(|&head| is_head[head as usize / 64] >> (head % 64) & 1)
                .sum::<u64>();
        }
        own.iter().for_each(|&head| is_head[head as usize / 64] = 0);
        total
    }
}
