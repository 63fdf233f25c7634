//! The push of all nodes on each, with far groups taken as single masses (Barnes and Hut).

use std::ops::Range;

use rayon::prelude::*;

use super::{Point, span};

/// The most bodies in a leaf. They descend the tree together, one to a lane.
const LANES: usize = 16;

#[derive(Clone, Copy)]
struct Body {
    place: Point,
    mass: f32,
    node: u32,
}

struct Cell {
    centre: Point,
    mass: f32,
    /// The least and the largest of each coordinate.
    spans: [[f32; 2]; 2],
    /// The squared distance from which it counts as one mass.
    far: f32,
    bodies: Range<usize>,
    /// The next cell that is not inside it.
    after: usize,
}

struct Tree {
    /// In the order of a descent, each before its two halves.
    cells: Vec<Cell>,
    bodies: Vec<Body>,
}

/// For each place, the sum of mass over distance, pointing away from each mass.
pub fn pushes(places: &[Point], masses: &[f32]) -> Vec<Point> {
    let body = |((&place, &mass), node)| Body { place, mass, node };
    let bodies = places.iter().zip(masses).zip(0..).map(body).collect();
    let mut tree = Tree { cells: Vec::new(), bodies };
    tree.add(0..places.len());
    let leaves: Vec<_> = tree.cells.iter().filter(|cell| cell.bodies.len() <= LANES).collect();
    let sums: Vec<_> = leaves.par_iter().with_min_len(32).map(|leaf| tree.push(leaf)).collect();
    let mut pushes = vec![[0.0; 2]; places.len()];
    for (leaf, [across, down]) in leaves.iter().zip(sums) {
        for (lane, body) in tree.bodies[leaf.bodies.clone()].iter().enumerate() {
            pushes[body.node as usize] = [across[lane], down[lane]];
        }
    }
    pushes
}

impl Tree {
    fn add(&mut self, range: Range<usize>) {
        let (index, bodies) = (self.cells.len(), &mut self.bodies[range.clone()]);
        let spans = [0, 1].map(|axis| span(bodies.iter().map(|body| body.place), axis));
        let [mass, x, y] = bodies.iter().fold([0.0; 3], |[all, x, y], Body { place, mass, .. }| {
            [all + mass, x + mass * place[0], y + mass * place[1]]
        });
        let sides = spans.map(|[low, high]| high - low);
        let (centre, far) = ([x / mass, y / mass], sides[0] * sides[0] + sides[1] * sides[1]);
        self.cells.push(Cell { centre, mass, spans, far, bodies: range.clone(), after: index + 1 });
        if bodies.len() > LANES {
            // Leaves are filled, so that few lanes are idle.
            let (axis, middle) =
                (usize::from(sides[1] > sides[0]), bodies.len().div_ceil(2 * LANES) * LANES);
            bodies.select_nth_unstable_by(middle, |a, b| a.place[axis].total_cmp(&b.place[axis]));
            self.add(range.start..range.start + middle);
            self.add(range.start + middle..range.end);
            self.cells[index].after = self.cells.len();
        }
    }

    /// Both coordinates of the push on each of a leaf's bodies.
    fn push(&self, leaf: &Cell) -> [[f32; LANES]; 2] {
        let ([mut x, mut y], [mut across, mut down]) = ([[0.0; LANES]; 2], [[0.0; LANES]; 2]);
        for (lane, body) in self.bodies[leaf.bodies.clone()].iter().enumerate() {
            [x[lane], y[lane]] = body.place;
        }
        let (mut sources, mut index) = (Vec::with_capacity(256), 0);
        while let Some(cell) = self.cells.get(index) {
            let gap = |axis: usize| {
                let [low, high] = leaf.spans[axis];
                (low - cell.centre[axis]).max(cell.centre[axis] - high).max(0.0)
            };
            index += 1;
            if gap(0) * gap(0) + gap(1) * gap(1) >= cell.far {
                sources.push((cell.centre, cell.mass));
                index = cell.after;
            } else if cell.bodies.len() <= LANES {
                sources.extend(
                    self.bodies[cell.bodies.clone()].iter().map(|body| (body.place, body.mass)),
                );
            }
        }
        for (from, mass) in sources {
            for lane in 0..LANES {
                let (dx, dy) = (x[lane] - from[0], y[lane] - from[1]);
                let strength = mass / (dx * dx + dy * dy + 1e-4);
                across[lane] += dx * strength;
                down[lane] += dy * strength;
            }
        }
        [across, down]
    }
}
