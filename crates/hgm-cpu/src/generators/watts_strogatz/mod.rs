//! A ring lattice with some edges rewired.

mod crowded;

use crowded::Unjoined;
use hgm_core::{Error, Graph, Monitor, Pair, Result, memory, simd};

use super::parts::edge_set::EdgeSet;
use super::parts::hits::{Gap, hazard};
use super::parts::numbers::{largest_binomial, within};
use super::parts::random::{Random, Use};
use super::parts::rows::{RowSource, sort_distinct};
use super::{Draw, Generator};

/// The Watts–Strogatz model.
///
/// Nodes stand in a ring, each joined to the k/2 nearest on either side. Then, lap by lap for
/// d = 1 to k/2 and node by node, the edge from i to i + d is rewired with probability p: it keeps
/// i, and moves to a uniform node that is neither i nor a neighbour of i. It stays if there is none.
/// There are always nk/2 edges, and no degree is below k/2.
///
/// It takes O(nk) time, a bit an edge, and 40 bytes a rewired edge. Where k is above 3n/4, it lists
/// the pairs that are not joined instead. The rewiring runs on one thread.
///
/// ```
/// use hgm_cpu::generators::{Generator, WattsStrogatz};
///
/// let graph = WattsStrogatz::new(100, 4, 0.1)?.graph(1, &())?;
/// assert_eq!(graph.edges(), 200);
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WattsStrogatz {
    nodes: u32,
    /// k/2.
    laps: u32,
    probability: f64,
}

impl WattsStrogatz {
    /// The model with k = `mean_degree`, which is even and below `nodes`, and p = `probability`.
    pub fn new(nodes: u32, mean_degree: u32, probability: f64) -> Result<Self> {
        if mean_degree % 2 == 1 || mean_degree >= nodes.max(1) {
            let expected = format!("even, and below the {nodes} nodes");
            return Err(Error::parameter("mean_degree", mean_degree, expected));
        }
        let probability = within("probability", probability, 0.0..=1.0)?;
        Ok(Self { nodes, laps: mean_degree / 2, probability })
    }

    /// The other nodes that are not a node's neighbours in the lattice.
    fn room(&self) -> u32 {
        self.nodes.saturating_sub(2 * self.laps + 1)
    }

    /// Whether drawing nodes until one is free would be slow.
    fn is_crowded(&self) -> bool {
        self.room() <= self.nodes / 4
    }

    /// The node that is `distance` after `node` in the ring.
    #[inline(always)]
    fn after(&self, node: u32, distance: u32) -> u32 {
        node.checked_sub(self.nodes - distance).unwrap_or_else(|| node + distance)
    }

    /// The place of the edge from `node` to the one `distance` after it, in the order of rewiring.
    #[inline(always)]
    fn place(&self, node: u32, distance: u32) -> usize {
        (distance - 1) as usize * self.nodes as usize + node as usize
    }

    /// The place of the lattice's edge between two different nodes, if it has one.
    #[inline(always)]
    fn place_between(&self, [a, b]: Pair) -> Option<usize> {
        let (low, high, apart) = (a.min(b), a.max(b), a.abs_diff(b));
        if apart <= self.laps {
            return Some(self.place(low, apart));
        }
        (self.nodes - apart <= self.laps).then(|| self.place(high, self.nodes - apart))
    }

    /// Each edge that is to be rewired, as its node and its distance.
    fn choose(&self, seed: u64) -> Vec<Pair> {
        let (mut random, mut chosen) = (Random::new(seed, Use::Steps, 0), Vec::new());
        let (mut gap, hazard) = (Gap::new(&mut random), hazard(self.probability));
        chosen.reserve((1.01 * self.probability * self.expected_edges()) as usize);
        for distance in 1..=self.laps {
            let hit = |node: usize| chosen.push([node as u32, distance]);
            gap.among(self.nodes as usize, hazard, &mut random, hit);
        }
        chosen
    }

    fn rewire(&self, seed: u64, monitor: &dyn Monitor) -> Result<Rewired<'_>> {
        const BATCH: usize = 64;
        let (nodes, mut edges) = (u64::from(self.nodes), self.choose(seed));
        let mut removed =
            memory::zeroed::<u64>((nodes as usize * self.laps as usize).div_ceil(64))?;
        let mut added = EdgeSet::with_capacity(edges.len())?;
        // Each node's degree less k.
        let mut gained = memory::zeroed::<i32>(nodes as usize)?;
        let room = i64::from(self.room());
        let mut random = Random::new(seed, Use::Steps, 1);

        monitor.begin(edges.len() as f64);
        for edges in edges.chunks_mut(BATCH << 10) {
            for batch in edges.chunks_mut(BATCH) {
                let mut first_tries = [0; BATCH];
                for (&[node, _], to) in batch.iter().zip(&mut first_tries) {
                    *to = random.below(nodes) as u32;
                    added.prefetch([node, *to]);
                    simd::prefetch(&gained, *to as usize);
                }
                for (edge, mut to) in batch.iter_mut().zip(first_tries) {
                    let [node, distance] = *edge;
                    if i64::from(gained[node as usize]) == room {
                        // Loops are left out of the graph.
                        *edge = [node, node];
                        continue;
                    }
                    while to == node
                        || self.place_between([node, to]).is_some_and(|at| !is_set(&removed, at))
                        || !added.insert([node, to])
                    {
                        to = random.below(nodes) as u32;
                    }
                    let place = self.place(node, distance);
                    removed[place / 64] |= 1 << (place % 64);
                    gained[self.after(node, distance) as usize] -= 1;
                    gained[to as usize] += 1;
                    *edge = [node, to];
                }
            }
            monitor.advance(edges.len() as f64);
            monitor.check()?;
        }
        drop((added, gained));
        Ok(Rewired {
            model: self,
            removed,
            added: Graph::from_pairs(self.nodes, vec![edges], false)?.0,
        })
    }
}

#[inline(always)]
fn is_set(bits: &[u64], place: usize) -> bool {
    bits[place / 64] >> (place % 64) & 1 == 1
}

struct Rewired<'a> {
    model: &'a WattsStrogatz,
    /// A bit for each edge of the lattice.
    removed: Vec<u64>,
    added: Graph,
}

impl RowSource for Rewired<'_> {
    type Scratch = ();
    const ROWS_GROW: bool = false;

    fn row(&self, row: u32, _: &mut Random, (): &mut (), found: &mut Vec<u32>) {
        let WattsStrogatz { nodes, laps, .. } = *self.model;
        let stays = |node, distance| !is_set(&self.removed, self.model.place(node, distance));
        found.extend_from_slice(self.added.listed(row));
        let round_the_end = 0..(laps + 1).saturating_sub(nodes - row);
        found.extend(round_the_end.filter(|&column| stays(row, nodes - row + column)));
        found.extend((row.saturating_sub(laps)..row).filter(|&column| stays(column, row - column)));
        if !found.is_sorted() {
            sort_distinct(found);
        }
    }
}

impl Generator for WattsStrogatz {
    fn name(&self) -> &'static str {
        "the Watts–Strogatz model"
    }

    fn nodes(&self) -> u32 {
        self.nodes
    }

    fn expected_edges(&self) -> f64 {
        f64::from(self.nodes) * f64::from(self.laps)
    }

    fn largest_degree(&self) -> u32 {
        // A node loses about as many edges as it can expect to gain.
        let (n, moved) = (f64::from(self.nodes.max(1)), self.probability * f64::from(self.laps));
        let gain = f64::from(largest_binomial(self.nodes, moved / n, n)) - moved;
        (2.0 * f64::from(self.laps) + gain).round().min(n - 1.0) as u32
    }

    fn memory(&self) -> f64 {
        let (nodes, edges) = (f64::from(self.nodes), self.expected_edges());
        let kept = if self.is_crowded() {
            Unjoined::BYTES * f64::from(self.room()) * nodes
        } else {
            (0.125 + self.probability * EdgeSet::BYTES) * edges
        };
        kept + 8.0 * (self.probability * edges + nodes)
    }

    fn can_shard(&self) -> bool {
        false
    }

    fn draw(&self, seed: u64, monitor: &dyn Monitor) -> Result<Box<dyn Draw + '_>> {
        if self.is_crowded() {
            return Unjoined::rewired(self, seed, monitor)?.into_draw(self, seed);
        }
        self.rewire(seed, monitor)?.into_draw(self, seed)
    }
}
