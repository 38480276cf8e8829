//! A problem as the page is told of it, before any search.

use std::sync::Arc;

use serde_json::{Value, json};

use super::recorder::Recorder;
use super::wording::Wording;
use super::{Goal, Layout, Strategy};
use crate::model::Variables;
use crate::picture::{LivePicture, Picture, View};
use crate::{Error, ErrorKind, Model, Solution, Solver};

const MAX_DRAWN_VARIABLES: usize = 5000;
/// A constraint graph of more variables and constraints than these cannot be read.
const MAX_GRAPH_VARIABLES: usize = 200;
const MAX_GRAPH_CONSTRAINTS: usize = 2000;
/// A solution of at most this many variables is spelt out, if there is no picture.
const MAX_SPELT_VARIABLES: usize = 16;
/// The largest integer that JavaScript holds exactly.
const MAX_EXACT: i64 = (1 << 53) - 1;

/// A problem with its goal and its picture. Clones are cheap.
#[derive(Clone)]
pub struct PageProblem {
    pub(super) solver: Solver,
    pub(super) goal: Goal,
    /// The model's variables, named as its picture counts.
    pub(super) variables: Arc<Variables>,
    pub(super) wording: Wording,
    picture: Option<Picture>,
    /// A picture that is too large to draw is left out.
    pub(super) live: Option<Arc<LivePicture>>,
}

impl PageProblem {
    /// It is an error if the model is past the page's limits.
    pub fn new(solver: &Solver, goal: Goal, layout: &Layout) -> Result<Self, Error> {
        let own = &solver.model().variables;
        let mut bounds = own.blocks().iter().filter_map(|block| block.domain.bounds());
        if own.len() > MAX_DRAWN_VARIABLES || bounds.any(|(min, max)| min < -MAX_EXACT || max > MAX_EXACT) {
            let limit = format!(
                "the explorer draws at most {MAX_DRAWN_VARIABLES} variables, with values within ±{MAX_EXACT}"
            );
            return Err(Error::new(ErrorKind::TooLarge, limit));
        }
        let picture = layout.0.clone();
        let variables = Picture::variables_for_page(picture.as_ref(), solver.model())?;
        let clues = solver.decisions().iter().map(|clue| (clue.index(), clue.value)).collect();
        let live =
            match picture.as_ref().map(|picture| LivePicture::new(picture, &variables, clues)).transpose() {
                Err(error) if error.kind() == ErrorKind::TooLarge => None,
                live => live?.map(Arc::new),
            };
        let wording = Wording::new(solver.model(), &variables, goal);
        Ok(Self { solver: solver.clone(), goal: goal.of(solver.model()), variables, wording, picture, live })
    }

    /// JSON of the type `Problem` in `page/data.js`.
    pub fn describe(&self, title: &str, strategies: &[Strategy]) -> String {
        let variables = &self.variables;
        let words = |(index, domain): (usize, &crate::Domain)| {
            let word = |value| (format!("{value}"), variables.word(index, value).into());
            variables.is_labelled(index).then(|| Value::Object(domain.values().map(word).collect()))
        };
        let objective = self.wording.model.objective.as_ref();
        let start = Recorder::new(&self.solver, false, std::sync::mpsc::channel().0);
        json!({
            "title": title,
            "wanted": self.goal.limit().map(|limit| limit as f64),
            "objective": objective.map(|goal| variables.describe_objective(goal)),
            "variables": Vec::from_iter((0..variables.len()).map(|index| variables.name(index))),
            "domains": Vec::from_iter(variables.domains().map(|domain| domain.ranges())),
            "words": Vec::from_iter(variables.domains().enumerate().map(words)),
            "picture": self.live.as_ref().map(|live| &live.view),
            "graph": self.constraint_graph(),
            "strategies": Vec::from_iter(strategies.iter().map(|&strategy| describe_strategy(strategy))),
            "givens": Vec::from_iter(start.domains().iter().map(crate::Domain::single)),
        })
        .to_string()
    }

    fn constraint_graph(&self) -> Option<View> {
        let model = Model { variables: Arc::clone(&self.variables), ..self.solver.model().clone() };
        let is_small =
            model.variables.len() <= MAX_GRAPH_VARIABLES && model.constraints.len() <= MAX_GRAPH_CONSTRAINTS;
        let graph = is_small.then(|| Picture::constraint_graph(&model))?;
        Some(LivePicture::new(&graph, &self.variables, Default::default()).ok()?.view)
    }

    /// A solution in words, if there are any for it.
    pub fn caption(&self, solution: &Solution) -> Option<String> {
        let spelt = || {
            let equation = |(index, &value)| {
                format!("{} = {}", self.variables.name(index), self.variables.word(index, value))
            };
            Vec::from_iter(solution.values.iter().enumerate().map(equation)).join(", ") + "."
        };
        match &self.picture {
            Some(picture) => picture.caption_of(solution),
            None => (1..=MAX_SPELT_VARIABLES).contains(&solution.values.len()).then(spelt),
        }
    }
}

fn describe_strategy(strategy: Strategy) -> Value {
    let flags = match strategy {
        Strategy { local: true, .. } => "--engine local".into(),
        Strategy { learning: true, .. } => "--engine learning".into(),
        Strategy { propagation, backjump, .. } => format!(
            "--propagation {propagation} --variable {}{}",
            strategy.variable_flag(),
            if backjump { " --backjump" } else { "" }
        ),
    };
    json!({
        "name": strategy.to_string(),
        "flags": flags,
        "countsChecks": strategy.propagation.lookahead().is_some() && !strategy.local,
        "repairs": strategy.local,
        "byHand": !(strategy.local || strategy.learning || strategy.backjump) && strategy.variable == crate::VariableOrder::Input,
    })
}
