//! Questions that the author of a puzzle asks: what is forced, and which clues are needed.

use super::{Solver, equality};
use crate::domain::IntVar;
use crate::error::Error;
use crate::model::{Clue, Variable};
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

    fn is_implied(&self, clues: &mut [Decision], position: usize, meter: &mut Meter) -> Result<bool, Stop> {
        let clue = clues[position];
        clues[position] = clue.opposite();
        let counterexample = self.probe(clues, meter);
        clues[position] = clue;
        Ok(counterexample?.is_none())
    }

    /// A new puzzle: clues for some of `cells`, in their order, that leave one value for every cell and of which none
    /// is redundant. Equal seeds give equal puzzles. The value is `None` if there is no solution, or after a stop.
    ///
    /// ```
    /// use ferz::models::queens::Queens;
    ///
    /// let queens = Queens::new(8);
    /// let solver = queens.model.solver()?;
    /// let clues = solver.generate(&queens.rows, 7)?.value.unwrap();
    /// assert_eq!(solver.given(&clues)?.count().value, 1);
    /// assert!(solver.redundant_clues(clues)?.value.is_empty());
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn generate(
        &self,
        cells: impl IntoIterator<Item = impl Variable>,
        seed: u64,
    ) -> Result<Outcome<Option<Clues>>, Error> {
        let cells: Vec<IntVar> = cells.into_iter().map(|cell| cell.as_int()).collect();
        cells.iter().try_for_each(|&cell| equality(&self.compiled.model, (cell, 0)).map(drop))?;
        Ok(self.inquire(None, |puzzle, meter| {
            let Some(solution) = self.with_run(|run| run.seed = seed).find(Question::Random, &[], meter)?
            else {
                return Ok(());
            };
            let mut kept: Vec<usize> = (0..cells.len()).collect();
            fastrand::Rng::with_seed(!seed).shuffle(&mut kept);
            let clue = |position: usize| {
                (cells[position], solution[cells[position].index()] + cells[position].offset)
            };
            let mut clues: Vec<_> = kept
                .iter()
                .map(|&position| clue(position))
                .map(|(cell, value)| Decision::equal(cell, value))
                .collect();
            for position in (0..kept.len()).rev() {
                if self.is_implied(&mut clues, position, meter)? {
                    clues.swap_remove(position);
                    kept.swap_remove(position);
                }
            }
            kept.sort_unstable();
            *puzzle = Some(kept.into_iter().map(clue).collect());
            Ok(())
        }))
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

    fn find(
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

/// Variables, each with its value.
type Clues = Vec<(IntVar, i64)>;
