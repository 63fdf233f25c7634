//! How good the estimators are, by simulation.

use hgm_core::theory::Estimate;
use hgm_core::{Beta, Error, Hierarchical, Law, Model, Monitor, Result, Sampler};
use hgm_cpu::Cpu;
use rayon::prelude::*;

use crate::cancelling::Cancelling;
use crate::{Degrees, Em, Fit, mean_and_variance, replicate_seed};

/// A way to estimate α and β.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimator {
    /// The method of moments.
    Moments,
    /// The degree likelihood.
    Likelihood,
    /// The variational EM.
    Em,
}

impl Estimator {
    /// Its name.
    pub fn name(self) -> &'static str {
        ["moments", "likelihood", "em"][self as usize]
    }
}

/// How one estimator does on one parameter, over the replicates where it has an answer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Performance {
    /// The mean estimate.
    pub mean: f64,
    /// That mean less the truth.
    pub bias: f64,
    /// The root mean square error.
    pub rmse: f64,
    /// The skewness.
    pub skew: f64,
    /// The bias of the logarithm.
    pub log_bias: f64,
    /// The root mean square error of the logarithm.
    pub log_rmse: f64,
    /// The skewness of the logarithm.
    pub log_skew: f64,
    /// The share of 95% intervals that hold the truth.
    pub coverage: f64,
}

/// One estimator's results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The estimator.
    pub estimator: Estimator,
    /// Its answers.
    pub estimates: Vec<Estimate>,
    /// The share of replicates where it had none.
    pub failure_rate: f64,
    /// For α and for β, if there are at least two answers.
    pub performance: Option<[Performance; 2]>,
}

/// Estimators tried on graphs from one model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    /// The model.
    pub model: Hierarchical,
    /// Its law.
    pub law: Beta,
    /// The moments, the likelihood, and the EM if it was asked for.
    pub outcomes: Vec<Outcome>,
}

impl Study {
    /// Samples and fits `replicates` graphs. `monitor` advances by the nodes of each.
    pub fn run(
        model: Hierarchical,
        replicates: u32,
        with_em: bool,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        if replicates < 2 {
            return Err(Error::parameter("replicates", replicates, "at least 2"));
        }
        let &Law::Beta(law) = model.law() else {
            return Err(Error::parameter("latent", model.law().family(), "beta for a study"));
        };
        let part = &Cancelling(monitor);
        let replicate = |index: u32| {
            monitor.check()?;
            let plan = model.plan(replicate_seed(seed, index), part)?;
            let graph = with_em.then(|| Cpu::new().graph(&plan, part)).transpose()?;
            let degrees = graph.as_ref().map_or_else(
                || Cpu::new().degrees(&plan, part),
                |graph| Ok(graph.degrees().collect()),
            )?;
            let fit = Fit::of(Degrees::new(degrees.into_iter().collect(), true)?, monitor)?;
            let em = graph.map(|graph| Em::run(&graph, &fit, monitor)).transpose()?;
            monitor.advance(model.nodes().into());
            Ok([fit.moments.ok(), fit.likelihood.ok(), em.and_then(|em| em.estimate)])
        };
        let all: Result<Vec<_>> = if model.nodes() < 1 << 20 {
            (0..replicates).into_par_iter().map(replicate).collect()
        } else {
            (0..replicates).map(replicate).collect()
        };
        let (all, truth) = (all?, [law.alpha(), law.beta()]);
        let outcome = |estimator: Estimator| {
            let estimates: Vec<_> =
                all.iter().filter_map(|answers| answers[estimator as usize]).collect();
            let performance = (estimates.len() > 1).then(|| {
                [0, 1].map(|parameter| performance(&estimates, parameter, truth[parameter]))
            });
            Outcome {
                estimator,
                failure_rate: 1.0 - estimates.len() as f64 / f64::from(replicates),
                estimates,
                performance,
            }
        };
        let estimators = [Estimator::Moments, Estimator::Likelihood]
            .into_iter()
            .chain(with_em.then_some(Estimator::Em));
        Ok(Self { model, law, outcomes: estimators.map(outcome).collect() })
    }
}

fn performance(estimates: &[Estimate], parameter: usize, truth: f64) -> Performance {
    let count = estimates.len() as f64;
    let errors = |scale: fn(f64) -> f64| {
        let errors =
            estimates.iter().map(|estimate| scale(estimate.values()[parameter]) - scale(truth));
        let (bias, variance) = mean_and_variance(errors.clone());
        let skew = errors.clone().map(|error| (error - bias).powi(3)).sum::<f64>()
            / count
            / variance.powf(1.5).max(1e-300);
        (bias, (errors.map(|error| error * error).sum::<f64>() / count).sqrt(), skew)
    };
    let ((bias, rmse, skew), (log_bias, log_rmse, log_skew)) =
        (errors(|value| value), errors(f64::ln));
    let covering = estimates
        .iter()
        .map(|estimate| estimate.intervals()[parameter])
        .filter(|[low, high]| (low..=high).contains(&&truth));
    Performance {
        mean: truth + bias,
        bias,
        rmse,
        skew,
        log_bias,
        log_rmse,
        log_skew,
        coverage: covering.count() as f64 / count,
    }
}
