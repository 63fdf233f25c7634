//! One seed, one graph: for any threads, shards and, where the model allows, number of nodes.

use hgm_core::sink::Csr;
use hgm_core::{Error, Monitor, Shard};
use hgm_cpu::generators::*;

use crate::{graph, on_threads};

/// Each model, and whether it is projective.
fn models(nodes: u32) -> Vec<(Box<dyn Generator>, bool)> {
    let blocks = || vec![vec![1e-3, 1e-4], vec![1e-4, 0.0]];
    let attribute = Attribute::new(0.4, vec![vec![0.9, 0.5], vec![0.5, 0.6]]).unwrap();
    let fitness = |rule| StaticFitness::new(nodes, Fitness::Exponential, rule).unwrap();
    let pareto = Fitness::Pareto { exponent: 2.5 };
    vec![
        (Box::new(Graphon::new(nodes, blocks(), None).unwrap()), true),
        (Box::new(Graphon::from_fn(nodes, 1e-3, |u, v| 1e-3 * u * v).unwrap()), true),
        (Box::new(LatentSpace::new(nodes, 2, 0.0, 40.0).unwrap()), true),
        (Box::new(MixedMembership::new(nodes, blocks(), &[0.2]).unwrap()), true),
        (Box::new(MultiplicativeAttributes::new(nodes, vec![attribute; 18]).unwrap()), true),
        (Box::new(fitness(Rule::Threshold { threshold: 11.0 })), true),
        (Box::new(fitness(Rule::Product { scale: 3e-4 })), false),
        (Box::new(BarabasiAlbert::new(5 * nodes, 2).unwrap()), true),
        (Box::new(BianconiBarabasi::new(nodes, 3, pareto).unwrap()), true),
        (Box::new(WattsStrogatz::new(nodes, 6, 0.3).unwrap()), false),
        (Box::new(Configuration::from_degrees(vec![4; nodes as usize]).unwrap()), false),
        (Box::new(Hierarchy::noh(3, nodes.ilog(3)).unwrap()), true),
    ]
}

#[test]
fn threads_and_shards_do_not_change_a_graph_and_it_is_pinned() {
    let mut hashes = Vec::new();
    for (model, _) in models(40_000) {
        let whole = on_threads(1, || graph(&*model, 7));
        assert!(whole == on_threads(5, || graph(&*model, 7)), "{}", model.name());
        let step =
            |hash: u32, (i, j): (u32, u32)| (hash ^ i).wrapping_mul(0x9E37_79B1).rotate_left(7) ^ j;
        hashes.push(whole.pairs().fold(0, step));
        if model.can_shard() {
            let (sink, mut next) = (Csr::new(model.nodes(), 0.0).unwrap(), 0);
            for shard in (0..3).map(|index| Shard::new(index, 3).unwrap()) {
                let draw = model.draw(7, &()).unwrap();
                let edges = draw.send(shard, &sink, &()).unwrap();
                assert!(edges.abs_diff(whole.edges() / 3) < whole.edges() / 6, "{}", model.name());
                assert_eq!(
                    draw.rows(shard).start,
                    std::mem::replace(&mut next, draw.rows(shard).end)
                );
            }
            assert!(
                next == model.nodes() && sink.finish(&()).unwrap() == whole,
                "{}",
                model.name()
            );
        }
    }
    // A change here must raise the stream version.
    assert_eq!(
        hashes,
        [
            4085672414, 1278686677, 2924429587, 3762322345, 4124107557, 3449900557, 574308218,
            40282248, 1525119234, 3350672824, 3113649784, 2843255474
        ]
    );
}

#[test]
fn a_smaller_graph_is_the_start_of_a_larger_one() {
    for ((small, is_projective), (large, _)) in models(5000).into_iter().zip(models(33_000)) {
        if is_projective {
            let (start, whole) = (graph(&*small, 3), graph(&*large, 3));
            let within = whole.pairs().take_while(|pair| pair.0 < start.nodes());
            assert!(start.edges() > 0 && within.eq(start.pairs()), "{}", small.name());
        }
    }
}

#[test]
fn every_model_can_be_cancelled() {
    struct Cancelled;
    impl Monitor for Cancelled {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    for (model, _) in models(5000) {
        assert!(matches!(model.graph(1, &Cancelled), Err(Error::Cancelled)), "{}", model.name());
    }
}

#[test]
fn the_smallest_graphs_are_made() {
    let attribute = Attribute::new(1.0, vec![vec![1.0; 2]; 2]).unwrap();
    for nodes in 0..4 {
        let fitness = |rule| StaticFitness::new(nodes, Fitness::Exponential, rule).unwrap();
        let complete: [&dyn Generator; 6] = [
            &Graphon::new(nodes, vec![vec![1.0]], None).unwrap(),
            &LatentSpace::new(nodes, 1, 100.0, 0.0).unwrap(),
            &MixedMembership::new(nodes, vec![vec![1.0]], &[1.0]).unwrap(),
            &MultiplicativeAttributes::new(nodes, vec![attribute; 64]).unwrap(),
            &fitness(Rule::Threshold { threshold: 0.0 }),
            &fitness(Rule::Product { scale: 1e12 }),
        ];
        for model in complete {
            let pairs = nodes * nodes.saturating_sub(1) / 2;
            assert_eq!(graph(model, 1).edges(), u64::from(pairs), "{}", model.name());
            assert!((model.expected_edges() - f64::from(pairs)).abs() < 1e-3, "{}", model.name());
            assert_eq!(model.largest_degree(), nodes.saturating_sub(1), "{}", model.name());
        }
    }
}
