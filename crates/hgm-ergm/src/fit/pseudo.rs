//! The pseudo-likelihood: a logistic regression of each pair on its change statistics.

use std::collections::HashMap;

use hgm_core::{Monitor, Pair};
use rand::Rng as _;

use super::curve::{Curve, Entry};
use super::newton::{self, Failure, TIGHT, Top};
use super::{Fit, FitError, Method, Problem, Result};
use crate::changes::Changes;
use crate::dyad::Dyad;
use crate::state::{State, Surroundings};
use crate::{Model, Purpose, below};

/// Above this many possible edges, the absent ones are sampled.
const MOST_PAIRS: u64 = 1 << 21;
/// The most distinct rows that later ones are compared with.
const MOST_REMEMBERED: usize = 1 << 15;
const ROWS_A_TASK: usize = 1024;

/// The regression, with equal rows merged.
struct Design<'a> {
    model: &'a Model,
    state: &'a State,
    entries: Vec<Entry>,
    /// Each row's entries and weight.
    rows: Vec<(std::ops::Range<usize>, f64)>,
    /// The sum of the edges' rows.
    observed: Vec<f64>,
    remembered: HashMap<Vec<u64>, usize>,
    key: Vec<u64>,
    around: Surroundings,
    changes: Changes,
}

impl Design<'_> {
    /// Adds a pair, with a weight that may depend on its partners.
    fn add(&mut self, pair: Pair, weight: impl FnOnce(&[u32]) -> f64) {
        let is_present = self.state.find(pair).is_some();
        self.model.change(self.state, pair, is_present, &mut self.around, &mut self.changes);
        let weight = weight(&self.around.partners);
        if is_present {
            self.changes.apply(weight, &mut self.observed);
        }
        let changes = self.changes.entries.iter().filter(|entry| entry.1 != 0.0);
        self.key.clear();
        self.key.extend(changes.clone().flat_map(|entry| [entry.0 as u64, entry.1.to_bits()]));
        if let Some(&row) = self.remembered.get(&self.key) {
            self.rows[row].1 += weight;
            return;
        }
        if self.remembered.len() < MOST_REMEMBERED {
            self.remembered.insert(self.key.clone(), self.rows.len());
        }
        let first = self.entries.len();
        self.entries.extend(changes.map(|&(index, amount)| Entry { tie: 0, index, amount }));
        self.rows.push((first..self.entries.len(), weight));
    }

    /// Adds every edge and every reverse of an arc. The other pairs come from two samples, one of
    /// all pairs and one of the ends of two-paths, weighted by their chances of being in either.
    fn add_sample(&mut self, seed: u64, monitor: &dyn Monitor) -> hgm_core::Result<()> {
        let (state, pairs) = (self.state, &self.model.pairs);
        for [i, j] in (0..state.edges() as u32).map(|edge| state.ends(edge)) {
            monitor.check()?;
            self.add([i, j], |_| 1.0);
            if state.find([j, i]).is_none() && pairs.allow([j, i]) {
                self.add([j, i], |_| 1.0);
            }
        }
        let (count, mut rng) =
            (state.edges().max(1 << 18) * 2, crate::rng(seed, Purpose::Pairs, 0));
        let weight = |partners: &[u32]| {
            let by_path: f64 = partners.iter().map(|&node| 1.0 / state.onward(node) as f64).sum();
            1.0 / count as f64 / (1.0 / pairs.candidates as f64 + by_path / state.edges() as f64)
        };
        for _ in 0..count {
            monitor.check()?;
            let path = self
                .model
                .reads_two_paths
                .then(|| {
                    state.two_path(
                        below(&mut rng, 2 * state.edges() as u64) as usize,
                        rng.next_u64(),
                    )
                })
                .flatten();
            for [i, j] in [pairs.pick(&mut rng), path].into_iter().flatten() {
                if pairs.allow([i, j]) && state.find([i, j]).or(state.find([j, i])).is_none() {
                    self.add([i, j], weight);
                }
            }
        }
        Ok(())
    }
}

pub(super) fn maximise(problem: &Problem, state: &State) -> Result<Top, Failure> {
    let model = problem.model;
    let mut design = Design {
        model,
        state,
        entries: Vec::new(),
        rows: Vec::new(),
        observed: vec![0.0; model.width()],
        remembered: HashMap::new(),
        key: Vec::new(),
        around: Surroundings::default(),
        changes: Changes::default(),
    };
    if model.possible_edges() <= MOST_PAIRS {
        model.pairs.for_each(|pair| {
            if !problem.monitor.is_cancelled() {
                design.add(pair, |_| 1.0);
            }
        });
        problem.monitor.check().map_err(Failure::Core)?;
    } else {
        design.add_sample(problem.seed, problem.monitor).map_err(Failure::Core)?;
    }
    let tasks: Vec<_> = design.rows.chunks(ROWS_A_TASK).collect();
    let size = (tasks.len(), design.rows.len() as u64);
    newton::maximise(&problem.start, &problem.free, TIGHT, |at| {
        Curve::sum(at, &design.observed, size, problem.monitor, |task, curve| {
            for (entries, weight) in tasks[task] {
                let entries = &design.entries[entries.clone()];
                let energy = entries.iter().map(|entry| at[entry.index] * entry.amount).sum();
                curve.add_dyads(*weight, &Dyad::new([energy, f64::NEG_INFINITY, 0.0]), entries);
            }
        })
    })
}

pub(super) fn fit(problem: &Problem) -> Result<Fit> {
    let (state, _) = problem.model.load(problem.graph.pairs(), problem.monitor)?;
    let top = maximise(problem, &state).map_err(|failure| match failure {
        Failure::Unbounded(_) => FitError::NoFiniteEstimate(
            "the change statistics tell some edges from absent ones without fail, so the \
             pseudo-likelihood has no maximum. The likelihood may still have one"
                .to_owned(),
        ),
        other => problem.explain(&problem.free, other),
    })?;
    let mut fit = problem.fit(Method::PseudoLikelihood, &top.at, &top.factor.variances());
    fit.notes.push(
        "These standard errors take the edges to be independent, and are often far too small."
            .to_owned(),
    );
    if problem.model.possible_edges() > MOST_PAIRS {
        fit.notes
            .push("The absent edges were sampled, so the estimates vary with the seed.".to_owned());
    }
    Ok(fit)
}
