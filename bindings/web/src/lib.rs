//! The engine of the playground. `page/worker.js` calls it, and everything that crosses over is JSON.

mod examples;
mod refusal;
mod solving;

use ferz::models::catalogue::{self, Puzzle};
use ferz::picture::Picture;
use ferz::study::{Film, Goal, Layout, Stage};
use ferz::{Options, Solver, ValueOrder};
use refusal::{placed, plain};
use serde_json::json;
use solving::Solving;
use wasm_bindgen::prelude::wasm_bindgen;

/// The bundled examples.
#[wasm_bindgen]
pub fn examples() -> String {
    examples::describe().to_string()
}

/// One problem, and the search of it that is under way. An error is JSON, with a message and perhaps a line and a column.
#[wasm_bindgen]
pub struct Session {
    puzzle: Puzzle,
    solver: Solver,
    wants_all: bool,
    stage: Result<Stage, String>,
    film: Option<Film>,
    solving: Solving,
}

#[wasm_bindgen]
impl Session {
    /// Reads `text` as a puzzle of a kind that the examples name. `value` is as for `--value`.
    #[wasm_bindgen(constructor)]
    pub fn new(kind: &str, text: &str, wants_all: bool, value: &str) -> Result<Session, String> {
        let puzzle = catalogue::read(kind, text).map_err(placed)?;
        let layout = puzzle.picture.clone().map_or_else(Layout::default, Layout::from);
        let goal = if wants_all && !puzzle.model.has_objective() { Goal::all() } else { Goal::one() };
        let value = match value {
            "max" => ValueOrder::Max,
            "lcv" => ValueOrder::LeastConstraining,
            _ => ValueOrder::Auto,
        };
        let solver_with = |options| puzzle.model.solver_with(options)?.given(&puzzle.clues);
        let stage = solver_with(Options::new().value(value))
            .and_then(|solver| Stage::new(&solver, goal, &layout))
            .map_err(plain);
        let solver = solver_with(Options::new()).map_err(plain)?;
        Ok(Self { puzzle, solver, wants_all, stage, film: None, solving: Solving::Unstarted })
    }

    /// What the page is told of the problem before any search.
    pub fn describe(&self) -> Result<String, String> {
        let stage = self.stage.as_ref().map_err(String::clone)?;
        Ok(stage.describe(&self.puzzle.title, &stage.strategies()))
    }

    fn strategy(&self, position: usize) -> Result<(&Stage, ferz::study::Strategy), String> {
        let stage = self.stage.as_ref().map_err(String::clone)?;
        Ok((stage, *stage.strategies().get(position).ok_or_else(|| plain("there is no such strategy"))?))
    }

    /// Readies a search that has not yet passed `step`, which means starting again if the last one has.
    pub fn rewind(&mut self, strategy: usize, step: f64) -> Result<(), String> {
        if self.film.as_ref().is_none_or(|film| film.steps() as f64 > step) {
            self.film = None;
            let (stage, strategy) = self.strategy(strategy)?;
            self.film = Some(Film::new(stage, strategy).map_err(plain)?);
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
        let choices: Vec<(usize, i64)> = serde_json::from_str(choices).map_err(plain)?;
        let (stage, strategy) = self.strategy(strategy)?;
        stage.by_hand(strategy, &choices).map_err(plain)
    }

    /// The next thing that the solver finds out at its full speed.
    pub fn solve(&mut self) -> String {
        let (solution, words) = self.solving.next(&self.puzzle.model, &self.solver, self.wants_all);
        let caption = solution
            .as_ref()
            .zip(self.stage.as_ref().ok())
            .and_then(|(solution, stage)| stage.caption(solution));
        let picture =
            || self.puzzle.picture.clone().unwrap_or_else(|| Picture::constraint_graph(&self.puzzle.model));
        let svg = solution
            .as_ref()
            .and_then(|solution| Some(picture().solved(solution, &self.puzzle.clues).ok()?.to_svg()));
        let values = solution
            .filter(|_| svg.is_none() || self.puzzle.picture.is_none() && caption.is_none())
            .map(|solution| solution.to_string());
        let is_done = matches!(self.solving, Solving::Done);
        json!({ "title": self.puzzle.title, "words": words, "svg": svg, "caption": caption.or(values), "isDone": is_done }).to_string()
    }
}
