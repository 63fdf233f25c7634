//! `hgm stats`.

use std::path::PathBuf;

use hgm_graphs::analysis::{self, DegreeCounts};
use hgm_graphs::io::Network;
use hgm_graphs::{Monitor, figures, plot};
use serde_json::json;

use crate::input::{InputArgs, LabelArgs, set_aside_json};
use crate::measures::groups;
use crate::numbers::{grouped, rounded};
use crate::text::{self, row};
use crate::{Context, Report, Text};

/// Describe a network: its size, degrees, components, clustering and known groups
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hgm sample -n 1000 --alpha 2 --beta 20 -o - | hgm stats -")]
pub struct Stats {
    /// The files to read as one graph. - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Draw the degree distribution
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Also find the longest distance within a component
    #[arg(long)]
    diameter: bool,
    #[command(flatten)]
    labels: LabelArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Stats {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        let network = self.input.read(&self.files, context)?;
        let (graph, labels) = (&network.graph, self.labels.read(&network, &self.input, context)?);
        let stats = analysis::Stats::of(graph, &context.progress())?;
        let diameter =
            self.diameter.then(|| analysis::diameter(graph, &context.progress())).transpose()?;
        let mut report = Report::new(text(&network, &stats, diameter), json(&network, &stats));
        report.json["diameter"] = json!(diameter);
        if let Some(labels) = labels {
            report.text += "\n";
            groups::describe(graph, &labels, "group", &mut report)?;
        }
        let figure = move |_: &dyn Monitor| Ok(figures::degrees(Some(&stats.degrees), &[]));
        report.with_figure(figure).plot(self.plot.as_deref(), context)
    }
}

/// Each kind of degree that the graph has, with its name.
fn degree_kinds(stats: &analysis::Stats) -> impl Iterator<Item = (&'static str, &DegreeCounts)> {
    [("degree", &stats.degrees)]
        .into_iter()
        .chain(["out-degree", "in-degree"].into_iter().zip(stats.directed_degrees.iter().flatten()))
}

fn text(network: &Network, stats: &analysis::Stats, diameter: Option<u32>) -> Text {
    let share = |value: Option<f64>| value.map_or("-".to_owned(), rounded);
    let mut sizes = vec![
        row!["nodes", grouped(stats.nodes)],
        row![if network.graph.is_directed() { "arcs" } else { "edges" }, grouped(stats.edges)],
        row!["density", share(stats.density)],
        row!["isolated nodes", grouped(stats.degrees.isolated())],
        row!["components", grouped(stats.components)],
        row!["largest component", grouped(stats.largest_component)],
        row!["wedges", grouped(stats.wedges)],
        row!["triangles", grouped(stats.triangles)],
        row!["transitivity", share(stats.transitivity)],
        row!["assortativity", share(stats.assortativity)],
    ];
    sizes.extend(diameter.map(|diameter| row!["diameter", grouped(diameter)]));
    let mut text = text::list(sizes);
    if stats.nodes > 0 {
        let mut rows = vec![row!["", "min", "median", "mean", "sd", "max"]];
        rows.extend(degree_kinds(stats).map(|(name, degrees)| {
            row![
                name,
                degrees.quantile(0.0),
                degrees.quantile(0.5),
                rounded(degrees.mean()),
                rounded(degrees.sd()),
                degrees.quantile(1.0)
            ]
        }));
        let counts: Vec<_> = stats.degrees.counts().iter().map(|&count| f64::from(count)).collect();
        text += Text::from("\n") + text::table(rows, 1);
        text += text::chart(plot::histogram(["degree", "nodes", ""], &counts, None));
    }
    if !network.attributes.is_empty() {
        let names: Vec<_> = network
            .attributes
            .iter()
            .take(20)
            .map(|attribute| attribute.name.escape_debug().to_string())
            .collect();
        text += format!("\nNode attributes: {}\n", names.join(", "));
    }
    if network.graph.is_directed() {
        text += "\nOnly the arcs, the density and the in- and out-degrees take direction into account.\n";
    }
    if !network.node_count_stated {
        text += "\nThe file does not state its node count, so isolated nodes may be missing: see --node-count.\n";
    }
    text
}

fn json(network: &Network, stats: &analysis::Stats) -> serde_json::Value {
    let mut json = json!({
        "nodes": stats.nodes,
        "edges": stats.edges,
        "directed": network.graph.is_directed(),
        "node_count_stated": network.node_count_stated,
        "density": stats.density,
        "isolated_nodes": stats.degrees.isolated(),
        "components": stats.components,
        "largest_component": stats.largest_component,
        "wedges": stats.wedges,
        "triangles": stats.triangles,
        "transitivity": stats.transitivity,
        "assortativity": stats.assortativity,
        "attributes": network.attributes.iter().map(|attribute| &attribute.name).collect::<Vec<_>>(),
        "set_aside": set_aside_json(network),
    });
    for (name, degrees) in degree_kinds(stats) {
        let [min, max] = [0.0, 1.0].map(|share| degrees.quantile(share) as u32);
        json[name.replace('-', "_")] = json!((stats.nodes > 0).then(|| json!({"min": min, "median": degrees.quantile(0.5), "mean": degrees.mean(), "sd": degrees.sd(), "max": max})));
    }
    json
}
