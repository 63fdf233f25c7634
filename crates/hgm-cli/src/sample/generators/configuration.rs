//! `hgm sample configuration`.

use std::path::PathBuf;

use clap::{ArgMatches, FromArgMatches};
use hgm_graphs::Result;
use hgm_graphs::generators::Configuration;

use super::{Chosen, Parameters, quoted};
use crate::Context;
use crate::input::InputArgs;
use crate::numbers::real;

/// The configuration model: exactly the given degrees, randomised by edge swaps
#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
#[command(group = clap::ArgGroup::new("source").args(["degrees", "network"]).required(true))]
#[command(mut_arg("directed", |flag| flag.hide(true)))]
#[command(after_help = "Example:\n  \
    hgm sample ws -n 1000 -k 6 -p 0 -o - | hgm sample configuration --network - -o graph.tsv")]
pub struct Args {
    /// A file with each node's degree, one a line
    #[arg(long, value_name = "VALUES", conflicts_with = "InputArgs")]
    degrees: Option<PathBuf>,
    /// A network to randomise, or - for stdin. Its nodes keep their names
    #[arg(long, value_name = "NETWORK")]
    network: Option<PathBuf>,
    /// About how many swaps to make for each edge
    #[arg(long, value_name = "S", default_value_t = Configuration::SWAPS, allow_hyphen_values = true, value_parser = real)]
    swaps: f64,
    #[command(flatten)]
    input: Input,
}

/// The flags that say how to read the network, and their words as they were typed.
struct Input {
    flags: InputArgs,
    words: String,
}

impl clap::Args for Input {
    fn augment_args(command: clap::Command) -> clap::Command {
        InputArgs::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        InputArgs::augment_args_for_update(command)
    }
}

impl FromArgMatches for Input {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut words = String::new();
        for id in matches.get_many::<clap::Id>("InputArgs").into_iter().flatten() {
            words += &format!(" --{}", id.as_str().replace('_', "-"));
            if matches.try_get_one::<bool>(id.as_str()).is_err() {
                let values = matches.get_raw(id.as_str()).into_iter().flatten();
                words.extend(values.map(|value| format!(" {}", quoted(value))));
            }
        }
        Ok(Self { flags: InputArgs::from_arg_matches(matches)?, words })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl Args {
    pub fn choose(&self, context: &Context) -> Result<Chosen> {
        let (name, path, model, nodes) = match (&self.degrees, &self.network) {
            (Some(path), _) => (
                "degrees",
                path,
                Configuration::from_degrees(context.input(path).degrees()?)?,
                None,
            ),
            (_, Some(path)) => {
                let network = self.input.flags.read(std::slice::from_ref(path), context)?;
                let network = std::sync::Arc::unwrap_or_clone(network);
                (
                    "network",
                    path,
                    Configuration::of(network.graph)?,
                    Some((network.names, network.attributes)),
                )
            }
            _ => unreachable!("clap requires one of these"),
        };
        let parameters = Parameters::of("configuration")
            .with(name, path.to_string_lossy())
            .with("swaps", self.swaps);
        let words = format!("the degrees of {}", quoted(path));
        let mut chosen =
            parameters.choose(model.with_swaps(self.swaps)?, words).with_input(context.input(path));
        chosen.flags += &self.input.words;
        chosen.nodes = nodes;
        Ok(chosen)
    }
}
