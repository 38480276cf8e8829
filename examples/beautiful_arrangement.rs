//! Counts the orderings of 1 to n in which each number divides its place, or its place divides it.

use ferz::{Error, Model, all_different};

/// The number of such orderings.
pub fn beautiful_arrangement(n: usize) -> Result<ferz::Count, Error> {
    let mut model = Model::new();
    let numbers = model.int_vars("number", n, 1..=n);
    model.require(all_different(&numbers));
    for (number, place) in numbers.iter().zip(1..) {
        let fitting: Vec<_> = (1..=n).filter(|value| value % place == 0 || place % value == 0).collect();
        model.require(number.is_in(fitting));
    }
    Ok(model.solver()?.count().value)
}

fn main() -> Result<(), Error> {
    println!("{} arrangements of 1 to 15", beautiful_arrangement(15)?);
    Ok(())
}
