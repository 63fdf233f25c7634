//! Metropolis–Hastings chains over graphs.

use hgm_core::{Monitor, Result};
use rand::RngExt;
use rand_distr::Exp1;
use rayon::prelude::*;

use crate::births::Births;
use crate::changes::Changes;
use crate::classes::Odds;
use crate::picks::{self, CYCLE, Pick, Picker};
use crate::state::{State, Surroundings};
use crate::{Draws, Model, Proposal, Purpose, Rng};

/// The proposals between two looks at the monitor.
const STRETCH: u64 = 1 << 12;

/// The logarithms of the Hastings ratios for adding an edge to `edges` others.
#[derive(Clone, Copy)]
struct Ratios {
    edges: usize,
    /// For tie/no-tie, for a local step, and for a weighted pair before its rarity.
    logs: [f64; 3],
}

/// Aligned so that chains on different cores share no cache line.
#[derive(Clone)]
#[repr(align(128))]
pub struct Chain<'a> {
    model: &'a Model,
    pub state: State,
    pub statistics: Vec<f64>,
    pub proposals: u64,
    rng: Rng,
    around: Surroundings,
    proposal: Proposal,
    ratios: Box<[Ratios; 1024]>,
}

/// The law that chains sample, and the size at which they give up.
pub struct Course<'a> {
    coefficients: &'a [f64],
    odds: Option<Odds>,
    births: Option<Births>,
    most_edges: usize,
    monitor: &'a dyn Monitor,
}

impl<'a> Course<'a> {
    pub fn new(
        model: &Model,
        coefficients: &'a [f64],
        most_edges: usize,
        monitor: &'a dyn Monitor,
    ) -> Self {
        let odds = Odds::of(model, coefficients);
        let births = odds
            .as_ref()
            .filter(|_| !model.pairs.is_restricted())
            .and_then(|odds| Births::new(odds, model.is_directed()));
        Self { coefficients, odds, births, most_edges, monitor }
    }
}

/// When a chain is looked at.
#[derive(Clone, Copy)]
pub struct Timing {
    pub burn_in: u64,
    pub interval: u64,
    pub draws: usize,
}

impl Timing {
    pub fn proposals(&self) -> f64 {
        self.burn_in as f64 + self.interval as f64 * self.draws as f64
    }
}

impl<'a> Chain<'a> {
    pub fn new(model: &'a Model, start: &(State, Vec<f64>), proposal: Proposal, rng: Rng) -> Self {
        Self {
            model,
            state: start.0.clone(),
            statistics: start.1.clone(),
            proposals: 0,
            around: Surroundings::default(),
            rng,
            proposal,
            ratios: Box::new([Ratios { edges: usize::MAX, logs: [0.0; 3] }; 1024]),
        }
    }

    pub fn restart(&mut self, start: &(State, Vec<f64>)) {
        (self.state, self.statistics) = start.clone();
    }

    /// Makes `steps` proposals. It stops, and returns false, once the graph has too many edges.
    pub fn run(&mut self, course: &Course, steps: u64) -> Result<bool> {
        // Over a long run, it is quicker to look the independent terms up and count them after.
        let is_long = steps > self.state.edges() as u64;
        let odds = course.odds.as_ref().filter(|_| is_long);
        let picker = Picker::new(self.model, self.proposal, course.births.as_ref());
        let (mut changes, mut left) = (Changes::default(), steps);
        while left > 0 {
            course.monitor.check()?;
            let stretch = left.min(STRETCH);
            if self.state.is_large() {
                for done in (0..stretch as usize).step_by(CYCLE) {
                    let picks =
                        &mut [Pick::Pair(None); CYCLE][..CYCLE.min(stretch as usize - done)];
                    for (ahead, pick) in picks.iter_mut().enumerate() {
                        *pick = picker.pick(
                            self.proposals + ahead as u64,
                            self.state.edges() + ahead,
                            &mut self.rng,
                        );
                    }
                    picks::fetch(picks, &self.state);
                    picks
                        .iter()
                        .for_each(|&pick| self.step(course, &picker, pick, odds, &mut changes));
                    if self.state.edges() > course.most_edges {
                        return Ok(false);
                    }
                }
            } else {
                for _ in 0..stretch {
                    let pick = picker.pick(self.proposals, self.state.edges(), &mut self.rng);
                    self.step(course, &picker, pick, odds, &mut changes);
                    if self.state.edges() > course.most_edges {
                        return Ok(false);
                    }
                }
            }
            left -= stretch;
            course.monitor.advance(stretch as f64);
        }
        if odds.is_some() {
            self.model
                .independent
                .iter()
                .for_each(|term| self.statistics[term.0.clone()].fill(0.0));
            for edge in 0..self.state.edges() as u32 {
                self.model.independent_change(self.state.ends(edge), &mut changes);
                changes.apply(1.0, &mut self.statistics);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn step(
        &mut self,
        course: &Course,
        picker: &Picker,
        pick: Pick,
        odds: Option<&Odds>,
        changes: &mut Changes,
    ) {
        let Self { model, state, around, rng, .. } = self;
        self.proposals += 1;
        let Some((ends, found)) = picker.pair(pick, state, rng) else { return };
        changes.entries.clear();
        let known = odds.map_or_else(
            || {
                model.independent_change(ends, changes);
                0.0
            },
            |odds| odds.table[odds.cell(ends)],
        );
        model.add_dependent_change(state, ends, found.is_some(), around, changes);

        let others = state.edges() - usize::from(found.is_some());
        let ratios = &mut self.ratios[others % 1024];
        if ratios.edges != others {
            let (pairs, edges) = (model.pairs.candidates as f64, (others + 1) as f64);
            let logs = [libm::log1p(pairs / edges), libm::log1p(-1.0 / edges), -libm::log(edges)];
            *ratios = Ratios { edges: others, logs };
        }
        let ratio = match (pick, picker.births.zip(course.odds.as_ref())) {
            (Pick::TwoPath(..) | Pick::Reverse(_), _) => ratios.logs[1],
            (_, Some((births, odds))) => ratios.logs[2] + births.rarities[odds.cell(ends)],
            (_, None) => ratios.logs[0],
        };
        let sign = [1.0, -1.0][usize::from(found.is_some())];
        let energy = known + changes.energy(course.coefficients) + ratio;
        if sign * energy + rng.sample::<f64, _>(Exp1) > 0.0 {
            changes.apply(sign, &mut self.statistics);
            match found {
                Some(edge) => state.remove(edge, around),
                None => state.add(ends, around),
            }
        }
    }

    /// Runs, and lets `record` add to a list at each draw. `None` if the chain gave up.
    pub fn record(
        &mut self,
        course: &Course,
        timing: Timing,
        record: impl Fn(&Self, &mut Vec<f64>),
    ) -> Result<Option<Vec<f64>>> {
        let mut values = Vec::new();
        for draw in 0..timing.draws {
            if !self.run(course, timing.interval + if draw == 0 { timing.burn_in } else { 0 })? {
                return Ok(None);
            }
            record(self, &mut values);
        }
        Ok(Some(values))
    }
}

/// Chains that run in parallel, each with random numbers of its own.
pub struct Chains<'a>(pub Vec<Chain<'a>>);

impl<'a> Chains<'a> {
    pub fn new(
        model: &'a Model,
        start: &(State, Vec<f64>),
        proposal: Proposal,
        count: u32,
        seed: u64,
    ) -> Self {
        let rng = |index| crate::rng(seed, Purpose::Chain, u64::from(index));
        Self((0..count).map(|index| Chain::new(model, start, proposal, rng(index))).collect())
    }

    pub fn restart(&mut self, start: &(State, Vec<f64>)) {
        self.0.iter_mut().for_each(|chain| chain.restart(start));
    }

    pub fn proposals(&self) -> u64 {
        self.0.iter().map(|chain| chain.proposals).sum()
    }

    /// Draws the `watched` statistics, where an index past the last stands for the number of
    /// edges. `None` if any chain gave up.
    pub fn draw(
        &mut self,
        course: &Course,
        timing: Timing,
        watched: &[usize],
    ) -> Result<Option<Draws>> {
        course.monitor.begin(timing.proposals() * self.0.len() as f64);
        let record = |chain: &Chain, values: &mut Vec<f64>| {
            let value = |&index: &usize| chain.statistics.get(index).copied();
            values.extend(
                watched.iter().map(|index| value(index).unwrap_or(chain.state.edges() as f64)),
            );
        };
        let chains = self.0.par_iter_mut().map(|chain| chain.record(course, timing, record));
        let chains: Option<_> = chains.collect::<Result<Vec<_>>>()?.into_iter().collect();
        Ok(chains.map(|chains| Draws::new(chains, watched.len(), timing.interval)))
    }
}
