//! The flags that choose a model.

use std::path::PathBuf;

use clap::ArgGroup;
use hgm_graphs::{Hierarchical, Model, Weights};
use serde_json::json;

use crate::numbers::{count, grouped, real};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
#[command(group = ArgGroup::new("density").args(["beta", "mean_degree", "theta"]).required(true))]
pub struct ModelArgs {
    /// The number of nodes, such as 1000, 1e6 or 1_000_000
    #[arg(short, long, value_name = "N", required_unless_present = "theta", value_parser = count::<u32>(0, u32::MAX.into()))]
    nodes: Option<u32>,
    /// Each node draws θ from Beta(α, β). A smaller α gives more uneven degrees
    #[arg(long, value_name = "A", required_unless_present = "theta", allow_hyphen_values = true, value_parser = real)]
    alpha: Option<f64>,
    /// A larger β gives a sparser graph
    #[arg(long, value_name = "B", allow_hyphen_values = true, value_parser = real)]
    beta: Option<f64>,
    /// Choose β so that this is the expected mean degree
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
    /// Read each node's θ from a file, one a line. Products above 1 count as 1
    #[arg(long, value_name = "FILE", conflicts_with_all = ["nodes", "alpha"])]
    theta: Option<PathBuf>,
}

/// The model that the flags chose.
pub enum Chosen {
    Beta(Hierarchical),
    Given(Weights, PathBuf),
}

impl ModelArgs {
    pub fn build(&self) -> hgm_graphs::Result<Chosen> {
        Ok(match *self {
            Self { theta: Some(ref path), .. } => {
                Chosen::Given(hgm_graphs::io::read_weights(path)?, path.clone())
            }
            Self { nodes: Some(nodes), alpha: Some(alpha), beta: Some(beta), .. } => {
                Chosen::Beta(Hierarchical::new(nodes, alpha, beta)?)
            }
            Self { nodes: Some(nodes), alpha: Some(alpha), mean_degree: Some(degree), .. } => {
                Chosen::Beta(Hierarchical::with_mean_degree(nodes, alpha, degree)?)
            }
            _ => unreachable!("clap requires one of these"),
        })
    }
}

impl Chosen {
    pub fn as_model(&self) -> &dyn Model {
        match self {
            Self::Beta(model) => model,
            Self::Given(weights, _) => weights,
        }
    }

    /// The flags that choose exactly this model again.
    pub fn flags(&self) -> String {
        match self {
            Self::Beta(model) => format!(
                "-n {} --alpha {} --beta {}",
                model.nodes(),
                model.law().alpha(),
                model.law().beta()
            ),
            Self::Given(_, path) => {
                format!("--theta '{}'", path.to_string_lossy().replace('\'', r"'\''"))
            }
        }
    }

    pub fn describe(&self) -> String {
        let nodes = grouped(self.as_model().nodes());
        match self {
            Self::Beta(model) => crate::theory::describe(model),
            Self::Given(_, path) => format!("{nodes} nodes, θ from {}", path.display()),
        }
    }

    pub fn parameters(&self) -> serde_json::Value {
        match self {
            Self::Beta(model) => json!({"alpha": model.law().alpha(), "beta": model.law().beta()}),
            Self::Given(_, path) => json!({"theta": path.to_string_lossy()}),
        }
    }
}
