//! The graph type.

mod build;

use std::borrow::Cow;
use std::ops::Range;

pub use build::{Pair, Redundant};
use sprs::CsStructureI;

use crate::delivery::{Worker, deliver};
use crate::{Monitor, Result, Rows, Sink};

/// A simple graph, as a CSR with sorted rows. It is symmetric unless the graph is directed; then
/// row i holds the heads of the arcs from i.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    offsets: Vec<u64>,
    neighbours: Vec<u32>,
    directed: bool,
}

impl Graph {
    /// An undirected graph. `offsets` must run from 0 to `neighbours.len()` without decreasing.
    pub(crate) fn from_sorted(offsets: Vec<u64>, neighbours: Vec<u32>) -> Self {
        Self { offsets, neighbours, directed: false }
    }

    /// The number of nodes.
    pub fn nodes(&self) -> u32 {
        (self.offsets.len() - 1) as u32
    }

    /// The number of edges, each counted once, or of arcs.
    pub fn edges(&self) -> u64 {
        self.neighbours.len() as u64 / if self.directed { 1 } else { 2 }
    }

    /// Whether the edges have a direction.
    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// The neighbours of `node`, in increasing order.
    #[inline]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        let node = node as usize;
        &self.neighbours[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    /// The neighbours under which `node` lists its edges: the lower ones, or all if directed.
    #[inline]
    pub fn listed(&self, node: u32) -> &[u32] {
        let all = self.neighbours(node);
        if self.directed { all } else { &all[..all.partition_point(|&other| other < node)] }
    }

    /// Each node's degree, or out-degree.
    pub fn degrees(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.offsets.windows(2).map(|ends| (ends[1] - ends[0]) as u32)
    }

    /// Each edge once as (i, j) with j < i, or each arc, sorted by i and then j.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.nodes()).flat_map(|i| self.listed(i).iter().map(move |&j| (i, j)))
    }

    /// The CSR arrays: where each node's neighbours start, then their end; and the neighbours.
    pub fn csr(&self) -> (&[u64], &[u32]) {
        (&self.offsets, &self.neighbours)
    }

    /// The adjacency pattern as an sprs matrix. The arrays are moved, not copied.
    pub fn into_sprs(self) -> CsStructureI<u32, u64> {
        let nodes = self.nodes() as usize;
        let values = vec![(); self.neighbours.len()];
        CsStructureI::new((nodes, nodes), self.offsets, self.neighbours, values)
    }

    /// The graph without directions.
    pub fn undirected(&self) -> Result<Cow<'_, Self>> {
        if !self.directed {
            return Ok(Cow::Borrowed(self));
        }
        let pairs = self.pairs().map(Pair::from).collect();
        Ok(Cow::Owned(Self::from_pairs(self.nodes(), vec![pairs], false)?.0))
    }

    /// Adds isolated nodes until there are `nodes`.
    pub fn grow(&mut self, nodes: u32) {
        self.offsets
            .resize(self.offsets.len().max(nodes as usize + 1), self.neighbours.len() as u64);
    }

    /// Sends every row to `sink`: the part that `row` gives, such as [`Graph::listed`].
    pub fn send(
        &self,
        row: fn(&Self, u32) -> &[u32],
        sink: &dyn Sink,
        monitor: &dyn Monitor,
    ) -> Result<u64> {
        const TASK: u64 = 1 << 16;
        let mut next = 0;
        let tasks = std::iter::from_fn(|| {
            let ends = self.offsets.get(next + 1..).filter(|ends| !ends.is_empty())?;
            let len = ends[..ends.len().min(TASK as usize)]
                .partition_point(|&end| end <= self.offsets[next] + TASK)
                .max(1);
            next += len;
            Some(((next - len) as u32..next as u32, len as f64))
        });
        monitor.begin(self.nodes().into());
        deliver(
            tasks,
            || Sender { graph: self, row, offsets: Vec::new(), columns: Vec::new() },
            sink,
            monitor,
        )
    }
}

struct Sender<'a> {
    graph: &'a Graph,
    row: fn(&Graph, u32) -> &[u32],
    offsets: Vec<usize>,
    columns: Vec<u32>,
}

impl Worker<Range<u32>> for Sender<'_> {
    fn rows(&mut self, nodes: Range<u32>) -> Rows<'_> {
        self.offsets.clear();
        self.offsets.push(0);
        self.columns.clear();
        for node in nodes.clone() {
            self.columns.extend_from_slice((self.row)(self.graph, node));
            self.offsets.push(self.columns.len());
        }
        Rows::new(nodes.start, &self.offsets, &self.columns)
    }
}
