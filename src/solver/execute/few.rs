//! Finds all of a few solutions in any order, and then counts them or lists them in lexicographic order.

use std::sync::Arc;

use super::listing::Listing;
use super::{Execution, Step};
use crate::run::{Count, Meter, Question, Stop};
use crate::solver::Solver;
use crate::solver::plan::Leaf;

/// A model with this many solutions is probably no puzzle, so the other plans get most of the work.
pub(super) const SEVERAL: usize = 4;

pub(super) struct Few {
    /// `None` once it has found them all.
    listing: Option<Listing>,
    leaf: Arc<Leaf>,
    most: usize,
    is_count: bool,
    /// Once they are all there, from the last in order to the first.
    solutions: Vec<Box<[i64]>>,
}

impl Few {
    pub fn new(solver: &Solver, leaf: &Arc<Leaf>, most: usize, question: Question) -> Self {
        let listing = Some(Listing::new(solver, leaf));
        Self {
            listing,
            leaf: Arc::clone(leaf),
            most,
            is_count: question == Question::Count,
            solutions: Vec::new(),
        }
    }
}

impl Execution for Few {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        while let Some(listing) = &mut self.listing {
            match listing.advance(meter)? {
                Step::Solution(_) if self.solutions.len() == self.most => return Err(Stop::GaveUp),
                Step::Solution(values) => {
                    self.solutions.push(values);
                    if self.solutions.len() == SEVERAL {
                        return Ok(Step::Paused);
                    }
                }
                Step::Paused => return Ok(Step::Paused),
                Step::Finished => {
                    self.listing = None;
                    self.solutions.sort_unstable_by(|one, other| other.cmp(one));
                }
            }
        }
        Ok(if self.is_count {
            Step::Finished
        } else {
            self.solutions.pop().map_or(Step::Finished, Step::Solution)
        })
    }

    fn found(&self) -> Count {
        (self.solutions.len() as u128).into()
    }

    fn fraction_done(&self) -> f64 {
        0.0
    }

    fn favourite(&self) -> &Arc<Leaf> {
        &self.leaf
    }
}
