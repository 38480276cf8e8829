//! Splits a list into a given number of groups with equal sums.

use std::cmp::Reverse;

use ferz::{Error, Model, Solution, any, max, weighted_sum};

/// A split of `numbers` into `k` groups, none of them empty, if there is one.
pub fn partition_equal_sums(numbers: &[u32], k: usize) -> Result<Option<Vec<Vec<u32>>>, Error> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable_by_key(|&number| Reverse(number));
    let total: u64 = numbers.iter().copied().map(u64::from).sum();

    let mut model = Model::new();
    let group_of = model.int_vars("group", numbers.len(), 0..k);
    for group in 0..k {
        let members = || group_of.iter().map(|chosen| chosen.eq(group));
        model.require(any(members()));
        model.require((weighted_sum(numbers.iter().zip(members())) * k).eq(total));
    }
    // Symmetry breaking: the groups are numbered as they first appear.
    for (index, chosen) in group_of.iter().enumerate() {
        model.require(if index == 0 { chosen.eq(0) } else { chosen.le(max(&group_of[..index]) + 1) });
    }

    let groups = |solution: Solution| {
        let mut groups = vec![Vec::new(); k];
        for (&number, group) in numbers.iter().zip(solution.values(&group_of)) {
            groups[group as usize].push(number);
        }
        groups
    };
    Ok(model.solver()?.first().value.map(groups))
}

fn main() -> Result<(), Error> {
    println!("{:?}", partition_equal_sums(&[4, 3, 2, 3, 5, 2, 1], 4)?);
    Ok(())
}
