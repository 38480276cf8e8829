//! The textbook strategies' choice of the next variable, and of the order of its values.

use super::{Network, Textbook, UNASSIGNED};
use crate::run::{Observer, ValueOrder, VariableOrder, shuffle};
use crate::search::ordering::{Candidate, best, doubled_aim};

struct Unassigned<'a, O> {
    variable: usize,
    search: &'a Textbook<O>,
}

impl<O: Observer> Unassigned<'_, O> {
    fn values(&self) -> impl DoubleEndedIterator<Item = i64> {
        let (start, end) = self.search.domains[self.variable];
        self.search.lists[start..end].iter().map(|&pair| self.search.network.pairs.value(pair))
    }
}

impl<O: Observer> Candidate for Unassigned<'_, O> {
    fn size(&self) -> u64 {
        self.search.size(self.variable) as u64
    }

    fn min(&self) -> i64 {
        self.values().next().expect("no domain is empty")
    }

    fn max(&self) -> i64 {
        self.values().next_back().expect("no domain is empty")
    }

    fn ranges(&self) -> impl Iterator<Item = (i64, i64)> {
        self.values().map(|value| (value, value))
    }

    /// The relations with other unassigned variables, and the constraints on more than two.
    fn degree(&self) -> f64 {
        let network = &self.search.network;
        let open =
            network.arcs[self.variable].iter().filter(|arc| self.search.assigned[arc.other] == UNASSIGNED);
        (open.count() + network.wide_of[self.variable].len()) as f64
    }

    fn weight(&self) -> f64 {
        self.degree() + self.search.conflicts[self.variable] as f64 + 1e-6
    }
}

impl<O: Observer> Textbook<O> {
    #[inline]
    pub(super) fn choose(&self) -> Option<usize> {
        if self.orders.variable == VariableOrder::Input || self.stack.len() < self.clues {
            return self.order.get(self.stack.len()).copied();
        }
        let open = (0..self.assigned.len()).filter(|&variable| self.assigned[variable] == UNASSIGNED);
        let open = open.map(|variable| Unassigned { variable, search: self });
        best(self.orders.variable, &self.orders.ties, open).map(|best| best.variable)
    }

    /// A run of `lists` with the variable's pairs in the order in which to try them. This counts no checks.
    #[inline]
    pub(super) fn order_values(&mut self, network: &Network, variable: usize) -> (usize, usize) {
        let (start, end) = self.domains[variable];
        if matches!(self.orders.value, ValueOrder::Auto | ValueOrder::Min | ValueOrder::LowerHalf) {
            return (start, end);
        }
        let mut pairs = self.lists[start..end].to_vec();
        match self.orders.value {
            ValueOrder::Random => shuffle(&mut pairs, &mut self.random),
            ValueOrder::LeastConstraining => pairs.sort_by_cached_key(|&pair| {
                let open = network.arcs[variable].iter().filter(|arc| self.assigned[arc.other] == UNASSIGNED);
                let ruled_out = |arc: &super::network::Arc| {
                    let (start, end) = self.domains[arc.other];
                    self.lists[start..end].iter().filter(|&&other| !network.allows(arc, pair, other)).count()
                };
                open.map(ruled_out).sum::<usize>()
            }),
            order => {
                let aim = doubled_aim(order, &Unassigned { variable, search: self });
                pairs.sort_by_key(|&pair| aim.abs_diff(2 * network.pairs.value(pair)));
            }
        }
        self.lists.extend(pairs);
        (self.lists.len() - (end - start), self.lists.len())
    }
}
