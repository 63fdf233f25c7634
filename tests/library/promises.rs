//! One seed gives one graph; graphs are projective; shards are balanced.

use hgm_core::{Plan, Sampler, Shard};
use hgm_graphs::Cpu;
use proptest::prelude::*;

use crate::cases::{self, beta, config, edges};

/// FNV-1a over θ's bits and then the edges.
fn fingerprint(plan: &Plan) -> u64 {
    let theta = plan.weights().values().iter().map(|theta| theta.to_bits());
    let words =
        theta.chain(edges(&Cpu::new(), plan, plan.rows()).into_iter().flat_map(|(i, j)| [i, j]));
    words.flat_map(u32::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// If this fails, seeded graphs have changed: raise the stream version and say so in the changelog.
#[test]
fn seeded_graphs_are_pinned() {
    assert_eq!(hgm_graphs::STREAM_VERSION, 1);
    let hubs: Vec<_> = (1..=5000).map(|node| 20.0 / (node * 2999 % 5003) as f32).collect();
    let plans = [
        beta(100, 2.0, 5.0, 1),
        beta(3000, 2.0, 5.0, u64::MAX),
        beta(200_000, 2.0, 220.0, 1),
        beta(50_000, 0.01, 2.5, 1),
        beta(1_000_000, 1e6, 4e10, 1),
        cases::given(&hubs, 1),
    ];
    let pinned = [
        "dec7cb7c8f3da85a",
        "c773bbc401bc3659",
        "1e745485b6b2f415",
        "da08ff45757a460f",
        "9528abe4d5d79e6c",
        "c9aa1e0583231555",
    ];
    assert_eq!(plans.map(|plan| format!("{:016x}", fingerprint(&plan))), pinned);
}

#[test]
fn the_thread_count_changes_nothing() {
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let plan = beta(100_000, 0.05, 4.0, 7);
            (
                fingerprint(&plan),
                Cpu::new().graph(&plan, &()).unwrap(),
                plan.shard_rows(Shard::new(2, 5).unwrap()),
            )
        })
    };
    let one = on_threads(1);
    assert!([2, 3, 17].into_iter().all(|threads| on_threads(threads) == one));
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_graph_is_the_start_of_every_larger_one(
        nodes in 0..1500u32, more in 1..3000u32, alpha in -2.0..2.0f64, odds in -1.0..2.5f64, seed: u64,
    ) {
        let plan = |nodes| beta(nodes, 10f64.powf(alpha), 10f64.powf(alpha + odds), seed);
        let (small, large) = (plan(nodes), plan(nodes + more));
        prop_assert_eq!(small.weights().values(), &large.weights().values()[..nodes as usize]);
        let graph = Cpu::new().graph(&large, &()).unwrap();
        let start: Vec<_> = graph.pairs().take_while(|pair| pair.0 < nodes).collect();
        prop_assert!(edges(&Cpu::new(), &small, small.rows()) == start);
    }
}

#[test]
fn shards_are_balanced() {
    for (plan, count) in [
        (beta(1_000_000, 2.0, 498.0, 1), 16),
        (beta(20_000, 2.0, 5.0, 1), 50),
        (beta(1_000_000, 0.05, 12.0, 1), 4),
    ] {
        let size = |index| {
            Cpu::new()
                .count(&plan, plan.shard_rows(Shard::new(index, count).unwrap()), &())
                .unwrap()
        };
        let sizes: Vec<_> = (0..count).map(size).collect();
        assert!(
            *sizes.iter().max().unwrap() as f64 <= 1.03 * *sizes.iter().min().unwrap() as f64,
            "{sizes:?}"
        );
    }
}
