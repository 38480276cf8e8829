//! Asks the library every question about the puzzle on standard input, and prints the answers and the plans as JSON.
//! `test_interfaces.py` compares them with those of the command line and of Python. Its argument is the puzzle's kind.

use ferz::Question::{All, Best, Candidates, Count, One, Sample, Tally, Unique};
use ferz::models::catalogue;
use ferz::{Solution, Uniqueness};
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let kind = std::env::args().nth(1).ok_or("expected a kind of puzzle")?;
    let puzzle = catalogue::read(&kind, &std::io::read_to_string(std::io::stdin())?)?;
    let solver = puzzle.model.solver()?.given(&puzzle.clues)?;
    let values = |solution: Solution| solution.values(&puzzle.variables);
    let found = if puzzle.model.has_objective() { solver.best() } else { solver.first() };
    let unique = match solver.unique().finished()? {
        Uniqueness::None => vec![],
        Uniqueness::Unique(only) => vec![values(only)],
        Uniqueness::Multiple(first, second) => vec![values(first), values(second)],
    };
    let mut plans = serde_json::Map::new();
    for question in [One, Unique, All, Count, Tally, Candidates, Sample, Best] {
        plans.insert(question.to_string(), solver.plan(question)?.into());
    }
    let by_name = |(variable, domain): (_, ferz::Domain)| {
        (puzzle.model.name(variable), json!(Vec::from_iter(domain.values())))
    };
    let tally = solver.tally().finished()?;
    let tallies = tally.entries().map(|(variable, counts)| {
        let counts = counts.iter().map(|(value, count)| (value.to_string(), json!(count.to_u128())));
        (puzzle.model.name(variable), serde_json::Map::from_iter(counts).into())
    });
    let answers = json!({
        "tally": serde_json::Map::from_iter(tallies),
        "candidates": solver.candidates().finished()?.map(|left| serde_json::Map::from_iter(left.into_iter().map(by_name))),
        "sample": Vec::from_iter(solver.sample(4, 7).finished()?.into_iter().map(values)),
        "solve": found.finished()?.map(values),
        "unique": unique,
        "all": Vec::from_iter(solver.solutions().map(values)),
        "count": solver.count().finished()?.to_u128(),
        "count up to 3": solver.count_up_to(3).finished()?.to_u128(),
        "random": solver.random(7).finished()?.map(values),
        "explain": solver.explain().finished()?,
        "hints": Vec::from_iter(solver.hints().map(|hint| hint.rules)),
        "propagate": solver.propagated()?.finished()?.map(|left| serde_json::Map::from_iter(left.into_iter().map(by_name))),
        "plans": plans,
    });
    println!("{answers}");
    Ok(())
}
