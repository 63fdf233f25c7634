//! Given θ, pairs are independent Bernoulli(min(1, θᵢθⱼ)).

use hgm_core::stream::{self, POSITION_BITS, TICK_RATE};
use hgm_core::{Plan, Sampler};
use hgm_graphs::Cpu;
use proptest::prelude::*;
use rayon::prelude::*;

use crate::cases::{self, config};
use crate::evidence::Evidence;

const SEEDS: u64 = 200_000;

/// Tiny graphs for the dense kernel, the sparse kernel at its highest rates, and the bands.
const DENSE: [f32; 9] = [0.9, 0.2, 1.0, 0.0, 0.5, 1.0, 0.003, 0.7, 0.31];
const SPARSE: [f32; 10] = [0.004, 0.02, 0.0, 0.05, 0.4, 0.001, 0.11, 0.25, 0.2, 0.17];
const HUBS: [f32; 10] = [0.002, 40.0, 0.0004, 0.02, 0.0, 0.011, 3.0, 0.0021, 9.0, 0.001];

fn pairs(nodes: usize) -> Vec<(usize, usize)> {
    (0..nodes).flat_map(|i| (0..i).map(move |j| (i, j))).collect()
}

fn products(theta: &[f32]) -> Vec<f64> {
    pairs(theta.len())
        .iter()
        .map(|&(i, j)| (f64::from(theta[i]) * f64::from(theta[j])).min(1.0))
        .collect()
}

/// The graph of each seed from 0, as a bit for each pair in row order.
pub fn tiny_graphs(plan: impl Fn(u64) -> Plan + Sync) -> Vec<u64> {
    let graph = |seed| {
        let plan = plan(seed);
        cases::edges(&Cpu::new(), &plan, plan.rows())
            .iter()
            .map(|&(i, j)| 1 << (i * (i - 1) / 2 + j))
            .sum::<u64>()
    };
    // In a pool of their own, so that other tests do not queue behind them.
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    pool.install(|| (0..SEEDS).into_par_iter().map(graph).collect())
}

/// Tests each pair's frequency, each two pairs' in one graph, and each two pairs' across
/// neighbouring seeds.
pub fn judge(graphs: &[u64], chances: &[f64]) -> Result<(), String> {
    let mut evidence = Evidence::default();
    let bits = |graph: u64| (0..chances.len()).filter(move |pair| graph >> pair & 1 == 1);
    let mut compare = |what: &str,
                       couples: &mut dyn Iterator<Item = (u64, u64)>,
                       same_graph: bool| {
        let (mut together, mut trials) = (vec![[0; 64]; chances.len()], 0);
        for (first, second) in couples {
            trials += 1;
            bits(first).for_each(|a| bits(second).for_each(|b| together[a][b] += 1));
        }
        for (a, b) in (0..chances.len()).flat_map(|a| (0..chances.len()).map(move |b| (a, b))) {
            let chance = if same_graph && a == b { chances[a] } else { chances[a] * chances[b] };
            evidence
                .binomial(together[a][b], trials, chance, || format!("pairs {a} and {b} {what}"));
        }
    };
    compare("in one graph", &mut graphs.iter().map(|&graph| (graph, graph)), true);
    for graphs in [graphs, &graphs[1..]] {
        compare(
            "of neighbouring seeds",
            &mut graphs.chunks_exact(2).map(|two| (two[0], two[1])),
            false,
        );
    }
    evidence.verdict()
}

#[test]
fn tiny_graphs_have_the_law() {
    let [dense, sparse, hubs] =
        [&DENSE[..], &SPARSE, &HUBS].map(|theta| cases::layout(&cases::given(theta, 0)));
    assert!(dense.dense.len() >= 6 && sparse.sparse.len() >= 7);
    assert!(
        hubs.sparse.iter().any(|segment| segment.table > 0)
            && hubs.dense.iter().any(|segment| segment.table > 0)
    );
    for theta in [&DENSE[..], &SPARSE, &HUBS] {
        judge(&tiny_graphs(|seed| cases::given(theta, seed)), &products(theta)).unwrap();
    }
}

#[test]
fn planted_faults_are_caught() {
    let chances = products(&SPARSE);
    let graphs = tiny_graphs(|seed| cases::given(&SPARSE, seed));
    // The Poisson approximation, which is at most 5% low here.
    let poisson: Vec<_> = chances.iter().map(|p| -(-p).ln_1p()).collect();
    assert!(judge(&graphs, &poisson).is_err());

    // These two keep every pair's frequency. One seed in 50 repeats its neighbour's graph.
    let echo =
        |(seed, &graph): (usize, &u64)| if seed % 50 == 1 { graphs[seed - 1] } else { graph };
    let echoed: Vec<_> = graphs.iter().enumerate().map(echo).collect();
    assert!(judge(&echoed, &chances).unwrap_err().contains("neighbouring"));
    // In a tenth of the graphs, the seeds that have the two likeliest pairs are made the same.
    let mut coupled = graphs.clone();
    for pair in [25, 32] {
        let having = coupled[..20_000].iter().filter(|&graph| graph >> pair & 1 == 1).count();
        for (seed, graph) in coupled[..20_000].iter_mut().enumerate() {
            *graph = *graph & !(1 << pair) | u64::from(seed * 7919 % 20_000 < having) << pair;
        }
    }
    assert!(judge(&coupled, &chances).unwrap_err().contains("in one graph"));
}

/// Tests the edge count, and the total degree of each tenth of the nodes by θ.
fn judge_degrees(theta: &[f32], degrees: &[u32]) -> Result<(), String> {
    let mut nodes: Vec<_> = theta.iter().map(|&theta| f64::from(theta)).zip(degrees).collect();
    nodes.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let sum = |power| nodes.iter().map(|node| node.0.powi(power)).sum::<f64>();
    let (first, second) = (sum(1), sum(2));
    let mut evidence = Evidence::default();
    for part in nodes.chunks(nodes.len().div_ceil(10)) {
        let mean: f64 = part.iter().map(|(theta, _)| theta * (first - theta)).sum();
        let share = part.iter().map(|node| node.0).sum::<f64>() / first;
        // An edge inside the part counts twice.
        evidence.sum(
            part.iter().map(|node| u64::from(*node.1)).sum(),
            mean,
            mean * (1.0 + share),
            2.0,
            "a tenth's degrees",
        );
    }
    let mean = (first * first - second) / 2.0;
    let edges = degrees.iter().map(|&degree| u64::from(degree)).sum::<u64>() / 2;
    evidence.sum(edges, mean, mean - (second * second - sum(4)) / 2.0, 1.0, "edges");
    evidence.verdict()
}

#[test]
fn a_billion_edges_are_as_many_as_theta_says() {
    for (nodes, alpha, beta) in [(400_000, 2.0, 15.5), (90_000, 3.0, 3.0)] {
        let plan = cases::beta(nodes, alpha, beta, 1);
        let degrees = Cpu::new().degrees(&plan, &()).unwrap();
        assert!(degrees.iter().map(|&degree| u64::from(degree)).sum::<u64>() > 2_000_000_000);
        judge_degrees(plan.weights().values(), &degrees).unwrap();
        // A bias of 0.04% in every pair is caught.
        let biased: Vec<_> = plan.weights().values().iter().map(|theta| theta * 1.0002).collect();
        assert!(judge_degrees(&biased, &degrees).is_err());
    }
}

#[test]
fn every_density_has_the_right_degrees() {
    // From p = 1e-12, through the rates that are doubled and the bands, to nearly complete.
    for (nodes, alpha, beta) in
        [(30_000_000, 1e6, 1e12), (10_000_000, 2.0, 9e4), (1_000_000, 0.01, 2.5), (3000, 1e3, 0.5)]
    {
        let plan = cases::beta(nodes, alpha, beta, 2);
        judge_degrees(plan.weights().values(), &Cpu::new().degrees(&plan, &()).unwrap()).unwrap();
    }
}

#[test]
fn clipped_hubs_have_the_right_degrees_and_cost_little() {
    let theta = cases::pareto(1_000_000, 2.1, 4e-4, 3);
    let plan = cases::given(&theta, 3);
    let (degrees, expected) =
        (Cpu::new().degrees(&plan, &()).unwrap(), plan.weights().expectation());
    assert!(expected.clipped_pairs > 10_000);
    let mut evidence = Evidence::default();
    evidence.sum(
        degrees.iter().map(|&degree| u64::from(degree)).sum::<u64>() / 2,
        expected.edges,
        expected.sd.powi(2),
        1.0,
        "edges",
    );
    for (hub, &weight) in theta.iter().enumerate().filter(|hub| *hub.1 > 3.0) {
        let chance = |other: &f32| (f64::from(weight) * f64::from(*other)).min(1.0);
        let mean = theta.iter().map(chance).sum::<f64>() - 1.0;
        evidence.binomial(degrees[hub].into(), 999_999, mean / 999_999.0, || format!("hub {hub}"));
    }
    evidence.verdict().unwrap();

    let points: u64 =
        cases::layout(&plan).sparse.iter().map(|segment| segment.end - segment.start).sum();
    assert!(plan.work(&plan.rows()).dense_pairs < 8.0 * expected.edges);
    assert!(points as f64 * TICK_RATE < 1.5 * expected.edges);
}

#[test]
fn the_smallest_graphs_are_right() {
    let edges = |theta: &[f32]| Cpu::new().graph(&cases::given(theta, 1), &()).unwrap().edges();
    assert_eq!(
        [edges(&[]), edges(&[1.0]), edges(&[1.0, 1.0]), edges(&[0.0, 1e30]), edges(&[1e-30, 2e30])],
        [0, 0, 1, 0, 1]
    );
    assert_eq!(
        [edges(&[1.0; 700]), edges(&[0.0; 700]), edges(&[f32::MAX; 3])],
        [700 * 699 / 2, 0, 3]
    );
    for nodes in [0, 1] {
        assert_eq!(
            Cpu::new().degrees(&cases::beta(nodes, 2.0, 5.0, 1), &()).unwrap(),
            vec![0; nodes as usize]
        );
    }
    // Over the law of θ, two nodes are joined with probability (2/7)².
    judge(&tiny_graphs(|seed| cases::beta(2, 2.0, 5.0, seed)), &[4.0 / 49.0]).unwrap();
}

proptest! {
    #![proptest_config(config(3000))]

    /// No sample can resolve 10⁻⁶, so this works out each pair's rate from the segment's integers.
    #[test]
    fn sparse_rates_are_right_to_a_relative_1e_7(level in -9.0..-0.5f32, spread in prop::collection::vec(-2.0..1.0f32, 2..40)) {
        let theta: Vec<_> = spread.iter().map(|offset| 10f32.powf(level + offset)).collect();
        let plan = cases::given(&theta, 0);
        for segment in cases::layout(&plan).sparse {
            let table = &plan.tables()[usize::from(segment.table)];
            let mut slots_so_far = 0;
            for &weight in table.weights() {
                let slots = stream::slots(weight, table.slots_per_unit());
                slots_so_far += slots;
                if slots_so_far << POSITION_BITS > segment.limit {
                    break;
                }
                let kept = stream::kept_part(segment.share, segment.scale.probability(weight));
                prop_assert!(kept <= 1 << 31);
                let places = (f64::from(kept) / 256.0 - 0.5).ceil();
                let thinned = |fill: u64| (fill >> segment.doublings) as f64 / 2f64.powi(63);
                let length = (slots - 1) as f64 * thinned(1 << 63) + thinned(stream::last_slot_fill(weight, table.slots_per_unit()));
                let rate = length * places / f64::from(segment.step) * TICK_RATE;
                let p = f64::from(theta[segment.row as usize]) * f64::from(weight);
                prop_assert!((-(-rate).exp_m1() / p - 1.0).abs() < 1e-7, "{rate} for {p}");
            }
        }
    }
}
