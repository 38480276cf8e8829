//! Standard output, and the watchdog that makes a run obey signals and its time limit whatever it is doing.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::signals::cancel_on_signals;
use super::terminal::{clear_progress, say};
use crate::{Cancel, Stop};

/// How often buffered output is flushed, and the watchdog looks.
const TICK: Duration = Duration::from_millis(50);
/// How long a stopped run may go without printing before the watchdog ends it. While it reads it has nothing to say.
const GRACE: Duration = Duration::from_millis(800);
const READING_GRACE: Duration = Duration::from_millis(200);
const BUFFER_BYTES: usize = 1 << 16;

/// Whether standard output has taken anything since the watchdog last looked.
static HAS_WRITTEN: AtomicBool = AtomicBool::new(false);

struct WatchedStdout;

impl Write for WatchedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = io::stdout().write(&bytes[..bytes.len().min(BUFFER_BYTES)]);
        HAS_WRITTEN.store(true, SeqCst);
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

type LastWords = Box<dyn FnOnce() -> String + Send>;

pub(super) struct Console {
    pub cancel: Cancel,
    pub started: Instant,
    time_limit: Option<Duration>,
    timed_out: AtomicBool,
    /// When a run with no limit of its own has had its time to print.
    output_deadline: OnceLock<Instant>,
    /// Set while input is being read, which may block where no search can notice a stop.
    reading: AtomicBool,
    last_words: Mutex<Option<LastWords>>,
    stopped_status: u8,
    out: Mutex<BufWriter<WatchedStdout>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    /// Takes over the signals and keeps the time. If the watchdog has to end the run, it is with `stopped_status`.
    pub fn open(time_limit: Option<Duration>, stopped_status: u8) -> Arc<Self> {
        let console = Arc::new(Self {
            cancel: Cancel::new(),
            started: Instant::now(),
            time_limit,
            timed_out: AtomicBool::new(false),
            output_deadline: OnceLock::new(),
            reading: AtomicBool::new(true),
            last_words: Mutex::new(None),
            stopped_status,
            out: Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, WatchedStdout)),
        });
        if let Err(error) = cancel_on_signals(&console.cancel) {
            log::warn!("a signal will end the run without its partial result: {error}");
        }
        // A limit of zero must not depend on how soon the watchdog gets to run.
        console.keep_time();
        let watchdog = Arc::clone(&console);
        if let Err(error) = thread::Builder::new().spawn(move || watchdog.watch()) {
            log::warn!("no time limit can be kept: {error}");
        }
        console
    }

    /// Cancels the run if its time is up, and tells how much is left.
    fn keep_time(&self) -> Option<Duration> {
        let left = self.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()));
        if left == Some(Duration::ZERO) && !self.cancel.is_cancelled() {
            self.timed_out.store(true, SeqCst);
            self.cancel.cancel();
        }
        left
    }

    fn watch(self: Arc<Self>) {
        // A flush may block, so it has a thread of its own, which a short run never starts.
        let (mut flusher, mut idle_since) = (None, Instant::now());
        loop {
            let left = self.keep_time();
            thread::sleep(left.filter(|left| !left.is_zero()).map_or(TICK, |left| left.min(TICK)));
            if flusher.is_none() {
                let console = Arc::clone(&self);
                flusher = thread::Builder::new().spawn(move || console.keep_flushing()).ok();
            }
            let is_overdue = self.output_deadline.get().is_some_and(|&deadline| Instant::now() >= deadline);
            if HAS_WRITTEN.swap(false, SeqCst) || !(is_overdue || self.cancel.is_cancelled()) {
                idle_since = Instant::now();
            }
            if idle_since.elapsed() >= if self.reading.load(SeqCst) { READING_GRACE } else { GRACE } {
                let stop = if is_overdue { Stop::TimeLimit } else { self.cause(Stop::Cancelled) };
                self.end_process(stop);
            }
        }
    }

    fn keep_flushing(&self) {
        loop {
            // After an error the bytes stay in the buffer, so the last flush meets it again and reports it.
            if lock(&self.out).flush().is_err() {
                self.cancel.cancel();
            }
            thread::sleep(TICK);
        }
    }

    /// Says what there is to say, on a thread since either stream may be what is stuck, and exits.
    fn end_process(self: Arc<Self>, stop: Stop) -> ! {
        let (status, (done, finished)) = (self.stopped_status, mpsc::channel());
        let _ = thread::Builder::new().spawn(move || {
            let place = if self.reading.load(SeqCst) { " while reading the input" } else { "" };
            say(format_args!("{stop}{place}; any result is partial"));
            let mut out = lock(&self.out);
            let words = lock(&self.last_words).take().map(|words| words());
            let _ = out.write_all(words.unwrap_or_default().as_bytes()).and_then(|()| out.flush());
            // The lock is never given back, so nothing can follow the last words.
            std::mem::forget(out);
            done.send(())
        });
        let _ = finished.recv_timeout(READING_GRACE);
        signal_hook::low_level::exit(status.into())
    }

    /// Sets what the watchdog prints if it ends the run before anything more has been printed.
    pub fn set_last_words(&self, words: impl FnOnce() -> String + Send + 'static) {
        *lock(&self.last_words) = Some(Box::new(words));
    }

    /// Lets the watchdog end a run that is still stuck after `limit`, without cancelling one that is not.
    pub fn limit_output(&self, limit: Duration) {
        if let Some(deadline) = Instant::now().checked_add(limit) {
            let _ = self.output_deadline.set(deadline);
        }
    }

    pub fn set_reading(&self, reading: bool) {
        self.reading.store(reading, SeqCst);
    }

    /// What really stopped a search, which sees the time limit as a cancellation.
    pub fn cause(&self, stop: Stop) -> Stop {
        if stop == Stop::Cancelled && self.timed_out.load(SeqCst) { Stop::TimeLimit } else { stop }
    }

    /// Writes to standard output. It appears within a tick.
    pub fn print(&self, text: impl Display) -> Result<(), Failure> {
        clear_progress();
        let mut out = lock(&self.out);
        *lock(&self.last_words) = None;
        write!(out, "{text}").map_err(Failure::output)
    }

    pub fn flush(&self) -> Result<(), Failure> {
        lock(&self.out).flush().map_err(Failure::output)
    }
}

impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.out).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        lock(&self.out).flush()
    }
}
