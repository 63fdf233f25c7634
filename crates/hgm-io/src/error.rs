//! What can go wrong with a file.

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused.
    #[error("could not {action} {file}: {cause}")]
    System {
        /// "read" or "write".
        action: &'static str,
        /// The file.
        file: String,
        /// The system's reason.
        cause: std::io::Error,
    },
    /// The file's contents are wrong or ambiguous.
    #[error("{file}{}: {problem}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
    Content {
        /// The file.
        file: String,
        /// The line, counted from 1, if one is at fault.
        line: Option<u64>,
        /// What is wrong there.
        problem: String,
    },
    /// A parameter is wrong, or memory ran out.
    #[error(transparent)]
    Core(#[from] hgm_core::Error),
}
