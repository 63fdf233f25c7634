//! Times every backend on the same graphs, and checks that they agree.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use hgm_core::{Hierarchical, Model, Monitor, Result, Rows, Sink};
use hgm_cpu::Cpu;
use hgm_gpu::{AdapterKind, Gpu, Settings};

use crate::{Backend, Engine, Need};

/// Every backend of this machine, open.
#[derive(Debug)]
pub struct Bench {
    /// The CPU, then each adapter.
    pub contenders: Vec<Contender>,
    /// The adapters that could not be opened, and why.
    pub unusable: Vec<String>,
}

/// One backend.
#[derive(Debug)]
pub struct Contender {
    /// The backend.
    pub engine: Engine,
    /// Seconds to load the drivers and open the device, and to compile the shaders used so far.
    pub start_up: f64,
}

/// One graph to time.
#[derive(Clone, Debug)]
pub struct Case {
    /// What it is, in words.
    pub name: String,
    /// Its model.
    pub model: Hierarchical,
}

/// The best of a few runs of one backend on one case.
#[derive(Clone, Debug)]
pub struct Measurement {
    /// The index in [`Bench::contenders`].
    pub contender: usize,
    /// Whether the edges were only counted, or delivered to the host and read there.
    pub need: Need,
    /// The edges.
    pub edges: u64,
    /// A hash of the edges and their order, if they were delivered.
    pub checksum: Option<u64>,
    /// Whether the count and the checksum are the CPU's.
    pub equal: bool,
    /// Seconds in all, start-up aside.
    pub seconds: f64,
    /// The seconds spent drawing θ and building the tables.
    pub plan: f64,
    /// The seconds spent in shaders, on a GPU that has a clock.
    pub device: Option<f64>,
    /// The seconds spent moving data to and from a GPU.
    pub transfer: Option<f64>,
}

impl Bench {
    /// Opens the CPU and every adapter.
    pub fn open() -> Self {
        let start = Instant::now();
        let adapters = hgm_gpu::adapters();
        let drivers = start.elapsed().as_secs_f64();
        let mut bench = Self {
            contenders: vec![Contender { engine: Engine::Cpu(Cpu::new()), start_up: 0.0 }],
            unusable: Vec::new(),
        };
        for adapter in adapters {
            let start = Instant::now();
            match Gpu::open(adapter, Settings::default()) {
                Ok(gpu) => {
                    let start_up = drivers + start.elapsed().as_secs_f64();
                    bench
                        .contenders
                        .push(Contender { engine: Engine::Gpu(Box::new(gpu)), start_up });
                }
                Err(error) => bench.unusable.push(error.to_string()),
            }
        }
        bench
    }

    /// Sparse cases on `nodes` nodes and dense ones on `dense_nodes`. The largest two are left
    /// out on a machine without a hardware GPU, where they would take minutes.
    pub fn cases(&self, nodes: u32, dense_nodes: u32) -> Result<Vec<Case>> {
        let is_hardware = |contender: &Contender| matches!(&contender.engine, Engine::Gpu(gpu) if gpu.adapter().kind != AdapterKind::Software);
        let sparse = |name: &str, alpha, degree| -> Result<Case> {
            Ok(Case {
                name: format!("degree {degree}{name}"),
                model: Hierarchical::with_mean_degree(nodes, alpha, degree)?,
            })
        };
        let dense = |nodes, alpha, beta| -> Result<Case> {
            Ok(Case {
                name: format!("Beta({alpha}, {beta})"),
                model: Hierarchical::new(nodes, alpha, beta)?,
            })
        };
        let mut cases = vec![
            sparse("", 2.0, 16.0)?,
            sparse(", hubs", 0.02, 16.0)?,
            sparse("", 2.0, 100.0)?,
            dense(dense_nodes / 10, 2.0, 5.0)?,
        ];
        if self.contenders.iter().any(is_hardware) {
            cases.extend([sparse("", 2.0, 1000.0)?, dense(dense_nodes, 3.0, 3.0)?]);
        }
        Ok(cases)
    }

    /// Times every backend on `case`, first counting its edges and then delivering them.
    pub fn measure(
        &mut self,
        case: &Case,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Measurement>> {
        crate::io::room::require_memory(crate::plan_memory(case.model.nodes()), &case.name)?;
        let mut all: Vec<Measurement> = Vec::new();
        for need in [Need::Count, Need::Edges] {
            for (index, contender) in self.contenders.iter_mut().enumerate() {
                let start = Instant::now();
                let mut runs = Vec::new();
                while runs.is_empty() || (runs.len() < 5 && start.elapsed().as_secs_f64() < 1.5) {
                    runs.push(contender.run(index, &case.model, seed, need, monitor)?);
                }
                let is_cpu = |run: &&Measurement| run.contender == 0 && run.need == need;
                let (edges, checksum) = (
                    all.first().unwrap_or(&runs[0]).edges,
                    all.iter().find(is_cpu).unwrap_or(&runs[0]).checksum,
                );
                let equal = runs.iter().all(|run| (run.edges, run.checksum) == (edges, checksum));
                let best = runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
                all.extend(best.map(|best| Measurement { equal, ..best }));
            }
        }
        Ok(all)
    }
}

impl Contender {
    fn run(
        &mut self,
        contender: usize,
        model: &Hierarchical,
        seed: u64,
        need: Need,
        monitor: &dyn Monitor,
    ) -> Result<Measurement> {
        let start = Instant::now();
        let plan = model.plan(seed, monitor)?;
        let planned = start.elapsed().as_secs_f64();
        let (sampler, sink) = (self.engine.sampler(), Checksum::default());
        let edges = match need {
            Need::Edges => sampler.sample(&plan, plan.rows(), &sink, monitor)?,
            _ => sampler.count(&plan, plan.rows(), monitor)?,
        };
        let seconds = start.elapsed().as_secs_f64();
        let timings = match &self.engine {
            Engine::Gpu(gpu) => gpu.take_timings(),
            Engine::Cpu(_) => Default::default(),
        };
        self.start_up += timings.compile.as_secs_f64();
        Ok(Measurement {
            contender,
            need,
            edges,
            checksum: (need == Need::Edges).then(|| sink.0.into_inner()),
            equal: true,
            seconds: seconds - timings.compile.as_secs_f64(),
            plan: planned,
            device: Some(timings.device.as_secs_f64()).filter(|&seconds| seconds > 0.0),
            transfer: (self.engine.backend() == Backend::Gpu)
                .then_some(timings.transfer.as_secs_f64()),
        })
    }
}

/// Reads every edge. The sum does not depend on how the rows were cut into blocks.
#[derive(Default)]
struct Checksum(AtomicU64);

impl Sink for Checksum {
    fn accept(&self, rows: Rows<'_>, _: &mut Vec<u8>) -> Result<()> {
        let row_hash = |(row, columns): (u32, &[u32])| {
            let term = |(place, &column): (usize, &u32)| {
                u64::from(column + 1) * u64::from((place as u32) << 1 | 1)
            };
            let sum = columns.iter().enumerate().map(term).fold(0, u64::wrapping_add);
            let mixed = (sum ^ u64::from(row) << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            mixed ^ mixed >> 29
        };
        self.0.fetch_add(rows.iter().map(row_hash).fold(0, u64::wrapping_add), Relaxed);
        Ok(())
    }
}
