//! The pictures of hgm's results.

use hgm_analysis::DegreeCounts;
use hgm_plot::{Figure, Mark, Panel};

/// The most points that a curve is drawn through.
const CURVE_POINTS: usize = 600;

/// Points of a function of the degree, thinned so that both a linear and a logarithmic axis
/// show it smoothly.
fn curve(values: &[f64]) -> impl Iterator<Item = (f64, f64)> + Clone {
    let next =
        |&degree: &usize| Some(degree + (degree / 50).min(values.len() / CURVE_POINTS).max(1));
    std::iter::successors(Some(0), next)
        .map_while(|degree| Some((degree as f64, *values.get(degree)?)))
}

/// A degree distribution on linear and on log-log axes: `observed` as dots, and each of `laws`,
/// which are probabilities from degree 0, as a line.
pub fn degrees(observed: Option<&DegreeCounts>, laws: &[(&str, &[f64])]) -> Figure {
    let nodes = observed.map(|observed| f64::from(observed.nodes()));
    let panel = |title, is_log| {
        let mut panel = Panel::new(title, "degree", "share of nodes").log(is_log, is_log);
        if let Some((observed, nodes)) = observed.zip(nodes) {
            let shares =
                observed.iter().map(|(degree, count)| (degree.into(), f64::from(count) / nodes));
            panel = panel.with(if laws.is_empty() { "" } else { "observed" }, Mark::Dots, shares);
        }
        for (label, law) in laws {
            let peak = law.iter().copied().fold(0.0, f64::max);
            let floor =
                if is_log { nodes.map_or(1e-8 * peak, |nodes| 0.1 / nodes) } else { 1e-3 * peak };
            panel = panel.with(label, Mark::Line, curve(law).filter(|point| point.1 >= floor));
        }
        panel
    };
    Figure {
        panels: vec![panel("Degree distribution", false), panel("On logarithmic axes", true)],
        columns: 2,
    }
}
