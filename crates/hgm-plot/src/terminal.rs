//! Histograms of whole numbers as text.

use std::ops::Range;

const BAR: usize = 44;
const ROWS: usize = 14;

/// Bins of one width, or of doubling width if a long tail would leave most of those empty.
fn bins(counts: &[f64], expected: &[f64]) -> Vec<Range<usize>> {
    let (total, end) = (counts.iter().sum::<f64>(), counts.len());
    let first = |counts: &[f64]| counts.iter().position(|&count| count >= 0.5);
    let start = first(counts).unwrap_or(0).min(first(expected).unwrap_or(end));
    let width = (end - start).div_ceil(ROWS).max(1);
    let is_long_tailed =
        width > 1 && counts[start..start + 2 * width].iter().sum::<f64>() > 0.85 * total;
    let next =
        |from: usize| if is_long_tailed { (from + 1).next_power_of_two() } else { from + width };
    std::iter::successors(Some(start), |&from| Some(next(from)))
        .take_while(|&from| from < end)
        .map(|from| from..next(from).min(end))
        .collect()
}

/// Draws how many things have each value from 0, as bars. `expected` counts, if there are any,
/// are marked on the bars and listed beside them. `titles` heads the columns.
pub fn histogram(titles: [&str; 3], counts: &[f64], expected: Option<&[f64]>) -> String {
    let sum = |values: &[f64], bin: &Range<usize>| {
        values.iter().take(bin.end).skip(bin.start).fold(0.0, |a, b| a + b)
    };
    let rows: Vec<_> = bins(counts, expected.unwrap_or_default())
        .into_iter()
        .map(|bin| (sum(counts, &bin), expected.map(|expected| sum(expected, &bin)), bin))
        .collect();
    let largest =
        rows.iter().map(|row| row.0.max(row.1.unwrap_or(0.0))).fold(f64::MIN_POSITIVE, f64::max);
    let mut table = vec![
        [titles[0], titles[1], if expected.is_some() { titles[2] } else { "" }, ""]
            .map(str::to_owned),
    ];
    for (count, expected, bin) in rows {
        let eighths = (count / largest * (8 * BAR) as f64).ceil() as usize;
        let mut bar = vec!['█'; eighths / 8];
        bar.extend("▏▎▍▌▋▊▉".chars().nth((eighths % 8).wrapping_sub(1)));
        if let Some(expected) = expected {
            let place = ((expected / largest * BAR as f64) as usize).min(BAR - 1);
            bar.resize(bar.len().max(place + 1), ' ');
            bar[place] = '•';
        }
        let label = if bin.len() == 1 {
            bin.start.to_string()
        } else {
            format!("{}-{}", bin.start, bin.end - 1)
        };
        table.push([
            label,
            format!("{count:.0}"),
            expected.map(|expected| format!("{expected:.1}")).unwrap_or_default(),
            bar.into_iter().collect(),
        ]);
    }
    let [first, second, third] = [0, 1, 2]
        .map(|column| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let third = if third > 0 { third + 2 } else { 0 };
    let line = |[label, count, expected, bar]: &[String; 4]| {
        format!("{label:>first$}  {count:>second$}{expected:>third$}  {bar}").trim_end().to_owned()
            + "\n"
    };
    table.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_cover_every_value_once() {
        let long_tail: Vec<_> = (1..3000).map(|value| 1e6 / f64::from(value).powi(2)).collect();
        for counts in [vec![], vec![5.0], vec![0.0, 0.0, 3.0], vec![2.0; 100], long_tail] {
            let bins = bins(&counts, &[]);
            assert!(bins.len() <= ROWS && bins.windows(2).all(|two| two[0].end == two[1].start));
            assert_eq!(
                bins.into_iter().flatten().map(|value| counts[value]).sum::<f64>(),
                counts.iter().sum::<f64>()
            );
        }
    }

    #[test]
    fn bars_are_to_scale() {
        let text = histogram(["k", "nodes", ""], &[1.0, 0.0, 4.0], None);
        assert_eq!(
            text,
            format!(
                "k  nodes\n0      1  {}\n1      0\n2      4  {}\n",
                "█".repeat(11),
                "█".repeat(44)
            )
        );
    }
}
