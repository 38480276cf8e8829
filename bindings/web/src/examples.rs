//! The examples that the playground offers.

use serde_json::{Value, json};

/// An example's name in an address, its name for people, its kind and its text.
type Example = (&'static str, &'static str, &'static str, &'static str);

macro_rules! exercise {
    ($id:literal, $name:literal) => {
        ($id, $name, "csp", include_str!(concat!("../../../examples/csp/", $id, ".csp")))
    };
}

macro_rules! from_file {
    ($kind:literal, $name:literal) => {
        ($kind, $name, $kind, include_str!(concat!("../puzzles/", $kind, ".txt")))
    };
}

const EXERCISES: &[Example] = &[
    (
        "own",
        "Type your own",
        "csp",
        "# Variables with their values, and then a rule on each line.\nA, B, C in 1..4\nA < B\nB < C\n",
    ),
    exercise!("australia", "Colouring Australia"),
    exercise!("carries", "TWO + TWO = FOUR, with carries"),
    exercise!("schedule", "Scheduling a dinner"),
    exercise!("crossword", "A small crossword"),
];

const CLASSICS: &[Example] = &[
    ("queens", "Queens", "queens", "6"),
    from_file!("sudoku", "Sudoku"),
    from_file!("sudoku-variant", "Killer Sudoku and others"),
    ("zebra", "The zebra puzzle", "zebra", ""),
    ("colour", "Graph colouring", "colour", include_str!("../../../examples/australia.edges")),
    ("cryptarithm", "Cryptarithm", "cryptarithm", "SEND + MORE = MONEY"),
    from_file!("nonogram", "Nonogram"),
    ("golomb", "Golomb ruler", "golomb", "5"),
    ("langford", "Langford pairing", "langford", "4"),
    ("magic-square", "Magic square", "magic-square", "3"),
    ("knights-tour", "Knight's tour", "knights-tour", "5"),
    from_file!("tiling", "Pentominoes"),
];

const PENCIL: &[Example] = &[
    from_file!("address", "Paste a puzz.link address"),
    from_file!("akari", "Akari"),
    from_file!("fillomino", "Fillomino"),
    from_file!("hitori", "Hitori"),
    from_file!("kakuro", "Kakuro"),
    from_file!("masyu", "Masyu"),
    from_file!("nurikabe", "Nurikabe"),
    from_file!("shikaku", "Shikaku"),
    from_file!("skyscrapers", "Skyscrapers"),
    from_file!("slitherlink", "Slitherlink"),
    from_file!("starbattle", "Star Battle"),
    from_file!("yajilin", "Yajilin"),
];

/// A list of the type `Example` in `page/editor.js`.
pub fn describe() -> Value {
    let groups = [("Typed problems", EXERCISES), ("Classic puzzles", CLASSICS), ("Pencil puzzles", PENCIL)];
    let examples =
        groups.into_iter().flat_map(|(group, examples)| examples.iter().map(move |example| (group, example)));
    examples.map(|(group, (id, name, kind, text))| json!({ "group": group, "id": id, "name": name, "kind": kind, "text": text })).collect()
}
