//! Small symmetric matrices, as wide as a block of vectors.

/// Rows of equal length.
pub type Dense = Vec<Vec<f64>>;

/// The inner product, as far as the shorter goes, in an order that is the same on every machine.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let len = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..len].as_chunks::<8>(), b[..len].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

fn identity(size: usize) -> Dense {
    (0..size).map(|row| (0..size).map(|column| f64::from(row == column)).collect()).collect()
}

/// Replaces rows `a` and `b` by their rotation.
fn turn(matrix: &mut Dense, [a, b]: [usize; 2], cos: f64, sin: f64) {
    let (above, below) = matrix.split_at_mut(b);
    for (x, y) in above[a].iter_mut().zip(&mut below[0]) {
        (*x, *y) = (cos * *x - sin * *y, sin * *x + cos * *y);
    }
}

/// Every eigenvalue with its unit vector, by QR steps with Wilkinson's shift on the tridiagonal
/// form. The matrix is read above its diagonal.
pub fn eigenpairs(matrix: Dense) -> Vec<(f64, Vec<f64>)> {
    let negligible = 2e-16 * matrix.iter().flatten().fold(0.0, |most, entry| entry.abs().max(most));
    let (mut own, mut beside, mut vectors) = tridiagonal(matrix);
    for end in (1..own.len()).rev() {
        while beside[end - 1].abs() > negligible {
            let coupled = beside[..end].iter().rev().take_while(|entry| entry.abs() > negligible);
            let start = end - coupled.count();
            let (half, last) = ((own[end - 1] - own[end]) / 2.0, beside[end - 1]);
            let shift = own[end] - last * last / (half + libm::hypot(half, last).copysign(half));
            // Each rotation clears the entry that the one before it pushed outside the band.
            let (mut inside, mut outside) = (own[start] - shift, beside[start]);
            for row in start..end {
                let length = libm::hypot(inside, outside);
                let (cos, sin) =
                    if length > 0.0 { (inside / length, -outside / length) } else { (1.0, 0.0) };
                if row > start {
                    beside[row - 1] = length;
                }
                let (gap, between) = (own[row] - own[row + 1], beside[row]);
                let moved = sin * (sin * gap + 2.0 * cos * between);
                (own[row], own[row + 1]) = (own[row] - moved, own[row + 1] + moved);
                beside[row] = cos * sin * gap + (cos * cos - sin * sin) * between;
                if row + 1 < end {
                    (inside, outside) = (beside[row], -sin * beside[row + 1]);
                    beside[row + 1] *= cos;
                }
                turn(&mut vectors, [row, row + 1], cos, sin);
            }
        }
    }
    own.into_iter().zip(vectors).collect()
}

/// The diagonal, the entries beside it and the basis that Householder's reflections give.
fn tridiagonal(mut matrix: Dense) -> (Vec<f64>, Vec<f64>, Dense) {
    let size = matrix.len();
    (0..size).for_each(|a| (0..a).for_each(|b| matrix[a][b] = matrix[b][a]));
    let (mut beside, mut basis) = (Vec::new(), identity(size));
    let add = |to: &mut [f64], times: f64, from: &[f64]| {
        to.iter_mut().zip(from).for_each(|(to, from)| *to += times * from);
    };
    for first in 1..size {
        let mut normal = matrix[first - 1][first..].to_vec();
        let image = -dot(&normal, &normal).sqrt().copysign(normal[0]);
        beside.push(image);
        normal[0] -= image;
        let square = dot(&normal, &normal);
        if square < 1e-280 {
            continue;
        }
        let rows = &mut matrix[first..];
        let mut pull: Vec<_> =
            rows.iter().map(|row| 2.0 * dot(&row[first..], &normal) / square).collect();
        let along = dot(&pull, &normal) / square;
        add(&mut pull, -along, &normal);
        for ((row, &a), &b) in rows.iter_mut().zip(&normal).zip(&pull) {
            add(&mut row[first..], -a, &pull);
            add(&mut row[first..], -b, &normal);
        }
        let mut mixed = vec![0.0; size];
        basis[first..].iter().zip(&normal).for_each(|(row, &part)| add(&mut mixed, part, row));
        for (row, part) in basis[first..].iter_mut().zip(&normal) {
            add(row, -2.0 * part / square, &mixed);
        }
    }
    ((0..size).map(|row| matrix[row][row]).collect(), beside, basis)
}

/// Gram and Schmidt's combinations that make vectors with these inner products orthonormal, and
/// the least share of a vector's square that was left. `Err` has the first vector that depends on
/// those before it.
pub fn orthonormaliser(gram: &Dense) -> Result<(Dense, f64), usize> {
    let (mut combinations, mut least) = (identity(gram.len()), 1.0);
    for (index, products) in gram.iter().enumerate() {
        let (earlier, rest) = combinations.split_at_mut(index);
        let (own, mut left) = (&mut rest[0], products[index]);
        for other in earlier {
            let overlap = dot(&other[..index], products);
            own[..index].iter_mut().zip(other).for_each(|(own, other)| *own -= overlap * *other);
            left -= overlap * overlap;
        }
        if left <= 1e-13 * products[index] {
            return Err(index);
        }
        own.iter_mut().for_each(|own| *own /= left.sqrt());
        least = (left / products[index]).min(least);
    }
    Ok((combinations, least))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        /// Small whole numbers give repeated eigenvalues, and `scale` a nearly diagonal matrix.
        #[test]
        fn eigenpairs_are_orthonormal_and_leave_no_residual(
            size in 1..20usize,
            entries in prop::collection::vec(-1..2i8, 400),
            scale in prop::sample::select(vec![1.0, 1e-4, 1e-9, 1e-17, 0.0]),
        ) {
            let entry = |a: usize, b: usize| {
                f64::from(entries[20 * a.min(b) + a.max(b)]) * if a == b { 1.0 } else { scale }
            };
            let matrix: Dense = (0..size).map(|a| (0..size).map(|b| entry(a, b)).collect()).collect();
            let pairs = eigenpairs(matrix.clone());
            for (index, (value, vector)) in pairs.iter().enumerate() {
                for (other, row) in matrix.iter().enumerate() {
                    prop_assert!((dot(row, vector) - value * vector[other]).abs() < 1e-13);
                    prop_assert!((dot(&pairs[other].1, vector) - f64::from(index == other)).abs() < 1e-13);
                }
            }
        }
    }
}
