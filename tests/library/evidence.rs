//! Compares counts with theory at a stated false-alarm rate.

/// The chance that a correct sampler fails any one call of [`Evidence::verdict`].
pub const FALSE_ALARM: f64 = 1e-6;

/// Many comparisons, judged together by the union bound. Each tail bound is rigorous.
#[derive(Default)]
pub struct Evidence {
    comparisons: f64,
    /// The most surprising so far: its tail is at most twice e to the minus this.
    worst: (f64, String),
}

impl Evidence {
    /// `count` successes in independent trials of chance `p` on average, by Chernoff's bound.
    pub fn binomial(&mut self, count: u64, trials: u64, p: f64, what: impl FnOnce() -> String) {
        let (count, trials) = (count as f64, trials as f64);
        let term = |seen: f64, expected: f64| {
            if seen == 0.0 { 0.0 } else { seen * (seen / expected).ln() }
        };
        let surprise = term(count, trials * p) + term(trials - count, trials * (1.0 - p));
        self.add(surprise, || format!("{}: {count} against {}", what(), trials * p));
    }

    /// A sum of independent terms that each lie in 0..=`step`, by Bernstein's bound.
    pub fn sum(&mut self, sum: u64, mean: f64, variance: f64, step: f64, what: &str) {
        let miss = (sum as f64 - mean).abs();
        let surprise =
            if miss == 0.0 { 0.0 } else { miss * miss / 2.0 / (variance + step * miss / 3.0) };
        self.add(surprise, || format!("{what}: {sum} against {mean} ± {}", variance.sqrt()));
    }

    fn add(&mut self, surprise: f64, describe: impl FnOnce() -> String) {
        assert!(!surprise.is_nan(), "{}", describe());
        self.comparisons += 1.0;
        if surprise > self.worst.0 {
            self.worst = (surprise, describe());
        }
    }

    /// The comparison that theory can't explain, if there is one.
    pub fn verdict(self) -> Result<(), String> {
        assert!(self.comparisons > 0.0);
        if self.worst.0 > (2.0 * self.comparisons / FALSE_ALARM).ln() {
            Err(self.worst.1)
        } else {
            Ok(())
        }
    }
}
