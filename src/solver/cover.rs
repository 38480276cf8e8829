//! Counts an exact cover with the help of its symmetries.

use super::split::Piece;
use super::{Options, Solver};
use crate::compile::{Cover, Permutation};
use crate::run::{Atom, Decision, Meter, Outcome, Question, Stop};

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

    /// By Burnside's lemma, the classes are as many as the solutions that an element of the group fixes, on average.
    pub(super) fn count_classes(
        &self,
        cover: &Cover,
        group: &[Permutation],
        meter: &mut Meter,
    ) -> Outcome<u128> {
        let options = Options { up_to_symmetry: false, ..self.options().clone() };
        let models =
            [self.model().clone()].into_iter().chain(group.iter().map(|element| cover.fixed_by(element)));
        let (mut total, mut stopped) = (0u128, None);
        for model in models {
            // A smaller model over the same flags is valid too, and any engine may take it.
            let solver = model.solver_with(options.clone().engine(super::Engine::Auto));
            let fixed = solver.map(|solver| solver.count_whole(meter));
            (total, stopped) =
                fixed.map_or((total, Some(Stop::TooLarge)), |fixed| (total + fixed.value, fixed.stopped));
            if stopped.is_some() {
                break;
            }
        }
        let classes = total.div_ceil(group.len() as u128 + 1);
        Outcome { value: classes, stopped, stats: meter.stats(classes) }
    }
}
