//! Takes in each constraint that the conflict graph leaves out: as a sum, as a diagram, or not at all.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::assembly::{Linear, assemble};
use super::{Filters, Layers};
use crate::compile::{self, ConflictGraph, Shape, machine_of};
use crate::domain::{IntVar, ones};
use crate::machines::{Machine, Read, Table};
use crate::model::{self, Constraint, Expr, Global, Model, Rule, States};
use crate::run::{Meter, Stop};

/// The most transitions that are tried for one diagram, and for all that turn out too large.
const MAX_TRANSITIONS: usize = 1 << 16;
const MAX_WASTED_TRANSITIONS: usize = 1 << 17;
/// A diagram with more nodes times values is slower than the constraint's own propagators.
const MAX_DIAGRAM: u16 = 1 << 14;
const MAX_LAYERS: usize = 64;
/// A rule on more terms in no order of its own, such as a graph's, is not worth the time to find its diagram too large.
const MAX_UNORDERED_LAYERS: usize = 16;
/// Weights up to this keep every total of ranks within 64 bits.
const MAX_WEIGHT: i128 = 1 << 32;

struct Builder<'a> {
    model: &'a Model,
    graph: ConflictGraph,
    linears: Vec<Linear>,
    /// The position of the constraint that is being taken in.
    position: usize,
    formulas: BTreeMap<model::Scope, Vec<(usize, Constraint)>>,
    diagrams: Vec<(Vec<usize>, Layers)>,
    wasted_transitions: usize,
}

impl Filters {
    pub fn new(model: &Model, graph: &ConflictGraph, meter: &mut Meter) -> Result<Self, Stop> {
        let mut builder = Builder {
            model,
            graph: graph.clone(),
            linears: Vec::new(),
            position: 0,
            formulas: BTreeMap::new(),
            diagrams: Vec::new(),
            wasted_transitions: 0,
        };
        let mut rest = Vec::new();
        for &position in &graph.residual {
            builder.position = position;
            if !builder.add(&model.constraints[position], meter)? {
                rest.push(position);
            }
        }
        let failed = builder.add_formulas(meter)?;
        let Builder { graph, linears, diagrams, .. } = builder;
        let rest = rest.into_iter().chain(failed).sorted_unstable().dedup().collect();
        Ok(assemble(model, graph, linears, diagrams, rest))
    }
}

impl Builder<'_> {
    /// Takes in what it can of a constraint whose pairwise parts are in the graph, and tells whether that is all of it.
    fn add(&mut self, constraint: &Constraint, meter: &mut Meter) -> Result<bool, Stop> {
        let mut is_whole = Ok(true);
        constraint.visit_shapes(&mut |part, shape| {
            is_whole = is_whole.and_then(|so_far| Ok(self.add_part(part, shape, meter)? && so_far));
        });
        is_whole
    }

    fn add_part(&mut self, part: &Constraint, shape: Shape, meter: &mut Meter) -> Result<bool, Stop> {
        // The graph has these, unless a pair of terms is wider or is two equal constants.
        if part.scope().len() <= 2 || matches!(part.rule, Rule::AllDifferent(_)) {
            return Ok(part.is_pairwise());
        }
        if let Shape::Linear(comparison) = &shape
            && let Some(linear) = self.linear(comparison)
        {
            self.linears.push(linear);
            return Ok(true);
        }
        match &part.rule {
            Rule::Global(terms, rule) if self.add_global(terms, &**rule, meter)? => Ok(true),
            // As a formula it would keep the values of all its terms.
            Rule::Global(terms, _) if terms.len() > MAX_UNORDERED_LAYERS => Ok(false),
            _ => {
                self.formulas.entry(part.scope()).or_default().push((self.position, part.clone()));
                Ok(true)
            }
        }
    }

    /// Makes one diagram of the formulas over the same few variables, or else one of each. It gives the positions of the
    /// constraints that have a formula with none.
    fn add_formulas(&mut self, meter: &mut Meter) -> Result<Vec<usize>, Stop> {
        let mut failed = Vec::new();
        for (scope, formulas) in std::mem::take(&mut self.formulas) {
            let (positions, parts): (Vec<_>, Vec<_>) = formulas.into_iter().unzip();
            let tuples = scope
                .iter()
                .map(|&variable| self.graph.pairs.of(variable).len())
                .fold(2, usize::saturating_mul);
            if parts.len() > 1 && tuples <= MAX_TRANSITIONS && self.add_formula(&parts, meter)? {
                continue;
            }
            for (position, part) in positions.into_iter().zip(parts) {
                if !self.add_formula(&[part], meter)? {
                    failed.push(position);
                }
            }
        }
        Ok(failed)
    }

    fn add_formula(&mut self, parts: &[Constraint], meter: &mut Meter) -> Result<bool, Stop> {
        if parts[0].scope().len() > MAX_LAYERS || self.wasted_transitions >= MAX_WASTED_TRANSITIONS {
            return Ok(false);
        }
        let (order, machine) = machine_of(self.model, parts);
        self.add_machine(&machine, &Vec::from_iter(order.into_iter().map(IntVar::at)), meter)
    }

    fn linear(&self, comparison: &compile::Comparison) -> Option<Linear> {
        let (low, high) = comparison.relation.range()?;
        let mut constant = comparison.sum.constant;
        let mut terms = Vec::new();
        for &(weight, view) in &comparison.sum.terms {
            self.graph.pairs.start_of_run(view.index()).filter(|_| weight.abs() <= MAX_WEIGHT)?;
            constant += weight * i128::from(view.offset);
            terms.push((weight as i64, view.index()));
        }
        Some(Linear { terms, low: low.saturating_sub(constant), high: high.saturating_sub(constant) })
    }

    /// Takes in a global constraint by the states that it gives the decision diagram.
    fn add_global(&mut self, terms: &[Expr], rule: &dyn Global, meter: &mut Meter) -> Result<bool, Stop> {
        let values = |term: &Expr| match term.as_view() {
            Some(view) => Some(self.values(view).into_iter().collect()),
            None => Some([term.as_constant()?].into()),
        };
        let Some(values) = Option::<Vec<_>>::from_iter(terms.iter().map(values)) else { return Ok(false) };
        if terms.len() > MAX_LAYERS || values.iter().any(crate::Domain::is_empty) {
            return Ok(false);
        }
        let reads =
            Vec::from_iter(values.iter().cloned().enumerate().map(|(term, values)| Read { term, values }));
        let mut states = States::new(values);
        let mut is_whole = rule.states(terms, &mut states);
        if terms.len() > MAX_UNORDERED_LAYERS && !states.in_any_order.is_empty() {
            return Ok(false);
        }
        for rule in &states.rules {
            self.graph.enter(rule, meter)?;
            is_whole &= self.add(rule, meter)?;
        }
        let views: Option<Vec<IntVar>> = terms.iter().map(Expr::as_view).collect();
        let Some(views) = views.filter(|views| is_whole && views.iter().map(|view| view.id).all_unique())
        else {
            return Ok(is_whole && states.in_order.is_empty() && states.in_any_order.is_empty());
        };
        for machine in states.in_order.into_iter().chain(states.in_any_order.iter().map(|make| make(&reads)))
        {
            is_whole =
                is_whole && machine.bits() <= u128::BITS && self.add_machine(&*machine, &views, meter)?;
        }
        Ok(is_whole)
    }

    fn values(&self, view: IntVar) -> Vec<i64> {
        self.graph.pairs.of(view.index()).map(|pair| self.graph.pairs.value(pair) + view.offset).collect()
    }

    fn add_machine(
        &mut self,
        machine: &dyn Machine,
        views: &[IntVar],
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let values = Vec::from_iter(views.iter().map(|&view| self.values(view)));
        if self.wasted_transitions >= MAX_WASTED_TRANSITIONS || values.iter().any(Vec::is_empty) {
            return Ok(false);
        }
        let table = Table::new(
            machine,
            0,
            0,
            &Vec::from_iter(values.iter().map(Vec::as_slice)),
            MAX_TRANSITIONS,
            meter,
        )?;
        if table.as_ref().is_some_and(Table::is_empty) {
            self.graph.allowed.clear();
            return Ok(true);
        }
        let ranks = Vec::from_iter(values.iter().map(Vec::len));
        let Some(layers) = table.and_then(|table| Layers::new(&table, &ranks, MAX_DIAGRAM)) else {
            self.wasted_transitions += MAX_TRANSITIONS;
            return Ok(false);
        };
        let variables = Vec::from_iter(views.iter().map(|view| view.index()));
        self.forbid_strangers(&variables, &layers);
        self.diagrams.push((variables, layers));
        Ok(true)
    }

    /// Enters in the graph each two pairs that no path has together.
    fn forbid_strangers(&mut self, variables: &[usize], layers: &Layers) {
        for (layer, &variable) in variables.iter().enumerate() {
            for (companions, &later) in layers.companions(layer).iter().zip(&variables[layer + 1..]) {
                let own = self.graph.pairs.of(variable);
                for (pair, companions) in self.graph.pairs.of(later).zip(companions) {
                    for rank in ones(!companions).take_while(|&rank| rank < own.len()) {
                        self.graph.forbid(pair, own.start + rank);
                    }
                }
            }
        }
    }
}
