//! Every way to reach a target by adding candidates, each as often as you like.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use ferz::{Error, Model, Solution, weighted_sum};

/// The combinations, each in ascending order. A repeated candidate counts once, and 0 is left out.
pub fn combination_sum(candidates: &[u32], target: u32) -> Result<Vec<Vec<u32>>, Error> {
    let candidates: BTreeSet<u32> = candidates.iter().copied().filter(|&number| number > 0).collect();

    let mut model = Model::new();
    let uses: Vec<_> = candidates
        .into_iter()
        .map(|number| (number, model.int_var(format!("uses of {number}"), 0..=target / number)))
        .collect();
    model.require(weighted_sum(uses.iter().copied()).eq(target));

    let combination = |solution: Solution| {
        uses.iter().flat_map(|&(number, times)| repeat_n(number, solution.value(times) as usize)).collect()
    };
    Ok(model.solver()?.solutions().map(combination).collect())
}

fn main() -> Result<(), Error> {
    println!("{:?}", combination_sum(&[2, 3, 6, 7], 7)?);
    Ok(())
}
