//! What can go wrong in sampling.

use std::fmt::Display;

use crate::memory::Bytes;

/// The result of anything in hgm that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a graph could not be sampled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its range.
    #[error("{name} is {value}, but must be {expected}")]
    Parameter {
        /// The parameter, spelled as in the Rust API.
        name: &'static str,
        /// The value received.
        value: String,
        /// What would be accepted.
        expected: String,
    },
    /// The system refused an allocation.
    #[error("out of memory: could not allocate {0}")]
    Allocation(Bytes),
    /// The job is expected to need more room than there is.
    #[error("{job} needs {needed} of {resource}, but only {available} is free")]
    TooLarge {
        /// The job, in words.
        job: String,
        /// What is short, such as "memory".
        resource: String,
        /// The expected size.
        needed: Bytes,
        /// The room there is.
        available: Bytes,
    },
    /// The network is too trivial for the question asked of it.
    #[error("{0}")]
    Unanswerable(String),
    /// The GPU is missing or failed.
    #[error("GPU: {0}")]
    Device(String),
    /// The caller's [`Monitor`](crate::Monitor) asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// A sink could not write.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// An [`Error::Parameter`].
    pub fn parameter(name: &'static str, value: impl Display, expected: impl Display) -> Self {
        Self::Parameter { name, value: value.to_string(), expected: expected.to_string() }
    }
}
