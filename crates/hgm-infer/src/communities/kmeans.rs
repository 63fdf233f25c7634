//! k-means: many starts on a sample of the points, and then Lloyd's steps on all of them.

use fearless_simd::{Level, dispatch};
use hgm_core::rng::CounterRng;
use hgm_core::{Monitor, Result};
use rand::RngExt;
use rayon::prelude::*;

/// The points that a centre is compared with at a time.
const LANES: usize = 32;

/// How many starts there are at least, however long each takes.
#[derive(Clone, Copy)]
pub enum Effort {
    /// For the answer.
    Full = 8,
    /// To compare numbers of clusters.
    Rough = 2,
}

/// Points in one task.
const CHUNK: usize = 1 << 13;

/// Each point's cluster, of `k`. Only equal points can leave a cluster empty.
pub fn cluster(
    points: &[f32],
    dimensions: usize,
    k: usize,
    effort: Effort,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Vec<u32>> {
    let all = Points::new(points, dimensions);
    let (sampled, mut rng) = (4096.max(64 * k), CounterRng::new(seed, u64::MAX));
    let sample: Vec<f32> = match all.len() > sampled {
        true => {
            (0..sampled).flat_map(|_| all.get(rng.random_range(0..all.len()))).copied().collect()
        }
        false => points.to_vec(),
    };
    let sample = Points::new(&sample, dimensions);
    let starts =
        (1e7 / (sample.entries.len() * k) as f64).clamp(f64::from(effort as u8), 100.0) as u64;
    let start = |index: u64| {
        let mut centres = sample.spread_centres(k, &mut CounterRng::new(seed, index), monitor)?;
        Ok((sample.settle(&mut centres, monitor)?.1, centres))
    };
    let tried = (0..starts).into_par_iter().map(start).collect::<Result<Vec<_>>>()?;
    let mut centres = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    Ok(all.settle(&mut centres, monitor)?.0)
}

struct Points<'a> {
    entries: &'a [f32],
    dimensions: usize,
    /// The same in tiles of [`LANES`] points, each dimension by dimension.
    tiles: Vec<[f32; LANES]>,
}

/// What one pass finds of some points.
struct Tally {
    /// For each cluster, the sum of its points and then their number.
    sums: Vec<f64>,
    cost: f64,
    moved: usize,
    /// The point furthest from its centre, after its squared distance.
    furthest: (f32, usize),
}

#[inline(always)]
fn squared_distances(tile: &[[f32; LANES]], centre: &[f32]) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for (row, &entry) in tile.iter().zip(centre) {
        for lane in 0..LANES {
            sums[lane] += (row[lane] - entry) * (row[lane] - entry);
        }
    }
    sums
}

impl<'a> Points<'a> {
    fn new(entries: &'a [f32], dimensions: usize) -> Self {
        let mut tiles =
            vec![[0.0; LANES]; (entries.len() / dimensions).div_ceil(LANES) * dimensions];
        let both = tiles.par_chunks_mut(dimensions).zip(entries.par_chunks(LANES * dimensions));
        both.with_min_len(CHUNK / LANES).for_each(|(tile, points)| {
            for (lane, point) in points.chunks(dimensions).enumerate() {
                tile.iter_mut().zip(point).for_each(|(row, &entry)| row[lane] = entry);
            }
        });
        Self { entries, dimensions, tiles }
    }

    fn len(&self) -> usize {
        self.entries.len() / self.dimensions
    }

    fn get(&self, index: usize) -> &'a [f32] {
        &self.entries[index * self.dimensions..][..self.dimensions]
    }

    /// Greedy k-means++: each centre is the best of a few points, drawn in proportion to their
    /// squared distance from the centres so far.
    fn spread_centres(
        &self,
        k: usize,
        rng: &mut CounterRng,
        monitor: &dyn Monitor,
    ) -> Result<Vec<f32>> {
        let level = Level::new();
        // The sum of the squared distances if a point is added as a centre, that point, and those.
        let nearer = |nearest: &[[f32; LANES]], centre: usize| {
            let (mut nearest, mut totals) = (nearest.to_vec(), [0.0; LANES]);
            dispatch!(level, _ => for (tile, nearest) in self.tiles.chunks(self.dimensions).zip(&mut nearest) {
                let distances = squared_distances(tile, self.get(centre));
                for lane in 0..LANES {
                    nearest[lane] = if distances[lane] < nearest[lane] { distances[lane] } else { nearest[lane] };
                    totals[lane] += f64::from(nearest[lane]);
                }
            });
            (totals.iter().sum::<f64>(), centre, nearest)
        };
        let mut far = vec![[0.0; LANES]; self.len().div_ceil(LANES)];
        far.as_flattened_mut()[..self.len()].fill(f32::MAX);
        let mut best = nearer(&far, rng.random_range(0..self.len()));
        let mut centres = self.get(best.1).to_vec();
        for _ in 1..k {
            monitor.check()?;
            let (total, _, nearest) = best;
            let candidate = |_| {
                let mut left = rng.random::<f64>() * total;
                let is_it = |&distance: &f32| {
                    left -= f64::from(distance);
                    left < 0.0
                };
                nearer(&nearest, nearest.as_flattened().iter().position(is_it).unwrap_or(0))
            };
            best = (0..2 + k.ilog2())
                .map(candidate)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap_or_default();
            centres.extend(self.get(best.1));
        }
        Ok(centres)
    }

    /// Lloyd's steps, until no more than one point in 10,000 moves. It returns the labels, and the
    /// sum of squared distances.
    fn settle(&self, centres: &mut [f32], monitor: &dyn Monitor) -> Result<(Vec<u32>, f64)> {
        let (mut labels, mut cost) = (vec![u32::MAX; self.len()], 0.0);
        for _ in 0..300 {
            monitor.check()?;
            let tallies = self.assign(centres, &mut labels);
            let mut furthest =
                tallies.iter().map(|tally| tally.furthest).max_by(|a, b| a.0.total_cmp(&b.0));
            let mut is_settled =
                tallies.iter().map(|tally| tally.moved).sum::<usize>() <= self.len() / 10_000;
            cost = tallies.iter().map(|tally| tally.cost).sum();
            for (index, centre) in centres.chunks_mut(self.dimensions).enumerate() {
                let sum = |at: usize| {
                    tallies
                        .iter()
                        .map(|tally| tally.sums[index * (self.dimensions + 1) + at])
                        .sum::<f64>()
                };
                let count = sum(self.dimensions);
                if count > 0.0 {
                    centre
                        .iter_mut()
                        .enumerate()
                        .for_each(|(at, entry)| *entry = (sum(at) / count) as f32);
                } else if let Some((_, point)) = furthest.take().filter(|furthest| furthest.0 > 0.0)
                {
                    centre.copy_from_slice(self.get(point));
                    is_settled = false;
                }
            }
            if is_settled {
                break;
            }
        }
        Ok((labels, cost))
    }

    /// Gives each point to its nearest centre.
    fn assign(&self, centres: &[f32], labels: &mut [u32]) -> Vec<Tally> {
        let (dimensions, k, level) =
            (self.dimensions, centres.len() / self.dimensions, Level::new());
        let task = |(chunk, labels): (usize, &mut [u32])| {
            let sums = vec![0.0; k * (dimensions + 1)];
            let mut tally = Tally { sums, cost: 0.0, moved: 0, furthest: (0.0, 0) };
            dispatch!(level, _ => for (first, labels) in (chunk * CHUNK..).step_by(LANES).zip(labels.chunks_mut(LANES)) {
                let (nearest, distances) = nearest(&self.tiles[first / LANES * dimensions..][..dimensions], centres);
                for (lane, label) in labels.iter_mut().enumerate() {
                    tally.moved += usize::from(std::mem::replace(label, nearest[lane]) != *label);
                    tally.add(first + lane, self.get(first + lane), *label, distances[lane]);
                }
            });
            tally
        };
        labels.par_chunks_mut(CHUNK).enumerate().map(task).collect()
    }
}

/// The first of the nearest centres to each point of a tile, and the squared distances.
#[inline(always)]
fn nearest(tile: &[[f32; LANES]], centres: &[f32]) -> ([u32; LANES], [f32; LANES]) {
    let (mut nearest, mut least) = ([0; LANES], [f32::INFINITY; LANES]);
    for (centre, index) in centres.chunks_exact(tile.len()).zip(0..) {
        let distances = squared_distances(tile, centre);
        for lane in 0..LANES {
            // Centres come in order, so the later is the larger.
            nearest[lane] = nearest[lane].max(index * u32::from(distances[lane] < least[lane]));
            least[lane] = if distances[lane] < least[lane] { distances[lane] } else { least[lane] };
        }
    }
    (nearest, least)
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, index: usize, point: &[f32], cluster: u32, distance: f32) {
        self.cost += f64::from(distance);
        if distance > self.furthest.0 {
            self.furthest = (distance, index);
        }
        let sums = &mut self.sums[cluster as usize * (point.len() + 1)..][..=point.len()];
        sums.iter_mut().zip(point).for_each(|(sum, &entry)| *sum += f64::from(entry));
        sums[point.len()] += 1.0;
    }
}
