//! Elementary functions in plain arithmetic.
//!
//! They give the same bits on every platform and vectorise, neither of which libm promises.
//! None may use a fused multiply-add.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E};

/// 2⁵²: adding it to a small number leaves the nearest integer in the low bits.
const SHIFTER: f64 = (1u64 << 52) as f64;

/// 2 to a power in the normal range.
#[inline(always)]
pub(crate) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// ⌊log₂ x⌋ of a positive, normal number.
#[inline(always)]
pub(crate) fn floor_log2(x: f64) -> i32 {
    (x.to_bits() >> 52) as i32 - 1023
}

/// ⌈log₂ x⌉ of a positive, normal number.
#[inline(always)]
pub(crate) fn ceil_log2(x: f64) -> i32 {
    floor_log2(f64::from_bits(x.to_bits() - 1)) + 1
}

/// ⌊x⌋ for 0 ≤ x < 2³², without the range checks of a cast.
#[inline(always)]
pub(crate) fn whole_part(x: f64) -> u32 {
    let nearest = x + SHIFTER;
    (nearest.to_bits() as u32).wrapping_sub(u32::from(nearest - SHIFTER > x))
}

/// A whole number below 2⁵², without the range checks of a cast.
#[inline(always)]
pub(crate) fn exact_integer(x: f64) -> u64 {
    (x + SHIFTER).to_bits() ^ SHIFTER.to_bits()
}

/// The midpoint of step `index` of the 2^`bits` equal steps of (0, 1); `bits` is at most 51.
#[inline(always)]
pub(crate) fn uniform(index: u64, bits: u32) -> f64 {
    f64::from_bits(1f64.to_bits() | (index << 1 | 1) << (51 - bits)) - 1.0
}

/// The sum of `term` over `values`, in an order that vectorises and is the same everywhere.
#[inline(always)]
pub(crate) fn sum<T: Copy>(values: &[T], term: impl Fn(T) -> f64) -> f64 {
    let ((chunks, rest), mut sums) = (values.as_chunks::<8>(), [0.0; 8]);
    for chunk in chunks {
        (0..8).for_each(|lane| sums[lane] += term(chunk[lane]));
    }
    rest.iter().zip(&mut sums).for_each(|(&value, sum)| *sum += term(value));
    let [a, b, c, d, e, f, g, h] = sums;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for k in (0..N - 1).rev() {
        sum = sum * x + coefficients[k];
    }
    sum
}

/// `sign^k / (first + step·k)!` for each k, with `first` 0 or 1.
const fn taylor<const N: usize>(first: usize, step: usize, sign: f64) -> [f64; N] {
    let mut terms = [1.0; N];
    let mut factor = first + 1;
    while factor <= first + step * (N - 1) {
        let (k, within) = ((factor - first - 1) / step + 1, (factor - first - 1) % step);
        terms[k] = if within == 0 { sign * terms[k - 1] } else { terms[k] } / factor as f64;
        factor += 1;
    }
    terms
}

/// The logarithm of a positive, normal number, to a relative 10⁻¹³.
#[inline(always)]
pub(crate) fn ln(x: f64) -> f64 {
    const ATANH: [f64; 8] =
        [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0];
    let shifted = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f64::from_bits(shifted >> 52 | SHIFTER.to_bits()) - (SHIFTER + 1023.0);
    let mantissa = f64::from_bits((shifted & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    exponent * LN_2 + s * polynomial(s * s, ATANH)
}

/// eˣ for |x| ≤ 700, to a relative 10⁻¹².
#[inline(always)]
pub(crate) fn exp(x: f64) -> f64 {
    let shifted = x * LOG2_E + (SHIFTER + 1023.0);
    let rest = x - (shifted - (SHIFTER + 1023.0)) * LN_2;
    polynomial(rest, const { taylor::<11>(0, 1, 1.0) }) * f64::from_bits(shifted.to_bits() << 52)
}

/// The sine and cosine of `turns` quarter turns, for |turns| ≤ ½, to 10⁻¹¹.
#[inline(always)]
pub(crate) fn sin_cos(turns: f64) -> (f64, f64) {
    let x = turns * FRAC_PI_2;
    let sine = x * polynomial(x * x, const { taylor::<6>(1, 2, -1.0) });
    (sine, polynomial(x * x, const { taylor::<7>(0, 2, -1.0) }))
}

/// The x within `range` at which a positive, increasing `f` is `goal`, to a relative 10⁻¹².
///
/// It steps away from `start` until it has passed the goal, then closes in by the Illinois rule on
/// logarithmic axes, where the functions that hgm solves are nearly straight.
pub fn solve(
    f: impl Fn(f64) -> crate::Result<f64>,
    goal: f64,
    start: f64,
    range: std::ops::RangeInclusive<f64>,
) -> Option<f64> {
    let point = |x: f64| {
        let x = x.clamp(*range.start(), *range.end());
        let miss = libm::log(f(x).ok()?.max(f64::MIN_POSITIVE) / goal);
        miss.is_finite().then_some((x, miss))
    };
    let mut old = point(start)?;
    let (mut new, mut step) = (old, (-old.1).clamp(-1.0, 1.0));
    while new.1.abs() > 1e-12 && old.1 * new.1 > 0.0 {
        (old, new, step) = (new, point(new.0 * libm::exp(step))?, 2.0 * step);
        if new.0 == old.0 {
            return None;
        }
    }
    for _ in 0..200 {
        let width = libm::log(old.0 / new.0);
        if new.1.abs() <= 1e-12 || width.abs() <= 1e-14 {
            break;
        }
        let next = point(new.0 * libm::exp(width * new.1 / (new.1 - old.1)))?;
        (old, new) = (if next.1 * new.1 < 0.0 { new } else { (old.0, old.1 / 2.0) }, next);
    }
    Some(new.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_meet_their_stated_accuracy() {
        for step in 0..1 << 16 {
            let u = uniform(step, 16);
            assert_eq!(u, (step as f64 + 0.5) / 65536.0);
            let wide = 1400.0 * (u - 0.5);
            for x in [u, 1.0 + (u - 0.5) * 1e-9, wide.exp()] {
                assert!((ln(x) / x.ln() - 1.0).abs() < 1e-13, "ln {x}");
            }
            assert!((exp(wide) / wide.exp() - 1.0).abs() < 1e-12, "exp {wide}");
            let (ours, theirs) = (sin_cos(u - 0.5), ((u - 0.5) * FRAC_PI_2).sin_cos());
            assert!((ours.0 - theirs.0).abs() < 1e-11 && (ours.1 - theirs.1).abs() < 1e-11);
        }
    }

    #[test]
    fn binary_logarithms_round_as_named() {
        let rounded = [0.25, 0.3, 1.0, 5.0].map(|x| (floor_log2(x), ceil_log2(x)));
        assert_eq!(rounded, [(-2, -2), (-2, -1), (0, 0), (2, 3)]);
    }
}
