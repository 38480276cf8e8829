//! Runs a search under an observer.

use std::sync::Arc;

use super::compiled::Compiled;
use super::filter::Filter;
use super::options::SearchOptions;
use super::plan::{Method, check_options};
use super::{Engine, Options, Solver};
use crate::error::Error;
use crate::local::{Budget, Event, MinConflicts};
use crate::run::{Meter, Observer, Question, Search, Stop};

impl Solver {
    /// A solver for the same problem, whose search is a single tree that can be watched and counted. There the
    /// learning search is the textbooks', which can follow an order.
    pub(crate) fn for_study(&self, change: impl FnOnce(Options) -> Options) -> Result<Self, Error> {
        let Options { mut search, run } = change(self.options().threads(1).use_symmetry(false));
        check_options(self.model(), &SearchOptions { engine: Engine::General, ..search })?;
        self.compiled.facts.check_size()?;
        if search.engine != Engine::Learning {
            search.engine = Engine::General;
        }
        let compiled = Arc::new(Compiled::new(self.model().clone(), search)?);
        Ok(Self { compiled, run: Arc::new(run), givens: Arc::clone(&self.givens) })
    }

    /// A started min-conflicts search that tells `sink` of each step, and its meter.
    pub(crate) fn watched_locally(
        &self,
        budget: Budget,
        sink: impl FnMut(Event) + Send + 'static,
    ) -> (Result<Box<dyn Search>, Stop>, Meter) {
        let mut meter = self.meter(Question::One);
        meter.engine = Method::Local { may_give_up: true }.engine();
        let mut search = MinConflicts::watched(self.model(), self.run.seed, budget, sink);
        (search.start(&self.givens, &mut meter).map(|_| Box::new(search) as _), meter)
    }

    /// A started search that tells `observer` of each step. Only for a solver from `for_study`.
    pub(crate) fn watched(
        &self,
        question: Question,
        observer: impl Observer,
        meter: &mut Meter,
    ) -> Result<Box<dyn Search>, Stop> {
        let method = Method::watched(&self.compiled.options);
        let mut search = Filter::around(self.unstarted(question, observer, meter)?, self, method, question);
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
        self.engine(Method::watched(&self.compiled.options), question, self.run.seed, observer, meter)
    }
}
