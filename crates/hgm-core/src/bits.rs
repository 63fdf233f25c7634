//! Lists the set bits of a mask without branching on them.

use fearless_simd::{Simd, mask32x16, prelude::*, u32x8, u32x16};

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
    let mut len = 0;
    if S::u32s::LEN >= 16 {
        // Vectors this wide come with an instruction for it.
        let mut positions = u32x16::from_fn(simd, |lane| lane as u32) + first;
        for &bits in bytemuck::cast_slice::<_, u16>(words) {
            positions
                .compress(mask32x16::from_bitmask(simd, bits.into()))
                .store_slice(&mut out[len..][..16]);
            len += bits.count_ones() as usize;
            positions += 16;
        }
        return len;
    }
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
