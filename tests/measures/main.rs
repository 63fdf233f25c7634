//! Centralities, spectra and communities, against plain methods and known answers.

mod cancelling;
mod centrality;
mod communities;
#[path = "../support/datasets.rs"]
mod datasets;
mod groups;
mod planted;
mod sampled;
mod spectra;

use hgm_core::rng::CounterRng;
use hgm_core::{Graph, Pair};
use proptest::prelude::*;
use rand::RngExt;

fn graph(nodes: u32, pairs: impl IntoIterator<Item = Pair>, directed: bool) -> Graph {
    Graph::from_pairs(nodes, vec![pairs.into_iter().collect()], directed).unwrap().0
}

fn clique(nodes: std::ops::Range<u32>) -> impl Iterator<Item = Pair> {
    nodes.clone().flat_map(move |a| (nodes.start..a).map(move |b| [a, b]))
}

fn path(nodes: u32) -> Graph {
    graph(nodes, (1..nodes).map(|node| [node - 1, node]), false)
}

fn grid(rows: u32, columns: u32) -> Graph {
    let along = (0..rows * columns).filter(|node| node % columns > 0).map(|node| [node - 1, node]);
    graph(
        rows * columns,
        along.chain((columns..rows * columns).map(|node| [node - columns, node])),
        false,
    )
}

/// A graph with some hubs, from about `edges` random pairs.
fn skewed(nodes: u32, edges: u32, directed: bool) -> Graph {
    let mut rng = CounterRng::new(edges.into(), 0);
    let mut end = || (rng.random::<f64>().powi(2) * f64::from(nodes)) as u32;
    graph(nodes, (0..edges).map(|_| [end(), end()]), directed)
}

/// Small graphs, from scattered pieces to dense ones, some directed and some bipartite.
fn small_graphs() -> impl Strategy<Value = Graph> {
    (1..45u32, 0.0..1f64, any::<[bool; 2]>(), any::<u64>()).prop_map(
        |(nodes, density, [directed, bipartite], seed)| {
            let mut rng = CounterRng::new(seed, 0);
            let pairs = (0..(density * density * 6.0 * f64::from(nodes)) as u32)
                .map(|_| [0; 2].map(|_| rng.random_range(0..nodes)));
            graph(nodes, pairs.filter(|[a, b]| !bipartite || (a + b) % 2 == 1), directed)
        },
    )
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        cases,
        failure_persistence: None,
        ..Default::default()
    }
}

fn largest_difference(a: &[f64], b: &[f64]) -> f64 {
    assert!(a.len() == b.len() && a.iter().chain(b).all(|value| value.is_finite()));
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
