//! `hgm ergm sample`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use hgm_graphs::ergm::{Fitted, Model, SampleOptions, Sampler};
use hgm_graphs::io::Network;
use hgm_graphs::terms::{self, Specification, figures};
use hgm_graphs::{Error, SampleError};
use serde_json::json;

use super::model::{self, ModelArgs, RunArgs};
use super::report;
use super::saved::Saved;
use crate::input::InputArgs;
use crate::numbers::{count, real};
use crate::output::{self, OutputArgs};
use crate::{Context, Edges, Report};

/// Draw graphs from an ERGM
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(group(clap::ArgGroup::new("source").args(["coefficients", "fit", "like"]).required(true).multiple(true)))]
#[command(after_help = "Example:
  hgm ergm sample -n 200 --terms 'edges + gwesp(0.25, fixed=TRUE)' --coefficients -5,1 -o graph.tsv")]
pub struct Sample {
    /// The number of nodes [default: those of --nodes, --like or --fit]
    #[arg(short = 'n', value_name = "N", value_parser = count::<u32>(2, 10_000_000))]
    size: Option<u32>,
    /// One for each statistic. For p2, add the senders' variance, the receivers' and their covariance
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', allow_hyphen_values = true, value_parser = |text: &str| real(text.trim()))]
    coefficients: Option<Vec<f64>>,
    /// Take the model and its coefficients from what hgm ergm fit --json printed
    #[arg(long, value_name = "FIT.json", conflicts_with_all = ["coefficients", "terms", "model"])]
    fit: Option<PathBuf>,
    /// Take the nodes from this network, and fit it unless the coefficients are given
    #[arg(long, value_name = "NETWORK")]
    like: Option<PathBuf>,
    /// The number of graphs
    #[arg(long, value_name = "K", default_value = "1", value_parser = count::<u32>(1, u32::MAX.into()))]
    count: u32,
    #[command(flatten)]
    model: ModelArgs,

    /// The file for the edges, or - for stdout. {draw} in it becomes a graph's index, from 0
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: OutputArgs,
    /// Draw a histogram of each statistic
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    run: RunArgs,
    /// The proposals before a chain's first graph [default: until the chains settle]
    #[arg(long, value_name = "N", value_parser = count::<u64>(0, 1 << 53))]
    burn_in: Option<u64>,
    /// The proposals between a chain's graphs [default: three correlation times, or --burn-in]
    #[arg(long, value_name = "N", value_parser = count::<u64>(1, 1 << 53))]
    interval: Option<u64>,
    #[command(flatten)]
    input: InputArgs,
}

impl Sample {
    pub fn run(mut self, context: &Context, edges: Edges) -> anyhow::Result<Report> {
        let saved = self.fit.as_ref().map(|fit| Saved::read(&context.input(fit))).transpose()?;
        let base =
            saved.as_ref().map_or_else(Specification::default, |saved| saved.specification.clone());
        let (specification, seed) = (self.model.over(base, context), self.run.seed()?);
        self.input.directed |=
            specification.named.is_some() || saved.as_ref().is_some_and(|saved| saved.directed);
        let output = self.style.build(self.output.as_deref(), seed)?;
        self.check(&specification, &output)?;

        let like = self.like.clone().map(|path| self.input.read(&[path], context)).transpose()?;
        let mut fitted = saved.map(|saved| saved.fitted);
        let mut fitted_model = None;
        if let (None, None, Some(like)) = (&self.coefficients, &fitted, &like) {
            let model = specification.for_fitting(like)?;
            let fit = model::fit(&model, like, &self.run.fit_options(), seed, context)?;
            fitted = Some(Fitted::of(&model, &fit));
            fitted_model =
                Some(model).filter(|model| self.size.is_none_or(|size| size == model.nodes()));
        }
        let network = self.nodes(like, fitted.as_ref(), context)?;
        let (model, coefficients) = match &fitted {
            Some(fitted) => {
                let model =
                    fitted_model.map_or_else(|| for_sampling(&specification, &network), Ok)?;
                let coefficients = fitted.coefficients_for(&model)?;
                (model, coefficients)
            }
            None => specification
                .with_coefficients(&network, self.coefficients.as_deref().unwrap_or_default())?,
        };
        let transfer = fitted.and_then(|fitted| fitted.transfer(&model));
        transfer.iter().for_each(|note| context.note(note));

        let mut options = SampleOptions::default();
        (options.count, options.chains, options.proposal) =
            (self.count, self.run.chains, self.run.proposal);
        (options.burn_in, options.interval) = (self.burn_in, self.interval);
        let (sampler, start) =
            (Sampler::new(&model, &coefficients, &options, seed)?, Instant::now());
        let uses_stdout = [&self.output, &output.nodes_out, &self.plot]
            .into_iter()
            .flatten()
            .any(|path| output::is_stdout(path));
        let (keep, progress) = (matches!(edges, Edges::Keep), context.progress_beside(uses_stdout));
        let (sample, graphs) = terms::sample(&sampler, &network, &output, keep, &progress)?;
        drop(progress);

        let mut report = report::sample(&model, &coefficients, &sample, seed);
        report.json["seconds"] = json!(start.elapsed().as_secs_f64());
        report.json["transfer"] = json!(transfer);
        report.graphs = graphs.into_iter().map(|graph| Arc::new(graph).into()).collect();
        Report { uses_stdout, ..report }
            .with_figure(move |_| Ok(figures::sample(&model, &sample)))
            .plot(self.plot.as_deref(), context)
    }

    /// Refuses outputs that can't work, or that would replace an input.
    fn check(
        &self,
        specification: &Specification,
        output: &hgm_graphs::GraphOutput,
    ) -> hgm_graphs::Result<()> {
        output::check(output)?;
        terms::check_output(output, self.count, self.input.directed)?;
        self.plot.as_deref().map(output::check_plot).transpose()?;
        let lists = [&specification.allowed, &specification.forbidden].into_iter().flatten();
        let files = [&self.like, &self.fit].into_iter().flatten().cloned();
        let files: Vec<_> = files.chain(lists.map(|list| list.name().to_owned())).collect();
        let inputs = self.input.paths(&files, None);
        output::check_not_read("output", output.path.as_deref(), &inputs)?;
        output::check_not_read("nodes_out", output.nodes_out.as_deref(), &inputs)
    }

    /// The nodes to sample on: those of a network or a table, or so many without attributes.
    fn nodes(
        &mut self,
        like: Option<Arc<Network>>,
        fitted: Option<&Fitted>,
        context: &Context,
    ) -> anyhow::Result<Arc<Network>> {
        let has_table = !self.input.paths(&[], None).is_empty();
        let is_like = like.is_some();
        let listed = match like {
            None if has_table => Some(self.input.read(&[], context)?),
            like => like,
        };
        let count = match (listed, self.size) {
            (Some(network), size) if size.is_none_or(|size| size == network.graph.nodes()) => {
                return Ok(network);
            }
            (Some(network), Some(size)) if !is_like => {
                let expected =
                    format!("{}, as in the table of nodes, or left out", network.graph.nodes());
                return Err(SampleError::parameter("nodes", size, expected).into());
            }
            (_, size) => size.or(self.input.node_count).or(fitted.map(|fitted| fitted.nodes)),
        };
        let count = count.ok_or_else(|| {
            SampleError::parameter("nodes", "missing", "given, unless --nodes or --like is")
        })?;
        Ok(Network::from_pairs(count, Vec::new(), self.input.directed)?.into())
    }
}

/// The model of a fit on other nodes. Its terms were right, so what they lack is in the nodes.
fn for_sampling(specification: &Specification, network: &Network) -> hgm_graphs::Result<Model> {
    specification.for_sampling(network).map_err(|error| match error {
        Error::Core(SampleError::Parameter { name: "terms", value, expected }) => {
            let problem = format!(
                "the fit is of {value}, which must be {expected}. Give the nodes with --like or --nodes"
            );
            SampleError::Unanswerable(problem).into()
        }
        other => other,
    })
}
