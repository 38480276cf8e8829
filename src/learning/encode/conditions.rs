//! Sums, memberships and clauses: required, negated or reified.

use smallvec::{SmallVec, smallvec};

use super::Encoder;
use crate::domain::{BoolVar, Domain, IntVar};
use crate::learning::kernel::{Lit, Term};
use crate::propagation::Reification;

/// Each literal that makes a demand of a condition, with the truth that it demands.
fn demands(mode: Reification) -> SmallVec<[(Lit, bool); 2]> {
    match mode {
        Reification::Is(truth) => smallvec![(Lit::TRUE, truth)],
        Reification::Equals(flag) => smallvec![(flag.into(), true), ((!flag).into(), false)],
        Reification::When(flag, truth) => smallvec![(flag.into(), truth)],
    }
}

impl Encoder {
    pub(super) fn clause(&mut self, flags: &[BoolVar], mode: Reification) {
        for (condition, truth) in demands(mode) {
            if truth {
                self.add_options(condition, flags.iter().map(|&flag| flag.into()));
                continue;
            }
            for &flag in flags {
                self.add(&[!condition, (!flag).into()]);
            }
        }
    }

    pub(super) fn member(&mut self, view: IntVar, set: &Domain, mode: Reification) {
        let term = Term::from(view);
        let (min, max) = (self.kernel.trail.min(term), self.kernel.trail.max(term));
        for (condition, truth) in demands(mode) {
            let inside =
                if truth { set.clone() } else { set.complement() }.intersection(&Domain::from(min..=max));
            if let Some((value, _)) = set.bounds().filter(|_| set.size() == 1) {
                let equals = self.equals(view, value);
                self.add(&[!condition, if truth { equals } else { !equals }]);
            } else if self.is_by_value(view) && self.is_small(view) {
                let (kept, lost): (Vec<_>, _) =
                    self.literals(view).into_iter().partition(|&(value, _)| inside.contains(value));
                self.add_options(condition, kept.into_iter().map(|(_, lit)| lit));
                for (_, lit) in lost {
                    self.add(&[!condition, !lit]);
                }
            } else {
                for &(low, high) in inside.complement().ranges() {
                    self.add(&[!condition, !term.at_least(low), !term.at_most(high)]);
                }
            }
        }
    }

    pub(super) fn linear(&mut self, views: &[(i64, IntVar)], bound: i128, equality: bool, mode: Reification) {
        if let (true, Reification::Is(true)) = (equality, mode) {
            self.sums.note_equation(views, bound);
        }
        for (condition, truth) in demands(mode) {
            if equality {
                self.equation(condition, views, bound, truth, matches!(mode, Reification::Is(true)));
            } else {
                self.inequality(condition, views, bound, truth);
            }
        }
    }

    /// `condition →` the sum is at most `bound`, or with `false` is above it.
    pub(super) fn inequality(&mut self, condition: Lit, views: &[(i64, IntVar)], bound: i128, truth: bool) {
        let sign = if truth { 1 } else { -1 };
        let terms: SmallVec<[_; 4]> =
            views.iter().map(|&(weight, view)| (sign * weight, view.into())).collect();
        self.kernel.add_inequality(condition, &terms, if truth { bound } else { -bound - 1 });
    }

    /// `condition →` the sum equals `total`, or with `false` does not.
    pub(super) fn equation(
        &mut self,
        condition: Lit,
        views: &[(i64, IntVar)],
        total: i128,
        truth: bool,
        is_required: bool,
    ) {
        if let &[first, second] = views {
            let [x, y] = [first.1, second.1];
            let values_matter = !is_required || self.is_by_value(x) || self.is_by_value(y);
            if self.is_small(x) && self.is_small(y) && values_matter {
                self.partners(condition, first, second, total, truth);
                if truth {
                    self.partners(condition, second, first, total, truth);
                }
                return;
            }
        }
        if truth {
            self.inequality(condition, views, total, true);
            return self.inequality(condition, views, total - 1, false);
        }
        let below = self.kernel.new_flag();
        let above = if condition == Lit::TRUE { !below } else { self.kernel.new_flag() };
        self.add(&[!condition, below, above]);
        self.add(&[condition, !below]);
        self.add(&[condition, !above]);
        self.inequality(below, views, total - 1, true);
        self.inequality(above, views, total, false);
    }

    /// `condition →` for each value of `x`, `y` has the value that makes up `total`, or with `false` has not.
    fn partners(
        &mut self,
        condition: Lit,
        (a, x): (i64, IntVar),
        (b, y): (i64, IntVar),
        total: i128,
        truth: bool,
    ) {
        for (value, lit) in self.literals(x) {
            let (rest, weight) = (total - i128::from(a) * i128::from(value), i128::from(b));
            let partner = if rest % weight == 0 { self.equals(y, rest / weight) } else { Lit::FALSE };
            self.add(&[!condition, !lit, if truth { partner } else { !partner }]);
        }
    }
}
