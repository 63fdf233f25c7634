//! The named models that have a plan, which every backend can sample.

mod blocks;
mod chung_lu;
mod erdos_renyi;
pub mod like;
mod partition;
pub mod saved;

use super::Chosen;
use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(alias = "erdos-renyi", alias = "gnp")]
    Er(erdos_renyi::ErdosRenyi),
    ChungLu(chung_lu::ChungLu),
    Sbm(blocks::Stochastic),
    Dcsbm(blocks::DegreeCorrected),
    #[command(alias = "regularised", alias = "regularized")]
    Rsbm(blocks::Regularised),
    Additive(blocks::Additive),
}

impl Command {
    pub fn choose(&self, context: &Context) -> anyhow::Result<Chosen> {
        match self {
            Self::Er(model) => model.choose(),
            Self::ChungLu(model) => model.choose(context),
            Self::Sbm(model) => model.choose(context),
            Self::Dcsbm(model) => model.choose(context),
            Self::Rsbm(model) => model.choose(context),
            Self::Additive(model) => model.choose(context),
        }
    }
}
