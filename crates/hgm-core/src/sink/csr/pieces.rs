//! Makes a sparse graph symmetric.
//!
//! The nodes are cut into equal *groups*, which cuts the matrix into square pieces. As rows
//! arrive, each edge is packed into 32 bits and filed under its piece. Then one task for each
//! group reads the pieces in the group's rows and those in its columns, and writes its own part of
//! the result, which is small enough to stay in the cache. Edges keep their order throughout, so
//! nothing is sorted.

use std::ops::AddAssign;
use std::sync::Mutex;

use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::delivery::lock;
use crate::simd::{self, prefetch_all};
use crate::sink::counting::{scatter, scatter_far, tally};
use crate::{Graph, Monitor, Result, Rows, memory};

#[derive(Debug)]
pub(super) struct Pieces {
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
    /// For each group, the neighbours that this slab and those that it replaced hold for its nodes.
    sizes: Vec<usize>,
    /// Room for the chunk being filed.
    row_numbers: Vec<u32>,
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

impl Pieces {
    /// A builder for a graph on `nodes` nodes with about `edges` edges.
    pub(super) fn new(nodes: u32, edges: f64) -> Self {
        let groups = (edges / 32768.0).clamp(1.0, 256.0);
        let bits = ((f64::from(nodes) / groups).max(1.0).log2().round() as u32).min(16);
        let slab_len = (1.1 * edges / rayon::current_num_threads() as f64)
            .clamp(1024.0, f64::from(1 << 24)) as usize;
        Self { nodes, bits, slab_len, open: Mutex::default(), full: Mutex::default() }
    }

    pub(super) fn accept(&self, rows: Rows<'_>) -> Result<()> {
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
                dispatch!(simd::best(), _ => self.file(part, &mut slab))?;
            }
            left.start = end;
        }
        lock(&self.open).push(slab);
        Ok(())
    }

    /// Files rows of one group as a chunk.
    #[inline(always)]
    fn file(&self, rows: Rows<'_>, slab: &mut Slab) -> Result<()> {
        let (bits, columns) = (self.bits, rows.columns());
        let groups = (rows.range().start >> bits) as usize + 1;
        let len = groups + 2 + columns.len();
        if slab.words.len() - slab.used < len {
            let words = std::mem::replace(&mut slab.words, memory::zeroed(len.max(self.slab_len))?);
            let chunks = std::mem::take(&mut slab.chunks);
            lock(&self.full).push(Slab { words, chunks, ..Slab::default() });
            slab.used = 0;
        }
        slab.chunks.push((rows.range().start, slab.used));
        let (starts, edges) = slab.words[slab.used..][..len].split_at_mut(groups + 2);
        slab.used += len;

        // Group g is counted at g + 2 and filled through g + 1, which leaves its start at g.
        tally(columns, &mut starts[2..], |column| column >> bits);
        memory::ensure_len(&mut slab.sizes, groups);
        slab.sizes[groups - 1] += columns.len();
        let mut end = 0;
        for (size, count) in slab.sizes.iter_mut().zip(&mut starts[2..]) {
            (*size, end) = (*size + *count as usize, end + *count);
            *count = end;
        }
        let mask = (1 << bits) - 1;
        rows.fill_row_numbers(&mut slab.row_numbers);
        let packed = &mut slab.row_numbers[..columns.len()];
        packed
            .iter_mut()
            .zip(columns)
            .for_each(|(row, column)| *row = (*row & mask) << 16 | column & mask);
        scatter_far(columns, packed, &mut starts[1..], edges, |column| column >> bits);
        Ok(())
    }

    /// The graph of all the rows received.
    pub(super) fn finish(self, monitor: &dyn Monitor) -> Result<Graph> {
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
        for slab in open.iter() {
            sizes.iter_mut().zip(&slab.sizes).for_each(|(size, more)| *size += more);
        }
        let mut offsets = memory::zeroed::<u64>(nodes + 1)?;
        let mut neighbours = memory::zeroed::<u32>(sizes.iter().sum())?;
        let tasks = memory::split(&mut neighbours, sizes)
            .into_par_iter()
            .zip(offsets[1..].par_chunks_mut(1 << bits));
        let tasks = tasks.enumerate().with_min_len(2);
        tasks.try_for_each_init(Vec::new, |cursors, (group, ((before, neighbours), ends))| {
            let group = Group::of(&chunks, bits, group);
            // Narrow cursors leave more of the first-level cache to the neighbours.
            if u32::try_from(neighbours.len()).is_ok() {
                cursors.clear();
                cursors.resize(ends.len(), 0u32);
                group.fill(cursors, neighbours);
                ends.iter_mut()
                    .zip(&*cursors)
                    .for_each(|(end, &cursor)| *end = before + u64::from(cursor));
            } else {
                group.fill(ends, neighbours);
                ends.iter_mut().for_each(|end| *end += before);
            }
            monitor.check()
        })?;
        Ok(Graph::from_sorted(offsets, neighbours))
    }
}

/// The edges of one group's nodes.
struct Group<'a> {
    bits: u32,
    /// The chunks of its own rows.
    own: &'a [Chunk<'a>],
    /// The pieces in its columns, each with the first node of its rows' group.
    pieces: Vec<(u32, &'a [u32])>,
}

impl<'a> Group<'a> {
    fn of(chunks: &'a [Chunk<'a>], bits: u32, group: usize) -> Self {
        let group_of = |chunk: &Chunk| (chunk.first_row >> bits) as usize;
        let from_here = &chunks[chunks.partition_point(|chunk| group_of(chunk) < group)..];
        let own = &from_here[..from_here.partition_point(|chunk| group_of(chunk) == group)];
        let pieces =
            from_here.iter().map(|chunk| (chunk.first_row >> bits << bits, chunk.piece(group)));
        Self { bits, own, pieces: pieces.filter(|piece| !piece.1.is_empty()).collect() }
    }

    /// Writes the nodes' neighbours, and where each node's end. `ends` starts as zeros.
    #[inline(never)]
    fn fill<C: Copy + AddAssign + From<u8> + Into<u64>>(
        &self,
        ends: &mut [C],
        neighbours: &mut [u32],
    ) {
        let (row_of, column_of) = (|edge| edge >> 16, |edge| edge & 0xFFFF);
        for (index, (_, piece)) in self.pieces.iter().enumerate() {
            if let Some((_, ahead)) = self.pieces.get(index + 3) {
                prefetch_all(&ahead[..ahead.len().min(256)]);
            }
            tally(piece, ends, column_of);
        }
        for chunk in self.own {
            tally(chunk.edges, ends, row_of);
        }
        let mut start = 0.into();
        for end in ends.iter_mut() {
            start += std::mem::replace(end, start);
        }

        prefetch_all(&neighbours[..neighbours.len().min(1 << 17)]);
        for chunk in self.own {
            for other in 0..chunk.starts.len() - 1 {
                let (first, piece) = ((other as u32) << self.bits, chunk.piece(other));
                scatter(piece, ends, neighbours, row_of, |edge| first | column_of(edge));
            }
        }
        for &(first, piece) in &self.pieces {
            scatter(piece, ends, neighbours, column_of, |edge| first | row_of(edge));
        }
    }
}
