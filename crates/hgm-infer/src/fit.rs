//! The two estimators side by side.

use std::fmt;

use hgm_core::theory::{Estimate, MomentFailure, moment_estimate};
use hgm_core::{Error, Hierarchical, Result};

use crate::likelihood::{Degrees, Likelihood};
use crate::newton::{Optimum, Vector, clamp_alpha, inverse, maximise};

/// The α that stands for the Erdős–Rényi limit.
const LIMIT_ALPHA: f64 = 1e9;

/// Why an estimator has no answer. It displays as plain words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// There are fewer than three nodes.
    TooFewNodes,
    /// There is no edge.
    Empty,
    /// Every pair is joined.
    Complete,
    /// Degrees vary no more than in an Erdős–Rényi graph.
    TooEven,
    /// Degrees vary more than θ in [0, 1] allows.
    TooUneven,
    /// The likelihood rises as θ is pushed to 0 or 1.
    TwoPoint,
    /// The likelihood rises as the unseen isolated nodes grow without bound.
    UnseenUnbounded,
}

impl Failure {
    /// A short name, for programs.
    pub fn name(self) -> &'static str {
        [
            "too_few_nodes",
            "empty",
            "complete",
            "erdos_renyi_limit",
            "too_heterogeneous",
            "two_point_limit",
            "unseen_unbounded",
        ][self as usize]
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooFewNodes => "fewer than three nodes can't show how degrees vary",
            Self::Empty => "there are no edges, which says only that θ is near 0",
            Self::Complete => "every pair is joined, which says only that θ is near 1",
            Self::TooEven => "degrees vary no more than in an Erdős–Rényi graph, where all nodes have one θ",
            Self::TooUneven => "degrees vary more than any θ in [0, 1] allows",
            Self::TwoPoint => "the best fit puts θ at 0 or 1, as for a clique beside isolated nodes",
            Self::UnseenUnbounded => "degrees are so uneven that the best fit has α near 0 and no limit to the unseen isolated nodes",
        })
    }
}

impl From<MomentFailure> for Failure {
    fn from(failure: MomentFailure) -> Self {
        match failure {
            MomentFailure::TooFewNodes => Self::TooFewNodes,
            MomentFailure::Empty => Self::Empty,
            MomentFailure::Complete => Self::Complete,
            MomentFailure::TooEven => Self::TooEven,
            MomentFailure::TooUneven => Self::TooUneven,
        }
    }
}

/// The hierarchical model, fitted to a network's degrees.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The degrees that were fitted.
    pub degrees: Degrees,
    /// The paper's estimator, on the nodes seen.
    pub moments: Result<Estimate, Failure>,
    /// The degree likelihood. If isolated nodes can't be seen, it conditions on a degree of at
    /// least 1.
    pub likelihood: Result<Estimate, Failure>,
    /// The nodes in all, unseen ones included.
    pub nodes: u32,
    /// After [`Failure::UnseenUnbounded`], the fit if there are no unseen nodes at all.
    pub without_unseen: Option<Box<Fit>>,
    /// ln α and ln β where the search ended, also in a limit.
    pub(crate) at: Option<Vector>,
}

impl Fit {
    /// Fits both estimators. The time depends on the largest degree, not on the number of nodes.
    pub fn of(degrees: Degrees) -> Result<Self> {
        let counts = degrees.counts();
        let (seen, edges) = (counts.nodes(), counts.edges());
        let moments = if edges == 0.0 && !degrees.is_complete() {
            Err(MomentFailure::Empty)
        } else {
            moment_estimate(seen, edges, counts.wedges() as f64)
        };
        let moments = moments.map_err(Failure::from);
        let mut fit = Self {
            degrees,
            moments,
            likelihood: moments,
            nodes: seen,
            without_unseen: None,
            at: None,
        };
        if matches!(moments, Err(Failure::TooFewNodes | Failure::Empty | Failure::Complete)) {
            return Ok(fit);
        }
        let s = fit.likelihood_at_nodes().scale();
        let mut at =
            moments.map_or([1.0, (1.0 - s) / s], |estimate| estimate.values()).map(f64::ln);
        at = clamp_alpha(at, -3.0, 6.0);

        // The unseen nodes change the density, which changes the fit a little, and so on.
        for _ in 0..100 {
            let likelihood = fit.likelihood_at_nodes();
            let s = likelihood.scale();
            let limit = [LIMIT_ALPHA.ln(), (LIMIT_ALPHA * (1.0 - s) / s).ln()];
            let optimum = if moments == Err(Failure::TooEven) && fit.degrees.is_complete() {
                Optimum::Rising(limit)
            } else {
                maximise(|at| likelihood.at(at), at)?
            };
            let (outcome, end) = match optimum {
                Optimum::Interior(at, curvature) => (
                    Ok(Estimate {
                        alpha: at[0].exp(),
                        beta: at[1].exp(),
                        covariance: inverse(curvature),
                    }),
                    at,
                ),
                Optimum::Rising(_) => (Err(Failure::TooEven), limit),
                Optimum::Falling(at) if fit.degrees.is_complete() || at[1] < at[0] + 2.0 => {
                    (Err(Failure::TwoPoint), at)
                }
                Optimum::Falling(at) => (Err(Failure::UnseenUnbounded), at),
            };
            let share_seen = if fit.degrees.is_complete() {
                1.0
            } else {
                -likelihood.law(end)?.ln_pmf(0).exp_m1()
            };
            let nodes = if outcome == Err(Failure::TwoPoint) {
                seen.into()
            } else {
                (f64::from(seen) / share_seen).round()
            };
            if outcome == Err(Failure::UnseenUnbounded)
                || nodes > (1e3 * f64::from(seen)).min(u32::MAX.into())
            {
                let without_unseen = Self::of(Degrees::new(fit.degrees.counts().clone(), true)?)?;
                let failure = if outcome == Err(Failure::TooEven) {
                    Failure::TooEven
                } else {
                    Failure::UnseenUnbounded
                };
                return Ok(Self {
                    likelihood: Err(failure),
                    nodes: seen,
                    at: None,
                    without_unseen: Some(Box::new(without_unseen)),
                    ..fit
                });
            }
            (fit.likelihood, fit.at) = (outcome, Some(end));
            if (nodes - f64::from(fit.nodes)).abs() <= (1e-6 * nodes).floor() {
                break;
            }
            fit.nodes = nodes as u32;
            at = if outcome.is_ok() { end } else { at };
        }
        Ok(fit)
    }

    pub(crate) fn likelihood_at_nodes(&self) -> Likelihood<'_> {
        Likelihood { degrees: &self.degrees, nodes: self.nodes }
    }

    /// The fit that later results go by: [`Self::without_unseen`] if there is one, or else this.
    pub fn standing(&self) -> &Self {
        self.without_unseen.as_deref().unwrap_or(self)
    }

    /// The standing fit, and where its search ended.
    pub(crate) fn usable(&self, parameter: &'static str) -> Result<(&Self, Vector)> {
        let fit = self.standing();
        let reason = || fit.likelihood.err().map(|failure| failure.to_string()).unwrap_or_default();
        fit.at.map(|at| (fit, at)).ok_or_else(|| {
            Error::Unanswerable(format!("{parameter} has no fit to go by: {}", reason()))
        })
    }

    /// The isolated nodes that are estimated to be missing.
    pub fn unseen(&self) -> u32 {
        self.nodes - self.degrees.counts().nodes()
    }

    /// The share of pairs that are joined, unseen nodes included. This is p for Erdős–Rényi.
    pub fn density(&self) -> Option<f64> {
        (self.nodes > 1).then(|| {
            2.0 * self.degrees.counts().edges() / f64::from(self.nodes) / f64::from(self.nodes - 1)
        })
    }

    /// The fitted model, or the nearest to its limit.
    pub fn model(&self) -> Result<Hierarchical> {
        let (fit, at) = self.usable("the network")?;
        Hierarchical::new(fit.nodes, at[0].exp(), at[1].exp())
    }

    /// The fitted chance of each degree, among the nodes that can be seen, if there is a fit.
    pub fn pmf(&self) -> Result<Option<Vec<f64>>> {
        self.usable("the network")
            .ok()
            .map(|(fit, at)| fit.likelihood_at_nodes().pmf(at))
            .transpose()
    }
}
