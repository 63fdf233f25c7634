//! The estimators.

use hgm_graphs::infer::{Degrees, Em, Failure, Fit, Misfit, Posterior, Study};
use hgm_graphs::theory::moment_estimate;
use hgm_graphs::{Cpu, Graph, Hierarchical, Model, Sampler};
use proptest::prelude::*;

use crate::{fit, paper_network, rate, rows, sample};

fn assert_close(ours: [f64; 2], theirs: &[&str], tolerance: f64) {
    let is_close = |(ours, theirs): (f64, &&str)| {
        (ours / theirs.parse::<f64>().unwrap() - 1.0).abs() < tolerance
    };
    assert!(ours.into_iter().zip(theirs).all(is_close), "{ours:?} against {theirs:?}");
}

#[test]
fn the_moments_match_the_reference() {
    for row in rows(include_str!("fits.tsv")) {
        match moment_estimate(
            row[1].parse().unwrap(),
            row[2].parse().unwrap(),
            row[3].parse().unwrap(),
        ) {
            Ok(estimate) => [(estimate.values(), 5), (estimate.log_errors(), 11)]
                .into_iter()
                .for_each(|(ours, at)| assert_close(ours, &row[at..], 1e-8)),
            Err(failure) => assert_eq!(
                Failure::from(failure).name(),
                row[7].replace("underdispersed", "erdos_renyi_limit")
            ),
        }
    }
}

#[test]
fn the_likelihood_matches_the_reference() {
    for row in rows(include_str!("fits.tsv")) {
        let Some(graph) = paper_network(row[0]) else { return };
        let fit = fit(&graph, true);
        match fit.likelihood {
            Ok(estimate) => [(estimate.values(), 8, 1e-5), (estimate.log_errors(), 13, 1e-3)]
                .into_iter()
                .for_each(|(ours, at, within)| assert_close(ours, &row[at..], within)),
            Err(failure) => assert_eq!(failure.name(), row[10]),
        }
        assert!(
            !["Fan", "Football", "Polbooks"].contains(&row[0])
                || !fit.misfits(Some(&graph), &()).unwrap().is_empty(),
            "{}",
            row[0]
        );
    }
}

#[test]
fn errors_and_coverage_are_as_published() {
    for (nodes, alpha, beta, published) in [
        (100, 2.0, 5.0, [0.201, 0.211]),
        (100, 1.0, 5.0, [0.245, 0.272]),
        (300, 0.3, 2.0, [0.098, 0.126]),
        (300, 3.0, 1.0, [0.097, 0.088]),
        (10_000, 0.5, 15.3, [0.015, 0.020]),
    ] {
        let study = Study::run(Hierarchical::new(nodes, alpha, beta).unwrap(), 1000, false, 1, &())
            .unwrap();
        let [moments, likelihood] = [0, 1].map(|index| study.outcomes[index].performance.unwrap());
        assert!(
            moments.iter().chain(&likelihood).all(|of| (0.92..=0.98).contains(&of.coverage)),
            "{moments:?} {likelihood:?}"
        );
        assert!(
            likelihood
                .iter()
                .zip(published)
                .all(|(of, published)| (of.log_rmse / published - 1.0).abs() < 0.1),
            "{likelihood:?}"
        );
        assert!(
            alpha != 2.0
                || ((moments[0].mean - 2.21).abs() < 0.07 && (moments[1].mean - 5.54).abs() < 0.2),
            "{moments:?}"
        );
    }
}

#[test]
fn unseen_isolated_nodes_are_allowed_for() {
    let model = Hierarchical::with_mean_degree(20_000, 0.5, 4.0).unwrap();
    let graph = sample(20_000, 0.5, model.law().parameters()[1].1, 1);
    let seen = fit(&graph, false);
    assert!(
        (seen.likelihood.unwrap().alpha - 0.5).abs() < 0.05 && seen.nodes.abs_diff(20_000) < 1000,
        "{seen:?}"
    );
    let ignoring =
        Fit::of(Degrees::new(seen.degrees.counts().clone(), true).unwrap(), &()).unwrap();
    assert!((ignoring.likelihood.unwrap().alpha - 1.46).abs() < 0.08);
    for (index, truth) in [(0, 1.0), (1, 30.0)] {
        let covers = |seed| {
            fit(&sample(3000, 1.0, 30.0, seed), false).likelihood.is_ok_and(|estimate| matches!(estimate.intervals()[index], [low, high] if (low..high).contains(&truth)))
        };
        assert!((0.92..=0.98).contains(&rate(1000, covers)));
    }
}

#[test]
fn graphs_without_an_answer_say_why() {
    let graph = |nodes, joined: fn(u32, u32) -> bool| {
        let pairs = (0..nodes)
            .flat_map(|i| (0..i).map(move |j| [i, j]))
            .filter(|&[i, j]| joined(i, j))
            .collect();
        Graph::from_pairs(nodes, vec![pairs], false).unwrap().0
    };
    for (graph, expected) in [
        (graph(2, |_, _| true), Failure::TooFewNodes),
        (graph(9, |_, _| false), Failure::Empty),
        (graph(9, |_, _| true), Failure::Complete),
        (graph(30, |i, j| i == j + 1), Failure::TooEven),
        (graph(30, |i, _| i < 10), Failure::TwoPoint),
    ] {
        assert_eq!(fit(&graph, true).likelihood, Err(expected));
    }
    let star = fit(&graph(40, |_, j| j == 0), true);
    assert!(
        star.moments == Err(Failure::TooUneven)
            && star.misfits(None, &()).unwrap().contains(&Misfit::LargestDegree(39))
    );
}

#[test]
fn a_true_model_is_rarely_said_to_misfit() {
    for (nodes, alpha, beta) in [(100, 2.0, 5.0), (300, 0.3, 2.0), (3000, 1.0, 30.0)] {
        let is_flagged = |seed| {
            let graph = sample(nodes, alpha, beta, seed);
            !fit(&graph, true).misfits(Some(&graph), &()).unwrap().is_empty()
        };
        assert!(rate(500, is_flagged) < 0.02);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 400, failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_answer_is_ever_negative_or_nan(nodes in 0..60u32, alpha in -2.0..2f64, odds in -2.0..1.3f64, is_complete: bool, seed: u64) {
        let graph = sample(nodes, 10f64.powf(alpha), 10f64.powf(alpha + odds), seed);
        let fit = fit(&graph, is_complete);
        for estimate in [fit.moments, fit.likelihood].into_iter().flatten() {
            prop_assert!(estimate.values().iter().chain(&estimate.log_errors()).all(|value| value.is_finite() && *value > 0.0), "{estimate:?}");
        }
        fit.misfits(Some(&graph), &()).unwrap();
        if let Ok(comparison) = hgm_graphs::infer::Comparison::of(&fit, &fit, &()) {
            prop_assert!(comparison.p_value > 0.99, "{comparison:?}");
            prop_assert!(fit.latents().unwrap().iter().flatten().all(|latent| (0.0..=1.0 + 1e-9).contains(&latent.mean)));
        }
    }
}

#[test]
fn the_em_converges_near_the_truth() {
    for (nodes, alpha, beta, is_complete) in
        [(1000, 2.0, 7.0, true), (300, 3.0, 1.0, true), (3000, 0.5, 15.0, false)]
    {
        let graph = sample(nodes, alpha, beta, 1);
        let fit = fit(&graph, is_complete);
        let (em, likelihood) =
            (Em::run(&graph, &fit, &()).unwrap().estimate.unwrap(), fit.likelihood.unwrap());
        for (index, truth) in [alpha, beta].into_iter().enumerate() {
            let errors_from = |other: f64| {
                (em.values()[index] / other).ln().abs() / likelihood.log_errors()[index]
            };
            assert!(
                errors_from(truth) < 4.5 && errors_from(likelihood.values()[index]) < 1.5,
                "{em:?} {likelihood:?}"
            );
        }
    }
}

#[test]
fn the_posterior_agrees_with_the_likelihood_on_a_large_graph() {
    let fit = fit(&sample(5000, 2.0, 50.0, 1), true);
    let (posterior, likelihood) =
        (Posterior::sample(&fit, 1, &()).unwrap(), fit.likelihood.unwrap());
    let mut ends =
        posterior.intervals.into_iter().flatten().zip(likelihood.intervals().into_iter().flatten());
    assert!(
        posterior.has_converged() && ends.all(|(ours, theirs)| (ours / theirs - 1.0).abs() < 0.01),
        "{:?}",
        posterior.intervals
    );
}

#[test]
fn intervals_for_theta_cover_it() {
    for (nodes, alpha, beta) in [(20_000, 0.5, 30.0), (4000, 3.0, 1.0)] {
        let plan = Hierarchical::new(nodes, alpha, beta).unwrap().plan(1, &()).unwrap();
        let graph = Cpu::new().graph(&plan, &()).unwrap();
        let latents = fit(&graph, true).latents().unwrap();
        let is_covered = |&(degree, &theta): &(u32, &f32)| matches!(latents[degree as usize].unwrap().interval, [low, high] if (low..=high).contains(&theta.into()));
        let share = graph.degrees().zip(plan.weights().values()).filter(is_covered).count() as f64
            / f64::from(nodes);
        assert!((0.93..0.97).contains(&share), "{share}");
    }
}
