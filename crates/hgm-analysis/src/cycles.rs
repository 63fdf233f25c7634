//! Counts cycles of four edges.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use hgm_core::simd::prefetch;
use hgm_core::{Graph, Monitor, Result};
use rayon::prelude::*;

use crate::subgraph;
use crate::work::share;

/// The cycles of four edges, with or without chords, ignoring directions. It takes O(m^1.5) time
/// at worst.
pub fn four_cycles(graph: &Graph, monitor: &dyn Monitor) -> Result<u128> {
    let graph = graph.undirected()?;
    let (nodes, wedges) = (
        f64::from(graph.nodes()),
        graph.degrees().map(|degree| f64::from(degree).powi(2) / 2.0).sum::<f64>(),
    );
    if nodes <= 8192.0 && nodes * nodes * (nodes + 256.0) / 256.0 < wedges {
        return by_bits(&graph, monitor);
    }
    if wedges < 3.0 * graph.edges() as f64 * (2.0 * graph.edges() as f64 / nodes + 10.0) {
        return by_paths(&graph, monitor);
    }
    // With hubs last, no path goes through one from a lesser node.
    let mut order: Vec<u32> = (0..graph.nodes()).collect();
    order.par_sort_by_key(|&node| graph.neighbours(node).len());
    by_paths(&*subgraph(&graph, &order)?, monitor)
}

/// Each two neighbours that a pair shares make a cycle, and a cycle has two such pairs.
fn by_bits(graph: &Graph, monitor: &dyn Monitor) -> Result<u128> {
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
            let mut total = 0;
            for other in earlier.chunks_exact(words) {
                let mut shared = 0;
                for (a, b) in own.as_chunks::<4>().0.iter().zip(other.as_chunks::<4>().0) {
                    shared += (0..4).map(|word| u64::from((a[word] & b[word]).count_ones())).sum::<u64>();
                }
                total += shared * shared.saturating_sub(1) / 2;
            }
            Ok(u128::from(total))
        })
    };
    Ok((0..nodes).into_par_iter().with_min_len(256).map(from).sum::<Result<u128>>()? / 2)
}

/// Finds each cycle from its last node, as two paths that reach one node through earlier ones.
fn by_paths(graph: &Graph, monitor: &dyn Monitor) -> Result<u128> {
    let (nodes, (offsets, neighbours)) = (graph.nodes() as usize, graph.csr());
    let count = |(paths, reached, total): &mut (Vec<u32>, Vec<u32>, u128), lasts: Range<usize>| {
        for last in lasts.start as u32..lasts.end as u32 {
            // Two steps ahead of need: where later nodes' neighbours start, then those.
            let ahead =
                |by: u32| if (last + by) < graph.nodes() { graph.listed(last + by) } else { &[] };
            ahead(2).iter().for_each(|&middle| prefetch(offsets, middle as usize));
            ahead(1)
                .iter()
                .for_each(|&middle| prefetch(neighbours, offsets[middle as usize] as usize));
            reached.clear();
            for &middle in graph.listed(last) {
                let onward = graph.neighbours(middle);
                reached.extend_from_slice(&onward[..onward.partition_point(|&end| end < last)]);
            }
            if reached.len() > 1 << 12 {
                monitor.check()?;
            }
            let mut cycles = 0;
            for &end in &*reached {
                cycles += u64::from(paths[end as usize]);
                paths[end as usize] += 1;
            }
            reached.iter().for_each(|&end| paths[end as usize] = 0);
            *total += u128::from(cycles);
        }
        monitor.check()
    };
    let workers = share(nodes, 256, 4096, || (vec![0; nodes], Vec::new(), 0), count)?;
    Ok(workers.iter().map(|worker| worker.2).sum())
}
