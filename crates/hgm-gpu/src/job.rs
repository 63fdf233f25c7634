//! One kernel's run over one batch: its buffers, its commands and its checked results.

use std::time::Duration;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use hgm_core::Result;
use wgpu::{Buffer, BufferUsages as Usage, BufferView};

use crate::batch::Batch;
use crate::device::{Device, Reused};
use crate::shader::{self, Kernel, Mode, Pipelines, WORKGROUP};
use crate::tables::Tables;

/// `Job` in `shaders/job.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub seed: u64,
    pub items: u32,
    pub groups: u32,
    pub window_start: u32,
    pub window_len: u32,
    pub serial: u32,
    pub guard_rounds: u32,
}

/// The start of `Report` in `shaders/job.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    pub edges: u32,
    pub workgroups_done: u32,
    pub serial: u32,
    pub truncated: u32,
}

/// What a job leaves behind.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    Count,
    /// Additions to the degrees of the nodes from `start` on.
    Degrees {
        buffer: &'a Buffer,
        start: u32,
    },
    /// The `len` ranks from `start` on, and each segment's count.
    Ranks {
        start: u32,
        len: u32,
    },
}

/// What a job reads besides its batch.
pub struct Context<'a> {
    pub device: &'a mut Device,
    pub pipelines: &'a mut Pipelines,
    pub tables: &'a Tables,
    pub seed: u64,
}

/// The buffers of one kernel's jobs. One job uses them at a time.
#[derive(Debug, Default)]
pub struct Buffers {
    header: Reused,
    groups: Reused,
    segments: Reused,
    report: Reused,
    counts: Reused,
    ranks: Reused,
    report_on_host: Reused,
    ranks_on_host: Reused,
    clock: Option<Clock>,
    serial: u32,
}

/// The device's time at the start of the shaders, at their end, and after the copies.
#[derive(Debug)]
struct Clock {
    queries: wgpu::QuerySet,
    resolved: Buffer,
    on_host: Buffer,
}

const CLOCK_BYTES: u64 = 3 * 8;

impl Clock {
    fn new(device: &Device) -> Result<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 3 };
        Ok(Self {
            queries: device.handle.create_query_set(&descriptor),
            resolved: device.buffer(CLOCK_BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC)?,
            on_host: device.buffer(CLOCK_BYTES, Usage::MAP_READ | Usage::COPY_DST)?,
        })
    }

    fn pass(clock: Option<&Self>, start: u32, end: Option<u32>) -> wgpu::ComputePassDescriptor<'_> {
        let timestamp_writes = clock.map(|clock| wgpu::ComputePassTimestampWrites {
            query_set: &clock.queries,
            beginning_of_pass_write_index: Some(start),
            end_of_pass_write_index: end,
        });
        wgpu::ComputePassDescriptor { label: None, timestamp_writes }
    }
}

/// Whether everything of a job but its ranks fits bindings of `binding` bytes.
pub fn fits(batch: &Batch, kernel: Kernel, wants_ranks: bool, binding: u64) -> bool {
    let items = batch.items[kernel as usize].len;
    let segments: usize = batch.segments(kernel).iter().map(|part| part.len()).sum();
    // Edge counts must fit 32 bits. A tile has at most 256, and a cell far fewer on average.
    let countable = items < (1 << 24) || batch.rows.len() == 1;
    countable && segments as u64 <= binding && !(wants_ranks && counts_bytes(items) > binding)
}

fn counts_bytes(items: u64) -> u64 {
    4 * (items + items.div_ceil(WORKGROUP.into()))
}

impl Buffers {
    /// Uploads the batch's segments for `kernel`, which must have some, and starts the shaders.
    pub fn submit(
        &mut self,
        context: &mut Context,
        batch: &Batch,
        kernel: Kernel,
        output: Output,
    ) -> Result<Job> {
        let Context { device, pipelines, tables, seed } = context;
        let items = &batch.items[kernel as usize];
        let workgroups = items.len.div_ceil(WORKGROUP.into()) as u32;
        let (steps, window_start, window_len): (&[_], _, _) = match output {
            Output::Count => (&[(Mode::Count, "sample", workgroups)], 0, 0),
            Output::Degrees { buffer, start } => {
                (&[(Mode::Degrees, "sample", workgroups)], start, (buffer.size() / 4) as u32)
            }
            Output::Ranks { start, len } => (
                &[
                    (Mode::Measure, "sample", workgroups),
                    (Mode::Measure, "scan", 1),
                    (Mode::Emit, "sample", workgroups),
                ],
                start,
                len,
            ),
        };
        let (counts_bytes, segment_counts, ranks_bytes) = match output {
            Output::Ranks { len, .. } => {
                (counts_bytes(items.len), items.segments, 4 * u64::from(len))
            }
            _ => (0, 0, 0),
        };
        let report_bytes = size_of::<Report>() as u64 + 4 * u64::from(segment_counts);
        self.serial = self.serial.wrapping_add(1);
        let header = Header {
            seed: *seed,
            items: items.len as u32,
            groups: items.groups.len() as u32,
            window_start,
            window_len,
            serial: self.serial,
            guard_rounds: device.guard_rounds,
        };

        let mut upload = |reused: &mut Reused, usage, parts: &[&[u8]]| {
            let size = parts.iter().map(|part| part.len() as u64).sum();
            let buffer = reused.at_least(device, size, usage | Usage::COPY_DST)?;
            device.write(&buffer, 0, parts).map(|()| buffer)
        };
        let bound = [
            upload(&mut self.header, Usage::UNIFORM, &[bytes_of(&header)])?,
            upload(&mut self.groups, Usage::STORAGE, &[cast_slice(&items.groups)])?,
            upload(&mut self.segments, Usage::STORAGE, &batch.segments(kernel))?,
            self.report.at_least(
                device,
                report_bytes,
                Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
            )?,
            self.counts.at_least(device, counts_bytes, Usage::STORAGE)?,
            match output {
                Output::Degrees { buffer, .. } => buffer.clone(),
                _ => self.ranks.at_least(device, ranks_bytes, Usage::STORAGE | Usage::COPY_SRC)?,
            },
        ];
        let bindings = shader::bind(device, &pipelines.job_layout, &bound);
        let [.., report, _, ranks] = &bound;
        if self.clock.is_none()
            && device.handle.features().contains(wgpu::Features::TIMESTAMP_QUERY)
        {
            self.clock = Some(Clock::new(device)?);
        }

        let mut encoder = device.handle.create_command_encoder(&Default::default());
        encoder.clear_buffer(report, 0, Some(report_bytes));
        let mut pass = encoder.begin_compute_pass(&Clock::pass(self.clock.as_ref(), 0, Some(1)));
        pass.set_bind_group(0, &bindings, &[]);
        pass.set_bind_group(1, &tables.bindings, &[]);
        for &(mode, entry, workgroups) in steps {
            pass.set_pipeline(&pipelines.get(device, kernel, mode, tables.pages, entry)?);
            let lines = workgroups.div_ceil(device.settings.dispatch_side);
            pass.dispatch_workgroups(workgroups.div_ceil(lines), lines, 1);
        }
        drop(pass);

        let fetch = |encoder: &mut wgpu::CommandEncoder, from: &Buffer, to: Buffer, size| {
            encoder.copy_buffer_to_buffer(from, 0, &to, 0, size);
            // A mapping that fails is noticed when it is read.
            encoder.map_buffer_on_submit(&to, wgpu::MapMode::Read, ..size, |_| {});
            Fetched { buffer: to, size }
        };
        let on_host = |reused: &mut Reused, size| {
            reused.at_least(device, size, Usage::MAP_READ | Usage::COPY_DST)
        };
        let ranks = match ranks_bytes {
            0 => None,
            size => Some(fetch(&mut encoder, ranks, on_host(&mut self.ranks_on_host, size)?, size)),
        };
        let report = fetch(
            &mut encoder,
            report,
            on_host(&mut self.report_on_host, report_bytes)?,
            report_bytes,
        );
        let clock = self.clock.as_ref().map(|clock| {
            drop(encoder.begin_compute_pass(&Clock::pass(Some(clock), 2, None)));
            encoder.resolve_query_set(&clock.queries, 0..3, &clock.resolved, 0);
            fetch(&mut encoder, &clock.resolved, clock.on_host.clone(), CLOCK_BYTES)
        });
        let submission = device.submit(Some(encoder))?;
        let workgroups = steps.iter().map(|step| step.2).sum();
        Ok(Job { submission, serial: self.serial, workgroups, report, ranks, clock })
    }
}

/// A buffer that is mapped, or will be, until this is dropped.
struct Fetched {
    buffer: Buffer,
    size: u64,
}

impl Fetched {
    fn view(&self, device: &Device) -> Result<BufferView> {
        device.view(&self.buffer, self.size)
    }
}

impl Drop for Fetched {
    fn drop(&mut self) {
        self.buffer.unmap();
    }
}

/// A job that the device may still be running.
pub struct Job {
    submission: wgpu::SubmissionIndex,
    serial: u32,
    workgroups: u32,
    report: Fetched,
    ranks: Option<Fetched>,
    clock: Option<Fetched>,
}

/// A job's results, read in place.
pub struct Finished {
    pub edges: u32,
    // The views come first, because they must be dropped before their buffers are unmapped.
    report: BufferView,
    ranks: Option<BufferView>,
    _job: Job,
}

impl Job {
    /// Waits for the job, and checks that all of it ran.
    pub fn finish(self, device: &mut Device) -> Result<Finished> {
        device.wait(self.submission.clone())?;
        let view = self.report.view(device)?;
        let report: Report = bytemuck::pod_read_unaligned(&view[..size_of::<Report>()]);
        if report.truncated != 0 {
            return Err(device.fail("the driver cut a shader loop short"));
        }
        if (report.serial, report.workgroups_done) != (self.serial, self.workgroups) {
            return Err(device.fail("the device did not finish its work"));
        }
        if let Some(clock) = &self.clock {
            let [start, computed, copied]: [u64; 3] =
                bytemuck::pod_read_unaligned(&clock.view(device)?);
            let period = f64::from(device.queue.get_timestamp_period());
            let span = |from: u64, to: u64| {
                Duration::from_nanos((to.saturating_sub(from) as f64 * period) as u64)
            };
            device.timings.device += span(start, computed);
            device.timings.transfer += span(computed, copied);
        }
        let ranks = self.ranks.as_ref().map(|ranks| ranks.view(device)).transpose()?;
        Ok(Finished { edges: report.edges, report: view, ranks, _job: self })
    }
}

impl Finished {
    /// Each segment's edges, if ranks were asked for.
    pub fn segment_edges(&self) -> &[u32] {
        cast_slice(&self.report[size_of::<Report>()..])
    }

    /// The window of ranks that was asked for. It may reach past the last edge.
    pub fn ranks(&self) -> &[u32] {
        self.ranks.as_deref().map_or(&[], cast_slice)
    }
}
