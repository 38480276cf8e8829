//! Unpacks the clues of a puzz.link address into the words of the text format.

use std::collections::HashSet;

use ferz::{Cell, Direction, Grid};

/// How an address packs a genre's clues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// Numbers in base 16, `.` for `?`, and letters from `g` for runs of blanks. Clues in the margins come first.
    Numbers,
    /// The same, and then any borders that are given between cells.
    NumbersAndBorders,
    /// Numbers up to 4, each with up to two blanks after it.
    SmallNumbers,
    /// A number in base 36 for every cell.
    EveryCell,
    /// Three cells to a character, each blank, `w` or `b`.
    Circles,
    /// A direction and a number, such as `2e`.
    Arrows,
    /// Blocks with `DOWN,ACROSS` sums, and runs of `0`. The size leaves out the top row and the left column.
    Sums,
    /// The borders between cells, whose regions are numbered from 1.
    Regions,
}

/// The part of an address that holds the clues.
pub(in super::super) struct Body {
    /// The address up to the end of that part, and how much of it has been read.
    address: String,
    position: usize,
}

type Words = Vec<String>;

pub(in super::super) struct Clues {
    /// The words of the margins, and then of the cells. Where a blank part is left out, they end early.
    pub words: Words,
    /// The neighbours that have a border between them.
    pub borders: Vec<(Cell, Cell)>,
}

impl Body {
    pub(super) fn new(address: String, position: usize) -> Self {
        Self { address, position }
    }

    /// The clues of a grid of this size, with so many in its margins.
    pub fn unpack(mut self, packing: Packing, size: (usize, usize), margins: usize) -> Result<Clues, String> {
        let count = size.0 * size.1;
        let mut words = if self.is_empty() { Vec::new() } else { self.numbers(margins)? };
        words.extend(match packing {
            Packing::Sums => self.sums(size)?,
            Packing::Regions => self.regions(size)?,
            _ if self.is_empty() => Vec::new(),
            Packing::Numbers | Packing::NumbersAndBorders => self.numbers(count)?,
            Packing::SmallNumbers => self.small_numbers(count)?,
            Packing::EveryCell => self.every_cell(count)?,
            Packing::Circles => self.circles(count)?,
            Packing::Arrows => self.arrows(count)?,
        });
        let has_borders = packing == Packing::NumbersAndBorders && !self.is_empty();
        let borders = if has_borders { self.borders(size)? } else { Vec::new() };
        if self.next().is_ok() {
            return Err(self.unexpected("comes after the last cell"));
        }
        Ok(Clues { words, borders })
    }

    fn is_empty(&self) -> bool {
        self.position == self.address.len()
    }

    /// A fault in the character that has just been read.
    fn unexpected(&self, why: &str) -> String {
        let read = &self.address[..self.position];
        format!(
            "character {} of the address, {:?}, {why}",
            read.chars().count(),
            read.chars().next_back().unwrap_or(' ')
        )
    }

    fn next(&mut self) -> Result<char, String> {
        let letter = self.address[self.position..].chars().next();
        self.position += letter.map_or(0, char::len_utf8);
        letter.ok_or_else(|| {
            format!(
                "the address ends after {} characters, before all its cells; was it cut short?",
                self.address.chars().count()
            )
        })
    }

    fn digit(&self, letter: char, base: u32) -> Result<usize, String> {
        let digit = letter.to_digit(base).filter(|_| !letter.is_ascii_uppercase());
        digit.map(|digit| digit as usize).ok_or_else(|| self.unexpected("stands for no clue of this genre"))
    }

    fn number(&mut self, digits: usize, base: u32) -> Result<usize, String> {
        (0..digits).try_fold(0, |number, _| {
            self.next().and_then(|letter| Ok(number * base as usize + self.digit(letter, base)?))
        })
    }

    /// Reads items until they fill `count` cells. An item may reach `slack` blanks past the end.
    fn cells(
        &mut self,
        count: usize,
        slack: usize,
        mut item: impl FnMut(&mut Self, char) -> Result<Words, String>,
    ) -> Result<Words, String> {
        let mut words = Vec::new();
        while words.len() < count {
            let letter = self.next()?;
            words.extend(item(self, letter)?);
        }
        let past = words.split_off(count);
        if past.len() > slack || past.iter().any(|word| word != "-") {
            return Err(self.unexpected("reaches past the last cell"));
        }
        Ok(words)
    }

    fn numbers(&mut self, count: usize) -> Result<Words, String> {
        self.cells(count, 0, |body, letter| {
            Ok(one(match letter {
                '.' => return Ok(one("?")),
                '-' => body.number(2, 16)?,
                '+' => body.number(3, 16)?,
                '=' => body.number(3, 16)? + 4096,
                '%' | '@' => body.number(3, 16)? + 8192,
                '*' => body.number(4, 16)? + 12_240,
                'g'..='z' => return Ok(blanks(body.digit(letter, 36)? - 15)),
                _ => body.digit(letter, 16)?,
            }))
        })
    }

    fn small_numbers(&mut self, count: usize) -> Result<Words, String> {
        self.cells(count, 2, |body, letter| match letter {
            '.' => Ok(one("?")),
            'g'..='z' => Ok(blanks(body.digit(letter, 36)? - 15)),
            _ => body.digit(letter, 15).map(|code| [one(code % 5), blanks(code / 5)].concat()),
        })
    }

    fn every_cell(&mut self, count: usize) -> Result<Words, String> {
        self.cells(count, 0, |body, letter| match letter {
            '.' => Ok(blanks(1)),
            '%' | '@' => Ok(one("?")),
            '-' => body.number(2, 36).map(one),
            _ => body.digit(letter, 36).map(one),
        })
    }

    fn circles(&mut self, count: usize) -> Result<Words, String> {
        self.cells(count, 2, |body, letter| {
            body.digit(letter, 27)
                .map(|code| [9, 3, 1].map(|place| ["-", "w", "b"][code / place % 3].into()).into())
        })
    }

    fn arrows(&mut self, count: usize) -> Result<Words, String> {
        self.cells(count, 0, |body, letter| {
            let (direction, number) = match letter {
                '+' => (0, None),
                'a'..='z' => return Ok(blanks(body.digit(letter, 36)? - 9)),
                '5'..='9' => (body.digit(letter, 10)? - 5, Some(body.number(2, 16)?)),
                '-' => (body.number(1, 5)?, Some(body.number(3, 16)?)),
                _ => match (body.digit(letter, 5)?, body.next()?) {
                    (direction, '.') => (direction, None),
                    (direction, digit) => (direction, Some(body.digit(digit, 16)?)),
                },
            };
            // A number that points nowhere tells nothing.
            let number = number.filter(|_| direction > 0).map_or("?".into(), |number| number.to_string());
            Ok(one(number + ["", "n", "s", "w", "e"][direction]))
        })
    }

    fn sum(&self, letter: char) -> Result<String, String> {
        Ok(match letter {
            '0' | '-' => String::new(),
            'A'..='Z' => (self.digit(letter.to_ascii_lowercase(), 36)? + 10).to_string(),
            _ => self.digit(letter, 20)?.to_string(),
        })
    }

    fn sums(&mut self, (height, width): (usize, usize)) -> Result<Words, String> {
        let inner = self.cells((height - 1) * (width - 1), 0, |body, letter| match letter {
            '.' => Ok(blanks(1)),
            'k'..='z' => Ok(vec!["0".into(); body.digit(letter, 36)? - 19]),
            _ => {
                Ok(one(format!("{},{}", body.sum(letter)?, body.next().and_then(|across| body.sum(across))?)))
            }
        })?;
        let mut words = Grid::from_fn(height, width, |row, column| match row.min(column) {
            0 => "-".into(),
            _ => inner[(row - 1) * (width - 1) + column - 1].clone(),
        });
        // The top row and the left column have a sum only where a run begins.
        let (top, left) = ((1..width).map(|column| (0, column)), (1..height).map(|row| (row, 0)));
        for (row, column) in top.chain(left) {
            if words[(row.max(1), column.max(1))] == "0" {
                let sum = self.next().and_then(|letter| self.sum(letter))?;
                words[(row, column)] = if row == 0 { sum + "," } else { format!(",{sum}") };
            }
        }
        Ok(words.cells().to_vec())
    }

    /// Five borders to a character: first those between columns, then those between rows.
    fn borders(&mut self, (height, width): (usize, usize)) -> Result<Vec<(Cell, Cell)>, String> {
        let grid = Grid::from_fn(height, width, |_, _| ());
        let mut borders = Vec::new();
        for direction in [Direction::East, Direction::South] {
            let pairs =
                Vec::from_iter(grid.positions().filter_map(|cell| Some((cell, grid.step(cell, direction)?))));
            for five in pairs.chunks(5) {
                let code = self.number(1, 32)?;
                borders.extend(
                    five.iter()
                        .zip([16, 8, 4, 2, 1])
                        .filter(|(_, bit)| code & bit != 0)
                        .map(|(pair, _)| pair),
                );
            }
        }
        Ok(borders)
    }

    fn regions(&mut self, size: (usize, usize)) -> Result<Words, String> {
        let borders = HashSet::<_>::from_iter(self.borders(size)?);
        let groups =
            Grid::from_fn(size.0, size.1, |_, _| ()).groups(|cell, next| !borders.contains(&(cell, next)));
        Ok(groups.cells().iter().map(|group| (group + 1).to_string()).collect())
    }
}

fn one(word: impl ToString) -> Words {
    vec![word.to_string()]
}

fn blanks(count: usize) -> Words {
    vec!["-".into(); count]
}
