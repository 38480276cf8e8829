//! The kernel's constraints as linear inequalities, as far as they have that form. They hold at the root.

use super::clauses::Action;
use super::linear::Summand;
use super::{Kernel, Lit, Term};

/// `Σ weight × term ≤ bound`.
pub(crate) struct Row {
    pub terms: Vec<(i64, Term)>,
    pub bound: i128,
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
        let term = |summand: &Summand| (summand.weight, Term { side: summand.side, offset: 0 });
        let inequalities = required
            .map(move |own| Some(Row { terms: own.summands.iter().map(term).collect(), bound: own.bound }));
        let groups = self.groups.iter().map(|group| self.row(group.iter().map(|&lit| (1, lit)), None, 1));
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
        let flags = (0..2 * trail.variables() as u32).map(|side| Lit::new(side, trail.lower(side) + 1));
        let implications = flags.filter(|&lit| trail.is_open(lit)).flat_map(move |lit| {
            self.clauses.triggers(lit).filter_map(move |action| match action {
                Action::Imply(other) if lit.side < other.side && !trail.is_true(other) => {
                    Some(self.row([(1, lit), (-1, other)].into_iter(), None, 0))
                }
                _ => None,
            })
        });
        inequalities.chain(groups).chain(hulls).chain(values).chain(clauses).chain(implications).flatten()
    }
}
