//! Predicts a count from a sample of its subproblems, after Knuth (1975).

use std::sync::Arc;
use std::time::Instant;

use crate::run::{Advance, Count, Meter, Outcome, Question, Search, Stop};
use crate::solver::{Leaf, Piece, Plan, Solver, Step, TURN, split};

const MAX_SAMPLES: usize = 1500;
/// A subproblem that takes more steps than this, about two milliseconds, is split, and one part of it stands for all.
const BUDGET: u64 = 1 << 16;
/// The steps of a whole estimate: a few seconds. Each part of a count may take half of those that are left.
const MAX_STEPS: u64 = 1500 * BUDGET;

/// What a count is predicted to take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The nodes.
    pub nodes: f64,
    /// The solutions.
    pub solutions: f64,
    /// The time on one core of this machine.
    pub core_seconds: f64,
    /// The time with the solver's threads.
    pub seconds: f64,
}

/// Predicts what [`Solver::count`] would take, in a few seconds however long that would be. It follows the same plan,
/// and runs each part of it for a moment. Of a part that does not finish it samples the tree of the leading engine.
/// The solver's seed picks the sample. Trees whose work lies in a few rare subtrees are underestimated.
///
/// ```
/// let solver = ferz::models::queens::Queens::new(10).model.solver()?;
/// let estimate = ferz::scale::estimate(&solver).finished()?;
/// assert!((362.0..1448.0).contains(&estimate.solutions));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn estimate(solver: &Solver) -> Outcome<Estimate> {
    let mut meter = solver.meter(Question::Count);
    solver.log_plan(Question::Count, &mut meter);
    let mut value = Estimate::default();
    let mut steps_left = MAX_STEPS;
    let mut estimate_part = |part: &Solver, plan: &Plan, meter: &mut Meter| {
        let mut own = meter.fork();
        let mut samples = Samples::default();
        let solutions = try_or_sample(part, plan, (steps_left / 2).max(TURN), &mut samples, &mut own);
        steps_left = steps_left.saturating_sub(own.steps());
        meter.absorb(&own);
        meter.engine = own.engine;
        let searching = samples.scaled(samples.seconds);
        value.nodes += samples.scaled(samples.nodes);
        value.core_seconds += samples.setup_seconds + searching;
        value.seconds += samples.setup_seconds + searching / solver.threads() as f64;
        let sampled = || Count::nearest(samples.scaled(samples.solutions));
        let stopped = solutions.as_ref().err().copied();
        (solutions.ok().flatten().unwrap_or_else(sampled), stopped)
    };
    let alone = solver.with_run(|run| run.threads = 1);
    let (solutions, stopped) =
        meter.with_turn(MAX_STEPS / 4, |meter| alone.count_by(&mut estimate_part, meter));
    value.solutions = solutions.to_f64();
    Outcome { value, stopped, stats: meter.stats(0) }
}

/// The count itself, if it takes only a small part of `steps`. Otherwise the rest go to samples.
fn try_or_sample(
    solver: &Solver,
    plan: &Plan,
    steps: u64,
    sum: &mut Samples,
    meter: &mut Meter,
) -> Result<Option<Count>, Stop> {
    let started = Instant::now();
    let mut execution = solver.execute(plan, Question::Count, meter)?;
    if let Step::Finished = meter.with_turn(steps / 8, |meter| execution.advance(meter))? {
        let setup_seconds = started.elapsed().as_secs_f64();
        *sum = Samples { share: 1.0, nodes: meter.nodes as f64, setup_seconds, ..Samples::default() };
        return Ok(Some(execution.found()));
    }
    if let Some(leaf) = execution.favourite() {
        return sample_all(solver, leaf, steps, sum, meter).map(|()| None);
    }
    // A diagram predicts its own steps. It has met no solution, so their number is guessed from a search's samples.
    let whole = 1.0 + execution.remaining_steps().unwrap_or(0.0) / meter.steps() as f64;
    let seconds = whole * started.elapsed().as_secs_f64();
    let nodes = whole * meter.steps() as f64;
    drop(execution);
    sample_all(solver, solver.compiled.leaf(Question::Count)?, steps / 4, sum, meter)?;
    meter.engine = "diagram";
    *sum = Samples { share: 1.0, nodes, solutions: sum.scaled(sum.solutions), seconds, setup_seconds: 0.0 };
    Ok(None)
}

/// The totals of the samples so far, which stand for a `share` of the whole.
#[derive(Default)]
struct Samples {
    share: f64,
    nodes: f64,
    solutions: f64,
    seconds: f64,
    setup_seconds: f64,
}

impl Samples {
    fn scaled(&self, total: f64) -> f64 {
        if self.share > 0.0 { total / self.share } else { 0.0 }
    }
}

fn sample_all(
    solver: &Solver,
    leaf: &Arc<Leaf>,
    steps: u64,
    sum: &mut Samples,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let started = Instant::now();
    let mut search = solver.search(leaf, meter)?;
    let mut pieces = solver.pieces(leaf, MAX_SAMPLES / 3, &mut *search, meter)?;
    sum.setup_seconds = started.elapsed().as_secs_f64();
    let mut random = fastrand::Rng::with_seed(solver.run.seed);
    random.shuffle(&mut pieces);
    for piece in pieces.iter().take(MAX_SAMPLES) {
        sample(solver, piece.clone(), sum, &mut *search, &mut random, meter)?;
        sum.share += 1.0 / pieces.len() as f64;
        if meter.steps() > steps {
            break;
        }
    }
    Ok(())
}

fn sample(
    solver: &Solver,
    mut piece: Piece,
    sum: &mut Samples,
    search: &mut dyn Search,
    random: &mut fastrand::Rng,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let projected = solver.model().projected();
    let mut stands_for = 1.0;
    let mut fan = 8;
    let mut budget = BUDGET;
    loop {
        let nodes = meter.nodes;
        let started = Instant::now();
        let mut found = 0;
        search.start(&piece.path, meter)?;
        if meter.with_turn(budget, |meter| search.count(&mut found, meter))? == Advance::Exhausted {
            sum.nodes += stands_for * (meter.nodes - nodes) as f64;
            sum.solutions += stands_for * found as f64 * piece.weight as f64;
            sum.seconds += stands_for * started.elapsed().as_secs_f64();
            return Ok(());
        }
        let depth = piece.path.len();
        let mut parts = split(vec![piece], fan, &projected, search, meter)?;
        if parts.is_empty() {
            return Ok(());
        }
        stands_for *= parts.len() as f64;
        piece = parts.swap_remove(random.usize(..parts.len()));
        // What is left may all lie in variables outside the projection, where there is no splitting.
        budget = if piece.path.len() == depth { u64::MAX } else { budget };
        fan = (fan * 2).min(64);
    }
}
