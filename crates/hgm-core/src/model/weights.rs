//! The model with θ given.

use std::sync::Arc;

use rayon::prelude::*;

use super::{CHUNK, Expectation, Forecast, Model};
use crate::law::Atoms;
use crate::{Blocks, Error, Monitor, Plan, Result, Rule, math};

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

impl Weights {
    /// Takes any finite θ ≥ 0. A value below 1.2 × 10⁻³⁸, the least normal `f32`, becomes 0.
    pub fn new(mut values: Vec<f32>) -> Result<Self> {
        if u32::try_from(values.len()).is_err() {
            return Err(Error::parameter("nodes", values.len(), format!("at most {}", u32::MAX)));
        }
        Self::check("theta", &values)?;
        let chunks = values.par_chunks_mut(CHUNK).map(|chunk| {
            chunk.iter_mut().for_each(|value| *value = Self::flush(*value));
            // They are not negative, so their bits are in order.
            let largest =
                chunk.iter().fold(0, |largest, value| largest.max(value.to_bits() as i32));
            f32::from_bits(largest as u32)
        });
        let bound = chunks.reduce(|| 0.0, f32::max);
        let typical = Self::total(&values) / values.len() as f64;
        Ok(Self::from_law(values, typical, bound.into()))
    }

    /// An error that names the first of `values`, the parameter `name`, that can't be a θ.
    pub(super) fn check(name: &'static str, values: &[f32]) -> Result<()> {
        let accepts =
            |chunk: &[f32]| chunk.iter().fold(true, |all, &value| all & Self::accepts(value));
        if values.par_chunks(CHUNK).all(accepts) {
            return Ok(());
        }
        let node = values.iter().take_while(|&&value| Self::accepts(value)).count();
        Err(Error::parameter(name, format!("{:?} at node {node}", values[node]), Self::RANGE))
    }

    /// The sum of `values`.
    pub(super) fn total(values: &[f32]) -> f64 {
        let sums: Vec<_> =
            values.par_chunks(CHUNK).map(|chunk| math::sum(chunk, f64::from)).collect();
        sums.iter().sum()
    }

    /// The values that θ may take, in words.
    pub const RANGE: &str = "a number from 0 to 3.4e38";

    /// Whether `value` can be a θ.
    #[inline]
    pub fn accepts(value: f32) -> bool {
        (0.0..=f32::MAX).contains(&value)
    }

    pub(crate) fn from_law(values: Vec<f32>, typical: f64, bound: f64) -> Self {
        let (typical, bound) =
            if typical > 0.0 && bound > 0.0 { (typical, bound) } else { (1.0, 1.0) };
        Self { values: Arc::new(values), typical, bound }
    }

    /// The kernels read a float's bits, and take them to be +0 or normal.
    #[inline(always)]
    pub(crate) fn flush(value: f32) -> f32 {
        if value < f32::MIN_POSITIVE { 0.0 } else { value }
    }

    /// θ, exactly as the sampler uses it.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The mean and spread of the edge count.
    pub fn expectation(&self) -> Expectation {
        Expectation::of([self; 2], &Blocks::single(self.nodes()), &Rule::Product, 0..self.nodes())
    }

    /// The law of `values`, with those that share their exponent and four more bits as one.
    pub(super) fn classes(values: &[f32]) -> Atoms {
        let mut bins = vec![(0.0, 0.0); 1 << 12];
        for &theta in values {
            let (nodes, sum) = &mut bins[theta.to_bits() as usize >> 19];
            (*nodes, *sum) = (*nodes + 1.0, *sum + f64::from(theta));
        }
        let bins = bins.into_iter().filter(|bin| bin.0 > 0.0);
        Atoms::new(bins.map(|(nodes, sum)| (nodes / values.len() as f64, sum / nodes)).collect())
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
        let (atoms, nodes) = (Self::classes(self.values()), f64::from(self.nodes()));
        let classes = atoms.iter().map(|(mass, theta)| {
            let degree = nodes * atoms.at(theta).sum - (theta * theta).min(1.0);
            (nodes * mass, degree / (nodes - 1.0).max(1.0))
        });
        Forecast::new(self, &classes.collect::<Vec<_>>())
    }

    fn plan(&self, seed: u64, monitor: &dyn Monitor) -> Result<Plan> {
        Plan::new(self.clone(), seed, monitor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_weight_is_named() {
        for bad in [-1.0, f32::NAN, f32::INFINITY] {
            let message = Weights::new(vec![0.5, bad]).unwrap_err().to_string();
            assert!(message.contains(&format!("{bad:?} at node 1")), "{message}");
        }
    }
}
