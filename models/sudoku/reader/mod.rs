//! Reads Sudoku puzzles in the layouts that people save, type and paste.
//!
//! `docs/sudoku.md` states the rules. `lines` takes comments and list brackets off each line, `split` finds the cells
//! in what is left, `row` cuts a run of rows into grids, `grids` delivers them, and `cell` gives cells their values.

pub(super) mod cell;
mod grids;
mod lines;
mod row;
mod split;

use std::io::Read;
use std::iter::FusedIterator;
use std::str::FromStr;

use ferz::ReadError;
use ferz::text::Lines;

use self::grids::Grids;
use self::lines::Scanner;
use super::puzzle::{Puzzle, SIZES, SIZES_IN_WORDS};

/// A text that goes on this long with no puzzle, sound or not, is taken for something else.
const MAX_LINES_WITHOUT_PUZZLE: usize = 100_000;

/// Streams the puzzles of a text, in bounded memory. A malformed puzzle gives an error in its place.
///
/// ```
/// use ferz::models::sudoku::Reader;
///
/// let text = "Puzzle 1\n2..1\n....\n.32.\n....\n\nPuzzle 2\n2..1\n...\n.32.\n....\n";
/// let mut reader = Reader::new(text.as_bytes());
/// assert_eq!(reader.next().unwrap().unwrap().size(), 4);
/// assert_eq!(reader.next().unwrap().unwrap_err().line(), 9);
/// assert!(reader.next().is_none());
/// ```
pub struct Reader<R> {
    lines: Lines<R>,
    scanner: Scanner,
    grids: Grids,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// Prepares to read `input`, which needs no buffering, and to infer the size of each puzzle.
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input), scanner: Scanner::default(), grids: Grids::default(), ended: false }
    }

    /// Sets the size: a puzzle of another is then an error. An unsupported size [stops](Self::is_stopped) the reader.
    #[must_use]
    pub fn with_size(mut self, size: usize) -> Self {
        self.grids.size = Some(size);
        if !SIZES.contains(&size) {
            self.grids.stop(ReadError::unplaced(format!("the size must be {SIZES_IN_WORDS}, not {size}")));
        }
        self
    }

    /// Whether the last error was no puzzle's, but ended the reading: the input failed, is not text, passes a limit or
    /// reads two ways.
    pub fn is_stopped(&self) -> bool {
        self.grids.is_stopped && self.grids.ready.is_empty()
    }

    fn read_line(&mut self, since_last_puzzle: usize) {
        match self.lines.next_line() {
            Ok(Some((line, _))) if since_last_puzzle > MAX_LINES_WITHOUT_PUZZLE => {
                let reason = format!("found no puzzle within the limit of {MAX_LINES_WITHOUT_PUZZLE} lines");
                self.grids.stop(ReadError::new(line, reason));
            }
            Ok(Some((line, text))) => match plain_line(text) {
                Some(cells) if self.scanner.is_idle() && self.grids.is_idle() => {
                    self.grids.push_item(Ok(Puzzle::checked(9, cells, line)));
                }
                _ => self.scanner.scan(line, text, &mut self.grids),
            },
            end => {
                self.scanner.close_list(&mut self.grids);
                self.grids.flush();
                if let Err(error) = end {
                    self.grids.stop(error);
                }
                self.ended = true;
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Puzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut lines_read = 0;
        while self.grids.ready.is_empty() && !self.ended && !self.grids.is_stopped {
            lines_read += 1;
            self.read_line(lines_read);
        }
        self.grids.ready.pop_front()
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

/// Reads exactly one puzzle, in any layout that [`Reader`] takes.
impl FromStr for Puzzle {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut reader = Reader::new(text.as_bytes());
        let puzzle = reader.next().unwrap_or_else(|| Err(ReadError::new(1, "found no puzzle")))?;
        match reader.next().transpose()? {
            Some(second) => Err(ReadError::new(second.line(), "found a second puzzle, expected one")),
            None => Ok(puzzle),
        }
    }
}

/// The fast path: exactly 81 digits and dots. Neither loop branches, so both compile to vector code.
fn plain_line(text: &str) -> Option<Vec<u8>> {
    let bytes: &[u8; 81] = text.as_bytes().try_into().ok()?;
    let is_plain = bytes.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | (byte == b'.')));
    is_plain.then(|| bytes.iter().map(|byte| byte.saturating_sub(b'0')).collect())
}
