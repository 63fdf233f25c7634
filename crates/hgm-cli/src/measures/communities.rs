//! `hgm communities`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hgm_graphs::analysis::{Cut, Locality};
use hgm_graphs::infer::communities::{self, Agreement, MOST_COMMUNITIES, Method};
use hgm_graphs::io::Network;
use hgm_graphs::measures::{Column, Labels, NodeTable, figures, nodes_named};
use serde_json::json;

use super::groups;
use super::results::{ResultArgs, SHOWN};
use crate::input::{InputArgs, LabelArgs};
use crate::numbers::{count, grouped, real, rounded};
use crate::{Context, Report};

/// Find a network's communities, or the one around a node
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  hgm sample -n 1000 --alpha 2 --beta 20 -o - | hgm communities - -k 2"
)]
pub struct Communities {
    /// The number of communities [default: suggested by the eigenvalues]
    #[arg(short, long, value_name = "K", value_parser = count::<u32>(1, MOST_COMMUNITIES.into()))]
    k: Option<u32>,
    /// How to find them. A sweep finds the two-way split of least conductance
    #[arg(long, value_name = "M", default_value = Method::default().name(), value_parser = method_parser())]
    method: Method,
    /// Fixes the starts of k-means [default: drawn, and reported]
    #[arg(long, value_name = "S", value_parser = count::<u64>(0, u64::MAX))]
    seed: Option<u64>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    local: LocalArgs,
    #[command(flatten)]
    known: LabelArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "One local community")]
struct LocalArgs {
    /// List only the community around this node. Repeat it for several
    #[arg(long, value_name = "NODE", conflicts_with_all = ["k", "method", "labels", "attribute"])]
    around: Vec<String>,
    /// The most nodes that it may have
    #[arg(long, value_name = "N", requires = "around", value_parser = count::<u32>(1, u32::MAX.into()))]
    max_size: Option<u32>,
    /// The chance that the walk from the node goes on at each step
    #[arg(long, value_name = "P", requires = "around", default_value_t = Locality::default().damping, value_parser = real)]
    damping: f64,
    /// The PageRank per edge below which the search stops. Less looks further
    #[arg(long, value_name = "E", requires = "around", default_value_t = Locality::default().tolerance, value_parser = real)]
    tolerance: f64,
}

pub fn method_parser() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(|name| name.parse::<Method>())
}

impl Communities {
    pub fn run(&self, context: &Context) -> anyhow::Result<Report> {
        self.method.check(self.k)?;
        let network = self.results.read(&self.input, self.known.labels.as_ref(), context)?;
        self.results.plot.as_ref().map(|_| figures::check_drawable(&network.graph)).transpose()?;
        let (labels, rows, report) = match self.local.around.is_empty() {
            true => self.divide(&network, context)?,
            false => self.local.find(&network, context)?,
        };
        let first: Vec<_> = rows.iter().flatten().copied().take(SHOWN).collect();
        let results = NodeTable::of(&network).with("community", Column::Labels(labels.clone()));
        let report = report.with_drawing(&network, "", Some(labels), None);
        self.results.present(context, NodeTable { rows, ..results }, &first, report)
    }

    fn divide(
        &self,
        network: &Network,
        context: &Context,
    ) -> anyhow::Result<(Labels, Option<Vec<u32>>, Report)> {
        let (known, method) = (self.known.read(network, &self.input, context)?, self.method);
        let seed = self.seed.map_or_else(hgm_graphs::random_seed, Ok)?;
        let found = communities::Communities::find(
            &network.graph,
            self.k,
            method,
            seed,
            &context.progress(),
        )?;
        let (k, is_suggested) = (found.k, self.k.is_none() && method != Method::Sweep);
        let agreement =
            known.map(|known| Agreement::of(&found.partition, &known.partition)).transpose()?;
        let mut report = Report::new(
            format!(
                "K = {k}{}, method {}, seed {seed}\n\n",
                if is_suggested { " (suggested)" } else { "" },
                method.name()
            ),
            json!({
                "k": k,
                "suggested": is_suggested,
                "method": method.name(),
                "seed": seed,
                "errors": agreement.map(|agreement| agreement.errors),
                "nmi": agreement.map(|agreement| agreement.nmi),
                "compared": agreement.map(|agreement| agreement.compared),
            }),
        );
        let labels = Labels::numbered(found.partition);
        groups::describe(&network.graph, &labels, "community", &mut report)?;
        if labels.partition.unlabelled() > 0 {
            report.text += "\nIsolated nodes and small components are in no community.\n";
        }
        report.text.extend(agreement.map(|Agreement { errors, compared, nmi, .. }| {
            format!("\nAgainst the known labels: {} of {} nodes are errors, and the normalised mutual information is {}.\n", grouped(errors), grouped(compared), rounded(nmi))
        }));
        Ok((labels, None, report))
    }
}

impl LocalArgs {
    fn find(
        &self,
        network: &Network,
        context: &Context,
    ) -> anyhow::Result<(Labels, Option<Vec<u32>>, Report)> {
        let mut locality = Locality::default();
        (locality.damping, locality.tolerance) = (self.damping, self.tolerance);
        locality.max_size = self.max_size.unwrap_or(locality.max_size);
        let sources = nodes_named(network, "around", &self.around)?;
        let cut = Cut::around(&network.graph, &sources, locality, &context.progress())?;
        let report = Report::new(
            format!(
                "a community of {} nodes: volume {}, cut {}, conductance {}\n",
                grouped(cut.nodes.len() as u64),
                grouped(cut.volume),
                grouped(cut.edges),
                cut.conductance.map_or("-".to_owned(), rounded)
            ),
            json!({"size": cut.nodes.len(), "volume": cut.volume, "cut": cut.edges, "conductance": cut.conductance}),
        );
        Ok((Labels::numbered(cut.partition(network.graph.nodes())), Some(cut.nodes), report))
    }
}
