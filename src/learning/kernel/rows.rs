//! The kernel's constraints as linear inequalities, as far as they have that form. They hold at the root.

use rustc_hash::FxHashSet;

use super::clauses::Action;
use super::linear::Inequality;
use super::{Kernel, Lit, Term, Trail};

/// A bound on a variable with at most this many values is written as the sum of the values that meet it.
const MAX_SUMMED_VALUES: usize = 32;

/// `Σ weight × term ≤ bound`.
#[derive(Clone)]
pub(crate) struct Row {
    pub terms: Vec<(i64, Term)>,
    pub bound: i128,
}

impl Row {
    /// By how much its bound exceeds its least sum.
    pub fn slack(&self, trail: &Trail) -> i128 {
        let least = |&(weight, term): &(i64, Term)| {
            i128::from(weight) * i128::from(if weight > 0 { trail.min(term) } else { trail.max(term) })
        };
        self.bound - self.terms.iter().map(least).sum::<i128>()
    }

    /// Whether it holds when the variables have `values`.
    pub fn holds_in(&self, values: &[i64]) -> bool {
        let value = |term: Term| i128::from(term.signed(values[term.variable()]) + term.offset);
        self.terms.iter().map(|&(weight, term)| i128::from(weight) * value(term)).sum::<i128>() <= self.bound
    }
}

impl Kernel {
    /// The term that is 1 where `lit` holds and otherwise 0, if its variable is that simple.
    pub fn indicator(&self, lit: Lit) -> Option<Term> {
        if !self.trail.is_open(lit) {
            return Some(Term::constant(self.trail.is_true(lit).into()));
        }
        let is_flag = self.trail.upper(lit.side) - self.trail.lower(lit.side) == 1;
        is_flag.then_some(Term { side: lit.side, offset: 1 - lit.bound })
    }

    /// `Σ weight × literal + rest ≤ bound`.
    fn row(&self, lits: impl Iterator<Item = (i64, Lit)>, rest: Option<Term>, bound: i64) -> Option<Row> {
        let terms = lits.map(|(weight, lit)| Some((weight, self.indicator(lit)?)));
        let terms = terms.chain(rest.map(|term| Some((1, term)))).collect::<Option<_>>()?;
        Some(Row { terms, bound: bound.into() })
    }

    /// `result` is at most the value of some option that is chosen.
    fn ceiling(&self, result: Term, options: impl Iterator<Item = (i64, Lit)> + Clone) -> Option<Row> {
        let least = options.clone().map(|option| option.0).min()?;
        self.row(options.map(|(value, lit)| (least - value, lit)), Some(result), least)
    }

    /// The most telling rows come first. The root must be the only level.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let trail = &self.trail;
        let required = self.inequalities.all.iter().filter(|inequality| trail.is_true(inequality.condition));
        let inequalities = required.map(|inequality| Some(inequality.row()));
        let groups =
            self.groups.iter().map(|group| &group[..]).chain(self.triples.iter().map(|group| &group[..]));
        let groups = groups.map(|group| self.row(group.iter().map(|&lit| (1, lit)), None, 1));
        let hulls = self.hulls.iter().map(move |hull| {
            let options = hull.alternatives.iter().map(|&(chosen, term)| (trail.max(term), chosen));
            self.ceiling(hull.result, options)
        });
        let listed =
            self.values.iter().enumerate().filter(|(_, values)| values.is_listed && values.is_ordered);
        let values = listed.flat_map(move |(variable, values)| {
            let (term, options) = (Term::of_variable(variable), values.ranges.iter());
            [
                self.row(options.clone().map(|within| (1, within.lit)), None, 1),
                self.ceiling(term, options.clone().map(|within| (within.low, within.lit))),
                self.ceiling(-term, options.map(|within| (-within.low, within.lit))),
            ]
        });
        let clauses =
            self.clauses.of_model().map(|lits| self.row(lits.iter().map(|&lit| (-1, lit)), None, -1));
        inequalities.chain(groups).chain(hulls).chain(values).chain(clauses).flatten()
    }

    /// A clause of flags, of bounds on variables that have a flag for each value, and of one other bound at most.
    fn mixed_clause(&self, lits: &[Lit]) -> Option<Row> {
        let (mut flags, mut other) = (Vec::new(), None);
        for &lit in lits {
            let values = self.values.get(lit.variable());
            if let Some(flag) = self.indicator(lit) {
                flags.push(flag);
            } else if let Some(values) =
                values.filter(|own| own.is_listed && own.ranges.len() <= MAX_SUMMED_VALUES)
            {
                let term = Term { side: lit.side, offset: 0 };
                for within in values.ranges.iter().filter(|within| term.signed(within.low) >= lit.bound) {
                    flags.push(self.indicator(within.lit)?);
                }
            } else if other.replace(lit).is_some() {
                return None;
            }
        }
        // With no flag set, the other side must rise from its least to the bound.
        let Lit { side, bound } = other.unwrap_or(Lit::new(0, 1));
        let rise = bound - self.trail.lower(side);
        let terms = flags.into_iter().map(|flag| (-rise, flag)).chain([(-1, Term { side, offset: 0 })]);
        Some(Row { terms: terms.collect(), bound: (-bound).into() })
    }

    /// An inequality under a condition, whose flag takes back as much as the sum could exceed its bound by.
    fn conditional(&self, inequality: &Inequality) -> Option<Row> {
        let (flag, mut row) = (self.indicator(inequality.condition)?, inequality.row());
        let most = |&(weight, term): &(i64, Term)| i128::from(weight) * i128::from(self.trail.max(term));
        let excess = row.terms.iter().map(most).sum::<i128>() - row.bound;
        row.terms.push((excess.try_into().ok().filter(|&excess| excess > 0)?, flag));
        Some(Row { bound: row.bound + excess, ..row })
    }

    /// Further rows, which are many and seldom tight. The root must be the only level.
    pub fn loose_rows(&self) -> impl Iterator<Item = Row> {
        let trail = &self.trail;
        // What a choice implies of the chosen value is weaker than the rows that sum up all the choices.
        let of_values = self.values.iter().enumerate().filter(|(_, values)| values.is_listed);
        let of_values =
            of_values.flat_map(|(variable, values)| values.ranges.iter().map(move |own| (own.lit, variable)));
        let of_hulls = self
            .hulls
            .iter()
            .flat_map(|hull| hull.alternatives.iter().map(|own| (own.0, hull.result.variable())));
        let choices: FxHashSet<_> = of_values.chain(of_hulls).collect();
        let flags = (0..2 * trail.variables() as u32).map(|side| Lit::new(side, trail.lower(side) + 1));
        let flags = flags.filter(|&lit| trail.is_open(lit) && self.indicator(lit).is_some());
        let actions = flags.flat_map(|lit| self.clauses.triggers(lit).map(move |action| (lit, action)));
        let implications = actions.filter_map(move |(lit, action)| match action {
            Action::Imply(other) if choices.contains(&(lit, other.variable())) => None,
            Action::Imply(other) if lit.side < other.side || self.indicator(other).is_none() => {
                self.mixed_clause(&[!lit, other])
            }
            _ => None,
        });
        let is_mixed = |lits: &&[Lit]| lits.iter().any(|&lit| self.indicator(lit).is_none());
        let is_tie = |lits: &&[Lit]| lits.windows(2).any(|pair| pair[0].variable() == pair[1].variable());
        let clauses = self.clauses.of_model().filter(is_mixed).filter(move |lits| !is_tie(lits));
        let open = self.inequalities.all.iter().filter(|inequality| trail.is_open(inequality.condition));
        implications
            .chain(clauses.filter_map(|lits| self.mixed_clause(lits)))
            .chain(open.filter_map(|own| self.conditional(own)))
    }
}
