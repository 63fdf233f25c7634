//! `hgm sample mmsbm`.

use hgm_graphs::Result;
use hgm_graphs::generators::MixedMembership;

use super::{Chosen, Nodes, Parameters};
use crate::Context;
use crate::numbers::real;

/// The mixed-membership block model: each node belongs to every block in part
#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
#[command(after_help = "Example:\n  \
    hgm sample mmsbm -n 1000 --probabilities '0.1,0.01;0.01,0.1' --alpha 0.1 --latent-out pi.tsv")]
pub struct Args {
    #[command(flatten)]
    size: Nodes,
    /// The chance of an edge between blocks: a file with a symmetric matrix, or rows like
    /// '0.1,0.01;0.01,0.1'
    #[arg(long, value_name = "MATRIX", allow_hyphen_values = true)]
    probabilities: String,
    /// Memberships are Dirichlet(α): one value for all blocks, or one each. Smaller is purer
    #[arg(long, value_name = "A,…", required = true, value_delimiter = ',', allow_hyphen_values = true, value_parser = real)]
    alpha: Vec<f64>,
    /// Scale the probabilities so that this is the expected mean degree
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
}

impl Args {
    pub fn choose(&self, context: &Context) -> Result<Chosen> {
        let (nodes, alpha) = (self.size.nodes, &self.alpha[..]);
        let matrix = context.input(&self.probabilities).matrix("probabilities")?;
        let words = format!("mixed memberships of {} blocks", matrix.len());
        let model = match self.mean_degree {
            Some(degree) => MixedMembership::with_mean_degree(nodes, matrix, alpha, degree)?,
            None => MixedMembership::new(nodes, matrix, alpha)?,
        };
        let parameters = Parameters::of("mmsbm")
            .with("nodes", nodes)
            .with("probabilities", &*self.probabilities)
            .with("alpha", alpha)
            .with("mean_degree", self.mean_degree);
        Ok(parameters.choose(model, words).with_input(context.input(&self.probabilities)))
    }
}
