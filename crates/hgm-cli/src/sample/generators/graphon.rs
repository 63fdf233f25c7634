//! `hgm sample graphon`.

use hgm_graphs::Result;
use hgm_graphs::generators::Graphon;

use super::{Chosen, Nodes, Parameters};
use crate::Context;
use crate::numbers::real;

/// A graphon: each pair is joined by a step function of its nodes' uniform positions
#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
#[command(after_help = "Example:\n  \
    hgm sample graphon -n 1e4 --steps '8,2;2,1' --widths 1,4 --mean-degree 16 -o graph.tsv")]
pub struct Args {
    #[command(flatten)]
    size: Nodes,
    /// The function's values: a file with a symmetric matrix, or rows like '0.1,0.01;0.01,0.1'
    #[arg(long, value_name = "MATRIX", allow_hyphen_values = true)]
    steps: String,
    /// The steps' relative widths [default: equal]
    #[arg(long, value_name = "W,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = real)]
    widths: Option<Vec<f64>>,
    /// Scale the function so that this is the expected mean degree
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = real)]
    mean_degree: Option<f64>,
}

impl Args {
    pub fn choose(&self, context: &Context) -> Result<Chosen> {
        let (nodes, widths) = (self.size.nodes, self.widths.as_deref());
        let steps = context.input(&self.steps).matrix("steps")?;
        let words = format!("a graphon of {0} × {0} steps", steps.len());
        let model = match self.mean_degree {
            Some(degree) => Graphon::with_mean_degree(nodes, steps, widths, degree)?,
            None => Graphon::new(nodes, steps, widths)?,
        };
        let parameters = Parameters::of("graphon")
            .with("nodes", nodes)
            .with("steps", &*self.steps)
            .with("widths", widths)
            .with("mean_degree", self.mean_degree);
        Ok(parameters.choose(model, words).with_input(context.input(&self.steps)))
    }
}
