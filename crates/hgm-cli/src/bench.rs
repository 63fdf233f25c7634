//! `hgm bench`.

use hgm_graphs::bench::{self, Case, Measurement};
use hgm_graphs::{Model, Need, STREAM_VERSION};
use serde_json::json;

use crate::numbers::{count, duration, grouped};
use crate::text::{self, row};
use crate::{Context, Report, Text};

/// Time every backend on sparse and dense graphs, and check that they agree
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  hgm bench -n 1e4 --dense-nodes 1e4"
)]
pub struct Bench {
    /// Nodes in the sparse cases
    #[arg(short, long, value_name = "N", default_value = "1e6", value_parser = count::<u32>(2000, u32::MAX.into()))]
    nodes: u32,
    /// Nodes in Beta(3, 3), which needs a hardware GPU. Beta(2, 5) has a tenth as many
    #[arg(long, value_name = "N", default_value = "2e5", value_parser = count::<u32>(100, u32::MAX.into()))]
    dense_nodes: u32,
    /// The seed of every case
    #[arg(long, value_name = "S", default_value = "1", value_parser = count::<u64>(0, u64::MAX))]
    seed: u64,
}

impl Bench {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        let mut bench = bench::Bench::open();
        let cases = bench.cases(self.nodes, self.dense_nodes)?;
        let mut results = Vec::new();
        for case in &cases {
            results.extend(
                bench
                    .measure(case, self.seed, &context.progress())?
                    .into_iter()
                    .map(|run| (case, run)),
            );
        }
        let equal = results.iter().all(|(_, run)| run.equal);
        let report = Report::new(text(&bench, &results, equal), self.json(&bench, &results, equal));
        Ok(Report { failure: (!equal).then_some("the backends gave different graphs"), ..report })
    }

    fn json(
        &self,
        bench: &bench::Bench,
        results: &[(&Case, Measurement)],
        equal: bool,
    ) -> serde_json::Value {
        let backends = bench.contenders.iter().map(|contender| {
            let engine = &contender.engine;
            json!({"backend": engine.backend().name(), "device": engine.device(), "start_up_seconds": contender.start_up})
        });
        let results = results.iter().map(|(case, run)| {
            json!({
                "case": case.name,
                "nodes": case.model.nodes(),
                "edges": run.edges,
                "output": output(run),
                "backend": bench.contenders[run.contender].engine.backend().name(),
                "backend_index": run.contender,
                "seconds": run.seconds,
                "plan_seconds": run.plan,
                "device_seconds": run.device,
                "transfer_seconds": run.transfer,
                "edges_per_second": run.edges as f64 / run.seconds,
                "checksum": run.checksum.map(|checksum| format!("{checksum:016x}")),
                "equal": run.equal,
            })
        });
        json!({
            "seed": self.seed,
            "stream_version": STREAM_VERSION,
            "equal": equal,
            "backends": backends.collect::<Vec<_>>(),
            "unusable": bench.unusable,
            "results": results.collect::<Vec<_>>(),
        })
    }
}

fn output(run: &Measurement) -> &'static str {
    if run.need == Need::Edges { "delivered" } else { "counted" }
}

fn text(bench: &bench::Bench, results: &[(&Case, Measurement)], equal: bool) -> Text {
    let label =
        |index: usize| if index == 0 { "cpu".to_owned() } else { format!("gpu{}", index - 1) };
    let mut backends = vec![row!["backend", "device", "start-up"]];
    let contenders = bench.contenders.iter().enumerate();
    backends.extend(
        contenders
            .map(|(index, one)| row![label(index), one.engine.device(), duration(one.start_up)]),
    );

    let part = |seconds: Option<f64>| seconds.map_or("-".to_owned(), duration);
    let mut rows = vec![row![
        "case", "output", "backend", "nodes", "edges", "total", "plan", "device", "transfer",
        "edges/s", "equal"
    ]];
    rows.extend(results.iter().map(|(case, run)| {
        row![
            case.name,
            output(run),
            label(run.contender),
            grouped(case.model.nodes()),
            grouped(run.edges),
            duration(run.seconds),
            duration(run.plan),
            part(run.device),
            part(run.transfer),
            format!("{:.2e}", run.edges as f64 / run.seconds),
            if run.equal { "yes" } else { "NO" },
        ]
    }));
    let unusable: String =
        bench.unusable.iter().map(|reason| format!("not timed: {reason}\n")).collect();
    let verdict = match (bench.contenders.len(), equal) {
        (1, _) => "There is no GPU adapter to compare with.",
        (_, true) => "Every backend gave the same graphs.",
        (_, false) => "The backends gave different graphs.",
    };
    text::table(backends, 2) + unusable + "\n" + text::table(rows, 3) + format!("\n{verdict}\n")
}
