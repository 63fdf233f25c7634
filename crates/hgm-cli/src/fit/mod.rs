//! `hgm fit`.

mod blocks;
mod laws;
mod model;
pub mod report;

use std::path::PathBuf;
use std::sync::Arc;

use hgm_graphs::fitted::Fitted;
use hgm_graphs::infer::{Degrees, Em, Posterior};
use hgm_graphs::io::{self, Names};
use hgm_graphs::law::Family;
use hgm_graphs::{Monitor, SampleError, figures};

use crate::input::InputArgs;
use crate::numbers::count;
use crate::{Context, Report, output};
pub use model::ModelArgs;

/// Fit a model to a network: by default, estimate α and β with 95% intervals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hgm sample -n 1000 --alpha 2 --beta 20 -o - | hgm fit -")]
pub struct Fit {
    /// The files to read as one graph. - is stdin
    #[arg(value_name = "FILE", required_unless_present = "degrees")]
    files: Vec<PathBuf>,
    /// Fit a degree sequence, one degree a line, in place of a graph. It is taken to be without
    /// its isolated nodes unless it has a 0 or --node-count is given
    #[arg(long, value_name = "VALUES", conflicts_with_all = ["files", "em"])]
    degrees: Option<PathBuf>,
    /// Also run the EM on the full adjacency, for the Beta law
    #[arg(long)]
    em: bool,
    /// Also sample a Bayesian posterior, for the Beta law
    #[arg(long)]
    bayes: bool,
    /// Fixes the posterior's draws, and estimated blocks [default: drawn, and reported]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = count::<u64>(0, u64::MAX))]
    seed: Option<u64>,
    /// Write each node's estimated θ with its 95% interval, or its block
    #[arg(long, visible_alias = "labels-out", value_name = "FILE")]
    theta_out: Option<PathBuf>,
    /// Save the fit, for `hgm sample --fit`
    #[arg(long, value_name = "FILE.json")]
    save: Option<PathBuf>,
    /// Draw the observed and the fitted degrees
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Fit {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        self.check()?;
        let seed = self.seed.map_or_else(hgm_graphs::random_seed, Ok)?;
        let (network, sequence) = match &self.degrees {
            Some(path) => (None, context.input(path).degrees()?),
            None => (Some(self.input.read(&self.files, context)?), Vec::new()),
        };
        let fitted = match &network {
            Some(network) => self.model.fit(network, &self.input, seed, context)?,
            None => self.model.fit_degrees(self.of_sequence(&sequence)?, context)?,
        };
        let graph = network.as_ref().map(|network| &network.graph);
        let (mut em, mut posterior) = (None, None);
        let progress = context.progress();
        let mut report = match &fitted {
            Fitted::Hierarchical(fits) if fits.len() == 1 && fits[0].family() == Family::Beta => {
                let fit = &fits[0];
                em = graph
                    .filter(|_| self.em)
                    .map(|graph| Em::run(graph, fit, &progress))
                    .transpose()?;
                posterior = (self.bayes && fit.pmf()?.is_some())
                    .then(|| Posterior::sample(fit, seed, &progress))
                    .transpose()?;
                report::report(
                    fit,
                    &fit.misfits(graph, &progress)?,
                    em.as_ref(),
                    posterior.as_ref().map(|posterior| (posterior, seed)),
                )?
            }
            _ if self.em || self.bayes => {
                let flag = if self.em { "em" } else { "bayes" };
                return Err(SampleError::parameter(
                    flag,
                    "given",
                    "left out for any model but the Beta law",
                )
                .into());
            }
            Fitted::Hierarchical(fits) => laws::report(fits, &fits[0].misfits(graph, &progress)?)?,
            Fitted::ErdosRenyi(fit) => laws::erdos_renyi(fit, &fit.misfits(graph, &progress)?)?,
            Fitted::Blocks(fit, labels) => blocks::report(
                fit,
                labels,
                self.model.estimates_labels().then_some(seed),
                context.json,
            )?,
        };
        drop(progress);

        let nodes = match network {
            Some(network) => (network.names.clone(), network.graph.degrees().collect()),
            None => (Names::From(0), sequence),
        };
        let shared = Arc::new((fitted, nodes));
        let [of_table, of_saved] = [shared.clone(), shared.clone()];
        let table = move |_: &dyn Monitor| {
            let (fitted, (names, degrees)) = &*of_table;
            fitted.table(names.clone(), degrees).map(Arc::new)
        };
        let save = move |_: &dyn Monitor| Ok(of_saved.0.saved(&of_saved.1.0)?.to_json());
        let saved = self.save.as_ref().map(|_| save(&())).transpose()?;
        if let Some(path) = &self.theta_out {
            table(&())?.write(path)?;
        }
        if let Some((path, saved)) = self.save.as_ref().zip(saved) {
            hgm_graphs::write_file(path, saved.as_bytes())?;
        }
        report.table = Some(Box::new(table));
        report.saved = Some(Box::new(save));
        report.uses_stdout = self.outputs().any(|(_, path)| output::is_stdout(path));
        let report = report.with_figure(move |monitor| match &shared.0 {
            Fitted::Hierarchical(fits) => figures::fit(fits, em.as_ref(), posterior.as_ref()),
            Fitted::ErdosRenyi(fit) => figures::fit(std::slice::from_ref(fit), None, None),
            Fitted::Blocks(fit, _) => figures::block_fit(fit, seed, monitor),
        });
        report.plot(self.plot.as_deref(), context)
    }

    fn outputs(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let all = [("theta_out", &self.theta_out), ("save", &self.save), ("plot", &self.plot)];
        all.into_iter().filter_map(|(name, path)| Some((name, path.as_ref()?)))
    }

    /// Refuses flags that conflict, before anything is read or written.
    fn check(&self) -> hgm_graphs::Result<()> {
        self.model.check()?;
        self.plot.as_deref().map(output::check_plot).transpose()?;
        let mut inputs = self.input.paths(&self.files, self.model.labels.labels.as_ref());
        inputs.extend(self.degrees.clone());
        for (index, (name, path)) in self.outputs().enumerate() {
            output::check_not_read(name, Some(path), &inputs)?;
            let target = io::Target::of(path)?;
            if self
                .outputs()
                .take(index)
                .any(|(_, other)| io::Target::of(other).is_ok_and(|other| other == target))
            {
                return Err(
                    SampleError::parameter(name, path.display(), "a file of its own").into()
                );
            }
        }
        Ok(())
    }

    fn of_sequence(&self, sequence: &[u32]) -> Result<Degrees, SampleError> {
        let counts: hgm_graphs::analysis::DegreeCounts = sequence.iter().copied().collect();
        let (listed, isolated) = (counts.nodes(), counts.isolated());
        let Some(more) = self.input.node_count.unwrap_or(listed).checked_sub(listed) else {
            return Err(SampleError::parameter(
                "node_count",
                "too small",
                format!("at least {listed}, the number of degrees"),
            ));
        };
        Degrees::new(
            counts.with_isolated(isolated + more),
            isolated > 0 || self.input.node_count.is_some(),
        )
    }
}
