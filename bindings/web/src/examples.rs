//! The examples that the playground offers.

use ferz::ValueOrder;
use ferz::models::catalogue::KINDS;
use serde_json::{Value, json};

use crate::reading::ANY;

/// Each one's name in an address, its name for people and its text.
const EXERCISES: [(&str, &str, &str); 4] = [
    ("australia", "Colouring Australia", include_str!("../../../examples/csp/australia.csp")),
    ("carries", "TWO + TWO = FOUR, with carries", include_str!("../../../examples/csp/carries.csp")),
    ("schedule", "Scheduling a dinner", include_str!("../../../examples/csp/schedule.csp")),
    ("crossword", "A small crossword", include_str!("../../../examples/csp/crossword.csp")),
];

fn example(group: &str, id: &str, name: &str, kind: &str, text: &str) -> Value {
    // A tiling gets nowhere by leaving every piece off first.
    let value = if kind == "tiling" { ValueOrder::Max } else { ValueOrder::Min };
    json!({ "group": group, "id": id, "name": name, "kind": kind, "text": text, "value": value.to_string() })
}

/// A list of the type `Example` in `page/editor.js`.
pub fn describe() -> Value {
    let mut typed =
        Vec::from(EXERCISES.map(|(id, name, text)| example("Typed problems", id, name, "csp", text)));
    let mut classics = Vec::new();
    let address = include_str!("../../../examples/puzzles/address.txt");
    let any = vec![example("Your own", "address", "Paste any puzzle", ANY, address)];
    let mut genres = Vec::new();
    for kind in KINDS {
        let listed = |group| example(group, kind.name, kind.title, kind.name, kind.example);
        match kind.name {
            "csp" => typed.insert(0, example("Typed problems", "own", "Type your own", "csp", kind.example)),
            _ if kind.is_genre() => genres.push(listed("Pencil puzzles")),
            _ => classics.push(listed("Classic puzzles")),
        }
    }
    [any, typed, classics, genres].concat().into()
}
