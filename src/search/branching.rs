//! Chooses the general engine's next decision.

use std::sync::Arc;

use super::Heuristics;
use super::ordering::{Candidate, best};
use crate::domain::{IntVar, nth_in};
use crate::model::Phase;
use crate::propagation::{Halt, Space, Store};
use crate::run::{Atom, Decision, Meter, Origin, Stop, ValueOrder, VariableOrder};

/// A domain larger than this is halved where that keeps the order, since values would be refuted one by one.
const MAX_ENUMERATED: u64 = 1 << 12;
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

    fn second(&self) -> i64 {
        self.store.next_value(self.variable, self.min() + 1).unwrap_or(self.min())
    }

    fn degree(&self) -> f64 {
        self.weights[self.variable.index()].0
    }

    fn weight(&self) -> f64 {
        self.weights[self.variable.index()].1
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
                        let window =
                            if automatic && variables.len() > MAX_SCANNED { WINDOW } else { usize::MAX };
                        if order != VariableOrder::Input {
                            meter.work((rest.len() - skipped).min(window) as u64 / 8)?;
                        }
                        let open = rest[skipped..]
                            .iter()
                            .take(window)
                            .filter(|&&variable| !store.is_fixed(variable));
                        let chosen =
                            match self.last_conflict.filter(|_| automatic && self.heuristics.last_conflict) {
                                Some((_, variable)) => variable,
                                None => best(
                                    order,
                                    &self.heuristics.ties,
                                    open.map(|&variable| Open { variable, store, weights: &self.weights }),
                                )
                                .map_or(rest[skipped], |open| open.variable),
                            };
                        return self.value(IntVar::at(chosen.index()), value, space, meter).map(Some);
                    }
                }
            }
            self.cursor = Cursor { phase: self.cursor.phase + 1, first_open: 0 };
        }
        Ok(None)
    }

    fn value(
        &mut self,
        variable: IntVar,
        order: ValueOrder,
        space: &mut Space,
        meter: &mut Meter,
    ) -> Result<Decision, Stop> {
        let store = &space.store;
        let (min, max) = store.bounds(variable);
        let (middle, large) = (
            min + (max - min) / 2,
            max - min > MAX_ENUMERATED as i64 && store.size(variable) > MAX_ENUMERATED,
        );
        let lower_half = Decision::at_most(variable, middle);
        let wanted = self.heuristics.wants_high.get(variable.index()).copied().flatten();
        let value = match order {
            ValueOrder::Auto => match self.guide.get(variable.index()) {
                Some(&earlier) if store.contains(variable, earlier) && !self.wandering => earlier,
                _ if wanted.is_some() => {
                    return self.value(
                        variable,
                        if wanted == Some(true) { ValueOrder::Max } else { ValueOrder::Min },
                        space,
                        meter,
                    );
                }
                // A variable with no real bounds starts from the values that people expect.
                _ if large && min < 0 && max >= 0 => {
                    return Ok(Decision::new(variable.index(), Atom::AtLeast, 0));
                }
                _ if large => return Ok(if max < 0 { lower_half.opposite() } else { lower_half }),
                _ if self.wandering && !self.heuristics.optimising => {
                    return self.value(variable, ValueOrder::Random, space, meter);
                }
                _ => min,
            },
            ValueOrder::Min if !large => min,
            ValueOrder::Max if !large => max,
            ValueOrder::Min | ValueOrder::LowerHalf => return Ok(lower_half),
            ValueOrder::Max | ValueOrder::UpperHalf => return Ok(lower_half.opposite()),
            ValueOrder::Middle => {
                let above = store.next_value(variable, middle + 1).unwrap_or(max);
                let below = store
                    .ranges(variable)
                    .take_while(|range| range.0 <= middle)
                    .last()
                    .map_or(min, |range| range.1.min(middle));
                if below - min >= max - above { below } else { above }
            }
            ValueOrder::Median => nth_in(store.ranges(variable), (store.size(variable) - 1) / 2),
            ValueOrder::Random => {
                let value = nth_in(store.ranges(variable), self.random.u64(..store.size(variable)));
                if max - min > MAX_WALKED_SPAN && store.ranges(variable).nth(MAX_WALKED_RUNS).is_some() {
                    return Ok(if value <= middle { lower_half } else { lower_half.opposite() });
                }
                value
            }
            ValueOrder::LeastConstraining => self.least_constraining(variable, space, meter)?,
        };
        Ok(Decision::equal(variable, value))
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
