//! Reads the network files that people have, and writes the ones that their tools want.
//!
//! ```
//! use hgm_io::{ReadOptions, read_from};
//!
//! let network = read_from("source,target\nAda,Bo\nBo,Cy\n".as_bytes(), "friends.csv", &ReadOptions::default())?;
//! assert_eq!((network.graph.nodes(), network.graph.edges()), (3, 2));
//! assert_eq!(*network.names.get(2), *b"Cy");
//! # Ok::<(), hgm_io::Error>(())
//! ```

mod error;
mod format;
mod manifest;
mod network;
mod number;
mod output;
mod read;
pub mod room;
mod saved;
mod write;

pub use error::{Error, Result};
pub use format::{Compression, Format};
pub use manifest::Manifest;
pub use network::{Attribute, Names, Network, SetAside, Strings};
pub use number::whole_number;
pub use output::{Output, Target, discard_unfinished};
pub use read::{
    FirstRow, Held, HeldLabels, Input, ReadOptions, read, read_degrees, read_from, read_matrix,
    read_monitored, read_weights,
};
pub use saved::{SavedBlocks, SavedFit};
pub use write::{Contents, EdgeSource, EdgeWeights, Style, write_nodes, write_values};
