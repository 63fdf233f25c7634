//! `hgm sample chung-lu`.

use std::path::PathBuf;

use hgm_graphs::{Model, Weights};
use serde_json::json;

use crate::Context;
use crate::numbers::counted;
use crate::sample::{Chosen, quoted};

/// Chung–Lu: nodes are joined with probability wi·wj/Σw, for given expected degrees w
#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
#[command(
    after_help = "Example:\n  hgm sample er -n 1000 -p 0.01 --degrees-out degrees.txt\n  hgm sample chung-lu --weights degrees.txt"
)]
pub struct ChungLu {
    /// Each node's expected degree, one a line. Nodes keep this order
    #[arg(long, value_name = "VALUES")]
    weights: PathBuf,
}

impl ChungLu {
    pub fn choose(&self, context: &Context) -> anyhow::Result<Chosen> {
        let path = &self.weights;
        let model = Weights::chung_lu(context.input(path).weights()?.values())?;
        anyhow::ensure!(model.nodes() > 0, "{}: it holds no weights", path.display());
        let description = format!(
            "{}, Chung–Lu with weights from {}",
            counted(model.nodes(), "node"),
            path.display()
        );
        let flags = format!("chung-lu --weights {}", quoted(path));
        let parameters = json!({"name": "chung-lu", "weights": path.to_string_lossy()});
        Ok(Chosen::planned(model, flags, description, parameters)
            .with_theta_given()
            .with_input(context.input(path)))
    }
}
