//! What `hgm fit` prints.

use hgm_graphs::infer::{Em, Estimate, Failure, Fit, Misfit, Posterior};
use hgm_graphs::{SampleError, plot};
use serde_json::{Value, json};

use crate::numbers::{grouped, rounded};
use crate::text::{self, row};
use crate::{Report, Text};

pub fn estimate_json(estimate: Option<Estimate>) -> Value {
    json!(estimate.map(|estimate| {
        let ([alpha, beta], errors) = (estimate.intervals(), estimate.log_errors());
        json!({"alpha": estimate.alpha, "beta": estimate.beta, "alpha_interval": alpha, "beta_interval": beta, "log_alpha_se": errors[0], "log_beta_se": errors[1]})
    }))
}

pub fn heading() -> Vec<String> {
    row!["", "α", "95% interval", "β", "95% interval"]
}

pub fn interval([low, high]: [f64; 2]) -> String {
    if high < 1e15 {
        format!("{} to {}", rounded(low), rounded(high))
    } else {
        "unbounded".to_owned()
    }
}

fn values_row(name: &str, values: [f64; 2], intervals: [[f64; 2]; 2]) -> Vec<String> {
    let [alpha, beta] = intervals.map(interval);
    row![name, rounded(values[0]), alpha, rounded(values[1]), beta]
}

pub fn estimate_row(name: &str, estimate: Option<Estimate>) -> Vec<String> {
    estimate.map_or_else(
        || row![name, "-", "-", "-", "-"],
        |estimate| values_row(name, estimate.values(), estimate.intervals()),
    )
}

/// What a reader must know of the isolated nodes, a sentence a line.
pub fn unseen_notes(fit: &Fit, has_estimate: bool) -> Vec<String> {
    let mut notes = Vec::new();
    if !fit.degrees.is_complete() {
        notes.push("The node count is not stated, so the likelihood conditions on degree ≥ 1. If you know it, give --node-count.".to_owned());
        if fit.without_unseen.is_none() && has_estimate {
            notes.push(format!(
                "It estimates {} unseen isolated nodes, for {} in all.",
                grouped(fit.unseen()),
                grouped(fit.nodes)
            ));
        }
    }
    notes
}

/// The same, and why there is no estimate if there is none.
pub fn notes(fit: &Fit) -> Vec<String> {
    let mut notes = unseen_notes(fit, fit.failure().is_none());
    if let Some(failure) = fit.failure() {
        notes.push(format!("The likelihood has no estimate: {failure}."));
    }
    if fit.without_unseen.is_some() {
        notes.push("What follows from the fit takes the nodes seen to be all.".to_owned());
    }
    let standing = fit.standing();
    if let (Some(Failure::TooEven | Failure::Empty | Failure::Complete), Some(density)) =
        (standing.failure(), standing.density())
    {
        notes.push(format!("The closest model is Erdős–Rényi with p = {}.", rounded(density)));
    }
    notes
}

pub fn report(
    fit: &Fit,
    misfits: &[Misfit],
    em: Option<&Em>,
    posterior: Option<(&Posterior, u64)>,
) -> Result<Report, SampleError> {
    let is_complete = fit.degrees.is_complete();
    let mut rows = vec![heading(), estimate_row("likelihood", fit.likelihood.ok())];
    let without_unseen = fit.without_unseen.as_ref().and_then(|fit| fit.likelihood.ok());
    rows.extend(
        without_unseen
            .map(|estimate| estimate_row("likelihood, if none is unseen", Some(estimate))),
    );
    rows.push(estimate_row(
        if is_complete {
            "moments (the paper's)"
        } else {
            "moments (the paper's), on the nodes seen"
        },
        fit.moments.ok(),
    ));
    let mut notes = notes(fit);
    notes.extend(
        fit.moments
            .err()
            .filter(|&failure| fit.likelihood != Err(failure))
            .map(|failure| format!("The moments have no estimate: {failure}.")),
    );
    let mut json = json!({
        "latent": "beta",
        "likelihood": estimate_json(fit.likelihood.ok()),
        "likelihood_without_unseen": estimate_json(without_unseen),
        "moments": estimate_json(fit.moments.ok()),
        "moments_status": fit.moments.map_or_else(Failure::name, |_| "ok"),
    });
    if let Some(em) = em {
        rows.push(estimate_row("EM", em.estimate));
        let sweeps = em.trace.len().saturating_sub(1);
        notes.extend((sweeps > 0).then(|| {
            format!(
                "The EM {} in {sweeps} sweeps.",
                if em.estimate.is_some() { "converged" } else { "did not converge" }
            )
        }));
        (json["em"], json["em_sweeps"]) = (estimate_json(em.estimate), json!(sweeps));
    }
    if let Some((posterior, seed)) = posterior {
        let (converged, [r_hat, size]) =
            (posterior.has_converged(), [posterior.r_hat, posterior.effective_size]);
        rows.push(if converged {
            values_row("posterior median", posterior.medians, posterior.intervals)
        } else {
            estimate_row("posterior median", None)
        });
        let verdict = if converged { "converged" } else { "did not converge" };
        notes.push(format!("The chains {verdict} (seed {seed}): R-hat at most {:.3}, effective sample size at least {:.0}.", r_hat[0].max(r_hat[1]), size[0].min(size[1])));
        let ([alpha, beta], intervals) = (posterior.medians, posterior.intervals);
        json["posterior"] = json!(converged.then(|| json!({"alpha": alpha, "beta": beta, "alpha_interval": intervals[0], "beta_interval": intervals[1]})));
        json["diagnostics"] = json!({"converged": converged, "r_hat": r_hat, "effective_sample_size": size, "seed": seed});
    }
    finish(fit, misfits, (&rows, 1), notes, json)
}

/// Adds what every law's report has. The table's first `left` columns are flush left.
pub fn finish(
    fit: &Fit,
    misfits: &[Misfit],
    (rows, left): (&[Vec<String>], usize),
    notes: Vec<String>,
    own: Value,
) -> Result<Report, SampleError> {
    let (counts, is_complete) = (fit.degrees.counts(), fit.degrees.is_complete());
    let mut json = json!({
        "model": "hierarchical",
        "nodes": counts.nodes(),
        "edges": counts.edges() as u64,
        "node_count_stated": is_complete,
        "unseen_nodes": (!is_complete && fit.without_unseen.is_none()).then(|| fit.unseen()),
        "density": fit.density(),
        "likelihood_status": fit.failure().map_or("ok", Failure::name),
        "log_likelihood": fit.log_likelihood,
        "misfits": misfits.iter().map(Misfit::to_string).collect::<Vec<_>>(),
        "notes": notes,
    });
    own.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());

    let (nodes, edges) = (grouped(counts.nodes()), grouped(counts.edges() as u64));
    let mut text =
        Text::from(format!("{nodes} nodes, {edges} edges\n\n")) + text::table(rows, left);
    if let Some(pmf) = fit.pmf()? {
        let seen: Vec<_> = counts.counts().iter().map(|&nodes| f64::from(nodes)).collect();
        let fitted: Vec<_> = pmf.iter().map(|chance| chance * f64::from(counts.nodes())).collect();
        text += text::chart(plot::histogram(["degree", "nodes", "fitted •"], &seen, Some(&fitted)));
    }
    if !notes.is_empty() {
        text += format!("\n{}\n", notes.join("\n"));
    }
    if !misfits.is_empty() {
        text +=
            "\nThe model does not fit this network, and any intervals above assume that it does:\n";
        text.extend(misfits.iter().map(|misfit| format!("- {misfit}\n")));
    }
    Ok(Report::new(text, json))
}
