//! Closeness, from the distances of every node or of a sample.

use std::ops::Range;

use hgm_core::rng::CounterRng;
use hgm_core::{Graph, Monitor, Result};
use rand::RngExt;

use super::sampling::{self, Bernstein, Estimate, Sampling};
use crate::paths::{LANES, Lanes, Pieces};
use crate::work::share;

/// Over the other sources that reach a node: their number, and the sums of their distances and of
/// the squares of those.
type Sums = [u64; 3];

pub fn of(
    graph: &Graph,
    sampling: Option<Sampling>,
    monitor: &dyn Monitor,
) -> Result<(Vec<f64>, Option<Estimate>)> {
    let pieces = Pieces::of(graph)?;
    let (others, mut scores) = (f64::from(graph.nodes()) - 1.0, vec![0.0; pieces.nodes.len()]);
    let (mut exact, mut estimate) = (Vec::new(), None::<Estimate>);
    let longest = std::cell::LazyCell::new(|| f64::from(pieces.distance_bound()));
    for range in &pieces.ranges {
        let mut sampled = None;
        if let Some(sampling) = sampling.filter(|_| range.len() > 2 * LANES) {
            sampled = sample(&pieces, range, sampling, others, *longest, &mut scores, monitor)?;
        }
        match sampled {
            Some(own) => {
                let all = estimate.get_or_insert(Estimate { samples: 0, ..own });
                (all.samples, all.error_bound) =
                    (all.samples + own.samples, all.error_bound.max(own.error_bound));
            }
            None => exact.push((range, range.clone().collect())),
        }
    }
    let mut sums = vec![Sums::default(); scores.len()];
    add_distances(&pieces, &exact, &mut sums, monitor)?;
    for (score, [reached, total, _]) in scores.iter_mut().zip(sums).filter(|entry| entry.1[0] > 0) {
        *score = reached as f64 / total as f64 * (reached as f64 / others);
    }
    Ok((pieces.restore(graph.nodes(), |node| scores[node]), estimate))
}

/// Searches each component from its sources. The largest must be first.
fn add_distances(
    pieces: &Pieces,
    searches: &[(&Range<u32>, Vec<u32>)],
    sums: &mut [Sums],
    monitor: &dyn Monitor,
) -> Result<()> {
    let batches = searches
        .iter()
        .flat_map(|(range, sources)| sources.chunks(LANES).map(move |batch| (*range, batch)));
    let batches: Vec<_> = batches.collect();
    monitor.begin(batches.iter().map(|batch| pieces.cost(batch.0)).sum());
    let total = std::sync::Mutex::new(sums);
    let search = |(lanes, sums): &mut (Lanes, Vec<Sums>), task: Range<usize>| {
        let ((range, sources), first) = (batches[task.start], batches[task.start].0.start as usize);
        sums.clear();
        sums.resize(range.len(), Sums::default());
        lanes.run(range, sources, monitor, |node, distance, count| {
            let ([reached, total, squares], distance) =
                (&mut sums[node - first], u64::from(distance));
            *reached += u64::from(count);
            *total += u64::from(count) * distance;
            *squares =
                squares.saturating_add((u64::from(count) * distance).saturating_mul(distance));
        })?;
        let mut total = total.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let pairs = total[first..].as_flattened_mut().iter_mut().zip(sums.as_flattened());
        pairs.for_each(|(total, &part)| *total = total.saturating_add(part));
        monitor.advance(pieces.cost(range));
        Ok(())
    };
    share(batches.len(), 1, 1, || (Lanes::new(pieces, batches[0].0), Vec::new()), search).map(drop)
}

/// Estimates one component's `scores` from sources drawn with replacement, unless that takes half
/// as many as it has nodes. No distance exceeds `longest`.
fn sample(
    pieces: &Pieces,
    range: &Range<u32>,
    Sampling { error, seed }: Sampling,
    others: f64,
    longest: f64,
    scores: &mut [f64],
    monitor: &dyn Monitor,
) -> Result<Option<Estimate>> {
    let (bernstein, size) = (Bernstein::new(2 * scores.len()), range.len() as f64);
    let (mut rng, mut drawn) = (CounterRng::new(seed, range.start.into()), 0);
    let mut sums = vec![Sums::default(); scores.len()];
    for samples in
        sampling::sizes(2.0 * LANES as f64).map(|size| size.next_multiple_of(2 * LANES as u64))
    {
        if 2.0 * samples as f64 > size {
            break;
        }
        let sources = (drawn..samples).map(|_| rng.random_range(range.clone())).collect();
        add_distances(pieces, &[(range, sources)], &mut sums, monitor)?;
        drawn = samples;
        let mut error_bound = 0f64;
        for node in range.start as usize..range.end as usize {
            let [reached, distance, square] = sums[node].map(|sum| sum as f64 / samples as f64);
            let (reached, doubt) = match pieces.graph.is_directed() {
                true => (reached, bernstein.bound(samples as f64, reached, reached, 1.0)),
                false => (1.0 - 1.0 / size, 0.0),
            };
            let spread = bernstein.bound(samples as f64, distance, square, longest);
            // A node that is reached is at least 1 away.
            let score = |reached: f64, distance: f64| match reached > 0.0 {
                true => size / others * reached * reached / distance.max(reached),
                false => 0.0,
            };
            scores[node] = score(reached, distance);
            let low = score(reached - doubt, distance + spread);
            let high = score((reached + doubt).min(1.0), distance - spread);
            error_bound = error_bound.max(high - scores[node]).max(scores[node] - low);
        }
        if error_bound <= error {
            return Ok(Some(Estimate { samples, error_bound }));
        }
    }
    scores[range.start as usize..range.end as usize].fill(0.0);
    Ok(None)
}
