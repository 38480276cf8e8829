//! The loop of conflict-driven search: propagate, and then decide, or learn a clause and jump back.

use std::sync::Arc;

use super::branching::Branching;
use super::overloads::Overloads;
use super::restarts::Restarts;
use crate::learning::encode::Encoded;
use crate::learning::kernel::{Analysis, Kernel, Lit, Reason};
use crate::learning::relaxation::{Relaxation, Verdict};
use crate::run::{Meter, Stop};

/// The conflicts before the first reduction of the learned clauses, and the most between two.
const FIRST_REDUCTION: u64 = 2000;
const MAX_REDUCTION_INTERVAL: u64 = 20_000;
const REDUCTION_GROWTH: u64 = 100;
/// No run goes on for more conflicts than this, so that a strategy gets its say.
const MAX_RUN: u64 = 4000;
/// Learned clauses of at most this glue and length are offered to other searches.
pub(super) const SHARED_GLUE: u32 = 3;
const MAX_SHARED_LENGTH: usize = 8;
const MAX_OFFERED: usize = 1000;

/// Why the loop has handed control back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::learning) enum End {
    Solution,
    /// The assumptions cannot all hold. If the kernel is not refuted, the analysis's clause says which.
    Refuted,
    Restart,
    Paused,
}

#[derive(Clone)]
pub(in crate::learning) struct Cdcl {
    pub kernel: Kernel,
    pub(super) analysis: Analysis,
    pub(super) branching: Branching,
    pub(super) restarts: Restarts,
    /// It is solved at each node, unless there are assumptions.
    pub(super) relaxation: Option<Box<Relaxation>>,
    pub(super) overloads: Overloads,
    /// Short learned clauses that other searches have not been offered yet.
    pub(super) offered: Vec<Vec<Lit>>,
    /// A known solution, against which each learned clause is checked.
    pub(super) witness: Option<Arc<[i64]>>,
    /// The count of conflicts at which the run ends at the latest.
    pub(super) deadline: u64,
    /// The longest trail without a conflict, if that is to be the target.
    pub(super) record: Option<usize>,
    /// They all make up level 1.
    assumptions: Vec<Lit>,
    /// Whether it stands where it paused. To go on from there costs nothing, so pauses do not change its course.
    is_paused: bool,
    next_reduction: u64,
    reduction_interval: u64,
}

impl Cdcl {
    pub fn new(encoded: &Encoded, seed: u64) -> Self {
        Self {
            kernel: encoded.kernel.clone(),
            analysis: Analysis::default(),
            branching: Branching::new(encoded, seed),
            restarts: Restarts::default(),
            relaxation: None,
            overloads: Overloads::default(),
            is_paused: false,
            offered: Vec::new(),
            witness: None,
            deadline: MAX_RUN,
            record: None,
            assumptions: Vec::new(),
            next_reduction: FIRST_REDUCTION,
            reduction_interval: FIRST_REDUCTION,
        }
    }

    pub fn backtrack(&mut self, level: u32) {
        self.is_paused = false;
        self.relaxation.iter_mut().for_each(|relaxation| relaxation.interrupt());
        if level < self.kernel.trail.level() {
            self.kernel.ticks += (self.kernel.trail.entries.len() - self.kernel.trail.end_of(level)) as u64;
            self.branching.backtrack(level, &self.kernel.trail);
            self.kernel.backtrack(level);
        }
    }

    pub fn decide(&mut self, lit: Lit) {
        self.branching.open_level();
        self.kernel.decide(lit);
    }

    /// Goes back to the root, and searches under these assumptions from now on.
    pub fn assume(&mut self, lits: Vec<Lit>) {
        self.backtrack(0);
        self.assumptions = lits;
    }

    /// Goes back to the root, and adds a clause that need not follow from the model.
    pub fn restrict(&mut self, clause: &[Lit], glue: u32) {
        self.backtrack(0);
        self.witness.take_if(|witness| !clause.iter().any(|&lit| truth(lit, witness) == Some(true)));
        self.kernel.add_with_glue(clause, glue);
    }

    /// Goes back to the root, and adds a literal that follows from what has been added so far.
    pub fn conclude(&mut self, lit: Lit) {
        self.check(&[lit]);
        self.restrict(&[lit], 0);
    }

    fn check(&self, clause: &[Lit]) {
        let is_false =
            |lit: &Lit| self.witness.as_ref().and_then(|witness| truth(*lit, witness)) == Some(false);
        let is_lost = self.witness.is_some() && clause.iter().all(is_false);
        assert!(!is_lost, "the learned clause {clause:?} excludes a solution");
    }

    pub fn run(&mut self, meter: &mut Meter) -> Result<End, Stop> {
        loop {
            let was_paused = std::mem::take(&mut self.is_paused);
            let mut is_consistent =
                was_paused || (self.kernel.propagate(meter)? && self.overloads.fit(&mut self.kernel));
            if is_consistent && !was_paused && self.kernel.trail.level() == 0 {
                self.reduce_if_due();
                self.kernel.simplify();
                if !self.assumptions.is_empty() {
                    self.branching.open_level();
                    self.kernel.open_level();
                    self.kernel.ticks += self.assumptions.len() as u64;
                    if self.assumptions.iter().all(|&lit| self.kernel.trail.set(lit, Reason::Chosen).is_ok())
                    {
                        continue;
                    }
                    is_consistent = false;
                }
            }
            let is_run_over =
                self.restarts.is_due() || self.kernel.conflicts >= self.deadline || self.is_reduction_due();
            let verdict = match &mut self.relaxation {
                _ if !is_consistent => Verdict::Conflict,
                _ if meter.is_turn_over() => Verdict::Paused,
                Some(relaxation) if self.assumptions.is_empty() && !is_run_over => {
                    relaxation.tighten(&mut self.kernel, self.witness.as_deref(), meter)?
                }
                _ => Verdict::Nothing,
            };
            match verdict {
                Verdict::Conflict => {
                    meter.failures += 1;
                    if !self.learn() {
                        return Ok(End::Refuted);
                    }
                }
                Verdict::Pruned => {}
                Verdict::Paused => {
                    self.is_paused = true;
                    return Ok(End::Paused);
                }
                Verdict::Nothing if is_run_over => {
                    self.restarts.begin_run();
                    self.deadline = self.kernel.conflicts + MAX_RUN;
                    self.backtrack(if self.is_reduction_due() { 0 } else { self.base_level() });
                    return Ok(End::Restart);
                }
                Verdict::Nothing => {
                    let Some(lit) = self.choose() else { return Ok(End::Solution) };
                    meter.add_nodes(1)?;
                    self.decide(lit);
                }
            }
        }
    }

    /// An open literal, or `None` if everything is fixed. The relaxation has its say after the preferred literals.
    fn choose(&mut self) -> Option<Lit> {
        let Self { kernel, branching, .. } = self;
        if let Some(lit) = branching.next_preferred(&kernel.trail) {
            return Some(lit);
        }
        if let Some(relaxation) = self.relaxation.as_mut().filter(|_| self.assumptions.is_empty()) {
            if let Some(lit) = relaxation.choose(kernel, &mut branching.random) {
                return Some(lit);
            }
            branching.set_targets(relaxation.fresh_values());
        }
        branching.decide(kernel)
    }

    /// Runs until there is a verdict, and tells whether that is a solution. The meter must have no turn.
    pub fn solve(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        loop {
            if let end @ (End::Solution | End::Refuted) = self.run(meter)? {
                return Ok(end == End::Solution);
            }
        }
    }

    /// The level that holds no decision.
    fn base_level(&self) -> u32 {
        (!self.assumptions.is_empty()).into()
    }

    fn is_reduction_due(&self) -> bool {
        self.kernel.conflicts >= self.next_reduction || self.kernel.needs_reduction()
    }

    fn reduce_if_due(&mut self) {
        if self.is_reduction_due() {
            self.kernel.reduce();
            self.reduction_interval = MAX_REDUCTION_INTERVAL.min(self.reduction_interval + REDUCTION_GROWTH);
            self.next_reduction = self.kernel.conflicts + self.reduction_interval;
        }
    }

    /// Learns from a conflict and jumps back. `false` means that it rests on the assumptions alone.
    fn learn(&mut self) -> bool {
        self.kernel.conflicts += 1;
        let level = if self.kernel.is_refuted { 0 } else { self.analysis.begin(&self.kernel) };
        if level == 0 && (self.kernel.is_refuted || self.kernel.trail.refused.1 != Reason::Chosen) {
            self.check(&[]);
            self.kernel.is_refuted = true;
            return false;
        }
        if level <= self.base_level() {
            self.analysis.trace_to_choices(&mut self.kernel);
            if let (lit, Reason::Chosen) = self.kernel.trail.refused {
                self.analysis.clause.push(!lit);
            }
            self.check(&self.analysis.clause);
            self.backtrack(0);
            return false;
        }
        let consistent = self.kernel.trail.end_of(level - 1);
        if self.record.is_some_and(|record| consistent > record) {
            self.record = Some(consistent);
            self.branching.aim_at(&self.kernel.trail, consistent);
        }
        self.analysis.resolve(&mut self.kernel, level);
        self.check(&self.analysis.clause);
        self.kernel.ticks += 4 * self.analysis.involved.len() as u64;
        self.branching.bump(&self.analysis.involved, &self.kernel.trail);
        self.restarts.note_conflict(self.analysis.glue);
        self.backtrack(self.analysis.jump_level);
        let (clause, shared) = (&self.analysis.clause, self.kernel.shared_variables);
        self.kernel.learn(clause, self.analysis.glue);
        self.relaxation.iter_mut().for_each(|relaxation| relaxation.note_conflict(&self.kernel));
        if clause.len() <= MAX_SHARED_LENGTH
            && self.analysis.glue <= SHARED_GLUE
            && self.offered.len() < MAX_OFFERED
            && clause.iter().all(|lit| lit.variable() < shared)
        {
            self.offered.push(clause.clone());
        }
        true
    }
}

/// Nothing is known of a variable that was made after the solution was found.
fn truth(lit: Lit, solution: &[i64]) -> Option<bool> {
    (lit.variable() < solution.len()).then(|| lit.holds_in(solution))
}
