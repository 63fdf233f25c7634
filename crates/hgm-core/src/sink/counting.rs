//! The two loops of a counting sort.

use std::ops::AddAssign;

use crate::simd::prefetch_near;

/// The items that [`scatter`] places at a time.
pub(super) const BATCH: usize = 256;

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

/// Writes each item's value at the cursor of its key's bin, in order, and moves that cursor on.
///
/// A batch's places are all claimed before any is written. In one loop, the processor holds reads
/// of the cursors back behind earlier writes, which is up to three times slower.
#[inline(always)]
pub(super) fn scatter<C: Copy + AddAssign + From<u8> + Into<u64>>(
    [keys, items]: [&[u32]; 2],
    cursors: &mut [C],
    places: &mut [C; BATCH],
    out: &mut [u32],
    bin: impl Fn(u32) -> u32,
    value: impl Fn(u32) -> u32,
) {
    for (keys, items) in keys.chunks(BATCH).zip(items.chunks(BATCH)) {
        for (place, &key) in places.iter_mut().zip(keys) {
            let cursor = &mut cursors[bin(key) as usize];
            let claimed = *cursor;
            *cursor += 1.into();
            *place = claimed;
            prefetch_near(out, claimed.into() as usize);
        }
        for (&place, &item) in places.iter().zip(items) {
            out[place.into() as usize] = value(item);
        }
    }
}
