//! Scores of how central each node is.
//!
//! In a directed graph a node is central by what leads to it: its in-degree, the nodes that link to
//! it, and the distances to it. Hubs are the exception.
//!
//! ```
//! use hgm_analysis::centrality::{Centrality, Measure, Options};
//!
//! let (path, _) = hgm_core::Graph::from_pairs(4, vec![vec![[0, 1], [1, 2], [2, 3]]], false)?;
//! let found = Centrality::of(&path, Measure::Betweenness, &Options::default(), &())?;
//! assert_eq!(found.scores(), [0.0, 2.0, 2.0, 0.0]);
//! # Ok::<(), hgm_core::Error>(())
//! ```

mod betweenness;
mod closeness;
mod eigenvector;
mod pagerank;
mod random_paths;
mod sampling;

use hgm_core::{Error, Graph, Monitor, Result, memory};
use rayon::prelude::*;
pub use sampling::{CONFIDENCE, Estimate, Sampling};

/// A kind of centrality.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The number of neighbours, or the in- and the out-degree.
    Degree,
    /// The leading eigenvector of Aᵀ, scaled to a largest entry of 1. If the eigenvalue is
    /// repeated, it is the one that iteration from equal scores tends to.
    Eigenvector,
    /// Where a walk is that follows an edge with the damping's probability, and otherwise or at a
    /// dead end jumps to a random node or source. It sums to 1.
    PageRank,
    /// Authorities and hubs: the leading eigenvectors of AᵀA and AAᵀ, each scaled to a largest
    /// entry of 1. Without directions both are the eigenvector centrality.
    Hits,
    /// r/Σd × r/(n − 1), where r other nodes can reach the node, at distances d. It is 0 if none
    /// can, and (n − 1)/Σd in a connected graph.
    Closeness,
    /// The sum, over pairs of other nodes, of the share of their shortest paths through the node.
    /// Pairs are ordered only if the graph is directed.
    Betweenness,
}

impl Measure {
    /// Every measure.
    pub const ALL: [Self; 6] = [
        Self::Degree,
        Self::Eigenvector,
        Self::PageRank,
        Self::Hits,
        Self::Closeness,
        Self::Betweenness,
    ];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["degree", "eigenvector", "pagerank", "hits", "closeness", "betweenness"][self as usize]
    }

    /// Whether the exact scores take a search from every node.
    pub fn is_quadratic(self) -> bool {
        matches!(self, Self::Closeness | Self::Betweenness)
    }
}

impl std::str::FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = || format!("one of {}", Self::ALL.map(Self::name).join(", "));
        let found = Self::ALL.into_iter().find(|measure| measure.name() == name);
        found.ok_or_else(|| Error::parameter("measure", name, names()))
    }
}

/// Choices within a measure. It is an error to make one that the measure does not have.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// PageRank's chance of following an edge, if not 0.85.
    pub damping: Option<f64>,
    /// The nodes that personalised PageRank jumps to.
    pub personalise: Option<Vec<u32>>,
    /// Estimates closeness or betweenness, in place of the exact scores.
    pub sampling: Option<Sampling>,
    /// Divides degree or betweenness by the largest that it could be.
    pub normalise: bool,
}

/// A score for every node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Centrality {
    /// The scores under their name. HITS and directed degrees have a second set.
    pub columns: Vec<(&'static str, Vec<f64>)>,
    /// The eigenvalue of A, or for HITS of AᵀA.
    pub eigenvalue: Option<f64>,
    /// How good the scores are, unless they are exact.
    pub estimate: Option<Estimate>,
}

impl Centrality {
    /// Measures `graph`. An iteration that does not converge is an error.
    pub fn of(
        graph: &Graph,
        measure: Measure,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        options.check(measure)?;
        let (name, others) = (measure.name(), f64::from(graph.nodes().max(2) - 1));
        let (mut eigenvalue, mut estimate, mut largest) = (None, None, others);
        let mut columns = match measure {
            Measure::Degree => {
                let mut degrees = memory::zeroed(graph.nodes() as usize)?;
                let offsets = graph.csr().0;
                let ends = offsets.par_iter().zip(&offsets[1..]).with_min_len(1 << 17);
                degrees
                    .par_iter_mut()
                    .zip(ends)
                    .for_each(|(degree, (start, end))| *degree = f64::from((end - start) as u32));
                match graph.is_directed() {
                    true => vec![
                        ("in_degree", in_degrees(graph).into_iter().map(f64::from).collect()),
                        ("out_degree", degrees),
                    ],
                    false => vec![(name, degrees)],
                }
            }
            Measure::Eigenvector => {
                let (value, scores) = eigenvector::leading(graph, monitor)?;
                eigenvalue = Some(value);
                vec![(name, scores)]
            }
            Measure::Hits => {
                let (value, authorities, hubs) = eigenvector::hits(graph, monitor)?;
                eigenvalue = Some(value);
                vec![("authority", authorities), ("hub", hubs)]
            }
            Measure::PageRank => {
                let sources = options.personalise.as_ref();
                let sources =
                    sources.map(|nodes| check_nodes("personalise", graph, nodes)).transpose()?;
                let damping = options.damping.unwrap_or(0.85);
                vec![(name, pagerank::of(graph, damping, sources.as_deref(), monitor)?)]
            }
            Measure::Closeness | Measure::Betweenness => {
                let method =
                    if measure == Measure::Closeness { closeness::of } else { betweenness::of };
                let scores;
                (scores, estimate) = method(graph, options.sampling, monitor)?;
                largest = betweenness::largest(graph);
                vec![(name, scores)]
            }
        };
        if options.normalise {
            let scores = columns.iter_mut().flat_map(|column| &mut column.1);
            let bound = estimate.iter_mut().map(|estimate| &mut estimate.error_bound);
            scores.chain(bound).for_each(|score| *score /= largest);
        }
        Ok(Self { columns, eigenvalue, estimate })
    }

    /// The first set of scores: in-degrees or authorities, where there are two.
    pub fn scores(&self) -> &[f64] {
        &self.columns[0].1
    }

    /// The `count` nodes of highest score, from the highest down.
    pub fn top(&self, count: usize) -> Vec<u32> {
        let scores = self.scores();
        let order =
            |a: &u32, b: &u32| scores[*b as usize].total_cmp(&scores[*a as usize]).then(a.cmp(b));
        // Whenever the candidates have doubled, the worse half goes, and the best of it is the bar.
        let (mut nodes, mut bar) = (Vec::new(), None);
        for (node, &score) in (0..).zip(scores) {
            if bar.is_none_or(|bar| score > bar) {
                nodes.push(node);
                if nodes.len() > count.saturating_mul(2) {
                    bar = Some(scores[*nodes.select_nth_unstable_by(count, order).1 as usize]);
                    nodes.truncate(count);
                }
            }
        }
        nodes.sort_unstable_by(order);
        nodes.truncate(count);
        nodes
    }
}

impl Options {
    /// An error if a choice is out of range, or is not one of `measure`'s.
    pub fn check(&self, measure: Measure) -> Result<()> {
        use Measure::{Betweenness, Closeness, Degree, PageRank};
        let choices: [(_, _, &[_]); 4] = [
            ("damping", self.damping.is_some(), &[PageRank]),
            ("personalise", self.personalise.is_some(), &[PageRank]),
            ("error", self.sampling.is_some(), &[Closeness, Betweenness]),
            ("normalise", self.normalise, &[Degree, Betweenness]),
        ];
        for (name, is_given, measures) in choices {
            if is_given && !measures.contains(&measure) {
                let names: Vec<_> = measures.iter().map(|measure| measure.name()).collect();
                let expected = format!("given only for {}", names.join(" or "));
                return Err(Error::parameter(
                    name,
                    format!("given for {}", measure.name()),
                    expected,
                ));
            }
        }
        match self.sampling {
            Some(Sampling { error, .. }) if !(error > 0.0 && error < 1.0) => {
                Err(Error::parameter("error", error, "above 0 and below 1"))
            }
            _ => self.damping.map_or(Ok(()), check_damping),
        }
    }
}

pub(crate) fn check_damping(damping: f64) -> Result<()> {
    if (0.0..1.0).contains(&damping) {
        return Ok(());
    }
    Err(Error::parameter("damping", damping, "at least 0 and below 1"))
}

/// `nodes` in order and without repeats, if there are any and the graph has them.
pub(crate) fn check_nodes(name: &'static str, graph: &Graph, nodes: &[u32]) -> Result<Vec<u32>> {
    let nodes = Vec::from_iter(std::collections::BTreeSet::from_iter(nodes.iter().copied()));
    match nodes.last() {
        Some(&last) if last < graph.nodes() => Ok(nodes),
        Some(last) => {
            Err(Error::parameter(name, last, format!("one of the {} nodes", graph.nodes())))
        }
        None => Err(Error::parameter(name, "empty", "at least one node")),
    }
}

pub(crate) fn in_degrees(graph: &Graph) -> Vec<u32> {
    let mut degrees = vec![0; graph.nodes() as usize];
    graph.csr().1.iter().for_each(|&head| degrees[head as usize] += 1);
    degrees
}
