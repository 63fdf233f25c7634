//! The mathematics of hgm: models, the plan that both backends read, and the [`Sampler`] trait.
//!
//! Data flows one way: a [`Model`] and a seed give a [`Plan`]; a [`Sampler`] turns the plan into
//! blocks of [`Rows`]; a [`Sink`] keeps, writes or counts them. Everything that decides a seeded
//! graph's bytes is in [`stream`]. Most users want the `hgm-graphs` crate instead.

mod assembler;
pub mod bits;
mod blocks;
pub mod delivery;
mod error;
mod graph;
pub mod law;
mod math;
pub mod memory;
mod model;
pub mod numbers;
mod picked;
pub mod plan;
mod reference;
pub mod rng;
mod rows;
mod sampler;
mod shard;
pub mod simd;
pub mod sink;
pub mod stream;
mod symmetric;
pub mod theory;

pub use assembler::{Assembler, Runs};
pub use blocks::{Blocks, Rule};
pub use error::{Error, Result};
pub use graph::{Graph, Pair, Redundant};
pub use law::{Beta, Law};
pub use model::{
    BlockModel, ErdosRenyi, Expectation, Forecast, Hierarchical, Model, Theta, Weights,
};
pub use plan::Plan;
pub use reference::Reference;
pub use rows::Rows;
pub use sampler::{Monitor, Sampler};
pub use shard::Shard;
pub use sink::Sink;
pub use symmetric::Symmetric;

const _: () = assert!(cfg!(target_endian = "little"), "hgm reads words as little-endian bytes");
