//! Proves many puzzles of one model unique at once, where every rule is an all-different.
//!
//! A register holds one variable's domain in 8, 16 or 32 states, which may belong to any of the puzzles. All take a
//! round of naked and hidden singles together, with no branch on a domain. A state that fails gives its place to the
//! next on a stack, and one that has settled is split in two.

#[cfg(test)]
mod tests;

use super::Simd;
use super::domains::Domains;
use super::simd::{Vector, Vectorised};
use crate::domain::{Domain, IntVar, low_bits, ones};
use crate::model::Model;
use crate::run::{Atom, Decision, Meter};

/// A byte then names a variable, and needs no check against the length of a state.
const MAX_VARIABLES: usize = 256;
const MAX_SPAN: i64 = u16::BITS as i64;
/// A puzzle with a larger tree is better served by a search that learns.
const MAX_SPLITS: u64 = 4096;
/// States are padded to whole registers of any width.
const WIDEST: usize = 32;

/// The variables of one all-different.
struct Unit {
    members: Box<[u8]>,
    /// The values that some member must take: all, if there is none to spare.
    needed: u16,
}

/// Each variable's domain in the states that have a place. No register lies across two cache lines.
#[repr(align(64))]
struct Columns<V: Vector>([V::Column; MAX_VARIABLES]);

pub(crate) struct Lockstep {
    units: Vec<Unit>,
    /// The value that the lowest bit of a domain stands for.
    base: i64,
    root: Vec<u16>,
    /// For each variable a padded state, with all bits set for those that it must differ from.
    peers: Vec<Box<[u16]>>,
}

/// The only solution of a puzzle, and how many times its proof split a state.
pub(crate) struct Proof {
    pub values: Box<[i64]>,
    pub splits: u64,
}

impl Lockstep {
    /// `None` unless the model is small and has only all-differents of distinct, unshifted variables.
    pub fn of(model: &Model) -> Option<Self> {
        let count = model.variables.len();
        if count > MAX_VARIABLES {
            return None;
        }
        let bounds: Vec<_> = model.variables.domains().map(Domain::bounds).collect::<Option<_>>()?;
        let base = bounds.iter().map(|bounds| bounds.0).min()?;
        if bounds.iter().any(|bounds| bounds.1 - base >= MAX_SPAN) {
            return None;
        }
        let bits = |domain: &Domain| domain.values().map(|value| 1 << (value - base)).sum();
        let root: Vec<u16> = model.variables.domains().map(bits).collect();
        let mut units = Vec::new();
        let mut peers = vec![Box::from(vec![0; count.next_multiple_of(WIDEST)]); count];
        for constraint in model.constraints.iter() {
            let views = constraint.as_distinct_views()?;
            if constraint.scope().len() < views.len() || views.iter().any(|view| view.offset != 0) {
                return None;
            }
            for view in views.iter() {
                let row: &mut Box<[u16]> = &mut peers[view.index()];
                views.iter().filter(|&other| other != view).for_each(|other| row[other.index()] = u16::MAX);
            }
            let values = views.iter().fold(0, |values, view| values | root[view.index()]);
            let needed = if values.count_ones() as usize == views.len() { values } else { 0 };
            units.push(Unit { members: views.iter().map(|view| view.index() as u8).collect(), needed });
        }
        Some(Self { units, base, root, peers })
    }

    /// A proof for each set of givens that has, with the `shared` ones, one solution and a small tree. After a stop there is none.
    pub fn prove(
        &self,
        shared: &[Decision],
        puzzles: &[&[(IntVar, i64)]],
        simd: Simd,
        meter: &mut Meter,
    ) -> Vec<Option<Proof>> {
        let only = |value: i64| match value.saturating_sub(self.base) {
            bit @ 0..MAX_SPAN => 1 << bit,
            _ => 0,
        };
        let mut root = self.root.clone();
        for given in shared {
            root[given.index()] &= match given.atom {
                Atom::Equal => only(given.value),
                _ => (self.base..self.base + MAX_SPAN).filter(|&value| given.allows(value)).map(only).sum(),
            };
        }
        let (mut states, owners) = (root.repeat(puzzles.len()), (0..puzzles.len()).collect());
        for (state, givens) in states.chunks_exact_mut(root.len()).zip(puzzles) {
            givens.iter().for_each(|&(variable, value)| state[variable.index()] &= only(value));
        }
        let mut tallies = vec![Tally::default(); puzzles.len()];
        let run = Run { rules: self, states, owners, tallies: &mut tallies, meter };
        let is_finished = simd.run(run) == Some(true);
        let proof = |tally: Tally| {
            (is_finished && tally.solutions == 1 && tally.is_wanted())
                .then_some(Proof { values: tally.values, splits: tally.splits })
        };
        tallies.into_iter().map(proof).collect()
    }

    /// Takes each unit in turn. It gives a bit for each state that failed, and one for each that changed.
    #[inline(always)]
    fn propagate<V: Vector>(&self, vector: V, Columns(columns): &mut Columns<V>) -> (u32, u32) {
        let nothing = Domains::splat(vector, 0);
        let (mut failed, mut changed) = (nothing, nothing);
        for unit in &self.units {
            let (mut once, mut twice, mut taken) = (nothing, nothing, nothing);
            for &member in &unit.members {
                let domain = Domains(vector, columns[usize::from(member)]);
                let fixed = domain & domain.without_lowest().where_empty();
                (once, twice) = (once | domain, twice | once & domain);
                (taken, failed) = (taken | fixed, failed | taken & fixed);
            }
            let needed = Domains::splat(vector, unit.needed);
            let lone = needed & !twice;
            failed = failed | needed & !once;
            for &member in &unit.members {
                let domain = Domains(vector, columns[usize::from(member)]);
                let (hidden, free) = (domain & lone, !taken | domain.without_lowest().where_empty());
                let kept = hidden | domain & free & hidden.where_empty();
                (columns[usize::from(member)], changed) = (kept.1, changed | domain ^ kept);
            }
        }
        for &column in &columns[..self.root.len()] {
            failed = failed | Domains(vector, column).where_empty();
        }
        (failed.occupied(), changed.occupied())
    }

    /// The variable to split in a settled, padded state, unless all are fixed.
    ///
    /// Of those with two values it is the one whose values both remove much, as look-ahead SAT solvers choose.
    /// Removing one of two values counts three times, since that fixes another variable.
    #[inline(always)]
    fn choose<V: Vector>(&self, vector: V, state: &[u16]) -> Option<usize> {
        let (width, splat) = (Domains::<V>::WIDTH, |bits| Domains::splat(vector, bits));
        let (mut weights, mut doubles) = ([splat(0).1; MAX_VARIABLES / 8], [0; MAX_VARIABLES / 64]);
        for (index, (part, weight)) in state.chunks_exact(width).zip(&mut weights).enumerate() {
            let rest = Domains::load(vector, part).without_lowest();
            let is_double = rest.without_lowest().where_empty() & !rest.where_empty();
            *weight = (splat(1) | is_double & splat(2)).1;
            doubles[index * width / 64] |= u64::from(is_double.occupied()) << (index * width % 64);
        }
        let mut best = (0, None);
        for (word, &bits) in doubles.iter().enumerate() {
            for variable in ones(bits).map(|bit| word * 64 + bit) {
                let higher = state[variable] & (state[variable] - 1);
                let (values, mut removed) = ([splat(higher), splat(state[variable] ^ higher)], [splat(0); 2]);
                let parts = state.chunks_exact(width).zip(self.peers[variable].chunks_exact(width));
                for ((part, peers), &weight) in parts.zip(&weights) {
                    let (part, weight) =
                        (Domains::load(vector, part), Domains(vector, weight) & Domains::load(vector, peers));
                    for (removed, value) in removed.iter_mut().zip(values) {
                        *removed = *removed + (weight & !(part & value).where_empty());
                    }
                }
                let score = 1 + u32::from(removed[0].sum()) * u32::from(removed[1].sum());
                if score > best.0 {
                    best = (score, Some(variable));
                }
            }
        }
        let open = (0..state.len()).filter(|&variable| state[variable].count_ones() > 1);
        if best.1.is_some() { best.1 } else { open.min_by_key(|&variable| state[variable].count_ones()) }
    }
}

/// What is known of one puzzle.
#[derive(Clone, Default)]
struct Tally {
    solutions: u32,
    splits: u64,
    values: Box<[i64]>,
}

impl Tally {
    fn is_wanted(&self) -> bool {
        self.solutions <= 1 && self.splits <= MAX_SPLITS
    }
}

struct Run<'a> {
    rules: &'a Lockstep,
    /// The stack of states that wait for a place, and the puzzle of each.
    states: Vec<u16>,
    owners: Vec<usize>,
    tallies: &'a mut [Tally],
    meter: &'a mut Meter,
}

impl Run<'_> {
    /// Tells whether it came to the end.
    #[inline(always)]
    fn search<V: Vector>(&mut self, vector: V) -> bool {
        let (rules, count) = (self.rules, self.rules.root.len());
        let mut columns = Columns::<V>([V::Column::default(); MAX_VARIABLES]);
        let (mut busy, mut owners, mut state) = (0u32, [0; WIDEST], vec![0; count.next_multiple_of(WIDEST)]);
        loop {
            for place in ones(low_bits(Domains::<V>::WIDTH as u32) & !u64::from(busy)) {
                let Some(owner) = self.owners.pop() else { break };
                let start = self.states.len() - count;
                for (column, &domain) in columns.0.iter_mut().zip(&self.states[start..]) {
                    column.as_mut()[place] = domain;
                }
                self.states.truncate(start);
                (busy, owners[place]) = (busy | 1 << place, owner);
            }
            if busy == 0 || self.meter.work(rules.units.len() as u64).is_err() {
                return busy == 0;
            }
            let (failed, changed) = rules.propagate(vector, &mut columns);
            busy &= !failed;
            for place in ones((busy & !changed).into()) {
                for (domain, column) in state.iter_mut().zip(&columns.0[..count]) {
                    *domain = column.as_ref()[place];
                }
                let tally = &mut self.tallies[owners[place]];
                match rules.choose(vector, &state) {
                    Some(variable) if tally.is_wanted() => {
                        let rest = state[variable] & (state[variable] - 1);
                        columns.0[variable].as_mut()[place] =
                            std::mem::replace(&mut state[variable], rest) ^ rest;
                        self.states.extend(&state[..count]);
                        self.owners.push(owners[place]);
                        tally.splits += 1;
                        continue;
                    }
                    Some(_) => {}
                    None => {
                        let value = |domain: &u16| rules.base + i64::from(domain.trailing_zeros());
                        tally.values = state[..count].iter().map(value).collect();
                        tally.solutions += 1;
                    }
                }
                busy ^= 1 << place;
            }
        }
    }
}

impl Vectorised for Run<'_> {
    type Output = bool;

    fn with<V: Vector>(mut self, vector: V) -> bool {
        vector.enabled(
            #[inline(always)]
            || self.search(vector),
        )
    }
}
