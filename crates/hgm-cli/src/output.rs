//! The flags of commands that write a graph.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hgm_graphs::io::{EdgeWeights, Format, Target};
use hgm_graphs::{GraphOutput, Result, SampleError};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The output's format [default: from its extension, which .gz or .zst may follow]
    #[arg(long, value_name = "F", value_parser = format_parser(Format::writable()))]
    format: Option<Format>,
    /// Leave out comments, and CSV's row of column names
    #[arg(long)]
    no_header: bool,
    /// Write each edge both ways round
    #[arg(long)]
    both_directions: bool,
    /// Give each edge a whole-number weight that the seed and the pair decide, as in uniform:1,255
    #[arg(long, value_name = "LAW")]
    edge_weights: Option<String>,
    /// Write a table of the nodes and their attributes. A .v file is only their numbers
    #[arg(long, value_name = "FILE")]
    nodes_out: Option<PathBuf>,
}

pub fn format_parser(
    formats: impl Iterator<Item = Format>,
) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(formats.map(Format::name)).try_map(|name| name.parse::<Format>())
}

impl OutputArgs {
    pub fn build(&self, path: Option<&Path>, seed: u64) -> Result<GraphOutput> {
        let mut output = path.map(GraphOutput::to).unwrap_or_default();
        (output.format, output.no_header, output.both_directions) =
            (self.format, self.no_header, self.both_directions);
        output.edge_weights =
            self.edge_weights.as_ref().map(|law| EdgeWeights::parse(law, seed)).transpose()?;
        output.nodes_out.clone_from(&self.nodes_out);
        Ok(output)
    }
}

/// The flags that change which lines are written, each after a space.
pub fn flags(output: &GraphOutput) -> String {
    let weights =
        output.edge_weights.map(|weights| format!(" --edge-weights {weights}")).unwrap_or_default();
    let switches =
        [(output.both_directions, " --both-directions"), (output.no_header, " --no-header")];
    switches.into_iter().filter(|switch| switch.0).fold(weights, |flags, switch| flags + switch.1)
}

pub fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// Refuses flags that would have no effect, and binary output to a terminal.
pub fn check(output: &GraphOutput) -> Result<()> {
    let given = [
        ("format", output.format.is_some()),
        ("edge_weights", output.edge_weights.is_some()),
        ("both_directions", output.both_directions),
    ];
    match (&output.path, given.into_iter().find(|flag| flag.1)) {
        (None, Some((name, _))) => Err(SampleError::parameter(
            name,
            "given alone",
            "given with -o FILE, or -o - for stdout",
        )
        .into()),
        (Some(path), _)
            if is_stdout(path)
                && output.style(false)?.format.is_binary()
                && std::io::stdout().is_terminal() =>
        {
            Err(SampleError::parameter(
                "output",
                "a terminal",
                "a file or a pipe for binary output",
            )
            .into())
        }
        _ => Ok(()),
    }
}

/// Plots are SVG, and a name that says otherwise may well be the user's data.
pub fn check_plot(path: &Path) -> Result<()> {
    if is_stdout(path)
        || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
    {
        return Ok(());
    }
    Err(SampleError::parameter("plot", path.display(), "a name that ends in .svg").into())
}

/// Refuses to write over one of `inputs`.
pub fn check_not_read(name: &'static str, path: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
    match path.map(Target::of).transpose()? {
        Some(Target::File(target))
            if inputs
                .iter()
                .any(|input| input.canonicalize().is_ok_and(|input| input == target)) =>
        {
            Err(SampleError::parameter(name, target.display(), "a file that is not being read")
                .into())
        }
        _ => Ok(()),
    }
}
