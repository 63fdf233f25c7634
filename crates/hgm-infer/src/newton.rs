//! Maximises a smooth function of ln α and ln β.

use hgm_core::{Monitor, Result};
use rayon::prelude::*;

pub type Vector = [f64; 2];
pub type Matrix = [[f64; 2]; 2];

/// The step of finite differences, at which rounding and truncation are both near 10⁻⁷.
pub const STEP: f64 = 1e-3;

/// The search stops outside these: α below the first, or above the second, or β below the first.
pub const LEAST_SHAPE: f64 = 1e-4;
pub const LARGEST_ALPHA: f64 = 1e5;

pub fn inverse([[a, b], [_, d]]: Matrix) -> Matrix {
    let determinant = a * d - b * b;
    [[d / determinant, -b / determinant], [-b / determinant, a / determinant]]
}

pub fn times(matrix: Matrix, vector: Vector) -> Vector {
    matrix.map(|row| row[0] * vector[0] + row[1] * vector[1])
}

/// Moves ln α into `low..=high`, keeping β/α.
pub fn clamp_alpha(at: Vector, low: f64, high: f64) -> Vector {
    at.map(|log| log - at[0] + at[0].clamp(low, high))
}

pub enum Optimum {
    /// A peak, and the negative Hessian there.
    Interior(Vector, Matrix),
    /// The function keeps rising with α.
    Rising(Vector),
    /// It keeps rising as α or β falls.
    Falling(Vector),
}

/// Newton's method with steps of at most 1, halved until they go uphill.
pub fn maximise(
    f: impl Fn(Vector) -> Result<f64> + Sync,
    mut at: Vector,
    monitor: &dyn Monitor,
) -> Result<Optimum> {
    let f = |at| monitor.check().and_then(|()| f(at));
    let mut value = f(at)?;
    for _ in 0..200 {
        // The ridge runs along the diagonal, so the differences are taken along it and across.
        let near = [[1.0, 1.0], [-1.0, -1.0], [0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0]];
        let near = near.par_iter().map(|[da, db]| f([at[0] + da * STEP, at[1] + db * STEP]));
        let near: Vec<_> = near.collect::<Result<_>>()?;
        let [along, across, mixed] = [0, 2, 4].map(|first| [near[first], near[first + 1]]);
        let bend = move |[up, down]: Vector| (2.0 * value - up - down) / (STEP * STEP);
        let slope = [along, across].map(|[up, down]| (up - down) / (2.0 * STEP));
        let (first, second, twist) =
            (bend(along), bend(across), (bend(along) + bend(across) - bend(mixed)) / 2.0);
        // Where the function is not concave, the size of each curvature still sets a good step.
        let across_bend = second.abs().max(1e-300);
        let ridge_bend = first - twist * twist / across_bend;
        let along_step = (slope[0] - twist * slope[1] / across_bend) / ridge_bend.abs().max(1e-300);
        let along_step = if along_step.is_finite() { along_step.clamp(-1.0, 1.0) } else { 0.0 };
        let across_step = ((slope[1] - twist * along_step) / across_bend).clamp(-1.0, 1.0);
        let mut step = [along_step, along_step + across_step];
        let mut moved = false;
        while !moved && step[0].abs().max(step[1].abs()) > 1e-7 {
            let next = [at[0] + step[0], at[1] + step[1]];
            let next_value = f(next)?;
            moved = next_value > value;
            (at, value, step) = if moved {
                (next, next_value, step)
            } else {
                (at, value, step.map(|part| part / 2.0))
            };
        }
        if at[0] > LARGEST_ALPHA.ln() {
            return Ok(Optimum::Rising(at));
        }
        if at[0].min(at[1]) < LEAST_SHAPE.ln() {
            return Ok(Optimum::Falling(at));
        }
        if !moved {
            if second > 0.0 && ridge_bend > 1e-3 {
                return Ok(Optimum::Interior(
                    at,
                    [[bend(mixed), twist - second], [twist - second, second]],
                ));
            }
            break;
        }
    }
    // Too flat to locate: the limit on this side is as good as any point.
    Ok(if at[0].min(at[1]) > 0.0 { Optimum::Rising(at) } else { Optimum::Falling(at) })
}
