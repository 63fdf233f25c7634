//! Turns an error into a message and a cause.

use std::io;

use hgm_graphs::{Error, SampleError};

/// Why a command failed.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What to tell the user.
    pub message: String,
    /// What is at fault.
    pub cause: Cause,
}

/// What is at fault in a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The command's words, or a value among them.
    Words,
    /// What was read.
    Input,
    /// The job does not fit in memory.
    Memory,
    /// The system refused to read or write.
    System(io::ErrorKind),
    /// Anything else, such as a device or a fit that does not converge.
    Other,
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let core = match error.downcast_ref() {
            Some(Error::Core(core)) => Some(core),
            _ => error.downcast_ref(),
        };
        let cause = match (core, error.downcast_ref(), error.downcast_ref::<io::Error>()) {
            (Some(SampleError::Parameter { name, value, expected }), ..) => {
                let message = format!("{} is {value}, but must be {expected}", flag(name));
                return Self { message, cause: Cause::Words };
            }
            (Some(SampleError::TooLarge { resource, .. }), ..) if resource != "memory" => {
                Cause::System(io::ErrorKind::StorageFull)
            }
            (Some(SampleError::Allocation(_) | SampleError::TooLarge { .. }), ..) => Cause::Memory,
            (Some(SampleError::Unanswerable(_)), ..) | (_, Some(Error::Content { .. }), _) => {
                Cause::Input
            }
            (_, Some(Error::System { cause, .. }), _) | (.., Some(cause)) => {
                Cause::System(cause.kind())
            }
            _ => Cause::Other,
        };
        Self { message: format!("{error:#}"), cause }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        anyhow::Error::from(error).into()
    }
}

impl From<SampleError> for Failure {
    fn from(error: SampleError) -> Self {
        anyhow::Error::from(error).into()
    }
}

impl From<clap::Error> for Failure {
    /// Leaves out the lines about usage and `--help`.
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let paragraphs = text.trim_start_matches("error: ").split("\n\n");
        let is_cause = |text: &&str| !text.starts_with("Usage:") && !text.starts_with("For more");
        let message = paragraphs.take_while(is_cause).collect::<Vec<_>>().join("\n");
        Self { message: message.trim_end().to_owned(), cause: Cause::Words }
    }
}

pub fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::System { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
}

/// The flag for a parameter of the library.
pub fn flag(name: &str) -> String {
    match name {
        "nodes" => "-n".to_owned(),
        "k" => "-k".to_owned(),
        "output" => "-o".to_owned(),
        _ => format!("--{}", name.replace('_', "-")),
    }
}
