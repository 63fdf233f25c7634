//! Which pair a step proposes to toggle.
//!
//! *Tie/no-tie* takes an edge half of the time and any possible pair otherwise, so that a sparse
//! graph's edges come up at all. A *local* step takes the ends of a two-path, or the reverse of an
//! arc, whose chance of coming up changes only with the number of edges. Each kind of step keeps
//! the law by itself, and so does their mixture.

use hgm_core::Pair;
use rand::Rng as _;

use crate::births::Births;
use crate::state::State;
use crate::{Model, Rng, below};

/// The steps in which each kind has one turn.
pub const CYCLE: usize = 64;

/// How a chain picks the pair to toggle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proposal {
    /// Tie/no-tie, with new edges weighted by the terms of attributes. It is mixed with the ends of
    /// two-paths if a term counts triangles, and with the reverses of arcs if there is `mutual`.
    #[default]
    Mixed,
    /// Tie/no-tie alone.
    TieNoTie,
}

/// The random part of a step, which can be drawn before the steps ahead of it are taken.
///
/// An end of an edge is drawn below a bound on their number, and again if there is no such end
/// when its turn comes. So it is uniform, whatever the bound was.
#[derive(Clone, Copy)]
pub enum Pick {
    Pair(Option<Pair>),
    Edge(usize),
    TwoPath(usize, u64),
    Reverse(usize),
}

/// The mixture of kinds of step.
#[derive(Clone, Copy)]
pub struct Picker<'a> {
    model: &'a Model,
    pub births: Option<&'a Births>,
    /// Of the steps of a cycle, how many are two-paths, and how many are local.
    shares: [usize; 2],
}

impl<'a> Picker<'a> {
    pub fn new(model: &'a Model, proposal: Proposal, births: Option<&'a Births>) -> Self {
        let is_mixed = proposal == Proposal::Mixed;
        let share = |helps: bool, share| if helps && is_mixed { share } else { 0 };
        let two_paths = share(model.reads_two_paths, 24);
        let shares = [two_paths, two_paths + share(model.mutual.is_some(), 8)];
        Self { model, births: births.filter(|_| is_mixed), shares }
    }

    /// The pick of the chain's step number `step`, which will find at most `edges` edges.
    #[inline(always)]
    pub fn pick(&self, step: u64, edges: usize, rng: &mut Rng) -> Pick {
        // The kinds of step take turns in runs, which the processor can foresee.
        let turn = step as usize % CYCLE;
        if turn >= self.shares[1] && rng.next_u64() >> 63 == 0 {
            return Pick::Pair(match self.births {
                Some(births) => births.pick(rng),
                None => self.model.pairs.pick(rng),
            });
        }
        let end = below(rng, 2 * edges as u64) as usize;
        if turn < self.shares[0] {
            Pick::TwoPath(end, rng.next_u64())
        } else if turn < self.shares[1] {
            Pick::Reverse(end)
        } else {
            Pick::Edge(end)
        }
    }

    /// The pair that `pick` stands for, with its edge if it has one, unless the step stays put.
    #[inline(always)]
    pub fn pair(&self, pick: Pick, state: &State, rng: &mut Rng) -> Option<(Pair, Option<u32>)> {
        let all = 2 * state.edges();
        let mut present = |end: usize| {
            (all > 0).then(|| if end < all { end } else { below(rng, all as u64) as usize })
        };
        let ends = match pick {
            Pick::Pair(ends) => {
                let found = state.find(ends?);
                // A weighted pair is only ever added, which keeps Hastings's ratio a product.
                return (found.is_none() || self.births.is_none()).then_some((ends?, found));
            }
            Pick::Edge(end) => {
                let edge = (present(end)? / 2) as u32;
                return Some((state.ends(edge), Some(edge)));
            }
            Pick::TwoPath(end, bits) => state.two_path(present(end)?, bits)?,
            Pick::Reverse(end) => {
                let [tail, head] = state.arc(present(end)?);
                [head, tail]
            }
        };
        self.model.pairs.allow(ends).then(|| (ends, state.find(ends)))
    }
}

/// Starts loading what `picks` will read, one link of their chains of reads at a time. It changes
/// no result.
pub fn fetch(picks: &[Pick], state: &State) {
    let (mut nodes, mut len) = ([0; 3 * CYCLE], 0);
    let mut note = |node: u32| {
        state.fetch_node(node);
        (nodes[len], len) = (node, len + 1);
    };
    let (mut ends, mut paths, mut counts) = ([0; CYCLE], [(0, 0); CYCLE], [0; 2]);
    for &pick in picks {
        match pick {
            Pick::Pair(pair) => pair.into_iter().flatten().for_each(&mut note),
            Pick::Edge(end) | Pick::TwoPath(end, _) | Pick::Reverse(end)
                if end < 2 * state.edges() =>
            {
                state.fetch_edge(end);
                (ends[counts[0]], counts[0]) = (end, counts[0] + 1);
                if let Pick::TwoPath(_, bits) = pick {
                    (paths[counts[1]], counts[1]) = ((end, bits), counts[1] + 1);
                }
            }
            _ => {}
        }
    }
    ends[..counts[0]].iter().flat_map(|&end| state.ends(end as u32 / 2)).for_each(&mut note);
    if state.has_long_lists() {
        ends[..counts[0]]
            .iter()
            .flat_map(|&end| state.ends(end as u32 / 2))
            .for_each(|node| state.fetch_links(node));
    }
    let walks = paths[..counts[1]].iter().filter_map(|&(end, bits)| state.two_path(end, bits));
    walks.for_each(|[_, head]| note(head));
    if state.has_long_lists() {
        nodes[..len].iter().for_each(|&node| state.fetch_links(node));
    }
}
