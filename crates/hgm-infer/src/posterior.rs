//! A Bayesian posterior for α and β, from the degree likelihood.

use hgm_analysis::Diagnostics;
use hgm_core::rng::CounterRng;
use hgm_core::{Monitor, Result};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::Fit;
use crate::newton::Vector;

const CHAINS: u64 = 4;
const WARM_UP: usize = 1000;
const DRAWS: usize = 4000;

/// Draws from the posterior, under independent normal priors: ln α with mean 0 and standard
/// deviation 2.5, and ln(β/α) with mean 0 and standard deviation 10.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Posterior {
    /// α and β, chain by chain.
    pub chains: Vec<Vec<[f64; 2]>>,
    /// The medians of α and β.
    pub medians: [f64; 2],
    /// Their central 95% intervals.
    pub intervals: [[f64; 2]; 2],
    /// The split R-hat of their logarithms.
    pub r_hat: [f64; 2],
    /// The effective sample size of their logarithms.
    pub effective_size: [f64; 2],
}

impl Posterior {
    /// Runs four random-walk Metropolis chains from scattered starts.
    pub fn sample(fit: &Fit, seed: u64, monitor: &dyn Monitor) -> Result<Self> {
        fit.require_beta("a posterior")?;
        let (fit, at) = fit.usable("the network")?;
        let likelihood = fit.likelihood_at_nodes();
        // The chains move ln α and ln(β/α), which are nearly independent.
        let density = |[a, odds]: Vector| -> Result<f64> {
            let is_sane = a.abs() < 18.0 && odds.abs() < 25.0;
            Ok(if is_sane {
                likelihood.at([a, a + odds])?
                    - (a / 2.5).powi(2) / 2.0
                    - (odds / 10.0).powi(2) / 2.0
            } else {
                f64::NEG_INFINITY
            })
        };
        let guess = fit.likelihood.map_or([1.0, 0.1], |estimate| {
            let [[aa, ab], [_, bb]] = estimate.covariance;
            [aa, aa + bb - 2.0 * ab].map(|variance| variance.abs().sqrt().clamp(1e-6, 1.0))
        });
        let chain = |index| {
            let (mut rng, mut steps) =
                (CounterRng::new(seed, index), guess.map(|error| 2.4 * error));
            let centre = [at[0].clamp(-5.0, 5.0), at[1] - at[0]];
            let mut here = [0, 1].map(|axis| {
                centre[axis] + 2.0 * guess[axis] * rng.sample::<f64, _>(StandardNormal)
            });
            let (mut value, mut draws) = (density(here)?, Vec::new());
            for round in 0..WARM_UP + DRAWS {
                monitor.check()?;
                for axis in 0..2 {
                    let mut proposal = here;
                    proposal[axis] += steps[axis] * rng.sample::<f64, _>(StandardNormal);
                    let proposed = density(proposal)?;
                    let is_accepted = rng.random::<f64>().ln() < proposed - value;
                    (here, value) = if is_accepted { (proposal, proposed) } else { (here, value) };
                    if round < WARM_UP {
                        steps[axis] *= (0.05 * (f64::from(u8::from(is_accepted)) - 0.44)).exp();
                    }
                }
                draws
                    .extend((round >= WARM_UP).then(|| [here[0].exp(), (here[0] + here[1]).exp()]));
            }
            Ok(draws)
        };
        let chains: Vec<Vec<Vector>> =
            (0..CHAINS).into_par_iter().map(chain).collect::<Result<_>>()?;

        let quantiles = [0, 1].map(|axis| {
            let mut all: Vec<_> = chains.iter().flatten().map(|draw| draw[axis]).collect();
            all.sort_by(f64::total_cmp);
            [0.025, 0.5, 0.975].map(|share| all[(share * all.len() as f64) as usize])
        });
        let diagnostics = [0, 1].map(|axis| {
            let logs = |chain: &Vec<Vector>| chain.iter().map(|draw| draw[axis].ln()).collect();
            Diagnostics::of(&Vec::from_iter(chains.iter().map(logs)))
        });
        Ok(Self {
            medians: quantiles.map(|of| of[1]),
            intervals: quantiles.map(|of| [of[0], of[2]]),
            r_hat: diagnostics.map(|of| of.r_hat),
            effective_size: diagnostics.map(|of| of.effective_size),
            chains,
        })
    }

    /// Whether R-hat is below 1.02 and the effective sample size above 400, for both.
    pub fn has_converged(&self) -> bool {
        self.r_hat.iter().all(|&r_hat| r_hat < 1.02)
            && self.effective_size.iter().all(|&size| size > 400.0)
    }
}
