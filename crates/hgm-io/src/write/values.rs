//! Writes files of one value a line, in node order.

use std::io::{self, Write};

use hgm_core::Weights;
use rayon::prelude::*;

/// Writes θ with the digits that read back exactly, as a 32-bit or a 64-bit float.
pub fn write_weights(out: &mut impl Write, weights: &Weights) -> io::Result<()> {
    write_lines(out, weights.values(), |text, &theta| writeln!(text, "{:?}", f64::from(theta)))
}

/// Writes degrees.
pub fn write_degrees(out: &mut impl Write, degrees: &[u32]) -> io::Result<()> {
    write_lines(out, degrees, |text, degree| writeln!(text, "{degree}"))
}

fn write_lines<T: Sync>(
    out: &mut impl Write,
    values: &[T],
    line: impl Fn(&mut Vec<u8>, &T) -> io::Result<()> + Sync,
) -> io::Result<()> {
    for values in values.chunks(1 << 20) {
        let texts = values.par_chunks(1 << 14).map(|values| {
            let mut text = Vec::new();
            values.iter().try_for_each(|value| line(&mut text, value)).map(|()| text)
        });
        texts.collect::<io::Result<Vec<_>>>()?.iter().try_for_each(|text| out.write_all(text))?;
    }
    Ok(())
}
