//! The loops of a counting sort.
//!
//! Each reads several items before it writes any. One item at a time, the processor holds every
//! read back behind the previous write, which is up to three times slower.

use std::ops::AddAssign;

use crate::simd::prefetch_near;

/// Adds 1 to the count of each item's bin.
#[inline(always)]
pub(super) fn tally<C: AddAssign + From<u8>>(
    items: &[u32],
    counts: &mut [C],
    bin: impl Fn(u32) -> u32,
) {
    let (batches, rest) = items.as_chunks::<4>();
    let mut add = |item| counts[bin(item) as usize] += 1.into();
    batches.iter().for_each(|&batch| batch.into_iter().for_each(&mut add));
    rest.iter().copied().for_each(add);
}

/// Moves the cursor of `bin` on, and returns where it was.
#[inline(always)]
fn claim<C: Copy + AddAssign + From<u8>>(cursors: &mut [C], bin: u32) -> C {
    let cursor = &mut cursors[bin as usize];
    let place = *cursor;
    *cursor += 1.into();
    place
}

/// Writes each item's value at the cursor of its bin, in order. `out` should be in the cache.
#[inline(always)]
pub(super) fn scatter<C: Copy + AddAssign + From<u8> + Into<u64>>(
    items: &[u32],
    cursors: &mut [C],
    out: &mut [u32],
    bin: impl Fn(u32) -> u32,
    value: impl Fn(u32) -> u32,
) {
    let mut place = |item| claim(cursors, bin(item)).into() as usize;
    let (batches, rest) = items.as_chunks::<4>();
    for &items in batches {
        [place(items[0]), place(items[1]), place(items[2]), place(items[3])]
            .into_iter()
            .zip(items)
            .for_each(|(place, item)| out[place] = value(item));
    }
    rest.iter().for_each(|&item| out[place(item)] = value(item));
}

/// Writes each item at the cursor of its key's bin, in order, fetching its place in `out` first.
#[inline(always)]
pub(super) fn scatter_far(
    keys: &[u32],
    items: &[u32],
    cursors: &mut [u32],
    out: &mut [u32],
    bin: impl Fn(u32) -> u32,
) {
    let mut places = [0; 256];
    for (keys, items) in keys.chunks(places.len()).zip(items.chunks(places.len())) {
        for (place, &key) in places.iter_mut().zip(keys) {
            *place = claim(cursors, bin(key));
            prefetch_near(out, *place as usize);
        }
        for (&place, &item) in places.iter().zip(items) {
            out[place as usize] = item;
        }
    }
}
