//! Drawings of networks.

use hgm_core::{Monitor, Result};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::figure::{COLOURS, Drawn, FINE, FONT, document};
use crate::layout::{self, Point};

/// The most nodes that a drawing can show.
pub const MOST_DRAWN_NODES: u32 = 20_000;

/// The most edges that a drawing can show.
pub const MOST_DRAWN_EDGES: u64 = 200_000;

/// Up to this many nodes are all named. Of more, the largest few are, where there is room.
const ALL_NAMED: usize = 80;

/// The most groups in the legend.
const MOST_LISTED: usize = 24;

const MARGIN: f32 = 55.0;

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
                HSLColor(
                    ((rank - COLOURS.len()) as f64 * 0.381_966).fract(),
                    0.75,
                    [0.62, 0.72, 0.25][rank % 3],
                )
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

    /// The legend's rows, if there is more than one group. The last may stand for several.
    fn legend(&self, order: &[usize], colours: &[RGBAColor]) -> Vec<(String, RGBAColor)> {
        if self.legend.len() < 2 {
            return Vec::new();
        }
        let row = |&group: &usize| Some((shown(self.legend.get(group)?, 20), colours[group]));
        let mut rows: Vec<_> = order.iter().filter_map(row).collect();
        if rows.len() > MOST_LISTED {
            let more = rows.split_off(MOST_LISTED - 1).len();
            rows.push((format!("and {more} more"), TRANSPARENT));
        }
        rows.extend(self.groups.contains(&None).then(|| ("(none)".to_owned(), GREY.to_rgba())));
        rows
    }

    /// The drawing as an SVG document. It takes O(n log n + m) time.
    pub fn to_svg(&self, monitor: &dyn Monitor) -> Result<String> {
        let side = (22.0 * (self.nodes as f32).sqrt()).clamp(530.0, 1500.0);
        let ((mut places, radii, size), (order, colours)) =
            (self.discs(side, monitor)?, self.palette());
        // A large picture is shown shrunk, so its text is set larger.
        let (legend, scale) = (self.legend(&order, &colours), (side / 800.0).max(1.0));
        let corner = [MARGIN + (side - size[0]) / 2.0, MARGIN * scale];
        places.iter_mut().for_each(|place| *place = [place[0] + corner[0], place[1] + corner[1]]);
        let longest = legend.iter().map(|row| row.0.chars().count()).max();
        let width = side
            + 2.0 * MARGIN
            + longest.map_or(0.0, |letters| scale * (30.0 + 10.0 * letters as f32));
        let height = size[1].max(22.0 * scale * legend.len() as f32) + corner[1] + MARGIN;
        let mut by_size = Vec::from_iter(0..places.len());
        by_size.sort_by(|&a, &b| radii[b].total_cmp(&radii[a]));
        let scene = Scene { drawing: self, places, radii, by_size, colours, scale };

        Ok(document((width as u32, height as u32), |area| {
            let style = scene.text(22.0, HPos::Center, VPos::Top);
            area.draw_text(&shown(self.title, 200), &style, fine([MARGIN + side / 2.0, 10.0]))?;
            scene.edges(area, size, !legend.is_empty())?;
            scene.nodes(area)?;
            scene.names(area)?;
            scene.legend(area, &legend, [side + 2.0 * MARGIN, corner[1]])
        }))
    }
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A drawing that has been laid out.
struct Scene<'a> {
    drawing: &'a Drawing<'a>,
    places: Vec<Point>,
    radii: Vec<f32>,
    /// The nodes from the largest down.
    by_size: Vec<usize>,
    colours: Vec<RGBAColor>,
    /// How much larger than usual text is.
    scale: f32,
}

impl Scene<'_> {
    fn text(&self, size: f32, across: HPos, down: VPos) -> TextStyle<'static> {
        TextStyle::from((FONT, (size * self.scale) as u32 * FINE)).pos(Pos::new(across, down))
    }

    /// The more of a box of `size` the edges would cover, the fainter they are.
    fn edges(&self, area: &Area, size: Point, is_coloured: bool) -> Drawn<()> {
        let Self { drawing, places, colours, .. } = self;
        let ends = |&(a, b): &(u32, u32)| [a, b].map(|node| places[node as usize]);
        let ink: f32 =
            drawing.edges.iter().map(ends).map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1])).sum();
        let opacity =
            f64::from((0.12 * size[0] * size[1] / ink).clamp(0.04, 0.6) * 100.0).round() / 100.0;
        drawing.edges.iter().try_for_each(|edge| {
            let shared = drawing
                .group(edge.0)
                .filter(|&group| is_coloured && drawing.group(edge.1) == Some(group));
            let line =
                shared.map_or(RGBColor(110, 110, 110).to_rgba(), |group| colours[group as usize]);
            area.draw(&PathElement::new(ends(edge).map(fine), line.mix(opacity).stroke_width(FINE)))
        })
    }

    fn nodes(&self, area: &Area) -> Drawn<()> {
        self.by_size.iter().rev().try_for_each(|&node| {
            let group = self.drawing.group(node as u32);
            let colour = group.map_or(GREY.to_rgba(), |group| self.colours[group as usize]);
            let radius = (self.radii[node] * FINE as f32).ceil() as i32;
            area.draw(&Circle::new(fine(self.places[node]), radius, colour.filled()))
        })
    }

    fn names(&self, area: &Area) -> Drawn<()> {
        let (names, mut taken) = (self.drawing.names, Vec::<(Point, f32)>::new());
        let (are_few, height) = (names.len() <= ALL_NAMED, 15.0 * self.scale);
        for &node in self.by_size.iter().take(if are_few { names.len() } else { 20 }) {
            let (name, [x, y]) = (shown(&names[node], 30), self.places[node]);
            let (y, half) =
                (y - self.radii[node] - 1.0, 3.5 * self.scale * name.chars().count() as f32);
            let is_clear = |&(at, other): &(Point, f32)| {
                (x - at[0]).abs() > half + other || (y - at[1]).abs() > height
            };
            if are_few || taken.iter().all(is_clear) {
                let behind = [fine([x - half, y - height]), fine([x + half, y])];
                area.draw(&Rectangle::new(behind, WHITE.mix(0.65).filled()))?;
                area.draw_text(&name, &self.text(14.0, HPos::Center, VPos::Bottom), fine([x, y]))?;
                taken.push(([x, y], half));
            }
        }
        Ok(())
    }

    fn legend(&self, area: &Area, rows: &[(String, RGBAColor)], corner: Point) -> Drawn<()> {
        rows.iter().enumerate().try_for_each(|(row, (name, colour))| {
            let at = |x: f32, y: f32| {
                fine([corner[0] + x * self.scale, corner[1] + (y + 22.0 * row as f32) * self.scale])
            };
            area.draw(&Rectangle::new([at(0.0, -6.0), at(12.0, 6.0)], colour.filled()))?;
            area.draw_text(name, &self.text(15.0, HPos::Left, VPos::Center), at(18.0, 0.0))
        })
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
    fn the_legend_accounts_for_every_node() {
        let groups: Vec<_> = (0..30).map(Some).chain([None]).collect();
        let legend: Vec<_> = (0..30).map(|group| format!("group {group}")).collect();
        let drawing = Drawing { nodes: 31, groups: &groups, legend: &legend, ..Drawing::default() };
        let svg = drawing.to_svg(&()).unwrap();
        assert!(["group 22", "and 7 more", "(none)"].iter().all(|row| svg.contains(row)));
    }

    #[test]
    fn nothing_can_be_drawn_too() {
        let svg = |nodes| Drawing { nodes, ..Drawing::default() }.to_svg(&()).unwrap();
        assert!(!svg(0).contains("<circle") && svg(1).contains("<circle"));
    }
}
