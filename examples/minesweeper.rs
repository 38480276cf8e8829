//! A Minesweeper adviser: how likely each covered cell is to be a mine, and which is safest.

use ferz::picture::{Mark, Picture, Ruling};
use ferz::{BoolVar, Grid, Model, cell_name, sum};

/// A digit is an open cell, and a dot a covered one.
const POSITION: [&str; 8] =
    ["001.....", "002.....", "112.....", "......2.", "..3.....", "......21", ".....210", ".....100"];

/// The rules for a position in which `mines` are hidden, and whether each cell is one.
pub fn minesweeper(numbers: &Grid<Option<u32>>, mines: usize) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let mine = model.bool_grid("mine", numbers.height(), numbers.width());
    model.require(sum(&mine).eq(mines));
    for (cell @ (row, column), number) in numbers.entries() {
        if let Some(number) = *number {
            model.require(!mine[cell]);
            model.require(sum(mine.surrounding(row, column)).eq(number));
        }
    }
    (model, mine)
}

/// Advises on one position.
pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers =
        Grid::from_fn(8, 8, |row, column| char::from(POSITION[row].as_bytes()[column]).to_digit(10));
    let (model, mine) = minesweeper(&numbers, 12);
    let solver = model.solver()?;

    let mut picture = Picture::board(8, 8, Ruling::Lines);
    for (cell, number) in numbers.entries() {
        match number {
            Some(number) => _ = picture.mark(cell, Mark::Clue(number.to_string())),
            None => picture.mark(cell, Mark::Dot).when(mine[cell]),
        }
    }
    print!("{}", picture.heat_map(&solver)?.finished()?.ok_or("no layout fits the numbers")?);

    let tally = solver.tally().finished()?;
    let covered = numbers.positions().filter(|&cell| numbers[cell].is_none());
    let risks = covered.map(|cell| (tally.share(mine[cell], 1), cell));
    let (risk, safest) = risks.min_by(|one, other| one.0.total_cmp(&other.0)).ok_or("every cell is open")?;
    println!("Of {} layouts, {:.0}% have a mine in {}.", tally.count(), 100.0 * risk, cell_name(safest));
    Ok(())
}
