//! File formats, and output files that appear whole or not at all.

mod decimal;
mod edges;
mod error;
mod format;
mod manifest;
mod output;
mod values;

pub use edges::EdgeWriter;
pub use error::{Error, Result};
pub use format::Format;
pub use manifest::Manifest;
pub use output::{Output, Target, discard_unfinished};
pub use values::{read_weights, write_degrees, write_weights};
