//! Builds the symmetric CSR from rows that hold only their lower neighbours.

mod matrix;
mod pieces;

use super::Sink;
use crate::numbers::pairs;
use crate::{Graph, Monitor, Result, Rows};
pub use matrix::Matrix;
use pieces::Pieces;

/// From this density on, a bit for every pair is both smaller and quicker than a word an edge.
const MATRIX_FROM: f64 = 1.0 / 32.0;

/// Keeps every edge, and makes a [`Graph`] of them in at most 1.5 times the graph's memory.
#[derive(Debug)]
pub struct Csr(Store);

#[derive(Debug)]
enum Store {
    Sparse(Pieces),
    Dense(Matrix),
}

impl Csr {
    /// A builder for a graph on `nodes` nodes with about `edges` edges.
    pub fn new(nodes: u32, edges: f64) -> Result<Self> {
        Ok(Self(if edges >= MATRIX_FROM * pairs(nodes) {
            Store::Dense(Matrix::new(nodes)?)
        } else {
            Store::Sparse(Pieces::new(nodes, edges))
        }))
    }

    /// The peak bytes of building such a graph.
    pub fn memory(nodes: u32, edges: f64) -> f64 {
        8.0 * (edges + f64::from(nodes)) + (4.0 * edges).min(pairs(nodes) / 8.0)
    }

    /// The graph of all the rows received.
    pub fn finish(self, monitor: &dyn Monitor) -> Result<Graph> {
        match self.0 {
            Store::Sparse(pieces) => pieces.finish(monitor),
            Store::Dense(matrix) => matrix.finish(monitor),
        }
    }
}

impl Sink for Csr {
    fn accept(&self, rows: Rows<'_>, _: &mut Vec<u8>) -> Result<()> {
        match &self.0 {
            Store::Sparse(pieces) => pieces.accept(rows),
            Store::Dense(matrix) => {
                matrix.accept(rows);
                Ok(())
            }
        }
    }

    fn matrix(&self) -> Option<&Matrix> {
        match &self.0 {
            Store::Sparse(_) => None,
            Store::Dense(matrix) => Some(matrix),
        }
    }
}
