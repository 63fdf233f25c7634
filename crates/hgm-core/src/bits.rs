//! Lists the set bits of a mask without branching on them.

use fearless_simd::{Simd, mask8x64, prelude::*, u8x64, u32x8, u32x16};

#[repr(align(64))]
struct Positions([[u32; 8]; 256]);

/// The positions of each byte's set bits, lowest first.
static POSITIONS: Positions = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut k) = (byte, 0);
        while rest != 0 {
            table[byte][k] = usize::trailing_zeros(rest);
            (rest, k) = (rest & (rest - 1), k + 1);
        }
        byte += 1;
    }
    Positions(table)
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
    let mut len = 0;
    let mut base = u32x8::splat(simd, first);
    for bytes in bytemuck::cast_slice::<_, [u8; 8]>(words) {
        let out = &mut out[len..][..64];
        let mut written = 0;
        for &byte in bytes {
            // Scaled once, to serve as both the table's offset and the bits to count.
            let offset = usize::from(byte) * 8;
            let positions = u32x8::from_slice(simd, &POSITIONS.0.as_flattened()[offset..][..8]);
            (positions + base).store_slice(&mut out[written..][..8]);
            written += offset.count_ones() as usize;
            base += 8;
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
        let expected: Vec<u32> = (0..512)
            .filter(|&bit| words[bit as usize / 64] >> (bit % 64) & 1 == 1)
            .map(|bit| bit + 7)
            .collect();
        for level in crate::simd::levels() {
            let (mut first, mut second) = ([0; 512], [0; 512]);
            let lens = fearless_simd::dispatch!(level, simd => (by_table(simd, &words, 7, &mut first), by_compressing(simd, &words, 7, &mut second)));
            assert!(first[..lens.0] == expected && second[..lens.1] == expected);
        }
    }
}
