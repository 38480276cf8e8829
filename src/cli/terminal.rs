//! Standard error: messages, the log and the progress bar.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Progress;
use crate::error::Printable;

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_UNITS: u64 = 1 << 30;

/// The bar, while it is shown.
fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes lines in place of the progress bar. If even that fails there is nobody to tell.
pub(super) fn say(words: impl Display) {
    clear_progress();
    let lines: String = words.to_string().split('\n').map(|line| format!("{}\n", Printable(line))).collect();
    let _ = io::stderr().write_all(lines.as_bytes());
}

pub(super) fn clear_progress() {
    if let Some(bar) = bar().take() {
        bar.finish_and_clear();
    }
}

/// A function that draws the progress bar, if standard error is a terminal.
pub(super) fn progress_bar() -> Option<fn(Progress)> {
    io::stderr().is_terminal().then_some(show_progress)
}

fn show_progress(progress: Progress) {
    if progress.elapsed < PROGRESS_DELAY {
        return;
    }
    let new = || {
        let style = ProgressStyle::with_template("[{bar:24}] {percent:>3}%  {elapsed}, {msg}");
        let style = style.expect("the template is well formed").progress_chars("#-");
        ProgressBar::new(PROGRESS_UNITS).with_style(style).with_elapsed(progress.elapsed)
    };
    let mut shown = bar();
    let bar = shown.get_or_insert_with(new);
    // The pieces of a count come in random order, so all the time so far predicts better than the latest rate.
    let left = progress.elapsed.as_secs_f64() * (1.0 - progress.fraction) / progress.fraction;
    bar.set_position((progress.fraction * PROGRESS_UNITS as f64) as u64);
    bar.set_message(if left.is_finite() {
        format!("about {} left", rough(left))
    } else {
        "estimating".into()
    });
}

/// A length of time in the unit that suits it. It may be longer than a `Duration` holds.
pub(super) fn rough(seconds: f64) -> String {
    let units = [("years", 365.25 * 86400.0), ("days", 86400.0), ("h", 3600.0), ("min", 60.0)];
    let (unit, size) = units.into_iter().find(|unit| seconds >= 2.0 * unit.1).unwrap_or(("s", 1.0));
    format!("{:.0} {unit}", seconds / size)
}

pub(super) fn start_logging(verbosity: u8) {
    let level = ["warn", "info", "debug", "trace"][usize::from(verbosity).min(3)];
    // A program that has a logger of its own keeps it.
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or(level)).try_init();
}
