//! Asks the library one question, and prints the size of the answer and the seconds from reading the puzzle to having it.
//! Its arguments are the question and the puzzle's kind, and the puzzle is on standard input.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use ferz::models::catalogue;
use ferz::{Cancel, Options, Solution, Uniqueness, Wanted};

/// The draws of a sample, and the puzzles that are generated, as in `table.py`.
const DRAWS: usize = 100;
const PUZZLES: u64 = 10;

fn answer(question: &str, kind: &str, text: &str) -> Result<String, Box<dyn Error>> {
    if question == "generate" {
        let side = text.trim().parse()?;
        let generate =
            |seed| catalogue::generate(kind, (side, side), seed, Wanted::default(), &Cancel::new());
        return Ok((0..PUZZLES).map(generate).collect::<Result<Vec<_>, _>>()?.len().to_string());
    }
    let puzzle =
        catalogue::read(kind, if question == "each" { text.lines().next().unwrap_or("") } else { text })?;
    let rules = puzzle.model.solver_with(Options::new().threads(1))?;
    let solver = rules.given(&puzzle.clues)?;
    let read = |solution: Solution| black_box(solution.values(&puzzle.variables));
    let size = match question {
        "one" => solver.first().finished()?.map(read).iter().count(),
        "unique" => usize::from(matches!(solver.unique().finished()?, Uniqueness::Unique(_))),
        "list" => solver.solutions().map(read).fold(0, |listed, _| listed + 1),
        "count" => return Ok(solver.count().finished()?.to_string()),
        "tally" => solver.tally().finished()?.entries().count(),
        "sample" => Vec::from_iter(solver.sample(DRAWS, 0).finished()?.into_iter().map(read)).len(),
        "best" => solver.best().finished()?.map(read).iter().count(),
        "explain" => solver.diagnose().finished()?.map_or(0, |diagnosis| diagnosis.conflict.len()),
        "hint" => solver.hints().take(1).count(),
        // A file of Sudoku, one puzzle at a time.
        "each" => {
            let mut unique = 0;
            for line in text.lines() {
                let cells = puzzle.variables.cells().iter().zip(line.chars());
                let clues = cells.filter_map(|(&cell, letter)| {
                    Some((cell, i64::from(letter.to_digit(10).filter(|&digit| digit > 0)?)))
                });
                unique +=
                    usize::from(matches!(rules.given(clues)?.unique().finished()?, Uniqueness::Unique(_)));
            }
            unique
        }
        _ => return Err(format!("{question} is no question").into()),
    };
    Ok(size.to_string())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [question, kind] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("expected a question and a kind of puzzle".into());
    };
    let text = std::io::read_to_string(std::io::stdin())?;
    let started = Instant::now();
    println!("{}", answer(question, kind, &text)?);
    eprintln!("seconds: {:.6}", started.elapsed().as_secs_f64());
    Ok(())
}
