//! The first rows of a table, and the delimiter that they suggest.

use super::comments::Claims;
use super::header::known_ends;
use crate::number::node_number;
use crate::read::fault::{Reading, refuse};
use crate::read::lines::{Records, SPACES, end_lines_with_newlines, is_comment};
use crate::read::source::Source;

const ROWS: usize = 500;

/// The rows that are taken of a table too wide for [`ROWS`] to show whether it is square.
const WIDE_ROWS: usize = 32;

pub struct Row {
    pub line: u64,
    /// Without the empty cells at the end.
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub struct Sample {
    pub delimiter: u8,
    /// The rows that are neither blank nor comments.
    pub rows: Vec<Row>,
    /// The comments above the first row, each with its line.
    pub comments: Vec<(u64, String)>,
    /// The lines at the top that are comments, or that state the delimiter.
    pub opening_lines: u64,
    /// Whether `rows` are all that the file has.
    pub is_whole: bool,
    /// Columns that are empty in every row, as where a spreadsheet's table starts further right.
    pub margin: usize,
}

impl Sample {
    pub fn take(source: &Source) -> Reading<Self> {
        let mut text = source.head.clone();
        if source.is_short() {
            text.push(b'\n');
        }
        end_lines_with_newlines(&mut text);
        text.truncate(memchr::memrchr(b'\n', &text).map_or(0, |end| end + 1));
        if text.is_empty() {
            refuse!(1, "the first line is longer than 1 MiB, so this is not a table");
        }
        let split = |delimiter| Self::split(&text, delimiter, source.is_short());
        if let [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] = text[..] {
            let mut stated = split(delimiter);
            stated.rows.retain(|row| row.line > 1);
            stated.opening_lines = 1;
            return Ok(stated);
        }

        let spaces = split(SPACES);
        let mut candidates = [b'\t', b';', b',', b'|'].map(split);
        // A header that names the ends settles it, and so do our own comments.
        let is_certain = |sample: &Self| {
            sample.rows.first().is_some_and(|row| {
                known_ends(&row.cells).is_some()
                    || (row.cells.len() > 1 && Claims::read(&sample.comments).ours)
            })
        };
        if let Some(index) = candidates.iter().position(is_certain) {
            return Ok(std::mem::replace(&mut candidates[index], spaces));
        }
        // Of equally good delimiters the earlier wins, being less likely inside a cell.
        candidates.reverse();
        let best = candidates
            .into_iter()
            .max_by_key(Self::score)
            .filter(|best| 2 * best.score().0 >= best.rows.len().max(1));
        let joins_numbers = |row: &Row| {
            let words: Vec<_> = row.cell(0).split_whitespace().collect();
            words.len() >= 2 && words[..2].iter().all(|word| node_number(word.as_bytes()).is_some())
        };
        // NetworkX writes each edge's attributes as a Python dictionary.
        let has_dictionaries = spaces.rows.last().is_some_and(|row| row.cell(2).starts_with('{'));
        let all_numbers = spaces
            .rows
            .iter()
            .skip(1)
            .all(|row| (0..2).all(|column| node_number(row.cell(column).as_bytes()).is_some()));
        let is_spaced = |best: &Self| {
            (has_dictionaries && best.delimiter != b'\t')
                || (all_numbers && best.rows.iter().any(joins_numbers))
        };
        Ok(best.filter(|best| !is_spaced(best)).unwrap_or(spaces))
    }

    fn split(text: &[u8], delimiter: u8, is_whole: bool) -> Self {
        let mut sample = Self {
            delimiter,
            rows: Vec::new(),
            comments: Vec::new(),
            opening_lines: 0,
            is_whole,
            margin: 0,
        };
        let (mut records, mut cells) = (Records::new(text, 1, delimiter), Vec::new());
        while let Some(next) = records.peek() {
            let line = records.line;
            // Two hashtags are an edge.
            let is_tag = |text: &[u8]| matches!(text, [b'#', next, ..] if next.is_ascii_alphabetic() || !next.is_ascii());
            if is_comment(next)
                && !(is_tag(next)
                    && next.split(|&byte| byte == delimiter).nth(1).is_some_and(is_tag))
            {
                let comment = String::from_utf8_lossy(records.skip().trim_ascii()).into_owned();
                sample.comments.extend(sample.rows.is_empty().then_some((line, comment)));
            } else if sample.is_full() || records.split(&mut cells).is_err() {
                sample.is_whole = false;
                break;
            } else if let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()) {
                let cells =
                    cells[..=last].iter().map(|cell| String::from_utf8_lossy(cell).into_owned());
                sample.rows.push(Row { line, cells: cells.collect() });
            }
        }
        sample.opening_lines = sample.comments.last().map_or(0, |comment| comment.0);
        sample.margin = sample
            .rows
            .iter()
            .filter(|row| row.filled() > 1)
            .map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count())
            .min()
            .unwrap_or(0);
        for row in &mut sample.rows {
            row.cells.drain(..sample.margin.min(row.cells.len() - 1));
        }
        sample
    }

    fn is_full(&self) -> bool {
        let is_wide = self.rows.last().is_some_and(|row| row.cells.len() > 2 * ROWS);
        self.rows.len() >= if is_wide { WIDE_ROWS } else { ROWS }
    }

    /// How many rows have two cells or more, and how many have as many as the last of those.
    fn score(&self) -> (usize, usize) {
        let widths = || self.rows.iter().map(|row| row.cells.len()).filter(|&width| width >= 2);
        let last = widths().next_back();
        (widths().count(), widths().filter(|&width| Some(width) == last).count())
    }
}
