//! Makes a dense graph symmetric, by transposing its adjacency matrix as bits.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::simd::{self, prefetch_all};
use crate::{Graph, Monitor, Result, Rows, bits, memory};

/// 64 × 64 bits, a word for each row.
type Tile = [u64; 64];

/// Fewer tiles than this are not worth waking a thread for.
const TILES_PER_TASK: usize = 512;

/// The lower triangle of an adjacency matrix, as bits.
#[derive(Debug)]
pub struct Matrix {
    nodes: usize,
    /// Band after band of 64 rows. Each word belongs to one row, so only one thread writes it.
    tiles: Vec<[AtomicU64; 64]>,
}

/// The first tile of a band.
fn band_start(band: usize) -> usize {
    band * (band + 1) / 2
}

impl Matrix {
    pub(super) fn new(nodes: u32) -> Result<Self> {
        let nodes = nodes as usize;
        Ok(Self { nodes, tiles: memory::zeroed(band_start(nodes.div_ceil(64)))? })
    }

    /// Joins `row` to the lower nodes whose bits are set. `words` starts at node 64 × `first_word`.
    /// One row's edges must all come from one thread.
    #[inline(always)]
    pub fn join(&self, row: u32, first_word: usize, words: &[u64]) {
        let tiles = &self.tiles[band_start(row as usize / 64) + first_word..][..words.len()];
        for (tile, &word) in tiles.iter().zip(words) {
            let stored = &tile[row as usize % 64];
            stored.store(stored.load(Relaxed) | word, Relaxed);
        }
    }

    pub(super) fn accept(&self, rows: Rows<'_>) {
        for (row, columns) in rows.iter() {
            let tiles = &self.tiles[band_start(row as usize / 64)..];
            for &column in columns {
                let stored = &tiles[column as usize / 64][row as usize % 64];
                stored.store(stored.load(Relaxed) | 1 << (column % 64), Relaxed);
            }
        }
    }

    pub(super) fn finish(mut self, monitor: &dyn Monitor) -> Result<Graph> {
        let (tiles, bands) = (self.tiles.as_mut_slice(), self.nodes.div_ceil(64));
        // SAFETY: an `AtomicU64` is a `u64` in memory, and at least as aligned. The borrow is
        // exclusive, so nothing writes while this one lasts.
        let tiles: &[Tile] =
            unsafe { std::slice::from_raw_parts(tiles.as_ptr().cast(), tiles.len()) };

        let mut counts = memory::zeroed::<u16>(tiles.len())?;
        let parts =
            counts.par_chunks_mut(8 * TILES_PER_TASK).zip(tiles.par_chunks(8 * TILES_PER_TASK));
        parts.try_for_each(|(counts, tiles)| {
            dispatch!(simd::best(), _ => for (count, tile) in counts.iter_mut().zip(tiles) {
                *count = tile.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() as u16;
            });
            monitor.check()
        })?;
        let mut sizes = vec![0; bands];
        for band in 0..bands {
            let counts = counts[band_start(band)..=band_start(band) + band]
                .iter()
                .map(|&count| usize::from(count));
            sizes[band] += counts.clone().sum::<usize>();
            sizes.iter_mut().zip(counts).for_each(|(size, count)| *size += count);
        }

        let mut offsets = memory::zeroed::<u64>(self.nodes + 1)?;
        let mut neighbours = memory::zeroed(sizes.iter().sum())?;
        let tasks = memory::split(&mut neighbours, sizes)
            .into_par_iter()
            .zip(offsets[1..].par_chunks_mut(64));
        let tasks = tasks.enumerate().with_min_len(TILES_PER_TASK / bands.max(1));
        tasks.try_for_each_init(Band::default, |rows, (band, ((before, out), ends))| {
            dispatch!(simd::best(), simd => {
                rows.read(simd, tiles, band, bands);
                rows.list(simd, before, ends, out);
            });
            monitor.check()
        })?;
        Ok(Graph::from_sorted(offsets, neighbours))
    }
}

/// 64 whole rows of the symmetric matrix.
#[derive(Default)]
struct Band {
    words: Vec<u64>,
    /// The words in a row.
    width: usize,
    /// The list of a row that is too near the end of the band's to be written in place.
    last: Vec<u32>,
}

impl Band {
    /// The words from one row to the next: odd, so that the rows spread over the cache.
    fn stride(&self) -> usize {
        self.width | 1
    }

    #[simd]
    fn read<S: Simd>(&mut self, _: S, tiles: &[Tile], band: usize, bands: usize) {
        self.width = bands;
        let stride = self.stride();
        self.words.resize(64 * stride, 0);
        let index = |other: usize| band_start(band.max(other)) + band.min(other);
        for other in 0..bands {
            if let Some(ahead) = tiles.get(index(other + 3)) {
                prefetch_all(ahead);
            }
            let stored = &tiles[index(other)];
            let mut tile = *stored;
            if other >= band {
                transpose(&mut tile);
            }
            if other == band {
                tile.iter_mut().zip(stored).for_each(|(word, stored)| *word |= stored);
            }
            for (row, &word) in self.words.chunks_exact_mut(stride).zip(&tile) {
                row[other] = word;
            }
        }
    }

    /// Writes the rows' neighbours to `out`, and where each row ends, counting from `before`.
    #[simd]
    fn list<S: Simd>(&mut self, simd: S, before: u64, ends: &mut [u64], out: &mut [u32]) {
        let mut len = 0;
        for (row, end) in self.words.chunks_exact(self.stride()).zip(ends) {
            let (row, out) = (&row[..self.width], &mut out[len..]);
            let degree = || row.iter().map(|word| word.count_ones() as usize).sum::<usize>();
            if out.len() >= 64 * row.len() || out.len() >= degree() + 64 {
                len += bits::list(simd, row, 0, out);
            } else {
                memory::ensure_len(&mut self.last, out.len() + 64);
                let degree = bits::list(simd, row, 0, &mut self.last);
                out[..degree].copy_from_slice(&self.last[..degree]);
                len += degree;
            }
            *end = before + len as u64;
        }
    }
}

/// Swaps the two off-diagonal quarters of every square, from 64 bits a side down to 2.
#[inline(always)]
fn transpose(tile: &mut Tile) {
    #[inline(always)]
    fn swap_quarters<const HALF: usize>(tile: &mut Tile) {
        let low_halves = u64::MAX / ((1 << HALF) + 1);
        for square in tile.chunks_exact_mut(2 * HALF) {
            let (upper, lower) = square.split_at_mut(HALF);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> HALF ^ *lower) & low_halves;
                (*upper, *lower) = (*upper ^ difference << HALF, *lower ^ difference);
            }
        }
    }
    swap_quarters::<32>(tile);
    swap_quarters::<16>(tile);
    swap_quarters::<8>(tile);
    swap_quarters::<4>(tile);
    swap_quarters::<2>(tile);
    swap_quarters::<1>(tile);
}
