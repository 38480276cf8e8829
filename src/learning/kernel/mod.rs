//! Bounds, clauses and inequalities, propagated to a fixpoint with a reason for every step.

mod analysis;
mod bridge;
mod buckets;
mod clauses;
mod creep;
mod hull;
mod lemmas;
mod linear;
mod literal;
mod posting;
mod rows;
mod trail;
mod values;

use std::collections::VecDeque;

pub(super) use analysis::Analysis;
use bridge::{Bridge, History};
pub(super) use buckets::Buckets;
use clauses::{Action, Clauses};
use hull::Hull;
use linear::{Edge, Inequalities, Inequality, Listeners};
pub(super) use literal::{Lit, Side, Term};
pub(super) use rows::Row;
use rustc_hash::FxHashMap;
pub(super) use trail::{Entry, Reason, Trail};
pub(super) use values::Values;

use crate::domain::{Domain, IntVar};
use crate::propagation::{Agenda, Conflict, Space};
use crate::run::{Decision, Meter, Stop};

/// About as many ticks, each a look at a watch or a term, take the time of one of the meter's steps.
const TICKS_PER_STEP: u64 = 6;
/// A side is tested for creeping when it has risen this often at one level, and at each doubling.
const CREEP_STREAK: u32 = 8;
/// Beyond these, what is left of creeping bounds, or of holes in wide domains, would fill the memory.
const MAX_ENTRIES: usize = 1 << 22;
const MAX_LATE_VARIABLES: usize = 1 << 20;
/// A search for lags looks at about this many edges.
const MAX_LAG_LOOKS: usize = 1 << 14;

#[derive(Clone, Default)]
pub(super) struct Kernel {
    pub trail: Trail,
    /// Those of the constant and of the store's variables.
    pub values: Vec<Values>,
    /// Whether there is no solution, whatever is decided.
    pub is_refuted: bool,
    pub conflicts: u64,
    /// The variables from before the search, which every clone shares.
    pub shared_variables: usize,
    /// Whether some constraint speaks of each variable's bounds.
    is_bounded: Vec<bool>,
    clauses: Clauses,
    groups: Vec<Box<[Lit]>>,
    /// Groups of three, which are binary clauses here. As rows, those would let each be a half.
    triples: Vec<[Lit; 3]>,
    inequalities: Inequalities,
    /// Each with the level at which it was applied.
    lemmas: Vec<(Inequality, u32)>,
    hulls: Vec<Hull>,
    hull_agenda: Agenda,
    listeners: Vec<Option<Box<Listeners>>>,
    bridge: Bridge,
    /// The entries before this one have been passed on.
    head: usize,
    /// The literals behind the latest conflict that has no constraint of its own, such as a creeping cycle.
    culprits: Vec<Lit>,
    /// Work that the meter has not been told of.
    pub ticks: u64,
    /// Work that it has.
    pub steps: u64,
    /// The bounds that the root has gained since the last simplification, and the step from which another is affordable.
    root_gains: usize,
    next_simplification: u64,
}

impl Kernel {
    /// Takes over a space's variables, and runs its propagators, which read `scopes`.
    pub fn new(space: Space, scopes: Vec<Vec<IntVar>>) -> Self {
        let domains = (0..space.store.variable_count()).map(|index| space.store.domain(IntVar::at(index)));
        let domains: Vec<Domain> = [Domain::from([0])].into_iter().chain(domains).collect();
        let mut kernel =
            Self { shared_variables: usize::MAX, bridge: Bridge::new(space, scopes), ..Self::default() };
        for (variable, domain) in domains.into_iter().enumerate() {
            let (min, max) = domain.bounds().expect("no domain is empty");
            kernel.new_variable(min, max);
            kernel.is_bounded[variable] = kernel.bridge.reads(variable);
            let is_ordered = variable == 0;
            kernel.values.push(Values { domain, ranges: Vec::new(), is_ordered, is_listed: false });
        }
        kernel
    }

    /// Marks the end of the model's own variables and clauses.
    pub fn seal(&mut self) {
        self.shared_variables = self.trail.variables();
        self.clauses.seal();
        self.steps = 0;
    }

    /// Begins a level. Propagation must be at its fixpoint.
    pub fn open_level(&mut self) {
        self.trail.open_level();
        self.bridge.open_level();
    }

    /// Begins a level with an open literal.
    pub fn decide(&mut self, lit: Lit) {
        self.open_level();
        self.trail.raise(lit, Reason::Chosen).expect("a decision is open");
    }

    pub fn backtrack(&mut self, level: u32) {
        if level >= self.trail.level() {
            return;
        }
        let end = self.trail.end_of(level);
        for entry in &self.trail.entries[end..self.head.max(end)] {
            if let Some(listeners) = &self.listeners[entry.side as usize] {
                self.inequalities.undo_rise(&listeners.sums, entry.new - entry.old);
            }
        }
        self.trail.backtrack(level);
        self.head = end;
        self.lemmas.truncate(self.lemmas.partition_point(|lemma| lemma.1 <= level));
        self.inequalities.agenda.clear();
        self.hull_agenda.clear();
        self.bridge.backtrack(level, end);
    }

    pub fn report_work(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let steps = self.ticks / TICKS_PER_STEP;
        self.ticks %= TICKS_PER_STEP;
        self.steps += steps;
        meter.work(steps)
    }

    /// Reaches the fixpoint, or a conflict, which gives `false`.
    pub fn propagate(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        while !self.is_refuted {
            let progress = self.propagate_some();
            self.is_refuted = progress.is_err() && self.trail.level() == 0;
            self.report_work(meter)?;
            match progress {
                Ok(true) => {}
                Ok(false) if self.trail.level() > 0 => return Ok(true),
                Ok(false) => {
                    self.root_gains += self.trail.entries.len();
                    self.trail.forget_root();
                    self.bridge.forget_root();
                    self.lemmas.clear();
                    self.head = 0;
                    return Ok(true);
                }
                Err(Conflict) => break,
            }
            if self.trail.entries.len() > MAX_ENTRIES + 8 * self.trail.variables()
                || self.trail.variables().saturating_sub(self.shared_variables) > MAX_LATE_VARIABLES
            {
                return Err(Stop::TooLarge);
            }
        }
        Ok(false)
    }

    /// Works for a short while, cheapest things first, and tells whether there is more to do.
    fn propagate_some(&mut self) -> Result<bool, Conflict> {
        let pause = self.ticks + 4096;
        while self.ticks < pause {
            self.ticks += 3;
            if let Some(&entry) = self.trail.entries.get(self.head) {
                self.pass_on(entry)?;
            } else if let Some(id) = self.inequalities.agenda.pop() {
                self.inequalities.propagate(id, &mut self.trail, &mut self.ticks)?;
            } else if let Some(id) = self.hull_agenda.pop() {
                self.hulls[id as usize].propagate(id, &mut self.trail, &mut self.ticks)?;
            } else if !self.cross_bridge()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn pass_on(&mut self, entry: Entry) -> Result<(), Conflict> {
        let Entry { side, old, new, streak, .. } = entry;
        self.head += 1;
        if let Some(listeners) = &self.listeners[side as usize] {
            self.ticks += (listeners.sums.len() + listeners.hulls.len()) as u64;
            self.inequalities.rise(&listeners.sums, new - old);
            for &id in &listeners.hulls {
                self.hull_agenda.push(id);
            }
        }
        for bucket in self.clauses.sides[side as usize].between(old, new).into_iter().flatten() {
            let triggers = &self.clauses.buckets[bucket].triggers;
            self.ticks += 1 + triggers.len() as u64;
            for &(bound, action) in triggers.iter().filter(|trigger| old < trigger.0 && trigger.0 <= new) {
                let cause = Lit::new(side, bound);
                match action {
                    Action::Imply(lit) => self.trail.set(lit, Reason::Implied(cause))?,
                    Action::Enforce(id) => self.inequalities.enforce(id, &mut self.trail)?,
                    Action::Exclude(group) => {
                        let group = &self.groups[group as usize];
                        self.ticks += group.len() as u64;
                        for &lit in group.iter().filter(|&&lit| lit != cause) {
                            self.trail.set(!lit, Reason::Implied(cause))?;
                        }
                    }
                }
            }
            self.clauses.propagate(bucket, Lit::new(side, new), old, &mut self.trail, &mut self.ticks)?;
        }
        // If the side has risen again, the later entry follows the edges.
        if let Some(listeners) =
            self.listeners[side as usize].as_ref().filter(|_| self.trail.lower(side) == new)
        {
            self.ticks += listeners.edges.len() as u64;
            for edge in &listeners.edges {
                edge.follow(new, &mut self.trail)?;
            }
        }
        if streak >= CREEP_STREAK && streak.is_power_of_two() {
            let place = self.head as u32 - 1;
            if creep::refute(&self.inequalities, &self.trail, place, &mut self.culprits, &mut self.ticks) {
                return self.trail.raise(Lit::FALSE, Reason::Culprits);
            }
        }
        Ok(())
    }

    /// Adds literals, true before the entry at `end`, that imply `lit`. It is an error, with a sound explanation all
    /// the same, if a propagator blamed something that did not hold.
    #[inline]
    pub fn explain(
        &self,
        lit: Lit,
        reason: Reason,
        end: u32,
        because: &mut Vec<Lit>,
    ) -> Result<(), Decision> {
        let trail = &self.trail;
        match reason {
            Reason::Chosen => {}
            Reason::Implied(cause) => because.push(cause),
            Reason::Clause(clause) => {
                because.extend(self.clauses.literals(clause)[1..].iter().map(|&lit| !lit))
            }
            Reason::Inequality(id) => {
                self.inequalities.all[id as usize].explain(Some(lit), trail, end, because)
            }
            Reason::Overrun(id) => self.inequalities.all[id as usize].explain(None, trail, end, because),
            Reason::Lemma(id) => {
                self.lemmas[id as usize].0.explain((lit != Lit::FALSE).then_some(lit), trail, end, because)
            }
            Reason::Hull(id) => self.hulls[id as usize].explain(lit, trail, end, because),
            Reason::Culprits => because.extend_from_slice(&self.culprits),
            Reason::Propagator(index) => {
                let past = History { trail, values: &self.values, end };
                return self.bridge.explain(index, lit, past, because);
            }
        }
        Ok(())
    }

    /// How many terms the sum behind a reason has, if there is one.
    #[inline]
    fn summands(&self, reason: Reason) -> usize {
        match reason {
            Reason::Inequality(id) | Reason::Overrun(id) => self.inequalities.all[id as usize].summands.len(),
            Reason::Lemma(id) => self.lemmas[id as usize].0.summands.len(),
            _ => 0,
        }
    }

    /// Adds true literals that cannot all hold, just after a conflict.
    pub fn explain_conflict(&self, because: &mut Vec<Lit>) -> Result<(), Decision> {
        let (lit, reason) = self.trail.refused;
        because.push(!lit);
        self.explain(lit, reason, self.trail.entries.len() as u32, because)
    }

    /// Whether a variable is like a start time: its order among others is a choice, or a propagator's concern.
    pub fn is_timed(&self, variable: usize) -> bool {
        let is_choice = |edge: &Edge| !self.trail.holds_at_root(edge.condition);
        self.values.get(variable).is_some_and(|values| !values.is_listed)
            && (self.bridge.reads(variable)
                || self.edges(Term::of_variable(variable).side).iter().any(is_choice))
    }

    /// The sums of two sides that have this one, each under its condition.
    pub fn edges(&self, side: Side) -> &[Edge] {
        self.listeners[side as usize].as_ref().map_or(&[], |listeners| &listeners.edges)
    }

    /// By how much other sides exceed this one at least, along some chain of edges that hold at the root.
    pub fn lags(&mut self, side: Side) -> FxHashMap<Side, i128> {
        let (mut lags, mut queue) = (FxHashMap::from_iter([(side, 0)]), VecDeque::from([side]));
        let mut looks = 0;
        while let Some(from) = queue.pop_front().filter(|_| looks < MAX_LAG_LOOKS) {
            looks += self.edges(from).len();
            for edge in self.edges(from).iter().filter(|edge| self.trail.holds_at_root(edge.condition)) {
                let (to, lag) = (edge.other ^ 1, lags[&from] - i128::from(edge.bound));
                if lags.get(&to).is_none_or(|&known| known < lag) {
                    lags.insert(to, lag);
                    queue.push_back(to);
                }
            }
        }
        self.ticks += looks as u64;
        lags
    }

    /// Makes a conflict of some true literals that no solution has together.
    pub fn refute(&mut self, culprits: Vec<Lit>) {
        (self.culprits, self.trail.refused) = (culprits, (Lit::FALSE, Reason::Culprits));
    }

    /// Drops what the root has decided, if that is worth the time. The root must be the only level, and propagated.
    pub fn simplify(&mut self) {
        if self.root_gains * 64 < self.trail.variables() || self.steps < self.next_simplification {
            return;
        }
        let trail = &self.trail;
        self.clauses = self.clauses.simplified(trail);
        for group in &mut self.groups {
            *group = group.iter().copied().filter(|&lit| trail.is_open(lit)).collect();
        }
        for (side, listeners) in (0..).zip(&mut self.listeners) {
            if let Some(listeners) = listeners {
                listeners.edges.retain(|edge| edge.can_matter(side, trail));
            }
        }
        self.ticks += self.clauses.size();
        (self.root_gains, self.next_simplification) =
            (0, self.steps + 16 * self.clauses.size() / TICKS_PER_STEP);
    }

    pub fn size(&self) -> u64 {
        let summands = self.inequalities.all.iter().map(|inequality| 4 + inequality.summands.len());
        self.clauses.size() / 8 + (4 * self.trail.variables() + summands.sum::<usize>()) as u64
    }

    pub fn needs_reduction(&self) -> bool {
        self.clauses.is_full()
    }

    /// Deletes the less useful learned clauses. The root must be the only level, and propagated.
    pub fn reduce(&mut self) {
        self.ticks += 2 * self.clauses.buckets.len() as u64;
        self.clauses.reduce(self.conflicts, &self.trail);
    }
}
