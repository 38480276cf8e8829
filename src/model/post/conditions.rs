//! Conditions: required, negated, or tied to a flag.

use std::sync::Arc;

use super::{Guards, Poster, Tie};
use crate::domain::{BoolVar, Domain, IntVar};
use crate::model::Constraint;
use crate::model::constraint::{Relation, Rule};
use crate::model::logic::{Connective, Logic};
use crate::propagation::SHARED_ORIGIN;
use crate::propagators::all_different;
use crate::propagators::clause::Clause;
use crate::propagators::compare::{AtMost, Equal};
use crate::propagators::member::{Is, Member};
use crate::propagators::predicate::{Predicate, Test};
use crate::propagators::reified::{Condition, Reified, Required};
use crate::propagators::value_flags::ValueFlags;

const MIN_MERGED_FLAGS: usize = 6;

impl Poster<'_> {
    pub(super) fn tie(&mut self, constraint: &Constraint, tie: Tie) {
        let outer = self.builder.strength;
        self.builder.strength = outer.max(constraint.strength);
        let tie = self.simplified(tie);
        match (&constraint.rule, tie) {
            (_, None) => {}
            (Rule::Logic(logic), Some(tie)) => self.tie_logic(logic, tie),
            (_, Some(tie)) => self.tie_atom(constraint, tie),
        }
        self.builder.strength = outer;
    }

    /// The tie in view of a flag that is already decided, or `None` if it then says nothing.
    fn simplified(&self, tie: Tie) -> Option<Tie> {
        let truth = |flag| self.builder.store().truth(flag);
        match tie {
            Tie::Equals(flag) => Some(truth(flag).map_or(tie, Tie::Is)),
            Tie::When(flag, wanted) => truth(flag).map_or(Some(tie), |on| on.then_some(Tie::Is(wanted))),
            Tie::Is(_) => Some(tie),
        }
    }

    /// A flag that is true exactly when `condition` is.
    pub(super) fn flag(&mut self, condition: &Constraint) -> BoolVar {
        if let Some(flag) = self.as_flag(condition) {
            return flag;
        }
        let key =
            condition.as_value_test().map(|(view, value, equal)| ((view.id, view.unshift(value)), equal));
        if let Some((key, equal)) = key
            && let Some(&known) = self.flags.get(&key)
        {
            return if equal { known } else { !known };
        }
        let flag = self.new_flag();
        self.tie(condition, Tie::Equals(flag));
        if let Some((key, equal)) = key {
            self.flags.insert(key, if equal { flag } else { !flag });
        }
        flag
    }

    /// The flag that a condition already is: a 0-or-1 variable's being one of the two.
    fn as_flag(&self, condition: &Constraint) -> Option<BoolVar> {
        if let Rule::Logic(logic) = &condition.rule {
            return (logic.connective == Connective::Not)
                .then(|| self.as_flag(&logic.parts[0]).map(|flag| !flag))?;
        }
        let (view, value, equal) = condition.as_value_test()?;
        let (variable, value) = (IntVar { offset: 0, ..view }, view.unshift(value));
        let (min, max) = self.builder.store().bounds(variable);
        let flag = BoolVar::new(variable);
        (min >= 0 && max <= 1 && (0..=1).contains(&value)).then_some(if (value == 1) == equal {
            flag
        } else {
            !flag
        })
    }

    fn tie_logic(&mut self, logic: &Logic, tie: Tie) {
        let parts = &logic.parts;
        match (logic.connective, tie) {
            (Connective::Not, _) => self.tie(&parts[0], tie.negated()),
            (Connective::All, Tie::Is(true) | Tie::When(_, true))
            | (Connective::Any, Tie::Is(false) | Tie::When(_, false)) => {
                parts.iter().for_each(|part| self.tie(part, tie));
            }
            (Connective::All, _) => {
                let flags = parts.iter().map(|part| !self.flag(part)).collect();
                self.tie_clause(flags, tie.negated());
            }
            (Connective::Any, _) => {
                if let (Tie::Is(true), [first, second]) = (tie, &parts[..])
                    && let Some((flag, other)) = self.flag_and_other(first, second)
                    && self.as_flag(other).is_none()
                {
                    return self.tie(other, Tie::When(!flag, true));
                }
                let flags = parts.iter().map(|part| self.flag(part)).collect();
                self.tie_clause(flags, tie);
            }
            (Connective::Same, Tie::Is(same)) => {
                let (flag, other) = self
                    .flag_and_other(&parts[0], &parts[1])
                    .unwrap_or_else(|| (self.flag(&parts[0]), &parts[1]));
                self.tie(other, Tie::Equals(if same { flag } else { !flag }));
            }
            (Connective::Same, _) => {
                let (first, second) = (self.flag(&parts[0]), self.flag(&parts[1]));
                self.add(
                    Equal(first.variable(), second.variable()),
                    if first.negated == second.negated { tie } else { tie.negated() },
                );
            }
        }
    }

    fn flag_and_other<'a>(
        &self,
        first: &'a Constraint,
        second: &'a Constraint,
    ) -> Option<(BoolVar, &'a Constraint)> {
        self.as_flag(first)
            .map(|flag| (flag, second))
            .or_else(|| self.as_flag(second).map(|flag| (flag, first)))
    }

    /// Ties the condition that one of `flags` is true.
    fn tie_clause(&mut self, mut flags: Vec<BoolVar>, tie: Tie) {
        let store = self.builder.store();
        if flags.iter().any(|&flag| store.truth(flag) == Some(true)) {
            return self.tie_truth(true, tie);
        }
        flags.retain(|&flag| store.truth(flag).is_none());
        if let Tie::When(flag, true) = tie {
            flags.push(!flag);
            return self.tie_clause(flags, Tie::Is(true));
        }
        self.add(Clause::new(&flags), tie);
    }

    /// Ties a condition whose truth is known.
    pub(super) fn tie_truth(&mut self, truth: bool, tie: Tie) {
        match tie {
            Tie::Is(wanted) if wanted != truth => {
                self.builder.restrict(|_| Err(crate::propagation::Conflict))
            }
            Tie::Equals(flag) => self.builder.restrict(|store| store.set(flag, truth)),
            Tie::When(flag, wanted) if wanted != truth => {
                self.builder.restrict(|store| store.set(flag, false))
            }
            _ => {}
        }
    }

    pub(super) fn add(&mut self, condition: impl Condition, tie: Tie) {
        match tie {
            Tie::Is(true) => self.builder.add(Required::<_, true>(condition)),
            Tie::Is(false) => self.builder.add(Required::<_, false>(condition)),
            Tie::Equals(flag) => {
                self.builder.add(Reified { condition, flag, when_true: Some(true), when_false: Some(false) })
            }
            Tie::When(flag, truth) => {
                self.builder.add(Reified { condition, flag, when_true: Some(truth), when_false: None })
            }
        }
    }

    /// Ties a comparison, a membership or a global constraint, which is false where an operand has no value.
    fn tie_atom(&mut self, constraint: &Constraint, tie: Tie) {
        let mut guards =
            if matches!(tie, Tie::Is(true)) { Guards::Required } else { Guards::Collected(Vec::new()) };
        match &constraint.rule {
            Rule::Compare(relation, left, right) => {
                if let (Tie::Is(true), Some((operation, result))) = (tie, constraint.as_definition()) {
                    let result = self.view(result, &mut guards);
                    return self.define(operation, result, &mut guards);
                }
                let mut linear = super::compare::Difference::default();
                self.gather(&mut linear, 1, left, &mut guards);
                self.gather(&mut linear, -1, right, &mut guards);
                let tie = self.guarded(tie, guards);
                self.tie_difference(linear, *relation, tie);
            }
            Rule::Member(term, set) => {
                let view = self.view(term, &mut guards);
                let tie = self.guarded(tie, guards);
                self.tie_member(view, set, tie);
            }
            Rule::AllDifferent(terms) => {
                let views = self.views(terms, &mut guards);
                match self.guarded(tie, guards) {
                    Tie::Is(true) => all_different::post(&mut self.builder, &views),
                    tie => {
                        let differ: Test =
                            Arc::new(|values| (1..values.len()).all(|i| !values[..i].contains(&values[i])));
                        self.add(Predicate::new(&views, differ), tie);
                    }
                }
            }
            Rule::Global(terms, rule) => {
                let views = self.views(terms, &mut guards);
                match self.guarded(tie, guards) {
                    Tie::Is(true) => rule.post(&views, &mut self.builder),
                    tie => {
                        let rule = Arc::clone(rule);
                        self.add(Predicate::new(&views, Arc::new(move |values| rule.check(values))), tie);
                    }
                }
            }
            Rule::Logic(logic) => self.tie_logic(logic, tie),
        }
    }

    /// Ties "all the guards and some condition" to `tie`, and returns the tie for that condition.
    fn guarded(&mut self, tie: Tie, guards: Guards) -> Tie {
        match guards {
            Guards::Collected(flags) if !flags.is_empty() => {
                let inner = self.new_flag();
                self.tie_clause(flags.into_iter().chain([inner]).map(|flag| !flag).collect(), tie.negated());
                Tie::Equals(inner)
            }
            _ => tie,
        }
    }

    pub(super) fn tie_member(&mut self, view: IntVar, set: &Domain, tie: Tie) {
        match tie {
            Tie::Is(true) => return self.builder.restrict(|store| store.intersect(view, set)),
            Tie::Is(false) => return self.builder.restrict(|store| store.intersect(view, &set.complement())),
            _ => {}
        }
        let (min, max) = self.builder.store().bounds(view);
        let inside = set.intersection(&Domain::from(min..=max));
        match *inside.ranges() {
            [] => self.tie_truth(false, tie),
            [range] if range == (min, max) => self.tie_truth(true, tie),
            [(low, high)] if low == high => match tie {
                Tie::Equals(flag) => {
                    self.value_flags.push((view.id, view.unshift(low), flag, self.builder.origin))
                }
                _ => self.add(Is(view, low), tie),
            },
            [(low, high)] if low == min => self.add(AtMost(view, self.zero + high), tie),
            [(low, high)] if high == max => self.add(AtMost(self.zero + low, view), tie),
            _ => self.add(Member::new(view, inside), tie),
        }
    }
}

impl Constraint {
    /// The view, the value and whether they are to be equal, if this is `view = value` or `view ≠ value`.
    fn as_value_test(&self) -> Option<(IntVar, i64, bool)> {
        let Rule::Compare(relation @ (Relation::Equal | Relation::NotEqual), left, right) = &self.rule else {
            return None;
        };
        let (view, value) =
            left.as_view().zip(right.as_constant()).or(right.as_view().zip(left.as_constant()))?;
        Some((view, value, *relation == Relation::Equal))
    }
}

impl Poster<'_> {
    /// Posts the flags for variables' values, together where a variable has enough of them and `merge` allows.
    pub(super) fn post_value_flags(&mut self, merge: bool) {
        let mut all = std::mem::take(&mut self.value_flags);
        all.sort_by_key(|entry| entry.0);
        for group in all.chunk_by(|a, b| merge && a.0 == b.0) {
            let variable = IntVar::at(group[0].0 as usize);
            if group.len() >= MIN_MERGED_FLAGS {
                self.builder.origin = group[0].3 | SHARED_ORIGIN;
                ValueFlags::post(
                    &mut self.builder,
                    variable,
                    group.iter().map(|entry| (entry.1, entry.2)).collect(),
                );
                continue;
            }
            for &(_, value, flag, origin) in group {
                self.builder.origin = origin;
                self.add(Is(variable, value), Tie::Equals(flag));
            }
        }
    }
}
