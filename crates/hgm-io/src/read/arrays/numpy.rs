//! NumPy's format for one array.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use crate::read::fault::{Fault, Reading, fault, quoted, refuse};

/// An array, or the part of it that has been loaded last.
pub struct Array<'a> {
    /// NumPy's letter for the kind of element, and an element's bytes.
    kind: u8,
    size: usize,
    is_big_endian: bool,
    pub is_by_column: bool,
    pub shape: Vec<u64>,
    pub bytes: Cow<'a, [u8]>,
    /// The elements before those of `bytes`.
    passed: usize,
}

impl<'a> Array<'a> {
    /// Reads the header, and none of the elements.
    pub fn start(stream: &mut impl Read) -> Reading<Self> {
        let mut start = [0; 12];
        stream.read_exact(&mut start[..10])?;
        if !start.starts_with(b"\x93NUMPY") {
            refuse!(None, "this is not a NumPy array");
        }
        if start[6] > 1 {
            stream.read_exact(&mut start[10..])?;
        }
        let mut header = vec![
            0;
            u32::from_le_bytes([start[8], start[9], start[10], start[11]]).min(1 << 16)
                as usize
        ];
        stream.read_exact(&mut header)?;
        let header = String::from_utf8_lossy(&header).replace(' ', "");
        let between = |key: &str, end: char| Some(header.split_once(key)?.1.split_once(end)?.0);
        let shape = between("'shape':(", ')').and_then(|text| {
            text.split_terminator(',').map(|side| side.parse().ok()).collect::<Option<Vec<u64>>>()
        });
        let descr = between("'descr':'", '\'').unwrap_or_default();
        let (Some(shape), &[order, kind, size]) = (shape, descr.as_bytes()) else {
            refuse!(
                None,
                "the array must hold plain numbers, but its header is {}",
                quoted(&header)
            );
        };
        let size = match (kind, size) {
            (b'i' | b'u' | b'b', b'1' | b'2' | b'4' | b'8')
            | (b'f', b'4' | b'8')
            | (b'S', b'3') => usize::from(size - b'0'),
            (b'U', b'3') => 12,
            _ => refuse!(None, "the array must hold plain numbers, not {}", quoted(descr)),
        };
        let array = Self {
            kind,
            size,
            is_big_endian: order == b'>',
            is_by_column: header.contains("'fortran_order':True"),
            shape,
            bytes: Cow::default(),
            passed: 0,
        };
        let bytes = array.elements() as f64 * size as f64;
        crate::room::require_memory(2.0 * bytes, &format!("an array of shape {:?}", array.shape))?;
        Ok(array)
    }

    /// The whole array that `file` holds.
    pub fn of(mut file: &'a [u8]) -> Reading<Self> {
        let array = Self::start(&mut file)?;
        if file.len() as u64 != array.elements().saturating_mul(array.size as u64) {
            return Err(array.wrong_size());
        }
        Ok(Self { bytes: file.into(), ..array })
    }

    /// Replaces the elements in hand with the next `count`. After the last, the stream must end.
    pub fn load(&mut self, stream: &mut impl Read, count: u64) -> Reading<()> {
        self.passed += self.len();
        let (wanted, is_last) =
            (count.saturating_mul(self.size as u64), self.passed as u64 + count == self.elements());
        let bytes = self.bytes.to_mut();
        bytes.clear();
        if stream.take(wanted.saturating_add(is_last.into())).read_to_end(bytes)? as u64 != wanted {
            return Err(self.wrong_size());
        }
        Ok(())
    }

    fn wrong_size(&self) -> Fault {
        let shape = &self.shape;
        fault(
            None,
            format!("the array's size is not that of its shape {shape:?}: is it truncated?"),
        )
    }

    /// The elements that the shape states.
    pub fn elements(&self) -> u64 {
        self.shape.iter().fold(1, |count, &side| side.saturating_mul(count))
    }

    /// The elements in hand.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.size
    }

    /// Some elements, if all are whole numbers from 0 that fit 32 bits.
    pub fn narrow(&self, places: Range<usize>) -> Option<Vec<u32>> {
        let bytes = &self.bytes[places.start * self.size..places.end * self.size];
        match (self.kind, self.size, self.is_big_endian) {
            (b'i', 4, false) => {
                let words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
                (words.iter().fold(0, |bits, word| bits | word) >> 31 == 0).then_some(words)
            }
            (b'i' | b'u', 8, false) => {
                let words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
                let fits = words.clone().fold(0, |bits, word| bits | word) >> 32 == 0;
                fits.then(|| words.map(|word| word as u32).collect())
            }
            _ => places.map(|place| self.whole(place).ok()?.try_into().ok()).collect(),
        }
    }

    /// Whether some elements are all 1, as those of most adjacency matrices are.
    pub fn are_ones(&self, places: Range<usize>) -> bool {
        let bytes = &self.bytes[places.start * self.size..places.end * self.size];
        places.is_empty()
            || (self.real(places.start) == 1.0
                && bytes[self.size..] == bytes[..bytes.len() - self.size])
    }

    #[inline]
    fn bits(&self, index: usize) -> u64 {
        let bytes = &self.bytes[index * self.size..][..self.size];
        let bits = match *bytes {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        };
        if self.is_big_endian { bits.swap_bytes() >> (64 - 8 * self.size.min(8)) } else { bits }
    }

    /// An element. Of an integer, only whether it is 0 or 1 is kept for sure.
    #[inline]
    pub fn real(&self, index: usize) -> f64 {
        match (self.kind, self.size) {
            (b'f', 4) => f32::from_bits(self.bits(index) as u32).into(),
            (b'f', _) => f64::from_bits(self.bits(index)),
            _ => self.bits(index) as f64,
        }
    }

    #[inline]
    pub fn whole(&self, index: usize) -> Reading<u64> {
        match self.kind {
            b'i' if self.bits(index) >> (8 * self.size - 1) == 0 => Ok(self.bits(index)),
            b'u' => Ok(self.bits(index)),
            b'f' if (0.0..=9e15).contains(&self.real(index)) && self.real(index).fract() == 0.0 => {
                Ok(self.real(index) as u64)
            }
            _ => refuse!(
                None,
                "element {} of the array is not a whole number from 0",
                self.passed + index
            ),
        }
    }

    /// The place of an element of a two-dimensional array.
    #[inline]
    pub fn at(&self, row: u64, column: u64) -> usize {
        (if self.is_by_column {
            column * self.shape[0] + row
        } else {
            row * self.shape[1] + column
        }) as usize
    }
}
