//! Edge lists and adjacency matrices in delimited text.

mod comments;
mod header;
mod matrix;
pub mod rows;
pub mod sample;

pub use header::end_columns;
use hgm_core::Graph;

use super::ReadOptions;
use super::collector::Collector;
use super::fault::{Reading, fault, quoted, refuse};
use super::lines::Blocks;
use super::source::Source;
use crate::{Format, Network};
use comments::Claims;
use header::Doubt;
use sample::Sample;

pub fn read(source: Source, options: &ReadOptions, into: &mut Collector) -> Reading<()> {
    let mut sample = Sample::take(&source)?;
    let claims = Claims::read(&sample.comments);
    let may_be_matrix = options.format.is_none()
        && options.columns.is_none()
        && claims.nodes.is_none()
        && header::find_known(&sample).is_none();
    let forced = options.format == Some(Format::Matrix);
    if let Some(shape) =
        (forced || may_be_matrix).then(|| matrix::Shape::of(&sample, forced)).flatten()
    {
        return matrix::read(Blocks::new(source, sample.delimiter), &shape, into);
    }
    let (mut layout, doubt) = header::layout(&mut sample, &claims, options, &mut into.set_aside)?;
    layout.bipartite = claims.bipartite;
    if let Some((nodes, line)) = claims.nodes.filter(|_| !claims.bipartite) {
        into.state(nodes, claims.first, line)?;
    }
    into.command = claims.command.clone();

    let mut blocks = Blocks::new(source, sample.delimiter);
    let totals = rows::read(&mut blocks, &layout, claims.undirected, into)?;
    // A sampled file does not state its edges, but its rows run up to nearly the last node.
    let last_row = into
        .numbered
        .0
        .last()
        .and_then(|part| part.last())
        .map_or(0.0, |pair| f64::from(pair[0].max(pair[1])) + 1.0);
    let stops_early = claims.nodes.is_some_and(|(nodes, _)| {
        last_row < nodes as f64 * (1.0 - 20.0 / (totals.rows + 100) as f64)
    });
    if blocks.ends_abruptly
        && (totals.last_is_short || (claims.ours && claims.edges.is_none() && stops_early))
    {
        refuse!(blocks.last_line(), "the last line is cut short: the file is truncated");
    }
    if let Some((line, text)) =
        totals.footer().filter(|_| layout.numeric && !claims.ours && options.first_row.is_none())
    {
        refuse!(
            line,
            "{text} follows rows of numbers. Delete it if it is a footer, or give --first-row if it is an edge"
        );
    }
    let rows = totals.rows;
    if let Some((edges, line)) = claims.edges {
        if rows < edges {
            refuse!(
                blocks.last_line(),
                "the file ends after {rows} edges, but line {line} states {edges}: is it truncated?"
            );
        }
        // Some files list both directions of each edge that they count.
        if rows > edges && into.rows == rows {
            into.checks.push(Box::new(move |network| {
                let found = network.graph.undirected().ok()?.edges();
                (found > edges).then(|| {
                    fault(line, format!("it states {edges} edges, but the file has {found}"))
                })
            }));
        }
    }
    match doubt.filter(|_| into.rows == rows) {
        Some(Doubt::Header { line, cells }) if rows >= 10 => into.checks.push(Box::new(move |network| {
            let names = cells.map(quoted).join(" and ");
            let problem = format!("{names} occur nowhere else, so this may be a header or an edge. Give --first-row header or --first-row data");
            is_only_lone_edge(network).then(|| fault(line, problem))
        })),
        Some(Doubt::Counts { line, nodes, edges }) if edges + 1 == rows => into.checks.push(Box::new(move |network| {
            let below_last = network.graph.nodes().checked_sub(2).and_then(|node| network.names.number(node))?;
            let problem = "this may be the node and edge counts, or an edge. Give --first-row header or --first-row data";
            (below_last <= nodes && network.names.number(network.graph.nodes() - 1) == Some(edges)).then(|| fault(line, problem))
        })),
        _ => {}
    }
    Ok(())
}

/// Whether the first two nodes, and no others, form a component of one edge.
fn is_only_lone_edge(network: &Network) -> bool {
    let Ok(graph) = network.graph.undirected() else { return false };
    let is_lone = |graph: &Graph, node| matches!(graph.neighbours(node), &[other] if graph.neighbours(other).len() == 1);
    graph.nodes() >= 2
        && graph.neighbours(0) == [1]
        && is_lone(&graph, 0)
        && !(2..graph.nodes()).any(|node| is_lone(&graph, node))
}
