//! A first description of a network.

use hgm_core::{Graph, Monitor, Result};

use crate::centrality::in_degrees;
use crate::{Components, DegreeCounts, Mixing, triangles};

/// A graph's size, degrees, components and clustering. Directions count only where it says so.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The nodes.
    pub nodes: u32,
    /// The edges, or the arcs of a directed graph.
    pub edges: u64,
    /// The share of the possible edges or arcs, if any are possible.
    pub density: Option<f64>,
    /// The degrees.
    pub degrees: DegreeCounts,
    /// For a directed graph, the out-degrees and the in-degrees.
    pub directed_degrees: Option<[DegreeCounts; 2]>,
    /// The connected components, isolated nodes included.
    pub components: u32,
    /// The nodes of the largest component.
    pub largest_component: u32,
    /// The paths of two edges.
    pub wedges: u64,
    /// The triangles.
    pub triangles: u64,
    /// The share of wedges that are closed, if there are any.
    pub transitivity: Option<f64>,
    /// The correlation of the degrees at the ends of an edge, unless they are all the same.
    pub assortativity: Option<f64>,
}

impl Stats {
    /// Measures `graph`.
    pub fn of(graph: &Graph, monitor: &dyn Monitor) -> Result<Self> {
        let (nodes, edges, simple) = (graph.nodes(), graph.edges(), graph.undirected()?);
        let (triangles, (components, degrees)) = rayon::join(
            || triangles(&simple, monitor),
            || (Components::of(&simple, monitor), simple.degrees().collect::<DegreeCounts>()),
        );
        let (triangles, components, wedges) = (triangles?, components?, degrees.wedges());
        let directed_degrees = graph
            .is_directed()
            .then(|| [graph.degrees().collect(), in_degrees(graph).into_iter().collect()]);
        Ok(Self {
            nodes,
            edges,
            density: (nodes > 1)
                .then(|| graph.csr().1.len() as f64 / f64::from(nodes) / f64::from(nodes - 1)),
            degrees,
            directed_degrees,
            components: components.sizes.len() as u32,
            largest_component: components.sizes.into_iter().max().unwrap_or(0),
            wedges,
            triangles,
            transitivity: (wedges > 0).then(|| 3.0 * triangles as f64 / wedges as f64),
            assortativity: Mixing::of(&simple)?.assortativity,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 300, ..Default::default() })]

        #[test]
        fn counts_match_brute_force(
            nodes in 1..90u32,
            ends in prop::collection::vec([0.0..1f64, 0.0..1f64], 0..1500),
            directed: bool,
        ) {
            let pairs = ends.iter().map(|ends| ends.map(|end| (end * end * f64::from(nodes)) as u32));
            check_counts(nodes, pairs.collect(), directed);
        }
    }

    fn check_counts(nodes: u32, pairs: Vec<[u32; 2]>, directed: bool) {
        let mut joined = vec![0u128; nodes as usize];
        pairs
            .iter()
            .filter(|[a, b]| a != b)
            .flat_map(|&[a, b]| [(a, b), (b, a)])
            .for_each(|(a, b)| joined[a as usize] |= 1 << b);
        let (mut wedges, mut closed, mut opposite, mut reached) = (0, 0, 0, joined.clone());
        for (a, b) in (0..nodes as usize).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let shared = u64::from((joined[a] & joined[b]).count_ones());
            opposite += shared * shared.saturating_sub(1) / 2;
            (wedges, closed) = (wedges + shared, closed + shared * (joined[a] >> b & 1) as u64);
        }
        for via in 0..nodes as usize {
            reached[via] |= 1 << via;
            let onward = reached[via];
            reached.iter_mut().filter(|set| **set >> via & 1 == 1).for_each(|set| *set |= onward);
        }
        let graph = Graph::from_pairs(nodes, vec![pairs], directed).unwrap().0;
        let (stats, labels) =
            (Stats::of(&graph, &()).unwrap(), Components::of(&graph, &()).unwrap().labels);
        // Isolated nodes change the method.
        for nodes in [nodes, 9000, 70_000] {
            let mut padded = graph.clone();
            padded.grow(nodes);
            let cycles = crate::Cycles::of(&padded, &()).unwrap();
            assert_eq!((3 * cycles.three, 2 * cycles.four), (closed, opposite.into()));
        }
        assert_eq!((stats.wedges, 3 * stats.triangles), (wedges, closed));
        assert_eq!(
            stats.largest_component,
            reached.iter().map(|set| set.count_ones()).max().unwrap()
        );
        assert!(
            (0..nodes as usize)
                .all(|a| (0..a).all(|b| (labels[a] == labels[b]) == (reached[a] == reached[b])))
        );
    }

    #[test]
    fn degree_summaries_match_numpy() {
        let degrees: DegreeCounts = [0, 1, 1, 4, 9, 3].into_iter().collect();
        assert_eq!([0.0, 0.5, 0.9, 1.0].map(|share| degrees.quantile(share)), [0.0, 2.0, 6.5, 9.0]);
        assert_eq!((degrees.mean(), degrees.sd(), degrees.isolated()), (3.0, 3.0, 1));
    }
}
