//! Extrema, absolute values and elements: each is a choice among alternatives, one of which is the result.

use std::collections::BTreeMap;

use super::Encoder;
use crate::domain::IntVar;
use crate::learning::kernel::{Lit, Term};

/// An extremum that spans at most this many values is a clause for each of them.
const MAX_UNROLLED: i64 = 8;
/// An element is compared value by value if that takes no more clauses than this.
const MAX_ELEMENT_CLAUSES: u64 = 1 << 12;

impl Encoder {
    pub(super) fn extremum(&mut self, operands: &[IntVar], result: IntVar, greatest: bool) {
        let signed = |view: IntVar| if greatest { Term::from(view) } else { -Term::from(view) };
        let (operands, result): (Vec<Term>, _) =
            (operands.iter().copied().map(signed).collect(), signed(result));
        for &operand in &operands {
            self.kernel.add_order(Lit::TRUE, operand, result);
        }
        let (min, max) = (self.kernel.trail.min(result), self.kernel.trail.max(result));
        if max - min <= MAX_UNROLLED {
            for value in min..=max {
                let reaching = operands.iter().map(|operand| operand.at_least(value));
                self.add_options(result.at_least(value), reaching);
            }
            return;
        }
        let mut choices: Vec<Lit> = operands[1..].iter().map(|_| self.kernel.new_flag()).collect();
        choices.push(if let [only] = choices[..] { !only } else { self.kernel.new_flag() });
        self.add(&choices);
        self.kernel.add_alternatives(result, &choices.into_iter().zip(operands).collect::<Vec<_>>());
    }

    pub(super) fn abs(&mut self, operand: IntVar, result: IntVar) {
        if self.is_small(operand) && (self.is_by_value(operand) || self.is_by_value(result)) {
            return self.lookup(operand, result, i64::abs);
        }
        let (operand, result) = (Term::from(operand), Term::from(result));
        self.add(&[result.at_least(0)]);
        self.kernel.add_order(Lit::TRUE, operand, result);
        self.kernel.add_order(Lit::TRUE, -operand, result);
        self.kernel
            .add_alternatives(result, &[(operand.at_least(0), operand), (operand.at_most(-1), -operand)]);
    }

    pub(super) fn element(&mut self, list: &[IntVar], index: IntVar, result: IntVar) {
        let choices: Vec<_> =
            self.literals(index).into_iter().map(|(at, lit)| (lit, list[at as usize])).collect();
        let values_matter = self.is_by_value(result)
            || self.size(result) <= 2
            || choices.iter().any(|&(_, entry)| self.is_by_value(entry) && self.size(entry) > 1);
        let is_small = self.is_small(result) && choices.iter().all(|&(_, entry)| self.is_small(entry));
        if values_matter && is_small && choices.len() as u64 * self.size(result) <= MAX_ELEMENT_CLAUSES {
            for &(chosen, entry) in &choices {
                self.equation(chosen, &[(1, entry), (-1, result)], 0, true, false);
            }
            for (value, lit) in self.literals(result) {
                let mut supports = Vec::new();
                for &(chosen, entry) in &choices {
                    let has_value = self.equals(entry, value);
                    supports.push(if self.kernel.trail.is_false(has_value) { Lit::FALSE } else { chosen });
                }
                self.add_options(lit, supports);
            }
            if self.size(result) > 2 {
                return;
            }
        }
        self.choose(choices.into_iter().map(|(chosen, entry)| (chosen, entry.into())).collect(), result);
    }

    /// `result` equals the term whose literal is true. Exactly one is.
    fn choose(&mut self, mut choices: Vec<(Lit, Term)>, result: IntVar) {
        self.kernel.add_alternatives(result.into(), &choices);
        for choice in &mut choices {
            choice.1 = -choice.1;
        }
        self.kernel.add_alternatives(-Term::from(result), &choices);
    }

    /// `result = function(index)`.
    pub(super) fn lookup(&mut self, index: IntVar, result: IntVar, function: impl Fn(i64) -> i64) {
        let mut sources = BTreeMap::<i64, Vec<Lit>>::new();
        for (at, lit) in self.literals(index) {
            sources.entry(function(at)).or_default().push(lit);
        }
        let has_few_others = self.size(result) <= 2 * sources.len() as u64;
        if !(self.size(result) <= 2 || self.is_by_value(result) && has_few_others) {
            let choice = |(value, lits): (i64, Vec<Lit>)| {
                lits.into_iter().map(move |lit| (lit, Term::constant(value)))
            };
            return self.choose(sources.into_iter().flat_map(choice).collect(), result);
        }
        for (&value, lits) in &sources {
            let equals = if let [only] = lits[..] {
                self.adopt(result, value, only)
            } else {
                self.equals(result, value)
            };
            for &lit in lits {
                self.add(&[!lit, equals]);
            }
        }
        for (value, equals) in self.literals(result) {
            self.add_options(equals, sources.remove(&value).unwrap_or_default());
        }
    }
}
