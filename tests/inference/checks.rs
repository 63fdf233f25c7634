//! `check` and `compare` keep their level, and have power.

use hgm_core::{BlockModel, Blocks, Model};
use hgm_graphs::infer::{Check, Comparison};
use hgm_graphs::{Cpu, Graph, Sampler};

use crate::{fit, paper_network, rate, sample};

fn check(graph: &Graph, is_complete: bool, replicates: u32, seed: u64) -> Check {
    Check::run(graph, &fit(graph, is_complete), Some(replicates), seed, &()).unwrap()
}

#[test]
fn check_rejects_a_twentieth_of_true_models() {
    for (nodes, alpha, beta, is_complete) in
        [(100, 2.0, 5.0, true), (400, 1.0, 10.0, false), (60, 3.0, 1.0, true)]
    {
        let rejected = rate(1000, |seed| {
            check(&sample(nodes, alpha, beta, seed), is_complete, 39, seed).p_value <= 0.05
        });
        assert!((0.02..=0.08).contains(&rejected), "{nodes}: {rejected}");
    }
}

#[test]
fn check_rejects_real_networks_with_communities() {
    for name in ["Polbooks", "Football"] {
        let Some(graph) = paper_network(name) else { return };
        let check = check(&graph, true, 199, 1);
        assert!(check.p_value < 0.01 && check.graphlet.unwrap().p_value < 1e-6, "{name}");
    }
}

#[test]
fn the_graphlet_test_is_normal_without_communities_and_finds_them() {
    let rejected = rate(1000, |seed| {
        check(&sample(150, 4.0, 16.0, seed), true, 19, seed).graphlet.unwrap().bootstrap_p_value
            <= 0.05
    });
    assert!((0.02..=0.08).contains(&rejected), "{rejected}");
    assert!(check(&sample(2000, 4.0, 36.0, 1), true, 19, 1).graphlet.unwrap().z.abs() < 4.5);
    let blocks = Blocks::planted(vec![200, 200], 0.1, 0.02).unwrap();
    let plan = BlockModel::stochastic(blocks).unwrap().plan(1, &()).unwrap();
    let planted = check(&Cpu::new().graph(&plan, &()).unwrap(), true, 99, 1);
    assert!(planted.p_value == 0.01 && planted.graphlet.unwrap().z > 5.0);
}

#[test]
fn compare_keeps_its_level_and_has_power() {
    for (sizes, alpha, beta, is_complete) in [
        ([100, 300], 2.0, 5.0, true),
        ([40, 60], 2.0, 5.0, true),
        ([1000, 3000], 5.0, 100.0, true),
        ([1000, 2500], 0.7, 12.0, false),
        ([150, 150], 3.0, 1.0, true),
    ] {
        let rejected = |other: f64, seeds| {
            rate(seeds, |seed| {
                let (first, second) = (
                    sample(sizes[0], alpha, beta, 2 * seed),
                    sample(sizes[1], alpha, other, 2 * seed + 1),
                );
                Comparison::of(&fit(&first, is_complete), &fit(&second, is_complete), &())
                    .unwrap()
                    .p_value
                    <= 0.05
            })
        };
        let (level, power) = (rejected(beta, 1000), rejected(2.0 * beta, 50));
        assert!((0.02..=0.08).contains(&level) && power > 0.5, "{sizes:?}: {level} {power}");
    }
}

/// At 400 graphs a level of 5% is outside 1–11% less than once in 10⁴.
#[test]
fn the_null_of_degrees_keeps_its_level_and_finds_communities() {
    let rejected = rate(400, |seed| {
        Check::of_degrees(&sample(60, 1.0, 3.0, seed), Some(19), seed, &()).unwrap().p_value <= 0.05
    });
    assert!((0.01..=0.11).contains(&rejected), "{rejected}");
    let Some(graph) = paper_network("Polbooks") else { return };
    assert_eq!(Check::of_degrees(&graph, Some(99), 1, &()).unwrap().p_value, 0.01);
}
