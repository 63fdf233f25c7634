//! Models that look like a given network, at any size.

use hgm_analysis::{DegreeCounts, triangles};
use hgm_core::law::{Empirical, Family, Shape};
use hgm_core::theory::{DegreeLaw, Theory};
use hgm_core::{Error, Graph, Hierarchical, Model, Monitor, Result};

use crate::deconvolve::{chance_of_an_edge, expected_degrees, weights};
use crate::{Degrees, Fit};

/// A hierarchical model with a network's mean degree and degree shape. It does not keep the
/// network's clustering or communities.
///
/// If the network's isolated nodes are unknown, it is the nodes with an edge that look alike.
///
/// ```
/// use hgm_core::law::Family;
/// use hgm_core::{Graph, Model};
/// use hgm_infer::{Degrees, LookAlike};
///
/// let (path, _) = Graph::from_pairs(4, vec![vec![[0, 1], [1, 2], [2, 3]]], false)?;
/// let like = LookAlike::of(&Degrees::of(&path, true)?, 1000, Family::Empirical, &())?;
/// assert_eq!(like.model.expected_edges().round(), 750.0);
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LookAlike {
    /// The model.
    pub model: Hierarchical,
    /// Whether isolated nodes count in the likeness.
    pub counts_isolated: bool,
}

/// What a network and its look-alike are compared by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Likeness {
    /// The nodes that count.
    pub nodes: f64,
    /// The share of them that are isolated.
    pub isolated: f64,
    /// Their mean degree.
    pub mean_degree: f64,
    /// The standard deviation of their degrees.
    pub degree_sd: f64,
    /// The 99th percentile of their degrees.
    pub degree_p99: f64,
    /// The largest degree.
    pub largest_degree: u32,
    /// The share of wedges that are closed, if there are any.
    pub transitivity: Option<f64>,
}

impl LookAlike {
    /// The model on `nodes` nodes: with the empirical law, or with a fitted parametric one.
    pub fn of(
        degrees: &Degrees,
        nodes: u32,
        family: Family,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let counts = degrees.counts();
        if counts.edges() == 0.0 {
            return Err(Error::Unanswerable(
                "a network without edges has no look-alike".to_owned(),
            ));
        }
        let others = f64::from(nodes) - 1.0;
        if others <= counts.mean() {
            let expected = format!(
                "above {:.0}, to have a mean degree of {:.2}",
                (counts.mean() + 1.0).floor(),
                counts.mean()
            );
            return Err(Error::parameter("nodes", nodes, expected));
        }
        let law = if family == Family::Empirical {
            let rates = expected_degrees(degrees, others);
            let seen: f64 = rates
                .iter()
                .map(|&(mass, rate)| mass * chance_of_an_edge(rate / others, others))
                .sum();
            let mean_degree = counts.mean() * if degrees.is_complete() { 1.0 } else { seen };
            let shape = Shape::Empirical(Empirical::new(weights(&rates, others))?);
            shape.with_mean_degree(nodes, mean_degree).map_err(|_| {
                Error::parameter("nodes", nodes, "more, for degrees as uneven as the network's")
            })?
        } else {
            Fit::of_family(degrees.clone(), family, None, monitor)?.resized(nodes)?
        };
        Ok(Self {
            model: Hierarchical::with_law(nodes, law),
            counts_isolated: degrees.is_complete(),
        })
    }

    /// What its graphs are expected to be like.
    pub fn likeness(&self) -> Result<Likeness> {
        let (theory, all) = (Theory::of(&self.model)?, f64::from(self.model.nodes()));
        let hidden = if self.counts_isolated { 0.0 } else { theory.isolated_nodes / all };
        let (seen, mut below) = (1.0 - hidden, 0.0);
        let pmf = DegreeLaw::of_up_to(&self.model, DegreeLaw::reach(&self.model, 0.004 * seen))?
            .into_pmf()?;
        let percentile = pmf.iter().take_while(|&chance| {
            below += chance;
            below < 1.0 - 0.01 * seen
        });
        let mean = theory.mean_degree / seen;
        let square = (theory.degree_variance + theory.mean_degree.powi(2)) / seen;
        Ok(Likeness {
            nodes: all * seen,
            isolated: (theory.isolated_nodes / all - hidden) / seen,
            mean_degree: mean,
            degree_sd: (square - mean * mean).max(0.0).sqrt(),
            degree_p99: percentile.count() as f64,
            largest_degree: self.model.forecast().largest_degree,
            transitivity: (theory.wedges > 0.0).then(|| 3.0 * theory.triangles / theory.wedges),
        })
    }
}

impl Likeness {
    /// Measures a network, whose degrees are `counts`.
    pub fn of(graph: &Graph, counts: &DegreeCounts, monitor: &dyn Monitor) -> Result<Self> {
        let (nodes, closed) = (f64::from(counts.nodes()), 3.0 * triangles(graph, monitor)? as f64);
        Ok(Self {
            nodes,
            isolated: f64::from(counts.isolated()) / nodes,
            mean_degree: counts.mean(),
            degree_sd: counts.sd(),
            degree_p99: counts.quantile(0.99),
            largest_degree: counts.largest(),
            transitivity: (counts.wedges() > 0).then(|| closed / counts.wedges() as f64),
        })
    }
}
