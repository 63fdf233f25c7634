//! The segments of some rows.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::dispatch;

use super::parts::{Kernel, Parts, each};
use super::{DenseSegment, Plan, SparseSegment};
use crate::simd;
use crate::stream::STRIP_ROWS;

/// The segments of consecutive rows, in row order for each kernel.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The rows.
    pub rows: Range<u32>,
    /// The sparse kernel's segments.
    pub sparse: Vec<SparseSegment>,
    /// The dense kernel's segments.
    pub dense: Vec<DenseSegment>,
    /// About the edges that the sparse and the dense segments expect.
    pub edges: [f64; 2],
    /// Whether all of each kernel's segments are in the first table.
    pub is_in_first_table: [bool; 2],
    /// For each kernel, false if no row has two of its segments.
    pub(crate) may_repeat_rows: [bool; 2],
    parts: Box<Parts>,
    /// Room for sorting.
    spare: (Vec<SparseSegment>, Vec<DenseSegment>),
}

impl Layout {
    /// Replaces the contents with the segments of `rows`, which must be rows of the plan.
    pub fn fill(&mut self, plan: &Plan, rows: Range<u32>) {
        self.sparse.clear();
        self.dense.clear();
        self.sparse.reserve(rows.len());
        (self.rows, self.edges) = (rows.clone(), [0.0; 2]);
        (self.is_in_first_table, self.may_repeat_rows) = ([true; 2], [false; 2]);
        dispatch!(simd::best(), _ => for strip in rows.start / STRIP_ROWS..rows.end.div_ceil(STRIP_ROWS) {
            self.add_strip(plan, strip);
        });
        // Rows before the first that is wanted still take up their part of the line.
        self.sparse.drain(..self.sparse.partition_point(|segment| segment.row < rows.start));
    }

    #[inline(always)]
    fn add_strip(&mut self, plan: &Plan, strip: u32) {
        let Self { rows, sparse, dense, edges, is_in_first_table, parts, .. } = self;
        let (first, mut needs_sorting, mut next_row) =
            ([sparse.len(), dense.len()], [false; 2], [0; 2]);
        plan.visit_parts(
            strip,
            rows.end,
            parts,
            #[inline(always)]
            |parts| {
                let table = &plan.tables[parts.table];
                let unwanted =
                    parts.rows[..parts.len()].iter().take_while(|&&row| row < rows.start).count();
                for kernel in [Kernel::Sparse, Kernel::Dense] {
                    let Some(last) = parts.last(kernel) else { continue };
                    let index = kernel as usize;
                    is_in_first_table[index] &= parts.table == 0;
                    needs_sorting[index] |= parts.rows[0] < next_row[index];
                    next_row[index] = parts.rows[last] + 1;
                    edges[index] += parts.sum(kernel, unwanted, &parts.edges, 0.0);
                    if kernel == Kernel::Sparse {
                        SparseSegment::add(parts, table, sparse);
                    } else {
                        let mut chosen = each(0);
                        let count = parts.list(kernel, &mut chosen);
                        let wanted = &chosen[chosen[..count]
                            .partition_point(|&k| usize::from(k) < unwanted)
                            ..count];
                        dense.extend(
                            wanted.iter().map(|&k| DenseSegment::new(parts, k.into(), table)),
                        );
                    }
                }
            },
        );
        if needs_sorting[0] {
            sort_strip(&mut sparse[first[0]..], &mut self.spare.0, |segment| segment.row);
        }
        if needs_sorting[1] {
            sort_strip(&mut dense[first[1]..], &mut self.spare.1, |segment| segment.row);
        }
        self.may_repeat_rows =
            [0, 1].map(|index| self.may_repeat_rows[index] | needs_sorting[index]);
        SparseSegment::place(&mut sparse[first[0]..]);
    }

    /// The sparse segments, one slice for each strip that has any.
    pub fn strips(&self) -> impl Iterator<Item = &[SparseSegment]> {
        let mut rest = self.sparse.as_slice();
        std::iter::from_fn(move || {
            let strip = rest.first()?.strip();
            rest.split_off(..rest.partition_point(|segment| segment.strip() == strip))
        })
    }
}

/// A stable counting sort of one strip's segments by row.
#[inline(always)]
fn sort_strip<T: Pod>(segments: &mut [T], spare: &mut Vec<T>, row: impl Fn(&T) -> u32) {
    let (mut cursors, mut start) = (each(0), 0);
    segments.clone_into(spare);
    spare.iter().for_each(|segment| cursors[(row(segment) % STRIP_ROWS) as usize] += 1);
    cursors.iter_mut().for_each(|cursor| start += std::mem::replace(cursor, start));
    for segment in &*spare {
        let cursor = &mut cursors[(row(segment) % STRIP_ROWS) as usize];
        segments[*cursor] = *segment;
        *cursor += 1;
    }
}
