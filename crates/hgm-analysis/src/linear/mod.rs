//! Iterative solvers on a graph's matrices.
//!
//! Sums over nodes are taken in chunks of a fixed size and added in order, so no result depends
//! on the number of threads.

mod block;
pub mod dense;
pub mod gradients;
pub mod lanczos;
pub mod product;
mod ratios;
pub mod spectrum;
mod subspace;

use hgm_core::{Error, Monitor, Result};
use rayon::prelude::*;

/// The entries of one vector in a task.
const CHUNK: usize = 1 << 15;

/// The most products with a matrix that a solver takes before it gives up.
const MOST_STEPS: usize = 200_000;

/// The sum of `parts`, in their order.
pub fn total<const N: usize>(parts: impl IndexedParallelIterator<Item = [f64; N]>) -> [f64; N] {
    parts.collect::<Vec<_>>().into_iter().fold([0.0; N], plus)
}

/// Calls `each` with every node and its entry of `out`, and adds up what that returns.
pub fn update<const N: usize>(
    out: &mut [f64],
    each: impl Fn(usize, &mut f64) -> [f64; N] + Sync,
) -> [f64; N] {
    let chunks = out.par_chunks_mut(CHUNK).enumerate();
    total(chunks.map(|(chunk, out)| update_part(chunk * CHUNK, out, &each)))
}

/// The same on one thread, from the node `first`. Adding in runs keeps the rounding error small.
#[inline(always)]
fn update_part<const N: usize>(
    first: usize,
    out: &mut [f64],
    each: impl Fn(usize, &mut f64) -> [f64; N],
) -> [f64; N] {
    const RUN: usize = 64;
    let run = |(first, out): (usize, &mut [f64])| {
        (first..).zip(out).map(|(node, out)| each(node, out)).fold([0.0; N], plus)
    };
    (first..).step_by(RUN).zip(out.chunks_mut(RUN)).map(run).fold([0.0; N], plus)
}

/// Lane by lane.
#[inline(always)]
pub fn plus<T: std::ops::Add<Output = T> + Copy, const N: usize>(
    mut a: [T; N],
    b: [T; N],
) -> [T; N] {
    for lane in 0..N {
        a[lane] = a[lane] + b[lane];
    }
    a
}

/// The error for an iteration that did not reach its tolerance.
pub fn unconverged(what: &str, steps: usize, residual: f64) -> Error {
    Error::Unanswerable(format!(
        "{what} did not converge: after {steps} steps the residual is still {residual:.1e}"
    ))
}

/// Follows a residual down to its target, for a [`Monitor`], and ends an iteration that stalls.
pub struct Descent<'a> {
    what: &'static str,
    monitor: &'a dyn Monitor,
    first: Option<f64>,
    reported: f64,
    pub steps: usize,
}

impl<'a> Descent<'a> {
    pub fn new(what: &'static str, monitor: &'a dyn Monitor) -> Self {
        monitor.begin(1.0);
        Self { what, monitor, first: None, reported: 0.0, steps: 0 }
    }

    /// Whether `residual`, after `steps` more steps, is at most `target`.
    pub fn arrived(&mut self, steps: usize, residual: f64, target: f64) -> Result<bool> {
        self.monitor.check()?;
        self.steps += steps;
        if residual <= target {
            return Ok(true);
        }
        if self.steps > MOST_STEPS || residual.is_nan() {
            return Err(unconverged(self.what, self.steps, residual));
        }
        let left = (residual / target).ln();
        let done = (1.0 - left / *self.first.get_or_insert(left)).max(self.reported);
        self.monitor.advance(done - std::mem::replace(&mut self.reported, done));
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_iteration_is_an_error() {
        let mut descent = Descent::new("the solver", &());
        assert!(!descent.arrived(MOST_STEPS, 1e-3, 1e-9).unwrap());
        assert!(descent.arrived(1, 1e-3, 1e-9).unwrap_err().to_string().contains("not converge"));
        assert!(Descent::new("the solver", &()).arrived(1, f64::NAN, 1e-9).is_err());
    }
}
