//! A network that Rust owns, and Python reads as arrays.

use std::sync::Arc;

use hgm_graphs::io::{self, Attribute, Names};
use hgm_graphs::{Graph, SampleError};
use numpy::ndarray::{ArrayView1, Dimension};
use numpy::{
    Element, PyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    ToPyArray,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyRange};
use rayon::prelude::*;

use crate::caller::raise;
use crate::work;

/// The rows that one task takes.
const ROWS: usize = 1 << 12;

/// A simple graph with its nodes' names and attributes. It never changes.
#[pyclass(frozen, module = "hgm._native")]
pub struct Network(pub Arc<io::Network>);

/// Edges, as Python has them.
#[derive(FromPyObject)]
enum Edges<'py> {
    Pairs(PyReadonlyArray2<'py, u32>),
    /// A CSR's offsets and columns.
    Rows(PyReadonlyArray1<'py, u64>, PyReadonlyArray1<'py, u32>),
}

#[derive(FromPyObject)]
enum GivenNames<'py> {
    Numbers(PyReadonlyArray1<'py, u64>),
    Text(Vec<PyBackedBytes>),
}

type GivenAttribute = (String, Vec<Option<PyBackedBytes>>);

fn attribute((name, values): &GivenAttribute) -> Attribute {
    Attribute::of_some(name, values.iter().map(Option::as_deref))
}

#[pymethods]
impl Network {
    /// `directed` is `None` for a matrix, which is kept directed unless it is symmetric.
    #[new]
    #[pyo3(signature = (nodes, edges, directed, names=None, attributes=Vec::new(), node_count_stated=true, weights=0, missing=0))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn new(
        py: Python,
        nodes: u32,
        edges: Edges,
        directed: Option<bool>,
        names: Option<GivenNames>,
        attributes: Vec<GivenAttribute>,
        node_count_stated: bool,
        weights: u64,
        missing: u64,
    ) -> PyResult<Self> {
        let (offsets, ends) = match &edges {
            Edges::Pairs(pairs) => (None, pairs.as_slice()?),
            Edges::Rows(offsets, columns) => (Some(offsets.as_slice()?), columns.as_slice()?),
        };
        let names = match names {
            None => Names::From(0),
            Some(GivenNames::Numbers(numbers)) => Names::Numbers(numbers.to_vec()?),
            Some(GivenNames::Text(names)) => Names::Text(names.iter().collect()),
        };
        let build = |directed| io::Network::from_pairs(nodes, pairs(offsets, ends)?, directed);
        let built = work::step(py, u64::from(nodes) + ends.len() as u64, |_| {
            let mut network = build(directed.unwrap_or(false))?;
            if directed.is_none() {
                let reverses = std::mem::take(&mut network.set_aside.pairs.reverses);
                network = if reverses == network.graph.edges() { network } else { build(true)? };
            }
            network.with_names(names)
        });
        let mut network = built?.map_err(raise)?;
        network.attributes = attributes.iter().map(attribute).collect();
        network.node_count_stated = node_count_stated;
        (network.set_aside.weights, network.set_aside.missing) = (weights, missing);
        Ok(Self(Arc::new(network)))
    }

    /// A copy that has `more` attributes.
    fn with_attributes(&self, more: Vec<GivenAttribute>) -> Self {
        let mut network = io::Network::clone(&self.0);
        network.attributes.extend(more.iter().map(attribute));
        Self(Arc::new(network))
    }

    #[getter]
    fn nodes(&self) -> u32 {
        self.0.graph.nodes()
    }

    #[getter]
    fn edges(&self) -> u64 {
        self.0.graph.edges()
    }

    #[getter]
    fn directed(&self) -> bool {
        self.0.graph.is_directed()
    }

    #[getter]
    fn node_count_stated(&self) -> bool {
        self.0.node_count_stated
    }

    /// What a simple graph had no place for, in words; and of that, the weights and missing cells.
    fn set_aside(&self) -> (String, u64, u64) {
        let set_aside = self.0.set_aside;
        (set_aside.to_string(), set_aside.weights, set_aside.missing)
    }

    /// Read-only views of the CSR's offsets and columns.
    fn csr<'py>(this: &Bound<'py, Self>) -> (Bound<'py, PyArray1<u64>>, Bound<'py, PyArray1<u32>>) {
        (lend(this, |graph| graph.csr().0), lend(this, |graph| graph.csr().1))
    }

    /// Each edge once, in the order of a file.
    fn pairs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let graph = &self.0.graph;
        self.filled(py, [graph.edges() as usize, 2], |all| {
            in_parts(graph, Graph::listed, all.as_chunks_mut().0, |row, column| [row, column]);
        })
    }

    /// The row of each of the CSR's entries, and below that its column.
    fn edge_index<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let (graph, entries) = (&self.0.graph, self.0.graph.csr().1.len());
        self.filled(py, [2, entries], |all| {
            let (rows, columns) = all.split_at_mut(entries);
            in_parts(graph, Graph::neighbours, rows, |row, _| row);
            in_parts(graph, Graph::neighbours, columns, |_, column| column);
        })
    }

    /// A 1 for each of the CSR's entries.
    fn ones<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let entries = self.0.graph.csr().1.len();
        self.filled(py, entries, |all| all.par_chunks_mut(1 << 18).for_each(|part| part.fill(1.0)))
    }

    fn names<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        names(py, &self.0.names, self.nodes())
    }

    fn attributes<'py>(&self, py: Python<'py>) -> Vec<(String, Vec<Option<Bound<'py, PyBytes>>>)> {
        let values = |attribute: &Attribute| {
            let value = |node| attribute.get(node).map(|value| PyBytes::new(py, value));
            (attribute.name.clone(), (0..self.nodes()).map(value).collect())
        };
        self.0.attributes.iter().map(values).collect()
    }
}

impl Network {
    /// A new array, as `fill` leaves it. NumPy allocates it, and raises if it can't.
    fn filled<'py, T: Element + Send, D: Dimension>(
        &self,
        py: Python<'py>,
        shape: impl IntoPyObject<'py>,
        fill: impl FnOnce(&mut [T]) + Send,
    ) -> PyResult<Bound<'py, PyArray<T, D>>> {
        let array = py.import("numpy")?.call_method1("empty", (shape, numpy::dtype::<T>(py)))?;
        let array = array.cast_into::<PyArray<T, D>>()?;
        let mut borrowed = array.readwrite();
        let all = borrowed.as_slice_mut()?;
        work::step(py, u64::from(self.nodes()) + self.edges(), |_| fill(all))?;
        Ok(array)
    }
}

/// Sets `slots` to a `value` for each node of each `row`, in turn.
fn in_parts<T: Send>(
    graph: &Graph,
    row: impl Fn(&Graph, u32) -> &[u32] + Sync,
    mut slots: &mut [T],
    value: impl Fn(i64, i64) -> T + Sync,
) {
    let starts: Vec<_> = (0..graph.nodes()).step_by(ROWS).collect();
    let nodes = |first: u32| (first..graph.nodes()).take(ROWS);
    let size = |&first: &u32| nodes(first).map(|node| row(graph, node).len()).sum();
    let sizes: Vec<usize> = starts.par_iter().map(size).collect();
    let parts: Vec<_> = sizes.iter().filter_map(|&size| slots.split_off_mut(..size)).collect();
    starts.into_par_iter().zip(parts).for_each(|(first, part)| {
        let mut part = part.iter_mut();
        for node in nodes(first) {
            let entries = row(graph, node).iter().zip(&mut part);
            entries.for_each(|(&other, slot)| *slot = value(node.into(), other.into()));
        }
    });
}

/// A range, an array of numbers, or a list of byte strings.
pub fn names<'py>(py: Python<'py>, names: &Names, nodes: u32) -> PyResult<Bound<'py, PyAny>> {
    match names {
        &Names::From(first) => {
            py.get_type::<PyRange>().call1((first, u128::from(first) + u128::from(nodes)))
        }
        Names::Numbers(numbers) => Ok(numbers.to_pyarray(py).into_any()),
        Names::Text(names) => {
            Vec::from_iter(names.iter().map(|name| PyBytes::new(py, name))).into_bound_py_any(py)
        }
    }
}

fn lend<'py, T: Element>(
    owner: &Bound<'py, Network>,
    part: fn(&Graph) -> &[T],
) -> Bound<'py, PyArray1<T>> {
    let view = ArrayView1::from(part(&owner.get().0.graph));
    // SAFETY: the array keeps `owner` alive, which is frozen and so never moves or changes its
    // graph. NumPy won't make an array writable again if its base offers no writable buffer.
    let array = unsafe { PyArray1::borrow_from_array(&view, owner.clone().into_any()) };
    array.readwrite().make_nonwriteable();
    array
}

/// The pairs that `ends` lists or, with `offsets`, whose columns it lists.
fn pairs(offsets: Option<&[u64]>, ends: &[u32]) -> Result<Vec<Vec<[u32; 2]>>, SampleError> {
    let Some(offsets) = offsets else {
        return Ok(ends.as_chunks().0.par_chunks(1 << 17).map(<[_]>::to_vec).collect());
    };
    if !offsets.is_sorted() || offsets.last().is_none_or(|&last| last > ends.len() as u64) {
        return Err(SampleError::Unanswerable("the matrix's indptr is damaged".to_owned()));
    }
    let part = |first: usize| {
        let offsets = &offsets[first..offsets.len().min(first + ROWS + 1)];
        let mut pairs = Vec::with_capacity((offsets[offsets.len() - 1] - offsets[0]) as usize);
        for (range, row) in offsets.windows(2).zip(first as u32..) {
            let columns = &ends[range[0] as usize..range[1] as usize];
            pairs.extend(columns.iter().map(|&column| [row, column]));
        }
        pairs
    };
    Ok((0..offsets.len()).into_par_iter().step_by(ROWS).map(part).collect())
}
