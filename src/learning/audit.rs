//! Checks the clauses and the explanations for a small model against the list of its solutions.

use super::encode::Encoded;
use super::kernel::{Kernel, Lit, Term};
use super::search::{Cdcl, ModelLiterals};
use crate::model::Model;
use crate::run::{Atom, Decision, Meter};

/// How many solutions are followed through the clauses, and how many random descents are made.
const MAX_EXTENDED: usize = 24;
const DESCENTS: usize = 6;

struct Audit<'a> {
    model: &'a Model,
    solutions: &'a [Vec<i64>],
    /// Some solutions, with values for the inner variables too.
    extended: Vec<Vec<i64>>,
    meter: Meter,
}

/// No solution may be lost and no violation accepted. Each reason must have held, and must imply what it explains.
pub(crate) fn audit(model: &Model, solutions: &[Vec<i64>], random: &mut fastrand::Rng) -> Result<(), String> {
    let mut meter = Meter::default();
    let Some(encoded) = Encoded::new(model, false, &mut meter).map_err(|stop| stop.to_string())? else {
        return solutions.first().map_or(Ok(()), |lost| Err(format!("learning lost the solution {lost:?}")));
    };
    let mut audit = Audit { model, solutions, extended: Vec::new(), meter };
    let mut cdcl = Cdcl::new(&encoded, 0);
    for solution in random.choose_multiple(solutions, MAX_EXTENDED) {
        cdcl.assume(cdcl.kernel.equalities(solution));
        if cdcl.solve(&mut audit.meter) != Ok(true) {
            // A wrong reason is the likelier cause, and says more.
            (0..DESCENTS).try_for_each(|_| audit.descend(&mut encoded.kernel.clone(), random))?;
            return Err(format!("learning lost the solution {solution:?}"));
        }
        audit.extended.push(cdcl.kernel.shared_values());
    }
    let mut kernel = encoded.kernel;
    for _ in 0..DESCENTS {
        audit.descend(&mut kernel, random)?;
        kernel.backtrack(0);
    }
    Ok(())
}

fn draw_decision(kernel: &Kernel, random: &mut fastrand::Rng) -> Option<Lit> {
    let trail = &kernel.trail;
    let is_open = |term: &Term| kernel.is_ordered(term.variable()) && trail.min(*term) < trail.max(*term);
    let open: Vec<Term> = (0..trail.variables()).map(Term::of_variable).filter(is_open).collect();
    let term = random.choice(open)?;
    let is_low = term.at_most(random.i64(trail.min(term)..trail.max(term)));
    Some(if random.bool() { is_low } else { !is_low })
}

impl Audit<'_> {
    fn descend(&mut self, kernel: &mut Kernel, random: &mut fastrand::Rng) -> Result<(), String> {
        let mut literals = ModelLiterals::new(self.model.variables.len());
        while let Some(decision) = draw_decision(kernel, random) {
            let first = kernel.trail.entries.len() + 1;
            kernel.decide(decision);
            let is_consistent = kernel.propagate(&mut self.meter).map_err(|stop| stop.to_string())?;
            // Creeping bounds repeat the same few reasons.
            for (place, entry) in kernel.trail.entries.iter().enumerate().skip(first).take(200) {
                let lit = Lit::new(entry.side, random.i64(entry.old + 1..=entry.new));
                let mut because = Vec::new();
                let blamed = kernel.explain(lit, entry.reason, place as u32, &mut because);
                Self::held(kernel, blamed, &because, place)?;
                because.push(!lit);
                self.excludes_nothing(kernel, &mut literals, &because)?;
            }
            if !is_consistent {
                let mut because = Vec::new();
                let blamed = kernel.explain_conflict(&mut because);
                Self::held(kernel, blamed, &because, kernel.trail.entries.len())?;
                return self.excludes_nothing(kernel, &mut literals, &because);
            }
        }
        let values: Vec<i64> =
            (1..=self.model.variables.len()).map(|variable| kernel.value(variable)).collect();
        if self.solutions.contains(&values) { Ok(()) } else { Err(format!("learning accepted {values:?}")) }
    }

    /// Checks that an explanation held before the entry at `end`.
    fn held(
        kernel: &Kernel,
        blamed: Result<(), Decision>,
        because: &[Lit],
        end: usize,
    ) -> Result<(), String> {
        if let Err(Decision { variable, atom, value }) = blamed {
            let relation =
                [(Atom::Equal, "="), (Atom::NotEqual, "≠"), (Atom::AtMost, "≤"), (Atom::AtLeast, "≥")];
            let relation = relation.iter().find(|entry| entry.0 == atom).map_or("", |entry| entry.1);
            return Err(format!("an explanation blamed x{variable} {relation} {value}, which did not hold"));
        }
        match because.iter().find(|&&lit| !kernel.trail.held_before(lit, end as u32)) {
            Some(lit) => Err(format!("an explanation has {lit:?}, which did not hold")),
            None => Ok(()),
        }
    }

    /// Checks that no solution has all of `nogood`.
    fn excludes_nothing(
        &self,
        kernel: &Kernel,
        literals: &mut ModelLiterals,
        nogood: &[Lit],
    ) -> Result<(), String> {
        let plain = self.solutions.iter().map(|own| (&own[..], &[][..]));
        let extended = self.extended.iter().map(|all| (&all[1..=self.model.variables.len()], &all[..]));
        // A literal is known to hold by the inner variables, or as a bound or a range of one of the model's.
        let meanings: Vec<_> = nogood.iter().map(|&lit| literals.meaning(lit, kernel)).collect();
        let is_excluded = |&(own, all): &(&[i64], &[i64])| {
            nogood.iter().zip(&meanings).all(|(&lit, meaning)| match meaning {
                _ if kernel.trail.holds_at_root(lit) => true,
                Some((variable, allowed)) => allowed.contains(own[*variable]),
                None => lit.variable() < all.len() && lit.holds_in(all),
            })
        };
        match plain.chain(extended).find(is_excluded) {
            Some((solution, _)) => Err(format!("an explanation rules out the solution {solution:?}")),
            None => Ok(()),
        }
    }
}
