//! Binary pairs, NumPy arrays and SciPy sparse matrices.

mod numpy;
mod sparse;

use std::io::Read;

use hgm_core::Pair;
use numpy::Array;
pub use sparse::read_npz;

use super::collector::{Collector, Pairs};
use super::fault::{Reading, refuse};
use super::source::Source;
use crate::SetAside;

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

/// Whether an entry of an adjacency matrix is an edge.
#[inline]
fn is_edge(value: f64, set_aside: &mut SetAside) -> bool {
    let is_edge = value != 0.0 && !value.is_nan();
    set_aside.missing += u64::from(value.is_nan());
    set_aside.weights += u64::from(is_edge && value != 1.0);
    is_edge
}

pub fn read_npy(source: Source, into: &mut Collector) -> Reading<()> {
    let mut stream = source.into_stream();
    let mut array = Array::start(&mut stream)?;
    // An edge's values, and whether they stand together.
    let (width, are_together) = match array.shape[..] {
        [height, width] if height == width && width > 2 => {
            array.load(&mut stream, array.elements())?;
            let is_hollow = (0..width).all(|node| array.real(array.at(node, node)) == 0.0);
            return match width {
                3 if !is_hollow => add_edges(&array, 3, !array.is_by_column, into),
                _ => add_matrix(&array, into),
            };
        }
        [2, 3] => {
            refuse!(None, "an array of shape (2, 3) may be two edges with weights or three without")
        }
        [_, width @ (2 | 3)] => (width, !array.is_by_column),
        [2, _] => (2, array.is_by_column),
        [0] => (2, true),
        _ => refuse!(
            None,
            "the array's shape is {:?}, but must be (m, 2), (m, 3), (2, m) or square",
            array.shape
        ),
    };
    let mut left = array.elements();
    loop {
        let count = if are_together { left.min(width * Pairs::PART as u64) } else { left };
        array.load(&mut stream, count)?;
        add_edges(&array, width as usize, are_together, into)?;
        left -= count;
        if left == 0 {
            return Ok(());
        }
    }
}

fn add_matrix(array: &Array, into: &mut Collector) -> Reading<()> {
    let (nodes, mut pairs) = (into.state(array.shape[0], Some(0), None)?, Pairs::default());
    for (row, column) in (0..nodes).flat_map(|row| (0..nodes).map(move |column| (row, column))) {
        if is_edge(array.real(array.at(row.into(), column.into())), &mut into.set_aside) {
            pairs.push([row, column]);
        }
    }
    into.add_numbered(pairs, false);
    Ok(())
}

/// Adds the edges in hand. Each has `width` values, of which a third is its weight.
fn add_edges(array: &Array, width: usize, are_together: bool, into: &mut Collector) -> Reading<()> {
    let edges = array.len() / width;
    let place = |edge, end| if are_together { width * edge + end } else { edges * end + edge };
    for first in (0..edges).step_by(Pairs::PART) {
        let last = edges.min(first + Pairs::PART);
        let column = |end| array.narrow(place(first, end)..place(last, end));
        let narrow = if are_together {
            column(0).map(|words| words.chunks_exact(width).map(|e| [e[0], e[1]]).collect())
        } else {
            let ends = column(0).zip(column(1));
            ends.map(|(from, to)| from.into_iter().zip(to).map(Pair::from).collect())
        };
        match narrow {
            Some(pairs) => into.numbered.0.push(pairs),
            None => (first..last).try_for_each(|edge| {
                into.add_wide([array.whole(place(edge, 0))?, array.whole(place(edge, 1))?])
            })?,
        }
    }
    into.rows += edges as u64;
    into.set_aside.weights += if width == 3 { edges as u64 } else { 0 };
    Ok(())
}
