//! Blocks of consecutive nodes, and a number for each pair of blocks.

use std::ops::Range;
use std::sync::Arc;

use crate::{Error, Result, Symmetric};

/// The partition of a block model, and its matrix P.
///
/// ```
/// use hgm_core::Blocks;
///
/// let blocks = Blocks::new(vec![2, 3], vec![vec![0.5, 0.1], vec![0.1, 0.4]])?;
/// assert_eq!((blocks.nodes(), blocks.of(2), blocks.get(1, 0)), (5, 1, 0.1));
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Blocks {
    sizes: Arc<[u32]>,
    /// The first node of each block, then the node count.
    bounds: Arc<[u32]>,
    /// The block of every node that is a multiple of 2 to the power `guide_bits`, then the last.
    guide: Arc<[u32]>,
    guide_bits: u32,
    matrix: Matrix,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Matrix {
    Planted { within: f64, between: f64 },
    Full(Arc<Symmetric>),
}

/// The largest entry of P. Entries above 1 can multiply small θ.
pub(crate) const LARGEST_ENTRY: f64 = 1e100;

impl Blocks {
    /// Blocks of these sizes, with a symmetric matrix that has a row for each.
    pub fn new(sizes: Vec<u32>, probabilities: Vec<Vec<f64>>) -> Result<Self> {
        let matrix = Symmetric::new("probabilities", probabilities, 0.0..=LARGEST_ENTRY)?;
        if sizes.len() != matrix.size() {
            let expected =
                format!("{} numbers, one for each row of the probabilities", matrix.size());
            return Err(Error::parameter("sizes", format!("{} numbers", sizes.len()), expected));
        }
        Self::with(sizes, Matrix::Full(Arc::new(matrix)))
    }

    /// Blocks with one value on the diagonal of P, and another off it. P is never stored.
    pub fn planted(sizes: Vec<u32>, within: f64, between: f64) -> Result<Self> {
        for (name, value) in [("within", within), ("between", between)] {
            if !(0.0..=LARGEST_ENTRY).contains(&value) {
                return Err(Error::parameter(name, format!("{value:?}"), "from 0 to 1e100"));
            }
        }
        Self::with(sizes, Matrix::Planted { within, between })
    }

    /// The sizes of `blocks` blocks that share `nodes` nodes as evenly as they can.
    pub fn even_sizes(nodes: u32, blocks: u32) -> Result<Vec<u32>> {
        let most = nodes.clamp(1, 10_000_000);
        if !(1..=most).contains(&blocks) {
            return Err(Error::parameter("blocks", blocks, format!("from 1 to {most}")));
        }
        Ok((0..blocks).map(|block| nodes / blocks + u32::from(block < nodes % blocks)).collect())
    }

    pub(crate) fn single(nodes: u32) -> Self {
        let matrix = Matrix::Planted { within: 1.0, between: 0.0 };
        Self {
            sizes: [nodes].into(),
            bounds: [0, nodes].into(),
            guide: [0, 0].into(),
            guide_bits: 32,
            matrix,
        }
    }

    fn with(sizes: Vec<u32>, matrix: Matrix) -> Result<Self> {
        let total: u64 = sizes.iter().map(|&size| u64::from(size)).sum();
        if sizes.is_empty() || total > u32::MAX.into() {
            let expected = format!("at least one block, and at most {} nodes", u32::MAX);
            let found = format!("{} blocks of {total} nodes in all", sizes.len());
            return Err(Error::parameter("sizes", found, expected));
        }
        let ends = sizes.iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        });
        let bounds: Arc<[u32]> = [0].into_iter().chain(ends).collect();
        let (guide_bits, mut block) = ((total / sizes.len() as u64).max(1).ilog2(), 0);
        let guide = (0..=(total >> guide_bits) + 1).map(|step| {
            while block + 1 < sizes.len() && u64::from(bounds[block + 1]) <= step << guide_bits {
                block += 1;
            }
            block as u32
        });
        Ok(Self { guide: guide.collect(), guide_bits, bounds, sizes: sizes.into(), matrix })
    }

    /// The same partition, with other planted values.
    pub(crate) fn replanted(&self, within: f64, between: f64) -> Self {
        Self { matrix: Matrix::Planted { within, between }, ..self.clone() }
    }

    /// An error, which names the entry, unless all of P is at most 1.
    pub(crate) fn require_probabilities(&self) -> Result<()> {
        match &self.matrix {
            Matrix::Full(matrix) => {
                Symmetric::check_range("probabilities", matrix.rows(), 0.0..=1.0)
            }
            &Matrix::Planted { within, between } => {
                let above = [("within", within), ("between", between)]
                    .into_iter()
                    .find(|entry| entry.1 > 1.0);
                above.map_or(Ok(()), |(name, value)| {
                    Err(Error::parameter(name, value, "from 0 to 1"))
                })
            }
        }
    }

    /// The number of nodes in each block.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The number of nodes.
    pub fn nodes(&self) -> u32 {
        self.bounds[self.sizes.len()]
    }

    /// The nodes of a block.
    pub fn range(&self, block: usize) -> Range<u32> {
        self.bounds[block]..self.bounds[block + 1]
    }

    /// The block that a node is in. It must be one of the nodes.
    #[inline(always)]
    pub fn of(&self, node: u32) -> usize {
        let step = (u64::from(node) >> self.guide_bits) as usize;
        let (first, last) = (self.guide[step] as usize, self.guide[step + 1] as usize);
        if last - first <= 1 {
            return first + usize::from(self.bounds[first + 1] <= node);
        }
        first + self.bounds[first + 1..=last].partition_point(|&bound| bound <= node)
    }

    /// P's entry for two blocks.
    #[inline]
    pub fn get(&self, k: usize, l: usize) -> f64 {
        match &self.matrix {
            Matrix::Planted { within, .. } if k == l => *within,
            Matrix::Planted { between, .. } => *between,
            Matrix::Full(matrix) => matrix.get(k, l),
        }
    }

    /// The values on and off the diagonal, if P is given by those.
    pub fn planted_values(&self) -> Option<[f64; 2]> {
        match self.matrix {
            Matrix::Planted { within, between } => Some([within, between]),
            Matrix::Full(_) => None,
        }
    }

    pub(crate) fn bounds(&self) -> &[u32] {
        &self.bounds
    }

    /// The blocks before `block`, in ranges that share an entry of P.
    pub(crate) fn earlier(&self, block: usize) -> Vec<(Range<usize>, f64)> {
        match &self.matrix {
            Matrix::Planted { between, .. } => {
                Vec::from_iter((block > 0).then_some((0..block, *between)))
            }
            Matrix::Full(matrix) => {
                let mut start = 0;
                let ranges = matrix.row(block)[..block].chunk_by(|a, b| a == b).map(|equal| {
                    start += equal.len();
                    (start - equal.len()..start, equal[0])
                });
                ranges.collect()
            }
        }
    }
}

/// How θ and P make the chance of an edge between node i of block k and node j of block l. Each
/// is clipped at 1. `T` stands for a second set of weights.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule<T> {
    /// θᵢθⱼPₖₗ.
    Product,
    /// θᵢθⱼ + Pₖₗ.
    Sum,
    /// θᵢθⱼPₖₖ within a block, and OᵢOⱼPₖₗ between two, for these weights O.
    Regularised(T),
}

impl<T> Rule<T> {
    /// What multiplies the product of weights, for an entry of P.
    ///
    /// A pair that is joined with chance P, or else with chance min(1, x/(1 − P)), is joined with
    /// chance min(1, x + P). So a sum is the union of two graphs that are products.
    #[inline]
    pub(crate) fn factor(&self, entry: f64) -> f64 {
        if matches!(self, Self::Sum) { (1.0 / (1.0 - entry)).min(LARGEST_ENTRY) } else { entry }
    }

    /// The weights between blocks, given those within.
    pub(crate) fn outside<'a>(&'a self, inside: &'a T) -> &'a T {
        if let Self::Regularised(outside) = self { outside } else { inside }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_node_is_in_its_block(sizes in prop::collection::vec(prop_oneof![0..3u32, 0..40u32, 0..900u32], 1..30)) {
            let blocks = Blocks::planted(sizes.clone(), 1.0, 0.0).unwrap();
            for block in 0..sizes.len() {
                prop_assert!(blocks.range(block).all(|node| blocks.of(node) == block));
            }
        }
    }
}
