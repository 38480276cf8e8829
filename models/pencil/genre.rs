//! What a genre states, and the model that this makes of a puzzle.

use ferz::Model;
use ferz::picture::Picture;

use super::{Answer, Frame, Notation, Packing, Puzzle, remarks};

/// A kind of pencil puzzle.
pub trait Genre: 'static {
    /// What a cell of a puzzle holds.
    type Clue: Notation;

    /// Its command's name.
    const NAME: &'static str;
    /// Its rules in one line, for `--help`.
    const ABOUT: &'static str;
    /// What a puzzle has besides its cells.
    const FRAME: Frame = Frame::Plain;
    /// What else a puzz.link address may call it.
    const ALIASES: &'static [&'static str] = &[];
    /// How such an address packs the clues.
    const PACKING: Packing = Packing::Numbers;
    /// Names of rules, each with what a hint should say instead when that rule alone forces a step.
    const REMARKS: &'static [(&'static str, &'static str)] = &[];

    /// Adds the unknowns and the rules of a puzzle to a model. Hints quote the rules by their names.
    fn rules(puzzle: &Puzzle<Self::Clue>, model: &mut Model) -> Answer;

    /// Says what is wrong with a puzzle whose clues are each well formed, if anything.
    fn check(_puzzle: &Puzzle<Self::Clue>) -> Result<(), String> {
        Ok(())
    }

    /// Adds to the picture what neither the clues' own marks nor the answer show.
    fn draw(_puzzle: &Puzzle<Self::Clue>, _picture: &mut Picture) {}
}

/// The model of one puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pencil {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// What a solver fills in.
    pub answer: Answer,
}

impl Pencil {
    /// The rules of a genre for a puzzle.
    pub fn new<G: Genre>(puzzle: &Puzzle<G::Clue>) -> Self {
        let mut model = Model::new();
        let answer = G::rules(puzzle, &mut model);
        answer.phrase(&mut model);
        remarks::on_rules(&mut model, G::REMARKS);
        Self { model, answer }
    }

    /// The rules of a puzzle, in sentences.
    pub(in super::super) fn rules_in_words<G: Genre>(puzzle: &Puzzle<G::Clue>) -> String {
        match (G::FRAME, puzzle.count) {
            (Frame::Counted(counted), Some(count)) => {
                format!("{}. The number of {counted} is {count}.", G::ABOUT)
            }
            _ => format!("{}.", G::ABOUT),
        }
    }

    /// The picture of a puzzle and its answer.
    pub fn picture<G: Genre>(puzzle: &Puzzle<G::Clue>, answer: &Answer) -> Picture {
        let mut picture = Picture::board(puzzle.height(), puzzle.width(), answer.ruling());
        puzzle.draw(&mut picture);
        G::draw(puzzle, &mut picture);
        answer.draw(&mut picture);
        picture.count_from(1);
        picture
    }
}
