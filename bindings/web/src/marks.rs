//! A player's marks as an address holds them: `3_5` gives variable 3 the value 5, `3_5n` notes it and `3_5x` crosses it out.

use ferz::picture::Position;
use ferz::{Domain, IntVar};

use crate::refusal::Refusal;

/// A model's variables, with their values.
pub type Variables = [(IntVar, Domain)];

pub fn read(text: &str, variables: &Variables) -> Result<Position, Refusal> {
    let mut position = Position::default();
    for mark in text.split(',').filter(|mark| !mark.is_empty()) {
        let pair = mark.trim_end_matches(['n', 'x']).split_once('_');
        let pair = pair.and_then(|(variable, value)| variable.parse().ok().zip(value.parse().ok()));
        let fits = |&(variable, value): &(usize, i64)| {
            variables.get(variable).is_some_and(|own| own.1.contains(value))
        };
        let pair =
            pair.filter(fits).ok_or("the marks in this address do not fit the puzzle; press Start again")?;
        match mark.chars().last() {
            Some('n') => _ = position.noted.insert(pair),
            Some('x') => _ = position.crossed.insert(pair),
            _ => _ = position.placed.insert(pair.0, pair.1),
        }
    }
    Ok(position)
}

pub fn write(Position { placed, noted, crossed }: &Position) -> String {
    let placed = placed.iter().map(|(variable, value)| format!("{variable}_{value}"));
    let noted = noted.iter().map(|(variable, value)| format!("{variable}_{value}n"));
    let crossed = crossed.iter().map(|(variable, value)| format!("{variable}_{value}x"));
    Vec::from_iter(placed.chain(noted).chain(crossed)).join(",")
}

/// The values of a variable in a set of pairs.
pub fn values_of(
    pairs: &std::collections::BTreeSet<(usize, i64)>,
    variable: usize,
) -> impl Iterator<Item = i64> {
    pairs.range((variable, i64::MIN)..=(variable, i64::MAX)).map(|pair| pair.1)
}

/// The values that the player has left each variable that has a mark.
pub fn domains(position: &Position, variables: &Variables) -> Vec<(IntVar, Domain)> {
    let left = |(variable, (handle, all)): (usize, &(IntVar, Domain))| {
        let noted = Vec::from_iter(values_of(&position.noted, variable));
        let is_crossed = |value: &i64| position.crossed.contains(&(variable, *value));
        let values = match position.placed.get(&variable) {
            Some(&value) => vec![value],
            None if !noted.is_empty() => noted,
            None => {
                values_of(&position.crossed, variable).next()?;
                // Only a variable with few values has entries to cross out.
                all.values().take(1 << 16).filter(|value| !is_crossed(value)).collect()
            }
        };
        Some((*handle, Domain::from(&values[..])))
    };
    variables.iter().enumerate().filter_map(left).collect()
}
