//! `hgm centrality`.

use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hgm_graphs::analysis::centrality::{self, CONFIDENCE, Measure, Options, Sampling};
use hgm_graphs::measures::{NodeTable, figures, nodes_named};
use serde_json::json;

use super::Forecast;
use super::results::{ResultArgs, SHOWN};
use crate::input::InputArgs;
use crate::numbers::{count, grouped, real, rounded};
use crate::{Context, Report};

/// Score how central each node is
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  hgm sample -n 1000 --alpha 2 --beta 20 -o - | hgm centrality - --measure pagerank --top 5"
)]
pub struct Centrality {
    /// The kind of centrality
    #[arg(long, value_name = "M", default_value = "degree", value_parser = measure_parser())]
    measure: Measure,
    /// List only the N nodes of highest score, from the highest down
    #[arg(long, value_name = "N", value_parser = count::<usize>(1, u32::MAX.into()))]
    top: Option<usize>,
    /// PageRank's chance of following an edge [default: 0.85]
    #[arg(long, value_name = "P", value_parser = real)]
    damping: Option<f64>,
    /// Make PageRank jump only to this node. Repeat it for several
    #[arg(long, alias = "personalize", value_name = "NODE")]
    personalise: Vec<String>,
    /// Estimate closeness or betweenness, to within this share of the largest possible score
    #[arg(long, value_name = "E", value_parser = real)]
    error: Option<f64>,
    /// Fixes the estimate's sample [default: drawn, and reported]
    #[arg(long, value_name = "S", value_parser = count::<u64>(0, u64::MAX))]
    seed: Option<u64>,
    /// Divide degree or betweenness by the largest that it could be
    #[arg(long, alias = "normalize")]
    normalise: bool,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn measure_parser() -> impl TypedValueParser<Value = Measure> {
    PossibleValuesParser::new(Measure::ALL.map(Measure::name))
        .try_map(|name| name.parse::<Measure>())
}

impl Centrality {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        let (measure, seed) = (self.measure, self.seed.map_or_else(hgm_graphs::random_seed, Ok)?);
        let mut options = Options::default();
        (options.damping, options.normalise) = (self.damping, self.normalise);
        options.sampling = self.error.map(|error| Sampling { error, seed });
        options.check(measure)?;
        let network = self.results.read(&self.input, None, context)?;
        if !self.personalise.is_empty() {
            options.personalise = Some(nodes_named(&network, "personalise", &self.personalise)?);
        }
        let words = (measure.is_quadratic() && self.error.is_none())
            .then_some((measure.name(), "--error E estimates it sooner"));
        let found = centrality::Centrality::of(
            &network.graph,
            measure,
            &options,
            &Forecast::new(context, words),
        )?;

        let mut text = format!("{} of {} nodes", measure.name(), grouped(network.graph.nodes()));
        text.extend(
            found.eigenvalue.map(|value| format!(", with the eigenvalue {}", rounded(value))),
        );
        text += &match (found.estimate, self.error) {
            (Some(estimate), _) => format!(
                ", from {} samples, seed {seed}\nWith probability {CONFIDENCE}, every score is within {} of the truth.\n",
                grouped(estimate.samples),
                rounded(estimate.error_bound)
            ),
            (None, Some(_)) => ", exact, since that is quicker than this estimate\n".to_owned(),
            (None, None) => "\n".to_owned(),
        };
        let estimate = found.estimate.map(|estimate| json!({"samples": estimate.samples, "error_bound": estimate.error_bound, "confidence": CONFIDENCE, "seed": seed}));
        let json = json!({"measure": measure.name(), "eigenvalue": found.eigenvalue, "estimate": estimate});
        let top = found.top(self.top.unwrap_or(SHOWN));
        let mut results = NodeTable::of(&network).with_centrality(found);
        results.rows = self.top.map(|_| top.clone());
        let results = Arc::new(results);
        let drawn = results.clone();
        let report = Report::new(text, json).with_figure(move |_| Ok(figures::centrality(&drawn)));
        self.results.present(context, results, &top, report)
    }
}
