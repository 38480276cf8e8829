//! Conditions: required, negated, or reified to a flag.

use std::sync::Arc;

use super::{Guards, Poster, Reification};
use crate::compile::linear::LinearForm;
use crate::domain::{BoolVar, Domain, IntVar};
use crate::globals::Distinct;
use crate::model::{Connective, Constraint, Global, Logic, Relation, Rule};
use crate::propagation::Form;
use crate::propagators::clause::Clause;
use crate::propagators::compare::AtMost;
use crate::propagators::member::{Is, Member};
use crate::propagators::reified::{Condition, Reified, Required};
use crate::propagators::value_flags::ValueFlags;

const MIN_MERGED_FLAGS: usize = 6;

impl Poster<'_> {
    pub(super) fn reify(&mut self, constraint: &Constraint, mode: Reification) {
        let outer = self.builder.strength;
        self.builder.strength = outer.max(constraint.strength);
        if let Some(mode) = self.simplified(mode) {
            self.reify_by_kind(constraint, mode);
        }
        self.builder.strength = outer;
    }

    /// The reification in view of a flag that is already decided, or `None` if it then says nothing.
    fn simplified(&self, mode: Reification) -> Option<Reification> {
        let truth = |flag| self.builder.store().truth(flag);
        match mode {
            Reification::Equals(flag) => Some(truth(flag).map_or(mode, Reification::Is)),
            Reification::When(flag, wanted) => {
                truth(flag).map_or(Some(mode), |on| on.then_some(Reification::Is(wanted)))
            }
            Reification::Is(_) => Some(mode),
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
            && let Some(&(known, first)) = self.flags.get(&key)
        {
            self.share_with(first);
            return if equal { known } else { !known };
        }
        let flag = self.new_flag();
        self.reify(condition, Reification::Equals(flag));
        if let Some((key, equal)) = key {
            self.flags.insert(key, (if equal { flag } else { !flag }, self.builder.origin));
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
        let is_flag = min >= 0 && max <= 1 && (0..=1).contains(&value);
        is_flag.then_some(if (value == 1) == equal { flag } else { !flag })
    }

    fn reify_logic(&mut self, logic: &Logic, mode: Reification) {
        let parts = &logic.parts;
        match (logic.connective, mode) {
            (Connective::Not, _) => self.reify(&parts[0], mode.negated()),
            (Connective::All, Reification::Is(true) | Reification::When(_, true))
            | (Connective::Any, Reification::Is(false) | Reification::When(_, false)) => {
                for part in parts.iter() {
                    self.reify(part, mode);
                }
            }
            (Connective::All, _) => {
                let flags = parts.iter().map(|part| !self.flag(part)).collect();
                self.reify_clause(flags, mode.negated());
            }
            (Connective::Any, _) => {
                if matches!(mode, Reification::Is(true))
                    && let Some((flag, other)) = self.flag_and_other(parts)
                    && self.as_flag(other).is_none()
                {
                    return self.reify(other, Reification::When(!flag, true));
                }
                let flags = parts.iter().map(|part| self.flag(part)).collect();
                self.reify_clause(flags, mode);
            }
            (Connective::Same, Reification::Is(same)) => {
                let (flag, other) =
                    self.flag_and_other(parts).unwrap_or_else(|| (self.flag(&parts[0]), &parts[1]));
                self.reify(other, Reification::Equals(if same { flag } else { !flag }));
            }
            (Connective::Same, _) => {
                let (first, second) = (self.flag(&parts[0]), self.flag(&parts[1]));
                let mode = if first.negated == second.negated { mode } else { mode.negated() };
                self.equate(first.variable(), second.variable(), mode);
            }
        }
    }

    /// Of two conditions, one that already is a flag, and the other.
    fn flag_and_other<'a>(&self, parts: &'a [Constraint]) -> Option<(BoolVar, &'a Constraint)> {
        let [first, second] = parts else { return None };
        self.as_flag(first).map(|flag| (flag, second)).or_else(|| Some((self.as_flag(second)?, first)))
    }

    /// Reifies the condition that one of `flags` is true.
    pub(super) fn reify_clause(&mut self, mut flags: Vec<BoolVar>, mode: Reification) {
        let store = self.builder.store();
        if flags.iter().any(|&flag| store.truth(flag) == Some(true)) {
            return self.reify_truth(true, mode);
        }
        flags.retain(|&flag| store.truth(flag).is_none());
        if let Reification::When(flag, true) = mode {
            flags.push(!flag);
            return self.reify_clause(flags, Reification::Is(true));
        }
        if !self.builder.state(0, || Form::Clause(flags.clone(), mode)) {
            self.add(Clause::new(&flags), mode);
        }
    }

    /// Reifies a condition whose truth is known.
    pub(super) fn reify_truth(&mut self, truth: bool, mode: Reification) {
        match mode {
            Reification::Is(wanted) if wanted != truth => {
                self.builder.restrict(|_| Err(crate::propagation::Conflict))
            }
            Reification::Equals(flag) => self.builder.restrict(|store| store.set(flag, truth)),
            Reification::When(flag, wanted) if wanted != truth => {
                self.builder.restrict(|store| store.set(flag, false))
            }
            _ => {}
        }
    }

    pub(super) fn add(&mut self, condition: impl Condition, mode: Reification) {
        match mode {
            Reification::Is(true) => self.builder.add(Required::<_, true>(condition)),
            Reification::Is(false) => self.builder.add(Required::<_, false>(condition)),
            Reification::Equals(flag) => {
                self.builder.add(Reified { condition, flag, when_true: Some(true), when_false: Some(false) })
            }
            Reification::When(flag, truth) => {
                self.builder.add(Reified { condition, flag, when_true: Some(truth), when_false: None })
            }
        }
    }

    /// A comparison, a membership or a global constraint is false where an operand has no value.
    fn reify_by_kind(&mut self, constraint: &Constraint, mode: Reification) {
        let is_required = matches!(mode, Reification::Is(true));
        let mut guards = if is_required { Guards::Required } else { Guards::Collected(Vec::new()) };
        match &constraint.rule {
            Rule::Compare(relation, left, right) => {
                if is_required && let Some((operation, result)) = constraint.as_definition() {
                    let result = self.view(result, &mut guards);
                    return self.define(operation, result, &mut guards);
                }
                let mut linear = LinearForm::default();
                self.gather(&mut linear, 1, left, &mut guards);
                self.gather(&mut linear, -1, right, &mut guards);
                let mode = self.guarded(mode, guards);
                self.reify_linear(linear, *relation, mode);
            }
            Rule::Member(term, set) => {
                let view = self.view(term, &mut guards);
                let mode = self.guarded(mode, guards);
                self.reify_member(view, set, mode);
            }
            Rule::AllDifferent(terms) => {
                let rule: Arc<dyn Global> = Arc::new(Distinct);
                let outer = std::mem::replace(&mut self.values_matter, is_required);
                self.reify_global(terms.written_out(), &rule, mode, guards);
                self.values_matter = outer;
            }
            Rule::Global(terms, rule) => self.reify_global(terms, rule, mode, guards),
            Rule::Logic(logic) => self.reify_logic(logic, mode),
        }
    }

    /// Reifies "all the guards and some condition", and returns what is left for that condition.
    pub(super) fn guarded(&mut self, mode: Reification, guards: Guards) -> Reification {
        match guards {
            Guards::Collected(flags) if !flags.is_empty() => {
                let inner = self.new_flag();
                let failures = flags.into_iter().chain([inner]).map(|flag| !flag).collect();
                self.reify_clause(failures, mode.negated());
                Reification::Equals(inner)
            }
            _ => mode,
        }
    }

    pub(super) fn reify_member(&mut self, view: IntVar, set: &Domain, mode: Reification) {
        match mode {
            Reification::Is(true) => return self.builder.restrict(|store| store.intersect(view, set)),
            Reification::Is(false) => {
                return self.builder.restrict(|store| store.intersect(view, &set.complement()));
            }
            _ => {}
        }
        let (min, max) = self.builder.store().bounds(view);
        let inside = set.intersection(&Domain::from(min..=max));
        match *inside.ranges() {
            [] => self.reify_truth(false, mode),
            [range] if range == (min, max) => self.reify_truth(true, mode),
            _ if self.builder.state(0, || Form::Member(view, inside.clone(), mode)) => {}
            [(low, high)] if low == high => match mode {
                Reification::Equals(flag) => {
                    self.value_flags.push((view.id, view.unshift(low), flag, self.builder.origin))
                }
                _ => self.add(Is(view, low), mode),
            },
            [(low, high)] if low == min => self.add(AtMost(view, self.zero + high), mode),
            [(low, high)] if high == max => self.add(AtMost(self.zero + low, view), mode),
            _ => self.add(Member::new(view, inside), mode),
        }
    }
}

impl Constraint {
    /// The view, the value and whether they are to be equal, if this is `view = value` or `view ≠ value`.
    pub(super) fn as_value_test(&self) -> Option<(IntVar, i64, bool)> {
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
                self.builder.origin = group[0].3.shared();
                let flags = group.iter().map(|&(_, value, flag, _)| (value, flag)).collect();
                ValueFlags::post(&mut self.builder, variable, flags);
                continue;
            }
            for &(_, value, flag, origin) in group {
                self.builder.origin = origin;
                self.add(Is(variable, value), Reification::Equals(flag));
            }
        }
    }
}
