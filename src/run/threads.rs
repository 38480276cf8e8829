//! Shares work among threads.

use std::sync::Mutex;
use std::thread;

use super::Meter;

/// Stops the other threads if a user's closure panics on this one.
struct AbandonOnPanic(Meter);

impl Drop for AbandonOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.abandon();
        }
    }
}

/// Does `work` on each job, on this thread and as many others as make up `threads`. Each of those has what is left of
/// the meter's turn, and the meter is then given its counts.
pub(crate) fn share_out<J>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    meter: &mut Meter,
    work: impl Fn(J, &mut Meter) + Sync,
) {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().ok()?.next();
    let take_jobs = |meter: &mut Meter| {
        let _guard = AbandonOnPanic(meter.fork());
        while let Some(job) = next() {
            work(job, meter);
        }
    };
    if threads <= 1 {
        return take_jobs(meter);
    }
    thread::scope(|scope| {
        let spawn = |_| {
            let mut fork = meter.fork();
            let turn = meter.steps_left_in_turn();
            let help = move || {
                fork.with_turn(turn, take_jobs);
                fork
            };
            // If the system refuses a thread, the others do its share.
            thread::Builder::new().spawn_scoped(scope, help).ok()
        };
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        take_jobs(meter);
        for helper in helpers {
            let fork = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            meter.absorb(&fork);
            // A stop has reached the jobs too, and comes after what they found.
            _ = meter.work(fork.steps());
        }
    });
}
