//! Runs the engine without the GIL, so that Ctrl-C, an exception in a user's function and a panic all end as exceptions.

use std::cell::RefCell;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ferz::Cancel;
use pyo3::prelude::*;

use crate::error::{caught, refused};

/// How often a waiting thread looks for a signal, and how long it then waits for the search to end.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const WINDING_UP: Duration = Duration::from_millis(400);
const STACK_BYTES: usize = 16 << 20;

/// What stops one question, and the exception that did.
#[derive(Clone, Default)]
pub struct Cancellation {
    pub cancel: Cancel,
    exception: Arc<Mutex<Option<PyErr>>>,
}

thread_local! {
    /// That of the question that this thread of Python's is working on.
    static CURRENT: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

/// Calls into Python from a search on this thread. An exception ends the search, and until it does counts as `false`.
pub fn call_python(call: impl FnOnce(Python) -> PyResult<bool>) -> bool {
    let current = CURRENT.with_borrow(Clone::clone);
    let Some(cancellation) = current.filter(|own| !own.cancel.is_cancelled()) else { return false };
    Python::attach(call).unwrap_or_else(|exception| {
        cancellation.exception.lock().map(|mut slot| slot.replace(exception)).ok();
        cancellation.cancel.cancel();
        false
    })
}

impl Cancellation {
    /// For a search on one thread, which may call Python. Its reports of progress look for signals.
    pub fn run_here<T: Send>(&self, py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = py.detach(|| caught(work));
        CURRENT.set(outer);
        self.exception.lock().ok().and_then(|mut slot| slot.take()).map_or(result, Err)
    }

    /// For any other work. Only Python's main thread hears a signal, so it must not be busy with the search.
    pub fn run_on_worker<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> PyResult<T> {
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(caught(work)).ok())?;
        let receiver = Mutex::new(receiver);
        let wait = |timeout| py.detach(|| receiver.lock().expect("no waiter panics").recv_timeout(timeout));
        loop {
            match wait(SIGNAL_INTERVAL) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Disconnected) => return Err(refused("the engine failed")),
                Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                    self.cancel.cancel();
                    _ = wait(WINDING_UP);
                })?,
            }
        }
    }
}
