//! Classes of nodes that a model's independent terms can't tell apart.

use std::collections::HashMap;

use hgm_core::Pair;

use crate::Model;
use crate::changes::Changes;

/// The most classes for which a table is quicker than asking the terms.
const MOST_TABULATED: usize = 256;

pub struct Classes {
    /// Each node's class.
    codes: Vec<u32>,
    /// One node of each class, with the class's size.
    pub members: Vec<(u32, f64)>,
}

/// What the independent terms add to the log odds of an edge, for each two classes.
pub struct Odds {
    pub codes: Vec<u8>,
    pub classes: usize,
    pub table: Vec<f64>,
}

impl Classes {
    /// Nodes in different `groups` are in different classes. `None` if there are over `most`.
    pub fn of(model: &Model, groups: Option<&[u32]>, most: usize) -> Option<Self> {
        let (mut places, mut key) = (HashMap::new(), Vec::new());
        let (mut codes, mut members) = (Vec::new(), Vec::new());
        for node in 0..model.nodes() {
            key.clear();
            key.extend(model.independent.iter().map(|(_, term)| term.feature(node).to_bits()));
            key.extend(groups.map(|groups| u64::from(groups[node as usize])));
            let code = places.get(&key).copied().unwrap_or(members.len());
            if code == most {
                return None;
            }
            if code == members.len() {
                places.insert(key.clone(), code);
                members.push((node, 0.0));
            }
            members[code].1 += 1.0;
            codes.push(code as u32);
        }
        Some(Self { codes, members })
    }
}

impl Odds {
    pub fn of(model: &Model, coefficients: &[f64]) -> Option<Self> {
        let Classes { codes, members } = Classes::of(model, None, MOST_TABULATED)?;
        let (mut table, mut changes) = (Vec::new(), Changes::default());
        for &(tail, _) in &members {
            table.extend(members.iter().map(|&(head, _)| {
                model.independent_change([tail, head], &mut changes);
                changes.energy(coefficients)
            }));
        }
        Some(Self {
            codes: codes.iter().map(|&code| code as u8).collect(),
            classes: members.len(),
            table,
        })
    }

    /// An edge's place in the table.
    #[inline]
    pub fn cell(&self, edge: Pair) -> usize {
        let [tail, head] = edge.map(|node| usize::from(self.codes[node as usize]));
        tail * self.classes + head
    }
}
