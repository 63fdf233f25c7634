//! Edge tables in Parquet.

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use rayon::prelude::*;

use super::ReadOptions;
use super::collector::{Collector, Pairs};
use super::fault::{Fault, Reading, fault, refuse};
use super::source::Source;
use super::table::end_columns;
use crate::write::{PARQUET_COMMENTS_KEY, PARQUET_NODES_KEY};

const BATCH: usize = 1 << 16;

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Self {
        fault(None, format!("the file is damaged or truncated: {error}"))
    }
}

enum Value {
    Number(u64),
    /// Empty for a missing value.
    Name(ByteArray),
}

impl Value {
    fn missing() -> Self {
        Self::Name("".into())
    }

    fn signed(value: i64) -> Self {
        u64::try_from(value)
            .map_or_else(|_| Self::Name(value.to_string().as_str().into()), Self::Number)
    }

    fn real(value: f64) -> Self {
        match value {
            _ if value.is_nan() => Self::missing(),
            -9e15..=9e15 if value.fract() == 0.0 => Self::signed(value as i64),
            _ => Self::Name(value.to_string().as_str().into()),
        }
    }

    fn into_name(self) -> ByteArray {
        match self {
            Self::Number(number) => number.to_string().as_str().into(),
            Self::Name(name) => name,
        }
    }
}

/// The next values of a column.
fn batch(column: &mut ColumnReader, is_unsigned: bool) -> Reading<Vec<Value>> {
    fn read<T: DataType>(
        column: &mut ColumnReaderImpl<T>,
        convert: impl Fn(T::T) -> Value,
    ) -> Reading<Vec<Value>> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (rows, ..) = column.read_records(BATCH, Some(&mut levels), None, &mut values)?;
        let mut values = values.into_iter().map(convert);
        let is_present = |row: usize| levels.get(row).is_none_or(|&level| level > 0);
        Ok((0..rows)
            .map(|row| {
                is_present(row).then(|| values.next()).flatten().unwrap_or_else(Value::missing)
            })
            .collect())
    }
    match column {
        ColumnReader::Int32ColumnReader(column) => read(column, |value| {
            Value::signed(if is_unsigned { (value as u32).into() } else { value.into() })
        }),
        ColumnReader::Int64ColumnReader(column) => read(column, |value| {
            if is_unsigned { Value::Number(value as u64) } else { Value::signed(value) }
        }),
        ColumnReader::FloatColumnReader(column) => read(column, |value| Value::real(value.into())),
        ColumnReader::DoubleColumnReader(column) => read(column, Value::real),
        ColumnReader::ByteArrayColumnReader(column) => read(column, Value::Name),
        _ => refuse!(
            None,
            "the columns of an edge's ends must hold numbers or text. Choose them with --columns"
        ),
    }
}

/// The next values of a column, if all are there and are numbers from 0 that fit 32 bits.
fn narrow_batch(column: &mut ColumnReader) -> Option<Vec<u32>> {
    fn read<T: DataType>(column: &mut ColumnReaderImpl<T>) -> Option<Vec<u32>>
    where
        T::T: Copy + Into<i64>,
    {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (rows, ..) = column.read_records(BATCH, Some(&mut levels), None, &mut values).ok()?;
        let values = values.iter().map(|&value| value.into());
        let fits = values.clone().fold(0i64, |bits, value| bits | value) >> 32 == 0;
        (fits && values.len() == rows).then(|| values.map(|value| value as u32).collect())
    }
    match column {
        ColumnReader::Int32ColumnReader(column) => read(column),
        ColumnReader::Int64ColumnReader(column) => read(column),
        _ => None,
    }
}

/// A row group's edges, unless it needs a closer look.
fn narrow_group(group: &dyn RowGroupReader, ends: [usize; 2]) -> Option<Pairs> {
    let [mut sources, mut targets] = ends.map(|end| group.get_column_reader(end).ok());
    let mut pairs = Pairs::default();
    loop {
        let (from, to) = (narrow_batch(sources.as_mut()?)?, narrow_batch(targets.as_mut()?)?);
        if from.is_empty() || from.len() != to.len() {
            return (from.len() == to.len()).then_some(pairs);
        }
        pairs.0.push(from.into_iter().zip(to).map(<[u32; 2]>::from).collect());
    }
}

pub fn read(source: Source, options: &ReadOptions, into: &mut Collector) -> Reading<()> {
    let mut bytes = Vec::new();
    source.into_stream().read_to_end(&mut bytes)?;
    // The library asserts some of what a damaged file gets wrong.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        read_table(&SerializedFileReader::new(bytes::Bytes::from(bytes))?, options, into)
    }));
    outcome.unwrap_or_else(|_| Err(fault(None, "the file is damaged")))
}

fn read_table(file: &dyn FileReader, options: &ReadOptions, into: &mut Collector) -> Reading<()> {
    let metadata = file.metadata().file_metadata();
    let stated = |key: &str| {
        let mut entries = metadata.key_value_metadata().into_iter().flatten();
        entries.find(|entry| entry.key == key)?.value.as_deref()
    };
    if let Some(nodes) = stated(PARQUET_NODES_KEY).and_then(|nodes| nodes.parse().ok()) {
        into.state(nodes, None, None)?;
    }
    let mut comments = stated(PARQUET_COMMENTS_KEY).unwrap_or_default().lines();
    into.command = comments.find_map(|line| line.strip_prefix("Command: ")).map(str::to_owned);
    let columns = metadata.schema_descr().columns();
    let names: Vec<_> = columns.iter().map(|column| column.name().to_owned()).collect();
    let ends = end_columns(&names, options)?;
    if ends.iter().any(|&end| {
        columns
            .get(end)
            .is_none_or(|column| column.max_rep_level() > 0 || column.max_def_level() > 1)
    }) {
        refuse!(None, "an edge needs two plain columns, but the columns are {names:?}");
    }
    let is_unsigned = ends.map(|end| columns[end].converted_type().to_string().starts_with("UINT"));
    let before = into.rows;
    let narrow = |group| narrow_group(&*file.get_row_group(group).ok()?, ends);
    let groups: Vec<_> = (0..file.num_row_groups()).into_par_iter().map(narrow).collect();
    for (group, narrow) in groups.into_iter().enumerate() {
        if let Some(pairs) = narrow {
            into.rows += pairs.len();
            into.add_numbered(pairs, false);
            continue;
        }
        let group = file.get_row_group(group)?;
        let (mut sources, mut targets) =
            (group.get_column_reader(ends[0])?, group.get_column_reader(ends[1])?);
        loop {
            let (sources, targets) =
                (batch(&mut sources, is_unsigned[0])?, batch(&mut targets, is_unsigned[1])?);
            if sources.len() != targets.len() {
                refuse!(None, "the file is damaged: its columns differ in length");
            }
            if sources.is_empty() {
                break;
            }
            into.rows += sources.len() as u64;
            for pair in sources.into_iter().zip(targets) {
                match pair {
                    (Value::Number(source), Value::Number(target)) => {
                        into.add_wide([source, target])?
                    }
                    (source, target) => {
                        into.add_names([source.into_name().data(), target.into_name().data()])?
                    }
                }
            }
        }
    }
    if names.iter().any(|name| name.eq_ignore_ascii_case("weight")) {
        into.set_aside.weights += into.rows - before;
    }
    Ok(())
}
