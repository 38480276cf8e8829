//! The engine of the playground. `page/worker.js` calls it, and everything that crosses over is JSON.

mod desk;
mod examples;
mod marks;
mod pen;
mod questions;
mod reading;
mod refusal;

use std::cell::OnceCell;

use desk::Desk;
use ferz::study::{Goal, Layout, PageProblem, Recording, Strategy};
use ferz::{Options, ValueOrder};
use questions::Inquiry;
use reading::Reading;
use refusal::{Refusal, parsed};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

/// The bundled examples, and the orders of values.
#[wasm_bindgen]
pub fn menus() -> String {
    json!({ "examples": examples::describe(), "valueOrders": ValueOrder::CHOICES }).to_string()
}

/// One problem, and the search or the question that is under way.
#[wasm_bindgen]
pub struct Session {
    reading: Reading,
    problem: OnceCell<Result<PageProblem, Refusal>>,
    desk: OnceCell<Result<Desk, Refusal>>,
    recording: Option<Recording>,
    inquiry: Option<Inquiry>,
}

fn strategy(position: usize) -> Result<Strategy, Refusal> {
    Strategy::all().get(position).copied().ok_or_else(|| "there is no such strategy".into())
}

#[wasm_bindgen]
impl Session {
    /// Reads an `Input` of `page/engine.js`.
    #[wasm_bindgen(constructor)]
    pub fn new(input: &str) -> Result<Session, Refusal> {
        let reading = Reading::new(parsed(input)?)?;
        Ok(Self { reading, problem: OnceCell::new(), desk: OnceCell::new(), recording: None, inquiry: None })
    }

    /// What kind of puzzle it is, and its rules.
    pub fn read(&self) -> String {
        self.reading.describe().to_string()
    }

    fn problem(&self) -> Result<&PageProblem, Refusal> {
        let Reading { puzzle, input, .. } = &self.reading;
        let build = || {
            let layout = puzzle.picture.clone().map_or_else(Layout::default, Layout::from);
            let goal =
                if input.wants_all && !puzzle.model.has_objective() { Goal::all() } else { Goal::one() };
            let options = Options::new().value(input.value.parse()?);
            Ok(PageProblem::new(&puzzle.model.solver_with(options)?.given(&puzzle.clues)?, goal, &layout)?)
        };
        self.problem.get_or_init(build).as_ref().map_err(Refusal::clone)
    }

    /// What the page is told of the problem before any search.
    pub fn describe(&self) -> Result<String, Refusal> {
        Ok(self.problem()?.describe(&self.reading.puzzle.title, &Strategy::all()))
    }

    /// The strategies to begin with.
    pub fn opening(&self, is_by_hand: bool) -> Result<String, Refusal> {
        Ok(self.problem()?.opening(is_by_hand))
    }

    /// Readies a search that has not yet passed `step`, which means starting again if the last one has.
    pub fn rewind(&mut self, position: usize, step: f64) -> Result<(), Refusal> {
        if self.recording.as_ref().is_none_or(|recording| recording.steps() as f64 > step) {
            self.recording = None;
            self.recording = Some(Recording::new(self.problem()?, strategy(position)?)?);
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
    pub fn by_hand(&self, position: usize, choices: &str) -> Result<String, Refusal> {
        Ok(self.problem()?.by_hand(strategy(position)?, &parsed::<Vec<_>>(choices)?)?)
    }

    fn desk(&self) -> Result<&Desk, Refusal> {
        self.desk.get_or_init(|| Desk::new(&self.reading)).as_ref().map_err(Refusal::clone)
    }

    /// What comes of a `Stroke` of `page/desk.js`.
    pub fn play(&self, stroke: &str) -> Result<String, Refusal> {
        Ok(serde_json::to_string(&self.desk()?.play(&parsed(stroke)?)?)?)
    }

    /// Takes up a `Question` of `page/questions.js`.
    pub fn ask(&mut self, question: &str) -> Result<(), Refusal> {
        self.inquiry = Some(Inquiry::new(self.desk()?, parsed(question)?)?);
        Ok(())
    }

    /// The next thing that the solver finds out about that.
    pub fn news(&mut self) -> Result<String, Refusal> {
        let mut inquiry = self.inquiry.take().ok_or("nothing has been asked")?;
        let news = inquiry.next(self.desk()?)?;
        self.inquiry = Some(inquiry);
        Ok(serde_json::to_string(&news)?)
    }
}
