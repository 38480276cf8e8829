//! Follows deductions back to the facts that they rest on.

use std::collections::{BTreeMap, BTreeSet};

use super::board::{Argument, Board, Known, Why};
use super::looks::Looks;
use crate::run::{Meter, Stop};

/// What a look is taken to rest on: all that was known of its variables, or the fewest facts, which takes longer.
pub(super) enum Care<'a> {
    Rough,
    Exact(&'a mut Looks, &'a mut Meter),
}

impl Board {
    /// What some facts of the deduction at `position` rest on.
    fn premises(&self, position: usize, facts: &[Known], care: &mut Care) -> Result<Vec<Known>, Stop> {
        let lanes = &self.layout.lanes;
        Ok(match &self.deductions[position].why {
            Why::Given | Why::Supposed | Why::Search(_) => Vec::new(),
            Why::Taken(pair, _) => vec![Known::placed(*pair)],
            Why::Single(lane) => {
                let others = lanes[*lane].pairs.iter().filter(|&&pair| !facts.contains(&Known::placed(pair)));
                others.copied().map(Known::removed).collect()
            }
            Why::Hall(set) => {
                let is_covered =
                    |pair: usize| self.layout.lanes_of[pair].iter().any(|lane| set.covers.contains(lane));
                let pairs = set.bases.iter().flat_map(|&base| &lanes[base].pairs).copied();
                pairs.filter(|&pair| !is_covered(pair)).map(Known::removed).collect()
            }
            Why::Chain(refutation) => refutation.premises.clone(),
            Why::Look(part) => {
                let mut known = self.known_of(&self.layout.parts[*part].variables, position);
                let Care::Exact(looks, meter) = care else { return Ok(known) };
                // The latest facts make the shortest argument.
                known.sort_by_key(|&fact| std::cmp::Reverse(self.cause(fact)));
                looks.explain(&self.layout, *part, &known, facts, meter)?
            }
        })
    }

    /// The arguments that the deduction at `position` needs, in order and with that one last. The facts of which `is_taken`
    /// is true need none. An argument has the facts that a later one needs, and those that it is `wanted` to have.
    pub fn proof(
        &self,
        position: usize,
        is_taken: impl Fn(Known) -> bool,
        is_wanted: impl Fn(&Why, Known) -> bool,
        mut care: Care,
    ) -> Result<Vec<Argument>, Stop> {
        let mut needed = BTreeMap::from([(position, BTreeSet::new())]);
        let mut arguments = Vec::new();
        while let Some((position, mut facts)) = needed.pop_last() {
            let deduction = &self.deductions[position];
            facts.extend(
                self.trail[deduction.facts.clone()]
                    .iter()
                    .filter(|&&fact| is_wanted(&deduction.why, fact) && !is_taken(fact)),
            );
            let facts = Vec::from_iter(facts);
            let premises = self.premises(position, &facts, &mut care)?;
            for &premise in premises.iter().filter(|&&premise| !is_taken(premise)) {
                needed.entry(self.cause(premise).expect("a premise is known")).or_default().insert(premise);
            }
            arguments.push(Argument { why: deduction.why.clone(), facts, premises });
        }
        arguments.reverse();
        Ok(arguments)
    }
}

/// How many of these take a thought.
pub(super) fn length(arguments: &[Argument]) -> usize {
    arguments
        .iter()
        .filter(|argument| !matches!(argument.why, Why::Given | Why::Supposed | Why::Taken(..)))
        .count()
}
