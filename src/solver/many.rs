//! Many puzzles that differ only in their givens.

use super::Solver;
use crate::domain::IntVar;
use crate::model::Solution;
use crate::packed::{Lockstep, Proof};
use crate::run::{Outcome, Question, Stats};

impl Solver {
    /// The solution of each of `puzzles` that is quickly proved to have just one, if the model and the options let
    /// them be tried together.
    pub(crate) fn sole_solutions<'a>(
        &self,
        puzzles: impl Iterator<Item = &'a [(IntVar, i64)]>,
    ) -> Option<Vec<Option<Outcome<Solution>>>> {
        let (model, options) = (self.model(), self.options());
        let applies = self.expects_few()
            && self.givens.is_empty()
            && !options.up_to_symmetry
            && options.limits.nodes.is_none();
        let lockstep =
            self.compiled.lockstep.get_or_init(|| applies.then(|| Lockstep::of(model))?).as_ref()?;
        let puzzles: Vec<_> = puzzles.collect();
        if !puzzles
            .iter()
            .copied()
            .flatten()
            .all(|given| model.variables.owns(given.0) && given.0.offset == 0)
        {
            return None;
        }
        let mut meter = self.meter(Question::Any);
        let proofs = lockstep.prove(&puzzles, options.simd, &mut meter);
        let shared = Stats { engine: "packed", ..meter.stats(1) };
        let outcome = |proof: Option<Proof>| {
            let Proof { values, splits } = proof?;
            debug_assert!(model.accepts(&values));
            // Each split makes two nodes, and every leaf but one is a failure.
            let stats = Stats { nodes: 2 * splits, failures: splits, ..shared };
            Some(Outcome { value: Solution::new(&model.variables, values), stopped: None, stats })
        };
        Some(proofs.into_iter().map(outcome).collect())
    }
}
