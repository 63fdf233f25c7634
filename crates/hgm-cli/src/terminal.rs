//! Runs a command as a process of its own.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};

use crate::completions::Completions;
use crate::{Cause, Command, Common, Context, Edges, Failure};

/// Exact, fast random graphs on CPU and GPU
#[derive(Parser)]
#[command(name = "hgm", bin_name = "hgm", version, max_term_width = 100)]
#[command(after_help = "Example:\n  hgm sample -n 1e6 --alpha 2 --mean-degree 16 -o graph.tsv")]
struct Cli {
    #[command(subcommand)]
    command: Typed,
    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "General")]
    json: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Subcommand)]
enum Typed {
    #[command(flatten)]
    Shared(Box<Command>),
    Completions(Completions),
}

/// Runs the command line `words`, the program's name first, and returns its exit status. It takes
/// over the process's signals and its thread pool.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let Err(error) = run(Cli::parse_from(words)) else { return 0 };
    let failure = Failure::from(error);
    // The reader of a closed pipe has all that it wants.
    if failure.cause == Cause::System(io::ErrorKind::BrokenPipe) {
        return 0;
    }
    let _ = writeln!(io::stderr(), "error: {}", failure.message);
    if failure.cause == Cause::Words { 2 } else { 1 }
}

fn run(Cli { command, json, common }: Cli) -> anyhow::Result<()> {
    let command = match command {
        Typed::Shared(command) => command,
        Typed::Completions(completions) => return Ok(completions.print(Cli::command())?),
    };
    // Under `nohup` this fails, and leaves the signals as they were.
    let _ =
        ctrlc::try_set_handler(|| hgm_graphs::io::discard_unfinished(|| std::process::exit(130)));
    rayon::ThreadPoolBuilder::new()
        .num_threads(common.threads.unwrap_or(0))
        .use_current_thread()
        .build_global()?;
    let report = command.run(&Context { json, quiet: common.quiet, caller: None }, Edges::Leave)?;

    let summary = if json { format!("{}\n", report.json) } else { report.text.to_string() };
    let print = |to: &mut dyn Write| to.write_all(summary.as_bytes()).and_then(|()| to.flush());
    match report.uses_stdout {
        false => print(&mut io::stdout())?,
        true if json || !common.quiet => print(&mut io::stderr())?,
        true => {}
    }
    report.verdict()
}
