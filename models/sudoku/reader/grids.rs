//! Gathers rows into puzzles, in the order of the input.

use std::collections::VecDeque;
use std::mem;

use ferz::ReadError;

use super::super::puzzle::{Puzzle, SIZES};
use super::cell::{Cell, USUAL_SIZES, decode, nearest_size};
use super::row::{
    BLANK_LINE, BORDER, Label, Piece, Row, TEXT, counts_up, cut, grid_price, line_price, trimmed,
};

pub(super) type Item = Result<Puzzle, ReadError>;

/// How many grids' worth of rows are weighed together. The first half of them is then settled.
const WINDOW: usize = 8;

#[derive(Default)]
pub(super) struct Grids {
    /// The size that the user has set.
    pub size: Option<usize>,
    pub ready: VecDeque<Item>,
    /// Whether a fault of the whole input is the last of what is ready.
    pub is_stopped: bool,
    /// The label of the next row or puzzle.
    pub label: Option<Label>,
    rows: Vec<Row>,
    gap: u32,
    /// The cells of the last puzzle, or none after an error; `None` before the first.
    previous: Option<Vec<u8>>,
}

impl Grids {
    pub fn is_idle(&self) -> bool {
        self.rows.is_empty() && self.label.is_none()
    }

    pub fn separate(&mut self, strength: u32) {
        self.gap = self.gap.saturating_add(strength);
        // A sound grid need not wait for the next, which someone may have yet to type.
        let (rows, size) = (&self.rows, self.rows.len());
        if self.gap >= BLANK_LINE
            && USUAL_SIZES.contains(&size)
            && grid_price(rows, size) == 0
            && !(rows.iter().any(|row| row.is_void() || row.beside_text) || counts_up(&rows[0].cells))
        {
            self.flush();
        }
    }

    pub fn push_row(&mut self, line: usize, cells: Vec<Cell>, beside_text: bool) {
        let row = Row { line, cells, gap: mem::take(&mut self.gap), beside_text, label: self.label.take() };
        // Nor need a 4x4 puzzle wait: a row of a 16x16 would not repeat a value.
        let repeats = |value| row.cells.iter().filter(|cell| cell.clue() == Some(value)).count() > 1;
        let is_small = self.rows.is_empty()
            && self.size != Some(16)
            && line_price(&row) == Some(0)
            && (1..=4).any(repeats);
        self.rows.push(row);
        if is_small {
            self.flush();
        } else if self.rows.len() >= WINDOW * self.rows.iter().map(|row| row.cells.len()).fold(9, usize::max)
        {
            self.settle(false);
        }
    }

    pub fn push_puzzle(&mut self, line: usize, cells: &[Cell]) {
        self.flush();
        let nearest =
            if cells.len() < 38 { 6 } else { nearest_size(cells.len().max(81), |size| size * size) };
        let size = SIZES.into_iter().find(|size| size * size == cells.len()).unwrap_or(nearest);
        let label = self.label.take();
        self.deliver(decode(cells, size, |_| line), label);
    }

    /// Adds a puzzle, or its error, that needs no more reading.
    pub fn push_item(&mut self, item: Item) {
        self.flush();
        self.deliver(item, None);
    }

    /// Ends the input with a fault of the whole of it.
    pub fn stop(&mut self, error: ReadError) {
        self.push_item(Err(error));
        self.is_stopped = true;
    }

    /// Settles every waiting row.
    pub fn flush(&mut self) {
        if !self.rows.is_empty() {
            self.settle(true);
        }
    }

    fn settle(&mut self, ended: bool) {
        self.drop_rules();
        let rows = mem::take(&mut self.rows);
        let size = rows.first().map_or(9, |row| nearest_size(row.cells.len(), |size| size));
        let is_plain = |grid: &[Row]| {
            (!ended && grid.len() < size)
                || (grid_price(grid, size) == 0 && !grid[0].is_void() && !counts_up(&grid[0].cells))
        };
        let pieces = match size != 16 && rows.chunks(size).all(is_plain) {
            true => rows.chunks(size).map(|grid| Piece::Grid(size, grid.len())).collect(),
            false => cut(&rows, self.size, ended),
        };
        let (mut at, mut label) = (0, None);
        for piece in pieces {
            if !ended && at >= rows.len() / 2 {
                break;
            }
            let (own, first) = (&rows[at..at + piece.rows()], rows[at].line);
            label = own[0].label.or(label);
            // Spreadsheets pad with empty rows, which are a puzzle only when there is nothing else.
            let is_padding =
                own.iter().all(Row::is_void) && (self.previous.is_some() || own.len() < rows.len());
            match piece {
                _ if is_padding || piece == Piece::Heading => {}
                Piece::Line | Piece::Grid(16, 16) if self.reads_two_ways(&rows[at..]) => {
                    let reason = "these 16 lines are valid both as sixteen 4x4 puzzles and as one 16x16 puzzle; \
                                  choose with --size 4 or --size 16";
                    return self.stop(ReadError::new(first, reason));
                }
                Piece::Line => self.deliver(decode(&own[0].cells, 4, |_| first), label.take()),
                Piece::Grid(size, _) => self.deliver(assemble(own, size), label.take()),
                _ => {
                    let reason = "this grid or the next lacks a row; put a blank line between them";
                    self.deliver(Err(ReadError::new(first, reason)), None);
                }
            }
            at += piece.rows();
        }
        self.rows = rows.into_iter().skip(at).collect();
    }

    /// Turns rows such as `---------` into borders where the rows around them write their blanks otherwise.
    fn drop_rules(&mut self) {
        for at in (0..self.rows.len()).rev() {
            let (row, near) = (&self.rows[at], &self.rows[at.saturating_sub(4)..self.rows.len().min(at + 9)]);
            let cells = near.iter().filter(|row| !row.is_void()).flat_map(|row| &row.cells);
            let blanks = || cells.clone().filter(|cell| cell.is_blank());
            if row.is_void() && blanks().next().is_some() && blanks().all(|blank| *blank != row.cells[0]) {
                let rule = self.rows.remove(at);
                if let Some(next) = self.rows.get_mut(at) {
                    next.gap = next.gap.saturating_add(rule.gap).saturating_add(BORDER);
                    next.label = next.label.or(rule.label);
                }
            }
        }
    }

    fn reads_two_ways(&self, rows: &[Row]) -> bool {
        let is_after_small = self.previous.as_ref().is_some_and(|cells| cells.len() == 16);
        self.size.is_none()
            && !is_after_small
            && rows.get(16).is_none_or(|next| next.gap > 0 || next.cells.len() != 16)
            && rows.get(..16).is_some_and(|grid| {
                grid.iter().all(|row| line_price(row) == Some(0)) && grid_price(grid, 16) == 0
            })
    }

    fn deliver(&mut self, item: Item, label: Option<Label>) {
        if self.is_stopped {
            return;
        }
        let item = item.and_then(|puzzle| match (puzzle.size(), self.size) {
            (found, Some(size)) if found != size => {
                let reason = format!("found a {found}x{found} puzzle, but the size is set to {size}");
                Err(ReadError::new(puzzle.line(), reason))
            }
            _ => Ok(puzzle),
        });
        let cells = item.as_ref().map_or(&[][..], Puzzle::cells);
        if let (Some(label), Some(previous), Ok(_)) = (label, &self.previous, &item) {
            let keeps_clues = previous.iter().zip(cells).all(|(&clue, &cell)| clue == 0 || clue == cell);
            let is_same_puzzle = keeps_clues && previous.len() == cells.len();
            match label {
                Label::Solution if !cells.contains(&0) && (is_same_puzzle || previous.is_empty()) => return,
                Label::State if is_same_puzzle => return,
                _ => {}
            }
        }
        cells.clone_into(self.previous.get_or_insert_default());
        self.ready.push_back(item);
    }
}

fn assemble(rows: &[Row], size: usize) -> Item {
    let own = trimmed(rows, size);
    let misfit = own.clone().map(<[Cell]>::len).enumerate().find(|&(_, found)| found != size);
    let refuse = |row: &Row, reason: String| Err(ReadError::new(row.line, reason));
    let needs = || format!("a {size}x{size} puzzle has {size}");
    if let [only] = rows {
        let found = only.cells.len();
        refuse(
            only,
            format!(
                "found {found} cells on their own, but a puzzle has a square number of them, such as 16, 36 or 81"
            ),
        )
    } else if let Some((at, found)) = misfit {
        refuse(&rows[at], format!("row {} has {found} cells, but a row of {}", at + 1, needs()))
    } else if rows.len() != size {
        refuse(&rows[0], format!("the grid that starts here has {} rows, but {}", rows.len(), needs()))
    } else if let Some(row) = rows[1..].iter().find(|row| row.gap >= TEXT) {
        refuse(row, "text above this row cuts its grid in two; put # before a comment".into())
    } else {
        decode(&own.flatten().cloned().collect::<Vec<_>>(), size, |row| rows[row].line)
    }
}
