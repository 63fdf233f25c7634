//! Any model, fitted to a network as it was read: to check, to save and to sample.

use hgm_core::law::Family;
use hgm_core::{
    BlockModel, Blocks, ErdosRenyi, Error, Hierarchical, Law, Model, Monitor, Result, Rule, Weights,
};
use hgm_infer::communities::{Communities, Method};
use hgm_infer::{BlockFit, BlockKind, Check, Degrees, Fit, Latent};
use hgm_io::{Names, Network, SavedBlocks, SavedFit};

use crate::measures::{Column, Labels, NodeTable};

/// A fitted model.
#[derive(Clone, Debug)]
pub enum Fitted {
    /// The hierarchical model with one law, or with several and the likeliest first.
    Hierarchical(Vec<Fit>),
    /// Erdős–Rényi, whose p is the fit's density.
    ErdosRenyi(Box<Fit>),
    /// A block model, and its blocks' labels.
    Blocks(Box<BlockFit>, Vec<String>),
}

/// The label of the block of the nodes that have none.
const UNLABELLED: &str = "(none)";

/// A network's degrees, and whether its file states the isolated nodes.
pub fn degrees_of(network: &Network) -> Result<Degrees> {
    require_undirected(network)?;
    Degrees::of(&network.graph, network.node_count_stated)
}

/// An error if the network was read with its directions.
pub fn require_undirected(network: &Network) -> Result<()> {
    if network.graph.is_directed() {
        return Err(Error::parameter(
            "directed",
            "given",
            "left out: the model is of undirected graphs",
        ));
    }
    Ok(())
}

impl Fitted {
    /// The hierarchical model with a law of `family`, or without one with every parametric law.
    pub fn hierarchical(
        degrees: Degrees,
        family: Option<Family>,
        max_degree: Option<f64>,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        Ok(Self::Hierarchical(match family {
            Some(family) => vec![Fit::of_family(degrees, family, max_degree, monitor)?],
            None => Fit::ranked(&degrees, max_degree, monitor)?,
        }))
    }

    /// Erdős–Rényi.
    pub fn erdos_renyi(degrees: Degrees) -> Result<Self> {
        let fit = Fit::erdos_renyi(degrees)?;
        if fit.density().is_none() {
            return Err(Error::Unanswerable(
                "a network needs two nodes to have a density".to_owned(),
            ));
        }
        Ok(Self::ErdosRenyi(Box::new(fit)))
    }

    /// A block model with given labels. The nodes that have none form one more block.
    pub fn blocks(
        network: &Network,
        kind: BlockKind,
        labels: Labels,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        require_undirected(network)?;
        let Labels { partition, mut names } = labels;
        let blocks = partition.iter().map(|label| label.unwrap_or(names.len() as u32)).collect();
        names.extend((partition.unlabelled() > 0).then(|| UNLABELLED.to_owned()));
        Ok(Self::Blocks(Box::new(BlockFit::of(&network.graph, blocks, kind, monitor)?), names))
    }

    /// A block model with `k` estimated communities, or with a suggested number.
    pub fn estimated_blocks(
        network: &Network,
        kind: BlockKind,
        k: Option<u32>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        require_undirected(network)?;
        let found = Communities::find(&network.graph, k, Method::default(), seed, monitor)?;
        Self::blocks(network, kind, Labels::numbered(found.partition), monitor)
    }

    /// Tests whether `network`, which this was fitted to, could have come from it.
    pub fn check(
        &self,
        network: &Network,
        replicates: Option<u32>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Check> {
        let graph = &network.graph;
        match self {
            Self::Hierarchical(fits) => Check::run(graph, &fits[0], replicates, seed, monitor),
            Self::ErdosRenyi(fit) => Check::run(graph, fit, replicates, seed, monitor),
            Self::Blocks(fit, _) => {
                Check::of_blocks(graph, fit, network.node_count_stated, replicates, seed, monitor)
            }
        }
    }

    /// Each node's degree, with its θ and its block where the model has them.
    pub fn table(&self, names: Names, degrees: &[u32]) -> Result<NodeTable> {
        let by_degree = |value: &dyn Fn(u32) -> f64| {
            Column::Numbers(degrees.iter().map(|&degree| value(degree)).collect())
        };
        let table =
            NodeTable::new(degrees.len() as u32, names).with("degree", by_degree(&f64::from));
        Ok(match self {
            Self::Hierarchical(fits) => {
                let latents = fits[0].latents()?;
                let column = |value: fn(Latent) -> f64| {
                    by_degree(&|degree| latents[degree as usize].map_or(f64::NAN, value))
                };
                table
                    .with("theta", column(|latent| latent.mean))
                    .with("theta_low", column(|latent| latent.interval[0]))
                    .with("theta_high", column(|latent| latent.interval[1]))
            }
            Self::ErdosRenyi(_) => table,
            Self::Blocks(fit, names) => {
                let partition = fit.labels.iter().copied().map(Some).collect();
                let table =
                    table.with("block", Column::Labels(Labels { partition, names: names.clone() }));
                fit.theta.iter().fold(table, |table, theta| {
                    table.with(
                        "theta",
                        Column::Numbers(theta.iter().copied().map(f64::from).collect()),
                    )
                })
            }
        })
    }

    /// What to save. A law other than Beta is scaled to the network's edges, and a block model
    /// keeps the nodes' `names`.
    pub fn saved(&self, names: &Names) -> Result<SavedFit> {
        let (fit, labels) = match self {
            Self::Hierarchical(fits) => {
                let model = fits[0].model()?;
                let law = match model.law() {
                    Law::Beta(_) => model.law().clone(),
                    _ => fits[0].resized(model.nodes())?,
                };
                return Ok(SavedFit::Hierarchical {
                    nodes: model.nodes(),
                    latent: law.to_string(),
                });
            }
            Self::ErdosRenyi(fit) => {
                let (nodes, probability) =
                    (fit.standing().nodes, fit.standing().density().unwrap_or(0.0));
                return Ok(SavedFit::Er { nodes, probability });
            }
            Self::Blocks(fit, labels) => (fit, labels.clone()),
        };
        let order = fit.order();
        let names =
            order.iter().map(|&node| String::from_utf8_lossy(&names.get(node)).into_owned());
        let (sizes, probabilities) = (fit.sizes.clone(), fit.probabilities.clone());
        let blocks = SavedBlocks { sizes, probabilities, labels, names: names.collect() };
        Ok(match (&fit.theta, fit.law) {
            (Some(theta), _) => SavedFit::Dcsbm {
                blocks,
                theta: order.iter().map(|&node| theta[node as usize]).collect(),
            },
            (_, Some(law)) => SavedFit::Additive { blocks, latent: Law::from(law).to_string() },
            _ => SavedFit::Sbm(blocks),
        })
    }
}

/// The model of a saved fit.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Restored {
    Hierarchical(Hierarchical),
    ErdosRenyi(ErdosRenyi),
    Blocks(BlockKind, BlockModel),
}

impl Restored {
    /// Checks `saved`. A model without blocks may take another number of `nodes`, and then keeps
    /// its density.
    pub fn of(saved: SavedFit, nodes: Option<u32>) -> Result<Self> {
        let (kind, blocks, theta) = match saved {
            SavedFit::Hierarchical { nodes: own, latent } => {
                return Ok(Self::Hierarchical(Hierarchical::with_law(
                    nodes.unwrap_or(own),
                    latent.parse::<Law>()?,
                )));
            }
            SavedFit::Er { nodes: own, probability } => {
                return ErdosRenyi::new(nodes.unwrap_or(own), probability).map(Self::ErdosRenyi);
            }
            SavedFit::Sbm(blocks) => (BlockKind::Stochastic, blocks, None),
            SavedFit::Dcsbm { blocks, theta } => (
                BlockKind::DegreeCorrected,
                blocks,
                Some((Weights::new(theta)?.into(), Rule::Product)),
            ),
            SavedFit::Additive { blocks, latent } => {
                (BlockKind::Additive, blocks, Some((latent.parse::<Law>()?.into(), Rule::Sum)))
            }
        };
        let blocks = Blocks::new(blocks.sizes, blocks.probabilities)?;
        if let Some(nodes) = nodes.filter(|&nodes| nodes != blocks.nodes()) {
            return Err(Error::parameter(
                "nodes",
                nodes,
                format!("{}, the nodes of the fitted blocks", blocks.nodes()),
            ));
        }
        Ok(Self::Blocks(
            kind,
            match theta {
                Some((theta, rule)) => BlockModel::new(blocks, theta, rule)?,
                None => BlockModel::stochastic(blocks)?,
            },
        ))
    }

    /// The model, to sample.
    pub fn model(&self) -> &dyn Model {
        match self {
            Self::Hierarchical(model) => model,
            Self::ErdosRenyi(model) => model,
            Self::Blocks(_, model) => model,
        }
    }
}
