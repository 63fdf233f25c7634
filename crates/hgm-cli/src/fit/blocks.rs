//! What `hgm fit` prints for a block model.

use hgm_graphs::infer::{BlockFit, BlockKind};
use hgm_graphs::{Model, SampleError};
use serde_json::json;

use super::report::interval;
use crate::numbers::{grouped, rounded};
use crate::text::{self, row};
use crate::{Report, Text, law};

/// The most blocks that the text lists, and the most whose whole matrix it shows.
const LISTED: usize = 20;
const SHOWN: usize = 12;

/// The most blocks whose intervals the JSON lists.
const WITH_INTERVALS: usize = 300;

/// `seed` is the one that estimated the labels, if they were not given. The JSON, which holds
/// whole matrices, is left empty unless `wants_json`.
pub fn report(
    fit: &BlockFit,
    labels: &[String],
    seed: Option<u64>,
    wants_json: bool,
) -> Result<Report, SampleError> {
    let (count, nodes) = (labels.len(), fit.labels.len() as u64);
    let edges: u64 = (0..count).flat_map(|k| &fit.edges[k][..=k]).sum();
    let source = seed.map_or("given".to_owned(), |seed| format!("estimated with seed {seed}"));
    let mut text = Text::from(format!(
        "{} nodes, {} edges\nThe {}, with {count} blocks, {source}\n\n",
        grouped(nodes),
        grouped(edges),
        fit.kind
    ));

    let has_intervals = fit.interval(0, 0).is_some();
    let mut rows = vec![row![
        "block",
        "nodes",
        "edges within",
        "P within",
        if has_intervals { "95% interval" } else { "" }
    ]];
    rows.extend(labels.iter().enumerate().take(LISTED).map(|(k, label)| {
        let range = fit.interval(k, k).map(interval).unwrap_or_default();
        row![
            text::printable(label),
            grouped(fit.sizes[k]),
            grouped(fit.edges[k][k]),
            rounded(fit.probabilities[k][k]),
            range
        ]
    }));
    rows.extend((count > LISTED).then(|| row![format!("and {} more", count - LISTED)]));
    text += text::table(rows, 1);

    let mut notes = Vec::new();
    if count > SHOWN {
        notes.push("--json has the whole of P.".to_owned());
    } else if count > 1 {
        let line = |name: &str, cells: Vec<String>| [row![text::printable(name)], cells].concat();
        let heading =
            line("P", labels.iter().map(|label| text::printable(label).to_string()).collect());
        let lines = labels
            .iter()
            .zip(&fit.probabilities)
            .map(|(label, row)| line(label, row.iter().copied().map(rounded).collect()));
        text += "\n";
        text += text::table(Vec::from_iter([heading].into_iter().chain(lines)), 1);
    }
    match (fit.kind, fit.law) {
        (BlockKind::Stochastic, _) => {}
        (BlockKind::DegreeCorrected, _) => {
            notes.push("A node's θ is its degree over its block's mean.".to_owned());
            let expected = fit.model()?.expected_edges();
            if expected < 0.999 * edges as f64 {
                notes.push(format!(
                    "Pairs of hubs are clipped at 1, so the fit expects {} edges.",
                    rounded(expected)
                ));
            }
        }
        (_, Some(law)) => notes.push(format!(
            "θ ~ {}, which adds {} to every entry of P on average.",
            law::describe(&law.into()),
            rounded(law.mean().powi(2))
        )),
        (_, None) => {
            notes.push("The best fit has θ = 0: it is the stochastic block model.".to_owned())
        }
    }
    text.extend((!notes.is_empty()).then(|| format!("\n{}\n", notes.join("\n"))));

    if !wants_json {
        return Ok(Report::new(text, json!({})));
    }
    let intervals = (0..count).map(|k| {
        (0..count)
            .map(|l| fit.interval(k, l).filter(|_| count <= WITH_INTERVALS))
            .collect::<Option<Vec<_>>>()
    });
    let json = json!({
        "model": fit.kind.name(),
        "nodes": nodes,
        "edges": edges,
        "labels": labels,
        "labels_estimated": seed.is_some(),
        "seed": seed,
        "sizes": fit.sizes,
        "block_edges": fit.edges,
        "probabilities": fit.probabilities,
        "probability_intervals": intervals.collect::<Option<Vec<_>>>(),
        "alpha": fit.law.map(|law| law.alpha()),
        "beta": fit.law.map(|law| law.beta()),
        "notes": notes,
    });
    Ok(Report::new(text, json))
}
