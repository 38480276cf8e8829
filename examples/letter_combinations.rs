//! Every word that a phone number can spell.

use ferz::{Error, Model};

const KEYS: [&str; 10] = ["", "", "abc", "def", "ghi", "jkl", "mno", "pqrs", "tuv", "wxyz"];

/// The words in alphabetical order. There are none if `digits` is empty or has a key with no letters.
pub fn letter_combinations(digits: &str) -> Result<Vec<String>, Error> {
    let key = |digit: char| digit.to_digit(10).map_or("", |digit| KEYS[digit as usize]);

    let mut model = Model::new();
    let letters: Vec<_> = digits
        .chars()
        .zip(1..)
        .map(|(digit, place)| model.choice(format!("letter {place}"), key(digit).chars()))
        .collect();
    model.require(!digits.is_empty());
    Ok(model.solver()?.solutions().map(|solution| String::from_iter(solution.values(&letters))).collect())
}

fn main() -> Result<(), Error> {
    println!("{:?}", letter_combinations("23")?);
    Ok(())
}
