//! `hgm compare`.

use std::path::PathBuf;

use hgm_graphs::fitted::degrees_of;
use hgm_graphs::infer::Comparison;
use hgm_graphs::infer::Fit;
use hgm_graphs::plot::Figure;
use hgm_graphs::{SampleError, figures};
use serde_json::json;

use crate::fit::report::{estimate_json, estimate_row, heading, notes};
use crate::input::InputArgs;
use crate::numbers::{count, rounded};
use crate::text::{self, row};
use crate::{Context, Report};

/// Test whether two networks, of any sizes, share α and β
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hgm sample -n 300 --alpha 2 --beta 9 -o a.tsv\n  hgm sample -n 900 --alpha 2 --beta 9 -o - | hgm compare a.tsv -"
)]
pub struct Compare {
    /// The first network
    #[arg(value_name = "A")]
    first: PathBuf,
    /// The second network
    #[arg(value_name = "B")]
    second: PathBuf,
    /// Each network's node count, where they differ and the files do not state them
    #[arg(long, value_name = "N,N", value_delimiter = ',', conflicts_with = "node_count", value_parser = count::<u32>(0, u32::MAX.into()))]
    node_counts: Vec<u32>,
    /// Draw each network's observed and fitted degrees
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

impl Compare {
    pub fn run(mut self, context: &Context) -> anyhow::Result<Report> {
        if ![0, 2].contains(&self.node_counts.len()) {
            return Err(SampleError::parameter(
                "node_counts",
                format!("{:?}", self.node_counts),
                "two counts, such as 300,900",
            )
            .into());
        }
        let (mut fits, mut rows, mut remarks, mut networks) =
            (Vec::new(), vec![heading()], String::new(), Vec::new());
        for (index, path) in [&self.first, &self.second].into_iter().enumerate() {
            self.input.node_count = self.node_counts.get(index).copied().or(self.input.node_count);
            let network = self.input.read(std::slice::from_ref(path), context)?;
            let (fit, name) =
                (Fit::of(degrees_of(&network)?, &context.progress())?, path.display().to_string());
            let misfits: Vec<_> = fit
                .misfits(Some(&network.graph), &context.progress())?
                .iter()
                .map(ToString::to_string)
                .collect();
            let warning = (!misfits.is_empty()).then(|| {
                format!("The test assumes the model, which does not fit: {}.", misfits.join("; "))
            });
            remarks.extend(
                notes(&fit).into_iter().chain(warning).map(|note| format!("{name}: {note}\n")),
            );
            let estimate = fit.standing().likelihood.ok();
            rows.push(estimate_row(&name, estimate));
            networks.push(json!({"nodes": fit.nodes, "likelihood": estimate_json(estimate), "misfits": misfits, "notes": notes(&fit)}));
            fits.push(fit);
        }
        let comparison = Comparison::of(&fits[0], &fits[1], &context.progress())?;
        rows.extend(
            comparison
                .pooled
                .map(|[alpha, beta]| row!["both together", rounded(alpha), "", rounded(beta)]),
        );
        let verdict = if comparison.p_value <= 0.05 {
            "they do not share α and β"
        } else {
            "no sign that α and β differ"
        };
        let text = text::table(rows, 1)
            + format!(
                "\nχ² = {} on 2 degrees of freedom, p = {}: {verdict}.\n{remarks}",
                rounded(comparison.statistic),
                rounded(comparison.p_value)
            );
        let pooled = comparison.pooled.map(|[alpha, beta]| json!({"alpha": alpha, "beta": beta}));
        let json = json!({"p_value": comparison.p_value, "statistic": comparison.statistic, "pooled": pooled, "networks": networks});
        let report = Report::new(text, json).with_figure(move |_| {
            let mut panels = Vec::new();
            for fit in &fits {
                panels.extend(figures::fit(std::slice::from_ref(fit), None, None)?.panels);
            }
            Ok(Figure { panels, columns: 2 })
        });
        report.plot(self.plot.as_deref(), context)
    }
}
