//! Turns a model's forms into the kernel's clauses and inequalities.

mod combinations;
mod conditions;
mod counting;
mod extensional;
mod functions;
mod objective;
mod ordering;
mod redundant;
mod sums;

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
pub(super) use objective::Cost;
pub(super) use redundant::{Redundant, Task};
use rustc_hash::{FxHashMap, FxHashSet};

use super::kernel::{Kernel, Lit, Term};
use crate::compile::{Posted, state};
use crate::domain::{Domain, IntVar, saturate};
use crate::model::Model;
use crate::propagation::{Form, Reification, Statement};
use crate::run::{Meter, Stop};

/// A comparison of variables with at most this many values is made value by value.
const MAX_COMPARED: u64 = 64;
/// A variable that has literals for some of at most this many values gets them for all.
const MAX_COMPLETED: u64 = 16;

/// A model, ready to be cloned for a search.
#[derive(Clone)]
pub(crate) struct Encoded {
    pub(super) kernel: Kernel,
    /// How many of the store's variables are the model's.
    pub(super) variables: usize,
    pub(super) cost: Option<Cost>,
    pub(super) redundant: Arc<Redundant>,
}

#[derive(Default)]
struct Encoder {
    kernel: Kernel,
    /// The store's variables whose single values matter to some constraint.
    by_value: FixedBitSet,
    /// The sums that constraints are known to fix.
    sums: sums::Sums,
    /// The pairs of tasks that have a flag for their order.
    ordered_pairs: FxHashSet<[(IntVar, IntVar); 2]>,
    /// Each list whose values are counted, with those values and their counts.
    tallies: Vec<(Vec<IntVar>, BTreeMap<i64, IntVar>)>,
    redundant: Redundant,
    tally_places: FxHashMap<Vec<IntVar>, usize>,
}

impl Encoded {
    /// The model propagated at the root, or `None` if that refutes it.
    pub fn new(model: &Model, optimising: bool, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let Some((Posted { space, objective }, Statement { forms, scopes, .. })) = state(model, optimising)
        else {
            return Ok(None);
        };
        let by_value = FixedBitSet::with_capacity(space.store.variable_count());
        let mut encoder = Encoder { kernel: Kernel::new(space, scopes), by_value, ..Encoder::default() };
        for form in &forms {
            encoder.survey(form);
        }
        for form in &forms {
            encoder.encode(form);
            encoder.kernel.report_work(meter)?;
        }
        encoder.total_tallies();
        encoder.derive_sums();
        let maximise = model.objective.as_ref().is_some_and(|goal| goal.maximise);
        let cost = objective.map(|view| Cost::new(view, maximise, &forms, &mut encoder.kernel));
        for variable in 1..encoder.kernel.values.len() {
            encoder.settle(variable);
            encoder.kernel.report_work(meter)?;
        }
        let mut kernel = encoder.kernel;
        kernel.seal();
        if !kernel.propagate(meter)? {
            return Ok(None);
        }
        kernel.simplify();
        Ok(Some(Self { kernel, variables: model.variables.len(), cost, redundant: encoder.redundant.into() }))
    }

    /// About how many literals and variables a copy of it has.
    pub fn size(&self) -> u64 {
        self.kernel.size()
    }

    /// What is left of a model's variable at the root.
    pub fn domain(&self, variable: usize) -> Domain {
        self.kernel.domain(variable + 1)
    }
}

impl Encoder {
    /// Notes whose values matter, and lets a model's own flag for a value be that value's literal.
    fn survey(&mut self, form: &Form) {
        let variables: &[IntVar] = match form {
            Form::Member(view, set, mode) if set.size() == 1 => {
                if let (Reification::Equals(flag), Some((value, _))) = (mode, set.bounds()) {
                    self.adopt(*view, value, (*flag).into());
                }
                std::slice::from_ref(view)
            }
            Form::Element { index, .. } | Form::Lookup { index, .. } => std::slice::from_ref(index),
            Form::Distinct(variables, _)
            | Form::Table { variables, .. }
            | Form::Regular(variables, _)
            | Form::Count { terms: variables, .. }
            | Form::Cardinality(variables, _)
            | Form::Inverse(variables) => variables,
            _ => &[],
        };
        self.by_value.extend(variables.iter().map(|view| view.index()));
    }

    fn encode(&mut self, form: &Form) {
        match *form {
            Form::Linear { ref terms, bound, equality, mode } => self.linear(terms, bound, equality, mode),
            Form::Member(view, ref set, mode) => self.member(view, set, mode),
            Form::Clause(ref flags, mode) => self.clause(flags, mode),
            Form::Distinct(ref variables, exempt) => self.distinct(variables, exempt),
            Form::Extremum { ref operands, result, greatest } => self.extremum(operands, result, greatest),
            Form::Abs { operand, result } => self.abs(operand, result),
            Form::Element { ref list, index, result } => self.element(list, index, result),
            Form::Lookup { ref list, index, result } => self.lookup(index, result, |at| list[at as usize]),
            Form::Table { ref variables, ref cells, allowed } => self.table(variables, cells, allowed),
            Form::Regular(ref variables, ref moves) => self.regular(variables, moves),
            Form::Count { ref terms, value, times } => self.count(terms, value, times),
            Form::Cardinality(ref terms, ref counts) => self.cardinality(terms, counts),
            Form::Inverse(ref variables) => self.inverse(variables),
            Form::Lex { ref pairs, strict } => self.lex(pairs, strict),
            Form::Apart(ref pairs) => self.apart(pairs),
            Form::Tour(ref successors) => self.tour(successors),
            Form::Product { left, right, result } => self.product(left.into(), right.into(), result.into()),
        }
    }

    fn settle(&mut self, variable: usize) {
        let values = &self.kernel.values[variable];
        let (size, made) = (values.domain.size(), values.ranges.len() as u64);
        if made > 0 && size <= MAX_COMPLETED.max(2 * made) && !self.kernel.uses_bounds(variable) {
            self.literals(IntVar::at(variable - 1));
        }
        self.kernel.settle_values(variable);
    }

    fn domain(&self, view: IntVar) -> &Domain {
        &self.kernel.values[view.index() + 1].domain
    }

    fn size(&self, view: IntVar) -> u64 {
        self.domain(view).size()
    }

    fn is_small(&self, view: IntVar) -> bool {
        self.size(view) <= MAX_COMPARED
    }

    fn is_by_value(&self, view: IntVar) -> bool {
        self.by_value[view.index()]
    }

    /// The literal for `view = value`.
    fn equals(&mut self, view: IntVar, value: impl Into<i128>) -> Lit {
        let value = saturate(value.into() - i128::from(view.offset));
        self.kernel.within(view.index() + 1, value, value)
    }

    /// The same, where `spare` serves if there is none yet.
    fn adopt(&mut self, view: IntVar, value: i64, spare: Lit) -> Lit {
        let value = view.unshift(value);
        self.kernel.within_or(view.index() + 1, value, value, Some(spare))
    }

    /// Each value of a view, with its literal.
    fn literals(&mut self, view: IntVar) -> Vec<(i64, Lit)> {
        let values: Vec<i64> = self.domain(view).values().map(|value| value + view.offset).collect();
        values.into_iter().map(|value| (value, self.equals(view, value))).collect()
    }

    /// Each value of any of `views`, with the literals of those that can take it.
    fn takers(&mut self, views: &[IntVar]) -> BTreeMap<i64, Vec<Lit>> {
        let mut takers = BTreeMap::<i64, Vec<Lit>>::new();
        for (value, lit) in views.iter().flat_map(|&view| self.literals(view)) {
            takers.entry(value).or_default().push(lit);
        }
        takers
    }

    fn add(&mut self, clause: &[Lit]) {
        self.kernel.add_clause(clause);
    }

    /// `condition →` one of `options`.
    fn add_options(&mut self, condition: Lit, options: impl IntoIterator<Item = Lit>) {
        self.add(&options.into_iter().chain([!condition]).collect::<Vec<_>>());
    }

    fn add_equation(&mut self, terms: &[(i64, Term)], total: i128) {
        let negated: Vec<_> = terms.iter().map(|&(weight, term)| (-weight, term)).collect();
        self.kernel.add_inequality(Lit::TRUE, terms, total);
        self.kernel.add_inequality(Lit::TRUE, &negated, -total);
    }

    /// A term that is 1 where `lit` holds, and otherwise 0.
    fn indicator(&mut self, lit: Lit) -> Term {
        if let Some(term) = self.kernel.indicator(lit) {
            return term;
        }
        let flag = self.kernel.new_flag();
        self.add(&[!flag, lit]);
        self.add(&[flag, !lit]);
        self.indicator(flag)
    }
}
