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

#[repr(align(64))]
struct BytePositions([[u32; 8]; 256]);

/// [`POSITIONS`] for each byte, a word each.
static BYTE_POSITIONS: BytePositions = {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = POSITIONS[index / 8] >> (4 * (index % 8)) & 15;
        index += 1;
    }
    BytePositions(table)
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
    let (mut base, mut len) = (u32x8::splat(simd, first), 0);
    // From a density of 0.3, too many steps of 16 bits overflow their vector.
    let mut is_crowded = words.first().is_some_and(|word| word.count_ones() > 19);
    for words in words.chunks(64) {
        let count = if is_crowded {
            by_bytes(words, &mut base, &mut out[len..])
        } else {
            by_two_bytes(words, &mut base, &mut out[len..])
        };
        (len, is_crowded) = (len + count, count > 19 * words.len());
    }
    len
}

#[inline(always)]
fn by_bytes<S: Simd>(words: &[u64], base: &mut u32x8<S>, out: &mut [u32]) -> usize {
    let mut len = 0;
    for bytes in bytemuck::cast_slice::<_, [u8; 8]>(words) {
        let (out, mut written) = (&mut out[len..][..64], 0);
        for &byte in bytes {
            // Scaled once, to serve as both the table's offset and the bits to count.
            let offset = usize::from(byte) * 8;
            let positions = &BYTE_POSITIONS.0.as_flattened()[offset..][..8];
            (u32x8::from_slice(base.token(), positions) + *base)
                .store_slice(&mut out[written..][..8]);
            written += offset.count_ones() as usize;
            *base += 8;
        }
        len += written;
    }
    len
}

/// Half the stores of [`by_bytes`], which are not aligned and set the pace.
#[inline(always)]
fn by_two_bytes<S: Simd>(words: &[u64], base: &mut u32x8<S>, out: &mut [u32]) -> usize {
    let simd = base.token();
    let to_top = u32x8::from_fn(simd, |nibble| 1 << (28 - 4 * nibble));
    let mut len = 0;
    for quarters in bytemuck::cast_slice::<_, [u16; 4]>(words) {
        let (out, mut written) = (&mut out[len..][..64], 0);
        for &bits in quarters {
            let bits = usize::from(bits);
            let positions = (u32x8::splat(simd, POSITIONS[bits]) * to_top) >> 28;
            (positions + *base).store_slice(&mut out[written..][..8]);
            if bits.count_ones() > 8 {
                std::hint::cold_path();
                let positions = (u32x8::splat(simd, POSITIONS[bits & 0xFF00]) * to_top) >> 28;
                let at = written + (bits & 0xFF).count_ones() as usize;
                (positions + *base).store_slice(&mut out[at..][..8]);
            }
            written += bits.count_ones() as usize;
            *base += 16;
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
