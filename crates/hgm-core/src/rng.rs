//! The counter RNG: Threefry4x32 (Salmon, Moraes, Dror and Shaw, 2011).
//!
//! A draw is a function of the seed, its [`Purpose`] and a counter, never of what was drawn
//! before. The WGSL twin is `shaders/threefry.wgsl`.

use std::convert::Infallible;

use fearless_simd::{Simd, prelude::*, u32x16};

use crate::stream::{self, Purpose};

/// A 32-bit word, or a vector of them that runs one counter a lane.
pub trait Word: Copy {
    /// Wrapping addition.
    fn plus(self, other: Self) -> Self;

    /// `self` rotated left by `bits`, then xored with `other`.
    fn rotate_xor(self, bits: u32, other: Self) -> Self;
}

impl Word for u32 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn rotate_xor(self, bits: u32, other: Self) -> Self {
        self.rotate_left(bits) ^ other
    }
}

impl<S: Simd> Word for u32x16<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn rotate_xor(self, bits: u32, other: Self) -> Self {
        ((self << bits) | (self >> (32 - bits))) ^ other
    }
}

/// A Threefry key, as the words that are added before the first round and after every fourth.
#[derive(Clone, Copy, Debug)]
pub struct Key<W = u32>([[W; 4]; 6]);

impl Key {
    /// The key for one purpose under one seed.
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        Self::from_words([seed as u32, (seed >> 32) as u32, purpose as u32, stream::VERSION])
    }

    fn from_words([a, b, c, d]: [u32; 4]) -> Self {
        let words = [a, b, c, d, 0x1BD1_1BDA ^ a ^ b ^ c ^ d];
        Self(std::array::from_fn(|step| {
            let [a, b, c, d] = std::array::from_fn(|word| words[(step + word) % 5]);
            [a, b, c, d.wrapping_add(step as u32)]
        }))
    }

    /// The key in every lane of a vector.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S) -> Key<u32x16<S>> {
        let mut lanes = [[u32x16::splat(simd, 0); 4]; 6];
        for (lanes, &word) in lanes.as_flattened_mut().iter_mut().zip(self.0.as_flattened()) {
            *lanes = u32x16::splat(simd, word);
        }
        // Hidden from the optimiser, which would broadcast each word again at every use.
        std::hint::black_box(Key(lanes))
    }

    /// The first 63 random bits at `counter`: a uniform fraction of 2⁶³.
    #[inline(always)]
    pub fn fraction(&self, counter: [u32; 4]) -> u64 {
        let [high, low, ..] = self.block(counter);
        fraction(high, low)
    }
}

impl<W: Word> Key<W> {
    /// The 128 random bits at `counter`.
    #[inline(always)]
    pub fn block(&self, counter: [W; 4]) -> [W; 4] {
        self.encrypt::<{ stream::ROUNDS }>(counter)
    }

    #[inline(always)]
    fn encrypt<const ROUNDS: usize>(&self, mut x: [W; 4]) -> [W; 4] {
        const ROTATIONS: [(u32, u32); 8] =
            [(10, 26), (11, 21), (13, 27), (23, 5), (6, 20), (17, 11), (25, 10), (18, 20)];
        self.inject(&mut x, 0);
        // Spelled out, because every rotation must be a constant in the compiled code.
        macro_rules! rounds {
            ($($round:literal)*) => {$(
                if $round < ROUNDS {
                    let (first, second) = ROTATIONS[$round % 8];
                    let (a, b) = if $round % 2 == 0 { (1, 3) } else { (3, 1) };
                    x[0] = x[0].plus(x[a]);
                    x[a] = x[a].rotate_xor(first, x[0]);
                    x[2] = x[2].plus(x[b]);
                    x[b] = x[b].rotate_xor(second, x[2]);
                    if $round % 4 == 3 {
                        self.inject(&mut x, $round / 4 + 1);
                    }
                }
            )*};
        }
        rounds!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
        x
    }

    #[inline(always)]
    fn inject(&self, x: &mut [W; 4], step: usize) {
        let key = &self.0[step];
        *x = [x[0].plus(key[0]), x[1].plus(key[1]), x[2].plus(key[2]), x[3].plus(key[3])];
    }
}

/// The uniform fraction of 2⁶³ that a block's first two words give.
#[inline(always)]
pub fn fraction(high: u32, low: u32) -> u64 {
    (u64::from(high) << 32 | u64::from(low)) >> 1
}

/// The counter RNG as a [`rand`] generator, for use with `rand_distr`.
///
/// ```
/// use hgm_core::rng::CounterRng;
/// use rand::RngExt;
///
/// let draw = |position| CounterRng::new(1, position).random::<f64>();
/// assert_eq!(draw(7), draw(7));
/// assert_ne!(draw(7), draw(8));
/// ```
#[derive(Clone, Debug)]
pub struct CounterRng {
    key: Key,
    position: u64,
    drawn: u64,
    block: [u32; 4],
}

impl CounterRng {
    /// The sequence at `position` under `seed`, independent of every other and of sampled graphs.
    pub fn new(seed: u64, position: u64) -> Self {
        Self { key: Key::new(seed, Purpose::General), position, drawn: 0, block: [0; 4] }
    }
}

impl rand::TryRng for CounterRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        let (index, word) = (self.drawn / 4, self.drawn as usize % 4);
        if word == 0 {
            let counter = [index, index >> 32, self.position, self.position >> 32];
            self.block = self.key.block(counter.map(|half| half as u32));
        }
        self.drawn += 1;
        Ok(self.block[word])
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rand::rand_core::utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand::rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Random123's known answers: counter, key, output at 13 rounds, output at 20.
    const KNOWN: [[[u32; 4]; 4]; 3] = [
        [
            [0; 4],
            [0; 4],
            [0x531c7e4f, 0x39491ee5, 0x2c855a92, 0x3d6abf9a],
            [0x9c6ca96a, 0xe17eae66, 0xfc10ecd4, 0x5256a7d8],
        ],
        [
            [u32::MAX; 4],
            [u32::MAX; 4],
            [0xc4189358, 0x1c9cc83a, 0xd5881c67, 0x6a0a89e0],
            [0x2a881696, 0x57012287, 0xf6c7446e, 0xa16a6732],
        ],
        [
            [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344],
            [0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89],
            [0x4aa71d8f, 0x734738c2, 0x431fc6a8, 0xae6debf1],
            [0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84],
        ],
    ];

    #[test]
    fn known_answers() {
        for [counter, key, at_13, at_20] in KNOWN {
            assert_eq!(Key::from_words(key).block(counter), at_13);
            assert_eq!(Key::from_words(key).encrypt::<20>(counter), at_20);
        }
    }

    #[test]
    fn known_answers_at_every_simd_level() {
        for level in crate::simd::levels() {
            for [counter, key, at_13, _] in KNOWN {
                let lanes = fearless_simd::dispatch!(level, simd => {
                    let counter = counter.map(|word| u32x16::splat(simd, word));
                    Key::from_words(key).lanes(simd).block(counter).map(|word| *word)
                });
                assert_eq!(lanes, at_13.map(|word| [word; 16]));
            }
        }
    }
}
