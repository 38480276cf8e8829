//! Mixed-integer rounding cuts of the model's rows (Marchand and Wolsey, 2001). For a knapsack they act like covers.

use itertools::Itertools;

use super::super::is_fractional;
use super::super::program::Program;
use crate::learning::kernel::{Row, Term, Trail};

/// A cut's weights are in parts of which this many make up the divisor.
const RESOLUTION: i128 = 120;
/// The divisors that are tried on one row.
const MAX_DIVISORS: usize = 4;

/// The same row, with each variable as its distance from the bound that is nearer in the simplex's solution.
fn in_distances(row: &Row, program: &Program, trail: &Trail) -> Row {
    let mut distances = Row { terms: Vec::new(), bound: row.bound };
    for &(weight, term) in &row.terms {
        let is_low = 2.0 * program.value(term) <= (trail.min(term) + trail.max(term)) as f64;
        let (weight, term) = if is_low { (weight, term) } else { (-weight, -term) };
        distances.bound -= i128::from(weight) * i128::from(trail.min(term));
        distances.terms.push((weight, Term { side: term.side, offset: -trail.lower(term.side) }));
    }
    distances
}

/// No term may be negative, so that each weight can be rounded down.
fn rounded(row: &Row, divisor: i128) -> Option<Row> {
    let remainder = Some(row.bound.rem_euclid(divisor)).filter(|&remainder| remainder > 0)?;
    let round = |&(weight, term): &(i64, Term)| {
        let weight = i128::from(weight);
        let part = (weight.rem_euclid(divisor) - remainder).max(0) * RESOLUTION / (divisor - remainder);
        ((weight.div_euclid(divisor) * RESOLUTION + part) as i64, term)
    };
    Some(Row {
        terms: row.terms.iter().map(round).collect(),
        bound: row.bound.div_euclid(divisor) * RESOLUTION,
    })
}

/// Cuts from each tight row, divided by the weights of its fractional variables. Only at the root.
pub(in crate::learning::relaxation) fn rounded_rows(program: &mut Program, trail: &Trail) -> Vec<Row> {
    let (mut cuts, mut work) = (Vec::new(), 0);
    for (row, dual) in program.simplex.duals().filter(|dual| !program.lines[dual.0].is_optional) {
        let row = program.lines[row].side(if dual > 0.0 { -1 } else { 1 });
        let weights = row.terms.iter().filter(|own| own.0.abs() > 1 && is_fractional(program.value(own.1)));
        let divisors = weights.map(|own| own.0.abs()).sorted_unstable().rev().dedup().take(MAX_DIVISORS);
        let distances = in_distances(&row, program, trail);
        cuts.extend(divisors.filter_map(|divisor| rounded(&distances, divisor.into())));
        work += 16 * row.terms.len();
    }
    program.simplex.work += work + 32 * cuts.iter().map(|cut| cut.terms.len()).sum::<usize>();
    cuts
}
