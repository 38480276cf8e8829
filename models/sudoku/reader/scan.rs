//! Turning lines into rows and whole puzzles: comments, typography and the brackets of pasted lists.

use std::borrow::Cow;

use super::ReadError;
use super::grid::{BLANK_LINE, BORDER, Grids, TITLE};
use super::layout::{self, Content};
use super::symbol::Symbol;

const OPENING: [char; 3] = ['[', '{', '('];
const BRACKETS: [char; 6] = ['[', '{', '(', ']', '}', ')'];
/// Ample for the 625 cells of the largest puzzle, and a bound on what an unclosed bracket can gather.
const MAX_LIST_BYTES: usize = 16 << 10;

#[derive(Default)]
pub(super) struct Scanner {
    /// A list of single cells that is not yet closed: the line of its first cell, and its text.
    open_list: Option<(usize, String)>,
    after_closing: bool,
}

impl Scanner {
    pub fn is_idle(&self) -> bool {
        self.open_list.is_none()
    }

    pub fn scan(&mut self, line: usize, text: &str, grids: &mut Grids) {
        let plain = plain_typography(text);
        let text = without_comment(&plain);
        if text.trim_matches(' ').is_empty() {
            return grids.separate(BLANK_LINE);
        }
        if layout::words(text).any(is_rounded_puzzle) {
            let reason = "a spreadsheet has rounded this puzzle to a number; format its column as text";
            self.finish(grids);
            return grids.push_item(Err(ReadError::malformed(line, reason)));
        }
        if let Some(cells) = layout::cut_puzzle(text) {
            self.finish(grids);
            return grids.push(line, cells);
        }
        if self.is_idle() && !text.contains(BRACKETS) {
            return emit(line, text, grids);
        }
        // Brackets beside a one-word puzzle hold a remark.
        if self.is_idle() && !text.contains(['"', '\'']) && !text.trim_start().starts_with(BRACKETS) {
            let puzzles = layout::puzzle_words(text);
            if puzzles.iter().any(|cells| cells.len() == 81) {
                return puzzles.into_iter().for_each(|cells| grids.push(line, cells));
            }
        }
        for piece in text.split_inclusive(BRACKETS) {
            let inside = piece.strip_suffix(BRACKETS).unwrap_or(piece);
            self.gather(line, inside, grids);
            if inside.len() < piece.len() {
                let closes = !piece.ends_with(OPENING);
                let was_cells = self.open_list.is_some();
                self.finish(grids);
                // Anything but the end of a list of cells is the end of a list of rows.
                if closes && (self.after_closing || !was_cells) {
                    grids.separate(BLANK_LINE);
                }
                self.after_closing = closes;
                self.open_list = (!closes).then(|| (line, String::new()));
            }
        }
    }

    /// Ends the open list, if there is one.
    pub fn finish(&mut self, grids: &mut Grids) {
        if let Some((line, text)) = self.open_list.take() {
            emit(line, without_list_commas(&text), grids);
        }
    }

    fn gather(&mut self, line: usize, text: &str, grids: &mut Grids) {
        if let Some((first_line, list)) = &mut self.open_list {
            let is_single = |word: &str| Symbol::from_word(word).is_some();
            if list.len() < MAX_LIST_BYTES && layout::words(text).all(is_single) {
                if list.is_empty() {
                    *first_line = line;
                }
                if !text.trim().is_empty() {
                    list.push(' ');
                    list.push_str(text.trim());
                }
                return;
            }
            self.finish(grids);
            self.after_closing = true;
        }
        emit(line, without_list_commas(text), grids);
    }
}

fn emit(line: usize, text: &str, grids: &mut Grids) {
    let labels_solution = || {
        let last = layout::words(text).filter(|word| word.starts_with(char::is_alphabetic)).last();
        last.is_some_and(|word| ["solution", "answer"].iter().any(|name| word.eq_ignore_ascii_case(name)))
    };
    match layout::classify(text) {
        Content::Nothing => {}
        Content::Fragment(cells) if cells.len() == 3 && grids.is_within_small_grid() => {
            grids.push(line, cells)
        }
        Content::Border | Content::Fragment(_) => grids.separate(BORDER),
        Content::Prose => {
            grids.separate(TITLE);
            grids.label_solution(labels_solution());
        }
        Content::Cells(rows) => {
            if labels_solution() {
                grids.label_solution(true);
            }
            rows.into_iter().for_each(|cells| grids.push(line, cells));
        }
    }
}

/// In a list, a comma at either end is punctuation and not an empty field.
fn without_list_commas(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == ',' || c == ';')
}

fn without_comment(text: &str) -> &str {
    let starts_comment = |&(at, mark): &(usize, &str)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let is_apart = before.is_empty() || before.ends_with([' ', '\t', ',', ';']);
        match mark {
            "/" => is_apart && after.starts_with('/'),
            "%" => before.trim_end().is_empty(),
            _ => is_apart,
        }
    };
    let Some((at, _)) = text.match_indices(['#', '%', '/']).find(starts_comment) else { return text };
    // `#12` before a puzzle is its number.
    let number = layout::words(&text[at..]).next().and_then(|word| word.strip_prefix('#'));
    let numbers_puzzle = number.is_some_and(|number| number.parse::<u32>().is_ok())
        && layout::puzzle_words(&text[..at]).is_empty()
        && !layout::puzzle_words(&text[at..]).is_empty();
    if numbers_puzzle { text } else { &text[..at] }
}

/// Recognises `5.2308E+78`, which is what a spreadsheet makes of a puzzle's digits.
fn is_rounded_puzzle(word: &str) -> bool {
    word.contains('+') && word.parse::<f64>().is_ok_and(|number| number >= 1e30)
}

/// Replaces box drawing, rare blanks and what word processors substitute with plain counterparts.
fn plain_typography(text: &str) -> Cow<'_, str> {
    let hashes_are_blanks = matches!(text.len(), 9 | 81)
        && (2..text.len()).contains(&text.matches('#').count())
        && text.bytes().all(|byte| matches!(byte, b'#' | b'1'..=b'9'));
    if hashes_are_blanks {
        return text.replace('#', ".").into();
    }
    if text.is_ascii() && !text.contains('\u{c}') {
        return text.into();
    }
    let plain = |c: char| match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{c}' => None,
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' | '‖' => Some('|'),
        '\u{2500}'..='\u{257f}' => Some('+'),
        '·' | '•' | '∙' | '⋅' | '□' | '・' => Some('.'),
        '‐'..='—' | '−' => Some('-'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '×' => Some('x'),
        '！'..='～' => char::from_u32(c as u32 - 0xfee0),
        _ if c.is_whitespace() && c != '\t' => Some(' '),
        _ => Some(c),
    };
    text.replace('…', "...").chars().filter_map(plain).collect()
}
