//! Counts a search's work, and stops it at its limits.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::{Stats, Stop};

/// The steps between two looks at the clock. A step is about as much work as a call of a small propagator.
const POLL_INTERVAL: u64 = 256;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Stops searches from another thread. Clones share one switch, and it stays thrown.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that was given this switch stop shortly.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// The switch itself, for a signal handler to throw.
    #[cfg(feature = "cli")]
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// How far a running search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// An estimate of the share of the search tree that is done, from 0 to 1.
    pub fraction: f64,
    /// Nodes so far.
    pub nodes: u64,
    /// Time so far.
    pub elapsed: Duration,
}

/// What a user may impose on each question.
#[derive(Clone, Default)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub cancel: Option<Cancel>,
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// What the threads that work on one question share.
pub(crate) struct Control {
    limits: Limits,
    started: Instant,
    abandoned: AtomicBool,
    nodes: AtomicU64,
    failures: AtomicU64,
    /// The bits of an `f64`.
    fraction: AtomicU64,
    last_report: Mutex<Duration>,
}

impl Control {
    pub fn new(limits: &Limits) -> Arc<Self> {
        Arc::new(Self {
            limits: limits.clone(),
            started: Instant::now(),
            abandoned: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            failures: AtomicU64::new(0),
            fraction: AtomicU64::new(0),
            last_report: Mutex::new(Duration::ZERO),
        })
    }

    /// Stops the workers, once nobody wants their results.
    pub fn abandon(&self) {
        self.abandoned.store(true, Relaxed);
    }

    pub fn set_fraction(&self, fraction: f64) {
        self.fraction.store(fraction.to_bits(), Relaxed);
    }

    fn check(&self) -> Result<(), Stop> {
        if self.abandoned.load(Relaxed) || self.limits.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(Stop::Cancelled);
        }
        if self.limits.time.is_some_and(|limit| self.started.elapsed() >= limit) {
            return Err(Stop::TimeLimit);
        }
        if let Some(report) = &self.limits.on_progress
            && let Ok(mut last) = self.last_report.try_lock()
            && self.started.elapsed() >= *last + PROGRESS_INTERVAL
        {
            *last = self.started.elapsed();
            let fraction = f64::from_bits(self.fraction.load(Relaxed));
            report(Progress { fraction, nodes: self.nodes.load(Relaxed), elapsed: *last });
        }
        Ok(())
    }
}

/// One thread's counters.
pub(crate) struct Meter {
    /// The engine that has the turn.
    pub engine: &'static str,
    pub nodes: u64,
    pub failures: u64,
    pub checks: Option<u64>,
    /// Whether this thread searches the whole tree, so that its position is the run's progress.
    pub whole_tree: bool,
    node_limit: u64,
    steps: u64,
    next_poll: u64,
    turn_end: u64,
    patience_end: u64,
    /// The nodes and failures that `control` has been told of.
    shared: (u64, u64),
    control: Arc<Control>,
}

impl Meter {
    pub fn new(control: &Arc<Control>) -> Self {
        Self {
            engine: "",
            nodes: 0,
            failures: 0,
            checks: None,
            whole_tree: false,
            node_limit: control.limits.nodes.unwrap_or(u64::MAX),
            steps: 0,
            next_poll: 0,
            turn_end: u64::MAX,
            patience_end: u64::MAX,
            shared: (0, 0),
            control: Arc::clone(control),
        }
    }

    pub fn control(&self) -> &Arc<Control> {
        &self.control
    }

    /// Counts nodes, unless they would pass the limit.
    #[inline(always)]
    pub fn add_nodes(&mut self, count: u64) -> Result<(), Stop> {
        self.work(1)?;
        self.nodes += count;
        if self.nodes > self.node_limit {
            self.nodes = self.node_limit;
            return Err(Stop::NodeLimit);
        }
        Ok(())
    }

    /// Runs `work` in a turn that is over after `steps`, or with the turn around it.
    pub fn with_turn<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.turn_end;
        self.turn_end = outer.min(self.steps.saturating_add(steps));
        let result = work(self);
        self.turn_end = outer;
        result
    }

    /// Runs `work`, which meets [`Stop::GaveUp`] after `steps`. That also ends a propagation, which cannot pause.
    pub fn with_patience<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.patience_end;
        self.patience_end = outer.min(self.steps.saturating_add(steps));
        self.next_poll = self.next_poll.min(self.patience_end);
        let result = work(self);
        self.patience_end = outer;
        result
    }

    /// Whether a search should pause. Turns are counted in steps, so a run is the same on any machine.
    #[inline(always)]
    pub fn is_turn_over(&self) -> bool {
        self.steps >= self.turn_end
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Notes steps of work, and now and then looks at the clock and the cancel switch.
    #[inline(always)]
    pub fn work(&mut self, steps: u64) -> Result<(), Stop> {
        self.steps += steps;
        if self.steps >= self.next_poll { self.poll() } else { Ok(()) }
    }

    /// Lets an engine say, once in a while, how much of its tree is done.
    #[inline(always)]
    pub fn locate(&self, fraction: impl FnOnce() -> f64) {
        if self.nodes.is_multiple_of(1024) && self.whole_tree {
            self.control.set_fraction(fraction());
        }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        self.share();
        self.control.check()?;
        self.next_poll = self.patience_end.min(self.steps + POLL_INTERVAL);
        if self.steps < self.patience_end { Ok(()) } else { Err(Stop::GaveUp) }
    }

    /// Adds this thread's new counts to the run's.
    pub fn share(&mut self) {
        self.control.nodes.fetch_add(self.nodes - self.shared.0, Relaxed);
        self.control.failures.fetch_add(self.failures - self.shared.1, Relaxed);
        self.shared = (self.nodes, self.failures);
    }

    /// The whole run's statistics: this thread's counts and what the others have shared.
    pub fn stats(&self, solutions: u128) -> Stats {
        Stats {
            engine: self.engine,
            solutions,
            nodes: self.control.nodes.load(Relaxed) + self.nodes - self.shared.0,
            failures: self.control.failures.load(Relaxed) + self.failures - self.shared.1,
            checks: self.checks,
            bound: None,
            time: self.control.started.elapsed(),
        }
    }
}
