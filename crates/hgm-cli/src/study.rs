//! `hgm study`.

use std::path::PathBuf;

use hgm_graphs::infer::{self, Outcome, Performance};
use hgm_graphs::{Model, Monitor, figures, io};
use serde_json::json;

use crate::numbers::{count, grouped, real, rounded};
use crate::text::{self, row};
use crate::{Context, Report, Text, output};

/// Measure the estimators' bias, error, skew and coverage by simulation
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  hgm study -n 100,400 --alpha 2 --beta 5 --replicates 200 --plot study.svg"
)]
pub struct Study {
    /// The number of nodes, or several with commas between them
    #[arg(short, long, value_name = "N", required = true, value_delimiter = ',', value_parser = count::<u32>(3, u32::MAX.into()))]
    nodes: Vec<u32>,
    /// Each node draws θ from Beta(α, β)
    #[arg(long, value_name = "A", allow_hyphen_values = true, value_parser = real)]
    alpha: f64,
    /// A larger β gives a sparser graph
    #[arg(long, value_name = "B", required_unless_present = "mean_degree", allow_hyphen_values = true, value_parser = real)]
    beta: Option<f64>,
    /// Choose β so that this is the expected mean degree
    #[arg(long, value_name = "D", conflicts_with = "beta", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
    /// The graphs to sample at each size
    #[arg(long, value_name = "R", default_value = "1000", value_parser = count::<u32>(2, 10_000_000))]
    replicates: u32,
    /// Study the EM too, which takes far longer
    #[arg(long)]
    em: bool,
    /// Fixes the replicates [default: drawn, and reported]
    #[arg(long, value_name = "S", value_parser = count::<u64>(0, u64::MAX))]
    seed: Option<u64>,
    /// Draw histograms of the estimates, and how their errors fall with the size
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

impl Study {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        self.plot.as_deref().map(output::check_plot).transpose()?;
        let models = self
            .nodes
            .iter()
            .map(|&nodes| match self.mean_degree {
                Some(degree) => {
                    hgm_graphs::Hierarchical::with_mean_degree(nodes, self.alpha, degree)
                }
                None => {
                    hgm_graphs::Hierarchical::new(nodes, self.alpha, self.beta.unwrap_or(f64::NAN))
                }
            })
            .collect::<Result<Vec<_>, _>>()?;
        for model in &models {
            let graphs = if self.em {
                12.0 * model.expected_edges() * rayon::current_num_threads() as f64
            } else {
                0.0
            };
            io::room::require_memory(
                30.0 * f64::from(model.nodes()) + graphs,
                &format!("a study of {} nodes", model.nodes()),
            )?;
        }
        let (seed, progress) =
            (self.seed.map_or_else(hgm_graphs::random_seed, Ok)?, context.progress());
        progress.begin(
            self.nodes.iter().map(|&nodes| f64::from(nodes) * f64::from(self.replicates)).sum(),
        );
        let studies = models
            .into_iter()
            .map(|model| infer::Study::run(model, self.replicates, self.em, seed, &progress))
            .collect::<Result<Vec<_>, _>>()?;
        drop(progress);

        let mut text =
            Text::from(format!("{} replicates, seed {seed}\n", grouped(self.replicates)));
        let mut sizes = Vec::new();
        for study in &studies {
            let mut rows = vec![row![
                "",
                "",
                "mean",
                "bias",
                "RMSE",
                "skew",
                "RMSE of ln",
                "skew of ln",
                "coverage",
                "failed"
            ]];
            rows.extend(study.outcomes.iter().flat_map(outcome_rows));
            text += format!("\n{}\n", crate::law::describe_model(&study.model));
            text += text::table(rows, 2);
            let mut size = json!({"nodes": study.model.nodes(), "alpha": study.law.alpha(), "beta": study.law.beta()});
            for outcome in &study.outcomes {
                let [alpha, beta] = [0, 1]
                    .map(|index| outcome.performance.map(|both| performance_json(both[index])));
                size[outcome.estimator.name()] =
                    json!({"alpha": alpha, "beta": beta, "failure_rate": outcome.failure_rate});
            }
            sizes.push(size);
        }
        let json = json!({"replicates": self.replicates, "seed": seed, "studies": sizes});
        let report = Report::new(text, json).with_figure(move |_| Ok(figures::study(&studies)));
        report.plot(self.plot.as_deref(), context)
    }
}

fn outcome_rows(outcome: &Outcome) -> [Vec<String>; 2] {
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    [(0, "α"), (1, "β")].map(|(index, parameter)| {
        let cells = outcome.performance.map_or(vec!["-".to_owned(); 7], |both| {
            let of = both[index];
            row![
                rounded(of.mean),
                rounded(of.bias),
                rounded(of.rmse),
                format!("{:.2}", of.skew),
                rounded(of.log_rmse),
                format!("{:.2}", of.log_skew),
                percent(of.coverage)
            ]
        });
        [row![outcome.estimator.name(), parameter], cells, row![percent(outcome.failure_rate)]]
            .concat()
    })
}

fn performance_json(of: Performance) -> serde_json::Value {
    json!({"mean": of.mean, "bias": of.bias, "rmse": of.rmse, "skew": of.skew, "log_bias": of.log_bias, "log_rmse": of.log_rmse, "log_skew": of.log_skew, "coverage": of.coverage})
}
