//! Takes from each line what is not cells: comments, the brackets of pasted lists and a table's columns.

use std::borrow::Cow;

use ferz::ReadError;

use super::super::super::address::{self, Address, Packing};
use super::super::super::tokens::{fields, plain, unframed, words};
use super::super::link::Link;
use super::super::puzzle::{SIZES, SIZES_IN_WORDS};
use super::cell::{Cell, USUAL_SIZES, decode, pencil_marks};
use super::grids::Grids;
use super::row::{BLANK_LINE, BORDER, Label, TEXT};
use super::split::{Content, characters, classify};

const OPENING: [char; 3] = ['[', '{', '('];
const BRACKETS: [char; 6] = ['[', '{', '(', ']', '}', ')'];
/// Ample for the 625 cells of the largest puzzle, and a bound on what an unclosed bracket can gather.
const MAX_LIST_BYTES: usize = 16 << 10;
const PUZZLE_HEADINGS: [&str; 6] = ["puzzle", "puzzles", "quiz", "quizzes", "sudoku", "question"];

#[derive(Default)]
pub(super) struct Scanner {
    /// A list of single cells that is not yet closed: the line of its first cell, and its text.
    open_list: Option<(usize, String)>,
    after_closing: bool,
    /// In a table with a puzzle in each line: how many columns it has, and which is the puzzle's.
    table: Option<(usize, usize)>,
    /// The latest lines of text with equally many characters, or words: that width, the first line, and how many.
    square: (usize, usize, usize),
}

impl Scanner {
    pub fn is_idle(&self) -> bool {
        self.open_list.is_none()
    }

    pub fn scan(&mut self, line: usize, text: &str, grids: &mut Grids) {
        let plain = plain(text);
        let plain = with_usual_marks(&plain);
        let text = without_comment(&plain);
        if text.trim_matches(' ').is_empty() {
            return grids.separate(BLANK_LINE);
        }
        if let Err(reason) = address::check_not_saved_game(text) {
            return grids.stop(ReadError::new(line, reason));
        }
        if let Some(puzzle) = words(text).find_map(|word| pencil_marks(word, line)) {
            self.close_list(grids);
            return grids.push_item(Ok(puzzle));
        }
        if Link::holds_puzzle(text) {
            self.close_list(grids);
            return grids.push_item(Err(ReadError::new(
                line,
                "this is the link of a variant, which `ferz variant` reads",
            )));
        }
        // Beside a puzzle, an address is only another column.
        if let Some(address) = address::within(text)
            && !matches!(classify(&text.replace(address, "")), Content::Puzzles(_))
        {
            self.close_list(grids);
            let cells = addressed_cells(address).map_err(|reason| ReadError::new(line, reason));
            return grids.push_item(cells.and_then(|(size, cells)| decode(&cells, size, |_| line)));
        }
        if let Some(reason) = self.lost_puzzle(text) {
            self.close_list(grids);
            return grids.push_item(Err(ReadError::new(line, reason)));
        }
        if let Some(cells) = slipped_puzzle(text) {
            self.close_list(grids);
            return grids.push_puzzle(line, &cells);
        }
        if self.is_idle() && !text.contains(BRACKETS) {
            return self.emit(line, text, grids);
        }
        for piece in text.split_inclusive(BRACKETS) {
            let inside = piece.strip_suffix(BRACKETS).unwrap_or(piece);
            self.gather(line, inside, grids);
            if inside.len() < piece.len() {
                let (closes, was_cells) = (!piece.ends_with(OPENING), self.open_list.is_some());
                self.close_list(grids);
                // Anything but the end of a list of cells is the end of a list of rows.
                if closes && (self.after_closing || !was_cells) {
                    grids.separate(BLANK_LINE);
                }
                self.after_closing = closes;
                self.open_list = (!closes).then(|| (line, String::new()));
            }
        }
    }

    pub fn close_list(&mut self, grids: &mut Grids) {
        if let Some((line, text)) = self.open_list.take() {
            self.emit(line, without_list_commas(&text), grids);
        }
    }

    fn gather(&mut self, line: usize, text: &str, grids: &mut Grids) {
        if let Some((first_line, list)) = &mut self.open_list {
            let is_single = |word| !matches!(Cell::from_word(word), Cell::Word(_) | Cell::Number(100..));
            if list.len() < MAX_LIST_BYTES && words(text).all(is_single) {
                if list.trim().is_empty() {
                    *first_line = line;
                }
                return list.extend([" ", text.trim()]);
            }
            self.close_list(grids);
            self.after_closing = true;
        }
        self.emit(line, without_list_commas(text), grids);
    }

    /// Why a line that should hold a puzzle does not, if so.
    fn lost_puzzle(&mut self, text: &str) -> Option<String> {
        let is_vast = |word: &str| word.parse::<f64>().is_ok_and(|number| number >= 1e30);
        if words(text).any(|word| word.contains('+') && is_vast(word)) {
            return Some(
                "a spreadsheet has rounded this puzzle to a number; format its column as text".into(),
            );
        }
        let fields = fields(text);
        self.table.take_if(|table| table.0 != fields.len());
        let is_heading =
            |field: &Cow<str>| PUZZLE_HEADINGS.iter().any(|name| field.eq_ignore_ascii_case(name));
        let is_puzzle = |field: &Cow<str>| {
            field.len() == 81 && field.contains(['0', '.']) && characters(field).iter().all(Cell::is_plain)
        };
        let named =
            fields.iter().position(is_heading).filter(|_| fields[1..].iter().all(|field| !field.is_empty()));
        if let Some(column) = named.or(fields.iter().position(is_puzzle)) {
            self.table = (fields.len() > 1).then_some((fields.len(), column));
            return None;
        }
        let (_, column) = self.table?;
        // A note below the table has spaces, or no number beside it.
        let is_datum = |field: &Cow<str>| field.contains(char::is_numeric) && !field.contains(' ');
        let is_record = fields.iter().enumerate().any(|(at, field)| at != column && is_datum(field));
        (is_record && fields[column].len() < 16).then(|| format!("column {} holds no puzzle", column + 1))
    }

    fn emit(&mut self, line: usize, text: &str, grids: &mut Grids) {
        if text.trim_matches([' ', '"', '\'']).is_empty() {
            return;
        }
        let content = classify(text);
        let label =
            words(text).filter(|word| word.starts_with(char::is_alphabetic)).last().and_then(Label::named);
        if label.is_some() || matches!(content, Content::Text) {
            grids.label = label;
        }
        if !matches!(content, Content::Text | Content::Border) {
            self.square = Default::default();
        }
        match content {
            Content::Border => grids.separate(BORDER),
            Content::Text => self.skip_text(line, text, grids),
            Content::Row(cells, beside_text) => grids.push_row(line, cells, beside_text),
            Content::Puzzles(puzzles) => puzzles.iter().for_each(|cells| grids.push_puzzle(line, cells)),
        }
    }

    /// Text is skipped, unless its lines make a square of a puzzle's size.
    fn skip_text(&mut self, line: usize, text: &str, grids: &mut Grids) {
        grids.separate(TEXT);
        let width = match words(text).count() {
            count @ 9.. if text.contains(char::is_numeric) => count,
            _ => words(text).map(|word| word.chars().count()).sum(),
        };
        let (_, first, count) = if width == self.square.0 { self.square } else { (width, line, 0) };
        self.square = (width, first, count + 1);
        if count + 1 == width && USUAL_SIZES.contains(&width) {
            let reason = format!(
                "these {width} lines look like a grid, but most of their cells are neither values nor blanks"
            );
            grids.push_item(Err(ReadError::new(first, reason)));
            self.square = Default::default();
        }
    }
}

/// The size and the cells of a puzz.link address.
fn addressed_cells(address: &str) -> Result<(usize, Vec<Cell>), String> {
    let address = Address::parse(address, &["sudoku"], 2)?;
    match address.numbers[..] {
        [size, rows] if size == rows && SIZES.contains(&size) => {
            let mut words = address.body.unpack(Packing::Numbers, (size, size), 0)?.words;
            words.resize(size * size, "-".into());
            Ok((size, words.iter().map(|word| Cell::from_word(word)).collect()))
        }
        _ => Err(format!("the address must be of a square whose side is {SIZES_IN_WORDS}")),
    }
}

/// A one-line 9x9 puzzle that one stray character, such as a comma or a bracket, would cut in two.
fn slipped_puzzle(text: &str) -> Option<Vec<Cell>> {
    let is_cell = |c: char| c.is_ascii_digit() || matches!(c, '.' | '_' | '*' | '-');
    let (before, after) =
        text.split_once(|c| !is_cell(c) && c != '+').filter(|_| matches!(text.len(), 81 | 82))?;
    let is_cut = !before.is_empty()
        && !after.is_empty()
        && after.chars().all(is_cell)
        && text.contains(char::is_numeric);
    is_cut.then(|| text.chars().map(|c| if c == ' ' { Cell::Stray(c) } else { Cell::from_char(c) }).collect())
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
            _ if is_spreadsheet_error(after) => false,
            // `#12` that opens a line with a puzzle is its number.
            _ if at == 0 && after.starts_with(char::is_numeric) => {
                !matches!(classify(after), Content::Puzzles(_))
            }
            _ => is_apart,
        }
    };
    text.match_indices(['#', '%', '/']).find(starts_comment).map_or(text, |(at, _)| &text[..at])
}

/// Whether what follows a `#` is the rest of a failed formula, such as `#DIV/0!`, which stands for a cell.
fn is_spreadsheet_error(after: &str) -> bool {
    let name = after.split([',', ';', '\t']).next().unwrap_or_default();
    ["N/A", "DIV/0!", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"].contains(&name)
}

/// Replaces rare blanks with dots, and the heavy borders of a padded frame with light ones.
fn with_usual_marks(text: &str) -> Cow<'_, str> {
    let cells = || text.bytes().filter(|byte| !b" ,|".contains(byte));
    let has_hashes_for_blanks = text.matches('#').nth(1).is_some()
        && text.contains(char::is_numeric)
        && matches!(cells().count(), 9 | 81)
        && cells().all(|byte| matches!(byte, b'#' | b'1'..=b'9'));
    let mut text = Cow::from(text);
    if has_hashes_for_blanks {
        text = text.replace('#', ".").into();
    } else if !text.is_ascii() {
        text = text.replace(['•', '∙', '□'], ".").into();
    }
    if unframed(&text).len() < text.len() && unframed(&text).contains(' ') {
        text = text.replace("||", "|").into();
    }
    text
}
