//! A file's bytes. FlatZinc is ASCII outside strings and comments, and a line may be of any length.

use std::io::Read;

use super::lexer::{Lexer, Token};
use crate::text::decoded;

const MAX_BYTES: usize = 2 << 30;
/// Enough of a file to tell whether it is FlatZinc.
const HEAD: usize = 1 << 12;

pub(super) fn read(input: impl Read) -> Result<Vec<u8>, String> {
    let mut source = decoded(input);
    let mut bytes = Vec::new();
    let mut fill = |bytes: &mut Vec<u8>, more: usize| {
        source.by_ref().take(more as u64).read_to_end(bytes).map_err(|error| format!("cannot read: {error}"))
    };
    let has_more = fill(&mut bytes, HEAD)? == HEAD;
    if bytes.contains(&0) {
        return Err("this is not a text file: it holds a NUL byte".into());
    }
    if bytes.trim_ascii_start().starts_with(b"{") {
        let advice = "compile the model without --fzn-format json";
        return Err(format!("this is JSON, and Ferz reads FlatZinc as text; {advice}"));
    }
    // The parser refuses such a head in its own words, so a huge file of another kind need not be loaded.
    if has_more && !opens_with_foreign_word(&bytes) {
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
