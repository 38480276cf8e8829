//! The engine of the playground. `page/worker.js` calls it, and everything that crosses over is JSON.

mod catalogue;
mod puzzle;
mod solving;

use ferz::study::{Film, Goal, Layout, Stage};
use ferz::{Options, ValueOrder};
use puzzle::{Puzzle, Refusal};
use serde_json::json;
use solving::Solving;
use wasm_bindgen::prelude::wasm_bindgen;

/// The bundled examples.
#[wasm_bindgen]
pub fn examples() -> String {
    catalogue::describe().to_string()
}

/// One problem, and the search of it that is under way. An error is JSON, with a message and perhaps a line and a column.
#[wasm_bindgen]
pub struct Session {
    puzzle: Puzzle,
    wants_all: bool,
    stage: Result<Stage, Refusal>,
    film: Option<Film>,
    solving: Solving,
}

#[wasm_bindgen]
impl Session {
    /// Reads `text` as a puzzle of a kind that the examples name. `value` is as for `--value`.
    #[wasm_bindgen(constructor)]
    pub fn new(kind: &str, text: &str, wants_all: bool, value: &str) -> Result<Session, String> {
        let puzzle = Puzzle::read(kind, text, wants_all)?;
        let layout = puzzle.picture.clone().map_or_else(Layout::default, Layout::from);
        let goal = if wants_all && !puzzle.model.has_objective() { Goal::all() } else { Goal::one() };
        let value = match value {
            "max" => ValueOrder::Max,
            "lcv" => ValueOrder::LeastConstraining,
            _ => ValueOrder::Auto,
        };
        let studied = puzzle
            .model
            .solver_with(Options::new().value(value))
            .and_then(|solver| solver.given(puzzle.clues.iter().copied()));
        let stage = studied.and_then(|solver| Stage::new(&solver, goal, &layout)).map_err(Refusal::from);
        Ok(Self { puzzle, wants_all, stage, film: None, solving: Solving::Unstarted })
    }

    /// What the page is told of the problem before any search.
    pub fn describe(&self) -> Result<String, String> {
        let stage = self.stage.as_ref().map_err(Refusal::clone)?;
        Ok(stage.describe(&self.puzzle.title, &stage.strategies()))
    }

    fn strategy(&self, position: usize) -> Result<(&Stage, ferz::study::Strategy), Refusal> {
        let stage = self.stage.as_ref().map_err(Refusal::clone)?;
        Ok((
            stage,
            *stage.strategies().get(position).ok_or_else(|| Refusal::plain("there is no such strategy"))?,
        ))
    }

    /// Readies a search that has not yet passed `step`, which means starting again if the last one has.
    pub fn rewind(&mut self, strategy: usize, step: f64) -> Result<(), String> {
        if self.film.as_ref().is_none_or(|film| film.steps() as f64 > step) {
            self.film = None;
            let (stage, strategy) = self.strategy(strategy)?;
            self.film = Some(Film::new(stage, strategy).map_err(Refusal::from)?);
        }
        Ok(())
    }

    /// Searches on by a few nodes. It tells whether it has come to `step`, or to the end; or instead of that step, to
    /// a solution that lies beyond it.
    pub fn advance(&mut self, step: f64, until_solution: bool) -> bool {
        let Some(film) = &mut self.film else { return true };
        (0..16).any(|_| {
            let has_come = if until_solution { film.latest_solution() } else { Some(film.steps() - 1) };
            has_come.is_some_and(|reached| reached as f64 >= step) || !film.advance()
        })
    }

    /// The nodes around where the search is.
    pub fn window(&mut self, looks_ahead: bool) -> String {
        self.film.as_mut().map(|film| film.window(looks_ahead)).unwrap_or_default()
    }

    /// What a strategy makes of a list of choices, each a variable's position and a value.
    pub fn by_hand(&self, strategy: usize, choices: &str) -> Result<String, String> {
        let choices: Vec<(usize, i64)> = serde_json::from_str(choices).map_err(Refusal::plain)?;
        let (stage, strategy) = self.strategy(strategy)?;
        Ok(stage.by_hand(strategy, &choices).map_err(Refusal::from)?)
    }

    /// The next thing that the solver finds out at its full speed.
    pub fn solve(&mut self) -> String {
        let (solution, words) = self.solving.next(&self.puzzle, self.wants_all);
        let caption = solution
            .as_ref()
            .zip(self.stage.as_ref().ok())
            .and_then(|(solution, stage)| stage.caption(solution));
        let svg = solution.as_ref().and_then(|solution| self.puzzle.drawn(solution));
        let values = solution
            .filter(|_| svg.is_none() || self.puzzle.picture.is_none() && caption.is_none())
            .map(|solution| solution.to_string());
        let is_done = matches!(self.solving, Solving::Done);
        json!({ "title": self.puzzle.title, "words": words, "svg": svg, "caption": caption.or(values), "isDone": is_done }).to_string()
    }
}
