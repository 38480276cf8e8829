//! Counts a search's work, and stops it at its limits.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::{Count, Stats, Stop};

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
    /// Past this many a search gives up, at the same place on any machine.
    pub steps: Option<u64>,
    pub cancel: Option<Cancel>,
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// What the threads that work on one question share.
struct Control {
    limits: Limits,
    started: Instant,
    abandoned: AtomicBool,
    /// For reports of progress alone.
    nodes: AtomicU64,
    /// The bits of an `f64`.
    fraction: AtomicU64,
    last_report: Mutex<Duration>,
}

impl Control {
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
    node_limit: u64,
    steps: u64,
    next_poll: u64,
    turn_end: u64,
    budget_end: u64,
    /// The nodes that `control` has been told of.
    reported_nodes: u64,
    control: Arc<Control>,
}

/// A meter with no limit.
impl Default for Meter {
    fn default() -> Self {
        Self::new(&Limits::default())
    }
}

impl Meter {
    /// A meter for a new question, whose time runs from now.
    pub fn new(limits: &Limits) -> Self {
        let control = Control {
            limits: limits.clone(),
            started: Instant::now(),
            abandoned: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            fraction: AtomicU64::new(0),
            last_report: Mutex::new(Duration::ZERO),
        };
        Self::under(Arc::new(control), limits.nodes.unwrap_or(u64::MAX))
    }

    fn under(control: Arc<Control>, node_limit: u64) -> Self {
        Self {
            engine: "",
            nodes: 0,
            failures: 0,
            checks: None,
            node_limit,
            steps: 0,
            next_poll: 0,
            turn_end: u64::MAX,
            budget_end: control.limits.steps.unwrap_or(u64::MAX),
            reported_nodes: 0,
            control,
        }
    }

    /// A meter for other work on the same question, with what is left of the limits and counts of its own.
    pub fn fork(&self) -> Self {
        Self { engine: self.engine, ..Self::under(Arc::clone(&self.control), self.node_limit - self.nodes) }
    }

    /// Adds the nodes, failures and checks of a fork.
    pub fn absorb(&mut self, fork: &Self) {
        self.nodes += fork.nodes;
        self.reported_nodes += fork.reported_nodes;
        self.failures += fork.failures;
        if let Some(checks) = fork.checks {
            *self.checks.get_or_insert(0) += checks;
        }
    }

    /// Stops every meter of the question, once nobody wants their results.
    pub fn abandon(&self) {
        self.control.abandoned.store(true, Relaxed);
    }

    /// Sets the share of the work that reports of progress give as done.
    pub fn set_fraction(&self, fraction: f64) {
        self.control.fraction.store(fraction.clamp(0.0, 1.0).to_bits(), Relaxed);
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
        self.with_own_turn(steps.min(self.steps_left_in_turn()), work)
    }

    /// The same, whenever the turn around it is over.
    pub fn with_own_turn<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.turn_end, self.steps.saturating_add(steps));
        let result = work(self);
        self.turn_end = outer;
        result
    }

    /// Runs `work`, which meets [`Stop::GaveUp`] after `steps`. That also ends a propagation, which cannot pause.
    pub fn with_budget<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.budget_end;
        self.budget_end = outer.min(self.steps.saturating_add(steps));
        self.next_poll = self.next_poll.min(self.budget_end);
        let result = work(self);
        self.budget_end = outer;
        result
    }

    /// Whether a search should pause. Turns are counted in steps, so a run is the same on any machine.
    #[inline(always)]
    pub fn is_turn_over(&self) -> bool {
        self.steps >= self.turn_end
    }

    pub fn steps_left_in_turn(&self) -> u64 {
        self.turn_end.saturating_sub(self.steps)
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

    /// Looks at the limits as `work` does, for work that is not to be counted.
    pub fn wait(&mut self, steps: u64) -> Result<(), Stop> {
        self.next_poll = self.next_poll.saturating_sub(steps);
        self.work(0)
    }

    /// Takes back steps that have just been counted.
    pub fn refund(&mut self, steps: u64) {
        self.steps -= steps;
        self.next_poll = self.next_poll.saturating_sub(steps);
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        self.control.nodes.fetch_add(self.nodes.saturating_sub(self.reported_nodes), Relaxed);
        self.reported_nodes = self.nodes;
        self.control.check()?;
        self.next_poll = self.budget_end.min(self.steps + POLL_INTERVAL);
        if self.steps < self.budget_end { Ok(()) } else { Err(Stop::GaveUp) }
    }

    pub fn stats(&self, solutions: impl Into<Count>) -> Stats {
        Stats {
            engine: self.engine,
            solutions: solutions.into(),
            nodes: self.nodes,
            failures: self.failures,
            checks: self.checks,
            bound: None,
            time: self.control.started.elapsed(),
        }
    }
}
