//! One face for the two kinds of model: those with a plan, and generators.

use std::ops::Range;

use hgm_core::sink::{Degrees, Discard};
use hgm_core::{Error, Expectation, Forecast, Model, Monitor, Plan, Result, Shard, Sink};
use hgm_cpu::Cpu;
use hgm_cpu::generators::{Draw, Generator};

use crate::{Backend, Engine, Need};

/// A model of either kind.
#[derive(Clone, Copy)]
pub enum AnyModel<'a> {
    /// One that has a [`Plan`], which every backend can sample.
    Planned(&'a dyn Model),
    /// One that samples itself on the CPU.
    Generated(&'a dyn Generator),
}

/// Every [`Model`] and every [`Generator`]. The compiler infers `Kind`.
pub trait AsModel<Kind: ?Sized> {
    /// The model, whichever its kind.
    fn as_model(&self) -> AnyModel<'_>;
}

impl<M: Model> AsModel<dyn Model> for M {
    fn as_model(&self) -> AnyModel<'_> {
        AnyModel::Planned(self)
    }
}

impl AsModel<dyn Model> for dyn Model + '_ {
    fn as_model(&self) -> AnyModel<'_> {
        AnyModel::Planned(self)
    }
}

impl<G: Generator> AsModel<dyn Generator> for G {
    fn as_model(&self) -> AnyModel<'_> {
        AnyModel::Generated(self)
    }
}

impl AsModel<dyn Generator> for dyn Generator + '_ {
    fn as_model(&self) -> AnyModel<'_> {
        AnyModel::Generated(self)
    }
}

impl<'a> AnyModel<'a> {
    /// The number of nodes.
    pub fn nodes(self) -> u32 {
        match self {
            Self::Planned(model) => model.nodes(),
            Self::Generated(model) => model.nodes(),
        }
    }

    /// The expected number of edges, over all that the model draws.
    pub fn expected_edges(self) -> f64 {
        match self {
            Self::Planned(model) => model.expected_edges(),
            Self::Generated(model) => model.expected_edges(),
        }
    }

    /// What a graph will look like.
    pub fn forecast(self) -> Forecast {
        match self {
            Self::Planned(model) => model.forecast(),
            Self::Generated(model) => {
                let edges = model.expected_edges();
                let mean_degree = 2.0 * edges / f64::from(model.nodes().max(1));
                Forecast { edges, mean_degree, largest_degree: model.largest_degree() }
            }
        }
    }

    /// About the bytes that sampling takes, apart from the sink's.
    pub(crate) fn memory(self) -> f64 {
        match self {
            Self::Planned(model) => {
                // A block model may have a second set of weights and tables.
                crate::plan_memory(model.nodes())
                    * if model.block_sizes().is_some() { 2.0 } else { 1.0 }
            }
            Self::Generated(model) => model.memory(),
        }
    }

    /// The name of each value that a node has.
    pub(crate) fn latent_names(self) -> Vec<String> {
        match self {
            Self::Planned(model) if model.has_outside_weights() => {
                vec!["inside".to_owned(), "outside".to_owned()]
            }
            Self::Planned(_) => vec!["theta".to_owned()],
            Self::Generated(model) => model.latent_names(),
        }
    }

    pub(crate) fn has_labels(self) -> bool {
        match self {
            Self::Planned(model) => model.block_sizes().is_some(),
            Self::Generated(model) => model.has_labels(),
        }
    }

    /// An error if the model can't give `shard` on `backend`.
    pub(crate) fn check(self, backend: Backend, shard: Shard) -> Result<()> {
        match self {
            Self::Generated(model) if backend == Backend::Gpu => {
                let expected = format!("cpu or auto: {} runs only on the CPU", model.name());
                Err(Error::parameter("backend", "gpu", expected))
            }
            Self::Generated(model) if shard.count() > 1 && !model.can_shard() => {
                let expected = format!("left out: in {}, edges depend on each other", model.name());
                Err(Error::parameter("shard", shard, expected))
            }
            _ => Ok(()),
        }
    }

    /// Draws what all rows depend on, and opens the backend.
    pub(crate) fn draw(
        self,
        (seed, backend, shard): (u64, Backend, Shard),
        need: Need,
        monitor: &'a dyn Monitor,
    ) -> Result<Drawn<'a>> {
        let (rows, engine, kind) = match self {
            Self::Planned(model) => {
                let plan = model.plan(seed, monitor)?;
                let rows = plan.shard_rows(shard);
                let engine = backend.open(&plan, rows.clone(), need)?;
                (rows, engine, Kind::Planned(model, Box::new(plan)))
            }
            Self::Generated(model) => {
                let draw = model.draw(seed, monitor)?;
                (draw.rows(shard), Engine::Cpu(Cpu::new()), Kind::Generated(model, draw))
            }
        };
        Ok(Drawn { shard, rows, engine, kind, monitor })
    }
}

/// One shard of one graph, whose rows are sampled anew each time that they are wanted.
pub struct Drawn<'a> {
    shard: Shard,
    pub rows: Range<u32>,
    pub engine: Engine,
    kind: Kind<'a>,
    pub monitor: &'a dyn Monitor,
}

enum Kind<'a> {
    Planned(&'a dyn Model, Box<Plan>),
    Generated(&'a dyn Generator, Box<dyn Draw + 'a>),
}

impl Drawn<'_> {
    pub fn nodes(&self) -> u32 {
        match &self.kind {
            Kind::Planned(_, plan) => plan.nodes(),
            Kind::Generated(model, _) => model.nodes(),
        }
    }

    /// About the edges of the rows.
    pub fn edges(&self) -> f64 {
        match &self.kind {
            Kind::Planned(_, plan) => plan.work(&self.rows).edges,
            Kind::Generated(model, _) => model.expected_edges() / f64::from(self.shard.count()),
        }
    }

    pub fn send(&self, sink: &dyn Sink) -> Result<u64> {
        match &self.kind {
            Kind::Planned(_, plan) => {
                self.monitor.begin(self.edges());
                self.engine.sampler().sample(plan, self.rows.clone(), sink, self.monitor)
            }
            Kind::Generated(_, draw) => draw.send(self.shard, sink, self.monitor),
        }
    }

    pub fn count(&self) -> Result<u64> {
        let Kind::Planned(_, plan) = &self.kind else { return self.send(&Discard) };
        self.monitor.begin(self.edges());
        self.engine.sampler().count(plan, self.rows.clone(), self.monitor)
    }

    pub fn degrees(&self) -> Result<Vec<u32>> {
        if let Kind::Planned(_, plan) = &self.kind {
            self.monitor.begin(self.edges());
            return self.engine.sampler().degrees(plan, self.monitor);
        }
        let sink = Degrees::new(self.nodes())?;
        self.send(&sink)?;
        Ok(sink.finish())
    }

    /// Node after node, the values that [`AnyModel::latent_names`] names.
    pub fn latent(&self) -> Vec<f64> {
        match &self.kind {
            Kind::Planned(_, plan) => {
                let inside = plan.weights().values().iter().map(|&theta| f64::from(theta));
                let Some(outside) = plan.outside_weights() else { return inside.collect() };
                inside.zip(outside.values()).flat_map(|(own, &other)| [own, other.into()]).collect()
            }
            Kind::Generated(_, draw) => draw.latent(),
        }
    }

    pub fn labels(&self) -> Vec<u32> {
        match &self.kind {
            Kind::Planned(model, _) => (0..)
                .zip(model.block_sizes().unwrap_or_default())
                .flat_map(|(block, &size)| std::iter::repeat_n(block, size as usize))
                .collect(),
            Kind::Generated(_, draw) => draw.labels(),
        }
    }

    /// The law of the rows' edge count given θ, for a model with a plan.
    pub fn given_theta(&self) -> Option<Expectation> {
        let Kind::Planned(_, plan) = &self.kind else { return None };
        Some(plan.expectation_in(self.rows.clone()))
    }
}
