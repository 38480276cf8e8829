//! Reads the JSON of an f-puzzles address.

use std::collections::BTreeSet;

use ferz::{Cell, Grid, cell_name};
use itertools::Itertools;
use serde_json::Value;

use super::super::super::reading::quoted;
use super::rule::line;
use super::{SIDES, Variant, text};

const NOT_RULES: [&str; 9] = [
    "size",
    "grid",
    "title",
    "author",
    "ruleset",
    "solution",
    "disabledlogic",
    "truecandidatesoptions",
    "highlightConflicts",
];
const DRAWINGS: [&str; 5] = ["line", "circle", "rectangle", "text", "cage"];

/// How the objects under a key place their rule.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// The key holds `true`.
    Everywhere,
    Cell,
    Cells,
    Lines,
    Outside,
}

const RULES: [(&str, &str, Place); 25] = [
    ("disjointgroups", "disjoint-groups", Place::Everywhere),
    ("antiknight", "anti-knight", Place::Everywhere),
    ("antiking", "anti-king", Place::Everywhere),
    ("odd", "odd", Place::Cell),
    ("even", "even", Place::Cell),
    ("maximum", "maximum", Place::Cell),
    ("minimum", "minimum", Place::Cell),
    ("extraregion", "different", Place::Cells),
    ("littlekillersum", "little-killer", Place::Cells),
    ("difference", "white-dot", Place::Cells),
    ("ratio", "black-dot", Place::Cells),
    ("columnindexer", "column-index", Place::Cells),
    ("rowindexer", "row-index", Place::Cells),
    ("thermometer", "thermo", Place::Lines),
    ("slowthermometer", "slow-thermo", Place::Lines),
    ("whispers", "whisper", Place::Lines),
    ("renban", "renban", Place::Lines),
    ("palindrome", "palindrome", Place::Lines),
    ("betweenline", "between", Place::Lines),
    ("regionsumline", "region-sum", Place::Lines),
    ("zipperline", "zipper", Place::Lines),
    ("entropicline", "entropic", Place::Lines),
    ("sandwichsum", "sandwich", Place::Outside),
    ("skyscraper", "skyscraper", Place::Outside),
    ("xsum", "x-sum", Place::Outside),
];

pub(super) fn read(json: &str) -> Result<Variant, String> {
    let puzzle: serde_json::Map<String, Value> = serde_json::from_str(json)
        .map_err(|error| format!("the address does not hold an f-puzzles puzzle: {error}"))?;
    let size = number(puzzle.get("size").unwrap_or(&Value::Null))?.filter(|size| SIDES.contains(size));
    let size =
        size.ok_or_else(|| format!("the puzzle needs a size from {} to {}", SIDES.start(), SIDES.end()))?;
    let mut variant = Variant::blank(size);
    read_grid(&mut variant, puzzle.get("grid").unwrap_or(&Value::Null))
        .map_err(|reason| format!("in the grid: {reason}"))?;
    let stated =
        puzzle.iter().filter(|(key, value)| !NOT_RULES.contains(&key.as_str()) && says_something(value));
    let (drawings, rules): (Vec<_>, Vec<_>) = stated.partition(|entry| DRAWINGS.contains(&entry.0.as_str()));
    let has_dots = ["difference", "ratio"].iter().any(|key| puzzle.get(*key).is_some_and(says_something));
    for (key, value) in rules {
        add(&mut variant, key, value, has_dots)?;
    }
    let shapes =
        BTreeSet::from_iter(variant.rules.iter().map(|rule| BTreeSet::from_iter(rule.cells.iter().copied())));
    for (key, value) in drawings {
        note_drawings(&mut variant, key, value, &shapes).map_err(|reason| format!("in {key}: {reason}"))?;
    }
    Ok(variant)
}

fn says_something(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == "" || value.as_array().is_some_and(Vec::is_empty))
}

fn list(value: &Value) -> Result<&[Value], String> {
    match value {
        Value::Array(items) => Ok(items),
        Value::Null => Ok(&[]),
        _ => Err(format!("found {}, expected a list", quoted(&value.to_string()))),
    }
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into())
}

/// `None` if there is no value.
fn number(value: &Value) -> Result<Option<usize>, String> {
    let parse =
        |word: String| word.parse().map_err(|_| format!("found {}, expected a number", quoted(&word)));
    Some(word(value)).filter(|word| !value.is_null() && !word.is_empty()).map(parse).transpose()
}

fn numbers(value: &Value) -> Result<Vec<usize>, String> {
    list(value)?.iter().filter_map(|item| number(item).transpose()).collect()
}

fn cells(value: &Value) -> Result<Vec<Cell>, String> {
    list(value)?.iter().map(|item| text::cell(&word(item))).collect()
}

fn lines(object: &Value) -> Result<Vec<Vec<Cell>>, String> {
    list(&object["lines"])?.iter().map(cells).collect()
}

fn read_grid(variant: &mut Variant, rows: &Value) -> Result<(), String> {
    let size = variant.size();
    let rows: Vec<&[Value]> = list(rows)?.iter().map(list).try_collect()?;
    if rows.len() != size || rows.iter().any(|row| row.len() != size) {
        return Err(format!("expected {size} rows of {size} cells"));
    }
    let boxes = variant.blocks().map(|&number| Some(number));
    let mut regions = boxes.clone();
    let mut coloured = Vec::new();
    for cell in boxes.positions() {
        let object = &rows[cell.0][cell.1];
        if let Some(region) = object.get("region") {
            regions[cell] = number(region)?;
        }
        if says_something(&object["given"])
            && let Some(value) = number(&object["value"])?
        {
            variant.give(cell, value)?;
        }
        if says_something(&object["givenPencilMarks"]) {
            variant.add("candidates", &numbers(&object["givenPencilMarks"])?, &[cell])?;
        }
        let is_coloured = |colour: &Value| {
            says_something(colour) && *colour != 0 && !word(colour).eq_ignore_ascii_case("#ffffff")
        };
        if is_coloured(&object["c"]) || is_coloured(&object["cArray"]) {
            coloured.push(cell);
        }
    }
    if let Some(&first) = coloured.first() {
        variant.drawings.push(format!("the colours of cells from {}", cell_name(first)));
    }
    if regions != boxes {
        variant.has_boxes = false;
        add_regions(variant, &regions)?;
    }
    Ok(())
}

/// Where some cells are in no region, the others only differ within theirs.
fn add_regions(variant: &mut Variant, regions: &Grid<Option<usize>>) -> Result<(), String> {
    if regions.cells().iter().all(Option::is_some) {
        return variant.set_regions(regions);
    }
    for region in regions.cells().iter().flatten().sorted().dedup() {
        variant.add(
            "different",
            &[],
            &regions.positions().filter(|&cell| regions[cell] == Some(*region)).collect_vec(),
        )?;
    }
    Ok(())
}

fn add(variant: &mut Variant, key: &str, value: &Value, has_dots: bool) -> Result<(), String> {
    let unknown = |name: &str| format!("the rule {} is not one that Ferz knows", quoted(name));
    let known = RULES.iter().find(|known| known.0 == key);
    let each = |variant: &mut Variant, add: &dyn Fn(&mut Variant, &Value) -> Result<(), String>| {
        let objects = list(value).map_err(|reason| format!("in {key}: {reason}"))?;
        (1..).zip(objects).try_for_each(|(position, object)| {
            add(variant, object).map_err(|reason| format!("in {key} {position}: {reason}"))
        })
    };
    match (key, known) {
        ("diagonal+", _) => variant.add("diagonal", &[], &[(0, variant.size() - 1)]),
        ("diagonal-", _) => variant.add("diagonal", &[], &[(0, 0)]),
        ("nonconsecutive", _) => {
            variant.add(if has_dots { "all-white-dots" } else { "non-consecutive" }, &[], &[])
        }
        ("negative", _) => each(variant, &|variant, name| match &*word(name) {
            "ratio" => variant.add("all-black-dots", &[], &[]),
            "xv" => variant.add("all-xv", &[], &[]),
            other => Err(unknown(other)),
        }),
        ("killercage", _) => each(variant, &cage),
        ("xv", _) => each(variant, &|variant, object| match &*word(&object["value"]).to_ascii_lowercase() {
            letter @ ("x" | "v") => variant.add(letter, &[], &cells(&object["cells"])?),
            "" | "null" => Ok(()),
            other => Err(format!("found {}, expected X or V", quoted(other))),
        }),
        ("quadruple", _) => each(variant, &quadruple),
        ("clone", _) => {
            each(
                variant,
                &|variant, object| match [cells(&object["cells"])?, cells(&object["cloneCells"])?] {
                    [shape, copy] if shape.len() == copy.len() => {
                        variant.add("clone", &[], &[shape, copy].concat())
                    }
                    _ => Err("the two shapes have different numbers of cells".into()),
                },
            )
        }
        ("arrow", _) => each(variant, &arrow),
        (_, Some(&(_, keyword, Place::Everywhere))) => variant.add(keyword, &[], &[]),
        (_, Some(&(_, keyword, place))) => {
            each(variant, &|variant, object| add_placed(variant, keyword, place, object))
        }
        (_, None) => Err(unknown(key)),
    }
}

fn add_placed(variant: &mut Variant, keyword: &str, place: Place, object: &Value) -> Result<(), String> {
    let value = Vec::from_iter(number(&object["value"])?);
    if value.is_empty() && (place == Place::Outside || keyword == "little-killer") {
        return Ok(());
    }
    let places = match place {
        Place::Cell => vec![vec![text::cell(&word(&object["cell"]))?]],
        Place::Lines if object["lines"].is_null() => return Err("expected its lines".into()),
        Place::Lines => lines(object)?,
        Place::Outside => vec![outside(&word(&object["cell"]), variant.size())?],
        _ => vec![cells(&object["cells"])?],
    };
    places.iter().try_for_each(|cells| variant.add_line(keyword, &value, cells))
}

fn outside(place: &str, size: usize) -> Result<Vec<Cell>, String> {
    let is_beside = |number: usize| number == 0 || number == size + 1;
    match text::numbers_of_cell(place) {
        Some((row, column)) if (1..=size).contains(&row) && is_beside(column) => {
            Ok(line(true, row - 1, column > 0, size))
        }
        Some((row, column)) if (1..=size).contains(&column) && is_beside(row) => {
            Ok(line(false, column - 1, row > 0, size))
        }
        _ => Err(format!("found {}, expected a place beside a row or a column", quoted(place))),
    }
}

fn cage(variant: &mut Variant, object: &Value) -> Result<(), String> {
    let cells = cells(&object["cells"])?;
    let total = number(&object["value"]);
    variant.add_cage(total.clone().unwrap_or(None).filter(|&total| total > 0), &cells)?;
    if total.is_err() {
        variant.drawings.push(format!(
            "{} in the cage at {}",
            quoted(&word(&object["value"])),
            cell_name(cells[0])
        ));
    }
    Ok(())
}

fn quadruple(variant: &mut Variant, object: &Value) -> Result<(), String> {
    let (four, values) =
        (cells(&object["cells"])?.into_iter().sorted().collect_vec(), numbers(&object["values"])?);
    match four[..] {
        _ if values.is_empty() => Ok(()),
        [(row, column), ..] if four[1..] == [(row, column + 1), (row + 1, column), (row + 1, column + 1)] => {
            variant.add("quad", &values, &four[..1])
        }
        _ => Err("expected the four cells around a corner".into()),
    }
}

fn arrow(variant: &mut Variant, object: &Value) -> Result<(), String> {
    let (bulb, lines) = (cells(&object["cells"])?, lines(object)?);
    let shafts = lines.iter().filter(|line| line.len() > 1).collect_vec();
    if let ([], Some(&first)) = (&shafts[..], bulb.first()) {
        variant.drawings.push(format!("the bulb with no arrow at {}", cell_name(first)));
    }
    for line in shafts {
        if !bulb.contains(&line[0]) {
            return Err(format!("the line from {} does not start in the bulb", cell_name(line[0])));
        }
        variant.add("arrow", &[bulb.len()], &[&bulb, &line[1..]].concat())?;
    }
    Ok(())
}

/// Notes the drawings that do not merely show a rule. `shapes` has the cells of each rule.
fn note_drawings(
    variant: &mut Variant,
    key: &str,
    value: &Value,
    shapes: &BTreeSet<BTreeSet<Cell>>,
) -> Result<(), String> {
    for object in list(value)?.iter().filter(|object| !says_something(&object["fromConstraint"])) {
        let places =
            if key == "line" { list(&object["lines"])? } else { std::slice::from_ref(&object["cells"]) };
        for place in places {
            let is_shown =
                key == "line" && cells(place).is_ok_and(|cells| shapes.contains(&BTreeSet::from_iter(cells)));
            let first = list(place)?.first().map(|first| text::numbers_of_cell(&word(first)));
            match first.filter(|_| !is_shown) {
                Some(Some((row, column))) => variant.drawings.push(format!("the {key} at r{row}c{column}")),
                Some(None) => variant.drawings.push(format!("a {key}")),
                None => {}
            }
        }
    }
    Ok(())
}
