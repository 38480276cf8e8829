//! A model's own words for its variables' values.

use std::fmt;
use std::sync::Arc;

use super::{Model, Variable};
use crate::domain::IntVar;

#[derive(Clone)]
pub(crate) struct Phrases {
    pub variables: Arc<[IntVar]>,
    /// Of a position in `variables`, and a value of the view there.
    pub words: Arc<dyn Fn(usize, i64) -> Option<String> + Send + Sync>,
}

impl fmt::Debug for Phrases {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Phrases").field("variables", &self.variables).finish_non_exhaustive()
    }
}

impl Model {
    /// Gives [hints](crate::Solver::hints) the puzzle's own words: `words` is told a position in `variables` and the
    /// value there, and says so in a sentence, or gives `None` if that is not worth a hint.
    ///
    /// Once a model has any phrases, hints leave out the variables that have none.
    pub fn phrase(
        &mut self,
        variables: impl IntoIterator<Item = impl Variable>,
        words: impl Fn(usize, i64) -> Option<String> + Send + Sync + 'static,
    ) {
        let (variables, negated): (Vec<_>, Vec<_>) =
            variables.into_iter().map(|variable| (variable.as_int(), variable.is_negated())).unzip();
        let words = move |position: usize, value: i64| {
            words(position, if negated[position] { 1 - value } else { value })
        };
        self.phrases.push(Phrases { variables: variables.into(), words: Arc::new(words) });
    }
}
