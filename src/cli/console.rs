//! The process's dealings with the outside: output, the progress bar, signals and the time limit.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Failure;
use crate::{Cancel, Progress, Stop};

/// How often buffered output is flushed.
const TICK: Duration = Duration::from_millis(50);
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const BAR_WIDTH: usize = 24;

static BAR_SHOWN: AtomicBool = AtomicBool::new(false);

/// Writes a line on standard error, in place of the progress bar. If even that fails there is nobody to tell.
pub(crate) fn say(words: impl Display) {
    clear_bar();
    let _ = writeln!(io::stderr(), "{words}");
}

fn clear_bar() {
    if BAR_SHOWN.swap(false, SeqCst) {
        let _ = write!(io::stderr(), "\r\x1b[K");
    }
}

fn show_bar(progress: Progress) {
    if progress.elapsed < PROGRESS_DELAY {
        return;
    }
    let (done, elapsed) = (progress.fraction, progress.elapsed.as_secs_f64());
    let bar = "#".repeat((done * BAR_WIDTH as f64) as usize);
    let left = if done > 0.0 {
        format!("about {} left", rough(elapsed * (1.0 - done) / done))
    } else {
        "estimating".into()
    };
    BAR_SHOWN.store(true, SeqCst);
    let _ = write!(
        io::stderr(),
        "\r[{bar:-<BAR_WIDTH$}] {:3.0}%  {}, {left}\x1b[K",
        100.0 * done,
        rough(elapsed)
    );
}

/// A length of time in the unit that suits it.
pub(super) fn rough(seconds: f64) -> String {
    let units = [("years", 365.25 * 86400.0), ("days", 86400.0), ("h", 3600.0), ("min", 60.0)];
    let (unit, size) = units.into_iter().find(|unit| seconds >= 2.0 * unit.1).unwrap_or(("s", 1.0));
    format!("{:.0} {unit}", seconds / size)
}

pub(crate) struct Console {
    pub cancel: Cancel,
    pub started: Instant,
    timed_out: AtomicBool,
    /// Set while input is being read, which may block where no search can notice a stop.
    reading: AtomicBool,
    out: Mutex<BufWriter<Stdout>>,
}

impl Console {
    /// Takes over the signals, and starts a thread that flushes output and keeps the time.
    ///
    /// If the run is stopped while it is still reading, `unread` is its whole answer; without one, that is a failure.
    pub fn open(time_limit: Option<Duration>, unread: Option<&'static str>) -> Arc<Self> {
        let console = Arc::new(Self {
            cancel: Cancel::new(),
            started: Instant::now(),
            timed_out: AtomicBool::new(false),
            reading: AtomicBool::new(true),
            out: Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())),
        });
        let cancel = console.cancel.clone();
        if let Err(error) = ctrlc::set_handler(move || cancel.cancel()) {
            log::warn!("a signal will end the run without its partial result: {error}");
        }
        let keeper = Arc::clone(&console);
        if let Err(error) = std::thread::Builder::new().spawn(move || keeper.keep(time_limit, unread)) {
            log::warn!("no time limit can be kept: {error}");
        }
        console
    }

    fn keep(&self, time_limit: Option<Duration>, unread: Option<&str>) {
        let mut stuck = 0;
        loop {
            let left = time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()));
            if left == Some(Duration::ZERO) && !self.cancel.is_cancelled() {
                self.timed_out.store(true, SeqCst);
                self.cancel.cancel();
            }
            std::thread::sleep(left.filter(|left| !left.is_zero()).map_or(TICK, |left| left.min(TICK)));
            // After an error the bytes stay in the buffer, so the last flush meets it again and reports it.
            if self.out.try_lock().is_ok_and(|mut out| out.flush().is_err()) {
                self.cancel.cancel();
            }
            stuck = if self.cancel.is_cancelled() && self.reading.load(SeqCst) { stuck + 1 } else { 0 };
            if let Some(answer) = unread.filter(|_| stuck == 4) {
                std::process::exit(self.print(answer).and_then(|()| self.flush()).is_err().into());
            } else if stuck == 4 {
                say(format_args!(
                    "{} while reading the input; any result is partial",
                    self.cause(Stop::Cancelled)
                ));
                std::process::exit(Failure::STOPPED.into());
            }
        }
    }

    pub fn set_reading(&self, reading: bool) {
        self.reading.store(reading, SeqCst);
    }

    /// What really stopped a search, which sees the time limit as a cancellation.
    pub fn cause(&self, stop: Stop) -> Stop {
        if stop == Stop::Cancelled && self.timed_out.load(SeqCst) { Stop::TimeLimit } else { stop }
    }

    /// A function that draws the progress bar, if standard error is a terminal.
    pub fn progress_bar(&self) -> Option<fn(Progress)> {
        io::stderr().is_terminal().then_some(show_bar)
    }

    fn out(&self) -> MutexGuard<'_, BufWriter<Stdout>> {
        self.out.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes to standard output. It appears within a tick.
    pub fn print(&self, text: impl Display) -> Result<(), Failure> {
        clear_bar();
        write!(self.out(), "{text}").map_err(Failure::output)
    }

    pub fn flush(&self) -> Result<(), Failure> {
        self.out().flush().map_err(Failure::output)
    }
}

impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out().flush()
    }
}
