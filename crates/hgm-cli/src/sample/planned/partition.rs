//! The flags that every block model has.

use clap::ArgGroup;
use hgm_graphs::{BlockModel, Blocks, Rule, Theta};
use hgm_graphs::{Model, SampleError};
use serde_json::json;

use crate::Context;
use crate::numbers::{count, counted, real, rounded};
use crate::sample::{Chosen, quoted};

#[derive(clap::Args)]
#[command(next_help_heading = "Blocks")]
#[command(group = ArgGroup::new("partition").args(["sizes", "blocks"]).required(true))]
#[command(group = ArgGroup::new("matrix").args(["probabilities", "within", "mean_degree"]).required(true))]
pub struct Partition {
    /// The nodes in each block, such as 500,500, or a file of them. Blocks are consecutive
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    sizes: Option<String>,
    /// The number of nodes, to share evenly among --blocks
    #[arg(short, long, value_name = "N", conflicts_with = "sizes", value_parser = count::<u32>(0, u32::MAX.into()))]
    nodes: Option<u32>,
    /// The number of blocks
    #[arg(short = 'k', long, value_name = "K", requires = "nodes", value_parser = count::<u32>(1, u32::MAX.into()))]
    blocks: Option<u32>,
    /// The symmetric matrix P, such as '0.1,0.01;0.01,0.1', or a file of it
    #[arg(long, value_name = "MATRIX", allow_hyphen_values = true)]
    probabilities: Option<String>,
    /// P within every block
    #[arg(long, value_name = "P", requires = "between", allow_hyphen_values = true, value_parser = real)]
    within: Option<f64>,
    /// P between any two blocks
    #[arg(long, value_name = "P", conflicts_with_all = ["probabilities", "mean_degree"], allow_hyphen_values = true, value_parser = real)]
    between: Option<f64>,
    /// Choose those two so that this is the expected mean degree
    #[arg(long, value_name = "D", requires = "mixing", allow_hyphen_values = true, value_parser = real)]
    pub mean_degree: Option<f64>,
    /// With this expected share of the edges between blocks
    #[arg(long, value_name = "MU", conflicts_with_all = ["probabilities", "within"], allow_hyphen_values = true, value_parser = real)]
    mixing: Option<f64>,
}

impl Partition {
    /// Whether the blocks are of one size.
    pub fn is_even(&self) -> bool {
        self.sizes.is_none()
    }

    pub fn sizes(&self, context: &Context) -> hgm_graphs::Result<Vec<u32>> {
        let Some(given) = &self.sizes else {
            return Ok(Blocks::even_sizes(self.nodes.unwrap_or(0), self.blocks.unwrap_or(0))?);
        };
        let size = |(size, place): (f64, u32)| {
            if size == f64::from(size as u32) {
                return Ok(size as u32);
            }
            let expected = format!("whole numbers from 0 to {}", u32::MAX);
            Err(SampleError::parameter("sizes", format!("{size} in place {place}"), expected)
                .into())
        };
        let rows = context.input(given).matrix("sizes")?;
        if rows.len() > 1 && rows[0].len() > 1 {
            let found = format!("{} rows of {} numbers", rows.len(), rows[0].len());
            return Err(SampleError::parameter("sizes", found, "one row or one column").into());
        }
        if given.split(',').skip(1).any(|size| size.len() == 3 && size.starts_with('0')) {
            let expected = "without commas inside a number: write 1000 or 1_000";
            return Err(SampleError::parameter("sizes", given, expected).into());
        }
        rows.concat().into_iter().zip(1..).map(size).collect()
    }

    /// The model with these weights, or without any the stochastic block model.
    pub fn model(
        &self,
        sizes: Vec<u32>,
        weights: Option<(Theta, Rule<Theta>)>,
        context: &Context,
    ) -> hgm_graphs::Result<BlockModel> {
        let blocks = match (
            &self.probabilities,
            self.within.zip(self.between),
            self.mean_degree.zip(self.mixing),
        ) {
            (Some(given), ..) => Blocks::new(sizes, context.input(given).matrix("probabilities")?)?,
            (_, Some((within, between)), _) => Blocks::planted(sizes, within, between)?,
            (.., planted) => {
                let (degree, mixing) = planted.unwrap_or((f64::NAN, f64::NAN));
                let (theta, rule) = weights.unwrap_or((Theta::ones(), Rule::Product));
                return Ok(BlockModel::planted(sizes, theta, rule, degree, mixing)?);
            }
        };
        Ok(match weights {
            Some((theta, rule)) => BlockModel::new(blocks, theta, rule)?,
            None => BlockModel::stochastic(blocks)?,
        })
    }

    /// The model as chosen by its `name`, these flags and `more`.
    pub fn chosen(&self, name: &str, model: BlockModel, more: &str, context: &Context) -> Chosen {
        let blocks = model.blocks();
        let sizes = self.sizes.as_ref().map_or_else(
            || format!("-n {} --blocks {}", model.nodes(), blocks.sizes().len()),
            |sizes| format!("--sizes {}", quoted(sizes)),
        );
        let matrix = match (&self.probabilities, self.mean_degree.zip(self.mixing)) {
            (Some(given), _) => format!("--probabilities {}", quoted(given)),
            (_, Some((degree, mixing))) => format!("--mean-degree {degree:?} --mixing {mixing:?}"),
            _ => format!("--within {:?} --between {:?}", blocks.get(0, 0), blocks.get(0, 1)),
        };
        let chosen = of_model(name, model, format!("{name} {sizes} {matrix}{more}"));
        let inputs = self.sizes.iter().chain(&self.probabilities).map(|given| context.input(given));
        inputs.fold(chosen, Chosen::with_input)
    }
}

pub fn of_model(name: &str, model: BlockModel, flags: String) -> Chosen {
    let (count, planted) = (model.blocks().sizes().len(), model.blocks().planted_values());
    let mut description = format!(
        "{}, {name} with {}",
        counted(model.nodes(), "node"),
        counted(count as u64, "block")
    );
    let mut parameters = json!({"name": name, "blocks": count, "mixing": model.mixing()});
    if let Some([within, between]) = planted {
        description += &format!(", P {} within and {} between", rounded(within), rounded(between));
        (parameters["within"], parameters["between"]) = (json!(within), json!(between));
    }
    let is_given = |theta: &Theta| matches!(theta, Theta::Given(_));
    let is_outside_given =
        !matches!(model.rule(), Rule::Regularised(outside) if !is_given(outside));
    let theta_is_given = name == "sbm" || (is_given(model.theta()) && is_outside_given);
    let chosen = Chosen::planned(model, flags, description, parameters);
    if theta_is_given { chosen.with_theta_given() } else { chosen }
}
