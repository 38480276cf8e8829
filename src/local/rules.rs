//! A model, rearranged so that each variable leads to what it takes part in.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::compile::{Comparison, Shape};
use crate::domain::{Domain, Lists};
use crate::model::{Constraint, Model, Views};
use crate::run::Decision;

/// An all-different gets a cell for each value in its range if that makes no more than this many for each term.
const MAX_CELLS_PER_TERM: u64 = 512;
/// Any rule on one variable with at most this many values is applied to its domain.
const MAX_FILTERED: u64 = 1 << 12;
const NO_PERMUTATION: u32 = u32::MAX;

/// Variables that share out a range of values, one each. Swaps keep it so, and it needs no cells.
#[derive(Clone, Copy)]
pub(super) struct Permutation {
    pub low: i64,
    /// Its values' place in the list of the values of all permutations.
    pub first: usize,
    pub len: usize,
}

impl Permutation {
    pub fn slot(&self, value: i64) -> usize {
        self.first + (value - self.low) as usize
    }
}

/// The variables' domains, less what givens and rules on one variable exclude.
pub(super) struct Domains {
    model: Model,
    narrowed: FxHashMap<usize, Domain>,
    is_narrowed: FixedBitSet,
}

impl Domains {
    #[inline]
    pub fn of(&self, variable: usize) -> &Domain {
        self.narrowed(variable).unwrap_or_else(|| self.model.variables.domain(variable))
    }

    #[inline(always)]
    pub fn narrowed(&self, variable: usize) -> Option<&Domain> {
        self.is_narrowed.contains(variable).then(|| &self.narrowed[&variable])
    }

    fn narrow(&mut self, variable: usize, allowed: &Domain) {
        let kept = self.of(variable).intersection(allowed);
        self.narrowed.insert(variable, kept);
        self.is_narrowed.insert(variable);
    }
}

pub(super) struct Rules {
    pub variables: usize,
    pub domains: Domains,
    /// The variables with one value.
    pub fixed: FixedBitSet,
    pub permutations: Vec<Permutation>,
    permutation_of: Vec<u32>,
    /// For each all-different, what to add to the variable's value, wrapping, to get the cell that it occupies.
    pub cells: Lists<u32>,
    pub cell_count: usize,
    /// The cells of values that may repeat. They are never occupied.
    pub exempt: FixedBitSet,
    /// Another variable, and what to add to its value to get the one that it forbids.
    pub differences: Lists<(u32, i32)>,
    pub sums: Vec<Comparison>,
    /// A position in `sums`, and the variable's weight there.
    pub weights: Lists<(u32, i128)>,
    /// The constraints that are evaluated afresh each time, with what that costs.
    pub others: Vec<(Constraint, u64)>,
    pub other_positions: Lists<u32>,
    /// Whether the domains, or the variables with one value, already break a rule.
    pub contradictory: bool,
}

/// The constraints, sorted by how they will be followed.
#[derive(Default)]
struct Sorted<'a> {
    permutations: Vec<Permutation>,
    permutation_of: Vec<u32>,
    /// Each all-different, with what to add to a term's value to get its cell.
    groups: Vec<(Views<'a>, u32)>,
    cell_count: u32,
    exempt: FixedBitSet,
    /// Whether some group has a value that may repeat.
    has_exceptions: bool,
    differences: Vec<(u32, u32, i32)>,
    sums: Vec<Comparison>,
    others: Vec<&'a Constraint>,
}

impl<'a> Sorted<'a> {
    fn add_permutation(&mut self, model: &Model, terms: Views) -> bool {
        let Some(head) = terms.iter().next() else { return false };
        let domain = model.variables.domain(head.index());
        let &[(low, _)] = domain.ranges() else { return false };
        if domain.size() != terms.len() as u64 {
            return false;
        }
        self.permutation_of.resize(model.variables.len(), NO_PERMUTATION);
        for (joined, view) in terms.iter().enumerate() {
            let fits = view.offset == head.offset
                && self.permutation_of[view.index()] == NO_PERMUTATION
                && model.variables.domain(view.index()).ranges() == domain.ranges();
            if !fits {
                for view in terms.iter().take(joined) {
                    self.permutation_of[view.index()] = NO_PERMUTATION;
                }
                return false;
            }
            self.permutation_of[view.index()] = self.permutations.len() as u32;
        }
        let first = self.permutations.last().map_or(0, |last| last.first + last.len);
        self.permutations.push(Permutation { low, first, len: terms.len() });
        true
    }

    fn add_group(&mut self, model: &Model, terms: Views<'a>, exempt: Option<i64>) -> Option<()> {
        let (low, high) = model.variables.range(terms).ok()?;
        let span = Some(high.abs_diff(low)).filter(|&span| span < MAX_CELLS_PER_TERM * terms.len() as u64)?;
        let first = self.cell_count;
        self.cell_count = u32::try_from(u64::from(first) + span + 1).ok()?;
        self.groups.push((terms, first.wrapping_sub(low as u32)));
        self.has_exceptions |= exempt.is_some();
        if let Some(exempt) = exempt.filter(|exempt| (low..=high).contains(exempt)) {
            self.exempt.grow_and_insert(first as usize + (exempt - low) as usize);
        }
        Some(())
    }

    /// Takes a constraint on several variables, if its shape can be followed move by move.
    fn add(&mut self, model: &Model, shape: Shape<'a>) -> Option<()> {
        match shape {
            Shape::Differ(x, y) => {
                let gap =
                    i32::try_from(y.offset.checked_sub(x.offset)?).ok().filter(|&gap| gap != i32::MIN)?;
                self.differences.push((x.id, y.id, gap));
            }
            Shape::Distinct(terms) if self.add_permutation(model, terms) => {}
            Shape::Distinct(terms) => self.add_group(model, terms, None)?,
            Shape::DistinctExcept(terms, exempt) => self.add_group(model, terms, Some(exempt))?,
            Shape::Linear(linear) if linear.sum.terms.len() > 1 => self.sums.push(linear),
            _ => return None,
        }
        Some(())
    }
}

impl Rules {
    pub fn new(model: &Model, givens: &[Decision]) -> Self {
        let variables = model.variables.len();
        let is_narrowed = FixedBitSet::with_capacity(variables);
        let mut domains = Domains { model: model.clone(), narrowed: FxHashMap::default(), is_narrowed };
        for given in givens.iter() {
            domains.narrow(given.index(), &given.allowed());
        }
        let (mut sorted, mut contradictory) = (Sorted::default(), false);
        let mut sort = |constraint, shape| match shape {
            Shape::Within(variable, allowed) => domains.narrow(variable, &allowed),
            shape => {
                match sorted.add(model, shape).is_none().then(|| Constraint::scope(constraint)).as_deref() {
                    None => {}
                    Some([]) => contradictory |= !constraint.holds(&|_| 0),
                    Some(&[variable]) if domains.of(variable).size() <= MAX_FILTERED => {
                        let allowed =
                            domains.of(variable).values().filter(|&value| constraint.holds(&|_| value));
                        domains.narrow(variable, &allowed.collect());
                    }
                    Some(_) => sorted.others.push(constraint),
                }
            }
        };
        for constraint in model.constraints.iter() {
            constraint.visit_shapes(&mut sort);
        }

        let mut fixed = FixedBitSet::with_capacity(variables);
        let blocks = model.variables.blocks().iter();
        let declared = blocks.map(|block| (block.first as usize, block.count as usize, &block.domain));
        let narrowed = domains.narrowed.iter().map(|(&variable, domain)| (variable, 1, domain));
        for (first, count, domain) in declared.chain(narrowed) {
            fixed.set_range(first..first + count, domain.size() == 1);
            contradictory |= domain.is_empty();
        }

        let Sorted { groups, differences, sums, others, .. } = sorted;
        let scopes: Vec<_> = others.iter().map(|constraint| constraint.scope()).collect();
        let costs = scopes.iter().map(|scope| 4 * scope.len() as u64);
        let mut rules = Self {
            variables,
            domains,
            fixed,
            permutations: sorted.permutations,
            permutation_of: sorted.permutation_of,
            cells: Lists::grouped(variables, || {
                groups.iter().flat_map(|&(terms, shift)| {
                    terms.iter().map(move |view| (view.index(), shift.wrapping_add(view.offset as u32)))
                })
            }),
            cell_count: sorted.cell_count as usize,
            exempt: sorted.exempt,
            differences: Lists::grouped(variables, || {
                differences.iter().flat_map(|&(x, y, gap)| [(x as usize, (y, gap)), (y as usize, (x, -gap))])
            }),
            weights: Lists::grouped(variables, || {
                sums.iter().zip(0..).flat_map(|(linear, position)| {
                    linear.sum.terms.iter().map(move |&(weight, view)| (view.index(), (position, weight)))
                })
            }),
            sums,
            other_positions: Lists::grouped(variables, || {
                let numbered = scopes.iter().zip(0..);
                numbered.flat_map(|(scope, position)| scope.iter().map(move |&variable| (variable, position)))
            }),
            others: others.into_iter().cloned().zip(costs).collect(),
            contradictory,
        };
        rules.contradictory = contradictory || rules.fixed_variables_clash(!sorted.has_exceptions);
        rules
    }

    /// Each variable that has one value, with that value.
    pub fn fixed_values(&self) -> impl Iterator<Item = (usize, i64)> + '_ {
        self.fixed.ones().filter_map(|variable| Some((variable, self.domains.of(variable).bounds()?.0)))
    }

    /// Whether two variables with one value share it in a permutation or, if that counts, `in_cells`.
    fn fixed_variables_clash(&self, in_cells: bool) -> bool {
        let mut taken = FixedBitSet::with_capacity(self.cell_count + self.slot_count());
        self.fixed_values().any(|(variable, value)| {
            let slot =
                self.permutation(variable).map(|permutation| self.cell_count + permutation.slot(value));
            self.cells_of(variable, value).filter(|_| in_cells).chain(slot).any(|place| taken.put(place))
        })
    }

    /// The cells that a variable occupies when it has `value`.
    #[inline(always)]
    pub fn cells_of(&self, variable: usize, value: i64) -> impl Iterator<Item = usize> + '_ {
        self.cells.of(variable).iter().map(move |shift| shift.wrapping_add(value as u32) as usize)
    }

    #[inline(always)]
    pub fn permutation_index(&self, variable: usize) -> Option<usize> {
        let index = *self.permutation_of.get(variable)?;
        (index != NO_PERMUTATION).then_some(index as usize)
    }

    #[inline(always)]
    pub fn permutation(&self, variable: usize) -> Option<Permutation> {
        self.permutation_index(variable).map(|index| self.permutations[index])
    }

    /// The number of values in all the permutations.
    pub fn slot_count(&self) -> usize {
        self.permutations.last().map_or(0, |last| last.first + last.len)
    }

    /// The variables, and each one's part in each rule.
    pub fn size(&self) -> u64 {
        let differing = self.cells.entries().len() + self.differences.entries().len();
        let wider = self.weights.entries().len() + self.other_positions.entries().len();
        (self.variables + differing + wider) as u64
    }
}
