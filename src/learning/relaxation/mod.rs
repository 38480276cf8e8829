//! The linear relaxation of what the kernel holds, which bounds the cost and prunes at the nodes of a search.
//!
//! Resolution cannot count: it takes exponentially long to see that eight nurses cannot work seventy shifts. The
//! relaxation's duals say which multiples of the model's inequalities to add, and the sum is a lemma that propagates
//! and explains like any other inequality (Devriendt, Gleixner and Nordström, 2021).

mod choice;
mod cuts;
mod line;
mod program;
mod root_sum;
mod separation;
mod simplex;

pub(super) use choice::Guidance;
use choice::PseudoCosts;
use cuts::{Probes, Tour};
use line::Line;
use program::{Objective, Program};
pub(super) use root_sum::RootSum;
use simplex::Status;

use super::encode::{Cost, Redundant};
use super::kernel::{Kernel, Lit, Row};
use crate::run::{Meter, Stop};

/// The program starts with no more coefficients than this, and as many wait until they are broken.
const MAX_COEFFICIENTS: usize = 1 << 19;
/// A solve ends after so many pivots or rounds of added rows, and its bound is used as it stands.
const ROOT_LIMITS: (u32, u32) = (1 << 20, 400);
const NODE_LIMITS: (u32, u32) = (2000, 3);
/// What is left of a conflict's weight after the next.
const FADING: f64 = 0.99;

fn is_fractional(value: f64) -> bool {
    (value - value.round()).abs() > 1e-5
}

/// A known solution, against which each cut and lemma is checked.
pub(super) type Witness<'a> = Option<&'a [i64]>;

fn check(row: &Row, witness: Witness) {
    assert!(
        witness.is_none_or(|values| row.holds_in(values)),
        "an inequality of the relaxation excludes a solution"
    );
}

/// What the relaxation has made of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Nothing,
    /// It has set bounds, which are to be propagated.
    Pruned,
    Conflict,
    /// The turn is over, and the next call goes on from here.
    Paused,
}

#[derive(Clone)]
pub(super) struct Relaxation {
    pub guidance: Guidance,
    /// The best bound that it has had at the root.
    pub root_cost: f64,
    /// The search's conflicts, and those that it has found. The older ones count for less.
    conflicts: f64,
    own_conflicts: f64,
    /// The rounds of cuts that it may still make at the root.
    rounds: u32,
    probes: Probes,
    program: Program,
    /// Rows that are seldom tight, and so join the program only when its solution breaks them.
    waiting: Vec<Line>,
    tours: Vec<Tour>,
    pseudo_costs: PseudoCosts,
    status: Status,
    /// Whether the search has yet to hear of the latest solution.
    is_fresh: bool,
    /// The pivots and the rounds of added rows at this node, if it is being solved.
    solving: Option<(u32, u32)>,
    /// The cost's upper bound when the latest lemma was applied.
    ceiling: i64,
    /// The cost before the latest round of cuts, and the rounds in a row that have gained next to nothing.
    before_round: f64,
    idle_rounds: u32,
    /// The rows and the columns just after the program was last rebuilt.
    built: (usize, usize),
}

impl Relaxation {
    /// Only at the root, which must be propagated.
    pub fn new(kernel: &mut Kernel, cost: Option<&Cost>, redundant: &Redundant) -> Self {
        let trail = &kernel.trail;
        // The objective stands for the equation that defines the cost.
        let total = cost.filter(|cost| cost.penalties.len() > 1).map(|cost| cost.term.variable());
        let mut work = 0;
        let mut lines = |rows: &mut dyn Iterator<Item = Row>| {
            let end = work + MAX_COEFFICIENTS;
            let rows = rows.take_while(|row| {
                work += row.terms.len();
                work <= end
            });
            let rows = rows.filter(|row| row.terms.iter().all(|term| Some(term.1.variable()) != total));
            program::merged(rows.filter_map(|row| Line::new(&row, trail)))
        };
        let first = lines(&mut kernel.rows());
        let waiting = lines(&mut redundant.rows.iter().cloned().chain(kernel.loose_rows()));
        let program = Program::new(first, &waiting, cost.and_then(|cost| Objective::new(cost, trail)), trail);
        kernel.ticks += 24 * work as u64;
        Self {
            guidance: Guidance::default(),
            is_fresh: false,
            root_cost: f64::MIN,
            conflicts: 0.0,
            own_conflicts: 0.0,
            rounds: 0,
            probes: Probes::default(),
            tours: redundant.tours.iter().filter_map(|arcs| Tour::new(arcs, &program, kernel)).collect(),
            built: (program.lines.len(), program.columns.len()),
            program,
            waiting,
            pseudo_costs: PseudoCosts::default(),
            status: Status::Unfinished,
            solving: None,
            ceiling: i64::MAX,
            before_round: f64::MIN,
            idle_rounds: 0,
        }
    }

    /// The share of the latest conflicts that it has found.
    pub fn share(&self) -> f64 {
        self.own_conflicts / self.conflicts.max(1.0)
    }

    /// Solves under the kernel's bounds, or until the cost is above its upper bound. `false` means that the turn is
    /// over first.
    fn solve(&mut self, kernel: &mut Kernel, witness: Witness, meter: &mut Meter) -> Result<bool, Stop> {
        let is_root = kernel.trail.level() == 0;
        // The random costs may have lifted the objective a little.
        let ceiling =
            self.program.objective.as_ref().map_or(f64::MAX, |own| kernel.trail.max(own.term) as f64 + 0.1);
        let (most_pivots, most_rounds) = if is_root { ROOT_LIMITS } else { NODE_LIMITS };
        let (mut pivots, mut rounds) = self.solving.take().unwrap_or_default();
        loop {
            (self.status, pivots) = (self.program.simplex.pivot(), pivots + 1);
            self.program.report_work(kernel, meter)?;
            let status = self.status;
            if is_root {
                self.root_cost = self.root_cost.max(self.program.cost());
            }
            match status {
                _ if pivots >= most_pivots => return Ok(true),
                Status::Infeasible(variable) if !self.is_refuted(kernel, witness) => {
                    self.program.simplex.tolerate(variable)
                }
                _ if self.program.cost() > ceiling && !is_root => return Ok(true),
                Status::Optimal if is_root && rounds % 8 == 0 && self.is_untidy(kernel) => self.tidy(kernel),
                Status::Optimal if rounds < most_rounds && self.program.cost() <= ceiling => {
                    if !self.separate(kernel, witness, meter)? {
                        return Ok(true);
                    }
                    rounds += 1;
                }
                Status::Unfinished => {}
                _ => return Ok(true),
            }
            if meter.is_turn_over() {
                (self.status, self.solving) = (Status::Unfinished, Some((pivots, rounds)));
                return Ok(false);
            }
        }
    }

    /// The inequality that says what the simplex has found so far, with its multiples of the rows.
    fn lemma(&mut self, kernel: &Kernel, witness: Witness) -> Option<(Row, program::Multiples)> {
        let (multiples, is_bound) = match self.status {
            Status::Infeasible(variable) => (self.program.refutation(variable), false),
            _ => (self.program.duals(kernel.trail.level() == 0)?, true),
        };
        let lemma = self.program.sum(&multiples, if is_bound { multiples.unit } else { 0 }, &kernel.trail);
        check(&lemma, witness);
        Some((lemma, multiples))
    }

    /// Whether the integers bear out that there is no solution.
    fn is_refuted(&mut self, kernel: &Kernel, witness: Witness) -> bool {
        self.lemma(kernel, witness).is_some_and(|(lemma, _)| lemma.slack(&kernel.trail) < 0)
    }

    /// Says that the search has moved while a solve was paused.
    pub fn interrupt(&mut self) {
        self.solving = None;
    }

    /// Solves a node, whose propagation must be at its fixpoint, and applies the lemma.
    pub fn tighten(
        &mut self,
        kernel: &mut Kernel,
        witness: Witness,
        meter: &mut Meter,
    ) -> Result<Verdict, Stop> {
        let ceiling = self.program.objective.as_ref().map_or(0, |own| kernel.trail.max(own.term));
        let is_news = self.solving.is_some()
            || self.program.follow(&kernel.trail)
            || self.status != Status::Optimal
            || ceiling != self.ceiling
            || (kernel.trail.level() == 0 && self.rounds > 0);
        if !is_news {
            return Ok(Verdict::Nothing);
        }
        if !self.solve(kernel, witness, meter)? {
            return Ok(Verdict::Paused);
        }
        (self.ceiling, self.is_fresh) = (ceiling, true);
        let applied = self.lemma(kernel, witness).map_or(Ok(false), |(lemma, _)| kernel.apply_lemma(&lemma));
        if applied.is_ok() {
            self.pseudo_costs.observe(self.program.cost());
        }
        self.program.report_work(kernel, meter)?;
        self.own_conflicts += f64::from(applied.is_err());
        kernel.is_refuted = applied.is_err() && kernel.trail.level() == 0;
        Ok(applied.map_or(
            Verdict::Conflict,
            |is_pruned| if is_pruned { Verdict::Pruned } else { Verdict::Nothing },
        ))
    }

    /// Comes after the search has learned from a conflict, and jumped back.
    pub fn note_conflict(&mut self, kernel: &Kernel) {
        (self.conflicts, self.own_conflicts) = (FADING * (self.conflicts + 1.0), FADING * self.own_conflicts);
        self.pseudo_costs.turn_back(self.cost_of_failure(), &kernel.trail);
    }

    /// A node that fails counts as one that has come as far again from the root, unless the cost's bound is nearer.
    fn cost_of_failure(&self) -> f64 {
        let cost = self.program.cost();
        (cost + (cost - self.root_cost).max(1.0)).min(self.ceiling as f64 + 1.0).max(cost)
    }

    /// The literal to decide next, if a fractional variable gives one.
    pub fn choose(&mut self, kernel: &mut Kernel, random: &mut fastrand::Rng) -> Option<Lit> {
        kernel.ticks += self.program.simplex.basic_columns().len() as u64;
        self.pseudo_costs.choose(self.guidance, &self.program, &kernel.trail, random)
    }

    /// Each column with the whole number nearest to its value, unless those have been given already.
    pub fn fresh_values(&mut self) -> impl Iterator<Item = (usize, i64)> {
        let wanted = if std::mem::take(&mut self.is_fresh) { self.program.columns.len() } else { 0 };
        self.program.simplex.work += 2 * wanted;
        self.rounded(|| 0.5).take(wanted)
    }

    /// Each column with its value, which `threshold` rounds: a half to the nearest, and a random number at random.
    pub fn rounded(&self, mut threshold: impl FnMut() -> f64) -> impl Iterator<Item = (usize, i64)> {
        let columns = self.program.columns.iter().map(|&column| column as usize);
        columns.map(move |column| (column, (self.program.simplex.value(column) + threshold()).floor() as i64))
    }
}
