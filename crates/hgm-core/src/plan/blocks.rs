//! Blocks of consecutive nodes, and the factors between them.

use std::ops::Range;

use crate::{Error, Result};

/// Consecutive nodes that share their factors.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// How many nodes.
    pub nodes: u32,
    /// The factors towards earlier blocks and this one, in order. Blocks left out have factor 0.
    pub runs: Vec<Run>,
}

/// Consecutive blocks with one factor. A planted partition needs two runs a block.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// The blocks, by index.
    pub blocks: Range<usize>,
    /// What multiplies θᵢθⱼ: 0, or from 10⁻¹⁰⁰ to 10¹⁰⁰.
    pub factor: f64,
}

/// Checks the blocks, and gives the first node of each, then the node count.
pub(super) fn bounds(blocks: &[Block], nodes: usize) -> Result<Vec<u32>> {
    let total: u64 = blocks.iter().map(|block| u64::from(block.nodes)).sum();
    if total != nodes as u64 {
        return Err(Error::parameter(
            "blocks",
            format!("{total} nodes in all"),
            format!("{nodes}, one for each θ"),
        ));
    }
    let mut bounds = vec![0];
    for (index, block) in blocks.iter().enumerate() {
        let mut free = 0;
        for Run { blocks, factor } in &block.runs {
            if blocks.start < free || blocks.is_empty() || blocks.end > index + 1 {
                let expected = format!("a range within {free}..{}", index + 1);
                return Err(Error::parameter(
                    "run",
                    format!("{blocks:?} in block {index}"),
                    expected,
                ));
            }
            if *factor != 0.0 && !(1e-100..=1e100).contains(factor) {
                let value = format!("{factor:?} in block {index}");
                return Err(Error::parameter("factor", value, "0, or from 1e-100 to 1e100"));
            }
            free = blocks.end;
        }
        bounds.push(bounds[index] + block.nodes);
    }
    Ok(bounds)
}
