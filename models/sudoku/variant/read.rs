//! The setter's file: a keyword and its arguments on each line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;

use ferz::text::Lines;

use super::super::super::reading::name_read_error;
use super::super::Puzzle;
use super::super::puzzle::SIZES;
use super::block::Block;
use super::{Cell, Variant, cage};

const MAX_BYTES: usize = 1 << 20;

/// Why a file is not a [`Variant`]. It displays as `line 3: ` and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariantError(ferz::ReadError);
name_read_error!(VariantError);

pub(super) fn fail<T>(line: usize, cause: impl Display) -> Result<T, VariantError> {
    Err(VariantError(ferz::ReadError::new(line, cause)))
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | ':' | '=' | '"')
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The start of what was typed, for a message.
fn quoted(text: &str) -> String {
    match text.trim_matches(is_separator) {
        "" => "nothing".into(),
        text => format!("{:?}", text.chars().take(30).collect::<String>()),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_separator);
    text.split_once(is_separator).unwrap_or((text, ""))
}

fn cells(line: usize, text: &str) -> Result<Vec<Cell>, VariantError> {
    let cell = |word: &str| {
        let lower = word.to_ascii_lowercase();
        let (row, column) = lower.strip_prefix('r')?.split_once('c')?;
        Some(Cell(row.parse::<usize>().ok()?.checked_sub(1)?, column.parse::<usize>().ok()?.checked_sub(1)?))
    };
    let refuse =
        |word| fail(line, format!("found {}, expected a cell such as r1c1, counting from 1", quoted(word)));
    let cells: Vec<_> =
        words(text).map(|word| cell(word).map_or_else(|| refuse(word), Ok)).collect::<Result<_, _>>()?;
    if cells.is_empty() { fail(line, "expected cells such as r1c1 r1c2") } else { Ok(cells) }
}

/// What the file says, before the size is known to check it against. Each rule has its line.
#[derive(Default)]
struct Draft {
    size: Option<(usize, usize)>,
    clues: Option<Block>,
    regions: Option<Block>,
    diagonals: bool,
    cages: Vec<(usize, usize, Vec<Cell>)>,
    thermometers: Vec<(usize, Vec<Cell>)>,
}

impl Variant {
    /// Reads one puzzle of up to 1 MiB, in the format that `docs/sudoku.md` describes.
    pub fn read(input: impl Read) -> Result<Self, VariantError> {
        let (mut lines, mut draft) = (Lines::new(input), Draft::default());
        let (mut bytes, mut is_empty) = (0, true);
        while let Some((line, text)) =
            lines.next_line().or_else(|error| fail(error.line(), error.to_string()))?
        {
            bytes += text.len() + 1;
            if bytes > MAX_BYTES {
                return fail(line, format!("the file is longer than the limit of {} MiB", MAX_BYTES >> 20));
            }
            let text = text.split_once('#').map_or(text, |(before, _)| before);
            if !Block::is_border(text) {
                draft.add(line, text)?;
                is_empty = false;
            }
        }
        if is_empty { fail(1, "the input holds no puzzle") } else { draft.finish() }
    }
}

impl Draft {
    fn blocks(&mut self) -> impl Iterator<Item = &mut Block> {
        self.clues.iter_mut().chain(&mut self.regions)
    }

    fn add(&mut self, line: usize, text: &str) -> Result<(), VariantError> {
        let (word, rest) = first_word(text);
        let keyword = word.to_ascii_lowercase();
        let repeated = |first| {
            fail(line, format!("{keyword} was already given on line {first}; a file holds one puzzle"))
        };
        match keyword.as_str() {
            "size" => {
                let typed = words(rest).collect::<Vec<_>>().join(" ").to_lowercase().replace('×', "x");
                let spells = |size: &usize| [format!("{size}"), format!("{size}x{size}")].contains(&typed);
                let Some(size) = SIZES.into_iter().find(spells) else {
                    return fail(
                        line,
                        format!("found {}, expected a size of 4, 6, 9, 16 or 25", quoted(rest)),
                    );
                };
                if let Some((first, _)) = self.size.replace((line, size)) {
                    return repeated(first);
                }
            }
            "diagonals" | "diagonal" => match words(rest).next() {
                Some(word) => {
                    return fail(line, format!("found {}, expected nothing after {keyword}", quoted(word)));
                }
                None => self.diagonals = true,
            },
            "cage" | "killer" => {
                let (total, rest) = first_word(rest);
                let Ok(total) = total.parse() else {
                    return fail(
                        line,
                        format!("found {}, expected the cage's sum before its cells", quoted(total)),
                    );
                };
                self.cages.push((line, total, cells(line, rest)?));
            }
            "thermo" | "thermometer" => self.thermometers.push((line, cells(line, rest)?)),
            "clues" | "grid" | "givens" | "regions" | "jigsaw" => {
                self.blocks().try_for_each(Block::finish)?;
                let is_map = matches!(keyword.as_str(), "regions" | "jigsaw");
                let slot = if is_map { &mut self.regions } else { &mut self.clues };
                if let Some(first) = slot {
                    return repeated(first.line);
                }
                let block = slot.insert(Block::new(line));
                return if Block::is_border(rest) { Ok(()) } else { block.add(line, rest) };
            }
            _ => {
                let expected = "size, clues, regions, diagonals, cage or thermo";
                return match self.blocks().find(|block| !block.is_full()) {
                    Some(block) => block.add(line, text),
                    None => fail(
                        line,
                        format!("found {}, expected {expected}, or # before a comment", quoted(word)),
                    ),
                };
            }
        }
        self.blocks().try_for_each(Block::finish)
    }

    /// The size on which the `size` line and the grids agree.
    fn size(&mut self) -> Result<usize, VariantError> {
        let mut sizes: Vec<_> = self.size.into_iter().collect();
        sizes.extend(self.blocks().filter_map(|block| Some((block.line, block.size()?))));
        let Some(&(first, size)) = sizes.first() else { return Ok(9) };
        match sizes.iter().find(|other| other.1 != size) {
            Some(&(line, other)) => {
                fail(line, format!("this grid is {other}x{other}, but line {first} makes the size {size}"))
            }
            None => Ok(size),
        }
    }

    fn finish(mut self) -> Result<Variant, VariantError> {
        self.blocks().try_for_each(Block::finish)?;
        let size = self.size()?;
        let mut caged = BTreeMap::new();
        for &(line, total, ref cells) in &self.cages {
            check_cells(line, cells, size)?;
            for cell in cells {
                if let Some(first) = caged.insert(cell, line) {
                    return fail(line, format!("{cell} is already in the cage on line {first}"));
                }
            }
            let (count, (least, most)) = (cells.len(), cage::sums(1..=size, cells.len()).into_inner());
            if !(least..=most).contains(&total) {
                return fail(
                    line,
                    format!("a {count}-cell cage has a sum from {least} to {most}, not {total}"),
                );
            }
        }
        for &(line, ref cells) in &self.thermometers {
            check_cells(line, cells, size)?;
            let is_gap =
                |pair: &&[Cell]| pair[0].0.abs_diff(pair[1].0) > 1 || pair[0].1.abs_diff(pair[1].1) > 1;
            if let Some([from, to]) = cells.windows(2).find(is_gap) {
                return fail(
                    line,
                    format!("the thermometer has a gap between {from} and {to}; list every cell"),
                );
            }
        }
        let blank = || Ok(Puzzle::checked(size, vec![0; size * size], 1));
        Ok(Variant {
            clues: self.clues.as_ref().map_or_else(blank, Block::clues)?,
            regions: self.regions.as_ref().map(Block::regions).transpose()?,
            diagonals: self.diagonals,
            cages: self.cages.into_iter().map(|(_, total, cells)| (total, cells)).collect(),
            thermometers: self.thermometers.into_iter().map(|(_, cells)| cells).collect(),
        })
    }
}

/// Checks that the cells are on the grid, and can all hold different values.
fn check_cells(line: usize, cells: &[Cell], size: usize) -> Result<(), VariantError> {
    if cells.len() > size {
        return fail(
            line,
            format!("found {} cells, but there are only {size} different values", cells.len()),
        );
    }
    for (index, cell) in cells.iter().enumerate() {
        if cell.0 >= size || cell.1 >= size {
            return fail(line, format!("{cell} is off the {size}x{size} grid"));
        }
        if cells[..index].contains(cell) {
            return fail(line, format!("{cell} is listed twice"));
        }
    }
    Ok(())
}
