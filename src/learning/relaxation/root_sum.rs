//! Solves the relaxation at the root now and then, for a search that does without it at the nodes. The sum that bounds
//! the cost, or that cannot hold at all, is added to the kernel for good.

use super::simplex::Status;
use super::{Relaxation, Witness};
use crate::learning::encode::{Cost, Redundant};
use crate::learning::kernel::{Kernel, Lit, Row};
use crate::run::{Meter, Stop};

/// A row's slack is charged once the gap leaves it less than this part of its range.
const TIGHTNESS: i128 = 4;
const MAX_SLACK: i128 = 1 << 40;
/// The steps of the first attempt. They double until the last.
const FIRST_STEPS: u64 = 1 << 15;
const LAST_STEPS: u64 = 1 << 24;
/// The search does this many times as much work as the attempts, and more after each that shows nothing.
const FIRST_RESTRAINT: u64 = 3;

pub(in crate::learning) struct RootSum {
    relaxation: Relaxation,
    /// The latest sum, with the long inequalities in it and their multiples, unless their slacks have been charged.
    uncharged: Option<(Row, Vec<(Row, i64)>)>,
    has_helped: bool,
    steps: u64,
    restraint: u64,
    /// The steps of the search that the attempts so far have been paid for with.
    paid: u64,
}

impl RootSum {
    /// Only at the root, which must be propagated.
    pub fn new(kernel: &mut Kernel, cost: Option<&Cost>, redundant: &Redundant) -> Self {
        let relaxation = Relaxation::new(kernel, cost, redundant);
        Self {
            relaxation,
            uncharged: None,
            has_helped: false,
            steps: FIRST_STEPS,
            restraint: FIRST_RESTRAINT,
            paid: 0,
        }
    }

    /// Whether a search that has taken `steps` can afford the next attempt.
    pub fn is_due(&self, steps: u64) -> bool {
        self.steps <= LAST_STEPS && steps >= self.paid + self.restraint * self.steps
    }

    /// Values near the relaxation's solution, if that has told anything.
    pub fn rounded(&self, random: &mut fastrand::Rng) -> Option<Vec<(usize, i64)>> {
        self.has_helped.then(|| self.relaxation.rounded(|| random.f64()).collect())
    }

    /// Goes on solving, and adds the sum if it says as much as the root does. Only at the root.
    pub fn attempt(&mut self, kernel: &mut Kernel, witness: Witness, meter: &mut Meter) -> Result<(), Stop> {
        self.paid += self.restraint * self.steps;
        let relaxation = &mut self.relaxation;
        relaxation.program.follow(&kernel.trail);
        let is_solved = meter.with_own_turn(self.steps, |meter| relaxation.solve(kernel, witness, meter))?;
        self.steps = if is_solved { u64::MAX } else { 2 * self.steps };
        let lemma = relaxation.lemma(kernel, witness);
        let bounds_cost = |(sum, multiples): &(Row, super::program::Multiples)| {
            let cost = relaxation.program.objective.as_ref().map(|objective| objective.term);
            let range = cost.map_or(0, |cost| kernel.trail.max(cost) - kernel.trail.min(cost));
            let is_bound = !matches!(relaxation.status, Status::Infeasible(_));
            // Another search may have given the same bound, but not the sum that propagates it.
            let most = if is_bound { i128::from(multiples.unit) * (i128::from(range) + 1) } else { 0 };
            !multiples.rows.is_empty() && sum.slack(&kernel.trail) < most
        };
        let Some((sum, multiples)) = lemma.filter(bounds_cost) else {
            self.restraint += self.restraint / 2;
            return Ok(());
        };
        kernel.add_inequality(Lit::TRUE, &sum.terms, sum.bound);
        let largest = multiples.rows.iter().map(|own| own.1.abs()).max().unwrap_or(0);
        let lines = multiples
            .rows
            .iter()
            .filter(|own| own.1.abs() > largest >> 20)
            .map(|&(row, multiple)| (&relaxation.program.lines[row], multiple));
        let lines = lines.filter(|(line, _)| line.terms.len() > 3 && line.lower < line.upper);
        let rows = lines.map(|(line, multiple)| (line.side(multiple), multiple.abs())).collect();
        (self.uncharged, self.has_helped) = (Some((sum, rows)), true);
        self.charge_slacks(kernel);
        Ok(())
    }

    /// Once the gap to the best is small, adds the sum again with a variable for what each row leaves of its bound.
    /// Rows can then waste no more between them than the gap. Only at the root.
    pub fn charge_slacks(&mut self, kernel: &mut Kernel) {
        let Some((sum, rows)) = &mut self.uncharged else { return };
        let gap = sum.slack(&kernel.trail);
        let slacks = rows.iter().map(|(row, multiple)| (row, *multiple, row.slack(&kernel.trail)));
        let is_tight = |&(_, multiple, most): &(&Row, i64, i128)| {
            (1..=MAX_SLACK).contains(&most) && i128::from(multiple) * most > TIGHTNESS * gap
        };
        let tight: Vec<_> = slacks.filter(is_tight).collect();
        if tight.is_empty() || 2 * tight.len() < rows.len() {
            return;
        }
        for (row, multiple, most) in tight {
            let slack = kernel.new_variable(0, most as i64);
            let negated: Vec<_> =
                row.terms.iter().map(|&(weight, term)| (-weight, term)).chain([(-1, slack)]).collect();
            kernel.add_inequality(Lit::TRUE, &negated, -row.bound);
            sum.terms.push((multiple, slack));
        }
        kernel.add_inequality(Lit::TRUE, &sum.terms, sum.bound);
        self.uncharged = None;
    }
}
