//! The models that only a CPU runs.

mod attributes;
mod configuration;
mod fitness;
mod graphon;
mod growth;
mod hierarchy;
mod latent_space;
mod mixed_membership;
mod watts_strogatz;

use std::fmt::Display;

use hgm_graphs::generators::Generator;
use serde_json::{Value, json};

use super::{Chosen, quoted};
use crate::Context;
use crate::numbers::{count, counted};

#[derive(clap::Subcommand)]
pub enum Command {
    Graphon(graphon::Args),
    LatentSpace(latent_space::Args),
    #[command(alias = "mixed-membership")]
    Mmsbm(mixed_membership::Args),
    #[command(alias = "multiplicative-attributes")]
    Mag(attributes::Args),
    Fitness(fitness::Args),
    #[command(alias = "barabasi-albert")]
    Ba(growth::Plain),
    #[command(alias = "bianconi-barabasi")]
    Bb(growth::WithFitness),
    #[command(alias = "watts-strogatz")]
    Ws(watts_strogatz::Args),
    RavaszBarabasi(hierarchy::RavaszBarabasi),
    Noh(hierarchy::Noh),
    Configuration(configuration::Args),
}

impl Command {
    pub fn choose(&self, context: &Context) -> anyhow::Result<Chosen> {
        Ok(match self {
            Self::Graphon(flags) => flags.choose(context),
            Self::LatentSpace(flags) => flags.choose(),
            Self::Mmsbm(flags) => flags.choose(context),
            Self::Mag(flags) => flags.choose(context),
            Self::Fitness(flags) => flags.choose(),
            Self::Ba(flags) => flags.choose(),
            Self::Bb(flags) => flags.choose(),
            Self::Ws(flags) => flags.choose(),
            Self::RavaszBarabasi(flags) => flags.choose(),
            Self::Noh(flags) => flags.choose(),
            Self::Configuration(flags) => flags.choose(context),
        }?)
    }
}

#[derive(clap::Args)]
struct Nodes {
    /// The number of nodes, such as 1000, 1e6 or 1_000_000
    #[arg(short, long, value_name = "N", value_parser = whole())]
    nodes: u32,
}

fn whole() -> impl Fn(&str) -> Result<u32, String> + Clone {
    count(0, u32::MAX.into())
}

/// A model's parameters, spelled once for the regenerating command and for JSON.
struct Parameters {
    flags: String,
    json: Value,
}

impl Parameters {
    fn of(model: &str) -> Self {
        Self { flags: model.to_owned(), json: json!({"name": model}) }
    }

    /// Adds the flag for the parameter `name`, if it has a value.
    fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        let text = match &value {
            Value::Null => return self,
            Value::String(text) => quoted(text),
            Value::Array(list) => list.iter().map(Value::to_string).collect::<Vec<_>>().join(","),
            number => number.to_string(),
        };
        self.flags += &format!(" {} {text}", crate::failure::flag(name));
        self.json[name] = value;
        self
    }

    /// `model`, described by its node count and then `words`.
    fn choose(self, model: impl Generator + 'static, words: impl Display) -> Chosen {
        let description = format!("{}, {words}", counted(model.nodes(), "node"));
        Chosen::generated(model, self.flags, description, self.json)
    }
}
