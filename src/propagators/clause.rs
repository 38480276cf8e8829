//! At least one of some flags is true.
//!
//! Domain consistent. Two open flags are kept at the front, as in the watched literals of Moskewicz et al. (2001),
//! so a call usually takes constant time, and at worst linear.

use smallvec::SmallVec;

use super::reified::Condition;
use crate::domain::BoolVar;
use crate::propagation::{Conflict, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct Clause(SmallVec<[BoolVar; 2]>);

impl Clause {
    pub fn new(flags: &[BoolVar]) -> Self {
        Self(flags.into())
    }
}

impl Condition for Clause {
    fn watch(&self, _: Option<bool>, watches: &mut Watches) {
        watches.on_flags(&self.0);
    }

    #[inline]
    fn truth(&mut self, store: &mut Store) -> Option<bool> {
        let mut truth = Some(false);
        for &flag in &self.0 {
            match store.truth(flag) {
                Some(true) => return Some(true),
                None => truth = None,
                Some(false) => {}
            }
        }
        truth
    }

    #[inline]
    fn enforce(&mut self, truth: bool, store: &mut Store) -> Result<Status, Conflict> {
        let flags = &mut self.0[..];
        if !truth {
            return flags.iter().try_for_each(|&flag| store.set(flag, false)).map(|()| Status::Entailed);
        }
        let mut open = 0;
        for position in 0..flags.len() {
            match store.truth(flags[position]) {
                Some(true) => return Ok(Status::Entailed),
                Some(false) => {}
                None => {
                    flags.swap(open, position);
                    open += 1;
                    if open == 2 {
                        return Ok(Status::Fixpoint);
                    }
                }
            }
        }
        if open == 0 { Err(Conflict) } else { store.set(flags[0], true).map(|()| Status::Entailed) }
    }
}
