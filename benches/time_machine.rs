//! Measures the limits that sampling works against, on all threads.
//!
//! `time_machine [SIMD]` prints `name value` lines. Each rate is the best of five runs, in bytes a
//! second. A copy counts each byte once. Fresh pages are asked for as the sampler asks for them.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{dispatch, prelude::*, u32x16};
use hgm_core::rng::Key;
use hgm_core::stream::Purpose;
use hgm_core::{memory, simd};
use rayon::prelude::*;

/// Far more than a cache holds.
const WORDS: usize = 1 << 26;
/// The words in one task.
const CHUNK: usize = 1 << 20;

/// Prints the rate of `work`, which handles [`WORDS`] words. Freeing its result is not timed.
fn report<T>(name: &str, mut work: impl FnMut() -> hgm_core::Result<T>) -> hgm_core::Result<()> {
    let mut best = f64::INFINITY;
    for _ in 0..5 {
        let start = Instant::now();
        let _result = black_box(work()?);
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("{name} {:.3e}", 4.0 * WORDS as f64 / best);
    Ok(())
}

fn write(words: &mut [u32]) {
    words.par_chunks_mut(CHUNK).for_each(|chunk| chunk.fill(black_box(0x0102_0304)));
}

/// Draws [`CHUNK`] random words, and keeps only their xor.
fn draw(chunk: usize) -> [u32; 16] {
    dispatch!(simd::best(), simd => {
        let key = Key::new(1, Purpose::General).lanes(simd);
        let (mut first, mut all) = (u32x16::from_fn(simd, |lane| lane as u32), u32x16::splat(simd, 0));
        let rest = u32x16::splat(simd, chunk as u32);
        for _ in 0..CHUNK / 64 {
            let [a, b, c, d] = key.block([first, rest, rest, rest]);
            (all, first) = (all ^ a ^ b ^ c ^ d, first + 16);
        }
        *all
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(name) = std::env::args().nth(1) {
        simd::limit_to(&name)?;
    }
    println!("threads {}", rayon::current_num_threads());
    println!("simd {}", simd::name(simd::best()));
    report("write_fresh", || {
        let mut words = memory::zeroed(WORDS)?;
        write(&mut words);
        Ok(words)
    })?;
    let (mut from, mut to) = (memory::zeroed(WORDS)?, memory::zeroed(WORDS)?);
    report("write_warm", || {
        write(black_box(&mut from));
        Ok(())
    })?;
    report("copy", || {
        let chunks = black_box(&mut to).par_chunks_mut(CHUNK).zip(from.par_chunks(CHUNK));
        chunks.for_each(|(to, from)| to.copy_from_slice(from));
        Ok(())
    })?;
    report("rng", || Ok((0..WORDS / CHUNK).into_par_iter().map(draw).collect::<Vec<_>>()))?;
    Ok(())
}
