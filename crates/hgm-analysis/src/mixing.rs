//! How the degrees at the two ends of an edge go together.

use hgm_core::{Graph, Result};
use rayon::prelude::*;

/// Measures of the degrees at the ends of edges, ignoring directions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixing {
    /// Their correlation (Newman, 2002), unless they are all the same.
    pub assortativity: Option<f64>,
    /// The walks of three different edges, each counted once. A triangle holds three.
    pub three_walks: u128,
}

impl Mixing {
    /// Measures `graph`, in exact integers until the last step.
    pub fn of(graph: &Graph) -> Result<Self> {
        let graph = graph.undirected()?;
        let others: Vec<u32> = graph.degrees().map(|degree| degree.saturating_sub(1)).collect();
        let at = |node: u32| {
            let (own, degree) =
                (u128::from(others[node as usize]), graph.neighbours(node).len() as u128);
            let theirs: u64 =
                graph.listed(node).iter().map(|&other| u64::from(others[other as usize])).sum();
            [own * u128::from(theirs), degree * own, degree * own * own]
        };
        let sums = (0..graph.nodes()).into_par_iter().with_min_len(4096).map(at);
        let [products, sum, squares] =
            sums.reduce(|| [0; 3], |a, b| [a[0] + b[0], a[1] + b[1], a[2] + b[2]]);
        let ends = 2.0 * graph.edges() as f64;
        let square_of_mean = (sum as f64 / ends).powi(2);
        let (covariance, variance) =
            (2.0 * products as f64 / ends - square_of_mean, squares as f64 / ends - square_of_mean);
        Ok(Self {
            assortativity: (variance > 1e-12 * square_of_mean).then(|| covariance / variance),
            three_walks: products,
        })
    }
}
