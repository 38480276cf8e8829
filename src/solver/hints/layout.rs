//! A model as a person sees it: pairs of a variable and a value, lanes of those, and the parts of the other rules.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

use crate::compile::Shape;
use crate::domain::{Domain, IntVar};
use crate::model::{Constraint, Model};

/// A variable with more values, or any in a model with more in all, has just three pairs: its value in the solution, and
/// all below and all above that.
const MAX_VALUES: u64 = 1 << 10;
const MAX_PAIRS: u64 = 1 << 22;

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub variable: usize,
    pub low: i64,
    pub high: i64,
}

/// Pairs of which a solution has at most one.
pub(super) struct Lane {
    pub pairs: Vec<usize>,
    /// Whether it also has at least one.
    pub is_exact: bool,
    /// The position of the constraint that says so, unless these are the values of one variable.
    pub rule: Option<usize>,
    /// No two lanes of a family overlap, as with the places of the digits in the rows. The variables' own are family 0.
    pub family: Option<usize>,
}

/// A rule, or one of the conditions that it joins by "and".
pub(super) struct Part {
    pub constraint: Constraint,
    pub rule: usize,
    pub variables: Vec<usize>,
}

pub(super) struct Layout {
    pub pairs: Vec<Pair>,
    starts: Vec<usize>,
    /// The first are those of the variables, in order.
    pub lanes: Vec<Lane>,
    pub lanes_of: Vec<SmallVec<[usize; 4]>>,
    pub families: usize,
    pub parts: Vec<Part>,
    pub parts_of: Vec<Vec<usize>>,
    /// The constraints on one variable that have no name, which are known from the start.
    pub givens: Vec<Constraint>,
}

impl Layout {
    pub fn new(model: &Model, solution: &[i64]) -> Self {
        let listed = model.variables.domains().map(Domain::size).filter(|&size| size <= MAX_VALUES);
        let most = if listed.sum::<u64>() <= MAX_PAIRS { MAX_VALUES } else { 3 };
        let mut layout = Self {
            pairs: Vec::new(),
            starts: vec![0],
            lanes: Vec::new(),
            lanes_of: Vec::new(),
            families: 1,
            parts: Vec::new(),
            parts_of: vec![Vec::new(); solution.len()],
            givens: Vec::new(),
        };
        for (variable, domain) in model.variables.domains().enumerate() {
            layout.add_variable(variable, domain, (domain.size() > most).then_some(solution[variable]));
        }
        for (rule, constraint) in model.constraints.iter().enumerate() {
            if constraint.name.is_none()
                && constraint.scope().len() <= 1
                && layout.is_listed(&constraint.scope())
            {
                layout.givens.push(constraint.clone());
                continue;
            }
            constraint.visit_shapes(&mut |part, shape| layout.add_part(part, shape, rule));
        }
        layout
    }

    pub fn pairs_of(&self, variable: usize) -> Range<usize> {
        self.starts[variable]..self.starts[variable + 1]
    }

    /// Whether each pair of these variables is one value.
    pub fn is_listed(&self, variables: &[usize]) -> bool {
        variables
            .iter()
            .flat_map(|&variable| &self.pairs[self.pairs_of(variable)])
            .all(|pair| pair.low == pair.high)
    }

    pub fn lane_in(&self, family: usize, pair: usize) -> Option<usize> {
        self.lanes_of[pair].iter().copied().find(|&lane| self.lanes[lane].family == Some(family))
    }

    fn add_variable(&mut self, variable: usize, domain: &Domain, only: Option<i64>) {
        let ranges = match only.zip(domain.bounds()) {
            Some((value, (min, max))) => vec![(min, value - 1), (value, value), (value + 1, max)],
            None => domain.values().map(|value| (value, value)).collect(),
        };
        self.pairs.extend(ranges.into_iter().filter(|range| range.0 <= range.1).map(|(low, high)| Pair {
            variable,
            low,
            high,
        }));
        self.starts.push(self.pairs.len());
        self.lanes_of.resize(self.pairs.len(), SmallVec::from_elem(variable, 1));
        self.lanes.push(Lane {
            pairs: self.pairs_of(variable).collect(),
            is_exact: true,
            rule: None,
            family: Some(0),
        });
    }

    fn add_part(&mut self, part: &Constraint, shape: Shape, rule: usize) {
        let variables = part.scope().to_vec();
        let differing = match shape {
            Shape::Distinct(views) => views.iter().collect(),
            Shape::Differ(one, other) => vec![one, other],
            _ => Vec::new(),
        };
        if differing.len() == variables.len() && self.is_listed(&variables) {
            return self.add_lanes(&differing, rule);
        }
        variables.iter().for_each(|&variable| self.parts_of[variable].push(self.parts.len()));
        self.parts.push(Part { constraint: part.clone(), rule, variables });
    }

    /// Adds the places of each value among terms that differ.
    fn add_lanes(&mut self, views: &[IntVar], rule: usize) {
        let mut places = BTreeMap::<i64, Vec<usize>>::new();
        for view in views {
            for pair in self.pairs_of(view.index()) {
                places.entry(self.pairs[pair].low + view.offset).or_default().push(pair);
            }
        }
        let is_exact = places.len() == views.len();
        let members = places.values().flatten().flat_map(|&pair| &self.lanes_of[pair]);
        let taken = members
            .filter_map(|&lane| self.lanes[lane].family)
            .fold(0u16, |taken, family| taken | 1 << family);
        let family = Some(taken.trailing_ones() as usize)
            .filter(|&family| family < u16::BITS as usize && views.len() > 2);
        self.families = self.families.max(family.map_or(0, |family| family + 1));
        for pairs in places.into_values().filter(|pairs| is_exact || pairs.len() > 1) {
            pairs.iter().for_each(|&pair| self.lanes_of[pair].push(self.lanes.len()));
            self.lanes.push(Lane { pairs, is_exact, rule: Some(rule), family });
        }
    }
}
