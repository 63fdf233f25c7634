//! The graph file formats.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use hgm_core::Error;

/// How a graph is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Comment lines that start with `#`, then `i<TAB>j` for each edge.
    Tsv,
    /// Each edge as two little-endian `u32`, and nothing else.
    Bin,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 2] = [Self::Tsv, Self::Bin];

    /// The format's name, which is also its usual extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tsv => "tsv",
            Self::Bin => "bin",
        }
    }

    /// The format that a file name asks for. A name without an extension means TSV.
    pub fn of_path(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "" | "txt" | "edges" => Ok(Self::Tsv),
            name => name.parse().map_err(|_| {
                Error::parameter(
                    "format",
                    format!("not known from the extension .{name}"),
                    Self::choices(),
                )
            }),
        }
    }

    fn choices() -> String {
        format!("one of {}", Self::ALL.map(Self::name).join(", "))
    }

    /// About the size of a file with `edges` edges among `nodes` nodes.
    pub fn expected_bytes(self, nodes: u32, edges: f64) -> f64 {
        let share_from = |power| (1.0 - 10f64.powi(power) / f64::from(nodes.max(1))).max(0.0);
        let digits = 1.0 + (1..10).map(share_from).sum::<f64>();
        match self {
            Self::Tsv => edges * 2.0 * (digits + 1.0),
            Self::Bin => edges * 8.0,
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|format| format.name() == name);
        found.ok_or_else(|| Error::parameter("format", name, Self::choices()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
