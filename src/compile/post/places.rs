//! The places of a permutation's values, as variables of their own.
//!
//! In a Hidato each number has its successor in a neighbouring cell. Stated cell by cell, that says only where a number
//! can go on to. As a table between the places of the two numbers it also says where one can have come from.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Poster;
use crate::compile::{Comparison, LinearForm};
use crate::domain::{Domain, IntVar};
use crate::model::{Connective, Constraint, Expr, Operation, Relation, Rule, Views};
use crate::propagators::{inverse, table};
use crate::run::Origin;

/// Shorter permutations gain nothing, and the channel of a longer one is too large.
const LENGTHS: std::ops::RangeInclusive<usize> = 8..=1024;
/// The most variables that are read, over all the rules and all the values of each one's pivot.
const MAX_WORK: usize = 1 << 24;
/// The most places of a value of which no rule says anything, for it to get a table.
const MAX_UNRULED: usize = 8;

/// At least `count` of the `options` hold. Each is a variable's index and a value, and none is there twice.
struct Demand {
    count: i128,
    options: SmallVec<[(usize, i64); 8]>,
}

/// A variable with a value.
#[derive(Clone, Copy)]
struct Pivot(usize, i64);

impl Pivot {
    /// Whether a condition holds, if it has no other variable.
    fn decides(self, condition: &Constraint) -> Option<bool> {
        let mut is_alone = true;
        condition.visit_views(&mut |view| is_alone &= view.index() == self.0);
        is_alone.then(|| condition.holds(&|_| self.1))
    }

    /// The one other variable of `left = right`, with the value that this leaves it.
    fn solve(self, left: &Expr, right: &Expr) -> Option<(usize, i64)> {
        let mut sum = Comparison::new(Relation::Equal, left, right)?.sum;
        sum.normalise(|view| (view.index() == self.0).then(|| self.1.checked_add(view.offset))?);
        let [(sign @ (1 | -1), view)] = sum.terms[..] else { return None };
        let value = (-sign * sum.constant - i128::from(view.offset)).try_into().ok()?;
        (view.index() != self.0).then_some((view.index(), value))
    }

    /// The options of an equation, or of an absolute value that equals a number.
    fn options(self, condition: &Constraint) -> Option<SmallVec<[(usize, i64); 2]>> {
        let Rule::Compare(Relation::Equal, left, right) = &condition.rule else { return None };
        match (left.operation(), right.as_constant()) {
            (Some(Operation::Abs(operand)), Some(distance @ 1..)) => {
                [distance, -distance].into_iter().map(|side| self.solve(operand, &side.into())).collect()
            }
            _ => self.solve(left, right).map(|option| [option].into_iter().collect()),
        }
    }

    /// What follows if a sum of conditions, `more - less`, is at least `least`.
    fn counted(self, more: &Expr, less: &Expr, least: i128) -> Option<Demand> {
        let (mut sum, mut options, mut is_known) = (LinearForm::default(), SmallVec::new(), true);
        let mut add = |sum: &mut LinearForm, weight: i128, term: &Expr| {
            let Some(Operation::Truth(condition)) = term.operation() else { return is_known = false };
            match (self.decides(condition), self.options(condition)) {
                (Some(truth), _) => sum.constant += weight * i128::from(truth),
                (None, Some(own)) if weight == 1 => options.extend(own),
                _ => is_known = false,
            }
        };
        sum.add(1, more, &mut add);
        sum.add(-1, less, &mut add);
        let is_distinct =
            options.iter().enumerate().all(|(place, option)| !options[..place].contains(option));
        (is_known && is_distinct && least > sum.constant)
            .then(|| Demand { count: least - sum.constant, options })
    }

    /// What a condition then demands of other variables, if anything is known.
    fn demand(self, condition: &Constraint) -> Option<Demand> {
        if let Some(truth) = self.decides(condition) {
            return (!truth).then(|| Demand { count: 1, options: SmallVec::new() });
        }
        match &condition.rule {
            Rule::Logic(logic) if logic.connective == Connective::Any => {
                let mut demands: Vec<Demand> =
                    logic.parts.iter().map(|part| self.demand(part)).collect::<Option<_>>()?;
                demands.retain(|demand| !demand.options.is_empty());
                let count = if let [only] = &demands[..] { only.count } else { 1 };
                Some(Demand {
                    count,
                    options: demands.into_iter().flat_map(|demand| demand.options).collect(),
                })
            }
            Rule::Compare(Relation::Equal, left, right) => {
                let alone =
                    self.options(condition).map(|options| Demand { count: 1, options: options[..].into() });
                alone.or_else(|| self.counted(left, right, 0)).or_else(|| self.counted(right, left, 0))
            }
            Rule::Compare(relation @ (Relation::Less | Relation::AtMost), left, right) => {
                self.counted(right, left, (*relation == Relation::Less).into())
            }
            _ => None,
        }
    }
}

/// The variable that a rule is about, and the value if it is about only one: `x ≠ value or …`, or else the commonest.
fn pivot_of(rule: &Constraint, variables: &[usize]) -> Option<(usize, Option<i64>)> {
    if let Rule::Logic(logic) = &rule.rule
        && let Some((view, value, false)) = logic.parts.first()?.as_value_test_or_negation()
    {
        return Some((view.index(), Some(view.unshift(value))));
    }
    let commonest = variables.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
    (commonest.len() > 1).then_some((commonest[0], None))
}

impl Constraint {
    fn as_value_test_or_negation(&self) -> Option<(IntVar, i64, bool)> {
        match &self.rule {
            Rule::Logic(logic) if logic.connective == Connective::Not => {
                logic.parts[0].as_value_test().map(|(view, value, is_equal)| (view, value, !is_equal))
            }
            _ => self.as_value_test(),
        }
    }
}

/// For two values, and for each variable that has a rule when it takes the first, those that can then take the second.
type Links = BTreeMap<(i64, i64), FxHashMap<usize, SmallVec<[usize; 8]>>>;

impl Poster<'_> {
    /// The least value, if these are as many plain variables as values.
    fn permutation_from(&self, views: Views) -> Option<i64> {
        let store = self.builder.store();
        let first =
            LENGTHS.contains(&views.len()).then(|| views.iter().map(|view| store.min(view)).min())??;
        views
            .iter()
            .all(|view| view.offset == 0 && store.max(view) - first < views.len() as i64)
            .then_some(first)
    }

    /// Adds what a rule says when its pivot has a value.
    fn link(&self, rule: &Constraint, pivot: Pivot, links: &mut Links) {
        let Some(Demand { count, mut options }) = pivot.demand(rule) else { return };
        options.retain(|option| self.builder.store().contains(IntVar::at(option.0), option.1));
        options.sort_unstable_by_key(|&(variable, value)| (value, variable));
        options.dedup();
        // A value has one place. So if as many options must hold as there are values, each value is needed.
        let by_value = options.chunk_by(|first, second| first.1 == second.1);
        if by_value.clone().count() as i128 <= count {
            for same in by_value.filter(|same| same[0].1 != pivot.1) {
                let takers = same.iter().map(|option| option.0).collect();
                links.entry((pivot.1, same[0].1)).or_default().insert(pivot.0, takers);
            }
        }
    }

    /// Wherever `rules` say how the values of a permutation lie to each other, states that of their places too.
    /// `distinct` has the position and the terms of each of the [`groups`](Self::groups).
    pub(super) fn post_places<'a>(
        &mut self,
        distinct: &[(usize, Views)],
        rules: impl Iterator<Item = &'a Constraint>,
    ) {
        let firsts = Vec::from_iter(distinct.iter().map(|group| self.permutation_from(group.1)));
        if firsts.iter().all(Option::is_none) {
            return;
        }
        let (mut all_links, mut variables, mut work) = (BTreeMap::<usize, Links>::new(), Vec::new(), 0);
        let mut follow = |rule: &Constraint| {
            if !matches!(rule.rule, Rule::Logic(_) | Rule::Compare(..)) || work > MAX_WORK {
                return;
            }
            variables.clear();
            rule.visit_views(&mut |view| variables.push(view.index()));
            variables.sort_unstable();
            let Some((pivot, only)) = pivot_of(rule, &variables) else { return };
            let has_all = |group: &&u32| {
                firsts[**group as usize].is_some()
                    && variables.iter().all(|&own| self.groups.of(own).contains(group))
            };
            let Some(&group) = self.groups.of(pivot).iter().find(has_all) else { return };
            let values = self.builder.store().values(IntVar::at(pivot));
            for value in values.filter(|&value| only.is_none_or(|only| only == value)) {
                work += variables.len();
                self.link(rule, Pivot(pivot, value), all_links.entry(group as usize).or_default());
            }
        };
        rules.for_each(|rule| rule.visit_conjuncts(&mut follow));
        for (group, links) in all_links {
            let (position, views) = distinct[group];
            if let Some(first) = firsts[group].filter(|_| links.len() >= views.len() / 4) {
                (self.builder.origin, self.builder.strength) = (Origin::Shared(position as u32), None);
                self.post_links(&Vec::from_iter(views.iter()), first, links);
            }
        }
    }

    fn post_links(&mut self, cells: &[IntVar], first: i64, links: Links) {
        let store = self.builder.store();
        let place_of = FxHashMap::from_iter(cells.iter().map(|cell| cell.index()).zip(0i64..));
        let holders = Vec::from_iter((first..).take(cells.len()).map(|value| {
            let holders = (0..cells.len()).filter(|&place| store.contains(cells[place], value));
            let fixed = holders.clone().find(|&place| store.is_fixed(cells[place]));
            fixed.map_or_else(|| holders.collect(), |only| Domain::from([only]))
        }));
        let places = Vec::from_iter(holders.iter().map(|holders| self.builder.variable(holders)));
        let both = Vec::from_iter(cells.iter().map(|&cell| cell - first).chain(places.iter().copied()));
        inverse::post(&mut self.builder, &both);
        for ((from, to), known) in links {
            let [from, to] = [from, to].map(|value| (value - first) as usize);
            let takers = |place: i64| known.get(&cells[place as usize].index());
            // A table that allows nearly everything would be large and of no use.
            if holders[from].values().filter(|&place| takers(place).is_none()).count() > MAX_UNRULED {
                continue;
            }
            let mut rows = Vec::new();
            for place in holders[from].values() {
                match takers(place) {
                    Some(takers) => rows.extend(takers.iter().map(|taker| [place, place_of[taker]])),
                    None => rows.extend(holders[to].values().map(|target| [place, target])),
                }
            }
            table::post(
                &mut self.builder,
                &[places[from], places[to]],
                rows.iter().map(|row| &row[..]),
                true,
            );
        }
    }
}
