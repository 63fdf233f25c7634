//! The progress bar.

use std::io::IsTerminal;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use hgm_graphs::Monitor;
use indicatif::{ProgressBar, ProgressStyle};

use crate::Caller;

const STEPS: f64 = 1e6;

/// A bar on stderr, if that is a terminal and the work lasts long enough to need one.
pub struct Progress<'a> {
    is_hidden: bool,
    bar: OnceLock<Option<ProgressBar>>,
    start: Instant,
    /// The work done, and the work in all.
    work: Mutex<(f64, f64)>,
    caller: Option<&'a dyn Caller>,
}

impl<'a> Progress<'a> {
    pub fn new(is_hidden: bool, caller: Option<&'a dyn Caller>) -> Self {
        Self {
            is_hidden,
            bar: OnceLock::new(),
            start: Instant::now(),
            work: Mutex::default(),
            caller,
        }
    }
}

fn bar() -> Option<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left").ok()?;
    std::io::stderr().is_terminal().then(|| ProgressBar::new(STEPS as u64).with_style(style))
}

impl Monitor for Progress<'_> {
    fn begin(&self, work: f64) {
        if let Ok(mut state) = self.work.lock() {
            *state = (0.0, work);
        }
    }

    fn advance(&self, work: f64) {
        if !self.is_hidden
            && let Ok(mut state) = self.work.lock()
        {
            state.0 += work;
            if self.start.elapsed() > Duration::from_millis(300)
                && let Some(bar) = self.bar.get_or_init(bar)
            {
                bar.set_position((state.0 / state.1 * STEPS) as u64);
            }
        }
    }

    fn is_cancelled(&self) -> bool {
        self.caller.is_some_and(Caller::is_cancelled)
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.get().into_iter().flatten().for_each(ProgressBar::finish_and_clear);
    }
}
