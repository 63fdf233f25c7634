//! `hgm check`.

use std::path::PathBuf;

use hgm_graphs::fitted::{Fitted, require_undirected};
use hgm_graphs::{SampleError, figures, infer};
use serde_json::{Value, json};

use crate::input::InputArgs;
use crate::numbers::{count, rounded};
use crate::text::{self, row};
use crate::{Context, Report, Text, fit, law, output};

/// Test whether a model fits a network
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  hgm sample -n 200 --alpha 2 --beta 10 -o - | hgm check -"
)]
pub struct Check {
    /// The files to read as one graph. - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What the replicates keep: the fitted model, or exactly the network's degrees [default: fit]
    #[arg(long, value_name = "NULL", value_parser = ["fit", "degrees"])]
    null: Option<String>,
    /// The graphs to sample from the fit [default: 999, and fewer for large networks]
    #[arg(long, value_name = "R", value_parser = count::<u32>(19, 1_000_000))]
    replicates: Option<u32>,
    /// Fixes the replicates [default: drawn, and reported]
    #[arg(long, value_name = "S", value_parser = count::<u64>(0, u64::MAX))]
    seed: Option<u64>,
    /// Draw each statistic against its replicates
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    model: fit::ModelArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Check {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        self.plot.as_deref().map(output::check_plot).transpose()?;
        let keeps_degrees = self.null.as_deref() == Some("degrees");
        if keeps_degrees && self.model.is_given() {
            return Err(SampleError::parameter(
                "null",
                "degrees",
                "fit, with the flags of a model",
            )
            .into());
        }
        self.model.check()?;
        let network = self.input.read(&self.files, context)?;
        let seed = self.seed.map_or_else(hgm_graphs::random_seed, Ok)?;
        let (check, Null { words, json: source, notes }) = if keeps_degrees {
            require_undirected(&network)?;
            let check = infer::Check::of_degrees(
                &network.graph,
                self.replicates,
                seed,
                &context.progress(),
            )?;
            let words = "the same degrees, by edge swaps".to_owned();
            (check, Null { words, json: json!({"model": "degrees"}), notes: Vec::new() })
        } else {
            let fitted = self.model.fit(&network, &self.input, seed, context)?;
            let check = fitted.check(&network, self.replicates, seed, &context.progress())?;
            (check, Null::of(&fitted, self.model.estimates_labels())?)
        };

        let mut rows = vec![row!["", "observed", "null mean", "null sd", "p"]];
        rows.extend(check.statistics.iter().map(|one| {
            row![
                one.name.replace("four_", "4-").replace('_', " "),
                rounded(one.observed),
                rounded(one.mean),
                rounded(one.sd),
                format!("{:.3}", one.p_value)
            ]
        }));
        let verdict = if check.p_value <= 0.05 {
            "the model does not fit"
        } else {
            "no sign that the model does not fit"
        };
        let title = format!("{} full replicates of {words}, seed {seed}\n\n", check.replicates);
        let mut text = Text::from(title) + text::table(rows, 1) + "\n";
        text += format!(
            "Overall p = {:.3}: {verdict}.\nThe p-values {}can't be below 1/{}.\n",
            check.p_value,
            if keeps_degrees { "" } else { "allow for the fitted parameters, and " },
            check.replicates + 1
        );
        text += check.graphlet.map_or(
            if self.model.has_blocks() {
                ""
            } else {
                "The graphlet test for communities needs a 4-cycle.\n"
            }
            .to_owned(),
            |test| {
                format!(
                    "Graphlet test for communities: z = {:.2}, p = {} ({:.3} by the replicates).\n",
                    test.z,
                    rounded(test.p_value),
                    test.bootstrap_p_value
                )
            },
        );
        text.extend(notes.iter().map(|note| format!("{note}\n")));

        let statistics = check.statistics.iter().map(|one| json!({"name": one.name, "observed": one.observed, "mean": one.mean, "sd": one.sd, "p_value": one.p_value}));
        let json = json!({
            "p_value": check.p_value,
            "statistics": statistics.collect::<Vec<_>>(),
            "graphlet": check.graphlet.map(|test| json!({"z": test.z, "p_value": test.p_value, "bootstrap_p_value": test.bootstrap_p_value})),
            "method": "full replicates",
            "replicates": check.replicates,
            "seed": seed,
            "null": source,
            "notes": notes,
        });
        let report = Report::new(text, json).with_figure(move |_| Ok(figures::check(&check)));
        report.plot(self.plot.as_deref(), context)
    }
}

/// What the replicates were sampled from.
struct Null {
    words: String,
    json: Value,
    notes: Vec<String>,
}

impl Null {
    fn of(fitted: &Fitted, estimates_labels: bool) -> Result<Self, SampleError> {
        Ok(match fitted {
            Fitted::Hierarchical(fits) => {
                let (model, notes) = (fits[0].model()?, fit::report::notes(&fits[0]));
                Self { words: law::describe_model(&model), json: law::model_json(&model), notes }
            }
            Fitted::ErdosRenyi(fit) => {
                let (nodes, p) = (fit.standing().nodes, fit.standing().density().unwrap_or(0.0));
                Self {
                    words: law::describe_erdos_renyi(nodes, p),
                    json: json!({"model": "er", "nodes": nodes, "probability": p}),
                    notes: fit::report::unseen_notes(fit, true),
                }
            }
            Fitted::Blocks(fit, labels) => {
                let note = "The blocks were estimated from this network, and the test takes them as known.";
                Self {
                    words: format!("the {} with {} blocks", fit.kind, labels.len()),
                    json: json!({"model": fit.kind.name(), "nodes": fit.labels.len(), "blocks": labels.len()}),
                    notes: Vec::from_iter(estimates_labels.then(|| note.to_owned())),
                }
            }
        })
    }
}
