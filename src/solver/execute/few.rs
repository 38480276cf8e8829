//! Finds all of a few solutions in any order, and then answers from the sorted list.

use std::sync::Arc;

use super::listing::Listing;
use super::survey::{Survey, Tallies, draw_ranks};
use super::{Execution, Step};
use crate::run::{Count, Meter, Question, Stop};
use crate::solver::Solver;
use crate::solver::plan::Leaf;

/// A model with this many solutions is probably no puzzle, so the other plans get most of the work.
pub(super) const SEVERAL: usize = 4;

pub(super) struct Few {
    /// `None` once it has found them all.
    listing: Option<Listing>,
    solver: Solver,
    most: usize,
    question: Question,
    /// Once they are all there, from the last in order to the first.
    solutions: Vec<Box<[i64]>>,
}

impl Few {
    pub fn new(solver: &Solver, leaf: &Arc<Leaf>, most: usize, question: Question) -> Self {
        let listing = Some(Listing::new(solver, leaf));
        Self { listing, solver: solver.clone(), most, question, solutions: Vec::new() }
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
        Ok(if self.question != Question::All {
            Step::Finished
        } else {
            self.solutions.pop().map_or(Step::Finished, Step::Solution)
        })
    }

    fn found(&self) -> Count {
        (self.solutions.len() as u128).into()
    }

    fn survey(&mut self, _: &mut Meter) -> Result<Survey, Stop> {
        if self.question == Question::Sample {
            let solution = |rank: Count| self.solutions[rank.to_f64() as usize].clone();
            return Ok(Survey::of_draws(
                draw_ranks(&self.found(), &self.solver).into_iter().map(solution).collect(),
            ));
        }
        let mut tallies = Tallies::default();
        self.solutions.iter().try_for_each(|solution| tallies.add(solution))?;
        let tallies = Tallies::merged([&tallies].into_iter(), self.solver.model().variables.len());
        Ok(Survey::of_tallies(self.found(), tallies, self.question))
    }
}
