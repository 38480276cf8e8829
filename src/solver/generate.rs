//! New puzzles, to order.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Difficulty, Solver, equality};
use crate::domain::IntVar;
use crate::error::{Error, ErrorKind};
use crate::model::{Cell, Variable};
use crate::run::{Decision, Meter, Outcome, Question, Stop, named_enum};

/// A difficulty is taken to be out of reach after this many puzzles that lack it.
const MAX_ATTEMPTS: u64 = 2000;

/// Variables, each with its value.
type Clues = Vec<(IntVar, i64)>;

named_enum! {
    /// The pattern in which a puzzle's clues stand.
    pub enum ClueSymmetry {
        /// Anywhere
        #[default]
        None = "none",
        /// The same upside down
        HalfTurn = "half-turn",
        /// The same on every side, on a square grid
        QuarterTurn = "quarter-turn",
        /// The same from the left and from the right
        Mirror = "mirror",
    }
}

impl ClueSymmetry {
    /// It is an error if a grid of this height and width cannot have it.
    pub fn check(self, (height, width): (usize, usize)) -> Result<(), Error> {
        if self == Self::QuarterTurn && height != width {
            let reason = format!("a quarter turn takes a square grid, and this one is {height} by {width}");
            return Err(Error::new(ErrorKind::Unsupported, reason));
        }
        Ok(())
    }

    /// A cell and its images, in reading order. Either all of them have a clue, or none has.
    pub fn orbit(self, cell: Cell, (height, width): (usize, usize)) -> Vec<Cell> {
        let image = |&(row, column): &Cell| {
            let image = match self {
                Self::None => cell,
                Self::HalfTurn => (height - 1 - row, width - 1 - column),
                Self::QuarterTurn => (column, height - 1 - row),
                Self::Mirror => (row, width - 1 - column),
            };
            (image != cell).then_some(image)
        };
        std::iter::successors(Some(cell), image).sorted().collect()
    }
}

/// What a new puzzle should be like. By default anything will do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wanted {
    /// Its [grade](Solver::grade).
    pub difficulty: Option<Difficulty>,
    /// Where its clues stand.
    pub symmetry: ClueSymmetry,
}

impl Wanted {
    /// How a search for a puzzle ends that has found none of the difficulty.
    pub const OUT_OF_REACH: Stop = Stop::Refused("many attempts have given no puzzle of that difficulty");

    /// A puzzle of this difficulty, if one is given, and with this symmetry.
    pub fn new(difficulty: impl Into<Option<Difficulty>>, symmetry: ClueSymmetry) -> Self {
        Self { difficulty: difficulty.into(), symmetry }
    }

    /// For a generator of your own, whose puzzle has `spare` clues that can go one after another: how many of them to drop
    /// for the difficulty, if any number will do. `without` gives the puzzle that lacks so many.
    pub fn clues_to_drop(
        self,
        spare: usize,
        mut without: impl FnMut(usize) -> Result<Solver, Stop>,
    ) -> Result<Option<usize>, Stop> {
        let Some(wanted) = self.difficulty else { return Ok(Some(spare)) };
        // Fewer clues make a puzzle harder, so this is a bisection, which begins with the fewest.
        let (mut range, mut dropped, mut found) = (0..spare + 1, spare, None);
        while !range.is_empty() {
            let order = without(dropped)?.compare_difficulty(wanted)?;
            found = if order == Ordering::Equal { Some(dropped) } else { found };
            range = if order == Ordering::Greater { range.start..dropped } else { dropped + 1..range.end };
            dropped = range.start.midpoint(range.end);
        }
        Ok(found)
    }
}

impl Solver {
    /// A new puzzle: clues for some of `cells`, in their order, that leave one value for every cell and of which none
    /// is redundant. Equal seeds give equal puzzles. The value is `None` if there is no solution, or after a stop.
    ///
    /// ```
    /// use ferz::models::queens::Queens;
    ///
    /// let queens = Queens::new(8);
    /// let solver = queens.model.solver()?;
    /// let clues = solver.generate(&queens.rows, 7)?.value.unwrap();
    /// assert_eq!(solver.given(&clues)?.count().value, 1);
    /// assert!(solver.redundant_clues(clues)?.value.is_empty());
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn generate(
        &self,
        cells: impl IntoIterator<Item = impl Variable>,
        seed: u64,
    ) -> Result<Outcome<Option<Clues>>, Error> {
        self.generate_with(cells, seed, Wanted::default())
    }

    /// The same, to order. The puzzle may keep redundant clues for the sake of its difficulty or its symmetry.
    ///
    /// For a symmetry, `cells` are a grid row by row: one that the model has declared, or else a square if their number
    /// allows, or else a single row. If the difficulty is not reached, the stop is [`Wanted::OUT_OF_REACH`].
    pub fn generate_with(
        &self,
        cells: impl IntoIterator<Item = impl Variable>,
        seed: u64,
        wanted: Wanted,
    ) -> Result<Outcome<Option<Clues>>, Error> {
        let cells: Vec<IntVar> = cells.into_iter().map(|cell| cell.as_int()).collect();
        cells.iter().try_for_each(|&cell| equality(self.model(), (cell, 0)).map(drop))?;
        let orbits = self.orbits(&cells, wanted.symmetry)?;
        Ok(self.inquire(None, |puzzle, meter| {
            for seed in (0..MAX_ATTEMPTS).map(|attempt| seed ^ attempt.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
                let Some(solution) =
                    self.with_run(|run| run.seed = seed).find(Question::Random, &[], meter)?
                else {
                    return Ok(());
                };
                let value = |cell: IntVar| solution[cell.index()] + cell.offset;
                let clue = |&position: &usize| Decision::equal(cells[position], value(cells[position]));
                let mut orbits = orbits.clone();
                fastrand::Rng::with_seed(!seed).shuffle(&mut orbits);
                let spare = self.move_spare_last(&mut orbits, clue, meter)?;
                let kept = |dropped: usize| orbits[..orbits.len() - dropped].iter().flatten();
                let without = |dropped| Ok(self.after(&meter.stats(0)).with_givens(kept(dropped).map(clue)));
                if let Some(dropped) = wanted.clues_to_drop(spare, without)? {
                    *puzzle = Some(
                        kept(dropped)
                            .sorted()
                            .map(|&position| (cells[position], value(cells[position])))
                            .collect(),
                    );
                    return Ok(());
                }
            }
            Err(Wanted::OUT_OF_REACH)
        }))
    }

    /// The sets of positions among `cells` whose clues stay or go together.
    fn orbits(&self, cells: &[IntVar], symmetry: ClueSymmetry) -> Result<Vec<Vec<usize>>, Error> {
        let (count, side) = (cells.len(), cells.len().isqrt());
        let declared = cells.first().and_then(|first| self.model().variables.columns(first.index(), count));
        let width = declared.unwrap_or(if side * side == count { side } else { count }).max(1);
        symmetry.check((count / width, width))?;
        let orbit = |position: usize| {
            let orbit = symmetry.orbit((position / width, position % width), (count / width, width));
            Some(Vec::from_iter(orbit.into_iter().map(|(row, column)| row * width + column)))
                .filter(|orbit| orbit[0] == position)
        };
        Ok((0..count).filter_map(orbit).collect())
    }

    /// Finds orbits whose clues the rest imply, from the last one back. It leaves them at the end, with the first that was
    /// found last, and tells how many they are.
    fn move_spare_last(
        &self,
        orbits: &mut [Vec<usize>],
        clue: impl Fn(&usize) -> Decision,
        meter: &mut Meter,
    ) -> Result<usize, Stop> {
        let mut kept = orbits.len();
        'orbits: for position in (0..orbits.len()).rev() {
            let others = orbits[..position].iter().chain(&orbits[position + 1..kept]);
            let mut clues = Vec::from_iter(others.flatten().map(&clue));
            for own in &orbits[position] {
                clues.push(clue(own));
                let last = clues.len() - 1;
                if !self.is_implied(&mut clues, last, meter)? {
                    continue 'orbits;
                }
            }
            kept -= 1;
            orbits.swap(position, kept);
        }
        Ok(orbits.len() - kept)
    }
}
