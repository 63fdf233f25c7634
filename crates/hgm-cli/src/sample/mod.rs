//! `hgm sample`.

mod chosen;
mod generators;
mod model;
mod planned;
mod report;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use hgm_graphs::io::{Input, Network};
use hgm_graphs::{Backend, Job, SampleError, Shard};

use crate::numbers::count;
use crate::output::{self, OutputArgs};
use crate::{Context, Edges, Kept, Report, failure};
use chosen::{Chosen, quoted};

/// Sample a graph: by default, nodes i and j are joined with probability θi·θj
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(subcommand_help_heading = "Other models", subcommand_value_name = "MODEL")]
#[command(disable_help_subcommand = true, mut_args = share_with_models)]
#[command(mut_subcommands = |model: clap::Command| model.allow_negative_numbers(true))]
#[command(
    after_help = "Example:\n  hgm sample -n 1e6 --alpha 2 --mean-degree 16 --seed 1 -o graph.tsv"
)]
pub struct Sample {
    #[command(subcommand)]
    named: Option<Named>,
    #[command(flatten)]
    model: model::ModelArgs,

    /// The file for the edges, or - for stdout. Without it the graph is only summarised
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: OutputArgs,
    /// Write each node's θ or other latent values, one node a line
    #[arg(long, visible_alias = "latent-out", value_name = "FILE", help_heading = "Output")]
    theta_out: Option<PathBuf>,
    /// Write each node's degree, one a line
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    degrees_out: Option<PathBuf>,
    /// Write each node's community, counted from 0, one a line
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    labels_out: Option<PathBuf>,
    /// Draw the degree distribution
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    plot: Option<PathBuf>,

    /// Fixes the graph on every machine and backend [default: drawn, and reported]
    #[arg(long, value_name = "S", help_heading = "Run", value_parser = count::<u64>(0, u64::MAX))]
    pub seed: Option<u64>,
    /// Where to sample: auto takes whichever should finish first
    #[arg(long, value_name = "B", default_value = "auto", help_heading = "Run")]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "cpu", "gpu"]).try_map(|name| name.parse::<Backend>()))]
    backend: Backend,
    /// Sample part K of N, counted from 0; auto reads both from MPI or Slurm. {shard} in a file
    /// name becomes K
    #[arg(long, value_name = "K/N", requires = "seed", allow_hyphen_values = true, help_heading = "Run", value_parser = shard)]
    shard: Option<ShardArg>,
    /// Write the shard even if an earlier run has, or if parts of another graph are in its place
    #[arg(long, requires = "shard", help_heading = "Run")]
    overwrite: bool,
    /// Print the expected edges, largest degree, memory and file size, without sampling
    #[arg(long, help_heading = "Run")]
    dry_run: bool,
}

#[derive(clap::Subcommand)]
enum Named {
    #[command(flatten)]
    Planned(planned::Command),
    #[command(flatten)]
    Generated(generators::Command),
}

/// Lets the flags of the output and of the run follow a model's name.
fn share_with_models(flag: clap::Arg) -> clap::Arg {
    let is_shared = matches!(flag.get_help_heading(), Some("Output" | "Run"));
    flag.global(is_shared)
}

#[derive(Clone, Copy)]
enum ShardArg {
    Auto,
    Given(Shard),
}

fn shard(text: &str) -> Result<ShardArg, String> {
    if text == "auto" {
        return Ok(ShardArg::Auto);
    }
    let number = |text| count::<u32>(0, u32::MAX.into())(text).ok();
    let shard = text
        .split_once('/')
        .and_then(|(index, count)| Shard::new(number(index)?, number(count)?).ok());
    shard
        .map(ShardArg::Given)
        .ok_or_else(|| "must be auto, or K/N with K from 0 to N - 1".to_owned())
}

impl Sample {
    pub fn run(
        &self,
        seed: Option<u64>,
        context: &Context,
        edges: Edges,
    ) -> anyhow::Result<Report> {
        let model = match &self.named {
            None => self.model.choose(context)?,
            Some(Named::Planned(named)) => named.choose(context)?,
            Some(Named::Generated(named)) => named.choose(context)?,
        };
        let seed = seed.map_or_else(hgm_graphs::random_seed, Ok)?;
        let mut job = Job::of(model.model(), seed);
        job.backend = self.backend;
        job.shard = self.shard()?;
        job.output = self.style.build(self.output.as_deref(), seed)?;
        job.command =
            format!("hgm sample {} --seed {seed}{}", model.flags, output::flags(&job.output));
        if let Some((names, attributes)) = &model.nodes {
            (job.names, job.attributes) = (Some(names), attributes);
        }
        job.plot.clone_from(&self.plot);
        job.theta_out.clone_from(&self.theta_out);
        job.degrees_out.clone_from(&self.degrees_out);
        job.labels_out.clone_from(&self.labels_out);
        if self.dry_run {
            return Ok(report::dry_run(&job, &model.about)?);
        }
        if job.shard.is_some() && self.output.is_some() {
            // Nothing shows whether a pipe held the same as last time.
            let is_pipe = |input: &Input| {
                input.name() == "-" || input.name().metadata().is_ok_and(|found| !found.is_file())
            };
            job.resume = !self.overwrite && !model.inputs.iter().any(is_pipe);
            job.inputs_checksum = Input::checksum(&model.inputs)?;
        }

        let named = [
            ("output", &self.output),
            ("nodes_out", &job.output.nodes_out),
            ("theta_out", &self.theta_out),
            ("degrees_out", &self.degrees_out),
            ("labels_out", &self.labels_out),
            ("plot", &self.plot),
        ];
        let inputs: Vec<_> = model.inputs.iter().map(|input| input.name().to_owned()).collect();
        for (name, path) in named {
            output::check_not_read(name, path.as_deref(), &inputs)?;
        }
        let outputs: Vec<_> = named.into_iter().filter_map(|(_, path)| path.as_ref()).collect();
        let uses_stdout = outputs.iter().any(|path| output::is_stdout(path));
        if !matches!(edges, Edges::Send(_)) {
            output::check(&job.output)?;
        }
        self.plot.as_deref().map(output::check_plot).transpose()?;
        let progress = context.progress_beside(uses_stdout);
        let outcome = match edges {
            Edges::Leave => job.run(&progress).map(|summary| (summary, None)),
            Edges::Send(to) => job.run_into(to, &progress).map(|summary| (summary, None)),
            Edges::Keep => job.run_and_keep(&progress).map(|(summary, kept)| (summary, Some(kept))),
        };
        drop(progress);
        if outputs.len() > 1 && outcome.as_ref().is_err_and(failure::is_closed_pipe) {
            anyhow::bail!("the pipe closed early, so the other output files were not written");
        }

        let (summary, sampled) = outcome?;
        let (asked, about) = (report::Asked::of(&job), model.about);
        let describe = move || Report { uses_stdout, ..report::summary(&asked, &about, &summary) };
        let Some(sampled) = sampled else { return Ok(describe()) };
        let mut network = Network::from(sampled.graph);
        if let Some(nodes) = model.nodes {
            (network.names, network.attributes) = nodes;
        }
        let kept = Kept { network: network.into(), latent: sampled.latent, labels: sampled.labels };
        Ok(Report { graphs: vec![kept], deferred: Some(Box::new(describe)), ..Report::default() })
    }

    fn shard(&self) -> Result<Option<Shard>, SampleError> {
        let shard = match self.shard {
            None => return Ok(None),
            Some(ShardArg::Given(shard)) => return Ok(Some(shard)),
            Some(ShardArg::Auto) => hgm_graphs::shard_from_launcher()?,
        };
        match &self.output {
            Some(path)
                if shard.count() > 1
                    && path != "/dev/null"
                    && !path.to_string_lossy().contains("{shard}") =>
            {
                let expected = "a name with {shard} in it, or the ranks would overwrite each other";
                Err(SampleError::parameter("output", path.display(), expected))
            }
            _ => Ok(Some(shard)),
        }
    }
}
