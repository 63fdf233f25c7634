//! Small symmetric matrices, such as the probabilities between blocks.

use std::ops::RangeInclusive;

use crate::{Error, Result};

/// A square, symmetric matrix whose entries have been checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Symmetric(Vec<Vec<f64>>);

impl Symmetric {
    /// Checks `rows`, the parameter called `name`. An error names the entry, counting from 1.
    /// Where two mirrored entries differ only by rounding, the lower one stands for both.
    pub fn new(
        name: &'static str,
        mut rows: Vec<Vec<f64>>,
        range: RangeInclusive<f64>,
    ) -> Result<Self> {
        let refuse = |value: String, expected: &str| Err(Error::parameter(name, value, expected));
        let size = rows.len();
        if size == 0 {
            return refuse("empty".to_owned(), "a matrix of at least one row");
        }
        if let Some(k) = rows.iter().position(|row| row.len() != size) {
            let found = format!("{size} rows with row {} of length {}", k + 1, rows[k].len());
            return refuse(found, "square");
        }
        Self::check_range(name, &rows, range)?;
        for k in 0..size {
            let (row, later) = rows[k..].split_first_mut().expect("k is a row");
            for (l, other) in (k + 1..).zip(later) {
                if (row[l] - other[k]).abs() > 1e-12 * row[l].abs().min(other[k].abs()) {
                    return refuse(
                        format!("{} and {}", entry(&rows, k, l), entry(&rows, l, k)),
                        "symmetric",
                    );
                }
                row[l] = other[k];
            }
        }
        Ok(Self(rows))
    }

    /// An error that names the first entry of a square matrix outside `range`.
    pub(crate) fn check_range(
        name: &'static str,
        rows: &[Vec<f64>],
        range: RangeInclusive<f64>,
    ) -> Result<()> {
        let outside = |(k, row): (usize, &Vec<f64>)| {
            Some((k, row.iter().position(|value| !range.contains(value))?))
        };
        rows.iter().enumerate().find_map(outside).map_or(Ok(()), |(k, l)| {
            let expected = format!("from {:?} to {:?}", range.start(), range.end());
            Err(Error::parameter(name, entry(rows, k, l), expected))
        })
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The entry in row `k` and column `l`, counting from 0.
    #[inline]
    pub fn get(&self, k: usize, l: usize) -> f64 {
        self.0[k][l]
    }

    /// Row `k`.
    pub fn row(&self, k: usize) -> &[f64] {
        &self.0[k]
    }

    /// All the rows.
    pub fn rows(&self) -> &[Vec<f64>] {
        &self.0
    }
}

fn entry(rows: &[Vec<f64>], k: usize, l: usize) -> String {
    format!("{:?} in row {}, column {}", rows[k][l], k + 1, l + 1)
}
