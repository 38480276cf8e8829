//! Cuts a file into its puzzles: grids one after another, addresses, or what `--generate` prints as lines or as JSON.

use std::io::Read;

use ferz::ReadError;

use super::super::address::is_address;
use super::reader::{Line, lines};
use super::{Frame, Genre, Notation, Puzzle};

/// How many rows follow a heading with these numbers.
fn rows(frame: Frame, heading: &[usize]) -> usize {
    heading[0].saturating_add(if frame == Frame::Margins { 4 } else { 0 })
}

/// The lines of the text format, if this line holds a whole puzzle.
fn unfolded(frame: Frame, line: &Line) -> Option<Vec<Line>> {
    let all = Vec::from_iter(line.text.split_whitespace());
    let (heading, cells) = all.split_at_checked(frame.numbers())?;
    let size = Vec::from_iter(heading.iter().map_while(|word| word.parse().ok()));
    let is_whole = size.len() == heading.len()
        && cells.len() > 1
        && rows(frame, &size).checked_mul(size[1]) == Some(cells.len());
    is_whole.then(|| {
        [heading]
            .into_iter()
            .chain(cells.chunks(size[1]))
            .map(|words| Line { number: line.number, text: words.join(" ") })
            .collect()
    })
}

/// The puzzles of a JSON list, each a list of rows of words.
fn of_json(lines: &[Line]) -> Option<Vec<Vec<Line>>> {
    let first = lines.first().filter(|first| first.text.trim_start().starts_with('['))?;
    let puzzles: Vec<Vec<Vec<String>>> =
        serde_json::from_str(&String::from_iter(lines.iter().map(|line| line.text.as_str()))).ok()?;
    let line = |words: Vec<String>| Line { number: first.number, text: words.join(" ") };
    Some(puzzles.into_iter().map(|rows| rows.into_iter().map(line).collect()).collect())
        .filter(|puzzles: &Vec<_>| !puzzles.is_empty())
}

/// Where the first of several grids ends.
fn end_of_first<C: Notation>(frame: Frame, lines: &[Line]) -> Option<usize> {
    let heading = |lines: &[Line]| {
        let start = lines.iter().take_while(|line| line.is_title::<C>(frame)).count();
        Some((start, lines.get(start)?.size(frame)?))
    };
    let (start, size) = heading(lines)?;
    // A spreadsheet's empty row may be a gap, or a row of blanks.
    let mut filled = (start + 1..lines.len()).filter(|&place| !lines[place].is_hollow());
    let ends = [
        filled.nth(rows(frame, &size).checked_sub(1)?).map(|last| last + 1),
        rows(frame, &size).checked_add(start + 1),
    ];
    // Two numbers at the very end are a row too many, and no heading.
    ends.into_iter()
        .flatten()
        .find(|&end| lines.get(end..).and_then(heading).is_some_and(|next| end + next.0 + 1 < lines.len()))
}

fn sections<C: Notation>(frame: Frame, mut lines: Vec<Line>) -> Vec<Vec<Line>> {
    let on_single_lines = || {
        lines
            .iter()
            .map(|line| unfolded(frame, line))
            .collect::<Option<Vec<_>>>()
            .filter(|all| !all.is_empty())
    };
    // Rows of a grid with no heading can look like puzzles on single lines, but they are all as long, and have no size first.
    if let Some(puzzles) = of_json(&lines).or_else(|| {
        on_single_lines().filter(|all| all.iter().all(|own| own.len() > 2 && own[0].text == all[0][0].text))
    }) {
        return puzzles;
    }
    if lines.iter().filter(|line| is_address(&line.text)).count() > 1
        && lines.iter().all(|line| is_address(&line.text) || !line.is_like_a_row::<C>())
    {
        return lines.into_iter().filter(|line| is_address(&line.text)).map(|line| vec![line]).collect();
    }
    let mut sections = Vec::new();
    while let Some(end) = end_of_first::<C>(frame, &lines) {
        sections.push(lines.drain(..end).collect());
    }
    sections.push(lines);
    sections
}

impl<C: Notation> Puzzle<C> {
    /// Reads one puzzle in the text format, or a file that holds its puzz.link address.
    pub fn read<G: Genre<Clue = C>>(input: impl Read) -> Result<Self, ReadError> {
        let mut puzzles = Self::read_all::<G>(input)?;
        match puzzles.get(1) {
            Some(&(line, _)) if puzzles[0].1.is_ok() => {
                Err(ReadError::new(line, "a second puzzle begins here, and just one is wanted"))
            }
            _ => puzzles.swap_remove(0).1,
        }
    }

    /// Reads a file of one or more puzzles, each with the line on which it begins. One that is malformed is an error in its
    /// place.
    pub fn read_all<G: Genre<Clue = C>>(input: impl Read) -> Result<Vec<Numbered<C>>, ReadError> {
        let read =
            |lines: Vec<Line>| (lines.first().map_or(1, |first| first.number), Self::of_lines::<G>(&lines));
        Ok(sections::<C>(G::FRAME, lines::<C>(input)?).into_iter().map(read).collect())
    }
}

type Numbered<C> = (usize, Result<Puzzle<C>, ReadError>);
