//! Block models are recovered, and their checks keep their level.

use hgm_core::{BlockModel, Blocks, Law, Rule, Theta};
use hgm_graphs::infer::{BlockFit, BlockKind, Check, Degrees, Fit};
use hgm_graphs::{Backend, Graph, Model};

use crate::rate;

fn planted(size: u32, kind: BlockKind, [within, between]: [f64; 2], law: &str) -> BlockModel {
    let blocks = Blocks::planted(vec![size, 2 * size, size], within, between).unwrap();
    let theta = || Theta::from(law.parse::<Law>().unwrap());
    match kind {
        BlockKind::Stochastic => BlockModel::stochastic(blocks),
        BlockKind::DegreeCorrected => BlockModel::new(blocks, theta(), Rule::Product),
        BlockKind::Additive => BlockModel::new(blocks, theta(), Rule::Sum),
    }
    .unwrap()
}

fn fitted(model: &BlockModel, kind: BlockKind, seed: u64) -> (Graph, BlockFit) {
    let graph = hgm_graphs::sample(model, seed, Backend::Cpu).unwrap();
    let labels = (0..model.nodes()).map(|node| model.blocks().of(node) as u32).collect();
    let fit = BlockFit::of(&graph, labels, kind, &()).unwrap();
    (graph, fit)
}

#[test]
fn two_separate_triangles_have_probabilities_one_and_zero() {
    let pairs = vec![vec![[0, 2], [2, 4], [4, 0], [1, 3], [3, 5], [5, 1]]];
    let graph = Graph::from_pairs(6, pairs, false).unwrap().0;
    for kind in BlockKind::ALL {
        let fit = BlockFit::of(&graph, vec![0, 1, 0, 1, 0, 1], kind, &()).unwrap();
        assert_eq!(fit.probabilities, [[1.0, 0.0], [0.0, 1.0]], "{kind}");
        assert_eq!(fit.model().unwrap().expected_edges(), 6.0);
    }
}

#[test]
fn the_stochastic_models_intervals_cover() {
    let model = planted(30, BlockKind::Stochastic, [0.2, 0.03], "");
    let covered = rate(1000, |seed| {
        let (fit, l) = (fitted(&model, BlockKind::Stochastic, seed).1, seed as usize % 2);
        fit.interval(1, l)
            .is_some_and(|[low, high]| (low..=high).contains(&model.blocks().get(1, l)))
    });
    assert!((0.92..=0.98).contains(&covered), "{covered}");
}

#[test]
fn weights_and_matrices_are_recovered() {
    let is_near = |ours: f64, truth: f64, share: f64| (ours / truth - 1.0).abs() < share;
    let model = planted(10_000, BlockKind::DegreeCorrected, [2e-3, 2e-4], "gamma:2,0.5");
    let (graph, fit) = fitted(&model, BlockKind::DegreeCorrected, 1);
    assert!(
        is_near(fit.probabilities[1][1], 2e-3, 0.05)
            && is_near(fit.probabilities[0][2], 2e-4, 0.06)
    );
    assert!(is_near(fit.model().unwrap().expected_edges(), graph.edges() as f64, 1e-6));

    let model = planted(10_000, BlockKind::Additive, [2e-3, 2e-4], "beta:1,49");
    let fit = fitted(&model, BlockKind::Additive, 1).1;
    let law = fit.law.unwrap();
    assert!(is_near(law.alpha(), 1.0, 0.2) && is_near(law.mean(), 0.02, 0.05), "{law:?}");
    assert!(
        is_near(fit.probabilities[1][1], 2e-3, 0.03) && is_near(fit.probabilities[0][1], 2e-4, 0.2)
    );
}

/// At 200 graphs a level of 5% exceeds 13% less than once in 10⁵.
#[test]
fn checks_keep_their_level_and_have_power() {
    let rejected = |model: &BlockModel, kind, seeds| {
        rate(seeds, |seed| {
            let (graph, fit) = fitted(model, kind, seed);
            Check::of_blocks(&graph, &fit, true, Some(19), seed, &()).unwrap().p_value <= 0.05
        })
    };
    let cases = [
        (BlockKind::Stochastic, [0.15, 0.02], ""),
        (BlockKind::DegreeCorrected, [0.12, 0.02], "gamma:2,0.5"),
        (BlockKind::Additive, [0.1, 0.01], "beta:1,5"),
    ];
    for (kind, entries, law) in cases {
        let level = rejected(&planted(50, kind, entries, law), kind, 200);
        assert!(level <= 0.13, "{kind}: {level}");
    }
    // Where hubs are likely to be joined, graphs with the same degrees are not equally likely.
    let dense = planted(75, BlockKind::DegreeCorrected, [0.12, 0.005], "gamma:3,0.33");
    let level = rejected(&dense, BlockKind::DegreeCorrected, 200);
    assert!(level <= 0.13, "{level}");
    // Many small blocks leave P very noisy.
    let gamma = || Theta::from("gamma:3,0.01".parse::<Law>().unwrap());
    for (kind, theta, rule) in [
        (BlockKind::Stochastic, Theta::ones(), Rule::Product),
        (BlockKind::DegreeCorrected, gamma(), Rule::Product),
        (BlockKind::Additive, "beta:1,15".parse::<Law>().unwrap().into(), Rule::Sum),
    ] {
        let model = BlockModel::planted(vec![12; 25], theta, rule, 6.0, 0.4).unwrap();
        let level = rejected(&model, kind, 200);
        assert!(level <= 0.13, "{kind} with 25 blocks: {level}");
    }
    let uneven = planted(50, BlockKind::DegreeCorrected, [0.12, 0.02], "gamma:2,0.5");
    assert!(rejected(&uneven, BlockKind::Stochastic, 20) > 0.9);

    // Blocks that the labels do not know of show as triangles.
    let graph =
        hgm_graphs::sample(&planted(100, BlockKind::Stochastic, [0.15, 0.01], ""), 1, Backend::Cpu)
            .unwrap();
    let fit = BlockFit::of(
        &graph,
        (0..400).map(|node| node % 2).collect(),
        BlockKind::DegreeCorrected,
        &(),
    )
    .unwrap();
    assert_eq!(Check::of_blocks(&graph, &fit, true, Some(99), 1, &()).unwrap().p_value, 0.01);
}

#[test]
fn erdos_renyi_is_fitted_without_its_isolated_nodes_and_checked() {
    let model = hgm_core::ErdosRenyi::new(400, 0.005).unwrap();
    let fit = |graph: &Graph| Fit::erdos_renyi(Degrees::of(graph, false).unwrap()).unwrap();
    let rejected = rate(200, |seed| {
        let graph = hgm_graphs::sample(&model, seed, Backend::Cpu).unwrap();
        assert!(fit(&graph).nodes.abs_diff(400) < 70);
        Check::run(&graph, &fit(&graph), Some(19), seed, &()).unwrap().p_value <= 0.05
    });
    assert!(rejected <= 0.13, "{rejected}");
    let uneven = crate::sample(400, 1.0, 9.0, 1);
    assert_eq!(Check::run(&uneven, &fit(&uneven), Some(99), 1, &()).unwrap().p_value, 0.01);
}
