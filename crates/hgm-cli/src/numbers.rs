//! Numbers as people type and read them.

use hgm_graphs::io::whole_number;

/// A parser of whole numbers from `least` to `most`, typed like 1000000, 1e6 or 1_000_000.
pub fn count<T: TryFrom<u64>>(least: u64, most: u64) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let value =
            whole_number(&text.replace('_', "")).filter(|value| (least..=most).contains(value));
        let refusal = || format!("must be a whole number from {least} to {most}");
        value.and_then(|value| value.try_into().ok()).ok_or_else(refusal)
    }
}

/// A parser of any real number; the library checks its range.
pub fn real(text: &str) -> Result<f64, String> {
    text.replace('_', "").parse().map_err(|_| "must be a number, such as 2, 0.5 or 1e-3".to_owned())
}

/// 1,234,567.
pub fn grouped(value: impl Into<u64>) -> String {
    indicatif::HumanCount(value.into()).to_string()
}

/// `1 node`, or `1,234 nodes`.
pub fn counted(value: impl Into<u64>, noun: &str) -> String {
    let value = value.into();
    format!("{} {noun}{}", grouped(value), if value == 1 { "" } else { "s" })
}

/// About four significant digits, or a whole number where that has more.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        999.5..1e19 if value > 0.0 => grouped(value.round() as u64),
        size @ 0.001..999.5 => format!("{value:.*}", (3.0 - size.log10().floor()) as usize),
        _ => format!("{value:.3e}"),
    }
}

/// 12.3 ms or 4.56 s.
pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact_or_refused() {
        let parse = count::<u64>(0, u64::MAX);
        for text in ["1000000", "1e6", "1E+6", "1_000_000", "0.1e7", "1000000.0"] {
            assert_eq!(parse(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(parse("18446744073709551615"), Ok(u64::MAX));
        assert_eq!(parse("9.007199254740993e15"), Ok(9_007_199_254_740_993));
        for text in ["", "-1", "1.5", "1e-1", "1e20", "nan", "1,000", "e5"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reals_keep_four_digits() {
        let shown = [0.0, 1.6e-5, 0.08163, 15.996, 7_996_912.4].map(rounded);
        assert_eq!(shown, ["0", "1.600e-5", "0.08163", "16.00", "7,996,912"]);
    }
}
