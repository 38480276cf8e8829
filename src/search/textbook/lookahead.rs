//! What the textbook strategies do after an assignment: check it against the past, or filter the future.

use super::network::{Arc, Wide};
use super::{Frame, Lookahead, Network, Textbook, UNASSIGNED};
use crate::domain::Domain;
use crate::run::{Cause, Meter, Observer, Stop, VariableOrder};

impl Network {
    /// Why the own pair `a` and the other variable's pair `b` do not go together, as said of `affected`.
    fn cause(&self, arc: &Arc, a: usize, b: usize, affected: usize) -> Cause {
        let other = if affected == arc.other { self.pairs.variable(a) } else { arc.other };
        Cause { constraint: self.objection(arc, a, b).map(|part| part.origin), other: Some(other) }
    }
}

impl<O: Observer> Textbook<O> {
    /// Checks an assignment against the earlier ones, oldest first.
    #[inline]
    pub(super) fn check_past(&mut self, network: &Network, variable: usize) -> bool {
        let (pair, arcs) = (self.assigned[variable], &network.arcs[variable]);
        let objects = |arc: &&Arc| {
            self.checks += 1;
            !network.allows(arc, pair, self.assigned[arc.other])
        };
        let objection = if self.orders.variable == VariableOrder::Input {
            arcs.iter().take_while(|arc| arc.other < variable).find(objects)
        } else {
            let arc_to = |frame: &Frame| {
                arcs.binary_search_by_key(&frame.variable, |arc| arc.other).ok().map(|index| &arcs[index])
            };
            self.stack.iter().filter_map(arc_to).find(objects)
        };
        if let Some(arc) = objection {
            self.culprits.iter_mut().for_each(|culprits| culprits.blame(arc.other));
            if O::ACTIVE {
                self.observer.fail(network.cause(arc, pair, self.assigned[arc.other], variable), None);
            }
            return false;
        }
        let broken = network.wide_of[variable].iter().map(|&index| &network.wide[index]).find(|wide| {
            let complete = wide.scope.iter().all(|&other| self.assigned[other] != UNASSIGNED);
            self.checks += u64::from(complete);
            complete && !wide.part.constraint.holds(&|other| self.values[other])
        });
        if let Some(Wide { part, scope }) = broken {
            self.culprits
                .iter_mut()
                .for_each(|culprits| scope.iter().for_each(|&other| culprits.blame(other)));
            self.observer.fail(Cause::of(Some(part.origin)), None);
        }
        broken.is_none()
    }

    /// Filters the unassigned variables after an assignment. `false` is a wipe-out.
    pub(super) fn look_ahead(
        &mut self,
        network: &Network,
        variable: usize,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        self.queue.clear();
        if !self.revise_from(network, variable) {
            return Ok(false);
        }
        for wide in network.wide_of[variable].iter().map(|&index| &network.wide[index]) {
            let mut open = wide.scope.iter().filter(|&&other| self.assigned[other] == UNASSIGNED);
            let (Some(&last), None) = (open.next(), open.next()) else { continue };
            let keep = |search: &mut Self, pair| {
                search.checks += 1;
                search.values[last] = network.pairs.value(pair);
                wide.part.constraint.holds(&|other| search.values[other])
            };
            let culprits = wide.scope.iter().copied().filter(|&other| other != last);
            if !self.filter(network, last, culprits, keep, |_| Cause::of(Some(wide.part.origin))) {
                return Ok(false);
            }
        }
        while let Some(changed) = self.queue.pop_front() {
            meter.work(network.arcs[changed].len() as u64)?;
            if !self.revise_from(network, changed) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Removes from each unassigned neighbour the values that have no support in `source`.
    fn revise_from(&mut self, network: &Network, source: usize) -> bool {
        let (start, end) = self.domains[source];
        let first = self.lists[start];
        network.arcs[source].iter().all(|arc| {
            let keep = |search: &mut Self, pair| {
                search.lists[start..end].iter().any(|&support| {
                    search.checks += 1;
                    network.allows(arc, support, pair)
                })
            };
            self.assigned[arc.other] != UNASSIGNED
                || self.filter(network, arc.other, [source].into_iter(), keep, |pair| {
                    network.cause(arc, first, pair, arc.other)
                })
        })
    }

    /// Keeps the pairs of `variable` that pass `keep`, and tells whether any is left.
    #[inline(always)]
    fn filter(
        &mut self,
        network: &Network,
        variable: usize,
        culprits: impl Iterator<Item = usize>,
        mut keep: impl FnMut(&mut Self, usize) -> bool,
        cause: impl Fn(usize) -> Cause,
    ) -> bool {
        let ((start, end), first) = (self.domains[variable], self.lists.len());
        for place in start..end {
            let pair = self.lists[place];
            if keep(self, pair) {
                self.lists.push(pair);
            } else if O::ACTIVE {
                self.observer.restrict(
                    variable,
                    &Domain::from([network.pairs.value(pair)]).complement(),
                    cause(pair),
                );
            }
        }
        let left = self.lists.len() - first;
        if left == end - start {
            self.lists.truncate(first);
            return true;
        }
        self.trail.push((variable, (start, end)));
        self.domains[variable] = (first, self.lists.len());
        if let Some(record) = &mut self.culprits {
            culprits.for_each(|culprit| record.filtered(variable, culprit));
            if left == 0 {
                record.blame_wipe_out(variable);
            }
        }
        if left == 0 && O::ACTIVE {
            self.observer.fail(cause(self.lists[end - 1]), Some(variable));
        }
        if self.lookahead == Lookahead::Arc && !self.queue.contains(&variable) {
            self.queue.push_back(variable);
        }
        left > 0
    }
}
