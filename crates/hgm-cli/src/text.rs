//! A report's text: lines, tables and charts.

use std::fmt;
use std::ops::{Add, AddAssign};

/// Blocks that, one after another, are what a terminal shows.
#[derive(Clone, Debug, Default)]
pub struct Text(pub Vec<Block>);

/// One piece of a [`Text`].
#[derive(Clone, Debug)]
pub enum Block {
    /// Sentences, with their line ends.
    Lines(String),
    /// A chart made of characters.
    Chart(String),
    /// A table.
    Table {
        /// Its cells.
        rows: Vec<Vec<String>>,
        /// How many of the first columns are flush left. The others are flush right.
        left: usize,
        /// Whether the first row names the columns.
        has_heading: bool,
    },
}

/// A table whose first row names its columns, and whose first `left` columns are flush left.
pub fn table(rows: impl Into<Vec<Vec<String>>>, left: usize) -> Text {
    Text(vec![Block::Table { rows: rows.into(), left, has_heading: true }])
}

/// A table of names and values.
pub fn list(rows: impl Into<Vec<Vec<String>>>) -> Text {
    Text(vec![Block::Table { rows: rows.into(), left: 1, has_heading: false }])
}

/// A chart, after a blank line.
pub fn chart(chart: String) -> Text {
    Text(vec![Block::Chart(format!("\n{chart}"))])
}

impl<S: Into<String>> From<S> for Text {
    fn from(lines: S) -> Self {
        Self(vec![Block::Lines(lines.into())])
    }
}

impl<T: Into<Text>> AddAssign<T> for Text {
    fn add_assign(&mut self, more: T) {
        for block in more.into().0 {
            match (self.0.last_mut(), block) {
                (Some(Block::Lines(last)), Block::Lines(lines)) => *last += &lines,
                (_, block) => self.0.push(block),
            }
        }
    }
}

impl<T: Into<Text>> Add<T> for Text {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self += more;
        self
    }
}

impl<T: Into<Text>> Extend<T> for Text {
    fn extend<I: IntoIterator<Item = T>>(&mut self, more: I) {
        more.into_iter().for_each(|text| *self += text);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|block| match block {
            Block::Lines(text) | Block::Chart(text) => f.write_str(text),
            Block::Table { rows, left, .. } => f.write_str(&aligned(rows, *left)),
        })
    }
}

fn aligned(rows: &[Vec<String>], left: usize) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < left { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        cells.collect::<Vec<_>>().join("   ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A user's text, with what would move a terminal's cursor spelled out.
pub fn printable(text: &str) -> String {
    let spelled = |letter: char| {
        if letter.is_control() { letter.escape_debug().to_string() } else { letter.to_string() }
    };
    text.chars().map(spelled).collect()
}

/// A row of anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
