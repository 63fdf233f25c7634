//! The flags that choose the model to fit, for `fit` and `check`.

use hgm_graphs::fitted::{Fitted, degrees_of};
use hgm_graphs::infer::Degrees;
use hgm_graphs::io::Network;
use hgm_graphs::{Result, SampleError};

use crate::Context;
use crate::input::{InputArgs, LabelArgs};
use crate::numbers::{count, real};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// er is Erdős–Rényi. sbm, dcsbm and additive are the block models of `hgm sample`
    /// [default: hierarchical]
    #[arg(long, value_name = "M", value_parser = ["hierarchical", "er", "sbm", "dcsbm", "additive"])]
    model: Option<String>,
    /// The hierarchical model's law: beta, uniform, gamma, log-normal or pareto. best fits them
    /// all, ranks them, and takes the likeliest [default: beta]
    #[arg(long, value_name = "LAW")]
    latent: Option<String>,
    /// The expected degree at which the pareto law is cut off
    #[arg(long, value_name = "D", requires = "latent", allow_hyphen_values = true, value_parser = real)]
    max_degree: Option<f64>,
    /// The blocks to estimate, if there are no labels [default: suggested]
    #[arg(short, value_name = "K", conflicts_with_all = ["labels", "attribute"], value_parser = count::<u32>(1, u32::MAX.into()))]
    k: Option<u32>,
    #[command(flatten)]
    pub labels: LabelArgs,
}

impl ModelArgs {
    fn name(&self) -> &str {
        self.model.as_deref().unwrap_or("hierarchical")
    }

    pub fn is_given(&self) -> bool {
        let labels = self.labels.labels.is_some() || self.labels.attribute.is_some();
        self.model.is_some() || self.latent.is_some() || self.k.is_some() || labels
    }

    pub fn has_blocks(&self) -> bool {
        !matches!(self.name(), "hierarchical" | "er")
    }

    pub fn estimates_labels(&self) -> bool {
        self.has_blocks() && self.labels.labels.is_none() && self.labels.attribute.is_none()
    }

    /// Refuses flags that the model has no use for.
    pub fn check(&self) -> Result<(), SampleError> {
        let of_blocks = [
            ("k", self.k.is_some()),
            ("labels", self.labels.labels.is_some()),
            ("attribute", self.labels.attribute.is_some()),
        ];
        if let Some((name, _)) = of_blocks.into_iter().find(|flag| flag.1 && !self.has_blocks()) {
            return Err(SampleError::parameter(
                name,
                "given alone",
                "given with --model sbm, dcsbm or additive",
            ));
        }
        match self.latent.as_ref().filter(|_| self.name() != "hierarchical") {
            Some(law) => Err(SampleError::parameter(
                "latent",
                law,
                format!("left out with --model {}", self.name()),
            )),
            None => Ok(()),
        }
    }

    pub fn fit(
        &self,
        network: &Network,
        input: &InputArgs,
        seed: u64,
        context: &Context,
    ) -> Result<Fitted> {
        if !self.has_blocks() {
            return Ok(self.fit_degrees(degrees_of(network)?, context)?);
        }
        let kind = self.name().parse()?;
        Ok(match self.labels.read(network, input, context)? {
            Some(labels) => Fitted::blocks(network, kind, labels, &context.progress())?,
            None => Fitted::estimated_blocks(network, kind, self.k, seed, &context.progress())?,
        })
    }

    pub fn fit_degrees(&self, degrees: Degrees, context: &Context) -> Result<Fitted, SampleError> {
        match (self.name(), self.latent.as_deref().unwrap_or("beta")) {
            ("er", _) => Fitted::erdos_renyi(degrees),
            ("hierarchical", "best" | "all") => {
                Fitted::hierarchical(degrees, None, self.max_degree, &context.progress())
            }
            ("hierarchical", law) => Fitted::hierarchical(
                degrees,
                Some(law.parse()?),
                self.max_degree,
                &context.progress(),
            ),
            (name, _) => Err(SampleError::parameter(
                "model",
                name,
                "hierarchical or er for a degree sequence",
            )),
        }
    }
}
