//! The moves of min-conflicts: a greedy start, and then repairs.

use fastrand::Rng;
use fixedbitset::FixedBitSet;

use super::rules::{Permutation, Rules};
use super::state::State;
use super::{Event, Move};
use crate::domain::{Domain, saturate};
use crate::run::{Meter, Stop, shuffle};

/// A variable tries all its values if it has at most this many, and otherwise this many at random.
const SAMPLE: u64 = 64;
/// A first value is drawn from a window on what a permutation has left, which stays in the cache. It slides on with each
/// variable, or it would fill with the values that suit none.
const WINDOW: u32 = 4096;
const SLIDE: u32 = 4;
/// Where no move is an improvement, one time in this many the move is a random one.
const NOISE: u32 = 16;

pub(super) struct Walk {
    pub state: State,
    random: Rng,
    /// For each value of each permutation, the variable that has it. During the start, the values still to be had.
    slots: Vec<u32>,
    /// At least one movable variable of each broken rule, and perhaps some that no longer have a conflict.
    suspects: Vec<u32>,
    is_suspect: FixedBitSet,
    /// The effort at which all variables are next examined, so that every party to a conflict gets its turn.
    next_survey: u64,
    candidates: Vec<i64>,
}

fn any_value(domain: &Domain, random: &mut Rng) -> i64 {
    domain.nth(random.u64(..domain.size()))
}

impl Walk {
    pub fn new(rules: Rules, seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            slots: vec![0; rules.slot_count()],
            suspects: Vec::new(),
            is_suspect: FixedBitSet::with_capacity(rules.variables),
            next_survey: 0,
            candidates: Vec::new(),
            state: State::new(rules),
        }
    }

    fn suspect(&mut self, variable: usize) {
        if !self.state.rules.fixed.contains(variable) && !self.is_suspect.put(variable) {
            self.suspects.push(variable as u32);
        }
    }

    /// Gives each variable in turn the value that conflicts least with those before it.
    pub fn start(&mut self, watch: &mut impl FnMut(Event), meter: &mut Meter) -> Result<(), Stop> {
        let variables = self.state.rules.variables;
        self.suspects.clear();
        self.is_suspect.clear();
        if !self.state.is_pairwise() {
            // Wider rules need a value for every variable, even those still to come.
            let State { values, rules, .. } = &mut self.state;
            for (value, variable) in values.iter_mut().zip(0..) {
                *value = any_value(rules.domains.of(variable), &mut self.random)
            }
        }
        self.state.reset();
        let mut left = self.place_fixed();
        for variable in 0..variables {
            if self.state.rules.fixed.contains(variable) {
                continue;
            }
            meter.add_nodes(1)?;
            let effort = self.state.effort;
            let (conflicts, value) = match self.state.rules.permutation_index(variable) {
                Some(index) => self.draw(variable, index, &mut left[index]),
                None => {
                    self.list_candidates(variable);
                    self.best_candidate(0, |walk, value| Some(walk.state.conflicts(variable, value)))
                        .expect("no domain is empty")
                }
            };
            self.state.place(variable, value);
            if conflicts > 0 {
                self.suspect(variable);
                meter.failures += 1;
            }
            meter.work((self.state.effort - effort) / super::EFFORT_PER_WORK)?;
            watch(Event::Move(Move { variable, from: None, to: value, partner: None, conflicts }));
        }
        for (variable, &value) in self.state.values.iter().enumerate() {
            if let Some(permutation) = self.state.rules.permutation(variable) {
                self.slots[permutation.slot(value)] = variable as u32;
            }
        }
        self.next_survey = self.state.effort + self.state.rules.size();
        Ok(())
    }

    /// Places the variables that have one value, and returns how many values each permutation has left.
    fn place_fixed(&mut self) -> Vec<u32> {
        let mut taken = FixedBitSet::with_capacity(self.slots.len());
        for (variable, value) in self.state.rules.fixed_values().collect::<Vec<_>>() {
            self.state.place(variable, value);
            taken.extend(self.state.rules.permutation(variable).map(|permutation| permutation.slot(value)));
        }
        let refill = |permutation: &Permutation| {
            let free = (0..permutation.len).filter(|rank| !taken.contains(permutation.first + rank));
            let mut count = 0;
            for (slot, rank) in self.slots[permutation.first..].iter_mut().zip(free) {
                *slot = rank as u32;
                count += 1;
            }
            if count > WINDOW {
                shuffle(&mut self.slots[permutation.first..][..count as usize], &mut self.random);
            }
            count
        };
        self.state.rules.permutations.iter().map(refill).collect()
    }

    /// Takes a value with few conflicts from the `left` that a permutation still has.
    #[inline]
    fn draw(&mut self, variable: usize, permutation: usize, left: &mut u32) -> (i128, i64) {
        let permutation = self.state.rules.permutations[permutation];
        let pool = &mut self.slots[permutation.first..][..*left as usize];
        let width = WINDOW.min(*left);
        let start = (variable as u32).wrapping_mul(SLIDE) % (*left - width + 1);
        let mut best = (i128::MAX, 0);
        for _ in 0..SAMPLE.min(2 * pool.len() as u64) {
            let position = (start + self.random.u32(..width)) as usize;
            let conflicts = self.state.conflicts(variable, permutation.low + i64::from(pool[position]));
            if conflicts < best.0 {
                best = (conflicts, position);
            }
            if conflicts == 0 {
                break;
            }
        }
        *left -= 1;
        let rank = pool[best.1];
        pool[best.1] = pool[*left as usize];
        (best.0, permutation.low + i64::from(rank))
    }

    /// Lists the values for a variable to try, in random order.
    fn list_candidates(&mut self, variable: usize) {
        let (domain, random) = (self.state.rules.domains.of(variable), &mut self.random);
        self.candidates.clear();
        if domain.size() <= SAMPLE {
            self.candidates.extend(domain.values());
        } else {
            // Chance alone would not find the one value in a wide domain that a sum needs.
            let (min, max) = domain.bounds().unwrap_or_default();
            let centres = self.state.balancing_values(variable).take(SAMPLE as usize);
            let near = centres
                .flat_map(|centre| [centre - 1, centre, centre + 1])
                .map(|value| saturate(value).clamp(min, max));
            self.candidates.extend(near.filter(|&value| domain.contains(value)));
            self.candidates.extend((0..SAMPLE).map(|_| any_value(domain, random)));
        }
        shuffle(&mut self.candidates, random);
        self.state.effort += self.candidates.len() as u64;
    }

    /// The first candidate with the lowest score, or the first whose score is at most `enough`.
    fn best_candidate(
        &mut self,
        enough: i128,
        mut score: impl FnMut(&mut Self, i64) -> Option<i128>,
    ) -> Option<(i128, i64)> {
        let mut best: Option<(i128, i64)> = None;
        for position in 0..self.candidates.len() {
            let value = self.candidates[position];
            if let Some(score) = score(self, value).filter(|&score| best.is_none_or(|best| score < best.0)) {
                best = Some((score, value));
                if score <= enough {
                    break;
                }
            }
        }
        best
    }

    /// A variable that has a conflict, and how many.
    pub fn culprit(&mut self) -> Option<(usize, i128)> {
        if self.state.effort >= self.next_survey && !self.suspects.is_empty() {
            let before = self.state.effort;
            for variable in 0..self.state.rules.variables {
                if self.state.current_conflicts(variable) > 0 {
                    self.suspect(variable);
                }
            }
            self.next_survey = self.state.effort + 2 * (self.state.effort - before);
        }
        while !self.suspects.is_empty() {
            let position = self.random.u64(..self.suspects.len() as u64) as usize;
            let variable = self.suspects[position] as usize;
            match self.state.current_conflicts(variable) {
                0 => self.is_suspect.remove(self.suspects.swap_remove(position) as usize),
                conflicts => return Some((variable, conflicts)),
            }
        }
        None
    }

    /// The variable that must give up `value` for this one to have it.
    fn holder(&self, variable: usize, value: i64) -> Option<usize> {
        self.state.rules.permutation(variable).map(|permutation| self.slots[permutation.slot(value)] as usize)
    }

    /// The conflicts of a lifted variable with another value, plus the change in those of the variable that it
    /// would swap with. `None` if that is no move.
    fn score(&mut self, variable: usize, value: i64) -> Option<i128> {
        let (old, partner) = (self.state.values[variable], self.holder(variable, value));
        let state = &mut self.state;
        if value == old || partner.is_some_and(|partner| state.rules.fixed.contains(partner)) {
            return None;
        }
        let mut score = state.conflicts(variable, value);
        if let Some(partner) = partner {
            state.place(variable, value);
            state.lift(partner);
            score += state.conflicts(partner, old) - state.conflicts(partner, value);
            state.place(partner, value);
            state.lift(variable);
            state.set(variable, old);
        }
        Some(score)
    }

    /// Moves a variable that has `conflicts` to its best other value, unless that is worse.
    pub fn repair(&mut self, variable: usize, conflicts: i128) -> Move {
        let from = self.state.lift(variable);
        self.list_candidates(variable);
        let mut best = self.best_candidate(0, |walk, value| walk.score(variable, value));
        if best.is_some_and(|best| best.0 >= conflicts) && self.random.u32(..NOISE) == 0 {
            best = self.best_candidate(i128::MAX, |walk, value| walk.score(variable, value));
        } else {
            best = best.filter(|best| best.0 <= conflicts);
        }
        let to = best.map_or(from, |best| best.1);
        let partner = self.holder(variable, to).filter(|_| to != from);
        self.state.place(variable, to);
        if let Some((partner, permutation)) = partner.zip(self.state.rules.permutation(variable)) {
            self.state.lift(partner);
            self.state.place(partner, from);
            self.slots.swap(permutation.slot(from), permutation.slot(to));
            self.suspect(partner);
        }
        for rival in self.state.rivals(variable, to).collect::<smallvec::SmallVec<[usize; 8]>>() {
            self.suspect(rival);
        }
        Move { variable, from: Some(from), to, partner, conflicts: self.state.current_conflicts(variable) }
    }
}
