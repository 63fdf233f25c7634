//! The law of the edge count, given θ.

use std::ops::Range;

use rayon::prelude::*;

use super::CHUNK;
use crate::law::{Atoms, Chances};
use crate::{Blocks, Rule, Weights, math};

/// The law of the edge count, given θ.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Expectation {
    /// Its mean.
    pub edges: f64,
    /// Its standard deviation.
    pub sd: f64,
    /// The pairs whose probability was clipped at 1.
    pub clipped_pairs: u64,
}

impl Expectation {
    /// For the edges (i, j < i) with i in `rows`. `weights` are those within blocks and between.
    pub(crate) fn of(
        weights: [&Weights; 2],
        blocks: &Blocks,
        rule: &Rule<()>,
        rows: Range<u32>,
    ) -> Self {
        let [before, through] = [rows.start, rows.end].map(|end| {
            let [within, between] = [Side::Within, Side::Between];
            within.given(weights[0], blocks, rule, end)
                + between.given(weights[1], blocks, rule, end)
        });
        let Chances { sum, squares, clipped } = through - before;
        Self {
            edges: sum.max(0.0),
            sd: (sum - squares).max(0.0).sqrt(),
            clipped_pairs: clipped.round() as u64,
        }
    }
}

/// The pairs inside blocks, or those across two.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Within,
    Between,
}

impl Side {
    /// The totals over this side's pairs among the nodes before `end`.
    pub(super) fn given<T>(
        self,
        weights: &Weights,
        blocks: &Blocks,
        rule: &Rule<T>,
        end: u32,
    ) -> Chances {
        let count = blocks.sizes().len();
        let group = |nodes: Range<u32>, entry: f64| {
            let values =
                &weights.values()[nodes.start.min(end) as usize..nodes.end.min(end) as usize];
            Group::of(values, weights.bound, rule.factor(entry))
        };
        let among = |group: Group, entry: f64| {
            let pairs = group.size * (group.size - 1.0).max(0.0) / 2.0;
            under(rule, entry, pairs, |factor| group.among(factor))
        };
        let each_block = |entry: &dyn Fn(usize) -> f64| {
            (0..count).map(|k| among(group(blocks.range(k), entry(k)), entry(k))).sum::<Chances>()
        };
        match (self, blocks.planted_values()) {
            (Self::Within, _) => each_block(&|k| blocks.get(k, k)),
            (Self::Between, _) if count == 1 => Chances::default(),
            (Self::Between, Some([_, between])) => {
                among(group(0..end, between), between) - each_block(&|_| between)
            }
            (Self::Between, None) => {
                let pairs = || (0..count).flat_map(|k| (0..k).map(move |l| (k, l)));
                let largest = pairs().map(|(k, l)| blocks.get(k, l)).fold(0.0, f64::max);
                let groups: Vec<_> = (0..count).map(|k| group(blocks.range(k), largest)).collect();
                let across = |(k, l): (usize, usize)| {
                    let (one, other) = (&groups[k], &groups[l]);
                    under(rule, blocks.get(k, l), one.size * other.size, |factor| {
                        one.with(other, factor)
                    })
                };
                pairs().map(across).sum()
            }
        }
    }
}

/// The totals over `pairs` pairs whose entry of P is `entry`, given their totals as products.
pub(super) fn under<T>(
    rule: &Rule<T>,
    entry: f64,
    pairs: f64,
    products: impl FnOnce(f64) -> Chances,
) -> Chances {
    let Chances { sum, squares, clipped } = products(rule.factor(entry));
    let (sure, rest) = if matches!(rule, Rule::Sum) { (entry, 1.0 - entry) } else { (0.0, 1.0) };
    Chances {
        sum: sure * pairs + rest * sum,
        squares: sure * (sure * pairs + 2.0 * rest * sum) + rest * rest * squares,
        clipped,
    }
}

/// Some nodes, arranged for factors up to a given one. One end of a clipped pair is always a *hub*,
/// whose own square is clipped, and only hubs are sorted.
struct Group<'a> {
    values: &'a [f32],
    size: f64,
    /// The sums of θ, θ² and θ⁴ over the nodes that are not hubs.
    calm: [f64; 3],
    /// The largest θ of those, or more.
    threshold: f64,
    hubs: Atoms,
}

impl<'a> Group<'a> {
    fn of(values: &'a [f32], bound: f64, factor: f64) -> Self {
        let threshold = factor.sqrt().recip().min(bound);
        let chunks = values.par_chunks(CHUNK).map(|chunk| {
            let calm =
                |theta: f32| if f64::from(theta) > threshold { 0.0 } else { f64::from(theta) };
            let sums = [
                math::sum(chunk, calm),
                math::sum(chunk, |theta| calm(theta).powi(2)),
                math::sum(chunk, |theta| calm(theta).powi(4)),
            ];
            let searched = if threshold < bound { chunk } else { &[] };
            let hubs = searched
                .iter()
                .map(|&theta| (1.0, f64::from(theta)))
                .filter(|hub| hub.1 > threshold);
            (sums, hubs.collect::<Vec<_>>())
        });
        let (sums, hubs): (Vec<_>, Vec<_>) = chunks.unzip();
        let calm = [0, 1, 2].map(|power| sums.iter().map(|sums| sums[power]).sum());
        Self { values, size: values.len() as f64, calm, threshold, hubs: Atoms::new(hubs.concat()) }
    }

    /// The totals over each node of these with each of `other`.
    fn with(&self, other: &Self, factor: f64) -> Chances {
        unclipped(self.calm, other.calm, factor)
            + self.calm_with(&other.hubs, factor)
            + other.calm_with(&self.hubs, factor)
            + self.hubs.with(&other.hubs, factor)
    }

    /// The totals over the pairs of different nodes.
    fn among(&self, factor: f64) -> Chances {
        let [_, squares, fourths] = self.calm;
        let own =
            Chances { sum: factor * squares, squares: factor * fourths * factor, clipped: 0.0 };
        let own_hubs = Chances { sum: 1.0, squares: 1.0, clipped: 1.0 } * self.hubs.mass();
        (unclipped(self.calm, self.calm, factor) - own) * 0.5
            + self.calm_with(&self.hubs, factor)
            + (self.hubs.with(&self.hubs, factor) - own_hubs) * 0.5
    }

    fn calm_with(&self, hubs: &Atoms, factor: f64) -> Chances {
        let largest = hubs.iter().next_back().map_or(0.0, |hub| hub.1);
        let [first, second] = hubs.moments();
        if factor * largest * self.threshold <= 1.0 {
            return unclipped(self.calm, [first, second, 0.0], factor);
        }
        let chunks = self.values.par_chunks(CHUNK).map(|chunk| {
            let (mut light, mut rest) = ([0.0; 3], Chances::default());
            for theta in
                chunk.iter().map(|&theta| f64::from(theta)).filter(|&theta| theta <= self.threshold)
            {
                if factor * theta * largest > 1.0 {
                    rest = rest + hubs.at(factor * theta);
                } else {
                    light = [light[0] + theta, light[1] + theta * theta, 0.0];
                }
            }
            rest + unclipped(light, [first, second, 0.0], factor)
        });
        chunks.collect::<Vec<_>>().into_iter().sum()
    }
}

fn unclipped(one: [f64; 3], other: [f64; 3], factor: f64) -> Chances {
    Chances {
        sum: factor * one[0] * other[0],
        squares: factor * one[1] * other[1] * factor,
        clipped: 0.0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 3000, ..Default::default() })]

        #[test]
        fn expectation_matches_the_sum_over_pairs(
            values in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), (-12.0..6f32).prop_map(f32::exp2)], 0..30),
            entries in prop::collection::vec(prop_oneof![Just(0.0), 0.0..1.0], 5),
            shape in 0..3, rule in 0..3usize, cuts in [0.0..1.0, 0.0..1.0f64],
        ) {
            let nodes = values.len() as u32;
            let sizes = vec![nodes / 4, nodes / 2, nodes - nodes / 4 - nodes / 2];
            let blocks = match shape {
                0 => Blocks::planted(vec![nodes], if rule == 0 { 1.0 } else { 0.5 }, 0.0),
                1 => Blocks::planted(sizes, entries[0], entries[1]),
                _ => Blocks::new(sizes, entries.windows(3).map(<[f64]>::to_vec).collect()),
            }.unwrap();
            let other: Vec<_> = values.iter().rev().copied().collect();
            let sets = [&values, if rule == 2 { &other } else { &values }];
            let end = (f64::from(nodes + 1) * cuts[0]) as u32;
            let rows = (f64::from(end) * cuts[1]) as u32..end;
            let (mut edges, mut variance, mut clipped) = (0.0, 0.0, 0);
            for (i, j) in rows.clone().flat_map(|i| (0..i).map(move |j| (i, j))) {
                let (k, l) = (blocks.of(i), blocks.of(j));
                let set = sets[usize::from(k != l)];
                let product = f64::from(set[i as usize]) * f64::from(set[j as usize]);
                let x = if rule == 1 { product + blocks.get(k, l) } else { product * blocks.get(k, l) };
                let p = x.min(1.0);
                (edges, variance, clipped) = (edges + p, variance + p * (1.0 - p), clipped + u64::from(x > 1.0));
            }
            let weights = sets.map(|set| Weights::new(set.clone()).unwrap());
            let rule = [Rule::Product, Rule::Sum, Rule::Regularised(())][rule].clone();
            let ours = Expectation::of(weights.each_ref(), &blocks, &rule, rows);
            prop_assert!((ours.edges - edges).abs() < 1e-10 && (ours.sd * ours.sd - variance).abs() < 1e-10);
            prop_assert_eq!(ours.clipped_pairs, clipped);
        }
    }
}
