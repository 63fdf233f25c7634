//! The plan: the tables that every backend reads, built once on the host.
//!
//! Row i holds the neighbours j < i. It is a few *segments*, each a range of a [`Table`] of column
//! weights with a scale, and each for one of two kernels. Segments are not stored: a [`Layout`]
//! works them out for the rows in hand, which keeps the plan near 10 bytes a node.

mod blocks;
mod layout;
mod parts;
mod schedule;
mod segment;
mod table;

use std::ops::Range;

use rayon::prelude::*;

pub use blocks::{Block, Run};
pub use layout::Layout;
pub use segment::{DenseSegment, SparseSegment};
pub use table::{AxisWord, Table};

use crate::stream::{DUST_PER_MEAN, STRIP_ROWS};
use crate::{Monitor, Result, Weights};
use parts::Kernel;

/// One graph, not yet sampled: the weights, the seed and the tables.
#[derive(Debug)]
pub struct Plan {
    seed: u64,
    weights: Weights,
    blocks: Vec<Block>,
    /// The first node of each block, then the node count.
    bounds: Vec<u32>,
    /// The whole table, then the bands if any row needs them.
    tables: Vec<Table>,
    /// What the rows before each strip cost, then what all do.
    before: Vec<Work>,
}

/// The work in some rows.
#[derive(Clone, Copy, Debug, Default)]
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
        let runs = vec![Run { blocks: 0..1, factor: 1.0 }];
        let block = Block { nodes: weights.values().len() as u32, runs };
        Self::with_blocks(weights, vec![block], seed, monitor)
    }

    /// The plan for pair probabilities min(1, θᵢθⱼ × factor), where the factor depends on the
    /// blocks of consecutive nodes that i and j are in.
    pub fn with_blocks(
        weights: Weights,
        blocks: Vec<Block>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let bounds = blocks::bounds(&blocks, weights.values().len())?;
        let tables = vec![Table::whole(&weights, &bounds)];
        let mut plan = Self { seed, weights, blocks, bounds, tables, before: Vec::new() };
        let mut strips = plan.survey(monitor)?;
        if strips.iter().any(|strip| strip.needs_bands) {
            // A clipped hub could find a band of very unequal weights neither sparse nor dense.
            let factors = plan.blocks.iter().flat_map(|block| &block.runs).map(|run| run.factor);
            let can_clip = plan.weights.bound.powi(2) * factors.fold(0.0, f64::max) > 1.0;
            let dust = if can_clip { 0.0 } else { plan.weights.typical * DUST_PER_MEAN };
            plan.tables.extend(Table::bands(plan.weights.values(), dust, &plan.bounds)?);
            strips = plan.survey(monitor)?;
        }

        let mut total = Work::default();
        plan.before.push(total);
        plan.before.extend(strips.iter().map(|strip| {
            total = total.plus(1.0, strip.work);
            total
        }));
        let used = |kernel: Kernel| {
            strips.iter().fold(0, |all, strip| all | strip.tables[kernel as usize])
        };
        let (sparse, dense) = (used(Kernel::Sparse), used(Kernel::Dense));
        for (index, table) in plan.tables.iter_mut().enumerate() {
            monitor.check()?;
            if sparse >> index & 1 == 1 {
                table.build_axis()?;
            }
            if dense >> index & 1 == 1 {
                table.build_coarse()?;
            }
        }
        Ok(plan)
    }

    /// Finds what each strip costs and which tables it reads.
    fn survey(&self, monitor: &dyn Monitor) -> Result<Vec<Survey>> {
        let strips = (0..self.nodes().div_ceil(STRIP_ROWS)).into_par_iter().with_min_len(64);
        let surveys = strips.map(|strip| {
            let mut survey = Survey::default();
            survey.needs_bands = !self.for_each_part(
                strip,
                self.nodes(),
                #[inline(always)]
                |part| {
                    survey.tables[part.kernel as usize] |= 1 << part.table;
                    survey.work.edges += part.edges;
                    match part.kernel {
                        Kernel::Sparse => survey.work.sparse_edges += part.edges,
                        Kernel::Dense => {
                            survey.work.dense_pairs += f64::from(part.to.rank - part.from.rank)
                        }
                    }
                },
            );
            survey
        });
        let surveys = surveys.collect();
        monitor.check().map(|()| surveys)
    }

    /// The number of nodes.
    pub fn nodes(&self) -> u32 {
        self.weights.values().len() as u32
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
        &self.weights
    }

    /// The tables that segments refer to by index.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }
}

#[derive(Default)]
struct Survey {
    work: Work,
    /// For each kernel, a bit for each table. The range of `f32` has room for 85 bands.
    tables: [u128; 2],
    needs_bands: bool,
}
