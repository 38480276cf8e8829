//! Reads the text format, as people type it and as spreadsheets save it.

use std::io::Read;

use ferz::{ReadError, cell_name};

use super::super::reading::{fields, is_number, quoted, short_lines};
use super::address::is_address;
use super::{Frame, Genre, Notation, Puzzle};

/// What may stand between the cells of a row, besides spaces.
const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

/// A line that is neither empty nor a comment.
struct Line {
    number: usize,
    text: String,
}

/// The clue of a word, however its dash was typed.
pub(super) fn clue<C: Notation>(word: &str) -> Option<C> {
    match word {
        "–" | "—" | "−" => C::read("-"),
        "" | "." | "_" | "·" if C::DASH_IS_BLANK => C::read("-"),
        _ => C::read(&word.to_lowercase()),
    }
}

impl Line {
    fn error(&self, reason: impl std::fmt::Display) -> ReadError {
        ReadError::new(self.number, reason)
    }

    /// Whether it has nothing but delimiters, as a spreadsheet's empty row does.
    fn is_hollow(&self) -> bool {
        self.text
            .chars()
            .all(|letter| letter.is_whitespace() || letter == '"' || DELIMITERS.contains(&letter))
    }

    /// The numbers of a line such as `6 6`, `6x6` or `6,6,,,`.
    fn numbers(&self) -> Option<Vec<usize>> {
        let separates =
            |letter: char| letter.is_whitespace() || "xX×\"".contains(letter) || DELIMITERS.contains(&letter);
        let words = self.text.split(separates).filter(|word| !word.is_empty());
        words.map(|word| is_number(word).then(|| word.parse().unwrap_or(usize::MAX))).collect()
    }

    /// The ways to cut it into cells, the likeliest first.
    fn cuts(&self) -> Vec<Vec<String>> {
        let framed = self.text.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
        let text = framed.unwrap_or(&self.text);
        let spaced: Vec<_> = text.split_whitespace().map(|word| word.trim_matches('"').to_owned()).collect();
        let delimited = DELIMITERS
            .into_iter()
            .filter(|&delimiter| text.contains(delimiter))
            .map(|delimiter| fields(text, delimiter));
        let mut cuts: Vec<_> = delimited.collect();
        // A comma may be part of a clue, so spaces come before it.
        let is_comma_inside = text.contains(',')
            && spaced.len() > 1
            && spaced.iter().any(|word| word.starts_with(',') || !word.contains(','));
        let letters =
            (spaced.len() == 1 && cuts.is_empty()).then(|| spaced[0].chars().map(String::from).collect());
        cuts.insert(cuts.len() - usize::from(is_comma_inside), spaced);
        cuts.extend(letters);
        cuts
    }

    /// How many clues it has, if it is a row at all.
    fn width<C: Notation>(&self) -> Option<usize> {
        self.cuts()
            .into_iter()
            .find(|words| words.iter().all(|word| clue::<C>(word).is_some()))
            .map(|words| words.len())
    }

    /// Its clues. `place` names the cell in a column.
    fn row<C: Notation>(&self, width: usize, place: impl Fn(usize) -> String) -> Result<Vec<C>, ReadError> {
        let mut cuts = self.cuts();
        for words in &mut cuts {
            while words.len() > width && words.pop_if(|word| word.is_empty()).is_some() {}
        }
        let read = |words: &Vec<String>| -> Result<Vec<C>, ReadError> {
            let read = |(column, word): (usize, &String)| {
                clue(word).ok_or_else(|| {
                    self.error(format!(
                        "{}: expected {}, found {}",
                        place(column),
                        C::expected(),
                        quoted(word)
                    ))
                })
            };
            words.iter().enumerate().map(read).collect()
        };
        let mut fitting = cuts.iter().filter(|words| words.len() == width).map(read);
        match fitting.next() {
            Some(first) => first.or_else(|error| fitting.find(Result::is_ok).unwrap_or(Err(error))),
            None => {
                let found = cuts.iter().map(Vec::len).min_by_key(|&found| found.abs_diff(width)).unwrap_or(0);
                Err(self.error(format!(
                    "expected {width} cells, from {} to {}, found {found}",
                    place(0),
                    place(width - 1)
                )))
            }
        }
    }
}

impl<C: Notation> Puzzle<C> {
    /// Reads one puzzle in the text format, or a file that holds its puzz.link address.
    pub fn read<G: Genre<Clue = C>>(input: impl Read) -> Result<Self, ReadError> {
        let is_content = |text: &str| {
            !text.trim_matches([' ', '\u{a0}']).is_empty()
                && !text.trim_start_matches([' ', '"']).starts_with('#')
        };
        let lines = short_lines(input)?.into_iter().zip(1..).filter(|(text, _)| is_content(text));
        let lines: Vec<_> = lines.map(|(text, number)| Line { number, text }).collect();
        let puzzle = match (lines.iter().find(|line| is_address(&line.text)), Self::parse(G::FRAME, &lines)) {
            (Some(line), Err(_)) => {
                if let Some(second) =
                    lines.iter().find(|other| other.number > line.number && is_address(&other.text))
                {
                    return Err(second.error("a second address follows, and a file holds one puzzle"));
                }
                return Self::from_address::<G>(&line.text).map_err(|error| line.error(error));
            }
            (_, puzzle) => puzzle?,
        };
        G::check(&puzzle).map_err(|reason| lines[0].error(reason))?;
        Ok(puzzle)
    }

    fn parse(frame: Frame, lines: &[Line]) -> Result<Self, ReadError> {
        let example = match frame {
            Frame::Plain => "the rows and the columns, such as \"6 8\"".into(),
            Frame::Counted(counted) => format!("the rows, the columns and the {counted}, such as \"6 6 1\""),
            Frame::Margins => "the size three times, such as \"6 6 6\"".into(),
        };
        let count = if frame == Frame::Plain { 2 } else { 3 };
        let size = |line: &Line| line.numbers().filter(|numbers| numbers.len() == count);
        let is_title = |line: &&Line| {
            let is_cell = |word: &String| !word.is_empty() && (is_number(word) || clue::<C>(word).is_some());
            line.is_hollow()
                || size(line).is_none()
                    && line
                        .cuts()
                        .iter()
                        .all(|words| 2 * words.iter().filter(|word| is_cell(word)).count() <= words.len())
        };
        let start = lines.iter().take_while(is_title).count();
        let Some(first) = lines.get(start) else {
            return Err(lines.first().map_or(ReadError::new(1, "the input holds no puzzle"), |line| {
                line.error(format!("expected {example}, found {}", quoted(line.text.trim())))
            }));
        };
        let (numbers, rest) = match (size(first), first.width::<C>()) {
            (Some(numbers), _) => (numbers, &lines[start + 1..]),
            // With no size to go by, a line that was passed over as a title might be a mistyped row.
            (None, Some(width))
                if frame == Frame::Plain
                    && start == 0
                    && !lines.iter().any(Line::is_hollow)
                    && lines.get(1).is_some_and(|next| {
                        next.width::<C>().is_none_or(|next| next.abs_diff(width) < 2)
                    }) =>
            {
                (vec![lines.len(), width], lines)
            }
            _ => return Err(first.error(format!("expected {example}, found {}", quoted(first.text.trim())))),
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
        let (sides, width) = (self.margins.height(), self.width());
        let wanted = sides + self.height();
        // A row of empty fields is a row of blanks only if the puzzle is too short without it.
        let mut lines = Vec::from_iter(lines);
        if lines.iter().filter(|line| !line.is_hollow()).count() >= wanted {
            lines.retain(|line| !line.is_hollow());
        }
        while lines.len() > wanted && lines.pop_if(|line| line.is_hollow()).is_some() {}
        for (index, line) in lines.iter().enumerate().take(wanted) {
            let (grid, row) =
                if index < sides { (&mut self.margins, index) } else { (&mut self.cells, index - sides) };
            let place = |column: usize| match index < sides {
                true => format!("{} clue {}", ["top", "bottom", "left", "right"][row], column + 1),
                false => cell_name((row, column)),
            };
            for (column, clue) in line.row(width, place)?.into_iter().enumerate() {
                grid[(row, column)] = clue;
            }
        }
        let size = format!("line {} calls for {wanted} rows", heading.number);
        match (lines.get(wanted), lines.len() < wanted) {
            (Some(extra), _) => {
                Err(extra.error(format!("{size}, and this is one more; a file holds one puzzle")))
            }
            (None, true) => Err(lines
                .last()
                .unwrap_or(&heading)
                .error(format!("{size}, and the file ends after {}", lines.len()))),
            (None, false) => Ok(()),
        }
    }
}
