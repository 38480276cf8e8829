//! Splits a stretch of text into cells: by fields, by position, by words or by characters.

use std::borrow::Cow;

use itertools::Itertools;

use super::super::super::tokens::{fields, unframed, words};
use super::super::puzzle::SIZES;
use super::cell::{Cell, EMPTY, USUAL_SIZES, fills_puzzle, is_full, nearest_size};

/// This many cells are too many for a row, and so are meant as a whole puzzle.
pub(super) const MIN_PUZZLE_CELLS: usize = 30;
/// From this many, cells may be a row of a puzzle that uses letters.
pub(super) const MIN_LETTERED_CELLS: usize = 14;

pub(super) enum Content {
    Border,
    Text,
    /// The cells of a row, and whether there was text beside them.
    Row(Vec<Cell>, bool),
    Puzzles(Vec<Vec<Cell>>),
}

pub(super) fn classify(text: &str) -> Content {
    let long = words(text).filter(|word| word.len() >= MIN_PUZZLE_CELLS);
    let mut puzzles = Vec::from_iter(long.filter_map(long_word));
    let fields = if puzzles.is_empty() { fields(text) } else { Vec::new() };
    if fields.len() > 1 {
        let columns =
            fields.iter().filter(|field| field.len() >= MIN_PUZZLE_CELLS).filter_map(|field| spaced(field));
        puzzles.extend(columns.map(|found| found.0).filter(|cells| cells.len() >= MIN_PUZZLE_CELLS));
    }
    if !puzzles.is_empty() {
        return Content::Puzzles(among_columns(puzzles));
    }
    let found = by_position(text).or_else(|| by_fields(&fields)).map(|cells| (cells, false));
    match found.or_else(|| spaced(text)) {
        Some((cells, _)) if cells.len() < 3 => Content::Border,
        // With no value to go by, only a row's or a puzzle's worth of one kind of blank is cells.
        Some((cells, _)) if !text.contains(char::is_alphanumeric) && !is_blank_row(&cells, text) => {
            Content::Border
        }
        Some((cells, _)) if cells.len() >= MIN_PUZZLE_CELLS => Content::Puzzles(vec![cells]),
        Some((cells, beside_text)) => Content::Row(cells, beside_text),
        None if text.contains(char::is_alphanumeric) => Content::Text,
        None => Content::Border,
    }
}

fn is_blank_row(cells: &[Cell], text: &str) -> bool {
    let fits = match cells[0] {
        EMPTY => cells.len() < MIN_PUZZLE_CELLS,
        Cell::Blank('.' | '?') => cells.len() <= 9 || is_exact(cells.len()) || SIZES.contains(&cells.len()),
        _ => cells[0].is_blank() && USUAL_SIZES.contains(&cells.len()),
    };
    fits && cells.iter().all(|cell| *cell == cells[0]) && !text.contains(['+', ':'])
}

pub(super) fn characters(text: &str) -> Vec<Cell> {
    text.chars().map(Cell::from_char).collect()
}

fn is_exact(count: usize) -> bool {
    USUAL_SIZES.contains(&count) || fills_puzzle(count)
}

/// Whether these are cells, perhaps with a slip, rather than text.
fn are_cells(cells: &[Cell]) -> bool {
    // A foreign character counts once however often it comes, since it may be the writer's blank.
    let has_one_foreign = || cells.iter().filter(|cell| !cell.is_plain()).all_equal();
    let plain = cells.iter().filter(|cell| cell.is_plain()).count();
    if plain * 3 >= cells.len() * 2 || (plain > 0 && has_one_foreign()) {
        return true;
    }
    // Large puzzles use letters: from the start of the alphabet, in one case, and once in each row.
    let size = match cells.len() {
        MIN_LETTERED_CELLS..MIN_PUZZLE_CELLS => nearest_size(cells.len(), |size| size),
        200.. => nearest_size(cells.len(), |size| size * size),
        _ => return false,
    };
    let rows = (cells.len() / size).max(1);
    let uses = |letter: u8| {
        cells.iter().filter(|&cell| *cell == Cell::Letter(letter.into()) && !cell.is_blank()).count()
    };
    let fitting = |first: u8| (first..first + size as u8).map(|letter| uses(letter).min(rows)).sum::<usize>();
    plain + fitting(b'A').max(fitting(b'a')) + rows >= cells.len()
}

/// The cells of a long word, if it is meant as a puzzle.
fn long_word(word: &str) -> Option<Vec<Cell>> {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_rule =
        word.contains(['-', '*', '_', '#', '+']) && digits < if fills_puzzle(word.len()) { 1 } else { 5 };
    // Some programs mark the ends of rows, and the digits that a player has placed.
    let is_unmarked = fills_puzzle(word.len()) && !word.contains('+');
    let cells =
        characters(&if is_unmarked { word.into() } else { word.replace("\\n", "").replace(['/', '+'], "") });
    let is_meant = match cells.len() {
        81 if !word.contains('/') => digits > 0 || are_cells(&cells),
        36 => cells.iter().filter(|cell| cell.clue() > Some(6)).count() <= 8 && are_cells(&cells),
        length => {
            length >= MIN_PUZZLE_CELLS && cells.iter().any(|cell| cell.clue().is_some()) && are_cells(&cells)
        }
    };
    (!is_rule && (is_meant || (fills_puzzle(cells.len()) && cells.iter().all(Cell::is_blank))))
        .then_some(cells)
}

/// The puzzles of one line: not the full grids beside them, nor anything of a smaller size.
fn among_columns(mut found: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let size = |cells: &Vec<Cell>| nearest_size(cells.len(), |size| size * size);
    if found.iter().all(|cells| is_full(cells)) {
        found = found.into_iter().rev().max_by_key(size).into_iter().collect();
    } else {
        found.retain(|cells| !is_full(cells));
    }
    let largest = found.iter().map(size).max();
    found.retain(|cells| Some(size(cells)) == largest);
    found
}

/// Reads a row in which a blank is a space: nine characters, or boxes of equal width between bars.
fn by_position(text: &str) -> Option<Vec<Cell>> {
    if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" |".contains(&byte)) {
        return None;
    }
    let boxes = Vec::from_iter(unframed(text).split('|'));
    let is_framed = boxes.len() <= text.matches('|').count();
    let width = boxes.iter().map(|part| part.len()).max()?;
    let per_box = match (boxes.len(), width) {
        (1, 9 | 81) if text.bytes().all(|byte| matches!(byte, b' ' | b'1'..=b'9')) => {
            // Nine characters could also be a padded row of a smaller grid.
            let digits = text.replace(' ', "");
            let is_smaller = matches!(digits.len(), 4 | 6)
                && digits.bytes().all(|digit| usize::from(digit - b'0') <= digits.len());
            return (!is_smaller).then(|| characters(text));
        }
        (2, 3 | 6..) => 3,
        (4, ..8) => return None,
        (count @ 2..=5, _) if width >= count => count,
        _ => return None,
    };
    let (pitch, mut cells) = ((width + 1) / per_box, Vec::new());
    for (index, part) in boxes.iter().enumerate() {
        // Without a frame, the outer boxes lack their outer padding.
        let padded = match index {
            _ if part.len() == width => part.to_string(),
            0 if !is_framed && pitch > 1 && part.len() + 1 == width => format!(" {part}"),
            _ if !is_framed && index + 1 == boxes.len() && (pitch > 1 || part.contains(' ')) => {
                format!("{part:width$}")
            }
            _ => return None,
        };
        let slot = |at: usize| padded[width.min(at * pitch)..width.min((at + 1) * pitch)].trim();
        cells.extend((0..per_box).map(|at| Cell::from_word(slot(at))));
        if !slot(per_box).is_empty() {
            return None;
        }
    }
    // Where zeros are the blanks, a space is a missing cell; and two digits run together only in large grids.
    let is_doubtful = |cell: &Cell| {
        matches!(cell, Cell::Word(_)) || (cells.len() <= 9 && matches!(cell, Cell::Number(0 | 10..)))
    };
    (!cells.iter().any(is_doubtful) && are_cells(&cells)).then_some(cells)
}

/// Reads a cell from each field, of which a few may be words.
fn by_fields(fields: &[Cow<str>]) -> Option<Vec<Cell>> {
    let mut cells: Vec<Cell> = fields.iter().map(|field| Cell::from_word(field)).collect();
    let is_word = |cell: &Cell| matches!(cell, Cell::Word(_));
    let is_long = |cell: &Cell| is_word(cell) || (fields.len() < 9 && matches!(cell, Cell::Number(100..)));
    let is_row_itself = |field: &Cow<str>| {
        field.len() >= 9 && is_exact(field.len()) && characters(field).iter().all(Cell::is_plain)
    };
    if cells.len() < 4 || cells.iter().filter(|cell| is_long(cell)).count() * 4 > cells.len() {
        return None;
    }
    if fields.len() < 9 && fields.iter().any(is_row_itself) {
        return None;
    }
    if cells.len() >= MIN_PUZZLE_CELLS {
        // Beside a whole puzzle may stand labels, and its solution.
        while cells.pop_if(|cell| is_word(cell)).is_some() {}
        cells.drain(..cells.iter().take_while(|cell| is_word(cell)).count());
        let half = cells.len() / 2;
        if cells.len().is_multiple_of(2) && fills_puzzle(half) && is_full(&cells[half..]) {
            cells.truncate(half);
        }
    }
    let others: Vec<Cell> = cells.iter().filter(|cell| !is_word(cell)).cloned().collect();
    are_cells(&others).then_some(cells)
}

/// Reads cells that are run together or set apart by spaces and bars, and tells whether text stands beside them.
fn spaced(text: &str) -> Option<(Vec<Cell>, bool)> {
    let parts = words(text).flat_map(|word| word.split(['!', '/']));
    let all = Vec::from_iter(parts.filter(|word| !matches!(*word, "" | "+")));
    let whole = by_words(&all);
    let is_text = |word: &&str| {
        word.chars().filter(|c| c.is_alphabetic()).count() > 1
            && matches!(Cell::from_word(word), Cell::Word(_))
    };
    if are_cells(&whole) && (is_exact(whole.len()) || !all.iter().any(is_text)) {
        // Numbers of unequal length with colons or slashes between them are a time or a rating.
        let is_measure = text.contains([':', '/']) && all.iter().any(|word| word.len() != all[0].len());
        return Some((whole, is_measure || all.iter().any(is_text)));
    }
    let after_label = text.split_once(':').map(|(_, rest)| by_words(&words(rest).collect::<Vec<_>>()));
    let is_unmistakable = |cells: &Vec<Cell>| {
        let is_row = cells.len() >= 9 && is_exact(cells.len()) && !text.contains('/');
        (is_row || cells.len() >= MIN_PUZZLE_CELLS)
            && cells.iter().any(|cell| cell.clue().is_some())
            && are_cells(cells)
    };
    let beside = after_label.into_iter().chain(all.split(is_text).map(by_words)).find(is_unmistakable);
    beside.or(are_cells(&whole).then_some(whole)).map(|cells| (cells, true))
}

/// A cell for each word, or for each character of all the words, or of the one that is a row by itself.
fn by_words(words: &[&str]) -> Vec<Cell> {
    let each = Vec::from_iter(words.iter().map(|word| Cell::from_word(word)));
    let together = characters(&words.concat());
    let are_even = words.iter().all(|word| word.len() == words[0].len());
    let may_be_box = |word: &&str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    let single = words.iter().filter(|word| word.chars().count() == 1).count();
    let are_all_cells = !each.iter().any(|cell| matches!(cell, Cell::Word(_)));
    if are_even && is_exact(together.len()) && (words.len() != 9 || words[0].len() != 4) {
        return together;
    }
    let is_row_of_words =
        words.len() >= 8 || (words.len() >= 4 && !words.iter().any(may_be_box) && is_exact(words.len()));
    if (are_all_cells && is_row_of_words)
        || (words.len() >= 3 && single * 3 >= words.len() * 2 && together.len() < words.len() + 8)
    {
        return each;
    }
    let is_row = |cells: &Vec<Cell>| cells.len() >= 9 && is_exact(cells.len()) && are_cells(cells);
    let rows = words.iter().map(|word| characters(word)).filter(is_row);
    match &among_columns(rows.collect())[..] {
        [only] => only.clone(),
        _ => together,
    }
}
