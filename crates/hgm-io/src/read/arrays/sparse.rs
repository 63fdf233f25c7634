//! SciPy's sparse matrices, which are zip archives of arrays.

use std::hash::BuildHasher;
use std::io::{Cursor, Read};
use std::ops::Range;

use hgm_core::Pair;
use rayon::prelude::*;
use zip::{CompressionMethod, ZipArchive};

use super::is_edge;
use super::numpy::Array;
use crate::SetAside;
use crate::read::collector::{Collector, Pairs};
use crate::read::fault::{Fault, Reading, fault, quoted, refuse};
use crate::read::source::Source;

/// The array called `name`. One that is not compressed is not copied.
fn array<'a>(file: &'a [u8], name: &str) -> Reading<Array<'a>> {
    let mut archive = ZipArchive::new(Cursor::new(file))
        .map_err(|error| fault(None, format!("the archive is damaged or truncated: {error}")))?;
    let Ok(mut entry) = archive.by_name(&format!("{name}.npy")) else {
        refuse!(
            None,
            "there is no array `{name}`, as scipy.sparse.save_npz writes for CSR, CSC and COO"
        )
    };
    if entry.compression() != CompressionMethod::Stored {
        let mut array = Array::start(&mut entry)?;
        return array.load(&mut entry, array.elements()).map(|()| array);
    }
    let start = entry.data_start().and_then(|start| file.get(start as usize..));
    let is_whole = |bytes: &&[u8]| crc32fast::hash(bytes) == entry.crc32();
    match start.and_then(|rest| rest.get(..entry.size() as usize)).filter(is_whole) {
        Some(bytes) => Array::of(bytes),
        None => refuse!(None, "the archive's array `{name}` is damaged"),
    }
}

fn damaged() -> Fault {
    fault(None, "the matrix's arrays contradict each other")
}

/// Each entry's row, or its column in CSC.
enum Outer<'a> {
    Listed(Array<'a>),
    /// Where each row starts, and then where the last ends.
    Starts(Vec<u64>),
}

impl Outer<'_> {
    fn of(&self, entries: Range<usize>) -> Option<Vec<u32>> {
        let starts = match self {
            Self::Listed(rows) => return rows.narrow(entries),
            Self::Starts(starts) => starts,
        };
        let mut rows = Vec::with_capacity(entries.len());
        let mut row = starts.partition_point(|&start| start <= entries.start as u64) - 1;
        while rows.len() < entries.len() {
            rows.resize((starts[row + 1] as usize).min(entries.end) - entries.start, row as u32);
            row += 1;
        }
        Some(rows)
    }
}

struct Matrix<'a> {
    nodes: u32,
    outer: Outer<'a>,
    inner: Array<'a>,
    data: Array<'a>,
}

/// What each part of the entries gave, and what it set aside.
type Parts<T> = (Vec<T>, Vec<SetAside>);

impl Matrix<'_> {
    /// Passes each part of the edges, outer node first, through `keep`.
    fn edges<T: Send>(&self, keep: impl Fn(Vec<Pair>) -> T + Sync) -> Reading<Parts<T>> {
        let part = |first: usize| {
            let entries = first..self.data.len().min(first + Pairs::PART);
            let (outer, inner) =
                (self.outer.of(entries.clone())?, self.inner.narrow(entries.clone())?);
            if outer.iter().chain(&inner).fold(false, |any, &node| any | (node >= self.nodes)) {
                return None;
            }
            let mut pairs: Vec<_> = outer.into_iter().zip(inner).map(Pair::from).collect();
            let mut set_aside = SetAside::default();
            if !self.data.are_ones(entries.clone()) {
                let mut values = entries.map(|entry| self.data.real(entry));
                pairs.retain(|_| {
                    let value = values.next().unwrap_or_default();
                    set_aside.zeros += u64::from(value == 0.0);
                    is_edge(value, &mut set_aside)
                });
            }
            Some((keep(pairs), set_aside))
        };
        let firsts = (0..self.data.len()).into_par_iter().step_by(Pairs::PART);
        firsts.map(part).collect::<Option<_>>().ok_or_else(damaged)
    }

    /// The lower triangle, if the matrix is symmetric: then the hashes of the two triangles cancel.
    fn lower_triangle(&self) -> Reading<Option<Parts<Vec<Pair>>>> {
        let hasher = foldhash::quality::RandomState::default();
        let (parts, set_aside) = self.edges(|mut pairs| {
            let (mut imbalance, mut kept) = (0u64, 0);
            for place in 0..pairs.len() {
                let [i, j] = pairs[place];
                let hash = hasher.hash_one(u64::from(i.max(j)) << 32 | u64::from(i.min(j)));
                imbalance = imbalance.wrapping_add(hash.wrapping_mul(i.cmp(&j) as u64));
                pairs[kept] = [i, j];
                kept += usize::from(j <= i);
            }
            (pairs[..kept].to_vec(), imbalance)
        })?;
        let (parts, imbalances): (_, Vec<_>) = parts.into_iter().unzip();
        Ok((imbalances.into_iter().fold(0, u64::wrapping_add) == 0).then_some((parts, set_aside)))
    }
}

pub fn read_npz(source: Source, into: &mut Collector) -> Reading<()> {
    let mut file = Vec::new();
    source.into_stream().read_to_end(&mut file)?;
    let array = |name| array(&file, name);
    let layout: Vec<u8> =
        array("format")?.bytes.iter().copied().filter(|&byte| byte != 0).collect();
    let names = match &layout[..] {
        b"coo" => ["row", "col"],
        b"csr" | b"csc" => ["indptr", "indices"],
        other => {
            refuse!(None, "the matrix is stored as {}. Save it as CSR, CSC or COO", quoted(other))
        }
    };
    let shape = array("shape")?;
    if shape.len() != 2 || shape.whole(0)? != shape.whole(1)? {
        refuse!(None, "an adjacency matrix must be square");
    }
    let nodes = into.state(shape.whole(0)?, Some(0), None)?;
    let (data, inner) = rayon::join(|| array("data"), || array(names[1]));
    let (data, inner, outer) = (data?, inner?, array(names[0])?);
    let (outer, fits) = if layout == b"coo" {
        let fits = outer.len() == data.len();
        (Outer::Listed(outer), fits)
    } else {
        let starts = (0..outer.len()).map(|row| outer.whole(row)).collect::<Reading<Vec<_>>>()?;
        let fits = starts.len() == nodes as usize + 1
            && starts.is_sorted()
            && [starts[0], starts[nodes as usize]] == [0, data.len() as u64];
        (Outer::Starts(starts), fits)
    };
    if !fits || inner.len() != data.len() {
        return Err(damaged());
    }

    let matrix = Matrix { nodes, outer, inner, data };
    let lower = if into.directed { None } else { matrix.lower_triangle()? };
    let turn = |mut pairs: Vec<Pair>| {
        pairs.iter_mut().filter(|_| layout == b"csc").for_each(|pair| pair.reverse());
        pairs
    };
    let (parts, set_aside) = lower.map_or_else(|| matrix.edges(turn), Ok)?;
    set_aside.iter().for_each(|part| into.count_cells(part));
    into.add_numbered(Pairs(parts), false);
    Ok(())
}
