//! A formula on a set of nodes.

use std::collections::HashSet;
use std::ops::Range;

use hgm_core::{Error, Graph, Monitor, Pair, Result};

use crate::changes::{Changes, NEVER};
use crate::pairs::Pairs;
use crate::state::{State, Surroundings, Toggle};
use crate::terms::{self, Dependent, Independent, Reach, Term};
use crate::{Nodes, Purpose, Restriction, formula, listed};

const MOST_NODES: u32 = 10_000_000;
/// The coefficients that p2 has beyond those of its terms.
pub const EFFECTS: [&str; 3] = ["sender.variance", "receiver.variance", "covariance"];

/// An exponential random graph model without its coefficients: the statistics, and the simple
/// graphs that are possible.
///
/// ```
/// use hgm_ergm::{Model, Nodes};
///
/// let model = Model::new("edges + kstar(2:3) + triangle", &Nodes::new(4, false))?;
/// let (paw, _) = hgm_core::Graph::from_pairs(4, vec![vec![[0, 1], [1, 2], [2, 0], [2, 3]]], false)?;
/// assert_eq!(model.names(), ["edges", "kstar2", "kstar3", "triangle"]);
/// assert_eq!(model.statistics(&paw)?, [4.0, 5.0, 1.0, 1.0]);
/// # Ok::<(), hgm_core::Error>(())
/// ```
pub struct Model {
    pub(crate) nodes: Nodes,
    pub(crate) pairs: Pairs,
    names: Vec<String>,
    summaries: Vec<TermSummary>,
    pub(crate) independent: Vec<(Range<usize>, Box<dyn Independent>)>,
    pub(crate) dependent: Vec<(Range<usize>, Box<dyn Dependent>)>,
    /// The index of `mutual`.
    pub(crate) mutual: Option<usize>,
    pub(crate) reads_two_paths: bool,
    has_effects: bool,
}

/// What is known of one term of a formula.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TermSummary {
    /// The term as it was typed.
    pub text: String,
    /// The indices of its statistics.
    pub statistics: Range<usize>,
    /// Whether they stay below a multiple of the number of dyads as n grows (Schweinberger).
    pub is_stable: bool,
    /// Whether they have separable increments, so that the model on n nodes is a margin of the
    /// same model on more (Shalizi and Rinaldo). These are the terms that keep dyads independent.
    pub is_projective: bool,
}

impl Model {
    /// The model with the terms of `formula`, such as `edges + gwesp(0.25, fixed=TRUE)`.
    pub fn new(formula: &str, nodes: &Nodes) -> Result<Self> {
        if !(2..=MOST_NODES).contains(&nodes.count) {
            let count = nodes.count;
            return Err(Error::Unanswerable(format!(
                "an ERGM needs from 2 to {MOST_NODES} nodes, and there are {count}"
            )));
        }
        let mut model = Self {
            nodes: nodes.clone(),
            pairs: Pairs::new(nodes, &Restriction::default())?,
            names: Vec::new(),
            summaries: Vec::new(),
            independent: Vec::new(),
            dependent: Vec::new(),
            mutual: None,
            reads_two_paths: false,
            has_effects: false,
        };
        let mut seen = HashSet::new();
        for call in formula::parse(formula)? {
            let (term, names) = terms::build(&call, nodes)?;
            let refuse = |expected| {
                Err(Error::parameter("terms", format!("a formula with {}", call.text), expected))
            };
            if let Some(name) = names.iter().find(|&name| !seen.insert(name.clone())) {
                return refuse(format!("free of repeats, and it has {name} twice"));
            }
            if names.is_empty() {
                return refuse("left with a level to count".to_owned());
            }
            let statistics = model.names.len()..model.names.len() + names.len();
            model.names.extend(names);
            let (mut is_stable, mut is_projective) = (true, true);
            match term {
                Term::Independent(term) => model.independent.push((statistics.clone(), term)),
                Term::Dependent(term) => {
                    (is_stable, is_projective) = (term.is_stable(), term.reach() == Reach::Reverse);
                    model.mutual = model.mutual.or(is_projective.then_some(statistics.start));
                    model.reads_two_paths |= term.reach() == Reach::TwoPaths;
                    model.dependent.push((statistics.clone(), term));
                }
            }
            model.summaries.push(TermSummary {
                text: call.text,
                statistics,
                is_stable,
                is_projective,
            });
        }
        Ok(model)
    }

    /// Holland and Leinhardt's p1: `edges + mutual + sender + receiver`, then any `extra` terms.
    ///
    /// Effects are relative to the first node's, or, given the graph that is to be fitted, to
    /// those of the first node that sends an arc and the first that receives one.
    pub fn p1(extra: Option<&str>, nodes: &Nodes, graph: Option<&Graph>) -> Result<Self> {
        let effect = |name: &str, end: fn((u32, u32)) -> u32| match graph
            .and_then(|graph| graph.pairs().map(end).min())
        {
            None | Some(0) => name.to_owned(),
            Some(node) => format!("{name}(nodes=-{})", node + 1),
        };
        let (sender, receiver) = (effect("sender", |arc| arc.0), effect("receiver", |arc| arc.1));
        Self::extending(&format!("edges + mutual + {sender} + {receiver}"), extra, nodes)
    }

    /// The p1 model whose effects are the nodes' attributes `sender` and `receiver`. Those two
    /// terms follow `edges + mutual`, and take the coefficient 1.
    pub fn p1_of_attributes(nodes: &Nodes) -> Result<Self> {
        Self::new("edges + mutual + nodeocov('sender') + nodeicov('receiver')", nodes)
    }

    /// The p2 model: `edges + mutual`, then any `extra` terms that keep dyads independent, and
    /// for each node a random sender and receiver effect. These are bivariate normal with mean 0,
    /// and their two variances and covariance are the last three coefficients.
    pub fn p2(extra: Option<&str>, nodes: &Nodes) -> Result<Self> {
        let mut model = Self::extending("edges + mutual", extra, nodes)?;
        if let Some(term) = model.summaries.iter().find(|term| !term.is_projective) {
            let expected = "made of terms that keep dyads independent, for p2";
            return Err(Error::parameter(
                "terms",
                format!("a formula with {}", term.text),
                expected,
            ));
        }
        model.names.extend(EFFECTS.map(str::to_owned));
        Ok(Self { has_effects: true, ..model })
    }

    /// `base`, then those of the `extra` terms that it lacks.
    fn extending(base: &str, extra: Option<&str>, nodes: &Nodes) -> Result<Self> {
        let mut terms: Vec<_> = base.split(" + ").map(str::to_owned).collect();
        let extra = extra.map(formula::parse).transpose()?.unwrap_or_default();
        let is_new = |text: &String| !base.split(" + ").any(|term| term == text);
        terms.extend(extra.into_iter().map(|call| call.text).filter(is_new));
        Self::new(&terms.join(" + "), nodes)
    }

    /// The model on the graphs that have only the edges that `restriction` allows.
    pub fn restricted(self, restriction: &Restriction) -> Result<Self> {
        let pairs = Pairs::new(&self.nodes, restriction)?;
        if pairs.count() == 0 {
            return Err(Error::Unanswerable("the restriction leaves no possible edge".to_owned()));
        }
        Ok(Self { pairs, ..self })
    }

    /// The terms, joined by `+`.
    pub fn formula(&self) -> String {
        self.summaries.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(" + ")
    }

    /// The names of the coefficients, as statnet spells them.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The terms.
    pub fn terms(&self) -> &[TermSummary] {
        &self.summaries
    }

    /// The number of nodes.
    pub fn nodes(&self) -> u32 {
        self.nodes.count
    }

    /// Whether the edges have a direction.
    pub fn is_directed(&self) -> bool {
        self.nodes.directed
    }

    /// Whether this is a p2 model.
    pub fn has_effects(&self) -> bool {
        self.has_effects
    }

    /// Whether dyads are independent, so that samples and fits are exact.
    pub fn is_dyad_independent(&self) -> bool {
        self.summaries.iter().all(|term| term.is_projective)
    }

    /// The number of possible edges.
    pub fn possible_edges(&self) -> u64 {
        self.pairs.count()
    }

    /// An edge of `graph` that is not possible, if it has one.
    pub fn impossible_edge(&self, graph: &Graph) -> Option<Pair> {
        graph.pairs().map(Pair::from).find(|&edge| !self.pairs.allow(edge))
    }

    /// The number of statistics.
    pub(crate) fn width(&self) -> usize {
        self.summaries.last().map_or(0, |term| term.statistics.end)
    }

    /// The statistics of the terms that make dyads dependent.
    pub(crate) fn dependent_statistics(&self) -> impl Iterator<Item = usize> {
        self.summaries
            .iter()
            .filter(|term| !term.is_projective)
            .flat_map(|term| term.statistics.clone())
    }

    /// The statistics of a graph on the model's nodes.
    pub fn statistics(&self, graph: &Graph) -> Result<Vec<f64>> {
        self.count(graph, &())
    }

    pub(crate) fn count(&self, graph: &Graph, monitor: &dyn Monitor) -> Result<Vec<f64>> {
        self.admit(graph)?;
        if !self.is_dyad_independent() {
            return Ok(self.load(graph.pairs(), monitor)?.1);
        }
        let (mut statistics, mut changes) = (vec![0.0; self.width()], Changes::default());
        for (i, j) in graph.pairs() {
            self.independent_change([i, j], &mut changes);
            changes.apply(1.0, &mut statistics);
            if let Some(mutual) = self.mutual {
                statistics[mutual] +=
                    f64::from(i < j && graph.neighbours(j).binary_search(&i).is_ok());
            }
        }
        Ok(statistics)
    }

    /// What `edge` adds to the statistics of `graph` without it, whether or not it is there.
    pub fn change_statistics(&self, graph: &Graph, edge: Pair) -> Result<Vec<f64>> {
        self.admit(graph)?;
        if edge[0] == edge[1] || edge[0].max(edge[1]) >= self.nodes() {
            return Err(Error::parameter("edge", format!("{edge:?}"), "two different nodes"));
        }
        let (state, mut statistics) = self.load(graph.pairs(), &())?;
        let (mut around, mut changes) = Default::default();
        self.change(&state, edge, state.find(edge).is_some(), &mut around, &mut changes);
        statistics.fill(0.0);
        changes.apply(1.0, &mut statistics);
        Ok(statistics)
    }

    /// An error unless `graph` is one of the model's.
    pub(crate) fn admit(&self, graph: &Graph) -> Result<()> {
        if (graph.nodes(), graph.is_directed()) != (self.nodes(), self.is_directed()) {
            let problem = "the graph and the model differ in their nodes, or in having directions";
            return Err(Error::Unanswerable(problem.to_owned()));
        }
        self.impossible_edge(graph).map_or(Ok(()), |[i, j]| {
            Err(Error::Unanswerable(format!("the graph's edge from {i} to {j} is not possible")))
        })
    }

    /// Checks a user's coefficients, and puts [`NEVER`] for −∞.
    pub(crate) fn coefficients(&self, given: &[f64]) -> Result<Vec<f64>> {
        let refuse = |value, expected| Err(Error::parameter("coefficients", value, expected));
        if given.len() != self.names.len() {
            let expected = format!("one for each of {}", listed(&self.names));
            return refuse(format!("a list of {}", given.len()), expected);
        }
        let can_forbid = self.counts_edges();
        let is_wrong = |&(index, &value): &(usize, &f64)| {
            let forbids = value == f64::NEG_INFINITY && can_forbid.get(index) == Some(&true);
            !(value.abs() <= 1e50 || forbids)
        };
        match given.iter().enumerate().find(is_wrong) {
            Some((index, value)) => {
                let expected =
                    "from -1e50 to 1e50, or -inf to forbid edges of some kind".to_owned();
                refuse(format!("{value:?} for {}", self.names[index]), expected)
            }
            None => Ok(given.iter().map(|value| value.max(NEVER)).collect()),
        }
    }

    /// Whether each statistic is 0 exactly when dyads of some kind have no tie, or no mutual one.
    pub(crate) fn counts_edges(&self) -> Vec<bool> {
        let mut counts: Vec<_> =
            (0..self.width()).map(|index| self.mutual == Some(index)).collect();
        for (statistics, term) in &self.independent {
            counts[statistics.clone()].fill(term.only_grows());
        }
        counts
    }

    /// The change in the statistics of the terms that don't read the graph.
    #[inline]
    pub(crate) fn independent_change(&self, edge: Pair, changes: &mut Changes) {
        changes.entries.clear();
        for (statistics, term) in &self.independent {
            changes.first = statistics.start;
            term.change(edge, changes);
        }
    }

    /// The change in every statistic. It leaves `around` ready for toggling the edge.
    #[inline]
    pub(crate) fn change(
        &self,
        state: &State,
        ends: Pair,
        is_present: bool,
        around: &mut Surroundings,
        changes: &mut Changes,
    ) {
        self.independent_change(ends, changes);
        self.add_dependent_change(state, ends, is_present, around, changes);
    }

    /// Adds the change in the statistics of the terms that read the graph.
    #[inline(always)]
    pub(crate) fn add_dependent_change(
        &self,
        state: &State,
        ends: Pair,
        is_present: bool,
        around: &mut Surroundings,
        changes: &mut Changes,
    ) {
        if self.reads_two_paths {
            state.survey(ends, around);
        }
        let toggle = Toggle { state, ends, is_present, around };
        for (statistics, term) in &self.dependent {
            changes.first = statistics.start;
            term.change(&toggle, changes);
        }
    }

    /// The graph with these distinct edges, and its statistics.
    pub(crate) fn load(
        &self,
        edges: impl IntoIterator<Item: Into<Pair>>,
        monitor: &dyn Monitor,
    ) -> Result<(State, Vec<f64>)> {
        let mut state = State::new(self.nodes(), self.is_directed());
        let (mut statistics, mut around, mut changes) =
            (vec![0.0; self.width()], Surroundings::default(), Changes::default());
        for (own, term) in &self.dependent {
            term.on_empty(self.nodes(), &mut statistics[own.clone()]);
        }
        for edge in edges.into_iter().map(Into::into) {
            if state.edges().is_multiple_of(1024) {
                monitor.check()?;
            }
            self.change(&state, edge, false, &mut around, &mut changes);
            changes.apply(1.0, &mut statistics);
            state.add(edge, &around);
        }
        Ok((state, statistics))
    }

    /// The graph with every possible edge, and its statistics.
    pub(crate) fn load_complete(&self, monitor: &dyn Monitor) -> Result<(State, Vec<f64>)> {
        let mut edges = Vec::new();
        self.pairs.for_each(|edge| edges.push(edge));
        self.load(edges, monitor)
    }

    /// The statistics of the graph with every possible edge. Those of independent terms come from
    /// a sample of a large one. A large one that is restricted has no closed form.
    pub(crate) fn complete_statistics(&self, monitor: &dyn Monitor) -> Result<Option<Vec<f64>>> {
        const PAIRS: u64 = 1 << 17;
        let count = self.possible_edges();
        if self.pairs.is_restricted() {
            return (count <= PAIRS).then(|| Ok(self.load_complete(monitor)?.1)).transpose();
        }
        let (mut statistics, mut changes) = (vec![0.0; self.width()], Changes::default());
        let mut add = |edge| {
            self.independent_change(edge, &mut changes);
            changes.apply(count as f64 / count.min(PAIRS) as f64, &mut statistics);
        };
        if count <= PAIRS {
            self.pairs.for_each(add);
        } else {
            let mut rng = crate::rng(0, Purpose::Pairs, 0);
            (0..PAIRS).filter_map(|_| self.pairs.pick(&mut rng)).for_each(&mut add);
        }
        for (own, term) in &self.dependent {
            term.on_complete(&self.nodes, &mut statistics[own.clone()]);
        }
        Ok(Some(statistics))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closed_forms_for_the_complete_graph_match_building_it() {
        let shared = "edges + triangle + esp(4:6) + gwesp(0.7, T)";
        let cases = [
            (false, "clique(3:5) + kstar(1:7) + degree(5:7) + isolates + gwdegree(0.3, T)"),
            (true, "mutual + ttriple + ctriple + istar(2) + odegree(6) + gwidegree(1, T) + sender"),
        ];
        for (directed, own) in cases {
            let model = Model::new(&format!("{shared} + {own}"), &Nodes::new(7, directed)).unwrap();
            let both = model
                .complete_statistics(&())
                .unwrap()
                .unwrap()
                .into_iter()
                .zip(model.load_complete(&()).unwrap().1);
            for (name, (closed, built)) in model.names().iter().zip(both) {
                assert!((closed - built).abs() < 1e-9, "{name}: {closed} and {built}");
            }
        }
    }
}
