//! A nonogram's clues, and the `.non` format.

use std::io::Read;

use ferz::ReadError;
use itertools::Itertools;

use super::super::reading::{each_line, is_number, number, quoted, words};
use super::colours::{Colour, KeyedRun, Palette, keyed_run};

/// The greatest width and height that a file may have.
pub const MAX_SIDE: usize = 1000;
const MAX_LINES: usize = 100_000;

/// The lengths of the runs of filled cells in each row and column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clues {
    rows: Vec<Vec<usize>>,
    columns: Vec<Vec<usize>>,
    /// Empty unless there are several.
    colours: Vec<Colour>,
    /// For the rows and for the columns, the position of each run's colour among those.
    paints: [Vec<Vec<u8>>; 2],
}

/// A run's length, and its colour from 1.
pub(super) type Run = (usize, i64);

impl Clues {
    /// The clues of the rows from the top, and of the columns from the left. A run of 0 is no run.
    pub fn new(mut rows: Vec<Vec<usize>>, mut columns: Vec<Vec<usize>>) -> Self {
        for runs in rows.iter_mut().chain(&mut columns) {
            runs.retain(|&run| run > 0);
        }
        Self { rows, columns, colours: Vec::new(), paints: Default::default() }
    }

    /// Reads a `.non` file: `width`, `height`, `rows` and `columns` in any order. Other keys are passed over.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let axes = [Axis::new("rows", "height"), Axis::new("columns", "width")];
        let mut reader = Reader { axes, open: None, palette: Palette::default() };
        let last = each_line(input, MAX_LINES, |line, text| reader.take(line, text))?;
        let [rows, columns] = reader.axes;
        let keyed = [rows.finish(last)?, columns.finish(last)?];
        let lengths = |runs: &Vec<KeyedRun>| runs.iter().map(|run| run.0).collect();
        let [rows, columns] = keyed.each_ref().map(|lines| lines.iter().map(lengths).collect());
        let mut colours = Vec::new();
        let mut paint = |runs: &Vec<KeyedRun>| -> Result<Vec<u8>, String> {
            runs.iter()
                .filter(|run| run.0 > 0)
                .map(|run| reader.palette.position(run.1, &mut colours))
                .collect()
        };
        let [across, down] =
            keyed.map(|lines| lines.iter().map(&mut paint).try_collect().map_err(ReadError::unplaced));
        let (paints, plain) = ([across?, down?], Self::new(rows, columns));
        Ok(if colours.len() > 1 { Self { colours, paints, ..plain } } else { plain })
    }

    /// The colours in the order in which they first appear, or none if there is only one.
    pub fn colours(&self) -> &[Colour] {
        &self.colours
    }

    /// The runs of each row, or of each column.
    pub(super) fn runs(&self, of_rows: bool) -> impl Iterator<Item = Vec<Run>> {
        let (lines, paints) =
            if of_rows { (&self.rows, &self.paints[0]) } else { (&self.columns, &self.paints[1]) };
        lines.iter().enumerate().map(move |(line, lengths)| {
            let colour = |run: usize| paints.get(line).map_or(1, |paints| 1 + i64::from(paints[run]));
            lengths.iter().enumerate().map(|(run, &length)| (length, colour(run))).collect()
        })
    }

    /// Each row's runs, from the left.
    pub fn rows(&self) -> &[Vec<usize>] {
        &self.rows
    }

    /// Each column's runs, from the top.
    pub fn columns(&self) -> &[Vec<usize>] {
        &self.columns
    }

    /// What is wrong if the rows and the columns fill different numbers of cells, in any colour.
    pub(super) fn imbalance(&self) -> Option<String> {
        (1..=self.colours.len().max(1) as i64).find_map(|colour| {
            let lengths =
                |of_rows| self.runs(of_rows).flatten().filter(move |run| run.1 == colour).map(|run| run.0);
            let [across, down] = [true, false].map(|of_rows| lengths(of_rows).fold(0, usize::saturating_add));
            let key = self
                .colours
                .get(colour as usize - 1)
                .map(|own| own.key.map_or(" with no key".into(), |key| format!(" in {key}")));
            (across != down).then(|| {
                format!("the rows fill {across} cells{} and the columns {down}", key.unwrap_or_default())
            })
        })
    }
}

struct Reader {
    axes: [Axis; 2],
    /// The axis whose clues are being read.
    open: Option<usize>,
    palette: Palette,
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
            Some(axis) => self.axes[axis].take_clue(line, text),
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
            "color" | "colour" => self.palette.declare(values.next(), text),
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
    has_size_key: bool,
    heading: Option<usize>,
    last_line: usize,
    /// How many lines are under the heading, blank ones included.
    lines: usize,
    /// The clues that are not blank, each with its position among those lines.
    written: Vec<(usize, Vec<KeyedRun>)>,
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

    fn take_clue(&mut self, line: usize, text: &str) -> Result<(), String> {
        let runs: Vec<_> = words(text).take(MAX_SIDE + 1).map(keyed_run).try_collect()?;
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

    fn finish(self, end_of_file: usize) -> Result<Vec<Vec<KeyedRun>>, ReadError> {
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
