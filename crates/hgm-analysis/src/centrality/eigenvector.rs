//! Eigenvector centrality, and hubs and authorities.

use hgm_core::{Error, Graph, Monitor, Result, memory};
use rayon::prelude::*;

use crate::Components;
use crate::derived::{mapped, reversed};
use crate::linear::product::Product;
use crate::linear::{Descent, lanczos, update};
use crate::paths::Strong;

const WHAT: &str = "the leading eigenvector";

fn largest(scores: &[f64]) -> f64 {
    scores.par_iter().with_min_len(1 << 14).copied().reduce(|| 0.0, f64::max)
}

/// Scales to a largest entry of 1, and clears what is below the solvers' accuracy.
fn scaled(mut scores: Vec<f64>) -> Vec<f64> {
    let largest = largest(&scores);
    update(&mut scores, |_, score| {
        *score = if *score > 1e-14 * largest { *score / largest } else { 0.0 };
        []
    });
    scores
}

/// The eigenvalue and the scores. Without edges every vector would do, so all scores are 1.
pub fn leading(graph: &Graph, monitor: &dyn Monitor) -> Result<(f64, Vec<f64>)> {
    if graph.edges() == 0 {
        return Ok((0.0, vec![1.0; graph.nodes() as usize]));
    }
    if graph.is_directed() {
        return directed(graph, monitor);
    }
    let (value, scores) = lanczos::leading(None, &Product::of(graph)?, monitor)?;
    let mut scores = scaled(scores);
    // A component with the leading eigenvalue has an entry of 1/√n at least. What others have is
    // the solver's error.
    const LEAST: f64 = 1e-6;
    if scores.iter().any(|&score| score > 0.0 && score < LEAST) {
        let Components { labels, sizes } = Components::of(graph, monitor)?;
        let mut leads = vec![false; sizes.len()];
        labels
            .iter()
            .zip(&scores)
            .for_each(|(&label, &score)| leads[label as usize] |= score >= LEAST);
        labels
            .iter()
            .zip(&mut scores)
            .for_each(|(&label, score)| *score *= f64::from(leads[label as usize]));
    }
    Ok((value, scores))
}

/// The eigenvalue of AᵀA, the authorities and the hubs.
pub fn hits(graph: &Graph, monitor: &dyn Monitor) -> Result<(f64, Vec<f64>, Vec<f64>)> {
    if !graph.is_directed() || graph.edges() == 0 {
        let (value, scores) = leading(graph, monitor)?;
        return Ok((value * value, scores.clone(), scores));
    }
    let (back, forth) = (Product::of(&*reversed(graph)?)?, Product::of(graph)?);
    let (value, authorities) = lanczos::leading(Some(&back), &forth, monitor)?;
    let (authorities, mut hubs) = (scaled(authorities), memory::zeroed(graph.nodes() as usize)?);
    back.write(&authorities, &mut hubs);
    Ok((value, authorities, scaled(hubs)))
}

/// Power iteration from equal scores.
///
/// That crawls if a strong component with the leading eigenvalue leads into another, and its limit
/// is then 0 upstream. So if it is slow, those nodes are found and cleared.
fn directed(graph: &Graph, monitor: &dyn Monitor) -> Result<(f64, Vec<f64>)> {
    const UNSHIFTED: usize = 50;
    const PATIENCE: usize = 150;
    let acyclic = || {
        let problem = "the graph has no directed cycle, so it has no eigenvector centrality: try pagerank or hits";
        Error::Unanswerable(problem.to_owned())
    };
    let product = Product::of(graph)?;
    let (mut scores, mut next) =
        (vec![1.0; graph.nodes() as usize], memory::zeroed(graph.nodes() as usize)?);
    let mut descent = Descent::new(WHAT, monitor);
    loop {
        let [sum, before] = product.multiply(&scores, &mut next, |node, sum, next| {
            *next = sum;
            [sum, scores[node]]
        });
        if sum == 0.0 {
            return Err(acyclic());
        }
        // Keeping a part of the old scores damps the swings of a periodic graph.
        let (value, kept) = (sum / before, if descent.steps < UNSHIFTED { 0.0 } else { 0.3 });
        let [residual, square] = update(&mut scores, |node, score| {
            let change = next[node] / value - *score;
            *score += (1.0 - kept) * change;
            [change * change, *score * *score]
        });
        if descent.arrived(1, (residual / square).sqrt(), 1e-12)? {
            return Ok((value, scaled(scores)));
        }
        if descent.steps == PATIENCE {
            let is_cleared = upstream(graph, monitor)?.ok_or_else(acyclic)?;
            scores
                .iter_mut()
                .zip(is_cleared)
                .for_each(|(score, is_cleared)| *score = f64::from(!is_cleared));
        }
    }
}

/// The nodes that can reach a leading strong component which leads into another, if there is a
/// cycle.
fn upstream(graph: &Graph, monitor: &dyn Monitor) -> Result<Option<Vec<bool>>> {
    let strong = Strong::of(graph);
    let label = |node: u32| strong.labels[node as usize] as usize;
    let inside = |from, to| (label(from) == label(to)).then_some([from, to]);
    let within = mapped(graph, graph.nodes(), inside)?;
    if within.edges() == 0 {
        return Ok(None);
    }
    let leads = leaders(&Product::of(&within)?, &strong, monitor)?;
    // For each component, the most leading ones on a path from it.
    let mut chains = vec![0; leads.len()];
    for &node in &strong.order {
        let onward = graph.neighbours(node).iter().filter(|&&to| label(to) != label(node));
        let longest = onward.map(|&to| chains[label(to)]).max().unwrap_or(0);
        chains[label(node)] = chains[label(node)].max(longest + u32::from(leads[label(node)]));
    }
    Ok(Some((0..graph.nodes()).map(|node| chains[label(node)] > 1).collect()))
}

/// Whether each strong component has the leading eigenvalue. A component's lies between the least
/// and the largest factor by which the matrix `within` multiplies a positive vector's entries.
fn leaders(within: &Product, strong: &Strong, monitor: &dyn Monitor) -> Result<Vec<bool>> {
    let (mut scores, mut next) = (vec![1.0; strong.labels.len()], vec![0.0; strong.labels.len()]);
    let mut descent = Descent::new(WHAT, monitor);
    loop {
        within.multiply(&scores, &mut next, |node, sum, next| {
            *next = sum + scores[node];
            []
        });
        // Each component's least and largest factor, and its largest entry.
        let mut bounds = vec![[f64::MAX, 0.0, 0.0]; strong.count];
        for ((&label, score), &next) in strong.labels.iter().zip(&scores).zip(&next) {
            let ([low, high, top], factor) = (bounds[label as usize], next / score);
            bounds[label as usize] = [low.min(factor), high.max(factor), top.max(next)];
        }
        let best = bounds.iter().map(|bounds| bounds[0]).fold(0.0, f64::max);
        let may_lead = |bounds: &&[f64; 3]| bounds[1] >= best * (1.0 - 1e-11);
        let widths = || bounds.iter().filter(may_lead).map(|bounds| bounds[1] / bounds[0] - 1.0);
        if widths().count() == 1 || descent.arrived(1, widths().fold(0.0, f64::max), 1e-12)? {
            return Ok(bounds.iter().map(|bounds| may_lead(&bounds)).collect());
        }
        update(&mut scores, |node, score| {
            *score = (next[node] / bounds[strong.labels[node] as usize][2]).max(1e-290);
            []
        });
    }
}
