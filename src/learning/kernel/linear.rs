//! `condition → Σ weight × side ≤ bound`, with positive weights.
//!
//! Bounds consistent. The slack is kept up to date, so a long sum costs nothing until it is tight. A sum of two
//! sides, as in a precedence, is an edge that is followed at once. Reasons are lifted: they use up the slack.

use super::{Lit, Reason, Row, Side, Term, Trail};
use crate::propagation::{Agenda, Conflict};

#[derive(Clone, Copy)]
pub(super) struct Summand {
    pub weight: i64,
    pub side: Side,
    /// How much it could vary when it was added.
    reach: i128,
}

#[derive(Clone)]
pub(super) struct Inequality {
    pub condition: Lit,
    /// Those that can vary most come first.
    pub summands: Box<[Summand]>,
    pub bound: i128,
    is_edge: bool,
}

#[derive(Clone, Copy)]
struct Slack {
    now: i128,
    /// With at least this much, nothing follows.
    ample: i128,
}

/// `condition → this side + other ≤ bound`.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub condition: Lit,
    pub other: Side,
    pub bound: i64,
    id: u32,
}

/// What is to be told when a side rises.
#[derive(Clone, Default)]
pub(super) struct Listeners {
    pub edges: Vec<Edge>,
    /// Each longer inequality, with the side's weight in it.
    pub sums: Vec<(u32, i64)>,
    pub hulls: Vec<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Inequalities {
    pub all: Vec<Inequality>,
    slacks: Vec<Slack>,
    pub agenda: Agenda,
}

/// `amount / weight` for an amount that is not negative. Division is much faster in 64 bits.
#[inline]
fn divide(amount: i128, weight: i64) -> i128 {
    match i64::try_from(amount) {
        _ if weight == 1 => amount,
        Ok(amount) => (amount / weight).into(),
        Err(_) => amount / i128::from(weight),
    }
}

#[inline(always)]
fn times(weight: i64, value: i64) -> i128 {
    i128::from(weight) * i128::from(value)
}

impl Edge {
    /// Whether it could still be broken, seen from its own side.
    pub(super) fn can_matter(&self, side: Side, trail: &Trail) -> bool {
        !trail.is_false(self.condition) && trail.upper(self.other) > self.bound - trail.upper(side)
    }

    /// Passes on that this edge's own side is at least `lower`.
    #[inline(always)]
    pub(super) fn follow(&self, lower: i64, trail: &mut Trail) -> Result<(), Conflict> {
        let most = self.bound - lower;
        if trail.upper(self.other) <= most {
            Ok(())
        } else if trail.lower(self.other) > most {
            trail.set(!self.condition, Reason::Overrun(self.id))
        } else if trail.is_true(self.condition) {
            trail.raise(Lit::new(self.other ^ 1, -most), Reason::Inequality(self.id))
        } else {
            Ok(())
        }
    }
}

impl Inequalities {
    /// Adds an inequality over different variables, at the root. The entries from `head` on are yet to be passed on.
    pub fn add(
        &mut self,
        condition: Lit,
        (terms, bound): (&[(i64, Side)], i128),
        (trail, head): (&Trail, u32),
        listeners: &mut [Option<Box<Listeners>>],
    ) -> u32 {
        let id = self.all.len() as u32;
        let summand = |&(weight, side): &(i64, Side)| {
            let reach = times(weight, trail.upper(side) - trail.before(side, head).0);
            Summand { weight, side, reach }
        };
        let mut summands: Box<[Summand]> = terms.iter().map(summand).collect();
        summands.sort_by_key(|summand| -summand.reach);
        let is_edge = matches!(terms, [(1, _), (1, _)]) && bound.abs() < 1 << 62;
        let mut now = bound;
        for (position, &(weight, side)) in terms.iter().enumerate() {
            now -= times(weight, trail.before(side, head).0);
            let listeners = listeners[side as usize].get_or_insert_default();
            if is_edge {
                let other = terms[1 - position].1;
                listeners.edges.push(Edge { condition, other, bound: bound as i64, id });
            } else {
                listeners.sums.push((id, weight));
            }
        }
        self.slacks.push(Slack { now, ample: summands[0].reach });
        self.all.push(Inequality { condition, summands, bound, is_edge });
        self.agenda.add_member();
        id
    }

    #[inline(always)]
    pub fn rise(&mut self, sums: &[(u32, i64)], amount: i64) {
        for &(id, weight) in sums {
            let slack = &mut self.slacks[id as usize];
            slack.now -= times(weight, amount);
            if slack.now < slack.ample {
                self.agenda.push(id);
            }
        }
    }

    #[inline(always)]
    pub fn undo_rise(&mut self, sums: &[(u32, i64)], amount: i64) {
        for &(id, weight) in sums {
            self.slacks[id as usize].now += times(weight, amount);
        }
    }

    /// Acts on a condition that has become true: at once for an edge, and otherwise when the slack is up to date.
    #[inline]
    pub fn enforce(&mut self, id: u32, trail: &mut Trail) -> Result<(), Conflict> {
        let inequality = &self.all[id as usize];
        if !inequality.is_edge {
            self.agenda.push(id);
            return Ok(());
        }
        let (first, second) = (inequality.summands[0].side, inequality.summands[1].side);
        let edge =
            |other| Edge { condition: inequality.condition, other, bound: inequality.bound as i64, id };
        edge(second).follow(trail.lower(first), trail)?;
        edge(first).follow(trail.lower(second), trail)
    }

    /// Every entry of the trail must have been passed on.
    #[inline]
    pub fn propagate(&mut self, id: u32, trail: &mut Trail, ticks: &mut u64) -> Result<(), Conflict> {
        let (inequality, slack) = (&self.all[id as usize], self.slacks[id as usize].now);
        if inequality.is_edge {
            return self.enforce(id, trail);
        }
        if slack < 0 {
            return trail.set(!inequality.condition, Reason::Overrun(id));
        }
        if !trail.is_true(inequality.condition) {
            return Ok(());
        }
        inequality.bound_terms(slack, Reason::Inequality(id), trail, ticks)
    }
}

impl Inequality {
    /// One that has no condition, and no listeners. Its terms have no offsets.
    pub fn lemma(row: &Row, trail: &Trail) -> Self {
        let summand = |&(weight, Term { side, .. }): &(i64, Term)| Summand {
            weight,
            side,
            reach: times(weight, -trail.root_lower(side ^ 1) - trail.root_lower(side)),
        };
        let mut summands: Box<[Summand]> = row.terms.iter().map(summand).collect();
        summands.sort_unstable_by_key(|summand| (-summand.reach, summand.side));
        Self { condition: Lit::TRUE, summands, bound: row.bound, is_edge: false }
    }

    /// Its sum and bound, without the condition.
    pub fn row(&self) -> Row {
        let term = |summand: &Summand| (summand.weight, Term { side: summand.side, offset: 0 });
        Row { terms: self.summands.iter().map(term).collect(), bound: self.bound }
    }

    /// Keeps each term from using more than the slack.
    #[inline]
    pub fn bound_terms(
        &self,
        slack: i128,
        reason: Reason,
        trail: &mut Trail,
        ticks: &mut u64,
    ) -> Result<(), Conflict> {
        for &Summand { weight, side, .. } in self.summands.iter().take_while(|term| term.reach > slack) {
            *ticks += 1;
            let lower = trail.lower(side);
            if times(weight, trail.upper(side) - lower) > slack {
                let most = lower + divide(slack, weight) as i64;
                trail.raise(Lit::new(side ^ 1, -most), reason)?;
            }
        }
        Ok(())
    }

    /// Adds bounds from before the entry at `end` that rule the sum out, together with the opposite of `bounded`.
    pub fn explain(&self, bounded: Option<Lit>, trail: &Trail, end: u32, because: &mut Vec<Lit>) {
        let Inequality { condition, summands, bound, .. } = self;
        let opposite = bounded.map(|lit| !lit);
        let (start, mut excess) = (because.len(), -bound - 1);
        for &Summand { weight, side, .. } in summands {
            let supposed = opposite.filter(|lit| lit.side == side);
            let lit = supposed.unwrap_or_else(|| Lit::new(side, trail.before(side, end).0));
            excess += times(weight, lit.bound);
            because.push(if supposed.is_some() { Lit::TRUE } else { lit });
        }
        debug_assert!(excess >= 0);
        // The excess first pays for dropping whole terms, the least weighty first, and then for weakening the rest.
        for (lit, summand) in because[start..].iter_mut().zip(summands).rev() {
            let gain = times(summand.weight, lit.bound - trail.root_lower(lit.side)).max(0);
            if gain <= excess {
                (*lit, excess) = (Lit::TRUE, excess - gain);
            }
        }
        let mut kept = start;
        for (place, summand) in (start..).zip(summands) {
            let mut lit = because[place];
            if lit != Lit::TRUE {
                if excess >= summand.weight.into() {
                    let weakening = divide(excess, summand.weight) as i64;
                    lit.bound -= weakening;
                    excess -= times(summand.weight, weakening);
                }
                because[kept] = lit;
                kept += 1;
            }
        }
        because.truncate(kept);
        if bounded.is_some() {
            because.push(*condition);
        }
    }
}
