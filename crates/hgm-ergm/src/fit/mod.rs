//! Estimates a model's coefficients from one graph.

mod bridge;
mod curve;
mod exact;
mod newton;
mod p2;
mod pseudo;
mod search;
mod summary;

use hgm_core::{Error, Graph, Monitor};

use crate::changes::NEVER;

use crate::{Diagnostics, Draws, Model, Proposal, listed};

const MOST_COEFFICIENTS: usize = 4000;

/// How to fit. The defaults suit nearly every network.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FitOptions {
    /// Stops at the maximum of the pseudo-likelihood, which is quick, but biased and too sure of
    /// itself where dyads are dependent.
    pub pseudo_likelihood: bool,
    /// The number of chains. It is 4 by default.
    pub chains: u32,
    /// The Monte Carlo error to reach, as a share of each standard error. By default it is 0.03,
    /// less where that is quick, and up to 0.06 where that is slow.
    pub precision: Option<f64>,
    /// The proposals after which to give up. By default, 300 (m + 1500) / precision².
    pub max_proposals: Option<u64>,
    /// How pairs are proposed.
    pub proposal: Proposal,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self {
            pseudo_likelihood: false,
            chains: 4,
            precision: None,
            max_proposals: None,
            proposal: Proposal::default(),
        }
    }
}

/// Why there is no fit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// The likelihood has no maximum, since the network is extreme in some statistics.
    #[error("no finite estimate exists: {0}")]
    NoFiniteEstimate(String),
    /// Some statistics say the same as others, or nothing.
    #[error("the coefficients are not identified: {0}")]
    Unidentified(String),
    /// No coefficients give graphs like the network, except as a mixture of unlike ones.
    #[error("the model is degenerate: {0}")]
    Degenerate(String),
    /// The search ran out of time.
    #[error("the fit did not converge: {0}")]
    Unconverged(String),
    /// The input is wrong, or the work was cancelled.
    #[error(transparent)]
    Core(#[from] Error),
}

type Result<T, E = FitError> = std::result::Result<T, E>;

/// What a fit maximised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The likelihood itself, where dyads are independent.
    Exact,
    /// The likelihood, as Markov chains estimate it.
    MonteCarlo,
    /// The product of each edge's chance given the others.
    PseudoLikelihood,
    /// The likelihood of p2, with the random effects integrated out by Laplace's method.
    Laplace,
}

/// An estimate that has converged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// What it maximises.
    pub method: Method,
    /// The coefficients, in the order of the model's names.
    pub terms: Vec<Coefficient>,
    /// The log-likelihood. A pseudo-likelihood fit has none, nor does one whose bridge collapsed.
    pub log_likelihood: Option<f64>,
    /// Its Monte Carlo standard error.
    pub log_likelihood_error: f64,
    /// The chains of a Monte Carlo fit.
    pub simulation: Option<Simulation>,
    /// What a user should know of this fit.
    pub notes: Vec<String>,
    possible_edges: u64,
}

/// One estimated coefficient.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coefficient {
    /// Its name.
    pub name: String,
    /// The network's statistic. The variances of p2 have none.
    pub observed: Option<f64>,
    /// The estimate. It is −∞ if it counts edges of a kind that the network lacks.
    pub estimate: f64,
    /// From the inverse of the information, or NaN if the estimate is infinite.
    pub standard_error: f64,
    /// How much the estimate varies from seed to seed.
    pub monte_carlo_error: f64,
    /// Its statistic in the last chains.
    pub diagnostics: Option<Diagnostics>,
}

/// The chains that a Monte Carlo estimate rests on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// The statistics of the finite coefficients, in the last chains.
    pub draws: Draws,
    /// The least of their effective sample sizes.
    pub effective_size: f64,
    /// The greatest of their R-hats.
    pub r_hat: f64,
    /// The coefficients that were tried.
    pub rounds: u32,
    /// The proposals of the whole fit.
    pub proposals: u64,
}

/// What every method starts from.
struct Problem<'a> {
    model: &'a Model,
    graph: &'a Graph,
    observed: Vec<f64>,
    /// The coefficients that are not −∞.
    free: Vec<usize>,
    /// A first guess.
    start: Vec<f64>,
    seed: u64,
    monitor: &'a dyn Monitor,
}

impl Fit {
    /// Fits `model` to `graph` by maximum likelihood: exactly where dyads are independent, and
    /// otherwise by Monte Carlo from the pseudo-likelihood's maximum.
    pub fn of(
        model: &Model,
        graph: &Graph,
        options: &FitOptions,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        if let Some(precision) = options.precision.filter(|share| !(0.001..=0.1).contains(share)) {
            return Err(Error::parameter("precision", precision, "from 0.001 to 0.1").into());
        }
        let problem = Problem::new(model, graph, seed, monitor)?;
        match (model.has_effects(), options.pseudo_likelihood) {
            (true, true) => {
                Err(Error::parameter("pseudo_likelihood", "given", "left out for p2").into())
            }
            (true, false) => p2::fit(&problem),
            (false, true) if !model.dependent.is_empty() => pseudo::fit(&problem),
            _ if model.is_dyad_independent() => {
                let top = exact::maximise(&problem)?;
                let fit = problem.fit(Method::Exact, &top.at, &top.factor.variances());
                Ok(Self { log_likelihood: Some(top.value), ..fit })
            }
            _ => search::fit(&problem, options),
        }
    }

    /// The estimates.
    pub fn coefficients(&self) -> Vec<f64> {
        self.terms.iter().map(|term| term.estimate).collect()
    }

    /// Akaike's criterion. Lower is better.
    pub fn aic(&self) -> Option<f64> {
        Some(2.0 * self.terms.len() as f64 - 2.0 * self.log_likelihood?)
    }

    /// Schwarz's criterion, with each possible edge as an observation.
    pub fn bic(&self) -> Option<f64> {
        let penalty = libm::log(self.possible_edges as f64) * self.terms.len() as f64;
        Some(penalty - 2.0 * self.log_likelihood?)
    }
}

impl Coefficient {
    /// The two-sided p-value of Wald's test that the coefficient is 0. A variance has none.
    pub fn p_value(&self) -> Option<f64> {
        let z = self.estimate / self.standard_error;
        (z.is_finite() && self.observed.is_some())
            .then(|| libm::erfc(z.abs() / std::f64::consts::SQRT_2))
    }
}

impl<'a> Problem<'a> {
    fn new(
        model: &'a Model,
        graph: &'a Graph,
        seed: u64,
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let (width, names) = (model.width(), model.names());
        if width > MOST_COEFFICIENTS {
            let expected = format!("one with at most {MOST_COEFFICIENTS} to be fitted");
            return Err(Error::parameter(
                "terms",
                format!("a formula of {width} statistics"),
                expected,
            )
            .into());
        }
        let observed = model.count(graph, monitor)?;
        let (edges, absent) = (graph.edges(), model.possible_edges() - graph.edges());
        if edges == 0 || absent == 0 {
            let extent = if edges == 0 { "no edge" } else { "every possible edge" };
            return Err(FitError::NoFiniteEstimate(format!("the network has {extent}")));
        }
        let least: Vec<_> =
            model.dependent_statistics().filter(|&index| observed[index] < 1e-6).collect();
        if !least.is_empty() {
            return Err(FitError::NoFiniteEstimate(format!(
                "the network's {} is 0, the least that is possible, so the likelihood rises for \
                 ever as the coefficient falls. Leave it out of the formula",
                listed(least.iter().map(|&index| &names[index]))
            )));
        }
        let (mut start, mut free) = (vec![0.0; width], Vec::new());
        for (index, counts_edges) in model.counts_edges().into_iter().enumerate() {
            if counts_edges && observed[index] == 0.0 {
                start[index] = NEVER;
                continue;
            }
            if names[index] == "edges" {
                start[index] = libm::log(edges as f64 / absent as f64);
            }
            free.push(index);
        }
        if free.is_empty() {
            return Err(FitError::NoFiniteEstimate(
                "every statistic of the network is 0".to_owned(),
            ));
        }
        Ok(Self { model, graph, observed, free, start, seed, monitor })
    }

    /// The fit with these coefficients, of which the free ones have these variances.
    fn fit(&self, method: Method, coefficients: &[f64], variances: &[f64]) -> Fit {
        let names = self.model.names();
        let term = |(index, (name, &estimate)): (usize, (&String, &f64))| Coefficient {
            name: name.clone(),
            observed: self.observed.get(index).copied(),
            estimate: if estimate == NEVER { f64::NEG_INFINITY } else { estimate },
            standard_error: f64::NAN,
            monte_carlo_error: 0.0,
            diagnostics: None,
        };
        let mut terms: Vec<_> = names.iter().zip(coefficients).enumerate().map(term).collect();
        let finite = terms.iter_mut().filter(|term| term.estimate.is_finite());
        finite.zip(variances).for_each(|(term, own)| term.standard_error = own.sqrt());
        let infinite =
            listed(terms.iter().filter(|term| term.estimate.is_infinite()).map(|term| &term.name));
        let note = format!(
            "No finite estimate exists for {infinite}: the network has no such ties. The other \
             estimates take them to be impossible."
        );
        Fit {
            method,
            terms,
            log_likelihood: None,
            log_likelihood_error: 0.0,
            simulation: None,
            notes: (!infinite.is_empty()).then_some(note).into_iter().collect(),
            possible_edges: self.model.possible_edges(),
        }
    }

    /// The statistics, among `indices`, that make up most of a direction in standard units.
    fn leading(&self, indices: &[usize], direction: &[f64]) -> Vec<(&str, f64)> {
        let most = direction.iter().fold(0.0, |most: f64, one| most.max(one.abs()));
        let parts = indices.iter().zip(direction).filter(|part| part.1.abs() > 0.01 * most);
        parts.map(|(&index, &part)| (self.model.names()[index].as_str(), part)).collect()
    }

    /// Says why Newton's method, over the coefficients at `indices`, found no maximum.
    fn explain(&self, indices: &[usize], failure: newton::Failure) -> FitError {
        match failure {
            newton::Failure::Core(error) => error.into(),
            newton::Failure::Flat(direction) => {
                FitError::Unidentified(match &self.leading(indices, &direction)[..] {
                    [(name, _)] => format!("no edge changes {name}. Leave it out"),
                    parts => format!(
                        "one of {} is fixed by the others. Leave one out",
                        listed(parts.iter().map(|part| part.0))
                    ),
                })
            }
            newton::Failure::Unbounded(direction) => {
                let parts = self.leading(indices, &direction);
                let moves = [(1.0, "+∞"), (-1.0, "−∞")].into_iter().filter_map(|(sign, end)| {
                    let names =
                        listed(parts.iter().filter(|part| sign * part.1 > 0.0).map(|part| part.0));
                    (!names.is_empty()).then(|| format!("{names} to {end}"))
                });
                FitError::NoFiniteEstimate(format!(
                    "the network is as extreme as a graph can be, and the likelihood rises for \
                     ever on taking {}. Leave a term out or, if the level that a term leaves out \
                     has no ties, leave out another, as with levels=-2 or levels2=-2",
                    moves.collect::<Vec<_>>().join(", and ")
                ))
            }
        }
    }
}
