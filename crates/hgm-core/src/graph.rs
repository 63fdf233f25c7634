//! The graph type.

use sprs::CsStructureI;

/// A simple undirected graph, as a symmetric CSR with sorted rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    offsets: Vec<u64>,
    neighbours: Vec<u32>,
}

impl Graph {
    /// `offsets` must run from 0 to `neighbours.len()` without decreasing.
    pub(crate) fn from_sorted(offsets: Vec<u64>, neighbours: Vec<u32>) -> Self {
        Self { offsets, neighbours }
    }

    /// The number of nodes.
    pub fn nodes(&self) -> u32 {
        (self.offsets.len() - 1) as u32
    }

    /// The number of edges, each counted once.
    pub fn edges(&self) -> u64 {
        self.neighbours.len() as u64 / 2
    }

    /// The neighbours of `node`, in increasing order.
    #[inline]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        let node = node as usize;
        &self.neighbours[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    /// Each node's degree.
    pub fn degrees(&self) -> impl ExactSizeIterator<Item = u32> {
        self.offsets.windows(2).map(|ends| (ends[1] - ends[0]) as u32)
    }

    /// Each edge once, as (i, j) with j < i, sorted by i and then j.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.nodes()).flat_map(|i| {
            self.neighbours(i).iter().take_while(move |&&j| j < i).map(move |&j| (i, j))
        })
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
}
