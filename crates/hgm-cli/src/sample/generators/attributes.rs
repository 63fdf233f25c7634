//! `hgm sample mag`.

use hgm_graphs::Result;
use hgm_graphs::generators::{Attribute, MultiplicativeAttributes};

use super::{Chosen, Nodes, Parameters};
use crate::Context;
use crate::numbers::{count, real};

/// Multiplicative attributes: a pair's probability is a product over its nodes' binary attributes
#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
#[command(after_help = "Example:\n  \
    hgm sample mag -n 1e4 --attributes 13 --affinity '0.9,0.4;0.4,0.7' --mean-degree 16")]
pub struct Args {
    #[command(flatten)]
    size: Nodes,
    /// The number of attributes
    #[arg(long, value_name = "L", value_parser = count::<usize>(1, 64))]
    attributes: usize,
    /// The factor between values 0 and 1: a symmetric 2 × 2 matrix for all attributes, or one
    /// below another for each. A file, or rows like '0.9,0.4;0.4,0.7'
    #[arg(long, value_name = "MATRIX", allow_hyphen_values = true)]
    affinity: String,
    /// The chance that a node's value is 1: one for all attributes, or one each
    #[arg(long, value_name = "P,…", default_value = "0.5", value_delimiter = ',', allow_hyphen_values = true, value_parser = real)]
    share: Vec<f64>,
    /// Scale the probabilities so that this is the expected mean degree
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
}

impl Args {
    pub fn choose(&self, context: &Context) -> Result<Chosen> {
        let affinities = context.input(&self.affinity).matrix("affinity")?;
        let attributes = Attribute::list(self.attributes, &self.share, &affinities)?;
        let mut model = MultiplicativeAttributes::new(self.size.nodes, attributes)?;
        if let Some(degree) = self.mean_degree {
            model = model.with_mean_degree(degree)?;
        }
        let parameters = Parameters::of("mag")
            .with("nodes", self.size.nodes)
            .with("attributes", self.attributes)
            .with("affinity", &*self.affinity)
            .with("share", &*self.share)
            .with("mean_degree", self.mean_degree);
        let words = format!("{} multiplicative attributes", self.attributes);
        Ok(parameters.choose(model, words).with_input(context.input(&self.affinity)))
    }
}
