//! Lists the set bits of a mask without branching on them.

use fearless_simd::{Simd, prelude::*, u32x8};

/// The positions of each byte's set bits, lowest first.
static POSITIONS: [[u32; 8]; 256] = {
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
    table
};

/// Writes `first` plus the position of each set bit to the start of `out`, and returns how many
/// there are. `out` needs room for every bit, and the rest of it is overwritten.
#[inline(always)]
pub fn list<S: Simd>(simd: S, words: &[u64], first: u32, out: &mut [u32]) -> usize {
    let mut len = 0;
    let mut base = u32x8::splat(simd, first);
    for word in words {
        let out = &mut out[len..][..64];
        let mut written = 0;
        for byte in word.to_le_bytes() {
            let positions = u32x8::from_slice(simd, &POSITIONS[usize::from(byte)]);
            (positions + base).store_slice(&mut out[written..][..8]);
            written += byte.count_ones() as usize;
            base += 8;
        }
        len += written;
    }
    len
}

/// As [`list`] from 0, but quicker where most words have at most one bit set.
#[inline(always)]
pub fn list_few(words: &[u64], out: &mut [u32]) -> usize {
    let mut len = 0;
    for (index, &word) in words.iter().enumerate() {
        let mut rest = word;
        loop {
            for _ in 0..2 {
                out[len] = index as u32 * 64 + rest.trailing_zeros();
                len += usize::from(rest != 0);
                rest &= rest.wrapping_sub(1);
            }
            if rest == 0 {
                break;
            }
        }
    }
    len
}
