//! Turns the signals that ask a process to end into a cancellation.

use std::io;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::register;

use crate::Cancel;

pub(super) fn cancel_on_signals(cancel: &Cancel) -> io::Result<()> {
    register(SIGINT, cancel.flag())?;
    register(SIGTERM, cancel.flag())?;
    #[cfg(unix)]
    if !is_ignored(libc::SIGHUP) {
        register(libc::SIGHUP, cancel.flag())?;
    }
    Ok(())
}

/// Whether the process was started with `signal` ignored, as `nohup` starts it.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe interface reads a disposition without changing it")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes the current one there.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
