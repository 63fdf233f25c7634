//! Fits of any parametric law, and their ranking.

use hgm_core::law::{Family, Law, Shape};
use hgm_core::theory::Z_95;
use hgm_core::{Error, Hierarchical, Model, Monitor, Result};
use rayon::prelude::*;

use crate::coordinates::Candidates;
use crate::newton::STEP;
use crate::{Degrees, Failure, Fit};

/// One fitted parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    /// Its name, as in [`Law::parameters`].
    pub name: &'static str,
    /// Its estimate.
    pub value: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
}

impl Fit {
    /// Fits the degree likelihood of any [`Family::PARAMETRIC`] law. A Pareto law may be cut off
    /// at a known `max_degree`. [`parameters`](Self::parameters) gives the estimates.
    ///
    /// ```
    /// use hgm_core::law::{Family, Shape};
    /// use hgm_core::{Hierarchical, Model, Sampler};
    /// use hgm_infer::{Degrees, Fit};
    ///
    /// let law = Shape::Pareto { exponent: 2.5, max_degree: None }.with_mean_degree(50_000, 10.0)?;
    /// let degrees = hgm_cpu::Cpu::new().degrees(&Hierarchical::with_law(50_000, law).plan(1, &())?, &())?;
    /// let fit = Fit::of_family(Degrees::new(degrees.into_iter().collect(), true)?, Family::Pareto, None, &())?;
    /// assert!((fit.parameters()?.unwrap()[0].value - 2.5).abs() < 0.05);
    /// # Ok::<(), hgm_core::Error>(())
    /// ```
    pub fn of_family(
        degrees: Degrees,
        family: Family,
        max_degree: Option<f64>,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        if !Family::PARAMETRIC.contains(&family) {
            return Err(Error::parameter(
                "latent",
                family,
                "beta, uniform, gamma, log-normal or pareto",
            ));
        }
        if let Some(degree) = max_degree {
            let (mean, others) =
                (degrees.counts().mean(), f64::from(degrees.counts().nodes()) - 1.0);
            if family != Family::Pareto {
                return Err(Error::parameter(
                    "max_degree",
                    degree,
                    "left out for any law but pareto",
                ));
            } else if !(degree > mean && degree < others) {
                let expected = format!("above the mean degree, {mean:.2}, and below {others}");
                return Err(Error::parameter("max_degree", degree, expected));
            }
        }
        Self::among(degrees, Candidates { family, max_degree, is_even: false }, monitor)
    }

    /// Fits the Erdős–Rényi model, whose p is then [`density`](Self::density).
    pub fn erdos_renyi(degrees: Degrees) -> Result<Self> {
        Self::among(degrees, Candidates { is_even: true, ..Candidates::default() }, &())
    }

    /// Fits every parametric law, and puts the likeliest first. Each has two parameters, so this
    /// is also their order by AIC.
    pub fn ranked(
        degrees: &Degrees,
        max_degree: Option<f64>,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Self>> {
        let fit = |family| {
            Self::of_family(
                degrees.clone(),
                family,
                max_degree.filter(|_| family == Family::Pareto),
                monitor,
            )
        };
        let mut fits: Vec<_> =
            Family::PARAMETRIC.into_par_iter().map(fit).collect::<Result<_>>()?;
        // Laws that reach the same limit keep their order.
        let loss = |fit: &Self| {
            fit.log_likelihood.map_or(i64::MAX, |value| (-100.0 * value).round() as i64)
        };
        fits.sort_by_key(loss);
        Ok(fits)
    }

    /// The kind of law that was fitted.
    pub fn family(&self) -> Family {
        self.candidates.family
    }

    /// The law's two parameters, or why the likelihood has no estimate.
    pub fn parameters(&self) -> Result<Result<[Parameter; 2], Failure>> {
        let (at, covariance) = match (self.peak, self.at) {
            (Ok(covariance), Some(at)) => (at, covariance),
            (peak, _) => return Ok(Err(peak.err().unwrap_or(Failure::Empty))),
        };
        let values = |at| Ok::<_, Error>(self.candidates.law(at, self.nodes)?.parameters());
        // The scale on which each estimate is nearly normal, and the way back.
        let scales = |name| -> [fn(f64) -> f64; 2] {
            match name {
                "low" => [|low| low, |low| low.max(0.0)],
                "exponent" => [|exponent| (exponent - 1.0).ln(), |log| 1.0 + log.exp()],
                _ => [f64::ln, f64::exp],
            }
        };
        let (here, inside) = (values(at)?, self.clear_of_boundary(at));
        let parameter = |index: usize| {
            let ((name, value), mut slopes) = (here[index], [0.0; 2]);
            let [there, back] = scales(name);
            for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
                let mut near = inside;
                near[axis] += sign * STEP;
                slopes[axis] += sign * there(values(near)?[index].1) / (2.0 * STEP);
            }
            let spread = crate::newton::times(covariance, slopes);
            let error = (spread[0] * slopes[0] + spread[1] * slopes[1]).max(0.0).sqrt();
            let interval = [-Z_95, Z_95].map(|z| back(there(value) + z * error));
            Ok::<_, Error>(Parameter { name, value, interval })
        };
        Ok(Ok([parameter(0)?, parameter(1)?]))
    }

    /// The fitted model, or the nearest to its limit.
    pub fn model(&self) -> Result<Hierarchical> {
        let (fit, at) = self.usable("the network")?;
        Ok(Hierarchical::with_law(fit.nodes, fit.candidates.law(at, fit.nodes)?))
    }

    /// The law of the fitted shape that gives `nodes` nodes the network's mean degree.
    ///
    /// The fitted law itself can give many more edges, through hubs that the network lacks.
    pub fn resized(&self, nodes: u32) -> Result<Law> {
        let model = self.model()?;
        let mean_degree = 2.0 * self.degrees.counts().edges() / f64::from(model.nodes());
        let mean = (mean_degree / (f64::from(nodes) - 1.0)).sqrt();
        let shape = match model.law() {
            // Degrees are as uneven as the variance over the squared mean says.
            Law::Beta(law) => {
                let unevenness = law.variance() / (law.mean() * law.mean());
                Shape::Beta { alpha: ((1.0 - mean) / unevenness - mean).max(1e-3) }
            }
            Law::Uniform(law) => {
                Shape::Uniform { low: mean.min(1.0) * law.low() / law.low().midpoint(law.high()) }
            }
            Law::Gamma(law) => Shape::Gamma { shape: law.shape() },
            Law::LogNormal(law) => Shape::LogNormal { sigma: law.sigma() },
            Law::Pareto(law) => {
                Shape::Pareto { exponent: law.exponent(), max_degree: self.candidates.max_degree }
            }
            other => return Ok(other.clone()),
        };
        shape.with_mean_degree(nodes, mean_degree)
    }
}
