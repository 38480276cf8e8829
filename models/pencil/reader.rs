//! Reads the text format, as people type it and as spreadsheets save it, and puzz.link addresses.

use std::io::Read;

use ferz::{Cell, ReadError, cell_name};

use super::super::address::{self, Address, Packing};
use super::super::reading::{is_number, lines_within, quoted};
use super::super::tokens::{DELIMITERS, Fields, cuts, plain, words};
use super::{Frame, Genre, Notation, Puzzle};

/// Enough for the most puzzles that fit in the limit on bytes.
const MAX_LINES: usize = 100_000;

/// The word without the `.0` that spreadsheets put after a whole number.
fn whole(word: &str) -> &str {
    word.strip_suffix(".0").filter(|digits| is_number(digits)).unwrap_or(word)
}

/// The clue of a word, however a blank or a whole number was written.
fn clue<C: Notation>(word: &str) -> Option<C> {
    match word {
        "" | "." | "_" if C::DASH_IS_BLANK => C::read("-"),
        _ => C::read(&whole(word).to_lowercase()),
    }
}

pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

impl Line {
    fn error(&self, reason: impl std::fmt::Display) -> ReadError {
        ReadError::new(self.number, reason)
    }

    /// Whether it is empty, a comment or the fence of a Markdown block. A row may begin with `#` too.
    fn is_aside<C: Notation>(&self) -> bool {
        let text = self.text.trim_start_matches([' ', '"']);
        self.text.trim_matches(' ').is_empty()
            || text.starts_with('`') && address::within(text).is_none()
            || text.starts_with('#') && !self.is_like_a_row::<C>()
    }

    /// Whether most of its words are numbers or clues.
    pub fn is_like_a_row<C: Notation>(&self) -> bool {
        let is_cell = |word: &str| !word.is_empty() && (is_number(word) || clue::<C>(word).is_some());
        cuts(&self.text).iter().any(|cut| 2 * cut.iter().filter(|word| is_cell(word)).count() > cut.len())
    }

    /// Whether it has nothing but delimiters, as a spreadsheet's empty row does.
    pub fn is_hollow(&self) -> bool {
        self.text.chars().all(|c| matches!(c, ' ' | '"') || DELIMITERS.contains(&c))
    }

    /// The numbers of a line such as `6 6`, `6x6` or `6,6,,,`.
    pub fn size(&self, frame: Frame) -> Option<Vec<usize>> {
        let number = |word: &str| is_number(word).then(|| word.parse().unwrap_or(usize::MAX));
        let numbers: Vec<_> =
            words(&self.text.replace(['x', 'X'], " ")).map(whole).map(number).collect::<Option<_>>()?;
        (numbers.len() == frame.numbers()).then_some(numbers)
    }

    /// Whether it may stand above a puzzle.
    pub fn is_title<C: Notation>(&self, frame: Frame) -> bool {
        self.is_hollow() || self.size(frame).is_none() && !self.is_like_a_row::<C>()
    }

    /// How many clues it has, if it is a row at all.
    fn width<C: Notation>(&self) -> Option<usize> {
        cuts(&self.text).iter().find(|cut| misfits::<C>(cut) == 0).map(Vec::len)
    }

    /// The words of the cut that comes nearest to `width` clues.
    fn row<C: Notation>(&self, width: usize) -> Fields<'_> {
        let mut cuts = cuts(&self.text);
        for cut in &mut cuts {
            while cut.len() > width && cut.pop_if(|word| word.is_empty()).is_some() {}
        }
        cuts.into_iter().min_by_key(|cut| (cut.len().abs_diff(width), misfits::<C>(cut))).unwrap_or_default()
    }
}

/// How many words are no clues.
fn misfits<C: Notation>(cut: &Fields) -> usize {
    cut.iter().filter(|word| clue::<C>(word).is_none()).count()
}

/// The lines of a file that may be part of a puzzle.
pub(super) fn lines<C: Notation>(input: impl Read) -> Result<Vec<Line>, ReadError> {
    let mut lines = Vec::new();
    for (text, number) in lines_within(input, MAX_LINES)?.iter().zip(1..) {
        address::check_not_saved_game(text).map_err(|reason| ReadError::new(number, reason))?;
        lines.push(Line { number, text: plain(text).into() });
    }
    lines.retain(|line| !line.is_aside::<C>());
    Ok(lines)
}

impl<C: Notation> Puzzle<C> {
    /// The puzzle that some lines hold, as a grid or as an address.
    pub(super) fn of_lines<G: Genre<Clue = C>>(lines: &[Line]) -> Result<Self, ReadError> {
        let (addresses, others): (Vec<_>, Vec<_>) =
            lines.iter().partition(|line| address::is_address(&line.text));
        // Above a grid, an address is only its title.
        let has_grid = others.iter().filter(|line| line.is_like_a_row::<C>()).count() > 1;
        match (Self::parse(G::FRAME, lines), &addresses[..]) {
            (Err(_), [only]) if !has_grid => {
                Self::from_address::<G>(&only.text).map_err(|error| only.error(error))
            }
            (Err(error), _) => Err(error),
            (Ok(puzzle), _) => G::check(&puzzle).map(|()| puzzle).map_err(|reason| lines[0].error(reason)),
        }
    }

    /// Decodes a puzz.link address.
    pub fn from_address<G: Genre<Clue = C>>(address: &str) -> Result<Self, ReadError> {
        let puzzle = Self::decode(address, &[&[G::NAME], G::ALIASES].concat(), G::FRAME, G::PACKING);
        puzzle.and_then(|puzzle| G::check(&puzzle).map(|()| puzzle)).map_err(ReadError::unplaced)
    }

    fn decode(address: &str, names: &[&str], frame: Frame, packing: Packing) -> Result<Self, String> {
        let count = if let Frame::Counted(_) = frame { 3 } else { 2 };
        let Address { numbers, body } = Address::parse(address, names, count)?;
        let edge = usize::from(packing == Packing::Sums);
        let size = (numbers[1].saturating_add(edge), numbers[0].saturating_add(edge));
        frame.check((numbers[1], numbers[0])).and(frame.check(size))?;
        let mut puzzle = Self::blank(frame, size);
        puzzle.count = numbers.get(2).copied().or(puzzle.count);
        let clues = body.unpack(packing, size, puzzle.margins.cells().len())?;
        for (index, word) in clues.words.iter().enumerate() {
            puzzle.set((index / size.1, index % size.1), word, " in the address")?;
        }
        puzzle.borders = clues.borders;
        Ok(puzzle)
    }

    pub(super) fn parse(frame: Frame, lines: &[Line]) -> Result<Self, ReadError> {
        let example = match frame {
            Frame::Plain => "the rows and the columns, such as \"6 8\"".into(),
            Frame::Counted(counted) => format!("the rows, the columns and the {counted}, such as \"6 6 1\""),
            Frame::Margins => "the size three times, such as \"6 6 6\"".into(),
        };
        let no_size =
            |line: &Line| line.error(format!("expected {example}, found {}", quoted(line.text.trim())));
        let start = lines.iter().take_while(|line| line.is_title::<C>(frame)).count();
        let Some(first) = lines.get(start) else {
            return Err(lines.first().map_or(ReadError::new(1, "the input holds no puzzle"), no_size));
        };
        // With no size to go by, a line that was passed over as a title might be a mistyped row.
        let may_lack_size = frame == Frame::Plain && start == 0 && !lines.iter().any(Line::is_hollow);
        let next_width = lines.get(1).map(Line::width::<C>);
        let (numbers, rest) = match (first.size(frame), first.width::<C>(), next_width) {
            (Some(numbers), ..) => (numbers, &lines[start + 1..]),
            (None, Some(width), Some(next))
                if may_lack_size && next.is_none_or(|next| next.abs_diff(width) < 2) =>
            {
                (vec![lines.len(), width], lines)
            }
            _ => return Err(no_size(first)),
        };
        frame.check((numbers[0], numbers[1])).map_err(|reason| first.error(reason))?;
        let mut puzzle = Self::blank(frame, (numbers[0], numbers[1]));
        if frame == Frame::Margins && numbers[2] != numbers[0] {
            return Err(first.error(format!("expected {example}; the third number is {}", numbers[2])));
        }
        puzzle.count = numbers.get(2).copied();
        puzzle.fill(first, rest)?;
        Ok(puzzle)
    }

    fn fill(&mut self, heading: &Line, lines: &[Line]) -> Result<(), ReadError> {
        let width = self.width();
        let wanted = self.margins.height() + self.height();
        // A row of empty fields is a row of blanks only if the puzzle is too short without it.
        let mut lines = Vec::from_iter(lines);
        if lines.iter().filter(|line| !line.is_hollow()).count() >= wanted {
            lines.retain(|line| !line.is_hollow());
        }
        while lines.len() > wanted && lines.pop_if(|line| line.is_hollow()).is_some() {}
        for (row, line) in lines.iter().enumerate().take(wanted) {
            let words = line.row::<C>(width);
            if words.len() != width {
                let [first, last] = [0, width - 1].map(|column| self.place_name((row, column)));
                let reason = format!("expected {width} cells, from {first} to {last}, found {}", words.len());
                return Err(line.error(reason));
            }
            for (column, word) in words.iter().enumerate() {
                self.set((row, column), word, "").map_err(|reason| line.error(reason))?;
            }
        }
        let size = format!("line {} calls for {wanted} rows", heading.number);
        if let Some(extra) = lines.get(wanted) {
            return Err(
                extra.error(format!("{size}, and this is one more; a further puzzle begins with its size"))
            );
        }
        if lines.len() < wanted {
            let last = lines.last().unwrap_or(&heading);
            return Err(last.error(format!("{size}, and the file ends after {}", lines.len())));
        }
        Ok(())
    }

    /// Sets a clue. Files and addresses give the rows of the margins first, and so does `row` count them.
    pub(in super::super) fn set(
        &mut self,
        (row, column): Cell,
        word: &str,
        source: &str,
    ) -> Result<(), String> {
        let Some(clue) = clue(word) else {
            let place = self.place_name((row, column));
            return Err(format!("{place}{source}: expected {}, found {}", C::expected(), quoted(word)));
        };
        match row.checked_sub(self.margins.height()) {
            Some(row) => self.cells[(row, column)] = clue,
            None => self.margins[(row, column)] = clue,
        }
        Ok(())
    }

    fn place_name(&self, (row, column): Cell) -> String {
        match row.checked_sub(self.margins.height()) {
            Some(row) => cell_name((row, column)),
            None => format!("{} clue {}", ["top", "bottom", "left", "right"][row], column + 1),
        }
    }
}
