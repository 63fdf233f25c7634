//! New edges, proposed where the independent terms make them likely.
//!
//! A uniform pair is seldom of a kind that the model favours. Edges of that kind are then slow to
//! come, and by detailed balance as slow to go, which sets the pace of the whole chain.

use hgm_core::Pair;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;

use crate::classes::Odds;
use crate::{Rng, below};

/// The share of proposals that are uniform, for what the other terms favour.
const UNIFORM: f64 = 0.1;

/// A law on pairs that is uniform between each two classes.
pub struct Births {
    /// Each class's nodes.
    members: Vec<Vec<u32>>,
    cells: WeightedAliasIndex<f64>,
    /// For each cell, −ln of the chance of one of its edges.
    pub rarities: Vec<f64>,
}

impl Births {
    /// `None` if the classes are all alike.
    pub fn new(odds: &Odds, directed: bool) -> Option<Self> {
        let (least, most) = odds
            .table
            .iter()
            .fold((f64::MAX, f64::MIN), |(least, most), &odds| (least.min(odds), most.max(odds)));
        if most - least < 0.5 {
            return None;
        }
        let mut members = vec![Vec::new(); odds.classes];
        odds.codes.iter().zip(0..).for_each(|(&code, node)| members[usize::from(code)].push(node));
        let size = |class: usize| members[class].len() as f64;
        let pairs = |cell: usize| size(cell / odds.classes) * size(cell % odds.classes);
        let chances: Vec<_> =
            odds.table.iter().map(|odds| 1.0 / (1.0 + libm::exp(-odds.max(-600.0)))).collect();
        let total: f64 =
            chances.iter().enumerate().map(|(cell, chance)| chance * pairs(cell)).sum();
        let even = UNIFORM / (odds.codes.len() as f64 * odds.codes.len() as f64);
        let shares = chances.iter().map(|chance| (1.0 - UNIFORM) * chance / total + even);
        let weights = shares.clone().enumerate().map(|(cell, share)| share * pairs(cell));
        let ways = if directed { 1.0 } else { 2.0 };
        Some(Self {
            cells: WeightedAliasIndex::new(weights.collect()).ok()?,
            rarities: shares.map(|share| -libm::log(ways * share)).collect(),
            members,
        })
    }

    /// Two nodes, unless they are the same.
    #[inline(always)]
    pub fn pick(&self, rng: &mut Rng) -> Option<Pair> {
        let (cell, classes) = (self.cells.sample(rng) as u32, self.members.len() as u32);
        let [i, j] = [cell / classes, cell % classes].map(|class| {
            let members = &self.members[class as usize];
            members[below(rng, members.len() as u64) as usize]
        });
        (i != j).then_some([i, j])
    }
}
