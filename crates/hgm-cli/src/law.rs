//! The flags that choose a latent law, and how one is shown.

use hgm_graphs::law::{Family, Law, Shape};
use hgm_graphs::{Hierarchical, Model, SampleError};
use serde_json::{Value, json};

use crate::numbers::{counted, real, rounded};

/// The flags of [`LawArgs`] other than `--latent`, by their names in clap.
pub const PARAMETERS: [&str; 9] =
    ["alpha", "beta", "low", "high", "shape", "sigma", "exponent", "scale", "max_degree"];

#[derive(clap::Args)]
#[command(next_help_heading = "Law of θ")]
pub struct LawArgs {
    /// beta, uniform, gamma, log-normal or pareto, with the flags below; or a whole law, such as
    /// gamma:2,0.001 [default: beta]
    #[arg(long, value_name = "LAW")]
    pub latent: Option<String>,
    /// beta: a smaller α gives more uneven degrees
    #[arg(long, value_name = "A", allow_hyphen_values = true, value_parser = real)]
    alpha: Option<f64>,
    /// beta: a larger β gives a sparser graph
    #[arg(long, value_name = "B", allow_hyphen_values = true, value_parser = real)]
    beta: Option<f64>,
    /// uniform: the least θ [default: 0]
    #[arg(long, value_name = "L", allow_hyphen_values = true, value_parser = real)]
    low: Option<f64>,
    /// uniform: the largest θ
    #[arg(long, value_name = "H", allow_hyphen_values = true, value_parser = real)]
    high: Option<f64>,
    /// gamma: a smaller shape gives more uneven degrees
    #[arg(long, value_name = "K", allow_hyphen_values = true, value_parser = real)]
    shape: Option<f64>,
    /// log-normal: the standard deviation of ln θ
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = real)]
    sigma: Option<f64>,
    /// pareto: P(degree = k) falls as k to the minus this
    #[arg(long, value_name = "G", allow_hyphen_values = true, value_parser = real)]
    exponent: Option<f64>,
    /// gamma, log-normal and pareto: what multiplies θ
    #[arg(long, value_name = "C", allow_hyphen_values = true, value_parser = real)]
    scale: Option<f64>,
    /// pareto: cut the law off at the θ that expects this degree
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = real)]
    pub max_degree: Option<f64>,
}

impl LawArgs {
    /// The parameters that were given, by name.
    fn given(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let Self { alpha, beta, low, high, shape, sigma, exponent, scale, max_degree, .. } = *self;
        let values = [alpha, beta, low, high, shape, sigma, exponent, scale, max_degree];
        PARAMETERS.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?)))
    }

    /// Refuses any parameter but `allowed`.
    fn allow(&self, allowed: &[&str], reason: &str) -> Result<(), SampleError> {
        self.given().find(|(name, _)| !allowed.contains(name)).map_or(Ok(()), |(name, value)| {
            Err(SampleError::parameter(name, value, format!("left out {reason}")))
        })
    }

    /// The model on `nodes` nodes. `mean_degree` takes the place of β, the high end or the scale.
    pub fn model(&self, nodes: u32, mean_degree: Option<f64>) -> Result<Hierarchical, SampleError> {
        if let Some(degree) = mean_degree.filter(|_| self.has_level()) {
            let expected = "left out when --beta, --high, --scale or a whole law sets the density";
            return Err(SampleError::parameter("mean_degree", degree, expected));
        }
        if mean_degree.is_none() && !self.has_level() {
            let expected = "given, or else --beta, --high or --scale, whichever the law has";
            return Err(SampleError::parameter("mean_degree", "missing", expected));
        }
        match &self.laws(nodes, mean_degree)?[..] {
            [law] => Ok(Hierarchical::with_law(nodes, law.clone())),
            laws => {
                Err(SampleError::parameter("latent", format!("{} laws", laws.len()), "one law"))
            }
        }
    }

    /// Whether the flags set the law's density.
    pub fn has_level(&self) -> bool {
        self.beta.or(self.high).or(self.scale).is_some()
            || self.latent.as_ref().is_some_and(|law| law.contains(':'))
    }

    /// The law, or several that were typed between semicolons. One whose density the flags leave
    /// open gets `mean_degree`.
    pub fn laws(&self, nodes: u32, mean_degree: Option<f64>) -> Result<Vec<Law>, SampleError> {
        let family = match &self.latent {
            Some(text) if text.contains(':') => {
                self.allow(&[], "when --latent gives the parameters")?;
                return parse_laws(text);
            }
            Some(name) => name.parse()?,
            None => Family::Beta,
        };
        let need = |name, value: Option<f64>| {
            value.ok_or_else(|| {
                SampleError::parameter(name, "missing", format!("given for the {family} law"))
            })
        };
        let (own, level): (&[_], _) = match family {
            Family::Beta => (&["beta", "alpha"], self.beta),
            Family::Uniform => (&["high", "low"], self.high),
            Family::Gamma => (&["scale", "shape"], self.scale),
            Family::LogNormal => (&["scale", "sigma"], self.scale),
            Family::Pareto => (&["scale", "exponent", "max_degree"], self.scale),
            _ => return Err(SampleError::parameter("latent", family, "given with --like FILE")),
        };
        self.allow(own, &format!("for the {family} law, or --latent must name another"))?;
        let shape = match family {
            Family::Beta => Shape::Beta { alpha: need("alpha", self.alpha)? },
            Family::Uniform => Shape::Uniform { low: self.low.unwrap_or(0.0) },
            Family::Gamma => Shape::Gamma { shape: need("shape", self.shape)? },
            Family::LogNormal => Shape::LogNormal { sigma: need("sigma", self.sigma)? },
            _ => Shape::Pareto {
                exponent: need("exponent", self.exponent)?,
                max_degree: self.max_degree,
            },
        };
        Ok(vec![match (level, mean_degree) {
            (Some(level), _) => shape.at(level, nodes)?,
            (None, Some(degree)) => shape.with_mean_degree(nodes, degree)?,
            (None, None) => {
                return Err(SampleError::parameter(
                    own[0],
                    "missing",
                    format!("given for the {family} law"),
                ));
            }
        }])
    }
}

/// Whole laws, with semicolons between them.
pub fn parse_laws(text: &str) -> Result<Vec<Law>, SampleError> {
    text.split(';').filter(|law| !law.trim().is_empty()).map(str::parse).collect()
}

/// The flags that choose exactly this law again.
pub fn flags(law: &Law) -> String {
    match law {
        Law::Beta(law) => format!("--alpha {} --beta {}", law.alpha(), law.beta()),
        law => format!("--latent {law}"),
    }
}

/// Such as `Beta(2.000, 498.0)` or `gamma(shape 2.000, scale 0.002000)`.
pub fn describe(law: &Law) -> String {
    let named =
        law.parameters().into_iter().map(|(name, value)| format!("{name} {}", rounded(value)));
    match law {
        Law::Beta(law) => format!("Beta({}, {})", rounded(law.alpha()), rounded(law.beta())),
        Law::Empirical(law) => format!("an empirical law on {} values", law.atoms().len()),
        law => format!("{}({})", law.family(), named.collect::<Vec<_>>().join(", ")),
    }
}

pub fn describe_model(model: &Hierarchical) -> String {
    format!("{}, θ ~ {}", counted(model.nodes(), "node"), describe(model.law()))
}

pub fn describe_erdos_renyi(nodes: u32, probability: f64) -> String {
    format!("{}, Erdős–Rényi with p = {}", counted(nodes, "node"), rounded(probability))
}

/// `latent`, and each parameter under its name.
pub fn json(law: &Law) -> Value {
    let mut json = json!({"latent": law.family().name()});
    law.parameters().into_iter().for_each(|(name, value)| json[name] = json!(value));
    json
}

/// The same, with `nodes`.
pub fn model_json(model: &Hierarchical) -> Value {
    let mut json = json(model.law());
    json["nodes"] = json!(model.nodes());
    json
}
