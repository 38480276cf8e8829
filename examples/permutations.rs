//! Every ordering of a list. Repeated numbers give no repeated orderings.

use ferz::{Error, Model, global_cardinality};

/// The orderings of `numbers`, in lexicographic order.
pub fn permutations(numbers: &[i64]) -> Result<Vec<Vec<i64>>, Error> {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    let copies = sorted.chunk_by(i64::eq).map(|equal| (equal[0], equal.len()));

    let mut model = Model::new();
    let places = model.int_vars("place", numbers.len(), numbers);
    model.require(global_cardinality(&places, copies));
    Ok(model.solver()?.solutions().map(|solution| solution.values(&places)).collect())
}

fn main() -> Result<(), Error> {
    println!("{:?}", permutations(&[1, 2, 3])?);
    Ok(())
}
