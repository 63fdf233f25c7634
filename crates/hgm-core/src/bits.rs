//! Lists the set bits of a mask without branching on them.

use fearless_simd::{Simd, mask8x64, prelude::*, u8x64, u32x8, u32x16};

/// For each 16 bits, the positions of the first eight that are set: a nibble each, lowest first.
/// Sparse masks read only a few kilobytes of it.
static POSITIONS: [u32; 1 << 16] = {
    let mut table = [0; 1 << 16];
    let mut bits = 1;
    while bits < table.len() {
        table[bits] = table[bits & (bits - 1)] << 4 | bits.trailing_zeros();
        bits += 1;
    }
    table
};

/// Writes `first` plus the position of each set bit to the start of `out`, and returns how many
/// there are. `out` needs room for 64 more, and those may be overwritten.
#[inline(always)]
pub fn list<S: Simd>(simd: S, words: &[u64], first: u32, out: &mut [u32]) -> usize {
    // Vectors this wide come with an instruction for it.
    if S::u32s::LEN >= 16 {
        by_compressing(simd, words, first, out)
    } else {
        by_table(simd, words, first, out)
    }
}

#[inline(always)]
fn by_compressing<S: Simd>(simd: S, words: &[u64], first: u32, out: &mut [u32]) -> usize {
    let (positions, mut base, mut len) =
        (u8x64::from_fn(simd, |lane| lane as u8), u32x16::splat(simd, first), 0);
    for &word in words {
        let (out, count) = (&mut out[len..][..64], word.count_ones() as usize);
        let (low, high) = positions.compress(mask8x64::from_bitmask(simd, word)).widen();
        let low = low.widen();
        (low.0 + base).store_slice(&mut out[..16]);
        if count > 16 {
            let high = high.widen();
            (low.1 + base).store_slice(&mut out[16..32]);
            (high.0 + base).store_slice(&mut out[32..48]);
            (high.1 + base).store_slice(&mut out[48..]);
        }
        (len, base) = (len + count, base + 64);
    }
    len
}

#[inline(always)]
fn by_table<S: Simd>(simd: S, words: &[u64], first: u32, out: &mut [u32]) -> usize {
    let (mut base, mut len, mut is_crowded) = (u32x8::splat(simd, first), 0, false);
    for words in words.chunks(32) {
        let count = if is_crowded {
            in_steps::<S, 8>(words, &mut base, &mut out[len..])
        } else {
            in_steps::<S, 16>(words, &mut base, &mut out[len..])
        };
        // From a density of 0.3, too many steps of 16 bits overflow their vector.
        (len, is_crowded) = (len + count, count > 19 * words.len());
    }
    len
}

/// Stores one vector for every `STEP` bits. The stores, which are not aligned, set the pace.
#[inline(always)]
fn in_steps<S: Simd, const STEP: u32>(
    words: &[u64],
    base: &mut u32x8<S>,
    out: &mut [u32],
) -> usize {
    let simd = base.token();
    let to_top = u32x8::from_fn(simd, |nibble| 1 << (28 - 4 * nibble));
    let mut len = 0;
    for &word in words {
        let (out, mut written) = (&mut out[len..][..64], 0);
        for step in 0..64 / STEP {
            let bits = (word >> (STEP * step)) as usize % (1 << STEP);
            let positions = (u32x8::splat(simd, POSITIONS[bits]) * to_top) >> 28;
            (positions + *base).store_slice(&mut out[written..][..8]);
            if bits.count_ones() > 8 {
                std::hint::cold_path();
                let positions = (u32x8::splat(simd, POSITIONS[bits & 0xFF00]) * to_top) >> 28;
                let at = written + (bits & 0xFF).count_ones() as usize;
                (positions + *base).store_slice(&mut out[at..][..8]);
            }
            written += bits.count_ones() as usize;
            *base += STEP;
        }
        len += written;
    }
    len
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_list_the_set_bits_at_every_level() {
        let words = [0, u64::MAX, 1, 1 << 63, 0xFFFF, 0x1_FFFF, 0x9E37_79B9_7F4A_7C15, 0];
        let words = [words, words.map(|word| !word), words.map(|word| word & 0x0103_F00F)];
        let words = words.map(|words| words.repeat(9)).concat();
        let expected: Vec<u32> = (0..64 * words.len() as u32)
            .filter(|&bit| words[bit as usize / 64] >> (bit % 64) & 1 == 1)
            .map(|bit| bit + 7)
            .collect();
        for level in crate::simd::levels() {
            let (mut first, mut second) = (vec![0; 64 * words.len()], vec![0; 64 * words.len()]);
            let lens = fearless_simd::dispatch!(level, simd => (by_table(simd, &words, 7, &mut first), by_compressing(simd, &words, 7, &mut second)));
            assert!(first[..lens.0] == expected && second[..lens.1] == expected);
        }
    }
}
