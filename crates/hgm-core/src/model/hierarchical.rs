//! The hierarchical model of Specht and Shen.

use super::{Beta, Forecast, Model};
use crate::{Error, Monitor, Plan, Result};

/// Each node draws θ from a Beta law, and nodes i ≠ j are joined with probability θᵢθⱼ.
///
/// The graph is simple and undirected. With one seed and one law, the graph on n nodes is the
/// subgraph on the first n nodes of every larger one.
///
/// ```
/// use hgm_core::{Hierarchical, Model};
///
/// let model = Hierarchical::with_mean_degree(1_000_000, 2.0, 16.0)?;
/// assert_eq!(model.law().beta().round(), 498.0);
/// assert_eq!(model.expected_edges().round(), 8e6);
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hierarchical {
    nodes: u32,
    law: Beta,
}

impl Hierarchical {
    /// The model with θ ~ Beta(`alpha`, `beta`).
    pub fn new(nodes: u32, alpha: f64, beta: f64) -> Result<Self> {
        Ok(Self { nodes, law: Beta::new(alpha, beta)? })
    }

    /// The model whose β gives `mean_degree` in expectation over the law.
    pub fn with_mean_degree(nodes: u32, alpha: f64, mean_degree: f64) -> Result<Self> {
        Beta::check_shape("alpha", alpha)?;
        let others = nodes.saturating_sub(1);
        let refuse =
            |expected| Error::parameter("mean_degree", format!("{mean_degree:?}"), expected);
        if others == 0 {
            return Err(refuse(format!(
                "left out: a graph of {nodes} nodes has no edges, so give beta"
            )));
        }
        if !(mean_degree > 0.0 && mean_degree < f64::from(others)) {
            return Err(refuse(format!("above 0 and below {others}, one less than the nodes")));
        }
        let mean = (mean_degree / f64::from(others)).sqrt();
        let beta = alpha * (1.0 - mean) / mean;
        Self::new(nodes, alpha, beta).map_err(|_| {
            let (low, high) = Beta::SHAPES.into_inner();
            refuse(format!("one that needs a beta from {low:e} to {high:e}, not {beta:.2e}"))
        })
    }

    /// The law of θ.
    pub fn law(&self) -> Beta {
        self.law
    }
}

impl Model for Hierarchical {
    fn nodes(&self) -> u32 {
        self.nodes
    }

    fn expected_edges(&self) -> f64 {
        let pairs = f64::from(self.nodes) * f64::from(self.nodes.saturating_sub(1)) / 2.0;
        pairs * self.law.mean() * self.law.mean()
    }

    fn forecast(&self) -> Forecast {
        let nodes = f64::from(self.nodes);
        let classes =
            self.law.quadrature().map(|(mass, theta)| (nodes * mass, theta * self.law.mean()));
        Forecast::new(self, &classes.collect::<Vec<_>>())
    }

    fn plan(&self, seed: u64, monitor: &dyn Monitor) -> Result<Plan> {
        Plan::new(self.law.draw(self.nodes, seed, monitor)?, seed, monitor)
    }
}
