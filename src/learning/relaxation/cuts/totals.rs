//! The values that a total can take, where its terms cannot make up every number between its bounds.

use itertools::Either;
use rustc_hash::FxHashMap;

use super::super::line::Line;
use crate::learning::kernel::{Kernel, Term, Trail};

/// The sums of an equation are listed if they span no more than this, and no more of them are reached than the next.
const MAX_SPAN: i128 = 1 << 12;
const MAX_SUMS: usize = 128;

/// For each such variable, its values in ascending order.
#[derive(Clone, Default)]
pub(in crate::learning::relaxation) struct Totals(FxHashMap<usize, Vec<i64>>);

/// An equation's widest variable with a weight of one, and the values that the others leave it.
fn reachable(line: &Line, trail: &Trail) -> Option<(usize, Vec<i64>)> {
    let bounds = |column: u32| trail.root_bounds(column as usize);
    let width = |column: u32| bounds(column).1 - bounds(column).0;
    let &(total, sign) =
        line.terms.iter().filter(|term| term.1.abs() == 1).max_by_key(|term| width(term.0))?;
    let others = line.terms.iter().filter(|term| term.0 != total);
    let span: i128 =
        others.clone().map(|&(column, weight)| i128::from(weight.abs()) * i128::from(width(column))).sum();
    (width(total) > 1 && span <= MAX_SPAN && others.clone().all(|term| term.1.abs() > 1)).then_some(())?;
    let mut sums = vec![line.upper];
    for &(column, weight) in others {
        let values =
            (bounds(column).0..=bounds(column).1).map(|value| i128::from(weight) * i128::from(value));
        sums = values.flat_map(|value| sums.iter().map(move |sum| sum - value)).collect();
        sums.sort_unstable();
        sums.dedup();
        (sums.len() <= MAX_SUMS).then_some(())?;
    }
    let mut values =
        Vec::from_iter(sums.into_iter().filter_map(|sum| i64::try_from(sum * i128::from(sign)).ok()));
    values.sort_unstable();
    Some((total as usize, values))
}

impl Totals {
    /// It also adds the gaps between the values to the kernel. Only at the root.
    pub fn new(lines: &[Line], kernel: &mut Kernel) -> Self {
        let equations = lines.iter().filter(|line| line.lower == line.upper);
        let totals: FxHashMap<_, _> = equations.filter_map(|line| reachable(line, &kernel.trail)).collect();
        for (&variable, values) in &totals {
            let term = Term::of_variable(variable);
            for pair in values.windows(2).filter(|pair| pair[0] < pair[1] - 1) {
                kernel.add_clause(&[term.at_most(pair[0]), term.at_least(pair[1])]);
            }
        }
        Self(totals)
    }

    /// The values of any variable within its bounds, as far as they are known.
    pub fn values(&self, variable: usize, trail: &Trail) -> impl Iterator<Item = i64> {
        let (min, max) = trail.root_bounds(variable);
        match self.0.get(&variable) {
            Some(values) => {
                Either::Left(values.iter().copied().filter(move |value| (min..=max).contains(value)))
            }
            None => Either::Right(min..=max),
        }
    }
}
