//! The pictures of hgm's results.

use hgm_analysis::DegreeCounts;
use hgm_core::{Model, Result, Sampler};
use hgm_cpu::Cpu;
use hgm_infer::{BlockFit, Check, Em, Fit, Posterior, Study};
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

/// Adds a histogram of `values`, as a density, to `panel`.
pub fn with_histogram(panel: Panel, label: &str, values: impl IntoIterator<Item = f64>) -> Panel {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    // A few wild values must not squeeze the rest into one bar.
    let (Some(&low), Some(&high)) =
        (values.first(), values.get((values.len().max(1) - 1) * 199 / 200))
    else {
        return panel;
    };
    let high = values[values.len() - 1].min(high + (high - low) / 2.0);
    let mut width = (high - low).max(1e-9 * high.abs()).max(1e-300)
        / (values.len() as f64).sqrt().clamp(5.0, 32.0);
    let are_whole = values.iter().all(|value| value.fract() == 0.0);
    width = if are_whole { width.ceil() } else { width };
    let start = if are_whole { low - 0.5 } else { low };
    let bin = |value: &f64| ((value - start) / width).floor();
    let bars = values.chunk_by(|a, b| bin(a) == bin(b)).take_while(|bar| bar[0] <= high);
    panel.with(
        label,
        Mark::Bars(width),
        bars.map(|bar| {
            (start + (bin(&bar[0]) + 0.5) * width, bar.len() as f64 / values.len() as f64 / width)
        }),
    )
}

const PARAMETERS: [&str; 2] = ["α", "β"];

/// The EM's α, β and mean of θ, sweep by sweep.
pub fn em_trace(em: &Em) -> Vec<Panel> {
    let panel = |title, value: fn([f64; 2]) -> f64| {
        Panel::new(&format!("EM: {title}"), "sweep", title).with(
            "",
            Mark::Line,
            em.trace.iter().zip(0..).map(|(&shapes, sweep)| (f64::from(sweep), value(shapes))),
        )
    };
    vec![
        panel("α", |shapes| shapes[0]),
        panel("β", |shapes| shapes[1]),
        panel("α/(α + β)", |[alpha, beta]| alpha / (alpha + beta)),
    ]
}

/// Observed degrees against each of one network's `fits`, with the EM's course and the posterior
/// if there are any.
pub fn fit(fits: &[Fit], em: Option<&Em>, posterior: Option<&Posterior>) -> Result<Figure> {
    let mut laws = Vec::new();
    for fit in fits {
        laws.extend(
            fit.pmf()?
                .map(|pmf| (if fits.len() > 1 { fit.family().name() } else { "fitted" }, pmf)),
        );
    }
    let mut figure = degrees(fits.first().map(|fit| fit.degrees.counts()), &laws);
    figure.panels.extend(em.into_iter().flat_map(|em| em_trace(em).into_iter().take(2)));
    for (posterior, index) in
        posterior.into_iter().flat_map(|posterior| [(posterior, 0), (posterior, 1)])
    {
        let panel = Panel::new(
            &format!("Posterior of {}", PARAMETERS[index]),
            PARAMETERS[index],
            "density",
        );
        figure.panels.push(with_histogram(
            panel,
            "",
            posterior.chains.iter().flatten().map(|draw| draw[index]),
        ));
    }
    Ok(figure)
}

/// Observed degrees against those of one graph that is sampled from a block model's fit.
pub fn block_fit(fit: &BlockFit, seed: u64, monitor: &dyn hgm_core::Monitor) -> Result<Figure> {
    let sampled: DegreeCounts =
        Cpu::new().degrees(&fit.model()?.plan(seed, monitor)?, monitor)?.into_iter().collect();
    let shares: Vec<_> = sampled
        .counts()
        .iter()
        .map(|&nodes| f64::from(nodes) / f64::from(sampled.nodes()))
        .collect();
    Ok(degrees(Some(&fit.degrees()), &[("a sample of the fit", &shares)]))
}

/// Each statistic of a check, against its replicates.
pub fn check(check: &Check) -> Figure {
    let panels = check.statistics.iter().map(|statistic| {
        let name = statistic.name.replace('_', " ");
        let panel =
            Panel::new(&format!("{name}: adjusted p = {:.3}", statistic.p_value), &name, "density");
        with_histogram(panel, "replicates", statistic.replicates.iter().copied()).with(
            "observed",
            Mark::Rules,
            [(statistic.observed, 0.0)],
        )
    });
    Figure { panels: panels.collect(), columns: 3 }
}

/// The estimates of the last of `studies`. With several, also how errors and skew fall with n.
pub fn study(studies: &[Study]) -> Figure {
    let mut panels = Vec::new();
    for (study, outcome) in studies
        .last()
        .into_iter()
        .flat_map(|study| study.outcomes.iter().map(move |outcome| (study, outcome)))
    {
        let (law, nodes) = (study.law, study.model.nodes());
        panels.extend([(0, law.alpha()), (1, law.beta())].map(|(index, truth)| {
            let panel = Panel::new(
                &format!("{}, n = {nodes}", outcome.estimator.name()),
                &format!("estimate of {}", PARAMETERS[index]),
                "density",
            );
            with_histogram(
                panel,
                "estimates",
                outcome.estimates.iter().map(|estimate| estimate.values()[index]),
            )
            .with("true value", Mark::Rules, [(truth, 0.0)])
        }));
    }
    if let [first, _, ..] = studies {
        let against_nodes = |panel: Panel, value: fn(hgm_infer::Performance) -> f64| {
            first.outcomes.iter().enumerate().fold(panel, |panel, (index, outcome)| {
                let point = |study: &Study| {
                    Some((
                        f64::from(study.model.nodes()),
                        value(study.outcomes[index].performance?[0]),
                    ))
                };
                panel.with(outcome.estimator.name(), Mark::Line, studies.iter().filter_map(point))
            })
        };
        panels.push(against_nodes(
            Panel::new("Consistency", "nodes", "RMSE of ln α").log(true, true),
            |of| of.log_rmse,
        ));
        panels.push(against_nodes(
            Panel::new("Normality", "nodes", "skew of the estimate of α").log(true, false),
            |of| of.skew,
        ));
    }
    Figure { panels, columns: 2 }
}
