//! Mixed-integer rounding cuts (Marchand and Wolsey, 2001), of single rows and of the tableau's. Those of the tableau
//! are Gomory's. A row's sum is a whole number, so it is rounded like any variable.

use super::super::program::{Multiples, Program};
use crate::learning::kernel::{Row, Term, Trail};

/// A cut's weights are multiples of one part in this many, before rows are replaced by their terms.
const RESOLUTION: i128 = 120;
const MAX_WEIGHT: i128 = 1 << 20;
/// A bound this close to a multiple of the divisor gives a cut that is weak or unsteady.
const MIN_FRACTION: f64 = 0.02;
/// The divisors that are tried on one row.
const MAX_DIVISORS: usize = 4;

/// A variable, or the sum of a row, as its distance from the bound that is nearer in the simplex's solution.
struct Distance {
    source: Source,
    weight: i128,
    /// One from a lower bound, and minus one from an upper.
    direction: i128,
    origin: i128,
    range: i128,
}

#[derive(Clone, Copy)]
enum Source {
    Column(u32),
    Row(usize),
}

/// `Σ weight × distance = total`.
struct Equation {
    distances: Vec<Distance>,
    total: i128,
}

impl Equation {
    fn new(multiples: &Multiples, program: &mut Program, trail: &Trail) -> Self {
        let mut equation = Self { distances: Vec::new(), total: 0 };
        let mut add = |source, weight: i64, (min, max): (i128, i128), value: f64| {
            let (direction, origin) = if value - min as f64 <= max as f64 - value { (1, min) } else { (-1, max) };
            equation.total -= i128::from(weight) * origin;
            let (weight, range) = (direction * i128::from(weight), max - min);
            equation.distances.extend((range > 0).then_some(Distance { source, weight, direction, origin, range }));
        };
        for (column, weight) in program.weights(multiples, 0) {
            let (min, max) = trail.root_bounds(column as usize);
            add(Source::Column(column), weight, (min.into(), max.into()), program.simplex.value(column as usize));
        }
        for &(row, multiple) in &multiples.rows {
            let line = &program.lines[row];
            add(Source::Row(row), -multiple, (line.lower, line.upper), line.activity(&program.simplex));
        }
        equation
    }

    fn cut(&self, divisor: i128, program: &mut Program) -> Option<Row> {
        let remainder = self.total.rem_euclid(divisor);
        (MIN_FRACTION..1.0 - MIN_FRACTION).contains(&(remainder as f64 / divisor as f64)).then_some(())?;
        let rest = divisor - remainder;
        let mut cut = Row { terms: Vec::new(), bound: self.total.div_euclid(divisor) * RESOLUTION };
        // Weights are rounded down, which is always sound. Some may be rounded up, while together that adds less
        // than one to a sum of whole numbers. This keeps the zeros that the floats have just missed.
        let mut allowance = rest - 1;
        for own in &self.distances {
            let part = (own.weight.rem_euclid(divisor) - remainder).max(0) * RESOLUTION;
            let mut weight = own.weight.div_euclid(divisor) * RESOLUTION + part / rest;
            let rise = (rest - part % rest).saturating_mul(own.range);
            if rise < allowance / 64 {
                (weight, allowance) = (weight + 1, allowance - rise);
            }
            (weight.abs() <= MAX_WEIGHT).then_some(())?;
            cut.bound += weight * own.direction * own.origin;
            let weight = (weight * own.direction) as i64;
            match own.source {
                _ if weight == 0 => {}
                Source::Column(column) => cut.terms.push((weight, Term::of_variable(column as usize))),
                Source::Row(row) => {
                    for &(column, inner) in program.lines[row].terms.iter() {
                        cut.terms.push((weight.checked_mul(inner)?, Term::of_variable(column as usize)));
                    }
                }
            }
        }
        program.simplex.work += 24 * (self.distances.len() + cut.terms.len());
        Some(cut)
    }
}

/// The cut from the row of the tableau that belongs to a column with a fractional value.
pub(super) fn of_tableau(column: usize, program: &mut Program, trail: &Trail) -> Option<Row> {
    let multiples = program.isolate(column);
    Equation::new(&multiples, program, trail).cut(multiples.unit.into(), program)
}

/// Cuts from each tight row, divided by the weights of its fractional variables.
pub(in crate::learning::relaxation) fn of_rows(program: &mut Program, trail: &Trail) -> Vec<Row> {
    let mut cuts = Vec::new();
    for (row, dual) in Vec::from_iter(program.simplex.duals()) {
        let line = &program.lines[row];
        let is_fractional = |column: u32| super::super::is_fractional(program.simplex.value(column as usize));
        let weights = line.terms.iter().filter(|term| term.1.abs() > 1 && is_fractional(term.0));
        let mut divisors = Vec::from_iter(weights.map(|term| term.1.abs()));
        divisors.sort_unstable_by_key(|&divisor| -divisor);
        divisors.dedup();
        if line.is_optional || divisors.is_empty() {
            continue;
        }
        let multiples = Multiples { rows: vec![(row, if dual > 0.0 { -1 } else { 1 })], unit: 1 };
        let equation = Equation::new(&multiples, program, trail);
        cuts.extend(divisors.into_iter().take(MAX_DIVISORS).filter_map(|divisor| equation.cut(divisor.into(), program)));
    }
    cuts
}
