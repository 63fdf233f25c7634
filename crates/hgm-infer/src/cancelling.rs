//! Cancelling within a larger job.

use hgm_core::Monitor;

/// Stops when the job's monitor does, but keeps a part's progress from it.
pub struct Cancelling<'a>(pub &'a dyn Monitor);

impl Monitor for Cancelling<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
