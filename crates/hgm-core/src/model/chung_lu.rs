//! The Chung–Lu model.

use rayon::prelude::*;

use super::{CHUNK, Weights};
use crate::{Result, memory};

impl Weights {
    /// The Chung–Lu model: nodes i ≠ j are joined independently with probability
    /// min(1, wᵢwⱼ/Σw), for the expected degrees w. Nodes keep their order.
    ///
    /// This is θ = w/√Σw. A node expects wᵢ(1 − wᵢ/Σw) neighbours, since it has no loop, and fewer
    /// if any of its pairs is clipped.
    ///
    /// ```
    /// use hgm_core::Weights;
    ///
    /// let model = Weights::chung_lu(&[10.0, 10.0, 1.0, 1.0])?;
    /// assert_eq!(model.expectation().clipped_pairs, 1);
    /// # Ok::<(), hgm_core::Error>(())
    /// ```
    pub fn chung_lu(weights: &[f32]) -> Result<Self> {
        Self::check("weights", weights)?;
        let total = Self::total(weights);
        let scale = if total > 0.0 { total.sqrt().recip() } else { 0.0 };
        let mut theta = memory::zeroed(weights.len())?;
        theta.par_chunks_mut(CHUNK).zip(weights.par_chunks(CHUNK)).for_each(|(theta, weights)| {
            theta
                .iter_mut()
                .zip(weights)
                .for_each(|(theta, &weight)| *theta = (f64::from(weight) * scale) as f32);
        });
        Self::new(theta)
    }
}
