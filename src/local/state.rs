//! A value for every variable, and the counters from which conflicts are read.

use std::collections::hash_map::Entry;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::rules::Rules;

/// A sum counts as no further off than this, so that conflicts can be added up.
const MAX_DISTANCE: i128 = 1 << 90;

/// A variable is either *placed*, and then occupies its cells, or *lifted*. Sums count its value either way.
pub(super) struct State {
    pub rules: Rules,
    pub values: Vec<i64>,
    placed: FixedBitSet,
    /// A bit for each cell keeps the counters of a huge model in the cache. The few with more than one occupant have
    /// the number of the others in `crowded`.
    occupied: FixedBitSet,
    crowded: FxHashMap<usize, u32>,
    totals: Vec<i128>,
    /// The effort so far, in looks at one variable's part in one rule.
    pub effort: u64,
}

impl State {
    pub fn new(rules: Rules) -> Self {
        Self {
            values: vec![0; rules.variables],
            placed: FixedBitSet::with_capacity(rules.variables),
            occupied: FixedBitSet::with_capacity(rules.cell_count),
            crowded: FxHashMap::default(),
            totals: Vec::new(),
            effort: 0,
            rules,
        }
    }

    /// Lifts every variable, and works out the sums of `values`.
    pub fn reset(&mut self) {
        self.placed.clear();
        self.occupied.clear();
        self.crowded.clear();
        self.totals.clear();
        self.totals.extend(self.rules.sums.iter().map(|linear| linear.sum.evaluate(&self.values)));
        self.effort += self.rules.size();
    }

    /// The conflicts that a lifted variable would have with `value`. A sum counts for how far off it is.
    #[inline(always)]
    pub fn conflicts(&mut self, variable: usize, value: i64) -> i128 {
        let rules = &self.rules;
        let mut count = rules.cells_of(variable, value).filter(|&cell| self.occupied.contains(cell)).count();
        count += self.rivals(variable, value).count();
        // Only a swap takes a variable out of its domain, and never out of the one that it was declared with.
        count += usize::from(rules.domains.narrowed(variable).is_some_and(|domain| !domain.contains(value)));
        self.effort += 1 + (rules.cells.of(variable).len() + rules.differences.of(variable).len()) as u64;
        count as i128 + if self.is_pairwise() { 0 } else { self.wider_conflicts(variable, value) }
    }

    /// Whether the only rules are that variables differ.
    #[inline(always)]
    pub fn is_pairwise(&self) -> bool {
        self.rules.sums.is_empty() && self.rules.others.is_empty()
    }

    fn wider_conflicts(&mut self, variable: usize, value: i64) -> i128 {
        let (change, mut count) = (i128::from(value - self.values[variable]), 0);
        for &(sum, weight) in self.rules.weights.of(variable) {
            let total = self.totals[sum as usize] + weight * change;
            count += self.rules.sums[sum as usize].distance(total).min(MAX_DISTANCE);
            self.effort += 2;
        }
        for &position in self.rules.other_positions.of(variable) {
            let (constraint, cost) = &self.rules.others[position as usize];
            let value_of = |index| if index == variable { value } else { self.values[index] };
            count += constraint.violations(&value_of) as i128;
            self.effort += cost;
        }
        count
    }

    /// The placed variables that must differ from this one, and would not.
    #[inline(always)]
    pub fn rivals(&self, variable: usize, value: i64) -> impl Iterator<Item = usize> + '_ {
        self.rules.differences.of(variable).iter().filter_map(move |&(other, gap)| {
            let other = other as usize;
            (self.values[other] + i64::from(gap) == value && self.placed.contains(other)).then_some(other)
        })
    }

    /// For each broken sum, about the value of this variable at which it would balance.
    pub fn balancing_values(&self, variable: usize) -> impl Iterator<Item = i128> + '_ {
        self.rules.weights.of(variable).iter().filter_map(move |&(sum, weight)| {
            let total = self.totals[sum as usize];
            let broken = self.rules.sums[sum as usize].distance(total) > 0;
            broken.then(|| i128::from(self.values[variable]) - total / weight)
        })
    }

    /// Changes the value of a lifted variable.
    #[inline(always)]
    pub fn set(&mut self, variable: usize, value: i64) {
        for &(sum, weight) in self.rules.weights.of(variable) {
            self.totals[sum as usize] += weight * i128::from(value - self.values[variable]);
        }
        self.values[variable] = value;
    }

    #[inline(always)]
    pub fn place(&mut self, variable: usize, value: i64) {
        self.set(variable, value);
        self.placed.insert(variable);
        for cell in self.rules.cells_of(variable, value) {
            if !self.rules.exempt.contains(cell) && self.occupied.put(cell) {
                *self.crowded.entry(cell).or_insert(0) += 1;
            }
        }
    }

    /// Lifts a placed variable, and returns its value.
    pub fn lift(&mut self, variable: usize) -> i64 {
        let value = self.values[variable];
        self.placed.remove(variable);
        for cell in self.rules.cells_of(variable, value) {
            match self.crowded.entry(cell) {
                Entry::Occupied(others) if *others.get() == 1 => _ = others.remove(),
                Entry::Occupied(mut others) => *others.get_mut() -= 1,
                Entry::Vacant(_) => self.occupied.remove(cell),
            }
        }
        self.effort += 2 * self.rules.cells.of(variable).len() as u64;
        value
    }

    /// The conflicts that a placed variable has now.
    pub fn current_conflicts(&mut self, variable: usize) -> i128 {
        let value = self.lift(variable);
        let conflicts = self.conflicts(variable, value);
        self.place(variable, value);
        conflicts
    }
}
