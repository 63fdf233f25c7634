//! `hgm convert`.

use std::path::{Path, PathBuf};

use hgm_graphs::io::{Format, Names, Network};
use hgm_graphs::{GraphOutput, SampleError};
use serde_json::json;

use crate::input::{InputArgs, set_aside_json};
use crate::numbers::{count, grouped};
use crate::output::{self, OutputArgs};
use crate::{Context, Report};

/// Write a network in another format
#[derive(clap::Args)]
#[command(override_usage = "hgm convert [OPTIONS] <IN>... <OUT>")]
#[command(
    after_help = "Example:\n  hgm sample -n 1000 --alpha 2 --beta 20 -o - | hgm convert - graph.mtx"
)]
pub struct Convert {
    /// The files to read as one graph, then the file to write. - is stdin or stdout
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    /// The file to write, so that every FILE is read
    #[arg(short, long, value_name = "OUT", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: OutputArgs,
    /// Fixes the edge weights [default: drawn, and reported]
    #[arg(long, value_name = "S", help_heading = "Output", allow_negative_numbers = true, value_parser = count::<u64>(0, u64::MAX))]
    seed: Option<u64>,
}

impl Convert {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        let (inputs, path) = self.inputs_and_output()?;
        let seed = self.seed.map_or_else(hgm_graphs::random_seed, Ok)?;
        let output = self.style.build(Some(path), seed)?;
        let format = output.style(self.input.directed)?.format;
        output::check(&output)?;
        output::check_not_read("output", Some(path), inputs)?;
        output::check_not_read("nodes_out", output.nodes_out.as_deref(), inputs)?;

        let network = self.input.read(inputs, context)?;
        output.write(&network, &context.progress())?;
        what_was_left_out(&network, &output, format)
            .into_iter()
            .for_each(|note| context.note(note));

        let (graph, seed) = (&network.graph, output.edge_weights.map(|_| seed));
        let kind = if graph.is_directed() { "arcs" } else { "edges" };
        let weights =
            seed.map(|seed| format!(", with weights from seed {seed}")).unwrap_or_default();
        let text = format!(
            "{} nodes and {} {kind}, written as {format}{weights}\n",
            grouped(graph.nodes()),
            grouped(graph.edges())
        );
        let json = json!({
            "nodes": graph.nodes(),
            "edges": graph.edges(),
            "directed": graph.is_directed(),
            "format": format.name(),
            "seed": seed,
            "set_aside": set_aside_json(&network),
        });
        let uses_stdout =
            [Some(path), output.nodes_out.as_deref()].into_iter().flatten().any(output::is_stdout);
        Ok(Report { uses_stdout, ..Report::new(text, json) })
    }

    fn inputs_and_output(&self) -> Result<(&[PathBuf], &Path), SampleError> {
        match (&self.files[..], &self.output) {
            (inputs, Some(output)) => Ok((inputs, output)),
            // After a wildcard, a forgotten output would overwrite the last input.
            ([_, _, .., last], None) if last.is_file() => {
                let value = format!(
                    "left out after several files, and the last, {}, exists",
                    last.display()
                );
                Err(SampleError::parameter("output", value, "given to replace it"))
            }
            ([inputs @ .., last], None) if !inputs.is_empty() => Ok((inputs, last)),
            _ => Err(SampleError::parameter(
                "output",
                "missing",
                "a file to write, as in hgm convert IN OUT",
            )),
        }
    }
}

/// What the written files can't hold, and how to keep it.
fn what_was_left_out(network: &Network, output: &GraphOutput, format: Format) -> Vec<String> {
    let mut notes = Vec::new();
    if output.nodes_out.is_none() {
        let are_numbered = matches!(network.names, Names::From(0))
            || (network.names == Names::From(1) && matches!(format, Format::Mtx | Format::Metis));
        let names = (!are_numbered && !format.keeps_names()).then_some("names");
        let attributes = (!network.attributes.is_empty()
            && !matches!(format, Format::GraphMl | Format::Gml))
        .then_some("attributes");
        let lost: Vec<_> = names.into_iter().chain(attributes).collect();
        if !lost.is_empty() {
            notes.push(format!(
                "{format} does not hold the nodes' {}: --nodes-out FILE writes them",
                lost.join(" or ")
            ));
        }
    }
    let states_count = format.states_node_count() && (format != Format::Tsv || !output.no_header);
    if !states_count
        && !network.graph.is_directed()
        && network.graph.degrees().any(|degree| degree == 0)
    {
        notes.push(format!(
            "this file can't show isolated nodes: read it with --node-count {}",
            network.graph.nodes()
        ));
    }
    notes
}
