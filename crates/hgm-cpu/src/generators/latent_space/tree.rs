//! A k-d tree that tries each point at a hazard that falls with its box's distance.
//!
//! A branch holds sixteen boxes, or at the bottom sixteen points, whose hazards are bounded in one
//! pass of vectors. Those of `f32` round alike on every instruction set.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*, u32x16};
use hgm_core::{Result, memory, simd};
use rayon::prelude::*;

use crate::generators::parts::hits::{CERTAIN, Gap};
use crate::generators::parts::random::Random;

const WAYS: usize = 16;

/// A box is opened if it is expected to give more candidates than this.
const OPEN_ABOVE: f32 = 0.35;

/// Where the spare boxes of the root are: beyond every position.
const NOWHERE: f32 = 1e16;

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Point<const D: usize> {
    pub position: [f64; D],
    pub node: u32,
}

/// One coordinate of each box of a branch.
type Lanes = [f32; WAYS];

/// The branches at one depth.
struct Tier {
    /// For each branch and axis, the low ends and then the high ends. Points have only the first.
    lanes: Vec<Lanes>,
    /// The ends that are stored, 1 or 2.
    ends: usize,
    /// The points in each box.
    size: usize,
}

pub struct Tree<const D: usize> {
    points: Vec<Point<D>>,
    /// From the points up to the root.
    tiers: Vec<Tier>,
    dimensions: usize,
    level: Level,
}

/// What a thread keeps from search to search.
#[derive(Default)]
pub struct Search {
    /// Each success's place in the tree, and the hazard at which it was tried.
    pub found: Vec<(usize, f64)>,
    open: Vec<usize>,
    next: Vec<usize>,
}

impl Tier {
    /// A tier of `boxes` boxes. `span` gives one's ends on an axis.
    fn new(
        (boxes, size, dimensions): (usize, usize, usize),
        span: impl Fn(usize, usize) -> [f32; 2] + Sync,
    ) -> Result<Self> {
        let ends = size.min(2);
        let mut lanes = memory::zeroed::<Lanes>(boxes.div_ceil(WAYS) * dimensions * ends)?;
        lanes.par_chunks_mut(ends).with_min_len(1 << 10).enumerate().for_each(|(index, lanes)| {
            let (first, axis) = (WAYS * (index / dimensions), index % dimensions);
            for way in 0..WAYS {
                let span = if first + way < boxes { span(first + way, axis) } else { [NOWHERE; 2] };
                lanes.iter_mut().zip(span).for_each(|(lanes, end)| lanes[way] = end);
            }
        });
        Ok(Self { lanes, ends, size })
    }

    /// The low ends and the high ends of a branch's boxes. `index` counts each branch's axes.
    #[inline(always)]
    fn spans(&self, index: usize) -> [&Lanes; 2] {
        [&self.lanes[index * self.ends], &self.lanes[(index + 1) * self.ends - 1]]
    }
}

impl<const D: usize> Tree<D> {
    /// The tree of a power of two of positions, which differ in their first `dimensions`.
    pub fn new(positions: &[[f64; D]], dimensions: usize) -> Result<Self> {
        let mut points = memory::zeroed(positions.len())?;
        for (node, (point, &position)) in points.iter_mut().zip(positions).enumerate() {
            *point = Point { position, node: node as u32 };
        }
        split(&mut points, 0, dimensions);
        let coordinate = |place: usize, axis: usize| [points[place].position[axis] as f32; 2];
        let mut tiers = vec![Tier::new((points.len(), 1, dimensions), coordinate)?];
        while let Some(below) = tiers.last().filter(|tier| WAYS * tier.size < points.len()) {
            let span = |branch: usize, axis: usize| {
                let [low, high] = below.spans(branch * dimensions + axis);
                [
                    low.iter().fold(low[0], |a, &b| a.min(b)),
                    high.iter().fold(high[0], |a, &b| a.max(b)),
                ]
            };
            let size = WAYS * below.size;
            tiers.push(Tier::new((points.len() / size, size, dimensions), span)?);
        }
        Ok(Self { points, tiers, dimensions, level: simd::best() })
    }

    /// The point at a place. The root's spare boxes have none.
    pub fn point(&self, place: usize) -> Option<&Point<D>> {
        self.points.get(place)
    }

    /// Tries every point, at a hazard of at least exp(`intercept` − its distance from `centre`).
    pub fn search(&self, centre: &[f64; D], intercept: f64, random: &mut Random, to: &mut Search) {
        // Rounding to `f32` can lengthen a distance by this much, besides a share of itself.
        let slack = 1e-3 + 2e-7 * centre.iter().map(|x| x.abs()).sum::<f64>();
        let (centre, reach) = (centre.map(|x| x as f32), (intercept + slack) as f32);
        dispatch!(self.level, simd => self.descend(simd, &centre, reach, random, to));
    }

    #[inline(always)]
    fn descend<S: Simd>(
        &self,
        simd: S,
        centre: &[f32; D],
        reach: f32,
        random: &mut Random,
        Search { found, open, next }: &mut Search,
    ) {
        let (mut gap, zero) = (Gap::new(random), f32x16::splat(simd, 0.0));
        found.clear();
        open.clear();
        open.push(0);
        for (depth, tier) in self.tiers.iter().enumerate().rev() {
            next.clear();
            for &branch in &*open {
                let mut square = zero;
                for (index, &x) in (branch * self.dimensions..).zip(&centre[..self.dimensions]) {
                    let [low, high] = tier.spans(index);
                    let (low, high) =
                        (f32x16::from_slice(simd, low), f32x16::from_slice(simd, high));
                    let outside = (low - x).max(f32x16::splat(simd, x) - high).max(zero);
                    square += outside * outside;
                }
                let hazards =
                    exp_or_more(simd, square.sqrt() * -0.999_99 + reach) * tier.size as f32;
                let is_near = hazards.simd_gt(OPEN_ABOVE);
                let mut near = is_near.to_bitmask();
                while near != 0 {
                    let inner = WAYS * branch + near.trailing_zeros() as usize;
                    self.prefetch(depth, inner);
                    next.push(inner);
                    near &= near - 1;
                }
                // Rounded up to multiples of 2⁻¹⁷, the other hazards add up exactly.
                let hazards = is_near.select(zero, hazards + (64.0 + 1.0 / 131_072.0) - 64.0);
                if gap.passes(hazards.reduce_sum().into()) {
                    continue;
                }
                let (size, share) = (tier.size, 1.0 / tier.size as f64);
                for (inner, &hazard) in (WAYS * branch..).zip(hazards.as_slice()) {
                    let hazard = f64::from(hazard) * share;
                    gap.among(size, hazard, random, |index| {
                        simd::prefetch(&self.points, size * inner + index);
                        found.push((size * inner + index, hazard));
                    });
                }
            }
            std::mem::swap(open, next);
        }
        found.extend(open.iter().map(|&place| (place, CERTAIN)));
    }

    /// Starts loading what is in a box of the tier at `depth`.
    #[inline(always)]
    fn prefetch(&self, depth: usize, inner: usize) {
        let Some(below) = depth.checked_sub(1).map(|depth| &self.tiers[depth]) else {
            return simd::prefetch(&self.points, inner);
        };
        let len = self.dimensions * below.ends;
        (0..len).for_each(|index| simd::prefetch(&below.lanes, len * inner + index));
    }
}

/// From 1 to 1.07 times e^`x`, with `x` first brought within −69 to 4.
#[inline(always)]
fn exp_or_more<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    // Between powers of two, a float's bits follow the chord above the curve. Adding 383 puts the
    // biased power in the mantissa, and the rest of the constant outweighs that sum's rounding.
    let power = (x * std::f32::consts::LOG2_E).max(-100.0).min(6.0) + 383.001;
    let bits: u32x16<S> = power.bitcast();
    (bits << 8 & u32x16::splat(simd, i32::MAX as u32)).bitcast()
}

/// Orders `points` so that each aligned run of them is a box. The order depends on no sorting
/// algorithm.
fn split<const D: usize>(points: &mut [Point<D>], axis: usize, dimensions: usize) {
    if points.len() == WAYS {
        return points.sort_unstable_by_key(|point| point.node);
    }
    let (half, next) = (points.len() / 2, (axis + 1) % dimensions);
    points.select_nth_unstable_by_key(half, |point| {
        let bits = (point.position[axis] as f32).to_bits() as i32;
        i64::from(bits ^ ((bits >> 31) as u32 >> 1) as i32) << 32 | i64::from(point.node)
    });
    let (first, second) = points.split_at_mut(half);
    if half >= 1 << 12 {
        rayon::join(|| split(first, next, dimensions), || split(second, next, dimensions));
    } else {
        split(first, next, dimensions);
        split(second, next, dimensions);
    }
}

#[cfg(test)]
#[test]
fn no_point_is_tried_below_its_hazard_and_every_simd_level_finds_the_same() {
    use crate::generators::parts::random::Use;
    let mut random = Random::new(1, Use::Nodes, 0);
    // Far from the origin, `f32` keeps nothing of the distances.
    for (spread, shift, intercept) in [(3.0, 0.0, 0.0), (40.0, 1e4, 30.0), (5.0, 1e11, -2.0)] {
        let position = |_| random.normals().map(|normal| shift + spread * normal);
        let positions: Vec<_> = (0..2048).map(position).collect();
        let (mut tree, mut search) = (Tree::new(&positions, 2).unwrap(), Search::default());
        for (row, own) in (0..).zip(&positions[..300]) {
            let mut results = simd::levels().into_iter().map(|level| {
                tree.level = level;
                tree.search(own, intercept, &mut Random::new(1, Use::Rows, row), &mut search);
                search.found.clone()
            });
            let found = results.next().unwrap();
            assert!(results.all(|other| other == found) && !found.is_empty());
            for (place, hazard) in found.into_iter().filter(|found| found.1 < CERTAIN) {
                let [x, y] = tree.point(place).map_or([1e30; 2], |point| point.position);
                assert!(hazard >= (intercept - (x - own[0]).hypot(y - own[1])).exp());
            }
        }
    }
}
