//! Queens domination: the fewest queens that occupy or attack every square.

use ferz::{Model, any, sum};

/// The rules for an `n` by `n` board.
pub fn domination(n: usize) -> Model {
    let mut model = Model::new();
    let queens = model.bool_vars("queen", n * n);
    let in_line = |one: usize, other: usize| {
        let (down, across) = ((one / n).abs_diff(other / n), (one % n).abs_diff(other % n));
        down == 0 || across == 0 || down == across
    };
    for square in 0..n * n {
        model.require(any((0..n * n).filter(|&other| in_line(square, other)).map(|other| queens[other])));
    }
    model.minimise(sum(&queens));
    model
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = domination(7);
    let best = model.solver()?.best().finished()?.ok_or("no solution")?;
    println!("{} queens dominate a 7 by 7 board", model.objective_value(&best).ok_or("no objective")?);
    Ok(())
}
