//! One row of the linear program, in exact integers.

use std::sync::Arc;

use super::simplex::Simplex;
use crate::learning::kernel::{Row, Term, Trail};

/// No column has a value beyond the first, and no row's weights add up to more than the second. So no sum overflows.
const MAX_VALUE: i64 = 1 << 40;
const MAX_NORM: f64 = (1u64 << 48) as f64;

/// `lower ≤ Σ weight × variable ≤ upper`.
#[derive(Clone)]
pub(super) struct Line {
    /// Different variables in ascending order, each with its weight.
    pub terms: Arc<[(u32, i64)]>,
    pub lower: i128,
    pub upper: i128,
    /// The sum of the weights' sizes.
    pub norm: f64,
    /// What the simplex's row is multiplied by, so that its coefficients are near one.
    pub scale: f64,
    /// Whether it may be dropped while it has slack.
    pub is_optional: bool,
}

impl Line {
    /// A row as it stands, apart from what is fixed at the root. There is none if its numbers are too large.
    pub fn plain(row: &Row, trail: &Trail) -> Option<Self> {
        let (mut terms, mut upper, mut norm) = (Vec::with_capacity(row.terms.len()), row.bound, 0.0);
        for &(weight, term) in &row.terms {
            let (min, max) = trail.root_bounds(term.variable());
            let constant =
                i128::from(term.offset) + i128::from(if min == max { term.signed(min) } else { 0 });
            upper = upper.checked_sub(constant.checked_mul(weight.into())?)?;
            if min < max {
                norm += weight.unsigned_abs() as f64;
                (norm <= MAX_NORM && -MAX_VALUE <= min && max <= MAX_VALUE).then_some(())?;
                terms.push((term.variable() as u32, term.signed(weight)));
            }
        }
        terms.sort_unstable();
        terms.dedup_by(|(variable, weight), (kept, total)| {
            *total += if variable == kept { *weight } else { 0 };
            variable == kept
        });
        terms.retain(|term| term.1 != 0);
        Some(Self { terms: terms.into(), lower: i128::MIN / 2, upper, norm, scale: 1.0, is_optional: false })
    }

    /// A row in its simplest form, unless its numbers are too large or the root's bounds make it true.
    pub fn new(row: &Row, trail: &Trail) -> Option<Self> {
        Self::plain(row, trail).filter(|line| line.upper.abs() < 1 << 100)?.simplified(trail)
    }

    /// The same without what is fixed at the root, and divided by its weights' common factor so that the first is
    /// positive. Where a bound is missing, it has the one that the variables' bounds imply.
    pub fn simplified(&self, trail: &Trail) -> Option<Self> {
        let (mut terms, mut fixed, mut least, mut most, mut factor) = (Vec::new(), 0, 0, 0, 0);
        for &(variable, weight) in self.terms.iter() {
            let (min, max) = trail.root_bounds(variable as usize);
            let ends = [min, max].map(|end| i128::from(end) * i128::from(weight));
            if min == max {
                fixed += ends[0];
            } else {
                (least, most) = (least + ends[0].min(ends[1]), most + ends[0].max(ends[1]));
                factor = num_integer::gcd(weight, factor);
                terms.push((variable, weight));
            }
        }
        let (lower, upper) = ((self.lower - fixed).max(least), (self.upper - fixed).min(most));
        // A row that cannot hold at all is left to propagation.
        if terms.is_empty() || (lower, upper) == (least, most) || lower > upper {
            return None;
        }
        let (below, above) = ((-lower).div_euclid(factor.into()), upper.div_euclid(factor.into()));
        let sign = terms[0].1.signum();
        let (lower, upper) = if sign > 0 { (-below, above) } else { (-above, below) };
        terms.iter_mut().for_each(|term| term.1 /= sign * factor);
        let sizes = terms.iter().map(|term| term.1.abs() as f64);
        let (smallest, largest) = (sizes.clone().fold(f64::MAX, f64::min), sizes.clone().fold(0.0, f64::max));
        let (norm, scale) = (sizes.sum(), 1.0 / (smallest * largest).sqrt());
        (lower <= upper).then(|| Self { terms: terms.into(), lower, upper, norm, scale, ..*self })
    }

    /// The bound that a multiple of it is at most that multiple of.
    pub fn bound(&self, multiple: i64) -> i128 {
        if multiple > 0 { self.upper } else { self.lower }
    }

    /// One of its two sides, by the sign of a multiple.
    pub fn side(&self, multiple: i64) -> Row {
        let term = |&(variable, weight): &(u32, i64)| {
            (multiple.signum() * weight, Term::of_variable(variable as usize))
        };
        let bound = i128::from(multiple.signum()) * self.bound(multiple);
        Row { terms: self.terms.iter().map(term).collect(), bound }
    }

    /// Its sum in the simplex's solution.
    pub fn activity(&self, simplex: &Simplex) -> f64 {
        self.terms.iter().map(|&(column, weight)| weight as f64 * simplex.value(column as usize)).sum()
    }

    /// How far the simplex's solution is on the wrong side of it, or else zero.
    pub fn violation(&self, simplex: &Simplex) -> f64 {
        let activity = self.activity(simplex);
        let excess = (activity - self.upper as f64).max(self.lower as f64 - activity);
        if excess <= 0.0 {
            return 0.0;
        }
        excess / self.terms.iter().map(|term| term.1 as f64 * term.1 as f64).sum::<f64>().sqrt()
    }
}
