//! The one way from a request to its solutions and to what they prove, for `ferz`, `ferz mzn` and `fzn-ferz`.

use crate::run::Question;
use crate::{MAX_VALUE, Outcome, Solution, Solutions, Solver};

/// An optimum is in doubt if a variable without bounds of its own has to go beyond this.
const SAFE_VALUE: i64 = MAX_VALUE >> 10;

/// Which solutions are wanted.
#[derive(Clone, Copy)]
pub(super) enum Request {
    /// At most `limit`, in lexicographic order or in any.
    Solutions { limit: usize, in_order: bool },
    /// Ever better ones.
    Best,
    /// Fair draws.
    Sample { draws: usize, seed: u64 },
    /// At most this many, far from each other.
    Diverse(usize),
}

impl Request {
    pub fn question(self) -> Question {
        match self {
            Self::Solutions { in_order: true, .. } => Question::All,
            Self::Solutions { limit: 1, .. } => Question::One,
            Self::Solutions { .. } | Self::Diverse(_) => Question::Any,
            Self::Best => Question::Best,
            Self::Sample { .. } => Question::Sample,
        }
    }
}

/// What a search has shown, once it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Unsatisfiable,
    /// There is no other solution, or no better one.
    Complete,
    /// As many solutions were found as were wanted.
    Enough,
    /// It was stopped after some solutions.
    Partial,
    /// It was stopped before any.
    Unknown,
    /// No solution within the limit on values is better, but one beyond it may be.
    BestWithinLimit,
    /// Nothing but the limit on values holds the objective back.
    Unbounded,
}

enum Source {
    Search(Box<Solutions>),
    Drawn(Outcome<std::vec::IntoIter<Solution>>),
}

/// The solutions for a request, lazily.
pub(super) struct Driver<'a> {
    solver: &'a Solver,
    source: Source,
    wanted: usize,
    /// The latest solution, when optimising.
    best: Option<Solution>,
    optimising: bool,
}

impl<'a> Driver<'a> {
    pub fn new(solver: &'a Solver, request: Request) -> Self {
        let search = || Source::Search(Box::new(Solutions::new(solver, request.question())));
        let (source, wanted) = match request {
            Request::Solutions { limit, .. } => (search(), limit),
            Request::Best => (search(), usize::MAX),
            Request::Sample { draws, seed } => {
                (Source::Drawn(solver.sample(draws, seed).map(Vec::into_iter)), draws)
            }
            Request::Diverse(count) => (Source::Drawn(solver.diverse(count).map(Vec::into_iter)), count),
        };
        Self { solver, source, wanted, best: None, optimising: matches!(request, Request::Best) }
    }

    fn outcome(&self) -> Outcome<()> {
        match &self.source {
            Source::Search(solutions) => solutions.outcome(),
            Source::Drawn(drawn) => Outcome { value: (), stopped: drawn.stopped, stats: drawn.stats.clone() },
        }
    }

    pub fn best(&self) -> Option<&Solution> {
        self.best.as_ref()
    }

    /// A value of the objective that no solution beats.
    pub fn bound(&self) -> Option<i64> {
        self.outcome().stats.bound
    }

    /// What the search has shown.
    pub fn verdict(&self) -> Outcome<Verdict> {
        let outcome = self.outcome();
        let verdict = match (outcome.stats.solutions > 0, outcome.stopped, &self.best) {
            (false, Some(_), _) => Verdict::Unknown,
            (_, Some(_), _) => Verdict::Partial,
            _ if self.wanted == 0 => Verdict::Enough,
            (false, None, _) => Verdict::Unsatisfiable,
            (_, None, Some(best)) => self.judge_optimum(best),
            (_, None, None) => Verdict::Complete,
        };
        outcome.map(|()| verdict)
    }

    /// An optimum is claimed only if it can be had with every unbounded variable well inside the limit on values.
    fn judge_optimum(&self, best: &Solution) -> Verdict {
        let model = self.solver.model();
        let farthest = model.unbounded.iter().map(|&variable| best.value(variable).abs()).max().unwrap_or(0);
        let Some(goal) = model.objective.as_ref().filter(|_| farthest > SAFE_VALUE) else {
            return Verdict::Complete;
        };
        let optimum = best.value(&goal.term);
        let is_declared = |end: (i64, i64)| optimum == if goal.maximise { end.1 } else { end.0 };
        if optimum.abs() <= MAX_VALUE - (1 << 32) && model.variables.bounds(&goal.term).is_ok_and(is_declared)
        {
            return Verdict::Complete;
        }
        let mut modest = model.clone();
        modest.require(goal.term.eq(optimum));
        for variable in model.unbounded.iter() {
            modest.require(variable.is_in(-SAFE_VALUE..=SAFE_VALUE));
        }
        if modest.solver_with(self.solver.options()).is_ok_and(|solver| solver.first().value.is_some()) {
            Verdict::Complete
        } else if optimum.abs() > 1 << 40 && farthest > MAX_VALUE - (1 << 32) {
            Verdict::Unbounded
        } else {
            Verdict::BestWithinLimit
        }
    }
}

impl Iterator for Driver<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        if self.wanted == 0 {
            return None;
        }
        let solution = match &mut self.source {
            Source::Search(solutions) => solutions.next(),
            Source::Drawn(drawn) => drawn.value.next(),
        }?;
        self.wanted -= 1;
        if self.optimising {
            self.best = Some(solution.clone());
        }
        Some(solution)
    }
}
