//! The Beta law, and its vectorised sampler.

use std::ops::RangeInclusive;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::Weights;
use crate::math::{exp, ln, sin_cos, uniform};
use crate::rng::Key;
use crate::stream::Purpose;
use crate::{Error, Monitor, Result, memory};

/// Nodes drawn together, few enough to stay in the first-level cache.
const BATCH: usize = 256;

/// The law on (0, 1) with density proportional to θ^(α−1) (1 − θ)^(β−1).
///
/// A draw is X/(X + Y) for gamma variates by Marsaglia and Tsang (2000), rounded to `f32`. Node
/// i's draw depends only on the seed and i, and has the same bits on every platform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beta {
    alpha: f64,
    beta: f64,
}

impl Beta {
    /// The values that α and β may take.
    pub const SHAPES: RangeInclusive<f64> = 1e-12..=1e18;

    /// Beta(`alpha`, `beta`).
    pub fn new(alpha: f64, beta: f64) -> Result<Self> {
        Self::check_shape("alpha", alpha)?;
        Self::check_shape("beta", beta)?;
        Ok(Self { alpha, beta })
    }

    pub(super) fn check_shape(name: &'static str, value: f64) -> Result<()> {
        if Self::SHAPES.contains(&value) {
            return Ok(());
        }
        let (low, high) = Self::SHAPES.into_inner();
        Err(Error::parameter(
            name,
            format!("{value:?}"),
            format!("positive, from {low:e} to {high:e}"),
        ))
    }

    /// α.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// β.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// The mean of θ.
    pub fn mean(&self) -> f64 {
        self.alpha / (self.alpha + self.beta)
    }

    /// The mean of θ to a power.
    pub fn moment(&self, power: u32) -> f64 {
        (0..power).map(f64::from).map(|k| (self.alpha + k) / (self.alpha + self.beta + k)).product()
    }

    /// The variance of θ.
    pub fn variance(&self) -> f64 {
        let total = self.alpha + self.beta;
        self.mean() * (self.beta / total) / (total + 1.0)
    }

    /// Draws θ for `nodes` nodes.
    pub fn draw(&self, nodes: u32, seed: u64, monitor: &dyn Monitor) -> Result<Weights> {
        const CHUNK: usize = 64 * BATCH;
        let (level, key) = (Level::new(), Key::new(seed, Purpose::Theta));
        let mut theta = memory::zeroed(nodes as usize)?;
        theta.par_chunks_mut(CHUNK).enumerate().try_for_each(|(index, chunk)| {
            dispatch!(level, simd => fill(simd, self, &key, (index * CHUNK) as u32, chunk));
            monitor.check()
        })?;
        Ok(Weights::from_law(theta, self.mean(), 1.0))
    }

    /// Masses and values of θ that stand for the law, tails included.
    pub(super) fn quadrature(&self) -> impl Iterator<Item = (f64, f64)> {
        // Even steps in t, where logit θ = mode + width × sinh t, cover both a sharp peak and
        // the long tails of small shapes.
        let Self { alpha, beta } = *self;
        let width = (1.0 / alpha + 1.0 / beta).sqrt().min(1.0);
        let reach = (100.0 / alpha.min(beta).min(1.0)).asinh();
        let (mean, rest) = (self.mean(), beta / (alpha + beta));
        let point = move |step: i32| {
            let t = reach * f64::from(step) / 1000.0;
            let y = width * t.sinh();
            // The logarithm of the density relative to the mode's, arranged not to overflow.
            let (near, far, share) =
                if y < 0.0 { (alpha, beta, mean) } else { (beta, alpha, rest) };
            let log = -near * y.abs()
                - (near + far) * (share * (-y.abs()).exp_m1()).max(-1.0 + 1e-16).ln_1p();
            (log.min(0.0).exp() * t.cosh(), mean / (mean + rest * (-y).exp()))
        };
        let total: f64 = (-1000..=1000).map(|step| point(step).0).sum();
        (-1000..=1000).map(point).map(move |(mass, theta)| (mass / total, theta))
    }
}

/// Marsaglia and Tsang's constants. A shape below 1 is drawn as shape + 1, then scaled by a
/// uniform to the power `boost`.
struct Gamma {
    d: f64,
    c: f64,
    boost: f64,
}

impl Gamma {
    fn new(shape: f64) -> Self {
        let (raised, boost) = if shape < 1.0 { (shape + 1.0, 1.0 / shape) } else { (shape, 0.0) };
        let d = raised - 1.0 / 3.0;
        Self { d, c: 1.0 / (9.0 * d).sqrt(), boost }
    }

    /// The variate that a normal proposes, and whether the uniform accepts it. Unless `EXACT`, a
    /// bound without logarithms stands in, which accepts nearly all that the exact test does.
    #[inline(always)]
    fn propose<const EXACT: bool>(&self, normal: f64, uniform: f64) -> (f64, bool) {
        let root = 1.0 + self.c * normal;
        let (v, square) = (root * root * root, normal * normal);
        let accepted = if EXACT {
            (root > 0.0) & (ln(uniform) < 0.5 * square + self.d * (1.0 - v + ln(v)))
        } else {
            square * square < 108.0 * self.d * (1.0 - uniform) * if root < 1.0 { root } else { 1.0 }
        };
        (self.d * v, accepted)
    }
}

#[simd]
fn fill<S: Simd>(_: S, law: &Beta, key: &Key, first: u32, theta: &mut [f32]) {
    let shapes = [Gamma::new(law.alpha), Gamma::new(law.beta)];
    let mut scratch = Scratch { words: [[0; BATCH]; 4], normals: [[0.0; BATCH]; 2] };
    let mut pending = [0; BATCH];
    let (mut odds, mut proposed) = ([0.0; BATCH], [0.0; BATCH]);
    for (index, theta) in theta.chunks_mut(BATCH).enumerate() {
        let first = first + (index * BATCH) as u32;
        pending.iter_mut().zip(0..).for_each(|(node, k)| *node = first.wrapping_add(k));
        // Whole vectors are quicker than a remainder.
        let nodes = &pending[..theta.len().next_multiple_of(8)];
        scratch.propose_odds::<false>(&shapes, key, 0, nodes, &mut odds);
        let (mut left, mut attempt) = (0, 0);
        for (k, &odds) in odds[..theta.len()].iter().enumerate() {
            pending[left % BATCH] = first + k as u32;
            left += usize::from(odds < 0.0);
        }
        while left > 0 {
            let nodes = &pending[..left.next_multiple_of(8)];
            scratch.propose_odds::<true>(&shapes, key, attempt, nodes, &mut proposed);
            for k in 0..std::mem::take(&mut left) {
                odds[(pending[k] - first) as usize] = proposed[k];
                pending[left] = pending[k];
                left += usize::from(proposed[k] < 0.0);
            }
            attempt += 1;
        }
        if shapes[0].boost + shapes[1].boost > 0.0 {
            for (k, odds) in odds[..theta.len()].iter_mut().enumerate() {
                let [a, b, c, d] = key.block([first.wrapping_add(k as u32), 0, 1, 0]);
                let x = ln(uniform(u64::from(a) << 19 | u64::from(b >> 13), 51)) * shapes[0].boost;
                let y = ln(uniform(u64::from(c) << 19 | u64::from(d >> 13), 51)) * shapes[1].boost;
                *odds *= exp((y - x).clamp(-400.0, 400.0));
            }
        }
        for (theta, odds) in theta.iter_mut().zip(&odds) {
            *theta = Weights::flush((1.0 / (1.0 + odds)) as f32);
        }
    }
}

struct Scratch {
    words: [[u32; BATCH]; 4],
    normals: [[f64; BATCH]; 2],
}

impl Scratch {
    /// One attempt at Y/X for each node, or −1 where either variate is not accepted.
    #[inline(always)]
    fn propose_odds<const EXACT: bool>(
        &mut self,
        shapes: &[Gamma; 2],
        key: &Key,
        attempt: u32,
        nodes: &[u32],
        odds: &mut [f64; BATCH],
    ) {
        // Short loops overlap better than one long chain of dependent operations.
        let Self { words: [a, b, c, d], normals: [x, y] } = self;
        let len = nodes.len().min(BATCH);
        for k in 0..len {
            [a[k], b[k], c[k], d[k]] = key.block([nodes[k], attempt, 0, 0]);
        }
        // Box–Muller, from 44 bits for the radius and 28 for the angle.
        for k in 0..len {
            let low = (b[k] & 15) << 8 | (c[k] & 15) << 4 | d[k] & 15;
            x[k] = -2.0 * ln(uniform(u64::from(a[k]) << 12 | u64::from(low), 44));
        }
        for k in 0..len {
            let (sine, cosine) = sin_cos(uniform(u64::from(b[k] >> 6), 26) - 0.5);
            let radius = if b[k] & 32 == 0 { x[k].sqrt() } else { -x[k].sqrt() };
            (x[k], y[k]) = if b[k] & 16 == 0 {
                (radius * sine, radius * cosine)
            } else {
                (radius * cosine, radius * sine)
            };
        }
        for k in 0..len {
            let (x, x_accepted) =
                shapes[0].propose::<EXACT>(x[k], uniform(u64::from(c[k] >> 4), 28));
            let (y, y_accepted) =
                shapes[1].propose::<EXACT>(y[k], uniform(u64::from(d[k] >> 4), 28));
            odds[k] = if x_accepted & y_accepted { y / x } else { -1.0 };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAWS: [(f64, f64); 7] = [
        (2.0, 498.0),
        (0.01, 2.5),
        (0.3, 0.2),
        (1e6, 0.01),
        (1e6, 1e12),
        (1e-12, 1e18),
        (1e18, 1e-12),
    ];

    #[test]
    fn every_simd_level_draws_the_same_bits() {
        let key = Key::new(5, Purpose::Theta);
        for (alpha, beta) in LAWS {
            let law = Beta::new(alpha, beta).unwrap();
            let expected = law.draw(20_001, 5, &()).unwrap();
            assert!(expected.values().iter().all(|theta| (0.0..=1.0).contains(theta)));
            for level in crate::simd::levels() {
                let mut theta = vec![0.0; 19_994];
                dispatch!(level, simd => fill(simd, &law, &key, 7, &mut theta));
                assert_eq!(theta, expected.values()[7..]);
            }
        }
    }

    #[test]
    fn the_last_node_can_be_drawn() {
        let (law, key) = (Beta::new(0.5, 2.0).unwrap(), Key::new(1, Purpose::Theta));
        let (mut all, mut last) = ([0.0; 9], [0.0]);
        dispatch!(Level::new(), simd => fill(simd, &law, &key, u32::MAX - 9, &mut all));
        dispatch!(Level::new(), simd => fill(simd, &law, &key, u32::MAX - 1, &mut last));
        assert_eq!(all[8], last[0]);
    }

    #[test]
    fn the_quadrature_has_the_first_two_moments() {
        for (alpha, beta) in &LAWS[..5] {
            let law = Beta::new(*alpha, *beta).unwrap();
            let moment =
                |k| law.quadrature().map(|(mass, theta)| mass * theta.powi(k)).sum::<f64>();
            let second = law.mean() * (alpha + 1.0) / (alpha + beta + 1.0);
            assert!((moment(1) / law.mean() - 1.0).abs() < 1e-6, "{law:?}");
            assert!((moment(2) / second - 1.0).abs() < 1e-6, "{law:?}");
        }
    }
}
