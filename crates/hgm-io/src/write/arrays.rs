//! NumPy arrays and SciPy sparse matrices.

use std::io::{self, Write};

use hgm_core::{Graph, Result, Rows};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Style;
use super::edges::Ordered;

/// The start of a `.npy` file of version 1.0.
pub fn npy_header(element: &str, shape: &[u64]) -> Vec<u8> {
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let text = format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({sides}), }}");
    let len = (10 + text.len() + 1).next_multiple_of(64) - 10;
    [
        b"\x93NUMPY\x01\x00",
        &(len as u16).to_le_bytes()[..],
        format!("{text:0$}\n", len - 1).as_bytes(),
    ]
    .concat()
}

/// What `scipy.sparse.save_npz` writes for a CSR array. The values are floats, because products of
/// small integers overflow silently.
pub fn write_npz(out: &mut (dyn Write + Send), style: &Style, graph: &Graph) -> Result<u64> {
    let (offsets, neighbours) = graph.csr();
    let (nodes, entries) = (u64::from(graph.nodes()), neighbours.len() as u64);
    let mut archive = ZipWriter::new_stream(out);
    let options = SimpleFileOptions::DEFAULT
        .compression_method(zip::CompressionMethod::Stored)
        .large_file(nodes.max(entries) > 1 << 28);
    let mut array =
        |name: &str,
         element: &str,
         shape: &[u64],
         write: &mut dyn FnMut(&mut (dyn Write + Send)) -> Result<()>| {
            archive.start_file(format!("{name}.npy"), options).map_err(io::Error::from)?;
            archive.write_all(&npy_header(element, shape))?;
            write(&mut archive)
        };
    array("format", "|S3", &[], &mut |out| Ok(out.write_all(b"csr")?))?;
    array("shape", "<i8", &[2], &mut |out| Ok(out.write_all(bytemuck::bytes_of(&[nodes; 2]))?))?;
    array("_is_array", "|b1", &[], &mut |out| Ok(out.write_all(&[1])?))?;
    // SciPy wants both index arrays of one signed type.
    if nodes.max(entries) < 1 << 31 {
        array("indptr", "<i4", &[nodes + 1], &mut |out| {
            converted(out, offsets, |offset| offset as u32)
        })?;
        array("indices", "<i4", &[entries], &mut |out| {
            Ok(out.write_all(bytemuck::cast_slice(neighbours))?)
        })?;
    } else {
        array("indptr", "<i8", &[nodes + 1], &mut |out| {
            Ok(out.write_all(bytemuck::cast_slice(offsets))?)
        })?;
        array("indices", "<i8", &[entries], &mut |out| converted(out, neighbours, u64::from))?;
    }
    match style.weights.map(|weights| weights.drawer(graph.is_directed())) {
        None => array("data", "<f4", &[entries], &mut |out| converted(out, neighbours, |_| 1f32))?,
        Some(drawer) => array("data", "<f8", &[entries], &mut |out| {
            let encode = |rows: Rows<'_>, bytes: &mut Vec<u8>| {
                *bytes = drawer
                    .draw(rows)
                    .into_iter()
                    .flat_map(|weight| f64::from(weight).to_le_bytes())
                    .collect();
            };
            graph.send(Graph::neighbours, &Ordered::new(out, encode), &()).map(drop)
        })?,
    }
    archive.finish().map_err(io::Error::from)?;
    Ok(graph.edges())
}

fn converted<A: Copy, B: bytemuck::Pod>(
    out: &mut dyn Write,
    values: &[A],
    convert: impl Fn(A) -> B,
) -> Result<()> {
    for values in values.chunks(1 << 16) {
        out.write_all(bytemuck::cast_slice(
            &values.iter().copied().map(&convert).collect::<Vec<_>>(),
        ))?;
    }
    Ok(())
}
