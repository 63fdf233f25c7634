//! `hgm ergm`.

mod fit;
mod model;
mod report;
mod sample;
mod saved;

use crate::{Context, Edges, Report};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Simulate and fit exponential random graph models
    #[command(subcommand)]
    #[command(after_help = "Example:
  hgm ergm sample -n 100 --directed --terms edges+mutual --coefficients -3,2 -o arcs.tsv
  hgm ergm fit arcs.tsv --directed --terms edges+mutual")]
    Ergm(Ergm),
}

#[derive(clap::Subcommand)]
pub enum Ergm {
    Fit(Box<fit::Fit>),
    Sample(Box<sample::Sample>),
}

impl Command {
    pub fn run(self, context: &Context, edges: Edges) -> anyhow::Result<Report> {
        match self {
            Self::Ergm(Ergm::Fit(fit)) => fit.run(context),
            Self::Ergm(Ergm::Sample(sample)) => sample.run(context, edges),
        }
    }
}
