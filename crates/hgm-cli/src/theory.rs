//! `hgm theory`.

use std::path::PathBuf;

use hgm_graphs::theory::{self, DegreeLaw};
use hgm_graphs::{Hierarchical, Model, SampleError, figures, io, plot};
use serde_json::json;

use crate::numbers::{count, grouped, real, rounded};
use crate::table::{self, row};
use crate::{Common, Report, output};

/// The law of θ.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("density").args(["beta", "mean_degree"]).required(true))]
pub struct LawArgs {
    /// Each node draws θ from Beta(α, β)
    #[arg(long, value_name = "A", allow_hyphen_values = true, value_parser = real)]
    alpha: f64,
    /// A larger β gives a sparser graph
    #[arg(long, value_name = "B", allow_hyphen_values = true, value_parser = real)]
    beta: Option<f64>,
    /// Choose β so that this is the expected mean degree
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
}

impl LawArgs {
    pub fn model(&self, nodes: u32) -> Result<Hierarchical, SampleError> {
        match self.beta {
            Some(beta) => Hierarchical::new(nodes, self.alpha, beta),
            None => Hierarchical::with_mean_degree(
                nodes,
                self.alpha,
                self.mean_degree.unwrap_or(f64::NAN),
            ),
        }
    }
}

pub fn describe(model: &Hierarchical) -> String {
    format!(
        "{} nodes, θ ~ Beta({}, {})",
        grouped(model.nodes()),
        rounded(model.law().alpha()),
        rounded(model.law().beta())
    )
}

/// Give the model's exact degree law and expected counts
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  hgm theory -n 100 --alpha 1 --beta 5 --plot degrees.svg"
)]
pub struct Theory {
    /// The number of nodes
    #[arg(short, long, value_name = "N", value_parser = count::<u32>(1, u32::MAX.into()))]
    nodes: u32,
    #[command(flatten)]
    law: LawArgs,
    /// List the probability of every degree from 0
    #[arg(long)]
    pmf: bool,
    /// Draw the degree distribution, on linear and on logarithmic axes
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

impl Theory {
    pub fn run(&self, common: &Common) -> anyhow::Result<()> {
        let model = self.law.model(self.nodes)?;
        let theory = theory::Theory::of(&model)?;
        let reach = (theory.mean_degree + 50.0 * theory.degree_variance.sqrt())
            .min(f64::from(self.nodes) * model.law().mean());
        let mut pmf = Vec::new();
        if self.pmf || self.plot.is_some() || (!common.json && reach < 2e6) {
            io::room::require_memory(
                reach * if self.pmf { 100.0 } else { 16.0 },
                "the whole degree distribution",
            )?;
            pmf = DegreeLaw::of(&model)?.into_pmf();
        }
        let values = [
            ("mean_degree", theory.mean_degree),
            ("degree_variance", theory.degree_variance),
            ("edges", theory.edges),
            ("wedges", theory.wedges),
            ("triangles", theory.triangles),
            ("four_cycles", theory.four_cycles),
            ("isolated_nodes", theory.isolated_nodes),
        ];
        let mut json =
            json!({"nodes": self.nodes, "alpha": model.law().alpha(), "beta": model.law().beta()});
        values.iter().for_each(|(key, value)| json[key] = json!(value));
        let rows: Vec<_> = values
            .iter()
            .map(|(key, value)| row![key.replace("four_", "4-").replace('_', " "), rounded(*value)])
            .collect();
        let mut text = format!("{}\n\n{}", describe(&model), table::render(&rows, 1));
        if self.pmf && common.json {
            json["pmf"] = json!(pmf);
            // Probabilities below the least float are listed too, unless that would be millions.
            if let Some(list) = json["pmf"].as_array_mut().filter(|_| self.nodes <= 10_000) {
                list.resize(self.nodes as usize, json!(0.0));
            }
        } else if self.pmf {
            text += "\ndegree\tprobability\n";
            text.extend(
                pmf.iter().enumerate().map(|(degree, chance)| format!("{degree}\t{chance:e}\n")),
            );
        } else if !pmf.is_empty() {
            let (mut nodes, mut tail): (Vec<_>, f64) =
                (pmf.iter().map(|chance| chance * f64::from(self.nodes)).collect(), 0.0);
            while nodes
                .pop_if(|last| {
                    tail += *last;
                    tail < 0.3
                })
                .is_some()
            {}
            text += &format!("\n{}", plot::histogram(["degree", "nodes", ""], &nodes, None));
        }
        output::present(common, &Report { text, json }, self.plot.as_deref(), || {
            Ok(figures::degrees(None, &[("", &pmf)]))
        })
    }
}
