//! Blocks of rows.

use std::ops::Range;

/// Consecutive rows of a graph. Row i holds the neighbours j < i, in increasing order.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    first: u32,
    /// Where each row starts in `columns`, then where the last ends.
    offsets: &'a [usize],
    columns: &'a [u32],
}

impl<'a> Rows<'a> {
    /// Rows from `first` on, row `first + k` being `columns[offsets[k]..offsets[k + 1]]`.
    pub fn new(first: u32, offsets: &'a [usize], columns: &'a [u32]) -> Self {
        Self { first, offsets, columns }
    }

    /// Which rows these are.
    #[inline]
    pub fn range(&self) -> Range<u32> {
        self.first..self.first + (self.offsets.len() - 1) as u32
    }

    /// The neighbours of all the rows, end to end.
    #[inline]
    pub fn columns(&self) -> &'a [u32] {
        &self.columns[self.offsets[0]..self.offsets[self.offsets.len() - 1]]
    }

    /// Each row's number and neighbours.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (u32, &'a [u32])> + use<'a> {
        let columns = self.columns;
        self.range().zip(self.offsets.windows(2).map(move |ends| &columns[ends[0]..ends[1]]))
    }

    /// Sets the start of `numbers` to the row of each entry of [`columns`](Self::columns).
    #[inline(always)]
    pub fn fill_row_numbers(&self, numbers: &mut Vec<u32>) {
        crate::memory::ensure_len(numbers, self.columns().len() + 16);
        for (row, ends) in self.range().zip(self.offsets.windows(2)) {
            // Whole steps that the next row overwrites are quicker than an exact length.
            let (mut at, end) = (ends[0] - self.offsets[0], ends[1] - self.offsets[0]);
            loop {
                numbers[at..at + 16].fill(row);
                at += 16;
                if at >= end {
                    break;
                }
            }
        }
    }

    /// Some of the rows.
    pub fn part(&self, rows: Range<u32>) -> Self {
        let offsets =
            &self.offsets[(rows.start - self.first) as usize..=(rows.end - self.first) as usize];
        Self { first: rows.start, offsets, columns: self.columns }
    }
}
