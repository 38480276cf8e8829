//! Every well-formed string of parentheses.

use ferz::{Error, Model, Solution, sum};

/// The strings of `pairs` pairs, in lexicographic order.
pub fn generate_parentheses(pairs: usize) -> Result<Vec<String>, Error> {
    let mut model = Model::new();
    let closes = model.bool_vars("closes", 2 * pairs);
    model.require(sum(&closes).eq(pairs).named("half of them close"));
    for length in 1..2 * pairs {
        model.require(sum(&closes[..length]).le(length / 2).named("none closes before it opens"));
    }
    let text = |solution: Solution| {
        closes.iter().map(|closes| if solution.value(closes) { ')' } else { '(' }).collect()
    };
    Ok(model.solver()?.solutions().map(text).collect())
}

fn main() -> Result<(), Error> {
    println!("{:?}", generate_parentheses(3)?);
    Ok(())
}
