//! How many communities a connected graph has.

use hgm_analysis::{Eigenproblem, Quality, Spectrum};
use hgm_core::{Graph, Monitor, Result};

use super::{Method, kmeans};

/// The eigenvalues that are looked at in turn. The last takes a long time in a large graph.
const STAGES: [usize; 3] = [13, 52, 200];

/// A suggestion must reach this share of the best modularity that more communities give.
const ENOUGH: f64 = 0.85;

/// Looks at ever more eigenvalues, until one does not stand out from chance. It also returns
/// their vectors, if they are all that the spectral method needs for that number.
pub fn of(graph: &Graph, monitor: &dyn Monitor) -> Result<(u32, Option<Spectrum>)> {
    let usual = Method::Spectral.eigenproblem(graph, 1);
    let solve = |most: usize| {
        Eigenproblem { optional: most - 1, relative_floor: 0.0, ..usual }.solve(graph, monitor)
    };
    let (mut most, mut spectrum) = (STAGES[0], solve(STAGES[0])?);
    for more in STAGES[1..].iter().take(if graph.nodes() <= 100_000 { 2 } else { 1 }) {
        // Many equal communities show as eigenvalues that hardly fall.
        let is_level =
            |values: &[f64]| values[most - 1] - usual.floor > 0.5 * (values[1] - usual.floor);
        if spectrum.values.len() == most && (most == STAGES[0] || is_level(&spectrum.values)) {
            (most, spectrum) = (*more, solve(*more)?);
        }
    }
    let (count, mut values) = (spectrum.values.len(), spectrum.values.clone());
    // Past the pairs that were asked for, the next value may be far too low.
    values.extend(spectrum.next_value.filter(|_| count < most));
    let gap = |k: &usize| values[k - 1] - values[*k];
    let k = (2..values.len()).rev().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(1);
    let k = raised(graph, &spectrum, k, monitor)?;
    Ok((k as u32, (k < most).then_some(spectrum)))
}

/// The least of `k`, half as many again, and so on, that has enough modularity.
fn raised(graph: &Graph, spectrum: &Spectrum, k: usize, monitor: &dyn Monitor) -> Result<usize> {
    let last = spectrum.values.len().min(STAGES[1]);
    if k >= last {
        return Ok(k);
    }
    let problem = Method::Spectral.eigenproblem(graph, k);
    let modularity = |k: usize| {
        let (points, dimensions) = Method::Spectral.points(&problem, spectrum, k);
        let partition = kmeans::cluster(&points, dimensions, k, kmeans::Effort::Rough, 0, monitor)?
            .into_iter()
            .collect();
        Ok((k, Quality::of(graph, &partition)?.modularity.unwrap_or(0.0)))
    };
    let ladder = std::iter::successors(Some(k), |&k| (k < last).then(|| last.min(k + k / 2)));
    let tried = ladder.map(modularity).collect::<Result<Vec<_>>>()?;
    let best = tried.iter().map(|entry| entry.1).fold(0.0, f64::max);
    Ok(tried.into_iter().find(|entry| entry.1 >= ENOUGH * best).map_or(k, |entry| entry.0))
}
