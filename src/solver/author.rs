//! Questions that the author of a puzzle asks: what is forced, and which clues are needed.

use super::{Solver, equality};
use crate::domain::IntVar;
use crate::error::Error;
use crate::model::Clue;
use crate::run::{Atom, Decision, Meter, Outcome, Question, Stop};

impl Solver {
    /// The variables that have one value in every solution, with that value, or `None` if there is no solution.
    /// After a stop, the list holds those proved so far.
    pub fn forced(&self) -> Outcome<Option<Vec<(IntVar, i64)>>> {
        self.inquire(None, |forced, meter| {
            let Some(first) = self.probe(&[], meter)? else { return Ok(()) };
            let (forced, mut free) = (forced.insert(Vec::new()), vec![false; first.len()]);
            for (index, &value) in first.iter().enumerate() {
                if free[index] {
                    continue;
                }
                match self.probe(&[Decision::new(index, Atom::NotEqual, value)], meter)? {
                    Some(other) => {
                        for index in 0..first.len() {
                            free[index] |= first[index] != other[index];
                        }
                    }
                    None => forced.push((self.compiled.model.variables.handle(index), value)),
                }
            }
            Ok(())
        })
    }

    /// The positions of the clues that the others imply. Any one of them can go without changing the solutions.
    /// If the clues leave no solution, ask [`explain`](Self::explain) instead.
    pub fn redundant_clues(
        &self,
        clues: impl IntoIterator<Item = impl Clue>,
    ) -> Result<Outcome<Vec<usize>>, Error> {
        let clues = clues.into_iter().map(|clue| equality(&self.compiled.model, clue));
        let mut clues = clues.collect::<Result<Vec<_>, _>>()?;
        Ok(self.inquire(Vec::new(), |redundant, meter| {
            for position in 0..clues.len() {
                if self.is_implied(&mut clues, position, meter)? {
                    redundant.push(position);
                }
            }
            Ok(())
        }))
    }

    pub(super) fn is_implied(
        &self,
        clues: &mut [Decision],
        position: usize,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let clue = clues[position];
        clues[position] = clue.opposite();
        let counterexample = self.probe(clues, meter);
        clues[position] = clue;
        Ok(counterexample?.is_none())
    }

    /// Runs several searches as one question, under one set of limits.
    pub(super) fn inquire<T>(
        &self,
        mut value: T,
        work: impl FnOnce(&mut T, &mut Meter) -> Result<(), Stop>,
    ) -> Outcome<T> {
        let mut meter = self.meter(Question::Probe);
        self.log_plan(Question::Probe, &mut meter);
        let stopped = work(&mut value, &mut meter).err();
        Outcome { value, stopped, stats: meter.stats(0) }
    }

    /// A solution in which `extra` holds too.
    pub(super) fn probe(&self, extra: &[Decision], meter: &mut Meter) -> Result<Option<Vec<i64>>, Stop> {
        self.find(Question::Probe, extra, meter)
    }

    pub(super) fn find(
        &self,
        question: Question,
        extra: &[Decision],
        meter: &mut Meter,
    ) -> Result<Option<Vec<i64>>, Stop> {
        let mut search = self.unfiltered(self.compiled.leaf(question)?, meter)?;
        search.start(&[&self.givens[..], extra].concat(), meter)?;
        Ok(search.next(meter)?.map(<[i64]>::to_vec))
    }
}
