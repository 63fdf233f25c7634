//! `hgm ergm fit`.

use std::path::PathBuf;
use std::time::Instant;

use hgm_graphs::ergm::Goodness;
use hgm_graphs::plot::Figure;
use hgm_graphs::terms::{Specification, figures};
use serde_json::json;

use super::model::{self, ModelArgs, RunArgs};
use super::{report, saved};
use crate::input::InputArgs;
use crate::numbers::{count, real};
use crate::{Context, Later, Report, output};

/// Estimate an ERGM's coefficients from a network
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(after_help = "Example:
  hgm ergm sample -n 100 --terms edges --coefficients -3 -o graph.tsv
  hgm ergm fit graph.tsv --terms 'edges + gwesp(0.25, fixed=TRUE)' --plot fit.svg")]
pub struct Fit {
    /// The files to read as one graph. - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Set the network's degrees, shared partners and distances beside those of the fit's graphs
    #[arg(long)]
    goodness: bool,
    /// Draw that comparison, and the chains' traces
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// The graphs to sample for it
    #[arg(long, value_name = "R", default_value = "100", value_parser = count::<u32>(19, 100_000))]
    replicates: u32,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    run: RunArgs,
    /// The Monte Carlo error to reach, as a share of the standard errors [default: 0.03, and up to
    /// 0.06 for large networks]
    #[arg(long, value_name = "P", value_parser = real)]
    precision: Option<f64>,
    /// Give up after so many proposals [default: grows with the edges and the precision]
    #[arg(long, value_name = "N", value_parser = count::<u64>(1, u64::MAX))]
    max_proposals: Option<u64>,
    /// Stop at the maximum of the pseudo-likelihood
    #[arg(long, conflicts_with_all = ["precision", "max_proposals"])]
    pseudo_likelihood: bool,
    #[command(flatten)]
    input: InputArgs,
}

impl Fit {
    pub fn run(mut self, context: &Context) -> anyhow::Result<Report> {
        self.plot.as_deref().map(output::check_plot).transpose()?;
        let specification = self.model.over(Specification::default(), context);
        self.input.directed |= specification.named.is_some();
        let network = self.input.read(&self.files, context)?;
        let model = specification.for_fitting(&network)?;
        let (mut options, seed, start) = (self.run.fit_options(), self.run.seed()?, Instant::now());
        (options.precision, options.max_proposals) = (self.precision, self.max_proposals);
        options.pseudo_likelihood = self.pseudo_likelihood;
        let fit = model::fit(&model, &network, &options, seed, context)?;

        let mut report = report::fit(&model, &fit, &network, seed);
        report.json["seconds"] = json!(start.elapsed().as_secs_f64());
        saved::record(&specification, &model, &mut report.json);
        if !self.goodness && self.plot.is_none() {
            let panels = figures::traces(&fit);
            let figure = (!panels.is_empty()).then_some(Figure { panels, columns: 3 });
            report.figure =
                figure.map(|figure| -> Later<_> { Box::new(move |_| Ok(figure.to_svg())) });
            return Ok(report);
        }
        let progress = context.progress();
        let goodness =
            Goodness::of(&model, &fit, &network.graph, self.replicates, seed, &progress)?;
        drop(progress);
        report::add_goodness(&goodness, model.nodes(), &mut report);
        let report = report.with_figure(move |_| Ok(figures::fit(&fit, &goodness)));
        report.plot(self.plot.as_deref(), context)
    }
}
