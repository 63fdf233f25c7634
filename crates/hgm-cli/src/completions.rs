//! `hgm completions`.

use std::io::{self, Write};

/// Print a script that completes hgm's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hgm completions bash")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn print(&self, mut command: clap::Command) -> io::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "hgm", &mut script);
        io::stdout().write_all(&script)
    }
}
