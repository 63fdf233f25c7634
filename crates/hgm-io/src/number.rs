//! Numbers as files spell them.

/// The whole number that `text` spells, as in `12`, `12.0` or `1.2e+01`. It is exact for every
/// `u64`, which a detour through floats would not be.
pub fn whole_number(text: &str) -> Option<u64> {
    if let Ok(plain) = text.parse() {
        return Some(plain);
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    let append =
        |value: u64, digit: char| value.checked_mul(10)?.checked_add(digit.to_digit(10)?.into());
    fraction.chars().try_fold(whole.parse().ok()?, append)?.checked_mul(10u64.checked_pow(zeros)?)
}

/// The number that a node's name stands for. `007` and `+7` are names, not 7.
pub(crate) fn node_number(name: &[u8]) -> Option<u64> {
    match name {
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9', ..] => whole_number(str::from_utf8(name).ok()?),
        _ => None,
    }
}

/// A real number, with a point or a comma, or a logical value.
pub(crate) fn real_number(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(text).ok()?;
    let logical = || {
        ["false", "true"]
            .iter()
            .position(|word| word.eq_ignore_ascii_case(text))
            .map(|value| value as f64)
    };
    let parsed = text.parse().ok().or_else(logical).or_else(|| text.replace(',', ".").parse().ok());
    parsed.filter(|value: &f64| !value.is_nan())
}

/// Whether a cell says that it has no value.
pub(crate) fn is_missing(cell: &[u8]) -> bool {
    matches!(
        cell,
        b"" | b"-"
            | b"NA"
            | b"N/A"
            | b"#N/A"
            | b"n/a"
            | b"<NA>"
            | b"NaN"
            | b"nan"
            | b"NULL"
            | b"null"
            | b"None"
    )
}
