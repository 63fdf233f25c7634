//! Parquet, a row group at a time.

use std::io::{self, Write};
use std::sync::Arc;

use hgm_core::Result;
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int32Type, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use super::edges::{self, Encoding};
use super::markup::unicode;
use super::{Contents, EdgeSource, Style};
use crate::Names;

/// The entry of the file's metadata that states the node count.
pub const PARQUET_NODES_KEY: &str = "hgm.nodes";
/// The key of what other formats have as comments.
pub const PARQUET_COMMENTS_KEY: &str = "hgm.comments";

const GROUP_ROWS: usize = 1 << 20;

/// The type of the two columns of nodes.
enum Ends {
    Narrow,
    Wide,
    Text(Vec<ByteArray>),
}

/// Takes edges as words, and writes a row group whenever it has enough.
struct Groups<'a, W: Write> {
    file: SerializedFileWriter<W>,
    names: &'a Names,
    ends: Ends,
    columns: usize,
    pending: Vec<u8>,
}

fn system_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast().map_or_else(io::Error::other, |cause| *cause)
        }
        other => io::Error::other(other),
    }
}

pub fn write(
    out: &mut (dyn Write + Send),
    style: &Style,
    contents: &Contents,
    source: &dyn EdgeSource,
) -> Result<u64> {
    let names = contents.names;
    let largest = match names {
        Names::From(first) => Some(first + u64::from(contents.nodes.saturating_sub(1))),
        Names::Numbers(numbers) => numbers.iter().copied().max(),
        Names::Text(_) => None,
    };
    let (ends, kind, logical) = match largest {
        Some(..0x8000_0000) => (Ends::Narrow, "int32", ""),
        Some(..0x8000_0000_0000_0000) => (Ends::Wide, "int64", ""),
        _ => (
            Ends::Text(
                (0..contents.nodes)
                    .map(|node| Ok(unicode(&names.get(node))?.into()))
                    .collect::<Result<_>>()?,
            ),
            "binary",
            "(STRING)",
        ),
    };
    let weight = if style.weights.is_some() { "required int32 weight;" } else { "" };
    let schema = format!(
        "message edges {{ required {kind} source {logical}; required {kind} target {logical}; {weight} }}"
    );
    let schema = parquet::schema::parser::parse_message_type(&schema).map_err(system_error)?;
    let nodes = contents
        .states_nodes
        .then(|| KeyValue::new(PARQUET_NODES_KEY.to_owned(), contents.nodes.to_string()));
    let comments = style
        .header
        .then(|| KeyValue::new(PARQUET_COMMENTS_KEY.to_owned(), contents.comments.join("\n")));
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(matches!(ends, Ends::Text(_)))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_key_value_metadata(Some(nodes.into_iter().chain(comments).collect()));
    let file = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))
        .map_err(system_error)?;
    let mut groups = Groups {
        file,
        names,
        ends,
        columns: 2 + usize::from(style.weights.is_some()),
        pending: Vec::new(),
    };
    let edges =
        edges::write(&mut groups, style, contents, Encoding::Words { wide: false }, source)?;
    groups.write_group().and_then(|()| groups.file.close()).map_err(system_error)?;
    Ok(edges)
}

impl<W: Write + Send> Groups<'_, W> {
    fn write_group(&mut self) -> Result<(), ParquetError> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let mut group = self.file.next_row_group()?;
        for index in 0..self.columns {
            let Some(mut column) = group.next_column()? else { break };
            let words = self.pending.as_chunks().0[index..]
                .iter()
                .step_by(self.columns)
                .map(|&word| u32::from_le_bytes(word));
            let number = |node| self.names.number(node).unwrap_or_default();
            match &self.ends {
                _ if index == 2 => column.typed::<Int32Type>().write_batch(
                    &words.map(|weight| weight as i32).collect::<Vec<_>>(),
                    None,
                    None,
                ),
                Ends::Narrow => column.typed::<Int32Type>().write_batch(
                    &words.map(|node| number(node) as i32).collect::<Vec<_>>(),
                    None,
                    None,
                ),
                Ends::Wide => column.typed::<Int64Type>().write_batch(
                    &words.map(|node| number(node) as i64).collect::<Vec<_>>(),
                    None,
                    None,
                ),
                Ends::Text(names) => column.typed::<ByteArrayType>().write_batch(
                    &words.map(|node| names[node as usize].clone()).collect::<Vec<_>>(),
                    None,
                    None,
                ),
            }?;
            column.close()?;
        }
        self.pending.clear();
        group.close().map(drop)
    }
}

impl<W: Write + Send> Write for Groups<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let full = 4 * self.columns * GROUP_ROWS;
        if self.pending.len() == full {
            self.write_group().map_err(system_error)?;
        }
        self.pending.write(&bytes[..bytes.len().min(full - self.pending.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
