//! Where sampled rows go.

mod counting;
mod csr;
mod degrees;

pub use csr::{Csr, Matrix};
pub use degrees::Degrees;

use crate::{Result, Rows};

/// Receives a graph's rows in two steps: a parallel one, then an ordered one.
pub trait Sink: Sync {
    /// Takes one block. Called from many threads, in any order; it must not wait on rayon.
    ///
    /// `bytes` is a reused buffer. Whatever it holds afterwards goes to [`commit`](Self::commit),
    /// so a sink that uses it sets all of it, length included.
    fn accept(&self, rows: Rows<'_>, bytes: &mut Vec<u8>) -> Result<()>;

    /// Takes the bytes of each block that has any: one call at a time, in row order.
    fn commit(&self, bytes: &[u8]) -> Result<()> {
        let _ = bytes;
        Ok(())
    }

    /// The bits in which this sink keeps the graph, if it does. A sampler that finds edges as bits
    /// may set them there, and leave them out of the rows.
    fn matrix(&self) -> Option<&Matrix> {
        None
    }
}

/// Keeps nothing.
#[derive(Clone, Copy, Debug)]
pub struct Discard;

impl Sink for Discard {
    fn accept(&self, _: Rows<'_>, _: &mut Vec<u8>) -> Result<()> {
        Ok(())
    }
}
