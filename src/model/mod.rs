//! Models: variables, constraints and symmetries as plain data.

mod arithmetic;
mod check;
mod choice;
mod clue;
mod constraint;
mod decomposition;
mod describe;
mod directions;
mod expr;
mod global;
mod goal;
mod grid;
mod hint;
mod logic;
mod phrases;
mod preferences;
mod solution;
mod states;
mod substitute;
mod symmetry;
mod tally;
mod terms;
mod validate;
mod variables;

use std::sync::Arc;

pub use arithmetic::*;
pub use choice::Choice;
pub use clue::{Clue, Variable};
pub use constraint::Constraint;
pub(crate) use constraint::{Relation, Rule, Scope};
pub(crate) use decomposition::{Decomposer, pair_count, pairs};
pub use directions::{Cell, Direction, cell_name};
pub use expr::{Expr, MAX_NESTING};
pub(crate) use expr::{Node, Operation, Operator, Term};
pub use global::{Global, global};
pub(crate) use goal::{Objective, Phase};
pub use grid::Grid;
pub use hint::{Fact, Hint, Link, Reasoning};
use itertools::Itertools;
pub(crate) use logic::{Connective, Logic};
pub use logic::{all, any};
pub(crate) use phrases::{Phrasebook, Phrases, Rewording};
use preferences::Preference;
pub use solution::{Readable, Solution};
pub(crate) use states::MakeMachine;
pub use states::States;
pub(crate) use substitute::Substitution;
pub(crate) use symmetry::Symmetry;
pub use tally::Tally;
pub(crate) use terms::{Terms, Views};
pub use variables::MAX_VARIABLES;
use variables::Shape;
pub(crate) use variables::{Labels, Variables};

use crate::domain::{BoolVar, Domain, IntVar};
use crate::run::Restarts;

/// A problem: variables, and the rules that their values must obey.
///
/// Stating a model cannot fail. Mistakes, such as an overflow or another model's variable, surface once, at
/// [`solver`](Self::solver).
///
/// ```
/// use ferz::{Model, all_different};
///
/// let mut model = Model::new();
/// let seats = model.int_vars("seat", 3, 1..=3);
/// model.require(all_different(&seats));
/// model.require(seats[0].lt(seats[2]));
/// assert_eq!(model.solver()?.count().finished()?, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Model {
    // Shared, so that a solver keeps a model without copying it.
    pub(crate) variables: Arc<Variables>,
    pub(crate) constraints: Arc<Vec<Constraint>>,
    pub(crate) symmetries: Vec<Symmetry>,
    pub(crate) objective: Option<Objective>,
    /// The objectives that break its ties, in order.
    pub(crate) tie_breakers: Vec<Objective>,
    /// The rules whose cost one of those adds up.
    pub(crate) preferences: Arc<Vec<Preference>>,
    /// Values to try first.
    pub(crate) start: Arc<[(IntVar, i64)]>,
    pub(crate) phases: Vec<Phase>,
    pub(crate) restarts: Restarts,
    pub(crate) key: String,
    /// The variables whose author gave no bounds, so that the limit on values stands in for them.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) unbounded: Arc<[IntVar]>,
    pub(crate) projection: Option<Arc<[IntVar]>>,
    pub(crate) phrases: Vec<Phrases>,
    pub(crate) rewordings: Vec<Rewording>,
}

impl Model {
    /// A model with no variables. It has one solution, the empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an integer variable.
    pub fn int_var(&mut self, name: impl Into<String>, domain: impl Into<Domain>) -> IntVar {
        let mut added = Arc::make_mut(&mut self.variables).add(name.into(), 1, Shape::Single, domain.into());
        added.next().unwrap_or(IntVar::at(0))
    }

    /// Adds `count` integer variables over one domain, named `name[0]`, `name[1]` and so on.
    ///
    /// Past [`MAX_VARIABLES`] the list comes back empty, and [`solver`](Self::solver) refuses the model.
    pub fn int_vars(
        &mut self,
        name: impl Into<String>,
        count: usize,
        domain: impl Into<Domain>,
    ) -> Vec<IntVar> {
        Arc::make_mut(&mut self.variables).add(name.into(), count, Shape::List, domain.into()).collect()
    }

    /// Adds an integer variable whose values print as names: 1 as the first of `names`, 2 as the second, and so on.
    /// Variables that share the list can be compared, whichever of its names each may take.
    ///
    /// ```
    /// let (mut model, days) = (ferz::Model::new(), ["Mon", "Tue", "Wed"].map(String::from).into());
    /// let (exam, party) = (model.enum_var("exam", 2..=3, &days), model.enum_var("party", [1, 3], &days));
    /// model.require(exam.lt(party));
    /// assert_eq!(model.solver()?.first().value.unwrap().to_string(), "exam = Tue\nparty = Wed\n");
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn enum_var(
        &mut self,
        name: impl Into<String>,
        domain: impl Into<Domain>,
        names: &Arc<[String]>,
    ) -> IntVar {
        let variable = self.int_var(name, domain);
        self.label(&[variable], Labels::listed(Arc::clone(names)));
        variable
    }

    /// Adds an integer variable whose values print as `name_of` names them, or else as numbers. Unlike the list of
    /// [`enum_var`](Self::enum_var), the names need not all be known yet.
    pub fn labelled_var(
        &mut self,
        name: impl Into<String>,
        domain: impl Into<Domain>,
        name_of: impl Fn(i64) -> Option<String> + Send + Sync + 'static,
    ) -> IntVar {
        let variable = self.int_var(name, domain);
        self.label(&[variable], Labels::Enum(Arc::new(name_of)));
        variable
    }

    /// Adds a Boolean variable.
    pub fn bool_var(&mut self, name: impl Into<String>) -> BoolVar {
        let flag = self.int_var(name, 0..=1);
        self.label(&[flag], Labels::Truth);
        BoolVar::new(flag)
    }

    /// Adds `count` Boolean variables, named like those of [`int_vars`](Self::int_vars).
    pub fn bool_vars(&mut self, name: impl Into<String>, count: usize) -> Vec<BoolVar> {
        let flags = self.int_vars(name, count, 0..=1);
        self.label(&flags, Labels::Truth);
        flags.into_iter().map(BoolVar::new).collect()
    }

    /// Adds a grid of integer variables over one domain, named `name[row,column]`.
    pub fn int_grid(
        &mut self,
        name: impl Into<String>,
        height: usize,
        width: usize,
        domain: impl Into<Domain>,
    ) -> Grid<IntVar> {
        let count = height.saturating_mul(width);
        let shape = Shape::Grid { columns: width as u32 };
        let cells: Vec<_> =
            Arc::make_mut(&mut self.variables).add(name.into(), count, shape, domain.into()).collect();
        let height = if self.variables.refused.is_some() { 0 } else { height };
        Grid::from_fn(height, width, |row, column| cells[row * width + column])
    }

    /// Adds a grid of Boolean variables.
    pub fn bool_grid(&mut self, name: impl Into<String>, height: usize, width: usize) -> Grid<BoolVar> {
        let flags = self.int_grid(name, height, width, 0..=1);
        self.label(flags.cells(), Labels::Truth);
        flags.map(|&cell| BoolVar::new(cell))
    }

    /// Says how the values of the variables that were just `declared` print.
    pub(crate) fn label(&mut self, declared: &[IntVar], labels: Labels) {
        if !declared.is_empty() {
            Arc::make_mut(&mut self.variables).label_last(labels);
        }
    }

    /// Adds a rule that every solution obeys.
    pub fn require(&mut self, constraint: impl Into<Constraint>) {
        Arc::make_mut(&mut self.constraints).push(constraint.into());
    }

    /// Declares that a map of (position in `variables`, value) pairs takes solutions to solutions.
    ///
    /// Declare generators only; the solver works out the group. A declaration is a hint: a count uses only what it
    /// has proved of the model as it stands, so a symmetry that further rules break costs speed and never accuracy.
    ///
    /// ```
    /// # use ferz::{Model, all_different};
    /// let mut model = Model::new();
    /// let seats = model.int_vars("seat", 4, 0..4);
    /// model.require(all_different(&seats));
    /// model.symmetry(&seats, |guest, seat| (guest, (seat + 1) % 4));
    /// assert_eq!(model.solver()?.count().finished()?, 24);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn symmetry(
        &mut self,
        variables: &[IntVar],
        map: impl Fn(usize, i64) -> (usize, i64) + Send + Sync + 'static,
    ) {
        self.symmetries.push(Symmetry::new(variables, Arc::new(map)));
    }

    /// Sets words that tell this model's shards and checkpoints from those of a model with other closures.
    ///
    /// Stored results carry a fingerprint of the model, in which a closure is known only by its answers to a few
    /// hundred tuples, or to all if there are few. Put in the key whatever your closures capture, and a version.
    pub fn key(&mut self, key: impl Into<String>) {
        self.key = key.into();
    }

    /// Every variable, in order of declaration, with its values.
    pub fn variables(&self) -> impl Iterator<Item = (IntVar, &Domain)> {
        self.variables.domains().enumerate().map(|(index, domain)| (self.variables.handle(index), domain))
    }

    /// The name of each rule, as [`broken_rules`](Self::broken_rules) would give it. Constraints that share one are one rule.
    pub fn rule_names(&self) -> impl Iterator<Item = String> {
        self.constraints.iter().map(|constraint| self.variables.describe(constraint)).unique()
    }

    /// The name of a variable, or of a view such as `row[2] + 2`.
    pub fn name(&self, variable: IntVar) -> String {
        self.variables.view_name(variable)
    }

    pub(crate) fn has_symmetries(&self) -> bool {
        !self.symmetries.is_empty()
    }

    /// Whether values for all the variables obey the domains and every constraint's `check`.
    pub(crate) fn accepts(&self, values: &[i64]) -> bool {
        self.variables.domains().zip(values).all(|(domain, &value)| domain.contains(value))
            && self.constraints.iter().all(|constraint| constraint.holds(&|index| values[index]))
    }
}
