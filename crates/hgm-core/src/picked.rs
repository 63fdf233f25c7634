//! Visits the columns of many short segments in one loop.

use fearless_simd::{Simd, prelude::*, u32x16};

use crate::memory::ensure_len;

/// Some segments' columns, each with what is known of its segment. A loop over them has no branch
/// on a segment's length, so the processor can run far ahead in it.
#[derive(Debug)]
pub(crate) struct Picked<T> {
    len: usize,
    /// For each column, its place in its segment and that segment's index. Both run past `len`.
    places: Vec<u32>,
    owners: Vec<u32>,
    /// Where each segment starts, and what is known of it.
    segments: Vec<(usize, T)>,
}

impl<T> Default for Picked<T> {
    fn default() -> Self {
        Self { len: 0, places: Vec::new(), owners: Vec::new(), segments: Vec::new() }
    }
}

impl<T> Picked<T> {
    pub fn clear(&mut self) {
        self.len = 0;
        self.segments.clear();
    }

    /// Adds the `count` columns from `start` on.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, start: usize, count: usize, known: T) {
        ensure_len(&mut self.places, self.len + count + 16);
        ensure_len(&mut self.owners, self.len + count + 16);
        let (lanes, mut at) = (u32x16::from_fn(simd, |lane| lane as u32), 0);
        loop {
            (lanes + at as u32).store_slice(&mut self.places[self.len + at..][..16]);
            self.owners[self.len + at..][..16].fill(self.segments.len() as u32);
            at += 16;
            if at >= count {
                break;
            }
        }
        self.segments.push((start, known));
        self.len += count;
    }

    /// The number of columns.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Where the `k`th column is, and what is known of its segment.
    #[inline(always)]
    pub fn get(&self, k: usize) -> (usize, &T) {
        let (start, known) = &self.segments[self.owners[k] as usize];
        (start + self.places[k] as usize, known)
    }
}
