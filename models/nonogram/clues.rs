//! A nonogram's clues, and the `.non` format.

use std::io::Read;

use ferz::ReadError;
use itertools::Itertools;

use super::super::reading::{each_line, is_number, number, quoted, words};

/// The greatest width and height that a file may have.
pub const MAX_SIDE: usize = 1000;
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
        for runs in rows.iter_mut().chain(&mut columns) {
            runs.retain(|&run| run > 0);
        }
        Self { rows, columns }
    }

    /// Reads a `.non` file: `width`, `height`, `rows` and `columns` in any order. Other keys are passed over.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let axes = [Axis::new("rows", "height"), Axis::new("columns", "width")];
        let mut reader = Reader { axes, open: None, colours: Colours::default() };
        let last = each_line(input, MAX_LINES, |line, text| reader.take(line, text))?;
        reader.colours.finish()?;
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
    colours: Colours,
}

impl Reader {
    fn take(&mut self, line: usize, text: &str) -> Result<(), String> {
        if text.trim_start().starts_with(['#', '%']) || text.trim_start().starts_with("//") {
            return Ok(());
        }
        let first = words(text).next();
        if let Some(key) = first.filter(|word| word.starts_with(char::is_alphabetic)) {
            return self.take_key(line, &key.to_ascii_lowercase(), text);
        }
        match self.open {
            Some(axis) if self.axes[axis].is_ended_by(text) => {
                self.open = None;
                Ok(())
            }
            Some(axis) => self.axes[axis].take_clue(line, text, &mut self.colours),
            // Digits may also continue a goal, which no clue could be mistaken for.
            None if first.is_some() && words(text).all(|word| is_number(word) && word.len() <= 3) => {
                Err("found a clue that is not under \"rows\" or \"columns\"".into())
            }
            None => Ok(()),
        }
    }

    fn take_key(&mut self, line: usize, key: &str, text: &str) -> Result<(), String> {
        let mut values = words(text).skip(1);
        self.open = None;
        match key {
            "height" => self.axes[0].set_size(values.next(), true),
            "width" => self.axes[1].set_size(values.next(), true),
            "rows" | "columns" | "cols" => {
                let axis = &mut self.axes[*self.open.insert(usize::from(key != "rows"))];
                // `rows 5` gives the height, and the heading may come again above the clues.
                if let Some(first) = axis.heading.replace(line).filter(|_| !axis.written.is_empty()) {
                    return Err(format!("a second \"{key}\", after line {first}; a file holds one puzzle"));
                }
                (axis.last_line, axis.lines) = (line, 0);
                match (values.next(), values.next()) {
                    (None, _) => Ok(()),
                    (Some(size), None) if is_number(size) => axis.set_size(Some(size), false),
                    (Some(word), _) => Err(format!(
                        "expected \"{key}\" alone, with the clues below it, found {}",
                        quoted(word)
                    )),
                }
            }
            "color" | "colour" => self.colours.declare(values.next(), text),
            _ => Ok(()),
        }
    }
}

/// What a file says of colours, of which it may use one. A colour's key is a character after a run's length.
#[derive(Default)]
struct Colours {
    /// The key of the declared colour, and whether that is black, as a run with no key is.
    declared: Option<(String, bool)>,
    /// The first runs with different keys, up to two: each one's line, its text and its key.
    keyed: Vec<(usize, String, String)>,
    has_plain_run: bool,
}

impl Colours {
    fn declare(&mut self, key: Option<&str>, text: &str) -> Result<(), String> {
        match self.declared.replace((key.unwrap_or_default().into(), text.contains("#000000"))) {
            Some(_) => Err(format!("the puzzle declares a second colour; {ONE_COLOUR}")),
            None => Ok(()),
        }
    }

    fn run(&mut self, line: usize, word: &str) -> Result<usize, String> {
        let length = word.strip_suffix(|key: char| !key.is_numeric());
        let length = length.filter(|length| !length.is_empty() && is_number(length)).unwrap_or(word);
        let run = number(Some(length), "the length of a run", 0..=MAX_SIDE)?;
        match &word[length.len()..] {
            "" => self.has_plain_run |= run > 0,
            key if self.keyed.len() == 2 || self.keyed.iter().any(|earlier| earlier.2 == key) => {}
            key => self.keyed.push((line, word.into(), key.into())),
        }
        Ok(run)
    }

    fn finish(&self) -> Result<(), ReadError> {
        let is_black = |key: &String| self.declared == Some((key.clone(), true));
        match &self.keyed[..] {
            [] => Ok(()),
            [(.., key)] if !self.has_plain_run || is_black(key) => Ok(()),
            [.., (line, run, _)] => {
                let reason = format!(
                    "the run {} has a suffix, which gives it a colour of its own; {ONE_COLOUR}",
                    quoted(run)
                );
                Err(ReadError::new(*line, reason))
            }
        }
    }
}

/// What has been read about the rows, or about the columns.
#[derive(Default)]
struct Axis {
    name: &'static str,
    size_key: &'static str,
    size: Option<usize>,
    has_size_key: bool,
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

    /// Sets the size from its own key, or from the heading, which may give it once more.
    fn set_size(&mut self, value: Option<&str>, is_own_key: bool) -> Result<(), String> {
        let is_repeat = is_own_key && std::mem::replace(&mut self.has_size_key, true);
        let size = number(value, &format!("a {}", self.size_key), 1..=MAX_SIDE)?;
        match self.size.replace(size) {
            Some(earlier) if earlier != size || is_repeat => {
                Err(format!("a second \"{}\"; a file holds one puzzle", self.size_key))
            }
            _ => Ok(()),
        }
    }

    /// Whether `text` is an unknown line after the last clue.
    fn is_ended_by(&self, text: &str) -> bool {
        let Some(size) = self.size else {
            return words(text).next().is_some() && !text.contains(char::is_numeric);
        };
        let is_complete =
            self.written.len() == size || (self.lines >= size && !text.contains(char::is_numeric));
        is_complete && !words(text).all(|word| word.starts_with(char::is_numeric))
    }

    fn take_clue(&mut self, line: usize, text: &str, colours: &mut Colours) -> Result<(), String> {
        let runs: Vec<_> =
            words(text).take(MAX_SIDE + 1).map(|word| colours.run(line, word)).try_collect()?;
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

    fn finish(self, end_of_file: usize) -> Result<Vec<Vec<usize>>, ReadError> {
        let Self { name, size_key, lines, written, .. } = self;
        let missing = |key| ReadError::new(end_of_file, format!("the file ends without a \"{key}\" line"));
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
            return Err(ReadError::new(self.last_line, reason));
        }
        if let Some(&(last, _)) = written.last().filter(|&&(position, _)| position >= size) {
            let (found, blank) = (written.len(), last + 1 - written.len());
            let blank = if blank == 0 { String::new() } else { format!(" and {blank} blank ones") };
            let reason = format!("the {name} have {found} clues{blank}, but the {size_key} is {size}");
            return Err(ReadError::new(heading, reason));
        }
        let mut clues = vec![Vec::new(); size];
        for (position, runs) in written {
            clues[position] = runs;
        }
        Ok(clues)
    }
}
