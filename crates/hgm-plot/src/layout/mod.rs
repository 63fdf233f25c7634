//! Places the nodes of a network. Nothing is random, so one graph always gets one layout.

mod forces;
mod tree;

use hgm_core::{Monitor, Result};
use rayon::prelude::*;

pub type Point = [f32; 2];

/// Each node's neighbours, with the strength of the edge.
pub type Links = Vec<Vec<(u32, f32)>>;

/// The least and the largest of one coordinate.
pub fn span(places: impl Iterator<Item = Point>, axis: usize) -> [f32; 2] {
    places.fold([f32::MAX, f32::MIN], |[low, high], place| {
        [low.min(place[axis]), high.max(place[axis])]
    })
}

/// Lays out each component in an area that grows with its nodes, and sets them in rows from the
/// largest down. Coordinates start at 0, and the size of the whole is returned too.
pub fn place(links: &Links, monitor: &dyn Monitor) -> Result<(Vec<Point>, Point)> {
    let (mut components, mut index) = (Vec::new(), vec![u32::MAX; links.len()]);
    for first in 0..links.len() {
        if index[first] == u32::MAX {
            let (mut members, mut next) = (vec![first], 0);
            index[first] = 0;
            while let Some(&node) = members.get(next) {
                for &(other, _) in &links[node] {
                    if index[other as usize] == u32::MAX {
                        index[other as usize] = members.len() as u32;
                        members.push(other as usize);
                    }
                }
                next += 1;
            }
            components.push(members);
        }
    }
    components.sort_by_key(|members| std::cmp::Reverse(members.len()));
    let lay_out = |members: &Vec<usize>| {
        let own = |&node: &usize| {
            links[node].iter().map(|&(other, weight)| (index[other as usize], weight)).collect()
        };
        boxed(forces::settle(members.iter().map(own).collect(), monitor)?, monitor)
    };
    let boxes: Vec<_> = components.par_iter().map(lay_out).collect::<Result<_>>()?;

    let area: f32 = boxes.iter().map(|(_, size)| size[0] * size[1]).sum();
    let width = boxes.iter().map(|(_, size)| size[0]).fold(area.sqrt(), f32::max);
    let (mut places, mut corner, mut whole) = (vec![[0.0; 2]; links.len()], [0.0; 2], [1f32; 2]);
    for (members, (inside, size)) in components.iter().zip(boxes) {
        if corner[0] > 0.0 && corner[0] + size[0] / 2.0 > width {
            corner = [0.0, whole[1]];
        }
        for (&node, [x, y]) in members.iter().zip(inside) {
            places[node] = [corner[0] + x, corner[1] + y];
        }
        corner[0] += size[0];
        whole = [whole[0].max(corner[0]), whole[1].max(corner[1] + size[1])];
    }
    Ok((places, whole))
}

/// Turns a component to lie flat, draws in its outliers and scales it, in a box with a margin.
fn boxed(mut places: Vec<Point>, monitor: &dyn Monitor) -> Result<(Vec<Point>, Point)> {
    let nodes = places.len() as f32;
    let mean = [0, 1].map(|axis| places.iter().map(|place| place[axis]).sum::<f32>() / nodes);
    places.iter_mut().for_each(|place| *place = [place[0] - mean[0], place[1] - mean[1]]);
    let moment = |of: fn(&Point) -> f32| places.iter().map(of).sum::<f32>();
    let (sin, cos) =
        (moment(|[x, y]| 2.0 * x * y).atan2(moment(|[x, y]| x * x - y * y)) / 2.0).sin_cos();
    let mut radii: Vec<_> = places.iter().map(|[x, y]| x.hypot(*y)).collect();
    radii.sort_by(f32::total_cmp);
    let bulk = radii[radii.len() * 4 / 5].max(1e-6);
    let zoom = 0.5 * (nodes - 1.0).sqrt() * (0.5 + 0.1 * nodes.ln()).min(1.3) / bulk;
    for place in &mut places {
        let ([x, y], far) = (*place, (place[0].hypot(place[1]) / bulk).max(1.0));
        let zoom = zoom * (1.0 + (1.0 + 3.0 * (far - 1.0)).ln() / 3.0) / far;
        *place = [zoom * (cos * x + sin * y), zoom * (cos * y - sin * x)];
    }
    // Under a push from all, every node gains the same area, which opens up the crowded parts.
    let masses = vec![0.004 * (zoom * bulk).powi(2) / nodes; places.len()];
    for _ in 0..if places.len() > 1 { 50 } else { 0 } {
        monitor.check()?;
        let pushes = tree::pushes(&places, &masses);
        for (place, [dx, dy]) in places.iter_mut().zip(pushes) {
            *place = [place[0] + dx, place[1] + dy];
        }
    }
    let [across, down] = [0, 1].map(|axis| span(places.iter().copied(), axis));
    places
        .iter_mut()
        .for_each(|place| *place = [place[0] - across[0] + 0.5, place[1] - down[0] + 0.5]);
    Ok((places, [across, down].map(|[low, high]| high - low + 1.0)))
}

/// Pushes overlapping discs apart, within a box from 0 to `size`.
pub fn separate(
    places: &mut [Point],
    radii: &[f32],
    size: Point,
    monitor: &dyn Monitor,
) -> Result<()> {
    let reach = 2.0 * radii.iter().copied().fold(0.0, f32::max);
    let mut order: Vec<usize> = (0..places.len()).collect();
    for _ in 0..60 {
        monitor.check()?;
        order.sort_by(|&a, &b| places[a][0].total_cmp(&places[b][0]));
        let across: Vec<_> = order.iter().map(|&node| places[node][0]).collect();
        for (index, &a) in order.iter().enumerate() {
            let near = across[index..].partition_point(|&x| x <= across[index] + reach);
            for &b in &order[index + 1..index + near] {
                let ([dx, dy], wanted) =
                    ([0, 1].map(|axis| places[b][axis] - places[a][axis]), radii[a] + radii[b]);
                if dx * dx + dy * dy < wanted * wanted {
                    let [dx, dy] = if dx * dx + dy * dy < 1e-6 {
                        forces::sunflower(b, 1e-2)
                    } else {
                        [dx, dy]
                    };
                    let share = 0.5 * (wanted / dx.hypot(dy) - 1.0);
                    places[a] = [places[a][0] - share * dx, places[a][1] - share * dy];
                    places[b] = [places[b][0] + share * dx, places[b][1] + share * dy];
                }
            }
        }
        places
            .iter_mut()
            .for_each(|place| *place = [0, 1].map(|axis| place[axis].clamp(0.0, size[axis])));
    }
    Ok(())
}
