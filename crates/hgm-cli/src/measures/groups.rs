//! Presents a partition.

use hgm_graphs::analysis::Quality;
use hgm_graphs::measures::Labels;
use hgm_graphs::{Graph, SampleError};
use serde_json::json;

use crate::Report;
use crate::numbers::{grouped, rounded};
use crate::text::{self, row};

/// The most groups that the text lists.
const LISTED: usize = 20;

/// Adds the measures of the partition and of its groups, each of which is called a `noun`.
pub fn describe(
    graph: &Graph,
    labels: &Labels,
    noun: &str,
    report: &mut Report,
) -> Result<(), SampleError> {
    let (quality, unlabelled) =
        (Quality::of(graph, &labels.partition)?, labels.partition.unlabelled());
    let share = |value: Option<f64>| value.map_or("-".to_owned(), rounded);
    let mut groups: Vec<_> = labels.names.iter().zip(&quality.groups).collect();
    report.json["groups"] = groups
        .iter()
        .map(|(name, group)| json!({"label": name, "nodes": group.nodes, "volume": group.volume, "cut": group.cut, "conductance": group.conductance}))
        .collect();
    report.json["unlabelled"] = json!(unlabelled);
    report.json["cut"] = json!(quality.cut);
    report.json["conductance"] = json!(quality.conductance);
    report.json["normalised_cut"] = json!(quality.normalised_cut);
    report.json["modularity"] = json!(quality.modularity);

    groups.sort_by_key(|entry| std::cmp::Reverse(entry.1.nodes));
    let mut rows = vec![row![noun, "nodes", "volume", "cut", "conductance"]];
    rows.extend(groups.iter().take(LISTED).map(|(name, group)| {
        row![
            text::printable(name),
            grouped(group.nodes),
            grouped(group.volume),
            grouped(group.cut),
            share(group.conductance)
        ]
    }));
    rows.extend(
        (groups.len() > LISTED).then(|| row![format!("and {} more", groups.len() - LISTED)]),
    );
    rows.extend((unlabelled > 0).then(|| row!["(none)", grouped(unlabelled)]));
    let whole = [
        row!["cut", grouped(quality.cut)],
        row!["conductance", share(quality.conductance)],
        row!["normalised cut", rounded(quality.normalised_cut)],
        row!["modularity", share(quality.modularity)],
    ];
    report.text += text::table(rows, 1) + "\n" + text::list(whole);
    Ok(())
}
