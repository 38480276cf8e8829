//! N-Queens from scratch: prints the first board and the number of boards.

use ferz::{Model, all_different};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n = 8;
    let mut model = Model::new();
    let queens = model.int_vars("row", n, 0..n);
    model.require(all_different(&queens));
    model.require(all_different(queens.iter().zip(0..).map(|(&queen, row)| queen + row)));
    model.require(all_different(queens.iter().zip(0..).map(|(&queen, row)| queen - row)));

    let solver = model.solver()?;
    if let Some(first) = solver.solutions().next() {
        println!("columns: {:?}", first.values(&queens));
    }
    println!("{} boards", solver.count().finished()?);
    Ok(())
}
