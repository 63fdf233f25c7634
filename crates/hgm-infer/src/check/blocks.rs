//! The null of a fitted block model.
//!
//! P has an entry for each pair of blocks, far too many to allow for by regression. So replicates
//! keep the network's count of edges for each pair, and P's noise does not matter. The additive
//! model has the noise taken out of P instead.

use std::collections::{BTreeMap, HashSet};

use hgm_analysis::DegreeCounts;
use hgm_core::rng::CounterRng;
use hgm_core::{Blocks, Graph, Model, Monitor, Pair, Result, Sampler};
use hgm_cpu::Cpu;
use hgm_cpu::generators::rewire_within;
use rand::RngExt;

use super::degrees::PER_EDGE;
use super::{Check, Measured, Size};
use crate::cancelling::Cancelling;
use crate::{BlockFit, BlockKind};

/// An estimated chance counts as at most this, so that swaps can move every edge.
const MOST_LIKELY: f64 = 0.97;

impl Check {
    /// Tests `graph` against the block model that was fitted to it, taking its labels as known.
    /// Unless `is_complete`, isolated nodes are left out of the statistics of degrees.
    ///
    /// Unless the model is additive, replicates have the network's edge count for each pair of
    /// blocks. Those of the degree-corrected model also have its degrees, by edge swaps.
    pub fn of_blocks(
        graph: &Graph,
        fit: &BlockFit,
        is_complete: bool,
        replicates: Option<u32>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let part = &Cancelling(monitor);
        let graph = graph.undirected()?;
        let measure = |graph: &Graph, labels: &[u32]| {
            let counts: DegreeCounts =
                graph.degrees().filter(|&degree| is_complete || degree > 0).collect();
            let mut measured =
                Measured { graphlet: None, ..Measured::of(graph, &counts, monitor)? };
            if fit.kind == BlockKind::Additive {
                let is_within = |&(i, j): &(u32, u32)| labels[i as usize] == labels[j as usize];
                let within = graph.pairs().filter(is_within).count() as f64;
                measured.covariates =
                    [within, counts.edges() - within, counts.wedges() as f64].map(f64::sqrt).into();
            }
            if fit.kind != BlockKind::DegreeCorrected {
                measured.values.splice(..0, Measured::spread(&counts));
            }
            Ok(measured)
        };
        let observed = measure(&graph, &fit.labels)?;
        if fit.kind == BlockKind::DegreeCorrected {
            // Given degrees and counts, the product of the edges' chances is fixed. What is left
            // of a graph's chance is the product of 1/(1 − p).
            let theta = steady_theta(&graph, fit);
            let weight = |pair: Pair| {
                let [i, j] = pair.map(|node| node as usize);
                let entry = fit.probabilities[fit.labels[i] as usize][fit.labels[j] as usize];
                (1.0 - (theta[i] * theta[j] * entry).min(MOST_LIKELY)).recip()
            };
            let replicate = |seed| {
                measure(&rewire_within(&graph, &fit.labels, &weight, seed, part)?, &fit.labels)
            };
            return Self::against(
                observed,
                replicate,
                Size::of(&graph, PER_EDGE),
                replicates,
                seed,
                monitor,
            );
        }
        let (model, mut sorted) = (fit.model()?, fit.labels.clone());
        sorted.sort_unstable();
        let all = (0..fit.sizes.len())
            .flat_map(|k| (0..=k).map(move |l| ([k, l], fit.edges[k][l] as usize)));
        let counts: BTreeMap<_, _> = all.filter(|count| count.1 > 0).collect();
        let replicate = |seed| {
            let sampled = Cpu::new().graph(&model.plan(seed, part)?, part)?;
            let sampled = if fit.law.is_some() {
                sampled
            } else {
                with_counts(&sampled, model.blocks(), &counts, seed)?
            };
            measure(&sampled, &sorted)
        };
        Self::against(observed, replicate, Size::of(&graph, 100.0), replicates, seed, monitor)
    }
}

/// Each node's degree over its block's mean, moved towards 1 until its spread is without the noise.
fn steady_theta(graph: &Graph, fit: &BlockFit) -> Vec<f64> {
    let of_block = |(k, degrees): (usize, &DegreeCounts)| {
        let noise = (0..fit.sizes.len()).map(|l| {
            let ends = fit.edges[k][l] as f64 * if k == l { 2.0 } else { 1.0 };
            ends * (1.0 - fit.edges[k][l] as f64 / fit.pairs(k, l).max(1.0))
                / f64::from(fit.sizes[k])
        });
        (degrees.mean(), (1.0 - noise.sum::<f64>() / degrees.sd().powi(2)).max(0.0).sqrt())
    };
    let blocks: Vec<_> = fit.degrees.iter().enumerate().map(of_block).collect();
    let theta = |(degree, &block): (u32, &u32)| {
        let (mean, signal) = blocks[block as usize];
        if mean > 0.0 { 1.0 + signal * (f64::from(degree) / mean - 1.0) } else { 1.0 }
    };
    graph.degrees().zip(&fit.labels).map(theta).collect()
}

/// Drops and adds edges uniformly until each pair of blocks has its count. A sample of the
/// stochastic block model is then uniform among the graphs with those counts.
fn with_counts(
    graph: &Graph,
    blocks: &Blocks,
    counts: &BTreeMap<[usize; 2], usize>,
    seed: u64,
) -> Result<Graph> {
    let mut found: BTreeMap<_, Vec<Pair>> = BTreeMap::new();
    for (i, j) in graph.pairs() {
        found.entry([i, j].map(|node| blocks.of(node))).or_default().push([i, j]);
    }
    let (mut rng, mut added, mut all) = (CounterRng::new(seed, 0), HashSet::new(), Vec::new());
    for (between, &count) in counts {
        let mut edges = found.remove(between).unwrap_or_default();
        while edges.len() > count {
            edges.swap_remove(rng.random_range(0..edges.len()));
        }
        while edges.len() < count {
            let [i, j] = between.map(|block| rng.random_range(blocks.range(block)));
            if i > j && graph.neighbours(i).binary_search(&j).is_err() && added.insert([i, j]) {
                edges.push([i, j]);
            }
        }
        all.append(&mut edges);
    }
    Ok(Graph::from_pairs(graph.nodes(), vec![all], false)?.0)
}
