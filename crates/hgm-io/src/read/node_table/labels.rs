//! Files of labels: one a line in node order, or rows of a node's name and its label.

use std::collections::HashSet;

use super::{KEY_NAMES, is_idle, named_nodes, spelling};
use crate::number::{is_missing, node_number};
use crate::read::fault::{Reading, quoted, refuse};
use crate::read::lines::{Blocks, SPACES};
use crate::read::source::Source;
use crate::read::table::sample::{Row, Sample};
use crate::write::unguarded;
use crate::{Attribute, Held, Input, Names, Network, ReadOptions, Result, Strings};

const LABEL_NAMES: [&str; 9] = [
    "label",
    "labels",
    "community",
    "group",
    "class",
    "block",
    "cluster",
    "membership",
    "partition",
];

fn is_among(names: &[&str], cell: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(cell))
}

impl Network {
    /// Reads a label for some or all of the nodes. Of `options`, only the encoding counts.
    ///
    /// The file has one label a line in node order, or rows of a node's name and its label. A
    /// header may name the label's `column`, which is needed if several could be it. Rows may name
    /// other nodes only if the graph's own are all there and its node count is unknown, since an
    /// edge list leaves out isolated nodes.
    pub fn read_labels(
        &self,
        input: &Input,
        column: Option<&str>,
        options: &ReadOptions,
    ) -> Result<Attribute> {
        if let Some(Held::Labels(labels)) = input.held() {
            return labels.of(self).map_err(|fault| input.blame(fault));
        }
        let read = |file| read(Source::text(file, options)?, self, column);
        input.open().and_then(read).map_err(|fault| input.blame(fault))
    }
}

fn read(source: Source, network: &Network, wanted: Option<&str>) -> Reading<Attribute> {
    let sample = Sample::take(&source)?;
    let names =
        matches!(network.names, Names::Text(_)).then(|| named_nodes(network)).transpose()?;
    let find = |cell: &[u8]| match &names {
        Some(names) => names.get(&spelling(cell.into(), false)),
        None => network.node(cell),
    };
    let is_node = |cell: &str| find(cell.as_bytes()).is_some();
    // A title has one cell, or between spaces another number of them than the last row.
    let width = sample.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let is_title = |row: &&Row| {
        let last = sample.rows.last().map_or(0, |last| last.cells.len());
        let is_odd = if sample.delimiter == SPACES {
            row.cells.len() != last && last > 1
        } else {
            row.cells.len() == 1
        };
        width > 1 && is_odd && !is_node(row.cell(0))
    };
    let rows = &sample.rows[sample.rows.iter().take_while(is_title).count()..];
    let Some(first) = rows.first() else { refuse!(None, "it holds no labels") };
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(256);
    let matches = |column: usize| {
        rows.iter()
            .map(|row| row.cell(column))
            .filter(|cell| is_node(cell))
            .collect::<HashSet<_>>()
            .len()
    };
    // Labels with spaces in them look like columns, but their first word repeats.
    let different = rows.iter().map(|row| row.cell(0)).collect::<HashSet<_>>().len();
    let has_key_name = first.cells.iter().any(|cell| is_among(&KEY_NAMES, cell));
    let before_nothing = |row: &Row| find(row.cell(0).strip_suffix([',', ';'])?.as_bytes());
    let unlabelled = || rows.iter().filter_map(before_nothing).collect::<HashSet<_>>().len();
    if width == 1 && rows.len() > 2 && unlabelled() == rows.len() {
        refuse!(None, "it lists nodes, but its column of labels is empty");
    }
    if width == 1
        || (sample.delimiter == SPACES
            && !has_key_name
            && matches(0) == 0
            && 2 * different <= rows.len())
    {
        return in_node_order(source, &sample, network);
    }

    // The names are in the first column, unless a later one has a heading and holds nodes. Row
    // numbers, which R and pandas put first without a heading, can match by chance.
    let could_be_key = |&column: &usize| {
        let head = first.cell(column);
        let is_other = is_node(head) || is_among(&LABEL_NAMES, head) || Some(head) == wanted;
        matches(column) > 0 && (column == 0 || (!is_other && 2 * matches(column) >= rows.len()))
    };
    let rank = |&column: &usize| {
        let head = first.cell(column);
        (!is_among(&KEY_NAMES, head) || is_among(&LABEL_NAMES, head), head.is_empty())
    };
    let key = (0..width).filter(could_be_key).min_by_key(rank);
    let Some(key) = key else {
        let example =
            quoted(if network.graph.nodes() > 0 { network.names.get(0) } else { b"0".into() });
        refuse!(first.line, "no column holds the graph's nodes, such as {example}");
    };
    let head = first.cell(key);
    let heads_numbers = |at: usize| {
        let is_number = |row: &Row| node_number(row.cell(at).as_bytes()).is_some();
        !is_number(first)
            && rows[1..].iter().any(is_number)
            && rows[1..].iter().all(|row| is_number(row) || is_missing(row.cell(at).as_bytes()))
    };
    let has_header = !is_node(head)
        && (head.is_empty()
            || is_among(&KEY_NAMES, head)
            || first
                .cells
                .iter()
                .any(|cell| is_among(&LABEL_NAMES, cell) || Some(cell.as_str()) == wanted)
            || (names.is_none() && node_number(head.as_bytes()).is_none())
            || (0..width).any(heads_numbers));
    let others = (0..width)
        .filter(|&at| at != key && !(has_header && matches!(first.cell(at), "" | "index")));
    let others: Vec<_> = others.collect();
    let named = |is_it: &dyn Fn(&str) -> bool| {
        others.iter().copied().find(|&at| has_header && is_it(first.cell(at)))
    };
    let column = match (wanted, &others[..]) {
        (Some(wanted), _) => named(&|cell| cell == wanted),
        (None, &[only]) => Some(only),
        // Between spaces, a label may be several words.
        (None, _) if sample.delimiter == SPACES && !has_header && key == 0 => Some(1),
        (None, _) => named(&|cell| is_among(&LABEL_NAMES, cell)),
    };
    let Some(column) = column else {
        let cells = quoted(first.cells.join(", "));
        match wanted {
            Some(wanted) => {
                refuse!(first.line, "there is no column {} among {cells}", quoted(wanted))
            }
            None => refuse!(
                first.line,
                "several columns of {cells} could hold the labels: name one in a header and with --attribute"
            ),
        }
    };

    let mut labels =
        Attribute::new(if has_header { first.cell(column) } else { "label" }, Strings::default());
    let (first_line, key, column) =
        (first.line + u64::from(has_header), key + sample.margin, column + sample.margin);
    let takes_rest = sample.delimiter == SPACES
        && (!has_header || first.cells.len() == column + 1)
        && key < column;
    let (mut is_listed, mut strangers) = (vec![false; network.graph.nodes() as usize], Vec::new());
    Blocks::new(source, sample.delimiter).for_each_record(|line, cells| {
        if line < first_line || is_idle(cells) {
            return Ok(());
        }
        let Some(name) = cells.get(key).filter(|cell| !cell.is_empty()) else {
            refuse!(line, "the row names no node")
        };
        let Some(node) = find(name) else {
            strangers.extend((strangers.len() < 2).then(|| (line, quoted(name))));
            return Ok(());
        };
        if std::mem::replace(&mut is_listed[node as usize], true) {
            refuse!(line, "the node {} is listed twice", quoted(name));
        }
        let words: Vec<_> = cells
            .iter()
            .skip(column)
            .take(if takes_rest { usize::MAX } else { 1 })
            .map(|cell| &cell[..])
            .collect();
        if words.len() > 1 && words.iter().all(|word| crate::number::real_number(word).is_some()) {
            refuse!(
                line,
                "several columns could hold the label: name one in a header and with --attribute"
            );
        }
        Some(words.join(&b' '))
            .filter(|label| !is_missing(label))
            .into_iter()
            .for_each(|label| labels.set(node, &unguarded(label.into())));
        Ok(())
    })?;
    // Only if every node is listed can a strange first row be told from a misspelt name.
    let (is_complete, may_head) =
        (!is_listed.contains(&false), |line| !has_header && line == first_line);
    let is_fault =
        |&(line, _): &(u64, _)| !is_complete || (network.node_count_stated && !may_head(line));
    if let Some((line, name)) = strangers.into_iter().find(is_fault) {
        let hint = if may_head(line) { ". If this is a header, call its column node" } else { "" };
        refuse!(line, "{name} is not one of the graph's {} nodes{hint}", network.graph.nodes());
    }
    labels.renumber(|node| node);
    Ok(labels)
}

/// One label a line, perhaps under a heading.
fn in_node_order(source: Source, sample: &Sample, network: &Network) -> Reading<Attribute> {
    let mut lines = Strings::default();
    Blocks::new(source, sample.delimiter).for_each_record(|line, cells| {
        if line > sample.opening_lines && !is_idle(cells) {
            let words: Vec<_> =
                cells.iter().filter(|cell| !cell.is_empty()).map(|cell| &cell[..]).collect();
            lines.push(&unguarded(words.join(&b' ').into()));
        }
        Ok(())
    })?;
    let (nodes, head) = (network.graph.nodes(), lines.get(0));
    if is_among(&KEY_NAMES, &String::from_utf8_lossy(head)) && !head.eq_ignore_ascii_case(b"label")
    {
        refuse!(None, "it lists nodes under {}, but has no column of labels", quoted(head));
    }
    let is_word = node_number(head).is_none()
        && !is_missing(head)
        && lines.iter().skip(1).all(|line| line != head);
    let is_heading = is_word
        && (lines.len() == nodes as usize + 1
            || is_among(&LABEL_NAMES, &String::from_utf8_lossy(head))
            || lines.iter().skip(1).all(|line| node_number(line).is_some() || is_missing(line)));
    let (skipped, count) = (usize::from(is_heading), lines.len() - usize::from(is_heading));
    // An edge list that numbers its nodes from 0 may have left out isolated ones.
    let has_gaps = count != nodes as usize
        && !network.node_count_stated
        && nodes > 0
        && network.names.number(0) == Some(0)
        && network.names.number(nodes - 1).is_some_and(|last| last < count as u64);
    if count != nodes as usize && !has_gaps {
        let hint = if network.node_count_stated { "" } else { ", or the graph's --node-count" };
        refuse!(
            None,
            "it has {count} labels, but the graph has {nodes} nodes. Give each node's name beside its label{hint}"
        );
    }
    let place =
        |node: u32| network.names.number(node).filter(|_| has_gaps).unwrap_or(node.into()) as usize;
    Ok(Attribute::new("label", (0..nodes).map(|node| lines.get(skipped + place(node))).collect()))
}
