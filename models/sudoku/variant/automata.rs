//! The rules that are best stated as automata: cages and sandwiches.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use ferz::{Automaton, Constraint, IntVar, all_different, regular, sum};

/// Past this, an automaton costs more than it prunes. Every cage of a 9×9 grid stays below it.
const MAX_STATES: usize = 2048;

/// The cage over `cells`, whose values run from 1 to `size`.
///
/// Where it can, one automaton states both halves of the rule, which then removes every value that is in no way
/// of filling the cage.
pub(super) fn cage(cells: &[IntVar], total: usize, size: usize) -> Constraint {
    match cage_automaton(cells.len(), total, size) {
        Some(automaton) => regular(cells, &automaton),
        None => all_different(cells).and(sum(cells).eq(total)),
    }
}

/// From the least to the greatest sum of `count` of the ascending `values`.
pub(super) fn sums(
    values: impl DoubleEndedIterator<Item = usize> + Clone,
    count: usize,
) -> RangeInclusive<usize> {
    values.clone().take(count).sum()..=values.rev().take(count).sum()
}

/// A state is the set of the values read so far, as bits.
fn cage_automaton(length: usize, total: usize, size: usize) -> Option<Automaton> {
    let unused = |used: usize| (1..=size).filter(move |value| used >> value & 1 == 0);
    let mut automaton = Automaton::new(0);
    let (mut layer, mut states) = (BTreeSet::from([(0, total)]), 0);
    for cells_left in (0..length).rev() {
        let mut next = BTreeSet::new();
        for (used, missing) in layer {
            for value in unused(used).take_while(|&value| value <= missing) {
                let (after, rest) = (used | 1 << value, missing - value);
                if sums(unused(after), cells_left).contains(&rest) {
                    automaton.transition(used, value as i64, after);
                    next.insert((after, rest));
                }
            }
        }
        states += next.len();
        if states > MAX_STATES {
            return None;
        }
        layer = next;
    }
    for (used, _) in layer {
        automaton.accept(used);
    }
    Some(automaton)
}

/// The values between the least and the greatest of a `line` add up to `total`.
pub(super) fn sandwich(line: &[IntVar], total: usize) -> Constraint {
    let size = line.len();
    if total > (2..size).sum() {
        return false.into();
    }
    // Between the two crusts, a state is the sum so far.
    let (before, after) = (total + 1, total + 2);
    let mut automaton = Automaton::new(before);
    for crust in [1, size as i64] {
        automaton.transition(before, crust, 0).transition(total, crust, after);
    }
    for value in 2..size {
        automaton.transition(before, value as i64, before).transition(after, value as i64, after);
        for sum in value..=total {
            automaton.transition(sum - value, value as i64, sum);
        }
    }
    regular(line, automaton.accept(after))
}
