//! Chooses the general engine's next decision.

use std::sync::Arc;

use super::Heuristics;
use super::ordering::{Candidate, First, best, first};
use crate::domain::IntVar;
use crate::model::Phase;
use crate::propagation::{Halt, Space, Store};
use crate::run::{Decision, Meter, Origin, Stop, ValueOrder, VariableOrder};

/// Finding a random value walks the runs of a domain, and refuting it adds one. So a domain that spans more than this,
/// in more runs than this, is halved towards the value instead.
const MAX_WALKED_SPAN: i64 = 512;
const MAX_WALKED_RUNS: usize = 32;
/// The most values that are probed for the least constraining.
const MAX_PROBED: usize = 256;
/// In a phase of more variables than this, the automatic order looks only at a few from the first open one on.
const MAX_SCANNED: usize = 5000;
const WINDOW: usize = 256;

/// How far the search has come through its phases. Everything before this place is fixed.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub phase: usize,
    first_open: usize,
}

pub(super) struct Branching {
    pub heuristics: Arc<Heuristics>,
    pub cursor: Cursor,
    /// The best solution so far, whose values are tried first.
    pub guide: Vec<i64>,
    /// Whether automatic values are random, as after every other restart.
    pub wandering: bool,
    /// Each variable's degree, and its weight.
    weights: Vec<(f64, f64)>,
    /// The phase and the variable of the latest failed decision, which stays first until it gets a value
    /// (last-conflict reasoning: Lecoutre et al., 2009).
    last_conflict: Option<(usize, IntVar)>,
    random: fastrand::Rng,
}

struct Open<'a> {
    variable: IntVar,
    store: &'a Store,
    weights: &'a [(f64, f64)],
}

impl Candidate for Open<'_> {
    fn size(&self) -> u64 {
        self.store.size(self.variable)
    }

    fn min(&self) -> i64 {
        self.store.min(self.variable)
    }

    fn max(&self) -> i64 {
        self.store.max(self.variable)
    }

    fn ranges(&self) -> impl Iterator<Item = (i64, i64)> {
        self.store.ranges(self.variable)
    }

    fn degree(&self) -> f64 {
        self.weights[self.variable.index()].0
    }

    fn weight(&self) -> f64 {
        self.weights[self.variable.index()].1
    }
}

impl Open<'_> {
    /// Whether a constraint on it has had a conflict.
    fn has_failed(&self) -> bool {
        self.weights.get(self.variable.index()).is_some_and(|(degree, weight)| *weight >= degree + 1.0)
    }
}

impl Branching {
    pub fn new(heuristics: Arc<Heuristics>, seed: u64) -> Self {
        let mut weights = Vec::new();
        if let Some(scopes) = &heuristics.scopes {
            // A variable in no constraint has a small weight, so that it comes last.
            weights.resize(heuristics.variables, (0.0, 1e-6));
            for &variable in scopes.entries() {
                let degree = weights[variable as usize].0 + 1.0;
                weights[variable as usize] = (degree, degree);
            }
        }
        let random = fastrand::Rng::with_seed(seed);
        Self {
            heuristics,
            cursor: Cursor::default(),
            guide: Vec::new(),
            wandering: false,
            weights,
            last_conflict: None,
            random,
        }
    }

    /// Notes that `decision` failed, on `origin`.
    pub fn blame(&mut self, decision: Decision, origin: Origin) {
        let Some(scope) = self.heuristics.scope(origin) else { return };
        for &variable in scope {
            self.weights[variable as usize].1 += 1.0;
        }
        self.last_conflict.get_or_insert((self.cursor.phase, IntVar::at(decision.index())));
    }

    /// The next decision, which is neither true nor false yet, or `None` if every variable is fixed.
    pub fn decide(&mut self, space: &mut Space, meter: &mut Meter) -> Result<Option<Decision>, Stop> {
        let store = &space.store;
        while let Some(phase) = self.heuristics.phases.get(self.cursor.phase) {
            match *phase {
                Phase::Custom(ref decide) => {
                    let splits = |decision: &Decision| {
                        decision.index() < self.heuristics.variables && store.decided(*decision).is_none()
                    };
                    if let Some(decision) = decide(store).filter(splits) {
                        return Ok(Some(decision));
                    }
                }
                Phase::Ordered(ref variables, order, value) => {
                    let rest = &variables[self.cursor.first_open..];
                    if let Some(skipped) = rest.iter().position(|&variable| !store.is_fixed(variable)) {
                        self.cursor.first_open += skipped;
                        self.last_conflict.take_if(|(phase, variable)| {
                            *phase != self.cursor.phase || store.is_fixed(*variable)
                        });
                        let automatic = order == VariableOrder::Auto;
                        let is_long = automatic && variables.len() > MAX_SCANNED;
                        let window = (rest.len() - skipped).min(if is_long { WINDOW } else { usize::MAX });
                        if order != VariableOrder::Input {
                            meter.work(window as u64 / 8)?;
                        }
                        let chosen = match self.last_conflict {
                            Some((_, variable)) if automatic && self.heuristics.last_conflict => variable,
                            _ => self.choose(order, &rest[skipped..][..window], store),
                        };
                        return self.value(IntVar::at(chosen.index()), value, space, meter).map(Some);
                    }
                }
            }
            self.cursor = Cursor { phase: self.cursor.phase + 1, first_open: 0 };
        }
        Ok(None)
    }

    /// The best of some variables, of which the first is open. Its loop is tighter in a function of its own.
    #[inline(never)]
    fn choose(&self, order: VariableOrder, variables: &[IntVar], store: &Store) -> IntVar {
        let open = variables.iter().filter(|&&variable| !store.is_fixed(variable));
        let open = open.map(|&variable| Open { variable, store, weights: &self.weights });
        best(order, &self.heuristics.ties, open).map_or(variables[0], |open| open.variable)
    }

    fn value(
        &mut self,
        variable: IntVar,
        order: ValueOrder,
        space: &mut Space,
        meter: &mut Meter,
    ) -> Result<Decision, Stop> {
        if order == ValueOrder::LeastConstraining {
            return Ok(Decision::equal(variable, self.least_constraining(variable, space, meter)?));
        }
        let open = Open { variable, store: &space.store, weights: &self.weights };
        let (min, max) = space.store.bounds(variable);
        let wants_high = self.heuristics.wants_high.get(variable.index()).copied().flatten();
        let order = match (self.guide.get(variable.index()), wants_high) {
            _ if order != ValueOrder::Auto => order,
            (Some(&earlier), _) if space.store.contains(variable, earlier) && !self.wandering => {
                return Ok(Decision::equal(variable, earlier));
            }
            (_, Some(true)) => ValueOrder::Max,
            (_, Some(false)) => ValueOrder::Min,
            // A variable with no real bounds starts from the values that people expect.
            _ if open.is_large() && min < 0 && max >= 0 => {
                return Ok(Decision::at_most(variable, -1).opposite());
            }
            // Once values have failed, whole ranges may.
            _ if open.is_large() && open.has_failed() => {
                let lower_half = Decision::at_most(variable, open.middle());
                return Ok(if max < 0 { lower_half.opposite() } else { lower_half });
            }
            _ if open.is_large() && max < 0 => ValueOrder::Max,
            _ if !open.is_large() && self.wandering && !self.heuristics.optimising => ValueOrder::Random,
            _ => ValueOrder::Min,
        };
        let is_scattered = order == ValueOrder::Random
            && max - min > MAX_WALKED_SPAN
            && open.ranges().nth(MAX_WALKED_RUNS).is_some();
        let lower_half = Decision::at_most(variable, open.middle());
        Ok(match first(order, &open, &mut self.random) {
            First::Value(value) if !is_scattered => Decision::equal(variable, value),
            First::Value(value) if value <= open.middle() => lower_half,
            First::LowerHalf => lower_half,
            First::Value(_) | First::UpperHalf => lower_half.opposite(),
        })
    }

    /// The value after whose propagation most values are left.
    fn least_constraining(
        &self,
        variable: IntVar,
        space: &mut Space,
        meter: &mut Meter,
    ) -> Result<i64, Stop> {
        let mark = space.mark();
        let mut best = (0, space.store.min(variable));
        for value in space.store.values(variable).take(MAX_PROBED).collect::<Vec<_>>() {
            let result = space.store.fix(variable, value).map(|()| space.propagate(meter));
            let left: u128 = (0..self.heuristics.variables)
                .map(|other| u128::from(space.store.size(IntVar::at(other))))
                .sum();
            space.restore(mark);
            match result {
                Ok(Ok(())) if left > best.0 => best = (left, value),
                Ok(Err(Halt::Stopped(stop))) => return Err(stop),
                _ => {}
            }
        }
        Ok(best.1)
    }
}
