//! Tests whether two networks share α and β.

use hgm_core::{Monitor, Result};

use crate::Fit;
use crate::likelihood::{information, total_score};
use crate::newton::{Matrix, Optimum, Vector, clamp_alpha, inverse, maximise, times};

/// A score test of one α and β for two networks of any sizes.
///
/// Both are fitted together. From there one scoring step estimates each alone, and the two
/// estimates are compared. Unlike comparing two separate fits, this works when one of those is
/// the Erdős–Rényi limit. It assumes that the model holds for each network.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The statistic, chi-square with two degrees of freedom if α and β are shared.
    pub statistic: f64,
    /// Its p-value.
    pub p_value: f64,
    /// α and β fitted to both, unless that fit is a limit.
    pub pooled: Option<[f64; 2]>,
}

impl Comparison {
    /// Compares two fitted networks.
    pub fn of(first: &Fit, second: &Fit, monitor: &dyn Monitor) -> Result<Self> {
        [first, second].into_iter().try_for_each(|fit| fit.require_beta("a comparison"))?;
        let (first, second) =
            (first.usable("the first network")?, second.usable("the second network")?);
        let both =
            |at| Ok(first.0.likelihood_at_nodes().at(at)? + second.0.likelihood_at_nodes().at(at)?);
        let [start, other] = [first.1, second.1].map(|at| clamp_alpha(at, -3.0, 4.0));
        let (at, pooled) = match maximise(
            both,
            [start[0].midpoint(other[0]), start[1].midpoint(other[1])],
            monitor,
        )? {
            Optimum::Interior(at, _) => (at, Some(at.map(f64::exp))),
            Optimum::Rising(at) | Optimum::Falling(at) => (at, None),
        };
        // Nearer to a limit, the slope along the ridge would be lost in rounding.
        let at = clamp_alpha(at, -8.0, 8.0);
        let ((step, covariance), (other_step, other_covariance)) =
            (scoring_step(first.0, at)?, scoring_step(second.0, at)?);
        let difference = [0, 1].map(|k| step[k] - other_step[k]);
        let weighted = times(
            inverse([0, 1].map(|i| [0, 1].map(|j| covariance[i][j] + other_covariance[i][j]))),
            difference,
        );
        let statistic =
            (weighted[0] * difference[0] + weighted[1] * difference[1]).abs().min(f64::MAX);
        Ok(Self { statistic, p_value: (-statistic / 2.0).exp(), pooled })
    }
}

/// How far one network would move ln α and ln(β/α) from `at`, and the covariance of that.
fn scoring_step(fit: &Fit, at: Vector) -> Result<(Vector, Matrix)> {
    let (likelihood, counts) = (fit.likelihood_at_nodes(), fit.degrees.counts());
    let pmf = likelihood.pmf(at)?;
    let scores = likelihood.scores(at, pmf.len().max(counts.counts().len()))?;
    let mut covariance = inverse(information(&pmf, &scores, counts.nodes()));
    let step = times(covariance, total_score(counts, &scores));
    // The likelihood takes the degrees as independent, which counts the chance in each edge twice.
    let s = likelihood.scale();
    let twice_counted = (1.0 - s * s) / (4.0 * counts.edges()) / (1.0 - s).powi(2);
    let unexplained = covariance[1][1] - covariance[0][1].powi(2) / covariance[0][0];
    covariance[1][1] -= twice_counted.min(unexplained / 2.0);
    Ok((step, covariance))
}
