//! Counts or tallies by meeting every solution, piece by piece and on any number of threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::survey::{Survey, Tallies, draw_ranks};
use super::unrank::unrank;
use super::{Execution, Step};
use crate::run::{Advance, Count, Meter, Question, Search, Stop, share_out};
use crate::solver::Solver;
use crate::solver::plan::{Leaf, TURN};
use crate::solver::split::{Piece, split};

/// Enough pieces that the last one to finish keeps the other threads waiting only briefly.
const PIECES_PER_THREAD: usize = 100;

/// Told of each finished piece, by its position, with its weighted count. It answers whether to go on.
type OnFinished<'a> = &'a (dyn Fn(usize, &Count) -> bool + Sync);

pub(crate) struct Enumeration {
    /// Empty until its first turn.
    workers: Vec<Worker>,
    shared: Shared,
}

struct Shared {
    solver: Solver,
    leaf: Arc<Leaf>,
    question: Question,
    pieces: Vec<Piece>,
    ledger: Mutex<Ledger>,
}

/// What the workers have done between them.
#[derive(Default)]
struct Ledger {
    taken: usize,
    /// In pieces, with the finished share of those that are under way.
    done: f64,
    total: Count,
    stopped: Option<Stop>,
}

#[derive(Default)]
struct Worker {
    search: Option<Box<dyn Search>>,
    piece: Option<UnderWay>,
    tallies: Tallies,
}

struct UnderWay {
    position: usize,
    found: u128,
    /// The share of it that is in the ledger.
    done: f64,
}

impl Enumeration {
    pub(super) fn new(solver: &Solver, leaf: &Arc<Leaf>, question: Question) -> Self {
        let shared = Shared {
            solver: solver.clone(),
            leaf: Arc::clone(leaf),
            question,
            pieces: Vec::new(),
            ledger: Mutex::default(),
        };
        Self { workers: Vec::new(), shared }
    }

    /// Counts the pieces of a stored count, which were made outside any engine.
    pub fn of_stored(
        solver: &Solver,
        pieces: Vec<Piece>,
        on_finished: OnFinished,
        meter: &mut Meter,
    ) -> (Count, Option<Stop>) {
        let leaf = solver.compiled.leaf(Question::Count).expect("the job has checked that it can be counted");
        let mut enumeration = Self::new(solver, leaf, Question::Count);
        enumeration.hire(pieces, None);
        let stopped = enumeration.take_turn(Some(on_finished), meter).err();
        (enumeration.found(), stopped)
    }

    fn hire(&mut self, pieces: Vec<Piece>, search: Option<Box<dyn Search>>) {
        self.workers.push(Worker { search, ..Worker::default() });
        self.workers.resize_with(self.shared.solver.threads().min(pieces.len()).max(1), Worker::default);
        self.shared.pieces = pieces;
    }

    fn take_turn(&mut self, on_finished: Option<OnFinished>, meter: &mut Meter) -> Result<Step, Stop> {
        // The turn ends for all the threads when it does for one, so that none waits for another.
        let is_over = AtomicBool::new(false);
        let threads = self.workers.len();
        share_out(self.workers.iter_mut(), threads, meter, |worker, meter| {
            while !is_over.load(Relaxed) {
                match worker.work(&self.shared, on_finished, meter) {
                    Ok(false) => break,
                    Ok(true) if !meter.is_turn_over() => continue,
                    Ok(true) => {}
                    Err(stop) => _ = self.shared.ledger().stopped.get_or_insert(stop),
                }
                is_over.store(true, Relaxed);
            }
        });
        self.shared.ledger().stopped.map_or(Ok(()), Err)?;
        Ok(if is_over.into_inner() { Step::Paused } else { Step::Finished })
    }
}

impl Execution for Enumeration {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        if self.workers.is_empty() {
            let Shared { solver, leaf, question, .. } = &self.shared;
            let before = meter.steps();
            let mut search = solver.search(leaf, meter)?;
            let target = if solver.threads() > 1 { solver.threads() * PIECES_PER_THREAD } else { 0 };
            let whole = vec![Piece::whole(&solver.givens)];
            let mut pieces = match question {
                // Symmetric pieces have equal counts, but not equal tallies.
                Question::Tally => split(whole, target, &solver.model().projected(), &mut *search, meter)?,
                _ => solver.pieces(leaf, target, &mut *search, meter)?,
            };
            // Neighbours are alike in size. Mixed up, those done so far are a fair sample of the rest.
            crate::run::shuffle(&mut pieces, &mut fastrand::Rng::with_seed(0));
            self.hire(pieces, Some(search));
            // Getting ready tells nothing of its pace.
            meter.refund(meter.steps() - before);
        }
        self.take_turn(None, meter)
    }

    fn found(&self) -> Count {
        let under_way = self.workers.iter().filter_map(|worker| worker.piece.as_ref());
        under_way.map(|piece| self.shared.weighted(piece)).sum::<Count>() + self.shared.ledger().total.clone()
    }

    fn fraction_done(&self) -> f64 {
        self.shared.ledger().done / self.shared.pieces.len().max(1) as f64
    }

    fn favourite(&self) -> Option<&Arc<Leaf>> {
        Some(&self.shared.leaf)
    }

    fn survey(&mut self, meter: &mut Meter) -> Result<Survey, Stop> {
        let Shared { solver, leaf, question, .. } = &self.shared;
        let count = self.found();
        if *question == Question::Sample {
            let small =
                |count: &Count| count.to_u128().expect("every solution has been met, or its mirror image");
            let ranks = draw_ranks(&count, solver);
            return unrank(solver, leaf, small(&count), ranks.iter().map(small), meter).map(Survey::of_draws);
        }
        let tallies = Tallies::merged(
            self.workers.iter().map(|worker| &worker.tallies),
            solver.model().variables.len(),
        );
        Ok(Survey::of_tallies(count, tallies, *question))
    }
}

impl Shared {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_piece(&self) -> Option<UnderWay> {
        let mut ledger = self.ledger();
        ledger.taken += 1;
        (ledger.taken <= self.pieces.len()).then(|| UnderWay {
            position: ledger.taken - 1,
            found: 0,
            done: 0.0,
        })
    }

    fn weighted(&self, piece: &UnderWay) -> Count {
        Count::from(piece.found) * u128::from(self.pieces[piece.position].weight)
    }
}

impl Worker {
    /// Goes on for a short while with its piece, or with the next. `false` means that there is none.
    fn work(
        &mut self,
        shared: &Shared,
        on_finished: Option<OnFinished>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let is_new = self.piece.is_none();
        self.piece = self.piece.take().or_else(|| shared.take_piece());
        let Some(piece) = &mut self.piece else { return Ok(false) };
        let search = match &mut self.search {
            Some(search) => search,
            None => self.search.insert(shared.solver.search(&shared.leaf, meter)?),
        };
        if is_new {
            // No engine has counted a stored piece as a node.
            meter.add_nodes(on_finished.is_some().into())?;
            search.start(&shared.pieces[piece.position].path, meter)?;
        }
        let go_on = |meter: &mut Meter| loop {
            if shared.question != Question::Tally {
                return search.count(&mut piece.found, meter);
            }
            match search.advance(meter)? {
                Advance::Solution => self.tallies.add(search.solution())?,
                end => return Ok(end),
            }
            piece.found += 1;
        };
        let is_finished = meter.with_turn(TURN, go_on)? == Advance::Exhausted;
        let done = if is_finished { 1.0 } else { search.fraction_done() };
        let mut ledger = shared.ledger();
        ledger.done += done - std::mem::replace(&mut piece.done, done);
        meter.set_fraction(ledger.done / shared.pieces.len() as f64);
        if is_finished {
            let count = shared.weighted(piece);
            let position = piece.position;
            self.piece = None;
            ledger.total += &count;
            drop(ledger);
            if on_finished.is_some_and(|goes_on| !goes_on(position, &count)) {
                return Err(Stop::Cancelled);
            }
        }
        Ok(true)
    }
}
