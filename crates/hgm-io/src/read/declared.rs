//! A graph whose file declares each node, with attributes, and refers to it by an id.

use std::collections::{HashMap, HashSet};

use super::collector::{Collector, Pairs};
use super::fault::{Reading, quoted, refuse};
use super::interner::Interner;
use crate::Attribute;

#[derive(Default)]
pub struct Declared {
    pub ids: Interner,
    /// For each id, the line that first refers to it, or 0 once it has been declared.
    undeclared: Vec<u64>,
    /// The nodes whose ids are `0`, `1`… or `n0`, `n1`…, by that number. Most files have such ids.
    by_number: [Vec<Option<u32>>; 2],
    pub edges: Pairs,
    pub arcs: Pairs,
    attributes: Vec<Attribute>,
    places: HashMap<String, usize>,
}

impl Declared {
    pub fn refer(&mut self, id: &[u8], line: u64) -> Reading<u32> {
        let (is_prefixed, digits) = id.strip_prefix(b"n").map_or((false, id), |rest| (true, rest));
        let known = &mut self.by_number[usize::from(is_prefixed)];
        let number = short_number(digits).filter(|&number| number < 2 * self.undeclared.len() + 64);
        if let Some(node) = number.and_then(|number| *known.get(number)?) {
            return Ok(node);
        }
        let node = self.ids.id(id)?;
        if let Some(number) = number {
            known.resize(known.len().max(number + 1), None);
            known[number] = Some(node);
        }
        if node as usize == self.undeclared.len() {
            self.undeclared.push(line);
        }
        Ok(node)
    }

    pub fn declare(&mut self, id: &[u8], line: u64) -> Reading<u32> {
        let node = self.refer(id, line)?;
        if std::mem::take(&mut self.undeclared[node as usize]) == 0 {
            refuse!(line, "the node {} is declared twice", quoted(id));
        }
        Ok(node)
    }

    pub fn attribute(&mut self, name: &str) -> &mut Attribute {
        if !self.places.contains_key(name) {
            self.places.insert(name.to_owned(), self.attributes.len());
            self.attributes.push(Attribute::new(name, Default::default()));
        }
        &mut self.attributes[self.places[name]]
    }

    pub fn check_references(&self) -> Reading<()> {
        match self.undeclared.iter().position(|&line| line > 0) {
            Some(node) => refuse!(
                self.undeclared[node],
                "the edge's node {} is not declared",
                quoted(self.ids.names.get(node))
            ),
            None => Ok(()),
        }
    }

    /// Hands the graph over. The first of `name_keys` that gives every node its own value names
    /// the nodes; otherwise their ids do.
    pub fn finish(mut self, name_keys: &[&str], into: &mut Collector) -> Reading<()> {
        let nodes = self.ids.names.len() as u32;
        self.attributes.iter_mut().for_each(|attribute| attribute.renumber(|node| node));
        let is_naming = |&place: &usize| {
            let mut seen = HashSet::with_hasher(foldhash::fast::RandomState::default());
            (0..nodes).all(|node| {
                self.attributes[place]
                    .get(node)
                    .is_some_and(|name| !name.is_empty() && seen.insert(name))
            })
        };
        let naming =
            name_keys.iter().filter_map(|&key| self.places.get(key).copied()).find(is_naming);
        let naming = naming.map(|place| self.attributes.remove(place));
        let name = |node| {
            naming
                .as_ref()
                .and_then(|names| names.get(node))
                .unwrap_or(self.ids.names.get(node as usize))
        };
        let ids = (0..nodes).map(|node| into.names.id(name(node))).collect::<Reading<Vec<_>>>()?;

        into.rows += self.edges.len() + self.arcs.len();
        if into.directed {
            self.edges.mirror();
        }
        self.arcs.0.append(&mut self.edges.0);
        self.arcs.renumber(|node| ids[node as usize]);
        into.named.0.append(&mut self.arcs.0);
        // Parts of one graph each list the same nodes.
        if into.attributes.is_empty() {
            self.attributes
                .iter_mut()
                .for_each(|attribute| attribute.renumber(|node| ids[node as usize]));
            into.attributes = self.attributes;
        }
        into.lists_nodes = true;
        Ok(())
    }
}

/// The number that up to nine digits spell, without a leading zero.
#[inline]
fn short_number(digits: &[u8]) -> Option<usize> {
    let append = |number: usize, digit: &u8| {
        digit.is_ascii_digit().then(|| 10 * number + usize::from(digit - b'0'))
    };
    let is_plain = matches!(digits, [_] | [b'1'..=b'9', ..]) && digits.len() < 10;
    is_plain.then(|| digits.iter().try_fold(0, append)).flatten()
}
