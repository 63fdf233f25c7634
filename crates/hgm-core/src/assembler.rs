//! Makes rows of the two kernels' output.

use fearless_simd::{Simd, dispatch, prelude::*, u32x16};
use fearless_simd_macros::simd;

use crate::memory::ensure_len;
use crate::picked::Picked;
use crate::plan::{DROPPED, Layout, Thinner};
use crate::simd::{self, load};
use crate::{Plan, Rows};

/// One kernel's output: the ranks that each of its segments found, end to end.
#[derive(Clone, Copy, Debug)]
pub struct Runs<'a> {
    /// Where each segment's ranks start, then where the last's end.
    pub bounds: &'a [usize],
    /// The ranks, increasing within each segment.
    pub ranks: &'a [u32],
}

/// Turns the kernels' [`Runs`] into [`Rows`], reusing its buffers.
#[derive(Debug, Default)]
pub struct Assembler {
    offsets: Vec<usize>,
    /// Like the buffers below, this runs past its contents, so that whole vectors can be moved.
    columns: Vec<u32>,
    /// Each kernel's ranks as nodes.
    nodes: [Vec<u32>; 2],
    merged: Vec<u32>,
    /// The ranks that are not nodes, with their tables.
    in_bands: Picked<usize>,
    thinner: Thinner,
}

impl Assembler {
    /// The rows of `layout`, given what the kernels found in its segments.
    pub fn assemble<'a>(
        &'a mut self,
        plan: &Plan,
        layout: &Layout,
        sparse: Runs<'a>,
        dense: Runs<'a>,
    ) -> Rows<'a> {
        let is_final = !plan.kernels_overcount() && layout.is_in_first_table == [true; 2];
        if is_final && layout.dense.is_empty() {
            self.adopt(layout, 0, layout.sparse.iter().map(|segment| segment.row), sparse)
        } else if is_final && layout.sparse.is_empty() {
            self.adopt(layout, 1, layout.dense.iter().map(|segment| segment.row), dense)
        } else {
            dispatch!(simd::best(), simd => self.merge(simd, plan, layout, [sparse, dense]));
            Rows::new(layout.rows.start, &self.offsets, &self.columns)
        }
    }

    /// One kernel on the first table has already put the columns in order.
    fn adopt<'a>(
        &'a mut self,
        layout: &Layout,
        kernel: usize,
        rows: impl ExactSizeIterator<Item = u32>,
        runs: Runs<'a>,
    ) -> Rows<'a> {
        let first = layout.rows.start;
        if !layout.may_repeat_rows[kernel] && rows.len() == layout.rows.len() {
            return Rows::new(first, runs.bounds, runs.ranks);
        }
        self.offsets.clear();
        self.offsets.resize(layout.rows.len() + 1, runs.bounds[0]);
        for (row, &end) in rows.zip(&runs.bounds[1..]) {
            self.offsets[(row - first) as usize + 1] = end;
        }
        let mut end = 0;
        for offset in &mut self.offsets {
            end = end.max(*offset);
            *offset = end;
        }
        Rows::new(first, &self.offsets, runs.ranks)
    }

    #[simd]
    fn merge<S: Simd>(&mut self, simd: S, plan: &Plan, layout: &Layout, runs: [Runs; 2]) {
        let sparse = layout.sparse.iter().map(|segment| (segment.row, usize::from(segment.table)));
        let dense = layout.dense.iter().map(|segment| (segment.row, segment.table as usize));
        self.find_nodes(simd, plan, layout, 0, sparse, runs[0]);
        self.find_nodes(simd, plan, layout, 1, dense, runs[1]);

        let total: usize =
            runs.iter().map(|runs| runs.bounds[runs.bounds.len() - 1] - runs.bounds[0]).sum();
        ensure_len(&mut self.columns, total + 32);
        self.offsets.clear();
        self.offsets.resize(layout.rows.len() + 1, 0);
        let mut rows =
            Appender { columns: &mut self.columns, merged: &mut self.merged, start: 0, len: 0 };
        let (mut next, is_thinned, can_repeat) =
            ([0, 0], plan.has_envelopes(), plan.kernels_overcount());
        for (row, end) in layout.rows.clone().zip(&mut self.offsets[1..]) {
            let first = next;
            next[0] +=
                layout.sparse[next[0]..].iter().take_while(|segment| segment.row == row).count();
            next[1] +=
                layout.dense[next[1]..].iter().take_while(|segment| segment.row == row).count();
            // What one kernel found in some of its segments, with all that follows, and its length.
            let found = |kernel: usize, from: usize, to: usize| {
                let bounds = runs[kernel].bounds;
                (&self.nodes[kernel][bounds[from] - bounds[0]..], bounds[to] - bounds[from])
            };
            let (sparse, dense) = (found(0, first[0], next[0]), found(1, first[1], next[1]));
            if sparse.1 + dense.1 <= 16 {
                rows.sort_short(simd, sparse, dense, can_repeat);
            } else {
                for kernel in 0..2 {
                    for segment in first[kernel]..next[kernel] {
                        rows.append(simd, found(kernel, segment, segment + 1), is_thinned);
                    }
                }
            }
            (*end, rows.start) = (rows.len, rows.len);
        }
    }

    /// Turns one kernel's ranks into nodes, and thins them. `segments` gives each one's row and table.
    #[inline(always)]
    fn find_nodes<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        layout: &Layout,
        kernel: usize,
        segments: impl Iterator<Item = (u32, usize)> + Clone,
        Runs { bounds, ranks }: Runs,
    ) {
        let (ranks, found) = (&ranks[bounds[0]..bounds[bounds.len() - 1]], &mut self.nodes[kernel]);
        ensure_len(found, ranks.len() + 16);
        found[..ranks.len()].copy_from_slice(ranks);
        if !layout.is_in_first_table[kernel] {
            self.in_bands.clear();
            for ((_, table), ends) in segments.clone().zip(bounds.windows(2)) {
                if plan.tables()[table].nodes().is_some() {
                    self.in_bands.push(simd, ends[0] - bounds[0], ends[1] - ends[0], table);
                }
            }
            for k in 0..self.in_bands.len() {
                if k + 24 < self.in_bands.len() {
                    let (at, &table) = self.in_bands.get(k + 24);
                    simd::prefetch(
                        plan.tables()[table].nodes().unwrap_or_default(),
                        ranks[at] as usize,
                    );
                }
                let (at, &table) = self.in_bands.get(k);
                found[at] = plan.tables()[table].node(ranks[at]);
            }
        }
        if plan.has_envelopes() {
            self.thinner.thin(simd, plan, segments, bounds, found);
        }
    }
}

/// Builds sorted rows, end to end. The row in hand is `columns[start..len]`.
struct Appender<'a> {
    columns: &'a mut [u32],
    merged: &'a mut Vec<u32>,
    start: usize,
    len: usize,
}

impl Appender<'_> {
    /// Makes a whole row of at most 16 nodes, in any order, without a branch.
    #[inline(always)]
    fn sort_short<S: Simd>(
        &mut self,
        simd: S,
        one: (&[u32], usize),
        other: (&[u32], usize),
        can_repeat: bool,
    ) {
        let lanes = u32x16::from_fn(simd, |lane| lane as u32).cast_signed();
        let dropped = u32x16::splat(simd, DROPPED);
        let low = lanes.simd_lt(one.1 as i32).select(load(simd, one.0), dropped);
        let high = lanes.simd_lt(other.1 as i32).select(load(simd, other.0), dropped);
        let (mut nodes, mut len) = (sorted(low.min(mirrored::<S, 15>(high))), one.1 + other.1);
        if can_repeat {
            let is_kept =
                nodes.simd_ne(DROPPED) & nodes.simd_ne(nodes.shift_elements_right::<1>(DROPPED));
            (nodes, len) = (nodes.compress(is_kept), is_kept.to_bitmask().count_ones() as usize);
        }
        nodes.store_slice(&mut self.columns[self.len..][..16]);
        self.len += len;
    }

    /// Adds the first `count` of `nodes`, which increase, to the row.
    #[inline(always)]
    fn append<S: Simd>(&mut self, simd: S, (nodes, count): (&[u32], usize), is_thinned: bool) {
        let (middle, mut at) = (self.len, 0);
        loop {
            let (mut next, mut kept) = (load(simd, &nodes[at..]), (count - at).min(16));
            if is_thinned {
                let is_kept = next.simd_ne(DROPPED);
                kept = (is_kept.to_bitmask() & ((1 << kept) - 1)).count_ones() as usize;
                next = next.compress(is_kept);
            }
            next.store_slice(&mut self.columns[self.len..][..16]);
            (self.len, at) = (self.len + kept, at + 16);
            if at >= count {
                break;
            }
        }
        let (last, first) = (self.columns[middle.max(1) - 1], self.columns[middle]);
        if (self.start < middle) & (middle < self.len) & (last >= first) {
            self.merge_at(simd, middle);
        }
    }

    /// Merges the row's two sorted halves, keeping one of any node that is in both.
    #[inline(always)]
    fn merge_at<S: Simd>(&mut self, simd: S, middle: usize) {
        let (head, tail) = (self.start..middle, middle..self.len);
        let (mut long, short) = if head.len() >= tail.len() { (head, tail) } else { (tail, head) };
        ensure_len(self.merged, self.len - self.start + 16);
        let (columns, merged, mut len) = (&*self.columns, self.merged.as_mut_slice(), 0);
        for &node in &columns[short] {
            loop {
                let next = load(simd, &columns[long.start..]);
                next.store_slice(&mut merged[len..][..16]);
                let below =
                    (next.simd_lt(node).to_bitmask().trailing_ones() as usize).min(long.len());
                (long.start, len) = (long.start + below, len + below);
                if below < 16 {
                    break;
                }
            }
            merged[len] = node;
            len += usize::from(long.is_empty() | (columns[long.start] != node));
        }
        copy(simd, &columns[long.start..], &mut merged[len..], long.len());
        self.len = self.start + len + long.len();
        copy(simd, merged, &mut self.columns[self.start..], len + long.len());
    }
}

/// Each lane changes places with the one whose number differs by the bits of `FLIP`.
#[inline(always)]
fn mirrored<S: Simd, const FLIP: usize>(words: u32x16<S>) -> u32x16<S> {
    u32x16::from_fn(
        words.token(),
        #[inline(always)]
        |lane| words[lane ^ FLIP],
    )
}

/// Batcher's bitonic sorting network.
#[inline(always)]
fn sorted<S: Simd>(mut words: u32x16<S>) -> u32x16<S> {
    macro_rules! exchange {
        ($($flip:literal)*) => {$(
            let partners = mirrored::<S, $flip>(words);
            let (low, high) = (words.min(partners), words.max(partners));
            words = u32x16::from_fn(words.token(), #[inline(always)] |lane| if lane < lane ^ $flip { low[lane] } else { high[lane] });
        )*};
    }
    exchange!(1 3 1 7 2 1 15 4 2 1);
    words
}

/// Copies at least `count` words, and up to 16 more.
#[inline(always)]
fn copy<S: Simd>(simd: S, from: &[u32], to: &mut [u32], count: usize) {
    for at in (0..count.max(1)).step_by(16) {
        let words: u32x16<S> = load(simd, &from[at..]);
        words.store_slice(&mut to[at..][..16]);
    }
}
