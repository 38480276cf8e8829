//! Reading text files line by line, however they were saved.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::ReadError;

/// The longest line that [`Lines`] accepts, in bytes: 16 MiB.
pub const MAX_LINE_BYTES: usize = 16 << 20;
const CHUNK_BYTES: usize = 64 << 10;

/// The input's bytes, with UTF-16 turned into UTF-8 and no byte order mark.
pub(crate) fn decoded<R: Read>(input: R) -> DecodeReaderBytes<BufReader<R>, Vec<u8>> {
    let mut input = BufReader::new(input);
    // UTF-16 need not have a mark. An input that fails here fails again when it is read.
    let unmarked = match input.fill_buf() {
        Ok([1..=u8::MAX, 0, ..]) => Some(UTF_16LE),
        Ok([0, 1..=u8::MAX, ..]) => Some(UTF_16BE),
        _ => None,
    };
    DecodeReaderBytesBuilder::new().encoding(unmarked).utf8_passthru(true).strip_bom(true).build(input)
}

/// A streaming reader that lends one line at a time. It does its own buffering.
///
/// It reads UTF-8 and UTF-16, and takes a line that is not valid UTF-8 as Windows-1252, which covers Latin-1.
/// Lines end with LF, CRLF or CR. A line is delivered as soon as its end arrives.
///
/// ```
/// let mut lines = ferz::text::Lines::new(&b"caf\xe9\r\nbar"[..]);
/// assert_eq!(lines.next_line()?, Some((1, "café")));
/// assert_eq!(lines.next_line()?, Some((2, "bar")));
/// assert_eq!(lines.next_line()?, None);
/// # Ok::<(), ferz::ReadError>(())
/// ```
pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<BufReader<R>, Vec<u8>>>,
    number: usize,
    bytes: Vec<u8>,
    recoded: String,
    /// The byte that ended the line before.
    ending: u8,
}

impl<R: Read> Lines<R> {
    /// Begins to read `input`.
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(CHUNK_BYTES, decoded(input));
        Self { input, number: 0, bytes: Vec::new(), recoded: String::new(), ending: b'\n' }
    }

    /// The next line without its ending, and its number from 1; or `None` at the end.
    ///
    /// It is an error if the input fails, is not text, or has a line over [`MAX_LINE_BYTES`].
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>, ReadError> {
        self.number += 1;
        if !self.read_line().map_err(|reason| ReadError::new(self.number, reason))? {
            return Ok(None);
        }
        let text = str::from_utf8(&self.bytes).unwrap_or_else(|_| {
            self.recoded = WINDOWS_1252.decode_without_bom_handling(&self.bytes).0.into_owned();
            &self.recoded
        });
        // Joining files leaves their marks inside, and old DOS editors end a file with Ctrl-Z.
        Ok(Some((self.number, text.trim_matches(['\u{feff}', '\u{1a}']))))
    }

    /// Reads a line into `bytes`, and tells whether there was one.
    fn read_line(&mut self) -> Result<bool, String> {
        self.bytes.clear();
        loop {
            let unread = match self.input.fill_buf() {
                Ok([]) => return Ok(!self.bytes.is_empty()),
                Ok(unread) => unread,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(format!("cannot read: {error}")),
            };
            let length = memchr::memchr3(b'\n', b'\r', 0, unread).unwrap_or(unread.len());
            let ending = unread.get(length).copied();
            self.bytes.extend_from_slice(&unread[..length]);
            self.input.consume(length + usize::from(ending.is_some()));
            if self.bytes.len() > MAX_LINE_BYTES {
                return Err(format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20));
            }
            match ending {
                None => {}
                Some(0) => {
                    return Err("found a NUL byte, so this is not text; save it as plain text or CSV".into());
                }
                Some(b'\n') if self.ending == b'\r' && self.bytes.is_empty() => self.ending = b'\n',
                Some(ending) => {
                    self.ending = ending;
                    return Ok(true);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    fn read(input: impl Read) -> Vec<String> {
        let mut lines = Lines::new(input);
        let mut all = Vec::new();
        loop {
            match lines.next_line() {
                Ok(Some((number, text))) => all.push(format!("{number}:{text}")),
                Ok(None) => return all,
                Err(error) => return [all, vec![error.to_string()]].concat(),
            }
        }
    }

    #[test]
    fn every_encoding_reads_alike_however_it_arrives() {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}a é\r\n\n{mark}┼𝄞\r\rlast\u{1a}");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
            for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                for (head, tail) in (2..bytes.len()).map(|cut| bytes.split_at(cut)) {
                    assert_eq!(read(head.chain(tail)), ["1:a é", "2:", "3:┼𝄞", "4:", "5:last"]);
                }
            }
        }
        assert_eq!(read(&b"\x93\xe9\x94\n"[..]), ["1:“é”"]);
    }

    #[test]
    fn endless_input_is_refused() {
        assert_eq!(read(io::repeat(b'1')), ["line 1: the line is longer than the limit of 16 MiB"]);
        assert!(matches!(&read(io::repeat(0))[..], [only] if only.contains("not text")));
    }

    #[test]
    fn a_line_is_delivered_before_the_next_read() {
        struct Broken;
        impl Read for Broken {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::Error::other("broken"))
            }
        }
        for typed in ["abc\n", "abc\r"] {
            assert_eq!(read(typed.as_bytes().chain(Broken)), ["1:abc", "line 2: cannot read: broken"]);
        }
        assert_eq!(read(Broken), ["line 1: cannot read: broken"]);
    }
}
