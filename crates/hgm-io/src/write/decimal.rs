//! Node numbers as text. Writing them is most of the cost of a text file, so this does eight
//! digits at a time without branching.

/// The room that [`put`] needs, though it keeps at most ten bytes.
pub const ROOM: usize = 16;

/// The four digits of every number below 10,000, first digit lowest, as values from 0 to 9.
static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [0; 10_000];
    let mut value = 0;
    while value < 10_000 {
        table[value as usize] =
            (value / 1000) | (value / 100 % 10) << 8 | (value / 10 % 10) << 16 | (value % 10) << 24;
        value += 1;
    }
    table
};

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

#[inline(always)]
fn eight_digits(value: u32) -> u64 {
    u64::from(FOUR_DIGITS[(value / 10_000) as usize])
        | u64::from(FOUR_DIGITS[(value % 10_000) as usize]) << 32
}

#[inline(always)]
fn put_short(value: u32, out: &mut [u8; ROOM]) -> usize {
    let digits = eight_digits(value);
    let padding = (digits | 1 << 56).trailing_zeros() / 8;
    out[..8].copy_from_slice(&((digits | ZEROS) >> (8 * padding)).to_le_bytes());
    8 - padding as usize
}

/// Writes `value` at the start of `out`, and returns its length. The rest may be overwritten.
#[inline(always)]
pub fn put(value: u32, out: &mut [u8; ROOM]) -> usize {
    const SPLIT: u32 = 100_000_000;
    if value < SPLIT {
        return put_short(value, out);
    }
    let len = put_short(value / SPLIT, out);
    out[len..len + 8].copy_from_slice(&(eight_digits(value % SPLIT) | ZEROS).to_le_bytes());
    len + 8
}

/// Appends `value`.
#[inline(always)]
pub fn push(value: u32, bytes: &mut Vec<u8>) {
    let mut digits = [0; ROOM];
    let end = bytes.len() + put(value, &mut digits);
    bytes.extend_from_slice(&digits);
    bytes.truncate(end);
}

/// Appends text that is usually one byte, which a general copy is slow at.
#[inline(always)]
pub fn push_short(text: &[u8], bytes: &mut Vec<u8>) {
    if let [byte] = *text { bytes.push(byte) } else { bytes.extend_from_slice(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_match_the_standard_library() {
        let near_powers = (0..10).flat_map(|power| [10u32.pow(power) - 1, 10u32.pow(power)]);
        let scattered = (0..200_000u32).map(|k| k.wrapping_mul(2_654_435_761) >> (k % 32));
        for value in near_powers.chain(scattered).chain([u32::MAX]) {
            let mut out = [0; ROOM];
            let len = put(value, &mut out);
            assert_eq!(out[..len], *value.to_string().as_bytes());
        }
    }
}
