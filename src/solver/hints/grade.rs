//! What a step costs, and a puzzle's grade. A cost follows from the rung and the size of the proof.

use std::cmp::Ordering;
use std::fmt;

use itertools::Itertools;

use super::board::{Argument, Why};
use super::layout::Layout;
use super::proofs::length;
use crate::run::{Outcome, Stop, named_enum};
use crate::solver::Solver;

/// The least cost on each rung.
const ONE_RULE: usize = 10;
const HALL_SET: usize = 20;
const CHAIN: usize = 40;
const SEARCH: usize = 100;
/// That of a chain of four links.
const LONG_CHAIN: usize = CHAIN + 6;
/// Steps that cost this much less than the hardest still count as hard.
const NEARLY: u32 = 4;

named_enum! {
    /// How hard a puzzle is for a person.
    pub enum Difficulty {
        /// Singles, and short looks at one rule
        #[default]
        Easy = "easy",
        /// Locked candidates, subsets and fish, or a long look at one rule
        Medium = "medium",
        /// Chains of up to three links, such as the wings
        Hard = "hard",
        /// Longer chains, or a search
        Fiendish = "fiendish",
    }
}

/// How hard a puzzle is, as a word and as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grade {
    /// The word for the hardest step.
    pub difficulty: Difficulty,
    /// The cost of the hardest step, and a fraction that grows with the number of steps that are about as hard.
    pub score: f64,
}

impl Grade {
    /// The grade of a puzzle whose steps have these costs.
    pub fn of(costs: &[u32]) -> Self {
        let hardest = costs.iter().copied().max().unwrap_or(0);
        let hard = costs.iter().filter(|&&cost| cost + NEARLY >= hardest).count() as f64;
        let difficulty = match hardest as usize {
            ..HALL_SET => Difficulty::Easy,
            HALL_SET..CHAIN => Difficulty::Medium,
            CHAIN..LONG_CHAIN => Difficulty::Hard,
            _ => Difficulty::Fiendish,
        };
        Self {
            difficulty,
            score: (100.0 * f64::from(hardest) + (100.0 * hard / (hard + 10.0)).floor()) / 100.0,
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:.2}", self.difficulty, self.score)
    }
}

impl Solver {
    /// How hard the puzzle is, from its [hints](Self::hints). It is `None` unless they finish it, as they do if it has one
    /// solution.
    pub fn grade(&self) -> Outcome<Option<Grade>> {
        let mut hints = self.hints();
        let costs = Vec::from_iter(std::iter::from_fn(|| hints.next_cost()));
        hints.outcome().map(|unknown| (unknown == Some(0)).then(|| Grade::of(&costs)))
    }

    /// Whether the puzzle is easier or harder than `wanted`. It takes no more steps than it needs to tell.
    pub(in crate::solver) fn compare_difficulty(&self, wanted: Difficulty) -> Result<Ordering, Stop> {
        let (mut hints, mut hardest) = (self.hints(), Difficulty::Easy);
        while hardest <= wanted.min(Difficulty::Hard)
            && let Some(cost) = hints.next_cost()
        {
            hardest = hardest.max(Grade::of(&[cost]).difficulty);
        }
        hints.stopped.map_or(Ok(hardest.cmp(&wanted)), Err)
    }
}

/// The cost of a step: its own argument, which comes last, and a little for each that it needs in passing.
pub(super) fn cost(layout: &Layout, step: &[Argument]) -> u32 {
    let own = |argument: &Argument| match &argument.why {
        Why::Given | Why::Supposed | Why::Taken(..) => 0,
        // The last value of a variable needs a witness for each other value, and the last place of a value needs fewer.
        Why::Single(lane) if layout.lanes[*lane].rule.is_none() => ONE_RULE + 5,
        Why::Single(_) => ONE_RULE,
        Why::Look(_) => (ONE_RULE
            + argument.premises.iter().map(|fact| layout.pairs[fact.pair].variable).unique().count())
        .min(CHAIN - 1),
        Why::Hall(set) => {
            let is_of_places = |lanes: &[usize]| usize::from(layout.lanes[lanes[0]].rule.is_some());
            HALL_SET + 4 * (set.bases.len() - 1) + is_of_places(&set.bases) * (1 + is_of_places(&set.covers))
        }
        Why::Chain(refutation) => {
            (CHAIN + 2 * length(&refutation.arguments).saturating_sub(1)).min(SEARCH - 1)
        }
        Why::Search(failures) => SEARCH + failures.checked_ilog2().unwrap_or(0) as usize,
    };
    let hardest = step.iter().map(own).max().unwrap_or(0);
    let most = if hardest < CHAIN { CHAIN - 1 } else { hardest };
    (hardest + length(step).saturating_sub(1)).min(most) as u32
}
