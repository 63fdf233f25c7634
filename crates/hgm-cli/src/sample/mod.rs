//! `hgm sample`.

mod model;
mod report;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use hgm_graphs::{Backend, Job, SampleError, Shard};

use crate::numbers::count;
use crate::output::{self, OutputArgs};
use crate::progress::Progress;
use crate::{Common, failure};

/// Sample a graph in which nodes i and j are joined with probability θi·θj
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(
    after_help = "Example:\n  hgm sample -n 1e6 --alpha 2 --mean-degree 16 --seed 1 -o graph.tsv"
)]
pub struct Sample {
    #[command(flatten)]
    model: model::ModelArgs,

    /// The file for the edges, or - for stdout. Without it the graph is only summarised
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: OutputArgs,
    /// Write each node's θ, one a line
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    theta_out: Option<PathBuf>,
    /// Write each node's degree, one a line
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    degrees_out: Option<PathBuf>,
    /// Draw the degree distribution
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    plot: Option<PathBuf>,

    /// Fixes the graph on every machine and backend [default: drawn, and reported]
    #[arg(long, value_name = "S", help_heading = "Run", value_parser = count::<u64>(0, u64::MAX))]
    seed: Option<u64>,
    /// Where to sample: auto takes whichever should finish first
    #[arg(long, value_name = "B", default_value = "auto", help_heading = "Run")]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "cpu", "gpu"]).try_map(|name| name.parse::<Backend>()))]
    backend: Backend,
    /// Sample part K of N, counted from 0; auto reads both from MPI or Slurm. {shard} in a file
    /// name becomes K
    #[arg(long, value_name = "K/N", requires = "seed", allow_hyphen_values = true, help_heading = "Run", value_parser = shard)]
    shard: Option<ShardArg>,
    /// Print the expected edges, largest degree, memory and file size, without sampling
    #[arg(long, help_heading = "Run")]
    dry_run: bool,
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
    pub fn run(&self, common: &Common) -> anyhow::Result<()> {
        let model = self.model.build()?;
        let seed = self.seed.map_or_else(hgm_graphs::random_seed, Ok)?;
        let mut job = Job::new(model.as_model(), seed);
        job.backend = self.backend;
        job.shard = self.shard()?;
        job.output = self.style.build(self.output.as_deref(), seed)?;
        job.command =
            format!("hgm sample {} --seed {seed}{}", model.flags(), output::flags(&job.output));
        job.plot.clone_from(&self.plot);
        job.theta_out.clone_from(&self.theta_out);
        job.degrees_out.clone_from(&self.degrees_out);
        if self.dry_run {
            return Ok(common.print(&report::dry_run(&job, &model)?, io::stdout())?);
        }

        let outputs =
            [&self.output, &job.output.nodes_out, &self.theta_out, &self.degrees_out, &self.plot];
        let outputs: Vec<_> = outputs.into_iter().flatten().collect();
        let uses_stdout = outputs.iter().any(|path| output::is_stdout(path));
        output::check(&job.output)?;
        self.plot.as_deref().map(output::check_plot).transpose()?;
        let progress = Progress::new(common.quiet || (uses_stdout && io::stdout().is_terminal()));
        let summary = job.run(&progress).map_err(anyhow::Error::from);
        drop(progress);
        if outputs.len() > 1 && summary.as_ref().is_err_and(failure::is_closed_pipe) {
            anyhow::bail!("the pipe closed early, so the other output files were not written");
        }

        Ok(common.summarise(&report::summary(&job, &model, &summary?), uses_stdout)?)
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
