//! Criterion benchmarks of sampling. Every time includes drawing θ.

use criterion::{Criterion, SamplingMode, Throughput};
use hgm_graphs::io::Format;
use hgm_graphs::{
    Backend, Cpu, GraphOutput, Hierarchical, Job, Model, Need, Sampler, Weights, simd,
};

fn cases() -> Vec<(&'static str, Box<dyn Model>)> {
    let beta = |nodes, alpha, beta| Box::new(Hierarchical::new(nodes, alpha, beta).unwrap());
    // Evenly spaced quantiles of a Pareto law with exponent 2.1, in a scrambled order.
    let quantile = |node: u64| ((node * 618_033 % 1_000_000) as f32 + 0.5) / 1e6;
    let pareto = (0..1_000_000).map(|node| 5e-4 * quantile(node).powf(-1.0 / 1.1)).collect();
    vec![
        ("100 nodes", beta(100, 2.0, 5.0)),
        ("degree 16", beta(1_000_000, 2.0, 498.0)),
        ("degree 100", beta(1_000_000, 2.0, 198.0)),
        ("dense", beta(20_000, 2.0, 5.0)),
        ("small alpha", beta(1_000_000, 0.01, 2.5)),
        ("clipped hubs", Box::new(Weights::new(pareto).unwrap())),
    ]
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, model) in cases() {
        let plan = || model.plan(1, &()).unwrap();
        let mut group = criterion.benchmark_group(name);
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(model.expected_edges() as u64));
        group.bench_function("plan", |bencher| bencher.iter(plan));
        group.bench_function("csr", |bencher| {
            bencher.iter_with_large_drop(|| Cpu::new().graph(&plan(), &()).unwrap())
        });
        group.bench_function("degrees", |bencher| {
            bencher.iter(|| Cpu::new().degrees(&plan(), &()).unwrap())
        });
        let rows = || 0..model.nodes();
        for format in [Format::Tsv, Format::Bin] {
            let mut job = Job::new(&*model, 1);
            (job.backend, job.output) = (Backend::Cpu, GraphOutput::to("/dev/null"));
            job.output.format = Some(format);
            group.bench_function(format.name(), |bencher| bencher.iter(|| job.run(&()).unwrap()));
        }
        for level in simd::levels() {
            let cpu = Cpu::new().with_level(level);
            group.bench_function(format!("count/{}", simd::name(level)), |bencher| {
                bencher.iter(|| cpu.count(&plan(), rows(), &()).unwrap())
            });
        }
        if let Ok(gpu) = Backend::Gpu.open(&plan(), rows(), Need::Count) {
            group.bench_function(format!("count/{}", gpu.device()), |bencher| {
                bencher.iter(|| gpu.sampler().count(&plan(), rows(), &()).unwrap())
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
