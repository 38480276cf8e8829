//! Gathering rows into puzzles, in the order of the input.

use std::collections::VecDeque;
use std::mem;

use super::extent::{self, Extent, counts_up, is_void};
use super::symbol::{EMPTY, Row, Symbol, decode, nearest_size};
use super::{Item, MIN_PUZZLE_CELLS, Puzzle, ReadError, SIZES};

/// The strengths of what sets rows apart. They add up.
pub(super) const BORDER: u32 = 1;
pub(super) const BLANK_LINE: u32 = 2;
pub(super) const TITLE: u32 = 1 << 16;

#[derive(Default)]
pub(super) struct Grids {
    /// The size that the user has set.
    pub size: Option<usize>,
    pub ready: VecDeque<Item>,
    rows: Vec<Row>,
    gap: u32,
    labelled_solution: bool,
    /// The cells of the last puzzle, to recognise its solution by; none after an error.
    previous: Vec<u8>,
    started: bool,
    /// Whether lines of 16 cells have been found to be 4x4 puzzles.
    has_small_lines: bool,
}

impl Grids {
    pub fn is_idle(&self) -> bool {
        self.rows.is_empty() && !self.labelled_solution
    }

    /// Whether the last line was a row of a 4x4 grid that needs more.
    pub fn is_within_small_grid(&self) -> bool {
        let block =
            self.rows.iter().rposition(|row| row.gap > 0).map_or(self.rows.len(), |at| self.rows.len() - at);
        self.gap == 0 && !block.is_multiple_of(4) && self.rows.last().is_some_and(|row| row.cells.len() == 4)
    }

    pub fn separate(&mut self, strength: u32) {
        self.gap = self.gap.saturating_add(strength);
        // A whole grid need not wait for the next, which someone may have yet to type.
        let size = self.rows.len();
        let is_whole = SIZES.contains(&size)
            && self.rows.iter().all(|row| row.cells.len() == size && !is_void(row))
            && !counts_up(&self.rows[0].cells);
        if is_whole && self.gap >= BLANK_LINE && extent::clashes(&self.rows, size) == 0 {
            self.flush();
        }
    }

    /// Notes whether the text just read calls what follows a solution.
    pub fn label_solution(&mut self, labelled: bool) {
        self.labelled_solution = labelled;
    }

    /// Adds a row or a whole puzzle.
    pub fn push(&mut self, line: usize, cells: Vec<Symbol>) {
        let labelled_solution = mem::take(&mut self.labelled_solution);
        let row = Row { line, cells, gap: mem::take(&mut self.gap), labelled_solution };
        if row.cells.len() >= MIN_PUZZLE_CELLS {
            self.flush_before_puzzle();
            return self.deliver_line(&row);
        }
        self.rows.push(row);
        while self.rows.first().is_some_and(|first| {
            self.rows.len() > extent::lookahead(first.cells.len()) || self.is_small_puzzle(first)
        }) {
            self.settle_first(false);
        }
    }

    /// Adds a puzzle, or its error, that needs no more reading.
    pub fn push_item(&mut self, item: Item) {
        self.flush_before_puzzle();
        self.deliver(item, false);
    }

    /// Settles every waiting row.
    pub fn flush(&mut self) {
        while !self.rows.is_empty() {
            self.settle_first(true);
        }
    }

    /// Benchmark files open with the number of puzzles in them.
    fn flush_before_puzzle(&mut self) {
        if matches!(&self.rows[..], [only] if !self.started && is_number(only, 8)) {
            self.rows.clear();
        }
        self.flush();
    }

    /// Whether the row can only be a 4x4 puzzle: a row of a 16x16 would not repeat a value.
    fn is_small_puzzle(&self, row: &Row) -> bool {
        let repeats = |value| row.cells.iter().filter(|cell| cell.clue() == Some(value)).count() > 1;
        row.cells.len() == 16 && self.size != Some(16) && !has_large_value(row) && (1..=4).any(repeats)
    }

    /// Removes at least one row: a heading, or the rows of the first puzzle.
    fn settle_first(&mut self, ended: bool) {
        let size = self.usual_size();
        if self.drop_rules(size) {
            return;
        }
        let end = self.rows.windows(3).skip(1).position(|three| {
            let width = three[0].cells.len();
            width != size && SIZES.contains(&width) && three.iter().all(|row| row.cells.len() == width)
        });
        let rows = &self.rows[..end.map_or(self.rows.len(), |at| at + 1)];
        let ended = ended || end.is_some();
        let Extent { length, is_doubtful } = extent::first_grid(rows, size, ended);
        let (first, grid) = (&rows[0], &rows[..length]);
        let is_sound = |rows: &[Row]| {
            extent::first_grid(rows, size, ended).length == size && extent::clashes(&rows[..size], size) == 0
        };
        let numbers_columns =
            counts_up(&first.cells) && rows.len() > size && is_sound(&rows[1..]) && !is_sound(rows);
        // Spreadsheets pad with empty rows, which are a puzzle only when there is nothing else.
        let is_padding = length != size || (first.cells[0] == EMPTY && (self.started || rows.len() > size));
        let is_spare =
            (length == size + 1 && counts_up(&first.cells)) || (is_padding && grid.iter().all(is_void));
        let is_title = is_number(first, 4) && if size == 4 { length == 1 } else { length != size };
        if numbers_columns || is_spare || is_title {
            self.rows.remove(0);
        } else if size == 16 && self.holds_small_lines(length) {
            let row = self.rows.remove(0);
            self.has_small_lines = true;
            self.deliver_line(&row);
        } else if size == 16 && length == 16 && self.reads_two_ways() {
            let reason = "these 16 lines are valid both as sixteen 4x4 puzzles and as one 16x16 puzzle; \
                          choose with --size 4 or --size 16";
            self.ready.push_back(Err(ReadError::fatal(self.rows[0].line, reason)));
            self.rows.clear();
        } else {
            let rows: Vec<Row> = self.rows.drain(..length).collect();
            let labelled_solution = rows[0].labelled_solution;
            let doubt = "this grid or the next lacks a row; put a blank line between them";
            let item = if is_doubtful {
                Err(ReadError::malformed(rows[0].line, doubt))
            } else {
                assemble(rows, size)
            };
            self.deliver(item, labelled_solution);
        }
    }

    /// The size that the commonest width among the first rows suggests.
    fn usual_size(&self) -> usize {
        let precedes_grid =
            |pair: &[Row]| pair[0].cells.len() == 16 && matches!(pair[1].cells.len(), 4 | 6 | 9 | 25);
        if self.is_small_puzzle(&self.rows[0]) || self.rows.get(..2).is_some_and(precedes_grid) {
            return 16;
        }
        let block = extent::block_length(&self.rows).min(4);
        let widths = || self.rows[..block].iter().map(|row| row.cells.len());
        let rank =
            |&width: &usize| (widths().filter(|&other| other == width).count(), SIZES.contains(&width));
        nearest_size(widths().rev().max_by_key(rank).expect("a row is waiting"), |size| size)
    }

    /// Turns rows such as `---------` into borders if the grid writes its blanks otherwise.
    fn drop_rules(&mut self, size: usize) -> bool {
        let runs_on = self.rows.get(size).is_some_and(|row| row.gap == 0);
        let near = || self.rows.iter().take(size + usize::from(runs_on));
        let blanks =
            || near().filter(|row| !is_void(row)).flat_map(|row| &row.cells).filter(|cell| cell.is_blank());
        let is_rule = |row: &Row| {
            is_void(row) && blanks().next().is_some() && blanks().all(|&blank| blank != row.cells[0])
        };
        let Some(at) = near().position(is_rule) else { return false };
        let rule = self.rows.remove(at);
        if let Some(next) = self.rows.get_mut(at) {
            next.gap = next.gap.saturating_add(rule.gap).saturating_add(BORDER);
            next.labelled_solution |= rule.labelled_solution;
        }
        true
    }

    /// Whether the first `length` rows, about 16 wide, are 4x4 puzzles and not rows of a 16x16.
    fn holds_small_lines(&self, length: usize) -> bool {
        let rows = &self.rows[..length];
        let large = rows.iter().filter(|row| has_large_value(row)).count();
        let is_grid = || length == 16 && assemble_plain(rows, 16).is_ok_and(|grid| grid.clashes().is_empty());
        match self.size {
            Some(16) => false,
            _ if self.is_small_puzzle(&rows[0]) => true,
            _ if large * 2 > length => false,
            Some(4) => true,
            _ => (self.has_small_lines && large == 0) || !is_grid(),
        }
    }

    fn reads_two_ways(&self) -> bool {
        let is_valid =
            |row: &Row| decode(&row.cells, 4, |_| row.line).is_ok_and(|small| small.clashes().is_empty());
        self.size.is_none() && self.rows[..16].iter().all(is_valid)
    }

    fn deliver_line(&mut self, row: &Row) {
        let inferred = match nearest_size(row.cells.len(), |size| size * size) {
            6 if row.cells.len() != 36 && row.cells.iter().any(|cell| cell.clue() > Some(6)) => 9,
            size => size,
        };
        let size = self.size.unwrap_or(inferred);
        self.deliver(decode(&row.cells, size, |_| row.line), row.labelled_solution);
    }

    fn deliver(&mut self, item: Item, labelled_solution: bool) {
        let item = item.and_then(|puzzle| match (self.size, puzzle.size()) {
            (Some(size), found) if size != found => Err(ReadError::malformed(
                puzzle.line(),
                format!("found a {found}x{found} puzzle, but the size is set to {size}"),
            )),
            _ => Ok(puzzle),
        });
        let cells = item.as_ref().map_or(&[][..], Puzzle::cells);
        let solves_previous = || {
            let keeps_clues =
                self.previous.iter().zip(cells).all(|(&clue, &value)| clue == 0 || clue == value);
            self.started && item.is_ok() && !cells.contains(&0) && keeps_clues
        };
        if !(labelled_solution && solves_previous()) {
            self.started = true;
            cells.clone_into(&mut self.previous);
            self.ready.push_back(item);
        }
    }
}

fn has_large_value(row: &Row) -> bool {
    row.cells.iter().any(|cell| cell.clue() > Some(4))
}

/// Whether the row could be a number of up to `digits` digits, such as a year.
fn is_number(row: &Row, digits: usize) -> bool {
    row.cells.len() <= digits
        && !row.cells[0].is_blank()
        && row.cells.iter().all(|cell| matches!(cell, Symbol::Number(0..10)))
}

/// Makes a puzzle of `rows`, less the spacers, row numbers and empty margins that tables add.
fn assemble(mut rows: Vec<Row>, size: usize) -> Item {
    while rows.len() > size && is_void(&rows[0]) && rows.iter().filter(|row| !is_void(row)).count() < size {
        rows.remove(0);
    }
    let filled: Vec<Row> = rows.iter().filter(|row| !is_void(row)).cloned().collect();
    // A single void row may be a true one, in a grid with a row too many.
    if filled.len() == size && (rows.len() > size + 1 || extent::clashes(&filled, size) == 0) {
        rows = filled;
    }
    while rows.len() == size && rows.iter().all(|row| row.cells.len() > size) {
        let first_column: Vec<Symbol> = rows.iter().map(|row| row.cells[0]).collect();
        if counts_up(&first_column) {
            rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
        } else if rows.iter().all(|row| row.cells.last() == Some(&EMPTY)) {
            rows.iter_mut().for_each(|row| _ = row.cells.pop());
        } else if first_column.iter().all(|&cell| cell == EMPTY) {
            rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
        } else {
            break;
        }
    }
    assemble_plain(&rows, size)
}

fn assemble_plain(rows: &[Row], size: usize) -> Item {
    let (line, reason) = match (rows, rows.iter().position(|row| row.cells.len() != size)) {
        ([only], _) => (
            only.line,
            format!("found {} cells on their own, but a puzzle has 16, 36, 81, 256 or 625", only.cells.len()),
        ),
        (_, Some(at)) => {
            let found = rows[at].cells.len();
            (
                rows[at].line,
                format!("row {} has {found} cells, but a row of a {size}x{size} puzzle has {size}", at + 1),
            )
        }
        _ if rows.len() != size => (
            rows[0].line,
            format!(
                "the grid that starts here has {} rows, but a {size}x{size} puzzle has {size}",
                rows.len()
            ),
        ),
        _ => {
            let cells: Vec<Symbol> = rows.iter().flat_map(|row| row.cells.iter().copied()).collect();
            return decode(&cells, size, |row| rows[row].line);
        }
    };
    Err(ReadError::malformed(line, reason))
}
