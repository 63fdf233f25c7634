//! Samples and fits on a few nodes, against the list of all graphs.

use std::collections::BTreeMap;
use std::sync::Mutex;

use hgm_core::{Graph, Pair};
use hgm_ergm::{Method, Model, Proposal, Restriction, SampleOptions, Sampler};

use crate::counts::count;
use crate::{dot, fit, graph, nodes, team};

/// A model with all of its graphs. Graph k has the edges whose bits are set in k.
struct Family {
    model: Model,
    pairs: Vec<Pair>,
    statistics: Vec<Vec<f64>>,
}

impl Family {
    fn new(formula: &str, size: u32, directed: bool, restrict: fn(&mut Restriction)) -> Self {
        let mut restriction = Restriction::default();
        restrict(&mut restriction);
        let model =
            Model::new(formula, &nodes(size, directed)).unwrap().restricted(&restriction).unwrap();
        let is_possible = |&[i, j]: &Pair| {
            let holds =
                |list: &Vec<Pair>| list.contains(&[i, j]) || (!directed && list.contains(&[j, i]));
            (i > j || (directed && i < j))
                && (restriction.within.is_none() || team(i) == team(j))
                && (restriction.between.is_none() || team(i) != team(j))
                && restriction.allowed.as_ref().is_none_or(holds)
                && !holds(&restriction.forbidden)
        };
        let pairs: Vec<_> =
            (0..size * size).map(|cell| [cell / size, cell % size]).filter(is_possible).collect();
        assert_eq!(model.possible_edges(), pairs.len() as u64);
        let mut family = Self { model, pairs, statistics: Vec::new() };
        let counts =
            |graph: Graph| family.model.names().iter().map(|name| count(&graph, name)).collect();
        family.statistics =
            (0..1 << family.pairs.len()).map(|bits| counts(family.graph(bits))).collect();
        family
    }

    fn graph(&self, bits: usize) -> Graph {
        let edges = self.pairs.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
        graph(self.model.nodes(), self.model.is_directed(), edges.map(|edge| *edge.1))
    }

    fn bits(&self, graph: &Graph) -> usize {
        graph
            .pairs()
            .map(|(i, j)| 1 << self.pairs.iter().position(|&pair| pair == [i, j]).unwrap())
            .sum()
    }

    fn chances(&self, coefficients: &[f64]) -> Vec<f64> {
        let weights: Vec<_> =
            self.statistics.iter().map(|own| dot(own, coefficients).exp()).collect();
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / total).collect()
    }

    /// Checks the law of the statistics, and of the first six edges, by χ² tests. Each has a
    /// false-alarm rate of 3·10⁻⁵, and the first must catch a change of 0.06 in one coefficient.
    fn check_law(&self, coefficients: &[f64], proposal: Proposal) {
        let mut options = SampleOptions::default();
        (options.count, options.proposal) = (30_000, proposal);
        (options.burn_in, options.interval) = (Some(1000), Some(150));
        let seen = Mutex::new(vec![0.0; self.statistics.len()]);
        let keep = |_, graph: Graph| {
            seen.lock().unwrap()[self.bits(&graph)] += 1.0;
            Ok::<_, hgm_core::Error>(())
        };
        Sampler::new(&self.model, coefficients, &options, 1).unwrap().run_with(keep, &()).unwrap();
        let seen = seen.into_inner().unwrap();
        let z = |coefficients: &[f64], class: &dyn Fn(usize) -> Vec<i64>| {
            let mut cells = BTreeMap::<_, [f64; 2]>::new();
            for (bits, chance) in self.chances(coefficients).into_iter().enumerate() {
                let cell = cells.entry(class(bits)).or_default();
                *cell = [cell[0] + seen[bits], cell[1] + chance * f64::from(options.count)];
            }
            chi_squared(cells.into_values())
        };
        let statistics = |bits: usize| {
            self.statistics[bits].iter().map(|one| (one * 1e3).round() as i64).collect()
        };
        let case = format!("{} by {proposal:?}", self.model.formula());
        assert!(z(coefficients, &statistics) < 4.0, "{case}");
        assert!(z(coefficients, &|bits| vec![bits as i64 % 64]) < 4.0, "{case}");
        let biased = [&[coefficients[0] + 0.06], &coefficients[1..]].concat();
        assert!(z(&biased, &statistics) > 4.0, "a bias went unseen in {case}");
    }

    /// Checks a fit against Newton's method on the whole family.
    fn check_fit(&self, edges: &[Pair]) {
        let graph = graph(self.model.nodes(), self.model.is_directed(), edges.iter().copied());
        let (bits, width) = (self.bits(&graph), self.model.names().len());
        let (mut best, mut covariance) = (vec![0.0; width], Vec::new());
        for _ in 0..12 {
            let chances = self.chances(&best);
            let mean = |of: &dyn Fn(&[f64]) -> f64| {
                self.statistics
                    .iter()
                    .zip(&chances)
                    .map(|(own, chance)| chance * of(own))
                    .sum::<f64>()
            };
            let means: Vec<_> = (0..width).map(|a| mean(&|own| own[a])).collect();
            let row = |a: usize| {
                (0..width).map(|b| mean(&|own| own[a] * own[b]) - means[a] * means[b]).collect()
            };
            covariance = inverse((0..width).map(row).collect());
            for (best, row) in best.iter_mut().zip(&covariance) {
                *best += dot(row, &self.statistics[bits]) - dot(row, &means);
            }
        }
        let fit = fit(&self.model, &graph).unwrap();
        assert_eq!(fit.method == Method::Exact, self.model.is_dyad_independent());
        // Four Monte Carlo errors are passed with a chance of 6·10⁻⁵.
        for (index, term) in fit.terms.iter().enumerate() {
            let error = covariance[index][index].sqrt();
            assert!(
                (term.estimate - best[index]).abs() < 4.0 * term.monte_carlo_error + 1e-8,
                "{term:?}, {best:?}"
            );
            assert!(term.monte_carlo_error < 0.035 * error);
            let slack = if fit.method == Method::Exact { 1e-5 } else { 0.1 };
            assert!((term.standard_error / error - 1.0).abs() < slack, "{term:?}, {error}");
        }
        let miss = fit.log_likelihood.unwrap() - self.chances(&best)[bits].ln();
        assert!(
            miss.abs() < 4.0 * fit.log_likelihood_error + 1e-8 && fit.log_likelihood_error < 0.1,
            "{miss}"
        );
    }
}

/// The inverse of a positive definite matrix, by Gauss and Jordan's elimination.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for k in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[k][k], 1.0);
        let scaled: Vec<_> = matrix[k].iter().map(|cell| cell / pivot).collect();
        for row in &mut matrix {
            let times = std::mem::take(&mut row[k]);
            row.iter_mut().zip(&scaled).for_each(|(cell, other)| *cell -= times * other);
        }
        matrix[k] = scaled;
    }
    matrix
}

/// Pearson's statistic for (seen, expected) counts as a normal score, by Wilson and Hilferty's
/// cube root. Cells are pooled in order until they expect 300.
fn chi_squared(cells: impl Iterator<Item = [f64; 2]>) -> f64 {
    let mut pooled = vec![[0.0; 2]];
    for [seen, expected] in cells {
        let last = pooled.last_mut().unwrap();
        *last = [last[0] + seen, last[1] + expected];
        if last[1] >= 300.0 {
            pooled.push([0.0; 2]);
        }
    }
    pooled.retain(|cell| cell[0] > 0.0 || cell[1] > 0.0);
    let sum: f64 =
        pooled.iter().map(|[seen, expected]| (seen - expected).powi(2) / expected.max(1.0)).sum();
    let (freedom, variance) = (pooled.len() as f64 - 1.0, 2.0 / 9.0 / (pooled.len() as f64 - 1.0));
    ((sum / freedom).cbrt() - 1.0 + variance) / variance.sqrt()
}

const SIX: [Pair; 7] = [[0, 1], [1, 2], [0, 2], [2, 3], [3, 4], [0, 3], [4, 5]];
const FOUR: [Pair; 6] = [[0, 1], [1, 0], [1, 2], [0, 2], [2, 3], [3, 0]];

#[test]
fn edges_and_triangles_on_six_nodes() {
    let family = Family::new("edges + triangle", 6, false, |_| ());
    family.check_law(&[-0.8, 0.4], Proposal::TieNoTie);
    family.check_law(&[-0.8, 0.4], Proposal::Mixed);
    family.check_fit(&SIX);
}

#[test]
fn shared_partners_and_degrees_on_six_nodes() {
    let formula = "edges + gwesp(0.6, fixed=TRUE) + degree(1) + nodematch('team')";
    let family = Family::new(formula, 6, false, |_| ());
    family.check_law(&[-1.2, 0.4, 0.3, 0.5], Proposal::Mixed);
    family.check_fit(&SIX);
}

#[test]
fn arcs_on_four_nodes() {
    let family = Family::new("edges + mutual + gwesp(0.6, fixed=TRUE)", 4, true, |_| ());
    family.check_law(&[-1.0, 0.8, 0.3], Proposal::TieNoTie);
    family.check_law(&[-1.0, 0.8, 0.3], Proposal::Mixed);
    family.check_fit(&FOUR);
}

#[test]
fn arcs_that_are_proposed_by_their_attributes() {
    let formula = "edges + mutual + ttriple + nodeocov('age') + nodematch('team')";
    Family::new(formula, 4, true, |_| ()).check_law(&[-1.0, 0.8, 0.2, 0.7, 1.5], Proposal::Mixed);
}

#[test]
fn independent_dyads_are_exact() {
    let family = Family::new(
        "edges + nodecov('age') + absdiff('age') + nodematch('team')",
        5,
        false,
        |_| (),
    );
    family.check_law(&[-0.4, 0.3, -0.5, 1.0], Proposal::Mixed);
    family.check_fit(&SIX[..6]);
    let family = Family::new("edges + mutual + nodeocov('age')", 4, true, |_| ());
    family.check_law(&[-1.0, 1.5, 0.4], Proposal::Mixed);
    family.check_fit(&FOUR);
}

#[test]
fn restricted_edges() {
    let between: fn(&mut Restriction) =
        |to| (to.between, to.forbidden) = (Some("team".into()), vec![[1, 5], [0, 3]]);
    let within: fn(&mut Restriction) =
        |to| (to.within, to.forbidden) = (Some("team".into()), vec![[3, 0]]);
    let listed: fn(&mut Restriction) =
        |to| to.allowed = Some([&FOUR[..], &[[3, 2], [4, 0], [1, 4], [4, 1], [2, 4]]].concat());
    let cases: [(_, _, _, _, &[Pair]); 6] = [
        ("edges + triangle", 6, false, between, &[[0, 1], [1, 2], [0, 2], [2, 3], [4, 5], [0, 4]]),
        (
            "edges + nodefactor('team', levels=2)",
            6,
            false,
            between,
            &[[0, 1], [0, 2], [4, 5], [3, 5]],
        ),
        ("edges + ostar(2)", 7, true, within, &[[0, 3], [0, 6], [1, 4], [2, 5], [6, 3]]),
        ("edges + mutual", 7, true, within, &[[0, 3], [0, 6], [6, 0], [1, 4], [6, 3]]),
        ("edges + ttriple", 5, true, listed, &FOUR),
        ("edges + mutual", 5, true, listed, &FOUR),
    ];
    for (formula, size, directed, restrict, edges) in cases {
        let family = Family::new(formula, size, directed, restrict);
        family.check_law(&[-0.3, 0.4], Proposal::Mixed);
        family.check_fit(edges);
    }
}
