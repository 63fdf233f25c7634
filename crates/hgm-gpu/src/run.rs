//! Drives batches through the device, two at a time.

use std::ops::Range;
use std::time::Instant;

use hgm_core::delivery::{Worker, deliver};
use hgm_core::memory::Bytes;
use hgm_core::plan::Layout;
use hgm_core::{Assembler, Error, Monitor, Plan, Result, Rows, Runs, Sink};
use wgpu::BufferUsages as Usage;

use crate::batch::Batch;
use crate::device::Device;
use crate::job::{self, Buffers, Context, Finished, Job, Output};
use crate::shader::{Kernel, Pipelines};
use crate::tables::Tables;

const KERNELS: [Kernel; 2] = [Kernel::Sparse, Kernel::Dense];

/// How long a batch should take: far below the two seconds after which Windows resets a device.
const BATCH_SECONDS: f64 = 0.05;
/// The edges of a device's first batch, from which its rate is learnt.
const FIRST_BATCH: f64 = (1 << 20) as f64;
/// The most rows in a batch, and the most edges if they go to the host.
const BATCH_ROWS: u32 = 1 << 17;
const FETCHED_EDGES: f64 = (1 << 24) as f64;
/// The edges that go to the sink at a time.
const PIECE_EDGES: f64 = (1 << 16) as f64;

/// What the caller wants of the edges.
pub enum Goal<'a> {
    Count,
    Degrees(&'a mut [u32]),
    Rows(&'a dyn Sink),
}

/// A device, and what is kept on it between runs.
#[derive(Debug)]
pub struct Engine {
    pub device: Device,
    pipelines: Pipelines,
    slots: [Slot; 2],
}

/// Room for one batch.
#[derive(Debug, Default)]
struct Slot {
    batch: Batch,
    buffers: [Buffers; 2],
}

/// One pass over some rows.
struct Pass<'a> {
    context: Context<'a>,
    plan: &'a Plan,
    /// With a sink, this is replaced by each batch's own window of ranks.
    output: Output<'a>,
    sink: Option<&'a dyn Sink>,
    monitor: &'a dyn Monitor,
    /// Whether this pass counts as progress.
    reports: bool,
}

impl Engine {
    pub fn new(device: Device) -> Self {
        Self { pipelines: Pipelines::new(&device), device, slots: Default::default() }
    }

    pub fn run(
        &mut self,
        plan: &Plan,
        rows: Range<u32>,
        goal: Goal,
        monitor: &dyn Monitor,
    ) -> Result<u64> {
        let Self { device, pipelines, slots } = self;
        device.check()?;
        let tables = Tables::upload(device, pipelines, plan)?;
        let mut pass = |device: &mut Device, rows, output, sink, reports| {
            let context = Context { device, pipelines, tables: &tables, seed: plan.seed() };
            Pass { context, plan, output, sink, monitor, reports }.run(slots, rows)
        };
        let degrees = match goal {
            Goal::Count => return pass(device, rows, Output::Count, None, true),
            Goal::Rows(sink) => return pass(device, rows, Output::Count, Some(sink), true),
            Goal::Degrees(degrees) => degrees,
        };

        // Degrees that exceed one binding are found a window at a time. Earlier rows can't touch it.
        let window = (device.settings.binding_bytes / 4) as usize;
        let usage = Usage::STORAGE | Usage::COPY_SRC;
        let buffers =
            degrees.chunks(window).map(|part| device.buffer(size_of_val(part) as u64, usage));
        let buffers = buffers.collect::<Result<Vec<_>>>()?;
        let mut edges = 0;
        for (index, (part, buffer)) in degrees.chunks_mut(window).zip(&buffers).enumerate() {
            let start = (index * window) as u32;
            edges = edges.max(pass(
                device,
                start..rows.end,
                Output::Degrees { buffer, start },
                None,
                index == 0,
            )?);
            device.read(buffer, bytemuck::cast_slice_mut(part))?;
        }
        if degrees.iter().map(|&degree| u64::from(degree)).sum::<u64>() != 2 * edges {
            return Err(device.fail("the degrees do not add up to the edges"));
        }
        Ok(edges)
    }
}

impl Pass<'_> {
    fn run(&mut self, [current, next]: &mut [Slot; 2], mut rows: Range<u32>) -> Result<u64> {
        let settings = self.context.device.settings;
        let mut largest = f64::from(settings.batch_edges);
        if self.sink.is_some() {
            largest = largest.min(FETCHED_EDGES).min(settings.binding_bytes as f64 / 5.0);
        }
        let mut size = FIRST_BATCH.min(largest);
        let (mut edges, mut since) = (0, Instant::now());
        let mut running = self.start(current, &mut rows, size)?;
        while let Some(jobs) = running {
            // The device starts on the next batch while the host reads this one.
            running = self.start(next, &mut rows, size)?;
            edges += self.finish(current, jobs)?;

            let done = self.plan.work(&current.batch.rows).edges + current.batch.rows.len() as f64;
            let pace = BATCH_SECONDS / since.elapsed().as_secs_f64();
            size = (done * pace.min(64.0)).max(FIRST_BATCH / 4.0).min(largest);
            since = Instant::now();
            std::mem::swap(current, next);
        }
        Ok(edges)
    }

    /// Takes a batch of about `size` edges off `rows`, if any are left, and starts its jobs.
    fn start(
        &mut self,
        slot: &mut Slot,
        rows: &mut Range<u32>,
        size: f64,
    ) -> Result<Option<[Option<Job>; 2]>> {
        self.monitor.check()?;
        if rows.start == rows.end {
            return Ok(None);
        }
        let binding = self.context.device.settings.binding_bytes;
        let mut taken = self
            .plan
            .first_task(&(rows.start..rows.end.min(rows.start.saturating_add(BATCH_ROWS))), size);
        loop {
            let even_share = (self.plan.work(&taken).edges + taken.len() as f64)
                / (2 * rayon::current_num_threads()) as f64;
            let piece_size = if self.sink.is_some() {
                PIECE_EDGES.min(size)
            } else {
                even_share.max(PIECE_EDGES)
            };
            slot.batch.fill(self.plan, taken.clone(), piece_size);
            if KERNELS
                .iter()
                .all(|&kernel| job::fits(&slot.batch, kernel, self.sink.is_some(), binding))
            {
                break;
            }
            if taken.len() == 1 {
                let binding = Bytes(binding as f64);
                return Err(Error::Device(format!(
                    "row {} needs more than a binding of {binding}",
                    taken.start
                )));
            }
            taken.end = taken.start.midpoint(taken.end);
        }
        rows.start = taken.end;

        let mut jobs = [None, None];
        for kernel in KERNELS {
            let expected: f64 =
                slot.batch.pieces().iter().map(|layout| layout.edges[kernel as usize]).sum();
            if slot.batch.items[kernel as usize].len > 0 {
                // Too little room only costs another round trip.
                let room =
                    (1.02 * expected + 8.0 * expected.sqrt() + 256.0).min((binding / 4) as f64);
                let output = if self.sink.is_some() {
                    Output::Ranks { start: 0, len: room as u32 }
                } else {
                    self.output
                };
                jobs[kernel as usize] = Some(slot.buffers[kernel as usize].submit(
                    &mut self.context,
                    &slot.batch,
                    kernel,
                    output,
                )?);
            }
        }
        Ok(Some(jobs))
    }

    /// Waits for a batch, and passes its edges on.
    fn finish(&mut self, slot: &mut Slot, jobs: [Option<Job>; 2]) -> Result<u64> {
        let [sparse, dense] =
            jobs.map(|job| job.map(|job| job.finish(self.context.device)).transpose());
        let finished = [sparse?, dense?];
        let Some(sink) = self.sink else {
            if self.reports {
                self.monitor.advance(self.plan.work(&slot.batch.rows).edges);
            }
            return Ok(finished.iter().flatten().map(|job| u64::from(job.edges)).sum());
        };

        let [sparse, dense] = finished;
        let found =
            [self.gather(slot, Kernel::Sparse, sparse)?, self.gather(slot, Kernel::Dense, dense)?];
        let mut first = [0, 0];
        let tasks = slot.batch.pieces().iter().map(|layout| {
            let lens = [layout.sparse.len(), layout.dense.len()];
            let runs = [0, 1].map(|kernel| {
                first[kernel] += lens[kernel];
                Runs {
                    bounds: &found[kernel].ends[first[kernel] - lens[kernel]..=first[kernel]],
                    ranks: found[kernel].ranks(),
                }
            });
            ((layout, runs), self.plan.work(&layout.rows).edges)
        });
        deliver(
            tasks,
            || Pieces { plan: self.plan, assembler: Assembler::default() },
            sink,
            self.monitor,
        )
    }

    /// All of one kernel's ranks, sampling again for any that had no room.
    fn gather(
        &mut self,
        slot: &mut Slot,
        kernel: Kernel,
        finished: Option<Finished>,
    ) -> Result<Found> {
        let mut found = Found { ends: vec![0], in_place: None, copied: Vec::new() };
        let Some(mut finished) = finished else { return Ok(found) };
        let edges = finished.edges as usize;
        found.ends.extend(finished.segment_edges().iter().scan(0, |end, &edges| {
            *end += edges as usize;
            Some(*end)
        }));
        if found.ends.last() != Some(&edges) {
            return Err(self.context.device.fail("the rows do not add up to the edges"));
        }
        while found.copied.len() + finished.ranks().len() < edges {
            found.copied.extend_from_slice(finished.ranks());
            drop(finished);
            let len = (edges - found.copied.len())
                .min((self.context.device.settings.binding_bytes / 4) as usize);
            let output = Output::Ranks { start: found.copied.len() as u32, len: len as u32 };
            let job = slot.buffers[kernel as usize].submit(
                &mut self.context,
                &slot.batch,
                kernel,
                output,
            )?;
            finished = job.finish(self.context.device)?;
        }
        if found.copied.is_empty() {
            found.in_place = Some(finished);
        } else {
            found.copied.extend_from_slice(finished.ranks());
        }
        Ok(found)
    }
}

/// One kernel's ranks for a batch.
struct Found {
    /// 0, then where each segment's ranks end.
    ends: Vec<usize>,
    in_place: Option<Finished>,
    copied: Vec<u32>,
}

impl Found {
    fn ranks(&self) -> &[u32] {
        self.in_place.as_ref().map_or(&self.copied, Finished::ranks)
    }
}

/// Makes rows of the pieces of a finished batch.
struct Pieces<'a> {
    plan: &'a Plan,
    assembler: Assembler,
}

impl<'a> Worker<(&'a Layout, [Runs<'a>; 2])> for Pieces<'a> {
    fn rows(&mut self, (layout, [sparse, dense]): (&'a Layout, [Runs<'a>; 2])) -> Rows<'_> {
        self.assembler.assemble(self.plan, layout, sparse, dense)
    }
}
