//! The flags that name an ERGM, and those of its chains.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hgm_graphs::ergm::{self, FitError, FitOptions, Model, Proposal};
use hgm_graphs::io::Network;
use hgm_graphs::terms::{Named, Specification};

use crate::Context;
use crate::numbers::count;

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// The formula, in statnet's words: "edges + nodematch('Grade') + gwesp(0.25, fixed=TRUE)"
    #[arg(long, value_name = "FORMULA")]
    terms: Option<String>,
    /// A named model of directed graphs, to which --terms adds
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(["p1", "p2"]).map(|name| if name == "p1" { Named::P1 } else { Named::P2 }))]
    model: Option<Named>,
    /// Allow edges only between nodes that share this attribute
    #[arg(long, value_name = "ATTRIBUTE", conflicts_with = "between")]
    within: Option<String>,
    /// Allow edges only between nodes that differ in this attribute
    #[arg(long, value_name = "ATTRIBUTE")]
    between: Option<String>,
    /// Allow only the edges of this graph
    #[arg(long, value_name = "NETWORK")]
    allowed: Option<PathBuf>,
    /// Allow none of the edges of this graph
    #[arg(long, value_name = "NETWORK")]
    forbidden: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub struct RunArgs {
    /// Fixes everything random [default: drawn, and reported]
    #[arg(long, value_name = "S", value_parser = count::<u64>(0, u64::MAX))]
    seed: Option<u64>,
    /// The chains to run in parallel
    #[arg(long, value_name = "C", default_value = "4", value_parser = count::<u32>(1, 1024))]
    pub chains: u32,
    /// How chains pick a pair: tnt is tie/no-tie, and mixed adds pairs near other edges
    #[arg(long, value_name = "KIND", default_value = "mixed")]
    #[arg(value_parser = PossibleValuesParser::new(["mixed", "tnt"]).map(|kind| if kind == "tnt" { Proposal::TieNoTie } else { Proposal::Mixed }))]
    pub proposal: Proposal,
}

impl ModelArgs {
    /// `base`, with whatever flags were given in place of its own.
    pub fn over(&self, mut base: Specification, context: &Context) -> Specification {
        base.named = self.model.or(base.named);
        base.terms = self.terms.clone().or(base.terms);
        if self.within.is_some() || self.between.is_some() {
            (base.within, base.between) = (self.within.clone(), self.between.clone());
        }
        base.allowed = self.allowed.as_ref().map(|list| context.input(list)).or(base.allowed);
        base.forbidden = self.forbidden.as_ref().map(|list| context.input(list)).or(base.forbidden);
        base
    }
}

impl RunArgs {
    pub fn seed(&self) -> hgm_graphs::Result<u64> {
        self.seed.map_or_else(hgm_graphs::random_seed, Ok)
    }

    pub fn fit_options(&self) -> FitOptions {
        let mut options = FitOptions::default();
        (options.chains, options.proposal) = (self.chains, self.proposal);
        options
    }
}

/// Fits, and says first if nodes may be missing.
pub fn fit(
    model: &Model,
    network: &Network,
    options: &FitOptions,
    seed: u64,
    context: &Context,
) -> anyhow::Result<ergm::Fit> {
    if !network.node_count_stated {
        context.note(
            "the file can't show isolated nodes: if there are any, give --node-count or --nodes",
        );
    }
    let fit = ergm::Fit::of(model, &network.graph, options, seed, &context.progress());
    fit.map_err(|error| match error {
        FitError::Core(error) => error.into(),
        failure => failure.into(),
    })
}
