//! Kurodoko, a genre that Ferz does not bundle, as a whole program. `docs/new-genre.md` goes through it.

use ferz::models::pencil::{Answer, Arguments, Dice, Entry, Genre, Number, Puzzle, Setter};
use ferz::picture::{Mark, Picture};
use ferz::{Direction, Grid, Model, any, cell_name, run_length, sum};

/// The genre.
pub struct Kurodoko;

impl Genre for Kurodoko {
    type Clue = Number;
    const NAME: &'static str = "kurodoko";
    const ABOUT: &'static str = "Shade cells so that each number counts the cells that it sees";

    fn rules(puzzle: &Puzzle<Number>, model: &mut Model) -> Answer {
        let shaded = model.bool_grid("shaded", puzzle.height(), puzzle.width());
        let clear = shaded.map(|&shaded| !shaded);
        for (a, b) in clear.adjacent_pairs() {
            model.require(any([clear[a], clear[b]]).named("shaded cells share no side"));
        }
        model.require(clear.connected().named("the clear cells are connected"));
        for (cell, clue) in puzzle.clues() {
            model.require(clear[cell]);
            if let Some(number) = clue.get() {
                let seen = Direction::ALL.map(|way| run_length(clear.select(clear.sight(cell, way))));
                let name = format!("the {number} in {} counts the cells that it sees", cell_name(cell));
                model.require((sum(seen) + 1).eq(number).named(name));
            }
        }
        Answer::shaded(&shaded)
    }

    fn draw(puzzle: &Puzzle<Number>, picture: &mut Picture) {
        for (cell, _) in puzzle.clues() {
            picture.mark(cell, Mark::Tint(4));
        }
    }
}

impl Setter for Kurodoko {
    fn reveal(sketch: &mut Puzzle<Number>, answer: &Grid<Entry>, _: &mut Dice) {
        for cell in answer.positions().filter(|&cell| !answer[cell].is_marked) {
            let seen = |way| answer.sight(cell, way).take_while(|&next| !answer[next].is_marked).count();
            sketch.cells[cell] = Number::Is(1 + Direction::ALL.into_iter().map(seen).sum::<usize>());
        }
    }

    fn weaken(_: &Number) -> Option<Number> {
        Some(Number::Blank)
    }
}

fn main() -> std::process::ExitCode {
    ferz::cli::run_command::<Arguments<Kurodoko>>()
}
