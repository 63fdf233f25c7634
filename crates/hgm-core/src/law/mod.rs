//! Latent laws: what each node draws its θ from.

mod atoms;
mod beta;
mod empirical;
mod family;
mod gamma;
mod grid;
mod log_normal;
mod pareto;
mod spelling;
mod uniform;
mod variates;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

pub use atoms::{Atoms, Chances};
pub use beta::Beta;
pub use empirical::Empirical;
pub use family::{Family, Shape};
pub use gamma::Gamma;
pub use grid::Point;
pub use log_normal::LogNormal;
pub use pareto::Pareto;
pub use uniform::Uniform;

use crate::rng::Key;
use crate::stream::Purpose;
use crate::{Monitor, Result, Weights, memory, simd};
use grid::Density;

/// A law of θ. All but Beta can exceed 1, and then products θᵢθⱼ are clipped at 1.
///
/// A law is written as its name and parameters, and reads back exactly:
///
/// ```
/// use hgm_core::law::{Law, Pareto};
///
/// let law: Law = "pareto:2.5,0.001".parse()?;
/// assert_eq!(law, Pareto::new(2.5, 0.001, None)?.into());
/// assert!(law.draw(100, 1, &())?.values().iter().all(|&theta| theta >= 0.001));
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Law {
    Beta(Beta),
    Uniform(Uniform),
    Gamma(Gamma),
    LogNormal(LogNormal),
    Pareto(Pareto),
    Empirical(Empirical),
}

macro_rules! from_each {
    ($($law:ident)*) => {$(
        impl From<$law> for Law {
            fn from(law: $law) -> Self {
                Self::$law(law)
            }
        }
    )*};
}
from_each!(Beta Uniform Gamma LogNormal Pareto Empirical);

impl Law {
    /// Draws θ for `nodes` nodes. Node i's draw depends only on the seed and i, and has the same
    /// bits on every platform.
    pub fn draw(&self, nodes: u32, seed: u64, monitor: &dyn Monitor) -> Result<Weights> {
        Self::draw_in_turn([(self, nodes)], Key::new(seed, Purpose::Theta), monitor)
    }

    /// Draws θ for consecutive groups of nodes, each with its law and size.
    pub(crate) fn draw_in_turn<'a>(
        groups: impl IntoIterator<Item = (&'a Self, u32)> + Clone,
        key: Key,
        monitor: &dyn Monitor,
    ) -> Result<Weights> {
        const CHUNK: usize = 1 << 12;
        let nodes: u32 = groups.clone().into_iter().map(|group| group.1).sum();
        let (level, mut theta) = (simd::best(), memory::zeroed(nodes as usize)?);
        let chunks = groups.clone().into_iter().flat_map(|(law, size)| {
            let size = size as usize;
            (0..size).step_by(CHUNK).map(move |done| (law, CHUNK.min(size - done)))
        });
        let (laws, sizes): (Vec<_>, Vec<_>) = chunks.unzip();
        let at_least = CHUNK * laws.len() / theta.len().max(1);
        let chunks = memory::split(&mut theta, sizes).into_par_iter().zip(laws);
        chunks.with_min_len(at_least).try_for_each(|((first, chunk), law)| {
            dispatch!(level, simd => fill(simd, law, &key, first as u32, chunk));
            monitor.check()
        })?;
        let (mut typical, mut bound) = (0.0, 0f64);
        for (law, size) in groups {
            let [own, largest] = law.typical_and_bound();
            typical += own * if size == nodes { 1.0 } else { f64::from(size) / f64::from(nodes) };
            bound = bound.max(variates::stored(largest).into());
        }
        Ok(Weights::from_law(theta, typical, bound))
    }

    /// A mean that rare hubs do not decide, and an upper bound.
    fn typical_and_bound(&self) -> [f64; 2] {
        match self {
            Self::Beta(law) => [law.mean(), 1.0],
            Self::Uniform(law) => [law.low().midpoint(law.high()), law.high()],
            Self::Gamma(law) => [law.shape() * law.scale(), law.bound()],
            Self::LogNormal(law) => [law.mean(), law.bound()],
            Self::Pareto(law) => [law.typical(), law.high().unwrap_or(f64::INFINITY)],
            Self::Empirical(law) => [law.mean(), law.largest()],
        }
    }

    /// Points that stand for the law in integrals, in increasing order.
    ///
    /// Where the law has a density they reach at least to θ = `reach`, if it does, and are packed
    /// closely wherever `is_coarse` says so of two values of θ.
    pub fn points(&self, reach: f64, is_coarse: impl Fn(f64, f64) -> bool) -> Vec<Point> {
        let density: &dyn Density = match self {
            Self::Beta(law) => return law.points(1),
            Self::Empirical(law) => return law.atoms().map(Point::new).collect(),
            Self::Uniform(law) => law,
            Self::Gamma(law) => law,
            Self::LogNormal(law) => law,
            Self::Pareto(law) => law,
        };
        grid::points(density, reach, &is_coarse)
    }

    /// The law as masses on about a thousand values. Means of smooth functions are right to about
    /// 10⁻¹⁰, and of clipped products to 10⁻⁴.
    pub fn atoms(&self) -> Atoms {
        let points = self.points(0.0, |_, _| false);
        Atoms::new(points.iter().map(|point| (libm::exp(point.ln_mass), point.theta)).collect())
    }

    /// The chance that two nodes are joined: the mean of min(1, θθ′).
    pub fn density(&self) -> f64 {
        if let Self::Beta(law) = self {
            return law.mean() * law.mean();
        }
        let atoms = self.atoms();
        atoms.with(&atoms, 1.0).sum
    }
}

#[simd]
fn fill<S: Simd>(_: S, law: &Law, key: &Key, first: u32, theta: &mut [f32]) {
    match law {
        Law::Beta(law) => law.fill(key, first, theta),
        Law::Uniform(law) => law.fill(key, first, theta),
        Law::Gamma(law) => law.fill(key, first, theta),
        Law::LogNormal(law) => law.fill(key, first, theta),
        Law::Pareto(law) => law.fill(key, first, theta),
        Law::Empirical(law) => law.fill(key, first, theta),
    }
}

/// The values that a law's scale may take.
const SCALES: std::ops::RangeInclusive<f64> = 1e-25..=1e20;

#[cfg(test)]
mod tests {
    use super::*;

    const LAWS: [&str; 15] = [
        "beta:2,498",
        "beta:0.01,2.5",
        "beta:0.3,0.2",
        "beta:1e6,0.01",
        "beta:1e6,1e12",
        "beta:1e-12,1e18",
        "beta:1e18,1e-12",
        "uniform:0.1,3",
        "gamma:0.01,2",
        "gamma:1e12,1e-15",
        "log-normal:5,1e20",
        "log-normal:0.5,0.01",
        "pareto:1.01,1e-3",
        "pareto:2.5,1e-3,0.01",
        "empirical:0.5,0,0.25,0.1,0.25,7",
    ];

    #[test]
    fn every_simd_level_draws_the_same_bits_within_the_bound() {
        let key = Key::new(5, Purpose::Theta);
        for law in LAWS.map(|law| law.parse::<Law>().unwrap()) {
            let expected = law.draw(20_001, 5, &()).unwrap();
            let range = 0.0..=expected.bound as f32;
            assert!(expected.values().iter().all(|theta| range.contains(theta)), "{law}");
            for level in crate::simd::levels() {
                let mut theta = vec![0.0; 19_994];
                dispatch!(level, simd => fill(simd, &law, &key, 7, &mut theta));
                assert_eq!(theta, expected.values()[7..], "{law}");
            }
        }
    }

    #[test]
    fn the_last_node_can_be_drawn() {
        let key = Key::new(1, Purpose::Theta);
        for law in LAWS.map(|law| law.parse::<Law>().unwrap()) {
            let (mut all, mut last) = ([0.0; 9], [0.0]);
            dispatch!(simd::best(), simd => fill(simd, &law, &key, u32::MAX - 9, &mut all));
            dispatch!(simd::best(), simd => fill(simd, &law, &key, u32::MAX - 1, &mut last));
            assert_eq!(all[8], last[0]);
        }
    }

    #[test]
    fn atoms_have_the_laws_moments() {
        let cases = [
            ("uniform:0,2", [1.0, 4.0 / 3.0]),
            ("uniform:1,2", [1.5, 7.0 / 3.0]),
            ("gamma:0.01,2", [0.02, 0.0404]),
            ("gamma:1e9,1e-9", [1.0, 1.0 + 1e-9]),
            ("log-normal:2,1", [2f64.exp(), 8f64.exp()]),
            ("pareto:5,3", [4.0, 18.0]),
            ("pareto:2,1,4", [4f64.ln() / 0.75, 4.0]),
        ];
        for (law, moments) in cases {
            let atoms = law.parse::<Law>().unwrap().atoms();
            for (power, moment) in (1..).zip(moments) {
                let ours: f64 = atoms.iter().map(|(mass, theta)| mass * theta.powi(power)).sum();
                assert!((ours / moment - 1.0).abs() < 1e-10, "{law}: {ours} against {moment}");
            }
        }
    }

    #[test]
    fn clipped_densities_match_their_closed_forms() {
        // The logarithm of a product of two Pareto variates is a gamma variate of shape 2.
        for (exponent, scale) in [(1.5, 1e-5), (2.1, 4e-4), (2.5, 0.1), (3.5, 0.8f64)] {
            let (rate, reach): (f64, f64) = (exponent - 1.0, -2.0 * scale.ln());
            let (slope, tail) = (rate - 1.0, (-rate * reach).exp() * (1.0 + rate * reach));
            let body = 1.0 - (-slope * reach).exp() * (1.0 + slope * reach);
            let exact = (scale * rate / slope).powi(2) * body + tail;
            let ours = Law::from(Pareto::new(exponent, scale, None).unwrap()).density();
            assert!((ours / exact - 1.0).abs() < 1e-4, "{exponent}: {ours} against {exact}");
        }
        let ours = Law::from(Uniform::new(0.0, 2.0).unwrap()).density();
        assert!((ours / (1.0 - (0.75 + 2f64.ln()) / 4.0) - 1.0).abs() < 1e-4, "{ours}");
    }
}
