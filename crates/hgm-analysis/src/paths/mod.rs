//! Searches for shortest paths.

mod diameter;
mod lanes;
mod strong;

use std::ops::Range;

pub use diameter::diameter;
use hgm_core::simd::prefetch;
use hgm_core::{Graph, Result};
pub use lanes::{LANES, Lanes};
pub use strong::Strong;

use crate::derived::{reversed, subgraph};

/// The distance of a node that has not been reached.
pub const FAR: u32 = u32::MAX;

/// A breadth-first search whose buffers are used again.
pub struct Search {
    pub distances: Vec<u32>,
    /// The nodes reached, from the nearest.
    pub order: Vec<u32>,
    /// The nodes that there are to reach. With all of them, the remaining arcs are left unread.
    pub within_reach: usize,
}

impl Search {
    pub fn new(nodes: u32) -> Self {
        Self {
            distances: vec![FAR; nodes as usize],
            order: Vec::new(),
            within_reach: nodes as usize,
        }
    }

    /// Forgets what has been reached.
    pub fn clear(&mut self) -> &mut Self {
        self.order.drain(..).for_each(|node| self.distances[node as usize] = FAR);
        self
    }

    /// Goes on from a new `source`, through new nodes that are `allowed`, and returns the last
    /// distance.
    pub fn run(&mut self, graph: &Graph, source: u32, allowed: impl Fn(u32) -> bool) -> u32 {
        let mut next = self.order.len();
        self.distances[source as usize] = 0;
        self.order.push(source);
        while let Some(&node) =
            self.order.get(next).filter(|_| self.order.len() < self.within_reach)
        {
            fetch_rows(graph, &self.order[next..]);
            let distance = self.distances[node as usize];
            next += 1;
            for &other in graph.neighbours(node) {
                if self.distances[other as usize] == FAR && allowed(other) {
                    self.distances[other as usize] = distance + 1;
                    self.order.push(other);
                }
            }
        }
        self.order.last().map_or(0, |&last| self.distances[last as usize])
    }

    /// Starts afresh from `source` in an undirected graph, and returns the last distance.
    ///
    /// Once a level has many arcs, it is quicker for each other node to look for one neighbour in it.
    pub fn span(&mut self, graph: &Graph, source: u32) -> u32 {
        let Self { distances, order, .. } = self.clear();
        let (mut start, mut unread) = (0, graph.csr().1.len());
        distances[source as usize] = 0;
        order.push(source);
        for distance in 0.. {
            let level = start..order.len();
            let arcs: usize =
                order[level.clone()].iter().map(|&node| graph.neighbours(node).len()).sum();
            (start, unread) = (level.end, unread - arcs);
            if arcs > distances.len() / 2 + unread / 6 {
                let (offsets, neighbours) = graph.csr();
                for node in 0..graph.nodes() {
                    prefetch(neighbours, offsets[node as usize] as usize + 256);
                    let is_in_level = |&other: &u32| distances[other as usize] == distance;
                    if distances[node as usize] == FAR
                        && graph.neighbours(node).iter().any(is_in_level)
                    {
                        distances[node as usize] = distance + 1;
                        order.push(node);
                    }
                }
            } else {
                for next in level {
                    fetch_rows(graph, &order[next..]);
                    for &other in graph.neighbours(order[next]) {
                        if distances[other as usize] == FAR {
                            distances[other as usize] = distance + 1;
                            order.push(other);
                        }
                    }
                }
            }
            if order.len() == start {
                return distance;
            }
        }
        unreachable!("a search runs out of nodes")
    }
}

/// Two steps ahead of need: where the neighbours of a later node of `queue` start, then those.
#[inline(always)]
pub fn fetch_rows(graph: &Graph, queue: &[u32]) {
    let (offsets, neighbours) = graph.csr();
    if let Some(&later) = queue.get(8) {
        prefetch(offsets, later as usize);
        let start = offsets[queue[4] as usize] as usize;
        [start, start + 15].into_iter().for_each(|at| prefetch(neighbours, at));
    }
}

/// A graph without its isolated nodes, numbered so that each component is a range and near nodes
/// have near numbers.
pub struct Pieces {
    pub graph: Graph,
    reverse: Option<Graph>,
    /// What each node was called.
    pub nodes: Vec<u32>,
    /// The components, ignoring directions, from the largest down.
    pub ranges: Vec<Range<u32>>,
}

impl Pieces {
    pub fn of(graph: &Graph) -> Result<Self> {
        let (simple, mut search, mut ranges) =
            (graph.undirected()?, Search::new(graph.nodes()), Vec::new());
        search.within_reach = simple.degrees().filter(|&degree| degree > 0).count();
        for node in 0..graph.nodes() {
            if search.distances[node as usize] == FAR && !simple.neighbours(node).is_empty() {
                let start = search.order.len() as u32;
                search.run(&simple, node, |_| true);
                ranges.push(start..search.order.len() as u32);
            }
        }
        ranges.sort_by_key(|range| std::cmp::Reverse(range.len()));
        let graph = subgraph(graph, &search.order)?.into_owned();
        let reverse =
            graph.is_directed().then(|| reversed(&graph).map(|it| it.into_owned())).transpose()?;
        Ok(Self { graph, reverse, nodes: search.order, ranges })
    }

    /// The graph whose rows are the in-neighbours.
    pub fn incoming(&self) -> &Graph {
        self.reverse.as_ref().unwrap_or(&self.graph)
    }

    /// The arcs of a component. An edge is two.
    pub fn arcs(&self, range: &Range<u32>) -> u64 {
        self.graph.csr().0[range.end as usize] - self.graph.csr().0[range.start as usize]
    }

    /// What one search of a component costs, in nodes and arcs.
    pub fn cost(&self, range: &Range<u32>) -> f64 {
        self.arcs(range) as f64 + range.len() as f64
    }

    /// Scores in the original numbering of `nodes` nodes, with 0 for the isolated ones.
    pub fn restore(&self, nodes: u32, score: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut scores = vec![0.0; nodes as usize];
        self.nodes
            .iter()
            .enumerate()
            .for_each(|(place, &node)| scores[node as usize] = score(place));
        scores
    }
}
