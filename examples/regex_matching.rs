//! Matches a whole text against a pattern, where `.` is any character and `*` repeats the one before it.

use std::error::Error;

use ferz::{Model, count, increasing};

/// Whether `pattern` matches all of `text`. A `*` with nothing to repeat is an error.
pub fn regex_matching(text: &str, pattern: &str) -> Result<bool, Box<dyn Error>> {
    let mut pieces: Vec<(char, bool)> = Vec::new();
    for symbol in pattern.chars() {
        match (symbol, pieces.last_mut()) {
            ('*', Some((_, starred @ false))) => *starred = true,
            ('*', _) => return Err(format!("a * in {pattern:?} has nothing to repeat").into()),
            _ => pieces.push((symbol, false)),
        }
    }

    // Each character is matched by a piece that fits it, in order, and a piece with no star matches just one.
    let mut model = Model::new();
    let piece_of = model.int_vars("piece", text.chars().count(), 0..pieces.len());
    for (piece, letter) in piece_of.iter().zip(text.chars()) {
        let fitting: Vec<_> = (0..pieces.len()).filter(|&at| [letter, '.'].contains(&pieces[at].0)).collect();
        model.require(piece.is_in(fitting));
    }
    model.require(increasing(&piece_of));
    for piece in (0..pieces.len()).filter(|&at| !pieces[at].1) {
        model.require(count(&piece_of, piece, 1));
    }
    Ok(model.solver()?.first().value.is_some())
}

fn main() -> Result<(), Box<dyn Error>> {
    for (text, pattern) in [("aab", "c*a*b"), ("ab", ".*"), ("mississippi", "mis*is*p*.")] {
        println!("{pattern} on {text}: {}", regex_matching(text, pattern)?);
    }
    Ok(())
}
