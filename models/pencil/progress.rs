//! A puzzle as far as a player has solved it, in the words in which its answer prints.

use std::fmt;
use std::io::Read;

use ferz::picture::Mark;
use ferz::{BoolVar, Cell, Direction, Domain, Grid, IntVar, ReadError, cell_name};

use super::super::reading::quoted;
use super::answer::{Answer, LETTERS, Layer};
use super::reader::lines;
use super::{Frame, Notation, Puzzle};

/// The word of a cell. It is empty if nothing is decided there.
#[derive(Clone, Default, PartialEq)]
struct Word(String);

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Notation for Word {
    const DASH_IS_BLANK: bool = false;

    fn read(word: &str) -> Option<Self> {
        let is_number = word.chars().all(|letter| letter.is_ascii_digit() || letter == '/');
        match word {
            "" | "." | "_" | "?" => Some(Self::default()),
            _ => (is_number
                || word.chars().count() == 1
                || word.chars().all(|letter| "nsew!".contains(letter)))
            .then(|| Self(word.into())),
        }
    }

    fn expected() -> String {
        "a word of an answer, or . for a cell that is undecided".into()
    }

    fn marks(&self) -> Vec<Mark> {
        Vec::new()
    }
}

type Marks = Vec<(IntVar, Domain)>;

fn flag_is(flag: BoolVar, truth: bool) -> (IntVar, Domain) {
    let (variable, value) = super::answer::flag_is(flag, truth);
    (variable, Domain::from([value]))
}

/// The sides that a word such as `ne!s` draws, and after the `!` those that it crosses out.
fn sides(layer: &Layer, cell: Cell, word: &str) -> Option<Marks> {
    let (drawn, crossed) = word.split_once('!').unwrap_or((word, ""));
    let mut marks = Marks::new();
    for (letter, is_drawn) in
        drawn.chars().map(|letter| (letter, true)).chain(crossed.chars().map(|letter| (letter, false)))
    {
        let side = Direction::ALL.into_iter().find(|&side| LETTERS[side as usize] == letter)?;
        match layer.sides(cell).into_iter().find(|own| own.0 == side) {
            Some((_, flag)) => marks.push(flag_is(flag, is_drawn)),
            None if is_drawn => return None,
            None => {}
        }
    }
    Some(marks)
}

/// What a word tells of one layer, if it is a word of that layer.
fn of_cell(layer: &Layer, words: &Grid<Word>, cell: Cell) -> Option<Marks> {
    let word = words[cell].0.as_str();
    Some(match layer {
        Layer::Marks { flags, word: own, .. } if word == *own || word == "-" => {
            vec![flag_is(flags[cell], word != "-")]
        }
        Layer::Marks { .. } => return None,
        Layer::Numbers(numbers, _) => match numbers[cell] {
            Some(number) => vec![(
                number,
                word.split('/').map(|value| value.parse().ok()).collect::<Option<Vec<i64>>>()?[..].into(),
            )],
            None => (word == "-").then(Marks::new)?,
        },
        Layer::Path(_) if word == "-" => sides(layer, cell, "!nsew")?,
        // A fence parts the inside from the outside.
        Layer::Fence(_) if word == "x" || word == "-" => {
            let beyond = |side| words.step(cell, side).map_or("-", |next| &words[next].0);
            let decided = layer.sides(cell).into_iter().filter(|own| matches!(beyond(own.0), "x" | "-"));
            decided.map(|(side, flag)| flag_is(flag, beyond(side) != word)).collect()
        }
        Layer::Path(_) | Layer::Fence(_) => sides(layer, cell, word)?,
        Layer::Tiles(_) => (word != "-").then(Marks::new)?,
    })
}

impl Answer {
    /// Reads a player's grid, for [`Solver::hints_from`](ferz::Solver::hints_from). Its words are those of
    /// [`words`](Self::words), with `.` for a cell that is undecided. Besides, `2/5` are a cell's pencil marks, and `ne!s`
    /// has lines to the north and the east and a cross to the south. Cells with one label are in one tile.
    pub fn read_progress(&self, input: impl Read) -> Result<Vec<(IntVar, Domain)>, ReadError> {
        let words = Puzzle::<Word>::parse(Frame::Plain, &lines::<Word>(input)?)?.cells;
        if (words.height(), words.width()) != self.size {
            let ((height, width), (rows, columns)) = (self.size, (words.height(), words.width()));
            return Err(ReadError::unplaced(format!(
                "the puzzle is {height} by {width}, and this grid is {rows} by {columns}"
            )));
        }
        let mut marks = Marks::new();
        for (cell, word) in words.entries().filter(|entry| !entry.1.0.is_empty()) {
            let told = Vec::from_iter(self.layers.iter().filter_map(|layer| of_cell(layer, &words, cell)));
            if told.is_empty() {
                return Err(ReadError::unplaced(format!(
                    "{}: no answer has {} there",
                    cell_name(cell),
                    quoted(&word.0)
                )));
            }
            marks.extend(told.into_iter().flatten());
        }
        for layer in &self.layers {
            let Layer::Tiles(tiles) = layer else { continue };
            let label = |cell: &Cell| Some(&words[*cell].0).filter(|word| !word.is_empty());
            let mut sizes = std::collections::BTreeMap::<_, usize>::new();
            words
                .positions()
                .filter_map(|cell| label(&cell))
                .for_each(|label| *sizes.entry(label).or_default() += 1);
            for tile in tiles.all() {
                let labels = Vec::from_iter(tile.cells.iter().filter_map(label));
                if labels.iter().any(|label| *label != labels[0] || sizes[label] != labels.len()) {
                    marks.push(flag_is(tile.laid, false));
                }
            }
        }
        Ok(marks)
    }
}
