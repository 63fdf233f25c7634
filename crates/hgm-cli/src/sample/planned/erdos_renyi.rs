//! `hgm sample er`.

use hgm_graphs::Model;
use serde_json::json;

use crate::numbers::{count, real};
use crate::sample::Chosen;

/// Erdős–Rényi: every pair is joined with probability p
#[derive(clap::Args)]
#[command(next_help_heading = "Model", after_help = "Example:\n  hgm sample er -n 1e5 -p 1e-4")]
pub struct ErdosRenyi {
    /// The number of nodes
    #[arg(short, long, value_name = "N", value_parser = count::<u32>(0, u32::MAX.into()))]
    nodes: u32,
    /// The probability of each edge
    #[arg(short, long, value_name = "P", required_unless_present = "mean_degree", allow_hyphen_values = true, value_parser = real)]
    probability: Option<f64>,
    /// Choose p so that this is the expected mean degree
    #[arg(long, value_name = "D", conflicts_with = "probability", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
}

impl ErdosRenyi {
    pub fn choose(&self) -> anyhow::Result<Chosen> {
        let model = match self.mean_degree {
            Some(degree) => hgm_graphs::ErdosRenyi::with_mean_degree(self.nodes, degree)?,
            None => hgm_graphs::ErdosRenyi::new(self.nodes, self.probability.unwrap_or(f64::NAN))?,
        };
        Ok(of_model(model))
    }
}

pub fn of_model(model: hgm_graphs::ErdosRenyi) -> Chosen {
    let (nodes, p) = (model.nodes(), model.probability());
    let description = crate::law::describe_erdos_renyi(nodes, p);
    let parameters = json!({"name": "er", "probability": p});
    Chosen::planned(model, format!("er -n {nodes} -p {p:?}"), description, parameters)
        .with_theta_given()
}
