//! The lazy iterator of solutions.

use std::collections::VecDeque;

use super::Solver;
use super::in_order::InOrder;
use super::split::{Piece, split};
use crate::model::Solution;
use crate::run::{Advance, Meter, Outcome, Question, Search, Stats, Stop};
use crate::search::Orders;

/// Small pieces, so that a thread can usually finish one without waiting for the consumer.
const PIECES_PER_THREAD: usize = 500;
/// A worker hands over its solutions when they hold this many values, or after a turn of this many steps.
const CHUNK_VALUES: usize = 1 << 12;
const CHUNK_STEPS: u64 = 1 << 19;

/// A lazy iterator of solutions. It also ends at a limit; [`outcome`](Self::outcome) tells which happened.
#[must_use = "nothing is searched until the iterator is advanced"]
pub struct Solutions {
    solver: Solver,
    question: Question,
    meter: Meter,
    source: Source,
    found: u128,
    stopped: Option<Stop>,
    /// When optimising, what no solution beats, and the latest solution's objective.
    bound: Option<i64>,
    reached: Option<i64>,
}

enum Source {
    Unstarted,
    Alone(Box<dyn Search>),
    /// The workers' chunks, and what is left of the current one.
    Threads(InOrder<Chunk>, Chunk),
    /// All the solutions, found beforehand.
    Listed(std::vec::IntoIter<Box<[i64]>>),
    Ended,
}

/// What a worker hands over.
#[derive(Default)]
struct Chunk {
    solutions: VecDeque<Box<[i64]>>,
    checks: Option<u64>,
    stopped: Option<Stop>,
}

/// Adds solutions to a chunk until it is full or the turn is over, and tells whether the search has more to do.
fn gather(
    search: &mut dyn Search,
    chunk: &mut VecDeque<Box<[i64]>>,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    loop {
        match search.advance(meter)? {
            Advance::Solution => chunk.push_back(search.solution().into()),
            end => return Ok(end == Advance::Paused),
        }
        if chunk.len() * search.solution().len() >= CHUNK_VALUES {
            return Ok(true);
        }
    }
}

impl Solutions {
    pub(crate) fn new(solver: &Solver, question: Question) -> Self {
        let least = (question != Question::Best).then(|| solver.of_least()).flatten();
        let solver = least.unwrap_or_else(|| solver.clone());
        let meter = solver.meter(question);
        Self {
            solver,
            question,
            meter,
            source: Source::Unstarted,
            found: 0,
            stopped: None,
            bound: None,
            reached: None,
        }
    }

    /// Whether a limit has stopped the search, and its statistics so far.
    pub fn outcome(&self) -> Outcome<()> {
        Outcome {
            value: (),
            stopped: self.stopped,
            stats: Stats { bound: self.bound, ..self.meter.stats(self.found) },
        }
    }

    fn start(&mut self) -> Result<Source, Stop> {
        let compiled = &self.solver.compiled;
        let mut few = Vec::new();
        if self.question == Question::All
            && self.solver.expects_few()
            && self.solver.list_few(&mut few, &mut self.meter)?
        {
            return Ok(Source::Listed(few.into_iter()));
        }
        let mut search = self.solver.search(self.question, &mut self.meter)?;
        // Only in lexicographic order do the pieces, one after another, give what a single search would.
        if self.question == Question::All
            && compiled.options.orders.or_lexicographic() == Orders::LEXICOGRAPHIC
            && !compiled.may_repeat(self.question)
        {
            let threads = compiled.options.thread_count();
            if threads > 1 {
                let (whole, variables) =
                    (vec![Piece::whole(&self.solver.givens)], compiled.model.projected());
                let pieces =
                    split(whole, threads * PIECES_PER_THREAD, &variables, &mut *search, &mut self.meter)?;
                if let Ok(chunks) = InOrder::new(pieces.into_iter(), threads, || self.worker()) {
                    return Ok(Source::Threads(chunks, Chunk::default()));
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
            let mut solutions = VecDeque::new();
            let mut list = || {
                let search = match &mut kept {
                    Some(search) => search,
                    None => kept.insert(solver.search(Question::All, &mut meter)?),
                };
                search.start(&piece.path, &mut meter)?;
                while meter.with_turn(CHUNK_STEPS, |meter| gather(&mut **search, &mut solutions, meter))? {
                    let chunk = Chunk { solutions: std::mem::take(&mut solutions), ..Chunk::default() };
                    if !chunk.solutions.is_empty() && !hand_over(chunk) {
                        return Err(Stop::Cancelled);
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
                    let next = search.next(&mut self.meter).map(|values| values.map(Box::<[i64]>::from));
                    if let Some(goal) =
                        self.solver.model().objective.as_ref().filter(|_| self.question == Question::Best)
                    {
                        if let Ok(Some(values)) = &next {
                            self.reached = goal.value_in(values);
                        }
                        self.bound = if next == Ok(None) { self.reached } else { search.bound() };
                    }
                    if self.question == Question::One {
                        // A large search would otherwise hold its memory while the solution is printed.
                        self.source = Source::Ended;
                    }
                    return next;
                }
                Source::Threads(chunks, chunk) => {
                    // What was found before a stop is given first. Each worker meets the stop by itself.
                    if let Some(values) = chunk.solutions.pop_front() {
                        return Ok(Some(values));
                    }
                    if let Some(stop) = chunk.stopped {
                        return Err(stop);
                    }
                    let Some(next) = chunks.next() else { return Ok(None) };
                    if let Some(checks) = next.checks {
                        *self.meter.checks.get_or_insert(0) += checks;
                    }
                    *chunk = next;
                }
                Source::Listed(solutions) => return Ok(solutions.next()),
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
