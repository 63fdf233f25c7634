//! Files of one value a line, in node order.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use hgm_core::Weights;
use rayon::prelude::*;

use crate::{Error, Result};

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

/// Reads θ, one value a line. Blank lines and lines that start with `#` are passed over.
pub fn read_weights(path: &Path) -> Result<Weights> {
    const LONGEST_LINE: u64 = 1 << 16;
    let file = path.display().to_string();
    let system = |cause| Error::System { action: "read", file: file.clone(), cause };
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(system)?)
    };
    let mut text = BufReader::new(encoding_rs_io::DecodeReaderBytes::new(source));
    let (mut values, mut line) = (Vec::new(), Vec::new());
    for number in 1.. {
        let refuse = |problem| Error::Content { file: file.clone(), line: Some(number), problem };
        line.clear();
        match (&mut text).take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(system)? as u64 {
            0 => break,
            LONGEST_LINE => return Err(refuse("the line is too long to be one value".to_owned())),
            _ => {}
        }
        let line = String::from_utf8_lossy(&line);
        let value = line.trim();
        if !value.is_empty() && !value.starts_with('#') {
            let theta = value.parse().ok().filter(|&theta| Weights::accepts(theta));
            values.push(theta.ok_or_else(|| {
                refuse(format!("found {value:.40?}, but each line must be {}", Weights::RANGE))
            })?);
        }
    }
    Ok(Weights::new(values)?)
}
