//! What the textbook strategies do after an assignment: check it against the past, or filter the future.

use super::network::{Arc, Arcs, Wide};
use super::{Frame, Lookahead, Network, Textbook, UNASSIGNED};
use crate::domain::Domain;
use crate::run::{Cause, Meter, Observer, Origin, Stop, VariableOrder};

impl Network {
    /// Why none of the own `pairs` goes with the other variable's pair `b`, as said of `affected`.
    fn cause(&self, arc: &Arc, pairs: &[usize], b: usize, affected: usize) -> Cause {
        let other = if affected == arc.other { self.pairs.variable(pairs[0]) } else { arc.other };
        let mut origins =
            pairs.iter().map(|&a| self.objection(arc, a, b).map_or(Origin::Unknown, |part| part.origin));
        let first = origins.next().unwrap_or_default();
        let origin = if origins.all(|origin| origin == first) { first } else { first.shared() };
        Cause { origin, other: Some(other) }
    }
}

impl<O: Observer> Textbook<O> {
    /// Checks an assignment against the earlier ones, oldest first.
    #[inline]
    pub(super) fn check_past(&mut self, network: &Network, arcs: &Arcs, variable: usize) -> bool {
        let pair = self.assigned[variable];
        let objects = |arc: &&Arc| {
            self.checks += 1;
            !network.allows(arc, pair, self.assigned[arc.other])
        };
        let objection = if self.orders.variable == VariableOrder::Input {
            arcs[variable].iter().take_while(|arc| self.assigned[arc.other] != UNASSIGNED).find(objects)
        } else {
            let arcs = &network.arcs[variable];
            let arc_to = |frame: &Frame| {
                arcs.binary_search_by_key(&frame.variable, |arc| arc.other).ok().map(|index| &arcs[index])
            };
            self.stack.iter().filter_map(arc_to).find(objects)
        };
        if let Some(arc) = objection {
            if let Some(culprits) = &mut self.culprits {
                culprits.blame(arc.other);
            }
            if O::ACTIVE {
                self.observer.fail(network.cause(arc, &[pair], self.assigned[arc.other], variable), None);
            }
            return false;
        }
        let broken = network.wide_of[variable].iter().map(|&index| &network.wide[index]).find(|wide| {
            let complete = wide.scope.iter().all(|&other| self.assigned[other] != UNASSIGNED);
            self.checks += u64::from(complete);
            complete && !wide.part.constraint.holds(&|other| self.values[other])
        });
        if let Some(Wide { part, scope }) = broken {
            if let Some(culprits) = &mut self.culprits {
                culprits.blame_all(scope);
            }
            self.observer.fail(Cause::of(part.origin), None);
        }
        broken.is_none()
    }

    /// Filters the unassigned variables after an assignment. `false` is a wipe-out.
    pub(super) fn look_ahead(
        &mut self,
        network: &Network,
        arcs: &Arcs,
        variable: usize,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        self.queue.clear();
        self.announce_arcs(variable);
        if !self.revise_from(network, arcs, variable, meter)? {
            return Ok(false);
        }
        for wide in network.wide_of[variable].iter().map(|&index| &network.wide[index]) {
            let mut open = wide.scope.iter().filter(|&&other| self.assigned[other] == UNASSIGNED);
            let (Some(&last), None) = (open.next(), open.next()) else { continue };
            self.tell_checks();
            self.observer.revise(last, Cause::of(wide.part.origin));
            let keep = |search: &mut Self, pair| {
                search.checks += 1;
                search.values[last] = network.pairs.value(pair);
                meter.work(wide.scope.len() as u64 / 8)?;
                Ok(wide.part.constraint.holds(&|other| search.values[other]))
            };
            let culprits = wide.scope.iter().copied().filter(|&other| other != last);
            if !self.filter(network, last, culprits, keep, |_, _| Cause::of(wide.part.origin))? {
                return Ok(false);
            }
        }
        self.revise_queued(network, arcs, meter)
    }

    /// Makes the root arc consistent, if that is the strategy. `false` is a wipe-out.
    pub(super) fn settle_root(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        if self.lookahead != Lookahead::Arc {
            return Ok(true);
        }
        self.queue.clear();
        for variable in 0..self.domains.len() {
            self.queue.push(variable as u32);
            self.announce_arcs(variable);
        }
        let settled = self.revise_queued(&self.network.clone(), &self.arcs.clone(), meter);
        self.tell_checks();
        settled
    }

    /// A variable in the queue stands for the arcs that revise its open neighbours against it.
    #[inline(always)]
    fn announce_arcs(&mut self, source: usize) {
        if O::ACTIVE && self.lookahead == Lookahead::Arc {
            for arc in self.arcs[source].iter().filter(|arc| self.assigned[arc.other] == UNASSIGNED) {
                self.observer.enqueue(arc.other, source);
            }
        }
    }

    fn revise_queued(&mut self, network: &Network, arcs: &Arcs, meter: &mut Meter) -> Result<bool, Stop> {
        while let Some(changed) = self.queue.pop() {
            if !self.revise_from(network, arcs, changed as usize, meter)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Removes from each unassigned neighbour the values that have no support in `source`.
    fn revise_from(
        &mut self,
        network: &Network,
        arcs: &Arcs,
        source: usize,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let (start, end) = self.domains[source];
        for arc in &arcs[source] {
            if self.assigned[arc.other] != UNASSIGNED {
                continue;
            }
            self.tell_checks();
            self.observer.revise(arc.other, Cause { origin: Origin::Unknown, other: Some(source) });
            let has_support = |search: &mut Self, pair| {
                let support = search.lists[start..end].iter().position(|&own| network.allows(arc, own, pair));
                let checks = support.map_or(end - start, |position| position + 1) as u64;
                search.checks += checks;
                // Between two wide domains, one arc can take minutes.
                meter.work(checks / 8)?;
                Ok(support.is_some())
            };
            let cause = |lists: &[usize], pair| network.cause(arc, &lists[start..end], pair, arc.other);
            if !self.filter(network, arc.other, [source].into_iter(), has_support, cause)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Keeps the pairs of `variable` that pass `keep`, and tells whether any is left.
    #[inline(always)]
    fn filter(
        &mut self,
        network: &Network,
        variable: usize,
        culprits: impl Iterator<Item = usize>,
        mut keep: impl FnMut(&mut Self, usize) -> Result<bool, Stop>,
        cause: impl Fn(&[usize], usize) -> Cause,
    ) -> Result<bool, Stop> {
        let ((start, end), first) = (self.domains[variable], self.lists.len());
        for place in start..end {
            let pair = self.lists[place];
            if keep(self, pair)? {
                self.lists.push(pair);
            } else if O::ACTIVE {
                let others = Domain::from([network.pairs.value(pair)]).complement();
                self.observer.restrict(variable, &others, cause(&self.lists, pair));
            }
        }
        let left = self.lists.len() - first;
        if left == end - start {
            self.lists.truncate(first);
            return Ok(true);
        }
        self.trail.push((variable, (start, end)));
        self.domains[variable] = (first, self.lists.len());
        if let Some(record) = &mut self.culprits {
            for culprit in culprits {
                record.filtered(variable, culprit);
            }
            if left == 0 {
                record.blame_wipe_out(variable);
            }
        }
        if left == 0 && O::ACTIVE {
            self.observer.fail(cause(&self.lists, self.lists[end - 1]), Some(variable));
        }
        if self.lookahead == Lookahead::Arc && left > 0 && self.queue.push(variable as u32) {
            self.announce_arcs(variable);
        }
        Ok(left > 0)
    }
}
