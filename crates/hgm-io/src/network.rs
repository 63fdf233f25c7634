//! A graph with what its file said about it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use hgm_core::{Graph, Redundant};

use crate::number::{is_missing, node_number};

/// A graph as it was read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Network {
    /// The simple graph.
    pub graph: Graph,
    /// What the file calls each node.
    pub names: Names,
    /// What else the file, or a node table, says of the nodes.
    pub attributes: Vec<Attribute>,
    /// Whether the node count was stated. If not, isolated nodes may be missing.
    pub node_count_stated: bool,
    /// What the file held besides the simple graph.
    pub set_aside: SetAside,
    /// How many of the last nodes were counted by the file but not named.
    pub(crate) unnamed: u32,
}

impl Network {
    /// The attribute called `name`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The node called `name`. Among names that are text, this takes O(n) time.
    pub fn node(&self, name: &[u8]) -> Option<u32> {
        let index = match &self.names {
            Names::From(first) => node_number(name)?.checked_sub(*first)?,
            Names::Numbers(numbers) => numbers.binary_search(&node_number(name)?).ok()? as u64,
            Names::Text(names) => names.iter().position(|other| other == name)? as u64,
        };
        index.try_into().ok().filter(|&node| node < self.graph.nodes())
    }
}

/// A graph whose nodes are all there and are called 0, 1, 2 and so on.
impl From<Graph> for Network {
    fn from(graph: Graph) -> Self {
        Self {
            graph,
            names: Names::From(0),
            attributes: Vec::new(),
            node_count_stated: true,
            set_aside: SetAside::default(),
            unnamed: 0,
        }
    }
}

/// The names of the nodes. Numbers are in increasing order, and text in order of appearance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Names {
    /// Consecutive numbers from this one.
    From(u64),
    /// Numbers with gaps.
    Numbers(Vec<u64>),
    /// Text, byte for byte as it was read.
    Text(Strings),
}

impl Names {
    /// The name of `node`, if names are numbers.
    #[inline]
    pub fn number(&self, node: u32) -> Option<u64> {
        match self {
            Self::From(first) => Some(first + u64::from(node)),
            Self::Numbers(numbers) => Some(numbers[node as usize]),
            Self::Text(_) => None,
        }
    }

    /// The name of `node`.
    pub fn get(&self, node: u32) -> Cow<'_, [u8]> {
        match self {
            Self::Text(names) => names.get(node as usize).into(),
            numbers => numbers.number(node).unwrap_or_default().to_string().into_bytes().into(),
        }
    }

    pub(crate) fn of_numbers(numbers: Vec<u64>) -> Self {
        let is_consecutive = numbers.windows(2).all(|two| two[0].checked_add(1) == Some(two[1]));
        if is_consecutive {
            Self::From(numbers.first().copied().unwrap_or(0))
        } else {
            Self::Numbers(numbers)
        }
    }
}

/// Many byte strings in one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Strings {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Strings {
    /// Adds a string.
    pub fn push(&mut self, string: &[u8]) {
        self.bytes.extend_from_slice(string);
        self.ends.push(self.bytes.len());
    }

    /// The string at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// Every string.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }
}

impl<S: AsRef<[u8]>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut all = Self::default();
        strings.into_iter().for_each(|string| all.push(string.as_ref()));
        all
    }
}

/// One value, as text, for some or all of the nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// The nodes that have a value, each with the index of its value. Sorted once reading ends.
    entries: Vec<(u32, u32)>,
    values: Strings,
    /// The value of the other nodes.
    pub(crate) default: Option<Vec<u8>>,
    /// Whether `NA` and its like are values, as they are in a program's own data.
    pub(crate) is_literal: bool,
}

impl Attribute {
    /// An attribute with a value for each node in turn.
    pub fn new(name: &str, values: Strings) -> Self {
        Self {
            name: name.to_owned(),
            entries: (0..values.len() as u32).map(|node| (node, node)).collect(),
            values,
            default: None,
            is_literal: false,
        }
    }

    /// The value of `node`.
    pub fn get(&self, node: u32) -> Option<&[u8]> {
        let direct = self.entries.get(node as usize).filter(|entry| entry.0 == node);
        let entry = direct.or_else(|| {
            Some(&self.entries[self.entries.binary_search_by_key(&node, |entry| entry.0).ok()?])
        });
        entry.map(|entry| self.values.get(entry.1 as usize)).or(self.default.as_deref())
    }

    /// The different values among `nodes` nodes, and which of them each node has. Numbers are in
    /// increasing order, and before text. A file's cells such as `NA` are no value.
    pub fn categories(&self, nodes: u32) -> (Vec<String>, Vec<Option<u32>>) {
        let key = |node: u32| {
            let value = self.get(node).filter(|value| self.is_literal || !is_missing(value))?;
            Some(node_number(value).ok_or(value))
        };
        let mut found = BTreeMap::new();
        found.extend((0..nodes).filter_map(key).map(|key| (key, 0)));
        found.values_mut().zip(0..).for_each(|(entry, index)| *entry = index);
        let indices = (0..nodes).map(|node| Some(found[&key(node)?])).collect();
        let name = |key: Result<u64, &[u8]>| {
            key.map_or_else(
                |text| String::from_utf8_lossy(text).into_owned(),
                |number| number.to_string(),
            )
        };
        (found.into_keys().map(name).collect(), indices)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.values.iter().chain(self.default.as_deref())
    }

    pub(crate) fn set(&mut self, node: u32, value: &[u8]) {
        self.entries.push((node, self.values.len() as u32));
        self.values.push(value);
    }

    /// Moves each value to another node, and keeps the first value of each.
    pub(crate) fn renumber(&mut self, to: impl Fn(u32) -> u32) {
        self.entries.iter_mut().for_each(|entry| entry.0 = to(entry.0));
        self.entries.sort_unstable();
        self.entries.dedup_by_key(|entry| entry.0);
    }
}

/// What a file held that a simple graph has no place for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetAside {
    /// Loops, repeats and reverse edges.
    pub pairs: Redundant,
    /// Edge weights.
    pub weights: u64,
    /// Empty or `NA` cells, where a node or a matrix entry belongs.
    pub missing: u64,
    /// Entries of a sparse matrix that are zero.
    pub zeros: u64,
    /// Lines of text above a table.
    pub titles: u64,
}

impl SetAside {
    /// Each count, with what one of them is called.
    pub fn counts(&self) -> [(u64, &'static str); 7] {
        [
            (self.pairs.loops, "loop"),
            (self.pairs.repeats, "repeat"),
            (self.pairs.reverses, "reverse edge"),
            (self.weights, "weight"),
            (self.missing, "missing cell"),
            (self.zeros, "stored zero"),
            (self.titles, "title line"),
        ]
    }
}

/// Such as `3 loops, 1 repeat`, or nothing.
impl fmt::Display for SetAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.counts().into_iter().filter(|count| count.0 > 0);
        let parts: Vec<_> = counts
            .map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" }))
            .collect();
        f.write_str(&parts.join(", "))
    }
}
