//! Gathers what the readers find, and numbers the nodes.

mod pairs;

use std::sync::atomic::{AtomicU64, Ordering};

use hgm_core::Monitor;
use hgm_core::Pair;
pub use pairs::Pairs;
use rayon::prelude::*;

use super::fault::{Fault, Reading, refuse};
use super::interner::Interner;
use crate::number::{is_missing, node_number};
use crate::{Attribute, Names, Network, SetAside, Strings, room};

/// A stated node count.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub nodes: u32,
    /// The first node's number, if the format fixes it.
    pub first: Option<u32>,
    pub line: Option<u64>,
}

#[derive(Default)]
pub struct Collector {
    pub directed: bool,
    /// Pairs of nodes that are called by these numbers.
    pub numbered: Pairs,
    /// Pairs of nodes by their place in `names`, which also holds nodes that have no edge.
    pub named: Pairs,
    pub names: Interner,
    /// By place in `names`.
    pub attributes: Vec<Attribute>,
    pub count: Option<Count>,
    /// Whether the format lists every node.
    pub lists_nodes: bool,
    /// The edges listed so far, whatever became of them.
    pub rows: u64,
    /// The command that made the last file, if it says.
    pub command: Option<String>,
    pub set_aside: SetAside,
    /// What the finished graph may show to be wrong.
    #[expect(clippy::type_complexity, reason = "used once")]
    pub checks: Vec<Box<dyn FnOnce(&Network) -> Option<Fault> + Send + Sync>>,
}

impl Collector {
    pub fn new(directed: bool) -> Self {
        Self { directed, ..Self::default() }
    }

    /// Records a stated node count, and refuses one that can't be met.
    pub fn state(
        &mut self,
        nodes: u64,
        first: Option<u32>,
        line: impl Into<Option<u64>>,
    ) -> Reading<u32> {
        let line = line.into();
        let Ok(nodes) = u32::try_from(nodes) else {
            refuse!(line, "it states {nodes} nodes, but the limit is {}", u32::MAX)
        };
        if let Some(earlier) = self.count.filter(|earlier| earlier.nodes != nodes) {
            refuse!(line, "it states {nodes} nodes, but an earlier file stated {}", earlier.nodes);
        }
        if let Err(error) =
            room::require_memory(24.0 * f64::from(nodes), &format!("a graph of {nodes} nodes"))
        {
            refuse!(line, "{error}");
        }
        self.count.get_or_insert(Count { nodes, first, line });
        Ok(nodes)
    }

    /// Adds pairs of numbers. `undirected` says that the file gives them no direction.
    pub fn add_numbered(&mut self, mut pairs: Pairs, undirected: bool) {
        if undirected && self.directed {
            pairs.mirror();
        }
        self.numbered.0.append(&mut pairs.0);
    }

    /// Counts the cells that one part of a file set aside.
    pub fn count_cells(&mut self, part: &SetAside) {
        self.set_aside.weights += part.weights;
        self.set_aside.missing += part.missing;
        self.set_aside.zeros += part.zeros;
    }

    /// Adds an edge between two numbers of any size.
    #[inline]
    pub fn add_wide(&mut self, pair: [u64; 2]) -> Reading<()> {
        match pair.map(u32::try_from) {
            [Ok(from), Ok(to)] => self.numbered.push([from, to]),
            _ => self.add_names(
                pair.map(|number| number.to_string()).each_ref().map(String::as_bytes),
            )?,
        }
        Ok(())
    }

    /// Adds an edge between two names. With one of them empty, the other is still a node.
    pub fn add_names(&mut self, pair: [&[u8]; 2]) -> Reading<()> {
        let mut id = |name: &[u8]| (!name.is_empty()).then(|| self.names.id(name)).transpose();
        match [id(pair[0])?, id(pair[1])?] {
            [Some(from), Some(to)] => self.named.push([from, to]),
            ids => self.set_aside.missing += ids.iter().filter(|id| id.is_none()).count() as u64,
        }
        Ok(())
    }

    pub fn finish(mut self, monitor: &dyn Monitor) -> Reading<Network> {
        let (nodes, names, unnamed) = match self.renumber_compact() {
            Some((nodes, names)) => (nodes, names, 0),
            None => self.renumber_by_name()?,
        };
        let mut pairs = self.numbered;
        pairs.0.append(&mut self.named.0);
        room::require_memory(
            4.0 * pairs.len() as f64 + 24.0 * f64::from(nodes),
            &format!("a graph of {nodes} nodes"),
        )?;
        let (graph, redundant) = pairs.into_graph(nodes, self.directed, monitor)?;
        let set_aside = SetAside { pairs: redundant, ..self.set_aside };
        let node_count_stated = self.count.is_some() || self.lists_nodes;
        let network = Network {
            graph,
            names,
            attributes: self.attributes,
            node_count_stated,
            set_aside,
            unnamed,
        };
        match self.checks.into_iter().find_map(|check| check(&network)) {
            Some(fault) => Err(fault),
            None => Ok(network),
        }
    }

    /// The stated range of numbers, if it holds all from `least` to `most`.
    fn stated_first(&self, least: u64, most: u64) -> Option<u64> {
        let Count { nodes, first, .. } = self.count?;
        let holds = |&first: &u64| first <= least && most < first + u64::from(nodes);
        first.map_or(0..=1, |first| first.into()..=first.into()).find(holds)
    }

    /// Numbers the nodes without hashing, if they are numbers with few gaps.
    fn renumber_compact(&mut self) -> Option<(u32, Names)> {
        if self.names.names.len() > 0 {
            return None;
        }
        let (least, most) = self.numbered.range();
        if let Some(count) = self.count {
            let first = if least > most {
                count.first.unwrap_or(0).into()
            } else {
                self.stated_first(least.into(), most.into())?
            };
            if first > 0 {
                self.numbered.renumber(|node| node - first as u32);
            }
            return Some((count.nodes, Names::From(first)));
        }
        let words = most as usize / 64 + 1;
        if words as u64 > self.numbered.len() + 1024 {
            return None;
        }
        let present: Vec<_> = (0..words).map(|_| AtomicU64::new(0)).collect();
        self.numbered.0.par_iter().for_each(|part| {
            for &node in part.as_flattened() {
                let (word, bit) = (&present[node as usize / 64], 1 << (node % 64));
                if word.load(Ordering::Relaxed) & bit == 0 {
                    word.fetch_or(bit, Ordering::Relaxed);
                }
            }
        });
        let mut numbers = Vec::new();
        let before =
            present.into_iter().map(AtomicU64::into_inner).zip(0u64..).map(|(bits, word)| {
                let before = numbers.len() as u32;
                numbers.extend(
                    (0..64)
                        .take_while(|bit| bits >> bit != 0)
                        .filter(|bit| bits >> bit & 1 == 1)
                        .map(|bit| 64 * word + bit),
                );
                (bits, before)
            });
        let ranks: Vec<_> = before.collect();
        let (nodes, names) = (u32::try_from(numbers.len()).ok()?, Names::of_numbers(numbers));
        if names != Names::From(0) {
            self.numbered.renumber(|node| {
                let (bits, before) = ranks[node as usize / 64];
                before + (bits & ((1 << (node % 64)) - 1)).count_ones()
            });
        }
        Some((nodes, names))
    }

    /// Returns the node count, the names, and how many of them had to be made up.
    fn renumber_by_name(&mut self) -> Reading<(u32, Names, u32)> {
        let spelled = self.names.names.iter().map(|name| {
            node_number(name).map(Some).or((is_missing(name) && !self.lists_nodes).then_some(None))
        });
        let numbers: Option<Vec<Option<u64>>> = spelled.collect();
        // Names such as `NA` are missing values only among numbers.
        let has_number = |numbers: &Vec<Option<u64>>| {
            numbers.iter().any(Option::is_some) || numbers.is_empty() || self.numbered.len() > 0
        };
        match numbers.filter(has_number) {
            Some(numbers) if !(self.lists_nodes && has_repeats(&numbers)) => {
                self.renumber_numbers(&numbers)
            }
            _ => self.renumber_text(),
        }
    }

    fn renumber_numbers(&mut self, spelled: &[Option<u64>]) -> Reading<(u32, Names, u32)> {
        let distinct = |part: &Vec<Pair>| {
            let mut nodes = part.as_flattened().to_vec();
            nodes.sort_unstable();
            nodes.dedup();
            nodes
        };
        let mut seen = hashbrown::HashSet::<u64, foldhash::fast::RandomState>::from_iter(
            spelled.iter().flatten().copied(),
        );
        for parts in self.numbered.0.chunks(16) {
            seen.extend(
                parts
                    .par_iter()
                    .map(distinct)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .flatten()
                    .map(u64::from),
            );
        }
        let mut numbers = Vec::from_iter(seen);
        numbers.par_sort_unstable();
        let (least, most) =
            (numbers.first().copied().unwrap_or(1), numbers.last().copied().unwrap_or(0));
        let first = self.stated_first(least, most);
        let places: hashbrown::HashMap<_, _, foldhash::fast::RandomState> =
            numbers.iter().copied().zip(0u32..).collect();
        let place =
            |number: u64| first.map_or_else(|| places[&number], |first| (number - first) as u32);

        const MISSING: u32 = u32::MAX;
        let by_name: Vec<_> = spelled.iter().map(|number| number.map_or(MISSING, place)).collect();
        self.numbered.renumber(|number| place(number.into()));
        self.named.renumber(|id| by_name[id as usize]);
        self.attributes
            .iter_mut()
            .for_each(|attribute| attribute.renumber(|id| by_name[id as usize]));
        if by_name.contains(&MISSING) {
            for part in &mut self.named.0 {
                self.set_aside.missing +=
                    part.as_flattened().iter().filter(|&&node| node == MISSING).count() as u64;
                part.retain(|pair| !pair.contains(&MISSING));
            }
        }
        if let Some((first, count)) = first.zip(self.count) {
            return Ok((count.nodes, Names::From(first), 0));
        }
        let unnamed = self.unnamed(numbers.len())?;
        let unused =
            (1..).map(|step| most.wrapping_add(step)).filter(|number| !places.contains_key(number));
        numbers.extend(unused.take(unnamed as usize));
        Ok((numbers.len() as u32, Names::of_numbers(numbers), unnamed))
    }

    fn renumber_text(&mut self) -> Reading<(u32, Names, u32)> {
        for node in self.numbered.0.iter_mut().flat_map(|part| part.as_flattened_mut()) {
            *node = self.names.id(node.to_string().as_bytes())?;
        }
        self.attributes.iter_mut().for_each(|attribute| attribute.renumber(|id| id));
        let unnamed = self.unnamed(self.names.names.len())?;
        let unused = (1u64..)
            .map(|number| format!("unnamed-{number}"))
            .filter(|name| self.names.get(name.as_bytes()).is_none());
        let made_up: Strings = unused.take(unnamed as usize).collect();
        let mut names = std::mem::take(&mut self.names).names;
        made_up.iter().for_each(|name| names.push(name));
        Ok((names.len() as u32, Names::Text(names), unnamed))
    }

    /// How many more nodes were stated than the `seen` ones.
    fn unnamed(&self, seen: usize) -> Reading<u32> {
        match self.count {
            Some(Count { nodes, line, .. }) if seen > nodes as usize => {
                refuse!(line, "the node count is given as {nodes}, but the edges name {seen} nodes")
            }
            count => Ok(count.map_or(0, |count| count.nodes - seen as u32)),
        }
    }
}

fn has_repeats(numbers: &[Option<u64>]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.par_sort_unstable();
    sorted.windows(2).any(|two| two[0] == two[1])
}
