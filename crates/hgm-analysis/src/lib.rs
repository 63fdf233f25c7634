//! Measurements of a given graph.
//!
//! ```
//! use hgm_core::Graph;
//!
//! let (graph, _) = Graph::from_pairs(5, vec![vec![[0, 1], [1, 2], [2, 0], [2, 3]]], false)?;
//! let stats = hgm_analysis::Stats::of(&graph)?;
//! assert_eq!((stats.components, stats.wedges, stats.triangles), (2, 5, 1));
//! # Ok::<(), hgm_core::Error>(())
//! ```

mod components;
mod cycles;
mod degrees;
mod mixing;
mod stats;
mod triangles;

pub use components::Components;
pub use cycles::four_cycles;
pub use degrees::DegreeCounts;
pub use mixing::Mixing;
pub use stats::Stats;
pub use triangles::triangles;
