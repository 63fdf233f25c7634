//! An axis with round ticks, linear or logarithmic.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

#[derive(Clone)]
pub struct Axis {
    /// The ends and the ticks, as logarithms if the axis is logarithmic.
    span: Range<f64>,
    ticks: Vec<f64>,
    is_log: bool,
}

impl Axis {
    /// An axis that holds `values`, with a little room at each end but for one at zero.
    pub fn holding(values: impl Iterator<Item = f64>, is_log: bool) -> Self {
        let values = values
            .map(|value| if is_log { value.log10() } else { value })
            .filter(|value| value.is_finite());
        let (low, high) = values
            .fold(None, |span: Option<(f64, f64)>, value| {
                Some(span.map_or((value, value), |span| (span.0.min(value), span.1.max(value))))
            })
            .unwrap_or((0.0, 1.0));
        let room = if high > low { 0.04 * (high - low) } else { 0.5 * low.abs().max(1.0) };
        let span = if low == 0.0 && !is_log { 0.0 } else { low - room }..high + room;
        let length = span.end - span.start;
        let ticks: Vec<f64> = if is_log && length < 2.0 {
            let digits: &[f64] = if length < 0.7 {
                &[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0]
            } else {
                &[1.0, 2.0, 5.0]
            };
            (span.start.floor() as i32..=span.end as i32)
                .flat_map(|power| digits.iter().map(move |digit| f64::from(power) + digit.log10()))
                .collect()
        } else {
            let power = 10f64.powf((length / 7.0).log10().floor());
            let step = [1.0, 2.0, 5.0, 10.0]
                .map(|digit| digit * power)
                .into_iter()
                .find(|step| length / step <= 7.0)
                .unwrap_or(length);
            let step = if is_log { step.max(1.0) } else { step };
            (0..9).map(|index| ((span.start / step).ceil() + f64::from(index)) * step).collect()
        };
        Self { ticks: ticks.into_iter().filter(|tick| span.contains(tick)).collect(), span, is_log }
    }

    fn value(&self, place: f64) -> f64 {
        if self.is_log { 10f64.powf(place) } else { place }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let place = if self.is_log { value.log10() } else { *value };
        let share = ((place - self.span.start) / (self.span.end - self.span.start)).clamp(0.0, 1.0);
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|&tick| self.value(tick)).collect()
    }

    fn range(&self) -> Range<f64> {
        self.value(self.span.start)..self.value(self.span.end)
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let exact = format!("{value:.9e}");
        let (mantissa, exponent) = exact.split_once('e').unwrap_or((&exact, "0"));
        let (mantissa, power) = (
            mantissa.trim_end_matches('0').trim_end_matches('.'),
            exponent.parse::<i32>().unwrap_or(0),
        );
        if (-3..if self.is_log { 4 } else { 6 }).contains(&power) {
            return (exact.parse::<f64>().unwrap_or(*value) + 0.0).to_string().replace('-', "−");
        }
        let raised: String = exponent
            .chars()
            .map(|digit| {
                digit
                    .to_digit(10)
                    .and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize))
                    .unwrap_or('⁻')
            })
            .collect();
        if mantissa == "1" { format!("10{raised}") } else { format!("{mantissa}·10{raised}") }
    }
}
