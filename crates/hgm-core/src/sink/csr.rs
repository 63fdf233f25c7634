//! Builds the symmetric CSR from rows that hold only their lower neighbours.
//!
//! The nodes are cut into equal *groups*, which cuts the matrix into square pieces. As rows
//! arrive, each edge is packed into 32 bits and filed under its piece. Then one task for each
//! group reads the pieces in the group's rows and those in its columns, and writes its own part of
//! the result, which is small enough to stay in the cache. Edges keep their order throughout, so
//! nothing is sorted.

use std::sync::Mutex;

use rayon::prelude::*;

use super::Sink;
use crate::delivery::lock;
use crate::{Graph, Monitor, Result, Rows, memory, simd};

/// Keeps every edge, and makes a [`Graph`] of them. Its peak memory is 1.5 times the graph's.
#[derive(Debug)]
pub struct Csr {
    nodes: u32,
    /// A group has 2 to this power nodes.
    bits: u32,
    /// How many words to allocate at a time.
    slab_len: usize,
    /// Slabs that no thread is writing to, and full ones.
    open: Mutex<Vec<Slab>>,
    full: Mutex<Vec<Slab>>,
}

/// One allocation that holds many chunks.
#[derive(Debug, Default)]
struct Slab {
    words: Vec<u32>,
    used: usize,
    /// Each chunk's first row and first word.
    chunks: Vec<(u32, usize)>,
}

/// Consecutive rows of one group: each edge as `row << 16 | column`, both counted from the start
/// of their groups, ordered by the column's group.
struct Chunk<'a> {
    first_row: u32,
    /// Where each group's edges start, then where the last group's end.
    starts: &'a [u32],
    edges: &'a [u32],
}

impl Chunk<'_> {
    fn piece(&self, group: usize) -> &[u32] {
        &self.edges[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

impl Csr {
    /// A builder for a graph on `nodes` nodes with about `edges` edges.
    pub fn new(nodes: u32, edges: f64) -> Self {
        let groups = (edges / 32768.0).clamp(1.0, 256.0);
        let bits = ((f64::from(nodes) / groups).max(1.0).log2().round() as u32).min(16);
        let slab_len = (edges / 4.0).clamp(1024.0, f64::from(1 << 24)) as usize;
        Self { nodes, bits, slab_len, open: Mutex::default(), full: Mutex::default() }
    }

    /// The peak bytes of building such a graph.
    pub fn memory(nodes: u32, edges: f64) -> f64 {
        12.0 * edges + 8.0 * f64::from(nodes)
    }

    /// Files rows of one group as a chunk.
    fn file(&self, rows: Rows<'_>, slab: &mut Slab) -> Result<()> {
        let (bits, columns) = (self.bits, rows.columns());
        let groups = (rows.range().start >> bits) as usize + 1;
        let len = groups + 2 + columns.len();
        if slab.words.len() - slab.used < len {
            let fresh = Slab { words: memory::zeroed(len.max(self.slab_len))?, ..Slab::default() };
            lock(&self.full).push(std::mem::replace(slab, fresh));
        }
        slab.chunks.push((rows.range().start, slab.used));
        let (starts, edges) = slab.words[slab.used..][..len].split_at_mut(groups + 2);
        slab.used += len;

        // Group g is counted at g + 2 and filled through g + 1, which leaves its start at g.
        columns.iter().for_each(|&column| starts[(column >> bits) as usize + 2] += 1);
        (2..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let (cursors, mask) = (&mut starts[1..], (1 << bits) - 1);
        for (row, columns) in rows.iter() {
            let row = (row & mask) << 16;
            for &column in columns {
                let cursor = &mut cursors[(column >> bits) as usize];
                edges[*cursor as usize] = row | column & mask;
                *cursor += 1;
            }
        }
        Ok(())
    }

    /// The graph of all the rows received.
    pub fn finish(self, monitor: &dyn Monitor) -> Result<Graph> {
        let (bits, nodes) = (self.bits, self.nodes as usize);
        let (open, full) = (lock(&self.open), lock(&self.full));
        let mut chunks = Vec::new();
        for slab in open.iter().chain(full.iter()) {
            chunks.extend(slab.chunks.iter().map(|&(first_row, at)| {
                let groups = (first_row >> bits) as usize + 1;
                let (starts, rest) = slab.words[at..].split_at(groups + 2);
                Chunk {
                    first_row,
                    starts: &starts[..=groups],
                    edges: &rest[..starts[groups] as usize],
                }
            }));
        }
        chunks.sort_unstable_by_key(|chunk| chunk.first_row);

        let mut sizes = vec![0; nodes.div_ceil(1 << bits)];
        for chunk in &chunks {
            sizes[(chunk.first_row >> bits) as usize] += chunk.edges.len();
            sizes
                .iter_mut()
                .zip(chunk.starts.windows(2))
                .for_each(|(size, ends)| *size += (ends[1] - ends[0]) as usize);
        }
        let mut offsets = memory::zeroed::<u64>(nodes + 1)?;
        let mut neighbours = memory::zeroed::<u32>(sizes.iter().sum())?;
        let (mut rest, mut before) = (neighbours.as_mut_slice(), 0);
        let mut tasks = Vec::new();
        for (group, (ends, size)) in offsets[1..].chunks_mut(1 << bits).zip(sizes).enumerate() {
            let own;
            (own, rest) = rest.split_at_mut(size);
            tasks.push((group, ends, own, before));
            before += size as u64;
        }
        tasks.into_par_iter().try_for_each(|(group, ends, neighbours, before)| {
            fill_group(&chunks, bits, group, ends, neighbours);
            ends.iter_mut().for_each(|end| *end += before);
            monitor.check()
        })?;
        Ok(Graph::from_sorted(offsets, neighbours))
    }
}

/// Writes the neighbours of one group's nodes, and where each node's end.
fn fill_group(chunks: &[Chunk], bits: u32, group: usize, ends: &mut [u64], neighbours: &mut [u32]) {
    let group_of = |chunk: &Chunk| (chunk.first_row >> bits) as usize;
    let from_here = &chunks[chunks.partition_point(|chunk| group_of(chunk) < group)..];
    let own = &from_here[..from_here.partition_point(|chunk| group_of(chunk) == group)];

    for chunk in own {
        chunk.edges.iter().for_each(|&edge| ends[(edge >> 16) as usize] += 1);
    }
    let pieces: Vec<_> = from_here
        .iter()
        .map(|chunk| (chunk.first_row >> bits << bits, chunk.piece(group)))
        .collect();
    for (index, (_, piece)) in pieces.iter().enumerate() {
        if let Some((_, ahead)) = pieces.get(index + 2) {
            (0..ahead.len().min(256)).step_by(16).for_each(|word| simd::prefetch(ahead, word));
        }
        piece.iter().for_each(|&edge| ends[(edge & 0xFFFF) as usize] += 1);
    }
    let mut start = 0;
    for end in ends.iter_mut() {
        start += std::mem::replace(end, start);
    }

    let mut append = |node: u32, neighbour: u32| {
        let end = &mut ends[node as usize];
        neighbours[*end as usize] = neighbour;
        *end += 1;
    };
    for chunk in own {
        for other in 0..=group {
            let first = (other as u32) << bits;
            chunk.piece(other).iter().for_each(|&edge| append(edge >> 16, first | edge & 0xFFFF));
        }
    }
    for (first, piece) in pieces {
        piece.iter().for_each(|&edge| append(edge & 0xFFFF, first | edge >> 16));
    }
}

impl Sink for Csr {
    fn accept(&self, rows: Rows<'_>, _: &mut Vec<u8>) -> Result<()> {
        let mut slab = lock(&self.open).pop().unwrap_or_default();
        let mut left = rows.range();
        while !left.is_empty() {
            let mut end = left.end.min((left.start | ((1 << self.bits) - 1)).saturating_add(1));
            // A chunk counts its edges in 32 bits, which one row always fits.
            while u32::try_from(rows.part(left.start..end).columns().len()).is_err() {
                end = left.start.midpoint(end);
            }
            let part = rows.part(left.start..end);
            if !part.columns().is_empty() {
                self.file(part, &mut slab)?;
            }
            left.start = end;
        }
        lock(&self.open).push(slab);
        Ok(())
    }
}
