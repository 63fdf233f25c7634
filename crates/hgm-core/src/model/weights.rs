//! The model with θ given.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Forecast, Model};
use crate::{Error, Monitor, Plan, Result};

/// Nodes summed by one task. Fixed, so that sums do not depend on the thread count.
const CHUNK: usize = 1 << 14;

/// One θ for each node, in node order. As a [`Model`], it joins nodes i ≠ j independently with
/// probability min(1, θᵢθⱼ).
///
/// ```
/// use hgm_core::Weights;
///
/// let expected = Weights::new(vec![4.0, 0.5, 0.0, 0.125])?.expectation();
/// assert_eq!((expected.edges, expected.clipped_pairs), (1.5625, 1));
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Weights {
    pub(crate) values: Arc<Vec<f32>>,
    /// The mean and an upper bound. They size the tables, and come from the law if there is one,
    /// because the sample's own would make earlier rows depend on later nodes.
    pub(crate) typical: f64,
    pub(crate) bound: f64,
}

/// The law of the edge count, given θ.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Expectation {
    /// Its mean.
    pub edges: f64,
    /// Its standard deviation.
    pub sd: f64,
    /// The pairs whose product exceeds 1.
    pub clipped_pairs: u64,
}

impl Weights {
    /// Takes any finite θ ≥ 0. A value below 1.2 × 10⁻³⁸, the least normal `f32`, becomes 0.
    pub fn new(mut values: Vec<f32>) -> Result<Self> {
        if u32::try_from(values.len()).is_err() {
            return Err(Error::parameter("nodes", values.len(), format!("at most {}", u32::MAX)));
        }
        let (mut sum, mut bound) = (0.0, 0f32);
        for (node, value) in values.iter_mut().enumerate() {
            if !Self::accepts(*value) {
                let value = format!("{value:?} at node {node}");
                return Err(Error::parameter("theta", value, Self::RANGE));
            }
            *value = Self::flush(*value);
            (sum, bound) = (sum + f64::from(*value), bound.max(*value));
        }
        let (typical, bound) =
            if sum > 0.0 { (sum / values.len() as f64, bound) } else { (1.0, 1.0) };
        Ok(Self::from_law(values, typical, bound.into()))
    }

    /// The values that θ may take, in words.
    pub const RANGE: &str = "a number from 0 to 3.4e38";

    /// Whether `value` can be a θ.
    pub fn accepts(value: f32) -> bool {
        (0.0..=f32::MAX).contains(&value)
    }

    pub(super) fn from_law(values: Vec<f32>, typical: f64, bound: f64) -> Self {
        Self { values: Arc::new(values), typical, bound }
    }

    /// The kernels read a float's bits, and take them to be +0 or normal.
    #[inline(always)]
    pub(super) fn flush(value: f32) -> f32 {
        if value < f32::MIN_POSITIVE { 0.0 } else { value }
    }

    /// θ, exactly as the sampler uses it.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The mean and spread of the edge count. Only weights that can be clipped are sorted.
    pub fn expectation(&self) -> Expectation {
        self.expectation_among(self.values())
    }

    /// As [`expectation`](Self::expectation), for the edges (i, j < i) with i in `rows`.
    pub fn expectation_in(&self, rows: Range<u32>) -> Expectation {
        let [before, through] =
            [rows.start, rows.end].map(|end| self.expectation_among(&self.values[..end as usize]));
        Expectation {
            edges: through.edges - before.edges,
            sd: (through.sd.powi(2) - before.sd.powi(2)).max(0.0).sqrt(),
            clipped_pairs: through.clipped_pairs - before.clipped_pairs,
        }
    }

    fn expectation_among(&self, values: &[f32]) -> Expectation {
        let is_light = |theta: f32| f64::from(theta) * self.bound <= 1.0;
        let chunks = values.par_chunks(CHUNK).map(|chunk| {
            let light = chunk.iter().map(|&theta| if is_light(theta) { theta } else { 0.0 });
            light.map(PairSums::of).fold(PairSums::default(), PairSums::join)
        });
        let chunks: Vec<_> = chunks.collect();
        let light = chunks.into_iter().fold(PairSums::default(), PairSums::join);
        let mut heavy = Vec::new();
        if self.bound > 1.0 {
            heavy.par_extend(values.par_iter().copied().filter(|&theta| !is_light(theta)));
            heavy.par_sort_unstable_by_key(|theta| theta.to_bits());
        }

        // Going down from the heaviest, each node has more partners that it does not clip.
        let (mut edges, mut squares, mut clipped_pairs) =
            (light.products, light.square_products, 0);
        let (mut partners, mut unclipped) = (light, 0);
        for (rank, &theta) in heavy.iter().enumerate().rev() {
            let theta = f64::from(theta);
            while unclipped < rank && theta * f64::from(heavy[unclipped]) <= 1.0 {
                partners = partners.join(PairSums::of(heavy[unclipped]));
                unclipped += 1;
            }
            if unclipped > rank {
                break;
            }
            edges += theta * partners.sum;
            squares += theta * theta * partners.square_sum;
            clipped_pairs += (rank - unclipped) as u64;
        }
        // The nodes that the loop did not reach clip nothing among themselves.
        edges += partners.products - light.products;
        squares += partners.square_products - light.square_products;
        let sd = (edges - squares).max(0.0).sqrt();
        Expectation { edges: edges + clipped_pairs as f64, sd, clipped_pairs }
    }
}

/// Sums of θ and θ² over a set of nodes, and of θᵢθⱼ and its square over the set's pairs.
#[derive(Clone, Copy, Default)]
struct PairSums {
    sum: f64,
    square_sum: f64,
    products: f64,
    square_products: f64,
}

impl PairSums {
    fn of(theta: f32) -> Self {
        let theta = f64::from(theta);
        Self { sum: theta, square_sum: theta * theta, products: -0.0, square_products: -0.0 }
    }

    fn join(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            square_sum: self.square_sum + other.square_sum,
            products: self.products + (other.products + self.sum * other.sum),
            square_products: self.square_products
                + (other.square_products + self.square_sum * other.square_sum),
        }
    }
}

impl Model for Weights {
    fn nodes(&self) -> u32 {
        self.values.len() as u32
    }

    fn expected_edges(&self) -> f64 {
        self.expectation().edges
    }

    fn forecast(&self) -> Forecast {
        // Weights that share their exponent and four more bits form a class.
        let mut bins = vec![(0.0, 0.0); 1 << 12];
        for &theta in self.values() {
            let (nodes, sum) = &mut bins[theta.to_bits() as usize >> 19];
            (*nodes, *sum) = (*nodes + 1.0, *sum + f64::from(theta));
        }
        bins.retain(|&(nodes, _)| nodes > 0.0);
        let others = f64::from(self.nodes().max(2) - 1);
        let classes = bins.iter().map(|&(nodes, sum)| {
            let theta = sum / nodes;
            let degree: f64 = bins.iter().map(|&(nodes, sum)| (theta * sum).min(nodes)).sum();
            (nodes, (degree - (theta * theta).min(1.0)) / others)
        });
        Forecast::new(self, &classes.collect::<Vec<_>>())
    }

    fn plan(&self, seed: u64, monitor: &dyn Monitor) -> Result<Plan> {
        Plan::new(self.clone(), seed, monitor)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn expectation_matches_the_sum_over_pairs(
            values in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), (-12.0..6f32).prop_map(f32::exp2)], 0..30),
        ) {
            let (mut edges, mut variance, mut clipped) = (0.0, 0.0, 0);
            for (i, &a) in values.iter().enumerate() {
                for &b in &values[..i] {
                    let product = f64::from(a) * f64::from(b);
                    let p = product.min(1.0);
                    (edges, variance) = (edges + p, variance + p * (1.0 - p));
                    clipped += u64::from(product > 1.0);
                }
            }
            let ours = Weights::new(values).unwrap().expectation();
            prop_assert!((ours.edges - edges).abs() < 1e-10 && (ours.sd * ours.sd - variance).abs() < 1e-10);
            prop_assert_eq!(ours.clipped_pairs, clipped);
        }
    }

    #[test]
    fn a_bad_weight_is_named() {
        for bad in [-1.0, f32::NAN, f32::INFINITY] {
            let message = Weights::new(vec![0.5, bad]).unwrap_err().to_string();
            assert!(message.contains(&format!("{bad:?} at node 1")), "{message}");
        }
    }
}
