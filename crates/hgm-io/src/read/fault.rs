//! An error that does not know its file yet.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::Error;

pub type Reading<T> = Result<T, Fault>;

#[derive(Debug)]
pub enum Fault {
    Content { line: Option<u64>, problem: String },
    System(io::Error),
    Core(hgm_core::Error),
}

/// A fault on one line, or in the file as a whole.
pub fn fault(line: impl Into<Option<u64>>, problem: impl Display) -> Fault {
    Fault::Content { line: line.into(), problem: problem.to_string() }
}

/// Returns a [`fault`] with a formatted message.
macro_rules! refuse {
    ($line:expr, $($message:tt)*) => { return Err($crate::read::fault::fault($line, format!($($message)*))) };
}
pub(super) use refuse;

/// A piece of a file, quoted, short, and safe to print.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref().trim_ascii();
    let start = String::from_utf8_lossy(&text[..text.len().min(60)]);
    format!("{start:?}{}", if text.len() > 60 { "…" } else { "" })
}

impl Fault {
    pub fn in_file(self, path: &Path) -> Error {
        let file = if path == "-" { "stdin".to_owned() } else { path.display().to_string() };
        match self {
            Self::Content { line, problem } => Error::Content { file, line, problem },
            Self::System(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Error::Content {
                file,
                line: None,
                problem: format!("the file is truncated ({cause})"),
            },
            Self::System(cause) => Error::System { action: "read", file, cause },
            Self::Core(error @ hgm_core::Error::Parameter { .. }) => Error::Core(error),
            Self::Core(error) => Error::Content { file, line: None, problem: error.to_string() },
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

impl From<hgm_core::Error> for Fault {
    fn from(error: hgm_core::Error) -> Self {
        Self::Core(error)
    }
}
