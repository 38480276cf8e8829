//! The lazy iterator of solutions.

use std::time::{Duration, Instant};

use super::Solver;
use super::in_order::InOrder;
use super::split::{Piece, split};
use crate::model::Solution;
use crate::run::{Meter, Outcome, Search, Stop};
use crate::search::{Orders, Question};

/// Small pieces, so that a thread can usually finish one without waiting for the consumer.
const PIECES_PER_THREAD: usize = 500;
/// A worker hands over its solutions when they hold this many values, or the first has waited this long.
const CHUNK_VALUES: usize = 1 << 12;
const CHUNK_DELAY: Duration = Duration::from_millis(20);

/// A lazy iterator of solutions. It also ends at a limit; [`outcome`](Self::outcome) tells which happened.
#[must_use = "nothing is searched until the iterator is advanced"]
pub struct Solutions {
    solver: Solver,
    question: Question,
    meter: Meter,
    source: Source,
    found: u128,
    stopped: Option<Stop>,
}

enum Source {
    Unstarted,
    Alone(Box<dyn Search>),
    Threads(InOrder<Chunk>, std::vec::IntoIter<Box<[i64]>>),
    Ended,
}

/// What a worker hands over.
struct Chunk {
    solutions: Vec<Box<[i64]>>,
    checks: Option<u64>,
    stopped: Option<Stop>,
}

impl Solutions {
    pub(super) fn new(solver: &Solver, question: Question) -> Self {
        let meter = solver.compiled.meter(question);
        Self { solver: solver.clone(), question, meter, source: Source::Unstarted, found: 0, stopped: None }
    }

    /// Whether a limit has stopped the search, and its statistics so far.
    pub fn outcome(&self) -> Outcome<()> {
        Outcome { value: (), stopped: self.stopped, stats: self.meter.stats(self.found) }
    }

    fn start(&mut self) -> Result<Source, Stop> {
        let compiled = &self.solver.compiled;
        let mut search = self.solver.search(self.question, &mut self.meter)?;
        // Only in lexicographic order do the pieces, one after another, give what a single search would.
        if self.question == Question::All
            && compiled.options.orders.or_lexicographic() == Orders::LEXICOGRAPHIC
            && !compiled.may_repeat(self.question)
        {
            let threads = compiled.options.thread_count();
            if threads > 1 {
                let (whole, variables) = (vec![Piece::whole(&self.solver.givens)], compiled.model.shown());
                let pieces =
                    split(whole, threads * PIECES_PER_THREAD, &variables, &mut *search, &mut self.meter)?;
                if let Ok(chunks) = InOrder::new(pieces.into_iter(), threads, || self.worker()) {
                    return Ok(Source::Threads(chunks, Vec::new().into_iter()));
                }
            }
        }
        self.meter.whole_tree = true;
        search.start(&self.solver.givens, &mut self.meter)?;
        Ok(Source::Alone(search))
    }

    fn worker(&self) -> impl FnMut(Piece, &mut dyn FnMut(Chunk) -> bool) + use<> {
        let (solver, mut meter, mut kept) = (self.solver.clone(), Meter::new(self.meter.control()), None);
        move |piece, hand_over| {
            let mut solutions = Vec::new();
            let mut list = || {
                let search = match &mut kept {
                    Some(search) => search,
                    None => kept.insert(solver.search(Question::All, &mut meter)?),
                };
                search.start(&piece.path, &mut meter)?;
                let mut since = Instant::now();
                while let Some(values) = search.next(&mut meter)?.map(Box::<[i64]>::from) {
                    let full = solutions.len() * values.len() >= CHUNK_VALUES;
                    solutions.push(values);
                    if full || since.elapsed() >= CHUNK_DELAY {
                        let chunk =
                            Chunk { solutions: std::mem::take(&mut solutions), checks: None, stopped: None };
                        hand_over(chunk).then_some(()).ok_or(Stop::Cancelled)?;
                        since = Instant::now();
                    }
                }
                Ok(())
            };
            let stopped = list().err();
            meter.share();
            hand_over(Chunk { solutions, checks: meter.checks.take(), stopped });
        }
    }

    fn advance(&mut self) -> Result<Option<Box<[i64]>>, Stop> {
        loop {
            match &mut self.source {
                Source::Unstarted => self.source = self.start()?,
                _ if self.question == Question::Best
                    && self.found > 0
                    && self.solver.compiled.model.objective.is_none() =>
                {
                    return Ok(None);
                }
                Source::Alone(search) => {
                    return Ok(search.next(&mut self.meter)?.map(Box::from));
                }
                Source::Threads(chunks, ready) => {
                    if let Some(values) = ready.next() {
                        return self.meter.work(1).map(|()| Some(values));
                    }
                    let Some(chunk) = chunks.next() else { return Ok(None) };
                    if let Some(checks) = chunk.checks {
                        *self.meter.checks.get_or_insert(0) += checks;
                    }
                    chunk.stopped.map_or(Ok(()), Err)?;
                    *ready = chunk.solutions.into_iter();
                }
                Source::Ended => return Ok(None),
            }
        }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        let next = self.advance().unwrap_or_else(|stop| {
            self.stopped = Some(stop);
            None
        });
        match &next {
            Some(values) => {
                debug_assert!(
                    self.solver.compiled.accepts(&self.solver.givens, values),
                    "the search found {values:?}, which is no solution"
                );
                self.found += 1;
            }
            None => {
                self.source = Source::Ended;
                self.meter.control().abandon();
            }
        }
        next.map(|values| Solution::new(&self.solver.compiled.model.variables, values))
    }
}

impl std::iter::FusedIterator for Solutions {}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.meter.control().abandon();
    }
}
