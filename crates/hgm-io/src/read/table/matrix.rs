//! Adjacency matrices, with or without names for their rows and columns.

use std::collections::HashSet;

use super::sample::{Row, Sample};
use crate::number::{is_missing, node_number, real_number};
use crate::read::collector::{Collector, Pairs};
use crate::read::fault::{Reading, quoted, refuse};
use crate::read::lines::{Blocks, Cell};
use crate::write::unguarded;

/// Where a matrix is in its table.
pub struct Shape {
    first_line: u64,
    titles: usize,
    has_header: bool,
    /// The cells of a row before its entries: the margin, and a name if rows have them.
    lead: usize,
    has_row_names: bool,
    size: usize,
}

fn is_entry(cell: &str) -> bool {
    is_missing(cell.as_bytes()) || real_number(cell.as_bytes()).is_some()
}

impl Shape {
    /// The matrix in `sample`, if it looks like one or is `forced` to be.
    pub fn of(sample: &Sample, forced: bool) -> Option<Self> {
        let is_title = |row: &&Row| row.cells.len() < 2 && !is_entry(row.cell(0));
        let titles = sample.rows.iter().take_while(is_title).count();
        let rows = &sample.rows[titles..];
        let (first, width) = (rows.first()?, rows.iter().map(|row| row.cells.len()).max()?);
        let has_corner = first.cell(0).is_empty();
        let labels = &first.cells[usize::from(has_corner)..];
        let are_distinct = labels.iter().collect::<HashSet<_>>().len() == labels.len()
            && first.filled() == labels.len();
        let are_numbers = labels.iter().all(|label| node_number(label.as_bytes()).is_some());
        let is_numbered = are_distinct
            && are_numbers
            && if sample.is_whole { rows.len() == labels.len() + 1 } else { labels.len() > 4 };
        let has_header = !first.cells[1..].iter().all(|cell| is_entry(cell))
            || (is_numbered && labels.len() > 2)
            || (has_corner && are_distinct && labels.len() > 1);
        let body = &rows[usize::from(has_header)..];
        let echoes = |skip: usize| {
            !body.is_empty()
                && first.cells[skip..].iter().zip(body).all(|(label, row)| label == row.cell(0))
        };
        let echoes_header = has_header && (echoes(1) || (first.cells.len() < width && echoes(0)));
        let has_row_names = echoes_header
            || body.iter().any(|row| !is_entry(row.cell(0)))
            || (has_header && (has_corner || first.cells.len() < width));
        let lead = usize::from(has_row_names);
        let size = width - lead;

        let entries = || body.iter().flat_map(|row| row.cells.iter().skip(lead));
        let value = |cell: &str| real_number(cell.as_bytes()).unwrap_or(0.0);
        let is_binary = entries().all(|cell| [0.0, 1.0].contains(&value(cell)));
        let is_hollow =
            body.iter().enumerate().all(|(index, row)| value(row.cell(lead + index)) == 0.0);
        let is_square = sample.is_whole && body.len() == size;
        let is_named = echoes_header && !are_numbers && (2..=size).contains(&body.len());
        let looks_like_one = is_named
            || size > 16
            || (size > 4 && (is_square || is_binary))
            || (size > 2 && is_square && (is_binary || is_hollow));
        let shape = Self {
            first_line: first.line,
            titles,
            has_header,
            lead: lead + sample.margin,
            has_row_names,
            size,
        };
        // A wide table of numbers with a column of text is a damaged matrix, not a list of edges.
        let texts = entries().filter(|cell| !is_entry(cell)).count();
        (forced
            || (looks_like_one && (texts == 0 || (size > 5 && is_binary && texts <= body.len()))))
        .then_some(shape)
    }
}

pub fn read(mut blocks: Blocks, shape: &Shape, into: &mut Collector) -> Reading<()> {
    let Shape { size, lead, .. } = *shape;
    let owned = |cell: &Cell| unguarded(cell.clone()).into_owned();
    let (mut header, mut row_names, mut pairs) = (Vec::new(), Vec::new(), Pairs::default());
    let mut row = 0;
    blocks.for_each_record(|line, cells| {
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let is_blank = filled == 0 && (shape.has_row_names || cells.len() < size || row == size);
        if line < shape.first_line || is_blank || (filled == 1 && matches!(cells[0][..], [b'#' | b'%', ..])) {
            return Ok(());
        }
        if line == shape.first_line && shape.has_header {
            header = cells[filled.saturating_sub(size)..filled].iter().map(owned).collect();
            return Ok(());
        }
        if row == size {
            refuse!(line, "a matrix with {size} columns must have {size} rows. If this is an edge list, give --columns");
        }
        if cells.len() < lead + size || filled > lead + size {
            refuse!(line, "the row has {} entries, but the matrix has {size} columns", cells.len().saturating_sub(lead));
        }
        row_names.extend(shape.has_row_names.then(|| owned(&cells[lead - 1])));
        for (column, cell) in cells[lead..lead + size].iter().enumerate().filter(|(_, cell)| !matches!(cell[..], [b'0' | b'-'])) {
            match real_number(cell) {
                Some(0.0) => {}
                Some(value) => {
                    into.set_aside.weights += u64::from(value != 1.0);
                    pairs.push([row as u32, column as u32]);
                }
                None if is_missing(cell) => into.set_aside.missing += 1,
                None => refuse!(line, "the matrix entry {} is not a number. If this is an edge list, give --columns", quoted(cell)),
            }
        }
        row += 1;
        Ok(())
    })?;
    if row < size {
        refuse!(
            blocks.last_line(),
            "a matrix with {size} columns ends after {row} rows: is it truncated? If this is an edge list, give --columns"
        );
    }
    into.set_aside.titles += shape.titles as u64;
    into.rows += pairs.len();
    into.lists_nodes = true;
    if header.is_empty() && row_names.is_empty() {
        into.state(size as u64, Some(0), None)?;
        into.add_numbered(pairs, false);
        return Ok(());
    }

    let rows = if row_names.is_empty() { &header } else { &row_names };
    let mut seen = HashSet::new();
    if let Some(name) = rows
        .iter()
        .find(|name| name.is_empty() || !seen.insert(*name))
        .or(rows.last().filter(|_| rows.len() < size))
    {
        refuse!(
            shape.first_line,
            "each node of a matrix needs its own name, but {} is not",
            quoted(name)
        );
    }
    // R rewrites the names of columns, and numbers those that have none.
    let letters = |name: &[u8]| {
        name.iter()
            .copied()
            .filter(u8::is_ascii_alphanumeric)
            .map(|letter| letter.to_ascii_uppercase())
            .collect::<Vec<_>>()
    };
    let is_rewritten = |((column, row), index): ((&Vec<u8>, &Vec<u8>), usize)| {
        let (column, row) = (letters(column), letters(row));
        let is_place = |name: &[u8]| {
            [
                format!("V{}", index + 1),
                format!("X{}", index + 1),
                index.to_string(),
                (index + 1).to_string(),
            ]
            .iter()
            .any(|place| place.as_bytes() == name)
        };
        column == row
            || column.strip_prefix(b"X") == Some(&row)
            || is_place(&column)
            || is_place(&row)
    };
    let is_same_set = header.len() == size && header.iter().collect::<HashSet<_>>() == seen;
    if let Some(((column, row), _)) =
        header.iter().zip(rows).zip(0..).find(|&names| !is_same_set && !is_rewritten(names))
    {
        refuse!(
            shape.first_line,
            "the column {} and the row {} differ, so this is not an adjacency matrix",
            quoted(column),
            quoted(row)
        );
    }
    let are_places = !is_same_set
        && !header.is_empty()
        && rows.iter().all(|name| node_number(name).is_some())
        && !header[0].starts_with(b"V")
        && !header[0].starts_with(b"X");
    let rows = if are_places && header.iter().collect::<HashSet<_>>().len() == size {
        &header
    } else {
        rows
    };
    let mut ids = |names: &[Vec<u8>]| {
        names.iter().map(|name| into.names.id(name)).collect::<Reading<Vec<_>>>()
    };
    let (from, to) = (ids(rows)?, ids(if is_same_set { &header } else { rows })?);
    pairs
        .0
        .iter()
        .flatten()
        .for_each(|&[row, column]| into.named.push([from[row as usize], to[column as usize]]));
    Ok(())
}
