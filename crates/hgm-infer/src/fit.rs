//! The hierarchical model, fitted by the moments and by the degree likelihood.

use std::sync::OnceLock;

use hgm_core::law::Family;
use hgm_core::theory::{Estimate, MomentFailure, moment_estimate};
use hgm_core::{Error, Monitor, Result};

use crate::Failure;
use crate::coordinates::Candidates;
use crate::likelihood::{Degrees, Likelihood, information};
use crate::newton::{Matrix, Optimum, Vector, clamp_alpha, inverse, maximise};

/// The α that stands for the Erdős–Rényi limit.
const LIMIT_ALPHA: f64 = 1e9;

/// The hierarchical model, fitted to a network's degrees.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The degrees that were fitted.
    pub degrees: Degrees,
    /// The paper's estimator of α and β, on the nodes seen.
    pub moments: Result<Estimate, Failure>,
    /// The degree likelihood's α and β. If isolated nodes can't be seen, it conditions on a degree
    /// of at least 1. For other laws, see [`Self::parameters`].
    pub likelihood: Result<Estimate, Failure>,
    /// The logarithm of that likelihood at its peak, or at its limit.
    pub log_likelihood: Option<f64>,
    /// The nodes in all, unseen ones included.
    pub nodes: u32,
    /// After [`Failure::UnseenUnbounded`], the fit if there are no unseen nodes at all.
    pub without_unseen: Option<Box<Fit>>,
    pub(crate) candidates: Candidates,
    /// The coordinates where the search ended, also in a limit.
    pub(crate) at: Option<Vector>,
    /// Their covariance, unless they are a limit.
    pub(crate) peak: Result<Matrix, Failure>,
    pmf: OnceLock<Vec<f64>>,
}

impl Fit {
    /// Fits the Beta law by both estimators. The time depends on the largest degree, not on the
    /// number of nodes.
    pub fn of(degrees: Degrees, monitor: &dyn Monitor) -> Result<Self> {
        Self::among(degrees, Candidates::default(), monitor)
    }

    pub(crate) fn among(
        degrees: Degrees,
        candidates: Candidates,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let mut fit = Self::search(degrees, candidates, monitor)?;
        fit.log_likelihood = fit.at.map(|at| fit.likelihood_at_nodes().at(at)).transpose()?;
        let [alpha, beta] = fit.at.unwrap_or_default().map(f64::exp);
        fit.likelihood = fit.peak.map(|covariance| Estimate { alpha, beta, covariance });
        if candidates.family != Family::Beta {
            (fit.moments, fit.likelihood) = (Err(Failure::OtherLaw), Err(Failure::OtherLaw));
            fit.peak = fit
                .peak
                .map_err(|why| if why == Failure::TwoPoint { Failure::BeyondLaw } else { why });
        }
        Ok(fit)
    }

    fn search(degrees: Degrees, candidates: Candidates, monitor: &dyn Monitor) -> Result<Self> {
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
            log_likelihood: None,
            candidates,
            at: None,
            peak: moments.map(|estimate| estimate.covariance),
            pmf: OnceLock::new(),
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
            let optimum = if candidates.is_even
                || (moments == Err(Failure::TooEven) && fit.degrees.is_complete())
            {
                Optimum::Rising(limit)
            } else {
                maximise(|at| likelihood.at(at), at, monitor)?
            };
            let (outcome, end) = match optimum {
                Optimum::Interior(at, curvature) => (Ok(inverse(curvature)), at),
                // A uniform law that starts at 0 is an ordinary one.
                Optimum::Falling(at) if candidates.family == Family::Uniform => {
                    (Ok(fit.expected_covariance(at)?), clamp_alpha(at, -60.0, -60.0))
                }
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
                let without_unseen = Self::among(
                    Degrees::new(fit.degrees.counts().clone(), true)?,
                    candidates,
                    monitor,
                )?;
                let failure = if outcome == Err(Failure::TooEven) {
                    Failure::TooEven
                } else {
                    Failure::UnseenUnbounded
                };
                return Ok(Self {
                    peak: Err(failure),
                    nodes: seen,
                    at: None,
                    without_unseen: Some(Box::new(without_unseen)),
                    ..fit
                });
            }
            (fit.peak, fit.at) = (outcome, Some(end));
            if (nodes - f64::from(fit.nodes)).abs() <= (1e-6 * nodes).floor() {
                break;
            }
            fit.nodes = nodes as u32;
            at = if outcome.is_ok() { fit.clear_of_boundary(end) } else { at };
        }
        Ok(fit)
    }

    /// Coordinates near `at` where the law still changes with both: a uniform law's low end is
    /// moved off 0.
    pub(crate) fn clear_of_boundary(&self, at: Vector) -> Vector {
        if self.candidates.family == Family::Uniform && at[0] < -50.0 {
            clamp_alpha(at, -4.0, -4.0)
        } else {
            at
        }
    }

    /// The covariance at the boundary of the uniform laws, from the expected information.
    fn expected_covariance(&self, at: Vector) -> Result<Matrix> {
        let (likelihood, at) = (self.likelihood_at_nodes(), clamp_alpha(at, -4.0, -4.0));
        let pmf = likelihood.pmf(at)?;
        let scores = likelihood.scores(at, pmf.len())?;
        let scores: Vec<_> = scores.iter().map(|[both, second]| [both - second, *second]).collect();
        Ok(inverse(information(&pmf, &scores, self.degrees.counts().nodes())))
    }

    /// An error unless the Beta law was fitted. `what` needs that.
    pub(crate) fn require_beta(&self, what: &str) -> Result<()> {
        match self.candidates.family {
            Family::Beta => Ok(()),
            other => Err(Error::parameter("latent", other, format!("beta for {what}"))),
        }
    }

    pub(crate) fn likelihood_at_nodes(&self) -> Likelihood<'_> {
        Likelihood::new(&self.degrees, self.nodes, self.candidates)
    }

    /// The fit that later results go by: [`Self::without_unseen`] if there is one, or else this.
    pub fn standing(&self) -> &Self {
        self.without_unseen.as_deref().unwrap_or(self)
    }

    /// The standing fit, and where its search ended.
    pub(crate) fn usable(&self, parameter: &'static str) -> Result<(&Self, Vector)> {
        let fit = self.standing();
        let reason = || fit.peak.err().map(|failure| failure.to_string()).unwrap_or_default();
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

    /// The 95% interval of [`density`](Self::density), if the model is Erdős–Rényi.
    pub fn density_interval(&self) -> [f64; 2] {
        let nodes = f64::from(self.nodes);
        crate::proportion_interval(self.degrees.counts().edges(), nodes * (nodes - 1.0) / 2.0)
    }

    /// Why the likelihood has no estimate, if it has none.
    pub fn failure(&self) -> Option<Failure> {
        self.peak.err()
    }

    /// The fitted chance of each degree, among the nodes that can be seen, if there is a fit.
    pub fn pmf(&self) -> Result<Option<&[f64]>> {
        if let (None, Ok((fit, at))) = (self.pmf.get(), self.usable("the network")) {
            let _ = self.pmf.set(fit.likelihood_at_nodes().pmf(at)?);
        }
        Ok(self.pmf.get().map(Vec::as_slice))
    }
}
