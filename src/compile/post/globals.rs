//! Global constraints: required, negated, or reified to a flag.

use std::sync::Arc;

use super::{Guards, Poster, Reification};
use crate::domain::{BoolVar, Domain, IntVar};
use crate::model::{Constraint, Decomposer, Expr, Global};
use crate::propagation::Store;
use crate::propagators::predicate::Predicate;
use crate::propagators::reified::Required;

/// The most parts in one decomposition, which then takes some tens of megabytes.
const MAX_PARTS: u128 = 200_000;
/// Once this many variables have been added to a model's own, only small constraints are decomposed.
const MAX_ADDED_VARIABLES: usize = 2_000_000;
const SMALL_PARTS: u128 = 100;

impl Poster<'_> {
    pub(super) fn reify_global(
        &mut self,
        terms: &[Expr],
        rule: &Arc<dyn Global>,
        mode: Reification,
        mut guards: Guards,
    ) {
        let views = self.views(terms, &mut guards);
        match self.guarded(mode, guards) {
            Reification::Is(true) => self.require_rule(rule, &views),
            mode => self.reify_rule(rule, &views, mode),
        }
    }

    fn require_rule(&mut self, rule: &Arc<dyn Global>, terms: &[IntVar]) {
        if !rule.require_parts(terms, self) {
            self.builder.over(terms, |builder| {
                rule.post(terms, builder);
                if std::mem::take(&mut builder.wants_check) {
                    builder.add(Required::<_, true>(check_of(rule, terms)));
                }
            });
        }
    }

    /// Reifies a rule that need not hold. One without a decomposition is only tested.
    fn reify_rule(&mut self, rule: &Arc<dyn Global>, terms: &[IntVar], mode: Reification) {
        let opposite = rule.opposite();
        if let (Reification::Is(false), Some(opposite)) = (mode, &opposite) {
            return self.require_rule(opposite, terms);
        }
        if let Some(flag) = mode.flag_demanding(true) {
            self.require_when(flag, rule, terms);
        }
        if let (Some(flag), Some(opposite)) = (mode.flag_demanding(false), &opposite) {
            self.require_when(flag, opposite, terms);
        }
        match rule.decompose(terms, self) {
            Some(condition) => self.reify(&condition, mode),
            None => self.add(check_of(rule, terms), mode),
        }
    }

    /// Lets the rule's own propagators act once `flag` is true, if it has a witness. They are stronger than a
    /// decomposition, but cannot decide the flag.
    fn require_when(&mut self, flag: BoolVar, rule: &Arc<dyn Global>, terms: &[IntVar]) {
        let Some(witness) = rule.witness(terms, self.store()) else { return };
        let into: &mut dyn Decomposer = self;
        let copy = |(&term, value): (&IntVar, Option<i64>)| {
            value.map_or(term, |value| into.either(flag, term, value))
        };
        let copies: Vec<_> = terms.iter().zip(witness).map(copy).collect();
        self.require_rule(rule, &copies);
    }
}

fn check_of(rule: &Arc<dyn Global>, terms: &[IntVar]) -> Predicate {
    let rule = Arc::clone(rule);
    Predicate::new(terms, Arc::new(move |values| rule.check(values)))
}

impl Reification {
    /// The flag that, when true, demands `truth` of the condition.
    fn flag_demanding(self, truth: bool) -> Option<BoolVar> {
        match self {
            Self::Equals(flag) => Some(if truth { flag } else { !flag }),
            Self::When(flag, wanted) => (wanted == truth).then_some(flag),
            Self::Is(_) => None,
        }
    }
}

impl Decomposer for Poster<'_> {
    fn store(&self) -> &Store {
        self.builder.store()
    }

    fn has_room_for(&self, parts: u128) -> bool {
        let added = self.store().variable_count() - self.variables.len();
        parts <= if added < MAX_ADDED_VARIABLES { MAX_PARTS } else { SMALL_PARTS }
    }

    fn constant(&self, value: i64) -> IntVar {
        self.zero + value
    }

    fn variable(&mut self, domain: Domain) -> IntVar {
        self.builder.variable(&domain)
    }

    fn flag(&mut self, condition: Constraint) -> BoolVar {
        Poster::flag(self, &condition)
    }

    fn require(&mut self, constraint: Constraint) {
        Poster::require(self, &constraint);
    }

    fn require_any(&mut self, flags: &[BoolVar]) {
        self.reify_clause(flags.to_vec(), Reification::Is(true));
    }
}
