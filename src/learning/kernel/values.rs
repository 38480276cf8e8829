//! Literals for a variable's being a value, or within a range. Each is made when it is first needed.
//!
//! Clauses tie them to the variable's bounds. A variable whose order nothing uses, such as a colour, is only its
//! literals, of which exactly one is true: that propagates faster, and no bound gets into a learned clause.

use super::{Kernel, Lit, Term};
use crate::domain::{Domain, MAX_VALUE};
use crate::run::{Atom, Decision};

/// The literal that is true when a variable is from `low` to `high`.
#[derive(Clone, Copy)]
pub(crate) struct Within {
    pub low: i64,
    pub high: i64,
    pub lit: Lit,
}

#[derive(Clone)]
pub(crate) struct Values {
    /// As it was before any propagation.
    pub domain: Domain,
    /// In ascending order.
    pub ranges: Vec<Within>,
    /// Whether the bounds are tied to the literals. If not, they mean nothing, and each value has a literal.
    pub is_ordered: bool,
    /// Whether there is a literal for each value, and for nothing else.
    pub is_listed: bool,
}

impl Values {
    fn position(&self, low: i64, high: i64) -> Result<usize, usize> {
        self.ranges.binary_search_by_key(&(low, high), |within| (within.low, within.high))
    }

    pub fn find(&self, low: i64, high: i64) -> Option<Lit> {
        self.position(low, high).ok().map(|position| self.ranges[position].lit)
    }
}

impl Kernel {
    /// The literal for a variable's being from `low` to `high`. Above the root, a new one must lie inside the bounds.
    pub fn within(&mut self, variable: usize, low: i64, high: i64) -> Lit {
        self.within_or(variable, low, high, None)
    }

    /// The same, where `spare` serves if there is none yet.
    pub fn within_or(&mut self, variable: usize, low: i64, high: i64, spare: Option<Lit>) -> Lit {
        let (values, term) = (&self.values[variable], Term::of_variable(variable));
        let (min, max) = values.domain.bounds().expect("no domain is empty");
        if low > max || high < min || (low == high && !values.domain.contains(low)) {
            return Lit::FALSE;
        }
        let position = match values.position(low, high) {
            Ok(position) => return values.ranges[position].lit,
            Err(position) => position,
        };
        // An end of a domain of more than two values gets its own literal, as the variable may stay unordered.
        let is_bound = low < high || values.is_ordered || values.domain.size() <= 2;
        match (low <= min, high >= max) {
            (true, true) => return Lit::TRUE,
            (true, false) if is_bound => return term.at_most(high),
            (false, true) if is_bound => return term.at_least(low),
            _ => {}
        }
        let within = Within { low, high, lit: spare.unwrap_or_else(|| self.new_flag()) };
        self.values[variable].ranges.insert(position, within);
        self.values[variable].is_listed = false;
        self.bridge.mirror(variable, within);
        if self.values[variable].is_ordered {
            self.tie(term, within);
        }
        within.lit
    }

    fn tie(&mut self, term: Term, Within { low, high, lit }: Within) {
        self.add_clause(&[!lit, term.at_least(low)]);
        self.add_clause(&[!lit, term.at_most(high)]);
        self.add_clause(&[lit, !term.at_least(low), !term.at_most(high)]);
    }

    /// Settles what a variable's literals mean, once every constraint has been added.
    pub fn settle_values(&mut self, variable: usize) {
        let (values, term) = (self.values[variable].clone(), Term::of_variable(variable));
        let is_single = |within: &Within| within.low == within.high;
        if values.ranges.len() as u64 == values.domain.size() && values.ranges.iter().all(is_single) {
            self.values[variable].is_listed = true;
            let lits: Vec<Lit> = values.ranges.iter().map(|within| within.lit).collect();
            self.add_clause(&lits);
            if !self.is_bounded[variable] {
                return self.add_at_most_one(&lits);
            }
        }
        self.values[variable].is_ordered = true;
        for (low, high) in values.domain.gaps() {
            self.add_clause(&[!term.at_least(low), !term.at_most(high)]);
        }
        for within in values.ranges {
            self.tie(term, within);
        }
    }

    /// Adds literals that together say that a variable of the store has a value.
    pub fn push_equality(&self, variable: usize, value: i64, lits: &mut Vec<Lit>) {
        let (values, term) = (&self.values[variable], Term::of_variable(variable));
        match values.find(value, value) {
            Some(lit) => lits.push(lit),
            None if values.domain.contains(value) => lits.extend([term.at_least(value), term.at_most(value)]),
            None => lits.push(Lit::FALSE),
        }
    }

    /// The literals that give the first variables of the store these values.
    pub fn equalities(&self, values: &[i64]) -> Vec<Lit> {
        let mut lits = Vec::new();
        for (variable, &value) in (1..).zip(values) {
            self.push_equality(variable, value, &mut lits);
        }
        lits
    }

    /// Adds literals that together say what a decision does. Only at the root.
    pub fn push_decision(&mut self, decision: Decision, lits: &mut Vec<Lit>) {
        let variable = decision.index() + 1;
        let term = Term::of_variable(variable);
        let value = decision.value.clamp(-MAX_VALUE - 1, MAX_VALUE + 1);
        match decision.atom {
            Atom::Equal => self.push_equality(variable, value, lits),
            Atom::NotEqual => lits.push(!self.within(variable, value, value)),
            Atom::AtMost if self.is_ordered(variable) => lits.push(term.at_most(value)),
            Atom::AtLeast if self.is_ordered(variable) => lits.push(term.at_least(value)),
            Atom::AtMost | Atom::AtLeast => {
                let lost = self.values[variable].ranges.iter().filter(|within| !decision.allows(within.low));
                lits.extend(lost.map(|within| !within.lit));
            }
        }
    }

    /// Whether a variable's bounds mean what they say.
    pub fn is_ordered(&self, variable: usize) -> bool {
        self.values.get(variable).is_none_or(|values| values.is_ordered)
    }

    /// The values that a variable of the store can still take.
    pub fn domain(&self, variable: usize) -> Domain {
        let (values, term) = (&self.values[variable], Term::of_variable(variable));
        let absent = values.ranges.iter().filter(|within| self.trail.is_false(within.lit));
        let present = Domain::from_ranges(absent.map(|within| (within.low, within.high))).complement();
        let bounds = Domain::from(self.trail.min(term)..=self.trail.max(term));
        values.domain.intersection(&bounds).intersection(&present)
    }

    /// The values of the variables that every clone shares, when everything is fixed.
    pub fn shared_values(&self) -> Vec<i64> {
        (0..self.shared_variables).map(|variable| self.value(variable)).collect()
    }

    /// A variable's value, when everything is fixed.
    pub fn value(&self, variable: usize) -> i64 {
        if self.is_ordered(variable) {
            return self.trail.min(Term::of_variable(variable));
        }
        let taken = self.values[variable].ranges.iter().find(|within| self.trail.is_true(within.lit));
        taken.expect("one literal is true").low
    }
}
