//! The flags that choose the hierarchical model.

use std::path::PathBuf;

use hgm_graphs::{Hierarchical, Model, SampleError};
use serde_json::json;

use super::planned::{like, saved};
use super::{Chosen, quoted};
use crate::Context;
use crate::law::{self, LawArgs, PARAMETERS};
use crate::numbers::{count, counted, real};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// The number of nodes, such as 1000, 1e6 or 1_000_000
    #[arg(short, long, value_name = "N", required_unless_present_any = ["theta", "like", "fit"], value_parser = count::<u32>(0, u32::MAX.into()))]
    nodes: Option<u32>,
    /// Choose β, the high end or the scale so that this is the expected mean degree
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
    /// Read each node's θ from a file, one a line. Products above 1 count as 1
    #[arg(long, value_name = "VALUES", conflicts_with_all = PARAMETERS, conflicts_with_all = ["nodes", "latent", "mean_degree", "like"])]
    theta: Option<PathBuf>,
    /// Take the mean degree and the degrees' shape from this network: its empirical law, unless
    /// --latent names one to fit
    #[arg(long, value_name = "NETWORK", conflicts_with_all = PARAMETERS, conflicts_with = "mean_degree")]
    like: Option<PathBuf>,
    /// The nodes of that network, isolated ones included, if its file does not state them
    #[arg(long, value_name = "N", requires = "like", value_parser = count::<u32>(0, u32::MAX.into()))]
    node_count: Option<u32>,
    /// Sample the model that `hgm fit --save` wrote
    #[arg(long, value_name = "FIT.json", conflicts_with_all = PARAMETERS, conflicts_with_all = ["latent", "mean_degree", "theta", "like"])]
    fit: Option<PathBuf>,
    #[command(flatten)]
    law: LawArgs,
}

impl ModelArgs {
    pub fn choose(&self, context: &Context) -> anyhow::Result<Chosen> {
        if let Some(path) = &self.like {
            return like::choose(
                path,
                self.node_count,
                self.nodes,
                self.law.latent.as_deref(),
                context,
            );
        }
        if let Some(count) = self.node_count {
            return Err(SampleError::parameter("node_count", count, "given with --like").into());
        }
        if let Some(path) = &self.fit {
            return saved::choose(context.input(path), self.nodes);
        }
        if let Some(path) = &self.theta {
            let weights = context.input(path).weights()?;
            let description =
                format!("{}, θ from {}", counted(weights.nodes(), "node"), path.display());
            let flags = format!("--theta {}", quoted(path));
            let parameters = json!({"theta": path.to_string_lossy()});
            let chosen = Chosen::planned(weights, flags, description, parameters);
            return Ok(chosen.with_theta_given().with_input(context.input(path)));
        }
        let nodes =
            self.nodes.ok_or_else(|| SampleError::parameter("nodes", "missing", "given"))?;
        Ok(hierarchical(self.law.model(nodes, self.mean_degree)?))
    }
}

pub fn hierarchical(model: Hierarchical) -> Chosen {
    let flags = format!("-n {} {}", model.nodes(), law::flags(model.law()));
    let (description, parameters) = (law::describe_model(&model), law::json(model.law()));
    Chosen::planned(model, flags, description, parameters)
}
