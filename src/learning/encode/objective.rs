//! The objective as a cost to be minimised, with the sum that it stands for.

use rustc_hash::FxHashMap;

use crate::domain::IntVar;
use crate::learning::kernel::{Kernel, Term};
use crate::propagation::{Form, Reification};

/// Sums within sums are opened up this deep.
const MAX_DEPTH: usize = 4;

#[derive(Clone)]
pub(crate) struct Cost {
    pub term: Term,
    /// The cost equals `constant + Σ weight × term`, with positive weights.
    pub penalties: Vec<(i64, Term)>,
    pub constant: i128,
}

impl Cost {
    pub(super) fn new(objective: IntVar, maximise: bool, forms: &[Form], kernel: &mut Kernel) -> Self {
        let term = if maximise { -Term::from(objective) } else { objective.into() };
        let range = |&(weight, view): &(i64, IntVar)| {
            i128::from(weight.abs())
                * i128::from(kernel.trail.max(view.into()) - kernel.trail.min(view.into()))
        };
        // The equations that may define each of the kernel's variables.
        let mut equations = FxHashMap::<usize, Vec<_>>::default();
        for (position, form) in forms.iter().enumerate() {
            let Form::Linear { terms, bound, equality: true, mode: Reification::Is(true) } = form else {
                continue;
            };
            // A sum's total is the objective, or else a term with the widest range.
            let widest = terms.iter().map(range).max().unwrap_or(0);
            for total in terms.iter().filter(|term| term.0.abs() == 1) {
                if total.1.id == objective.id || range(total) == widest {
                    let variable = Term::from(total.1).variable();
                    equations.entry(variable).or_default().push((position, *total, terms, *bound));
                }
            }
        }
        let mut penalties = vec![(1, term)];
        let mut constant = 0;
        let mut used = Vec::new();
        for _ in 0..MAX_DEPTH {
            for (weight, penalty) in std::mem::take(&mut penalties) {
                let mut known = equations.get(&penalty.variable()).into_iter().flatten();
                let fits =
                    |terms: &[(i64, IntVar)]| terms.iter().all(|term| term.0.abs() < (1 << 40) / weight);
                let Some(&(position, (sign, own), terms, bound)) =
                    known.find(|(position, _, terms, bound)| {
                        !used.contains(position) && fits(terms) && bound.abs() < 1 << 62
                    })
                else {
                    penalties.push((weight, penalty));
                    continue;
                };
                used.push(position);
                // sign × own + rest = bound, and the penalty is ±(own − its offset) + the penalty's.
                let direction = penalty.signed(weight);
                constant += i128::from(direction) * (i128::from(sign) * bound - i128::from(own.offset));
                constant += i128::from(weight) * i128::from(penalty.offset);
                for &(inner, view) in terms.iter().filter(|term| term.1.id != own.id) {
                    let signed = -direction * sign * inner;
                    penalties.push((signed.abs(), if signed > 0 { view.into() } else { -Term::from(view) }));
                }
            }
        }
        for variable in penalties.iter().map(|penalty| penalty.1).chain([term]).map(Term::variable) {
            kernel.use_bounds(variable);
        }
        Self { term, penalties, constant }
    }
}
