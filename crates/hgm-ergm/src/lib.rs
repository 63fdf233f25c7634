//! Exponential random graph models: P(y) ∝ exp(θ · g(y)), for statistics g of the graph y.
//!
//! A [`Model`] is a formula, in statnet's words, on a set of [`Nodes`]. A [`Sampler`] draws graphs
//! from it, a [`Fit`] estimates θ, and [`Goodness`] sets a network beside graphs from its fit.
//! Work runs in the current rayon pool, and the thread count never changes a result.
//!
//! ```
//! use hgm_ergm::{Fit, FitOptions, Model, Nodes, SampleOptions, Sampler};
//!
//! let nodes = Nodes::new(100, false).with("team", (0..100).map(|node| Some(["a", "b"][node % 2])));
//! let model = Model::new("edges + nodematch('team') + gwesp(0.25, fixed=TRUE)", &nodes)?;
//! let sampler = Sampler::new(&model, &[-4.5, 1.0, 0.5], &SampleOptions::default(), 1)?;
//! let fit = Fit::of(&model, &sampler.graph(&())?, &FitOptions::default(), 1, &())?;
//! let team = &fit.terms[1];
//! assert!((team.estimate - 1.0).abs() < 3.0 * team.standard_error);
//! # Ok::<(), hgm_ergm::FitError>(())
//! ```

mod births;
mod chain;
mod changes;
mod classes;
mod draws;
mod dyad;
mod fit;
mod formula;
mod goodness;
mod linear;
mod list;
mod model;
mod nodes;
mod pairs;
mod picks;
mod sample;
mod state;
mod terms;
mod traps;

pub use draws::Draws;
pub use fit::{Coefficient, Fit, FitError, FitOptions, Method, Simulation};
pub use goodness::{Distribution, Goodness, Share};
pub use hgm_analysis::Diagnostics;
pub use model::{Model, TermSummary};
pub use nodes::Nodes;
pub use pairs::Restriction;
pub use picks::Proposal;
pub use sample::{Sample, SampleOptions, Sampler, Schedule};
pub use traps::Fitted;

/// The generator of chains and blocks: a counter gives each its address, and this is quicker.
type Rng = rand::rngs::Xoshiro256PlusPlus;

/// What a sequence of random numbers is for.
#[derive(Clone, Copy)]
enum Purpose {
    Chain = 1,
    Bridge,
    Pairs,
    Draw,
    Block,
    Effects,
}

/// The generator at `index` for one purpose.
fn rng(seed: u64, purpose: Purpose, index: u64) -> Rng {
    let position = (purpose as u64) << 56 | index;
    rand::SeedableRng::from_rng(&mut hgm_core::rng::CounterRng::new(seed, position))
}

/// A whole number below `bound`, uniform to a relative `bound` / 2⁶⁴.
#[inline]
fn below(rng: &mut Rng, bound: u64) -> u64 {
    scaled(rand::Rng::next_u64(rng), bound)
}

/// The same, from bits that have been drawn.
#[inline]
fn scaled(bits: u64, bound: u64) -> u64 {
    ((u128::from(bits) * u128::from(bound)) >> 64) as u64
}

/// `a`, `a and b`, or `a, b and c`. A long list is cut short.
fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 40;
    let mut items: Vec<_> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > MOST {
        let more = items.split_off(MOST - 1).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
