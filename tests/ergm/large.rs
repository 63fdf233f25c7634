//! Networks too large to enumerate.

use hgm_ergm::{Fit, FitOptions, Model, Nodes, Restriction, SampleOptions, Sampler};
use rayon::ThreadPoolBuilder;

use crate::{dot, fit, graph, nodes, sample};

/// Nodes that all differ in `height`, in `homes` of four.
fn varied(count: u32, directed: bool) -> Nodes {
    nodes(count, directed)
        .with("height", (0..count).map(|node| Some((f64::from(node) * 2.4).sin().to_string())))
        .with("home", (0..count).map(|node| Some((node * 7 % count / 4).to_string())))
}

/// Each estimate is within four standard errors, which fails with a chance of 6·10⁻⁵.
fn assert_recovers(fit: &Fit, truth: &[f64]) {
    for (term, truth) in fit.terms.iter().zip(truth) {
        assert!(
            (term.estimate - truth).abs() < 4.0 * term.standard_error,
            "{term:?} is not {truth}"
        );
    }
}

#[test]
fn exact_samples_have_the_means_of_a_sum_over_all_pairs() {
    let formula =
        "edges + nodecov('height') + absdiff('height') + nodematch('home') + nodemix('team')";
    let model = Model::new(formula, &varied(200, false)).unwrap();
    let coefficients = [-3.0, 1.5, -2.0, 4.0, 0.5, -1.0, -3.0, 0.0, 2.0];
    let pairs = (0..200).flat_map(|i| (0..i).map(move |j| [i, j]));
    let changes: Vec<_> =
        pairs.map(|pair| model.statistics(&graph(200, false, [pair])).unwrap()).collect();
    let mut options = SampleOptions::default();
    options.count = 400;
    let drawn =
        Sampler::new(&model, &coefficients, &options, 1).unwrap().run(&()).unwrap().statistics;
    let z = |index: usize, bias: f64| {
        let (mut mean, mut variance) = (0.0, 0.0);
        for change in &changes {
            let chance = 1.0 / (1.0 + (-bias - dot(change, &coefficients)).exp());
            mean += 400.0 * chance * change[index];
            variance += 400.0 * chance * (1.0 - chance) * change[index].powi(2);
        }
        (drawn.iter().map(|one| one[index]).sum::<f64>() - mean).abs() / variance.sqrt()
    };
    // Together these have a false-alarm rate of 6·10⁻⁴.
    assert!((0..coefficients.len()).all(|index| z(index, 0.0) < 4.0));
    assert!(z(0, 0.02) > 4.0);
}

#[test]
fn independent_dyads_on_100_000_nodes() {
    let nodes = varied(100_000, true);
    let model = Model::new("edges + mutual + nodematch('team') + nodeicov('age')", &nodes).unwrap();
    let truth = [-12.0, 9.0, 1.0, 0.5];
    assert_recovers(&fit(&model, &sample(&model, &truth, 1)).unwrap(), &truth);

    let mut restriction = Restriction::default();
    restriction.within = Some("home".to_owned());
    let model =
        Model::new("edges + absdiff('height')", &nodes).unwrap().restricted(&restriction).unwrap();
    assert_recovers(&fit(&model, &sample(&model, &[0.5, -1.0], 1)).unwrap(), &[0.5, -1.0]);
}

#[test]
fn a_dependent_model_is_recovered_from_a_sample_of_its_pairs() {
    let model =
        Model::new("edges + nodematch('team') + gwesp(0.25, fixed=TRUE)", &nodes(2500, false))
            .unwrap();
    let truth = [-8.0, 1.0, 2.0];
    let (graph, mut options) = (sample(&model, &truth, 1), FitOptions::default());
    options.precision = Some(0.1);
    let full = Fit::of(&model, &graph, &options, 1, &()).unwrap();
    assert_recovers(&full, &truth);
    options.pseudo_likelihood = true;
    let pseudo = Fit::of(&model, &graph, &options, 1, &()).unwrap().coefficients();
    assert_recovers(&full, &pseudo);
}

/// A large chain draws its steps in batches. With 0 for `gwesp`, its law is known.
#[test]
fn a_large_chain_has_the_exact_means() {
    let formula = "edges + nodematch('team') + gwesp(0.25, fixed=TRUE)";
    let model = Model::new(formula, &nodes(9000, false)).unwrap();
    let mut options = SampleOptions::default();
    // About 170 edges, so that a batch changes their number by a good share.
    (options.count, options.burn_in, options.interval) = (2000, Some(20_000), Some(4000));
    let sampler = Sampler::new(&model, &[-13.0, 1.2, 0.0], &options, 1).unwrap();
    let drawn = sampler.run(&()).unwrap().statistics;
    let (within, between) = (3.0 * 3000.0 * 2999.0 / 2.0, 3.0 * 3000.0 * 3000.0);
    let z = |count: fn(&Vec<f64>) -> f64, pairs: f64, odds: f64| {
        let mean = 2000.0 * pairs / (1.0 + (-odds).exp());
        (drawn.iter().map(count).sum::<f64>() - mean).abs() / mean.sqrt()
    };
    // Together these have a false-alarm rate of about 10⁻⁴.
    assert!(z(|one| one[1], within, -11.8) < 4.0 && z(|one| one[0] - one[1], between, -13.0) < 4.0);
    assert!(z(|one| one[1], within, -11.78) > 4.0);
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_threads() {
    let run = |threads, seed| {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let exact = Model::new("edges + absdiff('height')", &varied(600, false)).unwrap();
            let chained = Model::new("edges + gwesp(0.25, fixed=TRUE)", &nodes(30, false)).unwrap();
            [(exact, [-0.5, -1.0]), (chained, [-2.5, 0.3])].map(|(model, truth)| {
                let mut options = SampleOptions::default();
                options.count = 5;
                let drawn = Sampler::new(&model, &truth, &options, seed).unwrap().run(&()).unwrap();
                let graph = sample(&model, &truth, seed);
                let fit = fit(&model, &graph).unwrap();
                (drawn.statistics, graph, fit.coefficients(), fit.log_likelihood)
            })
        })
    };
    let first = run(1, 1);
    assert!(first == run(3, 1));
    assert!(first.iter().zip(run(3, 2)).all(|(a, b)| a.1 != b.1));
}
