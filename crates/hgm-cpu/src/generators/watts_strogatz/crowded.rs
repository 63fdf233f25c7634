//! Rewiring where nearly every pair is joined, so that a free neighbour is found in a list.

use hgm_core::{Monitor, Result};

use super::WattsStrogatz;
use crate::generators::parts::random::{Random, Use};
use crate::generators::parts::rows::RowSource;

/// One end of a pair that is not joined.
#[derive(Clone, Copy)]
struct End {
    other: u32,
    /// This pair's place in the other node's list.
    place: u32,
}

/// For each node, the nodes that are not its neighbours.
pub struct Unjoined(Vec<Vec<End>>);

impl Unjoined {
    /// The bytes of an end, with the room that its list has to grow.
    pub const BYTES: f64 = 16.0;

    pub fn rewired(model: &WattsStrogatz, seed: u64, monitor: &dyn Monitor) -> Result<Self> {
        let WattsStrogatz { nodes, laps, .. } = *model;
        let mut lists = Self(vec![Vec::new(); nodes as usize]);
        for node in 0..nodes {
            // Those before it, leaving out its neighbours on both sides of the ring.
            let others = (laps + 1).saturating_sub(nodes - node)..node.saturating_sub(laps);
            others.for_each(|other| lists.add(node, other));
        }
        let (edges, mut random) = (model.choose(seed), Random::new(seed, Use::Steps, 1));
        monitor.begin(edges.len() as f64);
        for edges in edges.chunks(1 << 16) {
            for &[node, distance] in edges {
                let free = lists.0[node as usize].len() as u64;
                if free > 0 {
                    let End { other, place } = lists.take(node, random.below(free) as u32);
                    lists.take(other, place);
                    lists.add(node, model.after(node, distance));
                }
            }
            monitor.advance(edges.len() as f64);
            monitor.check()?;
        }
        Ok(lists)
    }

    #[inline(always)]
    fn add(&mut self, a: u32, b: u32) {
        let [in_a, in_b] = [a, b].map(|node| self.0[node as usize].len() as u32);
        self.0[a as usize].push(End { other: b, place: in_b });
        self.0[b as usize].push(End { other: a, place: in_a });
    }

    /// Removes an end from a list, whose last end takes its place.
    #[inline(always)]
    fn take(&mut self, node: u32, place: u32) -> End {
        let end = self.0[node as usize].swap_remove(place as usize);
        if let Some(&moved) = self.0[node as usize].get(place as usize) {
            self.0[moved.other as usize][moved.place as usize].place = place;
        }
        end
    }
}

impl RowSource for Unjoined {
    type Scratch = Vec<u32>;

    fn row(&self, row: u32, _: &mut Random, gaps: &mut Vec<u32>, found: &mut Vec<u32>) {
        gaps.clear();
        gaps.extend(self.0[row as usize].iter().map(|end| end.other).filter(|&other| other < row));
        gaps.sort_unstable();
        let mut next = 0;
        for &gap in gaps.iter().chain([&row]) {
            found.extend(next..gap);
            next = gap + 1;
        }
    }
}
