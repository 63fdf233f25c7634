//! The two loops of a counting sort.
//!
//! Each reads several items before it writes anything. One item at a time, the processor holds
//! every read back behind the previous write, which is up to three times slower.

use std::ops::AddAssign;

const AT_ONCE: usize = 4;

/// Adds 1 to the count of each item's bin.
#[inline(always)]
pub(super) fn tally<C: AddAssign + From<u8>>(
    items: &[u32],
    counts: &mut [C],
    bin: impl Fn(u32) -> u32,
) {
    let (batches, rest) = items.as_chunks::<AT_ONCE>();
    let mut add = |item| counts[bin(item) as usize] += 1.into();
    batches.iter().for_each(|&batch| batch.into_iter().for_each(&mut add));
    rest.iter().copied().for_each(add);
}

/// Writes each item's value at the cursor of its key's bin, in order, and moves that cursor on.
#[inline(always)]
pub(super) fn scatter<C: Copy + AddAssign + From<u8> + Into<u64>>(
    keys: &[u32],
    items: &[u32],
    cursors: &mut [C],
    out: &mut [u32],
    bin: impl Fn(u32) -> u32,
    value: impl Fn(u32) -> u32,
) {
    let mut claim = |key| {
        let cursor = &mut cursors[bin(key) as usize];
        let place = (*cursor).into() as usize;
        *cursor += 1.into();
        place
    };
    let (keys, items) = (keys.as_chunks::<AT_ONCE>(), items.as_chunks::<AT_ONCE>());
    for (&keys, &items) in keys.0.iter().zip(items.0) {
        [claim(keys[0]), claim(keys[1]), claim(keys[2]), claim(keys[3])]
            .into_iter()
            .zip(items)
            .for_each(|(place, item)| out[place] = value(item));
    }
    keys.1.iter().zip(items.1).for_each(|(&key, &item)| out[claim(key)] = value(item));
}
