//! Counts solutions, piece by piece.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::split::{Piece, split};
use super::{Solver, orbits};
use crate::run::{Control, Meter, Outcome, Search, Stop};
use crate::search::Question;

/// Enough pieces that the last one to finish keeps the other threads waiting only briefly.
const PIECES_PER_THREAD: usize = 100;

/// What the threads have counted.
#[derive(Default)]
struct Tally {
    total: u128,
    finished: usize,
    checks: u64,
    stopped: Option<Stop>,
}

struct Count<'a> {
    solver: &'a Solver,
    pieces: Vec<Piece>,
    next: AtomicUsize,
    tally: Mutex<Tally>,
}

/// Stops the other threads if a user's closure panics on this one.
struct AbandonOnPanic<'a>(&'a Control);

impl Drop for AbandonOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.abandon();
        }
    }
}

pub(super) fn count(solver: &Solver) -> Outcome<u128> {
    let mut meter = solver.compiled.meter(Question::Count);
    let tally =
        run(solver, &mut meter).unwrap_or_else(|stop| Tally { stopped: Some(stop), ..Tally::default() });
    meter.checks = meter.checks.map(|own| own + tally.checks);
    Outcome { value: tally.total, stopped: tally.stopped, stats: meter.stats(tally.total) }
}

fn run(solver: &Solver, meter: &mut Meter) -> Result<Tally, Stop> {
    let compiled = &solver.compiled;
    let threads = if compiled.may_repeat(Question::Count) { 1 } else { compiled.options.thread_count() };
    let mut search = solver.search(Question::Count, meter)?;
    let mut pieces = symmetric_pieces(solver, meter)?.unwrap_or_else(|| vec![Piece::whole(&solver.givens)]);
    // The batch counter cannot tell how far it is, so its progress is measured in pieces.
    if threads > 1 || (compiled.is_packed(Question::Count) && compiled.options.limits.on_progress.is_some()) {
        pieces = split(pieces, threads * PIECES_PER_THREAD, &compiled.model.shown(), &mut *search, meter)?;
    }
    // Neighbours are alike in size. Mixed up, those done so far are a fair sample of the rest.
    fastrand::Rng::with_seed(0).shuffle(&mut pieces);
    meter.whole_tree = pieces.len() == 1;

    let count = Count { solver, pieces, next: AtomicUsize::new(0), tally: Mutex::default() };
    let control = meter.control().clone();
    std::thread::scope(|scope| {
        let _guard = AbandonOnPanic(&control);
        // If the system refuses a thread, the others do its share.
        let spawn =
            |_| std::thread::Builder::new().spawn_scoped(scope, || count.help(Meter::new(&control))).ok();
        let helpers: Vec<_> = (1..threads.min(count.pieces.len())).filter_map(spawn).collect();
        while count.take_piece(&mut *search, meter) {}
        for helper in helpers {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
    Ok(std::mem::take(&mut count.tally()))
}

fn symmetric_pieces(solver: &Solver, meter: &mut Meter) -> Result<Option<Vec<Piece>>, Stop> {
    let compiled = &solver.compiled;
    if compiled.options.ignore_symmetry
        || compiled.group.is_some()
        || compiled.projected
        || !compiled.model.has_symmetries()
    {
        return Ok(None);
    }
    compiled
        .graph(meter)?
        .map_or(Ok(None), |graph| orbits::pieces(&compiled.model, graph, &solver.givens, meter))
}

impl Count<'_> {
    fn tally(&self) -> std::sync::MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn help(&self, mut meter: Meter) {
        let control = meter.control().clone();
        let _guard = AbandonOnPanic(&control);
        // Without a search, the pieces are left to the first thread, which meets the same stop.
        if let Ok(mut search) = self.solver.search(Question::Count, &mut meter) {
            while self.take_piece(&mut *search, &mut meter) {}
        }
        meter.share();
        self.tally().checks += meter.checks.unwrap_or(0);
    }

    /// Counts the next piece, and tells whether to go on.
    fn take_piece(&self, search: &mut dyn Search, meter: &mut Meter) -> bool {
        let Some(piece) = self.pieces.get(self.next.fetch_add(1, Relaxed)) else { return false };
        let mut found = 0;
        let result = search.start(&piece.path, meter).and_then(|_| search.count(&mut found, meter));
        let mut tally = self.tally();
        tally.total += found * piece.weight;
        tally.stopped = tally.stopped.or(result.err());
        tally.finished += usize::from(result.is_ok());
        meter.control().set_fraction(tally.finished as f64 / self.pieces.len() as f64);
        result.is_ok()
    }
}
