//! Questions that the author of a puzzle asks: why there is no solution, what is forced, which clues are needed.

use std::collections::HashMap;

use super::{Solver, equality};
use crate::domain::IntVar;
use crate::error::{Error, ErrorKind};
use crate::model::{Clue, Constraint, Model, Variable};
use crate::run::{Atom, Decision, Meter, Outcome, Question, Stop};

/// Constraints that the author gave one name, and so thinks of as one rule.
struct Rule {
    name: String,
    constraints: Vec<Constraint>,
}

impl Model {
    /// The names of the rules that a proposed answer breaks: none, if it is a solution.
    ///
    /// To check part of an answer, ask `solver.given(part)?.explain()` instead.
    ///
    /// It is an error if the answer leaves out a variable or gives one twice, or if a solver would refuse the model.
    pub fn broken_rules(&self, answer: impl IntoIterator<Item = impl Clue>) -> Result<Vec<String>, Error> {
        self.validate()?;
        let malformed = |what: &str, index| {
            Error::new(
                ErrorKind::Malformed,
                format!("the answer gives {what} for {}", self.variables.name(index)),
            )
        };
        let mut given = vec![None; self.variables.len()];
        for clue in answer {
            let decision = equality(self, clue)?;
            if given[decision.index()].replace(decision.value).is_some() {
                return Err(malformed("two values", decision.index()));
            }
        }
        let values =
            given.iter().enumerate().map(|(index, value)| value.ok_or_else(|| malformed("no value", index)));
        let values = values.collect::<Result<Vec<i64>, Error>>()?;
        let outside = |index: &usize| !self.variables.domain(*index).contains(values[*index]);
        let strays = (0..values.len()).filter(outside);
        let strays =
            strays.map(|index| format!("{} in {}", self.variables.name(index), self.variables.domain(index)));
        // A rule is only defined on its variables' domains, and a closure may rely on that.
        let breaks = |constraint: &Constraint| {
            !constraint.scope().iter().any(outside) && !constraint.holds(&|index| values[index])
        };
        let broken = self.rules(self.constraints.iter().filter(|constraint| breaks(constraint)).cloned());
        Ok(strays.chain(broken.into_iter().map(|rule| rule.name)).collect())
    }

    fn rules(&self, constraints: impl Iterator<Item = Constraint>) -> Vec<Rule> {
        let (mut rules, mut by_name) = (Vec::<Rule>::new(), HashMap::new());
        for constraint in constraints {
            let position = constraint
                .name
                .clone()
                .map_or(rules.len(), |name| *by_name.entry(name).or_insert(rules.len()));
            if position == rules.len() {
                rules.push(Rule { name: self.variables.describe(&constraint), constraints: Vec::new() });
            }
            rules[position].constraints.push(constraint);
        }
        rules
    }
}

impl Solver {
    /// Why there is no solution: the names of some rules and givens that conflict, of which none can be left out.
    ///
    /// Constraints that share a name count as one rule. The value is `None` if there is a solution. After a stop it
    /// is a set that conflicts but may not be minimal, or `None` if not even that is known.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let (ann, bob) = (model.int_var("Ann", 0..100), model.int_var("Bob", 0..100));
    /// model.require(ann.gt(bob).named("Ann is older"));
    /// model.require(bob.ge(18).named("Bob is an adult"));
    /// model.require(ann.ne(40).named("Ann is not forty"));
    /// model.require(ann.lt(13));
    /// assert_eq!(model.solver()?.explain().value.unwrap(), ["Ann is older", "Bob is an adult", "Ann < 13"]);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn explain(&self) -> Outcome<Option<Vec<String>>> {
        let model = &self.compiled.model;
        let givens = self.givens.iter().map(|given| model.variables.handle(given.index()).eq(given.value));
        let mut kept = model.rules(model.constraints.iter().cloned().chain(givens));
        let outcome = self.inquire(false, |conflicts, meter| {
            *conflicts = self.probe(&[], meter)?.is_none();
            if let Some(block) = model.variables.blocks().iter().find(|block| block.domain.is_empty()) {
                kept = vec![Rule {
                    name: format!("{} in {}", block.name, block.domain),
                    constraints: Vec::new(),
                }];
                return Ok(());
            }
            // Leaves out ever smaller runs of rules, down to single ones, wherever the rest still conflict.
            let mut run = kept.len();
            while *conflicts && run > 0 {
                let mut end = kept.len();
                while end > 0 {
                    let start = end.saturating_sub(run);
                    if !self.is_satisfiable(kept[..start].iter().chain(&kept[end..]), meter)? {
                        kept.drain(start..end);
                    }
                    end = start;
                }
                run /= 2;
            }
            Ok(())
        });
        outcome.map(|conflicts| conflicts.then(|| kept.into_iter().map(|rule| rule.name).collect()))
    }

    fn is_satisfiable<'a>(
        &self,
        rules: impl Iterator<Item = &'a Rule>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let mut part = Model::new();
        part.variables = self.compiled.model.variables.clone();
        for constraint in rules.flat_map(|rule| &rule.constraints) {
            part.require(constraint.clone());
        }
        // The packed engine's tables would cost more to build than most of these searches take.
        let solver = part.solver_with(super::Options::new().engine(super::Engine::General));
        Ok(solver.expect("part of a valid model is valid").probe(&[], meter)?.is_some())
    }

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
            let Some(solution) = self.find(Question::Random, seed, &[], meter)? else { return Ok(()) };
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
        let mut meter = self.meter(Question::Any);
        let stopped = work(&mut value, &mut meter).err();
        Outcome { value, stopped, stats: meter.stats(0) }
    }

    /// A solution in which `extra` holds too.
    fn probe(&self, extra: &[Decision], meter: &mut Meter) -> Result<Option<Vec<i64>>, Stop> {
        self.find(Question::Any, self.compiled.options.seed, extra, meter)
    }

    pub(super) fn find(
        &self,
        question: Question,
        seed: u64,
        extra: &[Decision],
        meter: &mut Meter,
    ) -> Result<Option<Vec<i64>>, Stop> {
        let mut search = self.unfiltered(question, seed, meter)?;
        search.start(&[&self.givens, extra].concat(), meter)?;
        Ok(search.next(meter)?.map(<[i64]>::to_vec))
    }
}

/// Variables, each with its value.
type Clues = Vec<(IntVar, i64)>;
