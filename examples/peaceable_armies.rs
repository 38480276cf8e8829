//! Peaceable armies: the largest equal armies of black and white queens in which no queen attacks an enemy.

use ferz::{Model, sum};

/// The rules for an `n` by `n` board. Each row, column and diagonal belongs to one army.
pub fn peaceable_armies(n: usize) -> Model {
    let mut model = Model::new();
    let is_white = ["row", "column", "rising", "falling"].into_iter().zip([n, n, 2 * n, 2 * n]);
    let is_white = Vec::from_iter(is_white.map(|(name, count)| model.bool_vars(name, count)));
    let (white, black) = (model.bool_vars("white", n * n), model.bool_vars("black", n * n));
    for square in 0..n * n {
        let (row, column) = (square / n, square % n);
        for (lines, line) in is_white.iter().zip([row, column, row + column, n + row - column]) {
            model.require(white[square].implies(lines[line]));
            model.require(black[square].implies(!lines[line]));
        }
    }
    model.require(sum(&white).eq(sum(&black)));
    model.maximise(sum(&white));
    model
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = peaceable_armies(7);
    let best = model.solver()?.best().finished()?.ok_or("no solution")?;
    println!("two armies of {} share a 7 by 7 board", model.objective_value(&best).ok_or("no objective")?);
    Ok(())
}
