//! The plain twin of the kernels.

use std::ops::Range;

use crate::delivery::{Worker, deliver};
use crate::plan::{Layout, SparseSegment};
use crate::rng::Key;
use crate::stream::{self, CELL_TICKS, LEAD_TICKS, POSITION_BITS, Purpose, TICK_BITS};
use crate::{Monitor, Plan, Result, Rows, Sampler, Sink};

/// The stream's definition, one point and one pair at a time.
///
/// It is slow. It shares the [`Layout`] and the rules for one point or pair with the other
/// samplers, but none of their vector code, and reads neither the axis words nor the coarse
/// weights. Tests hold them equal to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference;

impl Sampler for Reference {
    fn sample(
        &self,
        plan: &Plan,
        rows: Range<u32>,
        sink: &dyn Sink,
        monitor: &dyn Monitor,
    ) -> Result<u64> {
        plan.check_rows(&rows)?;
        let stretch_ends = plan.tables().iter().map(|table| {
            let slots =
                table.weights().iter().map(|&weight| stream::slots(weight, table.slots_per_unit()));
            let ends = slots.scan(0, |end, slots| {
                *end += slots;
                Some(*end)
            });
            ends.collect()
        });
        let stretch_ends: Vec<Vec<u64>> = stretch_ends.collect();
        let worker = || Plain {
            plan,
            stretch_ends: &stretch_ends,
            offsets: Vec::new(),
            columns: Vec::new(),
        };
        deliver(
            plan.tasks(rows, 1e5).map(|task| (task.clone(), plan.work(&task).edges)),
            worker,
            sink,
            monitor,
        )
    }
}

struct Plain<'a> {
    plan: &'a Plan,
    /// For each table, the slot after each column's last.
    stretch_ends: &'a [Vec<u64>],
    offsets: Vec<usize>,
    columns: Vec<u32>,
}

impl Worker<Range<u32>> for Plain<'_> {
    fn rows(&mut self, rows: Range<u32>) -> Rows<'_> {
        let mut layout = Layout::default();
        layout.fill(self.plan, rows.clone());
        let mut edges = Vec::new();
        let mut join = |row: u32, table: usize, rank: u32| {
            let column = self.plan.tables()[table].node(rank);
            if self.plan.keeps(row, table, column) {
                edges.push((row, column));
            }
        };
        for segments in layout.strips() {
            let ticks = segments[0].start..segments[segments.len() - 1].end;
            let cells = ticks.start / u64::from(CELL_TICKS)..ticks.end.div_ceil(CELL_TICKS.into());
            let points = cells.flat_map(|cell| self.points(segments[0].strip(), cell as u32));
            for (tick, fine) in points.filter(|(tick, _)| ticks.contains(tick)) {
                let segment = &segments[segments.partition_point(|segment| segment.end <= tick)];
                if let Some(rank) = self.kept_rank(segment, tick, fine) {
                    join(segment.row, segment.table.into(), rank);
                }
            }
        }
        let keys =
            [Purpose::Dense, Purpose::Tie].map(|purpose| Key::new(self.plan.seed(), purpose));
        for segment in &layout.dense {
            let table = &self.plan.tables()[segment.table as usize];
            for rank in (segment.start..segment.end)
                .filter(|&rank| segment.is_edge(table, keys.each_ref(), rank))
            {
                join(segment.row, segment.table as usize, rank);
            }
        }
        edges.sort_unstable();
        edges.dedup();
        self.offsets =
            (rows.start..=rows.end).map(|row| edges.partition_point(|edge| edge.0 < row)).collect();
        self.columns = edges.iter().map(|edge| edge.1).collect();
        Rows::new(rows.start, &self.offsets, &self.columns)
    }
}

impl Plain<'_> {
    /// The points of one cell: each one's tick on the strip's line, and its bits below the tick.
    fn points(&self, strip: u32, cell: u32) -> Vec<(u64, u32)> {
        let key = Key::new(self.plan.seed(), Purpose::Points);
        let words = |point: u32| {
            let [a, b, c, d] = key.block([point / 2, 0, cell, strip]);
            if point.is_multiple_of(2) { (a, b) } else { (c, d) }
        };
        let mut points = Vec::new();
        let mut tick = words(0).0 >> (32 - TICK_BITS);
        for (coarse, fine) in (1..).map(words) {
            tick += stream::gap(coarse);
            match tick.checked_sub(LEAD_TICKS) {
                None => {}
                Some(CELL_TICKS..) => break,
                Some(tick) => {
                    points.push((u64::from(cell) * u64::from(CELL_TICKS) + u64::from(tick), fine))
                }
            }
        }
        points
    }

    /// The column that a point makes an edge to, if it is kept.
    fn kept_rank(&self, segment: &SparseSegment, tick: u64, fine: u32) -> Option<u32> {
        let position = stream::position(segment.origin, segment.step, tick, fine);
        if position >= segment.limit {
            return None;
        }
        let table = &self.plan.tables()[usize::from(segment.table)];
        let ends = &self.stretch_ends[usize::from(segment.table)];
        let slot = position >> POSITION_BITS;
        let rank = ends.partition_point(|&end| end <= slot);
        let uniform = Key::new(self.plan.seed(), Purpose::Thinning)
            .fraction(segment.thinning_counter(table, position));
        segment
            .keeps(table, position, table.weights()[rank], slot + 1 == ends[rank], uniform)
            .then_some(rank as u32)
    }
}
