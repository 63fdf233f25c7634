//! `hgm sample`.

mod model;
mod report;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hgm_graphs::io::Format;
use hgm_graphs::{Backend, Job, SampleError, Shard};

use crate::numbers::count;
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
    /// The format of that file [default: from its extension]
    #[arg(long, value_name = "F", help_heading = "Output")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
    /// Leave out the comment lines
    #[arg(long, help_heading = "Output")]
    no_header: bool,
    /// Write each node's θ, one a line
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    theta_out: Option<PathBuf>,
    /// Write each node's degree, one a line
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    degrees_out: Option<PathBuf>,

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
        job.output.clone_from(&self.output);
        job.format = self.format;
        job.header = !self.no_header;
        job.command = format!("hgm sample {} --seed {seed}", model.flags());
        job.theta_out.clone_from(&self.theta_out);
        job.degrees_out.clone_from(&self.degrees_out);
        if self.dry_run {
            return Ok(common.print(&report::dry_run(&job, &model)?, io::stdout())?);
        }

        let is_stdout = |path: &PathBuf| path == "-" || path == "/dev/stdout";
        if self.format.is_some() && self.output.is_none() {
            return Err(SampleError::parameter(
                "format",
                "given alone",
                "given with -o FILE, or -o - for stdout",
            )
            .into());
        }
        if self.output.iter().any(is_stdout)
            && job.format()? == Format::Bin
            && io::stdout().is_terminal()
        {
            return Err(SampleError::parameter(
                "output",
                "a terminal",
                "a file or a pipe for binary output",
            )
            .into());
        }
        let outputs: Vec<_> =
            [&self.output, &self.theta_out, &self.degrees_out].into_iter().flatten().collect();
        let uses_stdout = outputs.iter().copied().any(is_stdout);
        let progress = Progress::new(common.quiet || (uses_stdout && io::stdout().is_terminal()));
        let summary = job.run(&progress).map_err(anyhow::Error::from);
        drop(progress);
        if outputs.len() > 1 && summary.as_ref().is_err_and(failure::is_closed_pipe) {
            anyhow::bail!("the pipe closed early, so the other output files were not written");
        }

        let report = report::summary(&job, &model, &summary?);
        if !uses_stdout {
            common.print(&report, io::stdout())?;
        } else if common.json || !common.quiet {
            common.print(&report, io::stderr())?;
        }
        Ok(())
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
