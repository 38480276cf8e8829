//! Answers one problem: a solution, a list, a count or the best.

use std::fmt::Display;
use std::sync::Arc;

use super::driver::{Driver, Request, Verdict};
use super::failure::Failure;
use super::flags::Format;
use super::problem::Problem;
use super::scale::long_count;
use super::session::Session;
use super::terminal::say;
use crate::{Model, Outcome, Printable, Question, Solution, Solver};

/// Answers a problem that has no objective.
pub(super) fn solve(session: &Session, problem: &Problem, format: Format) -> Result<(), Failure> {
    let flags = &session.flags;
    let request = flags.request();
    let solver = problem.model.solver_with(session.watched_options())?;
    let wants_one = request.question() == Question::One && !flags.count;
    solver.check(if wants_one { Question::One } else { Question::Count })?;
    session.console.set_reading(false);
    if flags.long_count.is_wanted() {
        return long_count(session, &solver);
    }
    if flags.count {
        return print_count(session, &solver, "");
    }
    let mut driver = Driver::new(&solver, request);
    print_solutions(session, problem, driver.by_ref(), format)?;
    session.conclude_list(&solver, &driver.verdict(), "the list is partial")
}

/// Prints solutions, and on standard error the preferences that each breaks.
fn print_solutions(
    session: &Session,
    problem: &Problem,
    solutions: impl Iterator<Item = Solution>,
    format: Format,
) -> Result<(), Failure> {
    let print = |(solution, number): (Solution, u64)| {
        let broken = problem.model.broken_preferences(&solution);
        if !broken.is_empty() {
            session.console.flush()?;
            let subject = if session.flags.wants_several() {
                format!("solution {number}")
            } else {
                "the solution".into()
            };
            say(format_args!("{subject} breaks these preferences:"));
            broken.iter().for_each(|(name, cost)| say(format_args!("  {} (costs {cost})", Printable(name))));
        }
        problem.print(&solution, &[], format)
    };
    session.print_list(solutions.zip(1..).map(print), format)
}

pub(super) fn print_count(session: &Session, solver: &Solver, prefix: impl Display) -> Result<(), Failure> {
    let outcome = session.flags.limit.map_or_else(|| solver.count(), |limit| solver.count_up_to(limit));
    session.console.print(format_args!("{prefix}{}\n", outcome.value))?;
    if outcome.value == 0 && outcome.stopped.is_none() {
        session.explanation(solver).iter().for_each(say);
    }
    session.conclude(&outcome, "the count is partial: there are at least that many solutions")
}

/// Prints the best solution of a problem that has an objective.
pub(super) fn optimise(session: &Session, problem: Problem, format: Format) -> Result<(), Failure> {
    let problem = Arc::new(problem);
    let (solver, best, outcome) = improve(session, &problem.model, |solution| {
        let (problem, (open, _, end, close)) = (Arc::clone(&problem), format.list_marks());
        session.console.set_last_words(move || {
            let printed =
                problem.print(&solution, &[], format).map_or(String::new(), |best| best.to_string());
            format!("{open}{printed}{end}{close}")
        });
    })?;
    print_solutions(session, &problem, best.into_iter(), format)?;
    session.conclude_list(
        &solver,
        &outcome,
        "the search is partial: this is the best found, not proved optimal",
    )
}

/// A solution that is proved optimal, or `None` if there is no solution.
pub(super) fn optimal_solution(session: &Session, model: &Model) -> Result<Option<Solution>, Failure> {
    let (solver, best, outcome) = improve(session, model, drop)?;
    let partial = "the search is partial: the optimum is not known";
    match outcome.value {
        Verdict::Complete | Verdict::Unsatisfiable => {}
        Verdict::Unknown => session.conclude(&outcome, partial)?,
        _ => session.conclude_list(&solver, &outcome, partial)?,
    }
    Ok(best)
}

/// Optimises, reporting each improvement on standard error and to `improved`.
fn improve(
    session: &Session,
    model: &Model,
    mut improved: impl FnMut(Solution),
) -> Result<(Solver, Option<Solution>, Outcome<Verdict>), Failure> {
    let solver = model.solver_with(session.options().up_to_symmetry(false))?;
    session.console.set_reading(false);
    let mut driver = Driver::new(&solver, Request::Best);
    let mut said = None;
    let mut say_bound = |bound: Option<i64>| {
        if let Some(bound) = bound.filter(|&bound| said.replace(bound) != Some(bound)) {
            say(format_args!("bound: {bound}"));
        }
    };
    while let Some(solution) = driver.next() {
        if let Some(value) = model.objective_value(&solution) {
            say(format_args!("best so far: {value}"));
            say_bound(driver.bound());
        }
        improved(solution);
    }
    let (outcome, best) = (driver.verdict(), driver.best().cloned());
    if let (Verdict::Complete, Some(value)) =
        (outcome.value, best.as_ref().and_then(|best| model.objective_value(best)))
    {
        say(format_args!("proved optimal: {value}"));
    } else if outcome.stopped.is_some() {
        say_bound(outcome.stats.bound);
    }
    drop(driver);
    Ok((solver, best, outcome))
}
