//! For Burnside's lemma on a conflict graph: the solutions that each symmetry leaves as they are.

use fixedbitset::FixedBitSet;

use super::{ConflictGraph, Group, MAX_LISTED_GROUP, Permutation};
use crate::model::Model;

impl ConflictGraph {
    /// Whether `permutation` keeps the live pairs and their conflicts. It then maps solutions to solutions, even if it
    /// exchanges variables and values: as many pairs as variables, none in conflict, must be one for each variable.
    pub fn is_preserved_by(&self, permutation: &Permutation, live: &FixedBitSet) -> bool {
        live.ones().all(|pair| {
            let image = permutation[pair] as usize;
            let is_kept = |other: usize| self.conflicts[image][permutation[other] as usize];
            live[image] && self.conflicts[pair].intersection(live).all(is_kept)
        })
    }

    /// A model for each element of the declared group but the identity, if the whole group is proved of the graph.
    pub fn fixed_by_symmetries(&self, model: &Model) -> Option<Vec<Model>> {
        let generators = model.generators(&self.pairs);
        let is_proved = self.residual.is_empty()
            && generators.len() == model.symmetries.len()
            && generators.iter().all(|generator| self.is_preserved_by(generator, &self.allowed));
        if !is_proved {
            return None;
        }
        let group = Group::close(&generators, MAX_LISTED_GROUP)?;
        Some(group.iter().map(|element| self.fixed_by(model, element)).collect())
    }

    /// Each pair of a solution brings its image with it.
    fn fixed_by(&self, model: &Model, element: &Permutation) -> Model {
        let mut fixed = Model { symmetries: Vec::new(), ..model.clone() };
        let holds =
            |pair: usize| model.variables.handle(self.pairs.variable(pair)).eq(self.pairs.value(pair));
        for pair in self.allowed.ones().filter(|&pair| element[pair] as usize != pair) {
            let image = element[pair] as usize;
            let is_ruled_out = self.conflicts[pair][image];
            fixed.require(if is_ruled_out { !holds(pair) } else { holds(pair).implies(holds(image)) });
        }
        fixed
    }
}
