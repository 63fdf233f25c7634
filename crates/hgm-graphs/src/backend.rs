//! Chooses between the CPU and a GPU.

use std::ops::Range;
use std::str::FromStr;

use hgm_core::{Error, Plan, Result, Sampler, simd};
use hgm_cpu::Cpu;

/// Where to sample. The graph is the same everywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// Whichever is expected to finish first, but never a software adapter.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// The best adapter, a software one included. It is an error if there is none.
    Gpu,
}

/// What is wanted of the edges, which decides how much a GPU can save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Their number.
    Count,
    /// Each node's degree.
    Degrees,
    /// The edges themselves, on the host.
    Edges,
}

/// A backend that is ready to sample.
#[derive(Debug)]
pub enum Engine {
    /// The CPU.
    Cpu(Cpu),
    /// An open GPU.
    #[cfg(feature = "gpu")]
    Gpu(Box<hgm_gpu::Gpu>),
}

impl Backend {
    /// `auto`, `cpu` or `gpu`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        }
    }

    /// Opens the backend for `rows` of `plan`. Jobs too short for a GPU to win load no driver.
    pub fn open(self, plan: &Plan, rows: Range<u32>, need: Need) -> Result<Engine> {
        match self {
            Self::Cpu => Ok(Engine::Cpu(Cpu::new())),
            Self::Gpu => gpu::best(),
            Self::Auto => Ok(gpu::if_quicker(plan.work(&rows), rows.len(), need)
                .unwrap_or_else(|| Engine::Cpu(Cpu::new()))),
        }
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found =
            [Self::Auto, Self::Cpu, Self::Gpu].into_iter().find(|backend| backend.name() == name);
        found.ok_or_else(|| Error::parameter("backend", name, "auto, cpu or gpu"))
    }
}

impl Engine {
    /// The sampler.
    pub fn sampler(&self) -> &dyn Sampler {
        match self {
            Self::Cpu(cpu) => cpu,
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => &**gpu,
        }
    }

    /// [`Backend::Cpu`] or [`Backend::Gpu`].
    pub fn backend(&self) -> Backend {
        if matches!(self, Self::Cpu(_)) { Backend::Cpu } else { Backend::Gpu }
    }

    /// The hardware in words, such as `16 threads, AVX2`.
    pub fn device(&self) -> String {
        match self {
            Self::Cpu(cpu) => {
                let threads = rayon::current_num_threads();
                format!(
                    "{threads} thread{}, {}",
                    if threads == 1 { "" } else { "s" },
                    simd::name(cpu.level())
                )
            }
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => format!("{}, {}", gpu.adapter().name, gpu.adapter().kind),
        }
    }
}

#[cfg(feature = "gpu")]
mod gpu {
    use hgm_core::plan::Work;
    use hgm_gpu::{AdapterKind, Gpu, Settings};

    use super::*;

    pub fn best() -> Result<Engine> {
        Ok(Engine::Gpu(Box::new(Gpu::new()?)))
    }

    pub fn if_quicker(work: Work, rows: usize, need: Need) -> Option<Engine> {
        let wins = |kind| {
            gpu_seconds(work, need, kind) + rows as f64 * UPLOAD_PER_ROW
                < cpu_seconds(work, need, rayon::current_num_threads())
        };
        let adapters = wins(AdapterKind::Discrete).then(hgm_gpu::adapters)?;
        let adapter = adapters.into_iter().next().filter(|adapter| wins(adapter.kind))?;
        Some(Engine::Gpu(Box::new(Gpu::open(adapter, Settings::default()).ok()?)))
    }

    // The rates below are rounded from `docs/benchmarks.md`.

    const UPLOAD_PER_ROW: f64 = 1e-8;

    fn cpu_seconds(work: Work, need: Need, threads: usize) -> f64 {
        let tallied = if need == Need::Degrees { work.edges } else { 0.0 };
        (work.sparse_edges * 7e-9 + work.dense_pairs * 0.3e-9 + tallied * 1e-9) / threads as f64
    }

    fn gpu_seconds(work: Work, need: Need, kind: AdapterKind) -> f64 {
        const START_UP: f64 = 0.5;
        // Most cards are slower than the one measured.
        let slowdown = match kind {
            AdapterKind::Discrete => 4.0,
            AdapterKind::Integrated | AdapterKind::Other => 20.0,
            AdapterKind::Software => return f64::INFINITY,
        };
        let sampling = slowdown * (work.sparse_edges / 2.5e10 + work.dense_pairs / 1e12);
        START_UP
            + match need {
                Need::Count => sampling,
                Need::Degrees => sampling + slowdown * work.edges / 2e10,
                Need::Edges => 2.0 * sampling + work.edges / 4e9,
            }
    }

    #[cfg(test)]
    #[test]
    fn only_long_jobs_on_real_hardware_go_to_a_gpu() {
        let wins = |edges, need, kind| {
            let work = Work { edges, sparse_edges: edges, dense_pairs: 0.0 };
            gpu_seconds(work, need, kind) < cpu_seconds(work, need, 8)
        };
        for need in [Need::Count, Need::Degrees, Need::Edges] {
            assert!(!wins(8e6, need, AdapterKind::Discrete));
            assert!(wins(1e11, need, AdapterKind::Discrete));
            assert!(!wins(1e15, need, AdapterKind::Software));
        }
    }
}

#[cfg(not(feature = "gpu"))]
mod gpu {
    use super::*;

    pub fn best() -> Result<Engine> {
        Err(Error::Device("this build leaves out the `gpu` feature".to_owned()))
    }

    pub fn if_quicker(_: hgm_core::plan::Work, _: usize, _: Need) -> Option<Engine> {
        None
    }
}
