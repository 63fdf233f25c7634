//! An open device, whose every failure becomes an error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use hgm_core::memory::Bytes;
use hgm_core::{Error, Result};
use rayon::prelude::*;
use wgpu::{Buffer, BufferUsages, Features};

use crate::Adapter;

/// Limits below the adapter's own. None changes the graph.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The most bytes to put in one storage binding.
    pub binding_bytes: u64,
    /// About the most edges in one batch.
    pub batch_edges: u32,
    /// The most workgroups along one side of a dispatch.
    pub dispatch_side: u32,
    /// Whether to use 64-bit integers where the device has them.
    pub wide_integers: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            binding_bytes: 1 << 30,
            batch_edges: 1 << 30,
            dispatch_side: u32::MAX,
            wide_integers: true,
        }
    }
}

/// Where a GPU's time went. The host and the device work at once, so the parts overlap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings {
    /// Compiling shaders, which happens once for each kind of job.
    pub compile: Duration,
    /// Running shaders, by the device's clock. Zero if it has none.
    pub device: Duration,
    /// Staging uploads, by the host's clock, and copying results back, by the device's.
    pub transfer: Duration,
}

#[derive(Debug)]
pub(crate) struct Device {
    pub handle: wgpu::Device,
    pub queue: wgpu::Queue,
    /// What the adapter allows of the caller's settings. `binding_bytes` is a power of two.
    pub settings: Settings,
    pub timings: Timings,
    /// The rounds of the loop that detects truncation.
    pub guard_rounds: u32,
    /// The first thing that went wrong.
    failure: Arc<OnceLock<String>>,
}

impl Device {
    pub fn open(adapter: &Adapter, wanted: Settings) -> Result<Self> {
        let limits = adapter.handle.limits();
        let mut features =
            adapter.handle.features() & (Features::SHADER_INT64 | Features::TIMESTAMP_QUERY);
        if !wanted.wide_integers {
            features.remove(Features::SHADER_INT64);
        }
        let largest = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let settings = Settings {
            binding_bytes: 1 << wanted.binding_bytes.clamp(1 << 10, 1 << 31).min(largest).ilog2(),
            batch_edges: wanted.batch_edges.clamp(1, 1 << 30),
            dispatch_side: wanted
                .dispatch_side
                .clamp(1, limits.max_compute_workgroups_per_dimension.max(1)),
            wide_integers: features.contains(Features::SHADER_INT64),
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: features,
            required_limits: limits,
            ..Default::default()
        };
        let (handle, queue) = pollster::block_on(adapter.handle.request_device(&descriptor))
            .map_err(|error| Error::Device(format!("could not open {}: {error}", adapter.name)))?;

        // By default these panic, or leave rejected work to read back as zeros.
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        handle.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let _ = on_error.set(match error {
                wgpu::Error::OutOfMemory { .. } => "the device is out of memory".to_owned(),
                error => error.to_string(),
            });
        }));
        handle.set_device_lost_callback(move |reason, message| {
            let _ = on_loss
                .set(format!("the device was lost ({reason:?}) {message}").trim_end().to_owned());
        });
        Ok(Self { handle, queue, settings, timings: Timings::default(), guard_rounds: 2, failure })
    }

    /// The first failure so far.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |message| Err(Error::Device(message.clone())))
    }

    /// Records a failure, and returns the first: later ones usually follow from it.
    pub fn fail(&self, message: impl Into<String>) -> Error {
        // A loss is reported only once the work in flight has ended.
        let wait =
            wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_secs(5)) };
        let _ = catch_unwind(AssertUnwindSafe(|| self.handle.poll(wait)));
        Error::Device(self.failure.get_or_init(|| message.into()).clone())
    }

    /// Sends the queued writes, and then `commands`, to the device.
    pub fn submit(&self, commands: Option<wgpu::CommandEncoder>) -> Result<wgpu::SubmissionIndex> {
        let submission = self.queue.submit(commands.map(wgpu::CommandEncoder::finish));
        self.check()?;
        submission.ok_or_else(|| self.fail("the device refused its work"))
    }

    /// Waits for a submission.
    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // wgpu panics if the device is lost during the wait.
        match catch_unwind(AssertUnwindSafe(|| self.handle.poll(wait))) {
            Ok(Ok(_)) => self.check(),
            Ok(Err(error)) => Err(self.fail(error.to_string())),
            Err(_) => Err(self.fail("the device was lost")),
        }
    }

    pub fn take_timings(&mut self) -> Timings {
        std::mem::take(&mut self.timings)
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> Result<Buffer> {
        let buffer = self.handle.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        self.check().map_err(|error| match error {
            Error::Device(cause) => {
                Error::Device(format!("could not allocate {}: {cause}", Bytes(size as f64)))
            }
            other => other,
        })?;
        Ok(buffer)
    }

    /// Queues a write of `parts`, end to end.
    pub fn write(&mut self, buffer: &Buffer, offset: u64, parts: &[&[u8]]) -> Result<()> {
        let start = Instant::now();
        let size = parts.iter().map(|part| part.len() as u64).sum();
        let Some(size) = wgpu::BufferSize::new(size) else { return Ok(()) };
        let mut view = self
            .queue
            .write_buffer_with(buffer, offset, size)
            .ok_or_else(|| self.fail("an upload was refused"))?;
        let (mut rest, mut copies) = (view.slice(..), Vec::new());
        for chunk in parts.iter().flat_map(|part| part.chunks(1 << 19)) {
            let to;
            (to, rest) = rest.split_at(chunk.len());
            copies.push((to, chunk));
        }
        let at_least = if size.get() < 1 << 20 { usize::MAX } else { 1 };
        copies
            .into_par_iter()
            .with_min_len(at_least)
            .for_each(|(mut to, chunk)| to.copy_from_slice(chunk));
        drop(view);
        self.timings.transfer += start.elapsed();
        self.check()
    }

    /// Copies a buffer to the host, once all queued work is done.
    pub fn read(&mut self, buffer: &Buffer, to: &mut [u8]) -> Result<()> {
        const STEP: usize = 1 << 26;
        let start = Instant::now();
        let on_host = self
            .buffer(to.len().min(STEP) as u64, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        for (index, to) in to.chunks_mut(STEP).enumerate() {
            let (mut encoder, size) =
                (self.handle.create_command_encoder(&Default::default()), to.len() as u64);
            encoder.copy_buffer_to_buffer(buffer, (index * STEP) as u64, &on_host, 0, size);
            encoder.map_buffer_on_submit(&on_host, wgpu::MapMode::Read, ..size, |_| {});
            self.wait(self.submit(Some(encoder))?)?;
            to.copy_from_slice(&self.view(&on_host, size)?);
            on_host.unmap();
        }
        self.timings.transfer += start.elapsed();
        Ok(())
    }

    /// The start of a buffer whose mapping has been waited for.
    pub fn view(&self, buffer: &Buffer, size: u64) -> Result<wgpu::BufferView> {
        buffer
            .get_mapped_range(..size)
            .map_err(|error| self.fail(format!("a result could not be read: {error}")))
    }
}

/// A buffer that is kept from batch to batch, and replaced when it is too small.
#[derive(Debug, Default)]
pub(crate) struct Reused(Option<Buffer>);

impl Reused {
    /// A buffer of at least `size` bytes, which must fit a binding.
    pub fn at_least(&mut self, device: &Device, size: u64, usage: BufferUsages) -> Result<Buffer> {
        match &self.0 {
            Some(buffer) if buffer.size() >= size => Ok(buffer.clone()),
            _ => {
                let roomy = (size + size / 4).max(1 << 10).next_multiple_of(256);
                let buffer = device.buffer(roomy.min(device.settings.binding_bytes), usage)?;
                Ok(self.0.insert(buffer).clone())
            }
        }
    }
}
