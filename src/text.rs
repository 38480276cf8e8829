//! Reading text files line by line, however they were saved.

use std::io::{self, Read};
use std::{error, fmt};

use encoding_rs::{Decoder, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The longest line that [`Lines`] accepts, in bytes: 16 MiB.
pub const MAX_LINE_BYTES: usize = 16 << 20;

const CHUNK_BYTES: usize = 64 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const CTRL_Z: u8 = 0x1a;

/// A streaming reader that lends one line at a time. It does its own buffering.
///
/// It reads UTF-8 and UTF-16, with or without a byte order mark, and takes a line that is not valid UTF-8
/// as Windows-1252, which covers Latin-1. Lines end with LF, CRLF or CR. A line is delivered as soon as
/// its end arrives.
///
/// ```
/// let mut lines = ferz::text::Lines::new(&b"caf\xe9\r\nbar"[..]);
/// assert_eq!(lines.next_line()?, Some((1, "café")));
/// assert_eq!(lines.next_line()?, Some((2, "bar")));
/// assert_eq!(lines.next_line()?, None);
/// # Ok::<(), ferz::text::LineError>(())
/// ```
pub struct Lines<R> {
    source: Source<R>,
    buffer: Vec<u8>,
    /// Where the next line starts in `buffer`, and how many of its bytes are known to hold no line end.
    start: usize,
    scanned: usize,
    next_number: usize,
    after_carriage_return: bool,
    recoded: String,
}

impl<R: Read> Lines<R> {
    /// Prepares to read `input`.
    pub fn new(input: R) -> Self {
        Self {
            source: Source::new(input),
            buffer: Vec::new(),
            start: 0,
            scanned: 0,
            next_number: 1,
            after_carriage_return: false,
            recoded: String::new(),
        }
    }

    /// The next line without its ending, and its number from 1. `None` at the end and after an error.
    ///
    /// A byte order mark within a line, left by joining files, splits it into two with the same number.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>, LineError> {
        let number = self.next_number;
        let mut length = match self.find_line() {
            Ok(Some(length)) => length,
            Ok(None) => return Ok(None),
            Err(cause) => {
                (self.start, self.scanned, self.source.ended) = (self.buffer.len(), 0, true);
                return Err(LineError { line: number, cause });
            }
        };
        while self.buffer[self.start..].starts_with(BYTE_ORDER_MARK) {
            self.start += BYTE_ORDER_MARK.len();
            length -= BYTE_ORDER_MARK.len();
        }
        let mut line = &self.buffer[self.start..self.start + length];
        if !line.is_ascii()
            && let Some(mark) = memchr::memmem::find(line, BYTE_ORDER_MARK)
        {
            line = &line[..mark];
            self.start += mark;
            self.scanned = length - mark;
        } else {
            self.after_carriage_return = self.buffer.get(self.start + length) == Some(&b'\r');
            self.start = self.buffer.len().min(self.start + length + 1);
            self.scanned = 0;
            self.next_number += 1;
        }
        while let [CTRL_Z, rest @ ..] | [rest @ .., CTRL_Z] = line {
            line = rest;
        }
        let text = str::from_utf8(line).unwrap_or_else(|_| {
            self.recoded = WINDOWS_1252.decode_without_bom_handling(line).0.into_owned();
            &self.recoded
        });
        Ok(Some((number, text)))
    }

    /// Reads until the buffer holds a whole line, and gives its length.
    fn find_line(&mut self) -> Result<Option<usize>, Cause> {
        loop {
            if self.after_carriage_return && self.start < self.buffer.len() {
                self.after_carriage_return = false;
                self.start += usize::from(self.buffer[self.start] == b'\n');
            }
            let unread = &self.buffer[self.start..];
            let end = memchr::memchr3(b'\n', b'\r', 0, &unread[self.scanned..]).map(|at| self.scanned + at);
            self.scanned = end.unwrap_or(unread.len());
            match end {
                _ if self.scanned > MAX_LINE_BYTES => return Err(Cause::TooLong),
                Some(end) if unread[end] == 0 => return Err(Cause::Binary),
                Some(end) => return Ok(Some(end)),
                None if self.source.ended => {
                    return Ok(unread.iter().any(|&byte| byte != CTRL_Z).then_some(unread.len()));
                }
                None => {}
            }
            self.buffer.drain(..self.start);
            self.start = 0;
            self.source.append_to(&mut self.buffer).map_err(Cause::Io)?;
        }
    }
}

/// The input's bytes, with UTF-16 turned into UTF-8.
pub(crate) struct Source<R> {
    input: R,
    chunk: Vec<u8>,
    encoding: Option<Encoding>,
    pub ended: bool,
}

enum Encoding {
    EightBit,
    Utf16(Decoder),
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Self { input, chunk: vec![0; CHUNK_BYTES], encoding: None, ended: false }
    }

    pub fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<()> {
        let mut length = self.read_at(0)?;
        // One byte does not show the encoding, but an empty line typed into a pipe must not wait.
        if self.encoding.is_none() && length == 1 && self.chunk[0] != b'\n' {
            length += self.read_at(1)?;
        }
        let bytes = &self.chunk[..length];
        match self.encoding.get_or_insert_with(|| Encoding::detect(bytes)) {
            Encoding::EightBit => buffer.extend_from_slice(bytes),
            Encoding::Utf16(decoder) => {
                let room = decoder.max_utf8_buffer_length(length).expect("a chunk is small");
                let mut text = String::with_capacity(room);
                let _ = decoder.decode_to_string(bytes, &mut text, self.ended);
                buffer.extend_from_slice(text.as_bytes());
            }
        }
        Ok(())
    }

    fn read_at(&mut self, offset: usize) -> io::Result<usize> {
        loop {
            match self.input.read(&mut self.chunk[offset..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.inspect(|&length| self.ended = length == 0),
            }
        }
    }
}

impl Encoding {
    /// Without a byte order mark, UTF-16 shows in the zero half of each ASCII character.
    fn detect(start: &[u8]) -> Self {
        let zeros = |half: usize| start.chunks_exact(2).filter(|unit| unit[half] == 0).count();
        let is_high = |half: usize| zeros(half) > start.len() / 16 && zeros(half) > 2 * zeros(1 - half);
        let encoding = match start {
            [0xff, 0xfe, ..] => UTF_16LE,
            [0xfe, 0xff, ..] => UTF_16BE,
            _ if is_high(1) => UTF_16LE,
            _ if is_high(0) => UTF_16BE,
            _ => return Self::EightBit,
        };
        Self::Utf16(encoding.new_decoder_without_bom_handling())
    }
}

/// Why reading stopped: the input failed, is not text, or has a line over [`MAX_LINE_BYTES`].
///
/// It displays the reason alone, for the caller to put after a file name and [`line`](Self::line).
#[derive(Debug)]
pub struct LineError {
    line: usize,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Io(io::Error),
    TooLong,
    Binary,
}

impl LineError {
    /// The number of the line that could not be read, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for LineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Io(error) => write!(f, "cannot read: {error}"),
            Cause::TooLong => write!(f, "the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20),
            Cause::Binary => write!(f, "found a NUL byte, so this is not text; save it as plain text or CSV"),
        }
    }
}

impl error::Error for LineError {}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(input: impl Read) -> Vec<String> {
        let (mut lines, mut all) = (Lines::new(input), Vec::new());
        loop {
            all.push(match lines.next_line() {
                Ok(Some((number, text))) => format!("{number}:{text}"),
                Ok(None) => return all,
                Err(error) => format!("{}!{error}", error.line()),
            });
        }
    }

    struct ByteByByte<'a>(&'a [u8]);

    impl Read for ByteByByte<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    #[test]
    fn every_encoding_reads_alike_however_it_arrives() {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}a é\r\n\n┼𝄞\rlast\r\n\u{1a}");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
            for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(read(&bytes[..]), ["1:a é", "2:", "3:┼𝄞", "4:last"]);
                assert_eq!(read(ByteByByte(&bytes)), read(&bytes[..]));
            }
        }
        assert_eq!(read(&b"\x93\xe9\x94\n"[..]), ["1:“é”"]);
    }

    #[test]
    fn joined_files_come_apart_at_their_marks() {
        assert_eq!(read("a\n\u{feff}b\u{feff}c\nd".as_bytes()), ["1:a", "2:b", "2:c", "3:d"]);
    }

    #[test]
    fn endless_input_is_refused() {
        assert_eq!(read(io::repeat(b'1')), ["1!the line is longer than the limit of 16 MiB"]);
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
        for (typed, line) in [("\n", "1:"), ("a\n", "1:a"), ("a\r", "1:a")] {
            assert_eq!(read(typed.as_bytes().chain(Broken)), [line, "2!cannot read: broken"]);
        }
    }
}
