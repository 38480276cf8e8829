//! Finds the solutions of a leaf one by one: alone, or on threads if their order is lexicographic.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::{Execution, Step, Survey};
use crate::run::{Advance, Count, Meter, Question, Search, Stop};
use crate::search::Orders;
use crate::solver::Solver;
use crate::solver::filter::may_repeat;
use crate::solver::in_order::InOrder;
use crate::solver::plan::{Leaf, TURN};
use crate::solver::split::{Piece, split};

/// Small pieces, so that a thread can usually finish one without waiting for the consumer.
const PIECES_PER_THREAD: usize = 500;
/// A worker hands over its solutions when they hold this many values, or after a turn of this many steps.
const CHUNK_VALUES: usize = 1 << 12;
const CHUNK_STEPS: u64 = 1 << 19;
/// Waiting this long for the workers counts as a turn.
const TURN_TIME: Duration = Duration::from_millis(10);

pub(super) struct Listing {
    solver: Solver,
    leaf: Arc<Leaf>,
    source: Source,
    found: u128,
}

enum Source {
    Unstarted,
    Alone(Box<dyn Search>),
    Threads(Box<Workers>),
}

struct Workers {
    chunks: InOrder<Chunk>,
    /// What is left of the latest one.
    chunk: Chunk,
    pieces: usize,
    finished: usize,
}

/// What a worker hands over.
#[derive(Default)]
struct Chunk {
    solutions: VecDeque<Box<[i64]>>,
    /// The work that the piece took, if this is its last chunk.
    work: Option<Meter>,
    stopped: Option<Stop>,
}

impl Listing {
    pub fn new(solver: &Solver, leaf: &Arc<Leaf>) -> Self {
        Self { solver: solver.clone(), leaf: Arc::clone(leaf), source: Source::Unstarted, found: 0 }
    }

    fn start(&self, meter: &mut Meter) -> Result<Source, Stop> {
        let Self { solver, leaf, .. } = self;
        let mut search = solver.search(leaf, meter)?;
        // Only in lexicographic order do the pieces, one after another, give what a single search would.
        if leaf.question == Question::All
            && solver.threads() > 1
            && solver.compiled.options.orders.or_lexicographic() == Orders::LEXICOGRAPHIC
            && !may_repeat(&solver.compiled, leaf.leader(), leaf.question)
        {
            let whole = vec![Piece::whole(&solver.givens)];
            let target = solver.threads() * PIECES_PER_THREAD;
            let jobs = split(whole, target, &solver.model().projected(), &mut *search, meter)?;
            let pieces = jobs.len();
            if let Ok(chunks) = InOrder::new(jobs.into_iter(), solver.threads(), || self.worker(meter.fork()))
            {
                return Ok(Source::Threads(Box::new(Workers {
                    chunks,
                    chunk: Chunk::default(),
                    pieces,
                    finished: 0,
                })));
            }
        }
        search.start(&solver.givens, meter)?;
        Ok(Source::Alone(search))
    }

    fn worker(&self, parent: Meter) -> impl FnMut(Piece, &mut dyn FnMut(Chunk) -> bool) + use<> {
        let solver = self.solver.clone();
        let leaf = Arc::clone(&self.leaf);
        let mut kept = None;
        move |piece, hand_over| {
            let mut meter = parent.fork();
            let mut solutions = VecDeque::new();
            let mut list = || {
                let search = match &mut kept {
                    Some(search) => search,
                    None => kept.insert(solver.search(&leaf, &mut meter)?),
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
            hand_over(Chunk { solutions, work: Some(meter), stopped });
        }
    }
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

impl Workers {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        loop {
            // What was found before a stop is given first. Each worker meets the stop by itself.
            if let Some(values) = self.chunk.solutions.pop_front() {
                return Ok(Step::Solution(values));
            }
            self.chunk.stopped.map_or(Ok(()), Err)?;
            if self.finished == self.pieces {
                return Ok(Step::Finished);
            }
            if meter.is_turn_over() {
                return Ok(Step::Paused);
            }
            let Some(chunk) = self.chunks.next_within(TURN_TIME) else {
                _ = meter.work(TURN);
                continue;
            };
            if let Some(work) = &chunk.work {
                self.finished += 1;
                meter.absorb(work);
            }
            self.chunk = chunk;
        }
    }
}

impl Execution for Listing {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        let step = match &mut self.source {
            Source::Unstarted => {
                self.source = self.start(meter)?;
                return self.advance(meter);
            }
            Source::Alone(search) => match search.advance(meter)? {
                Advance::Solution => Step::Solution(search.solution().into()),
                Advance::Exhausted => Step::Finished,
                Advance::Paused => Step::Paused,
            },
            Source::Threads(workers) => workers.advance(meter)?,
        };
        self.found += u128::from(matches!(step, Step::Solution(_)));
        Ok(step)
    }

    fn found(&self) -> Count {
        self.found.into()
    }

    fn fraction_done(&self) -> f64 {
        match &self.source {
            Source::Unstarted => 0.0,
            Source::Alone(search) => search.fraction_done(),
            Source::Threads(workers) => workers.finished as f64 / workers.pieces.max(1) as f64,
        }
    }

    fn survey(&mut self, _: &mut Meter) -> Result<Survey, Stop> {
        unreachable!("a listing keeps no solution")
    }

    fn bound(&self) -> Option<i64> {
        if let Source::Alone(search) = &self.source { search.bound() } else { None }
    }
}
