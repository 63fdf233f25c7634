//! The sparse kernel: finds each point's column, then thins the few points that are in doubt.
//!
//! It works in rounds of about a thousand points, one short loop after another, so that each loop
//! vectorises and many reads of the axis are in flight at once.

use fearless_simd::{Simd, prelude::*, u32x8, u32x16};
use fearless_simd_macros::simd;
use hgm_core::memory::ensure_len;
use hgm_core::plan::{AxisWord, Layout, SparseSegment, Table};
use hgm_core::rng::{Key, fraction};
use hgm_core::simd::{load, prefetch};
use hgm_core::stream::{CELL_TICKS, POSITION_BITS, Purpose};
use hgm_core::{Plan, Runs, bits};

use crate::Found;
use crate::points::{Axes, Cell, Points, UNSURE, local_tick};

const ROUND: usize = 1536;

pub struct Kernel<'a> {
    plan: &'a Plan,
    point_key: Key,
    thinning_key: Key,
    cell: Cell,
    points: Points,
    /// Each segment's axis, unless all are on the first table.
    axes: Vec<&'a [AxisWord]>,
    /// Each point's column.
    ranks: Vec<u32>,
    /// The top bit says that the point is in its column's last slot; later, that it is dropped.
    flags: Vec<u32>,
    /// A bit for each point that needs the exact test, and for each other that is in a last slot.
    doubts: Vec<u64>,
    in_last_slots: Vec<u64>,
    doubted: Vec<u32>,
    /// For every eight points: the edges found before them, and a bit for each that is kept.
    kept: Vec<(usize, u32)>,
    /// The segment of the last edge in an earlier round.
    last_segment: Option<u32>,
    found: Found,
}

impl<'a> Kernel<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            point_key: Key::new(plan.seed(), Purpose::Points),
            thinning_key: Key::new(plan.seed(), Purpose::Thinning),
            cell: Cell::default(),
            points: Points::default(),
            axes: Vec::new(),
            ranks: Vec::new(),
            flags: Vec::new(),
            doubts: Vec::new(),
            in_last_slots: Vec::new(),
            doubted: Vec::new(),
            kept: Vec::new(),
            last_segment: None,
            found: Found::default(),
        }
    }

    #[simd]
    pub fn run<S: Simd>(&mut self, simd: S, layout: &Layout) -> Runs<'_> {
        self.found.clear();
        self.last_segment = None;
        let (point_key, thinning_key) = (self.point_key.lanes(simd), self.thinning_key.lanes(simd));
        let mut each = std::mem::take(&mut self.axes);
        each.clear();
        let axes = if layout.is_in_first_table[0] {
            Axes::Whole(self.plan.tables()[0].axis())
        } else {
            each.extend(layout.sparse.iter().map(|segment| table_of(self.plan, segment).axis()));
            Axes::Each(&each)
        };
        let mut next = 0;
        for strip in layout.strips() {
            let segments = &layout.sparse[..next + strip.len()];
            let mut cell = (strip[0].start / u64::from(CELL_TICKS)) as u32;
            while next < segments.len() {
                let end = local_tick(cell, strip[strip.len() - 1].end);
                self.cell.draw(
                    simd,
                    &point_key,
                    [cell, strip[0].strip()],
                    end,
                    &mut self.points,
                    axes,
                );
                next = self.cell.place(simd, cell, segments, next, &mut self.points);
                cell += 1;
                if self.points.len >= ROUND || next == layout.sparse.len() {
                    self.points.read_rest(axes);
                    self.find_columns(simd);
                    self.thin_last_slots(simd, &thinning_key, &layout.sparse, axes);
                    self.settle_doubts(simd, &thinning_key, &layout.sparse);
                    self.keep(simd);
                    self.points.clear();
                }
            }
        }
        self.axes = each;
        self.found.runs()
    }

    /// Finds the columns, and marks the points that might not be edges.
    #[simd]
    fn find_columns<S: Simd>(&mut self, simd: S) {
        let len = self.points.len;
        let padded = len.next_multiple_of(64);
        ensure_len(&mut self.ranks, padded + 1);
        ensure_len(&mut self.flags, padded);
        let points = &self.points;

        // `ranks` is shifted by one, so that each point can be compared with the one before.
        let axis_words =
            bytemuck::cast_slice::<_, u32>(&points.axis_words[..padded]).as_chunks::<32>().0;
        let outputs = self.ranks[1..]
            .as_chunks_mut::<16>()
            .0
            .iter_mut()
            .zip(self.flags.as_chunks_mut::<16>().0);
        for ((words, lows), (ranks, flags)) in
            axis_words.iter().zip(points.lows.as_chunks::<16>().0).zip(outputs)
        {
            let (last_slots, first) = load(simd, words).deinterleave(load(simd, &words[16..]));
            let flag = last_slots << (!(load(simd, lows) >> POSITION_BITS) & 31);
            flag.store_slice(flags);
            (first + (flag << 1).count_ones()).store_slice(ranks);
        }
        // The first point may repeat the last round's last edge.
        self.ranks[0] = self.ranks[1.min(padded)];
        self.doubts.resize(padded / 64, 0);
        self.in_last_slots.resize(padded / 64, 0);
        for (index, (doubts, in_last_slots)) in
            self.doubts.iter_mut().zip(&mut self.in_last_slots).enumerate()
        {
            let (flags, labels) =
                (&self.flags[64 * index..][..64], &points.segments[64 * index..][..64]);
            let (ranks, mut masks) = (&self.ranks[64 * index..][..65], [0; 2]);
            for at in [0, 16, 32, 48] {
                let is_repeat = load(simd, &ranks[at..]).simd_eq(load(simd, &ranks[at + 1..]));
                masks[0] |= (load(simd, &labels[at..]).cast_signed().simd_lt(0) | is_repeat)
                    .to_bitmask()
                    << at;
                masks[1] |= load(simd, &flags[at..]).cast_signed().simd_lt(0).to_bitmask() << at;
            }
            let is_point = u64::MAX >> (64 * index + 64).saturating_sub(len);
            (*doubts, *in_last_slots) = (masks[0] & is_point, masks[1] & !masks[0] & is_point);
        }
    }

    /// Sets the first random byte of each point whose only doubt is its last slot against how full
    /// that is. It leaves the verdict in `flags`, or a tie in `doubts`.
    #[simd]
    fn thin_last_slots<S: Simd>(
        &mut self,
        simd: S,
        key: &Key<u32x16<S>>,
        segments: &[SparseSegment],
        axes: Axes,
    ) {
        const BATCH: usize = 64;
        ensure_len(&mut self.doubted, 64 * self.doubts.len());
        let len = bits::list(simd, &self.in_last_slots, 0, &mut self.doubted);
        let (points, ranks, flags) = (&self.points, &self.ranks[1..], self.flags.as_mut_slice());
        let (tables, mut words) = (self.plan.tables(), [[0; BATCH]; 4]);
        for doubted in self.doubted[..len].chunks(BATCH) {
            let ([a, b, c, d], mut wanted) = (&mut words, [&0; BATCH]);
            for (k, &point) in doubted.iter().enumerate() {
                let point = point as usize;
                let segment = &segments[points.segments[point] as usize];
                let table = &tables
                    [if matches!(axes, Axes::Whole(_)) { 0 } else { usize::from(segment.table) }];
                [a[k], b[k], c[k], d[k]] = segment.thinning_counter(table, points.position(point));
                wanted[k] = &table.fills()[ranks[point] as usize];
                prefetch(table.fills(), ranks[point] as usize);
            }
            for at in (0..doubted.len()).step_by(16) {
                let [high, ..] = key.block([
                    load(simd, &a[at..]),
                    load(simd, &b[at..]),
                    load(simd, &c[at..]),
                    load(simd, &d[at..]),
                ]);
                (high >> 24).store_slice(&mut a[at..][..16]);
            }
            for (k, &point) in doubted.iter().enumerate() {
                let (byte, fill) = (a[k], u32::from(*wanted[k]));
                flags[point as usize] = u32::from(byte >= fill) << 31;
                if byte == fill {
                    std::hint::cold_path();
                    self.doubts[point as usize / 64] |= 1 << (point % 64);
                }
            }
        }
    }

    /// Runs the exact test on each doubted point, and leaves its verdict in `flags`.
    #[simd]
    fn settle_doubts<S: Simd>(
        &mut self,
        simd: S,
        key: &Key<u32x16<S>>,
        segments: &[SparseSegment],
    ) {
        ensure_len(&mut self.doubted, 64 * self.doubts.len());
        let len = bits::list(simd, &self.doubts, 0, &mut self.doubted);
        let doubted = &self.doubted[..len];
        let (points, ranks) = (&self.points, &self.ranks[1..]);
        let segment_of = |point: usize| points.segments[point] & !UNSURE;
        for &point in doubted {
            let table = table_of(self.plan, &segments[segment_of(point as usize) as usize]);
            prefetch(table.weights(), ranks[point as usize] as usize);
        }
        for doubted in doubted.chunks(16) {
            let mut counters = [[0; 16]; 4];
            for (lane, &point) in doubted.iter().enumerate() {
                let segment = &segments[segment_of(point as usize) as usize];
                [counters[0][lane], counters[1][lane], counters[2][lane], counters[3][lane]] =
                    segment.thinning_counter(
                        table_of(self.plan, segment),
                        points.position(point as usize),
                    );
            }
            let counters = [0, 1, 2, 3].map(
                #[inline(always)]
                |word: usize| load(simd, &counters[word]),
            );
            let [high, low, ..] = key.block(counters);
            for (lane, &point) in doubted.iter().enumerate() {
                let uniform = fraction(high[lane], low[lane]);
                let point = point as usize;
                let (index, rank) = (segment_of(point), ranks[point]);
                let segment = &segments[index as usize];
                let table = table_of(self.plan, segment);
                let weight = table.weights()[rank as usize];
                let mut keep = segment.keeps(
                    table,
                    points.position(point),
                    weight,
                    self.flags[point] >> 31 == 1,
                    uniform,
                );
                // A pair is an edge once, however many of its points are kept.
                let mut earlier = point;
                while earlier > 0 && ranks[earlier - 1] == rank && segment_of(earlier - 1) == index
                {
                    earlier -= 1;
                    keep &= self.flags[earlier] >> 31 == 1;
                }
                if earlier == 0 && self.last_segment == Some(index) {
                    keep &= self.found.ranks[self.found.len - 1] != rank;
                }
                self.flags[point] = u32::from(!keep) << 31;
            }
        }
    }

    /// Appends the kept points' columns to what has been found.
    #[simd]
    fn keep<S: Simd>(&mut self, simd: S) {
        let (len, found) = (self.points.len, &mut self.found);
        if let Some(last) = self.flags[..len].iter().rposition(|flag| flag >> 31 == 0) {
            self.last_segment = Some(self.points.segments[last] & !UNSURE);
        }
        let padded = len.next_multiple_of(8);
        self.flags[len..padded].fill(1 << 31);
        ensure_len(&mut found.ranks, found.len + padded);
        ensure_len(&mut self.kept, padded / 8 + 1);
        let (out, mut total) = (found.ranks.as_mut_slice(), found.len);
        let inputs =
            self.ranks[1..].as_chunks::<8>().0.iter().zip(self.flags[..padded].as_chunks::<8>().0);
        for ((ranks, flags), kept) in inputs.zip(&mut self.kept) {
            let mask = u32x8::from_slice(simd, flags).cast_signed().simd_gt(-1);
            u32x8::from_slice(simd, ranks).compress(mask).store_slice(&mut out[total..][..8]);
            *kept = (total, mask.to_bitmask() as u32);
            total += kept.1.count_ones() as usize;
        }
        self.kept[padded / 8] = (total, 0);
        found.len = total;
        found.ends.extend(self.points.ends.iter().map(|&end| {
            let (before, mask) = self.kept[end / 8];
            before + (mask & ((1 << (end % 8)) - 1)).count_ones() as usize
        }));
    }
}

#[inline(always)]
fn table_of<'a>(plan: &'a Plan, segment: &SparseSegment) -> &'a Table {
    &plan.tables()[usize::from(segment.table)]
}
