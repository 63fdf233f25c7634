//! What `hgm fit` prints for a law other than Beta, for a ranking, and for Erdős–Rényi.

use hgm_graphs::infer::{Failure, Fit, Misfit};
use hgm_graphs::law::Family;
use hgm_graphs::{Model, SampleError};
use serde_json::{Value, json};

use super::report::{finish, interval, notes, unseen_notes};
use crate::Report;
use crate::numbers::rounded;
use crate::text::row;

/// The law's name, its likelihood, and each parameter with its interval.
fn law_json(fit: &Fit) -> Result<Value, SampleError> {
    let mut json = json!({
        "latent": fit.family().name(),
        "status": fit.failure().map_or("ok", Failure::name),
        "log_likelihood": fit.log_likelihood,
        "aic": fit.log_likelihood.map(|value| 4.0 - 2.0 * value),
    });
    for parameter in fit.parameters()?.into_iter().flatten() {
        json[parameter.name] = json!(parameter.value);
        json[format!("{}_interval", parameter.name)] = json!(parameter.interval);
    }
    Ok(json)
}

/// `fits` are in order of likelihood, and `misfits` are those of the first.
pub fn report(fits: &[Fit], misfits: &[Misfit]) -> Result<Report, SampleError> {
    let (best, is_ranking) = (&fits[0], fits.len() > 1);
    let mut rows = vec![row![
        "law",
        "",
        "estimate",
        "95% interval",
        if is_ranking { "AIC over the best" } else { "" }
    ]];
    let mut notes = notes(best);
    for (index, fit) in fits.iter().enumerate() {
        let behind = best.log_likelihood.zip(fit.log_likelihood).filter(|_| is_ranking);
        let behind = behind
            .map(|(best, own)| format!("{:.1}", (2.0 * (best - own)).max(0.0)))
            .unwrap_or_default();
        match fit.standing().parameters()? {
            Ok([first, second]) => rows.extend([
                row![
                    fit.family(),
                    first.name,
                    rounded(first.value),
                    interval(first.interval),
                    behind
                ],
                row!["", second.name, rounded(second.value), interval(second.interval)],
            ]),
            Err(_) => rows.push(row![fit.family(), "", "-", "-", behind]),
        }
        if let Some(failure) =
            fit.failure().filter(|&failure| index > 0 && best.failure() != Some(failure))
        {
            let shown = if fit.without_unseen.is_some() {
                " Its row takes the nodes seen to be all."
            } else {
                ""
            };
            notes.push(format!("The {} law has no estimate: {failure}.{shown}", fit.family()));
        }
    }
    let expected = best.model().map(|model| model.expected_edges()).unwrap_or(f64::NAN);
    if best.family() != Family::Beta
        && (expected / best.degrees.counts().edges() - 1.0).abs() > 0.05
    {
        notes.push(format!(
            "The fitted law expects {} edges. --save scales it to the network's.",
            rounded(expected)
        ));
    }
    let laws = fits.iter().map(law_json).collect::<Result<Vec<_>, _>>()?;
    let mut json = json!({
        "latent": best.family().name(),
        "likelihood": best.failure().is_none().then_some(&laws[0]),
        "likelihood_without_unseen": best.without_unseen.as_deref().map(law_json).transpose()?,
        "moments": null,
    });
    if is_ranking {
        json["ranking"] = json!(laws);
    }
    finish(best, misfits, (&rows, 2), notes, json)
}

pub fn erdos_renyi(fit: &Fit, misfits: &[Misfit]) -> Result<Report, SampleError> {
    let (p, range) = (fit.standing().density().unwrap_or(0.0), fit.standing().density_interval());
    let rows = [row!["", "p", "95% interval"], row!["Erdős–Rényi", rounded(p), interval(range)]];
    let json = json!({"model": "er", "probability": p, "probability_interval": range, "likelihood_status": "ok"});
    finish(fit, misfits, (&rows, 1), unseen_notes(fit, true), json)
}
