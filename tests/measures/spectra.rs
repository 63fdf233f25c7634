//! Eigenpairs and coordinates.

use std::f64::consts::PI;

use hgm_analysis::{Accuracy, Components, Eigenproblem, Embedding, Matrix, Spectrum, subgraph};
use hgm_core::Graph;
use proptest::prelude::*;

use crate::{
    clique, graph, grid, largest_difference, on_threads, path, seeded, skewed, small_graphs,
};

fn largest_component(graph: &Graph) -> Graph {
    let components = Components::of(graph, &()).unwrap();
    subgraph(&graph.undirected().unwrap(), &components.members(components.by_size()[0]))
        .unwrap()
        .into_owned()
}

/// Solves, and checks that the vectors are orthonormal and have small residuals.
fn checked(graph: &Graph, problem: Eigenproblem) -> Spectrum {
    let spectrum = problem.solve(graph, &()).unwrap();
    let (count, tolerance) = (
        spectrum.values.len(),
        if problem.accuracy == Accuracy::Clustering { 1.1e-4 } else { 1.1e-9 },
    );
    let entry = |node: u32, vector: usize| spectrum.rows[node as usize * count + vector];
    let weight = |node: u32| match problem.matrix {
        Matrix::Adjacency => 1.0,
        Matrix::Normalised(tau) => graph.neighbours(node).len() as f64 + tau,
    };
    let sum = |term: &dyn Fn(u32) -> f64| {
        (0..graph.nodes()).map(|node| weight(node) * term(node)).sum::<f64>()
    };
    for (a, value) in spectrum.values.iter().enumerate() {
        let image = |node: u32| {
            graph.neighbours(node).iter().map(|&other| entry(other, a)).sum::<f64>() / weight(node)
        };
        assert!(
            sum(&|node| (image(node) - value * entry(node, a)).powi(2)).sqrt()
                <= tolerance * spectrum.values[0]
        );
        assert!(
            (0..=a)
                .all(|b| (sum(&|node| entry(node, a) * entry(node, b)) - f64::from(a == b)).abs()
                    < tolerance)
        );
    }
    spectrum
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_leading_pairs_are_those_of_the_whole_spectrum(graph in small_graphs(), pairs in 1..15usize, kind: [bool; 3]) {
        let graph = largest_component(&graph);
        if graph.edges() > 0 {
            let matrix = if kind[0] { Matrix::Adjacency } else { Matrix::Normalised(pairs as f64 % 3.0) };
            let whole = Eigenproblem { by_magnitude: kind[1], ..Eigenproblem::new(matrix, 50, Accuracy::Coordinates) };
            let problem = Eigenproblem { pairs, accuracy: if kind[2] { Accuracy::Clustering } else { whole.accuracy }, ..whole };
            let [all, some] = [whole, problem].map(|problem| Vec::from_iter(checked(&graph, problem).values.iter().map(|&value| whole.size(value))));
            prop_assert_eq!(all.len(), graph.nodes() as usize);
            prop_assert!(largest_difference(&all[..pairs.min(all.len())], &some) < 1e-4);
        }
    }
}

#[test]
fn every_copy_of_a_repeated_eigenvalue_is_found() {
    let leading = |graph: &Graph, pairs, by_magnitude| {
        [Accuracy::Clustering, Accuracy::Coordinates].map(|accuracy| {
            checked(
                graph,
                Eigenproblem {
                    by_magnitude,
                    ..Eigenproblem::new(Matrix::Adjacency, pairs, accuracy)
                },
            )
            .values
        })
    };
    let cube = graph(
        1024,
        (0..1024).flat_map(|node| (0..10).map(move |bit| [node, node ^ 1 << bit])),
        false,
    );
    let star = graph(5001, (1..5001).map(|leaf| [0, leaf]), false);
    let side = |mode: f64| 2.0 * (mode * PI / 41.0).cos();
    for (found, expected) in [
        (leading(&cube, 12, false), [&[10.0][..], &[8.0; 10], &[6.0]].concat()),
        (leading(&graph(200, clique(0..200), false), 3, false), vec![199.0, -1.0, -1.0]),
        (leading(&star, 3, false), vec![5000f64.sqrt(), 0.0, 0.0]),
        (leading(&star, 3, true), vec![5000f64.sqrt(), -5000f64.sqrt(), 0.0]),
        (
            leading(&grid(40, 40), 3, false),
            vec![2.0 * side(1.0), side(1.0) + side(2.0), side(1.0) + side(2.0)],
        ),
    ] {
        assert!(found.iter().all(|found| largest_difference(found, &expected) < 1e-3), "{found:?}");
    }
}

#[test]
fn the_eigenmap_of_a_path_is_a_cosine() {
    let mut graph = path(2000);
    graph.grow(2001);
    let embedding = Embedding::of(&graph, 1, Some(0.0), &()).unwrap();
    let cosine = (0..2000).map(|node| 2f64.sqrt() * (PI * f64::from(node) / 1999.0).cos());
    let first = embedding.coordinates[0].signum();
    assert!(
        largest_difference(
            &embedding.coordinates,
            &Vec::from_iter(cosine.map(|value| first * value))
        ) < 1e-4
    );
    assert_eq!((embedding.get(2000), embedding.get(5)), (None, Some(&embedding.coordinates[5..6])));
    assert!(Embedding::of(&path(3), 3, None, &()).unwrap_err().to_string().contains("from 1 to 2"));
}

#[test]
fn threads_change_no_bit() {
    let graph = largest_component(&skewed(20_000, 50_000, false));
    let solve = || checked(&graph, Eigenproblem::new(Matrix::Adjacency, 3, Accuracy::Clustering));
    assert!(on_threads(1, solve) == on_threads(3, solve));
}
