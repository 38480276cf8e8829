//! Counts an exact cover with the help of its symmetries.

use super::Solver;
use super::split::Piece;
use crate::compile::{Cover, Permutation};
use crate::run::{Atom, Decision, Question};

impl Solver {
    /// The cover that a count searches, with the declared group if all of that is proved of it.
    pub(super) fn symmetric_cover(&self) -> Option<(&Cover, Vec<Permutation>)> {
        let compiled = &self.compiled;
        let is_usable = compiled.plan(Question::Count).is_ok_and(|plan| plan.is_cover())
            && self.givens.is_empty()
            && compiled.model.has_symmetries()
            && !compiled.options.ignore_symmetry;
        let cover = compiled.facts.cover.as_ref().filter(|_| is_usable)?;
        Some((cover, cover.symmetries(&compiled.model)?))
    }

    /// Every solution has one option of an item that the group keeps, and symmetric options have equally many.
    pub(super) fn cover_pieces(&self) -> Option<Vec<Piece>> {
        let (cover, group) = self.symmetric_cover()?;
        let piece = |(option, weight)| Piece {
            path: vec![Decision::new(option, Atom::Equal, 1)],
            weight: weight as u128,
        };
        Some(cover.representatives(&group)?.into_iter().map(piece).collect())
    }
}
