//! A model's own words for its variables' values.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Hint, Model, Solution, Variable};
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

/// A model's phrases, by variable.
pub(crate) struct Phrasebook {
    model: Model,
    /// For each variable that has phrases, their position in the model, and its own among their variables.
    positions: FxHashMap<usize, (usize, usize)>,
}

impl Phrasebook {
    pub fn new(model: &Model) -> Self {
        let positions = model.phrases.iter().enumerate().flat_map(|(own, phrases)| {
            phrases.variables.iter().enumerate().map(move |(position, view)| (view.index(), (own, position)))
        });
        Self { model: model.clone(), positions: positions.collect() }
    }

    /// That a variable has a value, in the model's own words, if it has any for that.
    pub fn phrase(&self, variable: usize, value: i64) -> Option<String> {
        let &(phrases, position) = self.positions.get(&variable)?;
        let phrases = &self.model.phrases[phrases];
        (phrases.words)(position, value + phrases.variables[position].offset)
    }

    /// The same, or else `name = value`.
    pub fn words(&self, variable: usize, value: i64) -> String {
        self.phrase(variable, value).unwrap_or_else(|| self.model.equation(variable, value))
    }
}

#[derive(Clone)]
pub(crate) struct Rewording(pub Arc<dyn Fn(&mut Hint) + Send + Sync>);

impl fmt::Debug for Rewording {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Rewording")
    }
}

impl Model {
    /// `name = value`.
    pub(crate) fn equation(&self, index: usize, value: i64) -> String {
        match (self.variables.name(index), self.variables.typed(index, value)) {
            (name, Value::String(word)) => format!("{name} = {word}"),
            (name, value) => format!("{name} = {value}"),
        }
    }

    /// Lets `reword` change the `technique` and the `reason` of each [hint](crate::Solver::hints), as where players have a
    /// name of their own for a kind of step.
    pub fn reword_hints(&mut self, reword: impl Fn(&mut Hint) + Send + Sync + 'static) {
        self.rewordings.push(Rewording(Arc::new(reword)));
    }

    /// Each variable that a person is told of, with the words for its value in `solution`.
    pub(crate) fn phrased(&self, solution: &[i64]) -> BTreeMap<usize, String> {
        let plain = |index: usize| (index, self.equation(index, solution[index]));
        if self.phrases.is_empty() {
            return self.projected().ones().map(plain).collect();
        }
        let phrased = self.phrases.iter().flat_map(|phrases| {
            let words = |(position, view): (usize, &IntVar)| {
                Some((view.index(), (phrases.words)(position, solution[view.index()] + view.offset)?))
            };
            phrases.variables.iter().enumerate().filter_map(words)
        });
        phrased.collect()
    }

    /// What `second` has where it differs from `first`, in the model's phrases or else as `name = value`.
    pub fn differences(&self, first: &Solution, second: &Solution) -> Vec<String> {
        let phrased = self.phrased(&second.values).into_iter();
        phrased.filter(|own| first.values[own.0] != second.values[own.0]).map(|own| own.1).collect()
    }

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
