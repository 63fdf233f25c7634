//! `hgm devices`.

use hgm_graphs::{Cpu, Engine, gpu, simd};
use serde_json::json;

use crate::Report;
use crate::text::{self, row};

/// List the CPU and the GPU adapters, best first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hgm devices")]
pub struct Devices {}

impl Devices {
    pub fn run(&self) -> Report {
        let (cpu, adapters) = (Cpu::new(), gpu::adapters());
        let mut rows = vec![
            row!["backend", "device", "kind", "API", "driver"],
            row!["cpu", Engine::Cpu(cpu).device()],
        ];
        rows.extend(
            adapters.iter().map(|gpu| row!["gpu", gpu.name, gpu.kind, gpu.api, gpu.driver]),
        );
        let mut text = text::table(rows, 5);
        if adapters.is_empty() {
            text += "\nNo GPU adapter: that needs a Vulkan, Metal or DirectX 12 driver.\n";
        }
        let describe = |gpu: &gpu::Adapter| json!({"name": gpu.name, "kind": gpu.kind.to_string(), "api": gpu.api, "driver": gpu.driver});
        let json = json!({
            "cpu": {"threads": rayon::current_num_threads(), "simd": simd::name(cpu.level())},
            "adapters": adapters.iter().map(describe).collect::<Vec<_>>(),
        });
        Report::new(text, json)
    }
}
