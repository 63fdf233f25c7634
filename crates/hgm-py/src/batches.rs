//! Hands a graph's edges to Python a batch at a time, while the rest are being sampled.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use hgm_cli::{Call, Edges, Failure, Report};
use numpy::IntoPyArray;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::caller::{Given, Program, raise};
use crate::outcome::Outcome;
use crate::work;

enum Message {
    Bytes(Vec<u8>),
    End(Box<Result<Report, Failure>>),
}

/// A `sample` command that is under way. Dropping it stops the command.
#[pyclass(frozen, module = "hgm._native")]
pub struct Batches {
    receiver: Mutex<Receiver<Message>>,
    program: Arc<Program>,
    note: Py<PyAny>,
}

#[pymethods]
impl Batches {
    #[new]
    fn new(
        words: Vec<OsString>,
        held: HashMap<String, Given>,
        batch_bytes: usize,
        note: Py<PyAny>,
    ) -> PyResult<Self> {
        let (call, program) = (Call::parse(words).map_err(raise)?, Arc::new(Program::new(held)));
        let ((sender, receiver), shared) = (sync_channel(1), program.clone());
        // These threads wait for Python, which may meanwhile need the shared pool.
        let pool = work::new_pool(call.threads())?;
        std::thread::Builder::new().spawn(move || {
            let mut batcher = Batcher { batch: Vec::new(), batch_bytes, sender };
            let report = pool.install(|| call.run(&*shared, Edges::Send(&mut batcher)));
            if report.is_err() || batcher.send().is_ok() {
                drop(batcher.sender.send(Message::End(Box::new(report))));
            }
        })?;
        Ok(Self { receiver: Mutex::new(receiver), program, note })
    }

    /// The next bytes of the `bin` format or, after the last, the command's outcome.
    fn next<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match py.detach(|| work::wait(&self.receiver, &self.program, Some(&self.note)))? {
            Some(Message::Bytes(bytes)) => Ok(bytes.into_pyarray(py).into_any()),
            Some(Message::End(report)) => {
                Ok(Bound::new(py, Outcome::new(report.map_err(raise)?))?.into_any())
            }
            None => Err(PyRuntimeError::new_err("the sampling has stopped")),
        }
    }
}

impl Drop for Batches {
    fn drop(&mut self) {
        self.program.cancel();
    }
}

/// Cuts bytes into batches of one size.
struct Batcher {
    batch: Vec<u8>,
    batch_bytes: usize,
    sender: SyncSender<Message>,
}

impl Batcher {
    fn send(&mut self) -> io::Result<()> {
        let batch = std::mem::take(&mut self.batch);
        if !batch.is_empty() && self.sender.send(Message::Bytes(batch)).is_err() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        Ok(())
    }
}

impl Write for Batcher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.batch.is_empty() {
            self.batch.reserve_exact(self.batch_bytes.min(1 << 24));
        }
        let len = bytes.len().min(self.batch_bytes - self.batch.len());
        self.batch.extend_from_slice(&bytes[..len]);
        if self.batch.len() == self.batch_bytes {
            self.send()?;
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
