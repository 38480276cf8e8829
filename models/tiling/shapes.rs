//! Pieces and boards, drawn in text.

use std::collections::BTreeMap;
use std::io::Read;

use ferz::{Cell, Grid, Polyomino, ReadError};
use itertools::Itertools;

use super::super::reading::{quoted, short_lines};
use super::super::tokens::{plain, symbols};

/// The most rows, or columns, of a board or of a line of pieces.
pub const MAX_SIDE: usize = 200;
const MAX_PIECES: usize = 1000;

const PENTOMINOES: &str = "
.FF I L. .N PP TTT U.U V.. W.. .X. .Y ZZ.
FF. I L. .N PP .T. UUU V.. WW. XXX YY .Z.
.F. I L. NN P. .T. ... VVV .WW .X. .Y .ZZ
... I LL N. .. ... ... ... ... ... .Y ...
... I
";

/// A shape to lay on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// What solutions call it.
    pub name: String,
    /// Its cells.
    pub shape: Polyomino,
    /// How often it is used, or `None` for any number of times.
    pub copies: Option<usize>,
}

fn is_gap(letter: char) -> bool {
    " ._-".contains(letter)
}

/// The fault of a character that is neither a cell nor a gap.
fn stray((row, column): Cell, found: char) -> ReadError {
    let reason = format!("column {}: expected # for a cell or . for none, found {found:?}", column + 1);
    ReadError::new(row + 1, reason)
}

/// A file's drawing, with a row for each line, and the lines that are words instead, by their rows.
struct Sketch {
    rows: Vec<Vec<char>>,
    words: BTreeMap<usize, String>,
}

impl Sketch {
    fn read(input: impl Read) -> Result<Self, ReadError> {
        let mut lines = short_lines(input)?;
        // In a table, a line of nothing but tabs is a row of holes.
        let has_tabs = lines.iter().any(|line| line.trim().contains('\t'));
        for line in &mut lines {
            *line = plain(if has_tabs { line } else { line.trim_end() }).into_owned();
        }
        let is_comment = |line: &str| {
            line.trim_start_matches([' ', '"']).starts_with("# ") && line.contains(char::is_alphabetic)
        };
        let is_drawn = lines.iter().any(|line| line.contains('#') && !is_comment(line));
        let mut sketch = Self { rows: vec![Vec::new(); lines.len()], words: BTreeMap::new() };
        for (row, line) in lines.iter().enumerate().filter(|(_, line)| !is_comment(line)) {
            if is_drawn && !line.contains('#') && line.contains(char::is_alphanumeric) {
                let words =
                    line.trim_matches(|letter: char| letter.is_whitespace() || ":,;\"".contains(letter));
                sketch.words.insert(row, words.into());
                continue;
            }
            sketch.rows[row] =
                symbols(line, '.').unwrap_or_else(|| line.trim_end().trim_matches('"').chars().collect());
            let is_stray = |letter: &char| {
                !is_gap(*letter) && if is_drawn { *letter != '#' } else { !letter.is_alphanumeric() }
            };
            if let Some(column) = sketch.rows[row].iter().position(is_stray) {
                return Err(stray((row, column), sketch.rows[row][column]));
            }
        }
        // Cells that are typed with a space after each are still neighbours.
        let between =
            |first: usize| sketch.rows.iter().flat_map(move |row| row.iter().skip(1 - first).step_by(2));
        if let Some(first) = (0..2).find(|&first| between(first).all(|letter| letter.is_whitespace())) {
            sketch.rows =
                sketch.rows.iter().map(|row| row.iter().copied().skip(first).step_by(2).collect()).collect();
        }
        match sketch.rows.iter().position(|row| row.len() > MAX_SIDE) {
            Some(row) => Err(ReadError::new(row + 1, format!("a row has at most {MAX_SIDE} cells"))),
            None => Ok(sketch),
        }
    }

    /// The character of each cell that is drawn.
    fn grid(&self) -> Grid<Option<char>> {
        let width = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        Grid::from_fn(self.rows.len(), width, |row, column| {
            self.rows[row].get(column).copied().filter(|&letter| !is_gap(letter))
        })
    }
}

/// Reads a board that has `#` for each of its cells, and `.` or a space for each hole.
pub fn read_board(input: impl Read) -> Result<Grid<bool>, ReadError> {
    let sketch = Sketch::read(input)?;
    let grid = sketch.grid();
    let cells = Vec::from_iter(grid.positions().filter(|&cell| grid[cell].is_some()));
    let (Some(first), Some(last)) = (cells.first(), cells.last()) else {
        return Err(ReadError::new(1, "the board has no cell; draw each as #"));
    };
    let mixed =
        cells.iter().find(|&&cell| grid[cell] != grid[*first] || grid[cell].is_some_and(char::is_numeric));
    if let Some(&(row, column)) = mixed {
        return Err(stray((row, column), sketch.rows[row][column]));
    }
    if let Some((row, words)) = sketch.words.range(first.0..).next() {
        let reason = format!("expected # for a cell or . for none, found {}", quoted(words));
        return Err(ReadError::new(row + 1, reason));
    }
    // A row of holes is drawn with dots, so an empty line is only spacing.
    let rows = Vec::from_iter((first.0..=last.0).filter(|&row| !sketch.rows[row].is_empty()));
    if let Some(row) = rows.get(MAX_SIDE) {
        return Err(ReadError::new(row + 1, format!("a board has at most {MAX_SIDE} rows")));
    }
    let (left, right) = cells.iter().map(|cell| cell.1).minmax().into_option().unwrap_or_default();
    Ok(Grid::from_fn(rows.len(), right + 1 - left, |row, column| grid[(rows[row], left + column)].is_some()))
}

impl Piece {
    /// A piece that is used once.
    pub fn new(name: impl Into<String>, shape: Polyomino) -> Self {
        Self { name: name.into(), shape, copies: Some(1) }
    }

    /// The twelve shapes of five cells, named by the letters that they look like.
    pub fn pentominoes() -> Vec<Self> {
        let mut pieces = Self::read(PENTOMINOES.as_bytes()).expect("the drawing is well formed");
        pieces.sort_by(|a, b| a.name.cmp(&b.name));
        pieces
    }

    /// Reads pieces that are drawn apart from each other with `#`, each perhaps under a line with its name, or that
    /// are each drawn with the letter that names it.
    pub fn read(input: impl Read) -> Result<Vec<Self>, ReadError> {
        let sketch = Sketch::read(input)?;
        let grid = sketch.grid();
        let groups = grid.groups(|a, b| grid[a] == grid[b]);
        let mut drawn = BTreeMap::<usize, Vec<Cell>>::new();
        for (cell @ (row, column), letter) in grid.entries().filter(|entry| entry.1.is_some()) {
            let is_apart =
                |next: Cell| grid.get(next.0, next.1) == Some(letter) && groups[next] != groups[cell];
            if is_apart((row + 1, column.wrapping_sub(1))) || is_apart((row + 1, column + 1)) {
                let reason = "two parts touch only at a corner; join them, or draw them apart";
                return Err(ReadError::new(row + 1, format!("column {}: {reason}", column + 1)));
            }
            drawn.entry(groups[cell]).or_default().push(cell);
            if drawn.len() > MAX_PIECES {
                let reason = format!("there are more than the limit of {MAX_PIECES} pieces");
                return Err(ReadError::new(row + 1, reason));
            }
        }
        let (mut pieces, mut words) = (Vec::<Self>::new(), sketch.words);
        for (cells, number) in drawn.into_values().zip(1..) {
            let heading = cells[0].0.checked_sub(1).and_then(|row| words.remove(&row));
            let letter = grid[cells[0]].filter(|&letter| letter != '#').map(String::from);
            let plain = heading.map(|name| name.replace(|c: char| c.is_whitespace() || c.is_control(), "_"));
            let mut name = plain.or(letter).unwrap_or_else(|| number.to_string());
            while pieces.iter().any(|piece| piece.name == name) {
                name.push('\'');
            }
            pieces.push(Self::new(name, Polyomino::new(cells)));
        }
        let first = sketch.rows.iter().position(|row| !row.is_empty()).unwrap_or(0);
        match words.range(first..).next() {
            _ if pieces.is_empty() => Err(ReadError::new(1, "there is no piece; draw each cell as #")),
            Some((row, words)) => Err(ReadError::new(
                row + 1,
                format!("{} is not drawn with # and ., and names no piece below it", quoted(words)),
            )),
            None => Ok(pieces),
        }
    }
}
