//! A block of vectors, stored node by node so that one cache line serves sixteen of them.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Level, dispatch};
use hgm_core::rng::CounterRng;
use hgm_core::simd::prefetch;
use hgm_core::{Graph, Monitor, Result, memory};
use rand::RngExt;
use rayon::prelude::*;

use super::dense::Dense;
use super::plus;

/// The vectors in a panel. A node's row is a whole number of panels, padded with zeros.
pub const PANEL: usize = 16;

/// The rows in a task.
const CHUNK: usize = 1 << 11;

/// The rows that are worked on in double precision at a time.
const TILE: usize = 64;

/// A floating-point type.
pub trait Real:
    bytemuck::Pod
    + Send
    + Sync
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
{
    /// The nearest to `value`.
    fn of(value: f64) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }
}

pub struct Block<T> {
    entries: Vec<T>,
    /// The part of `entries` that is used, which starts on a cache line.
    used: std::ops::Range<usize>,
    panels: usize,
    pub vectors: usize,
}

impl<T: Real> Block<T> {
    pub fn zeroed(nodes: usize, vectors: usize) -> Result<Self> {
        let panels = vectors.div_ceil(PANEL);
        let entries = memory::zeroed::<T>((nodes * panels + 1) * PANEL)?;
        let start = entries.as_ptr().addr().wrapping_neg() % 64 / size_of::<T>();
        Ok(Self { entries, used: start..start + nodes * panels * PANEL, panels, vectors })
    }

    fn all(&self) -> &[[T; PANEL]] {
        self.entries[self.used.clone()].as_chunks().0
    }

    /// Runs of [`CHUNK`] rows, each with its first node.
    fn chunks_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [[T; PANEL]])> {
        let all = self.entries[self.used.clone()].as_chunks_mut().0;
        all.par_chunks_mut(CHUNK * self.panels)
            .enumerate()
            .map(|(index, rows)| (index * CHUNK, rows))
    }

    #[inline(always)]
    pub fn row(&self, node: usize) -> &[T] {
        &self.all()[node * self.panels..][..self.panels].as_flattened()[..self.vectors]
    }

    /// Calls `each` with every node and its row.
    pub fn for_each_row(&mut self, each: impl Fn(usize, &mut [T]) + Sync) {
        let (panels, vectors) = (self.panels, self.vectors);
        self.chunks_mut().for_each(|(first, rows)| {
            for (node, row) in (first..).zip(rows.chunks_mut(panels)) {
                each(node, &mut row.as_flattened_mut()[..vectors]);
            }
        });
    }

    /// Fills some of the vectors with noise that `round` decides, times each node's `scale`.
    pub fn randomise(&mut self, vectors: std::ops::Range<usize>, round: usize, scale: &[f64]) {
        let panels = self.panels;
        self.chunks_mut().for_each(|(first, rows)| {
            let mut rng = CounterRng::new(round as u64, first as u64);
            for (row, scale) in rows.chunks_mut(panels).zip(&scale[first..]) {
                let scale = scale.sqrt();
                for four in row.as_flattened_mut()[vectors.clone()].chunks_mut(4) {
                    for (entry, byte) in four.iter_mut().zip(rng.random::<u32>().to_le_bytes()) {
                        *entry = T::of((f64::from(byte) - 127.5) * scale);
                    }
                }
            }
        });
    }

    /// Becomes a·WA·`from` + b·`from` + c·itself, where W has `weights` on its diagonal.
    pub fn recur(
        &mut self,
        graph: &Graph,
        weights: &[f64],
        from: &Self,
        [a, b, c]: [f64; 3],
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let (level, panels, from) = (Level::new(), self.panels, from.all());
        self.chunks_mut().try_for_each(|(first, rows)| {
            dispatch!(level, _ => {
                let (b, c) = (T::of(b), T::of(c));
                for (node, row) in (first..).zip(rows.chunks_mut(panels)) {
                    let a = T::of(a * weights[node]);
                    for (panel, out) in row.iter_mut().enumerate() {
                        let sums = neighbour_sum(graph, node, &from[panel..], panels);
                        let (own, mut next) = (from[node * panels + panel], *out);
                        for lane in 0..PANEL {
                            next[lane] = a * sums[lane] + b * own[lane] + c * next[lane];
                        }
                        *out = next;
                    }
                }
            });
            monitor.check()
        })
    }

    /// The inner products of its vectors with `other`'s, each node divided by its weight.
    pub fn inner_products(
        &self,
        other: &Self,
        weights: &[f64],
        monitor: &dyn Monitor,
    ) -> Result<Dense> {
        let (level, panels) = (Level::new(), self.panels);
        let width = panels * PANEL;
        let task = |(index, weights): (usize, &[f64])| {
            let mut sums = vec![[0.0; PANEL]; width * panels];
            let (mut left, mut right) =
                (vec![0.0; TILE * width], vec![[0.0; PANEL]; TILE * panels]);
            dispatch!(level, _ => {
                for (tile, weights) in weights.chunks(TILE).enumerate() {
                    monitor.check()?;
                    for (row, weight) in weights.iter().enumerate() {
                        let at = ((index * 8 * CHUNK) + tile * TILE + row) * panels;
                        widen(&self.all()[at..][..panels], 1.0 / weight, &mut left[row * width..]);
                        widen(&other.all()[at..][..panels], 1.0, right[row * panels..].as_flattened_mut());
                    }
                    for vector in (0..width).step_by(2) {
                        for panel in 0..panels {
                            let factors = |row: usize| {
                                let two = &left[row * width + vector..][..2];
                                [two[0], two[1]]
                            };
                            let two = combine(weights.len(), factors, &right[panel..], panels);
                            for (vector, part) in (vector..).zip(two) {
                                sums[vector * panels + panel] = plus(sums[vector * panels + panel], part);
                            }
                        }
                    }
                }
                Ok(sums)
            })
        };
        let parts: Vec<_> =
            weights.par_chunks(8 * CHUNK).enumerate().map(task).collect::<Result<_>>()?;
        let entry = |at: usize| parts.iter().map(|part| part.as_flattened()[at]).sum();
        let row = |row: usize| (row * width..).take(self.vectors).map(entry).collect();
        Ok((0..self.vectors).map(row).collect())
    }

    /// Replaces vector i by the combination of the vectors that `combinations[i]` gives.
    pub fn mix(&mut self, combinations: &Dense, monitor: &dyn Monitor) -> Result<()> {
        let (level, panels, vectors) = (Level::new(), self.panels, self.vectors);
        let width = panels * PANEL;
        let mut matrix = vec![[0.0; PANEL]; vectors * panels];
        for (to, combination) in combinations.iter().enumerate() {
            for (from, &factor) in combination.iter().enumerate() {
                matrix.as_flattened_mut()[from * width + to] = factor;
            }
        }
        self.chunks_mut().try_for_each(|(_, rows)| {
            let mut wide = vec![0.0; 2 * width];
            dispatch!(level, _ => {
                for rows in rows.chunks_mut(2 * panels) {
                    widen(rows, 1.0, &mut wide);
                    for panel in 0..panels {
                        let factors = |from: usize| [wide[from], wide[width + from]];
                        let two = combine(vectors, factors, &matrix[panel..], panels);
                        for (row, mixed) in rows.chunks_mut(panels).zip(two) {
                            for (entry, mixed) in row[panel].iter_mut().zip(mixed) {
                                *entry = T::of(mixed);
                            }
                        }
                    }
                }
            });
            monitor.check()
        })
    }

    /// The length of each vector of `image` − `values`·itself, in the norm of the inner products.
    pub fn residuals(&self, image: &Self, values: &[f64], weights: &[f64]) -> Vec<f64> {
        let task = |(index, weights): (usize, &[f64])| {
            let mut squares = vec![0.0; self.vectors];
            for (node, weight) in (index * CHUNK..).zip(weights) {
                let (entries, share) = (self.row(node).iter().zip(image.row(node)), 1.0 / weight);
                for ((square, value), (&own, &image)) in squares.iter_mut().zip(values).zip(entries)
                {
                    *square += (image.into() - value * own.into()).powi(2) * share;
                }
            }
            squares
        };
        let parts: Vec<_> = weights.par_chunks(CHUNK).enumerate().map(task).collect();
        (0..self.vectors).map(|at| parts.iter().map(|part| part[at]).sum::<f64>().sqrt()).collect()
    }
}

/// The sum of `values[stride * j]` over the neighbours j of `node`. It fetches ahead for the
/// nodes that follow.
#[inline(always)]
fn neighbour_sum<T: Real>(
    graph: &Graph,
    node: usize,
    values: &[[T; PANEL]],
    stride: usize,
) -> [T; PANEL] {
    const AHEAD: usize = 32;
    // A hub's neighbours are added in runs, which keeps the rounding error small.
    const RUN: usize = 256;
    let (offsets, neighbours) = graph.csr();
    let (mut start, end) = (offsets[node] as usize, offsets[node + 1] as usize);
    let mut sum = [T::zeroed(); PANEL];
    while start < end {
        let run = &neighbours[start..end.min(start + RUN)];
        let later = neighbours.get(start + AHEAD..start + AHEAD + run.len()).unwrap_or(run);
        let mut part = [T::zeroed(); PANEL];
        for (&other, &later) in run.iter().zip(later) {
            for line in (0..PANEL).step_by(64 / size_of::<T>()) {
                prefetch(values.as_flattened(), later as usize * stride * PANEL + line);
            }
            part = plus(part, values[other as usize * stride]);
        }
        (sum, start) = (plus(sum, part), start + RUN);
    }
    sum
}

#[inline(always)]
fn widen<T: Real>(from: &[[T; PANEL]], factor: f64, to: &mut [f64]) {
    for (from, to) in from.iter().zip(to.as_chunks_mut::<PANEL>().0) {
        let from = *from;
        for lane in 0..PANEL {
            to[lane] = from[lane].into() * factor;
        }
    }
}

/// Two sums of `rows[stride * i]` × `factors(i)`, which together fill the vector registers.
#[inline(always)]
fn combine(
    len: usize,
    factors: impl Fn(usize) -> [f64; 2],
    rows: &[[f64; PANEL]],
    stride: usize,
) -> [[f64; PANEL]; 2] {
    let (mut first, mut second) = ([0.0; PANEL], [0.0; PANEL]);
    for index in 0..len {
        let ([a, b], row) = (factors(index), &rows[index * stride]);
        for lane in 0..PANEL {
            first[lane] += a * row[lane];
            second[lane] += b * row[lane];
        }
    }
    [first, second]
}
