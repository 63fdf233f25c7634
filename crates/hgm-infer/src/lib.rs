//! Fits the hierarchical model to a network, and says whether it fits.
//!
//! ```
//! use hgm_core::{Hierarchical, Model, Sampler};
//! use hgm_infer::{Degrees, Fit};
//!
//! let plan = Hierarchical::new(2000, 2.0, 20.0)?.plan(1, &())?;
//! let degrees = hgm_cpu::Cpu::new().degrees(&plan, &())?;
//! let fit = Fit::of(Degrees::new(degrees.into_iter().collect(), true)?, &())?;
//! assert!((fit.likelihood.unwrap().alpha - 2.0).abs() < 0.4);
//! # Ok::<(), hgm_core::Error>(())
//! ```

mod blocks;
mod cancelling;
mod check;
pub mod communities;
mod compare;
mod coordinates;
mod deconvolve;
mod em;
mod failure;
mod fit;
mod latent;
mod law_fit;
mod like;
mod likelihood;
mod misfit;
mod newton;
mod posterior;
mod study;

pub use blocks::{BlockFit, BlockKind};
pub use check::{Check, GraphletTest, Statistic};
pub use compare::Comparison;
pub use em::Em;
pub use failure::Failure;
pub use fit::Fit;
pub use hgm_core::theory::Estimate;
pub use latent::Latent;
pub use law_fit::Parameter;
pub use like::{Likeness, LookAlike};
pub use likelihood::Degrees;
pub use misfit::Misfit;
pub use posterior::Posterior;
pub use study::{Estimator, Outcome, Performance, Study};

/// The seed of one replicate.
fn replicate_seed(seed: u64, replicate: u32) -> u64 {
    rand::RngExt::random(&mut hgm_core::rng::CounterRng::new(seed, replicate.into()))
}

/// The chance that a standard normal exceeds `z`.
fn normal_tail(z: f64) -> f64 {
    libm::erfc(z / std::f64::consts::SQRT_2) / 2.0
}

/// Wilson's 95% interval for a chance, from `hits` in `trials`.
fn proportion_interval(hits: f64, trials: f64) -> [f64; 2] {
    let square = hgm_core::theory::Z_95.powi(2);
    let reach = (square * (hits * (1.0 - hits / trials.max(1.0)) + square / 4.0)).sqrt();
    [-reach, reach].map(|reach| ((hits + square / 2.0 + reach) / (trials + square)).clamp(0.0, 1.0))
}

/// The mean of `values`, and their variance about it with the divisor n − 1.
fn mean_and_variance(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0))
}
