//! Drawings of small networks.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::figure::{COLOURS, FINE, FONT, document};

/// The most nodes that are drawn. The layout takes time in proportion to their square.
pub const MOST_DRAWN_NODES: u32 = 3000;

/// Places nodes by the forces of Fruchterman and Reingold, with a pull to the middle that keeps
/// components together. It starts from a spiral, so one graph always gets one layout.
fn layout(nodes: usize, edges: &[(u32, u32)]) -> Vec<[f32; 2]> {
    const STEPS: usize = 250;
    let spiral = |node: usize| ((node as f32 + 0.5).sqrt(), node as f32 * 2.399_963);
    let (mut x, mut y): (Vec<f32>, Vec<f32>) = (0..nodes)
        .map(spiral)
        .map(|(radius, angle)| (radius * angle.cos(), radius * angle.sin()))
        .unzip();
    let pull = (3.0 * nodes as f32 / edges.len().max(1) as f32).min(1.0);
    for step in 0..STEPS {
        let push = |node: usize| {
            let mut sums = [[0.0; 8]; 2];
            for (xs, ys) in x.chunks(8).zip(y.chunks(8)) {
                for (lane, (other_x, other_y)) in xs.iter().zip(ys).enumerate() {
                    let (dx, dy) = (x[node] - other_x, y[node] - other_y);
                    // The second term keeps hubs with the same neighbours from overlapping.
                    let near = 1.0 / (dx * dx + dy * dy + 1e-4);
                    let strength = near + 0.4 * near * near;
                    (sums[0][lane], sums[1][lane]) =
                        (sums[0][lane] + dx * strength, sums[1][lane] + dy * strength);
                }
            }
            [
                sums[0].iter().sum::<f32>() - 0.8 * x[node],
                sums[1].iter().sum::<f32>() - 0.8 * y[node],
            ]
        };
        let mut forces: Vec<_> = (0..nodes).map(push).collect();
        for (a, b) in edges.iter().map(|&(a, b)| (a as usize, b as usize)) {
            let apart = [x[a] - x[b], y[a] - y[b]];
            let strength = pull * apart[0].hypot(apart[1]);
            (0..2).for_each(|axis| {
                (forces[a][axis], forces[b][axis]) = (
                    forces[a][axis] - apart[axis] * strength,
                    forces[b][axis] + apart[axis] * strength,
                )
            });
        }
        let reach = 0.3 * (nodes as f32).sqrt() * (1.0 - step as f32 / STEPS as f32).powi(3) + 1e-3;
        for (node, [fx, fy]) in forces.into_iter().enumerate() {
            let share = (reach / fx.hypot(fy)).min(1.0);
            (x[node], y[node]) = (x[node] + fx * share, y[node] + fy * share);
        }
    }
    x.into_iter().zip(y).map(|(x, y)| [x, y]).collect()
}

/// A drawing as SVG. A node's area grows with its degree. `labels` has one for each node, or none.
pub fn network(title: &str, nodes: u32, edges: &[(u32, u32)], labels: &[String]) -> String {
    const SIDE: f32 = 640.0;
    let places = layout(nodes as usize, edges);
    let span = |axis: usize| {
        places.iter().fold((f32::MAX, f32::MIN), |(low, high), place| {
            (low.min(place[axis]), high.max(place[axis]))
        })
    };
    let spans = [span(0), span(1)];
    let zoom = (SIDE - 110.0) / (spans[0].1 - spans[0].0).max(spans[1].1 - spans[1].0).max(1e-3);
    let at = |node: u32, down: f32| {
        let [x, y] = [0, 1].map(|axis| {
            SIDE / 2.0
                + zoom * (places[node as usize][axis] - spans[axis].0.midpoint(spans[axis].1))
        });
        ((x * FINE as f32) as i32, ((y + 8.0 + down) * FINE as f32) as i32)
    };
    let mut degrees = vec![0f32; nodes as usize];
    edges.iter().flat_map(|&(a, b)| [a, b]).for_each(|node| degrees[node as usize] += 1.0);
    let (largest, unit) = (
        degrees.iter().copied().fold(1.0, f32::max),
        (60.0 / (nodes as f32).sqrt()).clamp(2.5, 9.0),
    );
    let radius = |node: u32| unit * (0.4 + 0.9 * (degrees[node as usize] / largest).sqrt());
    let text =
        |size: u32, side| TextStyle::from((FONT, size * FINE)).pos(Pos::new(HPos::Center, side));
    document((SIDE as u32, SIDE as u32), |area| {
        area.draw_text(
            &title.replace(char::is_control, " "),
            &text(22, VPos::Top),
            ((SIDE as u32 * FINE / 2) as i32, 10 * FINE as i32),
        )?;
        let line = RGBColor(90, 90, 90)
            .mix((12.0 / (edges.len() as f64).sqrt()).clamp(0.08, 0.6))
            .stroke_width(FINE);
        edges
            .iter()
            .try_for_each(|&(a, b)| area.draw(&PathElement::new([at(a, 0.0), at(b, 0.0)], line)))?;
        (0..nodes).try_for_each(|node| {
            area.draw(&Circle::new(
                at(node, 0.0),
                (radius(node) * FINE as f32) as i32,
                COLOURS[0].filled(),
            ))
        })?;
        labels.iter().zip(0..).try_for_each(|(label, node)| {
            area.draw_text(
                &label.replace(char::is_control, " "),
                &text(14, VPos::Bottom),
                at(node, -radius(node) - 1.0),
            )
        })
    })
}
