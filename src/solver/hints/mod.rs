//! Solves a puzzle as a person would: one deduction at a time, each from as few rules as possible.
//!
//! Rules force a value exactly when every counterexample breaks one of them. So the smallest set that hits the
//! counterexamples found so far is tried, and either forces the value or yields one more (implicit hitting sets:
//! Ignatiev et al., 2015; for puzzles, Bogaerts et al., 2020, and Espasa et al., 2021).

mod deducer;
mod hitting;
mod oracle;

use std::fmt;

use deducer::Deducer;

use super::Solver;
use crate::domain::IntVar;
use crate::error::Printable;
use crate::run::{Meter, Outcome, Question, Stop};

/// Deductions go on to another line at about this many characters.
const LINE_WIDTH: usize = 76;

/// Values that follow from a few rules and from what is known already.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The variables that the rules now force, with their values. A very hard step has just one.
    pub values: Vec<(IntVar, i64)>,
    /// The same in the model's [phrases](crate::Model::phrase), or else as `name = value`.
    pub deductions: Vec<String>,
    /// The names of the rules.
    pub rules: Vec<String>,
    /// Whether it is proved that fewer rules force nothing. On a very hard step the proof is given up, and
    /// some of the rules may even be needless.
    pub is_easiest: bool,
}

/// The deductions, and then each rule on a line of its own.
impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut width = 0;
        for deduction in &self.deductions {
            let is_full = width + deduction.len() > LINE_WIDTH;
            let before = if width == 0 {
                ""
            } else if is_full {
                ";\n"
            } else {
                "; "
            };
            width = if is_full { 0 } else { width } + deduction.len() + 2;
            write!(formatter, "{before}{}", Printable(deduction))?;
        }
        writeln!(formatter)?;
        self.rules.iter().try_for_each(|rule| writeln!(formatter, "  rule: {}", Printable(rule)))?;
        if self.is_easiest { Ok(()) } else { writeln!(formatter, "  (a hard step: fewer rules may do)") }
    }
}

/// The chain of deductions from [`Solver::hints`], lazily.
#[must_use]
pub struct Hints {
    solver: Solver,
    meter: Meter,
    deducer: Option<Deducer>,
    has_ended: bool,
    stopped: Option<Stop>,
}

impl Solver {
    /// The easiest next deduction, then the easiest after that, and so on until no more follows.
    ///
    /// A deduction gives a variable its value, and is the easier the fewer rules force it. Constraints that share a
    /// name count as one rule. Givens are known from the start, as are constraints on one variable that have no name.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let [ann, bob] = ["Ann", "Bob"].map(|name| model.int_var(name, 1..=9));
    /// model.require((ann + bob).eq(12).named("they are twelve together"));
    /// model.require((ann * ann).eq(49).named("Ann's square is 49"));
    /// let hints: Vec<_> = model.solver()?.hints().map(|hint| hint.to_string()).collect();
    /// assert_eq!(hints, ["Ann = 7\n  rule: Ann's square is 49\n", "Bob = 5\n  rule: they are twelve together\n"]);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn hints(&self) -> Hints {
        Hints {
            solver: self.clone(),
            meter: self.meter(Question::Probe),
            deducer: None,
            has_ended: false,
            stopped: None,
        }
    }
}

impl Hints {
    /// How many of the variables that hints speak of are still unknown, or `None` if no solution has been found.
    /// Once the hints have run out without a stop, any but 0 means that there are several solutions.
    pub fn outcome(&self) -> Outcome<Option<usize>> {
        let value = self.deducer.as_ref().map(Deducer::unknown);
        Outcome { value, stopped: self.stopped, stats: self.meter.stats(u128::from(value.is_some())) }
    }

    fn advance(&mut self) -> Result<Option<Hint>, Stop> {
        if self.deducer.is_none()
            && let Some(solution) = self.solver.probe(&[], &mut self.meter)?
        {
            self.deducer = Some(Deducer::new(&self.solver, solution, &mut self.meter)?);
        }
        self.deducer.as_mut().map_or(Ok(None), |deducer| deducer.next(&self.solver, &mut self.meter))
    }
}

impl Iterator for Hints {
    type Item = Hint;

    fn next(&mut self) -> Option<Hint> {
        if self.has_ended {
            return None;
        }
        let next = self.advance();
        (self.has_ended, self.stopped) = (!matches!(next, Ok(Some(_))), next.as_ref().err().copied());
        next.ok()?
    }
}

impl fmt::Debug for Hints {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Hints").field("outcome", &self.outcome()).finish_non_exhaustive()
    }
}
