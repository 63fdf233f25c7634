//! Measurements of a given graph.
//!
//! ```
//! use hgm_core::Graph;
//!
//! let (graph, _) = Graph::from_pairs(5, vec![vec![[0, 1], [1, 2], [2, 0], [2, 3]]], false)?;
//! let stats = hgm_analysis::Stats::of(&graph, &())?;
//! assert_eq!((stats.components, stats.wedges, stats.triangles), (2, 5, 1));
//! # Ok::<(), hgm_core::Error>(())
//! ```

pub mod centrality;
mod components;
mod cycles;
mod degrees;
mod derived;
mod diagnostics;
mod embedding;
mod harmonic;
mod linear;
mod mixing;
mod partition;
mod paths;
mod stats;
mod sweep;
mod triangles;
mod work;

pub use components::Components;
pub use cycles::{Cycles, four_cycles};
pub use degrees::DegreeCounts;
pub use derived::subgraph;
pub use diagnostics::Diagnostics;
pub use embedding::{Embedding, MOST_DIMENSIONS};
pub use harmonic::Propagation;
#[doc(hidden)]
pub use linear::dense::dot;
pub use linear::spectrum::{Accuracy, Eigenproblem, Matrix, Spectrum};
pub use mixing::Mixing;
pub use partition::{Group, Partition, Quality};
pub use paths::diameter;
pub use stats::Stats;
pub use sweep::{Cut, Locality};
pub use triangles::triangles;
