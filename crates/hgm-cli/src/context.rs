//! Whom a command runs for: a terminal, or a program.

use std::io::{IsTerminal, Write};
use std::path::Path;

use hgm_graphs::io::{Held, Input};

use crate::progress::Progress;

/// A program that runs a command in its own process.
pub trait Caller: Sync {
    /// What it holds in place of the file `name`.
    fn held(&self, name: &Path) -> Option<Held>;

    /// Takes what a terminal would get on stderr.
    fn note(&self, text: String);

    /// Whether to stop.
    fn is_cancelled(&self) -> bool;
}

/// What a command that samples does with the edges, besides writing its files.
pub enum Edges<'a> {
    /// Nothing.
    Leave,
    /// It keeps the graphs in its report.
    Keep,
    /// `sample` writes them here, in place of its file.
    Send(&'a mut (dyn Write + Send)),
}

pub struct Context<'a> {
    /// Whether the report's JSON will be read.
    pub json: bool,
    pub quiet: bool,
    pub caller: Option<&'a dyn Caller>,
}

impl<'a> Context<'a> {
    /// Whether the report's text will be read.
    pub fn wants_text(&self) -> bool {
        !self.json || self.caller.is_some()
    }

    /// The file `name`, or what the caller holds in its place.
    pub fn input(&self, name: impl AsRef<Path>) -> Input {
        let name = name.as_ref();
        Input::new(name, self.caller.and_then(|caller| caller.held(name)))
    }

    /// Says something that is neither a result nor an error.
    pub fn note(&self, text: impl std::fmt::Display) {
        match self.caller {
            _ if self.quiet => {}
            Some(caller) => caller.note(text.to_string()),
            None => drop(writeln!(std::io::stderr(), "{text}")),
        }
    }

    /// A monitor with a progress bar.
    pub fn progress(&self) -> Progress<'a> {
        self.progress_beside(false)
    }

    /// The same, but without a bar that would run through output on the terminal.
    pub fn progress_beside(&self, uses_stdout: bool) -> Progress<'a> {
        Progress::new(self.quiet || (uses_stdout && std::io::stdout().is_terminal()), self.caller)
    }
}
