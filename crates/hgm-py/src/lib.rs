//! `hgm._native`: runs the commands of `hgm-cli` for Python, and lends it their results as arrays.
//!
//! `python/hgm/_native.pyi` describes this module, and `python/hgm` is what users call.

mod batches;
mod caller;
mod network;
mod outcome;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::collections::HashMap;
    use std::ffi::OsString;

    use hgm_cli::{Call, Edges};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::batches::Batches;
    use crate::caller::{Given, Program, raise};
    #[pymodule_export]
    use crate::network::Network;
    #[pymodule_export]
    use crate::outcome::Outcome;
    use crate::{outcome, work};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs a command. `held` stands in for the files that it names, and `note` takes its notes.
    #[pyfunction]
    fn run<'py>(
        words: Vec<OsString>,
        held: HashMap<String, Given>,
        keep: bool,
        note: &Bound<'py, PyAny>,
    ) -> PyResult<(Outcome, Vec<outcome::Graph<'py>>)> {
        let (call, program) = (Call::parse(words).map_err(raise)?, Program::new(held));
        let (threads, is_quick) = (call.threads(), call.is_quick());
        let run = || call.run(&program, if keep { Edges::Keep } else { Edges::Leave });
        let report = work::run(note.py(), threads, is_quick, &program, Some(note), run)?;
        let mut report = report.map_err(raise)?;
        let graphs = report.graphs.drain(..).map(|kept| outcome::graph(note.py(), kept)).collect();
        Ok((Outcome::new(report), graphs))
    }

    type Flag = (Vec<String>, Option<String>, &'static str, Vec<String>, bool, String);

    /// What the command at `path` does, its flags, and the commands below it.
    #[pyfunction]
    fn describe(path: Vec<String>) -> PyResult<(String, Vec<Flag>, Vec<String>)> {
        let (about, flags, below) = hgm_cli::flags(&path).map_err(raise)?;
        let fields = |flag: hgm_cli::Flag| {
            (
                flag.spellings,
                flag.value_name,
                flag.value_type,
                flag.choices,
                flag.is_list,
                flag.help,
            )
        };
        Ok((about, flags.into_iter().map(fields).collect(), below))
    }

    /// A seed from the operating system.
    #[pyfunction]
    fn random_seed() -> PyResult<u64> {
        hgm_graphs::random_seed().map_err(raise)
    }

    /// Becomes the `hgm` command, and returns its exit status.
    #[pyfunction]
    fn main(words: Vec<OsString>) -> u8 {
        hgm_cli::main(words)
    }
}
