//! Pictures of networks, their scores and their coordinates.

use hgm_analysis::Embedding;
use hgm_core::{Error, Graph, Monitor, Result};
use hgm_io::Network;
use hgm_plot::{Drawing, Figure, MOST_DRAWN_EDGES, MOST_DRAWN_NODES, Mark, Panel};

use super::{Column, Labels, NodeTable};

/// An error if `graph` is too large to draw.
pub fn check_drawable(graph: &Graph) -> Result<()> {
    let (nodes, edges) = (graph.nodes(), graph.edges());
    if nodes <= MOST_DRAWN_NODES && edges <= MOST_DRAWN_EDGES {
        return Ok(());
    }
    Err(Error::Unanswerable(format!(
        "a drawing can show {MOST_DRAWN_NODES} nodes and {MOST_DRAWN_EDGES} edges, but this network has {nodes} nodes and {edges} edges"
    )))
}

/// A drawing as SVG, without directions. Nodes are coloured by `labels`, and their areas grow with
/// `sizes`, or else with their degrees.
pub fn network(
    network: &Network,
    title: &str,
    labels: Option<&Labels>,
    sizes: Option<&[f64]>,
    monitor: &dyn Monitor,
) -> Result<String> {
    check_drawable(&network.graph)?;
    let (graph, nodes) = (network.graph.undirected()?, network.graph.nodes());
    labels.map(|labels| labels.partition.check(nodes)).transpose()?;
    let name = |node| String::from_utf8_lossy(&network.names.get(node)).into_owned();
    let drawing = Drawing {
        title,
        nodes,
        edges: &Vec::from_iter(graph.pairs()),
        names: &Vec::from_iter((0..nodes).map(name)),
        sizes: sizes.unwrap_or_default(),
        groups: &Vec::from_iter(labels.iter().flat_map(|labels| labels.partition.iter())),
        legend: labels.map_or(&[], |labels| &labels.names),
    };
    drawing.to_svg(monitor)
}

/// Each column of scores against its ranks, on logarithmic axes.
pub fn centrality(table: &NodeTable) -> Figure {
    let panel = |(name, scores): (&String, &Vec<f64>)| {
        let mut sorted = scores.clone();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        let ranks = std::iter::successors(Some(1), |rank| Some(rank + 1 + rank / 50));
        let points = ranks.map_while(|rank: usize| Some((rank as f64, *sorted.get(rank - 1)?)));
        let name = name.replace('_', "-");
        Panel::new(&format!("Nodes by {name}"), "rank", &name).log(true, true).with(
            "",
            Mark::Dots,
            points,
        )
    };
    let scores = table.columns.iter().filter_map(|(name, column)| match column {
        Column::Numbers(scores) => Some((name, scores)),
        Column::Labels(_) => None,
    });
    Figure { panels: scores.map(panel).collect(), columns: 2 }
}

/// The first two coordinates of up to 10,000 nodes, or the only one against the node's number. The
/// first eleven groups of `labels` are coloured.
pub fn embedding(embedding: &Embedding, labels: Option<&Labels>) -> Figure {
    let names = labels.map_or(&[][..], |labels| &labels.names[..labels.names.len().min(11)]);
    let mut series = vec![Vec::new(); names.len() + 1];
    let dimensions = embedding.eigenvalues.len();
    let points = embedding.nodes.iter().zip(embedding.coordinates.chunks(dimensions));
    for (&node, point) in points.step_by(embedding.nodes.len().div_ceil(10_000)) {
        let group = labels.and_then(|labels| labels.partition.get(node)).unwrap_or(u32::MAX);
        series[names.len().min(group as usize)]
            .push((point[0], point.get(1).copied().unwrap_or(node.into())));
    }
    let panel =
        Panel::new("Spectral coordinates", "x1", if dimensions > 1 { "x2" } else { "node" });
    let names = names.iter().map(String::as_str).chain([""]);
    let panel =
        names.zip(series).fold(panel, |panel, (name, points)| panel.with(name, Mark::Dots, points));
    Figure { panels: vec![panel], columns: 1 }
}
