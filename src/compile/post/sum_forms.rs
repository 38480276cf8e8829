//! Sums as the learning search takes them.

use super::{Poster, Reification};
use crate::domain::{Domain, IntVar, MAX_VALUE, saturate};
use crate::propagation::{Form, Strength};

/// An equation with more combinations of values than this is learned from by its bounds alone.
const MAX_SUPPORTS: u64 = 1 << 12;

impl Poster<'_> {
    /// Hands a sum to the learning search, if there is one and the weights are not huge.
    pub(super) fn state_linear(
        &mut self,
        terms: &[(i128, IntVar)],
        bound: i128,
        equality: bool,
        mode: Reification,
    ) -> bool {
        if !self.builder.is_learning() || terms.iter().any(|term| term.0.abs() > MAX_VALUE.into()) {
            return false;
        }
        if let (&[(1, x), (-1, y)] | &[(-1, y), (1, x)], false, Reification::Is(true)) =
            (terms, equality, mode)
        {
            self.orders.extend(self.shifted(y, bound).map(|y| (x, y)));
        }
        if equality
            && matches!(mode, Reification::Is(true))
            && self.builder.strength() == Some(Strength::Domain)
        {
            self.state_supports(terms, bound);
        }
        let terms = terms.iter().map(|&(weight, view)| (weight as i64, view)).collect();
        self.builder.state(0, || Form::Linear { terms, bound, equality, mode })
    }

    /// States a small equation over three variables as a table too, which is domain consistent.
    fn state_supports(&mut self, terms: &[(i128, IntVar)], bound: i128) {
        let store = self.builder.store();
        let Ok(mut terms) = <[_; 3]>::try_from(terms) else { return };
        terms.sort_by_key(|term| store.size(term.1));
        let [(a, x), (b, y), (c, z)] = terms;
        if store.size(x).saturating_mul(store.size(y)) > MAX_SUPPORTS {
            return;
        }
        let mut cells = Vec::new();
        for (first, second) in
            store.values(x).flat_map(|first| store.values(y).map(move |second| (first, second)))
        {
            let rest = bound - a * i128::from(first) - b * i128::from(second);
            if rest % c == 0 && store.contains(z, saturate(rest / c)) {
                cells.extend([first, second, saturate(rest / c)]);
            }
        }
        let totals: Domain = cells.iter().copied().skip(2).step_by(3).collect();
        self.builder.restrict(|store| store.intersect(z, &totals));
        self.builder.state(4 * cells.len() as u64, || Form::Table {
            variables: vec![x, y, z],
            cells,
            allowed: true,
        });
    }
}
