//! Splits a problem's text into tokens, and those into items: a declaration, a rule, a preference or an objective each.

use ferz::{MAX_VALUE, ReadError};
use unicode_normalization::UnicodeNormalization;

use super::super::reading::quoted;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Number(i64),
    Word(String),
    /// A name in quotes, which is never a keyword.
    Quoted(String),
    /// In its plainest spelling.
    Sign(&'static str),
    End,
}

/// A line and a column, from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(pub usize, pub usize);

impl Place {
    pub fn error(self, reason: impl std::fmt::Display) -> ReadError {
        ReadError::at(self.0, self.1, reason)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub place: Place,
}

pub(super) struct Item {
    /// The last is always [`Kind::End`].
    pub tokens: Vec<Token>,
    /// As it was typed, without its comment.
    pub text: String,
}

/// Each spelling, longer ones first, with what it means. Slides and word processors supply those beyond ASCII.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 51] = [
    ("<->", "<->"), ("<=>", "<->"), ("...", ".."), ("->", "->"), ("=>", "->"), ("–>", "->"), ("==", "="), ("!=", "!="),
    ("<>", "!="), ("<=", "<="), (">=", ">="), ("..", ".."), ("&&", "and"), ("||", "or"), ("=", "="), ("<", "<"),
    (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("(", "("), (")", ")"), ("{", "{"),
    ("}", "}"), (",", ","), ("!", "not"), ("≠", "!="), ("≤", "<="), ("≥", ">="), ("−", "-"), ("–", "-"), ("—", "-"),
    ("×", "*"), ("·", "*"), ("÷", "/"), ("…", ".."), ("→", "->"), ("⇒", "->"), ("↔", "<->"), ("⇔", "<->"),
    ("∧", "and"), ("∨", "or"), ("¬", "not"), ("∈", "in"), ("∉", "not in"), (";", ";"), ("，", ","), ("（", "("), ("）", ")"),
];

/// What people bring from other languages, with what to write here.
const FOREIGN: [(&str, &str); 8] = [
    ("//", "a comment begins with #, and division is /"),
    ("**", "there are no powers; multiply instead"),
    ("^", "there are no powers; multiply instead"),
    ("[", "there are no lists or arrays; put values in { }, and give each variable its own name"),
    ("=<", "write <="),
    ("|", "write abs(...), or the word \"or\""),
    ("&", "write \"and\""),
    (":", "declare variables as in \"A, B in 1..4\""),
];

impl Kind {
    /// Whether it is this keyword, in small letters or capitals.
    pub fn is_word(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    pub fn described(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Word(text) | Self::Quoted(text) => quoted(text),
            Self::Sign(sign) => quoted(sign),
            Self::End => "the end of the line".into(),
        }
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}')
}

/// Combining accents belong to their letters, and a prime to its variable.
fn continues_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '\'' | '’' | '\u{300}'..='\u{36f}')
}

/// The token at the start of `text`, and its length in bytes.
fn token(text: &str) -> Result<(Kind, usize), String> {
    let first = text.chars().next().unwrap_or_default();
    let word = text.split(|letter| !continues_word(letter)).next().unwrap_or("");
    let closing = match first {
        '"' | '“' | '”' | '„' => &['"', '“', '”'][..],
        '\'' | '‘' | '’' => &['\'', '‘', '’'],
        _ => &[],
    };
    if !closing.is_empty() {
        let inside = &text[first.len_utf8()..];
        let (end, quote) =
            inside.match_indices(closing).next().ok_or("this quotation mark is never closed")?;
        let name = Some(&inside[..end]).filter(|name| !name.is_empty()).ok_or("a name cannot be empty")?;
        return Ok((Kind::Quoted(name.nfc().collect()), first.len_utf8() + end + quote.len()));
    }
    if word.bytes().all(|byte| byte.is_ascii_digit()) && !word.is_empty() {
        if let [b'.', b'0'..=b'9', ..] = text.as_bytes()[word.len()..] {
            return Err("numbers are whole; scale the problem so that it has no fractions".into());
        }
        let number = word.parse().ok().filter(|&number| number <= MAX_VALUE);
        let number = number.ok_or(format!("this number is past the limit of {MAX_VALUE}"))?;
        return Ok((Kind::Number(number), word.len()));
    }
    if !word.is_empty() {
        return Ok((Kind::Word(word.nfc().collect()), word.len()));
    }
    let foreign = FOREIGN.iter().find(|entry| text.starts_with(entry.0));
    let is_longer = |sign: &str| foreign.is_none_or(|entry| entry.0.len() < sign.len());
    match (SIGNS.iter().find(|sign| text.starts_with(sign.0) && is_longer(sign.0)), foreign) {
        (Some(&(spelling, meaning)), _) => Ok((Kind::Sign(meaning), spelling.len())),
        (None, Some((sign, advice))) => Err(format!("unexpected {}: {advice}", quoted(sign))),
        (None, None) => Err(format!("unexpected {}", quoted(&first.to_string()))),
    }
}

/// An item ends with its line, unless a `{` is open or the line ends in a comma inside brackets.
pub(super) fn items(lines: &[String]) -> Result<Vec<Item>, ReadError> {
    let (mut items, mut tokens, mut text, mut open) =
        (Vec::new(), Vec::<Token>::new(), String::new(), Vec::new());
    for (line, number) in lines.iter().zip(1..) {
        let (mut rest, mut column, mut end) = (line.as_str(), 1, (0, 1));
        loop {
            let trimmed = rest.trim_start_matches(is_blank);
            column += rest[..rest.len() - trimmed.len()].chars().count();
            // A semicolon or a full stop may end the line.
            let after_stop = trimmed.strip_prefix([';', '.']).map_or(trimmed, str::trim_start);
            if after_stop.is_empty() || after_stop.starts_with('#') {
                break;
            }
            let place = Place(number, column);
            let (kind, length) = match &tokens[..] {
                // A colon has no other place.
                [first] | [first, _] | [first, _, _]
                    if trimmed.starts_with(':') && first.kind.is_word("prefer") =>
                {
                    (Kind::Sign(":"), 1)
                }
                _ => token(trimmed).map_err(|reason| place.error(reason))?,
            };
            match kind {
                Kind::Sign(";") => {
                    return Err(place.error("each declaration and each rule needs a line of its own"));
                }
                Kind::Sign(bracket @ ("{" | "(")) => open.push((bracket, place)),
                Kind::Sign("}" | ")") => _ = open.pop(),
                _ => {}
            }
            tokens.push(Token { kind, place });
            (rest, column) = (&trimmed[length..], column + trimmed[..length].chars().count());
            end = (line.len() - rest.len(), column);
        }
        if end.0 == 0 {
            continue;
        }
        text.extend([if text.is_empty() { "" } else { " " }, line[..end.0].trim_start_matches(is_blank)]);
        let goes_on =
            open.last().is_some_and(|last| last.0 == "{" || tokens[tokens.len() - 1].kind == Kind::Sign(","));
        if !goes_on {
            tokens.push(Token { kind: Kind::End, place: Place(number, end.1) });
            items.push(Item { tokens: std::mem::take(&mut tokens), text: std::mem::take(&mut text) });
            open.clear();
        }
    }
    open.first()
        .map_or(Ok(items), |(bracket, place)| Err(place.error(format!("this {bracket} is never closed"))))
}
