//! Large buffers that fail with an error, and sizes that people can read.

use std::fmt;

use bytemuck::Zeroable;

use crate::{Error, Result};

/// A size in bytes, displayed in decimal units.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Bytes(pub f64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut size = self.0;
        let mut unit = "B";
        for larger in ["kB", "MB", "GB", "TB", "PB", "EB"] {
            if size >= 999.5 {
                (size, unit) = (size / 1000.0, larger);
            }
        }
        let decimals = usize::from(size < 99.95 && unit != "B");
        write!(f, "{size:.decimals$} {unit}")
    }
}

/// A zeroed vector whose pages are touched only when used, and are huge where the system allows.
///
/// Huge pages make first touches several times cheaper and random reads miss the TLB less.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let mut vector = bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| Error::Allocation(Bytes(len as f64 * size_of::<T>() as f64)))?;
    ask_for_huge_pages(&mut vector);
    Ok(vector)
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(buffer: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = buffer.as_mut_ptr().cast::<u8>();
    let skip = start.addr().wrapping_neg() % HUGE_PAGE;
    let len = size_of_val(buffer).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        let advice = rustix::mm::Advice::LinuxHugepage;
        // SAFETY: the range lies inside `buffer`, and this advice never changes its contents.
        // A refusal only costs speed.
        let _ = unsafe { rustix::mm::madvise(start.add(skip).cast(), len, advice) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}

/// Cuts `all` into consecutive parts of the given sizes, each with its offset.
pub(crate) fn split<T>(
    mut all: &mut [T],
    sizes: impl IntoIterator<Item = usize>,
) -> Vec<(u64, &mut [T])> {
    let (mut parts, mut before) = (Vec::new(), 0);
    for size in sizes {
        let part;
        (part, all) = all.split_at_mut(size);
        parts.push((before, part));
        before += size as u64;
    }
    parts
}

/// Grows a reused buffer to at least `len`, so that kernels can store past what they keep.
#[inline(always)]
pub fn ensure_len<T: Default + Clone>(buffer: &mut Vec<T>, len: usize) {
    #[cold]
    fn grow<T: Default + Clone>(buffer: &mut Vec<T>, len: usize) {
        buffer.resize(len + len / 8, T::default());
    }
    if buffer.len() < len {
        grow(buffer, len);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_well() {
        let shown = [0.0, 999.0, 999.6, 12_340.0, 5.62e11].map(|size| Bytes(size).to_string());
        assert_eq!(shown, ["0 B", "999 B", "1.0 kB", "12.3 kB", "562 GB"]);
    }

    #[test]
    fn an_impossible_allocation_is_an_error() {
        assert!(matches!(zeroed::<u64>(usize::MAX / 32), Err(Error::Allocation(_))));
    }
}
