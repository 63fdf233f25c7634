//! Drawings of networks.

use hgm_core::{Monitor, Result};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::figure::{COLOURS, FINE, FONT, document};
use crate::layout::{self, Point};

/// The most nodes that a drawing can show.
pub const MOST_DRAWN_NODES: u32 = 20_000;

/// The most edges that a drawing can show.
pub const MOST_DRAWN_EDGES: u64 = 200_000;

/// Up to this many nodes are all named. Of more, the largest few are, where there is room.
const ALL_NAMED: usize = 80;

const GREY: RGBColor = RGBColor(150, 150, 150);

/// A network to draw. Each of its lists of nodes has an entry for every node, or is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drawing<'a> {
    /// A line above it.
    pub title: &'a str,
    /// The number of nodes.
    pub nodes: u32,
    /// The edges, each once.
    pub edges: &'a [(u32, u32)],
    /// Each node's name.
    pub names: &'a [String],
    /// What each node's area grows with, if not its degree. None is negative.
    pub sizes: &'a [f64],
    /// Each node's group, which colours it and draws it to the others. One without is grey.
    pub groups: &'a [Option<u32>],
    /// Each group's entry in the legend.
    pub legend: &'a [String],
}

fn fine([x, y]: Point) -> (i32, i32) {
    ((x * FINE as f32) as i32, (y * FINE as f32) as i32)
}

/// `text` on one line, and short.
fn shown(text: &str, most: usize) -> String {
    let start =
        text.chars().take(most).map(|letter| if letter.is_control() { ' ' } else { letter });
    start.chain(text.chars().nth(most).map(|_| '…')).collect()
}

impl Drawing<'_> {
    fn group(&self, node: u32) -> Option<u32> {
        self.groups.get(node as usize).map_or(Some(0), |&group| group)
    }

    /// The groups from the largest down, and each one's colour.
    fn palette(&self) -> (Vec<usize>, Vec<RGBAColor>) {
        let mut sizes =
            vec![0; self.groups.iter().flatten().max().map_or(1, |&last| last as usize + 1)];
        self.groups.iter().flatten().for_each(|&group| sizes[group as usize] += 1);
        let (mut order, mut colours) =
            (Vec::from_iter(0..sizes.len()), vec![GREY.to_rgba(); sizes.len()]);
        order.sort_by_key(|&group| std::cmp::Reverse(sizes[group]));
        for (rank, &group) in order.iter().enumerate() {
            let further = || {
                HSLColor((rank as f64 * 0.381_966).fract(), 0.55, 0.4 + 0.1 * (rank % 3) as f64)
                    .to_rgba()
            };
            colours[group] = COLOURS.get(rank).map_or_else(further, Color::to_rgba);
        }
        (order, colours)
    }

    /// Each node's place and radius in a box that is `side` long, and the size of the box.
    fn discs(&self, side: f32, monitor: &dyn Monitor) -> Result<(Vec<Point>, Vec<f32>, Point)> {
        let mut links = vec![Vec::new(); self.nodes as usize];
        for &(a, b) in self.edges {
            let weight = if self.group(a) == self.group(b) { 1.0 } else { 0.35 };
            links[a as usize].push((b, weight));
            links[b as usize].push((a, weight));
        }
        let (mut places, size) = layout::place(&links, monitor)?;
        let zoom = (side / size[0].max(size[1])).min(150.0);
        places.iter_mut().for_each(|place| *place = place.map(|part| part * zoom));
        let value = |node: usize| self.sizes.get(node).copied().unwrap_or(links[node].len() as f64);
        let largest = (0..links.len()).map(value).fold(f64::MIN_POSITIVE, f64::max);
        let shares: Vec<_> =
            (0..links.len()).map(|node| 0.25 + (value(node) / largest).sqrt() as f32).collect();
        // The discs cover about a twentieth of the box.
        let covered = shares.iter().map(|share| share * share).sum::<f32>();
        let unit = (0.125 * zoom * (size[0] * size[1] / covered).sqrt()).min(11.0);
        let radii: Vec<_> = shares.iter().map(|share| unit * share).collect();
        let (room, size) = (
            if links.len() <= ALL_NAMED && !self.names.is_empty() { 10.0 } else { 0.1 * unit },
            size.map(|part| part * zoom),
        );
        layout::separate(
            &mut places,
            &Vec::from_iter(radii.iter().map(|radius| radius + room)),
            size,
            monitor,
        )?;
        Ok((places, radii, size))
    }

    /// The drawing as an SVG document. It takes O(n log n + m) time.
    pub fn to_svg(&self, monitor: &dyn Monitor) -> Result<String> {
        const MARGIN: f32 = 55.0;
        let side = (22.0 * (self.nodes as f32).sqrt()).clamp(530.0, 1500.0);
        let ((mut places, radii, size), (order, colours)) =
            (self.discs(side, monitor)?, self.palette());
        let legend =
            order.iter().filter_map(|&group| Some((self.legend.get(group)?, colours[group])));
        let legend: Vec<_> =
            legend.take(if self.legend.len() > 1 { COLOURS.len() } else { 0 }).collect();
        places.iter_mut().for_each(|place| {
            *place = [place[0] + MARGIN + (side - size[0]) / 2.0, place[1] + MARGIN]
        });
        let width = side + 2.0 * MARGIN + if legend.is_empty() { 0.0 } else { 170.0 };
        let height = size[1].max(22.0 * legend.len() as f32) + 2.0 * MARGIN;
        let mut by_size = Vec::from_iter(0..places.len());
        by_size.sort_by(|&a, &b| radii[b].total_cmp(&radii[a]));
        let colour =
            |group: Option<u32>| group.map_or(GREY.to_rgba(), |group| colours[group as usize]);
        let text = |size: u32, across, down| {
            TextStyle::from((FONT, size * FINE)).pos(Pos::new(across, down))
        };

        Ok(document((width as u32, height as u32), |area| {
            area.draw_text(
                &shown(self.title, 200),
                &text(22, HPos::Center, VPos::Top),
                fine([MARGIN + side / 2.0, 10.0]),
            )?;
            // The more ink the edges would take, the fainter they are.
            let ends = |&(a, b): &(u32, u32)| [a, b].map(|node| places[node as usize]);
            let ink: f32 =
                self.edges.iter().map(ends).map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1])).sum();
            let opacity = f64::from((0.12 * size[0] * size[1] / ink).clamp(0.04, 0.6) * 100.0)
                .round()
                / 100.0;
            for edge in self.edges {
                let shared = self
                    .group(edge.0)
                    .filter(|&group| !legend.is_empty() && self.group(edge.1) == Some(group));
                let line = shared
                    .map_or(RGBColor(110, 110, 110).to_rgba(), |group| colours[group as usize]);
                area.draw(&PathElement::new(
                    ends(edge).map(fine),
                    line.mix(opacity).stroke_width(FINE),
                ))?;
            }
            for &node in by_size.iter().rev() {
                let radius = (radii[node] * FINE as f32).ceil() as i32;
                area.draw(&Circle::new(
                    fine(places[node]),
                    radius,
                    colour(self.group(node as u32)).filled(),
                ))?;
            }
            let mut taken = Vec::<(Point, f32)>::new();
            for &node in by_size.iter().take(if self.names.len() <= ALL_NAMED {
                self.names.len()
            } else {
                20
            }) {
                let (name, at) = (
                    shown(&self.names[node], 30),
                    [places[node][0], places[node][1] - radii[node] - 1.0],
                );
                let half = 3.5 * name.chars().count() as f32;
                let is_clear = |&([x, y], other): &(Point, f32)| {
                    (x - at[0]).abs() > half + other || (y - at[1]).abs() > 14.0
                };
                if self.names.len() <= ALL_NAMED || taken.iter().all(is_clear) {
                    let behind = [fine([at[0] - half, at[1] - 15.0]), fine([at[0] + half, at[1]])];
                    area.draw(&Rectangle::new(behind, WHITE.mix(0.65).filled()))?;
                    area.draw_text(&name, &text(14, HPos::Center, VPos::Bottom), fine(at))?;
                    taken.push((at, half));
                }
            }
            for (row, (name, colour)) in legend.iter().enumerate() {
                let [x, y] = [side + 2.0 * MARGIN, MARGIN + 22.0 * row as f32];
                area.draw(&Rectangle::new(
                    [fine([x, y - 6.0]), fine([x + 12.0, y + 6.0])],
                    colour.filled(),
                ))?;
                area.draw_text(
                    &shown(name, 20),
                    &text(15, HPos::Left, VPos::Center),
                    fine([x + 18.0, y]),
                )?;
            }
            Ok(())
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_of_nodes_stay_apart_and_a_grid_lies_flat() {
        let along = (0..2500).filter(|node| node % 50 > 0).map(|node| (node - 1, node));
        let edges: Vec<_> = along
            .chain((50..2500).map(|node| (node - 50, node)))
            .chain((2501..2700).map(|leaf| (2500, leaf)))
            .collect();
        let (places, radii, _) = Drawing { nodes: 2800, edges: &edges, ..Drawing::default() }
            .discs(1100.0, &())
            .unwrap();
        let distance =
            |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
        assert!((0..2800).all(|a| (0..a).all(|b| distance(a, b) > 0.9 * (radii[a] + radii[b]))));
        assert!(
            [(0, 2499), (49, 2450), (0, 49), (0, 2450)]
                .into_iter()
                .all(|(a, b)| distance(a, b) > 25.0 * distance(1275, 1276))
        );
    }

    #[test]
    fn nothing_can_be_drawn_too() {
        let svg = |nodes| Drawing { nodes, ..Drawing::default() }.to_svg(&()).unwrap();
        assert!(!svg(0).contains("<circle") && svg(1).contains("<circle"));
    }
}
