//! Known labels and single nodes, in the names that a file gives them.

use hgm_analysis::Partition;
use hgm_core::Error;
use hgm_io::{Input, Network, ReadOptions, Result};

/// Where the labels of a network's nodes are.
#[derive(Clone, Debug, Default)]
pub struct LabelSource {
    /// A file of one label a line in node order, or of rows of a node's name and its label.
    pub file: Option<Input>,
    /// A column of that file or, without a file, an attribute of the nodes.
    pub attribute: Option<String>,
    /// The file's encoding, if it is not UTF-8 and has no byte-order mark.
    pub encoding: Option<String>,
}

/// A partition of a network's nodes into groups that have names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    /// Each node's group. A node that is not listed, or has a value such as `NA`, has none.
    pub partition: Partition,
    /// Each group's label. Numbers are in increasing order, and before text.
    pub names: Vec<String>,
}

impl Labels {
    /// Reads the labels, if `source` has a file or an attribute.
    pub fn read(network: &Network, source: &LabelSource) -> Result<Option<Self>> {
        let mut options = ReadOptions::default();
        options.encoding.clone_from(&source.encoding);
        let attribute = match (&source.file, source.attribute.as_deref()) {
            (Some(file), column) => &network.read_labels(file, column, &options)?,
            (None, Some(name)) => {
                network.attribute(name).ok_or_else(|| no_attribute(network, name))?
            }
            (None, None) => return Ok(None),
        };
        let (names, groups) = attribute.categories(network.graph.nodes());
        if names.is_empty() {
            return Err(Error::Unanswerable(format!(
                "no node has a value of {:?}",
                attribute.name
            ))
            .into());
        }
        Ok(Some(Self { partition: groups.into_iter().collect(), names }))
    }

    /// Groups that are called by their numbers.
    pub fn numbered(partition: Partition) -> Self {
        Self {
            names: (0..partition.sizes().len()).map(|group| group.to_string()).collect(),
            partition,
        }
    }

    /// The label of `node`, if it has one.
    pub fn get(&self, node: u32) -> Option<&str> {
        Some(&self.names[self.partition.get(node)? as usize])
    }
}

fn no_attribute(network: &Network, name: &str) -> Error {
    let names: Vec<_> =
        network.attributes.iter().take(20).map(|one| format!("{:?}", one.name)).collect();
    let expected = match names.is_empty() {
        true => "an attribute of the nodes, and they have none: see --nodes".to_owned(),
        false => format!("one of {}", names.join(", ")),
    };
    Error::parameter("attribute", format!("{name:?}"), expected)
}

/// The nodes called `names`, which were given for `parameter`.
pub fn nodes_named(
    network: &Network,
    parameter: &'static str,
    names: &[String],
) -> Result<Vec<u32>> {
    let find = |name: &String| {
        network.node(name.as_bytes()).ok_or_else(|| {
            let first = (0..network.graph.nodes().min(1)).map(|node| network.names.get(node));
            let example: String = first
                .map(|name| format!(", such as {:?}", String::from_utf8_lossy(&name)))
                .collect();
            Error::parameter(
                parameter,
                format!("{name:?}"),
                format!("a node of the graph{example}"),
            )
            .into()
        })
    };
    names.iter().map(find).collect()
}
