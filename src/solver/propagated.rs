//! Propagation with no search.

use super::{Propagation, Solver};
use crate::domain::{Domain, IntVar};
use crate::error::Error;
use crate::model::Constraint;
use crate::run::{Atom, Decision, Meter, Outcome, Question, Stop};

/// Arc consistency joins in if the model has at most this many values, and this many parts of constraints.
const MAX_ARC_VALUES: u64 = 5000;
const MAX_ARC_PARTS: u64 = 100_000;

type Domains = Vec<(IntVar, Domain)>;

impl Solver {
    /// Each variable's values after propagation alone, with no search, or `None` if that finds a contradiction. The
    /// options say how much is deduced. By default every constraint works at its strongest, and on a small model arc
    /// consistency does too. After a stop, more may be left than should be.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let (low, high) = (model.int_var("low", 1..=3), model.int_var("high", 1..=3));
    /// model.require(low.lt(high));
    /// let left = model.solver()?.propagated()?.finished()?.unwrap();
    /// assert_eq!(left, [(low, (1..=2).into()), (high, (2..=3).into())]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn propagated(&self) -> Result<Outcome<Option<Domains>>, Error> {
        let (model, variables) = (self.model(), &self.model().variables);
        let is_small = variables.domains().map(Domain::size).fold(0, u64::saturating_add) <= MAX_ARC_VALUES
            && model.constraints.iter().map(Constraint::part_count).sum::<u64>() <= MAX_ARC_PARTS;
        let strengths = match self.compiled.options.propagation {
            Propagation::Auto if is_small => vec![Propagation::Domain, Propagation::Arc],
            Propagation::Auto => vec![Propagation::Domain],
            named => vec![named],
        };
        let solvers =
            strengths.into_iter().map(|strength| self.for_study(|options| options.propagation(strength)));
        let solvers = solvers.collect::<Result<Vec<_>, _>>()?;
        let (mut meter, mut left) =
            (solvers[0].meter(Question::One), Vec::from_iter(variables.domains().cloned()));
        let is_consistent = self.settle(&solvers, &mut left, &mut meter);
        let handles = (0..variables.len()).map(|index| variables.handle(index));
        let value = (is_consistent != Ok(false)).then(|| handles.zip(left).collect());
        Ok(Outcome { value, stopped: is_consistent.err(), stats: meter.stats(0) })
    }

    /// Has the solvers narrow `left` in turn until none can, and tells whether every variable has a value left.
    fn settle(&self, solvers: &[Self], left: &mut [Domain], meter: &mut Meter) -> Result<bool, Stop> {
        let searches = solvers.iter().map(|solver| solver.unstarted(Question::One, (), meter));
        let (mut searches, mut path) = (searches.collect::<Result<Vec<_>, _>>()?, self.givens.to_vec());
        loop {
            let known = path.len();
            for search in &mut searches {
                if !search.start(&path, meter)? {
                    return Ok(false);
                }
                for (variable, domain) in left.iter_mut().enumerate() {
                    let gone =
                        std::mem::replace(domain, search.domain(variable)).intersection(&domain.complement());
                    let passed_on = gone.values().take_while(|_| solvers.len() > 1);
                    path.extend(passed_on.map(|value| Decision::new(variable, Atom::NotEqual, value)));
                }
            }
            if path.len() == known {
                return Ok(true);
            }
        }
    }
}
