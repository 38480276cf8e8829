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

    #[inline(always)]
    fn reaches_bounds(store: &mut Store, variable: IntVar, min: i64, max: i64) -> Result<bool, Conflict> {
        let (min, max) = if GREATEST { (min, max) } else { (-max, -min) };
        store.reaches_bounds(variable, min, max)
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
        let (mut low, mut high, mut reaching) = (NONE, NONE, 0);
        for &operand in &self.operands {
            let (min, max) = Self::bounds(store, operand);
            (low, high, reaching) = (low.max(min), high.max(max), reaching + usize::from(max >= floor));
        }
        let mut exact = Self::reaches_bounds(store, self.result, low, high)?;
        if (high > ceiling) | ((reaching == 1) & (low < floor)) {
            for &operand in &self.operands {
                let is_needed = reaching == 1 && Self::bounds(store, operand).1 >= floor;
                exact &= Self::reaches_bounds(store, operand, if is_needed { floor } else { NONE }, ceiling)?;
            }
        }
        Ok(match exact {
            false => Status::Active,
            true if low == high => Status::Entailed,
            true => Status::Fixpoint,
        })
    }

    fn cost(&self) -> Cost {
        if self.operands.len() <= 2 { Cost::Constant } else { Cost::Linear }
    }
}
