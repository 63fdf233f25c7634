//! Joins a table of nodes and their attributes to a network.

mod labels;

use super::fault::{Reading, quoted, refuse};
use super::interner::Interner;
use super::lines::{Blocks, Cell, SPACES};
use super::source::Source;
use super::table::sample::{Row, Sample};
use crate::number::{is_missing, node_number};
use crate::write::unguarded;
use crate::{Attribute, Names, Network};

const KEY_NAMES: [&str; 6] = ["id", "node", "name", "vertex", "label", "index"];

/// The names of the nodes that have one, under their nodes' numbers.
pub fn named_nodes(network: &Network) -> Reading<Interner> {
    let mut names = Interner::default();
    for node in 0..network.graph.nodes() - network.unnamed {
        names.id(&network.names.get(node))?;
    }
    Ok(names)
}

/// The name in `cell`. Among numbers, `2.0` is `2`.
fn spelling(cell: Cell, is_numeric: bool) -> Vec<u8> {
    node_number(&cell)
        .filter(|_| is_numeric)
        .map_or_else(|| unguarded(cell).into_owned(), |number| number.to_string().into_bytes())
}

/// Whether a record is blank or a comment.
fn is_idle(cells: &[Cell]) -> bool {
    matches!(cells, [only] if matches!(only[..], [b'#' | b'%'] | [b'#' | b'%', b' ', ..]))
        || cells.iter().all(|cell| cell.is_empty())
}

/// Nodes that the table adds are isolated. If it lists every node, the node count is stated.
pub fn join(source: Source, network: &mut Network) -> Reading<()> {
    let sample = Sample::take(&source)?;
    let (nodes, is_numeric) = (network.graph.nodes(), !matches!(network.names, Names::Text(_)));
    let mut names = named_nodes(network)?;
    let spelling = |cell: Cell| spelling(cell, is_numeric);
    let is_node = |cell: &str| names.get(&spelling(cell.as_bytes().into())).is_some();

    // Between spaces, a list of names with spaces in them would look like several columns.
    let is_list = sample.delimiter == SPACES
        && sample.rows.iter().any(|row| row.cells.len() > 1 && is_node(&row.cells.join(" ")));
    let joined: Vec<_> = sample
        .rows
        .iter()
        .filter(|_| is_list)
        .map(|row| Row { line: row.line, cells: vec![row.cells.join(" ")] })
        .collect();
    let rows = if is_list { &joined } else { &sample.rows };
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(1);
    let titles = rows
        .iter()
        .take_while(|row| width > 1 && row.cells.len() == 1 && !is_node(row.cell(0)))
        .count();
    let Some(first) = rows.get(titles) else { refuse!(None, "the table has no rows") };
    let is_key_name = |cell: &str| KEY_NAMES.contains(&cell.to_lowercase().as_str());
    let matches = |column: usize| {
        let found: std::collections::HashSet<_> = rows[titles..]
            .iter()
            .map(|row| row.cell(column))
            .filter(|cell| is_node(cell))
            .collect();
        // Row numbers, which R and pandas put first without a name, can match by chance.
        (
            !first.cell(column).is_empty() && !found.is_empty(),
            is_key_name(first.cell(column)) && !found.is_empty(),
            found.len(),
        )
    };
    let key = (0..width.min(256)).rev().max_by_key(|&column| matches(column)).unwrap_or(0);
    if matches(key).2 == 0 && sample.is_whole && nodes > network.unnamed {
        refuse!(
            first.line,
            "no column holds the graph's nodes, such as {}",
            quoted(network.names.get(0))
        );
    }
    let head = first.cell(key);
    let has_header = !is_node(head)
        && (is_key_name(head)
            || (node_number(head.as_bytes()).is_none() && (width > 1 || is_numeric)));
    let name = |column: usize| {
        if has_header { first.cell(column).to_owned() } else { format!("column{}", column + 1) }
    };
    let columns = (0..width).filter(|&column| column != key && !name(column).is_empty());
    let mut columns: Vec<_> = columns
        .map(|column| (column + sample.margin, Attribute::new(&name(column), Default::default())))
        .collect();

    let (first_line, key) = (first.line + u64::from(has_header), key + sample.margin);
    let mut is_listed = vec![false; names.names.len()];
    Blocks::new(source, if is_list { b'\t' } else { sample.delimiter }).for_each_record(
        |line, cells| {
            if line < first_line || is_idle(cells) {
                return Ok(());
            }
            let Some(name) = cells.get(key).filter(|cell| !cell.is_empty()) else {
                refuse!(line, "the row names no node")
            };
            let node = names.id(&spelling(name.clone()))?;
            if (node >= nodes && network.node_count_stated)
                || (is_numeric && nodes > 0 && node_number(name).is_none())
            {
                refuse!(line, "{} is not one of the graph's {nodes} nodes", quoted(name));
            }
            is_listed.resize(names.names.len(), false);
            if std::mem::replace(&mut is_listed[node as usize], true) {
                refuse!(line, "the node {} is listed twice", quoted(name));
            }
            for (column, attribute) in &mut columns {
                cells
                    .get(*column)
                    .filter(|cell| !is_missing(cell))
                    .into_iter()
                    .for_each(|cell| attribute.set(node, &unguarded(cell.clone())));
            }
            Ok(())
        },
    )?;

    let named = names.names.len() as u32;
    if named > nodes - network.unnamed {
        network.unnamed = nodes.saturating_sub(named);
        let total = named + network.unnamed;
        for node in (0..nodes).rev() {
            if (names.names.len() as u32) < total {
                names.id(&network.names.get(node))?;
            }
        }
        let numbers: Option<Vec<_>> =
            names.names.iter().map(|name| node_number(name).filter(|_| is_numeric)).collect();
        network.names = numbers.map_or(Names::Text(names.names), Names::of_numbers);
        network.graph.grow(total);
    }
    network.node_count_stated |= is_listed.iter().all(|&listed| listed);
    for (_, mut attribute) in columns {
        attribute.renumber(|node| node);
        network.attributes.retain(|other| other.name != attribute.name);
        network.attributes.push(attribute);
    }
    Ok(())
}
