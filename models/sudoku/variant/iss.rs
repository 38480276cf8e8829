//! Reads a string of the Interactive Sudoku Solver, such as `.Thermo~R1C1~R1C2.~R5C5_3`.

use ferz::{Cell, Grid, cell_name};
use itertools::Itertools;

use super::super::super::reading::{is_number, quoted};
use super::kinds::{Cells, Kind};
use super::rule::{are_adjacent, line, ray};
use super::{SIDES, Variant, text};

/// The rules that are some numbers and then some cells, with their keywords here.
const PLAIN: [(&str, &str); 23] = [
    ("DisjointSets", "disjoint-groups"),
    ("Windoku", "windoku"),
    ("AntiKnight", "anti-knight"),
    ("AntiKing", "anti-king"),
    ("AntiConsecutive", "non-consecutive"),
    ("StrictXV", "all-xv"),
    ("AllDifferent", "different"),
    ("Sum", "sum"),
    ("WhiteDot", "white-dot"),
    ("BlackDot", "black-dot"),
    ("V", "v"),
    ("X", "x"),
    ("GreaterThan", "greater"),
    ("Thermo", "thermo"),
    ("DoubleArrow", "double-arrow"),
    ("Whisper", "whisper"),
    ("Renban", "renban"),
    ("Palindrome", "palindrome"),
    ("Between", "between"),
    ("Lockout", "lockout"),
    ("RegionSumLine", "region-sum"),
    ("Zipper", "zipper"),
    ("Modular", "modular"),
];

pub(super) fn read(string: &str) -> Result<Variant, String> {
    let string = String::from_iter(string.split_whitespace());
    let rules = Vec::from_iter(
        string.split('.').filter(|rule| !rule.is_empty()).map(|rule| rule.split('~').collect_vec()),
    );
    let within = |position: usize, reason: String| {
        format!("in rule {}, {}: {reason}", position + 1, quoted(&rules[position].join("~")))
    };

    let shapes = rules.iter().enumerate().filter(|rule| rule.1[0] == "Shape");
    let sizes: Vec<usize> = shapes
        .map(|(position, rule)| side(&rule[1..]).map_err(|reason| within(position, reason)))
        .try_collect()?;
    if !sizes.iter().all_equal() {
        return Err("the string has two different shapes".into());
    }
    let mut variant = Variant::blank(sizes.first().copied().unwrap_or(9));
    // Other rules depend on the boxes and the regions.
    let is_layout = |position: &usize| ["NoBoxes", "Jigsaw"].contains(&rules[*position][0]);
    for position in
        (0..rules.len()).filter(is_layout).chain((0..rules.len()).filter(|position| !is_layout(position)))
    {
        add(&mut variant, rules[position][0], &rules[position][1..])
            .map_err(|reason| within(position, reason))?;
    }
    Ok(variant)
}

fn side(parts: &[&str]) -> Result<usize, String> {
    let side = SIDES.into_iter().find(|side| parts == [format!("{side}x{side}")]);
    side.ok_or_else(|| {
        format!("only a square Shape from {0}x{0} to {1}x{1} is read", SIDES.start(), SIDES.end())
    })
}

fn number(part: &str) -> Result<usize, String> {
    part.parse().map_err(|_| format!("found {}, expected a number", quoted(part)))
}

/// A row or a column, from 0. Above 9 it is a letter.
fn index(part: &str) -> Option<usize> {
    usize::from_str_radix(part, if part.len() == 1 { 36 } else { 10 }).ok()?.checked_sub(1)
}

fn cell(part: &str) -> Result<Cell, String> {
    let short = match part.as_bytes() {
        [b'r' | b'R', _, b'c' | b'C', _] => index(&part[1..2]).zip(index(&part[3..])),
        _ => None,
    };
    short.map_or_else(|| text::cell(part), Ok)
}

fn cells(parts: &[&str]) -> Result<Vec<Cell>, String> {
    parts.iter().map(|part| cell(part)).collect()
}

/// Reads `R3` or `C5` as a line from its near end, and from its far end.
fn ends(part: &str, size: usize) -> Result<[Vec<Cell>; 2], String> {
    let (letter, rest) = part.split_at_checked(1).unwrap_or_default();
    match (letter, index(rest).filter(|&index| index < size)) {
        ("r" | "R" | "c" | "C", Some(index)) => {
            Ok([false, true].map(|is_far| line(letter.eq_ignore_ascii_case("r"), index, is_far, size)))
        }
        _ => Err(format!("found {}, expected a row or a column of the grid, such as R3", quoted(part))),
    }
}

fn add(variant: &mut Variant, name: &str, parts: &[&str]) -> Result<(), String> {
    let size = variant.size();
    match (name, parts) {
        ("Shape", _) => {}
        ("" | "Given", _) => {
            parts.iter().filter(|part| !part.is_empty()).try_for_each(|part| give(variant, part))?
        }
        ("NoBoxes", []) => variant.has_boxes = false,
        ("Jigsaw", [layout]) if layout.chars().count() == size * size && variant.regions.is_none() => {
            let labels = layout.chars().collect_vec();
            variant.set_regions(&Grid::from_fn(size, size, |row, column| labels[row * size + column]))?;
        }
        ("Jigsaw", _) => {
            return Err(format!(
                "expected one Jigsaw, with a character for each of the {} cells",
                size * size
            ));
        }
        ("Diagonal", ["1"]) => variant.add("diagonal", &[], &[(0, size - 1)])?,
        ("Diagonal", ["-1"]) => variant.add("diagonal", &[], &[(0, 0)])?,
        ("StrictKropki", []) => ["all-white-dots", "all-black-dots"]
            .iter()
            .try_for_each(|keyword| variant.add(keyword, &[], &[]))?,
        ("Cage", [total, rest @ ..]) => {
            variant.add_cage(Some(number(total)?).filter(|&total| total > 0), &cells(rest)?)?
        }
        ("Arrow", _) => variant.add("arrow", &[], &cells(parts)?)?,
        ("PillArrow", [digits, rest @ ..]) => variant.add("arrow", &[number(digits)?], &cells(rest)?)?,
        ("Entropic", _) => variant.add("entropic", &[], &cells(parts)?)?,
        ("LittleKiller", [total, start]) => {
            variant.add("little-killer", &[number(total)?], &little_killer(cell(start)?, size)?)?
        }
        ("Quad", [corner, values @ ..]) => {
            variant.add(
                "quad",
                &values.iter().map(|value| number(value)).collect::<Result<Vec<_>, _>>()?,
                &[cell(corner)?],
            )?;
        }
        ("Indexing", ["C" | "c", rest @ ..]) => variant.add("column-index", &[], &cells(rest)?)?,
        ("Indexing", ["R" | "r", rest @ ..]) => variant.add("row-index", &[], &cells(rest)?)?,
        ("Sandwich", [total, line]) => variant.add("sandwich", &[number(total)?], &ends(line, size)?[0])?,
        ("Skyscraper" | "XSum" | "NumberedRoom", [line, clues @ ..]) if clues.len() <= 2 => {
            let keyword = Kind::named(name).expect("these have the same names here").keyword;
            for (clue, cells) in clues.iter().zip(ends(line, size)?).filter(|clue| !clue.0.is_empty()) {
                variant.add(keyword, &[number(clue)?], &cells)?;
            }
        }
        (
            "NoBoxes" | "Diagonal" | "StrictKropki" | "Cage" | "PillArrow" | "LittleKiller" | "Quad"
            | "Indexing" | "Sandwich" | "Skyscraper" | "XSum" | "NumberedRoom",
            _,
        ) => return Err(format!("these are not the parts that {name} takes")),
        _ => {
            let known = PLAIN.iter().find(|known| known.0 == name);
            add_plain(
                variant,
                known.ok_or_else(|| format!("the rule {} is not one that Ferz knows", quoted(name)))?.1,
                parts,
            )?;
        }
    }
    Ok(())
}

fn add_plain(variant: &mut Variant, keyword: &str, parts: &[&str]) -> Result<(), String> {
    let (numbers, rest) =
        parts.split_at(parts.iter().take_while(|part| !part.is_empty() && is_number(part)).count());
    let numbers: Vec<usize> = numbers.iter().map(|part| number(part)).try_collect()?;
    let cells = cells(rest)?;
    match Kind::named(keyword).map(|kind| kind.cells) {
        // Such a rule joins each two of its cells that are adjacent.
        Some(Cells::Pair) if (3..=variant.size().pow(2)).contains(&cells.len()) => {
            if let Some(&lone) =
                cells.iter().find(|&&cell| !cells.iter().any(|&other| are_adjacent(cell, other)))
            {
                return Err(format!("{} is beside none of the other cells", cell_name(lone)));
            }
            for (position, &one) in cells.iter().enumerate() {
                for &other in cells[position + 1..].iter().filter(|&&other| are_adjacent(one, other)) {
                    variant.add(keyword, &numbers, &[one, other])?;
                }
            }
            Ok(())
        }
        _ => variant.add_line(keyword, &numbers, &cells),
    }
}

/// Reads `R1C2_5`, or `R1C2_2_4_6` for candidates.
fn give(variant: &mut Variant, part: &str) -> Result<(), String> {
    let mut pieces = part.split('_');
    let cell = cell(pieces.next().unwrap_or(part))?;
    match pieces.map(number).collect::<Result<Vec<_>, _>>()?[..] {
        [value] => variant.give(cell, value),
        ref values => variant.add("candidates", values, &[cell]),
    }
}

fn little_killer(start: Cell, size: usize) -> Result<Vec<Cell>, String> {
    let way = match start {
        _ if start.0.max(start.1) >= size => return Ok(vec![start]),
        (_, 0) => (1, 1),
        (0, _) => (1, -1),
        (_, column) if column + 1 == size => (-1, -1),
        (row, _) if row + 1 == size => (-1, 1),
        _ => return Err(format!("{} is not on the edge of the grid", cell_name(start))),
    };
    Ok(ray(start, way, size))
}
