//! Monte Carlo maximum likelihood.
//!
//! Each round runs the chains at one θ and takes Newton's step, within a trust region. Once the
//! step is a fraction of a standard error, the run is lengthened to the precision that was
//! asked for, and reweighting its draws gives the estimate (Geyer and Thompson's method).

use super::newton::{Failure, Top};
use super::summary::{Reweighted, Summary};
use super::{
    Fit, FitError, FitOptions, Method, Problem, Result, Simulation, bridge, exact, pseudo,
};
use crate::chain::{Chains, Course, Timing};
use crate::linear::{dot, moved};
use crate::state::State;
use crate::{Draws, listed};

const MOST_ROUNDS: u32 = 200;
/// The collapses after which a model is called degenerate.
const MOST_COLLAPSES: u32 = 12;
/// The long runs that may fail to surround the network before it is called extreme.
const MOST_MISSES: u32 = 3;
const MOST_R_HAT: f64 = 1.05;
/// About a twentieth of a second's work.
const FEW_PROPOSALS: f64 = 2e6;
/// A few seconds' work.
const MANY_PROPOSALS: f64 = 5e7;
/// The largest Monte Carlo error by default, as a share of a standard error.
const ROUGHEST: f64 = 0.06;

struct Search<'a> {
    problem: &'a Problem<'a>,
    start: &'a (State, Vec<f64>),
    chains: Chains<'a>,
    /// The free coefficients' statistics.
    observed: Vec<f64>,
    /// The best fit with independent dyads.
    base: &'a Top,
    /// The complete graph's statistics less the network's.
    to_complete: Option<Vec<f64>>,
    /// A chain with more edges has left the network's phase.
    most_edges: usize,
    /// The statistics' effective sizes for a step, and for the estimate. For that, the
    /// coefficients need twice as much.
    sizes: [f64; 2],
    /// How far the second may fall where it takes many proposals, and rise where it takes few.
    leeway: [f64; 2],
    budget: f64,

    at: Vec<f64>,
    /// The last θ that was stepped from, with its gap.
    last: Option<(Vec<f64>, Vec<f64>)>,
    /// The longest step, in standard errors.
    radius: f64,
    timing: Timing,
    /// The last run's distance, effective size and R-hat.
    latest: [f64; 3],
    rounds: u32,
    collapses: u32,
    misses: u32,
}

/// The end of a search.
struct Found {
    draws: Draws,
    summary: Summary,
    reweighted: Reweighted,
}

pub(super) fn fit(problem: &Problem, options: &FitOptions) -> Result<Fit> {
    let (model, base) = (problem.model, exact::maximise(problem)?);
    let start = model.load(problem.graph.pairs(), problem.monitor)?;
    let mut search = Search::new(problem, &start, &base, options)?;
    match pseudo::maximise(problem, &start.0) {
        Ok(top) if !search.favours_complete(&top.at) => search.at = top.at,
        Err(failure @ Failure::Core(_)) => return Err(problem.explain(&problem.free, failure)),
        _ => {}
    }
    let Found { draws, summary, reweighted } = search.run()?;
    let (at, covariance) =
        (search.stepped(1.0, &reweighted.top.at), reweighted.top.factor.inverse());
    let mut fit = problem.fit(Method::MonteCarlo, &at, &covariance.diagonal());
    let errors = reweighted.errors(&draws, &search.observed, &covariance);
    for ((&index, error), diagnostics) in problem.free.iter().zip(errors).zip(summary.diagnostics) {
        (fit.terms[index].monte_carlo_error, fit.terms[index].diagnostics) =
            (error, Some(diagnostics));
    }

    let mut proposals = search.chains.proposals();
    search.chains.0.clear();
    let bridge = bridge::Bridge {
        ends: [&base.at, &at],
        correlation_time: draws.correlation_time(summary.effective_size),
        effective_size: summary.effective_size / 4.0,
        most_edges: search.most_edges,
        proposal: options.proposal,
    };
    match bridge.cross(problem, &start, &mut proposals)? {
        Some((gain, error)) => {
            (fit.log_likelihood, fit.log_likelihood_error) = (Some(base.value + gain), error)
        }
        None => fit.notes.push(
            "There is no log-likelihood: the chains collapsed between this fit and the one with \
             independent dyads, so the model is close to degenerate."
                .to_owned(),
        ),
    }
    search.rule_out_complete(&at, fit.log_likelihood.unwrap_or(base.value), &reweighted)?;
    let Summary { effective_size, r_hat, .. } = summary;
    let simulation = Simulation { draws, effective_size, r_hat, rounds: search.rounds, proposals };
    Ok(Fit { simulation: Some(simulation), ..fit })
}

impl<'a> Search<'a> {
    fn new(
        problem: &'a Problem,
        start: &'a (State, Vec<f64>),
        base: &'a Top,
        options: &FitOptions,
    ) -> Result<Self> {
        let (model, edges, width) = (problem.model, start.0.edges(), problem.free.len() as f64);
        let usual = (0.03 * (edges as f64 / 2000.0).sqrt().sqrt()).clamp(0.03, ROUGHEST);
        let size_for = |precision: f64| (0.5 / precision.powi(2)).max(20.0 * width);
        let size = size_for(options.precision.unwrap_or(usual));
        let sizes = [(size / 10.0).clamp(32.0, 256.0).max(4.0 * width), size];
        let halfway = (edges + model.possible_edges() as usize) / 2;
        let chains = options.chains.max(1);
        let draws = ((4.0 * sizes[0]) as usize / chains as usize).max(128);
        let interval = (edges as u64 / 4).max(16);
        Ok(Self {
            problem,
            start,
            chains: Chains::new(model, start, options.proposal, chains, problem.seed),
            observed: problem.free.iter().map(|&index| problem.observed[index]).collect(),
            base,
            to_complete: model
                .complete_statistics(problem.monitor)?
                .map(|all| moved(&all, -1.0, &problem.observed)),
            most_edges: (5 * edges + 100).min(halfway.max(edges + 50)),
            sizes,
            leeway: if options.precision.is_some() {
                [size; 2]
            } else {
                [size_for(ROUGHEST), size.max(5000.0)]
            },
            budget: options
                .max_proposals
                .map_or(600.0 * size * (edges + 1500) as f64, |most| most as f64),
            at: base.at.clone(),
            last: None,
            radius: ((edges as f64).sqrt() / 5.0).max(2.0),
            timing: Timing { burn_in: 32 * interval, interval, draws },
            latest: [f64::NAN; 3],
            rounds: 0,
            collapses: 0,
            misses: 0,
        })
    }

    fn run(&mut self) -> Result<Found> {
        loop {
            self.rounds += 1;
            if let Some(found) = self.round()? {
                return Ok(found);
            }
        }
    }

    /// Runs the chains at the present θ until it is clear where to go, and goes there.
    fn round(&mut self) -> Result<Option<Found>> {
        let (mut timing, mut kept, mut doublings) = (self.timing, None::<Draws>, 0);
        loop {
            let Some(mut draws) = self.draw(timing)? else { return self.retreat().map(|()| None) };
            if let Some(mut earlier) = kept.take() {
                earlier.append(draws);
                draws = earlier;
            }
            let summary = Summary::of(&draws, &self.observed);
            let (distance, size) = (summary.distance, summary.effective_size);
            self.latest = [distance, size, summary.r_hat];
            let noise = self.observed.len() as f64 / size;
            let time = draws.correlation_time(size);
            timing.burn_in = 0;

            // Far from the estimate, a rough step will do, and a gap well above the noise needs no more.
            let is_far = distance > 3.0 + 3.0 * noise.sqrt();
            let is_enough = size >= self.sizes[0]
                || is_far && doublings > 1
                || size > self.sizes[0] / 3.0 && distance.powi(2) > 0.5 + 9.0 * noise;
            if !is_enough && summary.r_hat > 1.2 {
                // This run serves as the burn-in of one twice as long.
                let length = draws.interval() * (draws.count() / draws.chains()) as u64;
                timing.draws = self.timing.draws;
                timing.interval = 2 * length / timing.draws as u64;
                doublings += 1;
                continue;
            }
            if is_enough {
                let interval =
                    1.3 * time * self.sizes[0] / (self.timing.draws * draws.chains()) as f64;
                self.timing.interval = (interval as u64).max(8);
                self.timing.burn_in = (time * (1.5 + libm::log1p(distance) / 2.0)) as u64;
                if distance.powi(2) > 0.16 + 3.0 * noise {
                    self.step(&draws, &summary);
                    return Ok(None);
                }
            }
            let (wanted, reached) = match is_enough {
                true => (self.wanted(time), size.min(summary.coefficient_size / 2.0)),
                false => (self.sizes[0], size),
            };
            if reached >= wanted && summary.r_hat <= MOST_R_HAT {
                return self.finish(draws, summary);
            }
            let growth =
                (1.05 * wanted / reached - 1.0).clamp(0.1, if is_enough { 2.0 } else { 1.0 });
            while draws.count() as f64 * (1.0 + growth) > (16.0 * wanted).max(16_384.0)
                && draws.count() >= 256 * draws.chains()
            {
                draws.thin();
            }
            timing.interval = draws.interval();
            timing.draws = (growth * (draws.count() / draws.chains()) as f64) as usize;
            kept = Some(draws);
        }
    }

    /// The effective size to reach, if an independent draw takes `time` proposals.
    fn wanted(&self, time: f64) -> f64 {
        let [least, most] = self.leeway;
        self.sizes[1].min(MANY_PROPOSALS / time).max(FEW_PROPOSALS / time).clamp(least, most)
    }

    /// `None` if the graphs at the present θ collapse.
    fn draw(&mut self, timing: Timing) -> Result<Option<Draws>> {
        let proposals = self.chains.proposals() as f64;
        if self.rounds > MOST_ROUNDS
            || proposals + timing.proposals() * self.chains.0.len() as f64 > self.budget
        {
            return Err(self.give_up());
        }
        if self.favours_complete(&self.at) {
            return Ok(None);
        }
        let (most_edges, monitor) = (self.most_edges, self.problem.monitor);
        let course = &Course::new(self.problem.model, &self.at, most_edges, monitor);
        let draws = self.chains.draw(course, timing, &self.problem.free)?;
        if draws.is_none() {
            self.chains.restart(self.start);
        }
        Ok(draws)
    }

    /// Whether the complete graph alone makes the network less likely at `at` than it is with
    /// independent dyads. A chain might take for ever to find that out.
    fn favours_complete(&self, at: &[f64]) -> bool {
        self.to_complete.as_ref().is_some_and(|gap| dot(at, gap) > 1.0 - self.base.value)
    }

    /// The present θ, with the free coefficients moved by a share of `step`.
    fn stepped(&self, share: f64, step: &[f64]) -> Vec<f64> {
        let mut at = self.at.clone();
        self.problem.free.iter().zip(step).for_each(|(&index, step)| at[index] += share * step);
        at
    }

    /// The way from the present θ back to `earlier`.
    fn back_to(&self, earlier: &[f64]) -> Vec<f64> {
        self.problem.free.iter().map(|&index| earlier[index] - self.at[index]).collect()
    }

    fn step(&mut self, draws: &Draws, summary: &Summary) {
        // By the trapezium rule on the slopes at both ends, the last step lowered the likelihood.
        if let Some((earlier, gap)) = &self.last {
            let back = self.back_to(earlier);
            let (here, there) = (dot(&back, &summary.gap), -dot(&back, gap));
            if there > 0.0 && here > there + 1.0 {
                self.at = self.stepped((here / (here + there)).min(0.75), &back);
                self.radius /= 2.0;
                return;
            }
        }
        // Near the network, reweighting allows for skew, past which Newton's step overshoots.
        let reweighted =
            (summary.distance < 3.0).then(|| Reweighted::of(draws, &self.observed).ok()).flatten();
        let best = reweighted.as_ref().filter(|one| one.efficiency > 0.05);
        let mut next = self.towards(summary, best.map_or(&summary.step, |one| &one.top.at));
        if let Some(gap) = self.to_complete.as_ref().filter(|_| self.favours_complete(&next)) {
            // The estimate may lie round the corner, so take the best step that leaves the
            // complete graph no likelier than it is now, or than the network.
            let normal: Vec<_> = self.problem.free.iter().map(|&index| gap[index]).collect();
            let (away, room) = (summary.inverse.times(&normal), (-dot(&self.at, gap)).max(0.0));
            let excess = (dot(&summary.step, &normal) - room) / dot(&away, &normal);
            let aside = moved(&summary.step, -excess, &away);
            if dot(&aside, &summary.gap) > 0.25 {
                next = self.towards(summary, &aside);
            }
        }
        if self.radius < summary.distance {
            self.radius *= 1.5;
        }
        self.last = Some((std::mem::replace(&mut self.at, next), summary.gap.clone()));
    }

    /// The θ that is as much of `step` away as can be trusted.
    fn towards(&self, summary: &Summary, step: &[f64]) -> Vec<f64> {
        // The variance of a rare statistic says little of how it will grow.
        let is_dependent =
            |index| self.problem.model.dependent_statistics().any(|other| other == index);
        let parts = self.problem.free.iter().zip(step).filter(|part| is_dependent(*part.0));
        let longest = parts.fold(0.0, |most: f64, part| most.max(part.1.abs()));
        let length = dot(step, &summary.gap).abs().sqrt();
        self.stepped((self.radius / length).min(1.5 / longest).min(1.0), step)
    }

    /// Goes halfway back from a θ whose graphs collapse.
    fn retreat(&mut self) -> Result<()> {
        self.collapses += 1;
        if self.collapses >= MOST_COLLAPSES {
            return Err(self.degenerate("before the simulated graphs come to match the network, they collapse to far denser ones"));
        }
        let back = self.back_to(self.last.as_ref().map_or(&self.base.at, |last| &last.0));
        (self.at, self.radius) = (self.stepped(0.5, &back), (self.radius / 2.0).max(0.5));
        Ok(())
    }

    fn finish(&mut self, draws: Draws, summary: Summary) -> Result<Option<Found>> {
        match Reweighted::of(&draws, &self.observed) {
            Ok(reweighted) if reweighted.efficiency > 0.6 => {
                return Ok(Some(Found { draws, summary, reweighted }));
            }
            Ok(_) => {}
            Err(failure) => {
                self.misses += 1;
                if self.misses == MOST_MISSES
                    || matches!(failure, Failure::Flat(_)) && self.rounds == 1
                {
                    return Err(self.problem.explain(&self.problem.free, failure));
                }
            }
        }
        self.step(&draws, &summary);
        Ok(None)
    }

    /// The chains never went near the complete graph. That is right only if it has too little
    /// probability to add to the variance of the statistics.
    fn rule_out_complete(
        &self,
        at: &[f64],
        log_likelihood: f64,
        reweighted: &Reweighted,
    ) -> Result<()> {
        let is_unseen = self.problem.model.possible_edges() > self.most_edges as u64;
        let Some(gap) = self.to_complete.as_ref().filter(|_| is_unseen) else { return Ok(()) };
        let free: Vec<_> = self.problem.free.iter().map(|&index| gap[index]).collect();
        let squared_distance = dot(&free, &reweighted.top.factor.solve(&free));
        if dot(at, gap) + log_likelihood + libm::log(squared_distance) > libm::log(0.1) {
            return Err(self.degenerate(
                "where sparse graphs match the network, the complete graph is likely too",
            ));
        }
        Ok(())
    }

    fn degenerate(&self, sign: &str) -> FitError {
        let unstable = self.problem.model.terms().iter().filter(|term| !term.is_stable);
        let advice = match listed(unstable.map(|term| &term.text)) {
            terms if terms.is_empty() => {
                "Try a smaller decay, or terms for the attributes that group the nodes".to_owned()
            }
            terms => format!(
                "That is the way of unstable terms, here {terms}. Try gwesp(0.25, fixed=TRUE) for \
                 triangles and cliques, and gwdegree(0.25, fixed=TRUE) for stars"
            ),
        };
        FitError::Degenerate(format!("{sign}. {advice}"))
    }

    fn give_up(&self) -> FitError {
        let ([distance, size, r_hat], proposals) = (self.latest, self.chains.proposals());
        if r_hat > 1.5 && self.timing.proposals() * 100.0 < proposals as f64 {
            return self.degenerate(&format!(
                "chains settle on graphs of different kinds, and stay there (R-hat {r_hat:.1})"
            ));
        }
        if proposals == 0 {
            return FitError::Unconverged(
                "one round needs more proposals than are allowed".to_owned(),
            );
        }
        FitError::Unconverged(format!(
            "after {proposals} proposals, the simulated statistics are {distance:.2} standard \
             deviations from the network's, with R-hat {r_hat:.2} and an effective sample size of \
             {size:.0} where {:.0} or more is needed. Allow more proposals, or change the terms",
            self.leeway[0]
        ))
    }
}
