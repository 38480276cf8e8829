//! Finds the variables that are another plus a constant, so that they can be views of it.

use super::parser::Value;
use crate::domain::{Domain, IntVar, MAX_VALUE};
use crate::model::Expr;

/// Larger differences stay constraints, so that offsets cannot overflow however they add up.
const MAX_OFFSET: u64 = 1 << 31;

/// A union-find over the file's variables, with offsets. The earliest variable of a class is its root.
#[derive(Default)]
pub(super) struct Aliases {
    /// Each variable as a view of an earlier one, or of itself.
    parents: Vec<IntVar>,
    /// Up to date for roots.
    pub domains: Vec<Domain>,
}

impl Aliases {
    pub fn add(&mut self, domain: Domain) -> IntVar {
        self.domains.push(domain);
        self.parents.push(IntVar::at(self.parents.len()));
        IntVar::at(self.parents.len() - 1)
    }

    /// The same value as a view of a root.
    pub fn root(&mut self, mut view: IntVar) -> IntVar {
        loop {
            let parent = self.parents[view.index()];
            if parent.id == view.id {
                return view;
            }
            let grandparent = self.parents[parent.index()] + parent.offset;
            self.parents[view.index()] = grandparent;
            view = grandparent + view.offset;
        }
    }

    /// Keeps a view within `domain`.
    pub fn restrict(&mut self, view: IntVar, domain: &Domain) {
        let root = self.root(view);
        let ranges = domain.ranges().iter().map(|&(low, high)| (root.unshift(low), root.unshift(high)));
        self.domains[root.index()] = self.domains[root.index()].intersection(&Domain::from_ranges(ranges));
    }

    /// Takes in a constraint, if all it says is that one variable is another plus a constant.
    pub fn absorb(&mut self, name: &[u8], arguments: &[Value]) -> bool {
        let views = match (name, arguments) {
            (b"int_lin_eq", [weights, Value::Terms(terms), total]) => as_difference(weights, terms, total),
            (b"int_plus", [Value::Term(x), Value::Term(y), Value::Term(z)]) => {
                let sum = [(x, y), (y, x)]
                    .into_iter()
                    .find_map(|(view, amount)| shifted(view.as_view()?, amount.as_constant()?));
                sum.zip(z.as_view())
            }
            (b"bool2int" | b"int_eq" | b"bool_eq", [Value::Term(x), Value::Term(y)]) => {
                x.as_view().zip(y.as_view())
            }
            _ => None,
        };
        views.is_some_and(|(x, y)| self.unite(x, y))
    }

    fn unite(&mut self, x: IntVar, y: IntVar) -> bool {
        let (x, y) = (self.root(x), self.root(y));
        let (early, late) = if x.id < y.id { (x, y) } else { (y, x) };
        if early.id == late.id || (early.offset - late.offset).unsigned_abs() > MAX_OFFSET {
            return false;
        }
        self.parents[late.index()] = early - late.offset;
        let domain = std::mem::take(&mut self.domains[late.index()]);
        self.restrict(IntVar::at(late.index()), &domain);
        true
    }

    pub fn may_absorb(name: &[u8]) -> bool {
        matches!(name, b"int_lin_eq" | b"int_plus" | b"bool2int" | b"int_eq" | b"bool_eq")
    }
}

fn shifted(view: IntVar, amount: i64) -> Option<IntVar> {
    (amount.unsigned_abs() <= MAX_OFFSET).then(|| view + amount)
}

/// `x` and `y + total`, if the weighted sum is `x - y`.
pub(super) fn as_difference(weights: &Value, terms: &[Expr], total: &Value) -> Option<(IntVar, IntVar)> {
    let ([first, second], [x, y]) = (&weights.terms().ok()?[..], terms) else { return None };
    let (x, y) = match (first.as_constant()?, second.as_constant()?) {
        (1, -1) => (x, y),
        (-1, 1) => (y, x),
        _ => return None,
    };
    x.as_view().zip(shifted(y.as_view()?, total.number().ok()?))
}

/// The domain of a `var int`.
pub(super) fn unbounded() -> Domain {
    Domain::from(-MAX_VALUE..=MAX_VALUE)
}
