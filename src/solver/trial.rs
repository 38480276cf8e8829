//! A short trial of two engines, before a count for which the model's shape does not say which is faster.

use super::split::{Piece, split};
use super::{Engine, Solver};
use crate::run::{Meter, Question, Search, Stop};

/// Each subtree on the way to the sample is one of at least this many, so the trial is a small part of the count.
const WAYS: usize = 32;
const MAX_LEVELS: usize = 16;
/// A subtree that takes fewer steps, some milliseconds, tells too little.
const SAMPLE_STEPS: u64 = 1 << 17;

impl Solver {
    /// This solver on the packed engine, if that counts a sample of the tree in clearly fewer steps.
    pub(super) fn packed_if_faster(&self) -> Option<&Self> {
        let is_in_doubt = self.compiled.facts.leave_doubt && self.givens.is_empty();
        is_in_doubt.then(|| self.compiled.faster.get_or_init(|| self.try_packed().ok()?).as_ref())?
    }

    fn try_packed(&self) -> Result<Option<Self>, Stop> {
        // The trial's nodes are no part of the count's.
        let meter = &mut self.meter(Question::Count);
        let (mut search, variables) = (self.search(Question::Count, meter)?, self.model().projected());
        let (mut nested, mut random) = (vec![Piece::whole(&[])], fastrand::Rng::with_seed(0));
        for level in 0..MAX_LEVELS {
            let mut finer = split(vec![nested[level].clone()], WAYS, &variables, &mut *search, meter)?;
            if finer.len() < WAYS {
                break;
            }
            nested.push(finer.swap_remove(random.u64(..finer.len() as u64) as usize));
        }
        for sample in nested[1..].iter().rev() {
            let steps = steps_to_count(&mut *search, sample, 16 * SAMPLE_STEPS, meter)?;
            if steps >= SAMPLE_STEPS {
                let packed = self.model().solver_with(self.options().clone().engine(Engine::Packed));
                let Ok(packed) = packed else { break };
                steps_to_count(&mut *packed.search(Question::Count, meter)?, sample, steps * 3 / 4, meter)?;
                return Ok(Some(packed));
            }
        }
        Ok(None)
    }
}

/// It gives up after `patience`.
fn steps_to_count(
    search: &mut dyn Search,
    piece: &Piece,
    patience: u64,
    meter: &mut Meter,
) -> Result<u64, Stop> {
    let before = meter.steps();
    meter.with_patience(patience, |meter| {
        search.start(&piece.path, meter)?;
        search.count(&mut 0, meter)
    })?;
    Ok(meter.steps() - before)
}
