//! The leading eigenpairs of a graph, by subspace iteration with Chebyshev filters.
//!
//! A block of random vectors is multiplied by a polynomial in the matrix that is small on the
//! unwanted eigenvalues, and the best pairs within the block set the next polynomial. Unlike a
//! method with one vector, it finds every copy of a repeated eigenvalue, and one pass over the
//! edges serves the whole block. Memory is two blocks.

use hgm_core::{Error, Graph, Monitor, Result};

use super::block::{PANEL, Real};
use super::subspace::{Filter, Subspace};
use super::{Descent, ratios};

/// A matrix of an undirected graph, with adjacency A and degrees D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matrix {
    /// A.
    Adjacency,
    /// (D + τI)⁻¹A for this τ. It has the eigenvalues of (D + τI)^-½ A (D + τI)^-½.
    Normalised(f64),
}

/// How small each pair's residual is, as a share of the largest eigenvalue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accuracy {
    /// 10⁻⁴, and down to 3·10⁻⁶ where eigenvalues crowd, in single precision.
    Clustering,
    /// At least that, and 10⁻³ of the entries at every node, so that the vectors can be divided by
    /// the first however small it is there.
    Ratios,
    /// 10⁻⁶, and down to 10⁻¹² where eigenvalues crowd.
    Sweep,
    /// 10⁻⁹, and down to 10⁻¹² where eigenvalues crowd.
    Coordinates,
}

/// Which eigenpairs of a connected, undirected graph are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eigenproblem {
    /// The matrix.
    pub matrix: Matrix,
    /// Whether eigenvalues rank by absolute value. The largest positive one is first either way.
    pub by_magnitude: bool,
    /// The leading pairs that are wanted. A graph has no more than it has nodes.
    pub pairs: usize,
    /// Further pairs, each wanted only if its eigenvalue reaches both floors.
    pub optional: usize,
    /// A floor for their eigenvalues.
    pub floor: f64,
    /// Another, as a share of the last eigenvalue of the `pairs`.
    pub relative_floor: f64,
    /// When a pair has converged.
    pub accuracy: Accuracy,
}

/// Leading eigenvalues and their vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct Spectrum {
    /// The eigenvalues, in their rank.
    pub values: Vec<f64>,
    /// An estimate of the next one, if the graph has more.
    pub next_value: Option<f64>,
    /// Each node's entry of every vector, node by node. The vectors are orthonormal when node i
    /// has the weight dᵢ + τ, or 1 for the adjacency.
    pub rows: Vec<f64>,
}

impl Eigenproblem {
    /// The `pairs` largest eigenvalues of `matrix`, with their vectors.
    pub fn new(matrix: Matrix, pairs: usize, accuracy: Accuracy) -> Self {
        let (by_magnitude, optional, floor, relative_floor) = (false, 0, 0.0, 0.0);
        Self { matrix, by_magnitude, pairs, optional, floor, relative_floor, accuracy }
    }

    /// Solves it. The result depends on the graph alone, and every pair has passed a test of its
    /// residual: if one does not, that is an error.
    pub fn solve(&self, graph: &Graph, monitor: &dyn Monitor) -> Result<Spectrum> {
        if graph.is_directed() || graph.nodes() == 0 || graph.degrees().any(|degree| degree == 0) {
            let problem = "a spectrum needs an undirected graph whose nodes all have edges";
            return Err(Error::Unanswerable(problem.to_owned()));
        }
        let weights = match self.matrix {
            Matrix::Adjacency => vec![1.0; graph.nodes() as usize],
            Matrix::Normalised(tau) if (0.0..=1e9).contains(&tau) => {
                graph.degrees().map(|degree| 1.0 / (f64::from(degree) + tau)).collect()
            }
            Matrix::Normalised(tau) => {
                return Err(Error::parameter("regularisation", tau, "from 0 to 1e9"));
            }
        };
        match self.accuracy {
            Accuracy::Clustering => self.iterate::<f32>(graph, &weights, [3e-6, 1e-4], monitor),
            Accuracy::Ratios => self.settle_ratios(graph, &weights, monitor),
            Accuracy::Sweep => self.iterate::<f64>(graph, &weights, [1e-12, 1e-6], monitor),
            Accuracy::Coordinates => self.iterate::<f64>(graph, &weights, [1e-12, 1e-9], monitor),
        }
    }

    /// What an eigenvalue is ranked by. Of λ and −λ, the positive one is first.
    pub fn size(&self, value: f64) -> f64 {
        if self.by_magnitude { value.max(-value * (1.0 - 1e-5)) } else { value }
    }

    /// Solves ever more exactly, until every node passes.
    fn settle_ratios(
        &self,
        graph: &Graph,
        weights: &[f64],
        monitor: &dyn Monitor,
    ) -> Result<Spectrum> {
        let settled =
            |found| Some(found).filter(|found| ratios::unsettled(graph, weights, found) == 0);
        if let Some(found) =
            settled(Self { accuracy: Accuracy::Clustering, ..*self }.solve(graph, monitor)?)
        {
            return Ok(found);
        }
        if let Some(found) = settled(self.iterate::<f64>(graph, weights, [1e-12, 1e-7], monitor)?) {
            return Ok(found);
        }
        let mut found = self.iterate::<f64>(graph, weights, [1e-12; 2], monitor)?;
        ratios::refine(graph, weights, &mut found, monitor)?;
        match ratios::unsettled(graph, weights, &found) {
            0 => Ok(found),
            nodes => Err(Error::Unanswerable(format!(
                "the ratios of the eigenvectors did not converge: at {nodes} nodes the first is too \
                 small to divide by; the spectral method does not divide by it"
            ))),
        }
    }

    fn iterate<T: Real>(
        &self,
        graph: &Graph,
        weights: &[f64],
        [tightest, loosest]: [f64; 2],
        monitor: &dyn Monitor,
    ) -> Result<Spectrum> {
        let nodes = weights.len();
        let (least, most) =
            (self.pairs.clamp(1, nodes), (self.pairs + self.optional).clamp(1, nodes));
        let vectors = (most + 3.max(most / 5)).next_multiple_of(PANEL).min(nodes);
        let mut space = Subspace::<T>::new(graph, weights, vectors, monitor)?;
        let mut descent = Descent::new("the eigensolver", monitor);
        let (mut filters, mut longest) = (Vec::<Filter>::new(), 6);
        loop {
            let (values, residuals) = space.best_pairs(|value| self.size(value))?;
            let (top, size) = (values[0], |index: usize| self.size(values[index]));
            let floor = self.floor.max(self.relative_floor * size(least - 1));
            let wanted = (least..most).find(|&index| size(index) < floor).unwrap_or(most);
            // A blend of the vectors of λ and −λ has a value near 0, but a large residual.
            let reach = |index: usize| values[index].hypot(residuals[index]);
            let edge = match self.by_magnitude {
                true => (wanted - 1..vectors).map(reach).fold(f64::MAX, f64::min),
                false => values[vectors - 1],
            };
            let excess = |index: usize| {
                residuals[index]
                    / (0.01 * (size(index) - edge)).clamp(tightest * top, loosest * top)
            };
            // The next pair need not converge once the filters would have brought out any
            // eigenvalue that is clearly above the floor.
            let gain = |value: f64| -> f64 {
                filters.iter().map(|filter| filter.degree as f64 * filter.rate(value)).sum()
            };
            let doubt = match wanted < most && excess(wanted) > 1.0 {
                true => {
                    (10.0 * (nodes as f64).sqrt()).ln() + gain(size(wanted)) - gain(1.02 * floor)
                }
                false => 0.0,
            };
            let worst = (0..wanted).map(excess).fold(doubt.exp(), f64::max);
            let worst = if residuals.iter().any(|one| one.is_nan()) { f64::NAN } else { worst };
            let steps = filters.last().map_or(0, |filter| filter.degree);
            if descent.arrived(steps, worst * loosest, loosest)? {
                let next_value = values.get(wanted).copied();
                let rows = space.into_rows(wanted)?;
                return Ok(Spectrum { values: values[..wanted].to_vec(), next_value, rows });
            }

            // The margin separates the wanted pairs from the rest even if they share a value.
            let margin = 2.0 / (longest * longest) as f64;
            let (low, high) = if self.by_magnitude {
                let high =
                    edge.min(size(wanted - 1) * (1.0 - margin)).max(0.5 * edge).max(1e-3 * top);
                (-high * (1.0 + margin / 2.0), high)
            } else {
                // No eigenvalue is further below 0 than the largest is above it.
                let low = -1.001 * reach(0);
                (low, edge.min(size(wanted - 1) - margin * (edge - low) / 2.0).max(0.99 * low))
            };
            let mut filter =
                Filter { middle: low.midpoint(high), radius: (high - low) / 2.0, degree: 0 };
            let needed = |index: usize| (2.0 * excess(index)).ln() / filter.rate(values[index]);
            let to_settle = doubt.max(0.0)
                / (filter.rate(1.02 * floor)
                    - filter.rate(edge.max(size(wanted.min(vectors - 1)))));
            let needed = (0..wanted).map(needed).fold(to_settle, f64::max);
            filter.degree = (needed + 1.5).clamp(2.0, longest as f64) as usize;
            space.filter(filter, filter.rate(reach(0)))?;
            filters.push(filter);
            longest = (2 * longest).min(1024);
        }
    }
}
