//! Walks all rows once, to find what they cost and which tables they read.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::parts::{Kernel, Parts};
use super::{Plan, Work};
use crate::{Monitor, simd};

/// The strips in one task.
const CHUNK: usize = 128;

/// How far the rows read one table.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    /// The slots that the sparse kernel reads.
    pub slots: u64,
    /// Whether the dense kernel reads it.
    pub is_dense: bool,
}

/// Why a survey ended early.
pub(super) enum Stop {
    /// This layer needs bands.
    Bands(usize),
    Cancelled,
}

impl Plan {
    /// Writes each strip's work to `strips`, and returns each table's reach.
    pub(super) fn survey(
        &self,
        strips: &mut [Work],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Reach>, Stop> {
        let blank = || vec![Reach::default(); self.tables.len()];
        let reaches = strips.par_chunks_mut(CHUNK).enumerate().map(|(chunk, strips)| {
            let (mut reach, mut parts) = (blank(), Parts::default());
            for (strip, work) in (chunk * CHUNK..).zip(strips) {
                *work = dispatch!(simd::best(), _ => self.survey_strip(strip as u32, &mut parts, &mut reach)).map_err(Stop::Bands)?;
            }
            if monitor.is_cancelled() { Err(Stop::Cancelled) } else { Ok(reach) }
        });
        reaches.try_reduce(blank, |mut all, more| {
            for (all, more) in all.iter_mut().zip(more) {
                *all = Reach {
                    slots: all.slots.max(more.slots),
                    is_dense: all.is_dense | more.is_dense,
                };
            }
            Ok(all)
        })
    }

    #[inline(always)]
    fn survey_strip(
        &self,
        strip: u32,
        parts: &mut Parts,
        reach: &mut [Reach],
    ) -> Result<Work, usize> {
        let mut work = Work::default();
        self.try_visit_parts(
            strip,
            self.nodes(),
            parts,
            #[inline(always)]
            |parts| {
                let reach = &mut reach[parts.table];
                if let Some(last) = parts.last(Kernel::Sparse) {
                    work.sparse_edges += parts.sum(Kernel::Sparse, 0, &parts.edges, 0.0);
                    reach.slots = reach.slots.max(parts.slots[last] as u64);
                }
                if parts.last(Kernel::Dense).is_some() {
                    work.edges += parts.sum(Kernel::Dense, 0, &parts.edges, 0.0);
                    work.dense_pairs +=
                        parts.sum(Kernel::Dense, 0, &parts.ranks, parts.from.rank.into());
                    reach.is_dense = true;
                }
            },
        )?;
        work.edges += work.sparse_edges;
        Ok(work)
    }
}
