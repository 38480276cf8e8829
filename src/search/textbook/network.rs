//! A model as the textbooks see it: lists of values, one relation per pair of variables, and the rest.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::compile::Pairs;
use crate::error::{Error, ErrorKind};
use crate::model::{Constraint, Model};
use crate::run::{Meter, Origin, Stop};

/// The textbook strategies keep every value and every pairwise part, so both are limited.
const MAX_SIZE: usize = 1 << 22;
/// The most bytes spent on tables of relations. Relations beyond that are evaluated at each check.
const MAX_TABLE_SIZE: usize = 1 << 22;

/// A piece of the decomposition, and the constraint that it came from.
pub(crate) struct Part {
    pub constraint: Constraint,
    pub origin: Origin,
}

/// All the parts between two variables, which count as one relation, seen from one of the two.
#[derive(Clone, Copy)]
pub(crate) struct Arc {
    pub other: usize,
    pub relation: usize,
    /// Added to `own pair × width + other pair`, this finds the answer in the table.
    table: Option<usize>,
    width: usize,
}

pub(crate) type Arcs = Vec<Vec<Arc>>;

/// A part over more than two variables.
pub(crate) struct Wide {
    pub part: Part,
    pub scope: Vec<usize>,
}

pub(crate) struct Network {
    pub pairs: Pairs,
    /// The pairs that the unary constraints allow, or `None` if a constraint over no variable is false.
    pub allowed: Option<FixedBitSet>,
    pub relations: Vec<Vec<Part>>,
    /// Each variable's arcs, in order of the other variable.
    pub arcs: std::sync::Arc<Arcs>,
    pub wide: Vec<Wide>,
    /// For each variable, the indices of its wide parts.
    pub wide_of: Vec<Vec<usize>>,
    table: Vec<bool>,
}

impl Network {
    /// The pairs of a model that is small enough for a network.
    pub fn pairs_of(model: &Model) -> Result<Pairs, Error> {
        let parts: u64 = model.constraints.iter().map(Constraint::part_count).sum();
        (parts <= MAX_SIZE as u64).then(|| Pairs::new(model, |_| true, MAX_SIZE)).flatten().ok_or_else(|| {
            let limit = format!("at most {MAX_SIZE} values in all, and as many pairwise constraints");
            let message = format!("the model is too large for the textbook strategies, which take {limit}");
            Error::new(ErrorKind::TooLarge, message)
        })
    }

    pub fn new(model: &Model, pairs: Pairs, meter: &mut Meter) -> Result<Self, Stop> {
        let mut allowed = FixedBitSet::with_capacity(pairs.len());
        allowed.insert_range(..);
        let mut possible = true;
        let mut between = BTreeMap::<(usize, usize), Vec<Part>>::new();
        let (mut wide, mut wide_of) = (Vec::new(), vec![Vec::new(); pairs.variable_count()]);
        for (constraint, position) in model.constraints.iter().zip(0..) {
            meter.work(constraint.part_count())?;
            constraint.visit_parts(&mut |part| {
                let owned = || Part { constraint: part.clone(), origin: Origin::Constraint(position) };
                match part.scope()[..] {
                    [] => possible &= part.holds(&|_| 0),
                    [x] => {
                        for a in pairs.of(x).filter(|&a| !part.holds(&|_| pairs.value(a))) {
                            allowed.remove(a);
                        }
                    }
                    [x, y] => between.entry((x, y)).or_default().push(owned()),
                    ref scope => {
                        for &variable in scope.iter() {
                            wide_of[variable].push(wide.len());
                        }
                        wide.push(Wide { part: owned(), scope: scope.to_vec() });
                    }
                }
            });
        }
        let mut arcs = vec![Vec::new(); pairs.variable_count()];
        let allowed = possible.then_some(allowed);
        let mut network = Self {
            pairs,
            allowed,
            relations: Vec::new(),
            arcs: Default::default(),
            wide,
            wide_of,
            table: Vec::new(),
        };
        for ((x, y), parts) in between {
            network.relations.push(parts);
            arcs[x].push(network.new_arc(x, y, meter)?);
            arcs[y].push(network.new_arc(y, x, meter)?);
        }
        network.arcs = arcs.into();
        Ok(network)
    }

    /// An arc for the newest relation.
    fn new_arc(&mut self, own: usize, other: usize, meter: &mut Meter) -> Result<Arc, Stop> {
        let (rows, columns) = (self.pairs.of(own), self.pairs.of(other));
        let mut arc = Arc { other, relation: self.relations.len() - 1, table: None, width: columns.len() };
        if self.table.len() + rows.len() * columns.len() <= MAX_TABLE_SIZE {
            let origin = self.table.len().wrapping_sub(rows.start * arc.width + columns.start);
            for a in rows {
                meter.work(arc.width as u64)?;
                for b in columns.clone() {
                    self.table.push(self.allows(&arc, a, b));
                }
            }
            arc.table = Some(origin);
        }
        Ok(arc)
    }

    /// One check: whether the arc's own variable's pair `a` can go with the other's pair `b`.
    #[inline(always)]
    pub fn allows(&self, arc: &Arc, a: usize, b: usize) -> bool {
        match arc.table {
            Some(origin) => self.table[origin.wrapping_add(a * arc.width + b)],
            None => self.objection(arc, a, b).is_none(),
        }
    }

    /// The first part of the arc's relation that the two pairs break.
    pub fn objection(&self, arc: &Arc, a: usize, b: usize) -> Option<&Part> {
        let value_of = |variable| self.pairs.value(if variable == arc.other { b } else { a });
        self.relations[arc.relation].iter().find(|part| !part.constraint.holds(&value_of))
    }
}
