//! How well Markov chains have mixed.

use crate::dot;

/// What the draws of one quantity say of it, and of themselves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Diagnostics {
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
    /// How many independent draws would give as good a mean.
    pub effective_size: f64,
    /// Split R-hat: how much wider all draws spread than those of half a chain do. It is near 1
    /// if the chains agree.
    pub r_hat: f64,
}

impl Diagnostics {
    /// From chains of at least four draws each. Autocorrelations are summed in pairs, while those
    /// are positive, with each held below the one before (Geyer's initial monotone sequence).
    pub fn of(chains: &[Vec<f64>]) -> Self {
        let len = chains.iter().map(Vec::len).min().unwrap_or(0) / 2;
        let halves = chains.iter().flat_map(|chain| chain.rchunks_exact(len).take(2));
        let means: Vec<_> =
            halves.clone().map(|half| half.iter().sum::<f64>() / len as f64).collect();
        let centre = |(half, mean): (&[f64], &f64)| half.iter().map(|value| value - mean).collect();
        let halves: Vec<Vec<f64>> = halves.zip(&means).map(centre).collect();
        let (count, parts) = ((len * halves.len()) as f64, halves.len() as f64);
        let covariance = |lag: usize| {
            let products = |half: &Vec<f64>| dot(half, &half[lag..]);
            halves.iter().map(products).sum::<f64>() / count
        };

        let mean = means.iter().sum::<f64>() / parts;
        let between = means.iter().map(|one| (one - mean).powi(2)).sum::<f64>() / (parts - 1.0);
        let pooled = covariance(0) + between;
        // A statistic that never moves still gathers rounding errors.
        if pooled <= 1e-22 * mean * mean {
            return Self { mean, sd: 0.0, effective_size: count, r_hat: 1.0 };
        }
        let (mut sum, mut last) = (0.0, f64::INFINITY);
        for lag in (0..len - 1).step_by(2) {
            last = last.min((covariance(lag) + covariance(lag + 1) + 2.0 * between) / pooled);
            if last <= 0.0 {
                break;
            }
            sum += last;
        }
        Self {
            mean,
            sd: pooled.sqrt(),
            effective_size: count / (2.0 * sum - 1.0).max(1.0),
            r_hat: (pooled / covariance(0) * (1.0 - 1.0 / len as f64)).sqrt(),
        }
    }

    /// The least effective size among `all`, and the greatest R-hat.
    pub fn worst(all: &[Self]) -> (f64, f64) {
        let worse = |(size, r_hat): (f64, f64), one: &Self| {
            (size.min(one.effective_size), r_hat.max(one.r_hat))
        };
        all.iter().fold((f64::INFINITY, 0.0), worse)
    }

    /// The Monte Carlo standard error of the mean.
    pub fn error(&self) -> f64 {
        self.sd / self.effective_size.sqrt()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn an_autoregression_has_its_known_effective_size_and_a_shifted_chain_shows() {
        let chain = |index| {
            let (mut rng, mut value) = (hgm_core::rng::CounterRng::new(1, index), 0.0);
            let next = |_| {
                value = 0.8 * value + rng.random::<f64>() - 0.5;
                value
            };
            (0..18_000).map(next).collect::<Vec<f64>>()
        };
        let mut chains: Vec<_> = (0..4).map(chain).collect();
        // The size is 72,000 (1 − 0.8) / (1 + 0.8), and its estimate varies by about 4%.
        let mixed = Diagnostics::of(&chains);
        assert!((mixed.effective_size / 8000.0 - 1.0).abs() < 0.15 && mixed.r_hat < 1.005);
        chains[0].iter_mut().for_each(|value| *value += 1.0);
        let apart = Diagnostics::of(&chains);
        assert!(apart.effective_size < 30.0 && apart.r_hat > 1.3, "{apart:?}");
    }
}
