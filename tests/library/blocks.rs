//! A two-block model needs nothing but a plan: no backend knows of it.

use hgm_core::plan::{Block, Run};
use hgm_core::{Plan, Sampler, Weights};
use hgm_graphs::Cpu;
use hgm_graphs::gpu::Settings;

use crate::evidence::Evidence;
use crate::{cases, law};

fn two_blocks(
    theta: Vec<f32>,
    first: u32,
    [within_first, between, within_second]: [f64; 3],
    seed: u64,
) -> hgm_core::Result<Plan> {
    let run = |block, factor| Run { blocks: block..block + 1, factor };
    let blocks = vec![
        Block { nodes: first, runs: vec![run(0, within_first)] },
        Block {
            nodes: theta.len() as u32 - first,
            runs: vec![run(0, between), run(1, within_second)],
        },
    ];
    Plan::with_blocks(Weights::new(theta)?, blocks, seed, &())
}

#[test]
fn each_pair_has_its_blocks_probability() {
    let (theta, factors) = ([1.0, 0.5, 0.8, 0.1, 1.0, 0.3, 0.9, 2.0], [0.6, 0.02, 0.9]);
    let chance = |(i, j): (usize, usize)| {
        (f64::from(theta[i]) * f64::from(theta[j]) * factors[i / 4 + j / 4]).min(1.0)
    };
    let chances: Vec<_> = (0..8).flat_map(|i| (0..i).map(move |j| (i, j))).map(chance).collect();
    law::judge(
        &law::tiny_graphs(|seed| two_blocks(theta.to_vec(), 4, factors, seed).unwrap()),
        &chances,
    )
    .unwrap();
}

#[test]
fn a_million_nodes_in_two_blocks_on_both_backends() {
    let plan = two_blocks(vec![1.0; 1_000_000], 500_000, [1e-5, 1e-6, 1e-5], 1).unwrap();
    let graph = Cpu::new().graph(&plan, &()).unwrap();
    let between = graph.pairs().filter(|&(i, j)| i >= 500_000 && j < 500_000).count() as u64;
    let mut evidence = Evidence::default();
    evidence.binomial(between, 500_000 * 500_000, 1e-6, || "between".to_owned());
    evidence.binomial(graph.edges() - between, 500_000 * 499_999, 1e-5, || "within".to_owned());
    evidence.verdict().unwrap();
    if let Some(gpu) = cases::gpu(Settings::default()) {
        assert!(gpu.graph(&plan, &()).unwrap() == graph);
    }
}

#[test]
fn a_bad_factor_is_named() {
    let error = two_blocks(vec![1.0; 4], 2, [0.1, -0.5, 0.1], 1).unwrap_err();
    assert_eq!(
        error.to_string(),
        "factor is -0.5 in block 1, but must be 0, or from 1e-100 to 1e100"
    );
}
