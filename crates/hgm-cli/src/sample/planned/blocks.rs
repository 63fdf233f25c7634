//! `hgm sample sbm`, `dcsbm`, `rsbm` and `additive`.

use std::path::PathBuf;

use hgm_graphs::law::Family;
use hgm_graphs::{Rule, SampleError, Theta};

use super::partition::Partition;
use crate::Context;
use crate::law::{LawArgs, PARAMETERS, parse_laws};
use crate::sample::{Chosen, quoted};

/// Stochastic block model: nodes of blocks k and l are joined with probability Pkl
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hgm sample sbm --sizes 500,500 --probabilities '0.1,0.01;0.01,0.1'\n  hgm sample sbm -n 1e5 --blocks 1000 --mean-degree 16 --mixing 0.2 --labels-out labels.txt"
)]
pub struct Stochastic {
    #[command(flatten)]
    partition: Partition,
}

impl Stochastic {
    pub fn choose(&self, context: &Context) -> anyhow::Result<Chosen> {
        let model = self.partition.model(self.partition.sizes(context)?, None, context)?;
        Ok(self.partition.chosen("sbm", model, "", context))
    }
}

/// Degree-corrected block model: the probability is θi·θj·Pkl
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hgm sample dcsbm -n 1e5 -k 10 --mean-degree 16 --mixing 0.2 --latent pareto --exponent 2.5"
)]
pub struct DegreeCorrected {
    #[command(flatten)]
    weighted: Weighted,
}

impl DegreeCorrected {
    pub fn choose(&self, context: &Context) -> anyhow::Result<Chosen> {
        self.weighted.choose("dcsbm", Rule::Product, context)
    }
}

/// Additive block model, which the paper proposes: the probability is θi·θj + Pkl
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hgm sample additive --sizes 500,500 --within 0.02 --between 0 --alpha 2 --beta 20"
)]
pub struct Additive {
    #[command(flatten)]
    weighted: Weighted,
}

impl Additive {
    pub fn choose(&self, context: &Context) -> anyhow::Result<Chosen> {
        self.weighted.choose("additive", Rule::Sum, context)
    }
}

#[derive(clap::Args)]
#[command(mut_arg("latent", |flag| flag.help(
    "beta, uniform, gamma, log-normal or pareto, with the flags below; or a whole law; or one for \
     each block, such as 'beta:2,5;gamma:2,0.1' [default: beta]"
)))]
struct Weighted {
    #[command(flatten)]
    partition: Partition,
    #[command(flatten)]
    law: LawArgs,
    /// Read each node's θ from a file, one a line
    #[arg(long, value_name = "VALUES", conflicts_with_all = PARAMETERS, conflicts_with = "latent")]
    theta: Option<PathBuf>,
}

impl Weighted {
    fn choose(&self, name: &str, rule: Rule<Theta>, context: &Context) -> anyhow::Result<Chosen> {
        let sizes = self.partition.sizes(context)?;
        let nodes = sizes.iter().fold(0, |all: u32, &size| all.saturating_add(size));
        // In a sum, θ that gave the whole mean degree would leave P nothing.
        let mean_degree = self.partition.mean_degree.filter(|_| matches!(rule, Rule::Product));
        let (theta, flags) = match &self.theta {
            Some(path) => {
                (context.input(path).weights()?.into(), format!(" --theta {}", quoted(path)))
            }
            None => {
                if self.law.max_degree.is_some()
                    && (mean_degree.is_none() || self.law.has_level() || !self.partition.is_even())
                {
                    let expected = "left out where P or the sizes would change what a θ expects: give the largest θ, as in --latent pareto:2.5,1,100";
                    return Err(SampleError::parameter("max_degree", "given", expected).into());
                }
                let laws = self.law.laws(nodes, mean_degree)?;
                let spelled: Vec<_> = laws.iter().map(ToString::to_string).collect();
                (Theta::Drawn(laws), format!(" --latent {}", quoted(spelled.join(";"))))
            }
        };
        let model = self.partition.model(sizes, Some((theta, rule)), context)?;
        let chosen = self.partition.chosen(name, model, &flags, context);
        Ok(self.theta.iter().map(|theta| context.input(theta)).fold(chosen, Chosen::with_input))
    }
}

/// Regularised block model of Lu and Szymanski: Ii·Ij·Pkk within a block, Oi·Oj·Pkl between two
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hgm sample rsbm -n 1e4 -k 4 --mean-degree 9 --mixing 0.2 --inside gamma:4,1 --outside beta:1,5"
)]
pub struct Regularised {
    #[command(flatten)]
    partition: Partition,
    /// I: a file of one value a node, a law such as gamma:2,0.5, or a law for each block with ;
    /// between them
    #[arg(
        long,
        value_name = "VALUES|LAW",
        required_unless_present = "theta",
        help_heading = "Weights"
    )]
    inside: Option<String>,
    /// O, in the same way
    #[arg(
        long,
        value_name = "VALUES|LAW",
        required_unless_present = "theta",
        help_heading = "Weights"
    )]
    outside: Option<String>,
    /// Both, as the two columns that --theta-out writes
    #[arg(long, value_name = "MATRIX", conflicts_with_all = ["inside", "outside"], help_heading = "Weights")]
    theta: Option<String>,
}

impl Regularised {
    pub fn choose(&self, context: &Context) -> anyhow::Result<Chosen> {
        let ([inside, outside], flags) =
            match (&self.theta, self.inside.as_ref().zip(self.outside.as_ref())) {
                (_, Some((inside, outside))) => (
                    [
                        file_or_laws("inside", inside, context)?,
                        file_or_laws("outside", outside, context)?,
                    ],
                    format!(" --inside {} --outside {}", quoted(inside), quoted(outside)),
                ),
                (file, None) => {
                    let file = file.as_deref().unwrap_or_default();
                    (two_columns(file, context)?, format!(" --theta {}", quoted(file)))
                }
            };
        let model = self.partition.model(
            self.partition.sizes(context)?,
            Some((inside, Rule::Regularised(outside))),
            context,
        )?;
        let inputs = [&self.inside, &self.outside, &self.theta].into_iter().flatten();
        let chosen = self.partition.chosen("rsbm", model, &flags, context);
        Ok(inputs.map(|given| context.input(given)).fold(chosen, Chosen::with_input))
    }
}

fn two_columns(file: &str, context: &Context) -> hgm_graphs::Result<[Theta; 2]> {
    let rows = context.input(file).matrix("theta")?;
    if rows.iter().any(|row| row.len() != 2) {
        return Err(SampleError::parameter("theta", file, "a file of two columns, I and O").into());
    }
    let column =
        |index: usize| hgm_graphs::Weights::new(rows.iter().map(|row| row[index] as f32).collect());
    Ok([column(0)?.into(), column(1)?.into()])
}

fn file_or_laws(flag: &'static str, given: &str, context: &Context) -> hgm_graphs::Result<Theta> {
    if given.split_once(':').is_none_or(|(name, _)| name.parse::<Family>().is_err()) {
        return context.input(given).weights().map(Theta::from);
    }
    let renamed = |error| match error {
        hgm_graphs::SampleError::Parameter { value, expected, .. } => {
            hgm_graphs::SampleError::parameter(flag, value, expected)
        }
        other => other,
    };
    Ok(Theta::Drawn(parse_laws(given).map_err(renamed)?))
}
