//! Adds variables and constraints to the kernel, each simplified by what holds at the root.

use smallvec::SmallVec;

use super::{Action, Buckets, Hull, Kernel, Lit, Reason, Side, Term};
use crate::model::pairs;

/// A smaller at-most-one group becomes binary clauses.
const MIN_GROUP: usize = 4;

impl Kernel {
    pub fn new_variable(&mut self, min: i64, max: i64) -> Term {
        self.is_bounded.push(false);
        self.listeners.extend([None, None]);
        self.clauses.sides.extend([Buckets::UNUSED; 2]);
        self.trail.add_variable(min, max)
    }

    pub fn new_flag(&mut self) -> Lit {
        self.new_variable(0, 1).at_least(1)
    }

    /// Makes sure that a variable's bounds will mean what they say.
    pub fn use_bounds(&mut self, variable: usize) {
        self.is_bounded[variable] = true;
    }

    pub fn uses_bounds(&self, variable: usize) -> bool {
        self.is_bounded[variable]
    }

    /// Adds a clause that is never deleted. Above the root, its literals must be open.
    pub fn add_clause(&mut self, lits: &[Lit]) {
        self.add_with_glue(lits, 0);
    }

    /// The same for a clause that follows from the others, and so may be deleted, if its glue is not 0.
    pub fn add_with_glue(&mut self, lits: &[Lit], glue: u32) {
        self.ticks += 8 + lits.len() as u64;
        if lits.iter().any(|&lit| self.trail.holds_at_root(lit)) {
            return;
        }
        let mut open: SmallVec<[Lit; 8]> =
            lits.iter().copied().filter(|&lit| !self.trail.holds_at_root(!lit)).collect();
        open.sort_unstable();
        open.dedup_by_key(|lit| lit.side);
        if open.windows(2).any(|pair| pair[1].side == pair[0].side ^ 1 && pair[1].bound <= 1 - pair[0].bound)
        {
            return;
        }
        for lit in &open {
            self.use_bounds(lit.variable());
        }
        match open[..] {
            [] => self.is_refuted = true,
            [lit] => self.trail.raise(lit, Reason::Chosen).expect("it is open"),
            [first, second] if glue == 0 => self.clauses.attach_binary(first, second, &self.trail),
            _ => _ = self.clauses.attach(&open, glue, self.conflicts, &self.trail),
        }
    }

    /// Adds a clause whose first literal is open, and whose second is the last of the others to have become false.
    pub fn learn(&mut self, lits: &[Lit], glue: u32) {
        let reason = match lits.len() {
            1 => Reason::Chosen,
            _ => Reason::Clause(self.clauses.attach(lits, glue, self.conflicts, &self.trail)),
        };
        self.trail.raise(lits[0], reason).expect("the first literal is open");
    }

    pub fn add_at_most_one(&mut self, lits: &[Lit]) {
        let mut lits = lits.to_vec();
        lits.sort_unstable();
        for pair in lits.windows(2).filter(|pair| pair[0] == pair[1]) {
            self.add_clause(&[!pair[0]]);
        }
        lits.retain(|&lit| !self.trail.is_false(lit));
        if let Some(position) = lits.iter().position(|&lit| self.trail.is_true(lit)) {
            let taken = lits.remove(position);
            return lits.into_iter().for_each(|lit| self.add_clause(&[!taken, !lit]));
        }
        if lits.len() < MIN_GROUP {
            self.triples.extend(<[Lit; 3]>::try_from(&lits[..]));
            return pairs(&lits).for_each(|(first, second)| self.add_clause(&[!first, !second]));
        }
        for &lit in &lits {
            self.use_bounds(lit.variable());
            self.clauses.on(lit, Action::Exclude(self.groups.len() as u32), &self.trail);
        }
        self.groups.push(lits.into());
    }

    /// `condition → Σ weight × term ≤ bound`. The weights of each variable must add up to one that fits.
    pub fn add_inequality(&mut self, condition: Lit, terms: &[(i64, Term)], mut bound: i128) {
        self.ticks += 16 + 4 * terms.len() as u64;
        let mut merged: SmallVec<[(i64, Side); 4]> = SmallVec::new();
        for &(weight, term) in terms {
            bound -= i128::from(weight) * i128::from(term.offset);
            merged.push((term.signed(weight), term.side & !1));
        }
        merged.sort_unstable_by_key(|summand| summand.1);
        merged.dedup_by(|(weight, side), (kept_weight, kept)| {
            *kept_weight += if side == kept { *weight } else { 0 };
            side == kept
        });
        let (mut least, mut reach, trail) = (0, 0, &self.trail);
        merged.retain(|(weight, side)| {
            (*weight, *side) = (weight.abs(), *side | Side::from(*weight < 0));
            let floor = i128::from(*weight) * i128::from(trail.lower(*side));
            let range = i128::from(*weight) * i128::from(trail.upper(*side) - trail.lower(*side));
            *(if range == 0 { &mut bound } else { &mut least }) -= floor;
            reach += range;
            range > 0
        });
        // `least` holds the negated least sum.
        let slack = bound + least;
        if slack >= reach || trail.is_false(condition) {
            return;
        }
        let is_raised = |&(_, side): &(i64, Side)| Lit::new(side, trail.lower(side) + 1);
        let is_flag = |&(_, side): &(i64, Side)| trail.upper(side) - trail.lower(side) == 1;
        let mut weights: SmallVec<[i128; 4]> = merged.iter().map(|summand| summand.0.into()).collect();
        weights.sort_unstable();
        match merged[..] {
            _ if slack < 0 => self.add_clause(&[!condition]),
            [(weight, side)] => {
                let is_low = Term { side, offset: 0 }.at_most(bound.div_euclid(weight.into()));
                self.add_clause(&[!condition, is_low]);
            }
            // Any one term's being below its most is enough.
            _ if reach - weights[0] <= slack => {
                let is_below = merged.iter().map(|&(_, side)| !Lit::new(side, trail.upper(side)));
                self.add_clause(&is_below.chain([!condition]).collect::<Vec<_>>());
            }
            _ if trail.is_true(condition)
                && merged.iter().all(is_flag)
                && weights[0] + weights[1] > slack
                && weights[weights.len() - 1] <= slack =>
            {
                self.add_at_most_one(&merged.iter().map(is_raised).collect::<Vec<_>>());
            }
            _ => {
                let moment = (&self.trail, self.head as u32);
                let id = self.inequalities.add(condition, (&merged, bound), moment, &mut self.listeners);
                if !self.trail.is_true(condition) {
                    self.clauses.on(condition, Action::Enforce(id), &self.trail);
                }
                for side in merged.iter().map(|summand| summand.1).chain([condition.side]) {
                    self.use_bounds(side as usize / 2);
                }
            }
        }
    }

    /// `condition → left ≤ right`.
    pub fn add_order(&mut self, condition: Lit, left: Term, right: Term) {
        self.add_inequality(condition, &[(1, left), (-1, right)], 0);
    }

    /// One of the alternatives is chosen, and `result` is at most its value. That one is must be said elsewhere.
    pub fn add_alternatives(&mut self, result: Term, alternatives: &[(Lit, Term)]) {
        let id = self.hulls.len() as u32;
        let alternatives: Box<[_]> =
            alternatives.iter().copied().filter(|&(chosen, _)| !self.trail.is_false(chosen)).collect();
        for &(chosen, term) in &alternatives {
            self.add_order(chosen, result, term);
        }
        if alternatives.len() < 2 {
            return;
        }
        self.use_bounds(result.variable());
        for side in alternatives.iter().flat_map(|&(chosen, term)| [chosen.side ^ 1, term.side ^ 1]) {
            self.use_bounds(side as usize / 2);
            self.listeners[side as usize].get_or_insert_default().hulls.push(id);
        }
        self.hulls.push(Hull { result, alternatives, support: 0 });
        self.hull_agenda.add_member();
    }
}
