//! Variational EM on the full adjacency.
//!
//! The paper's EM averages over the prior of θ, so it sees only the edge count and diverges. This
//! one averages over each node's posterior, given the others' (mean field), updating one node at a
//! time. A node's non-edges contribute Σⱼ E ln(1 − θθⱼ) = −Σₖ θᵏ/k Σⱼ E θⱼᵏ, and the inner sums are
//! totals over all nodes less those over the neighbours. A sweep therefore takes O(n + m) time.

use hgm_core::theory::Estimate;
use hgm_core::{Graph, Monitor, Result};
use special::Gamma;

use crate::Fit;
use crate::latent::{Point, blank_points, quadrature};
use crate::newton::{inverse, times};

const MOST_SWEEPS: usize = 5000;

/// The run of the EM.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Em {
    /// Where it converged, if it did. The covariance is the degree likelihood's, whose error is
    /// within a few percent of this one's.
    pub estimate: Option<Estimate>,
    /// α and β at the start, which is α = 1, and after each sweep.
    pub trace: Vec<[f64; 2]>,
}

/// The powers and weights of the series of −ln(1 − x). Beyond the first few, one term stands for a
/// block of them, and those that are negligible for x up to `largest` are left out.
fn series(largest: f64) -> Vec<(f64, f64)> {
    let ends = std::iter::successors(Some(1u32), |&power| Some(power + (power / 5).max(1)));
    let block = |from: u32| {
        let powers = (from..from + (from / 5).max(1)).map(f64::from);
        let weight: f64 = powers.clone().map(f64::recip).sum();
        (powers.count() as f64 / weight, weight)
    };
    ends.take_while(|&power| power < 3000 && (power < 3 || largest.powi(power as i32 - 1) > 1e-6))
        .map(block)
        .collect()
}

/// θ to each power of `series`, passed to `each` with its index.
#[inline]
fn powers(series: &[(f64, f64)], at: &Point, mut each: impl FnMut(usize, f64)) {
    let mut value = 1.0;
    for (index, &(power, _)) in series.iter().enumerate() {
        value = if index < 9 { value * at.theta } else { (power * at.logs[0]).exp() };
        if value < 1e-30 {
            break;
        }
        each(index, value);
    }
}

/// The Beta law whose means of ln θ and ln(1 − θ) are `logs`, by Newton's method from `shapes`.
fn matching(logs: [f64; 2], mut shapes: [f64; 2]) -> [f64; 2] {
    for _ in 0..8 {
        let total = shapes[0] + shapes[1];
        let (slope, shared) =
            ([0, 1].map(|k| logs[k] - shapes[k].digamma() + total.digamma()), total.trigamma());
        let step = times(
            inverse([
                [shapes[0].trigamma() - shared, -shared],
                [-shared, shapes[1].trigamma() - shared],
            ]),
            slope,
        );
        shapes = [0, 1].map(|k| (shapes[k] + step[k]).clamp(shapes[k] / 2.0, shapes[k] * 2.0));
    }
    shapes
}

impl Em {
    /// Runs the EM on the graph that `fit` was fitted to, with its unseen nodes. There is no run
    /// where the likelihood has no peak, since the EM would head for the same limit.
    pub fn run(graph: &Graph, fit: &Fit, monitor: &dyn Monitor) -> Result<Self> {
        fit.require_beta("the EM")?;
        let Ok(likelihood) = fit.likelihood else {
            return Ok(Self { estimate: None, trace: Vec::new() });
        };
        let (graph, s) = (graph.undirected()?, fit.likelihood_at_nodes().scale());
        let (largest, all) = (f64::from(fit.degrees.counts().largest()), f64::from(fit.nodes));
        let series = series(
            ((largest + likelihood.alpha + 8.0 * (largest + likelihood.alpha).sqrt() + 8.0)
                / (all * s))
                .min(1.0)
                .powi(2),
        );
        let terms = series.len();

        // Isolated nodes are all alike, so the last entry stands for them.
        let joined = (0..graph.nodes()).filter(|&node| !graph.neighbours(node).is_empty());
        let isolated = all - joined.clone().count() as f64;
        let members: Vec<_> = joined
            .map(|node| (node as usize, graph.neighbours(node), 1.0))
            .chain([(graph.nodes() as usize, &[][..], isolated)])
            .collect();
        let mut moments = hgm_core::memory::zeroed::<f64>((graph.nodes() as usize + 1) * terms)?;
        let (mut totals, mut modes) = (vec![0.0; terms], Vec::new());
        for &(node, neighbours, copies) in &members {
            let theta = ((neighbours.len() as f64 + 1.0) / (all * s + 1.0 / s)).min(0.9);
            modes.push((theta / (1.0 - theta)).ln());
            for (term, (power, _)) in series.iter().enumerate() {
                moments[node * terms + term] = theta.powf(*power);
                totals[term] += copies * theta.powf(*power);
            }
        }

        let (mut trace, mut points, mut strangers) =
            (vec![[1.0, (1.0 - s) / s]], blank_points(33), vec![0.0; terms]);
        while let Some(&shapes) = trace.last().filter(|_| trace.len() <= MOST_SWEEPS) {
            let mut logs = [0.0; 2];
            for (&(node, neighbours, copies), mode) in members.iter().zip(&mut modes) {
                if node % 256 == 0 || neighbours.is_empty() {
                    monitor.check()?;
                }
                strangers.copy_from_slice(&totals);
                for other in neighbours.iter().map(|&other| other as usize).chain([node]) {
                    strangers
                        .iter_mut()
                        .zip(&moments[other * terms..])
                        .for_each(|(sum, moment)| *sum -= moment);
                }
                let misses = |at: &Point| {
                    let mut sums = [0.0; 2];
                    powers(&series, at, |term, value| {
                        let part = series[term].1 * strangers[term].max(0.0) * value;
                        sums = [sums[0] - part, sums[1] - series[term].0 * part];
                    });
                    sums
                };
                quadrature(
                    [shapes[0] + neighbours.len() as f64, shapes[1]],
                    misses,
                    mode,
                    &mut points,
                );
                let own = &mut moments[node * terms..][..terms];
                totals
                    .iter_mut()
                    .zip(&mut *own)
                    .for_each(|(total, moment)| *total -= copies * std::mem::take(moment));
                for at in &points {
                    powers(&series, at, |term, value| own[term] += at.mass * value);
                    logs = [0, 1].map(|k| logs[k] + copies * at.mass * at.logs[k] / all);
                }
                totals.iter_mut().zip(&*own).for_each(|(total, moment)| *total += copies * moment);
            }
            trace.push(matching(logs, shapes));

            // Steps shrink geometrically, so their ratio tells how far is left to go.
            if let [.., before, last, now] = trace[..] {
                let size = |from: [f64; 2], to: [f64; 2]| {
                    (to[0] / from[0]).ln().abs().max((to[1] / from[1]).ln().abs())
                };
                let (earlier, later) = (size(before, last), size(last, now));
                if trace.len() > 5
                    && later <= earlier
                    && later < 1e-4 * (1.0 - later / earlier).clamp(1e-3, 0.3)
                {
                    return Ok(Self {
                        estimate: Some(Estimate { alpha: now[0], beta: now[1], ..likelihood }),
                        trace,
                    });
                }
            }
        }
        Ok(Self { estimate: None, trace })
    }
}
