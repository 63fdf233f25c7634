//! Streams edges as lines of text or as binary words.

use std::io::Write;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x8};
use hgm_core::{Result, Rows, Sink};

use super::weights::Drawer;
use super::{Contents, EdgeSource, Style, decimal};
use crate::{Names, Strings};

/// The text around an edge's source, its target and its weight.
#[derive(Clone, Copy)]
pub struct Line {
    pub start: &'static [u8],
    pub between: &'static [u8],
    pub before_weight: &'static [u8],
    pub end: &'static [u8],
}

impl Line {
    pub fn separated(separator: &'static [u8]) -> Self {
        Self { start: b"", between: separator, before_weight: separator, end: b"\n" }
    }
}

/// How nodes are spelled.
pub enum Ids {
    /// Consecutive numbers from this one, all of which fit 32 bits.
    From(u32),
    Spelled(Strings),
}

impl Ids {
    /// The nodes' names, each passed through `spell`.
    pub fn of(contents: &Contents, spell: impl Fn(&[u8]) -> Result<Vec<u8>>) -> Result<Self> {
        Ok(match *contents.names {
            Names::From(first) if first <= u64::from(u32::MAX - contents.nodes) => {
                Self::From(first as u32)
            }
            _ => Self::Spelled(
                (0..contents.nodes)
                    .map(|node| spell(&contents.names.get(node)))
                    .collect::<Result<_>>()?,
            ),
        })
    }

    #[inline]
    pub fn put(&self, node: u32, bytes: &mut Vec<u8>) {
        match self {
            Self::From(first) => decimal::push(first + node, bytes),
            Self::Spelled(names) => bytes.extend_from_slice(names.get(node as usize)),
        }
    }
}

pub enum Encoding {
    Text(Line, Ids),
    /// Little-endian words of 32 or 64 bits: the source, the target and any weight.
    Words {
        wide: bool,
    },
}

/// Writes every edge of `source`, and returns their number.
pub fn write(
    out: &mut (dyn Write + Send),
    style: &Style,
    contents: &Contents,
    encoding: Encoding,
    source: &dyn EdgeSource,
) -> Result<u64> {
    let weights = style.weights.map(|weights| weights.drawer(contents.directed));
    let edges = Edges {
        encoding,
        weights,
        both_directions: style.both_directions,
        nodes: contents.nodes,
        level: hgm_core::simd::best(),
    };
    source.send(&Ordered::new(out, |rows, bytes| edges.encode(rows, bytes)))
}

/// A sink that encodes rows on every thread, and writes them in order.
pub struct Ordered<'a, F> {
    out: Mutex<&'a mut (dyn Write + Send)>,
    encode: F,
}

impl<'a, F: Fn(Rows<'_>, &mut Vec<u8>) + Sync> Ordered<'a, F> {
    pub fn new(out: &'a mut (dyn Write + Send), encode: F) -> Self {
        Self { out: Mutex::new(out), encode }
    }
}

impl<F: Fn(Rows<'_>, &mut Vec<u8>) + Sync> Sink for Ordered<'_, F> {
    fn accept(&self, rows: Rows<'_>, bytes: &mut Vec<u8>) -> Result<()> {
        (self.encode)(rows, bytes);
        Ok(())
    }

    fn commit(&self, bytes: &[u8]) -> Result<()> {
        Ok(self.out.lock().unwrap_or_else(PoisonError::into_inner).write_all(bytes)?)
    }
}

struct Edges {
    encoding: Encoding,
    weights: Option<Drawer>,
    both_directions: bool,
    nodes: u32,
    level: Level,
}

impl Edges {
    fn encode(&self, rows: Rows<'_>, bytes: &mut Vec<u8>) {
        let is_plain = self.weights.is_none() && !self.both_directions;
        let len = match self.encoding {
            Encoding::Text(Line { start: b"", between: &[separator], .. }, Ids::From(first))
                if is_plain =>
            {
                dispatch!(self.level, _ => text(rows, first, first + self.nodes, separator, bytes))
            }
            Encoding::Words { wide: false } if is_plain => {
                dispatch!(self.level, simd => pairs(simd, rows, bytes))
            }
            _ => return self.encode_each(rows, bytes),
        };
        bytes.truncate(len);
    }

    fn encode_each(&self, rows: Rows<'_>, bytes: &mut Vec<u8>) {
        bytes.clear();
        let weights = self.weights.as_ref().map(|weights| weights.draw(rows)).unwrap_or_default();
        let mut weights = weights.into_iter();
        let mut put = |from: u32, to: u32, weight: Option<u32>| match &self.encoding {
            Encoding::Text(line, ids) => {
                bytes.extend_from_slice(line.start);
                ids.put(from, bytes);
                decimal::push_short(line.between, bytes);
                ids.put(to, bytes);
                if let Some(weight) = weight {
                    decimal::push_short(line.before_weight, bytes);
                    decimal::push(weight, bytes);
                }
                decimal::push_short(line.end, bytes);
            }
            Encoding::Words { wide: false } => [from, to]
                .into_iter()
                .chain(weight)
                .for_each(|word| bytes.extend(word.to_le_bytes())),
            Encoding::Words { wide: true } => [from, to]
                .into_iter()
                .chain(weight)
                .for_each(|word| bytes.extend(u64::from(word).to_le_bytes())),
        };
        for (row, columns) in rows.iter() {
            for &column in columns {
                let weight = weights.next();
                put(row, column, weight);
                if self.both_directions {
                    put(column, row, weight);
                }
            }
        }
    }
}

/// Lines of two numbers, which run from `first` up to `end`.
#[inline(always)]
fn text(rows: Rows<'_>, first: u32, end: u32, separator: u8, bytes: &mut Vec<u8>) -> usize {
    const LINE_ROOM: usize = 2 * decimal::ROOM;
    let longest_line = 2 * (end.max(1).ilog10() as usize + 2);
    bytes.resize(rows.columns().len() * longest_line + LINE_ROOM, 0);
    let (bytes, mut len) = (bytes.as_mut_slice(), 0);
    for (row, columns) in rows.iter() {
        let mut prefix = [0; decimal::ROOM];
        let prefix_len = decimal::put(first + row, &mut prefix).min(10) + 1;
        prefix[prefix_len - 1] = separator;
        for &column in columns {
            let line = &mut bytes[len..len + LINE_ROOM];
            line[..decimal::ROOM].copy_from_slice(&prefix);
            let digits =
                line[prefix_len..].first_chunk_mut().expect("a prefix is shorter than its room");
            let end = prefix_len + decimal::put(first + column, digits);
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
            let tsv = Encoding::Text(Line::separated(b"\t"), Ids::From(0));
            for (encoding, expected) in
                [(tsv, text.as_bytes()), (Encoding::Words { wide: false }, &binary)]
            {
                let edges = Edges {
                    encoding,
                    weights: None,
                    both_directions: false,
                    nodes: u32::MAX,
                    level,
                };
                let (mut quick, mut plain) = (vec![7; 5000], vec![7]);
                edges.encode(rows, &mut quick);
                edges.encode_each(rows, &mut plain);
                assert!(quick == expected && plain == expected);
            }
        }
    }
}
