//! Reads a sum of words.

use std::str::FromStr;

use ferz::ReadError;

/// The longest equation that is read.
pub const MAX_CHARACTERS: usize = 10_000;

/// Words joined by `+`, on both sides of one `=`. Parse it from text with letters A to Z in either case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Equation {
    pub(super) left: Vec<Vec<char>>,
    pub(super) right: Vec<Vec<char>>,
}

impl Equation {
    pub(super) fn words(&self) -> impl Iterator<Item = &Vec<char>> {
        self.left.iter().chain(&self.right)
    }
}

impl FromStr for Equation {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let text: Vec<char> = text.chars().take(MAX_CHARACTERS + 1).collect();
        let error = |at: usize, expected: &str| {
            let found = text.get(at).map_or("the end".into(), |found| format!("{found:?}"));
            Err(ReadError::unplaced(format!("character {}: expected {expected}, found {found}", at + 1)))
        };
        if text.len() > MAX_CHARACTERS {
            return error(MAX_CHARACTERS, &format!("the end, as the limit is {MAX_CHARACTERS} characters"));
        }
        let skip = |from: usize, test: fn(&char) -> bool| {
            from + text[from..].iter().take_while(|character| test(character)).count()
        };
        let (mut equation, mut at, mut after_equals) = (Self::default(), 0, false);
        loop {
            let start = skip(at, |character| character.is_whitespace());
            let end = skip(start, char::is_ascii_alphabetic);
            if start == end {
                return error(start, "a word of the letters A to Z");
            }
            let side = if after_equals { &mut equation.right } else { &mut equation.left };
            side.push(text[start..end].iter().map(char::to_ascii_uppercase).collect());
            at = skip(end, |character| character.is_whitespace());
            match (text.get(at), after_equals) {
                (Some('+'), _) => {}
                (Some('='), false) => after_equals = true,
                (None, true) => return Ok(equation),
                (_, false) => return error(at, "+ or = after a word of the letters A to Z"),
                (_, true) => return error(at, "+ or the end after a word of the letters A to Z"),
            }
            at += 1;
        }
    }
}
