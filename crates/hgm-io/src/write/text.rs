//! Cells of TSV and CSV, and the table of nodes.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::{Compressor, Contents};
use crate::format::inner_extension;
use crate::{Compression, Names};

/// Whether a spreadsheet would run `text`, after any apostrophes, as a formula. Names like `-5`
/// and `@ada` call nothing, and are left alone.
fn is_formula(text: &[u8]) -> bool {
    match text.iter().find(|&&byte| byte != b'\'') {
        Some(b'=') => true,
        Some(b'+' | b'-' | b'@') => text.iter().any(|byte| b"(|!".contains(byte)),
        _ => false,
    }
}

/// `text` as one cell. An apostrophe keeps a formula from running.
pub fn cell(text: &[u8], delimiter: u8) -> Cow<'_, [u8]> {
    let text: Cow<[u8]> = if is_formula(text) { [b"'", text].concat().into() } else { text.into() };
    let has_special = text.iter().any(|&byte| byte == delimiter || b"\"\n\r".contains(&byte));
    if !has_special
        && text.trim_ascii().len() == text.len()
        && !matches!(text.first(), Some(b'#' | b'%'))
    {
        return text;
    }
    let doubled =
        text.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"')));
    [b'"'].into_iter().chain(doubled).chain([b'"']).collect()
}

/// Takes off the apostrophe that [`cell`] puts before a formula.
#[inline]
pub fn unguarded(cell: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    if cell.first() == Some(&b'\'') && is_formula(&cell) { cell[1..].to_vec().into() } else { cell }
}

/// Writes a row for each node: its name, its number if that differs, and its attributes.
///
/// The table is CSV if `path` says so, and otherwise TSV. A `.v` file is only the numbers, without
/// a header, as Graphalytics wants.
pub fn write_nodes(
    out: &mut (dyn Write + Send),
    path: &Path,
    contents: &Contents,
) -> io::Result<()> {
    let mut compressor = Compressor::new(out, Compression::of_path(path));
    let mut out = BufWriter::with_capacity(1 << 20, &mut compressor);
    let extension = inner_extension(path);
    let delimiter = if extension == "csv" { b',' } else { b'\t' };
    let mut write_row = |cells: &mut dyn Iterator<Item = Cow<[u8]>>| {
        for (index, text) in cells.enumerate() {
            out.write_all(&[delimiter][..index.min(1)])?;
            out.write_all(&cell(&text, delimiter))?;
        }
        out.write_all(b"\n")
    };
    let number = |node: u32| Cow::from(node.to_string().into_bytes());
    let has_index = contents.lists_indices && *contents.names != Names::From(0);
    if extension != "v" {
        let attributes = contents.attributes.iter().map(|attribute| attribute.name.as_str());
        write_row(
            &mut ["node"]
                .into_iter()
                .chain(has_index.then_some("index"))
                .chain(attributes)
                .map(|name| name.as_bytes().into()),
        )?;
    }
    for node in 0..contents.nodes {
        let values = contents
            .attributes
            .iter()
            .map(|attribute| attribute.get(node).unwrap_or_default().into());
        match extension.as_str() {
            "v" => write_row(&mut [number(node)].into_iter())?,
            _ => write_row(
                &mut [contents.names.get(node)]
                    .into_iter()
                    .chain(has_index.then(|| number(node)))
                    .chain(values),
            )?,
        }
    }
    out.into_inner()?;
    compressor.finish()
}
