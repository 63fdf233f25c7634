//! Runs work without the GIL, where Ctrl-C can stop it.
//!
//! Nothing here uses rayon's global pool, whose threads a forked process would wait for in vain.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::caller::Program;

/// How often a waiting thread looks for signals.
const PATIENCE: Duration = Duration::from_millis(50);

/// Runs `work` on `threads` threads or, if it `is_quick`, perhaps on this one. An exception from a signal
/// handler cancels it, and is raised once it has stopped.
pub fn run<T: Send>(
    py: Python,
    threads: Option<usize>,
    is_quick: bool,
    program: &Program,
    note: Option<&Bound<PyAny>>,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    if is_quick && has_own_pool(py)? {
        let result = py.detach(work);
        return program.attend(py, note).map(|()| result);
    }
    let (pool, (sender, receiver)) = (shared_pool(threads)?, channel());
    let (note, receiver) = (note.map(|note| note.clone().unbind()), Mutex::new(receiver));
    let result = py.detach(|| {
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            wait(&receiver, program, note.as_ref())
        })
    });
    Ok(result?.expect("a panic has been passed on by the scope"))
}

/// Whether this thread is the only member of a pool, which the main thread becomes. Such a pool is
/// never freed, so threads that come and go get none.
fn has_own_pool(py: Python) -> PyResult<bool> {
    if rayon::current_thread_index().is_none() {
        let threading = py.import("threading")?;
        if threading.call_method0("current_thread")?.is(threading.call_method0("main_thread")?) {
            std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
        }
    }
    Ok(rayon::current_thread_index().is_some())
}

/// Runs a step that has no notes, in the way that suits its `size` in nodes and edges.
pub fn step<T: Send>(
    py: Python,
    size: u64,
    work: impl FnOnce(&Program) -> T + Send,
) -> PyResult<T> {
    let program = Program::default();
    run(py, None, size < 1 << 15, &program, None, || work(&program))
}

/// The next message, or `None` if no more will come. The GIL must have been released.
pub fn wait<T>(
    receiver: &Mutex<Receiver<T>>,
    program: &Program,
    note: Option<&Py<PyAny>>,
) -> PyResult<Option<T>> {
    let receiver = receiver.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        let received = receiver.recv_timeout(PATIENCE);
        Python::attach(|py| program.attend(py, note.map(|note| note.bind(py))))
            .inspect_err(|_| program.cancel())?;
        match received {
            Err(RecvTimeoutError::Timeout) => {}
            received => return Ok(received.ok()),
        }
    }
}

pub fn new_pool(threads: Option<usize>) -> PyResult<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))
}

/// The pool of all cores, or the last one of a chosen size.
fn shared_pool(threads: Option<usize>) -> PyResult<Arc<ThreadPool>> {
    /// A pool, after the process that made it.
    type Slot = Option<(u32, Arc<ThreadPool>)>;
    /// This is locked only under the GIL, so never during a fork.
    static POOLS: Mutex<[Slot; 2]> = Mutex::new([None, None]);
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let (slot, process) = (&mut pools[usize::from(threads.is_some())], std::process::id());
    std::mem::forget(slot.take_if(|(maker, _)| *maker != process));
    slot.take_if(|(_, pool)| threads.is_some_and(|threads| threads != pool.current_num_threads()));
    match slot {
        Some((_, pool)) => Ok(pool.clone()),
        None => Ok(slot.insert((process, Arc::new(new_pool(threads)?))).1.clone()),
    }
}
