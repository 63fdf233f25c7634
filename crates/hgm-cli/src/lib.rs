//! The commands of `hgm`: each parses its words, calls `hgm-graphs` and makes a [`Report`].
//!
//! [`main`] runs one at a terminal. A [`Call`] runs one for a program, as the Python package does,
//! so that both have the same words, checks and messages. Rust programs want `hgm-graphs` instead.

mod bench;
mod call;
mod check;
mod compare;
mod completions;
mod context;
mod convert;
mod devices;
mod draw;
mod ergm;
mod failure;
mod fit;
mod input;
mod law;
mod measures;
mod numbers;
mod output;
mod progress;
mod report;
mod sample;
mod stats;
mod study;
mod terminal;
mod text;
mod theory;

pub use call::{Call, Flag, flags};
pub use context::{Caller, Edges};
pub use failure::{Cause, Failure};
pub use report::{Kept, Later, Report};
pub use terminal::main;
pub use text::{Block, Text};

use context::Context;

#[derive(clap::Subcommand)]
enum Command {
    Sample(Box<sample::Sample>),
    Convert(Box<convert::Convert>),
    Stats(stats::Stats),
    Theory(theory::Theory),
    Fit(fit::Fit),
    Check(check::Check),
    Compare(compare::Compare),
    Study(study::Study),
    #[command(flatten)]
    Measures(measures::Command),
    #[command(flatten)]
    Ergm(ergm::Command),
    Draw(draw::Draw),
    Devices(devices::Devices),
    Bench(bench::Bench),
}

/// The flags of every command.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "General")]
struct Common {
    /// Print nothing on stderr but errors
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "T", allow_negative_numbers = true, value_parser = numbers::count::<usize>(1, 4096))]
    threads: Option<usize>,
}

impl Command {
    fn run(self, context: &Context, edges: Edges) -> anyhow::Result<Report> {
        match self {
            Self::Sample(sample) => sample.run(sample.seed, context, edges),
            Self::Convert(convert) => convert.run(context),
            Self::Stats(stats) => stats.run(context),
            Self::Theory(theory) => theory.run(context),
            Self::Fit(fit) => fit.run(context),
            Self::Check(check) => check.run(context),
            Self::Compare(compare) => compare.run(context),
            Self::Study(study) => study.run(context),
            Self::Measures(command) => command.run(context),
            Self::Ergm(command) => command.run(context, edges),
            Self::Draw(draw) => draw.run(context),
            Self::Devices(devices) => Ok(devices.run()),
            Self::Bench(bench) => bench.run(context),
        }
    }
}
