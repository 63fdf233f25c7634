//! A command's report, as Python sees it.

use std::sync::OnceLock;

use hgm_cli::{Block, Kept, Later, Report};
use hgm_graphs::measures::Column;
use numpy::{IntoPyArray, PyArray1, ToPyArray};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::caller::raise;
use crate::network::{Network, names};
use crate::work;

/// What a command gave back. Its figure and its table are worked out when they are asked for.
#[pyclass(frozen, module = "hgm._native")]
pub struct Outcome {
    report: Report,
    deferred: OnceLock<Report>,
}

impl Outcome {
    pub fn new(report: Report) -> Self {
        Self { report, deferred: OnceLock::new() }
    }

    fn report(&self) -> &Report {
        self.report.deferred.as_ref().map_or(&self.report, |make| self.deferred.get_or_init(make))
    }
}

/// A graph, its latent values and its labels.
pub type Graph<'py> =
    (Network, Option<Bound<'py, PyArray1<f64>>>, Option<Bound<'py, PyArray1<u32>>>);

pub fn graph(py: Python<'_>, kept: Kept) -> Graph<'_> {
    let latent = (!kept.latent.is_empty()).then(|| kept.latent.into_pyarray(py));
    (Network(kept.network), latent, kept.labels.map(|labels| labels.into_pyarray(py)))
}

fn evaluate<T: Send>(py: Python, later: Option<&Later<T>>) -> PyResult<Option<T>> {
    let evaluate =
        |later: &Later<T>| work::step(py, u64::MAX, |program| later(program))?.map_err(raise);
    later.map(evaluate).transpose()
}

/// The nodes' names, the nodes that are listed if not all, and each column after its name.
type Table<'py> =
    (Bound<'py, PyAny>, Option<Bound<'py, PyArray1<u32>>>, Vec<(String, Bound<'py, PyAny>)>);

#[pymethods]
impl Outcome {
    fn text(&self) -> String {
        self.report().text.to_string()
    }

    fn json(&self) -> String {
        self.report().json.to_string()
    }

    /// Lines, or a table's rows, flush-left columns and whether it has a heading. Charts are left
    /// out.
    fn blocks<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let convert = |block: &Block| match block {
            Block::Lines(lines) => Some(lines.into_bound_py_any(py)),
            Block::Table { rows, left, has_heading } => {
                Some((rows, left, has_heading).into_bound_py_any(py))
            }
            Block::Chart(_) => None,
        };
        self.report().text.0.iter().filter_map(convert).collect()
    }

    fn figure_is_slow(&self) -> bool {
        self.report().figure_is_slow
    }

    fn figure(&self, py: Python) -> PyResult<Option<String>> {
        evaluate(py, self.report().figure.as_ref())
    }

    fn saved(&self, py: Python) -> PyResult<Option<String>> {
        evaluate(py, self.report().saved.as_ref())
    }

    /// A column is an array of numbers, or each node's group, -1 for none, with the groups' labels.
    fn table<'py>(&self, py: Python<'py>) -> PyResult<Option<Table<'py>>> {
        let Some(table) = evaluate(py, self.report().table.as_ref())? else { return Ok(None) };
        let convert = |(name, column): &(String, Column)| {
            let values = match column {
                Column::Numbers(numbers) => numbers.to_pyarray(py).into_any(),
                Column::Labels(labels) => {
                    let groups = labels.partition.iter().map(|group| group.map_or(-1, i64::from));
                    (PyArray1::from_iter(py, groups), &labels.names).into_bound_py_any(py)?
                }
            };
            Ok((name.clone(), values))
        };
        let columns = table.columns.iter().map(convert).collect::<PyResult<_>>()?;
        let rows = table.rows.as_ref().map(|rows| rows.to_pyarray(py));
        Ok(Some((names(py, &table.names, table.nodes)?, rows, columns)))
    }
}
