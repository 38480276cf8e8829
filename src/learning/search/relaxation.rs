//! Adds up the model's inequalities into one that bounds the cost, or that cannot hold at all.
//!
//! Resolution cannot count: it takes exponentially long to see that eight nurses cannot work seventy shifts. The
//! duals of the linear relaxation say which multiples to add. They are rounded, and the sum is worked out exactly, so
//! an inexact solution only makes it weaker.

use std::collections::{BTreeMap, HashSet};

use super::primal_dual::PrimalDual;
use crate::learning::encode::Cost;
use crate::learning::kernel::{Kernel, Lit, Row, Term};
use crate::run::{Meter, Stop};

/// The relaxation has no more coefficients than this, and no variable wider than the next.
const MAX_COEFFICIENTS: usize = 1 << 18;
const MAX_WIDTH: i64 = 1 << 40;
/// A row's slack is charged once the gap leaves it less than this part of its range.
const TIGHTNESS: i128 = 4;
/// The iterations of the first attempt. They double until the last.
const FIRST_ITERATIONS: u64 = 128;
const LAST_ITERATIONS: u64 = 1 << 14;
/// The search does this many times as much work as the attempts, and more after each that shows nothing.
const FIRST_RESTRAINT: u64 = 4;
/// Duals are often simple fractions, which these denominators make exact.
const DENOMINATORS: [f64; 5] = [1.0, 12.0, 2520.0, 1_048_576.0, 1_073_741_824.0];

pub(super) struct Relaxation {
    rows: Vec<Row>,
    /// The latest sum, unless its rows' slacks have been charged.
    uncharged: Option<Combination>,
    /// Whether each row is long, and not half of an equation.
    has_slack: Vec<bool>,
    program: PrimalDual,
    has_helped: bool,
    iterations: u64,
    restraint: u64,
    /// The steps of the search that the attempts so far have been paid for with.
    paid: u64,
}

/// A sum of multiples of rows and of the cost's definition.
struct Combination {
    weights: BTreeMap<usize, i128>,
    bound: i128,
    /// The rows that have slack, by their places, and the multiple of each.
    multiples: Vec<(usize, i128)>,
}

impl Combination {
    fn add(&mut self, factor: i128, terms: &[(i64, Term)], bound: i128) -> Option<()> {
        self.bound = self.bound.checked_add(factor.checked_mul(bound)?)?;
        for &(weight, term) in terms {
            let weight = factor.checked_mul(weight.into())?;
            self.bound = self.bound.checked_sub(weight.checked_mul(term.offset.into())?)?;
            let sum = self.weights.entry(term.variable()).or_default();
            *sum = sum.checked_add(term.signed(weight))?;
        }
        Some(())
    }

    /// By how much it raises the cost's bound at the root, given its excess.
    fn gain(&self, excess: i128, kernel: &Kernel, cost: Option<&Cost>) -> f64 {
        if excess > 0 {
            return f64::INFINITY;
        }
        let Some(&Cost { term, .. }) = cost else { return 0.0 };
        let weight = self.weights.get(&term.variable()).map_or(0, |&weight| term.signed(weight));
        let range = (kernel.trail.max(term) - kernel.trail.min(term)) as f64;
        if weight < 0 { range - excess as f64 / weight as f64 } else { 0.0 }
    }

    fn post(&self, kernel: &mut Kernel) {
        let term = |(&variable, &weight): (&usize, &i128)| (weight as i64, Term::of_variable(variable));
        kernel.add_inequality(Lit::TRUE, &self.weights.iter().map(term).collect::<Vec<_>>(), self.bound);
    }

    /// By how much its least value exceeds its bound, unless that could overflow.
    fn excess(&self, kernel: &Kernel) -> Option<i128> {
        let (mut least, mut size) = (0, self.bound.checked_abs()?);
        for (&variable, &weight) in &self.weights {
            let term = Term::of_variable(variable);
            let ends = [kernel.trail.min(term), kernel.trail.max(term)].map(i128::from);
            let ends = (weight.abs() < 1 << 60).then(|| ends.map(|end| end * weight))?;
            size = size.checked_add(ends[0].abs().max(ends[1].abs())).filter(|&size| size < 1 << 120)?;
            least += ends[0].min(ends[1]);
        }
        Some(least - self.bound)
    }
}

impl Relaxation {
    /// Only at the root.
    pub fn new(kernel: &mut Kernel, cost: Option<&Cost>) -> Self {
        let width = |&(_, term): &(i64, Term)| kernel.trail.max(term) - kernel.trail.min(term);
        let (mut size, cost_variable) =
            (0, cost.filter(|cost| cost.penalties.len() > 1).map(|cost| cost.term.variable()));
        let is_usable =
            |term: &(i64, Term)| width(term) <= MAX_WIDTH && Some(term.1.variable()) != cost_variable;
        let has_room = |row: &Row| {
            size += row.terms.len();
            size <= MAX_COEFFICIENTS
        };
        let rows: Vec<Row> =
            kernel.rows().filter(|row| row.terms.iter().all(is_usable)).take_while(has_room).collect();
        let program = PrimalDual::new(&rows, cost.map_or(&[], |cost| &cost.penalties), &kernel.trail);
        kernel.ticks += 32 * size as u64;
        let key = |row: &Row, sign: i64| {
            let signed = |&(weight, term): &(i64, Term)| (term.variable(), term.signed(sign * weight));
            row.terms.iter().map(signed).collect::<BTreeMap<_, _>>()
        };
        let is_long = |row: &&Row| row.terms.len() > 3;
        let keys: HashSet<_> = rows.iter().filter(is_long).map(|row| key(row, 1)).collect();
        let has_slack = rows.iter().map(|row| is_long(&row) && !keys.contains(&key(row, -1))).collect();
        Self {
            has_helped: false,
            has_slack,
            uncharged: None,
            rows,
            program,
            iterations: FIRST_ITERATIONS,
            restraint: FIRST_RESTRAINT,
            paid: 0,
        }
    }

    /// Whether a search that has taken `steps` can afford the next attempt.
    pub fn is_due(&self, steps: u64) -> bool {
        self.iterations <= LAST_ITERATIONS && steps >= self.paid + self.price()
    }

    /// Values near the relaxation's solution, if that has told anything.
    pub fn rounded(&self, random: &mut fastrand::Rng) -> Option<Vec<(usize, i64)>> {
        self.has_helped.then(|| self.program.rounded(random))
    }

    fn price(&self) -> u64 {
        self.restraint * self.iterations * self.program.steps_per_iteration()
    }

    /// Goes on solving, and adds the sum if it says more than the root does. Only at the root.
    pub fn attempt(
        &mut self,
        kernel: &mut Kernel,
        cost: Option<&Cost>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.paid += self.price();
        let is_solved = self.program.iterate(self.iterations, meter)?;
        self.iterations = if is_solved { u64::MAX } else { 2 * self.iterations };
        let duals = self.program.duals();
        // Without a cost only the direction counts.
        let unit = if cost.is_some() { 1.0 } else { duals.iter().copied().fold(f64::MIN_POSITIVE, f64::max) };
        let mut best: Option<(f64, Combination)> = None;
        for denominator in DENOMINATORS {
            kernel.ticks += 64 * self.program.steps_per_iteration();
            let Some(sum) = self.combine(&duals, denominator / unit, cost) else { continue };
            let Some(excess) = sum.excess(kernel) else { continue };
            let gain = sum.gain(excess, kernel, cost);
            if gain > best.as_ref().map_or(0.0, |best| best.0) {
                best = Some((gain, sum));
            }
        }
        let Some((_, sum)) = best else {
            self.restraint += self.restraint / 2;
            return Ok(());
        };
        sum.post(kernel);
        (self.uncharged, self.has_helped) = (Some(sum), true);
        self.charge_slacks(kernel);
        Ok(())
    }

    /// Once the gap to the best is small, adds the sum again with a variable for what each row leaves of its bound.
    /// Rows can then waste no more between them than the gap. Only at the root.
    pub fn charge_slacks(&mut self, kernel: &mut Kernel) {
        let Some(sum) = &mut self.uncharged else { return };
        let Some(excess) = sum.excess(kernel) else { return };
        let least = |&(weight, term): &(i64, Term)| {
            i128::from(weight)
                * i128::from(if weight > 0 { kernel.trail.min(term) } else { kernel.trail.max(term) })
        };
        let slacks = sum.multiples.iter().map(|&(place, factor)| {
            let row = &self.rows[place];
            (row, factor, row.bound - row.terms.iter().map(least).sum::<i128>())
        });
        let is_tight = |&(_, factor, most): &(&Row, i128, i128)| {
            factor < 1 << 60 && (1..=MAX_WIDTH.into()).contains(&most) && factor * most > TIGHTNESS * -excess
        };
        let tight: Vec<_> = slacks.filter(is_tight).collect();
        if tight.is_empty() || 2 * tight.len() < sum.multiples.len() {
            return;
        }
        for (row, factor, most) in tight {
            let slack = kernel.new_variable(0, most as i64);
            let negated: Vec<_> =
                row.terms.iter().map(|&(weight, term)| (-weight, term)).chain([(-1, slack)]).collect();
            kernel.add_inequality(Lit::TRUE, &negated, -row.bound);
            sum.weights.insert(slack.variable(), factor);
        }
        sum.post(kernel);
        self.uncharged = None;
    }

    fn combine(&self, duals: &[f64], scale: f64, cost: Option<&Cost>) -> Option<Combination> {
        let mut sum = Combination { weights: BTreeMap::new(), bound: 0, multiples: Vec::new() };
        if let Some(cost) = cost {
            sum.add(scale as i128, &cost.penalties, -cost.constant)?;
            sum.add(scale as i128, &[(-1, cost.term)], 0)?;
        }
        for (place, (row, dual)) in self.rows.iter().zip(duals).enumerate() {
            let factor = (dual * scale).round() as i128;
            if factor > 0 {
                sum.add(factor, &row.terms, row.bound)?;
                sum.multiples.extend(self.has_slack[place].then_some((place, factor)));
            }
        }
        Some(sum)
    }
}
