//! A block of vectors that polynomials in a graph's matrix turn towards its leading eigenvectors.

use hgm_core::{Graph, Monitor, Result, memory};
use rayon::prelude::*;

use super::block::{Block, Real};
use super::dense;

/// Chebyshev's polynomial of some degree, moved so that it is within ±1 on `middle` ± `radius`.
#[derive(Clone, Copy)]
pub struct Filter {
    pub middle: f64,
    pub radius: f64,
    pub degree: usize,
}

impl Filter {
    /// The logarithm of what each degree multiplies an eigenvector by.
    pub fn rate(&self, value: f64) -> f64 {
        libm::acosh(((value - self.middle) / self.radius).abs().max(1.0))
    }
}

/// The block that is iterated, and a second for its image or its predecessor.
pub struct Subspace<'a, T> {
    graph: &'a Graph,
    weights: &'a [f64],
    block: Block<T>,
    other: Block<T>,
    draws: usize,
    monitor: &'a dyn Monitor,
}

impl<'a, T: Real> Subspace<'a, T> {
    pub fn new(
        graph: &'a Graph,
        weights: &'a [f64],
        vectors: usize,
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let mut block = Block::zeroed(weights.len(), vectors)?;
        block.randomise(0..vectors, 0, weights);
        // The degrees are near the leading vector, so the spectrum's extent is known at once.
        block.for_each_row(|node, row| {
            row[0] = T::of(graph.neighbours(node as u32).len() as f64 * weights[node]);
        });
        Ok(Self {
            graph,
            weights,
            block,
            other: Block::zeroed(weights.len(), vectors)?,
            draws: 0,
            monitor,
        })
    }

    /// Makes the block orthonormal, and takes the same combinations of the other if `both`. A
    /// vector that has been lost is drawn anew, and then the result is false.
    fn orthonormalise(&mut self, both: bool) -> Result<bool> {
        let before = self.draws;
        loop {
            match dense::orthonormaliser(&self.block.inner_products(
                &self.block,
                self.weights,
                self.monitor,
            )?) {
                Ok((combinations, least_left)) => {
                    self.block.mix(&combinations, self.monitor)?;
                    if both {
                        self.other.mix(&combinations, self.monitor)?;
                    }
                    if both || least_left > 1e-3 || least_left.is_nan() {
                        return Ok(self.draws == before);
                    }
                }
                Err(lost) => {
                    self.draws += 1;
                    self.block.randomise(lost..lost + 1, self.draws, self.weights);
                }
            }
        }
    }

    /// Turns the block into the best eigenvectors that it spans (Rayleigh and Ritz), ranked by
    /// `size`, and returns their values and residuals.
    pub fn best_pairs(&mut self, size: impl Fn(f64) -> f64) -> Result<(Vec<f64>, Vec<f64>)> {
        self.orthonormalise(false)?;
        self.other.recur(self.graph, self.weights, &self.block, [1.0, 0.0, 0.0], self.monitor)?;
        let mut pairs = dense::eigenpairs(self.block.inner_products(
            &self.other,
            self.weights,
            self.monitor,
        )?);
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        pairs[1..].sort_by(|a, b| size(b.0).total_cmp(&size(a.0)));
        let (values, combinations): (Vec<_>, _) = pairs.into_iter().unzip();
        self.block.mix(&combinations, self.monitor)?;
        self.other.mix(&combinations, self.monitor)?;
        let residuals = self.block.residuals(&self.other, &values, self.weights);
        Ok((values, residuals))
    }

    /// Applies `filter`, under which no vector grows faster than at `rate`.
    pub fn filter(&mut self, filter: Filter, rate: f64) -> Result<()> {
        // Past this the leading vectors would drown the others in rounding.
        const MOST_GROWTH: f64 = 12.0;
        let (scale, shift) = (1.0 / filter.radius, -filter.middle / filter.radius);
        let block = &self.block;
        self.other.for_each_row(|node, image| {
            for (image, &own) in image.iter_mut().zip(block.row(node)) {
                *image = T::of(scale) * *image + T::of(shift) * own;
            }
        });
        std::mem::swap(&mut self.block, &mut self.other);
        let mut growth = rate;
        for _ in 1..filter.degree {
            growth += rate;
            // The recurrence is linear, so it carries on through a change of basis.
            if growth > MOST_GROWTH {
                growth = rate;
                if !self.orthonormalise(true)? {
                    break;
                }
            }
            self.other.recur(
                self.graph,
                self.weights,
                &self.block,
                [2.0 * scale, 2.0 * shift, -1.0],
                self.monitor,
            )?;
            std::mem::swap(&mut self.block, &mut self.other);
        }
        Ok(())
    }

    pub fn into_rows(self, vectors: usize) -> Result<Vec<f64>> {
        drop(self.other);
        let mut rows = memory::zeroed(self.weights.len() * vectors)?;
        rows.par_chunks_mut(vectors).with_min_len(4096).enumerate().for_each(|(node, row)| {
            row.iter_mut().zip(self.block.row(node)).for_each(|(to, &from)| *to = from.into());
        });
        Ok(rows)
    }
}
