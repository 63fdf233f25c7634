//! The plan: the tables that every backend reads, built once on the host.
//!
//! Row i holds the neighbours j < i. It is a few *segments*, each a range of a [`Table`] of column
//! weights with a scale, and each for one of two kernels. Segments are not stored: a [`Layout`]
//! works them out for the rows in hand, which keeps the plan near 11 bytes a node.

mod bands;
mod layout;
mod parts;
mod runs;
mod schedule;
mod segment;
mod survey;
mod table;
mod thinning;

use std::ops::Range;

use rayon::prelude::*;

pub use layout::Layout;
pub use segment::{DenseSegment, SparseSegment};
pub use table::{AxisWord, Table};
pub(crate) use thinning::{DROPPED, Thinner};

use crate::law::{Empirical, Law};
use crate::stream::STRIP_ROWS;
use crate::{Blocks, Error, Expectation, Model, Monitor, Result, Rule, Weights, memory};
use runs::Run;
use survey::Stop;

/// The most tables that a plan has: for each of two sets of weights, the whole, the body and 85 bands.
pub const MAX_TABLES: usize = 174;

/// One graph, not yet sampled: the weights, the seed and the tables.
#[derive(Debug)]
pub struct Plan {
    seed: u64,
    /// θ, then any second set of weights: those between blocks, or ones for the P of a sum.
    layers: Vec<Weights>,
    blocks: Blocks,
    rule: Rule<()>,
    /// Each block's runs, in order of layer and then of block.
    runs: Vec<Vec<Run>>,
    has_envelopes: bool,
    /// Each layer's whole table, then the bands of those layers whose rows need them.
    tables: Vec<Table>,
    /// Each layer's bands, by index.
    bands: [Range<usize>; 2],
    /// If a layer has a body, which then follows its bands, the first band that is not in it.
    beyond_body: [Option<usize>; 2],
    /// What the rows before each strip cost, then what all do.
    before: Vec<Work>,
}

/// The work in some rows.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
pub struct Work {
    /// About the expected number of edges. Clipped pairs can make it an overestimate.
    pub edges: f64,
    /// The part of `edges` that the sparse kernel draws.
    pub sparse_edges: f64,
    /// The pairs that the dense kernel tests.
    pub dense_pairs: f64,
}

impl Work {
    fn plus(self, times: f64, other: Self) -> Self {
        Self {
            edges: self.edges + times * other.edges,
            sparse_edges: self.sparse_edges + times * other.sparse_edges,
            dense_pairs: self.dense_pairs + times * other.dense_pairs,
        }
    }
}

impl Plan {
    /// The plan for pair probabilities min(1, θᵢθⱼ).
    pub fn new(weights: Weights, seed: u64, monitor: &dyn Monitor) -> Result<Self> {
        let blocks = Blocks::single(weights.nodes());
        Self::with_blocks(weights, blocks, Rule::Product, seed, monitor)
    }

    /// The plan for the pair probabilities that `rule` makes of θ and the blocks' matrix.
    pub fn with_blocks(
        weights: Weights,
        blocks: Blocks,
        rule: Rule<Weights>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let (rule, layers) = match rule {
            Rule::Product => (Rule::Product, vec![weights]),
            Rule::Regularised(outside) => (Rule::Regularised(()), vec![weights, outside]),
            Rule::Sum => {
                blocks.require_probabilities()?;
                let ones =
                    Law::from(Empirical::constant(1.0)?).draw(blocks.nodes(), seed, monitor)?;
                (Rule::Sum, vec![weights, ones])
            }
        };
        if let Some(weights) = layers.iter().find(|weights| weights.nodes() != blocks.nodes()) {
            let found = format!("{} nodes in all", blocks.nodes());
            return Err(Error::parameter(
                "sizes",
                found,
                format!("{}, one for each θ", weights.nodes()),
            ));
        }
        let runs = (0..blocks.sizes().len()).into_par_iter().with_min_len(64);
        let runs: Vec<_> =
            runs.map(|block| runs::of_block(&blocks, &rule, &layers, block)).collect();
        let whole = |(layer, weights)| Table::whole(weights, layer, blocks.bounds(), monitor);
        let mut plan = Self {
            seed,
            has_envelopes: runs.iter().flatten().any(|run| run.is_envelope),
            tables: layers.iter().enumerate().map(whole).collect::<Result<_>>()?,
            layers,
            blocks,
            rule,
            runs,
            bands: Default::default(),
            beyond_body: [None; 2],
            before: Vec::new(),
        };
        let mut before = memory::zeroed::<Work>(plan.nodes().div_ceil(STRIP_ROWS) as usize + 1)?;
        let reach = loop {
            match plan.survey(&mut before[1..], monitor) {
                Ok(reach) => break reach,
                Err(Stop::Bands(layer)) => plan.build_bands(layer, monitor)?,
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
            }
        };
        (1..before.len())
            .for_each(|strip| before[strip] = before[strip - 1].plus(1.0, before[strip]));
        plan.before = before;
        for (table, reach) in plan.tables.iter_mut().zip(reach) {
            table.build_axis(reach.slots, monitor)?;
            if reach.is_dense {
                table.build_coarse(monitor)?;
            }
        }
        Ok(plan)
    }

    /// The number of nodes.
    pub fn nodes(&self) -> u32 {
        self.blocks.nodes()
    }

    /// All rows.
    pub fn rows(&self) -> Range<u32> {
        0..self.nodes()
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// θ.
    pub fn weights(&self) -> &Weights {
        &self.layers[0]
    }

    /// The weights between blocks, if they differ from θ.
    pub fn outside_weights(&self) -> Option<&Weights> {
        (self.rule == Rule::Regularised(())).then(|| &self.layers[1])
    }

    /// The law of the number of edges in `rows`, given θ.
    pub fn expectation_in(&self, rows: Range<u32>) -> Expectation {
        let outside = self.outside_weights().unwrap_or(self.weights());
        Expectation::of([self.weights(), outside], &self.blocks, &self.rule, rows)
    }

    /// The tables that segments refer to by index.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }
}
