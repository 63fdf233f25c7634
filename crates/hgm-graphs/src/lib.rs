//! Exact, fast random graphs on CPU and GPU. This is the one crate that a Rust user adds.
//!
//! ```
//! use hgm_graphs::{Backend, Hierarchical};
//!
//! let model = Hierarchical::with_mean_degree(10_000, 2.0, 16.0)?;
//! let graph = hgm_graphs::sample(&model, 1, Backend::Auto)?;
//! assert!(graph.edges().abs_diff(80_000) < 5_000);
//! let adjacency = graph.into_sprs();
//! # Ok::<(), hgm_graphs::Error>(())
//! ```
//!
//! The [`generators`] are the models that only a CPU runs, and are sampled in the same way.
//!
//! ```
//! use hgm_graphs::{Backend, generators::Graphon};
//!
//! let model = Graphon::from_fn(10_000, 0.01, |u, v| 0.01 * u * v)?;
//! assert!(hgm_graphs::sample(&model, 1, Backend::Auto)?.edges().abs_diff(125_000) < 8_000);
//! # Ok::<(), hgm_graphs::Error>(())
//! ```
//!
//! A [`Job`] streams a graph to files instead, in O(n) memory. For anything else, take a
//! [`Model`]'s [`Plan`] to a [`Sampler`] with your own [`Sink`]. Work runs in the current rayon
//! pool, and the thread count never changes a graph.

mod any_model;
mod backend;
#[cfg(feature = "gpu")]
pub mod bench;
pub mod figures;
mod files;
pub mod fitted;
mod job;
mod launcher;
pub mod measures;
pub mod terms;

pub use any_model::{AnyModel, AsModel};
pub use backend::{Backend, Engine, Need};
pub use files::{GraphOutput, write_file};
pub use hgm_analysis as analysis;
pub use hgm_core::memory::Bytes;
pub use hgm_core::stream::VERSION as STREAM_VERSION;
pub use hgm_core::{
    Beta, BlockModel, Blocks, ErdosRenyi, Error as SampleError, Expectation, Forecast, Graph,
    Hierarchical, Law, Model, Monitor, Plan, Rows, Rule, Sampler, Shard, Sink, Theta, Weights, law,
    plan, simd, theory,
};
pub use hgm_cpu::Cpu;
pub use hgm_cpu::generators;
pub use hgm_ergm as ergm;
#[cfg(feature = "gpu")]
pub use hgm_gpu as gpu;
pub use hgm_infer as infer;
pub use hgm_io as io;
pub use hgm_io::{Error, Result};
pub use hgm_plot as plot;
pub use job::{Estimate, Job, Sampled, Summary};
pub use launcher::shard_from_launcher;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

/// Samples a graph of a [`Model`] or a [`Generator`](generators::Generator) into memory. One that
/// is not expected to fit is refused at once.
pub fn sample<Kind: ?Sized>(
    model: &(impl AsModel<Kind> + ?Sized),
    seed: u64,
    backend: Backend,
) -> Result<Graph> {
    let model = model.as_model();
    model.check(backend, Shard::WHOLE)?;
    let edges = model.expected_edges();
    io::room::require_memory(
        model.memory() + hgm_core::sink::Csr::memory(model.nodes(), edges),
        &describe_job(edges),
    )?;
    Ok(match model {
        AnyModel::Planned(model) => {
            let plan = model.plan(seed, &())?;
            backend.open(&plan, plan.rows(), Need::Edges)?.sampler().graph(&plan, &())?
        }
        AnyModel::Generated(model) => model.graph(seed, &())?,
    })
}

/// A seed from the operating system. It is below 2⁵³, so that every JSON reader keeps it exact.
pub fn random_seed() -> Result<u64> {
    use rand::TryRng;
    let seed = rand::rngs::SysRng
        .try_next_u64()
        .map_err(|error| SampleError::Io(std::io::Error::other(error)))?;
    Ok(seed >> 11)
}

/// About the bytes of a plan: θ and one table. Bands for hubs can double that.
fn plan_memory(nodes: u32) -> f64 {
    12.0 * f64::from(nodes)
}

fn describe_job(edges: f64) -> String {
    format!("this job of about {edges:.2e} edges")
}
