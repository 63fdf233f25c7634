//! Graphs from Markov chains: where the chains start, and how long they run.

use hgm_core::{Error, Monitor, Result};
use rayon::prelude::*;

use super::{Keep, Sample, Sampler, Schedule};
use crate::chain::{Chain, Chains, Course, Timing};
use crate::linear::dot;
use crate::{Diagnostics, Draws};

const MOST_EDGES: usize = 50_000_000;
/// The most edges of a complete graph that a chain starts from.
const MOST_COMPLETE: u64 = 1_000_000;
/// The most statistics that decide whether chains have settled.
const MOST_WATCHED: usize = 64;

impl Sampler<'_> {
    pub(super) fn draw_by_chains<E: From<Error> + Send>(
        &self,
        keep: Keep<E>,
        monitor: &dyn Monitor,
    ) -> Result<Sample, E> {
        let (model, options) = (self.model, &self.options);
        let course = &Course::new(model, &self.coefficients, MOST_EDGES, monitor);
        let start = model.load(self.start.into_iter().flat_map(|graph| graph.pairs()), monitor)?;
        let mut chains = Chains::new(model, &start, options.proposal, options.chains, self.seed);
        drop(start);
        let complete = model.complete_statistics(monitor)?.map(|all| dot(&all, &self.coefficients));
        let is_outweighed = |chains: &Chains, entropy: &dyn Fn(&Chain) -> f64| {
            let weight = |chain| entropy(chain) + dot(&chain.statistics, &self.coefficients);
            complete.is_some_and(|complete| chains.0.iter().all(|chain| complete > weight(chain)))
        };
        let own_entropy = |chain: &Chain| self.entropy(chain);

        let (mut notes, mut interval) = (Vec::new(), options.interval.or(options.burn_in));
        if options.burn_in.is_none() {
            let mut time = 0.0;
            // No phase has more entropy than this.
            let mut collapses =
                is_outweighed(&chains, &|_| model.possible_edges() as f64 * 2f64.ln());
            if !collapses {
                time = self.settle(&mut chains, course)?;
                collapses = is_outweighed(&chains, &own_entropy);
            }
            if collapses {
                if model.possible_edges() > MOST_COMPLETE {
                    return Err(self.collapse().into());
                }
                chains.restart(&model.load_complete(monitor)?);
                time = self.settle(&mut chains, course)?;
            }
            interval = interval.or(Some((3.0 * time) as u64));
        }
        let (burn_in, interval) = (options.burn_in.unwrap_or(0), interval.unwrap_or(0));
        let settling = chains.0[0].proposals;

        let later = f64::from(options.count - options.chains);
        monitor.begin(burn_in as f64 * f64::from(options.chains) + interval as f64 * later);
        let run = |(first, chain): (usize, &mut Chain)| -> Result<Vec<_>, E> {
            let draw = |index: u32| {
                if !chain.run(course, if index < options.chains { burn_in } else { interval })? {
                    return Err(too_many_edges().into());
                }
                keep.map(|keep| keep(index, chain.state.graph()?)).transpose()?;
                Ok((index, (chain.state.edges() as u64, chain.statistics.clone())))
            };
            (first as u32..options.count).step_by(options.chains as usize).map(draw).collect()
        };
        let drawn: Result<Vec<_>, E> = chains.0.par_iter_mut().enumerate().map(run).collect();
        let mut drawn: Vec<_> = drawn?.into_iter().flatten().collect();
        drawn.sort_unstable_by_key(|draw| draw.0);
        let (edges, statistics): (Vec<u64>, _) = drawn.into_iter().map(|draw| draw.1).unzip();

        let density =
            edges.iter().sum::<u64>() as f64 / edges.len() as f64 / model.possible_edges() as f64;
        if density > 0.95 {
            notes.push("The model has collapsed: its graphs are nearly complete.".to_owned());
        } else if options.burn_in.is_some() && is_outweighed(&chains, &own_entropy) {
            notes.push(
                "These graphs are not typical of the model: the complete graph alone is likelier \
                 than all like them, but the chains did not reach it in the burn-in given."
                    .to_owned(),
            );
        }
        let (burn_in, proposals) = (settling + burn_in, chains.proposals());
        let schedule = Some(Schedule { chains: options.chains, burn_in, interval, proposals });
        Ok(Sample { edges, statistics, schedule, notes })
    }

    /// A bound on the logarithm of the number of graphs like the chain's: those with as many
    /// edges, times the spread of that number.
    fn entropy(&self, chain: &Chain) -> f64 {
        let (pairs, edges) = (self.model.possible_edges() as f64, chain.state.edges() as f64);
        let factorial = |count: f64| libm::lgamma(count + 1.0);
        factorial(pairs) - factorial(edges) - factorial(pairs - edges)
            + libm::log1p(edges) / 2.0
            + 2.0
    }

    /// Runs for twice as long each time, until the last run is many correlation times long and the
    /// chains agree in it. Returns that time.
    fn settle(&self, chains: &mut Chains, course: &Course) -> Result<f64> {
        let width = self.model.width();
        let mut watched: Vec<_> = match width {
            ..=MOST_WATCHED => (0..width).collect(),
            _ => self.model.dependent_statistics().take(MOST_WATCHED).collect(),
        };
        watched.push(width);
        let interval = u64::from(self.model.nodes() / 8).max(1024);
        let mut timing = Timing { burn_in: 0, interval, draws: 64 };
        loop {
            let draws: Draws = chains.draw(course, timing, &watched)?.ok_or_else(too_many_edges)?;
            let diagnostics = draws.diagnostics();
            let (size, r_hat) = Diagnostics::worst(&diagnostics);
            if size >= 12.0 * draws.chains() as f64 && r_hat < 1.1 {
                return Ok(draws.correlation_time(size));
            }
            let proposals = timing.proposals();
            if proposals > 2e7 + 2000.0 * diagnostics[watched.len() - 1].mean {
                return Err(Error::Unanswerable(format!(
                    "the chains did not settle in {proposals:.1e} proposals each (R-hat {r_hat:.2}). \
                     The model may have phases that they seldom cross between. Give a burn-in to \
                     take their graphs as they are"
                )));
            }
            timing.interval *= 2;
        }
    }

    fn collapse(&self) -> Error {
        Error::Unanswerable(format!(
            "the model collapses: the complete graph, with {} edges, is likelier than all sparse \
             graphs together. Give a burn-in to see the sparse graphs that a chain passes on its \
             way there. {}",
            self.model.possible_edges(),
            self.model.stability()
        ))
    }
}

fn too_many_edges() -> Error {
    Error::Unanswerable(format!("a chain's graph grew past {MOST_EDGES} edges, which is the limit"))
}
