//! The connected components of a model's constraint graph, each of which can be solved without the others.

use std::cmp::Reverse;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::domain::IntVar;
use crate::model::{Connective, Constraint, Model, Phase, Rule, Substitution};
use crate::propagation::Strength;

pub(crate) struct Components {
    /// Those with the most variables come first.
    pub constrained: Vec<Component>,
    /// The variables in no constraint.
    pub isolated: FixedBitSet,
    /// The variables that tell solutions apart.
    pub projected: FixedBitSet,
}

#[derive(Default)]
pub(crate) struct Component {
    /// Ascending. A variable with one value joins nothing, so it may be in several components.
    pub variables: Vec<usize>,
    pub constraints: Vec<Constraint>,
}

/// Union-find with path halving. Each entry is a variable's parent.
pub(crate) struct Forest(Vec<u32>);

impl Forest {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn unite(&mut self, first: u32, second: u32) {
        let (first, second) = (self.root(first), self.root(second));
        self.0[second as usize] = first;
    }

    pub fn root(&mut self, mut variable: u32) -> u32 {
        while self.0[variable as usize] != variable {
            let grandparent = self.0[self.0[variable as usize] as usize];
            self.0[variable as usize] = grandparent;
            variable = grandparent;
        }
        variable
    }

    /// Joins the `open` variables of a constraint, and gives their root if there are any.
    fn join(&mut self, constraint: &Constraint, open: &FixedBitSet) -> Option<u32> {
        let mut joined = None;
        constraint.visit_views(&mut |view| {
            if open[view.index()] {
                let root = self.root(view.id);
                self.0[root as usize] = *joined.get_or_insert(root);
            }
        });
        joined
    }
}

/// Visits `constraints`, with conjunctions taken apart, and the strength that is asked of each.
fn visit_conjuncts(
    constraints: &[Constraint],
    strength: Option<Strength>,
    visit: &mut impl FnMut(&Constraint, Option<Strength>),
) {
    for constraint in constraints {
        let strength = strength.max(constraint.strength);
        match &constraint.rule {
            Rule::Logic(logic) if logic.connective == Connective::All => {
                visit_conjuncts(&logic.parts, strength, visit);
            }
            _ => visit(constraint, strength),
        }
    }
}

impl Components {
    /// The components, or `None` if constraints join all the variables that have a choice of values.
    pub fn of(model: &Model) -> Option<Self> {
        let count = model.variables.len();
        let mut open = FixedBitSet::with_capacity(count);
        for block in model.variables.blocks().iter().filter(|block| block.domain.size() != 1) {
            open.insert_range(block.first as usize..(block.first + block.count) as usize);
        }
        let (mut forest, mut is_constrained) = (Forest::new(count), false);
        visit_conjuncts(&model.constraints, None, &mut |constraint, _| {
            is_constrained |= forest.join(constraint, &open).is_some();
        });
        let roots = open.ones().filter(|&variable| forest.0[variable] as usize == variable).count();
        if roots == usize::from(is_constrained) {
            return None;
        }

        let (mut constrained, mut positions) = (Vec::<Component>::new(), FxHashMap::default());
        visit_conjuncts(&model.constraints, None, &mut |constraint, strength| {
            let position = *positions.entry(forest.join(constraint, &open)).or_insert_with(|| {
                constrained.push(Component::default());
                constrained.len() - 1
            });
            constrained[position].variables.extend(constraint.scope());
            constrained[position].constraints.push(Constraint { strength, ..constraint.clone() });
        });
        let mut isolated = FixedBitSet::with_capacity(count);
        for Component { variables, .. } in &mut constrained {
            variables.sort_unstable();
            variables.dedup();
            variables.shrink_to_fit();
            isolated.extend(variables.iter().copied());
        }
        isolated.toggle_range(..);
        constrained.sort_by_key(|component| Reverse(component.variables.len()));
        Some(Self { constrained, isolated, projected: model.projected() })
    }
}

impl Component {
    /// A model of this component alone, whose variables are `variables` in order. It is projected on those of them
    /// that are `projected` in `whole`.
    pub fn model(&self, whole: &Model, projected: &FixedBitSet) -> Model {
        let (mut model, mut projection) = (Model::new(), Vec::new());
        for &variable in &self.variables {
            let copy = model.int_var("", whole.variables.domain(variable).clone());
            projection.extend(projected[variable].then_some(copy));
        }
        model.project(projection);
        let mut substitution =
            Substitution::new(|view| self.view(&model, view).expect("it has its constraints' variables"));
        let constraints =
            self.constraints.iter().map(|constraint| substitution.constraint(constraint)).collect();
        model.constraints = Arc::new(constraints);
        model
    }

    /// Gives this component's `model` what it can use of the phases and symmetries of `whole`.
    pub fn inherit_hints(&self, model: &mut Model, whole: &Model) {
        for phase in &whole.phases {
            if let Phase::Ordered(views, variable, value) = phase {
                let views: Vec<_> = views.iter().filter_map(|&view| self.view(model, view)).collect();
                model.branch(views, *variable, *value);
            }
        }
        for symmetry in &whole.symmetries {
            let numbered = symmetry.variables().iter().enumerate();
            let kept = numbered.filter_map(|(at, view)| Some((at, self.view(model, view)?)));
            let (positions, views): (Vec<_>, Vec<_>) = kept.unzip();
            let map = Arc::clone(&symmetry.map);
            // A map that leaves the component gives a position that its list lacks, and so goes unused.
            model.symmetry(&views, move |position, value| {
                let (image, value) = map(positions[position], value);
                (positions.binary_search(&image).unwrap_or(usize::MAX), value)
            });
        }
    }

    /// What a view of the whole model is in this component's `model`, if its variable is there.
    fn view(&self, model: &Model, view: IntVar) -> Option<IntVar> {
        let position = self.variables.binary_search(&view.index()).ok()?;
        Some(IntVar { offset: view.offset, ..model.variables.handle(position) })
    }
}
