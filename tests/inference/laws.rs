//! Theory, fits and checks under the laws other than Beta.

use hgm_core::law::{Family, Law};
use hgm_graphs::analysis::{four_cycles, triangles};
use hgm_graphs::infer::{Check, Degrees, Fit};
use hgm_graphs::theory::{DegreeLaw, Mixture, Theory};
use hgm_graphs::{Backend, Graph, Hierarchical, Model};

use crate::rate;

fn model(nodes: u32, law: &str) -> Hierarchical {
    Hierarchical::with_law(nodes, law.parse::<Law>().unwrap())
}

fn sample(model: &Hierarchical, seed: u64) -> Graph {
    hgm_graphs::sample(model, seed, Backend::Cpu).unwrap()
}

fn fit(graph: &Graph, is_complete: bool, family: Family) -> Fit {
    Fit::of_family(Degrees::of(graph, is_complete).unwrap(), family, None, &()).unwrap()
}

#[test]
fn the_quadrature_matches_the_recurrence_and_the_negative_binomial() {
    // Beta(1, 1) is uniform.
    for nodes in [2, 50, 100_000] {
        let [ours, exact] = ["uniform:0,1", "beta:1,1"]
            .map(|law| DegreeLaw::of(&model(nodes, law)).unwrap().into_pmf().unwrap());
        let close =
            |(ours, exact): (&f64, &f64)| *exact < 1e-12 || (ours / exact - 1.0).abs() < 1e-6;
        assert!(
            ours.iter().zip(&exact).all(close) && (ours.iter().sum::<f64>() - 1.0).abs() < 1e-9,
            "{nodes}"
        );
    }
    // Gamma-mixed Poisson counts are negative binomial, and 4e9 trials are Poisson to 1e-5 here.
    for shape in [0.05, 1.0, 30.0] {
        let law = format!("gamma:{shape},{}", 8.0 / shape).parse().unwrap();
        let (mixture, odds) =
            (Mixture::new(&law, 4_000_000_000, 200, |theta| theta / 4e9), 8.0 / (8.0 + shape));
        let mut exact: f64 = (1.0f64 - odds).powf(shape);
        for degree in 0..200 {
            assert!((mixture.ln_pmf(degree) - exact.ln()).abs() < 1e-5, "{shape} {degree}");
            exact *= odds * (f64::from(degree) + shape) / f64::from(degree + 1);
        }
    }
}

#[test]
fn pareto_degrees_lie_on_a_straight_line() {
    let law = DegreeLaw::of_up_to(&model(100_000_000, "pareto:2.5,1e-4"), 3000).unwrap();
    for degree in [100, 300, 1000] {
        let slope = (law.ln_pmf(3 * degree) - law.ln_pmf(degree)) / 3f64.ln();
        assert!((slope + 2.5).abs() < 0.02, "{slope}");
    }
}

/// Each of 24 means is within five standard errors, which fails about once in 10⁴.
#[test]
fn clipped_theory_matches_simulation() {
    for law in ["uniform:0,1.6", "gamma:0.7,0.5", "log-normal:1.5,0.1", "pareto:1.8,0.05"] {
        let model = model(30, law);
        let theory = Theory::of(&model).unwrap();
        let measure = |seed| {
            let graph = sample(&model, seed);
            let sum = |f: &dyn Fn(f64) -> f64| {
                graph.degrees().map(|degree| f(degree.into())).sum::<f64>()
            };
            [
                graph.edges() as f64,
                sum(&|degree| (degree - theory.mean_degree).powi(2) / 30.0),
                sum(&|degree| degree * (degree - 1.0) / 2.0),
                sum(&|degree| f64::from(degree == 0.0)),
                triangles(&graph, &()).unwrap() as f64,
                four_cycles(&graph, &()).unwrap() as f64,
            ]
        };
        let all: Vec<_> = (0..4000).map(measure).collect();
        let Theory {
            edges, degree_variance, wedges, isolated_nodes, triangles, four_cycles, ..
        } = theory;
        for (index, expected) in
            [edges, degree_variance, wedges, isolated_nodes, triangles, four_cycles]
                .into_iter()
                .enumerate()
        {
            let mean = all.iter().map(|one| one[index]).sum::<f64>() / 4e3;
            let error = all.iter().map(|one| (one[index] - mean).powi(2)).sum::<f64>().sqrt() / 4e3;
            assert!(
                (mean - expected).abs() < 5.0 * error,
                "{law} {index}: {mean} ± {error} against {expected}"
            );
        }
    }
}

/// At 100 graphs a coverage of 95% falls below 84% about once in 10⁵.
#[test]
fn intervals_cover_each_laws_parameters() {
    let cases = [
        ("uniform:0.04,0.12", true),
        ("uniform:0,0.15", true),
        ("gamma:1.5,0.04", false),
        ("log-normal:0.8,0.05", true),
        ("pareto:2.8,0.03", true),
    ];
    for (law, is_complete) in cases {
        let model = model(2000, law);
        let covered = rate(100, |seed| {
            let parameters = fit(&sample(&model, seed), is_complete, model.law().family())
                .parameters()
                .unwrap()
                .unwrap();
            let (index, truth) = (seed as usize % 2, model.law().parameters());
            (parameters[index].interval[0]..=parameters[index].interval[1])
                .contains(&truth[index].1)
        });
        assert!(covered >= 0.84, "{law}: {covered}");
    }
}

#[test]
fn ranking_finds_the_law_and_the_exponent() {
    for law in ["uniform:0.002,0.03", "log-normal:1,0.008", "pareto:2.1,0.002", "pareto:2.5,0.004"]
    {
        let model = model(100_000, law);
        let fits = Fit::ranked(&Degrees::of(&sample(&model, 1), true).unwrap(), None, &()).unwrap();
        assert_eq!(fits[0].family(), model.law().family());
        let (ours, truth) =
            (fits[0].parameters().unwrap().unwrap()[0], model.law().parameters()[0].1);
        assert!(
            (ours.value - truth).abs() < 1.2 * (ours.interval[1] - ours.interval[0]),
            "{law}: {ours:?}"
        );
        assert!(
            (ours.value / truth - 1.0).abs() < 0.06 && fits[0].model().unwrap().nodes() == 100_000
        );
    }
}

#[test]
fn every_law_answers_for_degenerate_networks() {
    let star: Vec<_> = (1..40).map(|leaf| [0, leaf]).collect();
    let clique: Vec<_> = (0..8).flat_map(|i| (0..i).map(move |j| [i, j])).collect();
    let ring: Vec<_> = (0..40).map(|node| [node, (node + 1) % 40]).collect();
    for pairs in [Vec::new(), vec![[0, 1]], star, clique, ring] {
        let graph = Graph::from_pairs(40, vec![pairs], false).unwrap().0;
        for is_complete in [true, false] {
            for fit in Fit::ranked(&Degrees::of(&graph, is_complete).unwrap(), None, &()).unwrap() {
                assert_eq!(fit.parameters().unwrap().err(), fit.failure());
                assert!(
                    fit.pmf()
                        .unwrap()
                        .is_none_or(|pmf| pmf.iter().all(|chance| (0.0..=1.001).contains(chance)))
                );
            }
        }
    }
}

/// At 120 graphs a level of 5% exceeds 15% about once in 10⁵.
#[test]
fn check_keeps_its_level_under_each_law_and_tells_them_apart() {
    let p_value = |model: &Hierarchical, family, seed| {
        let graph = sample(model, seed);
        Check::run(&graph, &fit(&graph, true, family), Some(19), seed, &()).unwrap().p_value
    };
    for law in ["uniform:0,0.4", "gamma:2,0.1", "log-normal:0.7,0.15", "pareto:3,0.1"] {
        let model = model(150, law);
        let rejected = rate(120, |seed| p_value(&model, model.law().family(), seed) <= 0.05);
        assert!(rejected <= 0.15, "{law}: {rejected}");
    }
    assert!(
        rate(20, |seed| p_value(&model(1000, "pareto:2.5,0.03"), Family::Gamma, seed) <= 0.05)
            > 0.7
    );
}
