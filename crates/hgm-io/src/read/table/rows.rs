//! Reads the rows of an edge list, a block on each thread.

use std::ops::RangeInclusive;

use hgm_core::Pair;
use rayon::prelude::*;

use crate::SetAside;
use crate::number::{is_missing, node_number, real_number};
use crate::read::collector::{Collector, Pairs};
use crate::read::fault::{Reading, quoted, refuse};
use crate::read::interner::Interner;
use crate::read::lines::{Block, Blocks, Cell, Records, SPACES, is_comment, leading_number};
use crate::write::unguarded;

/// Where the edges are in a table.
#[derive(Clone, Default)]
pub struct Layout {
    pub delimiter: u8,
    /// The lines above the edges.
    pub skip: u64,
    pub columns: [usize; 2],
    pub weight: Option<usize>,
    /// The cells in a row, or 0 if that varies.
    pub width: usize,
    /// Whether the first rows are numbers.
    pub numeric: bool,
    /// Whether a name may start with `#`.
    pub has_tags: bool,
    /// A row to pass over, as where files were joined.
    pub repeated_header: Option<[String; 2]>,
    /// Whether the two columns number different sets of nodes.
    pub bipartite: bool,
    /// For a sparse matrix, the valid indices. A weight of zero then means no edge.
    pub indices: Option<RangeInclusive<u32>>,
}

#[derive(Default)]
pub struct Totals {
    pub rows: u64,
    /// Whether the last row has fewer cells than the others.
    pub last_is_short: bool,
    /// The rows that hold text, and the first of them: its index, its line and its text.
    text_rows: u64,
    first_text: Option<(u64, u64, String)>,
}

impl Totals {
    /// The first of a few rows of text that end many rows of numbers.
    pub fn footer(&self) -> Option<(u64, &str)> {
        let (index, line, text) = self.first_text.as_ref()?;
        (*index >= 20 && self.text_rows <= 3 && index + self.text_rows == self.rows)
            .then_some((*line, text))
    }
}

/// What one block holds.
#[derive(Default)]
struct Found<'a> {
    numbered: Vec<Pair>,
    named: Vec<Pair>,
    /// Names that were not known yet, each with its place in `named`, if it has one.
    unknown: Vec<(Option<usize>, Cell<'a>)>,
    totals: Totals,
    set_aside: SetAside,
}

pub fn read(
    blocks: &mut Blocks,
    layout: &Layout,
    undirected: bool,
    into: &mut Collector,
) -> Reading<Totals> {
    let wanted = 2 * rayon::current_num_threads();
    let mut next_batch = || {
        std::iter::from_fn(|| blocks.next().transpose()).take(wanted).collect::<Reading<Vec<_>>>()
    };
    let (mut numbered, mut named, mut totals) =
        (Pairs::default(), Pairs::default(), Totals::default());
    let mut batch = next_batch()?;
    while !batch.is_empty() {
        let parse = || {
            batch
                .par_iter()
                .with_max_len(1)
                .map(|block| parse(block, layout, &into.names))
                .collect::<Vec<_>>()
        };
        let (next, parsed) = rayon::join(&mut next_batch, parse);
        for found in parsed {
            let mut found = found?;
            for (place, name) in &found.unknown {
                let id = into.names.id(name)?;
                place.iter().for_each(|&place| found.named.as_flattened_mut()[place] = id);
            }
            numbered.0.extend(Some(found.numbered).filter(|part| !part.is_empty()));
            named.0.extend(Some(found.named).filter(|part| !part.is_empty()));
            let first_text = found
                .totals
                .first_text
                .map(|(index, line, text)| (totals.rows + index, line, text));
            totals = Totals {
                rows: totals.rows + found.totals.rows,
                last_is_short: found.totals.last_is_short,
                text_rows: totals.text_rows + found.totals.text_rows,
                first_text: totals.first_text.or(first_text),
            };
            into.count_cells(&found.set_aside);
        }
        batch = next?;
    }
    if undirected && into.directed {
        named.mirror();
    }
    into.named.0.append(&mut named.0);
    into.add_numbered(numbered, undirected);
    into.rows += totals.rows;
    Ok(totals)
}

fn parse<'a>(block: &'a Block, layout: &Layout, known: &Interner) -> Reading<Found<'a>> {
    let mut records = Records::new(&block.text, block.first_line, layout.delimiter);
    while records.line <= layout.skip && !records.text.is_empty() {
        records.skip();
    }
    let (mut found, mut cells, mut names) = (Found::default(), Vec::new(), Vec::new());
    let is_plain = layout.numeric && layout.columns == [0, 1] && !layout.bipartite;
    if layout.numeric {
        found.numbered.reserve_exact(block.lines);
    }
    loop {
        if is_plain {
            found.plain_rows(&mut records, layout);
        }
        if records.text.is_empty() {
            break;
        }
        found.row(&mut records, layout, &mut cells, &mut names)?;
        if names.len() >= 256 {
            found.look_up(&mut names, known);
        }
    }
    found.look_up(&mut names, known);
    found.numbered.shrink_to_fit();
    found.named.shrink_to_fit();
    Ok(found)
}

impl<'a> Found<'a> {
    /// Reads rows for as long as they start with two plain numbers, and need no closer look.
    fn plain_rows(&mut self, records: &mut Records<'a>, layout: &Layout) {
        let (mut text, before) = (records.text, self.numbered.len());
        let delimiters =
            [layout.delimiter, if layout.delimiter == SPACES { b'\t' } else { layout.delimiter }];
        let valid = layout.indices.clone().unwrap_or(0..=u32::MAX);
        let (first, span) = (*valid.start(), valid.end().wrapping_sub(*valid.start()));
        while let Some((from, len)) = leading_number(text)
            .filter(|&(_, len)| delimiters.contains(&text[len]) && !valid.is_empty())
        {
            let Some((to, second_len)) = leading_number(&text[len + 1..]) else { break };
            let mut end = len + 1 + second_len;
            if from.wrapping_sub(first) > span || to.wrapping_sub(first) > span {
                break;
            }
            if text[end] != b'\n' || layout.width > 2 {
                // The last row of a block gets the closer look, since it may be cut short.
                let rest = &text[end..];
                let Some(len) = memchr::memchr2(b'\n', b'"', rest)
                    .filter(|&len| rest[len] == b'\n' && len + 1 < rest.len())
                else {
                    break;
                };
                let has_more = delimiters.contains(&rest[0]);
                let may_be_zero = layout.indices.is_some()
                    && layout.weight.is_some()
                    && !(has_more && matches!(rest[1], b'1'..=b'9'));
                if may_be_zero || !(has_more || rest[0] == b'\r' || len == 0) {
                    break;
                }
                self.set_aside.weights += u64::from(
                    layout.weight.is_some() && has_more && len > 1 && !rest[1..].starts_with(b"{}"),
                );
                end += len;
            }
            self.numbered.push([from, to]);
            text = &text[end + 1..];
        }
        let rows = (self.numbered.len() - before) as u64;
        (records.text, records.line) = (text, records.line + rows);
        self.totals.rows += rows;
    }

    /// Reads one row of any kind. Pairs of names go to `names`.
    fn row(
        &mut self,
        records: &mut Records<'a>,
        layout: &Layout,
        cells: &mut Vec<Cell<'a>>,
        names: &mut Vec<Cell<'a>>,
    ) -> Reading<()> {
        let (line, start) = (records.line, records.clone());
        if is_comment(
            &records.text
                [..records.text.iter().position(|&byte| byte != b' ').map_or(0, |at| at + 1)],
        ) {
            let is_word = records
                .text
                .get(1)
                .is_some_and(|byte| !byte.is_ascii_whitespace() && !b"#%".contains(byte));
            if !(layout.has_tags
                && is_word
                && records.split(cells).is_ok()
                && cells.len() == layout.width.max(2))
            {
                *records = start;
                records.skip();
                return Ok(());
            }
        } else {
            records.split(cells)?;
        }
        // Among numbers, a space sometimes stands for a tab.
        if layout.numeric && layout.delimiter == b'\t' && cells.len() == 1 {
            Records::new(start.text, line, SPACES).split(cells)?;
        }
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(());
        }
        let text = || quoted(start.peek().unwrap_or_default());
        let [Some(from), Some(to)] = layout.columns.map(|column| cells.get(column)) else {
            refuse!(
                line,
                "expected two nodes, but found {}{}",
                text(),
                if records.text.is_empty() { ": is the file truncated?" } else { "" }
            );
        };
        if layout
            .repeated_header
            .as_ref()
            .is_some_and(|[one, two]| **from == *one.as_bytes() && **to == *two.as_bytes())
        {
            return Ok(());
        }
        self.totals.last_is_short =
            cells.len() < layout.width || (to.is_empty() && cells.len() == layout.columns[1] + 1);
        self.totals.rows += 1;
        let weight = layout
            .weight
            .and_then(|column| cells.get(column))
            .filter(|cell| !is_missing(cell) && ***cell != *b"{}");
        let numbers = [from, to].map(|cell| layout.numeric.then(|| node_number(cell)).flatten());

        if let Some(valid) = &layout.indices {
            let index = |number: Option<u64>| {
                number
                    .and_then(|number| u32::try_from(number).ok())
                    .filter(|index| valid.contains(index))
            };
            let [Some(row), Some(column)] = numbers.map(index) else {
                refuse!(
                    line,
                    "{} is not an entry of a matrix with rows from 1 to {}",
                    text(),
                    valid.end()
                );
            };
            let values = || cells[2..].iter().map(|cell| real_number(cell));
            if layout.weight.is_some()
                && cells.len() > 2
                && values().all(|value| value == Some(0.0))
            {
                self.set_aside.zeros += 1;
            } else if layout.weight.is_some()
                && cells.len() > 2
                && values().all(|value| value.is_none())
            {
                self.set_aside.missing += 1;
            } else {
                self.set_aside.weights += u64::from(weight.is_some());
                self.numbered.push([row, column]);
            }
            return Ok(());
        }
        self.set_aside.weights += u64::from(weight.is_some());
        if layout.numeric
            && numbers
                .iter()
                .zip([from, to])
                .any(|(number, cell)| number.is_none() && !is_missing(cell))
        {
            self.totals.text_rows += 1;
            self.totals.first_text.get_or_insert_with(|| (self.totals.rows - 1, line, text()));
        }
        let is_plain = |cell: &Cell| cell.iter().all(u8::is_ascii_digit);
        match numbers.map(|number| number.and_then(|number| u32::try_from(number).ok())) {
            _ if layout.bipartite => {
                names.extend([[b"u", &**from].concat().into(), [b"v", &**to].concat().into()])
            }
            [Some(one), Some(two)] if is_plain(from) && is_plain(to) => {
                self.numbered.push([one, two])
            }
            _ => names.extend([from, to].map(|cell| unguarded(cell.clone()))),
        }
        Ok(())
    }

    /// Looks many names up in one short loop, so that their cache misses overlap.
    fn look_up(&mut self, names: &mut Vec<Cell<'a>>, known: &Interner) {
        let keys: Vec<_> = names.iter().map(|name| known.key(name)).collect();
        let ids: Vec<_> =
            keys.iter().zip(&*names).map(|(key, name)| known.find(key, name)).collect();
        for (pair, ids) in names.chunks_mut(2).zip(ids.chunks(2)) {
            let missing = pair.iter().filter(|name| name.is_empty()).count();
            self.set_aside.missing += missing as u64;
            for (end, name) in pair
                .iter_mut()
                .enumerate()
                .filter(|(end, name)| ids[*end].is_none() && !name.is_empty())
            {
                self.unknown.push((
                    (missing == 0).then_some(2 * self.named.len() + end),
                    std::mem::take(name),
                ));
            }
            if missing == 0 {
                self.named.push([ids[0].unwrap_or(0), ids[1].unwrap_or(0)]);
            }
        }
        names.clear();
    }
}
