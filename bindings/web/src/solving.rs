//! Just solving: a solution, and then whether there are others, how many, or better ones.

use ferz::{Model, Question, Solution, Solutions, Solver, Stop, Uniqueness};

pub enum Solving {
    Unstarted,
    Solved,
    /// With the value of the best so far.
    Improving(Box<Solutions>, Option<i64>),
    Done,
}

const NONE: &str = "No solution.";
const ONLY: &str = "This is the only solution.";

fn stopped(stop: Stop) -> String {
    format!("The solver stopped: {stop}.")
}

impl Solving {
    /// What the next call asks the solver.
    pub fn question(&self, model: &Model, wants_all: bool) -> Question {
        match self {
            _ if model.has_objective() => Question::Best,
            Self::Unstarted => Question::One,
            _ if wants_all => Question::Count,
            _ => Question::Unique,
        }
    }

    /// A new solution to show, if there is one, and all that is known by now.
    pub fn next(&mut self, model: &Model, solver: &Solver, wants_all: bool) -> (Option<Solution>, String) {
        match std::mem::replace(self, Self::Done) {
            Self::Unstarted if model.has_objective() => {
                *self = Self::Improving(solver.improvements().into(), None);
                self.next(model, solver, wants_all)
            }
            Self::Unstarted => match solver.first().finished() {
                Ok(Some(solution)) => {
                    *self = Self::Solved;
                    (Some(solution), "Here is a solution.".into())
                }
                Ok(None) => (None, NONE.into()),
                Err(stop) => (None, stopped(stop)),
            },
            Self::Solved if wants_all => match solver.count().finished() {
                Ok(count) if count == 1 => (None, ONLY.into()),
                Ok(count) => (None, format!("This is one of {count} solutions.")),
                Err(stop) => (None, stopped(stop)),
            },
            Self::Solved => match solver.unique().finished() {
                Ok(Uniqueness::Unique(_)) => (None, ONLY.into()),
                Ok(_) => (None, "Here is a solution. There are others.".into()),
                Err(stop) => (None, stopped(stop)),
            },
            Self::Improving(mut improvements, best) => match improvements.next() {
                Some(solution) => {
                    let value = model.objective_value(&solution).unwrap_or_default();
                    *self = Self::Improving(improvements, Some(value));
                    (Some(solution), format!("The best so far is {value}, not proved optimal."))
                }
                None => {
                    let words = |()| best.map_or(NONE.into(), |best| format!("Proved optimal: {best}."));
                    (None, improvements.outcome().finished().map_or_else(stopped, words))
                }
            },
            Self::Done => (None, String::new()),
        }
    }
}
