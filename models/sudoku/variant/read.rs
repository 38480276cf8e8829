//! The setter's file: a keyword and its arguments on each line.

use std::collections::BTreeMap;
use std::io::Read;

use ferz::{Cell, ReadError, cell_name};

use super::super::super::reading::{lines_within, quoted};
use super::super::super::tokens::{plain, words};
use super::super::puzzle::{Puzzle, SIZES};
use super::block::{Block, Line};
use super::{Variant, cage};

/// The keyword that a line begins with, in its main spelling.
fn keyword((_, words): &Line) -> Option<&'static str> {
    Some(match words[0].to_ascii_lowercase().as_str() {
        "size" => "size",
        "diagonals" | "diagonal" => "diagonals",
        "cage" | "killer" => "cage",
        "thermo" | "thermometer" => "thermo",
        "clues" | "grid" | "givens" => "clues",
        "regions" | "jigsaw" => "regions",
        _ => return None,
    })
}

fn is_border(words: &[String]) -> bool {
    words.concat().chars().all(|symbol| symbol == '-')
}

/// The fault of a line that belongs to no rule.
fn stray((line, words): &Line) -> ReadError {
    let expected = "size, clues, regions, diagonals, cage or thermo, or # before a comment";
    ReadError::new(*line, format!("found {}, expected {expected}", quoted(&words[0])))
}

impl Variant {
    /// Reads one puzzle of up to 1 MiB, in the format that `docs/sudoku.md` describes.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let mut lines = Vec::<Line>::new();
        for (text, line) in lines_within(input, usize::MAX)?.iter().zip(1..) {
            let text = plain(text.split('#').next().unwrap_or(text)).replace('+', " ");
            lines.push((line, words(&text).map(String::from).collect()));
        }
        lines.retain(|line| !is_border(&line.1));
        if lines.is_empty() {
            return Err(ReadError::new(1, "the input holds no puzzle"));
        }

        // The size may come last, so the rules that depend on it wait.
        let mut sizes = Vec::new();
        let mut blocks = BTreeMap::new();
        let mut rules = Vec::new();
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

        let clues = blocks.get("clues").map(Block::clues).transpose()?;
        let mut variant = Self {
            clues: clues.unwrap_or_else(|| Puzzle::checked(size, vec![0; size * size], 1)),
            regions: blocks.get("regions").map(Block::regions).transpose()?,
            diagonals: false,
            cages: Vec::new(),
            thermometers: Vec::new(),
        };
        let mut caged = BTreeMap::new();
        for (line, keyword, arguments) in rules {
            let added = match (keyword, arguments) {
                ("diagonals", []) => Ok(()),
                ("diagonals", [word, ..]) => {
                    Err(format!("found {}, expected nothing after diagonals", quoted(word)))
                }
                ("cage", _) => cage(arguments, size, line, &mut caged).map(|cage| variant.cages.push(cage)),
                _ => thermometer(arguments, size).map(|cells| variant.thermometers.push(cells)),
            };
            added.map_err(|reason| ReadError::new(line, reason))?;
            variant.diagonals |= keyword == "diagonals";
        }
        Ok(variant)
    }
}

fn size(line: usize, arguments: &[String]) -> Result<usize, ReadError> {
    let typed = arguments.join(" ").to_lowercase();
    let size = SIZES.into_iter().find(|size| [format!("{size}"), format!("{size}x{size}")].contains(&typed));
    size.ok_or_else(|| {
        ReadError::new(line, format!("found {}, expected a size of 4, 6, 9, 16 or 25", quoted(&typed)))
    })
}

/// `caged` has the line of each cell's cage so far.
fn cage(
    arguments: &[String],
    size: usize,
    line: usize,
    caged: &mut BTreeMap<Cell, usize>,
) -> Result<(usize, Vec<Cell>), String> {
    let typed = arguments.first().map_or("", String::as_str);
    let total = typed
        .parse()
        .map_err(|_| format!("found {}, expected the cage's sum before its cells", quoted(typed)))?;
    let cells = cells(&arguments[1..], size)?;
    for &cell in &cells {
        if let Some(first) = caged.insert(cell, line) {
            return Err(format!("{} is already in the cage on line {first}", cell_name(cell)));
        }
    }
    let (least, most) = cage::sums(1..=size, cells.len()).into_inner();
    if !(least..=most).contains(&total) {
        return Err(format!("a {}-cell cage has a sum from {least} to {most}, not {total}", cells.len()));
    }
    Ok((total, cells))
}

fn thermometer(arguments: &[String], size: usize) -> Result<Vec<Cell>, String> {
    let cells = cells(arguments, size)?;
    let is_gap = |pair: &&[Cell]| pair[0].0.abs_diff(pair[1].0) > 1 || pair[0].1.abs_diff(pair[1].1) > 1;
    if let Some(&[from, to]) = cells.windows(2).find(is_gap) {
        let [from, to] = [from, to].map(cell_name);
        return Err(format!("the thermometer has a gap between {from} and {to}; list every cell"));
    }
    Ok(cells)
}

/// Cells that are on the grid, and can all hold different values.
fn cells(words: &[String], size: usize) -> Result<Vec<Cell>, String> {
    let parse = |word: &str| {
        let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
        Some((row.parse::<usize>().ok()?.checked_sub(1)?, column.parse::<usize>().ok()?.checked_sub(1)?))
    };
    let mut cells = Vec::new();
    for word in words {
        let cell = parse(word).ok_or_else(|| {
            format!("found {}, expected a cell such as r1c1, counting from 1", quoted(word))
        })?;
        if cell.0.max(cell.1) >= size {
            return Err(format!("{} is off the {size}x{size} grid", cell_name(cell)));
        }
        if cells.contains(&cell) {
            return Err(format!("{} is listed twice", cell_name(cell)));
        }
        cells.push(cell);
    }
    match cells.len() {
        0 => Err("expected cells such as r1c1 r1c2".into()),
        count if count > size => {
            Err(format!("found {count} cells, but there are only {size} different values"))
        }
        _ => Ok(cells),
    }
}
