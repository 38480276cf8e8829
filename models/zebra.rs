//! The zebra puzzle: from clues about five houses in a row, who drinks water and who owns the zebra?

use ferz::picture::{Mark, Picture, Ruling};
use ferz::{IntVar, Model, Solution, abs, all_different};

/// Each kind of thing, with the five of that kind that the houses share out.
pub const KINDS: [(&str, [&str; 5]); 5] = [
    ("colour", ["red", "green", "ivory", "yellow", "blue"]),
    ("resident", ["Englishman", "Spaniard", "Ukrainian", "Norwegian", "Japanese"]),
    ("drink", ["coffee", "tea", "milk", "orange juice", "water"]),
    ("smoke", ["Old Gold", "Kools", "Chesterfield", "Lucky Strike", "Parliament"]),
    ("pet", ["dog", "snails", "fox", "horse", "zebra"]),
];

/// The zebra puzzle's model. Houses count from 1, from the left.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Zebra {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// The house of each thing in [`KINDS`].
    pub houses: [[IntVar; 5]; 5],
}

impl Zebra {
    /// The rules and the clues.
    pub fn new() -> Self {
        let mut model = Model::new();
        let houses = KINDS.map(|(_, things)| things.map(|thing| model.int_var(thing, 1..=5)));
        for ((kind, _), houses) in KINDS.iter().zip(&houses) {
            model.require(all_different(houses).named(format!("each house has its own {kind}")));
        }
        let [
            [red, green, ivory, yellow, blue],
            [englishman, spaniard, ukrainian, norwegian, japanese],
            [coffee, tea, milk, orange_juice, _],
            [old_gold, kools, chesterfield, lucky_strike, parliament],
            [dog, snails, fox, horse, _],
        ] = houses;
        model.phrase(houses.as_flattened(), |thing, house| {
            let (kind, things) = KINDS[thing / 5];
            Some(format!("the {kind} of house {house} is {}", things[thing % 5]))
        });
        let beside = |one: IntVar, other: IntVar| abs(one - other).eq(1);
        model.require(englishman.eq(red).named("the red house is the Englishman's"));
        model.require(spaniard.eq(dog).named("the dog is the Spaniard's"));
        model.require(coffee.eq(green).named("the green house has coffee"));
        model.require(ukrainian.eq(tea).named("the Ukrainian has tea"));
        model.require(green.eq(ivory + 1).named("green comes straight after ivory"));
        model.require(old_gold.eq(snails).named("Old Gold goes with the snails"));
        model.require(kools.eq(yellow).named("the yellow house has Kools"));
        model.require(milk.eq(3).named("the middle house has milk"));
        model.require(norwegian.eq(1).named("the first house is the Norwegian's"));
        model.require(beside(chesterfield, fox).named("Chesterfield is beside the fox"));
        model.require(beside(kools, horse).named("Kools is beside the horse"));
        model.require(lucky_strike.eq(orange_juice).named("Lucky Strike goes with orange juice"));
        model.require(japanese.eq(parliament).named("the Japanese has Parliament"));
        model.require(beside(norwegian, blue).named("the Norwegian is beside the blue house"));
        Self { model, houses }
    }

    /// A solution as each house's things, in the order of [`KINDS`].
    pub fn street(&self, solution: &Solution) -> [[&'static str; 5]; 5] {
        let mut street = [[""; 5]; 5];
        for (kind, houses) in self.houses.iter().enumerate() {
            for (house, thing) in solution.values(houses).into_iter().zip(KINDS[kind].1) {
                street[house as usize - 1][kind] = thing;
            }
        }
        street
    }

    /// A table with a column for each house.
    pub fn picture(&self) -> Picture {
        let mut picture = Picture::board(5, 5, Ruling::Lines);
        for (((kind, things), houses), row) in KINDS.into_iter().zip(&self.houses).zip(0..) {
            picture.mark((-1, row), Mark::Clue(format!("house {}", row + 1)));
            picture.mark((row, -1), Mark::Clue(kind.into()));
            for (thing, house) in things.into_iter().zip(houses) {
                picture.mark((row, house - 1), Mark::Word(thing.into()));
            }
        }
        let zebra = self.clone();
        picture.caption(move |solution| {
            let street = zebra.street(solution);
            let owner =
                |thing| street.iter().find(|house| house.contains(&thing)).map_or("", |house| house[1]);
            format!("The {} owns the zebra, and the {} drinks water.", owner("zebra"), owner("water"))
        });
        picture
    }
}

impl Default for Zebra {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "cli")]
pub(super) mod command {
    use std::collections::BTreeMap;

    use ferz::cli::{Command, Failure, Problem, Runner, clap};

    use super::{KINDS, Zebra};

    /// Work out from clues about five houses who drinks water and who owns the zebra
    #[derive(clap::Args)]
    #[command(after_help = "Examples:
  ferz zebra            the five houses
  ferz zebra --count    check that the clues allow one answer")]
    pub struct Arguments {}

    fn text(street: [[&str; 5]; 5]) -> String {
        let row = |house: &str, things: [&str; 5]| {
            format!("{house:7}{}", things.map(|thing| format!("{thing:14}")).concat().trim_end())
        };
        let houses = street.into_iter().zip(1..).map(|(things, house)| row(&house.to_string(), things));
        [row("house", KINDS.map(|kind| kind.0))].into_iter().chain(houses).collect::<Vec<_>>().join("\n")
    }

    impl Command for Arguments {
        fn run(self, runner: &Runner) -> Result<(), Failure> {
            let for_text = Zebra::new();
            let [for_json, for_picture] = [(); 2].map(|()| for_text.clone());
            let labelled = |things| BTreeMap::from_iter(KINDS.map(|kind| kind.0).into_iter().zip(things));
            let problem = Problem::new(for_text.model.clone())
                .picture(move || for_picture.picture())
                .text(move |solution| text(for_text.street(solution)))
                .json(move |solution| for_json.street(solution).map(labelled));
            runner.solve(problem)
        }
    }
}
