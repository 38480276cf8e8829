//! Runs a search under an observer.

use std::sync::Arc;

use super::plan::Method;
use super::{Engine, Options, Solver};
use crate::error::Error;
use crate::local::{Event, MinConflicts, Patience};
use crate::run::{Meter, Observer, Outcome, Question, Search, Stop};

impl Solver {
    /// A solver for the same problem, whose search is a single tree that can be watched and counted.
    pub(crate) fn for_study(&self, change: impl FnOnce(Options) -> Options) -> Result<Self, Error> {
        let options =
            change(self.compiled.options.clone().engine(Engine::General).threads(1).use_symmetry(false));
        self.compiled.facts.check_size()?;
        Ok(Self { givens: self.givens.clone(), ..self.model().solver_with(options)? })
    }

    pub(crate) fn is_local(&self) -> bool {
        self.compiled.options.engine == Engine::Local
    }

    pub(crate) fn patience(&self) -> Patience {
        self.compiled.options.patience()
    }

    /// Runs min-conflicts, and tells `sink` of each step until that returns `false`.
    pub(crate) fn watched_locally(
        &self,
        patience: Patience,
        mut sink: impl FnMut(Event) -> bool + Send,
    ) -> Outcome<()> {
        let mut meter = self.meter_for(Method::Local(patience));
        let control = Arc::clone(meter.control());
        let watch = |event| {
            if !sink(event) {
                control.abandon();
            }
        };
        let mut search = MinConflicts::watched(self.model(), self.compiled.options.seed, patience, watch);
        let result = search.start(&self.givens, &mut meter).and_then(|_| search.next(&mut meter).map(drop));
        Outcome { value: (), stopped: result.err(), stats: meter.stats(result.is_ok().into()) }
    }

    /// A started search that tells `observer` of each step. Only for a solver from `for_study`.
    pub(crate) fn watched(
        &self,
        question: Question,
        observer: impl Observer,
        meter: &mut Meter,
    ) -> Result<Box<dyn Search>, Stop> {
        let method = self.compiled.plan(question).map_err(|_| Stop::TooLarge)?.leader();
        let search = self.compiled.search(method, question, self.compiled.options.seed, observer, meter)?;
        let mut search = self.filtered(search, question);
        search.start(&self.givens, meter)?;
        Ok(search)
    }
}
