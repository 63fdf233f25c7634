//! The progress bar.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use hgm_graphs::Monitor;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const STEPS: f64 = 1e6;

/// A bar on stderr, if that is a terminal and the work lasts long enough to need one.
pub struct Progress {
    bar: Option<ProgressBar>,
    start: Instant,
    /// The work done, and the work in all.
    work: Mutex<(f64, f64)>,
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        let bar = (!quiet && std::io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")
                .expect("a valid template");
            ProgressBar::with_draw_target(Some(STEPS as u64), ProgressDrawTarget::stderr())
                .with_style(style)
        });
        Self { bar, start: Instant::now(), work: Mutex::default() }
    }
}

impl Monitor for Progress {
    fn begin(&self, work: f64) {
        if let Ok(mut state) = self.work.lock() {
            *state = (0.0, work);
        }
    }

    fn advance(&self, work: f64) {
        if let Some(bar) = &self.bar
            && let Ok(mut state) = self.work.lock()
        {
            state.0 += work;
            if self.start.elapsed() > Duration::from_millis(300) {
                bar.set_position((state.0 / state.1 * STEPS) as u64);
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
