//! The generators' random numbers: the counter RNG, a vector at a time.

use fearless_simd::{dispatch, prelude::*, u32x16};
use hgm_core::rng::Key;
use hgm_core::simd::Level;
use hgm_core::stream::Purpose;
use hgm_core::{Monitor, Result, memory};
use rayon::prelude::*;

/// What a sequence is for.
#[derive(Clone, Copy)]
pub enum Use {
    /// Latent values. The position is a chunk of nodes.
    Nodes,
    /// The position is a row.
    Rows,
    /// A process that takes one step after another.
    Steps,
}

const WORDS: usize = 32;

/// The sequence at one position, for one use, under one seed.
pub struct Random {
    key: Key,
    level: Level,
    /// The top bit keeps these counters apart from those of a `CounterRng`.
    tag: u32,
    position: u32,
    blocks: u64,
    words: [u64; WORDS],
    used: usize,
}

impl Random {
    pub fn new(seed: u64, purpose: Use, position: u32) -> Self {
        let (key, tag) = (Key::new(seed, Purpose::General), 1 << 31 | purpose as u32);
        Self {
            key,
            level: hgm_core::simd::best(),
            tag,
            position,
            blocks: 0,
            words: [0; WORDS],
            used: WORDS,
        }
    }

    /// Moves to the start of another position's sequence.
    #[inline]
    pub fn seek(&mut self, position: u32) {
        (self.position, self.blocks, self.used) = (position, 0, WORDS);
    }

    #[inline(never)]
    fn refill(&mut self) {
        dispatch!(self.level, simd => {
            let lanes: [u32; 16] = std::array::from_fn(|lane| self.blocks as u32 | lane as u32);
            let counter = [
                u32x16::from_slice(simd, &lanes),
                u32x16::splat(simd, self.tag),
                u32x16::splat(simd, self.position),
                u32x16::splat(simd, (self.blocks >> 32) as u32),
            ];
            let [a, b, c, d] = self.key.lanes(simd).block(counter);
            self.words = bytemuck::cast([*a, *b, *c, *d]);
        });
        (self.blocks, self.used) = (self.blocks + 16, 0);
    }

    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        if self.used >= WORDS {
            self.refill();
        }
        self.used += 1;
        self.words[(self.used - 1) % WORDS]
    }

    /// Exactly uniform on `0..end`, by Lemire's multiplication.
    #[inline(always)]
    pub fn below(&mut self, end: u64) -> u64 {
        loop {
            let product = u128::from(self.word()) * u128::from(end);
            if product as u64 >= end || product as u64 >= end.wrapping_neg() % end {
                return (product >> 64) as u64;
            }
        }
    }

    /// Uniform strictly between 0 and 1, in steps of 2⁻⁵².
    #[inline(always)]
    pub fn uniform(&mut self) -> f64 {
        f64::from_bits(1f64.to_bits() | self.word() >> 12) - (1.0 - f64::EPSILON / 2.0)
    }

    /// Exponential with mean 1, and below 37.
    #[inline(always)]
    pub fn exponential(&mut self) -> f64 {
        -libm::log(self.uniform())
    }

    /// Two independent standard normals, by Marsaglia's polar method.
    pub fn normals(&mut self) -> [f64; 2] {
        loop {
            let [x, y] = [2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0];
            let square = x * x + y * y;
            if square < 1.0 {
                let length = (-2.0 * libm::log(square) / square).sqrt();
                return [x * length, y * length];
            }
        }
    }
}

/// One value for each node, which does not depend on how many nodes follow.
pub fn for_each_node<T: bytemuck::Zeroable + Send>(
    nodes: usize,
    seed: u64,
    monitor: &dyn Monitor,
    draw: impl Fn(&mut Random) -> T + Sync,
) -> Result<Vec<T>> {
    let mut values = memory::zeroed(nodes)?;
    values.par_chunks_mut(1 << 12).enumerate().try_for_each(|(index, chunk)| {
        let mut random = Random::new(seed, Use::Nodes, index as u32);
        chunk.fill_with(|| draw(&mut random));
        monitor.check()
    })?;
    Ok(values)
}
