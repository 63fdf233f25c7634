//! The dense linear algebra of the fits, in plain arithmetic that every machine rounds alike.

use std::ops::{Index, IndexMut};

pub use hgm_analysis::dot;
use rayon::prelude::*;

/// Adds `times` × `step` to `sum`.
pub fn add(sum: &mut [f64], times: f64, step: &[f64]) {
    sum.iter_mut().zip(step).for_each(|(sum, step)| *sum += times * step);
}

/// `from` + `times` × `step`.
pub fn moved(from: &[f64], times: f64, step: &[f64]) -> Vec<f64> {
    from.iter().zip(step).map(|(from, step)| from + times * step).collect()
}

/// A square matrix. Indexing gives a row.
#[derive(Clone)]
pub struct Matrix {
    size: usize,
    pub cells: Vec<f64>,
}

impl Matrix {
    pub fn of(size: usize, cell: impl Fn(usize, usize) -> f64) -> Self {
        let mut cells = Vec::with_capacity(size * size);
        (0..size).for_each(|row| cells.extend((0..size).map(|column| cell(row, column))));
        Self { size, cells }
    }

    pub fn identity(size: usize) -> Self {
        Self::of(size, |row, column| (row == column).into())
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.size).map(|row| &self[row])
    }

    pub fn diagonal(&self) -> Vec<f64> {
        (0..self.size).map(|row| self[row][row]).collect()
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.rows().map(|row| dot(row, vector)).collect()
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }
}

impl IndexMut<usize> for Matrix {
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.cells[row * self.size..][..self.size]
    }
}

/// Cholesky's factor of a positive definite matrix, which is first scaled to a unit diagonal.
pub struct Factor {
    lower: Matrix,
    scales: Vec<f64>,
}

impl Factor {
    /// `None` if the matrix is singular, or too nearly so to be trusted.
    pub fn of(matrix: &Matrix) -> Option<Self> {
        Self::with_ridge(matrix, 0.0)
            .filter(|factor| factor.lower.diagonal().iter().all(|&root| root > 3e-6))
    }

    /// Factors the matrix with its diagonal grown by the share `ridge`.
    pub fn with_ridge(matrix: &Matrix, ridge: f64) -> Option<Self> {
        // So many rows are worked on together, to read the earlier ones less often.
        const BAND: usize = 16;
        let scale = |own: f64| if own == 0.0 { 1.0 } else { own.abs().sqrt().recip() };
        let (scales, size): (Vec<_>, _) =
            (matrix.diagonal().into_iter().map(scale).collect(), matrix.size);
        let mut lower =
            Matrix::of(size, |row, column| matrix[row][column] * scales[row] * scales[column]);
        for first in (0..size).step_by(BAND) {
            let end = size.min(first + BAND);
            for column in 0..end {
                if column >= first {
                    let own = &mut lower[column];
                    let square = own[column] + ridge - dot(&own[..column], own);
                    own[column] = (square > 0.0).then(|| square.sqrt())?;
                }
                for row in first.max(column + 1)..end {
                    let known = dot(&lower[row][..column], &lower[column]);
                    lower[row][column] = (lower[row][column] - known) / lower[column][column];
                }
            }
        }
        Some(Self { lower, scales })
    }

    /// Solves with the factor alone, for a vector that is 0 before `first`.
    fn forward(&self, vector: &mut [f64], first: usize) {
        for row in first..vector.len() {
            let known = dot(&self.lower[row][first..row], &vector[first..]);
            vector[row] = (vector[row] * self.scales[row] - known) / self.lower[row][row];
        }
    }

    pub fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let mut vector = vector.to_vec();
        self.forward(&mut vector, 0);
        for row in (0..vector.len()).rev() {
            let value = vector[row] / self.lower[row][row];
            add(&mut vector[..row], -value, &self.lower[row]);
            vector[row] = value * self.scales[row];
        }
        vector
    }

    fn unit(&self, index: usize) -> Vec<f64> {
        (0..self.lower.size).map(|other| (other == index).into()).collect()
    }

    pub fn inverse(&self) -> Matrix {
        let size = self.lower.size;
        Matrix { size, cells: (0..size).flat_map(|row| self.solve(&self.unit(row))).collect() }
    }

    /// The diagonal of the inverse.
    pub fn variances(&self) -> Vec<f64> {
        let variance = |index| {
            let mut vector = self.unit(index);
            self.forward(&mut vector, index);
            dot(&vector, &vector)
        };
        (0..self.lower.size).into_par_iter().map(variance).collect()
    }

    pub fn log_determinant(&self) -> f64 {
        let roots = self.lower.diagonal().into_iter().zip(&self.scales);
        2.0 * roots.map(|(root, scale)| libm::log(root / scale)).sum::<f64>()
    }
}

/// A direction in which a singular matrix is flat, in units that give it a unit diagonal.
pub fn flat_direction(matrix: &Matrix) -> Vec<f64> {
    let start = (0..matrix.size).map(|row| libm::sin(1.0 + row as f64)).collect();
    let Some(mut factor) = Factor::with_ridge(matrix, 1e-8) else { return start };
    factor.scales.fill(1.0);
    (0..3).fold(start, |direction, _| factor.solve(&direction))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_matrix_of_minima_has_its_known_inverse_and_determinant() {
        let factor =
            Factor::of(&Matrix::of(37, |row, column| 3.0 * (row.min(column) + 1) as f64)).unwrap();
        let known = Matrix::of(37, |row, column| match row.abs_diff(column) {
            0 if row < 36 => 2.0 / 3.0,
            0 => 1.0 / 3.0,
            gap => -f64::from(gap == 1) / 3.0,
        });
        let is_near = |a: &[f64], b: &[f64]| moved(a, -1.0, b).iter().all(|gap| gap.abs() < 1e-10);
        assert!(
            is_near(&factor.inverse().cells, &known.cells)
                && is_near(&factor.variances(), &known.diagonal())
        );
        assert!((factor.log_determinant() - 37.0 * 3f64.ln()).abs() < 1e-10);
        assert!(Factor::of(&Matrix::of(3, |_, _| 1.0)).is_none());
    }
}
