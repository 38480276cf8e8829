//! A result is the greatest, or the least, of some variables.
//!
//! Bounds consistent, in linear time.

use smallvec::SmallVec;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

/// Written for the greatest; the least is the greatest of the negations.
#[derive(Clone)]
pub(crate) struct Extremum<const GREATEST: bool> {
    operands: SmallVec<[IntVar; 2]>,
    result: IntVar,
}

impl<const GREATEST: bool> Extremum<GREATEST> {
    pub fn new(operands: &[IntVar], result: IntVar) -> Self {
        Self { operands: operands.into(), result }
    }

    fn bounds(store: &Store, variable: IntVar) -> (i64, i64) {
        if GREATEST { store.bounds(variable) } else { (-store.max(variable), -store.min(variable)) }
    }

    fn set_bounds(store: &mut Store, variable: IntVar, min: i64, max: i64) -> Result<(), Conflict> {
        if GREATEST { store.set_bounds(variable, min, max) } else { store.set_bounds(variable, -max, -min) }
    }
}

impl<const GREATEST: bool> Propagator for Extremum<GREATEST> {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, &self.operands);
        watches.on(Event::Bounds, &[self.result]);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        const NONE: i64 = -i64::MAX;
        let (floor, ceiling) = Self::bounds(store, self.result);
        let (mut low, mut high, mut reaching, mut last) = (NONE, NONE, 0, self.result);
        for &operand in &self.operands {
            Self::set_bounds(store, operand, NONE, ceiling)?;
            let (min, max) = Self::bounds(store, operand);
            (low, high) = (low.max(min), high.max(max));
            if max >= floor {
                (reaching, last) = (reaching + 1, operand);
            }
        }
        Self::set_bounds(store, self.result, low, high)?;
        if reaching == 1 {
            Self::set_bounds(store, last, floor, ceiling)?;
        }
        Ok(if low == high { Status::Entailed } else { Status::Active })
    }

    fn cost(&self) -> Cost {
        if self.operands.len() <= 2 { Cost::Constant } else { Cost::Linear }
    }
}
