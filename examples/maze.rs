//! A fair random maze: of all those with exactly one way between any two cells, each is as likely to be drawn.
//!
//! `cargo run --release --example maze -- --sample 1 --seed 7` draws one, and `--count` tells how many there are.

use ferz::cli::{Problem, run};
use ferz::picture::{Picture, Ruling, Stroke};
use ferz::{Links, Model, connected_by, sum};

const SIDE: usize = 7;

/// The rules for a maze of `side` by `side` cells, and its passages.
pub fn maze(side: usize) -> (Model, Links) {
    let mut model = Model::new();
    let passages = model.links("passage", side, side);
    let doors = passages.steps().map(|(a, b, open)| (a.0 * side + a.1, b.0 * side + b.1, open));
    model.require(connected_by(vec![true; side * side], doors).named("every cell can be reached"));
    model.require(sum(passages.steps().map(|step| step.2)).eq(side * side - 1).named("no passage is spare"));
    (model, passages)
}

fn main() -> std::process::ExitCode {
    let (model, passages) = maze(SIDE);
    run(Problem::new(model).picture(move || {
        let mut picture = Picture::board(SIDE, SIDE, Ruling::Lines);
        for (a, b, open) in passages.steps() {
            let end = if a.0 == b.0 { (b.0 + 1, b.1) } else { (b.0, b.1 + 1) };
            picture.line(b, end, Stroke::Border).when(!open);
        }
        picture
    }))
}
