//! The exact diameter, from searches that bound the other nodes' eccentricities.

use std::cmp::Reverse;
use std::ops::Range;

use hgm_core::{Graph, Monitor, Result};
use rayon::prelude::*;

use super::{LANES, Lanes, Pieces, Search};
use crate::work::share;

/// Up to this many sources are not worth a search together: the first is taken alone.
const FEW: usize = 8;

/// The longest distance between two nodes of one component, ignoring directions.
///
/// Real networks take a few searches. At worst, where all nodes are alike, half of them are
/// searched from.
pub fn diameter(graph: &Graph, monitor: &dyn Monitor) -> Result<u32> {
    let graph = graph.undirected()?;
    let mut bounds = Bounds {
        graph: &graph,
        pieces: None,
        search: Search::new(graph.nodes()),
        longest: 0,
        lower: vec![0; graph.nodes() as usize],
        upper: vec![u32::MAX; graph.nodes() as usize],
    };
    // The component of the largest hub is likely to rule the others out by their size.
    let hub = graph.degrees().zip(0..).max().map(|hub| hub.1);
    for node in hub.into_iter().chain(0..graph.nodes()) {
        if bounds.upper[node as usize] == u32::MAX && !graph.neighbours(node).is_empty() {
            monitor.check()?;
            bounds.search_from(node);
            if bounds.search.order.len() as u32 - 1 > bounds.longest {
                bounds.settle(monitor)?;
            }
        }
    }
    Ok(bounds.longest)
}

struct Bounds<'a> {
    graph: &'a Graph,
    /// Once many searches are needed, the graph laid out for them, and each node's place there.
    pieces: Option<(Pieces, Vec<u32>)>,
    search: Search,
    /// The longest distance found.
    longest: u32,
    /// Bounds on each node's distance from the node furthest from it.
    lower: Vec<u32>,
    upper: Vec<u32>,
}

impl Bounds<'_> {
    /// Raises `longest` to the diameter of the component that was just searched, if that is larger.
    fn settle(&mut self, monitor: &dyn Monitor) -> Result<()> {
        let degree = |node: u32| self.graph.neighbours(node).len();
        // The nodes that may be an end of a longer path, each with its distance from a centre.
        // Two nodes within half of `longest` of one centre can't be both ends.
        let mut open: Vec<(u32, u32)> = Vec::new();
        for round in 0..4 {
            monitor.check()?;
            let members = self.search.order.iter().copied().filter(|_| round > 0);
            let centre =
                members.min_by_key(|&node| (self.lower[node as usize], Reverse(degree(node))));
            centre.into_iter().for_each(|centre| self.search_from(centre));
            let placed = |&node: &u32| (node, self.search.distances[node as usize]);
            let mut outer: Vec<_> = self.search.order.iter().rev().map(placed).collect();
            self.search_from(outer[0].0);
            self.prune(&mut outer);
            self.prune(&mut open);
            if round == 0 || outer.len() < open.len() {
                open = outer;
            }
            if open.len() <= FEW {
                break;
            }
        }
        monitor.begin(open.len() as f64);
        let mut batch = 1;
        while !open.is_empty() {
            monitor.check()?;
            let (before, sources) = (open.len(), self.choose(&open, batch));
            if sources.len() <= FEW {
                self.search_from(sources[0]);
            } else {
                let eccentricities = self.eccentricities(&sources, monitor)?;
                self.spread(sources.into_iter().zip(eccentricities).collect());
            }
            self.prune(&mut open);
            monitor.advance((before - open.len()) as f64);
            batch = (4 * batch).min(2 * LANES * rayon::current_num_threads());
        }
        Ok(())
    }

    fn prune(&self, open: &mut Vec<(u32, u32)>) {
        open.retain(|&(node, depth)| {
            self.upper[node as usize] > self.longest && depth > self.longest / 2
        });
    }

    fn search_from(&mut self, source: u32) {
        let reach = self.search.span(self.graph, source);
        self.longest = self.longest.max(reach);
        for node in self.search.order.iter().map(|&node| node as usize) {
            let distance = self.search.distances[node];
            self.lower[node] = self.lower[node].max(distance).max(reach - distance);
            self.upper[node] = self.upper[node].min(reach.saturating_add(distance));
        }
    }

    /// About `count` sources: the furthest open nodes, which may lengthen the longest path, and
    /// nodes beside many open ones, which may close them all.
    fn choose(&self, open: &[(u32, u32)], count: usize) -> Vec<u32> {
        let graph = self.graph;
        let mut sources: Vec<_> = open.iter().take(count).map(|entry| entry.0).collect();
        if open.len() > count {
            let beside = open.iter().take(16 * count).flat_map(|entry| graph.neighbours(entry.0));
            let mut beside: Vec<_> =
                beside.filter(|&&node| self.lower[node as usize] < self.longest).collect();
            beside.par_sort_unstable();
            let mut beside: Vec<_> =
                beside.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).collect();
            beside.par_sort_by_key(|same| Reverse((same.len(), graph.neighbours(*same[0]).len())));
            beside.truncate(3 * count / 4);
            sources.truncate(count - beside.len());
            sources.extend(beside.iter().map(|same| *same[0]));
        }
        sources
    }

    fn eccentricities(&mut self, sources: &[u32], monitor: &dyn Monitor) -> Result<Vec<u32>> {
        let (pieces, places) = match &mut self.pieces {
            Some(laid_out) => laid_out,
            none => {
                let (pieces, mut places) = (Pieces::of(self.graph)?, vec![0; self.lower.len()]);
                pieces
                    .nodes
                    .iter()
                    .zip(0..)
                    .for_each(|(&node, place)| places[node as usize] = place);
                none.insert((pieces, places))
            }
        };
        let (pieces, sources) =
            (&*pieces, Vec::from_iter(sources.iter().map(|&node| places[node as usize])));
        let range = pieces.ranges.iter().find(|range| range.contains(&sources[0]));
        let range = range.expect("an open node has edges");
        let search = |(lanes, found): &mut (Lanes, Vec<_>), batch: Range<usize>| {
            lanes.run(range, &sources[batch.clone()], monitor, |_, _, _| {})?;
            let reach = |lane| lanes.levels.partition_point(|level| level.contains(lane)) as u32;
            found.extend(batch.enumerate().map(|(lane, index)| (index, reach(lane))));
            Ok(())
        };
        let chunk = sources.len().div_ceil(rayon::current_num_threads()).min(LANES);
        let workers =
            share(sources.len(), chunk, chunk, || (Lanes::new(pieces, range), Vec::new()), search)?;
        let mut found: Vec<_> = workers.into_iter().flat_map(|worker| worker.1).collect();
        found.sort_unstable();
        Ok(found.into_iter().map(|entry| entry.1).collect())
    }

    /// Takes in exact eccentricities. A node's is at most 1 more than its neighbour's.
    fn spread(&mut self, mut known: Vec<(u32, u32)>) {
        self.longest = known.iter().map(|entry| entry.1).fold(self.longest, u32::max);
        known.sort_unstable_by_key(|entry| Reverse(entry.1));
        let (mut level, mut bound) = (Vec::new(), known.last().map_or(0, |entry| entry.1));
        while bound <= self.longest {
            while let Some((node, _)) = known.pop_if(|entry| entry.1 == bound) {
                // It is never chosen again.
                self.lower[node as usize] = u32::MAX;
                level.push(node);
            }
            level.retain(|&node| {
                let upper = &mut self.upper[node as usize];
                std::mem::replace(upper, bound.min(*upper)) > bound
            });
            let onward = level.iter().filter(|_| bound < self.longest);
            level = onward.flat_map(|&node| self.graph.neighbours(node)).copied().collect();
            bound += 1;
        }
    }
}
