//! Lays out a batch of rows for the shaders.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};
use hgm_core::Plan;
use hgm_core::plan::{DenseSegment, Layout, SparseSegment};
use hgm_core::stream::{CELL_TICKS, TILE};
use rayon::prelude::*;

use crate::shader::Kernel;

/// `Group` in `shaders/job.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Group {
    pub first_item: u32,
    pub first_place: u32,
    pub first_segment: u32,
    pub end_segment: u32,
}

/// Consecutive rows, in pieces that the host's threads lay out and later deliver.
#[derive(Debug, Default)]
pub struct Batch {
    pub rows: Range<u32>,
    /// The pieces come first. The rest are kept for their memory.
    layouts: Vec<Layout>,
    pieces: usize,
    /// Each kernel's part.
    pub items: [Items; 2],
}

/// The work of one kernel in a batch.
#[derive(Debug, Default)]
pub struct Items {
    pub groups: Vec<Group>,
    pub len: u64,
    pub segments: u32,
}

impl Items {
    fn push(&mut self, places: Range<u64>, segments: usize) {
        let (first_segment, end_segment) = (self.segments, self.segments + segments as u32);
        self.groups.push(Group {
            first_item: self.len as u32,
            first_place: places.start as u32,
            first_segment,
            end_segment,
        });
        self.len += places.end - places.start;
        self.segments = end_segment;
    }
}

impl Batch {
    /// Lays out `rows` in pieces of about `piece_size` edges and rows.
    pub fn fill(&mut self, plan: &Plan, rows: Range<u32>, piece_size: f64) {
        let pieces: Vec<_> = plan.tasks(rows.clone(), piece_size).collect();
        (self.rows, self.pieces) = (rows, pieces.len());
        self.layouts.resize_with(self.layouts.len().max(self.pieces), Layout::default);
        let lay_out = |(layout, rows): (&mut Layout, Range<u32>)| {
            // Filled in place, neighbouring layouts would share a cache line between threads.
            let mut own = std::mem::take(layout);
            own.fill(plan, rows);
            *layout = own;
            let cells = |strip: &[SparseSegment]| {
                let cell = u64::from(CELL_TICKS);
                (strip[0].start / cell..strip[strip.len() - 1].end.div_ceil(cell), strip.len())
            };
            let tiles = |segment: &DenseSegment| {
                ((segment.start / TILE).into()..segment.end.div_ceil(TILE).into(), 1)
            };
            [
                layout.strips().map(cells).collect::<Vec<_>>(),
                layout.dense.iter().map(tiles).collect(),
            ]
        };
        let groups: Vec<_> = self.layouts.par_iter_mut().zip(pieces).map(lay_out).collect();
        for (kernel, items) in self.items.iter_mut().enumerate() {
            items.groups.clear();
            (items.len, items.segments) = (0, 0);
            groups
                .iter()
                .flat_map(|piece| &piece[kernel])
                .for_each(|(places, segments)| items.push(places.clone(), *segments));
        }
    }

    pub fn pieces(&self) -> &[Layout] {
        &self.layouts[..self.pieces]
    }

    /// One kernel's segments, piece by piece.
    pub fn segments(&self, kernel: Kernel) -> Vec<&[u8]> {
        let pieces = self.pieces().iter();
        match kernel {
            Kernel::Sparse => pieces.map(|layout| cast_slice(&layout.sparse)).collect(),
            Kernel::Dense => pieces.map(|layout| cast_slice(&layout.dense)).collect(),
        }
    }
}
