//! Counts solutions, piece by piece.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::split::{Piece, even_out};
use super::{Solver, orbits};
use crate::run::{Control, Meter, Outcome, Question, Search, Stop};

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
    /// Given for the pieces of a stored count, which were made outside any engine and so are nodes not yet counted.
    on_finished: Option<OnFinished<'a>>,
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

/// Told of each finished piece, by its position, with its weighted count. It answers whether to go on.
type OnFinished<'a> = &'a (dyn Fn(usize, u128) -> bool + Sync);

impl Solver {
    pub(super) fn count_whole(&self, meter: &mut Meter) -> Outcome<u128> {
        let compiled = &self.compiled;
        if let Some(classes) = compiled.group.as_ref().and_then(|_| self.count_classes(meter)) {
            return classes;
        }
        if let Some(packed) = self.packed_if_faster() {
            log::info!("plan: packed: it was faster in a trial");
            meter.engine = "packed";
            return packed.count_whole(meter);
        }
        let threads = compiled.options.thread_count();
        // The batch counter cannot tell how far it is, so its progress is measured in pieces.
        let watched = meter.engine == "packed" && compiled.options.limits.on_progress.is_some();
        let tally = self.search(Question::Count, meter).and_then(|mut search| {
            let mut pieces = self.pieces(
                if threads > 1 || watched { threads * PIECES_PER_THREAD } else { 0 },
                &mut *search,
                meter,
            )?;
            // Neighbours are alike in size. Mixed up, those done so far are a fair sample of the rest.
            fastrand::Rng::with_seed(0).shuffle(&mut pieces);
            Ok(self.share_out(pieces, &mut *search, meter, None))
        });
        conclude(tally, meter)
    }

    pub(crate) fn count_pieces(
        &self,
        pieces: Vec<Piece>,
        mut meter: Meter,
        on_finished: OnFinished,
    ) -> Outcome<u128> {
        let tally = self
            .search(Question::Count, &mut meter)
            .map(|mut search| self.share_out(pieces, &mut *search, &mut meter, Some(on_finished)));
        conclude(tally, &mut meter)
    }

    pub(crate) fn may_use_symmetry(&self) -> bool {
        let compiled = &self.compiled;
        !compiled.options.ignore_symmetry
            && compiled.group.is_none()
            && !compiled.is_projected
            && compiled.model.has_symmetries()
    }

    /// Weighted pieces whose counts add up to the whole: at least `target` of them, if the tree has that many.
    pub(crate) fn pieces(
        &self,
        target: usize,
        search: &mut dyn Search,
        meter: &mut Meter,
    ) -> Result<Vec<Piece>, Stop> {
        let symmetric = match self.compiled.plan(Question::Count) {
            _ if !self.may_use_symmetry() => None,
            Ok(plan) if plan.is_cover() => self.cover_pieces(),
            _ => match self.compiled.graph(meter)? {
                Some(graph) => orbits::symmetric_pieces(self.model(), graph, &self.givens, meter)?,
                None => None,
            },
        };
        even_out(
            symmetric.unwrap_or_else(|| vec![Piece::whole(&self.givens)]),
            target,
            &self.model().projected(),
            search,
            meter,
        )
    }

    fn share_out(
        &self,
        pieces: Vec<Piece>,
        search: &mut dyn Search,
        meter: &mut Meter,
        on_finished: Option<OnFinished>,
    ) -> Tally {
        meter.whole_tree = pieces.len() == 1;
        let threads = self.compiled.options.thread_count().min(pieces.len());
        let count =
            Count { solver: self, pieces, next: AtomicUsize::new(0), tally: Mutex::default(), on_finished };
        let control = meter.control().clone();
        std::thread::scope(|scope| {
            let _guard = AbandonOnPanic(&control);
            // If the system refuses a thread, the others do its share.
            let spawn =
                |_| std::thread::Builder::new().spawn_scoped(scope, || count.help(Meter::new(&control))).ok();
            let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
            while count.take_piece(search, meter) {}
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        });
        std::mem::take(&mut count.tally())
    }
}

fn conclude(tally: Result<Tally, Stop>, meter: &mut Meter) -> Outcome<u128> {
    let tally = tally.unwrap_or_else(|stop| Tally { stopped: Some(stop), ..Tally::default() });
    meter.checks = meter.checks.map(|own| own + tally.checks);
    Outcome { value: tally.total, stopped: tally.stopped, stats: meter.stats(tally.total) }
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
        let position = self.next.fetch_add(1, Relaxed);
        let Some(piece) = self.pieces.get(position) else { return false };
        let mut found = 0;
        let entered = meter.add_nodes(self.on_finished.is_some().into());
        let result = entered
            .and_then(|()| search.start(&piece.path, meter))
            .and_then(|_| search.count(&mut found, meter).map(drop));
        if result.is_ok() && self.on_finished.is_some_and(|go_on| !go_on(position, found * piece.weight)) {
            meter.control().abandon();
        }
        let mut tally = self.tally();
        tally.total += found * piece.weight;
        tally.stopped = tally.stopped.or(result.err());
        tally.finished += usize::from(result.is_ok());
        meter.control().set_fraction(tally.finished as f64 / self.pieces.len() as f64);
        result.is_ok()
    }
}
