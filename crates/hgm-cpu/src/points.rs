//! The first half of the sparse kernel: draws a cell's points and places them on the axes.

use fearless_simd::{Simd, f32x16, mask32x16, prelude::*, u32x16, u64x8};
use fearless_simd_macros::simd;

use hgm_core::memory::ensure_len;
use hgm_core::plan::{AxisWord, SparseSegment};
use hgm_core::rng::Key;
use hgm_core::simd::{load, prefetch};
use hgm_core::stream::{self, CELL_TICKS, LEAD_TICKS, POSITION_BITS, TICK_BITS};

const LOW: u64 = 0xFFFF_FFFF;

/// The bits of a position below its axis word.
pub const WORD_BITS: u32 = POSITION_BITS + 5;

const IN_SLOT: u32 = (1 << POSITION_BITS) - 1;
const BELOW_WORD: u32 = (1 << WORD_BITS) - 1;

/// Set in a point's segment if the point is outside the share of its slot that is always kept.
pub const UNSURE: u32 = 1 << 31;

/// The axes that some segments lie on.
#[derive(Clone, Copy)]
pub enum Axes<'a> {
    /// All lie on this.
    Whole(&'a [AxisWord]),
    /// Each segment's.
    Each(&'a [&'a [AxisWord]]),
}

/// Points that have a position but no column yet, in order. The arrays run past `len`.
#[derive(Default)]
pub struct Points {
    pub len: usize,
    /// Each position's axis word, and its bits below that.
    pub words: Vec<u32>,
    pub lows: Vec<u32>,
    /// Each point's segment, by index in the layout, and [`UNSURE`].
    pub segments: Vec<u32>,
    /// Where each segment that has been finished ends.
    pub ends: Vec<usize>,
    /// Each point's axis word, after [`read_rest`](Self::read_rest).
    pub axis_words: Vec<AxisWord>,
    /// The points whose axis words have been asked for, and those whose have been read.
    prefetched: usize,
    read: usize,
}

impl Points {
    pub fn clear(&mut self) {
        (self.len, self.prefetched, self.read) = (0, 0, 0);
        self.ends.clear();
    }

    #[inline(always)]
    pub fn position(&self, point: usize) -> u64 {
        u64::from(self.words[point]) << WORD_BITS | u64::from(self.lows[point])
    }

    /// Asks for the axis words of 32 more points, if there are that many, and reads 32 that were
    /// asked for a cell earlier.
    #[inline(always)]
    fn read_some(&mut self, axes: Axes) {
        if self.prefetched + 32 <= self.len {
            self.prefetch(axes, 32);
            if self.read + 160 <= self.prefetched {
                self.read(axes, 32);
            }
        }
    }

    /// Reads the axis words that are still missing.
    #[inline(always)]
    pub fn read_rest(&mut self, axes: Axes) {
        self.prefetch(axes, self.len - self.prefetched);
        self.read(axes, self.len - self.read);
    }

    #[inline(always)]
    fn prefetch(&mut self, axes: Axes, count: usize) {
        let words = &self.words[self.prefetched..][..count];
        match axes {
            Axes::Whole(axis) => words.iter().for_each(|&word| prefetch(axis, word as usize)),
            Axes::Each(axes) => {
                for (&word, segment) in words.iter().zip(&self.segments[self.prefetched..][..count])
                {
                    prefetch(axes[(segment & !UNSURE) as usize], word as usize);
                }
            }
        }
        self.prefetched += count;
    }

    #[inline(always)]
    fn read(&mut self, axes: Axes, count: usize) {
        let lookups =
            self.axis_words[self.read..][..count].iter_mut().zip(&self.words[self.read..][..count]);
        match axes {
            Axes::Whole(axis) => {
                for (found, &word) in lookups {
                    *found = axis[word as usize];
                }
            }
            Axes::Each(axes) => {
                for ((found, &word), segment) in lookups.zip(&self.segments[self.read..][..count]) {
                    *found = axes[(segment & !UNSURE) as usize][word as usize];
                }
            }
        }
        self.read += count;
    }

    #[cold]
    fn remove(&mut self, point: usize) {
        for buffer in [&mut self.words, &mut self.lows, &mut self.segments] {
            buffer.copy_within(point + 1..self.len, point);
        }
        self.ends.iter_mut().for_each(|end| *end -= usize::from(*end > point));
        self.len -= 1;
    }
}

/// One cell's points, as ticks from the start of its lead and bits below the tick.
#[derive(Default)]
pub struct Cell {
    ticks: Vec<u32>,
    fine: Vec<u32>,
}

impl Cell {
    /// Draws the points before `end`, and follows them with 16 ticks of `u32::MAX`. Meanwhile it reads the axis words of
    /// earlier `points`, so that arithmetic hides the wait for memory.
    #[simd]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        key: &Key<u32x16<S>>,
        [cell, strip]: [u32; 2],
        end: u32,
        points: &mut Points,
        axes: Axes,
    ) {
        let mut counter = [0, 0, cell, strip].map(|word| u32x16::splat(simd, word));
        counter[0] = u32x16::from_fn(simd, |lane| lane as u32);
        // The points expected before `end` and one standard deviation more, 32 at a time.
        let mut more = ((end >> TICK_BITS) as usize * 3 / 4 + 2).next_multiple_of(32);
        let (mut len, mut last) = (0, 0u32);
        loop {
            ensure_len(&mut self.ticks, len + more + 16);
            ensure_len(&mut self.fine, len + more + 16);
            let ticks = &mut self.ticks[len..][..more];
            let fine = self.fine[len..].as_chunks_mut::<32>().0;
            for (words, fine) in ticks.as_chunks_mut::<32>().0.iter_mut().zip(fine) {
                let [even, even_fine, odd, odd_fine] = key.block(counter);
                even.store_slice(&mut words[..16]);
                odd.store_slice(&mut words[16..]);
                store_pairs(even_fine, odd_fine, fine);
                counter[0] += 16;
                points.read_some(axes);
            }
            if len == 0 {
                last = (ticks[0] >> (32 - TICK_BITS)).wrapping_sub(stream::gap(ticks[0]));
            }
            for words in ticks.as_chunks_mut::<32>().0 {
                gaps(simd, words);
            }
            let mut furthest = u32x16::splat(simd, 0);
            for gaps in ticks.as_chunks_mut::<32>().0 {
                let odd_gap = u32x16::from_slice(simd, &gaps[16..]);
                let sums = running_sum(u32x16::from_slice(simd, &gaps[..16]) + odd_gap);
                let odd = sums + last;
                let even = odd - odd_gap;
                store_pairs(even, odd, gaps);
                // Ticks can wrap around, but only after one has passed the end.
                furthest = furthest.max(even).max(odd);
                last = last.wrapping_add(sums[15]);
            }
            if furthest.simd_ge(end).any_true() {
                break;
            }
            (len, more) = (len + more, 32);
        }
        while load(simd, &self.ticks[len..]).simd_lt(end).all_true() {
            len += 16;
        }
        len += load(simd, &self.ticks[len..]).simd_lt(end).to_bitmask().trailing_ones() as usize;
        self.ticks[len..][..16].fill(u32::MAX);
    }

    /// Adds the drawn points to `points`, from segment `next` on. Returns the first segment that
    /// is not finished. `segments` ends with the last of this strip.
    #[simd]
    pub fn place<S: Simd>(
        &self,
        simd: S,
        cell: u32,
        segments: &[SparseSegment],
        next: usize,
        points: &mut Points,
    ) -> usize {
        let start = local_tick(cell, segments[next].start);
        let first = self.ticks.iter().take_while(|&&tick| tick < start).count();
        let (ticks, fine) = (&self.ticks[first..], &self.fine[first..]);
        let room = points.len + self.ticks.len() + 64;
        for buffer in [&mut points.words, &mut points.lows, &mut points.segments] {
            ensure_len(buffer, room);
        }
        ensure_len(&mut points.axis_words, room);
        let (was_finished, before) = (points.ends.len(), points.len);
        points.ends.resize(was_finished + segments.len() - next, 0);

        // Each of 16 points takes the constants of the segment that it falls in.
        let zero = (u64::from(cell) * u64::from(CELL_TICKS)).wrapping_sub(LEAD_TICKS.into());
        let end_of = |segment: &SparseSegment| segment.end.wrapping_sub(zero);
        let (segments, ends) = (&segments[next..], &mut points.ends[was_finished..]);
        let (mut at, mut finished, mut any_in_last_tick) = (0, 0, false);
        let outputs = points.words[before..].as_chunks_mut::<16>().0.iter_mut();
        let outputs = outputs
            .zip(points.lows[before..].as_chunks_mut::<16>().0)
            .zip(points.segments[before..].as_chunks_mut::<16>().0);
        let inputs = ticks.as_chunks::<16>().0.iter().zip(fine.as_chunks::<16>().0);
        for ((ticks, fine), ((words, lows), labels)) in inputs.zip(outputs) {
            let (tick, mut segment) = (load(simd, ticks), &segments[finished]);
            let mut constants = Constants::of(simd, segment, next + finished, zero);
            while end_of(segment) <= u64::from(ticks[15].min(LEAD_TICKS + CELL_TICKS)) {
                let is_before = tick.simd_lt(end_of(segment) as u32);
                ends[finished] = before + at + is_before.to_bitmask().count_ones() as usize;
                any_in_last_tick |= tick.simd_eq(end_of(segment) as u32 - 1).any_true();
                finished += 1;
                let Some(following) = segments.get(finished) else { break };
                segment = following;
                constants = constants
                    .where_else(is_before, Constants::of(simd, segment, next + finished, zero));
            }
            any_in_last_tick |= u64::from(ticks[15]) + 1 == end_of(segment);
            let (word, low) = constants.positions(tick, load(simd, fine));
            word.store_slice(words);
            low.store_slice(lows);
            (((low & IN_SLOT) + constants.to_unsure) & UNSURE | constants.label)
                .store_slice(labels);
            if ticks[15] == u32::MAX {
                points.len =
                    before + at + tick.simd_ne(u32::MAX).to_bitmask().count_ones() as usize;
                break;
            }
            at += 16;
        }
        points.ends.truncate(was_finished + finished);

        // Only a segment's last tick can reach past its last column.
        if any_in_last_tick {
            std::hint::cold_path();
            for point in (before..points.len).rev() {
                let segment = &segments[(points.segments[point] & !UNSURE) as usize - next];
                let tick = zero.wrapping_add(ticks[point - before].into());
                if stream::position(segment.origin, segment.step, tick, fine[point - before])
                    >= segment.limit
                {
                    points.remove(point);
                }
            }
        }
        next + finished
    }
}

/// What places 16 points, each in its own segment.
#[derive(Clone, Copy)]
struct Constants<S: Simd> {
    /// The position of the cell's tick 0: its axis word, and its bits below that.
    word: u32x16<S>,
    low: u32x16<S>,
    step: u32x16<S>,
    /// Added to a place in a slot, this reaches [`UNSURE`] unless the place is always kept.
    to_unsure: u32x16<S>,
    /// The segment's index.
    label: u32x16<S>,
}

impl<S: Simd> Constants<S> {
    /// `zero` is the cell's tick 0, on the strip's line.
    #[inline(always)]
    fn of(simd: S, segment: &SparseSegment, index: usize, zero: u64) -> Self {
        let origin = stream::position(segment.origin, segment.step, zero, 0);
        let share = if segment.doublings == 0 { segment.share } else { 0 };
        Self {
            word: u32x16::splat(simd, (origin >> WORD_BITS) as u32),
            low: u32x16::splat(simd, origin as u32 & BELOW_WORD),
            step: u32x16::splat(simd, segment.step),
            to_unsure: u32x16::splat(simd, UNSURE - (share >> (31 - POSITION_BITS))),
            label: u32x16::splat(simd, index as u32),
        }
    }

    /// These where `mask` is set, and `other` elsewhere.
    #[inline(always)]
    fn where_else(self, mask: mask32x16<S>, other: Self) -> Self {
        Self {
            word: mask.select(self.word, other.word),
            low: mask.select(self.low, other.low),
            step: mask.select(self.step, other.step),
            to_unsure: mask.select(self.to_unsure, other.to_unsure),
            label: mask.select(self.label, other.label),
        }
    }

    /// [`stream::position`], as axis words and the bits below them.
    #[inline(always)]
    fn positions(self, tick: u32x16<S>, fine: u32x16<S>) -> (u32x16<S>, u32x16<S>) {
        let (tick, fine, step): (u64x8<S>, u64x8<S>, u64x8<S>) =
            (tick.bitcast(), fine.bitcast(), self.step.bitcast());
        let even = (tick & LOW) * (step & LOW) + (((fine & LOW) * (step & LOW)) >> 32);
        let odd = (tick >> 32) * (step >> 32) + (((fine >> 32) * (step >> 32)) >> 32);
        let words: u32x16<S> =
            (((even >> WORD_BITS) & LOW) | ((odd << (32 - WORD_BITS)) & !LOW)).bitcast();
        let lows: u32x16<S> = ((even & LOW) | (odd << 32)).bitcast();
        let lows = (lows & BELOW_WORD) + self.low;
        (words + self.word + (lows >> WORD_BITS), lows & BELOW_WORD)
    }
}

/// A tick of the strip's line as `cell` counts it, clamped to the cell.
#[inline(always)]
pub fn local_tick(cell: u32, tick: u64) -> u32 {
    LEAD_TICKS
        + tick.saturating_sub(u64::from(cell) * u64::from(CELL_TICKS)).min(CELL_TICKS.into()) as u32
}

/// [`stream::gap`] for 32 words, in place.
#[inline(always)]
fn gaps<S: Simd>(simd: S, words: &mut [u32; 32]) {
    let mut octaves = [u32x16::splat(simd, 0); 2];
    let mut fractions = [u64x8::splat(simd, 0); 4];
    for half in 0..2 {
        let u = u32x16::from_slice(simd, &words[16 * half..][..16]) >> 1 | 1;
        // A float's exponent counts the leading zeros once no carry can reach the top bit.
        let float: f32x16<S> = (u & !(u >> 1)).cast_signed().to_float();
        octaves[half] = u32x16::splat(simd, 127 + 31) - (float.to_bits() >> 23);
        let fraction: u64x8<S> = (u << octaves[half] << 1).bitcast();
        (fractions[2 * half], fractions[2 * half + 1]) = (fraction & LOW, fraction >> 32);
    }
    // Four independent chains keep the multipliers busy.
    let mut logs = [u64x8::splat(simd, 0); 4];
    for coefficient in stream::LOG_COEFFICIENTS.into_iter().rev() {
        for (log, fraction) in logs.iter_mut().zip(fractions) {
            *log = (((u64x8::splat(simd, coefficient.into()) - *log) & LOW) * fraction) >> 32;
        }
    }
    for half in 0..2 {
        let log: u32x16<S> = (logs[2 * half] | logs[2 * half + 1] << 32).bitcast();
        ((octaves[half] << TICK_BITS) - (log >> (31 - TICK_BITS)))
            .store_slice(&mut words[16 * half..][..16]);
    }
}

#[inline(always)]
fn running_sum<S: Simd>(mut x: u32x16<S>) -> u32x16<S> {
    x += x.shift_elements_right::<1>(0);
    x += x.shift_elements_right::<2>(0);
    x += x.shift_elements_right::<4>(0);
    x + x.shift_elements_right::<8>(0)
}

#[inline(always)]
fn store_pairs<S: Simd>(even: u32x16<S>, odd: u32x16<S>, out: &mut [u32]) {
    let (low, high) = even.interleave(odd);
    low.store_slice(&mut out[..16]);
    high.store_slice(&mut out[16..32]);
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use hgm_core::stream::Purpose;

    use super::*;

    /// A point falls in a segment's last tick once in 25 million segments, so these are made to
    /// end there. The limit of every other one cuts that point off.
    #[test]
    fn a_point_past_its_segments_limit_is_dropped() {
        for level in hgm_core::simd::levels() {
            let (mut cell, mut points) = (Cell::default(), Points::default());
            let (key, end) = (Key::new(1, Purpose::Points), LEAD_TICKS + CELL_TICKS);
            dispatch!(level, simd => cell.draw(simd, &key.lanes(simd), [0, 0], end, &mut points, Axes::Whole(&[])));
            let drawn = cell.ticks.iter().zip(&cell.fine).skip_while(|point| *point.0 < LEAD_TICKS);
            let mut drawn = drawn.map(|(&tick, &fine)| (u64::from(tick - LEAD_TICKS), fine));
            let (mut segments, mut expected, mut ends, mut start) =
                (Vec::new(), Vec::new(), Vec::new(), 0);
            for (index, count) in [1, 1, 3, 11, 16, 2, 40, 1, 5].into_iter().enumerate() {
                let (origin, step) = (7 << 30, 1000 + index as u32);
                let own: Vec<_> = drawn.by_ref().take(count).collect();
                expected.extend(
                    own.iter().map(|&(tick, fine)| stream::position(origin, step, tick, fine)),
                );
                let limit = if index % 2 == 0 {
                    expected[expected.len() - 1] + 1
                } else {
                    expected.pop().unwrap()
                };
                let end = own[count - 1].0 + 1;
                segments.push(SparseSegment {
                    start,
                    end,
                    origin,
                    step,
                    limit,
                    ..bytemuck::Zeroable::zeroed()
                });
                ends.push(expected.len());
                start = end;
            }
            let end = local_tick(0, start);
            dispatch!(level, simd => cell.draw(simd, &key.lanes(simd), [0, 0], end, &mut points, Axes::Whole(&[])));
            assert_eq!(
                dispatch!(level, simd => cell.place(simd, 0, &segments, 0, &mut points)),
                segments.len()
            );
            assert!((0..points.len).map(|point| points.position(point)).eq(expected));
            assert_eq!(points.ends, ends);
        }
    }
}
