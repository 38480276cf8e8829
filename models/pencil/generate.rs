//! Makes puzzles with one solution, from a genre's own rules.
//!
//! A *sketch* is a puzzle whose clues tell little or nothing. Any solution of it is an answer, from which the clues
//! are revealed. At first that answer is given away in every cell. Cell by cell it is taken back, and whenever a rival
//! solution appears, the sketch and the answer are drawn afresh near where the two differ, until none is left. Last,
//! each clue that the others imply is weakened, and if the puzzle is then too hard, the latest of those come back.

use ferz::{Cancel, Cell, ClueSymmetry, Constraint, Grid, Options, Solver, Stop, Wanted};

use super::pattern::Pattern;
use super::{Answer, Dice, Entry, Genre, Notation, Pencil, Puzzle};

/// More rivals than this are not told apart.
const MAX_RIVALS: usize = 12;
/// A draft is given up after this many changes in a row that leave rivals.
const MAX_CHANGES: usize = 300;
/// Generation is given up after this many sketches, or this many that had a solution.
const MAX_SKETCHES: usize = 5000;
const MAX_DRAFTS: usize = 100;
/// A difficulty is taken to be out of reach after this many puzzles that lack it.
const MAX_PUZZLES: usize = 300;
/// A search that takes more nodes than this, and this many more for each cell, is of a draft that is not worth having.
const BUDGET: u64 = 5000;
const BUDGET_PER_CELL: u64 = 100;

/// What a genre needs for [`generate`]. Most have [`reveal`](Self::reveal), and one or two of the others.
pub trait Setter: Genre {
    /// How many steps from a doubtful cell the answer is drawn afresh, at most.
    const REACH: usize = 3;

    /// Fills a blank puzzle with a sketch whose clues stand in the `pattern`. By default every cell is [varied](Self::vary).
    fn sketch(puzzle: &mut Puzzle<Self::Clue>, pattern: Pattern, dice: &mut Dice) {
        pattern.vary::<Self>(puzzle, &dice.shuffled(puzzle.cells.positions()), dice);
    }

    /// Draws some cells of a sketch afresh. The first is the most in doubt. A sketch with no solution is passed over.
    fn vary(_sketch: &mut Puzzle<Self::Clue>, _cells: &[Cell], _dice: &mut Dice) {}

    /// A value to try for one of an answer's variables, if any, on a grid with this many columns.
    fn wish(_width: usize, dice: &mut Dice) -> Option<usize> {
        Some(dice.below(2))
    }

    /// Makes a sketch into a puzzle with all the clues that `answer` bears out. For each version of one sketch the
    /// `dice` throw the same.
    fn reveal(_sketch: &mut Puzzle<Self::Clue>, _answer: &Grid<Entry>, _dice: &mut Dice) {}

    /// What is left of a clue that is not needed, if the genre lets it go.
    fn weaken(_clue: &Self::Clue) -> Option<Self::Clue> {
        None
    }
}

/// The most rows, or columns, of a new puzzle.
const MAX_GENERATED_SIDE: usize = 30;

/// An empty puzzle to generate from. Its count, if the genre has one, is by default one for every five rows.
pub(in super::super) fn blank<G: Setter>(
    (height, width): (usize, usize),
    count: Option<usize>,
    wanted: Wanted,
) -> Result<Puzzle<G::Clue>, String> {
    if height.max(width) > MAX_GENERATED_SIDE {
        return Err(format!("a new puzzle has at most {MAX_GENERATED_SIDE} rows and columns"));
    }
    G::FRAME.check((height, width))?;
    wanted.symmetry.check((height, width)).map_err(|error| error.to_string())?;
    let mut blank = Puzzle::blank(G::FRAME, (height, width));
    if let super::Frame::Counted(_) = G::FRAME {
        blank.count = count.or(Some((height / 5).max(1)));
    }
    Ok(blank)
}

pub(in super::super) fn none_found<G: Setter>((height, width): (usize, usize), wanted: Wanted) -> String {
    let grade = wanted.difficulty.map_or(String::new(), |difficulty| format!("{difficulty} "));
    let symmetry = if wanted.symmetry == ClueSymmetry::None { "" } else { " and that symmetry" };
    format!(
        "no {grade}{} puzzle of {height} by {width} with one solution{symmetry} was found; try another size",
        G::NAME
    )
}

/// A new puzzle with one solution, of the size and with the count of the `blank` one. No clue of it can be weakened,
/// but for the sake of what is `wanted`. Equal seeds give equal puzzles. If many attempts find none, as when the grid is too
/// small for the rules, the error is [`Stop::GaveUp`], or for a difficulty [`Wanted::OUT_OF_REACH`].
///
/// ```
/// use ferz::models::pencil::{Genre, Pencil, Puzzle, generate, genres::Akari};
///
/// let puzzle = generate::<Akari>(&Puzzle::blank(Akari::FRAME, (5, 6)), 7, Default::default(), &ferz::Cancel::new())?;
/// assert_eq!(Pencil::new::<Akari>(&puzzle).model.solver()?.count().value, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn generate<G: Setter>(
    blank: &Puzzle<G::Clue>,
    seed: u64,
    wanted: Wanted,
    cancel: &Cancel,
) -> Result<Puzzle<G::Clue>, Stop> {
    let options = Options::new().threads(1).cancel(cancel);
    let budget = BUDGET + BUDGET_PER_CELL * blank.cells.cells().len() as u64;
    wanted
        .symmetry
        .check((blank.height(), blank.width()))
        .map_err(|_| Stop::Refused("a quarter turn takes a square grid"))?;
    let pattern = Pattern::new::<G>(wanted.symmetry, blank);
    let mut workshop =
        Workshop { brief: options.clone().node_limit(budget), options, pattern, dice: Dice::new(seed) };
    for _ in 0..MAX_PUZZLES {
        let draft = workshop.settled::<G>(blank, cancel)?;
        let mut versions = workshop.weaken::<G>(draft.puzzle::<G>(pattern), &draft.answer)?;
        let without =
            |dropped: usize| solver(&near::<G>(&versions[dropped], &draft.answer), &workshop.options);
        if let Some(dropped) = wanted.clues_to_drop(versions.len() - 1, without)? {
            return Ok(versions.swap_remove(dropped));
        }
    }
    Err(Wanted::OUT_OF_REACH)
}

#[derive(Clone)]
struct Draft<C> {
    sketch: Puzzle<C>,
    answer: Grid<Entry>,
    /// For revealing it.
    dice: Dice,
}

impl<C: Notation> Draft<C> {
    fn puzzle<G: Setter<Clue = C>>(&self, pattern: Pattern) -> Puzzle<C> {
        let mut puzzle = self.sketch.clone();
        G::reveal(&mut puzzle, &self.answer, &mut self.dice.clone());
        pattern.thin_out::<G>(&mut puzzle);
        puzzle
    }
}

struct Workshop {
    options: Options,
    /// The same, with a limit on nodes.
    brief: Options,
    pattern: Pattern,
    dice: Dice,
}

/// A puzzle's model, whose search starts from `answer`, since a rival mostly differs from that in a few cells.
fn near<G: Setter>(puzzle: &Puzzle<G::Clue>, answer: &Grid<Entry>) -> Pencil {
    let mut pencil = Pencil::new::<G>(puzzle);
    pencil.model.start_from(pencil.answer.values(answer, |_| true));
    pencil
}

fn solver(pencil: &Pencil, options: &Options) -> Result<Solver, Stop> {
    pencil.model.solver_with(options.clone()).map_err(|error| {
        log::warn!("the genre's rules were refused: {error}");
        Stop::GaveUp
    })
}

/// Whether a search finished. Running out of nodes is no reason to stop generating.
fn has_finished(stopped: Option<Stop>) -> Result<bool, Stop> {
    match stopped {
        None | Some(Stop::NodeLimit) => Ok(stopped.is_none()),
        Some(stop) => Err(stop),
    }
}

impl Workshop {
    /// A draft with no rival.
    fn settled<G: Setter>(
        &mut self,
        blank: &Puzzle<G::Clue>,
        cancel: &Cancel,
    ) -> Result<Draft<G::Clue>, Stop> {
        let mut drafts = 0;
        for _ in 0..MAX_SKETCHES {
            if cancel.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            let mut sketch = blank.clone();
            G::sketch(&mut sketch, self.pattern, &mut self.dice);
            let Some(answer) = self.draw::<G>(&sketch, |_| true.into())? else { continue };
            let draft = Draft { sketch, answer, dice: self.dice.fork() };
            if let Some(draft) = self.settle::<G>(draft)? {
                return Ok(draft);
            }
            drafts += 1;
            if drafts == MAX_DRAFTS {
                break;
            }
        }
        Err(Stop::GaveUp)
    }

    /// A random solution of a sketch that obeys one more rule.
    fn draw<G: Setter>(
        &mut self,
        sketch: &Puzzle<G::Clue>,
        rule: impl FnOnce(&Answer) -> Constraint,
    ) -> Result<Option<Grid<Entry>>, Stop> {
        if G::check(sketch).is_err() {
            return Ok(None);
        }
        let mut pencil = Pencil::new::<G>(sketch);
        pencil.model.require(rule(&pencil.answer));
        let variables = self.dice.shuffled(pencil.answer.variables());
        let wished = |variable| Some((variable, G::wish(sketch.width(), &mut self.dice)?));
        pencil.model.start_from(variables.into_iter().filter_map(wished));
        let outcome = solver(&pencil, &self.brief)?.first();
        has_finished(outcome.stopped)?;
        Ok(outcome.value.map(|solution| pencil.answer.entries(&solution)))
    }

    /// Up to `most` other solutions that agree with a draft's answer in all but its first `free` cells. It is `None` if
    /// that is too hard to tell, or if the clues do not bear the answer out.
    fn rivals<G: Setter>(
        &self,
        draft: &Draft<G::Clue>,
        free: usize,
        most: usize,
    ) -> Result<Option<Vec<Grid<Entry>>>, Stop> {
        let mut pencil = near::<G>(&draft.puzzle::<G>(self.pattern), &draft.answer);
        let width = draft.answer.width();
        let is_kept = |(row, column)| row * width + column >= free;
        pencil.model.require(pencil.answer.keeps(&draft.answer, is_kept));
        let mut solutions = solver(&pencil, &self.brief)?.any_solutions();
        let entries = |solution| pencil.answer.entries(&solution);
        let mut found = Vec::from_iter(solutions.by_ref().take(most + 1).map(entries));
        let is_sound = found.len() > most || found.contains(&draft.answer);
        found.retain(|answer| *answer != draft.answer);
        found.truncate(most);
        Ok((has_finished(solutions.outcome().stopped)? && is_sound).then_some(found))
    }

    /// The draft, drawn afresh near a cell where it differs from a rival.
    fn vary<G: Setter>(
        &mut self,
        draft: &Draft<G::Clue>,
        rival: &Grid<Entry>,
    ) -> Result<Option<Draft<G::Clue>>, Stop> {
        let doubts = Vec::from_iter(rival.positions().filter(|&cell| rival[cell] != draft.answer[cell]));
        let (Some(middle), reach) = (self.dice.pick(&doubts), self.dice.below(G::REACH + 1)) else {
            return Ok(None);
        };
        let distance = |one: Cell, other: Cell| one.0.abs_diff(other.0) + one.1.abs_diff(other.1);
        let mut near = self.dice.shuffled(rival.positions().filter(|&cell| distance(cell, middle) <= reach));
        near.sort_by_key(|&cell| cell != middle);
        let mut sketch = draft.sketch.clone();
        self.pattern.vary::<G>(&mut sketch, &near, &mut self.dice);
        // Where the sketch has changed, the cells around it need room to follow.
        let loose = reach + usize::from(sketch != draft.sketch);
        let middles = self.pattern.orbit(middle);
        let is_far = |cell| middles.iter().all(|&middle| distance(cell, middle) > loose);
        let answer = self.draw::<G>(&sketch, |answer| answer.keeps(&draft.answer, is_far))?;
        let answer = answer.filter(|answer| *answer != draft.answer || sketch != draft.sketch);
        Ok(answer.map(|answer| Draft { sketch, answer, dice: draft.dice.clone() }))
    }

    /// Changes a draft until it has no rival, unless that takes too long.
    fn settle<G: Setter>(&mut self, mut draft: Draft<G::Clue>) -> Result<Option<Draft<G::Clue>>, Stop> {
        let (cells, mut free) = (draft.answer.cells().len(), 0);
        let mut stride = cells;
        while free < cells {
            let trial = cells.min(free + stride);
            let mut rivals = match self.rivals::<G>(&draft, trial, MAX_RIVALS)? {
                Some(rivals) if rivals.len() <= 2 || stride == 1 => rivals,
                None if stride == 1 => return Ok(None),
                _ => {
                    stride /= 2;
                    continue;
                }
            };
            (free, stride) = (trial, if rivals.is_empty() { 2 * stride } else { stride });
            for change in 0.. {
                let Some(rival) = self.dice.pick(&rivals) else { break };
                if change == MAX_CHANGES {
                    log::debug!("a draft is given up at cell {free} of {cells}");
                    return Ok(None);
                }
                let Some(varied) = self.vary::<G>(&draft, &rival)? else { continue };
                // A step back now and then leads out of a dead end.
                let allowed = rivals.len() + usize::from(self.dice.chance(10));
                let found = self.rivals::<G>(&varied, free, MAX_RIVALS.min(allowed + 1))?;
                if let Some(fewer) = found.filter(|found| found.len() <= allowed) {
                    (draft, rivals) = (varied, fewer);
                }
            }
        }
        Ok(Some(draft))
    }

    /// Weakens each clue without which `answer` is still the only one, and gives the puzzle as it was after each. Those in
    /// the margins come last, so most stay.
    fn weaken<G: Setter>(
        &mut self,
        puzzle: Puzzle<G::Clue>,
        answer: &Grid<Entry>,
    ) -> Result<Vec<Puzzle<G::Clue>>, Stop> {
        let inside = self.dice.shuffled(self.pattern.orbits(&puzzle, false));
        let outside = self.dice.shuffled(self.pattern.orbits(&puzzle, true));
        let mut versions = vec![puzzle];
        for orbit in [inside, outside].concat() {
            let mut weaker = versions[versions.len() - 1].clone();
            for &place in &orbit {
                let clue = place.of(&mut weaker);
                *clue = G::weaken(clue).unwrap_or_else(|| clue.clone());
            }
            if versions.last() == Some(&weaker) {
                continue;
            }
            let mut pencil = near::<G>(&weaker, answer);
            pencil.model.require(!pencil.answer.keeps(answer, |_| true));
            if solver(&pencil, &self.options)?.first().finished()?.is_none() {
                versions.push(weaker);
            }
        }
        Ok(versions)
    }
}
