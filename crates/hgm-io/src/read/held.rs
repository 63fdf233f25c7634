//! Networks that a program holds, and what the options of reading mean for them.

use std::borrow::Cow;
use std::path::Path;

use hgm_core::{Error, Pair};

use super::ReadOptions;
use super::collector::{Collector, Pairs};
use super::fault::{Reading, quoted, refuse};
use super::node_table::named_nodes;
use crate::number::node_number;
use crate::{Attribute, Names, Network, Result, SetAside, Strings};

impl Network {
    /// The simple graph of `pairs` on `nodes` nodes, which are called by their numbers.
    pub fn from_pairs(nodes: u32, pairs: Vec<Vec<Pair>>, directed: bool) -> Result<Self> {
        let (graph, pairs) = Pairs(pairs).into_graph(nodes, directed, &())?;
        Ok(Self { set_aside: SetAside { pairs, ..SetAside::default() }, ..graph.into() })
    }

    /// Gives the nodes names, one each.
    pub fn with_names(self, names: Names) -> Result<Self> {
        let (count, is_distinct) = match &names {
            Names::From(_) => (self.graph.nodes() as usize, true),
            Names::Numbers(numbers) => (numbers.len(), numbers.is_sorted_by(|a, b| a < b)),
            Names::Text(names) => {
                let mut seen = hashbrown::HashSet::<_, foldhash::fast::RandomState>::default();
                (names.len(), names.iter().all(|name| !name.is_empty() && seen.insert(name)))
            }
        };
        if count != self.graph.nodes() as usize || !is_distinct {
            let problem = "each node needs a name of its own, also when names are written as text";
            return Err(Error::Unanswerable(problem.to_owned()).into());
        }
        let names = if let Names::Numbers(all) = names { Names::of_numbers(all) } else { names };
        Ok(Self { names, ..self })
    }
}

impl Attribute {
    /// An attribute with a value for some of the nodes, in turn. `NA` is a value like any other.
    pub fn of_some<'a>(name: &str, values: impl IntoIterator<Item = Option<&'a [u8]>>) -> Self {
        let mut attribute = Self::new(name, Default::default());
        attribute.is_literal = true;
        for (value, node) in values.into_iter().zip(0..) {
            value.into_iter().for_each(|value| attribute.set(node, value));
        }
        attribute
    }
}

/// Labels that a program holds. An empty one is none.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum HeldLabels {
    /// One for each node in turn.
    InOrder(Strings),
    /// Those of the nodes called 0, 1, 2 and so on or, if the nodes have other names, as `InOrder`.
    Numbered(Strings),
    /// Those of the nodes that are named. Other nodes may be named only if an edge list may have
    /// left them out.
    Named { nodes: Strings, labels: Strings },
}

impl HeldLabels {
    pub(super) fn of(&self, network: &Network) -> Reading<Attribute> {
        let nodes = network.graph.nodes();
        let (Self::InOrder(labels) | Self::Numbered(labels) | Self::Named { labels, .. }) = self;
        let by_number = || {
            let place = |node| node_number(&network.names.get(node)).map(|number| number as usize);
            let places = (0..nodes).map(|node| place(node).filter(|&place| place < labels.len()));
            places.map(|place| place.map(Some)).collect::<Option<Vec<_>>>()
        };
        let is_whole = labels.len() == nodes as usize;
        let may_have_more = is_whole || !network.node_count_stated;
        let places = match self {
            Self::Named { nodes: names, .. } => places_of(names, network)?,
            Self::Numbered(_) if may_have_more && let Some(places) = by_number() => places,
            _ if is_whole => (0..labels.len()).map(Some).collect(),
            _ => refuse!(None, "it has {} labels, but the graph has {nodes} nodes", labels.len()),
        };
        let label = |place: Option<usize>| Some(labels.get(place?)).filter(|text| !text.is_empty());
        Ok(Attribute::of_some("label", places.into_iter().map(label)))
    }
}

/// Where each node of `network` stands among `names`, if anywhere.
fn places_of(names: &Strings, network: &Network) -> Reading<Vec<Option<usize>>> {
    let nodes =
        matches!(network.names, Names::Text(_)).then(|| named_nodes(network)).transpose()?;
    let (mut places, mut stranger) = (vec![None; network.graph.nodes() as usize], None);
    for (place, name) in names.iter().enumerate() {
        match nodes.as_ref().map_or_else(|| network.node(name), |nodes| nodes.get(name)) {
            Some(node) if places[node as usize].replace(place).is_some() => {
                refuse!(None, "the node {} is listed twice", quoted(name))
            }
            Some(_) => {}
            None => stranger = stranger.or(Some(name)),
        }
    }
    match stranger.filter(|_| network.node_count_stated || places.contains(&None)) {
        Some(name) => {
            refuse!(None, "{} is not one of the graph's {} nodes", quoted(name), places.len())
        }
        None => Ok(places),
    }
}

/// `network` as it would have been read with `options`.
pub fn adapt<'a>(
    network: &'a Network,
    name: &Path,
    options: &ReadOptions,
) -> Result<Cow<'a, Network>> {
    let (mut network, nodes) = (Cow::Borrowed(network), network.graph.nodes());
    if network.graph.is_directed() != options.directed {
        let mut pairs = Pairs(vec![network.graph.pairs().map(Pair::from).collect()]);
        if options.directed {
            pairs.mirror();
        }
        let (graph, redundant) = pairs.into_graph(nodes, options.directed, &())?;
        let changed = network.to_mut();
        (changed.graph, changed.set_aside.pairs.reverses) = (graph, redundant.reverses);
    }
    match options.node_count {
        Some(count) if !network.node_count_stated => {
            let collector = collect(&network, count).map_err(|fault| fault.in_file(name))?;
            let set_aside = network.set_aside;
            network = Cow::Owned(collector.finish(&()).map_err(|fault| fault.in_file(name))?);
            network.to_mut().set_aside = set_aside;
        }
        Some(count) if count != nodes => {
            let expected = format!("{nodes} as {} states, or left out", name.display());
            return Err(Error::parameter("node_count", count, expected).into());
        }
        _ => {}
    }
    if options.nodes.is_some() {
        super::join_nodes(network.to_mut(), options)?;
    }
    Ok(network)
}

/// What a reader would have found in a file of `network` that stated `count` nodes.
fn collect(network: &Network, count: u32) -> Reading<Collector> {
    let mut collector = Collector::new(network.graph.is_directed());
    for node in 0..network.graph.nodes() {
        collector.names.id(&network.names.get(node))?;
    }
    collector.named.0.push(network.graph.pairs().map(Pair::from).collect());
    collector.attributes.clone_from(&network.attributes);
    collector.state(count.into(), None, None)?;
    Ok(collector)
}
