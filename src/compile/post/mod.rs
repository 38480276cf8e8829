//! Turns constraints into propagators.
//!
//! The inner nodes of expressions and conditions become variables of the store that the model never sees. Each is
//! a function of the model's variables, so they change no count and need no search.

mod compare;
mod distances;
mod globals;
mod orders;
mod places;
mod reification;
mod terms;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Groups;
use crate::domain::{BoolVar, Domain, IntVar};
use crate::model::{Constraint, Model, Node, Rule, Variables};
use crate::propagation::{Builder, Reification, Space, Statement, Strength};
use crate::run::Origin;

/// A compiled model.
#[derive(Clone)]
pub(crate) struct Posted {
    pub space: Space,
    /// The objective's view, if one was asked for.
    pub objective: Option<IntVar>,
}

/// A space for the constraints at `positions`, or `None` if they plainly have no solution.
pub(crate) fn post(
    model: &Model,
    positions: impl Iterator<Item = usize>,
    strongest: bool,
    objective: bool,
) -> Option<Posted> {
    let (builder, objective) = build(Builder::default(), model, positions, strongest, objective);
    Some(Posted { space: builder.finish()?, objective })
}

/// The model for the learning search: forms where there are any, and a space of propagators for the rest.
pub(crate) fn state(model: &Model, objective: bool) -> Option<(Posted, Statement)> {
    let mut builder = Builder::default();
    builder.statement = Some(Statement::default());
    let (mut builder, objective) = build(builder, model, 0..model.constraints.len(), false, objective);
    let statement = builder.statement.take()?;
    Some((Posted { space: builder.finish()?, objective }, statement))
}

fn build(
    mut builder: Builder,
    model: &Model,
    positions: impl Iterator<Item = usize>,
    strongest: bool,
    objective: bool,
) -> (Builder, Option<IntVar>) {
    for domain in model.variables.domains() {
        builder.variable(domain);
    }
    let zero = builder.variable(&Domain::from([0]));
    let mut poster = Poster {
        builder,
        variables: &model.variables,
        zero,
        shared: FxHashMap::default(),
        flags: FxHashMap::default(),
        sharers: FxHashSet::default(),
        value_flags: Vec::new(),
        orders: Vec::new(),
        groups: Groups::default(),
        values_matter: false,
        differences: FxHashMap::default(),
    };
    // Propagators are chosen by the domains that they see, so plain restrictions of a variable go first.
    let (unary, others): (Vec<_>, Vec<_>) =
        positions.partition(|&position| model.constraints[position].is_restriction());
    let mut distinct = Vec::new();
    for &position in &others {
        model.constraints[position].visit_conjuncts(&mut |part| {
            distinct.extend(part.as_distinct_views().map(|views| (position, views)))
        });
    }
    distinct.iter().for_each(|(_, views)| poster.groups.add(views.iter()));
    let may_inline = !poster.builder.is_learning() && !strongest;
    let inlined = if may_inline { poster.inline_differences(model, &others) } else { FxHashSet::default() };
    for &position in unary.iter().chain(&others).filter(|position| !inlined.contains(position)) {
        poster.builder.origin = Origin::Constraint(position as u32);
        poster.builder.strength = strongest.then_some(Strength::Domain);
        poster.require(&model.constraints[position]);
    }
    poster.post_places(&distinct, others.iter().map(|&position| &model.constraints[position]));
    poster.builder.origin = Origin::Objective;
    let goal = if objective { model.objective.as_ref() } else { None };
    let objective = goal.map(|goal| poster.view(&goal.term, &mut Guards::Required));
    poster.post_value_flags(!strongest);
    poster.builder.change_origins(|origin| match origin {
        _ if !poster.sharers.contains(&origin) => origin,
        Origin::Objective => Origin::Shared(model.constraints.len() as u32),
        _ => origin.shared(),
    });
    poster.builder.restrict(|store| orders::sweep(store, poster.orders));
    (poster.builder, objective)
}

impl Constraint {
    fn is_restriction(&self) -> bool {
        match &self.rule {
            Rule::Compare(_, left, right) => {
                [left, right].map(|side| side.as_constant().is_some()) != [false; 2]
                    && [left, right].iter().all(|side| side.operation().is_none())
            }
            Rule::Member(term, _) => term.operation().is_none(),
            _ => false,
        }
    }
}

/// What becomes of the conditions under which an expression has a value.
enum Guards {
    /// The expression stands in a constraint that must hold, so they must hold too.
    Required,
    /// The expression stands in a condition, which is false unless all these flags are true.
    Collected(Vec<BoolVar>),
}

struct Poster<'a> {
    builder: Builder,
    variables: &'a Variables,
    /// Fixed at 0. Every constant is a view of it.
    zero: IntVar,
    /// The variable of each expression that is used in several places, and what used it first.
    shared: FxHashMap<*const Node, (IntVar, Origin)>,
    /// The same for the flag of each variable's taking a value.
    flags: FxHashMap<(u32, i64), (BoolVar, Origin)>,
    /// What has such a variable in common with something else, and so is not alone responsible for its removals.
    sharers: FxHashSet<Origin>,
    /// Each variable, value and flag that are still to be reified, with the origin of that.
    value_flags: Vec<(u32, i64, BoolVar, Origin)>,
    /// The pairs of views of which the first must be at most the second.
    orders: Vec<(IntVar, IntVar)>,
    /// An all-different makes holes in its terms and gains from them, so arithmetic on those reasons by value.
    groups: Groups,
    /// Whether the terms of one are being compiled.
    values_matter: bool,
    /// The hidden variables that only carry a difference to its absolute value, each with its two sides.
    differences: FxHashMap<u32, (IntVar, IntVar)>,
}

impl Poster<'_> {
    fn require(&mut self, constraint: &Constraint) {
        self.reify(constraint, Reification::Is(true));
    }

    /// Notes that what is being compiled uses an inner variable of `first`.
    fn share_with(&mut self, first: Origin) {
        if first != self.builder.origin {
            self.sharers.extend([first, self.builder.origin]);
        }
    }

    fn is_by_value(&self, views: &[IntVar]) -> bool {
        let members = views.iter().filter(|view| !self.groups.of(view.index()).is_empty()).count();
        self.builder.strength().is_none() && members + usize::from(self.values_matter) >= 2
    }

    fn new_flag(&mut self) -> BoolVar {
        BoolVar::new(self.builder.variable(&Domain::from(0..=1)))
    }
}
