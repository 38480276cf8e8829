//! Self-avoiding walks: the paths from corner to corner of a square grid that pass no point twice.

use ferz::Model;

/// The rules for a grid of `n` by `n` points.
pub fn walks(n: usize) -> Model {
    let mut model = Model::new();
    let walk = model.links("walk", n, n);
    model.require(walk.single_path((0, 0), (n - 1, n - 1)));
    model
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for n in 2..=12 {
        println!("{n:2} {}", walks(n).solver()?.count().finished()?);
    }
    Ok(())
}
