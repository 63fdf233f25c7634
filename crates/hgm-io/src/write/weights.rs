//! Edge weights that depend on the seed and the pair alone.

use fearless_simd::dispatch;
use hgm_core::rng::Key;
use hgm_core::stream::Purpose;
use hgm_core::{Error, Result, Rows};

use crate::whole_number;

/// Whole numbers drawn uniformly from a range. An undirected edge has one weight, whichever way
/// round, and in whichever format or shard, it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeWeights {
    low: u32,
    high: u32,
    seed: u64,
}

impl EdgeWeights {
    /// Reads a law such as `uniform:1,255`, both ends included.
    pub fn parse(law: &str, seed: u64) -> Result<Self> {
        let bound = |text: &str| {
            whole_number(text.trim())
                .filter(|bound| (1..1 << 31).contains(bound))
                .map(|bound| bound as u32)
        };
        let bounds = law.strip_prefix("uniform:").and_then(|bounds| bounds.split_once(','));
        match bounds.and_then(|(low, high)| bound(low).zip(bound(high))) {
            Some((low, high)) if low <= high => Ok(Self { low, high, seed }),
            _ => Err(Error::parameter(
                "edge_weights",
                law,
                "uniform:A,B for whole numbers with 1 <= A <= B < 2^31",
            )),
        }
    }

    pub(super) fn high(self) -> u32 {
        self.high
    }

    pub(super) fn drawer(self, directed: bool) -> Drawer {
        Drawer { weights: self, key: Key::new(self.seed, Purpose::EdgeWeight), directed }
    }
}

/// The law, as [`EdgeWeights::parse`] reads it.
impl std::fmt::Display for EdgeWeights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "uniform:{},{}", self.low, self.high)
    }
}

pub struct Drawer {
    weights: EdgeWeights,
    key: Key,
    directed: bool,
}

impl Drawer {
    /// The weight of each entry of `rows`.
    pub fn draw(&self, rows: Rows<'_>) -> Vec<u32> {
        let Self { weights: EdgeWeights { low, high, .. }, key, directed } = *self;
        let mut weights = Vec::new();
        rows.fill_row_numbers(&mut weights);
        weights.truncate(rows.columns().len());
        dispatch!(hgm_core::simd::best(), _ => for (row, &column) in weights.iter_mut().zip(rows.columns()) {
            let (from, to) = if directed || *row > column { (*row, column) } else { (column, *row) };
            // The top 32 bits of 64 random bits times the number of choices.
            let ([upper, lower, ..], choices) = (key.block([from, to, 0, 0]), u64::from(high - low + 1));
            *row = low + ((u64::from(upper) * choices + ((u64::from(lower) * choices) >> 32)) >> 32) as u32;
        });
        weights
    }
}
