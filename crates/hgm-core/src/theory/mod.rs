//! The exact theory of the hierarchical model, and the estimator that follows from it.

mod degree_law;
mod moments;

pub use degree_law::DegreeLaw;
pub use moments::{Estimate, MomentFailure, moment_estimate};

use crate::{Hierarchical, Model, Result};

/// The expected properties of a [`Hierarchical`] model's graphs.
///
/// ```
/// use hgm_core::{Hierarchical, theory::Theory};
///
/// // Three uniform θ close a triangle with probability (1/3)³.
/// let theory = Theory::of(&Hierarchical::new(3, 1.0, 1.0)?)?;
/// assert!((theory.triangles - 1.0 / 27.0).abs() < 1e-15);
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Theory {
    /// The mean of a node's degree.
    pub mean_degree: f64,
    /// Its variance.
    pub degree_variance: f64,
    /// The expected edges.
    pub edges: f64,
    /// The expected paths of two edges.
    pub wedges: f64,
    /// The expected triangles.
    pub triangles: f64,
    /// The expected cycles of four edges.
    pub four_cycles: f64,
    /// The expected nodes of degree 0.
    pub isolated_nodes: f64,
}

impl Theory {
    /// Works them out.
    pub fn of(model: &Hierarchical) -> Result<Self> {
        let (law, nodes) = (model.law(), f64::from(model.nodes()));
        let (m, m2, others) = (law.mean(), law.moment(2), (nodes - 1.0).max(0.0));
        let choose = |k: u32| {
            (0..k).map(|i| (nodes - f64::from(i)).max(0.0) / f64::from(i + 1)).product::<f64>()
        };
        Ok(Self {
            mean_degree: others * m * m,
            degree_variance: others * m * m * (1.0 - m2 + others * law.variance()),
            edges: model.expected_edges(),
            wedges: 3.0 * choose(3) * m * m * m2,
            triangles: choose(3) * m2.powi(3),
            four_cycles: 3.0 * choose(4) * m2.powi(4),
            isolated_nodes: nodes * degree_law::isolation(model)?,
        })
    }
}
