//! A graph that changes one edge at a time.

use hgm_core::simd::prefetch;
use hgm_core::{Graph, Pair, Result};

use crate::list::{Link, List, bit};
use crate::scaled;

/// Up to this many nodes, a matrix is quicker than the lists, and takes at most 4 MB.
const MOST_MATRIX_NODES: u32 = 1024;

#[derive(Clone, Copy, Debug)]
struct Edge {
    /// The tail and the head, or the lower end and the higher.
    ends: Pair,
    /// Its places in those nodes' lists.
    places: [u32; 2],
    /// The paths of two edges from its tail to its head.
    partners: u32,
}

/// A graph in O(n + m) memory, whose edges are numbered so that one can be drawn in O(1).
#[derive(Clone, Debug)]
pub struct State {
    nodes: u32,
    edges: Vec<Edge>,
    /// Each node's neighbours, or the heads of its arcs and then, from `inward`, their tails.
    lists: Vec<List>,
    inward: usize,
    /// Each list as a row of bits, unless `words` is 0.
    bits: Vec<u64>,
    words: usize,
    /// The number of the edge at each pair whose bit is set.
    numbers: Vec<u32>,
}

/// The two-paths around a pair, which several terms share.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The nodes k with tail → k → head.
    pub partners: Vec<u32>,
    /// The other edges to which this one gives a partner.
    gaining: Vec<u32>,
    /// In a directed graph, the nodes k with head → k → tail.
    pub cycles: u32,
    marks: Marks,
}

/// For each node, the search that last met it and the edge that led there.
#[derive(Clone, Debug, Default)]
struct Marks {
    met: Vec<[u32; 2]>,
    search: u32,
}

/// An edge that is to be added or removed. Its methods describe the graph without it.
pub struct Toggle<'a> {
    pub state: &'a State,
    pub ends: Pair,
    pub is_present: bool,
    pub around: &'a Surroundings,
}

impl Toggle<'_> {
    /// The tail's out-degree for side 0, and the head's in-degree for side 1, or their degrees.
    #[inline(always)]
    pub fn degree(&self, side: usize) -> usize {
        self.state.degree(self.ends[side], side) - usize::from(self.is_present)
    }

    /// The partners of each edge to which this one gives another.
    #[inline(always)]
    pub fn gaining(&self) -> impl ExactSizeIterator<Item = usize> {
        let partners = |&edge: &u32| self.state.edges[edge as usize].partners as usize;
        self.around.gaining.iter().map(move |edge| partners(edge) - usize::from(self.is_present))
    }
}

impl State {
    pub fn new(nodes: u32, directed: bool) -> Self {
        let count = nodes as usize;
        let inward = if directed { count } else { 0 };
        let side = if nodes <= MOST_MATRIX_NODES { count } else { 0 };
        let words = side.div_ceil(64);
        Self {
            nodes,
            edges: Vec::new(),
            lists: vec![List::default(); count + inward],
            inward,
            bits: vec![0; (count + inward) * words],
            words,
            numbers: vec![0; side * side],
        }
    }

    #[inline(always)]
    pub fn is_directed(&self) -> bool {
        self.inward > 0
    }

    #[inline(always)]
    pub fn edges(&self) -> usize {
        self.edges.len()
    }

    #[inline(always)]
    pub fn ends(&self, edge: u32) -> Pair {
        self.edges[edge as usize].ends
    }

    pub fn graph(&self) -> Result<Graph> {
        let pairs = self.edges.iter().map(|edge| edge.ends).collect();
        Ok(Graph::from_pairs(self.nodes, vec![pairs], self.is_directed())?.0)
    }

    /// The shared partners of each edge.
    pub fn partners(&self) -> impl Iterator<Item = u32> {
        self.edges.iter().map(|edge| edge.partners)
    }

    #[inline(always)]
    fn list(&self, node: u32, side: usize) -> usize {
        node as usize + side * self.inward
    }

    /// The out-degree for side 0 and the in-degree for side 1.
    #[inline(always)]
    pub fn degree(&self, node: u32, side: usize) -> usize {
        self.lists[self.list(node, side)].links.len()
    }

    /// One of the 2m ends of edges: its edge, from that end unless it is directed.
    #[inline(always)]
    pub fn arc(&self, end: usize) -> Pair {
        let (ends, side) = (self.edges[end / 2].ends, end & usize::from(!self.is_directed()));
        [ends[side], ends[1 - side]]
    }

    /// The two ends of a walk along that arc and the one that random `bits` choose, if they differ.
    #[inline(always)]
    pub fn two_path(&self, end: usize, bits: u64) -> Option<Pair> {
        let [tail, middle] = self.arc(end);
        let onward = &self.lists[middle as usize].links[..];
        let others = self.onward(middle);
        let head = onward.get(scaled(bits, others as u64) as usize)?.node;
        // An undirected walk never turns back: the last neighbour takes the place of the first end.
        let head = if head == tail && !self.is_directed() { onward[others].node } else { head };
        (head != tail).then_some([tail, head])
    }

    /// Whether it is too large for the nearer caches.
    pub fn is_large(&self) -> bool {
        self.lists.len() + self.edges.len() > 8192
    }

    /// Whether many lists are too long for their own cache line.
    pub fn has_long_lists(&self) -> bool {
        2 * self.edges.len() > 3 * self.lists.len()
    }

    /// Starts loading the edge of an end.
    #[inline(always)]
    pub fn fetch_edge(&self, end: usize) {
        prefetch(&self.edges, end / 2);
    }

    /// Starts loading a node's lists.
    #[inline(always)]
    pub fn fetch_node(&self, node: u32) {
        prefetch(&self.lists, node as usize);
        if self.is_directed() {
            prefetch(&self.lists, self.list(node, 1));
        }
    }

    /// Starts loading what a long list keeps apart.
    #[inline(always)]
    pub fn fetch_links(&self, node: u32) {
        let links = &self.lists[node as usize].links[..];
        prefetch(links, 0);
        prefetch(links, links.len().saturating_sub(1));
    }

    /// The ways that a walk can go on from a node that it has come to.
    #[inline(always)]
    pub fn onward(&self, node: u32) -> usize {
        self.degree(node, 0) - usize::from(!self.is_directed())
    }

    #[inline(always)]
    fn key(&self, [i, j]: Pair) -> Pair {
        if self.is_directed() { [i, j] } else { [i.min(j), i.max(j)] }
    }

    /// Where a pair is in the matrix.
    #[inline(always)]
    fn cell(&self, pair: Pair) -> usize {
        let [i, j] = self.key(pair);
        i as usize * self.nodes as usize + j as usize
    }

    /// The number of the edge from i to j.
    #[inline(always)]
    pub fn find(&self, [i, j]: Pair) -> Option<u32> {
        if self.words > 0 {
            let is_set = self.bits[i as usize * self.words + j as usize / 64] >> (j % 64) & 1 == 1;
            return is_set.then(|| self.numbers[self.cell([i, j])]);
        }
        let (out, into) = (&self.lists[i as usize], &self.lists[self.list(j, 1)]);
        if out.sieve & bit(j) == 0 || into.sieve & bit(i) == 0 {
            return None;
        }
        if out.links.len() <= into.links.len() { out.find(j) } else { into.find(i) }
    }

    /// Visits the nodes on both lists, each of which is a node and a side, with their two edges.
    #[inline(always)]
    fn common(
        &self,
        lists: [(u32, usize); 2],
        marks: &mut Marks,
        mut visit: impl FnMut(u32, [u32; 2]),
    ) {
        let arc = |(node, side), other| if side == 0 { [node, other] } else { [other, node] };
        let [a, b] = lists.map(|(node, side)| self.list(node, side));
        if self.words > 0 {
            let row = |list: usize| &self.bits[list * self.words..][..self.words];
            for (index, (a, b)) in row(a).iter().zip(row(b)).enumerate() {
                let mut both = a & b;
                while both != 0 {
                    let node = 64 * index as u32 + both.trailing_zeros();
                    visit(node, lists.map(|list| self.numbers[self.cell(arc(list, node))]));
                    both &= both - 1;
                }
            }
            return;
        }
        let sieve = self.lists[a].sieve & self.lists[b].sieve;
        if sieve == 0 {
            return;
        }
        let both = [&self.lists[a].links[..], &self.lists[b].links[..]];
        let longer = usize::from(both[0].len() < both[1].len());
        let (short, long) = (both[1 - longer], both[longer]);
        let mut meet = |link: Link, along: u32| {
            visit(link.node, if longer == 1 { [link.edge, along] } else { [along, link.edge] });
        };
        if short.len() <= 16 && long.len() <= 64 {
            for other in long.iter().filter(|other| sieve & bit(other.node) != 0) {
                if let Some(&link) = short.iter().find(|link| link.node == other.node) {
                    meet(link, other.edge);
                }
            }
        } else if long.len() > 32 * short.len() {
            for &link in short {
                if let Some(along) = self.find(arc(lists[longer], link.node)) {
                    meet(link, along);
                }
            }
        } else {
            marks.search = marks.search.wrapping_sub(1);
            if marks.search == 0 || marks.met.is_empty() {
                *marks = Marks { met: vec![[0; 2]; self.nodes as usize], search: u32::MAX };
            }
            short.iter().for_each(|link| marks.met[link.node as usize] = [marks.search, link.edge]);
            for other in long {
                let [search, edge] = marks.met[other.node as usize];
                if search == marks.search {
                    meet(Link { node: other.node, edge }, other.edge);
                }
            }
        }
    }

    /// Finds the two-paths around the pair i, j.
    #[inline(always)]
    pub fn survey(&self, [i, j]: Pair, around: &mut Surroundings) {
        let Surroundings { partners, gaining, cycles, marks } = around;
        partners.clear();
        gaining.clear();
        if !self.is_directed() {
            return self.common([(i, 0), (j, 0)], marks, |node, edges| {
                partners.push(node);
                gaining.extend(edges);
            });
        }
        *cycles = 0;
        self.common([(i, 0), (j, 1)], marks, |node, _| partners.push(node));
        self.common([(i, 0), (j, 0)], marks, |_, edges| gaining.push(edges[0]));
        self.common([(i, 1), (j, 1)], marks, |_, edges| gaining.push(edges[1]));
        self.common([(i, 1), (j, 0)], marks, |_, _| *cycles += 1);
    }

    #[inline(always)]
    fn flip_bits(&mut self, [i, j]: Pair) {
        if self.words > 0 {
            for (list, other) in [(self.list(i, 0), j), (self.list(j, 1), i)] {
                self.bits[list * self.words + other as usize / 64] ^= 1 << (other % 64);
            }
        }
    }

    #[inline(always)]
    fn set_number(&mut self, ends: Pair, edge: u32) {
        if self.words > 0 {
            let cell = self.cell(ends);
            self.numbers[cell] = edge;
        }
    }

    /// Adds an edge. Partners are counted only if every pair is surveyed before it is toggled.
    #[inline(always)]
    pub fn add(&mut self, pair: Pair, around: &Surroundings) {
        around.gaining.iter().for_each(|&edge| self.edges[edge as usize].partners += 1);
        let (ends, edge) = (self.key(pair), self.edges.len() as u32);
        let mut places = [0; 2];
        for side in 0..2 {
            let list = self.list(ends[side], side);
            places[side] = self.lists[list].push(Link { node: ends[1 - side], edge });
        }
        self.edges.push(Edge { ends, places, partners: around.partners.len() as u32 });
        self.flip_bits(ends);
        self.set_number(ends, edge);
    }

    /// Removes an edge, and gives its number to the last.
    #[inline(always)]
    pub fn remove(&mut self, edge: u32, around: &Surroundings) {
        around.gaining.iter().for_each(|&edge| self.edges[edge as usize].partners -= 1);
        let Edge { ends, places, .. } = self.edges[edge as usize];
        for side in 0..2 {
            let list = self.list(ends[side], side);
            let last = self.lists[list].swap_remove(places[side]);
            if self.words == 0 {
                self.lists[list].tidy();
            }
            let end = if self.is_directed() { side } else { usize::from(ends[side] > last.node) };
            self.edges[last.edge as usize].places[end] = places[side];
        }
        self.flip_bits(ends);
        self.edges.swap_remove(edge as usize);
        if let Some(&Edge { ends, places, .. }) = self.edges.get(edge as usize) {
            for side in 0..2 {
                let list = self.list(ends[side], side);
                self.lists[list].links[places[side] as usize].edge = edge;
            }
            self.set_number(ends, edge);
        }
    }
}
