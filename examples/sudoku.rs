//! Compiles the rules of Sudoku once, and solves two puzzles with them.

use ferz::Uniqueness;
use ferz::models::sudoku::{Puzzle, Sudoku};

const PUZZLES: [&str; 2] = [
    "..523.8...639.....4.......5.4....6.3.7..1..9.5.9....7.9.......6.....531...8.237..",
    "..........639.....4.......5.4....6.3.7..1..9.5.9....7.9.......6.....531...8.237..",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sudoku = Sudoku::new((3, 3));
    let rules = sudoku.model.solver()?;
    for text in PUZZLES {
        let puzzle: Puzzle = text.parse()?;
        match rules.given(sudoku.clues(&puzzle))?.unique().finished()? {
            Uniqueness::Unique(solution) => println!("{}", sudoku.picture(&solution)),
            Uniqueness::Multiple(..) => println!("more than one solution"),
            Uniqueness::None => println!("no solution"),
        }
    }
    Ok(())
}
