//! Classes of solutions, without a look at each member. That needs the whole group to be proved of the model.
//!
//! By Burnside's lemma, the classes are as many as the solutions that an element of the group fixes, on average.

use super::orbits::{MAX_LISTED_GROUP, preserves};
use super::plan::Method;
use super::{Engine, Options, Propagation, Solver};
use crate::compile::{ConflictGraph, Group, Permutation};
use crate::model::Model;
use crate::run::{Meter, Outcome, Question, Stop};

impl Solver {
    /// A solver whose solutions are the least of each class, if constraints can say which those are.
    pub(super) fn of_least(&self) -> Option<Self> {
        let options = self.options();
        let is_free = (options.engine, options.propagation) == (Engine::Auto, Propagation::Auto)
            && !options.ignore_symmetry
            && !options.plain_learning;
        let precedences = self.compiled.precedences(&self.givens).filter(|_| is_free)?;
        let mut model = self.model().clone();
        model.symmetries = Default::default();
        precedences.into_iter().for_each(|precedence| model.require(precedence));
        let solver = model.solver_with(Options { up_to_symmetry: false, ..options.clone() }).ok()?;
        Some(Self { givens: self.givens.clone(), ..solver })
    }

    /// The number of classes, unless the solutions have to be sorted into them one by one.
    pub(super) fn count_classes(&self, meter: &mut Meter) -> Option<Outcome<u128>> {
        if let Some(least) = self.of_least() {
            return Some(least.count_whole(meter));
        }
        if let Some((cover, group)) = self.symmetric_cover() {
            return Some(self.average(group.iter().map(|element| cover.fixed_by(element)), meter));
        }
        let (compiled, model) = (&self.compiled, self.model());
        let is_usable =
            compiled.plan(Question::Count).is_ok_and(|plan| matches!(plan.leader(), Method::Packed(_)))
                && self.givens.is_empty()
                && !compiled.options.ignore_symmetry;
        // A stop is met again by the count that takes over.
        let graph = is_usable.then(|| compiled.graph(meter).ok())???;
        let generators = model.generators(&graph.pairs);
        let is_proved = graph.residual.is_empty()
            && generators.len() == model.symmetries.len()
            && generators.iter().all(|generator| preserves(graph, &graph.allowed, generator));
        let group = is_proved.then(|| Group::close(&generators, MAX_LISTED_GROUP))??;
        Some(self.average(group.iter().map(|element| fixed_by(model, graph, element)), meter))
    }

    /// `fixed` has a model for each element of the group but the identity.
    fn average(&self, fixed: impl ExactSizeIterator<Item = Model>, meter: &mut Meter) -> Outcome<u128> {
        let options = Options { up_to_symmetry: false, ..self.options().clone() }.engine(Engine::Auto);
        let (elements, mut total, mut stopped) = (fixed.len() as u128 + 1, 0u128, None);
        for model in [self.model().clone()].into_iter().chain(fixed) {
            // A smaller model over the same variables is valid too, and any engine may take it.
            let count = model.solver_with(options.clone()).map(|solver| solver.count_whole(meter));
            (total, stopped) =
                count.map_or((total, Some(Stop::TooLarge)), |count| (total + count.value, count.stopped));
            if stopped.is_some() || total == 0 {
                break;
            }
        }
        let classes = total.div_ceil(elements);
        Outcome { value: classes, stopped, stats: meter.stats(classes) }
    }
}

/// The model whose solutions are those that `element` maps to themselves: each pair brings its image with it.
fn fixed_by(model: &Model, graph: &ConflictGraph, element: &Permutation) -> Model {
    let mut fixed = model.clone();
    fixed.symmetries = Default::default();
    let holds = |pair: usize| model.variables.handle(graph.pairs.variable(pair)).eq(graph.pairs.value(pair));
    for pair in graph.allowed.ones().filter(|&pair| element[pair] as usize != pair) {
        let image = element[pair] as usize;
        fixed.require(if graph.conflicts[pair][image] {
            !holds(pair)
        } else {
            holds(pair).implies(holds(image))
        });
    }
    fixed
}
