//! The engine of the playground. `page/worker.js` calls it, and everything that crosses over is JSON.

mod examples;
mod refusal;
mod solving;

use ferz::models::catalogue::{self, Puzzle};
use ferz::picture::Picture;
use ferz::study::{Goal, Layout, PageProblem, Recording};
use ferz::{Options, Solution, Solver, ValueOrder};
use refusal::{placed, plain};
use serde_json::json;
use solving::Solving;
use wasm_bindgen::prelude::wasm_bindgen;

/// The bundled examples, and the orders of values.
#[wasm_bindgen]
pub fn menus() -> String {
    json!({ "examples": examples::describe(), "valueOrders": ValueOrder::CHOICES }).to_string()
}

/// One problem, and the search of it that is under way. An error is JSON, with a message and perhaps a line and a column.
#[wasm_bindgen]
pub struct Session {
    puzzle: Puzzle,
    solver: Solver,
    wants_all: bool,
    problem: Result<PageProblem, String>,
    recording: Option<Recording>,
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
        let value: ValueOrder = value.parse().map_err(plain)?;
        let solver_with = |options| puzzle.model.solver_with(options)?.given(&puzzle.clues);
        let problem = solver_with(Options::new().value(value))
            .and_then(|solver| PageProblem::new(&solver, goal, &layout))
            .map_err(plain);
        let solver = solver_with(Options::new()).map_err(plain)?;
        Ok(Self { puzzle, solver, wants_all, problem, recording: None, solving: Solving::Unstarted })
    }

    /// What the page is told of the problem before any search.
    pub fn describe(&self) -> Result<String, String> {
        let problem = self.problem.as_ref().map_err(String::clone)?;
        let Puzzle { title, remark, .. } = &self.puzzle;
        let title = remark.as_ref().map_or(title.clone(), |remark| format!("{title} ({remark})"));
        Ok(problem.describe(&title, &problem.strategies()))
    }

    fn strategy(&self, position: usize) -> Result<(&PageProblem, ferz::study::Strategy), String> {
        let problem = self.problem.as_ref().map_err(String::clone)?;
        Ok((problem, *problem.strategies().get(position).ok_or_else(|| plain("there is no such strategy"))?))
    }

    /// Readies a search that has not yet passed `step`, which means starting again if the last one has.
    pub fn rewind(&mut self, strategy: usize, step: f64) -> Result<(), String> {
        if self.recording.as_ref().is_none_or(|recording| recording.steps() as f64 > step) {
            self.recording = None;
            let (problem, strategy) = self.strategy(strategy)?;
            self.recording = Some(Recording::new(problem, strategy).map_err(plain)?);
        }
        Ok(())
    }

    /// Searches on by a few nodes. It tells whether it has come to `step`, or to the end; or instead of that step, to
    /// a solution that lies beyond it.
    pub fn advance(&mut self, step: f64, until_solution: bool) -> bool {
        let Some(recording) = &mut self.recording else { return true };
        (0..16).any(|_| {
            let has_come =
                if until_solution { recording.latest_solution() } else { Some(recording.steps() - 1) };
            has_come.is_some_and(|reached| reached as f64 >= step) || !recording.advance()
        })
    }

    /// The nodes around where the search is.
    pub fn window(&mut self, looks_ahead: bool) -> String {
        self.recording.as_mut().map(|recording| recording.window(looks_ahead)).unwrap_or_default()
    }

    /// What a strategy makes of a list of choices, each a variable's position and a value.
    pub fn by_hand(&self, strategy: usize, choices: &str) -> Result<String, String> {
        let choices: Vec<(usize, i64)> = serde_json::from_str(choices).map_err(plain)?;
        let (problem, strategy) = self.strategy(strategy)?;
        problem.by_hand(strategy, &choices).map_err(plain)
    }

    /// The next thing that the solver finds out at its full speed.
    pub fn solve(&mut self) -> String {
        let Puzzle { title, model, .. } = &self.puzzle;
        let plan = self.solver.plan(self.solving.question(model, self.wants_all)).unwrap_or_default();
        let (solution, words) = self.solving.next(model, &self.solver, self.wants_all);
        let (svg, caption) = solution.map(|solution| self.shown(&solution)).unwrap_or_default();
        let is_done = matches!(self.solving, Solving::Done);
        json!({ "title": title, "words": words, "svg": svg, "caption": caption, "plan": plan, "isDone": is_done })
    .to_string()
    }

    /// A solution's drawing and its caption. Its values stand in for a caption unless its own picture shows them.
    fn shown(&self, solution: &Solution) -> (Option<String>, Option<String>) {
        let Puzzle { model, clues, picture, .. } = &self.puzzle;
        let drawn = picture.clone().unwrap_or_else(|| Picture::constraint_graph(model));
        let svg = drawn.solved(solution, clues).ok().map(|drawing| drawing.to_svg());
        let caption = self.problem.as_ref().ok().and_then(|problem| problem.caption(solution));
        let needs_values = svg.is_none() || picture.is_none();
        (svg, caption.or_else(|| needs_values.then(|| solution.to_string())))
    }
}
