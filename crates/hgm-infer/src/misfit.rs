//! Signs, quick to find, that the model does not fit.

use std::fmt;

use hgm_core::rng::CounterRng;
use hgm_core::{Graph, Monitor, Result};
use rand::RngExt;

use crate::{Fit, normal_tail};

/// How unlikely a sign must be under the fitted model to be reported.
const LEVEL: f64 = 1e-3;

/// One way in which a network plainly differs from its fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    /// A degree that the fit makes next to impossible.
    LargestDegree(u32),
    /// The degrees have another shape. This is the p-value of a chi-square test.
    Shape(f64),
    /// The shares of wedges that are closed: in the network, and by the fit.
    Clustering(f64, f64),
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LargestDegree(degree) => {
                write!(f, "the largest degree, {degree}, is far beyond the fitted ones")
            }
            Self::Shape(_) => write!(f, "the degrees do not have the fitted shape"),
            Self::Clustering(seen, fitted) => {
                write!(f, "triangles are {:.1} times as common as the fit expects", seen / fitted)
            }
        }
    }
}

impl Fit {
    /// Looks for plain misfits in the degrees, and in the triangles if there is a `graph`. Finding
    /// none does not show that the model fits; [`Check`](crate::Check) tests that.
    pub fn misfits(&self, graph: Option<&Graph>, monitor: &dyn Monitor) -> Result<Vec<Misfit>> {
        let Some(pmf) = self.pmf()? else { return Ok(Vec::new()) };
        let counts = self.degrees.counts();
        let nodes = f64::from(counts.nodes());
        let beyond: f64 = pmf.iter().skip(counts.largest() as usize).sum();
        let mut misfits = Vec::from_iter(
            (nodes * beyond < LEVEL).then_some(Misfit::LargestDegree(counts.largest())),
        );

        // Bins of degrees that each expect at least 5 nodes and a fortieth of all.
        let (mut bins, least) = (vec![(0.0, 0.0)], (nodes / 40.0).max(5.0));
        let mut left = nodes;
        for degree in 0..pmf.len().max(counts.counts().len()) {
            let (seen, expected) = (
                f64::from(counts.counts().get(degree).copied().unwrap_or(0)),
                nodes * pmf.get(degree).unwrap_or(&0.0),
            );
            match bins.last_mut() {
                Some(bin) if bin.1 < least || left < least => {
                    *bin = (bin.0 + seen, bin.1 + expected)
                }
                _ => bins.push((seen, expected)),
            }
            left -= expected;
        }
        if bins.len() > 3 {
            // Wilson and Hilferty's cube root makes a chi-square nearly normal.
            let (statistic, freedom) = (
                bins.iter()
                    .map(|(seen, expected)| (seen - expected).powi(2) / expected)
                    .sum::<f64>(),
                bins.len() as f64 - 3.0,
            );
            let spread = 2.0 / (9.0 * freedom);
            let p_value =
                normal_tail(((statistic / freedom).cbrt() - 1.0 + spread) / spread.sqrt());
            misfits.extend((p_value < LEVEL).then_some(Misfit::Shape(p_value)));
        }

        if let Some(graph) = graph.filter(|_| counts.wedges() > 0) {
            // A wedge's ends are picked in proportion to θ, and the degrees give their mean.
            let fitted = (counts.wedges() as f64 / counts.edges()).powi(2) / (2.0 * counts.edges());
            let (closed, tried) = closed_wedges(&*graph.undirected()?, counts.wedges(), monitor)?;
            if closed > 1.5 * fitted * tried + 5.0 * (3.0 * fitted * tried).sqrt() + 10.0 {
                misfits.push(Misfit::Clustering(closed / tried, fitted));
            }
        }
        Ok(misfits)
    }
}

/// The closed wedges, and those looked at: all of a small graph's, or evenly spaced ones.
fn closed_wedges(graph: &Graph, wedges: u64, monitor: &dyn Monitor) -> Result<(f64, f64)> {
    const TRIES: u64 = 20_000;
    if wedges < 100 * TRIES {
        return Ok((3.0 * hgm_analysis::triangles(graph, monitor)? as f64, wedges as f64));
    }
    let (mut rng, mut passed, mut tried, mut closed) = (CounterRng::new(0, 0), 0, 0, 0);
    for (node, degree) in (0..).zip(graph.degrees()) {
        passed += u64::from(degree) * u64::from(degree.saturating_sub(1)) / 2;
        while tried * (wedges / TRIES) < passed {
            let (first, step) = (rng.random_range(0..degree), rng.random_range(1..degree));
            let [from, to] =
                [first, ((u64::from(first) + u64::from(step)) % u64::from(degree)) as u32]
                    .map(|place| graph.neighbours(node)[place as usize]);
            (tried, closed) =
                (tried + 1, closed + u64::from(graph.neighbours(from).binary_search(&to).is_ok()));
        }
    }
    Ok((closed as f64, tried as f64))
}
