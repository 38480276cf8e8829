//! Predicts a count from a sample of its subproblems, after Knuth (1975).

use std::time::Instant;

use crate::run::{Meter, Outcome, Search, Stop};
use crate::search::Question;
use crate::solver::{Piece, Solver, split};

const MAX_SAMPLES: usize = 1500;
/// A subproblem that takes more nodes than this is split, and one part of it stands for all. It is about two
/// milliseconds of the packed engine, and of the others.
const PACKED_BUDGET: u64 = 400_000;
const BUDGET: u64 = 4000;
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
    let (mut meter, mut sum, mut share) = (solver.meter(Question::Count), Estimate::default(), 0.0);
    let stopped = sample_all(solver, &mut sum, &mut share, &mut meter).err();
    let scale = |total: f64| if share > 0.0 { total / share } else { 0.0 };
    let core_seconds = scale(sum.core_seconds);
    let (core_seconds, seconds) =
        (sum.seconds + core_seconds, sum.seconds + core_seconds / solver.options().thread_count() as f64);
    let value = Estimate { nodes: scale(sum.nodes), solutions: scale(sum.solutions), core_seconds, seconds };
    Outcome { value, stopped, stats: meter.stats(0) }
}

/// Adds up samples in `sum`, which then covers a `share` of the whole. Its `seconds` are those of setting up.
fn sample_all(solver: &Solver, sum: &mut Estimate, share: &mut f64, meter: &mut Meter) -> Result<(), Stop> {
    let mut search = solver.search(Question::Count, meter)?;
    let mut pieces = solver.pieces(MAX_SAMPLES / 3, &mut *search, meter)?;
    sum.seconds = meter.stats(0).time.as_secs_f64();
    let mut random = fastrand::Rng::with_seed(solver.options().seed);
    random.shuffle(&mut pieces);
    let budget = if meter.engine == "packed" { PACKED_BUDGET } else { BUDGET };
    for piece in pieces.iter().take(MAX_SAMPLES) {
        sample(solver, piece.clone(), budget, sum, &mut *search, &mut random, meter)?;
        *share += 1.0 / pieces.len() as f64;
        if meter.nodes > MAX_BUDGETS * budget {
            break;
        }
    }
    Ok(())
}

fn sample(
    solver: &Solver,
    mut piece: Piece,
    mut budget: u64,
    sum: &mut Estimate,
    search: &mut dyn Search,
    random: &mut fastrand::Rng,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let (shown, mut stands_for, mut fan) = (solver.model().shown(), 1.0, 8);
    loop {
        let (nodes, started, mut found) = (meter.nodes, Instant::now(), 0);
        if meter
            .with_budget(budget, |meter| {
                search.start(&piece.path, meter).and_then(|_| search.count(&mut found, meter))
            })?
            .is_some()
        {
            sum.nodes += stands_for * (meter.nodes - nodes) as f64;
            sum.solutions += stands_for * (found * piece.weight) as f64;
            sum.core_seconds += stands_for * started.elapsed().as_secs_f64();
            return Ok(());
        }
        let (depth, mut parts) = (piece.path.len(), split(vec![piece], fan, &shown, search, meter)?);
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
