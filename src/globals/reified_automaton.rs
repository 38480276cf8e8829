//! An automaton that reads a word and then a verdict: 1 if another automaton accepts the word, and 0 if not.
//!
//! It comes from the subset construction, so a reified `regular` is a plain one over the terms and the flag.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Automaton, regular};
use crate::domain::{Domain, IntVar, MAX_VALUE};
use crate::model::{Constraint, Decomposer};

/// The construction gives up after looking at this many transitions, since it can take exponential time.
const MAX_STEPS: usize = 1 << 19;
/// The only accepting state, which nothing leaves.
const DECIDED: usize = usize::MAX;

#[derive(Clone)]
pub(super) struct ReifiedAutomaton {
    alphabet: Domain,
    /// The letter that stands for every value outside the alphabet.
    stranger: i64,
    automaton: Automaton,
}

impl ReifiedAutomaton {
    pub fn new(
        start: usize,
        transitions: &BTreeSet<(usize, i64, usize)>,
        accepting: &BTreeSet<usize>,
    ) -> Option<Self> {
        let alphabet: Domain = transitions.iter().map(|&(_, value, _)| value).collect();
        let alphabet = alphabet.intersection(&Domain::from(-MAX_VALUE..=MAX_VALUE));
        let (low, high) = alphabet.ranges().first().copied().unwrap_or_default();
        let stranger = if high < MAX_VALUE { high + 1 } else { low - 1 };
        let mut automaton = Automaton::new(0);
        automaton.accept(DECIDED);
        let mut numbers = FxHashMap::from_iter([(vec![start], 0)]);
        let (mut waiting, mut steps) = (vec![(vec![start], 0)], 0);
        while let Some((states, from)) = waiting.pop() {
            let accepts = states.iter().any(|state| accepting.contains(state));
            automaton.transition(from, accepts.into(), DECIDED);
            for letter in alphabet.values().chain([stranger]) {
                let leaving =
                    |&state: &usize| transitions.range((state, letter, 0)..=(state, letter, usize::MAX));
                let mut next: Vec<_> = states.iter().flat_map(leaving).map(|&(_, _, to)| to).collect();
                steps += states.len().max(next.len()).max(1);
                if steps > MAX_STEPS {
                    return None;
                }
                next.sort_unstable();
                next.dedup();
                let fresh = numbers.len();
                let to = *numbers.entry(next).or_insert_with_key(|next| {
                    waiting.push((next.clone(), fresh));
                    fresh
                });
                automaton.transition(from, letter, to);
            }
        }
        Some(Self { alphabet, stranger, automaton })
    }

    /// The condition that `terms` are accepted.
    pub fn accepts(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Constraint {
        let exact = into.has_room_for(terms.len() as u128 * u128::from(self.alphabet.size()));
        let mut word: Vec<_> = terms.iter().map(|&term| self.letter(term, exact, into)).collect();
        let verdict = into.variable(Domain::from(0..=1));
        word.push(verdict);
        into.require(regular(word, &self.automaton));
        verdict.eq(1)
    }

    /// If `exact`, single values pass between the term and its letter even while it may be a stranger.
    fn letter(&self, term: IntVar, exact: bool, into: &mut dyn Decomposer) -> IntVar {
        let domain = into.store().domain(term);
        let known = domain.intersection(&self.alphabet);
        if known == domain {
            return term;
        }
        let is_known = into.flag(term.is_in(known.clone()));
        let letter = into.either_within(is_known, term, &known, self.stranger);
        let is_stranger = into.is(letter, self.stranger);
        into.require(is_stranger.iff(!is_known));
        for value in known.values().filter(|_| exact) {
            let same = into.is(term, value).iff(into.is(letter, value));
            into.require(same);
        }
        letter
    }
}
