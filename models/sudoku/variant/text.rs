//! The text format: a keyword and its arguments on each line.

use std::collections::BTreeMap;
use std::fmt;

use ferz::{Cell, ReadError, cell_name};
use itertools::Itertools;

use super::super::super::reading::{is_number, quoted};
use super::super::super::tokens::{plain, words};
use super::super::Puzzle;
use super::super::puzzle::box_shape;
use super::block::{Block, Line};
use super::kinds::{Cells, Kind, Numbers};
use super::rule::{JUMP, line};
use super::{SIDES, Variant};

/// The keyword that a line begins with, in its main spelling.
fn keyword((_, words): &Line) -> Option<&'static str> {
    Some(match words[0].to_ascii_lowercase().as_str() {
        "size" => "size",
        "boxes" => "boxes",
        "no-boxes" | "noboxes" => "no-boxes",
        "clues" | "grid" | "givens" => "clues",
        "regions" | "jigsaw" => "regions",
        // A row of a grid may begin with one of these letters.
        "x" | "v" if words.get(1).is_none_or(|word| cell(word).is_err()) => return None,
        word => {
            Kind::named(word)
                .filter(|_| word.starts_with(char::is_alphabetic) && word.ends_with(char::is_alphabetic))?
                .keyword
        }
    })
}

fn is_border(words: &[String]) -> bool {
    words.concat().chars().all(|symbol| symbol == '-')
}

/// The fault of a line that belongs to no rule.
fn stray((line, words): &Line) -> ReadError {
    let expected = format!(
        "size, clues, regions, boxes, no-boxes, # before a comment, or one of the rules {}",
        Kind::keywords()
    );
    ReadError::new(*line, format!("found {}, expected {expected}", quoted(&words[0])))
}

pub(super) fn read(text: &[String]) -> Result<Variant, ReadError> {
    let mut lines = Vec::<Line>::new();
    for (text, line) in text.iter().zip(1..) {
        let text = plain(text.split('#').next().unwrap_or(text)).replace('+', " ");
        lines.push((line, words(&text).map(String::from).collect()));
    }
    lines.retain(|line| !is_border(&line.1));
    if lines.is_empty() {
        return Err(ReadError::new(1, "the input holds no puzzle"));
    }
    // A line with a word may be a rule that is misspelt, which the reader of plain Sudoku would take for a title.
    let has_word =
        |line: &Line| line.1.iter().any(|word| word.len() > 2 && word.chars().all(char::is_alphabetic));
    if !lines
        .iter()
        .any(|line| keyword(line).is_some() || has_word(line) || line.1.iter().any(|word| cell(word).is_ok()))
    {
        return text.join("\n").parse::<Puzzle>().map(Variant::from);
    }

    // The size may come last, so the rules that depend on it wait.
    let mut sizes = Vec::new();
    let mut blocks = BTreeMap::new();
    let mut rules = Vec::new();
    let mut boxes = None;
    for statement in lines.chunk_by(|_, next| keyword(next).is_none()) {
        let keyword = keyword(&statement[0]).ok_or_else(|| stray(&statement[0]))?;
        let line = statement[0].0;
        let arguments = &statement[0].1[1..];
        if let Some((first, ..)) = sizes.iter().find(|(_, earlier, _)| *earlier == keyword) {
            let reason = format!("{keyword} was already given on line {first}; a file holds one puzzle");
            return Err(ReadError::new(line, reason));
        }
        let mut unread = statement[1..].to_vec();
        match keyword {
            "clues" | "regions" => {
                if !is_border(arguments) {
                    unread.insert(0, (line, arguments.to_vec()));
                }
                let block = Block::take(line, &mut unread)?;
                sizes.push((line, keyword, block.size()));
                blocks.insert(keyword, block);
            }
            "size" => sizes.push((line, keyword, size(line, arguments)?)),
            "boxes" | "no-boxes" if !arguments.is_empty() || boxes.is_some() => {
                return Err(ReadError::new(
                    line,
                    "boxes or no-boxes stands alone on its line, and only once",
                ));
            }
            "boxes" | "no-boxes" => boxes = Some((line, keyword == "boxes")),
            _ => rules.push((line, keyword, arguments)),
        }
        if let Some(line) = unread.first() {
            return Err(stray(line));
        }
    }
    let (first, _, size) = sizes.first().copied().unwrap_or((1, "size", 9));
    if let Some((line, _, other)) = sizes.into_iter().find(|other| other.2 != size) {
        let reason = format!("this grid is {other}x{other}, but line {first} makes the size {size}");
        return Err(ReadError::new(line, reason));
    }

    let mut variant = blocks
        .get("clues")
        .map(Block::clues)
        .transpose()?
        .map_or_else(|| Variant::blank(size), Variant::from);
    variant.regions = blocks.get("regions").map(Block::regions).transpose()?;
    match boxes {
        Some((line, true)) if !variant.has_boxes => {
            return Err(ReadError::new(line, format!("a side of {size} has no boxes")));
        }
        Some((_, has_boxes)) => variant.has_boxes = has_boxes,
        None => variant.has_boxes &= variant.regions.is_none(),
    }
    for (line, keyword, arguments) in rules {
        add(&mut variant, keyword, arguments).map_err(|reason| ReadError::new(line, reason))?;
    }
    Ok(variant)
}

fn size(line: usize, arguments: &[String]) -> Result<usize, ReadError> {
    let typed = arguments.join(" ").to_lowercase();
    let size = SIDES.into_iter().find(|size| [format!("{size}"), format!("{size}x{size}")].contains(&typed));
    let expected =
        || format!("found {}, expected a size from {} to {}", quoted(&typed), SIDES.start(), SIDES.end());
    size.ok_or_else(|| ReadError::new(line, expected()))
}

fn add(variant: &mut Variant, keyword: &str, arguments: &[String]) -> Result<(), String> {
    let (kind, size) = (Kind::named(keyword).expect("it is a keyword"), variant.size());
    let (numbers, rest) = arguments.split_at(arguments.iter().take_while(|word| is_number(word)).count());
    let numbers = Vec::from_iter(numbers.iter().map(|word| word.parse().unwrap_or(usize::MAX)));
    match (kind.numbers, &numbers[..], rest.first()) {
        (Numbers::Required(what, _), [], Some(word)) => {
            return Err(format!(
                "found {}, expected the {}'s {what} before its cells",
                quoted(word),
                kind.noun
            ));
        }
        (_, _, Some(word)) if kind.cells == Cells::None => {
            return Err(format!("found {}, expected nothing after {keyword}", quoted(word)));
        }
        _ => {}
    }
    let is_jump = |word: &&String| word.eq_ignore_ascii_case(JUMP);
    let cells = match kind.cells {
        Cells::Outside => outside(rest, size)?,
        Cells::TopCorner if rest.is_empty() => vec![(0, 0), (0, size - 1)],
        _ => rest.iter().filter(|word| !is_jump(word)).map(|word| cell(word)).try_collect()?,
    };
    variant.add(keyword, &numbers, &cells)?;

    // A gap is most often a slip, so one that is meant must say so.
    let rule = variant.rules.last().expect("it has just been added, or was there");
    let jumped_to = rest
        .windows(2)
        .filter(|pair| is_jump(&&pair[0]))
        .filter_map(|pair| cell(&pair[1]).ok())
        .collect_vec();
    let is_slip =
        |&position: &usize| rule.has_gap_before(position) && !jumped_to.contains(&rule.cells[position]);
    match (0..rule.cells.len()).find(is_slip).filter(|_| rule.kind.keyword == keyword) {
        Some(position) => {
            let [from, to] = [position - 1, position].map(|position| cell_name(rule.cells[position]));
            Err(format!(
                "the {} has a gap between {from} and {to}; list every cell, or put `{JUMP}` there",
                kind.noun
            ))
        }
        None => Ok(()),
    }
}

/// Reads `r2c7`.
pub(super) fn cell(word: &str) -> Result<Cell, String> {
    let place = |(row, column): (usize, usize)| row.checked_sub(1).zip(column.checked_sub(1));
    numbers_of_cell(word)
        .and_then(place)
        .ok_or_else(|| format!("found {}, expected a cell such as r1c1, counting from 1", quoted(word)))
}

/// The row and the column as they are written.
pub(super) fn numbers_of_cell(word: &str) -> Option<(usize, usize)> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    row.parse().ok().zip(column.parse().ok())
}

/// Reads `r3`, `r3 right`, `c5` or `c5 bottom`.
fn outside(words: &[String], size: usize) -> Result<Vec<Cell>, String> {
    let typed = words.join(" ").to_ascii_lowercase();
    let (name, end) = typed.split_once(' ').unwrap_or((&typed, ""));
    let index = name
        .get(1..)
        .and_then(|number| number.parse::<usize>().ok())
        .filter(|number| (1..=size).contains(number));
    match (name.get(..1), index, end) {
        (Some("r"), Some(row), "" | "left" | "right") => Ok(line(true, row - 1, end == "right", size)),
        (Some("c"), Some(column), "" | "top" | "bottom") => {
            Ok(line(false, column - 1, end == "bottom", size))
        }
        _ => Err(format!(
            "found {}, expected a row or a column up to {size}, such as r3, r3 right, c5 or c5 bottom",
            quoted(&typed)
        )),
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size();
        let between = if size > 9 { " " } else { "" };
        writeln!(formatter, "size {size}")?;
        if let Some(drawings) = self.drawings() {
            writeln!(formatter, "# Drawn, with no rule: {drawings}")?;
        }
        if self.has_boxes != (box_shape(size).0 > 1 && self.regions.is_none()) {
            writeln!(formatter, "{}", if self.has_boxes { "boxes" } else { "no-boxes" })?;
        }
        if let Some((regions, numbers)) = self.regions.as_ref().zip(self.region_numbers()) {
            let letters = Vec::from_iter(regions.keys());
            let rows = numbers.rows().map(|row| row.iter().map(|&number| letters[number]).join(between));
            writeln!(formatter, "regions\n{}", rows.format("\n"))?;
        }
        self.rules.iter().try_for_each(|rule| writeln!(formatter, "{rule}"))?;
        if self.clues.cells().iter().any(|&value| value != 0) {
            let width = size.to_string().len();
            let symbol =
                |&value: &u8| format!("{:>width$}", if value == 0 { ".".into() } else { value.to_string() });
            let rows = self.clues.cells().chunks(size).map(|row| row.iter().map(symbol).join(between));
            writeln!(formatter, "clues\n{}", rows.format("\n"))?;
        }
        Ok(())
    }
}
