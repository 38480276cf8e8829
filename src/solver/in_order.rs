//! Runs jobs on threads and yields their results in the order of the jobs, in bounded memory.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

/// How many jobs each thread may be ahead of the consumer, and how many results one job may be ahead.
const LEAD: usize = 8;

type Results<T> = Receiver<thread::Result<T>>;

/// Workers wait when the consumer lags, and end when it is dropped. A worker's panic continues in the consumer.
pub(crate) struct InOrder<T> {
    jobs: Receiver<Results<T>>,
    current: Option<Results<T>>,
}

impl<T: Send + 'static> InOrder<T> {
    /// Each thread calls `worker` once, and what that returns for each job that it takes. That hands over results
    /// through its second argument, which returns `false` once nobody is listening.
    ///
    /// It fails only if the system allows no thread at all.
    pub fn new<J, W>(
        jobs: impl Iterator<Item = J> + Send + 'static,
        threads: usize,
        worker: impl Fn() -> W,
    ) -> std::io::Result<Self>
    where
        W: FnMut(J, &mut dyn FnMut(T) -> bool) + Send + 'static,
    {
        let (announce, announced) = sync_channel(threads * LEAD);
        let source = Arc::new(Mutex::new((jobs.fuse(), announce)));
        for started in 0..threads {
            let (source, mut work) = (Arc::clone(&source), worker());
            let spawned = thread::Builder::new().spawn(move || {
                loop {
                    let (results, receiver) = sync_channel(LEAD);
                    let step = catch_unwind(AssertUnwindSafe(|| {
                        // Announcing and taking under one lock keeps the two in the same order.
                        let mut source = source.lock().ok()?;
                        source.1.send(receiver).ok()?;
                        let job = source.0.next()?;
                        drop(source);
                        work(job, &mut |result| results.send(Ok(result)).is_ok());
                        Some(())
                    }));
                    match step {
                        Ok(Some(())) => {}
                        Ok(None) => return,
                        Err(panic) => return drop(results.send(Err(panic))),
                    }
                }
            });
            if started == 0 {
                spawned?;
            }
        }
        Ok(Self { jobs: announced, current: None })
    }
}

impl<T> InOrder<T> {
    /// The next result, or `None` after the last, or if it takes longer than `wait`.
    pub fn next_within(&mut self, wait: Duration) -> Option<T> {
        loop {
            match self.current.as_ref().map(|results| results.recv_timeout(wait)) {
                Some(Ok(result)) => return Some(result.unwrap_or_else(|panic| resume_unwind(panic))),
                Some(Err(RecvTimeoutError::Timeout)) => return None,
                _ => self.current = Some(self.jobs.recv().ok()?),
            }
        }
    }
}

impl<T> Iterator for InOrder<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.next_within(Duration::MAX)
    }
}
