//! Lays out a connected graph by forces: edges pull like springs, and nodes push in proportion to
//! their degrees, which spreads dense parts out. It starts from the layout of a coarser graph.

use hgm_core::{Monitor, Result};
use rayon::prelude::*;

use super::tree::pushes;
use super::{Links, Point};

/// A step of `length`, in a direction that is far from those of nearby indices.
pub fn sunflower(index: usize, length: f32) -> Point {
    let (sin, cos) = (index as f32 * 2.399_963).sin_cos();
    [length * cos, length * sin]
}

/// Places in which an edge is about 1 long.
pub fn settle(links: Links, monitor: &dyn Monitor) -> Result<Vec<Point>> {
    if links.len() <= 2 {
        return Ok((0..links.len()).map(|node| [node as f32, 0.0]).collect());
    }
    let mut masses: Vec<_> = links.iter().map(|own| own.len() as f32 + 2.0).collect();
    let scale =
        links.iter().flatten().map(|link| link.1).sum::<f32>().sqrt() / masses.iter().sum::<f32>();
    masses.iter_mut().for_each(|mass| *mass *= scale);
    refine(&links, &masses, monitor)
}

fn refine(links: &Links, masses: &[f32], monitor: &dyn Monitor) -> Result<Vec<Point>> {
    if links.len() > 48 {
        let (parents, coarse_links, coarse_masses) = coarsen(links, masses);
        let coarse = refine(&coarse_links, &coarse_masses, monitor)?;
        let near_parent = |(node, &parent): (usize, &usize)| {
            let [dx, dy] = sunflower(node, 0.2 + 0.2 * (node as f32 * 0.754_877).fract());
            [coarse[parent][0] + dx, coarse[parent][1] + dy]
        };
        return relax(
            links,
            masses,
            parents.iter().enumerate().map(near_parent).collect(),
            monitor,
        );
    }
    // A twist in the coarsest layout would stay for good, so it is the best of several.
    let attempt = |start: usize| {
        let place =
            |node: usize| sunflower(node * node * start + node, (node as f32 + 0.5).sqrt() / 3.0);
        let places = relax(links, masses, (0..links.len()).map(place).collect(), monitor)?;
        Ok((energy(links, masses, &places), places))
    };
    let attempts: Vec<_> = (0..=links.len() / 2).map(attempt).collect::<Result<_>>()?;
    Ok(attempts.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1)
}

/// What the forces lower.
fn energy(links: &Links, masses: &[f32], places: &[Point]) -> f32 {
    let distance =
        |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
    let of = |node: usize| {
        let springs =
            links[node].iter().map(|link| link.1 * distance(node, link.0 as usize).powi(2) / 4.0);
        springs
            .chain(
                (0..node).map(|other| -masses[node] * masses[other] * distance(node, other).ln()),
            )
            .sum::<f32>()
    };
    (0..links.len()).map(of).sum()
}

fn relax(
    links: &Links,
    masses: &[f32],
    mut places: Vec<Point>,
    monitor: &dyn Monitor,
) -> Result<Vec<Point>> {
    let (steps, mut speeds) =
        (if links.len() > 1000 { 100 } else { 200 }, vec![[0f32; 2]; links.len()]);
    for step in 0..steps {
        monitor.check()?;
        let (pushes, reach) =
            (pushes(&places, masses), 2.0 * (1.0 - step as f32 / steps as f32).powi(2));
        speeds.par_iter_mut().with_min_len(2048).enumerate().for_each(|(node, speed)| {
            let (mut force, mut stiffness) = (pushes[node].map(|push| push * masses[node]), 1e-9);
            for &(other, weight) in &links[node] {
                (0..2).for_each(|axis| {
                    force[axis] += weight * (places[other as usize][axis] - places[node][axis])
                });
                stiffness += weight;
            }
            let next = [0, 1].map(|axis| 0.8 * speed[axis] + 0.6 * force[axis] / stiffness);
            *speed = next.map(|part| {
                part * (reach / (next[0] * next[0] + next[1] * next[1]).sqrt()).min(1.0)
            });
        });
        places
            .iter_mut()
            .zip(&speeds)
            .for_each(|(place, speed)| *place = [place[0] + speed[0], place[1] + speed[1]]);
    }
    Ok(places)
}

/// Merges each node with the neighbour that holds it most tightly, which halves the graph at least.
fn coarsen(links: &Links, masses: &[f32]) -> (Vec<usize>, Links, Vec<f32>) {
    const FREE: usize = usize::MAX;
    let (mut parents, mut merged) = (vec![FREE; links.len()], Vec::<f32>::new());
    for node in 0..links.len() {
        let hold = |&(other, weight): &(u32, f32)| {
            weight
                / merged
                    .get(parents[other as usize])
                    .map_or(masses[other as usize], |mass| 2.0 * mass)
        };
        let tightest = links[node].iter().max_by(|a, b| hold(a).total_cmp(&hold(b)));
        if let Some(other) = tightest.filter(|_| parents[node] == FREE).map(|link| link.0 as usize)
        {
            if parents[other] == FREE {
                parents[other] = merged.len();
                merged.push(masses[other]);
            }
            parents[node] = parents[other];
            merged[parents[node]] += masses[node];
        }
    }
    let mut coarse: Links = vec![Vec::new(); merged.len()];
    for (own, &parent) in links.iter().zip(&parents) {
        let outward = own.iter().map(|&(other, weight)| (parents[other as usize] as u32, weight));
        coarse[parent].extend(outward.filter(|link| link.0 as usize != parent));
    }
    for own in &mut coarse {
        own.sort_by_key(|link| link.0);
        *own = own
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|link| link.1).sum()))
            .collect();
    }
    (parents, coarse, merged)
}
