//! Makes a dense graph symmetric, by transposing its adjacency matrix as bits.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::{Graph, Monitor, Result, Rows, Sink, bits, memory};

/// The lower triangle in tiles of 64 × 64 bits, a word for each row of a tile.
#[derive(Debug)]
pub(super) struct Matrix {
    nodes: usize,
    /// Each word belongs to one row, so only one thread writes it.
    tiles: Vec<[AtomicU64; 64]>,
}

/// The first tile of a band of 64 rows.
fn band_start(band: usize) -> usize {
    band * (band + 1) / 2
}

impl Matrix {
    pub(super) fn new(nodes: u32) -> Result<Self> {
        let nodes = nodes as usize;
        Ok(Self { nodes, tiles: memory::zeroed(band_start(nodes.div_ceil(64)))? })
    }

    /// The tile of the symmetric matrix where two bands meet.
    #[inline(always)]
    fn tile(&self, band: usize, other: usize) -> [u64; 64] {
        let stored = &self.tiles[band_start(band.max(other)) + band.min(other)];
        let mut tile = [0; 64];
        tile.iter_mut().zip(stored).for_each(|(word, stored)| *word = stored.load(Relaxed));
        if other >= band {
            transpose(&mut tile);
        }
        if other == band {
            tile.iter_mut().zip(stored).for_each(|(word, stored)| *word |= stored.load(Relaxed));
        }
        tile
    }

    pub(super) fn finish(self, monitor: &dyn Monitor) -> Result<Graph> {
        let (level, bands) = (Level::new(), self.nodes.div_ceil(64));
        let mut offsets = memory::zeroed::<u64>(self.nodes + 1)?;
        offsets[1..].par_chunks_mut(64).with_min_len(4).enumerate().for_each(|(band, degrees)| {
            dispatch!(level, _ => for other in 0..bands {
                for (degree, word) in degrees.iter_mut().zip(&self.tile(band, other)) {
                    *degree += u64::from(word.count_ones());
                }
            });
        });
        let sizes: Vec<_> =
            offsets[1..].chunks(64).map(|degrees| degrees.iter().sum::<u64>() as usize).collect();
        (1..offsets.len()).for_each(|node| offsets[node] += offsets[node - 1]);

        let mut neighbours = memory::zeroed(offsets[self.nodes] as usize)?;
        let tasks =
            super::split(&mut neighbours, sizes).into_par_iter().with_min_len(4).enumerate();
        let buffers = || (vec![0; 64 * bands], Vec::new());
        tasks.try_for_each_init(buffers, |(rows, listed), (band, (_, out))| {
            dispatch!(level, simd => {
                            for other in 0..bands {
                                for (row, word) in self.tile(band, other).into_iter().enumerate() {
                                    rows[row * bands + other] = word;
                                }
                            }
                            let mut len = 0;
                            for row in rows.chunks(bands) {
                                memory::ensure_len(listed, 64 * bands);
            let degree = bits::list(simd, row, 0, listed);
            out[len..][..degree].copy_from_slice(&listed[..degree]);
            len += degree;
                            }
                        });
            monitor.check()
        })?;
        Ok(Graph::from_sorted(offsets, neighbours))
    }
}

impl Sink for Matrix {
    fn accept(&self, rows: Rows<'_>, _: &mut Vec<u8>) -> Result<()> {
        dispatch!(Level::new(), _ => for (row, columns) in rows.iter() {
            let tiles = &self.tiles[band_start(row as usize / 64)..];
            let (mut word, mut last) = (0, 0);
            for &column in columns {
                word = std::hint::select_unpredictable(column / 64 == last, word, 0) | 1 << (column % 64);
                last = column / 64;
                tiles[last as usize][row as usize % 64].store(word, Relaxed);
            }
        });
        Ok(())
    }
}

/// Swaps the two off-diagonal quarters of every square, from 64 bits a side down to 2.
#[inline(always)]
fn transpose(tile: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_quarters<const HALF: usize>(tile: &mut [u64; 64]) {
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
