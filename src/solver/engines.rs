//! Builds the searches that a leaf of a plan names.

use std::sync::Arc;

use super::Solver;
use super::compiled::Compiled;
use super::filter::Filter;
use super::plan::{Leaf, Method};
use super::portfolio::Portfolio;
use super::priorities::Priorities;
use crate::learning::{Learner, PlainLearner};
use crate::local::{Budget, MinConflicts};
use crate::packed::Packed;
use crate::run::{Advance, Cause, Meter, Observer, Question, Search, Stop, VariableOrder};
use crate::search::{BranchAndBound, General, Lookahead, Orders, Refuted, RootOnly, Textbook};

/// Propagation with no search is tried if the variables, times one more than the fixed ones, are at most this many.
const MAX_PROPAGATED: usize = 4_000_000;
const WITNESS_STEPS: u64 = 1 << 14;

type Built = Result<Box<dyn Search>, Stop>;

impl Solver {
    /// The search of a leaf, which finds just the solutions that the user wants.
    pub(crate) fn search(&self, leaf: &Arc<Leaf>, meter: &mut Meter) -> Built {
        let search = Filter::around(self.unfiltered(leaf, meter)?, self, leaf.leader(), leaf.question);
        let has_priorities = leaf.question == Question::Best && !self.model().tie_breakers.is_empty();
        Ok(if has_priorities { Box::new(Priorities::new(self, search)) } else { search })
    }

    pub(super) fn unfiltered(&self, leaf: &Arc<Leaf>, meter: &mut Meter) -> Built {
        if leaf.members.len() == 1 && !leaf.learns() {
            return self.engine(leaf.leader(), leaf.question, self.run.seed, (), meter);
        }
        Ok(Box::new(Portfolio::new(self, leaf)))
    }

    /// A new search, which shares no state with earlier ones, so that it always takes the same course. Only the
    /// general engine, the textbook strategies and plain learning tell `observer` anything.
    pub(super) fn engine(
        &self,
        method: Method,
        question: Question,
        seed: u64,
        mut observer: impl Observer,
        meter: &mut Meter,
    ) -> Built {
        let compiled = &*self.compiled;
        let Compiled { model, options, built, .. } = compiled;
        let objective = if question == Question::Best { model.objective.as_ref() } else { None };
        let optimising = objective.is_some();
        let fixed_orders = options.orders.for_question(question).or_lexicographic();
        meter.engine = method.engine();
        if let Some(kept) = built.prober(method, question).and_then(|kept| kept.lock().ok()?.take()) {
            return Ok(kept);
        }
        Ok(match method {
            Method::Packed(order) => {
                Packed::Lanes { tables: compiled.tables(meter)?, order }.search(options.simd)
            }
            Method::Filtering(order) => {
                let filters = compiled.filters(meter)?;
                let mut rest = None;
                if !filters.rest.is_empty() {
                    match compiled.root(
                        &built.residual,
                        filters.rest.iter().copied(),
                        false,
                        &mut (),
                        meter,
                    )? {
                        Some(posted) => rest = Some(Box::new(posted.space)),
                        None => return Ok(Box::new(Refuted)),
                    }
                }
                let seeks_variety = question == Question::Probe;
                Packed::Filtered { filters, rest, order, seeks_variety }.search(options.simd)
            }
            Method::Cover { is_ordered } => {
                Packed::Cover { incidence: compiled.incidence(), is_ordered }.search(options.simd)
            }
            Method::General => {
                let root = &built.roots[usize::from(optimising)];
                let positions = 0..model.constraints.len();
                let Some(root) = compiled.root(root, positions, optimising, &mut observer, meter)? else {
                    return Ok(Box::new(Refuted));
                };
                let general = General::new(root.space, compiled.heuristics(question), seed, observer);
                match root.objective.zip(objective) {
                    Some((view, goal)) => Box::new(BranchAndBound::new(general, view, goal.maximise)),
                    None => Box::new(general),
                }
            }
            Method::Textbook(lookahead) => {
                let strategy = (lookahead, options.backjump);
                let network = compiled.network(meter)?;
                Box::new(Textbook::new(network, strategy, fixed_orders, objective.cloned(), seed, observer))
            }
            Method::Evaluating => {
                let orders = Orders { variable: VariableOrder::Weighted, ..Orders::LEXICOGRAPHIC };
                Box::new(Textbook::new(
                    compiled.network(meter)?,
                    (Lookahead::Forward, false),
                    orders,
                    None,
                    seed,
                    (),
                ))
            }
            Method::Learning(role) => {
                let Some(encoded) = compiled.encoded(optimising, meter)? else {
                    return Ok(Box::new(Refuted));
                };
                let mut learner = Learner::new(encoded, model, role, seed)?;
                if cfg!(debug_assertions)
                    && let Some(solution) = self.witness(question)
                {
                    learner.check_against(&solution);
                }
                Box::new(learner)
            }
            Method::PlainLearning => {
                let Some(encoded) = compiled.encoded(optimising, meter)? else {
                    observer.fail(Cause::default(), None);
                    return Ok(Box::new(Refuted));
                };
                Box::new(PlainLearner::new(encoded, model, fixed_orders, seed, observer))
            }
            Method::Local { may_give_up } => {
                let budget = if may_give_up { self.run.budget() } else { Budget::ENDLESS };
                Box::new(MinConflicts::new(model, seed, budget))
            }
            Method::RootOnly { fixed } => {
                let affordable = (MAX_PROPAGATED / model.variables.len()).checked_sub(fixed + 1);
                let max_decisions = affordable.ok_or(Stop::GaveUp)?;
                let search = self.engine(Method::General, question, seed, (), meter)?;
                Box::new(RootOnly { search, max_decisions })
            }
        })
    }

    /// The last solution that the general engine finds in a short while, to check learned clauses against.
    fn witness(&self, question: Question) -> Option<Vec<i64>> {
        let mut last = None;
        _ = Meter::default().with_budget(WITNESS_STEPS, |meter| {
            let mut search = self.engine(Method::General, question, 0, (), meter)?;
            search.start(&[], meter)?;
            while (last.is_none() || question == Question::Best)
                && search.advance(meter)? == Advance::Solution
            {
                last = Some(search.solution().to_vec());
            }
            Ok::<_, Stop>(())
        });
        last
    }
}
