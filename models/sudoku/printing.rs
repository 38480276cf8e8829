//! How the commands for Sudoku and its variants print.

use std::path::Path;
use std::sync::Arc;

use ferz::cli::{Format, Printed, Problem};

use super::Sudoku;
use super::puzzle::pencil_marks;

pub(super) fn problem(sudoku: &Arc<Sudoku>) -> Problem {
    let size = sudoku.grid.width();
    let [for_text, for_line, for_json, for_picture] = [(); 4].map(|()| Arc::clone(sudoku));
    let problem = Problem::new(sudoku.model.clone())
        .picture(move || for_picture.diagram())
        .text(move |solution| for_text.picture(solution))
        .json(move |solution| Vec::from_iter(solution.value(&for_json.grid).rows()))
        .candidates_line(move |candidates| {
            candidates
                .iter()
                .flat_map(|cell| pencil_marks(size, |value| cell.1.contains(value.into())))
                .collect()
        });
    if size != 9 {
        return problem;
    }
    problem.line(move |solution| {
        let digits = for_line.cells.iter().map(|&cell| b'0' + solution.value(cell) as u8);
        String::from_utf8(digits.collect()).expect("digits are text")
    })
}

/// A puzzle as it is set, from each cell's clue.
pub(super) fn print_puzzle(sudoku: &Sudoku, clues: &[Option<i64>], format: Format) -> Printed {
    let size = sudoku.grid.width();
    let symbols: Vec<_> =
        clues.iter().map(|clue| clue.map_or(".".into(), |value| value.to_string())).collect();
    match format {
        Format::Svg | Format::Picture => {
            let given = sudoku.cells.iter().zip(clues).filter_map(|(&cell, &clue)| Some((cell, clue?)));
            let drawing = sudoku.diagram().unsolved(&Vec::from_iter(given));
            Printed::drawing(&drawing.expect("the grid is small"), format)
        }
        Format::Text => sudoku.ruled(&symbols).into(),
        Format::Json => serde_json::Value::from_iter(clues.chunks(size)).to_string().into(),
        _ => symbols.join(if size == 9 { "" } else { " " }).into(),
    }
}

/// What stands before a line number in a message about this input.
pub(super) fn place(input: &Path) -> String {
    if input.as_os_str() == "-" { String::new() } else { format!("{}: ", input.display()) }
}
