//! Boards in box-drawing characters.

use super::drawing::{Board, Point};
use super::{Badge, Mark, Ruling, Side, Stroke};
use crate::error::Printable;

/// The character with arms to the north, east, south and west, each none, light or heavy, as a number in base 3.
const JUNCTIONS: &str = " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";
/// By the step down and to the right, row by row.
const ARROWS: [&str; 9] = ["↖", "↑", "↗", "←", "", "→", "↙", "↓", "↘"];
const LIGHT: u8 = 1;
const HEAVY: u8 = 2;

#[derive(Clone, Copy, Default)]
struct Position {
    arms: [u8; 4],
    /// It hides the arms.
    letter: Option<char>,
}

/// A line of text for each row of cells and each row of corners, and a column for each column of corners.
struct Canvas<'a> {
    board: &'a Board,
    /// The characters inside a cell. It is odd, so that a cell has a middle.
    inner: usize,
    lines: Vec<Vec<Position>>,
}

impl Board {
    pub(super) fn to_text(&self) -> String {
        let has_split = self.marks.values().flatten().any(|mark| matches!(mark, Mark::Split(..)));
        let longest = self.longest_text();
        let inner = if longest > 4 { longest + 2 } else { longest.max(if has_split { 5 } else { 3 }) } | 1;
        let line = vec![Position::default(); self.columns.clone().count() * (inner + 1) + 1];
        let mut canvas = Canvas { board: self, inner, lines: vec![line; 2 * self.rows.clone().count() + 1] };
        self.cages.iter().for_each(|cage| canvas.cage(cage));
        self.lines.iter().for_each(|&(stroke, from, to)| canvas.stroke(stroke, from, to));
        canvas.ruling();
        self.marks.iter().for_each(|(&cell, marks)| canvas.marks(cell, marks));

        let junctions: Vec<char> = JUNCTIONS.chars().collect();
        let letter = |position: &Position| {
            position.letter.unwrap_or_else(|| {
                junctions[position.arms.iter().fold(0, |index, &arm| 3 * index + usize::from(arm))]
            })
        };
        let lines =
            canvas.lines.iter().map(|line| line.iter().map(letter).collect::<String>().trim_end().to_owned());
        // Rows of corners that hold nothing would only stretch the picture.
        let is_kept = |(index, line): &(usize, String)| !line.is_empty() || index % 2 == 1;
        lines.enumerate().filter(is_kept).map(|(_, line)| line + "\n").collect()
    }
}

impl Canvas<'_> {
    fn corner(&self, (row, column): Point) -> (usize, usize) {
        let Board { rows, columns, .. } = self.board;
        (2 * (row - rows.start) as usize, (self.inner + 1) * (column - columns.start) as usize)
    }

    fn middle(&self, cell: Point) -> (usize, usize) {
        let (line, column) = self.corner(cell);
        (line + 1, column + self.inner.div_ceil(2))
    }

    /// Draws a line that is level or upright. The characters have no other.
    fn join(&mut self, from: (usize, usize), to: (usize, usize), weight: u8) {
        let (from, to) = (from.min(to), from.max(to));
        let mut arm = |line: usize, column: usize, arm: usize| {
            let arm = &mut self.lines[line][column].arms[arm];
            *arm = weight.max(*arm);
        };
        for column in (from.1..to.1).filter(|_| from.0 == to.0) {
            arm(from.0, column, 1);
            arm(from.0, column + 1, 3);
        }
        for line in (from.0..to.0).filter(|_| from.1 == to.1) {
            arm(line, from.1, 2);
            arm(line + 1, from.1, 0);
        }
    }

    fn write(&mut self, (line, column): (usize, usize), text: &str) {
        let text = Printable(text).to_string();
        for (position, letter) in self.lines[line][column..].iter_mut().zip(text.chars()) {
            position.letter = Some(letter);
        }
    }

    fn ruling(&mut self) {
        let Board { size: (height, width), ruling, .. } = *self.board;
        // Thin lines would be mistaken for cages, and would cross a path at every step.
        let has_path = self.board.lines.iter().any(|line| line.0 == Stroke::Path);
        let is_ruled = ruling == Ruling::Lines && !has_path && self.board.cages.is_empty();
        for (row, column) in (0..=height).flat_map(|row| (0..=width).map(move |column| (row, column))) {
            let (is_cell, corner) = (row < height && column < width, self.corner((row, column)));
            match ruling {
                Ruling::Dots if self.lines[corner.0][corner.1].arms == [0; 4] => self.write(corner, "·"),
                Ruling::Chequered if is_cell && (row + column) % 2 == 1 => {
                    self.write((corner.0 + 1, corner.1 + 1), &"░".repeat(self.inner));
                }
                _ => {}
            }
        }
        if matches!(ruling, Ruling::None | Ruling::Dots) {
            return;
        }
        let frame = if has_path { LIGHT } else { HEAVY };
        let inside = u8::from(is_ruled || ruling == Ruling::Chequered);
        let weight = |line: i64, last: i64| if line == 0 || line == last { frame } else { inside };
        for row in 0..=height {
            self.join(self.corner((row, 0)), self.corner((row, width)), weight(row, height));
        }
        for column in 0..=width {
            self.join(self.corner((0, column)), self.corner((height, column)), weight(column, width));
        }
    }

    fn cage(&mut self, cells: &[Point]) {
        for &(row, column) in cells {
            let corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)];
            let neighbours = [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)];
            for (side, beyond) in neighbours.iter().enumerate() {
                if !cells.contains(beyond) {
                    self.join(self.corner(corners[side]), self.corner(corners[(side + 1) % 4]), LIGHT);
                }
            }
        }
    }

    fn stroke(&mut self, stroke: Stroke, from: Point, to: Point) {
        let (down, right) = (to.0 - from.0, to.1 - from.1);
        match stroke {
            Stroke::Border | Stroke::Fence => self.join(self.corner(from), self.corner(to), HEAVY),
            Stroke::Path => self.join(self.middle(from), self.middle(to), HEAVY),
            // These show only where they pass from one cell to the next, and leave the cells to their text.
            _ if down == 0 || right == 0 || down.abs() == right.abs() => {
                let step = (down.signum(), right.signum());
                let letter = match step {
                    _ if stroke == Stroke::Arrow => ARROWS[(3 * step.0 + step.1 + 4) as usize],
                    (0, _) => "═",
                    (_, 0) => "║",
                    _ if step.0 == step.1 => "╲",
                    _ => "╱",
                };
                for taken in 0..down.abs().max(right.abs()) {
                    let [a, b] = [taken, taken + 1]
                        .map(|taken| self.middle((from.0 + taken * step.0, from.1 + taken * step.1)));
                    self.write(((a.0 + b.0) / 2, (a.1 + b.1) / 2), letter);
                }
            }
            _ => {}
        }
    }

    fn marks(&mut self, cell: Point, marks: &[Mark]) {
        let ((top, left), middle) = (self.corner(cell), self.middle(cell));
        let mut marks = Vec::from_iter(marks);
        marks.sort_by_key(|mark| !mark.is_dark());
        for mark in marks {
            let text = match mark {
                Mark::Wall => "█".repeat(self.inner),
                Mark::Shade => "▒".repeat(self.inner),
                Mark::Paint(_, letter) => letter.to_string().repeat(self.inner),
                Mark::Clue(text) | Mark::Word(text) => text.clone(),
                Mark::Split(below, above) => format!("{below:█>2}╲{above:█<2}"),
                Mark::WhiteCircle => "○".into(),
                Mark::BlackCircle | Mark::Dot => "●".into(),
                Mark::Lamp => "☼".into(),
                Mark::Star => "★".into(),
                Mark::Queen => "♛".into(),
                Mark::Tint(_) => continue,
                Mark::Note(text) => {
                    self.write((top, left + 1), text);
                    continue;
                }
                Mark::Bulb | Mark::Ring | Mark::Square | Mark::Diamond => {
                    let [open, close] = match mark {
                        Mark::Square => ["[", "]"],
                        Mark::Diamond => ["<", ">"],
                        _ => ["(", ")"],
                    };
                    self.write((middle.0, left + 1), open);
                    self.write((middle.0, left + self.inner), close);
                    continue;
                }
                Mark::Badge(side, badge, text) => {
                    let line = if *side == Side::Right { middle.0 } else { top + 2 };
                    let column = if *side == Side::Below { middle.1 } else { left + self.inner + 1 };
                    let dot = if *badge == Badge::Black { "●" } else { "○" };
                    let text = if text.is_empty() { dot } else { text };
                    self.write((line, column.saturating_sub(text.chars().count() / 2)), text);
                    continue;
                }
            };
            self.write((middle.0, middle.1.saturating_sub(text.chars().count() / 2)), &text);
        }
    }
}
