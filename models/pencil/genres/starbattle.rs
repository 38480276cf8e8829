//! Star Battle.

use std::collections::BTreeMap;
use std::fmt;

use ferz::picture::{Mark, Picture};
use ferz::{Cell, Model, sum};

use super::super::{Answer, Dice, Frame, Genre, Notation, Packing, Pattern, Puzzle, Setter};

/// Star Battle.
#[derive(Clone, Copy, Debug)]
pub struct StarBattle;

fn regions(puzzle: &Puzzle<Region>) -> BTreeMap<Region, Vec<Cell>> {
    let mut regions = BTreeMap::<_, Vec<_>>::new();
    puzzle.cells.entries().for_each(|(cell, &region)| regions.entry(region).or_default().push(cell));
    regions
}

impl Genre for StarBattle {
    type Clue = Region;
    const NAME: &'static str = "starbattle";
    const ABOUT: &'static str =
        "Put the same number of stars in every row, column and region, so that none touch";
    const FRAME: Frame = Frame::Counted("stars");
    const PACKING: Packing = Packing::Regions;
    const REMARKS: &'static [(&'static str, &'static str)] =
        &[("stars do not touch", "a star here would touch another")];

    fn rules(puzzle: &Puzzle<Region>, model: &mut Model) -> Answer {
        let stars = model.bool_grid("star", puzzle.height(), puzzle.width());
        let count = puzzle.count.unwrap_or(1);
        let quota = if count == 1 { "one star".into() } else { format!("{count} stars") };
        for ((row, column), number) in stars.rows().zip(stars.columns()).zip(1..) {
            model.require(sum(row).eq(count).named(format!("row {number} has {quota}")));
            model.require(sum(column).eq(count).named(format!("column {number} has {quota}")));
        }
        for cells in regions(puzzle).into_values() {
            let name = format!("the region of {} has {quota}", ferz::cell_name(cells[0]));
            model.require(sum(stars.select(cells)).eq(count).named(name));
        }
        for (_, block) in stars.windows(2, 2) {
            model.require(sum(block).le(1).named("stars do not touch"));
        }
        Answer::marked(&stars, Mark::Star, "x", ["has no star", "has a star"])
    }

    fn check(puzzle: &Puzzle<Region>) -> Result<(), String> {
        let (regions, size) = (regions(puzzle), puzzle.width());
        match regions.iter().min_by_key(|region| region.1.len()) {
            _ if puzzle.count.is_some_and(|count| count > size) => {
                Err(format!("a row of {size} cells cannot hold so many stars"))
            }
            Some((region, cells)) if regions.len() != size => Err(format!(
                "there are {} regions, and a grid of {size} needs {size}; the smallest is {region}, at {}",
                regions.len(),
                ferz::cell_name(cells[0])
            )),
            _ => Ok(()),
        }
    }

    fn draw(puzzle: &Puzzle<Region>, picture: &mut Picture) {
        picture.regions(&puzzle.cells.map(|region| region.0));
    }
}

impl Setter for StarBattle {
    const REACH: usize = 1;

    /// Regions grow from a cell in each row and column. Uneven ones leave fewer solutions, but for many stars none may be small.
    fn sketch(puzzle: &mut Puzzle<Region>, _: Pattern, dice: &mut Dice) {
        let mut fringe = Vec::from_iter(dice.shuffled(0..puzzle.width()).into_iter().enumerate().zip(1..));
        let mut sizes = vec![0; 1 + puzzle.width()];
        fringe.iter().for_each(|&(cell, region)| puzzle.cells[cell] = Region(region));
        while !fringe.is_empty() {
            let places = (1..puzzle.count.unwrap_or(1).max(2)).map(|_| dice.below(fringe.len()));
            let place = places.min_by_key(|&place| sizes[fringe[place].1 as usize]).unwrap_or(0);
            let (cell, region) = fringe.swap_remove(place);
            let unclaimed = puzzle.cells.beside(cell).filter(|&next| puzzle.cells[next] == Region(0));
            for next in Vec::from_iter(unclaimed) {
                puzzle.cells[next] = Region(region);
                sizes[region as usize] += 1;
                fringe.push((next, region));
            }
        }
    }

    /// A cell goes over to the region beside it, unless that cuts its own apart.
    fn vary(sketch: &mut Puzzle<Region>, cells: &[Cell], dice: &mut Dice) {
        for &cell in cells {
            let mut trial = sketch.cells.clone();
            let mut others = trial.neighbours(cell.0, cell.1);
            others.retain(|&other| other != trial[cell]);
            trial[cell] = dice.pick(&others).unwrap_or(trial[cell]);
            if trial.groups(|a, b| trial[a] == trial[b]).cells().iter().max() == Some(&(trial.width() - 1))
                && (cell == cells[0] || dice.chance(40))
            {
                sketch.cells = trial;
            }
        }
    }
}

/// The region of a cell of a [`StarBattle`]: a number, or a letter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region(u32);

/// The letters are the regions from here up.
const LETTERS: u32 = 1 << 16;

impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.checked_sub(LETTERS).and_then(char::from_u32) {
            Some(letter) => letter.fmt(formatter),
            None => self.0.fmt(formatter),
        }
    }
}

impl Notation for Region {
    fn read(word: &str) -> Option<Self> {
        match word.parse() {
            Ok(letter @ 'a'..='z') => Some(Self(LETTERS + u32::from(letter))),
            _ => word.parse::<u16>().ok().map(|number| Self(number.into())),
        }
    }

    fn expected() -> String {
        "its region's number or letter".into()
    }

    fn marks(&self) -> Vec<Mark> {
        Vec::new()
    }
}
