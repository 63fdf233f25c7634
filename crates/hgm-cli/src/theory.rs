//! `hgm theory`.

use std::path::PathBuf;

use hgm_graphs::theory::{self, DegreeLaw};
use hgm_graphs::{Hierarchical, SampleError, figures, io, plot};
use serde_json::json;

use crate::law::{self, LawArgs};
use crate::numbers::{count, real, rounded};
use crate::text::{self, row};
use crate::{Context, Report, Text};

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
    /// Choose β, the high end or the scale so that this is the expected mean degree
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
    /// List the probability of every degree from 0
    #[arg(long)]
    pmf: bool,
    /// Draw the degree distribution, on linear and on logarithmic axes
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    law: LawArgs,
}

impl Theory {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        let model = self.law.model(self.nodes, self.mean_degree)?;
        let theory = theory::Theory::of(&model)?;
        let pmf = match self.pmf {
            true => degree_law(&model, None)?,
            // A chart ends where it could show no more.
            false if context.wants_text() => Some(0.1 / f64::from(self.nodes))
                .filter(|&tail| DegreeLaw::reach(&model, tail) < 2_000_000)
                .map_or(Ok(Vec::new()), |tail| degree_law(&model, Some(tail)))?,
            false => Vec::new(),
        };
        let values = [
            ("mean_degree", theory.mean_degree),
            ("degree_variance", theory.degree_variance),
            ("edges", theory.edges),
            ("wedges", theory.wedges),
            ("triangles", theory.triangles),
            ("four_cycles", theory.four_cycles),
            ("isolated_nodes", theory.isolated_nodes),
        ];
        let mut json = law::model_json(&model);
        values.iter().for_each(|(key, value)| json[key] = json!(value));
        let rows: Vec<_> = values
            .iter()
            .map(|(key, value)| row![key.replace("four_", "4-").replace('_', " "), rounded(*value)])
            .collect();
        let mut text = Text::from(law::describe_model(&model) + "\n\n") + text::list(rows);
        if self.pmf && context.json {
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
            text += text::chart(plot::histogram(["degree", "nodes", ""], &nodes, None));
        }
        let figure_is_slow = DegreeLaw::reach(&model, DRAWN_TAIL) > 2_000_000;
        Report { figure_is_slow, ..Report::new(text, json) }
            .with_figure(move |_| {
                Ok(figures::degrees(None, &[("", &degree_law(&model, Some(DRAWN_TAIL))?)]))
            })
            .plot(self.plot.as_deref(), context)
    }
}

/// The chance of a degree beyond those that a figure shows.
const DRAWN_TAIL: f64 = 1e-7;

/// The probability of every degree, or of all but the largest that together have about `tail`.
fn degree_law(model: &Hierarchical, tail: Option<f64>) -> Result<Vec<f64>, SampleError> {
    let reach = DegreeLaw::reach(model, tail.unwrap_or(1e-20));
    let bytes = f64::from(reach) * if tail.is_some() { 32.0 } else { 100.0 };
    io::room::require_memory(bytes, "the whole degree distribution")?;
    tail.map_or_else(|| DegreeLaw::of(model), |_| DegreeLaw::of_up_to(model, reach))?.into_pmf()
}
