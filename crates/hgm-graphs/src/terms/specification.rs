//! A model as a user names it, and the model that this makes on a network's nodes.

use std::collections::HashMap;

use hgm_core::{Error as SampleError, Pair};
use hgm_ergm::{Model, Nodes, Restriction};
use hgm_io::{Error, Input, Network, ReadOptions, Result};

/// A model that has a name. Both are for directed graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    /// See [`Model::p1`].
    P1,
    /// See [`Model::p2`].
    P2,
}

/// A model without its nodes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Specification {
    /// A named model.
    pub named: Option<Named>,
    /// The formula, or the terms to add to a named model.
    pub terms: Option<String>,
    /// Edges are possible only within the groups of this attribute.
    pub within: Option<String>,
    /// Edges are possible only between the groups of this attribute.
    pub between: Option<String>,
    /// A graph of the only edges that are possible.
    pub allowed: Option<Input>,
    /// A graph of edges that are not possible.
    pub forbidden: Option<Input>,
}

/// A network's nodes, with their attributes.
pub fn nodes_of(network: &Network) -> Nodes {
    let count = network.graph.nodes();
    let plain = Nodes::new(count, network.graph.is_directed());
    network.attributes.iter().fold(plain, |nodes, attribute| {
        let values = (0..count).map(|node| attribute.get(node).map(String::from_utf8_lossy));
        nodes.with(&attribute.name, values)
    })
}

/// The name of the node that a statistic such as `sender2` is about, if it is about one.
pub fn node_of(network: &Network, statistic: &str) -> Option<String> {
    let place = ["sender", "receiver", "sociality"]
        .into_iter()
        .find_map(|term| statistic.strip_prefix(term))?;
    let node = place.parse::<u32>().ok()?.checked_sub(1)?;
    (node < network.graph.nodes()).then(|| name(network, node))
}

impl Specification {
    /// The model with this formula.
    pub fn of_terms(formula: &str) -> Self {
        Self { terms: Some(formula.to_owned()), ..Self::default() }
    }

    /// The model to fit to `network`, all of whose edges must be possible.
    pub fn for_fitting(&self, network: &Network) -> Result<Model> {
        if network.set_aside.missing > 0 {
            return Err(SampleError::Unanswerable(format!(
                "the network has {} missing cells, and a fit would take those pairs to have no edge",
                network.set_aside.missing
            )).into());
        }
        let model = match self.named {
            Some(Named::P1) => {
                Model::p1(self.terms.as_deref(), &nodes_of(network), Some(&network.graph))?
            }
            _ => self.unrestricted(&nodes_of(network))?,
        };
        let model = self.restrict(model, network)?;
        let Some(edge) = model.impossible_edge(&network.graph) else { return Ok(model) };
        let [from, to] = edge.map(|node| name(network, node));
        Err(SampleError::Unanswerable(format!(
            "the network has an edge from {from} to {to}, which the restriction does not allow"
        ))
        .into())
    }

    /// The model on the nodes of `network`, whose edges play no part.
    pub fn for_sampling(&self, network: &Network) -> Result<Model> {
        self.restrict(self.unrestricted(&nodes_of(network))?, network)
    }

    /// The same, with its coefficients from those `given`. For p1, two will do: the effects are
    /// then the nodes' attributes `sender` and `receiver`.
    pub fn with_coefficients(&self, network: &Network, given: &[f64]) -> Result<(Model, Vec<f64>)> {
        match (self.named, &self.terms, given) {
            (Some(Named::P1), None, &[edges, mutual]) => {
                let model = Model::p1_of_attributes(&nodes_of(network))?;
                Ok((self.restrict(model, network)?, vec![edges, mutual, 1.0, 1.0]))
            }
            _ => Ok((self.for_sampling(network)?, given.to_vec())),
        }
    }

    fn unrestricted(&self, nodes: &Nodes) -> hgm_core::Result<Model> {
        match (self.named, self.terms.as_deref()) {
            (Some(Named::P1), extra) => Model::p1(extra, nodes, None),
            (Some(Named::P2), extra) => Model::p2(extra, nodes),
            (None, Some(formula)) => Model::new(formula, nodes),
            (None, None) => Err(SampleError::parameter(
                "terms",
                "missing",
                "a formula, such as 'edges + triangle'",
            )),
        }
    }

    fn restrict(&self, model: Model, network: &Network) -> Result<Model> {
        let edges =
            |list: &Option<Input>| list.as_ref().map(|list| read_edges(list, network)).transpose();
        let mut restriction = Restriction::default();
        (restriction.within, restriction.between) = (self.within.clone(), self.between.clone());
        restriction.allowed = edges(&self.allowed)?;
        restriction.forbidden = edges(&self.forbidden)?.unwrap_or_default();
        Ok(model.restricted(&restriction)?)
    }
}

fn name(network: &Network, node: u32) -> String {
    String::from_utf8_lossy(&network.names.get(node)).replace(char::is_control, " ")
}

/// The edges of another graph, between the nodes of `network` that have the same names.
fn read_edges(input: &Input, network: &Network) -> Result<Vec<Pair>> {
    let mut options = ReadOptions::default();
    options.directed = network.graph.is_directed();
    let list = input.network(&options, &())?;
    let refuse =
        |problem| Error::Content { file: input.name().display().to_string(), line: None, problem };
    if list.set_aside.missing > 0 {
        return Err(refuse("it has empty cells, so some of its pairs are unknown".to_owned()));
    }
    let nodes = 0..network.graph.nodes();
    let places: HashMap<_, _> = nodes.map(|node| (network.names.get(node), node)).collect();
    let place = |node| {
        let stranger = || format!("{} is not one of the network's nodes", name(&list, node));
        places.get(&list.names.get(node)).copied().ok_or_else(|| refuse(stranger()))
    };
    list.graph.pairs().map(|(tail, head)| Ok([place(tail)?, place(head)?])).collect()
}
