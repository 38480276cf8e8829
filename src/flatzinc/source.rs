//! A file's bytes. FlatZinc is ASCII outside strings and comments, and a line may be of any length.

use std::io::Read;

use super::lexer::{Lexer, Token};
use crate::text::Source;

const MAX_BYTES: usize = 2 << 30;
/// Enough of a file to tell whether it is FlatZinc.
const HEAD: usize = 1 << 12;

pub(super) fn read(input: impl Read) -> Result<Vec<u8>, String> {
    let (mut source, mut bytes) = (Source::new(input), Vec::new());
    let mut fill = |bytes: &mut Vec<u8>, length| {
        while !source.ended && bytes.len() <= length {
            source.append_to(bytes).map_err(|error| format!("cannot read: {error}"))?;
        }
        Ok::<_, String>(())
    };
    fill(&mut bytes, HEAD)?;
    if bytes.iter().take(HEAD).any(|&byte| byte == 0) {
        return Err("this is not a text file: it holds a NUL byte".into());
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes[..3].fill(b' ');
    }
    // The parser refuses such a head in its own words, so a huge file of another kind need not be loaded.
    if !opens_with_foreign_word(&bytes) {
        fill(&mut bytes, MAX_BYTES)?;
    }
    if bytes.len() > MAX_BYTES {
        return Err(format!("the file is larger than the limit of {} GB", MAX_BYTES >> 30));
    }
    Ok(bytes)
}

/// Whether the first token is a word, not cut short by the end of `head`, that begins no item.
fn opens_with_foreign_word(head: &[u8]) -> bool {
    const OPENINGS: [&[u8]; 9] =
        [b"predicate", b"constraint", b"solve", b"array", b"var", b"set", b"int", b"bool", b"float"];
    matches!(Lexer::at(head, 0), Ok(Lexer { token: Token::Word(word), start, .. })
        if start + word.len() < head.len() && !OPENINGS.contains(&word))
}

/// The line of a byte, where LF, CRLF and a lone CR each end one.
pub(super) fn line_of(text: &[u8], offset: usize) -> usize {
    let before = &text[..offset.min(text.trim_ascii_end().len())];
    1 + memchr::memchr2_iter(b'\n', b'\r', before)
        .filter(|&at| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n'))
        .count()
}
