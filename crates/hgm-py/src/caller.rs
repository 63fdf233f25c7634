//! Python as a command's caller: what it holds, what it is told, and the exceptions that it gets.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use hgm_cli::{Caller, Cause, Failure};
use hgm_graphs::Monitor;
use hgm_graphs::io::{Held, HeldLabels};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::network::Network;

/// What Python passes in place of a file.
#[derive(FromPyObject)]
pub enum Given<'py> {
    Network(Bound<'py, Network>),
    Bytes(PyBackedBytes),
    Numbers(PyReadonlyArray2<'py, f64>),
    /// Labels, and whose they are: the nodes' names, or whether they are by number.
    NamedLabels(Vec<PyBackedBytes>, Vec<PyBackedBytes>),
    Labels(Vec<PyBackedBytes>, bool),
}

impl From<Given<'_>> for Held {
    fn from(given: Given) -> Self {
        match given {
            Given::Network(network) => Self::Network(network.get().0.clone()),
            Given::Bytes(bytes) => Self::contents(bytes),
            Given::Numbers(array) => Self::Numbers(
                Arc::new(array.as_array().iter().copied().collect()),
                array.shape()[1],
            ),
            Given::NamedLabels(labels, nodes) => {
                let (nodes, labels) = (nodes.iter().collect(), labels.iter().collect());
                Self::Labels(Arc::new(HeldLabels::Named { nodes, labels }))
            }
            Given::Labels(labels, is_numbered) => {
                let kind = if is_numbered { HeldLabels::Numbered } else { HeldLabels::InOrder };
                Self::Labels(Arc::new(kind(labels.iter().collect())))
            }
        }
    }
}

/// The state that Python shares with one piece of work.
#[derive(Default)]
pub struct Program {
    held: HashMap<String, Held>,
    notes: Mutex<Vec<String>>,
    is_cancelled: AtomicBool,
}

impl Program {
    pub fn new(held: HashMap<String, Given>) -> Self {
        let held = held.into_iter().map(|(name, given)| (name, given.into())).collect();
        Self { held, ..Self::default() }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Passes on the notes so far, and runs Python's signal handlers.
    pub fn attend(&self, py: Python, note: Option<&Bound<PyAny>>) -> PyResult<()> {
        let notes = self.notes.lock().map(|mut notes| std::mem::take(&mut *notes));
        for (note, text) in note.iter().cycle().zip(notes.unwrap_or_default()) {
            note.call1((text,))?;
        }
        py.check_signals()
    }
}

impl Caller for Program {
    fn held(&self, name: &Path) -> Option<Held> {
        self.held.get(name.to_str()?).cloned()
    }

    fn note(&self, text: String) {
        if let Ok(mut notes) = self.notes.lock() {
            notes.push(text);
        }
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

impl Monitor for Program {
    fn is_cancelled(&self) -> bool {
        Caller::is_cancelled(self)
    }
}

/// The built-in exception for a failure.
pub fn raise(failure: impl Into<Failure>) -> PyErr {
    let Failure { message, cause } = failure.into();
    match cause {
        Cause::Words | Cause::Input => PyValueError::new_err(message),
        Cause::Memory => PyMemoryError::new_err(message),
        Cause::System(kind) => std::io::Error::new(kind, message).into(),
        Cause::Other => PyRuntimeError::new_err(message),
    }
}
