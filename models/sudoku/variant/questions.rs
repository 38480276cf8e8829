//! What a setter asks of a variant, beyond the questions that any model answers.

use ferz::{Error, Options, Outcome, ReadError, Uniqueness, cell_name};

use super::Variant;

/// A message names no more drawings than this.
const MAX_NAMED: usize = 5;

impl Variant {
    fn uniqueness(&self, options: &Options) -> Result<Outcome<Option<Vec<i64>>>, Error> {
        let sudoku = self.sudoku();
        let outcome = sudoku.model.solver_with(options.clone())?.given(sudoku.clues(&self.clues))?.unique();
        let is_finished = outcome.stopped.is_none();
        Ok(outcome.map(|found| match found {
            Uniqueness::Unique(only) if is_finished => Some(only.values(&sudoku.cells)),
            _ => None,
        }))
    }

    /// What a link draws with no rule behind it, in words.
    pub fn drawings(&self) -> Option<String> {
        let named = self.drawings[..self.drawings.len().min(MAX_NAMED)].join(", ");
        match self.drawings.len() {
            0 => None,
            1..=MAX_NAMED => Some(named),
            all => Some(format!("{named} and {} more", all - MAX_NAMED)),
        }
    }

    /// Such [drawings](Self::drawings) may stand for a rule in prose. So they are an error, unless the stated rules already
    /// leave one solution. Then this gives the remark that they were ignored.
    pub fn check_drawings(&self, options: &Options) -> Result<Option<String>, ReadError> {
        let Some(drawings) = self.drawings() else { return Ok(None) };
        let outcome = self.uniqueness(options).map_err(ReadError::unplaced)?;
        if outcome.value.is_some() {
            return Ok(Some(format!(
                "ignored {drawings}: no rule stands behind that, and the stated rules leave one solution"
            )));
        }
        let verdict = if outcome.stopped.is_some() { "have not been shown to" } else { "do not" };
        Err(ReadError::unplaced(format!(
            "the puzzle draws {drawings} with no rule behind that, and its stated rules {verdict} leave one solution. A rule may \
             be in prose only; `ferz variant --convert` prints the stated ones, to which you can add it"
        )))
    }

    /// The givens and the rules of which any one can go, and leave the same one solution. It is `None` unless there is
    /// exactly one. After a stop, the list holds those proved so far.
    pub fn needless_clues(&self, options: &Options) -> Result<Outcome<Option<Vec<String>>>, Error> {
        let whole = self.uniqueness(options)?;
        let Some(solution) = whole.value.clone() else { return Ok(whole.map(|_| None)) };
        let size = self.size();
        let givens =
            self.clues.cells().iter().enumerate().filter(|given| *given.1 != 0).map(|(position, value)| {
                let (cell, mut without) = ((position / size, position % size), self.clone());
                without.clues.set(cell, 0);
                (format!("the {value} in {}", cell_name(cell)), without)
            });
        let rules = (0..self.rules.len()).map(|position| {
            let mut without = self.clone();
            (without.rules.remove(position).name(), without)
        });
        let (mut total, mut needless) = (whole, Vec::new());
        for (name, without) in givens.chain(rules) {
            let outcome = without.uniqueness(options)?;
            total.stats.nodes += outcome.stats.nodes;
            total.stats.failures += outcome.stats.failures;
            total.stats.time += outcome.stats.time;
            total.stopped = outcome.stopped;
            if total.stopped.is_some() {
                break;
            }
            if outcome.value.as_ref() == Some(&solution) {
                needless.push(name);
            }
        }
        Ok(total.map(|_| Some(needless)))
    }
}
