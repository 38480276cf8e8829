//! Reads the text format, as people type it and as spreadsheets save it.

use std::io::Read;

use ferz::{ReadError, cell_name};

use super::super::reading::{quoted, short_lines};
use super::address::is_address;
use super::line::Line;
use super::{Frame, Genre, Notation, Puzzle};

impl<C: Notation> Puzzle<C> {
    /// Reads one puzzle in the text format, or a file that holds its puzz.link address.
    pub fn read<G: Genre<Clue = C>>(input: impl Read) -> Result<Self, ReadError> {
        let lines = short_lines(input)?.into_iter().zip(1..).map(|(text, number)| Line { number, text });
        let lines: Vec<_> = lines.filter(|line| !line.is_aside::<C>()).collect();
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
        let is_title = |line: &&Line| line.is_hollow() || size(line).is_none() && !line.is_like_a_row::<C>();
        let start = lines.iter().take_while(is_title).count();
        let Some(first) = lines.get(start) else {
            return Err(lines.first().map_or(ReadError::new(1, "the input holds no puzzle"), |line| {
                line.error(format!("expected {example}, found {}", quoted(line.text.trim())))
            }));
        };
        // With no size to go by, a line that was passed over as a title might be a mistyped row.
        let may_lack_size = frame == Frame::Plain && start == 0 && !lines.iter().any(Line::is_hollow);
        let next_width = lines.get(1).map(Line::width::<C>);
        let (numbers, rest) = match (size(first), first.width::<C>(), next_width) {
            (Some(numbers), ..) => (numbers, &lines[start + 1..]),
            (None, Some(width), Some(next))
                if may_lack_size && next.is_none_or(|next| next.abs_diff(width) < 2) =>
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
