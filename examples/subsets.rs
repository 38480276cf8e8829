//! Every subset of a list. Repeated numbers give no repeated subsets.

use ferz::{Error, Model, Solution};

/// The subsets of `numbers`, each in ascending order.
pub fn subsets(numbers: &[i64]) -> Result<Vec<Vec<i64>>, Error> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();

    let mut model = Model::new();
    let taken = model.bool_vars("taken", numbers.len());
    // Equal numbers are taken from the left.
    for next in (1..numbers.len()).filter(|&next| numbers[next] == numbers[next - 1]) {
        model.require(taken[next].implies(taken[next - 1]));
    }
    let subset = |solution: Solution| {
        numbers
            .iter()
            .zip(&taken)
            .filter(|(_, taken)| solution.value(*taken))
            .map(|(&number, _)| number)
            .collect()
    };
    Ok(model.solver()?.solutions().map(subset).collect())
}

fn main() -> Result<(), Error> {
    println!("{:?}", subsets(&[1, 2, 2])?);
    Ok(())
}
