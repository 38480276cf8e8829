//! Predicts a count from a sample of its subproblems, after Knuth (1975).

use std::time::Instant;

use crate::run::{Advance, Meter, Outcome, Question, Search, Stop};
use crate::solver::{Piece, Solver, split};

const MAX_SAMPLES: usize = 1500;
/// A subproblem that takes more steps than this, about two milliseconds, is split, and one part of it stands for all.
const BUDGET: u64 = 1 << 16;
/// Sampling also ends after this many budgets in all.
const MAX_BUDGETS: u64 = 2000;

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

/// Predicts what [`Solver::count`] would take, in a few seconds however long that would be. The solver's seed picks
/// the sample. Trees whose work lies in a few rare subtrees are underestimated.
///
/// ```
/// let solver = ferz::models::queens::Queens::new(10).model.solver()?;
/// let estimate = ferz::scale::estimate(&solver).finished()?;
/// assert!((362.0..1448.0).contains(&estimate.solutions));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn estimate(solver: &Solver) -> Outcome<Estimate> {
    let (mut meter, mut samples) = (solver.meter(Question::Count), Samples::default());
    let stopped = sample_all(solver, &mut samples, &mut meter).err();
    let scale = |total: f64| if samples.share > 0.0 { total / samples.share } else { 0.0 };
    let searching = scale(samples.seconds);
    let value = Estimate {
        nodes: scale(samples.nodes),
        solutions: scale(samples.solutions),
        core_seconds: samples.setup_seconds + searching,
        seconds: samples.setup_seconds + searching / solver.options().thread_count() as f64,
    };
    Outcome { value, stopped, stats: meter.stats(0) }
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

fn sample_all(solver: &Solver, sum: &mut Samples, meter: &mut Meter) -> Result<(), Stop> {
    let mut search = solver.search(Question::Count, meter)?;
    let mut pieces = solver.pieces(MAX_SAMPLES / 3, &mut *search, meter)?;
    sum.setup_seconds = meter.stats(0).time.as_secs_f64();
    let mut random = fastrand::Rng::with_seed(solver.options().seed);
    random.shuffle(&mut pieces);
    for piece in pieces.iter().take(MAX_SAMPLES) {
        sample(solver, piece.clone(), sum, &mut *search, &mut random, meter)?;
        sum.share += 1.0 / pieces.len() as f64;
        if meter.steps() > MAX_BUDGETS * BUDGET {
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
    let (projected, mut stands_for, mut fan, mut budget) = (solver.model().projected(), 1.0, 8, BUDGET);
    loop {
        let (nodes, started, mut found) = (meter.nodes, Instant::now(), 0);
        search.start(&piece.path, meter)?;
        if meter.with_turn(budget, |meter| search.count(&mut found, meter))? == Advance::Exhausted {
            sum.nodes += stands_for * (meter.nodes - nodes) as f64;
            sum.solutions += stands_for * (found * piece.weight) as f64;
            sum.seconds += stands_for * started.elapsed().as_secs_f64();
            return Ok(());
        }
        let (depth, mut parts) = (piece.path.len(), split(vec![piece], fan, &projected, search, meter)?);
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
