//! Counts degrees without keeping edges.

use std::sync::Mutex;

use rayon::prelude::*;

use super::Sink;
use crate::delivery::lock;
use crate::{Result, Rows, memory};

/// Each node's degree.
#[derive(Debug)]
pub struct Degrees {
    /// Threads add to separate tallies, which is far quicker than atomic increments.
    tallies: Vec<Mutex<Vec<u32>>>,
}

impl Degrees {
    /// A counter for `nodes` nodes.
    pub fn new(nodes: u32) -> Result<Self> {
        let tallies =
            (0..Self::tallies(nodes)).map(|_| memory::zeroed(nodes as usize).map(Mutex::new));
        Ok(Self { tallies: tallies.collect::<Result<_>>()? })
    }

    /// The bytes that a counter for `nodes` nodes takes.
    pub fn memory(nodes: u32) -> f64 {
        4.0 * f64::from(nodes) * Self::tallies(nodes) as f64
    }

    /// One for each thread, as long as that takes under 256 MiB or 16 bytes a node.
    fn tallies(nodes: u32) -> usize {
        ((1 << 26) / nodes.max(1) as usize).max(4).min(rayon::current_num_threads())
    }

    /// Counts the edges of one block.
    pub fn add(&self, rows: Rows<'_>) {
        let own = rayon::current_thread_index().unwrap_or(0) % self.tallies.len();
        let mut from_own = self.tallies[own..].iter().chain(&self.tallies[..own]);
        let free = from_own.find_map(|tally| tally.try_lock().ok());
        let mut tally = free.unwrap_or_else(|| lock(&self.tallies[own]));
        let tally = tally.as_mut_slice();
        rows.iter().for_each(|(row, columns)| tally[row as usize] += columns.len() as u32);
        super::counting::tally(rows.columns(), tally, |column| column);
    }

    /// The degrees, in node order.
    pub fn finish(self) -> Vec<u32> {
        let tallies = self.tallies.iter().map(|tally| std::mem::take(&mut *lock(tally)));
        let total = tallies.reduce(|mut total, tally| {
            total
                .par_iter_mut()
                .zip(tally)
                .with_min_len(1 << 16)
                .for_each(|(total, more)| *total += more);
            total
        });
        total.unwrap_or_default()
    }
}

impl Sink for Degrees {
    fn accept(&self, rows: Rows<'_>, _: &mut Vec<u8>) -> Result<()> {
        self.add(rows);
        Ok(())
    }
}
