//! Figures of one or more panels, as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::axis::Axis;

/// Colours that readers with any common colour blindness can tell apart (Okabe and Ito), and then
/// others that most can.
pub(crate) const COLOURS: [RGBColor; 12] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(51, 34, 136),
    RGBColor(153, 153, 51),
    RGBColor(136, 34, 85),
    RGBColor(17, 90, 51),
    RGBColor(140, 90, 50),
    RGBColor(160, 90, 230),
];

/// Plotters places things at whole units, so it draws this much larger than the figure is shown.
pub(crate) const FINE: u32 = 4;
const PANEL: (u32, u32) = (460, 340);
pub(crate) const FONT: &str = "Helvetica, Arial, sans-serif";

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// A dot at each point.
    Dots,
    /// A line through the points.
    Line,
    /// A bar of this width under each point.
    Bars(f64),
    /// A dashed vertical line at each point's x.
    Rules,
}

/// Points that are drawn alike.
#[derive(Clone, Debug)]
struct Series {
    /// Its entry in the legend, unless it is empty.
    label: String,
    /// How it is drawn.
    mark: Mark,
    /// Its x and y. Points that a logarithmic axis can't show are left out.
    points: Vec<(f64, f64)>,
}

/// One pair of axes.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    title: String,
    labels: [String; 2],
    is_log: [bool; 2],
    series: Vec<Series>,
}

/// Panels in rows.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The panels.
    pub panels: Vec<Panel>,
    /// The panels in a row.
    pub columns: usize,
}

pub(crate) type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

impl Panel {
    /// An empty panel with linear axes.
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        Self {
            title: title.to_owned(),
            labels: [x_label, y_label].map(str::to_owned),
            ..Self::default()
        }
    }

    /// Makes either axis logarithmic.
    pub fn log(self, x: bool, y: bool) -> Self {
        Self { is_log: [x, y], ..self }
    }

    /// Adds a series, in the next colour.
    pub fn with(
        mut self,
        label: &str,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.series.push(Series {
            label: label.to_owned(),
            mark,
            points: points.into_iter().collect(),
        });
        self
    }

    fn shown<'a>(&'a self, series: &'a Series) -> impl Iterator<Item = (f64, f64)> + Clone + 'a {
        let fits =
            |value: f64, axis: usize| value.is_finite() && (value > 0.0 || !self.is_log[axis]);
        series
            .points
            .iter()
            .copied()
            .filter(move |&(x, y)| fits(x, 0) && (series.mark == Mark::Rules || fits(y, 1)))
    }

    fn axes(&self) -> (Axis, Axis) {
        let corners = self.series.iter().flat_map(|series| {
            self.shown(series).flat_map(|(x, y)| match series.mark {
                Mark::Bars(width) => [(x - width / 2.0, 0.0), (x + width / 2.0, y)],
                Mark::Rules => [(x, f64::NAN); 2],
                _ => [(x, y); 2],
            })
        });
        (
            Axis::holding(corners.clone().map(|point| point.0), self.is_log[0]),
            Axis::holding(corners.map(|point| point.1), self.is_log[1]),
        )
    }

    fn draw(&self, area: &DrawingArea<SVGBackend, Shift>) -> Drawn<()> {
        let (x_axis, y_axis) = self.axes();
        let font = |size: u32| (FONT, size * FINE).into_font();
        let mut chart = ChartBuilder::on(area)
            .caption(self.title.replace(char::is_control, " "), font(17))
            .margin(12 * FINE)
            .x_label_area_size(42 * FINE)
            .y_label_area_size(62 * FINE)
            .build_cartesian_2d(x_axis, y_axis)?;
        let (across, up) = (chart.x_range(), chart.y_range());
        chart
            .configure_mesh()
            .x_desc(&self.labels[0])
            .y_desc(&self.labels[1])
            .label_style(font(14))
            .axis_desc_style(font(16))
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(232, 232, 232).stroke_width(FINE))
            .axis_style(BLACK.stroke_width(FINE))
            .set_all_tick_mark_size(4 * FINE)
            .draw()?;

        // Bars stay visible on an axis that reaches far beyond them.
        let thinnest = if self.is_log[0] { 0.0 } else { (across.end - across.start) / 600.0 };
        let unit = FINE as i32;
        for (series, colour) in self.series.iter().zip(COLOURS.into_iter().cycle()) {
            let (points, stroke) = (self.shown(series), colour.stroke_width(2 * FINE));
            let drawn = match series.mark {
                Mark::Dots => chart.draw_series(
                    points.map(|point| Circle::new(point, 5 * unit / 2, colour.mix(0.75).filled())),
                )?,
                Mark::Line => chart.draw_series(LineSeries::new(points, stroke))?,
                Mark::Bars(width) => chart.draw_series(points.map(|(x, y)| {
                    let half = (0.47 * width).max(thinnest);
                    Rectangle::new([(x - half, up.start), (x + half, y)], colour.mix(0.55).filled())
                }))?,
                Mark::Rules => chart.draw_series(points.flat_map(|(x, _)| {
                    DashedLineSeries::new([(x, up.start), (x, up.end)], 6 * unit, 4 * unit, stroke)
                }))?,
            };
            let mark = series.mark;
            if !series.label.is_empty() {
                drawn.label(series.label.replace(char::is_control, " ")).legend(move |(x, y)| {
                    match mark {
                        Mark::Dots => {
                            Circle::new((x + 8 * unit, y), 3 * unit, colour.filled()).into_dyn()
                        }
                        Mark::Bars(_) => Rectangle::new(
                            [(x, y - 5 * unit), (x + 16 * unit, y + 5 * unit)],
                            colour.mix(0.55).filled(),
                        )
                        .into_dyn(),
                        Mark::Line | Mark::Rules => {
                            PathElement::new([(x, y), (x + 16 * unit, y)], stroke).into_dyn()
                        }
                    }
                });
            }
        }
        if self.series.iter().any(|series| !series.label.is_empty()) {
            // The legend takes the corner that has the fewest points near it.
            let (left, bottom) = chart.backend_coord(&(across.start, up.start));
            let (right, top) = chart.backend_coord(&(across.end, up.end));
            let crowding = |(corner_x, corner_y): (i32, i32)| {
                let is_near = |point: &(f64, f64)| {
                    let (x, y) = chart.backend_coord(point);
                    (x - corner_x).abs() < (right - left) * 45 / 100
                        && (y - corner_y).abs() < (bottom - top) / 4
                };
                self.series
                    .iter()
                    .filter(|series| series.mark != Mark::Rules)
                    .flat_map(|series| self.shown(series))
                    .filter(is_near)
                    .count()
            };
            let corners = [
                (SeriesLabelPosition::UpperRight, (right, top)),
                (SeriesLabelPosition::UpperLeft, (left, top)),
                (SeriesLabelPosition::LowerLeft, (left, bottom)),
            ];
            let has_bars = self.series.iter().any(|series| matches!(series.mark, Mark::Bars(_)));
            let corner = corners
                .into_iter()
                .take(if has_bars { 2 } else { 3 })
                .min_by_key(|corner| crowding(corner.1));
            let position = corner.map_or(SeriesLabelPosition::UpperRight, |corner| corner.0);
            chart
                .configure_series_labels()
                .position(position)
                .label_font(font(14))
                .margin(6 * FINE)
                .legend_area_size(22 * FINE)
                .background_style(WHITE.mix(0.8))
                .draw()?;
        }
        Ok(())
    }
}

impl Figure {
    /// The figure as an SVG document.
    pub fn to_svg(&self) -> String {
        let columns = self.columns.clamp(1, self.panels.len().max(1));
        let rows = self.panels.len().div_ceil(columns).max(1);
        document((PANEL.0 * columns as u32, PANEL.1 * rows as u32), |whole| {
            self.panels
                .iter()
                .zip(whole.split_evenly((rows, columns)))
                .try_for_each(|(panel, area)| panel.draw(&area))
        })
    }
}

/// An SVG document of the given size. `draw` works in units [`FINE`] times smaller.
pub(crate) fn document(
    (width, height): (u32, u32),
    draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Drawn<()>,
) -> String {
    let mut svg = String::new();
    let whole =
        SVGBackend::with_string(&mut svg, (width * FINE, height * FINE)).into_drawing_area();
    whole
        .fill(&WHITE)
        .and_then(|()| draw(&whole))
        .and_then(|()| whole.present())
        .expect("drawing into a string can't fail");
    drop(whole);
    let size = |scale| format!("width=\"{}\" height=\"{}\"", width * scale, height * scale);
    svg.replacen(&size(FINE), &size(1), 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_any_points_can_be_drawn() {
        let odd = [(0.0, 0.0), (f64::NAN, 1.0), (-1.0, f64::INFINITY), (1e-300, 1e300)];
        let panel = |mark, is_log| {
            Panel::new("<script>&", "x", "y").log(is_log, is_log).with("a<b", mark, odd).with(
                "",
                mark,
                [],
            )
        };
        let marks = [Mark::Dots, Mark::Line, Mark::Bars(1.0), Mark::Rules];
        let mut panels: Vec<_> =
            marks.into_iter().flat_map(|mark| [panel(mark, false), panel(mark, true)]).collect();
        panels.push(Panel::default());
        let svg = Figure { panels, columns: 3 }.to_svg();
        assert!(
            svg.starts_with("<svg width=\"1380\" height=\"1020\"")
                && svg.contains("&lt;script&gt;&amp;")
                && !svg.contains("a<b")
        );
    }
}
