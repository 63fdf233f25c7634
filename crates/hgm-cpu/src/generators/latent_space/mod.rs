//! Edges that grow rarer with distance.

mod tree;

use hgm_core::{Error, Monitor, Result};

use super::parts::epochs::{Epochs, reach};
use super::parts::hits::keeps;
use super::parts::numbers::{integral, largest_binomial, pairs, solve, within};
use super::parts::random::{Random, for_each_node};
use super::parts::rows::{RowSource, sort_distinct};
use super::{Draw, Generator};
use tree::{Search, Tree};

/// The latent space model with Euclidean distances.
///
/// Each node draws a position z, whose coordinates are independent normals with mean 0 and standard
/// deviation σ. Each pair is joined independently, with log-odds α − |zᵢ − zⱼ|.
///
/// It takes about O(n log n + m) time, with a factor that grows quickly with the dimension, and
/// O(n) memory. A graph is the subgraph on the first nodes of every larger one with the same seed,
/// α and σ.
///
/// ```
/// use hgm_cpu::generators::{Generator, LatentSpace};
///
/// let model = LatentSpace::with_mean_degree(2000, 2, 0.0, 10.0)?;
/// assert!(model.graph(1, &())?.edges().abs_diff(10_000) < 1500);
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LatentSpace {
    nodes: u32,
    dimensions: u32,
    intercept: f64,
    spread: f64,
}

impl LatentSpace {
    /// The model in 1 to 8 `dimensions`, with α = `intercept` and σ = `spread`.
    pub fn new(nodes: u32, dimensions: u32, intercept: f64, spread: f64) -> Result<Self> {
        if !(1..=8).contains(&dimensions) {
            return Err(Error::parameter("dimensions", dimensions, "from 1 to 8"));
        }
        let intercept = within("intercept", intercept, -100.0..=100.0)?;
        Ok(Self { nodes, dimensions, intercept, spread: within("spread", spread, 0.0..=1e12)? })
    }

    /// The model with the σ that gives the expected `mean_degree`.
    pub fn with_mean_degree(
        nodes: u32,
        dimensions: u32,
        intercept: f64,
        mean_degree: f64,
    ) -> Result<Self> {
        let model = Self::new(nodes, dimensions, intercept, 0.0)?;
        let chance = |spread: f64| model.mean_chance(spread * std::f64::consts::SQRT_2);
        Ok(Self { spread: solve((nodes, mean_degree), 1e-9..=1e12, chance)?, ..model })
    }

    /// σ.
    pub fn spread(&self) -> f64 {
        self.spread
    }

    #[inline(always)]
    fn chance(&self, distance: f64) -> f64 {
        1.0 / (1.0 + libm::exp(distance - self.intercept))
    }

    /// The chance of an edge, if the differences of the coordinates have this `deviation`.
    fn mean_chance(&self, deviation: f64) -> f64 {
        let half = f64::from(self.dimensions) / 2.0;
        let scale = libm::exp2(half - 1.0) * libm::tgamma(half);
        let end = ((self.intercept.max(0.0) + 70.0) / deviation).min(12.0);
        let density = |r: f64| libm::pow(r, 2.0 * half - 1.0) * libm::exp(-r * r / 2.0) / scale;
        integral(end, |r| density(r) * self.chance(r * deviation))
    }

    /// The coordinates that are stored, the spare ones being 0.
    fn stored(&self) -> u32 {
        self.dimensions.next_power_of_two().max(2)
    }

    fn place<const D: usize>(
        &self,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Box<dyn Draw + '_>> {
        let dimensions = self.dimensions as usize;
        let positions = for_each_node(reach(self.nodes), seed, monitor, |random| {
            let mut position = [0.0; D];
            for two in position[..dimensions].chunks_mut(2) {
                two.iter_mut()
                    .zip(random.normals())
                    .for_each(|(x, normal)| *x = self.spread * normal);
            }
            position
        })?;
        let tree = |nodes: usize| Tree::new(&positions[..nodes], dimensions);
        let trees = Epochs::new(self.nodes, monitor, tree)?;
        Placed { model: self, positions, trees }.into_draw(self, seed)
    }
}

struct Placed<'a, const D: usize> {
    model: &'a LatentSpace,
    positions: Vec<[f64; D]>,
    trees: Epochs<Tree<D>>,
}

impl<const D: usize> RowSource for Placed<'_, D> {
    type Scratch = Search;

    fn row(&self, row: u32, random: &mut Random, search: &mut Search, found: &mut Vec<u32>) {
        let (tree, own) = (self.trees.of_row(row), &self.positions[row as usize]);
        tree.search(own, self.model.intercept, random, search);
        for &(place, hazard) in &search.found {
            if let Some(point) = tree.point(place).filter(|point| point.node < row) {
                let squares = own.iter().zip(point.position).map(|(a, b)| (a - b) * (a - b));
                if keeps(random, self.model.chance(squares.sum::<f64>().sqrt()), hazard) {
                    found.push(point.node);
                }
            }
        }
        sort_distinct(found);
    }

    fn latent(&self) -> Vec<f64> {
        let positions = self.positions[..self.model.nodes as usize].iter();
        positions
            .flat_map(|position| &position[..self.model.dimensions as usize])
            .copied()
            .collect()
    }
}

impl Generator for LatentSpace {
    fn name(&self) -> &'static str {
        "the latent space model"
    }

    fn nodes(&self) -> u32 {
        self.nodes
    }

    fn expected_edges(&self) -> f64 {
        pairs(self.nodes) * self.mean_chance(self.spread * std::f64::consts::SQRT_2)
    }

    fn largest_degree(&self) -> u32 {
        // The nodes at the centre, which are fewer in more dimensions.
        let central = libm::pow(self.nodes.into(), 1.0 / f64::from(self.dimensions).sqrt());
        largest_binomial(self.nodes, self.mean_chance(self.spread), central)
    }

    fn memory(&self) -> f64 {
        (16.0 + 34.0 * f64::from(self.stored())) * reach(self.nodes) as f64
    }

    fn can_shard(&self) -> bool {
        true
    }

    fn latent_names(&self) -> Vec<String> {
        (0..self.dimensions).map(|axis| format!("position{axis}")).collect()
    }

    fn draw(&self, seed: u64, monitor: &dyn Monitor) -> Result<Box<dyn Draw + '_>> {
        match self.stored() {
            2 => self.place::<2>(seed, monitor),
            4 => self.place::<4>(seed, monitor),
            _ => self.place::<8>(seed, monitor),
        }
    }
}
