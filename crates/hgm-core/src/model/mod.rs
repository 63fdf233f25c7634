//! Models: each gives a [`Plan`] for a seed, and says beforehand how large its graphs are.

mod block_model;
mod chung_lu;
mod erdos_renyi;
mod expectation;
mod forecast;
mod hierarchical;
mod theta;
mod weights;

pub use block_model::BlockModel;
pub use erdos_renyi::ErdosRenyi;
pub use expectation::Expectation;
pub use forecast::Forecast;
pub use hierarchical::Hierarchical;
pub use theta::Theta;
pub use weights::Weights;

use crate::numbers::pairs;
use crate::{Monitor, Plan, Result};

/// Nodes summed by one task. Fixed, so that sums do not depend on the thread count.
const CHUNK: usize = 1 << 14;

/// A random-graph model with independent pairs that a [`Plan`] can express.
pub trait Model: Sync {
    /// The number of nodes.
    fn nodes(&self) -> u32;

    /// The expected number of edges, over all that the model draws.
    fn expected_edges(&self) -> f64;

    /// What a graph will look like, worked out without drawing anything.
    fn forecast(&self) -> Forecast;

    /// The sizes of the communities, which hold consecutive nodes, if the model has any.
    fn block_sizes(&self) -> Option<&[u32]> {
        None
    }

    /// Whether nodes have a second weight, for the edges between blocks.
    fn has_outside_weights(&self) -> bool {
        false
    }

    /// Draws what the model leaves to chance, such as θ, and builds the tables.
    fn plan(&self, seed: u64, monitor: &dyn Monitor) -> Result<Plan>;
}
