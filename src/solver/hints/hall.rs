//! The second rung: if k lanes lie within k others, the rest of those others goes. That is locked candidates for k = 1,
//! and otherwise naked subsets, hidden subsets and fish.

use std::sync::Arc;

use itertools::iproduct;
use smallvec::SmallVec;

use super::board::{Board, HallSet, Known, Why};

pub(super) const MAX_SIZE: usize = 4;

type Lanes = SmallVec<[usize; 8]>;

/// The search for base lanes of one family within cover lanes of another.
struct Search<'a> {
    board: &'a Board,
    size: usize,
    base_family: usize,
    cover_family: usize,
}

impl Search<'_> {
    /// `covers` with those of one more base, unless that is no base or they are then too many.
    fn with_base(&self, base: usize, covers: &Lanes) -> Option<Lanes> {
        if !self.board.layout.lanes[base].is_exact || self.board.counts[base] < 2 {
            return None;
        }
        let mut covers = covers.clone();
        for pair in self.board.live(base) {
            let cover = self.board.layout.lane_in(self.cover_family, pair)?;
            if !covers.contains(&cover) {
                covers.push(cover);
            }
            if covers.len() > self.size {
                return None;
            }
        }
        Some(covers)
    }

    /// The live pairs of the covers that are in none of the bases, each with any lane that it has in their family.
    fn outsiders<'a>(
        &'a self,
        bases: &'a Lanes,
        covers: &'a Lanes,
    ) -> impl Iterator<Item = (usize, Option<usize>)> {
        let pairs = covers.iter().flat_map(|&cover| self.board.live(cover));
        let with_lanes = pairs.map(|pair| (pair, self.board.layout.lane_in(self.base_family, pair)));
        with_lanes.filter(|(_, lane)| lane.is_none_or(|lane| !bases.contains(&lane)))
    }

    /// Adds later bases that meet the covers so far, until it has a set that removes something.
    fn extend(&self, bases: &Lanes, covers: &Lanes) -> Option<(HallSet, Vec<Known>)> {
        if bases.len() == self.size {
            let removed = Vec::from_iter(self.outsiders(bases, covers).map(|(pair, _)| Known::removed(pair)));
            let (mut bases, mut covers) = (bases.to_vec(), covers.to_vec());
            bases.sort_unstable();
            covers.sort_unstable();
            return (!removed.is_empty()).then_some((HallSet { bases, covers }, removed));
        }
        self.outsiders(bases, covers).filter_map(|(_, lane)| lane.filter(|&lane| lane > bases[0])).find_map(
            |next| {
                let covers = self.with_base(next, covers)?;
                self.extend(&bases.iter().copied().chain([next]).collect(), &covers)
            },
        )
    }
}

/// Applies the easiest set of at most `most` lanes, and tells whether there is one.
pub(super) fn deduce(board: &mut Board, most: usize) -> bool {
    let layout = Arc::clone(&board.layout);
    let mut families = Vec::from_iter(
        iproduct!(0..layout.families, 0..layout.families).filter(|(base, cover)| base != cover),
    );
    // Values within variables are seen first, then the reverse, and last places within places.
    families.sort_by_key(|&(base, cover)| (base != 0, cover != 0, std::cmp::Reverse(base)));
    for (size, (base_family, cover_family)) in iproduct!(1..=most, families) {
        let search = Search { board, size, base_family, cover_family };
        let mut firsts =
            (0..layout.lanes.len()).filter(|&lane| layout.lanes[lane].family == Some(base_family));
        let found = firsts.find_map(|first| {
            search.extend(&Lanes::from_elem(first, 1), &search.with_base(first, &Lanes::new())?)
        });
        if let Some((set, removed)) = found {
            board.deduce(Why::Hall(set.into()), &removed);
            return true;
        }
    }
    false
}
