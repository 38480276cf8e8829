//! Products, quotients, remainders, powers and absolute values. The last operand of each is the result.
//!
//! Each narrows bounds by interval arithmetic in 128 bits, in constant time. Only the absolute value, and a power whose
//! exponent is not negative, are bounds consistent. A divisor has already lost the value 0.

use crate::domain::interval::{HUGE, Interval, capped_power, corners, hull, magnitude, product_bounds};
use crate::domain::{IntVar, saturate};
use crate::propagation::{Conflict, Cost, Event, Explanation, Propagator, Status, Store, Watches};

/// Two to this power is more than any value.
const VALUE_BITS: i128 = 62;

/// The smallest absolute value in an interval.
fn least_magnitude((min, max): Interval) -> i128 {
    min.max(-max).max(0)
}

/// The negative and the positive part of an interval, where they exist.
fn signed_parts((min, max): Interval) -> impl Iterator<Item = Interval> {
    [(min, max.min(-1)), (min.max(1), max)].into_iter().filter(|part| part.0 <= part.1)
}

/// The largest number whose power is at most `limit`, which is not negative.
fn root(limit: i128, exponent: i128) -> i128 {
    let bits = (0..=62 / exponent.min(62)).rev();
    let fits = |root: i128| capped_power(root, exponent) <= limit;
    bits.fold(0, |root, bit| if fits(root | 1 << bit) { root | 1 << bit } else { root })
}

fn interval(store: &Store, variable: IntVar) -> Interval {
    (store.min(variable).into(), store.max(variable).into())
}

fn confine(store: &mut Store, variable: IntVar, (min, max): Interval) -> Result<(), Conflict> {
    store.set_bounds(variable, saturate(min), saturate(max))
}

/// The bounds of those values in an interval whose absolute value is from `least` to `most`.
#[inline(always)]
pub(super) fn with_magnitude((min, max): (i64, i64), (least, most): (i64, i64)) -> (i64, i64) {
    let min = min.max(-most);
    let max = max.min(most);
    (if min > -least { min.max(least) } else { min }, if max < least { max.min(-least) } else { max })
}

fn confine_magnitude(store: &mut Store, variable: IntVar, least: i128, most: i128) -> Result<(), Conflict> {
    let (min, max) = with_magnitude(store.bounds(variable), (saturate(least), saturate(most)));
    store.set_bounds(variable, min, max)
}

fn times(store: &mut Store, x: IntVar, y: IntVar, z: IntVar) -> Result<(), Conflict> {
    confine(store, z, product_bounds(interval(store, x), interval(store, y)))?;
    for (factor, other) in [(x, y), (y, x)] {
        if !store.contains(z, 0) {
            store.remove(other, 0)?;
        }
        if !store.contains(other, 0) {
            // The operands fit 64 bits, where division is much faster.
            let inward = |z: i128, y: i128| {
                let (z, y) = ((z * y.signum()) as i64, y.abs() as i64);
                ((-(-z).div_euclid(y)).into(), z.div_euclid(y).into())
            };
            let parts =
                signed_parts(interval(store, other)).map(|part| corners(interval(store, z), part, inward));
            confine(store, factor, hull(parts))?;
        }
    }
    Ok(())
}

fn divide(store: &mut Store, x: IntVar, y: IntVar, q: IntVar) -> Result<(), Conflict> {
    let divisors = interval(store, y);
    confine(store, q, quotients(interval(store, x), divisors))?;
    let dividends = |q: i128, y: i128| {
        let (exact, slack) = (q * y, y.abs() - 1);
        (if exact > 0 { exact } else { exact - slack }, if exact < 0 { exact } else { exact + slack })
    };
    confine(store, x, hull(signed_parts(divisors).map(|part| corners(interval(store, q), part, dividends))))?;
    let (x, q) = (interval(store, x), interval(store, q));
    let most = magnitude(x).checked_div(least_magnitude(q)).unwrap_or(HUGE);
    confine_magnitude(store, y, least_magnitude(x) / (magnitude(q) + 1) + 1, most)
}

/// Only the size and the sign: the quotient, posted beside it, does the rest.
fn remainder(store: &mut Store, x: IntVar, y: IntVar, r: IntVar) -> Result<(), Conflict> {
    let ((min, max), limit) = (interval(store, x), magnitude(interval(store, y)) - 1);
    confine(store, r, (min.min(0).max(-limit), max.max(0).min(limit)))?;
    let (low, high) = interval(store, r);
    confine(store, x, (if low > 0 { low } else { min }, if high < 0 { high } else { max }))?;
    confine_magnitude(store, y, least_magnitude((low, high)) + 1, HUGE)
}

/// The least and the greatest of `bases`, which have one sign, whose power lies in `results`, and their powers.
/// The exponent is positive.
fn power_supports(bases: Interval, exponent: i128, results: Interval) -> Option<[Interval; 2]> {
    let signed = |negate: bool, (min, max): Interval| if negate { (-max, -min) } else { (min, max) };
    let (is_negative, is_odd) = (bases.0 < 0, exponent % 2 != 0);
    let ((mut least, mut most), (low, high)) =
        (signed(is_negative, bases), signed(is_negative && is_odd, results));
    if high < 0 {
        return None;
    }
    if capped_power(least, exponent) < low {
        least = root(low - 1, exponent) + 1;
    }
    if capped_power(most, exponent) > high {
        most = root(high, exponent);
    }
    let powers = (capped_power(least, exponent), capped_power(most, exponent));
    (least <= most).then(|| [signed(is_negative, (least, most)), signed(is_negative && is_odd, powers)])
}

/// Takes each exponent in turn. With one that may be negative, a check posted beside it does the rest.
fn power(store: &mut Store, base: IntVar, exponent: IntVar, z: IntVar) -> Result<(), Conflict> {
    let (bases, (least, most), results) =
        (interval(store, base), interval(store, exponent), interval(store, z));
    let mut hulls = [(HUGE, -HUGE); 3];
    let mut support = |found: [Interval; 3]| {
        for (all, one) in hulls.iter_mut().zip(found) {
            *all = hull([*all, one].into_iter());
        }
    };
    if least < 0 && least_magnitude(results) <= 1 {
        support([bases, (least, most.min(-1)), (-1, 1)]);
    }
    if least <= 0 && most >= 0 && results.0 <= 1 && results.1 >= 1 {
        support([bases, (0, 0), (1, 1)]);
    }
    // Past the bits of a value only the bases -1, 0 and 1 are left, for which all exponents of one parity are alike.
    let first_large = least.max(VALUE_BITS);
    for each in least.max(1)..=most.min(first_large + 1) {
        let last_alike = if each < first_large { each } else { most - (most - each) % 2 };
        for part in [(bases.0, bases.1.min(-1)), (bases.0.max(0), bases.1)] {
            if part.0 <= part.1
                && let Some([bases, powers]) = power_supports(part, each, results)
            {
                support([bases, (each, last_alike), powers]);
            }
        }
    }
    for (variable, supported) in [base, exponent, z].into_iter().zip(hulls) {
        confine(store, variable, supported)?;
    }
    Ok(())
}

/// Blames the bounds by which the results of an operation miss `result`, leaving out each that is not needed.
fn explain_miss(
    explanation: &mut Explanation,
    [x, y, result]: [IntVar; 3],
    results: fn(Interval, Interval) -> Interval,
) {
    let widen = |(min, max): (i64, i64)| (i128::from(min), i128::from(max));
    let mut operands = [x, y].map(|operand| widen(explanation.bounds(operand)));
    let wanted = widen(explanation.bounds(result));
    let misses = |[x, y]: [Interval; 2]| results(x, y).0 > wanted.1 || results(x, y).1 < wanted.0;
    if !misses(operands) {
        return;
    }
    for (position, operand) in [x, y].into_iter().enumerate() {
        let (min, max) = widen(explanation.root_bounds(operand));
        for loosen in [(min, i128::MIN), (i128::MAX, max)] {
            let mut looser = operands;
            looser[position] = (looser[position].0.min(loosen.0), looser[position].1.max(loosen.1));
            operands = if misses(looser) { looser } else { operands };
        }
        explanation.blame_at_least(operand, saturate(operands[position].0));
        explanation.blame_at_most(operand, saturate(operands[position].1));
    }
    match results(operands[0], operands[1]) {
        (least, _) if least > wanted.1 => explanation.blame_at_most(result, saturate(least - 1)),
        (_, most) => explanation.blame_at_least(result, saturate(most + 1)),
    }
}

fn quotients(x: Interval, y: Interval) -> Interval {
    hull(signed_parts(y).map(|part| corners(x, part, |x, y| (x / y, x / y))))
}

/// A propagator over two operands and a result. With the function that bounds its results, it explains itself.
macro_rules! operation {
    ($name:ident, $filter:ident $(, $results:ident)?) => {
        #[derive(Clone)]
        pub(crate) struct $name(pub IntVar, pub IntVar, pub IntVar);

        impl Propagator for $name {
            fn watch(&self, watches: &mut Watches) {
                watches.on(Event::Bounds, &[self.0, self.1, self.2]);
            }

            fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
                $filter(store, self.0, self.1, self.2).map(|()| Status::Active)
            }

            $(fn explain(&self, explanation: &mut Explanation) {
                explain_miss(explanation, [self.0, self.1, self.2], $results);
            })?

            fn cost(&self) -> Cost {
                Cost::Constant
            }
        }
    };
}

operation!(Times, times, product_bounds);
operation!(Divide, divide, quotients);
operation!(Remainder, remainder);
operation!(Power, power);

/// It needs only 64 bits, and knows when it is done.
#[derive(Clone)]
pub(crate) struct Abs(pub IntVar, pub IntVar);

impl Propagator for Abs {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, &[self.0, self.1]);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (min, max) = with_magnitude(store.bounds(self.0), store.bounds(self.1));
        let exact = store.reaches_bounds(self.0, min, max)?
            & store.reaches_bounds(self.1, min.max(-max).max(0), max.max(-min))?;
        Ok(if exact { Status::Fixpoint } else { Status::Active })
    }

    fn cost(&self) -> Cost {
        Cost::Constant
    }
}
