//! The conflict graph: the unary and binary part of a small model, as a table.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::Pairs;
use crate::domain::{Domain, IntVar};
use crate::model::{Constraint, Model, Views};
use crate::propagation::Strength;
use crate::run::{Meter, Stop};

/// The most pairs in a graph, which then takes 32 MB.
const MAX_PAIRS: usize = 1 << 14;
/// The most values of one variable, so that they fit a word.
const MAX_VALUES: u64 = 64;

/// A solution of the tabulated constraints is a pair for each variable, no two of them in conflict.
#[derive(Clone)]
pub(crate) struct ConflictGraph {
    pub pairs: Pairs,
    /// The pairs that the unary constraints allow.
    pub allowed: FixedBitSet,
    /// For each pair, those that cannot go with it. These include the other values of its own variable.
    pub conflicts: Vec<FixedBitSet>,
    /// Sets of pairs, one per value of an all-different with no value to spare, of which a solution has exactly one.
    pub places: Vec<Vec<usize>>,
    /// The positions of the constraints that the table does not cover in full.
    pub residual: Vec<usize>,
}

impl ConflictGraph {
    /// The pairs of a model that is small enough for a graph, or why it is not.
    pub fn pairs_of(model: &Model) -> Result<Pairs, String> {
        if let Some(block) = model.variables.blocks().iter().find(|block| block.domain.size() > MAX_VALUES) {
            let size = block.domain.size();
            return Err(format!("`{}` has {size} values, and the limit is {MAX_VALUES}", block.name));
        }
        let pairs =
            (model.variables.len() <= MAX_PAIRS).then(|| Pairs::new(model, |_| true, MAX_PAIRS)).flatten();
        pairs.ok_or_else(|| format!("its variables have more than {MAX_PAIRS} values in all"))
    }

    pub fn new(model: &Model, pairs: Pairs, meter: &mut Meter) -> Result<Self, Stop> {
        let mut conflicts = vec![FixedBitSet::with_capacity(pairs.len()); pairs.len()];
        for (pair, row) in conflicts.iter_mut().enumerate() {
            row.insert_range(pairs.of(pairs.variable(pair)));
            row.remove(pair);
        }
        let mut allowed = FixedBitSet::with_capacity(pairs.len());
        allowed.insert_range(..);
        let mut graph = Self { pairs, allowed, conflicts, places: Vec::new(), residual: Vec::new() };
        for (position, constraint) in model.constraints.iter().enumerate() {
            if !graph.enter(constraint, meter)? {
                graph.residual.push(position);
            }
        }
        match model.places(&graph.pairs) {
            Some(places) => graph.places = places,
            None => graph.allowed.clear(),
        }
        Ok(graph)
    }

    /// Enters the parts of a constraint that are on one or two variables, and tells whether those are all.
    pub fn enter(&mut self, constraint: &Constraint, meter: &mut Meter) -> Result<bool, Stop> {
        let mut covered = Ok(true);
        constraint.visit_parts(&mut |part| {
            covered = covered.and_then(|so_far| Ok(self.tabulate(part, meter)? && so_far));
        });
        covered
    }

    /// Enters a constraint on one or two variables, and tells whether the table now covers it.
    fn tabulate(&mut self, part: &Constraint, meter: &mut Meter) -> Result<bool, Stop> {
        meter.work(1)?;
        if let Some((x, y)) = part.as_difference().filter(|(x, y)| x.id != y.id) {
            for a in self.pairs.of(x.index()) {
                if let Some(b) = self.pairs.find(y.index(), y.unshift(self.pairs.value(a) + x.offset)) {
                    self.forbid(a, b);
                }
            }
            return Ok(true);
        }
        match part.scope()[..] {
            [] => return Ok(part.holds(&|_| 0)),
            [x] => {
                let broken = self.pairs.of(x).filter(|&a| !part.holds(&|_| self.pairs.value(a)));
                for a in broken {
                    self.allowed.remove(a);
                }
            }
            [x, y] => {
                for a in self.pairs.of(x) {
                    meter.work(self.pairs.of(y).len() as u64)?;
                    for b in self.pairs.of(y) {
                        if !part.holds(&|index| self.pairs.value(if index == x { a } else { b })) {
                            self.forbid(a, b);
                        }
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn forbid(&mut self, a: usize, b: usize) {
        self.conflicts[a].insert(b);
        self.conflicts[b].insert(a);
    }

    /// The variables, from the one whose values have the most conflicts. Deciding those first prunes most.
    pub fn busiest_first(&self) -> Vec<usize> {
        let mut variables = Vec::from_iter(0..self.pairs.variable_count());
        variables.sort_by_cached_key(|&variable| {
            Reverse(self.pairs.of(variable).map(|pair| self.conflicts[pair].count_ones(..)).sum::<usize>())
        });
        variables
    }

    /// Removes from `live` what conflicts with a variable's last value, to a fixpoint. `false` is a wipe-out.
    pub fn forward_check(&self, live: &mut FixedBitSet) -> bool {
        loop {
            let before = live.count_ones(..);
            for variable in 0..self.pairs.variable_count() {
                let mut left = self.pairs.of(variable).filter(|&pair| live[pair]);
                match (left.next(), left.next()) {
                    (None, _) => return false,
                    (Some(only), None) => live.difference_with(&self.conflicts[only]),
                    _ => {}
                }
            }
            if live.count_ones(..) == before {
                return true;
            }
        }
    }
}

impl Model {
    /// The [`ConflictGraph::places`], or `None` if an all-different has fewer values than variables.
    pub(crate) fn places(&self, pairs: &Pairs) -> Option<Vec<Vec<usize>>> {
        let mut places = Vec::new();
        for views in self.constraints.iter().filter_map(Constraint::as_distinct_views) {
            let mut by_value = BTreeMap::<i64, Vec<usize>>::new();
            for view in views.iter() {
                for pair in pairs.of(view.index()) {
                    by_value.entry(pairs.value(pair) + view.offset).or_default().push(pair);
                }
            }
            if by_value.len() < views.len() {
                return None;
            }
            if by_value.len() == views.len() && views.len() as u64 <= MAX_VALUES {
                places.extend(by_value.into_values());
            }
        }
        Some(places)
    }

    /// Whether masks would do the bulk of the propagation: most parts of constraints are on two variables or one.
    pub(crate) fn is_mostly_pairwise(&self) -> bool {
        let (mut narrow, mut wide) = (0, 0);
        for constraint in self.constraints.iter() {
            if let Some(views) = constraint.as_distinct_views() {
                if constraint.strength > Some(Strength::Value) && self.hides_hall_sets(views) {
                    wide += constraint.part_count();
                } else {
                    narrow += constraint.part_count();
                }
                continue;
            }
            constraint.visit_parts(&mut |part| match part.scope().len() as u64 {
                0..=2 => narrow += 1,
                arity => wide += arity,
            });
        }
        narrow >= 2 * wide
    }

    /// Whether a few of these differing views may use up their values among them, while the values to spare leave
    /// the whole without places that would show it.
    fn hides_hall_sets(&self, views: Views) -> bool {
        let domain = |view: IntVar| self.variables.domain(view.index());
        let values =
            views.iter().flat_map(|view| domain(view).values().map(move |value| value + view.offset));
        views.iter().any(|view| domain(view).size() < views.len() as u64)
            && values.collect::<Domain>().size() > views.len() as u64
    }
}

impl Constraint {
    /// Whether a conflict graph would cover it in full.
    pub(crate) fn is_pairwise(&self) -> bool {
        let mut is_pairwise = true;
        if self.as_distinct_views().is_none() {
            self.visit_parts(&mut |part| {
                is_pairwise = is_pairwise
                    && match part.scope().len() {
                        0 => part.holds(&|_| 0),
                        arity => arity <= 2,
                    }
            });
        }
        is_pairwise
    }
}
