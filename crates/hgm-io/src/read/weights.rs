//! Files of θ.

use std::path::Path;

use hgm_core::Weights;

use super::ReadOptions;
use super::fault::{Reading, quoted, refuse};
use super::lines::{Blocks, SPACES, is_comment};
use super::source::{self, Source};
use crate::Result;

/// Reads θ, one value a line. Blank lines and comments are passed over.
pub fn read_weights(path: &Path) -> Result<Weights> {
    read(path).map_err(|fault| fault.in_file(path))
}

fn read(path: &Path) -> Reading<Weights> {
    let (source, mut values) =
        (Source::text(source::open(path)?, &ReadOptions::default())?, Vec::new());
    Blocks::new(source, SPACES).for_each_record(|line, cells| {
        if cells.first().is_some_and(|cell| !is_comment(cell)) {
            match str::from_utf8(&cells[0]).ok().and_then(|text| text.parse().ok()) {
                Some(theta) if cells.len() == 1 && Weights::accepts(theta) => values.push(theta),
                _ => refuse!(
                    line,
                    "found {}, but each line must be {}",
                    quoted(cells.join(&b' ')),
                    Weights::RANGE
                ),
            }
        }
        Ok(())
    })?;
    Ok(Weights::new(values)?)
}
