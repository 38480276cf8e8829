//! Many puzzles that differ only in their givens.

use super::{Solver, Uniqueness, equality, plan};
use crate::domain::IntVar;
use crate::error::Error;
use crate::model::Solution;
use crate::packed::Proof;
use crate::run::share_out;
use crate::run::{Count, Outcome, Question, Stats};

/// The most puzzles that a thread takes at a time. Easy ones share a register, and take less time than a handover.
pub(crate) const GROUP: usize = 128;

/// Givens: variables, each with its value.
type Puzzle = [(IntVar, i64)];

impl Solver {
    /// What [`unique`](Self::unique) answers with each set of givens, in order. It shares them among threads, and may
    /// search many at once in vector registers. The limits hold for each.
    ///
    /// ```
    /// use ferz::{Model, Uniqueness, all_different};
    ///
    /// let mut model = Model::new();
    /// let seats = model.int_vars("seat", 3, 1..=3);
    /// model.require(all_different(&seats));
    /// let answers = model.solver()?.unique_each(&[vec![(seats[0], 2)], vec![(seats[0], 2), (seats[1], 3)]])?;
    /// assert!(matches!(answers[0].value, Uniqueness::Multiple(..)));
    /// assert!(matches!(&answers[1].value, Uniqueness::Unique(only) if only.value(seats[2]) == 1));
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn unique_each(
        &self,
        puzzles: &[impl AsRef<Puzzle> + Sync],
    ) -> Result<Vec<Outcome<Uniqueness>>, Error> {
        self.each(Question::Unique, puzzles, Uniqueness::Unique, Self::unique_by_plan)
    }

    /// The same for [`count`](Self::count), or with a `limit` for [`count_up_to`](Self::count_up_to).
    pub fn count_each(
        &self,
        puzzles: &[impl AsRef<Puzzle> + Sync],
        limit: Option<usize>,
    ) -> Result<Vec<Outcome<Count>>, Error> {
        let question = if limit.is_some() { Question::Unique } else { Question::Count };
        let of_sole = |_| u128::from(limit != Some(0)).into();
        self.each(question, puzzles, of_sole, |solver| {
            limit.map_or_else(|| solver.count(), |limit| solver.count_up_to(limit))
        })
    }

    /// The answer is `of_sole` for a puzzle that is proved together with others to have one solution, and else `alone`.
    fn each<T: Send>(
        &self,
        question: Question,
        puzzles: &[impl AsRef<Puzzle> + Sync],
        of_sole: impl Fn(Solution) -> T + Sync,
        alone: impl Fn(&Self) -> Outcome<T> + Sync,
    ) -> Result<Vec<Outcome<T>>, Error> {
        self.check(question)?;
        let mut has_views = false;
        for given in puzzles.iter().flat_map(AsRef::as_ref) {
            if given.0.offset != 0 || !self.model().variables.owns(given.0) {
                has_views = equality(self.model(), given).map(|_| true)?;
            }
        }
        if log::log_enabled!(log::Level::Info)
            && let Some(first) = puzzles.first()
        {
            self.given(first.as_ref())?.log_plan(question, &mut self.meter(question));
        }
        // A lone puzzle keeps the threads for itself. A few hard ones are shared out singly.
        let threads = self.threads().min(puzzles.len());
        let solver = if threads > 1 { self.with_run(|run| run.threads = 1) } else { self.clone() };
        let size = if threads > 1 { (puzzles.len() / (8 * threads)).clamp(1, GROUP) } else { GROUP };
        let mut answers = Vec::from_iter(puzzles.chunks(size).map(|_| Vec::new()));
        share_out(
            puzzles.chunks(size).zip(&mut answers),
            threads,
            &mut self.meter(Question::Unique),
            |(group, answers), _| {
                let group = Vec::from_iter(group.iter().map(AsRef::as_ref));
                let mut proved =
                    if has_views { Vec::new() } else { solver.sole_solutions(&group) }.into_iter();
                answers.extend(group.iter().map(|&givens| match proved.next().flatten() {
                    Some(sole) => sole.map(&of_sole),
                    None => alone(&solver.given(givens).expect("the givens have been checked")),
                }));
            },
        );
        Ok(answers.into_iter().flatten().collect())
    }

    /// The solution of each puzzle that is quickly proved to have just one. It is empty if they cannot be tried together.
    pub(super) fn sole_solutions(&self, puzzles: &[&Puzzle]) -> Vec<Option<Outcome<Solution>>> {
        let Some(lockstep) = plan::lockstep(self) else { return Vec::new() };
        let mut meter = self.meter(Question::Unique);
        let proofs = lockstep.prove(&self.givens, puzzles, self.compiled.options.simd, &mut meter);
        let shared = Stats { engine: "packed", ..meter.stats(1) };
        let outcome = |Proof { values, splits }| {
            debug_assert!(self.model().accepts(&values));
            // Each split makes two nodes, and every leaf but one is a failure.
            let stats = Stats { nodes: 2 * splits, failures: splits, ..shared.clone() };
            Outcome { value: Solution::new(&self.model().variables, values), stopped: None, stats }
        };
        proofs.into_iter().map(|proof| proof.map(outcome)).collect()
    }
}
