//! Runs tasks on all threads, and commits their output to a sink in order. For backends.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::{Error, Monitor, Result, Rows, Sink};

/// Turns one task into rows, in buffers that it keeps from task to task.
pub trait Worker<Task> {
    /// The task's rows.
    fn rows(&mut self, task: Task) -> Rows<'_>;
}

/// Sends the rows of every task to `sink`, and returns how many edges they hold.
///
/// `progress` gives the work in a task. A slow sink holds the workers back, so memory stays
/// proportional to the thread count.
pub fn deliver<Task, W: Worker<Task>>(
    tasks: impl Iterator<Item = (Task, f64)> + Send,
    worker: impl Fn() -> W + Sync,
    sink: &dyn Sink,
    monitor: &dyn Monitor,
) -> Result<u64>
where
    Task: Send,
{
    let mut tasks = tasks.enumerate().peekable();
    let first = tasks.next();
    let threads = if tasks.peek().is_some() { rayon::current_num_threads() } else { 1 };
    let tasks = Mutex::new(first.into_iter().chain(tasks));
    let queue = Queue { state: Mutex::default(), changed: Condvar::new(), backlog: 2 * threads };
    let work = || {
        let _guard = StopOnPanic(&queue);
        let mut worker = worker();
        while let Some(mut bytes) = queue.buffer() {
            let Some((index, (task, work))) = lock(&tasks).next() else { break };
            let outcome = monitor.check().and_then(|()| {
                let rows = worker.rows(task);
                sink.accept(rows, &mut bytes)?;
                queue.commit(index, bytes, rows.columns().len(), sink)
            });
            match outcome {
                Ok(()) => monitor.advance(work),
                Err(error) => queue.stop(error),
            }
        }
    };
    if threads == 1 {
        work();
    } else {
        // The caller starts at once, without waiting for the pool to wake.
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
    let mut state = lock(&queue.state);
    state.failure.take().map_or(Ok(state.edges), Err)
}

/// A panic reaches the caller through rayon, so a poisoned lock needs no second report.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    /// How many finished tasks may wait for their turn.
    backlog: usize,
}

#[derive(Default)]
struct State {
    /// The task whose bytes the sink gets next.
    next: usize,
    /// Finished tasks that have bytes to commit, or none.
    waiting: BTreeMap<usize, Option<Vec<u8>>>,
    /// How many of them have bytes.
    held: usize,
    spare: Vec<Vec<u8>>,
    edges: u64,
    failure: Option<Error>,
}

impl Queue {
    /// An empty buffer once the backlog allows another task, or `None` after a failure.
    fn buffer(&self) -> Option<Vec<u8>> {
        let full = |state: &mut State| state.held >= self.backlog && state.failure.is_none();
        let mut state = self.changed.wait_while(lock(&self.state), full).ok()?;
        state.failure.is_none().then(|| state.spare.pop().unwrap_or_default())
    }

    /// Leaves a task's bytes in the queue, then commits all that is due unless another thread is.
    fn commit(&self, index: usize, bytes: Vec<u8>, edges: usize, sink: &dyn Sink) -> Result<()> {
        let mut state = lock(&self.state);
        state.edges += edges as u64;
        state.held += usize::from(!bytes.is_empty());
        state.waiting.insert(index, (!bytes.is_empty()).then_some(bytes));
        // `next` moves on only after its bytes are written, which keeps other threads out.
        while let Some(due) = {
            let next = state.next;
            state.waiting.remove(&next)
        } {
            if let Some(bytes) = due {
                drop(state);
                sink.commit(&bytes)?;
                state = lock(&self.state);
                state.spare.push(bytes);
                state.held -= 1;
                if state.held + 1 >= self.backlog {
                    self.changed.notify_all();
                }
            }
            state.next += 1;
        }
        Ok(())
    }

    fn stop(&self, error: Error) {
        lock(&self.state).failure.get_or_insert(error);
        self.changed.notify_all();
    }
}

/// Wakes the other workers if this one panics, since they may be waiting for its task.
struct StopOnPanic<'a>(&'a Queue);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop(Error::Cancelled);
        }
    }
}
