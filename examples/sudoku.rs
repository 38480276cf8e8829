//! Sudoku from scratch: every row, column and box holds 1 to 9.

use ferz::{Error, Grid, Model, all_different};

/// A filled grid, if there is one. `puzzle` lists the cells row by row, with `.` for a blank.
pub fn sudoku(puzzle: &str) -> Result<Option<Grid<i64>>, Error> {
    let mut model = Model::new();
    let grid = model.int_grid("cell", 9, 9, 1..=9);
    for house in grid.rows().chain(grid.columns()).chain(grid.blocks(3, 3)) {
        model.require(all_different(house));
    }
    for (cell, symbol) in grid.cells().iter().zip(puzzle.chars()) {
        if let Some(clue @ 1..) = symbol.to_digit(10) {
            model.require(cell.eq(clue));
        }
    }
    Ok(model.solver()?.first().value.map(|solution| grid.map(|cell| solution.value(cell))))
}

fn main() -> Result<(), Error> {
    match sudoku("..523.8...639.....4.......5.4....6.3.7..1..9.5.9....7.9.......6.....531...8.237..")? {
        Some(grid) => print!("{grid}"),
        None => println!("no solution"),
    }
    Ok(())
}
