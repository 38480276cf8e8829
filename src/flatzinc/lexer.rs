//! FlatZinc's tokens.

use std::fmt;

use crate::error::Printable;

/// A fault at a byte of the text. Lines are counted only if it is reported.
pub(super) struct Fault {
    pub offset: usize,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a [u8]),
    Integer(i64),
    Float,
    /// What lies between the quotes, with its escapes.
    Text(&'a [u8]),
    /// One of `; , : = ( ) [ ] { }`.
    Mark(u8),
    DoubleColon,
    Dots,
    End,
}

/// A name for a message, cut short if it is absurd.
pub(super) fn quoted(word: &[u8]) -> String {
    format!("`{}`", Printable(&String::from_utf8_lossy(&word[..word.len().min(80)])))
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Word(word) => quoted(word),
            Self::Integer(value) => value.to_string(),
            Self::Float => "a float, and floats are not supported".into(),
            Self::Text(_) => "a string".into(),
            Self::Mark(mark) => quoted(&[*mark]),
            Self::DoubleColon => "`::`".into(),
            Self::Dots => "`..`".into(),
            Self::End => "the end of the file".into(),
        })
    }
}

pub(super) struct Lexer<'a> {
    text: &'a [u8],
    /// The current token, and where it starts and ends.
    pub token: Token<'a>,
    pub start: usize,
    end: usize,
}

impl<'a> Lexer<'a> {
    pub fn at(text: &'a [u8], offset: usize) -> Result<Self, Fault> {
        let mut lexer = Self { text, token: Token::End, start: offset, end: offset };
        lexer.advance().map(|_| lexer)
    }

    /// The current token as it is written.
    pub fn written(&self) -> &'a [u8] {
        &self.text[self.start..self.end]
    }

    pub fn fault<T>(&self, cause: impl Into<String>) -> Result<T, Fault> {
        Err(Fault { offset: self.start, cause: cause.into() })
    }

    pub fn unexpected<T>(&self, wanted: impl fmt::Display) -> Result<T, Fault> {
        self.fault(format!("expected {wanted}, found {}", self.token))
    }

    /// Takes the current token if it is `token`.
    #[inline]
    pub fn accept(&mut self, token: Token) -> Result<bool, Fault> {
        if self.token == token { self.advance().map(|_| true) } else { Ok(false) }
    }

    #[inline]
    pub fn expect(&mut self, token: Token) -> Result<(), Fault> {
        if self.accept(token)? { Ok(()) } else { self.unexpected(token) }
    }

    pub fn word(&mut self, wanted: &str) -> Result<&'a [u8], Fault> {
        let Token::Word(word) = self.token else { return self.unexpected(wanted) };
        self.advance().map(|_| word)
    }

    pub fn integer(&mut self) -> Result<i64, Fault> {
        let Token::Integer(value) = self.token else { return self.unexpected("an integer") };
        self.advance().map(|_| value)
    }

    /// Passes over the rest of an item.
    pub fn skip_item(&mut self) -> Result<(), Fault> {
        while !matches!(self.token, Token::Mark(b';') | Token::End) {
            self.advance()?;
        }
        self.expect(Token::Mark(b';'))
    }

    /// Takes the current token.
    pub fn advance(&mut self) -> Result<Token<'a>, Fault> {
        let text = self.text;
        let mut rest = text[self.end..].trim_ascii_start();
        loop {
            self.start = text.len() - rest.len();
            let comment = match rest {
                [b'%', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', inside @ ..] => memchr::memmem::find(inside, b"*/")
                    .map_or_else(|| self.fault("a comment is not closed"), |end| Ok(end + 4))?,
                _ => break,
            };
            rest = rest[comment..].trim_ascii_start();
        }
        let (token, length) = match rest {
            // Old DOS editors end a file with Ctrl-Z.
            [] | [0x1a] => (Token::End, 0),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let length = run(rest, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
                (Token::Word(&rest[..length]), length)
            }
            [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => self.number(rest)?,
            [b':', b':', ..] => (Token::DoubleColon, 2),
            [b'.', b'.', ..] => (Token::Dots, 2),
            [mark @ (b';' | b',' | b':' | b'=' | b'(' | b')' | b'[' | b']' | b'{' | b'}'), ..] => {
                (Token::Mark(*mark), 1)
            }
            [b'"', inside @ ..] => {
                let mut escaped = false;
                let closes = |&byte: &u8| {
                    let is_end = byte == b'"' && !escaped;
                    escaped = byte == b'\\' && !escaped;
                    is_end
                };
                let Some(length) = inside.iter().position(closes) else {
                    return self.fault("a string is not closed");
                };
                (Token::Text(&inside[..length]), length + 2)
            }
            [other, ..] => return self.fault(format!("unexpected character `{}`", other.escape_ascii())),
        };
        self.end = self.start + length;
        Ok(std::mem::replace(&mut self.token, token))
    }

    fn number(&self, rest: &[u8]) -> Result<(Token<'a>, usize), Fault> {
        let sign = usize::from(!rest[0].is_ascii_digit());
        let (radix, first) = match rest[sign..] {
            [b'0', b'x', b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..] => (16, sign + 2),
            [b'0', b'o', b'0'..=b'7', ..] => (8, sign + 2),
            _ => (10, sign),
        };
        let end = first + run(&rest[first..], |byte| char::from(byte).is_digit(radix));
        if let [b'.', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9' | b'+' | b'-', ..] = rest[end..] {
            let tail = run(&rest[end + 2..], |byte| matches!(byte, b'0'..=b'9' | b'e' | b'E' | b'+' | b'-'));
            return Ok((Token::Float, end + 2 + tail));
        }
        let direction = if rest[0] == b'-' { -1 } else { 1 };
        let value = rest[first..end].iter().try_fold(0i64, |value, &digit| {
            let digit = i64::from(char::from(digit).to_digit(radix)?);
            value.checked_mul(radix.into())?.checked_add(direction * digit)
        });
        match value {
            Some(value) => Ok((Token::Integer(value), end)),
            None => self.fault(format!("the number {} does not fit 64 bits", quoted(&rest[..end]))),
        }
    }
}

#[inline]
fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|&byte| !belongs(byte)).unwrap_or(text.len())
}
