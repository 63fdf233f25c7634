//! Breadth-first searches from many sources at once, with one bit of each node for each source.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use hgm_core::simd::prefetch;
use hgm_core::{Monitor, Result};

use super::Pieces;

const WORDS: usize = 4;

/// The sources that are searched at once.
pub const LANES: usize = 64 * WORDS;

/// A set of sources.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Sources([u64; WORDS]);

impl Sources {
    #[inline(always)]
    fn or(mut self, other: Self) -> Self {
        (0..WORDS).for_each(|word| self.0[word] |= other.0[word]);
        self
    }

    #[inline(always)]
    fn without(mut self, other: Self) -> Self {
        (0..WORDS).for_each(|word| self.0[word] &= !other.0[word]);
        self
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn contains(self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }
}

/// The buffers of the searches.
pub struct Lanes<'a> {
    pieces: &'a Pieces,
    seen: Vec<Sources>,
    /// The sources that reached each node at the last level, and at this one.
    last: Vec<Sources>,
    next: Vec<Sources>,
    /// For each distance from 1, the sources that have a node at that distance.
    pub levels: Vec<Sources>,
}

impl<'a> Lanes<'a> {
    /// For components no larger than `largest`.
    pub fn new(pieces: &'a Pieces, largest: &Range<u32>) -> Self {
        let empty = || vec![Sources::default(); largest.len()];
        Self { pieces, seen: empty(), last: empty(), next: empty(), levels: Vec::new() }
    }

    /// Searches the component `range` from up to [`LANES`] `sources`. `visit` gets each node with
    /// each distance from 1 at which it is reached, and the number of sources that do so.
    pub fn run(
        &mut self,
        range: &Range<u32>,
        sources: &[u32],
        monitor: &dyn Monitor,
        mut visit: impl FnMut(usize, u32, u32),
    ) -> Result<()> {
        let (out, into) = (&self.pieces.graph, self.pieces.incoming());
        let (seen, mut last, mut next) =
            (&mut self.seen[..], &mut self.last[..], &mut self.next[..]);
        let (mut active, mut found, mut all) = (Vec::new(), Vec::new(), Sources::default());
        let at = |node: u32| node.wrapping_sub(range.start) as usize;
        seen[..range.len()].fill(Sources::default());
        for (lane, &source) in sources.iter().enumerate() {
            active.extend(seen[at(source)].is_empty().then_some(source));
            for set in [&mut seen[at(source)], &mut last[at(source)], &mut all] {
                set.0[lane / 64] |= 1 << (lane % 64);
            }
        }
        self.levels.clear();
        // The arcs into nodes that some source has yet to reach.
        let mut open_arcs = self.pieces.arcs(range) as usize;
        dispatch!(Level::new(), _ => while !active.is_empty() && !monitor.is_cancelled() {
            let arcs: usize = active.iter().map(|&node| out.neighbours(node).len()).sum();
            if 4 * arcs < open_arcs + range.len() {
                for &node in &active {
                    let arriving = last[at(node)];
                    for &other in out.neighbours(node) {
                        let new = arriving.without(seen[at(other)]);
                        if !new.is_empty() {
                            if next[at(other)].is_empty() {
                                found.push(other);
                            }
                            next[at(other)] = next[at(other)].or(new);
                        }
                    }
                }
            } else {
                let (offsets, tails) = into.csr();
                for node in range.clone() {
                    if all.without(seen[at(node)]).is_empty() {
                        continue;
                    }
                    let (start, mut arriving) = (offsets[node as usize] as usize, Sources::default());
                    let own = &tails[start..offsets[node as usize + 1] as usize];
                    let later = tails.get(start + 32..start + 32 + own.len()).unwrap_or(own);
                    for (&tail, &later) in own.iter().zip(later) {
                        prefetch(last, at(later));
                        arriving = arriving.or(last[at(tail)]);
                    }
                    next[at(node)] = arriving.without(seen[at(node)]);
                    if !next[at(node)].is_empty() {
                        found.push(node);
                    }
                }
            }
            let (distance, mut level) = (self.levels.len() as u32 + 1, Sources::default());
            for &node in &found {
                let new = next[at(node)];
                (seen[at(node)], level) = (seen[at(node)].or(new), level.or(new));
                visit(node as usize, distance, new.len());
                if all.without(seen[at(node)]).is_empty() {
                    open_arcs -= into.neighbours(node).len();
                }
            }
            self.levels.extend((!found.is_empty()).then_some(level));
            active.drain(..).for_each(|node| last[at(node)] = Sources::default());
            std::mem::swap(&mut active, &mut found);
            std::mem::swap(&mut last, &mut next);
        });
        monitor.check()
    }
}
