//! Solves a puzzle as a person would, on a ladder: one rule (`looks`), Hall sets (`hall`), chains (`chains`), and last a
//! search. `ladder` climbs it, `proofs` keeps the deductions that lead somewhere, and `wording` tells them.

mod board;
mod chains;
mod grade;
mod hall;
mod ladder;
mod layout;
mod looks;
mod proofs;
mod wording;

use std::fmt;

use board::Argument;
pub use grade::{Difficulty, Grade};
use itertools::Itertools;
use ladder::Ladder;
use wording::Wording;

use super::{Solver, equality};
use crate::domain::{Domain, IntVar};
use crate::error::Error;
use crate::model::{Fact, Hint, Link, Model, Phrasebook, Reasoning};
use crate::run::{Atom, Decision, Meter, Outcome, Question, Stop};

/// A variable whose marks leave out its true value.
struct Mistake {
    variable: usize,
    marks: Domain,
    truth: i64,
}

/// The steps from [`Solver::hints`], lazily.
#[must_use]
pub struct Hints {
    solver: Solver,
    meter: Meter,
    /// The values that a player has left some variables.
    marks: Vec<(usize, Domain)>,
    phrases: Phrasebook,
    ladder: Option<Ladder>,
    mistakes: Vec<Mistake>,
    /// How many of the solver's givens are the puzzle's own.
    clues: usize,
    has_ended: bool,
    stopped: Option<Stop>,
}

impl Solver {
    /// The easiest next step, then the easiest after that, and so on until no more follows. A step fills variables, or
    /// removes values that a later step needs gone.
    ///
    /// Givens are known from the start, as are constraints on one variable that have no name.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let [ann, bob] = ["Ann", "Bob"].map(|name| model.int_var(name, 1..=9));
    /// model.require((ann * ann).eq(49).named("Ann's square is 49"));
    /// model.require((ann + bob).eq(12).named("they are twelve together"));
    /// let hints: Vec<_> = model.solver()?.hints().map(|hint| hint.to_string()).collect();
    /// assert_eq!(hints, ["Ann = 7\n  one rule: Ann's square is 49\n", "Bob = 5\n  one rule: they are twelve together\n"]);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn hints(&self) -> Hints {
        Hints {
            solver: self.clone(),
            meter: self.meter(Question::Probe),
            marks: Vec::new(),
            phrases: Phrasebook::new(self.model()),
            ladder: None,
            mistakes: Vec::new(),
            clues: self.givens.len(),
            has_ended: false,
            stopped: None,
        }
    }

    /// The steps from where a player is. Each mark has the values that the player has left a variable: one, if it is
    /// filled in. If the marks fit no solution, the only step is a [`Reasoning::Mistake`], which points to those at fault.
    pub fn hints_from(&self, marks: impl IntoIterator<Item = (IntVar, Domain)>) -> Result<Hints, Error> {
        let mut hints = self.hints();
        for (view, values) in marks {
            equality(self.model(), (view, 0))?;
            let ranges = values.ranges().iter().map(|&(low, high)| (view.unshift(low), view.unshift(high)));
            hints.marks.push((
                view.index(),
                Domain::from_ranges(ranges).intersection(self.model().variables.domain(view.index())),
            ));
        }
        Ok(hints)
    }
}

/// Decisions that keep a variable to some of its values.
fn keeping(variable: usize, values: &Domain, all: &Domain) -> Vec<Decision> {
    let (low, high) = values.bounds().unwrap_or((1, 0));
    let gaps = Domain::from_ranges(values.gaps()).intersection(all);
    let ends = [(Atom::AtLeast, low), (Atom::AtMost, high)].into_iter();
    ends.chain(gaps.values().take(1 << 12).map(|value| (Atom::NotEqual, value)))
        .map(|(atom, value)| Decision::new(variable, atom, value))
        .collect()
}

impl Hints {
    /// How many of the variables that hints speak of are still unknown, or `None` if no solution has been found.
    /// Once the hints have run out without a stop or a mistake, any but 0 means that there are several solutions.
    pub fn outcome(&self) -> Outcome<Option<usize>> {
        let value = self.ladder.as_ref().map(|ladder| ladder.spoken.difference_count(&ladder.filled));
        Outcome { value, stopped: self.stopped, stats: self.meter.stats(u128::from(value.is_some())) }
    }

    /// The pencil marks after the steps so far: each variable's values, and whether it is filled in. It is empty until a
    /// step has been asked for.
    pub fn position(&self) -> Vec<(IntVar, Domain, bool)> {
        let Some(ladder) = &self.ladder else { return Vec::new() };
        let entry = |variable| {
            (
                self.solver.model().variables.handle(variable),
                ladder.candidates(variable),
                ladder.filled[variable],
            )
        };
        (0..ladder.solution.len()).map(entry).collect()
    }

    /// The model whose variables the steps are about.
    pub fn model(&self) -> &Model {
        self.solver.model()
    }

    /// The variables that the puzzle gives, with their values.
    pub(crate) fn clues(&self) -> impl Iterator<Item = (usize, i64)> {
        self.solver.givens[..self.clues].iter().map(|given| (given.index(), given.value))
    }

    fn begin(&mut self) -> Result<(), Stop> {
        let Self { solver, meter, marks, .. } = self;
        let path = |marks: &[(usize, Domain)]| {
            Vec::from_iter(marks.iter().flat_map(|(variable, values)| {
                keeping(*variable, values, solver.model().variables.domain(*variable))
            }))
        };
        let mut solution = solver.probe(&path(marks), meter)?;
        if solution.is_none() && !marks.is_empty() {
            solution = solver.probe(&[], meter)?;
        }
        let Some(solution) = solution else { return Ok(()) };
        // Where there are several solutions, a mark is surely wrong only if it fits none.
        let unfit =
            Vec::from_iter(marks.extract_if(.., |(variable, values)| !values.contains(solution[*variable])));
        let mut wrong = Vec::new();
        for mark in &unfit {
            wrong.extend(solver.probe(&path(std::slice::from_ref(mark)), meter)?.is_none().then_some(mark));
        }
        let wrong = if wrong.is_empty() { unfit.iter().collect() } else { wrong };
        self.mistakes = wrong
            .into_iter()
            .map(|mark| Mistake { variable: mark.0, marks: mark.1.clone(), truth: solution[mark.0] })
            .collect();
        // The last rung searches under the marks.
        *solver = solver.with_givens(path(marks));
        self.ladder = Some(Ladder::new(solver, solution, marks));
        Ok(())
    }

    fn advance(&mut self) -> Option<Vec<Argument>> {
        if self.has_ended {
            return None;
        }
        let begun = if self.ladder.is_none() { self.begin() } else { Ok(()) };
        let next = begun.and_then(|()| match &mut self.ladder {
            Some(ladder) if self.mistakes.is_empty() => ladder.next(&self.solver, &mut self.meter),
            _ => Ok(None),
        });
        (self.has_ended, self.stopped) = (!matches!(next, Ok(Some(_))), next.as_ref().err().copied());
        next.ok()?
    }

    /// The cost of the next step, which is then not put in words.
    fn next_cost(&mut self) -> Option<u32> {
        let step = self.advance()?;
        Some(grade::cost(&self.ladder.as_ref()?.board.layout, &step))
    }
}

fn mistake(wording: &Wording, mistakes: &[Mistake]) -> Hint {
    let handle = |variable| wording.model.variables.handle(variable);
    let fact = |own: &Mistake| Fact {
        variable: handle(own.variable),
        value: own.truth,
        last: own.truth,
        holds: false,
    };
    Hint {
        reasoning: Reasoning::Mistake,
        technique: "mistake".into(),
        values: Vec::new(),
        removes: mistakes.iter().map(|own| (handle(own.variable), own.truth)).collect(),
        deductions: mistakes
            .iter()
            .map(|own| wording.mistake(own.variable, &own.marks, own.truth))
            .unique()
            .collect(),
        reason: "no solution fits what is marked there".into(),
        rules: Vec::new(),
        about: Vec::new(),
        cost: 0,
        proof: vec![Link {
            reasoning: Reasoning::Search,
            given: mistakes.iter().map(fact).collect(),
            rules: Vec::new(),
            follows: Vec::new(),
        }],
        is_easiest: true,
    }
}

impl Iterator for Hints {
    type Item = Hint;

    fn next(&mut self) -> Option<Hint> {
        let step = self.advance();
        let ladder = self.ladder.as_ref()?;
        let wording =
            Wording { model: self.solver.model(), layout: &ladder.board.layout, phrases: &self.phrases };
        match step {
            Some(step) => Some(wording.hint(&step, |why, fact| ladder.is_worth_telling(why, fact))),
            None if self.mistakes.is_empty() => None,
            None => Some(mistake(&wording, &std::mem::take(&mut self.mistakes))),
        }
    }
}

impl fmt::Debug for Hints {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Hints").field("outcome", &self.outcome()).finish_non_exhaustive()
    }
}
