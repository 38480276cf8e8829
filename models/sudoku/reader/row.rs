//! Rows, and the cheapest way to cut a run of them into grids and headings.
//!
//! Rows of different puzzles nearly always clash, so a price on each clash, on each broken grid and on each cut where
//! the text shows no gap finds a missing or an extra row, and keeps a broken grid from taking rows of the next.

use super::super::puzzle::{SIZES, box_shape};
use super::cell::{Cell, EMPTY, USUAL_SIZES, nearest_size};
use super::split::MIN_LETTERED_CELLS;

/// The strengths of what sets rows apart. They add up.
pub(super) const BORDER: u32 = 1;
pub(super) const BLANK_LINE: u32 = 2;
pub(super) const TEXT: u32 = 1 << 16;

/// The prices. A cut costs less than one fault, and less the wider its gap.
const FAULT: usize = 4;
const MAX_FAULTS: usize = 4;
const HEADING: usize = 2 * FAULT;
const BAD_CELL: usize = 3 * FAULT;
const BROKEN: usize = (MAX_FAULTS + 2) * FAULT;

/// What a word above a grid says that it is, to the puzzle before it.
#[derive(Clone, Copy)]
pub(super) enum Label {
    Solution,
    /// A player's progress.
    State,
}

impl Label {
    pub fn named(word: &str) -> Option<Self> {
        let labels = [("solution", Self::Solution), ("answer", Self::Solution), ("state", Self::State)];
        labels.into_iter().find(|label| word.eq_ignore_ascii_case(label.0)).map(|label| label.1)
    }
}

pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
    /// How strongly it is set apart from the row before; 0 if not at all.
    pub gap: u32,
    pub beside_text: bool,
    pub label: Option<Label>,
}

/// What some consecutive rows are taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece {
    Heading,
    /// A 4x4 puzzle in one line.
    Line,
    /// A grid of a size, with its number of rows.
    Grid(usize, usize),
    /// A whole grid whose last row could as well belong to the next, one of the two being a row short.
    Doubtful(usize),
}

impl Piece {
    pub fn rows(self) -> usize {
        match self {
            Self::Heading | Self::Line => 1,
            Self::Grid(_, rows) | Self::Doubtful(rows) => rows,
        }
    }
}

impl Row {
    /// Whether it could be a rule or a spacer as well as a row of blanks.
    pub fn is_void(&self) -> bool {
        self.cells.iter().all(|cell| matches!(cell, Cell::Blank('-' | '*' | '_' | ' ')))
    }

    fn foreign(&self, size: usize) -> usize {
        let is_foreign = |cell: &&Cell| !cell.is_plain() && (size < 16 || !matches!(cell, Cell::Letter(_)));
        self.cells.iter().filter(is_foreign).count()
    }
}

/// Whether the cells could number rows or columns, perhaps after an empty corner.
pub(super) fn counts_up(cells: &[Cell]) -> bool {
    let cells = cells.strip_prefix(&[EMPTY]).unwrap_or(cells);
    let place = |cell: &Cell| cell.clue().unwrap_or(0);
    cells.first().is_some_and(|first| matches!(place(first), 0 | 1 | 10))
        && cells.windows(2).all(|pair| place(&pair[0]) + 1 == place(&pair[1]))
}

/// Each row's own cells, without the labels and empty fields that all the rows have at their ends.
pub(super) fn trimmed(rows: &[Row], size: usize) -> impl Iterator<Item = &[Cell]> + Clone {
    let is_margin = |cell: &Cell| matches!(cell, &EMPTY | Cell::Word(_));
    let has_margins = |first: usize| {
        let is_framed =
            |row: &Row| row.cells.get(first + size..).is_some_and(|rest| rest.iter().all(is_margin));
        rows.iter().all(|row| row.cells.len() == rows[0].cells.len() && is_framed(row))
    };
    let has_labels = || {
        let labels: Vec<Cell> = rows.iter().map(|row| row.cells[0].clone()).collect();
        counts_up(&labels) || (labels.iter().all(is_margin) && !has_margins(0))
    };
    let first = if has_margins(1) && has_labels() { Some(1) } else { has_margins(0).then_some(0) };
    rows.iter().map(move |row| first.map_or(&row.cells[..], |first| &row.cells[first..first + size]))
}

/// How many clues repeat an earlier one in their column or, if the grid has all its rows, their row or box.
fn clashes<'a>(rows: impl Iterator<Item = &'a [Cell]>, size: usize, is_whole: bool) -> usize {
    let ((height, width), mut clashes) = (box_shape(size), 0);
    let (mut in_column, mut in_box) = ([0u32; 25], [0u32; 25]);
    for (index, cells) in rows.enumerate().filter(|(_, cells)| cells.len() == size) {
        let mut in_row = 0;
        for (column, cell) in cells.iter().enumerate() {
            let Some(value) = cell.clue().filter(|&value| size > 9 || value <= 9) else { continue };
            let (bit, in_box) =
                (1 << (value % 32), &mut in_box[(index / height * height + column / width) % 25]);
            clashes +=
                usize::from(bit & (in_column[column] | if is_whole { in_row | *in_box } else { 0 }) != 0);
            (in_column[column], in_row, *in_box) = (in_column[column] | bit, in_row | bit, *in_box | bit);
        }
    }
    clashes
}

/// What is wrong with `rows` as one grid; 0 if nothing is.
pub(super) fn grid_price(rows: &[Row], size: usize) -> usize {
    let own = trimmed(rows, size);
    let misfits = own.clone().filter(|cells| cells.len() != size).count();
    let texts = rows[1..].iter().filter(|row| row.gap >= TEXT).count();
    let is_whole = rows.len() == size && misfits == 0 && texts == 0;
    let clashes = clashes(own.clone(), size, is_whole).min(MAX_FAULTS);
    if !is_whole {
        return BROKEN + FAULT * (rows.len().abs_diff(size) + misfits.min(3) + clashes) + BAD_CELL * texts;
    }
    let has_bad_cell = own.flatten().any(|cell| matches!(cell, Cell::Stray(_) | Cell::Word(_)));
    // The surcharge makes one broken grid likelier than a clashing one and a broken one.
    FAULT * (clashes + usize::from(clashes > 0)) + BAD_CELL * usize::from(has_bad_cell)
}

/// What is wrong with a row as a 4x4 puzzle, if it is about as long as one.
pub(super) fn line_price(row: &Row) -> Option<usize> {
    let is_sound =
        row.cells.len() == 16 && row.cells.iter().all(|cell| cell.is_plain() && cell.clue() <= Some(4));
    match row.cells.len() {
        _ if is_sound => Some(HEADING * clashes(row.cells.chunks(4), 4, true).min(1)),
        MIN_LETTERED_CELLS..=18 => Some(BAD_CELL),
        _ => None,
    }
}

/// The price of skipping a row, if it could be a spacer, a header or a title.
fn heading_price(rows: &[Row], at: usize) -> Option<usize> {
    let (row, width) = (&rows[at], rows[at].cells.len());
    let is_wordy = row.beside_text
        || row.foreign(if width == 16 { 16 } else { 9 }) > usize::from(width >= MIN_LETTERED_CELLS)
        || !row.cells.iter().any(|cell| cell.is_plain() && *cell != EMPTY);
    let is_number = width < 9 && row.cells.iter().all(|cell| matches!(cell, Cell::Number(_)));
    let is_alike = |upper: usize| {
        rows.get(upper..upper + 2)
            .is_some_and(|pair| pair[1].gap == 0 && pair[0].cells.len() == pair[1].cells.len())
    };
    let stands_out = !is_alike(at) && !at.checked_sub(1).is_some_and(is_alike);
    let is_title = stands_out && (is_number || (width < MIN_LETTERED_CELLS && !USUAL_SIZES.contains(&width)));
    let is_dotted_line = width > 9 && !USUAL_SIZES.contains(&width) && row.cells.iter().all(Cell::is_blank);
    if row.is_void() {
        Some(0)
    } else {
        (is_wordy || is_title || is_dotted_line || counts_up(&row.cells)).then_some(HEADING)
    }
}

/// The size of a grid that starts with these rows, if most of them agree on one that is not among the usual.
fn unusual_size(rows: &[Row], set_size: Option<usize>) -> Option<usize> {
    let fits =
        |&size: &usize| 3 * rows.iter().take(size).filter(|row| row.cells.len() == size).count() > 2 * size;
    // The numbers of its rows and columns make a grid look one larger.
    let is_numbered = counts_up(&rows[0].cells) && rows[0].cells[0] == EMPTY;
    let widths = rows.iter().take(2).map(|row| row.cells.len()).filter(|_| !is_numbered);
    let size = set_size.or(widths.filter(|width| SIZES.contains(width)).find(fits));
    size.filter(|size| !USUAL_SIZES.contains(size))
}

/// The cheapest pieces for `rows`. Unless they have `ended`, the last pieces are only a guess.
pub(super) fn cut(rows: &[Row], set_size: Option<usize>, ended: bool) -> Vec<Piece> {
    let cut_price =
        |at: usize| rows.get(at).filter(|_| at > 0).map_or(0, |row| 3u32.saturating_sub(row.gap) as usize);
    let size_at = |at: usize| rows.get(at).map(|row| nearest_size(row.cells.len(), |size| size));
    // For each row, the price of the rest from there on, and the first piece of it.
    let mut best = vec![(0, Piece::Heading); rows.len() + 1];
    for start in (0..rows.len()).rev() {
        let price = |size: usize, length: usize| {
            let edges = cut_price(start) + cut_price(start + length);
            grid_price(&rows[start..start + length], size) + edges + best[start + length].0
        };
        let (left, mut choices) = (rows.len() - start, Vec::new());
        let mut sizes: Vec<usize> = (start..start + 3).filter_map(size_at).collect();
        sizes.dedup();
        sizes.extend(unusual_size(&rows[start..], set_size));
        sizes.retain(|&size| size != 16 || set_size != Some(4) || line_price(&rows[start]) != Some(0));
        for size in sizes {
            if size <= left {
                let price_whole = price(size, size);
                let is_doubtful = cut_price(start + size) == 3 && price(size, size - 1) == price_whole;
                let is_sound = grid_price(&rows[start..start + size], size) == 0;
                let piece =
                    if is_doubtful && is_sound { Piece::Doubtful(size) } else { Piece::Grid(size, size) };
                choices.push((price_whole, piece));
            } else if !ended {
                choices.push((0, Piece::Grid(size, left)));
            }
            for length in (1..=left.min(size + size / 2)).filter(|&length| length != size) {
                if choices.iter().all(|choice| choice.0 > BROKEN + best[start + length].0) {
                    choices.push((price(size, length), Piece::Grid(size, length)));
                }
            }
        }
        let line =
            line_price(&rows[start]).filter(|_| set_size != Some(16)).map(|price| (price, Piece::Line));
        let heading = heading_price(rows, start).map(|price| (price, Piece::Heading));
        choices
            .extend(line.into_iter().chain(heading).map(|(price, piece)| (price + best[start + 1].0, piece)));
        best[start] = choices.into_iter().min_by_key(|choice| choice.0).expect("a row can be a broken grid");
    }
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < rows.len() {
        pieces.push(best[at].1);
        at += best[at].1.rows();
    }
    pieces
}
