//! Matrix Market, in both its coordinate and its array layout.

use super::collector::{Collector, Pairs};
use super::fault::{Reading, quoted, refuse};
use super::lines::{Blocks, SPACES, is_comment};
use super::source::Source;
use super::table::rows::{self, Layout};
use super::table::sample::Sample;
use crate::number::{real_number, whole_number};

pub fn read(source: Source, into: &mut Collector) -> Reading<()> {
    let sample = Sample::take(&source)?;
    let banner = sample
        .comments
        .first()
        .map(|comment| comment.1.to_lowercase())
        .filter(|text| text.contains("matrixmarket"))
        .unwrap_or_default();
    let says = |word| banner.split_whitespace().any(|other| other == word);
    let is_symmetric = says("symmetric") || says("skew-symmetric") || says("hermitian");
    into.command = sample
        .comments
        .iter()
        .find_map(|comment| comment.1.strip_prefix("% Command: "))
        .map(str::to_owned);

    let Some(size_row) = sample.rows.first() else {
        refuse!(None, "the line with the matrix's size is missing")
    };
    let (line, size_text) = (size_row.line, size_row.cells.join(" "));
    let sizes: Option<Vec<_>> = size_text.split_whitespace().map(whole_number).collect();
    let (height, width, entries) = match sizes.as_deref() {
        Some(&[height, width]) if says("array") => (height, width, None),
        Some(&[height, width, entries]) if !says("array") => (height, width, Some(entries)),
        _ => refuse!(
            line,
            "expected the rows, columns and entries of the matrix, but found {}",
            quoted(size_text)
        ),
    };
    if height != width {
        refuse!(line, "the matrix is {height} × {width}, but an adjacency matrix is square");
    }
    let nodes = into.state(height, Some(1), line)?;
    let delimiter = if sample.delimiter == b',' { b',' } else { SPACES };
    let mut blocks = Blocks::new(source, delimiter);
    let Some(entries) = entries else {
        return read_array(&mut blocks, line, nodes, (is_symmetric, says("skew-symmetric")), into);
    };
    if entries > (1 << 40).min(height.saturating_mul(height).max(1 << 20)) {
        refuse!(
            line,
            "it states {entries} entries, which is more than a matrix of {nodes} rows can hold here"
        );
    }

    let has_values = !says("pattern");
    let layout = Layout {
        delimiter,
        skip: line,
        columns: [0, 1],
        weight: has_values.then_some(2),
        width: sample.rows.get(1).map_or(0, |row| row.cells.len()),
        numeric: true,
        indices: Some(1..=nodes),
        ..Layout::default()
    };
    let totals = rows::read(&mut blocks, &layout, is_symmetric, into)?;
    if totals.rows != entries {
        refuse!(
            blocks.last_line(),
            "the file has {} entries, but line {line} states {entries}{}",
            totals.rows,
            if totals.rows < entries { ": is it truncated?" } else { "" }
        );
    }
    if blocks.ends_abruptly && totals.last_is_short {
        refuse!(blocks.last_line(), "the last line is cut short: the file is truncated");
    }
    Ok(())
}

/// Every value in turn, column by column. A symmetric array starts each column at the diagonal,
/// and a skew one below it.
fn read_array(
    blocks: &mut Blocks,
    size_line: u64,
    nodes: u32,
    (is_symmetric, is_skew): (bool, bool),
    into: &mut Collector,
) -> Reading<()> {
    let first_row =
        |column: u32| if is_symmetric { u64::from(column) + u64::from(is_skew) } else { 1 };
    let mut places = (1..=nodes)
        .flat_map(|column| (first_row(column)..=nodes.into()).map(move |row| [row as u32, column]));
    let mut pairs = Pairs::default();
    blocks.for_each_record(|line, cells| {
        if line > size_line && cells.first().is_some_and(|cell| !is_comment(cell)) {
            let Some(place) = places.next() else {
                refuse!(line, "there are more values than line {size_line} states")
            };
            let values: Option<Vec<_>> = cells.iter().map(|cell| real_number(cell)).collect();
            let Some(values) = values else {
                refuse!(line, "{} is not a number", quoted(&cells[0]))
            };
            if values.iter().any(|&value| value != 0.0) {
                into.set_aside.weights += u64::from(values != [1.0]);
                pairs.push(place);
            }
        }
        Ok(())
    })?;
    if places.next().is_some() {
        refuse!(
            blocks.last_line(),
            "there are fewer values than line {size_line} states: is the file truncated?"
        );
    }
    into.rows += pairs.len();
    into.add_numbered(pairs, is_symmetric);
    Ok(())
}
