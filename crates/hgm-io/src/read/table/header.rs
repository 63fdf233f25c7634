//! Finds an edge list's header, and the columns of its two ends.

use super::comments::Claims;
use super::rows::Layout;
use super::sample::{Row, Sample};
use crate::number::{is_missing, node_number, real_number};
use crate::read::fault::{Reading, quoted, refuse};
use crate::read::lines::SPACES;
use crate::{FirstRow, ReadOptions, SetAside};

/// The most rows that can stand above the edges.
const PREAMBLE: usize = 30;

const ENDS: [[&str; 2]; 16] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "tgt"],
    ["src", "dest"],
    ["source", "destination"],
    ["source", "dest"],
    ["origin", "destination"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["ego", "alter"],
    ["start", "end"],
    ["tail", "head"],
    ["row", "col"],
    ["citing", "cited"],
    ["parent", "child"],
];
const WEIGHTS: [&str; 8] =
    ["weight", "weights", "w", "value", "count", "strength", "score", "rating"];
const NOT_ENDS: [&str; 12] = [
    "",
    "index",
    "unnamed0",
    "edge",
    "edgeid",
    "key",
    "type",
    "label",
    "time",
    "timestamp",
    "date",
    "year",
];

/// A first row that reads as an edge, but that the whole graph may show to be something else.
pub enum Doubt {
    Header { line: u64, cells: [String; 2] },
    Counts { line: u64, nodes: u64, edges: u64 },
}

/// A column's name in lower case, without punctuation.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The columns whose names say that they are the two ends, such as `FromNodeId` and `ToNodeId`.
pub fn known_ends(header: &[String]) -> Option<[usize; 2]> {
    let names: Vec<_> = header.iter().take(256).map(|name| plain(name)).collect();
    let suffixes = ["", "id", "node", "nodeid", "name", "vertex", "label"];
    let mut spellings = ENDS
        .iter()
        .flat_map(|ends| suffixes.map(|suffix| ends.map(|end| format!("{end}{suffix}"))));
    spellings.find_map(|ends| {
        let [from, to] = ends.map(|end| names.iter().position(|name| *name == end));
        Some([from?, to?])
    })
}

/// The columns of the two ends under `header`: the caller's, known ones, or the first likely ones.
pub fn end_columns(header: &[String], options: &ReadOptions) -> Reading<[usize; 2]> {
    if let Some(wanted) = &options.columns {
        let find = |wanted: &String| {
            let named = header.iter().position(|name| name.to_lowercase() == wanted.to_lowercase());
            named
                .or_else(|| {
                    wanted.parse::<usize>().ok().filter(|&place| place < 1 << 20)?.checked_sub(1)
                })
                .ok_or_else(|| {
                    let names: String =
                        header.iter().take(20).map(|name| quoted(name) + ", ").collect();
                    hgm_core::Error::parameter(
                        "columns",
                        wanted,
                        format!("among {names}or a number from 1"),
                    )
                })
        };
        return Ok([find(&wanted[0])?, find(&wanted[1])?]);
    }
    let is_likely = |&column: &usize| {
        let name = plain(&header[column]);
        let is_row_number = name == "id" && column == 0 && header.len() > 2;
        !(is_row_number
            || NOT_ENDS.contains(&name.as_str())
            || WEIGHTS.contains(&name.as_str())
            || name.starts_with("indexlevel"))
    };
    let mut likely = (0..header.len()).filter(is_likely);
    Ok(known_ends(header).or_else(|| Some([likely.next()?, likely.next()?])).unwrap_or([0, 1]))
}

/// Whether any of the first row's `columns` is a cell of a different row below it.
fn recurs(rows: &[Row], columns: [usize; 2]) -> bool {
    let others = rows[1..].iter().filter(|row| row.cells != rows[0].cells);
    others
        .flat_map(|row| columns.map(|column| row.cell(column)))
        .any(|cell| !cell.is_empty() && columns.iter().any(|&column| rows[0].cell(column) == cell))
}

/// A header that names the two ends: its index among the rows, or `None` if it is the last
/// comment, and its cells.
pub fn find_known(sample: &Sample) -> Option<(Option<usize>, Vec<String>)> {
    let is_header = |&index: &usize| {
        known_ends(&sample.rows[index].cells)
            .is_some_and(|ends| !recurs(&sample.rows[index..], ends))
    };
    // Under edges, such a row is an edge too.
    let is_under_edges = |index: usize| {
        (0..index)
            .any(|above| sample.rows[above].filled() > 1 && recurs(&sample.rows[above..], [0, 1]))
    };
    let in_comment = || {
        let text = sample.comments.last()?.1.trim_start_matches(['#', '%']);
        let cells = text
            .split([',', ';', '\t', ' ', '|'])
            .filter(|cell| !cell.is_empty())
            .map(str::to_owned);
        Some(cells.collect::<Vec<_>>()).filter(|cells| {
            known_ends(cells).is_some()
                && sample.rows.first().is_none_or(|row| row.cells.len() == cells.len())
        })
    };
    if let Some(cells) = in_comment().filter(|cells| {
        sample.rows.first().is_none_or(|row| row.cells != *cells) || sample.comments.len() > 1
    }) {
        return Some((None, cells));
    }
    let index = (0..sample.rows.len().min(PREAMBLE))
        .find(is_header)
        .filter(|&index| !is_under_edges(index))?;
    Some((Some(index), sample.rows[index].cells.clone()))
}

fn is_number(cell: &str) -> bool {
    node_number(cell.as_bytes()).is_some()
}

fn has_numbers(row: &Row, columns: [usize; 2]) -> bool {
    let cells = columns.map(|column| row.cell(column));
    cells.iter().any(|cell| is_number(cell))
        && cells.iter().all(|cell| is_number(cell) || is_missing(cell.as_bytes()))
}

/// How many of the first rows are one cell of text, if anything else follows.
fn lone_titles(rows: &[Row]) -> usize {
    rows.iter()
        .take(PREAMBLE)
        .position(|row| row.cells.len() > 1 || is_number(row.cell(0)))
        .unwrap_or(0)
}

/// How many of the first rows are titles. A header can be among them only above numbers.
fn titles(sample: &Sample) -> Reading<usize> {
    let rows = &sample.rows;
    let lone = lone_titles(rows);
    if rows.is_empty() {
        return Ok(0);
    }
    let Some(first) =
        rows.iter().take(PREAMBLE).position(|row| has_numbers(row, [0, 1]) && row.filled() > 1)
    else {
        // Between spaces, a title's words look like cells.
        let width = rows[rows.len() - 1].cells.len();
        let odd = rows.iter().take(PREAMBLE).take_while(|row| row.cells.len() != width).count();
        let is_even_below =
            rows[odd..].iter().all(|row| row.cells.len() == width) && rows.len() > 2 * odd;
        let are_edges = (0..odd).any(|index| recurs(&rows[index..], [0, 1]));
        return Ok(if sample.delimiter == SPACES && is_even_below && !are_edges {
            odd
        } else {
            lone
        });
    };
    let text_below = rows[first..]
        .iter()
        .filter(|row| !has_numbers(row, [0, 1]) && row.cells != rows[first.max(1) - 1].cells)
        .count();
    if first <= lone || text_below > 3.min((rows.len() - first) / 10) {
        return Ok(lone);
    }
    for (index, row) in rows[..first].iter().enumerate().skip(lone) {
        if row.cells.len() <= rows[first].cells.len()
            && (is_number(row.cell(0)) || is_number(row.cell(1)))
        {
            if rows.len() - first >= 20 && !has_numbers(row, [0, 1]) {
                refuse!(
                    row.line,
                    "{} stands above rows of numbers. Give --first-row header or --first-row data",
                    quoted(row.cells.join(" "))
                );
            }
            return Ok(index);
        }
    }
    Ok(first - usize::from(rows[first - 1].cells.len() > 1))
}

/// Whether the first row differs from those below as a header does.
fn looks_like_header(rows: &[Row], delimiter: u8) -> bool {
    let [first, below @ ..] = rows else { return false };
    // pandas and R leave the name of their index empty.
    if first.cell(0).is_empty()
        && first.filled() >= 2
        && first.cells.len() >= 3
        && below.iter().all(|row| !row.cell(0).is_empty())
    {
        return true;
    }
    let is_real = |cell: &str| real_number(cell.as_bytes()).is_some();
    let heads_numbers = |column| {
        let values = || {
            below
                .iter()
                .filter(|row| row.cells != first.cells)
                .map(|row| row.cell(column))
                .filter(|cell| !is_missing(cell.as_bytes()))
        };
        let reals = values().filter(|cell| is_real(cell)).count();
        !is_real(first.cell(column))
            && !is_missing(first.cell(column).as_bytes())
            && reals > 0
            && 10 * reals >= 9 * values().count()
    };
    let has_no_numbers = !first.cells.iter().any(|cell| is_real(cell));
    if has_no_numbers && (0..first.cells.len().min(64)).any(heads_numbers) && !recurs(rows, [0, 1])
    {
        return true;
    }
    // Such as `gene1` and `gene2`, above names that start otherwise.
    let [from, to] = [0, 1].map(|column| plain(first.cell(column)));
    let stem = [("1", "2"), ("a", "b"), ("x", "y")].iter().find_map(|(one, two)| {
        from.strip_suffix(one).filter(|&stem| Some(stem) == to.strip_suffix(two))
    });
    let is_unlike_names = |stem: &str| {
        !below.iter().any(|row| (0..2).any(|column| plain(row.cell(column)).starts_with(stem)))
    };
    !below.is_empty()
        && stem.is_some_and(|stem| {
            (stem.len() > 1 || (delimiter != SPACES && stem == "v")) && is_unlike_names(stem)
        })
}

/// Works out how to read the rows, and takes those above the edges out of `sample`.
pub fn layout(
    sample: &mut Sample,
    claims: &Claims,
    options: &ReadOptions,
    set_aside: &mut SetAside,
) -> Reading<(Layout, Option<Doubt>)> {
    let is_named_column = |row: &Row| {
        options.columns.iter().flatten().any(|name| {
            !is_number(name) && row.cells.iter().any(|cell| cell.eq_ignore_ascii_case(name))
        })
    };
    let given = sample
        .rows
        .iter()
        .take(PREAMBLE)
        .position(is_named_column)
        .map(|index| (Some(index), sample.rows[index].cells.clone()));
    let (above, header) = match (options.first_row, given.or_else(|| find_known(sample))) {
        (Some(FirstRow::Data), _) => (0, None),
        (_, Some((index, cells))) => (index.map_or(0, |index| index + 1), Some(cells)),
        _ if claims.ours => (lone_titles(&sample.rows), None),
        (stated, None) => {
            let titles = if stated.is_some() { lone_titles(&sample.rows) } else { titles(sample)? };
            let rows = &sample.rows[titles..];
            let header = rows
                .first()
                .filter(|_| stated.is_some() || looks_like_header(rows, sample.delimiter));
            (titles + usize::from(header.is_some()), header.map(|row| row.cells.clone()))
        }
    };
    set_aside.titles += above.saturating_sub(header.is_some().into()) as u64;
    let repeated_header = header.clone().filter(|_| above > 0);
    let skip = above.checked_sub(1).map_or(sample.opening_lines, |last| sample.rows[last].line);
    sample.rows.drain(..above);
    sample.rows.retain(|row| Some(&row.cells) != repeated_header.as_ref());

    let rows = &sample.rows;
    let widths = || rows.iter().map(|row| row.cells.len());
    let (narrowest, width) = (widths().min().unwrap_or(2), widths().max().unwrap_or(2));
    let mut names = header.clone().unwrap_or_default();
    // R's `write.table` gives its row names no column name.
    if narrowest == width
        && names.len() + 1 == width
        && names.len() > 1
        && rows.iter().zip(1..).all(|(row, number)| row.cell(0) == number.to_string())
    {
        names.insert(0, String::new());
    }
    let columns = end_columns(&names, options)?;
    let numeric = !rows.is_empty()
        && 10 * rows.iter().filter(|row| has_numbers(row, columns)).count() >= 9 * rows.len();
    let is_weight = |cell: &str| {
        real_number(cell.as_bytes()).is_some() || (cell.starts_with('{') && cell != "{}")
    };
    let weight = match &header {
        Some(_) => names
            .iter()
            .position(|name| WEIGHTS.contains(&plain(name).as_str()))
            .filter(|column| !columns.contains(column)),
        None => (columns == [0, 1] && rows.iter().any(|row| is_weight(row.cell(2)))).then_some(2),
    };
    if sample.delimiter == SPACES && options.columns.is_none() && !claims.ragged {
        check_widths(rows, numeric, if header.is_some() { names.len() } else { 0 })?;
    }

    let mut doubt = None;
    if let Some(first) = rows
        .first()
        .filter(|_| header.is_none() && options.first_row.is_none() && sample.comments.is_empty())
    {
        let cells = columns.map(|column| first.cell(column).to_owned());
        doubt = match cells.each_ref().map(|cell| node_number(cell.as_bytes())) {
            [Some(nodes), Some(edges)]
                if edges > nodes
                    && edges >= 4
                    && !rows[1..].iter().any(|row| row.cells.contains(&cells[1])) =>
            {
                Some(Doubt::Counts { line: first.line, nodes, edges })
            }
            [None, None] if !numeric => Some(Doubt::Header { line: first.line, cells }),
            _ => None,
        };
    }
    let has_tags = !numeric
        && (sample.delimiter != SPACES && above > 0 && header.is_some()
            || rows.iter().any(|row| row.cell(columns[1]).starts_with('#')));
    let layout = Layout {
        delimiter: sample.delimiter,
        skip,
        columns: columns.map(|column| column + sample.margin),
        weight: weight.map(|column| column + sample.margin),
        width: if narrowest == width
            || sample.is_whole && widths().rev().skip(1).all(|other| other == width)
        {
            width + sample.margin
        } else {
            0
        },
        numeric,
        has_tags: has_tags && !claims.ours,
        repeated_header: repeated_header
            .map(|header| columns.map(|column| header.get(column).cloned().unwrap_or_default())),
        ..Layout::default()
    };
    Ok((layout, doubt))
}

/// Between spaces, extra cells may be the rest of a name or of an adjacency list.
fn check_widths(rows: &[Row], numeric: bool, named_columns: usize) -> Reading<()> {
    let data = |row: &Row| {
        row.cells
            .iter()
            .take_while(|cell| {
                !cell.starts_with(['#', '%', '{'])
                    || !numeric && !cell.starts_with('{') && cell.len() > 1
            })
            .count()
    };
    if numeric {
        let widths = || rows.iter().map(data).filter(|&width| width > 1);
        let (least, most) = (widths().min().unwrap_or(2), widths().max().unwrap_or(2));
        if let Some(row) = rows.iter().find(|row| {
            data(row) == most && most > least + 1 && row.cells.iter().all(|cell| is_number(cell))
        }) {
            refuse!(
                row.line,
                "rows have from {least} to {most} numbers, like adjacency lists. Give --from metis, or --columns 1,2 to read the first two"
            );
        }
    } else if let Some(row) = rows.iter().find(|row| {
        data(row) > named_columns.max(2)
            && real_number(row.cell(named_columns.max(2)).as_bytes()).is_none()
            && !is_missing(row.cell(2).as_bytes())
    }) {
        refuse!(
            row.line,
            "{} may hold names with spaces. Quote them, separate them with tabs or commas, or give --columns",
            quoted(row.cells.join(" "))
        );
    }
    Ok(())
}
