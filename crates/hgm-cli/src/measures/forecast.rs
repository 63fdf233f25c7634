//! Says how long an exact centrality will take.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use hgm_graphs::Monitor;
use indicatif::HumanDuration;

use crate::Context;
use crate::progress::Progress;

/// A progress bar that, after a second, says once what the whole will take at that rate. Unlike
/// the bar, that reaches a log too.
pub struct Forecast<'a> {
    context: &'a Context<'a>,
    progress: Progress<'a>,
    /// The work's name, and what to do instead of waiting.
    words: Option<(&'a str, &'a str)>,
    /// When the work began, how much is done and how much there is, until that has been said.
    work: Mutex<Option<(Instant, f64, f64)>>,
}

impl<'a> Forecast<'a> {
    /// Without `words` it is only the bar.
    pub fn new(context: &'a Context<'a>, words: Option<(&'a str, &'a str)>) -> Self {
        Self { context, progress: context.progress(), words, work: Mutex::default() }
    }
}

impl Monitor for Forecast<'_> {
    fn begin(&self, total: f64) {
        self.progress.begin(total);
        if let Ok(mut work) = self.work.lock() {
            *work = Some((Instant::now(), 0.0, total));
        }
    }

    fn advance(&self, more: f64) {
        if let Some((name, instead)) = self.words
            && let Ok(mut work) = self.work.lock()
            && let Some((start, done, total)) = &mut *work
        {
            *done += more;
            let seconds = start.elapsed().as_secs_f64();
            if seconds >= 1.0 {
                let whole =
                    Duration::try_from_secs_f64(seconds * *total / *done).unwrap_or_default();
                if whole.as_secs() >= 3 {
                    // On a terminal, this takes the bar's line.
                    let start = if self.context.caller.is_some() { "" } else { "\r" };
                    self.context.note(format_args!(
                        "{start}exact {name} will take about {}; {instead}",
                        HumanDuration(whole)
                    ));
                }
                *work = None;
            }
        }
        self.progress.advance(more);
    }

    fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }
}
