//! A model as the diagram sees it: variables with short lists of values, and machines that read them.

use std::sync::Arc;

use super::flatten::{Flat, Flattener, MAX_VALUES, Total};
use crate::compile::post;
use crate::domain::{Domain, IntVar};
use crate::machines::Table;
use crate::machines::{Machine, Read, Rows, Sum, Values};
use crate::model::{Constraint, Expr, Global, MakeMachine, Model, States};
use crate::propagation::Halt;
use crate::propagators::predicate::Test;
use crate::run::{Decision, Meter, Stop};

/// The most values, over all the terms of all the constraints.
const MAX_CELLS: usize = 1 << 24;
/// The most transitions of a machine that reads in its own order.
const MAX_CHAINED_TRANSITIONS: usize = 1 << 22;
/// The steps of propagation at the root, and as many more for each variable. It only narrows the diagram.
const PROPAGATION_STEPS: (u64, u64) = (1 << 18, 256);

const TOO_MANY_VALUES: Stop = Stop::Refused("the decision diagram takes variables of at most 65,536 values");
pub(super) const TOO_WIDE: Stop = Stop::Refused("the model is too wide for a decision diagram");

/// A term: its value for each of its variable's.
#[derive(Clone)]
pub(super) struct Column {
    /// `None` for a constant, which is read before anything else.
    pub variable: Option<usize>,
    pub values: Arc<[i64]>,
}

/// One machine's terms.
pub(super) struct Part {
    pub columns: Vec<Column>,
    pub make: MakeMachine,
    /// Whether all its terms are best read close together. If not, [`Problem::near`] says which are.
    pub is_local: bool,
}

pub(super) struct Problem {
    /// Each variable's values, ascending. The model's own variables come first.
    pub values: Vec<Arc<[i64]>>,
    /// Where each would stand in the model's order of declaration.
    pub anchors: Vec<usize>,
    pub parts: Vec<Part>,
    pub near: Vec<Vec<usize>>,
}

struct Builder {
    flattener: Flattener,
    values: Vec<Arc<[i64]>>,
    parts: Vec<Part>,
    near: Vec<Vec<usize>>,
    cells: usize,
    is_refuted: bool,
}

impl Problem {
    /// `None` if it is plain that there is no solution.
    pub fn new(model: &Model, givens: &[Decision], meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let flattener = Flattener::new(model);
        let Some(domains) = propagated(&flattener.model, givens, meter)? else { return Ok(None) };
        let mut builder = Builder {
            flattener,
            values: Vec::new(),
            parts: Vec::new(),
            near: Vec::new(),
            cells: 0,
            is_refuted: false,
        };
        domains.iter().try_for_each(|domain| builder.list(domain))?;
        // A global constraint may restate itself in further ones.
        while !builder.flattener.flat.is_empty() {
            for flat in std::mem::take(&mut builder.flattener.flat) {
                let before = builder.cells;
                builder.add(flat, meter)?;
                meter.work(8 + (builder.cells - before) as u64)?;
                if builder.is_refuted {
                    return Ok(None);
                }
            }
        }
        let Builder { flattener, values, parts, near, .. } = builder;
        Ok(Some(Self { values, anchors: flattener.anchors, parts, near }))
    }
}

fn propagated(model: &Model, givens: &[Decision], meter: &mut Meter) -> Result<Option<Vec<Domain>>, Stop> {
    let mut domains = Vec::from_iter(model.variables.domains().cloned());
    for given in givens {
        domains[given.index()] = domains[given.index()].intersection(&given.allowed());
    }
    if domains.iter().any(Domain::is_empty) {
        return Ok(None);
    }
    // The definitions of the new variables may overflow where the constraints that they come from do not.
    if model.validate().is_err() {
        return Ok(Some(domains));
    }
    let Some(mut posted) = post(model, 0..model.constraints.len(), false, false) else { return Ok(None) };
    let store = &mut posted.space.store;
    if givens.iter().any(|given| store.intersect(IntVar::at(given.index()), &given.allowed()).is_err()) {
        return Ok(None);
    }
    let budget = PROPAGATION_STEPS.0 + PROPAGATION_STEPS.1 * domains.len() as u64;
    match meter.with_budget(budget, |meter| posted.space.propagate(meter)) {
        Err(Halt::Conflict(_)) => Ok(None),
        Ok(()) | Err(Halt::Stopped(Stop::GaveUp)) => {
            Ok(Some((0..domains.len()).map(|index| posted.space.store.domain(IntVar::at(index))).collect()))
        }
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

fn making<M: Machine + 'static>(make: impl Fn(&[Read]) -> M + Send + Sync + 'static) -> MakeMachine {
    Arc::new(move |reads| Box::new(make(reads)))
}

impl Builder {
    /// Lists the values of the next variable.
    fn list(&mut self, domain: &Domain) -> Result<(), Stop> {
        self.cells += domain.size().min(MAX_VALUES) as usize;
        if domain.size() > MAX_VALUES || self.cells > MAX_CELLS {
            return Err(TOO_MANY_VALUES);
        }
        self.is_refuted |= domain.is_empty();
        self.values.push(domain.values().collect());
        Ok(())
    }

    /// Lists the values of the variables that the flattener has made since the last call.
    fn catch_up(&mut self) -> Result<(), Stop> {
        let variables = Arc::clone(&self.flattener.model.variables);
        (self.values.len()..variables.len()).try_for_each(|index| self.list(variables.domain(index)))
    }

    fn new_variable(&mut self, values: Domain, anchor: usize) -> Result<Column, Stop> {
        let variable = self.flattener.variable(values, &[anchor]).index();
        self.catch_up()?;
        Ok(Column { variable: Some(variable), values: Arc::clone(&self.values[variable]) })
    }

    fn column(&mut self, term: &Expr) -> Result<Column, Stop> {
        let value_at = |value: i64| term.evaluate(&|_| value).expect("a flat term always has a value") as i64;
        let Some(&variable) = term.scope().first() else {
            return Ok(Column { variable: None, values: [value_at(0)].into() });
        };
        let values: Arc<[i64]> = self.values[variable].iter().map(|&value| value_at(value)).collect();
        self.cells += values.len();
        if self.cells > MAX_CELLS {
            return Err(TOO_WIDE);
        }
        Ok(Column { variable: (values.len() > 1).then_some(variable), values })
    }

    fn columns<'a>(&mut self, terms: impl IntoIterator<Item = &'a Expr>) -> Result<Vec<Column>, Stop> {
        terms.into_iter().map(|term| self.column(term)).collect()
    }

    fn add(&mut self, flat: Flat, meter: &mut Meter) -> Result<(), Stop> {
        self.catch_up()?;
        match flat {
            _ if self.is_refuted => {}
            Flat::Total(Total { terms, allowed }, flag) => {
                let flag = flag.map(Expr::from);
                let columns = self.columns(terms.iter().map(|term| &term.1).chain(&flag))?;
                let weights = Vec::from_iter(terms.iter().map(|term| term.0));
                self.is_refuted =
                    columns.is_empty() && !allowed.iter().any(|&(low, high)| (low..=high).contains(&0));
                let make = making(move |reads| Sum::new(&weights, &allowed, reads));
                self.parts.push(Part { columns, make, is_local: true });
            }
            Flat::Global(terms, rule) => self.add_global(&terms, rule, meter)?,
            Flat::Opaque(constraint) => self.add_opaque(constraint)?,
        }
        Ok(())
    }

    fn add_opaque(&mut self, constraint: Constraint) -> Result<(), Stop> {
        let scope = constraint.scope();
        self.is_refuted = scope.is_empty() && !constraint.holds(&|_| 0);
        let variables = Vec::from_iter(scope.iter().map(|&variable| Expr::from(IntVar::at(variable))));
        let columns = self.columns(&variables)?;
        let test: Test = Arc::new(move |values| {
            constraint.holds(&|variable| values[scope.partition_point(|&other| other < variable)])
        });
        self.parts.push(Part {
            columns,
            make: making(move |reads| Values::new(reads, &test)),
            is_local: true,
        });
        Ok(())
    }

    fn add_global(&mut self, terms: &[Expr], rule: Arc<dyn Global>, meter: &mut Meter) -> Result<(), Stop> {
        let mut columns = self.columns(terms)?;
        let mut states =
            States::new(columns.iter().map(|column| column.values.iter().copied().collect()).collect());
        let is_exact =
            columns.iter().any(|column| column.variable.is_some()) && rule.states(terms, &mut states);
        let States { rules, in_order, in_any_order, near, .. } = states;
        rules.iter().for_each(|rule| self.flattener.require(rule));
        if !is_exact {
            self.add_opaque(crate::model::Rule::Global(terms.into(), rule).into())?;
        }
        for machine in in_order {
            self.add_chain(&*machine, &columns, meter)?;
        }
        // A constant that has a place among the other terms is read there, and so needs a variable.
        let is_local = near.is_empty();
        let mut anchor = 0;
        let anchors = Vec::from_iter(terms.iter().map(|term| {
            anchor = term.scope().first().copied().unwrap_or(anchor);
            anchor
        }));
        for positions in near {
            for &position in &positions {
                if columns[position].variable.is_none() {
                    columns[position] =
                        self.new_variable([columns[position].values[0]].into(), anchors[position])?;
                }
            }
            self.near.push(positions.iter().filter_map(|&position| columns[position].variable).collect());
        }
        self.parts.extend(in_any_order.into_iter().map(|make| Part {
            columns: columns.clone(),
            make,
            is_local,
        }));
        Ok(())
    }

    /// Gives the state between each two terms a variable, so that a machine with an order of its own fits any other.
    fn add_chain(
        &mut self,
        machine: &dyn Machine,
        columns: &[Column],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let values = Vec::from_iter(columns.iter().map(|column| &*column.values));
        let table = Table::new(machine, 0, 0, &values, MAX_CHAINED_TRANSITIONS, meter)?.ok_or(TOO_WIDE)?;
        self.is_refuted |= table.is_empty();
        let constant = Column { variable: None, values: [0].into() };
        let mut before = constant.clone();
        let mut anchor = 0;
        for (step, column) in columns.iter().enumerate() {
            if self.is_refuted {
                break;
            }
            anchor = column.variable.unwrap_or(anchor);
            let width = table.width(step + 1);
            let after =
                if width == 1 { constant.clone() } else { self.new_variable((0..width).into(), anchor)? };
            let mut rows = Vec::new();
            for state in 0..table.width(step) {
                let row =
                    |(choice, &value)| Some([state as i64, value, table.next(step, state, choice)? as i64]);
                rows.extend(column.values.iter().enumerate().filter_map(row));
            }
            let make = making(move |reads| Rows::new(rows.iter().map(|row| &row[..]), true, reads));
            self.parts.push(Part {
                columns: vec![before, column.clone(), after.clone()],
                make,
                is_local: true,
            });
            before = after;
        }
        Ok(())
    }
}
