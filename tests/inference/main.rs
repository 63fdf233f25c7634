//! Tests of the theory, the fits and the tests of fit. Every seed is fixed.
//!
//! A rate over 1000 replicates has a standard error of 0.7 points at 5%, so the bounds of 2–8% and
//! 92–98% are over four of them away: each fails a calibrated method less than once in 10⁴.

mod blocks;
mod checks;
#[path = "../support/datasets.rs"]
mod datasets;
mod fits;
mod laws;
mod look_alikes;
mod theory;

use hgm_graphs::infer::{Degrees, Fit};
use hgm_graphs::{Backend, Graph, Hierarchical};
use rayon::prelude::*;

fn sample(nodes: u32, alpha: f64, beta: f64, seed: u64) -> Graph {
    hgm_graphs::sample(&Hierarchical::new(nodes, alpha, beta).unwrap(), seed, Backend::Cpu).unwrap()
}

fn fit(graph: &Graph, is_complete: bool) -> Fit {
    Fit::of(Degrees::of(graph, is_complete).unwrap(), &()).unwrap()
}

/// The share of seeds for which `holds`.
fn rate(seeds: u64, holds: impl Fn(u64) -> bool + Sync) -> f64 {
    (0..seeds).into_par_iter().filter(|&seed| holds(seed)).count() as f64 / seeds as f64
}

/// The rows of a table of reference values.
fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

fn paper_network(name: &str) -> Option<Graph> {
    let path = datasets::folder("networks/paper")?.join(format!("{name}.mtx"));
    Some(hgm_graphs::io::read(&[path], &Default::default()).unwrap().graph)
}
