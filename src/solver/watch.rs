//! Runs a search under an observer.

use super::plan::Method;
use super::{Engine, Options, Propagation, Solver};
use crate::error::Error;
use crate::local::{Event, MinConflicts, Patience};
use crate::run::{Meter, Observer, Question, Search, Stop};

impl Solver {
    /// A solver for the same problem, whose search is a single tree that can be watched and counted.
    pub(crate) fn for_study(&self, change: impl FnOnce(Options) -> Options) -> Result<Self, Error> {
        let own = &self.compiled.options;
        let options = Options { plain_learning: own.engine == Engine::Learning, ..own.clone() };
        let mut options = change(options.engine(Engine::General).threads(1).use_symmetry(false));
        options.plain_learning &= options.propagation == Propagation::Auto;
        self.compiled.facts.check_size()?;
        Ok(Self { givens: self.givens.clone(), ..self.model().solver_with(options)? })
    }

    pub(crate) fn is_local(&self) -> bool {
        self.compiled.options.engine == Engine::Local
    }

    pub(crate) fn patience(&self) -> Patience {
        self.compiled.options.patience()
    }

    /// A started min-conflicts search that tells `sink` of each step, and its meter.
    pub(crate) fn watched_locally(
        &self,
        patience: Patience,
        sink: impl FnMut(Event) + Send + 'static,
    ) -> (Result<Box<dyn Search>, Stop>, Meter) {
        let mut meter = self.meter_for(Method::Local(patience));
        let mut search = MinConflicts::watched(self.model(), self.compiled.options.seed, patience, sink);
        (search.start(&self.givens, &mut meter).map(|_| Box::new(search) as _), meter)
    }

    /// A started search that tells `observer` of each step. Only for a solver from `for_study`.
    pub(crate) fn watched(
        &self,
        question: Question,
        observer: impl Observer,
        meter: &mut Meter,
    ) -> Result<Box<dyn Search>, Stop> {
        let mut search = self.filtered(self.unstarted(question, observer, meter)?, question);
        search.start(&self.givens, meter)?;
        Ok(search)
    }

    /// The same before its start, and with no solution filtered out.
    pub(crate) fn unstarted(
        &self,
        question: Question,
        observer: impl Observer,
        meter: &mut Meter,
    ) -> Result<Box<dyn Search>, Stop> {
        let method = self.compiled.plan(question).map_err(|_| Stop::TooLarge)?.leader();
        self.compiled.search(method, question, self.compiled.options.seed, observer, meter)
    }
}
