//! The Beta law of the additive block model, θᵢθⱼ + Pₖₗ.
//!
//! The density of two blocks is m² + Pₖₗ, for the mean m of θ, so the counts can't tell the two
//! apart. The degrees can: each is Binomial(n − 1, mθ + c), where c is what P adds in its block.
//! Their spread gives m times the deviation of θ, and their skew gives m.

use hgm_core::theory::Mixture;
use hgm_core::{Beta, Monitor, Result};
use rayon::prelude::*;

use super::BlockFit;
use crate::newton::{Optimum, Vector, maximise};

/// The law of largest degree likelihood, given a fit whose P still holds the densities. There is
/// none if the degrees are as even as in a stochastic block model, or no edge joins two blocks.
pub(super) fn law(fit: &BlockFit, monitor: &dyn Monitor) -> Result<Option<Beta>> {
    let others = fit.labels.len() as u32 - 1;
    let blocks: Vec<_> = fit.degrees.iter().filter(|degrees| degrees.nodes() > 0).collect();
    // P can't be negative, so m² is at most the density within blocks, between them, and of each.
    let of_blocks = blocks.iter().map(|degrees| degrees.mean() / f64::from(others));
    let most = of_blocks
        .chain([true, false].map(|is_within| density(fit, is_within)))
        .fold(0.999, f64::min);
    if most <= 0.0 || others < 2 {
        return Ok(None);
    }

    // The coordinates are ln α, and that plus the log-odds of the share of `most` that P has.
    let law = |at: Vector| {
        let (alpha, mean) = (at[0].exp(), (most / (1.0 + (at[1] - at[0]).min(20.0).exp())).sqrt());
        Beta::new(alpha, alpha * (1.0 - mean) / mean)
    };
    // The binomials of low degrees are wide, and need fewer of the law's points.
    let largest = blocks.iter().map(|degrees| degrees.largest()).max().unwrap_or(1);
    let stride = (120.0 / f64::from(largest).sqrt()).clamp(1.0, 12.0) as usize;
    // A dense block makes degrees less noisy than Binomial(n − 1, ·), and so does fitting each
    // block's mean. Fewer trials of a larger chance have the same mean and that noise.
    let trials = |k: usize| {
        let (degrees, size) = (&fit.degrees[k], f64::from(fit.sizes[k]));
        let noise = (0..fit.sizes.len()).map(|l| {
            let p = fit.probabilities[k][l];
            (f64::from(fit.sizes[l]) - f64::from(k == l)) * p * (1.0 - p)
        });
        let share = 1.0 - noise.sum::<f64>() * (1.0 - 1.0 / size) / degrees.mean();
        ((degrees.mean() / share) as u32).max(degrees.largest().saturating_mul(3) / 2).min(others)
    };
    let trials: Vec<_> = (0..fit.sizes.len()).filter(|&k| fit.sizes[k] > 0).map(trials).collect();
    let likelihood = |at: Vector| {
        let law = law(at)?;
        let (mean, points) = (law.mean(), law.points(stride));
        let of_block = blocks.par_iter().zip(&trials).map(|(degrees, &trials)| {
            let times = f64::from(others) / f64::from(trials);
            let added = (degrees.mean() / f64::from(others) - mean * mean).max(0.0);
            let mixture = Mixture::on(&points, trials, degrees.largest(), |theta| {
                times * (mean * theta + added)
            });
            degrees
                .iter()
                .map(|(degree, nodes)| f64::from(nodes) * mixture.ln_pmf(degree))
                .sum::<f64>()
        });
        Ok(of_block.collect::<Vec<_>>().into_iter().sum::<f64>())
    };
    let (Optimum::Interior(at, _) | Optimum::Rising(at) | Optimum::Falling(at)) =
        maximise(likelihood, [0.0; 2], monitor)?;
    // θ that explain next to nothing are left out.
    (likelihood(at)? > likelihood([11.0, 31.0])? + 1.0).then(|| law(at)).transpose()
}

/// Turns the densities into P.
///
/// They are first moved towards their mean, within blocks and between, until their spread is
/// without its noise. Otherwise every density that fell below m² by chance would add edges.
pub(super) fn take_out(law: Beta, fit: &mut BlockFit) {
    for is_within in [true, false] {
        let (mean, cells) = (density(fit, is_within), entries(fit.sizes.len(), is_within));
        let spread: f64 = cells
            .clone()
            .map(|(k, l)| fit.pairs(k, l) * (fit.probabilities[k][l] - mean).powi(2))
            .sum();
        let noise = mean * (1.0 - mean) * (cells.clone().count() as f64 - 1.0);
        let signal = (1.0 - noise / spread).max(0.0).sqrt().min(1.0);
        for (k, l) in cells {
            let entry =
                (mean + signal * (fit.probabilities[k][l] - mean) - law.mean().powi(2)).max(0.0);
            (fit.probabilities[k][l], fit.probabilities[l][k]) = (entry, entry);
        }
    }
}

/// The entries on the diagonal, or those below it.
fn entries(blocks: usize, is_within: bool) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..blocks).flat_map(move |k| if is_within { k..k + 1 } else { 0..k }.map(move |l| (k, l)))
}

/// The share of the pairs within blocks, or between them, that are edges.
fn density(fit: &BlockFit, is_within: bool) -> f64 {
    let add = |[edges, pairs]: [f64; 2], (k, l): (usize, usize)| {
        [edges + fit.edges[k][l] as f64, pairs + fit.pairs(k, l)]
    };
    let [edges, pairs] = entries(fit.sizes.len(), is_within).fold([0.0; 2], add);
    if pairs > 0.0 { edges / pairs } else { 1.0 }
}
