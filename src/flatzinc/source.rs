//! A file's bytes. FlatZinc is ASCII outside strings and comments, so only UTF-16 needs decoding.

use std::io::Read;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::lexer::{Lexer, Token};

const MAX_BYTES: u64 = 2 << 30;
/// Enough of a file to tell whether it is text.
const HEAD: u64 = 1 << 12;

pub(super) fn read(mut input: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mut take = |bytes: &mut Vec<u8>, limit| {
        input.by_ref().take(limit).read_to_end(bytes).map_err(|error| format!("cannot read: {error}"))
    };
    take(&mut bytes, HEAD)?;
    let wide = match (Encoding::for_bom(&bytes), &bytes[..]) {
        (Some((encoding, 2)), _) => Some(encoding),
        (_, [1..=127, 0, 1..=127, 0, ..]) => Some(UTF_16LE),
        (_, [0, 1..=127, 0, 1..=127, ..]) => Some(UTF_16BE),
        (_, head) if head.contains(&0) => return Err("this is not a text file: it holds a NUL byte".into()),
        _ => None,
    };
    // The parser refuses such a head in its own words, so a huge file of another kind need not be loaded.
    if wide.is_none() && opens_with_foreign_word(&bytes) {
        return Ok(bytes);
    }
    take(&mut bytes, MAX_BYTES)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("the file is larger than the limit of {} GB", MAX_BYTES >> 30));
    }
    if let Some(encoding) = wide {
        bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
    } else if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes[..3].fill(b' ');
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
