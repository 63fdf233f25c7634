//! CPU = GPU = the plain reference, edge for edge and in the same order.

use std::ops::Range;

use hgm_core::stream::{CELL_TICKS, TILE};
use hgm_core::{Plan, Reference, Sampler, Shard, simd};
use hgm_graphs::Cpu;
use hgm_graphs::gpu::Settings;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::cases::{self, any_case, config, edges};

/// Compares the shards' union, the count and the degrees with the reference.
fn assert_matches(sampler: &dyn Sampler, plan: &Plan, shards: u32) {
    let expected = edges(&Reference, plan, plan.rows());
    let parts = (0..shards).map(|index| plan.shard_rows(Shard::new(index, shards).unwrap()));
    let union: Vec<_> = parts.flat_map(|rows| edges(sampler, plan, rows)).collect();
    assert!(union == expected, "{} edges against {}", union.len(), expected.len());
    assert_eq!(sampler.count(plan, plan.rows(), &()).unwrap(), expected.len() as u64);
    assert!(sampler.degrees(plan, &()).unwrap() == cases::degrees(plan.nodes(), &expected));
}

fn assert_rows_match(sampler: &dyn Sampler, plan: &Plan, rows: &Range<u32>) {
    let expected = edges(&Reference, plan, rows.clone());
    assert!(!expected.is_empty() && edges(sampler, plan, rows.clone()) == expected, "{rows:?}");
    assert_eq!(sampler.count(plan, rows.clone(), &()).unwrap(), expected.len() as u64);
}

#[test]
fn every_simd_level_matches_the_reference() {
    for level in simd::levels() {
        proptest!(config(150), |(case in any_case(), task_bits in 0..17u32, shards in 1..5u32)| {
            assert_matches(&Cpu::new().with_level(level).with_task_size(1 << task_bits), &case.plan(), shards);
        });
    }
    for (plan, rows) in cases::large_plans() {
        simd::levels()
            .into_iter()
            .for_each(|level| assert_rows_match(&Cpu::new().with_level(level), &plan, &rows));
    }
}

#[test]
fn the_gpu_matches_the_reference() {
    let Some(gpu) = cases::gpu(Settings::default()) else { return };
    proptest!(config(120), |(case in any_case(), shards in 1..4u32)| assert_matches(&gpu, &case.plan(), shards));
    cases::large_plans().iter().for_each(|(plan, rows)| assert_rows_match(&gpu, plan, rows));
}

#[test]
fn the_gpu_matches_in_small_batches_without_wide_integers() {
    let settings = Settings {
        batch_edges: 9000,
        dispatch_side: 2,
        wide_integers: false,
        ..Settings::default()
    };
    let Some(gpu) = cases::gpu(settings) else { return };
    proptest!(config(60), |(case in any_case())| assert_matches(&gpu, &case.plan(), 1));
}

/// The tables, the last row's edges and the degrees each need several bindings here.
#[test]
fn the_gpu_matches_beyond_one_binding() {
    let Some(gpu) = cases::gpu(Settings { binding_bytes: 1 << 17, ..Settings::default() }) else {
        return;
    };
    let (plan, _) = cases::large_plans().pop().unwrap();
    assert_matches(&gpu, &plan, 2);
}

/// Rare events, such as a repeat across two cells, need many edges to occur.
#[test]
fn the_gpu_matches_the_cpu_where_repeats_are_common() {
    let Some(gpu) = cases::gpu(Settings::default()) else { return };
    let theta: Vec<_> = (0..12_000).map(|node| if node % 3 == 0 { 0.35 } else { 0.001 }).collect();
    let plan = cases::given(&[theta, vec![0.25; 1500]].concat(), 1);
    assert!(edges(&gpu, &plan, 12_000..13_500) == edges(&Cpu::new(), &plan, 12_000..13_500));
    assert_rows_match(&Cpu::new(), &plan, &(12_000..13_500));
}

#[test]
fn the_cases_reach_every_path() {
    let mut runner = TestRunner::new(config(0));
    let mut reached = [0; 8];
    for _ in 0..60 {
        let layout = cases::layout(&any_case().new_tree(&mut runner).unwrap().current().plan());
        let (sparse, dense) = (&layout.sparse, &layout.dense);
        let paths = [
            sparse.iter().any(|segment| segment.table == 0 && segment.end > CELL_TICKS.into()),
            sparse.iter().any(|segment| segment.table > 0),
            sparse.iter().any(|segment| segment.doublings > 0),
            dense.iter().any(|segment| segment.table == 0 && segment.end > TILE),
            dense.iter().any(|segment| segment.table > 0),
            dense.iter().any(|segment| segment.unit < 6),
            dense.iter().any(|segment| segment.start % TILE > 0),
            sparse.iter().any(|one| dense.iter().any(|other| other.row == one.row)),
        ];
        reached.iter_mut().zip(paths).for_each(|(count, path)| *count += u32::from(path));
    }
    assert!(reached.iter().all(|&count| count >= 3), "{reached:?}");
}
