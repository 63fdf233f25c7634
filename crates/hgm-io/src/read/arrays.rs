//! Binary pairs, NumPy arrays and SciPy sparse matrices.

use std::io::{Cursor, Read};

use hgm_core::Pair;

use super::collector::{Collector, Pairs};
use super::fault::{Fault, Reading, fault, quoted, refuse};
use super::source::Source;

pub fn read_bin(source: Source, into: &mut Collector) -> Reading<()> {
    let (mut stream, mut bytes) = (source.into_stream(), Vec::new());
    while (&mut stream).take(1 << 20).read_to_end(&mut bytes)? > 0 {
        if !bytes.len().is_multiple_of(size_of::<Pair>()) {
            refuse!(None, "its size is not a multiple of 8 bytes: is it truncated?");
        }
        let pairs: Vec<Pair> = bytemuck::pod_collect_to_vec(&bytes);
        into.rows += pairs.len() as u64;
        into.numbered.0.push(pairs);
        bytes.clear();
    }
    Ok(())
}

/// An array in NumPy's format.
struct Array {
    /// NumPy's letter for the kind of element, and an element's bytes.
    kind: u8,
    size: usize,
    is_big_endian: bool,
    is_by_column: bool,
    shape: Vec<u64>,
    bytes: Vec<u8>,
}

impl Array {
    fn read(mut stream: impl Read) -> Reading<Self> {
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
        let expected = shape.iter().fold(size as u64, |bytes, &side| bytes.saturating_mul(side));
        crate::room::require_memory(
            2.0 * expected as f64,
            &format!("an array of shape {shape:?}"),
        )?;
        let mut bytes = Vec::new();
        if stream.take(expected.saturating_add(1)).read_to_end(&mut bytes)? as u64 != expected {
            refuse!(None, "the array's size is not that of its shape {shape:?}: is it truncated?");
        }
        Ok(Self {
            kind,
            size,
            is_big_endian: order == b'>',
            is_by_column: header.contains("'fortran_order':True"),
            shape,
            bytes,
        })
    }

    fn len(&self) -> usize {
        self.bytes.len() / self.size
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
    fn real(&self, index: usize) -> f64 {
        match (self.kind, self.size) {
            (b'f', 4) => f32::from_bits(self.bits(index) as u32).into(),
            (b'f', _) => f64::from_bits(self.bits(index)),
            _ => self.bits(index) as f64,
        }
    }

    #[inline]
    fn whole(&self, index: usize) -> Reading<u64> {
        match self.kind {
            b'i' if self.bits(index) >> (8 * self.size - 1) == 0 => Ok(self.bits(index)),
            b'u' => Ok(self.bits(index)),
            b'f' if (0.0..=9e15).contains(&self.real(index)) && self.real(index).fract() == 0.0 => {
                Ok(self.real(index) as u64)
            }
            _ => refuse!(None, "element {index} of the array is not a whole number from 0"),
        }
    }

    /// The place of an element of a two-dimensional array.
    #[inline]
    fn at(&self, row: u64, column: u64) -> usize {
        (if self.is_by_column {
            column * self.shape[0] + row
        } else {
            row * self.shape[1] + column
        }) as usize
    }
}

/// Adds one entry of an adjacency matrix.
#[inline]
fn add_entry(pair: [u64; 2], value: f64, pairs: &mut Pairs, into: &mut Collector) {
    if value.is_nan() {
        into.set_aside.missing += 1;
    } else if value != 0.0 {
        into.set_aside.weights += u64::from(value != 1.0);
        pairs.push(pair.map(|node| node as u32));
    }
}

pub fn read_npy(source: Source, into: &mut Collector) -> Reading<()> {
    let array = Array::read(source.into_stream())?;
    let is_hollow = |size| (0..size).all(|node| array.real(array.at(node, node)) == 0.0);
    let (edges, is_by_row) = match array.shape[..] {
        [height, width] if height == width && (width > 3 || (width == 3 && is_hollow(3))) => {
            into.state(width, Some(0), None)?;
            let mut pairs = Pairs::default();
            for (row, column) in
                (0..height).flat_map(|row| (0..width).map(move |column| (row, column)))
            {
                add_entry([row, column], array.real(array.at(row, column)), &mut pairs, into);
            }
            into.add_numbered(pairs, false);
            return Ok(());
        }
        [2, 3] => {
            refuse!(None, "an array of shape (2, 3) may be two edges with weights or three without")
        }
        [edges, 2 | 3] => (edges, true),
        [2, edges] => (edges, false),
        [0] => (0, false),
        _ => refuse!(
            None,
            "the array's shape is {:?}, but must be (m, 2), (m, 3), (2, m) or square",
            array.shape
        ),
    };
    for edge in 0..edges {
        let end =
            |end| array.whole(if is_by_row { array.at(edge, end) } else { array.at(end, edge) });
        into.add_wide([end(0)?, end(1)?])?;
    }
    into.rows += edges;
    into.set_aside.weights += if is_by_row && array.shape[1] == 3 { edges } else { 0 };
    Ok(())
}

pub fn read_npz(source: Source, into: &mut Collector) -> Reading<()> {
    let mut bytes = Vec::new();
    source.into_stream().read_to_end(&mut bytes)?;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))
        .map_err(|error| fault(None, format!("the archive is damaged or truncated: {error}")))?;
    let mut array = |name: &str| {
        let missing = |_| {
            fault(
                None,
                format!(
                    "there is no array `{name}`, as scipy.sparse.save_npz writes for CSR, CSC and COO"
                ),
            )
        };
        Array::read(archive.by_name(&format!("{name}.npy")).map_err(missing)?)
    };
    let layout: Vec<u8> = array("format")?.bytes.into_iter().filter(|&byte| byte != 0).collect();
    let (shape, data) = (array("shape")?, array("data")?);
    if shape.len() != 2 || shape.whole(0)? != shape.whole(1)? {
        refuse!(None, "an adjacency matrix must be square");
    }
    let nodes = u64::from(into.state(shape.whole(0)?, Some(0), None)?);
    let damaged = || -> Fault { fault(None, "the matrix's arrays contradict each other") };
    let mut pairs = Pairs::default();
    let mut add = |entry: usize, pair: [u64; 2]| {
        into.set_aside.zeros += u64::from(data.real(entry) == 0.0);
        (pair[0] < nodes && pair[1] < nodes)
            .then(|| add_entry(pair, data.real(entry), &mut pairs, into))
            .ok_or_else(damaged)
    };
    match &layout[..] {
        b"coo" => {
            let (rows, columns) = (array("row")?, array("col")?);
            if rows.len() != data.len() || columns.len() != data.len() {
                return Err(damaged());
            }
            (0..data.len())
                .try_for_each(|entry| add(entry, [rows.whole(entry)?, columns.whole(entry)?]))?;
        }
        b"csr" | b"csc" => {
            let (starts, indices) = (array("indptr")?, array("indices")?);
            if starts.len() as u64 != nodes + 1
                || indices.len() != data.len()
                || starts.whole(0)? != 0
            {
                return Err(damaged());
            }
            for outer in 0..nodes {
                let (start, end) =
                    (starts.whole(outer as usize)?, starts.whole(outer as usize + 1)?);
                if start > end || end > data.len() as u64 {
                    return Err(damaged());
                }
                for entry in start as usize..end as usize {
                    let inner = indices.whole(entry)?;
                    add(entry, if layout == b"csr" { [outer, inner] } else { [inner, outer] })?;
                }
            }
        }
        other => {
            refuse!(None, "the matrix is stored as {}. Save it as CSR, CSC or COO", quoted(other))
        }
    }
    into.add_numbered(pairs, false);
    Ok(())
}
