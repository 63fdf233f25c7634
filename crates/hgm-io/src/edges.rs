//! Streams edges to a file.

use std::io::Write;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x8};
use hgm_core::{Result, Rows, Sink};

use crate::{Format, decimal};

/// A [`Sink`] that formats rows on every thread, and writes them in order.
#[derive(Debug)]
pub struct EdgeWriter<W> {
    out: Mutex<W>,
    format: Format,
    level: Level,
}

impl<W: Write> EdgeWriter<W> {
    /// Starts a file. Formats that have comments begin with `comments`, one a line.
    pub fn new(mut out: W, format: Format, comments: &[String]) -> Result<Self> {
        if format == Format::Tsv {
            let one_line = |text: &String| format!("# {}\n", text.replace(char::is_control, "?"));
            out.write_all(comments.iter().map(one_line).collect::<String>().as_bytes())?;
        }
        Ok(Self { out: Mutex::new(out), format, level: Level::new() })
    }
}

impl<W: Write + Send> Sink for EdgeWriter<W> {
    fn accept(&self, rows: Rows<'_>, bytes: &mut Vec<u8>) -> Result<()> {
        let len = match self.format {
            Format::Tsv => dispatch!(self.level, _ => text(rows, bytes)),
            Format::Bin => dispatch!(self.level, simd => pairs(simd, rows, bytes)),
        };
        bytes.truncate(len);
        Ok(())
    }

    fn commit(&self, bytes: &[u8]) -> Result<()> {
        Ok(self.out.lock().unwrap_or_else(PoisonError::into_inner).write_all(bytes)?)
    }
}

#[inline(always)]
fn text(rows: Rows<'_>, bytes: &mut Vec<u8>) -> usize {
    const LINE_ROOM: usize = 2 * decimal::ROOM;
    let longest_line = 2 * (rows.range().end.max(1).ilog10() as usize + 2);
    bytes.resize(rows.columns().len() * longest_line + LINE_ROOM, 0);
    let (bytes, mut len) = (bytes.as_mut_slice(), 0);
    for (row, columns) in rows.iter() {
        let mut prefix = [0; decimal::ROOM];
        let prefix_len = decimal::put(row, &mut prefix).min(10) + 1;
        prefix[prefix_len - 1] = b'\t';
        for &column in columns {
            let line = &mut bytes[len..len + LINE_ROOM];
            line[..decimal::ROOM].copy_from_slice(&prefix);
            let digits =
                line[prefix_len..].first_chunk_mut().expect("a prefix is shorter than its room");
            let end = prefix_len + decimal::put(column, digits);
            line[end] = b'\n';
            len += end + 1;
        }
    }
    len
}

#[inline(always)]
fn pairs<S: Simd>(simd: S, rows: Rows<'_>, bytes: &mut Vec<u8>) -> usize {
    // Each row is copied in whole steps, which the next row overwrites.
    const STEP: usize = 16;
    let columns = rows.columns();
    bytes.resize(8 * (columns.len() + STEP), 0);
    let (out, mut end) = (bytes.as_chunks_mut::<8>().0, 0);
    for (row, own) in rows.iter() {
        let mut at = end;
        end += own.len();
        while let Some(step) = columns.get(at..at + STEP).filter(|_| at < end) {
            for (out, eight) in
                out[at..at + STEP].as_chunks_mut::<8>().0.iter_mut().zip(step.as_chunks::<8>().0)
            {
                let (low, high) =
                    u32x8::splat(simd, row).interleave(u32x8::from_slice(simd, eight));
                low.combine(high).to_bytes().store_slice(out.as_flattened_mut());
            }
            at += STEP;
        }
        for at in at..end {
            out[at] = (u64::from(columns[at]) << 32 | u64::from(row)).to_le_bytes();
        }
    }
    8 * columns.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_formats_hold_the_pairs_at_every_simd_level() {
        let lens = [0, 3, 40, 0, 16, 1, 17];
        let columns: Vec<u32> = (0..79).map(|k| k * k * k * k * 113).collect();
        let offsets: Vec<usize> =
            (0..=lens.len()).map(|row| 2 + lens[..row].iter().sum::<usize>()).collect();
        let rows = Rows::new(u32::MAX - 7, &offsets, &columns);
        let pairs = || rows.iter().flat_map(|(i, own)| own.iter().map(move |&j| (i, j)));
        let text: String = pairs().map(|(i, j)| format!("{i}\t{j}\n")).collect();
        let binary: Vec<u8> =
            pairs().flat_map(|(i, j)| [i, j]).flat_map(u32::to_le_bytes).collect();
        for level in hgm_core::simd::levels() {
            for (format, expected) in [(Format::Tsv, text.as_bytes()), (Format::Bin, &binary)] {
                let writer =
                    EdgeWriter { level, ..EdgeWriter::new(Vec::new(), format, &[]).unwrap() };
                let mut bytes = vec![7; 5000];
                writer.accept(rows, &mut bytes).unwrap();
                assert_eq!(bytes, expected);
            }
        }
    }

    #[test]
    fn a_comment_cannot_become_an_edge() {
        let mut out = Vec::new();
        EdgeWriter::new(&mut out, Format::Tsv, &["a\n1\t2\r".to_owned()]).unwrap();
        assert_eq!(out, b"# a?1?2?\n");
    }
}
