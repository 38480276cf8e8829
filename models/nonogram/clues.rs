//! A nonogram's clues, and the `.non` format.

use std::io::Read;

use super::super::reading::{FileError, each_line, is_number, number, quoted, words};

/// The greatest width and height that a file may have.
pub const MAX_SIDE: usize = 500;
const MAX_LINES: usize = 100_000;

const ONE_COLOUR: &str = "only black-and-white nonograms can be solved";

/// The lengths of the runs of filled cells in each row and column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clues {
    rows: Vec<Vec<usize>>,
    columns: Vec<Vec<usize>>,
}

impl Clues {
    /// The clues of the rows from the top, and of the columns from the left. A run of 0 is no run.
    pub fn new(mut rows: Vec<Vec<usize>>, mut columns: Vec<Vec<usize>>) -> Self {
        rows.iter_mut().chain(&mut columns).for_each(|runs| runs.retain(|&run| run > 0));
        Self { rows, columns }
    }

    /// Reads a `.non` file: `width`, `height`, `rows` and `columns` in any order. Other keys are passed over.
    pub fn read(input: impl Read) -> Result<Self, FileError> {
        let axes = [Axis::new("rows", "height"), Axis::new("columns", "width")];
        let mut reader = Reader { axes, open: None };
        let last = each_line(input, MAX_LINES, |line, text| reader.take(line, text))?;
        let [rows, columns] = reader.axes;
        Ok(Self::new(rows.finish(last)?, columns.finish(last)?))
    }

    /// Each row's runs, from the left.
    pub fn rows(&self) -> &[Vec<usize>] {
        &self.rows
    }

    /// Each column's runs, from the top.
    pub fn columns(&self) -> &[Vec<usize>] {
        &self.columns
    }

    /// How many cells the rows fill, and how many the columns do.
    pub(super) fn totals(&self) -> (usize, usize) {
        let total = |clues: &[Vec<usize>]| clues.iter().flatten().copied().fold(0, usize::saturating_add);
        (total(&self.rows), total(&self.columns))
    }
}

struct Reader {
    axes: [Axis; 2],
    /// The axis whose clues are being read.
    open: Option<usize>,
}

impl Reader {
    fn take(&mut self, line: usize, text: &str) -> Result<(), String> {
        if text.trim_start().starts_with(['#', '%']) || text.trim_start().starts_with("//") {
            return Ok(());
        }
        let first = words(text).next();
        if let Some(key) = first.filter(|word| word.starts_with(char::is_alphabetic)) {
            return self.take_key(line, &key.to_ascii_lowercase(), words(text).nth(1));
        }
        match self.open {
            Some(axis) => self.axes[axis].take_clue(line, text),
            // Digits may also continue a goal, which no clue could be mistaken for.
            None if first.is_some() && words(text).all(|word| is_number(word) && word.len() <= 3) => {
                Err("found a clue that is not under \"rows\" or \"columns\"".into())
            }
            None => Ok(()),
        }
    }

    fn take_key(&mut self, line: usize, key: &str, value: Option<&str>) -> Result<(), String> {
        self.open = None;
        match key {
            "height" => self.axes[0].set_size(value),
            "width" => self.axes[1].set_size(value),
            "rows" | "columns" | "cols" => {
                let axis = &mut self.axes[*self.open.insert(usize::from(key != "rows"))];
                if let Some(first) = axis.heading.replace(line) {
                    return Err(format!("a second \"{key}\", after line {first}; a file holds one puzzle"));
                }
                axis.last_line = line;
                value.map_or(Ok(()), |word| {
                    Err(format!("expected \"{key}\" alone, with the clues below it, found {}", quoted(word)))
                })
            }
            "color" | "colour" => Err(format!("the puzzle declares a colour; {ONE_COLOUR}")),
            _ => Ok(()),
        }
    }
}

/// What has been read about the rows, or about the columns.
#[derive(Default)]
struct Axis {
    name: &'static str,
    size_key: &'static str,
    size: Option<usize>,
    heading: Option<usize>,
    last_line: usize,
    /// How many lines are under the heading, blank ones included.
    lines: usize,
    /// The clues that are not blank, each with its position among those lines.
    written: Vec<(usize, Vec<usize>)>,
}

impl Axis {
    fn new(name: &'static str, size_key: &'static str) -> Self {
        Self { name, size_key, ..Self::default() }
    }

    fn set_size(&mut self, value: Option<&str>) -> Result<(), String> {
        let size = number(value, &format!("a {}", self.size_key), 1..=MAX_SIDE)?;
        match self.size.replace(size) {
            Some(_) => Err(format!("a second \"{}\"; a file holds one puzzle", self.size_key)),
            None => Ok(()),
        }
    }

    fn take_clue(&mut self, line: usize, text: &str) -> Result<(), String> {
        let runs = words(text).take(MAX_SIDE + 1).map(run).collect::<Result<Vec<_>, _>>()?;
        if runs.len() > MAX_SIDE {
            return Err(format!("the clue has more runs than the limit of {MAX_SIDE}"));
        }
        if !runs.is_empty() {
            if self.written.len() == MAX_SIDE {
                return Err(format!("there are more {} than the limit of {MAX_SIDE}", self.name));
            }
            self.written.push((self.lines, runs));
        }
        (self.lines, self.last_line) = (self.lines + 1, line);
        Ok(())
    }

    fn finish(self, end_of_file: usize) -> Result<Vec<Vec<usize>>, FileError> {
        let Self { name, size_key, lines, written, .. } = self;
        let missing = |key| FileError::new(end_of_file, format!("the file ends without a \"{key}\" line"));
        let size = self.size.ok_or_else(|| missing(size_key))?;
        let heading = self.heading.ok_or_else(|| missing(name))?;
        // Blank lines are mere spacing if the clues are complete without them, and otherwise empty clues.
        if written.len() == size {
            return Ok(written.into_iter().map(|(_, runs)| runs).collect());
        }
        if lines < size {
            let reason = format!(
                "the {name} end after {lines} clues, but the {size_key} is {size}; is the file cut short?"
            );
            return Err(FileError::new(self.last_line, reason));
        }
        if let Some(&(last, _)) = written.last().filter(|&&(position, _)| position >= size) {
            let (found, blank) = (written.len(), last + 1 - written.len());
            let blank = if blank == 0 { String::new() } else { format!(" and {blank} blank ones") };
            let reason = format!("the {name} have {found} clues{blank}, but the {size_key} is {size}");
            return Err(FileError::new(heading, reason));
        }
        let mut clues = vec![Vec::new(); size];
        written.into_iter().for_each(|(position, runs)| clues[position] = runs);
        Ok(clues)
    }
}

fn run(word: &str) -> Result<usize, String> {
    let length = word.strip_suffix(|colour: char| colour.is_ascii_alphabetic());
    if length.is_some_and(|length| !length.is_empty() && is_number(length)) {
        return Err(format!("the run {} has a colour; {ONE_COLOUR}", quoted(word)));
    }
    number(Some(word), "the length of a run", 0..=MAX_SIDE)
}
