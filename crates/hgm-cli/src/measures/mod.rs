//! The commands that measure nodes and find communities.

mod centrality;
mod communities;
mod embed;
mod forecast;
pub mod groups;
mod label;
mod results;

pub use centrality::measure_parser;
pub use communities::method_parser;
pub use forecast::Forecast;

use crate::{Context, Report};

#[derive(clap::Subcommand)]
pub enum Command {
    Centrality(centrality::Centrality),
    Communities(communities::Communities),
    Label(label::Label),
    Embed(embed::Embed),
}

impl Command {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        match self {
            Self::Centrality(centrality) => centrality.run(context),
            Self::Communities(communities) => communities.run(context),
            Self::Label(label) => label.run(context),
            Self::Embed(embed) => embed.run(context),
        }
    }
}
