//! `hgm sample --like`.

use std::path::Path;

use hgm_graphs::Model;
use hgm_graphs::infer::{Degrees, Likeness, LookAlike};
use hgm_graphs::io::ReadOptions;
use hgm_graphs::law::Family;
use serde_json::json;

use crate::numbers::rounded;
use crate::sample::{Chosen, quoted};
use crate::text::{self, row};
use crate::{Context, Report, input, law};

pub fn choose(
    path: &Path,
    node_count: Option<u32>,
    nodes: Option<u32>,
    latent: Option<&str>,
    context: &Context,
) -> anyhow::Result<Chosen> {
    let family = latent.map_or(Ok(Family::Empirical), str::parse)?;
    let mut options = ReadOptions::default();
    options.node_count = node_count;
    let (network, progress) =
        (input::read(&[path.to_owned()], &options, context)?, context.progress());
    let degrees = Degrees::of(&network.graph, network.node_count_stated)?;
    let like = LookAlike::of(&degrees, nodes.unwrap_or(network.graph.nodes()), family, &progress)?;
    let extra = report(
        [Likeness::of(&network.graph, degrees.counts(), &progress)?, like.likeness()?],
        like.counts_isolated,
    );

    let stated = node_count.map(|count| format!(" --node-count {count}")).unwrap_or_default();
    let flags =
        format!("--like {}{stated} -n {} --latent {family}", quoted(path), like.model.nodes());
    let description = format!("{}, like {}", law::describe_model(&like.model), path.display());
    let mut parameters = law::json(like.model.law());
    parameters["like"] = json!(path.to_string_lossy());
    let mut chosen =
        Chosen::planned(like.model, flags, description, parameters).with_input(context.input(path));
    chosen.about.extra = Some(extra);
    Ok(chosen)
}

fn report(both: [Likeness; 2], counts_isolated: bool) -> Report {
    let measures = both.map(|of| {
        [
            (
                "nodes",
                if counts_isolated { "nodes" } else { "nodes with an edge" },
                Some(of.nodes.round()),
            ),
            ("isolated_share", "share isolated", counts_isolated.then_some(of.isolated)),
            ("mean_degree", "mean degree", Some(of.mean_degree)),
            ("degree_sd", "degree sd", Some(of.degree_sd)),
            ("degree_p99", "99th percentile", Some(of.degree_p99)),
            ("largest_degree", "largest degree", Some(of.largest_degree.into())),
            ("transitivity", "clustering", of.transitivity),
        ]
    });
    let mut rows = vec![row!["", "original", "look-alike, expected"]];
    let mut json = json!({"original": {}, "look_alike": {}, "counts_isolated": counts_isolated});
    for (&(key, name, original), &(.., ours)) in measures[0].iter().zip(&measures[1]) {
        let shown = |value: Option<f64>| match value {
            Some(value) if value.fract() == 0.0 && value < 1e3 => value.to_string(),
            value => value.map_or("-".to_owned(), rounded),
        };
        rows.extend(original.or(ours).map(|_| row![name, shown(original), shown(ours)]));
        (json["original"][key], json["look_alike"][key]) = (json!(original), json!(ours));
    }
    let mut text = text::table(rows, 1) + "\nThis model keeps degrees, but not clustering.\n";
    if !counts_isolated {
        text += "The file does not state its isolated nodes, so they are estimated, and the nodes with an edge\nare compared. If it has none, give --node-count.\n";
    }
    Report::new(text, json)
}
