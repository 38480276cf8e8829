//! Sums over variables that differ, which are choices among sets of values.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::domain::IntVar;
use crate::model::pairs;

/// With more variables than this, more sets, or more steps to list them, a sum is left to its bounds.
pub(crate) const MAX_COMBINED: usize = 9;
const MAX_SETS: usize = 64;
const MAX_LISTING_STEPS: usize = 1 << 12;

pub(crate) type Sets = Vec<BTreeSet<i64>>;

/// The all-different groups that each variable is in.
#[derive(Default)]
pub(crate) struct Groups {
    of_variables: Vec<SmallVec<[u32; 4]>>,
    count: u32,
}

impl Groups {
    pub fn add(&mut self, views: impl Iterator<Item = IntVar>) {
        for view in views.filter(|view| view.offset == 0) {
            self.of_variables.resize(self.of_variables.len().max(view.index() + 1), SmallVec::new());
            self.of_variables[view.index()].push(self.count);
        }
        self.count += 1;
    }

    pub fn of(&self, variable: usize) -> &[u32] {
        self.of_variables.get(variable).map_or(&[], |groups| groups)
    }

    pub fn all_differ(&self, variables: &[usize]) -> bool {
        pairs(variables)
            .all(|(first, second)| self.of(first).iter().any(|group| self.of(second).contains(group)))
    }
}

/// The sets of `length` of the ascending `values` that add up to `total`, unless there are too many.
pub(crate) fn sets_with_sum(values: &[i64], length: usize, total: i128) -> Option<Sets> {
    let sum = |values: &[i64]| values.iter().map(|&value| i128::from(value)).sum::<i128>();
    let (mut sets, mut partial) = (Vec::new(), vec![(Vec::new(), values)]);
    for _ in 0..MAX_LISTING_STEPS {
        let Some((taken, rest)) = partial.pop() else { return (sets.len() <= MAX_SETS).then_some(sets) };
        let (missing, wanted) = (length - taken.len(), total - sum(&taken));
        if missing > rest.len()
            || wanted < sum(&rest[..missing])
            || wanted > sum(&rest[rest.len() - missing..])
        {
            continue;
        }
        if missing == 0 {
            sets.push(taken.into_iter().collect());
        } else {
            partial.push(([&taken[..], &rest[..1]].concat(), &rest[1..]));
            partial.push((taken, &rest[1..]));
        }
    }
    None
}
