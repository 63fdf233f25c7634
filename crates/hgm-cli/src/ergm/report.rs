//! What `hgm ergm` prints.

use hgm_graphs::ergm::{Coefficient, Distribution, Fit, Goodness, Method, Model, Sample, Share};
use hgm_graphs::io::Network;
use hgm_graphs::terms::node_of;
use serde_json::{Value, json};

use crate::numbers::{grouped, rounded};
use crate::text::{self, printable, row};
use crate::{Report, Text};

/// The most statistics of a sample that its table lists.
const MOST_ROWS: usize = 60;

/// A statistic, without decimals if it is a count.
fn statistic(value: f64) -> String {
    if value.fract() == 0.0 && (0.0..1e19).contains(&value) {
        grouped(value as u64)
    } else {
        rounded(value)
    }
}

fn size(model: &Model, edges: &str) -> String {
    format!(
        "{} nodes and {edges} {}",
        grouped(model.nodes()),
        if model.is_directed() { "arcs" } else { "edges" }
    )
}

/// Ends a report with its notes, and with what follows from the model's terms.
fn with_notes(model: &Model, notes: &[String], mut text: Text, mut json: Value) -> Report {
    let notes: Vec<_> =
        notes.iter().cloned().chain([model.stability(), model.projectivity()]).collect();
    text.extend(notes.iter().map(|note| printable(note) + "\n"));
    json["nodes"] = json!(model.nodes());
    json["directed"] = json!(model.is_directed());
    json["possible_edges"] = json!(model.possible_edges());
    json["stable"] = json!(model.terms().iter().all(|term| term.is_stable));
    json["projective"] = json!(model.terms().iter().all(|term| term.is_projective));
    json["notes"] = json!(notes);
    Report::new(text, json)
}

fn coefficient_row(term: &Coefficient, network: &Network) -> Vec<String> {
    let finite = |value: f64| if value.is_finite() { rounded(value) } else { String::new() };
    let mut row = row![
        printable(&term.name)
            + &node_of(network, &term.name)
                .map(|node| format!(" (node {node})"))
                .unwrap_or_default(),
        term.observed.map(statistic).unwrap_or_default(),
        if term.estimate.is_finite() { rounded(term.estimate) } else { "-inf".to_owned() },
        finite(term.standard_error),
        term.p_value()
            .map(|p| if p < 1e-4 { "<0.0001".to_owned() } else { format!("{p:.4}") })
            .unwrap_or_default(),
    ];
    if let Some(chains) = term.diagnostics {
        row.extend([
            rounded(term.monte_carlo_error),
            grouped(chains.effective_size as u64),
            format!("{:.3}", chains.r_hat),
        ]);
    }
    row
}

fn coefficient_json(model: &Model, index: usize, term: &Coefficient, network: &Network) -> Value {
    let owner = model.terms().iter().find(|owner| owner.statistics.contains(&index));
    json!({
        "name": term.name,
        "node": node_of(network, &term.name),
        "estimate": term.estimate,
        "standard_error": term.standard_error,
        "p_value": term.p_value(),
        "observed": term.observed,
        "monte_carlo_error": term.monte_carlo_error,
        "effective_size": term.diagnostics.map(|chains| chains.effective_size),
        "r_hat": term.diagnostics.map(|chains| chains.r_hat),
        "stable": owner.is_none_or(|owner| owner.is_stable),
        "projective": owner.is_none_or(|owner| owner.is_projective),
    })
}

pub fn fit(model: &Model, fit: &Fit, network: &Network, seed: u64) -> Report {
    let edges = network.graph.edges();
    let (method, title) = match fit.method {
        Method::Exact => ("exact", "Exact maximum likelihood"),
        Method::MonteCarlo => ("monte_carlo", "Monte Carlo maximum likelihood"),
        Method::Laplace => ("laplace", "Maximum likelihood by Laplace's method"),
        _ => ("pseudo_likelihood", "Maximum pseudo-likelihood"),
    };
    let mut text = Text::from(format!("{title}, on {}", size(model, &grouped(edges))));
    if matches!(fit.method, Method::MonteCarlo | Method::PseudoLikelihood) {
        text += format!(", seed {seed}");
    }
    let mut rows = vec![row!["", "observed", "estimate", "std. error", "p"]];
    rows[0].extend(fit.simulation.iter().flat_map(|_| row!["MC error", "ESS", "R-hat"]));
    rows.extend(fit.terms.iter().map(|term| coefficient_row(term, network)));
    text += Text::from("\n\n") + text::table(rows, 1) + "\n";
    if let (Some(value), Some(aic), Some(bic)) = (fit.log_likelihood, fit.aic(), fit.bic()) {
        let error = fit.simulation.as_ref().map(|_| format!(" ± {:.2}", fit.log_likelihood_error));
        text += format!(
            "Log-likelihood {value:.2}{}, AIC {aic:.1}, BIC {bic:.1}.\n",
            error.unwrap_or_default()
        );
    }
    let simulation = fit.simulation.as_ref();
    if let Some(simulation) = simulation {
        text += format!(
            "Converged in round {}, with {} proposals in {} chains.\n",
            simulation.rounds,
            grouped(simulation.proposals),
            simulation.draws.chains()
        );
    }
    let terms = fit
        .terms
        .iter()
        .enumerate()
        .map(|(index, term)| coefficient_json(model, index, term, network));
    let json = json!({
        "terms": terms.collect::<Vec<_>>(),
        "method": method,
        "log_likelihood": fit.log_likelihood,
        "log_likelihood_error": fit.log_likelihood.map(|_| fit.log_likelihood_error),
        "aic": fit.aic(),
        "bic": fit.bic(),
        "effective_size": simulation.map(|simulation| simulation.effective_size),
        "r_hat": simulation.map(|simulation| simulation.r_hat),
        "proposals": simulation.map(|simulation| simulation.proposals),
        "edges": edges,
        "seed": seed,
    });
    with_notes(model, &fit.notes, text, json)
}

/// The values at which the network is on one side of the replicates, with runs shortened.
fn outside(distribution: &Distribution, side: fn(&Share) -> bool) -> String {
    let values: Vec<_> =
        distribution.shares.iter().filter(|share| side(share)).map(|share| share.value).collect();
    let runs = values.chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a + 1 == b));
    let runs = runs.map(|run| match (run[0], run[run.len() - 1]) {
        (Some(first), Some(last)) if first < last => format!("{first}-{last}"),
        (value, _) => value.map_or("no path".to_owned(), |value| value.to_string()),
    });
    Some(runs.collect::<Vec<_>>().join(", "))
        .filter(|runs| !runs.is_empty())
        .unwrap_or("none".to_owned())
}

pub fn add_goodness(goodness: &Goodness, nodes: u32, report: &mut Report) {
    let mut rows = vec![row!["", "the network has more at", "and fewer at"]];
    rows.extend(goodness.distributions.iter().map(|one| {
        let more = outside(one, |share| share.observed > share.range[1]);
        row![one.name, more, outside(one, |share| share.observed < share.range[0])]
    }));
    let replicates = goodness.replicates;
    report.text += format!("\nBeside the central 95% of {replicates} graphs from the fit:\n");
    report.text += text::table(rows, 3);
    if goodness.sources < nodes {
        report.text += format!("Distances are from {} of the nodes.\n", grouped(goodness.sources));
    }
    let mut json = json!({"replicates": goodness.replicates, "sources": goodness.sources});
    for distribution in &goodness.distributions {
        let shares = distribution.shares.iter().map(|share| {
            json!({"value": share.value, "observed": share.observed, "mean": share.mean, "interval": share.range, "p_value": share.p_value})
        });
        json[distribution.name.replace([' ', '-'], "_")] = shares.collect();
    }
    report.json["goodness"] = json;
}

pub fn sample(model: &Model, coefficients: &[f64], sample: &Sample, seed: u64) -> Report {
    let (count, is_one) = (sample.edges.len() as f64, sample.edges.len() == 1);
    let edges = sample.edges.iter().sum::<u64>() as f64 / count;
    let mut rows = vec![if is_one {
        row!["", "coefficient", "statistic"]
    } else {
        row!["", "coefficient", "mean", "sd"]
    }];
    let mut terms = Vec::new();
    for (index, (name, &coefficient)) in model.names().iter().zip(coefficients).enumerate() {
        let values: Vec<_> =
            sample.statistics.iter().filter_map(|all| all.get(index).copied()).collect();
        let spread = sample.mean_and_sd(index);
        if index < MOST_ROWS {
            let shown = spread
                .iter()
                .flat_map(|&(mean, sd)| [statistic(mean), rounded(sd)])
                .take(if is_one { 1 } else { 2 });
            rows.push(
                row![printable(name), rounded(coefficient)].into_iter().chain(shown).collect(),
            );
        }
        let (mean, sd) = spread.unzip();
        terms.push(json!({"name": name, "coefficient": coefficient, "mean": mean, "sd": sd, "values": values}));
    }
    let title = match is_one {
        true => format!("A graph of {}", size(model, &statistic(edges))),
        false => {
            format!("{} graphs, on average of {}", statistic(count), size(model, &statistic(edges)))
        }
    };
    let mut text = Text::from(format!("{title}, seed {seed}\n\n")) + text::table(rows, 1);
    if terms.len() > MOST_ROWS {
        text += format!("and {} more, which --json lists\n", terms.len() - MOST_ROWS);
    }
    text += match sample.schedule {
        None => "\nSampled exactly.\n".to_owned(),
        Some(run) if is_one => {
            format!("\nSampled by a chain, after {} proposals.\n", grouped(run.burn_in))
        }
        Some(run) => format!(
            "\nSampled by {} chains, after {} proposals and then every {}.\n",
            run.chains,
            grouped(run.burn_in),
            grouped(run.interval)
        ),
    };
    let json = json!({
        "terms": terms,
        "count": sample.edges.len(),
        "edges": if is_one { json!(sample.edges[0]) } else { json!(edges) },
        "exact": sample.schedule.is_none(),
        "chains": sample.schedule.map(|run| run.chains),
        "burn_in": sample.schedule.map(|run| run.burn_in),
        "interval": sample.schedule.map(|run| run.interval),
        "proposals": sample.schedule.map(|run| run.proposals),
        "seed": seed,
    });
    with_notes(model, &sample.notes, text, json)
}
