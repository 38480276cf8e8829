//! Finding where a grid ends, so that a broken one does not take rows from the next.

use super::box_shape;
use super::grid::TITLE;
use super::symbol::{Row, Symbol};

/// How many rows are weighed before the first grid among them is settled.
pub(super) fn lookahead(size: usize) -> usize {
    6 * size.max(9)
}

pub(super) struct Extent {
    pub length: usize,
    /// Whether the last row could as well belong to the next grid, one of the two being a row short.
    pub is_doubtful: bool,
}

impl Extent {
    fn certain(length: usize) -> Self {
        Self { length, is_doubtful: false }
    }
}

/// The extent of the grid that starts `rows`. `ended` tells that no row follows them.
pub(super) fn first_grid(rows: &[Row], size: usize, ended: bool) -> Extent {
    let block = block_length(rows);
    if block <= size {
        return Extent::certain(joined_blocks(rows, size));
    }
    if rows[..block].iter().filter(|row| !is_void(row)).count() == size && block < 2 * size {
        return Extent::certain(block);
    }
    let window = block.min(lookahead(size));
    cut_run(&rows[..window], size, window == block && (ended || block < rows.len()))
}

pub(super) fn block_length(rows: &[Row]) -> usize {
    1 + rows[1..].iter().take_while(|row| row.gap == 0).count()
}

/// Joins the bands of a grid across the borders and blank lines between them.
fn joined_blocks(rows: &[Row], size: usize) -> usize {
    let mut ends = vec![block_length(rows)];
    while let Some(&end) = ends.last().filter(|&&end| end < size && end < rows.len()) {
        let block = block_length(&rows[end..]);
        // With borders only inside grids, the last band runs into the first of the next grid.
        let band = box_shape(size).0;
        if ends.len() + 1 == size / band && end.abs_diff(size - band) <= 1 && rows[end].gap < TITLE {
            match block.abs_diff(2 * band) {
                0 => return end + band,
                1 if band > 2 && clashes(&rows[..end + band], size) == 0 && block < 2 * band => {
                    return end + band;
                }
                1 if band > 2 => return end + block - band,
                _ => {}
            }
        }
        if rows[end].gap >= TITLE {
            // What looks like a title may be a garbled row, but only if exactly one row is missing.
            let ends_a_row_short = rows.get(size - 1).map_or(rows.len() == size - 1, |row| row.gap > 0);
            if end < size - 1 && ends_a_row_short && rows[end + 1..size - 1].iter().all(|row| row.gap < TITLE)
            {
                return size - 1;
            }
            break;
        }
        if block + 1 >= size && end + block != size {
            break;
        }
        ends.push(end + block);
    }
    let is_sound = |end: &usize| ends.contains(end) && clashes(&rows[..*end], size) == 0;
    if let Some(end) = [size, size - 1].into_iter().find(is_sound) {
        return end;
    }
    // A wider gap than the first is the end of the grid.
    let is_wider = |end: usize| rows.get(end).is_some_and(|row| row.gap > rows[ends[0]].gap);
    let candidates = ends.iter().position(|&end| end > 1 && is_wider(end)).map_or(ends.len(), |at| at + 1);
    ends[..candidates].iter().copied().min_by_key(|end| end.abs_diff(size)).expect("there is a first block")
}

/// Cuts a run of rows with nothing between its grids. Rows of different puzzles nearly always clash, so
/// the cheapest cutting, at a price for each clash and each broken grid, shows where a row is missing.
fn cut_run(rows: &[Row], size: usize, ended: bool) -> Extent {
    const CLASH_CAP: usize = 4;
    const BROKEN: usize = CLASH_CAP + 2;
    let is_aligned = !ended || rows.len().is_multiple_of(size);
    if is_aligned && rows.chunks(size).all(|grid| clashes(grid, size) == 0) {
        return Extent::certain(size);
    }
    // For each row, the price of cutting from there on, and the length of the first piece.
    let mut best = vec![(0, size); rows.len() + 1];
    let starts = if ended { rows.len() } else { rows.len().saturating_sub(size) };
    for start in (0..starts).rev() {
        let price = |length: usize| {
            let piece = &rows[start..start + length];
            match piece {
                // The surcharge makes one broken grid likelier than a clashing one and a broken one.
                _ if length == size => match clashes(piece, size) {
                    0 => 0,
                    clashes => 1 + clashes.min(CLASH_CAP),
                },
                [only] if is_void(only) || counts_up(&only.cells) => 1,
                _ => BROKEN + length.abs_diff(size) + clashes(piece, size).min(CLASH_CAP),
            }
        };
        let lengths = 1..=(rows.len() - start).min(size + size / 2);
        let priced = lengths.map(|length| (price(length) + best[start + length].0, length));
        best[start] = priced.min_by_key(|&(price, length)| (price, length != size)).expect("a row is left");
    }
    let (price, length) = best[0];
    let if_short = BROKEN + 1 + clashes(&rows[..size - 1], size).min(CLASH_CAP) + best[size - 1].0;
    Extent { length, is_doubtful: length == size && if_short == price }
}

/// How many clues repeat an earlier one in their column or, if the grid has all its rows, their box.
pub(super) fn clashes(rows: &[Row], size: usize) -> usize {
    let (height, width) = box_shape(size);
    let (mut in_column, mut in_box) = ([0u64; 25], [0u64; 25]);
    let mut clashes = 0;
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.cells.len() == size) {
        for (column, cell) in row.cells.iter().enumerate() {
            let Some(value) = cell.clue() else { continue };
            let bit = 1 << value.min(63);
            let mut seen = in_column[column];
            in_column[column] |= bit;
            if rows.len() == size {
                let in_box = &mut in_box[index / height * height + column / width];
                seen |= *in_box;
                *in_box |= bit;
            }
            clashes += usize::from(seen & bit != 0);
        }
    }
    clashes
}

/// Whether the row could be a rule or a spacer as well as a row of blanks.
pub(super) fn is_void(row: &Row) -> bool {
    row.cells.iter().all(|cell| matches!(cell, Symbol::Blank('-' | '*' | '_' | ' ')))
}

/// Whether the symbols could number rows or columns, perhaps after an empty corner.
pub(super) fn counts_up(cells: &[Symbol]) -> bool {
    let cells = cells.strip_prefix(&[Symbol::Blank(' ')]).unwrap_or(cells);
    let place = |cell: &Symbol| cell.clue().unwrap_or(0);
    cells.first().is_some_and(|first| matches!(place(first), 0 | 1 | 10))
        && cells.windows(2).all(|pair| place(&pair[0]) + 1 == place(&pair[1]))
}
