//! The instruction sets that this machine can run.

use std::sync::OnceLock;

pub use fearless_simd::Level;
use fearless_simd::{Simd, prelude::*, u32x16};

use crate::{Error, Result};

static BEST: OnceLock<Level> = OnceLock::new();

/// The level that sampling uses: this machine's best, unless [`limit_to`] came first.
#[inline]
pub fn best() -> Level {
    *BEST.get_or_init(Level::new)
}

/// Makes the level with this [`name`] the process's [`best`], to time it. It must come before any
/// sampling.
pub fn limit_to(level: &str) -> Result<()> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '.'], "");
    let Some(found) = levels().into_iter().find(|&found| plain(name(found)) == plain(level)) else {
        let names: Vec<_> = levels().into_iter().map(name).collect();
        return Err(Error::parameter(
            "simd",
            level,
            format!("one that this machine has: {}", names.join(", ")),
        ));
    };
    BEST.set(found).map_err(|_| Error::parameter("simd", level, "chosen before any sampling"))
}

/// Every level that this machine has, best first.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [
        best.as_avx2().map(Level::Avx2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower: [Option<Level>; 0] = [];
    let lower = lower.into_iter().flatten().filter(|&level| name(level) != name(best));
    std::iter::once(best).chain(lower).collect()
}

/// The usual name of a level, such as `AVX2`.
pub fn name(level: Level) -> &'static str {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => "AVX-512",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => "AVX2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => "SSE4.2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => "SSE2",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "NEON",
        _ => "portable",
    }
}

/// The first 16 words of `words`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[u32]) -> u32x16<S> {
    u32x16::from_slice(simd, &words[..16])
}

/// Starts loading `slice[index]` into the second-level cache. Any index is allowed.
#[inline(always)]
pub fn prefetch<T>(slice: &[T], index: usize) {
    fetch::<false>(slice.as_ptr().wrapping_add(index).cast());
}

/// Starts loading `slice[index]` into the first-level cache. Any index is allowed.
#[inline(always)]
pub(crate) fn prefetch_near<T>(slice: &[T], index: usize) {
    fetch::<true>(slice.as_ptr().wrapping_add(index).cast());
}

#[inline(always)]
fn fetch<const NEAR: bool>(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing that the program can observe and never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        if NEAR { _mm_prefetch(address, _MM_HINT_T0) } else { _mm_prefetch(address, _MM_HINT_T1) }
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch reads nothing that the program can observe and never faults.
    unsafe {
        if NEAR {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        } else {
            std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        }
    }
    let _ = address;
}

/// Starts loading all of `slice` into the cache.
#[inline(always)]
pub(crate) fn prefetch_all<T>(slice: &[T]) {
    (0..slice.len()).step_by(64 / size_of::<T>()).for_each(|index| prefetch(slice, index));
}
