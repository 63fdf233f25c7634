//! Spectral coordinates.

use hgm_core::{Error, Graph, Monitor, Result};

use crate::{Accuracy, Components, Eigenproblem, Matrix, subgraph};

/// The most coordinates that a node can be given.
pub const MOST_DIMENSIONS: usize = 256;

/// Coordinates for the nodes of the largest component, ignoring directions.
///
/// They are the eigenvectors of (D + τI)⁻¹A after the first. Each has a mean square of 1 when node
/// i has the weight dᵢ + τ, and its largest entry is positive. τ = 0 gives the Laplacian eigenmap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Embedding {
    /// The nodes that have coordinates, in order.
    pub nodes: Vec<u32>,
    /// Their coordinates, node by node.
    pub coordinates: Vec<f64>,
    /// The eigenvalue of each coordinate.
    pub eigenvalues: Vec<f64>,
    /// τ.
    pub regularisation: f64,
}

impl Embedding {
    /// The τ that keeps dangling trees from taking the leading eigenvectors of a sparse graph:
    /// the mean degree less 1.
    pub fn usual_regularisation(graph: &Graph) -> f64 {
        (2.0 * graph.edges() as f64 / f64::from(graph.nodes()) - 1.0).max(0.0)
    }

    /// Embeds `graph`, with the usual τ unless one is given.
    pub fn of(
        graph: &Graph,
        dimensions: usize,
        regularisation: Option<f64>,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        if graph.edges() == 0 {
            return Err(Error::Unanswerable("a graph without edges has no coordinates".to_owned()));
        }
        let (graph, components) = (graph.undirected()?, Components::of(graph, monitor)?);
        let nodes = components.members(components.by_size()[0]);
        let most = MOST_DIMENSIONS.min(nodes.len() - 1);
        if !(1..=most).contains(&dimensions) {
            let expected = format!("from 1 to {most} for a component of {} nodes", nodes.len());
            return Err(Error::parameter("dimensions", dimensions, expected));
        }
        let graph = subgraph(&graph, &nodes)?;
        let regularisation = regularisation.unwrap_or_else(|| Self::usual_regularisation(&graph));
        let matrix = Matrix::Normalised(regularisation);
        let spectrum = Eigenproblem::new(matrix, dimensions + 1, Accuracy::Coordinates)
            .solve(&graph, monitor)?;
        let rows = spectrum.rows.chunks(dimensions + 1).map(|row| &row[1..]);
        // Of entries that are equally large but for rounding, the first decides the sign.
        let mut largest = vec![0f64; dimensions];
        for row in rows.clone() {
            for (largest, &entry) in largest.iter_mut().zip(row) {
                *largest = if entry.abs() > 1.000_001 * largest.abs() { entry } else { *largest };
            }
        }
        let scale = (2.0 * graph.edges() as f64 + regularisation * nodes.len() as f64).sqrt();
        let scaled = |(entry, &largest): (&f64, &f64)| entry * scale.copysign(largest);
        let coordinates = rows.flat_map(|row| row.iter().zip(&largest).map(scaled)).collect();
        Ok(Self { nodes, coordinates, eigenvalues: spectrum.values[1..].to_vec(), regularisation })
    }

    /// The coordinates of `node`, if it has any.
    pub fn get(&self, node: u32) -> Option<&[f64]> {
        self.coordinates.chunks(self.eigenvalues.len()).nth(self.nodes.binary_search(&node).ok()?)
    }
}
