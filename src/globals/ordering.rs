//! Orders and permutations.

use super::tours::is_circuit;
use crate::domain::IntVar;
use crate::machines;
use crate::model::{Constraint, Decomposer, Expr, Global, States, all, global};
use crate::propagation::{Builder, Store};
use crate::propagators;

/// Going from each node to its successor visits every node once and returns. Nodes count from 0.
///
/// A node is its own successor only if there is no other. The strength applies to the successors being different.
///
/// ```
/// let mut model = ferz::Model::new();
/// let next = model.int_vars("next", 5, 0..5);
/// model.require(ferz::circuit(&next));
/// assert_eq!(model.solver()?.count().value, 24);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn circuit(successors: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    global(successors, Circuit)
}

#[derive(Debug)]
struct Circuit;

impl Global for Circuit {
    fn name(&self) -> &str {
        "circuit"
    }

    fn check(&self, values: &[i64]) -> bool {
        let tour = std::iter::successors(values.first().copied(), |&node| look_up(values, node));
        values.is_empty() || tour.take(values.len()).position(|node| node == 0) == Some(values.len() - 1)
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        states.require(super::all_different(terms));
        terms.iter().for_each(|term| states.require(term.is_in(0..terms.len())));
        states.in_any_order(machines::Tour::new);
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        propagators::circuit::post(builder, terms);
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        is_circuit(terms, into)
    }

    fn witness(&self, terms: &[IntVar], _: &Store) -> Option<Vec<Option<i64>>> {
        let count = terms.len() as i64;
        Some((1..=count).map(|next| Some(next % count)).collect())
    }
}

fn look_up(values: &[i64], index: i64) -> Option<i64> {
    values.get(usize::try_from(index).ok()?).copied()
}

/// Both lists end to end, and the length of the first.
fn join(
    first: impl IntoIterator<Item = impl Into<Expr>>,
    second: impl IntoIterator<Item = impl Into<Expr>>,
) -> (Vec<Expr>, usize) {
    let mut terms: Vec<Expr> = first.into_iter().map(Into::into).collect();
    let split = terms.len();
    terms.extend(second.into_iter().map(Into::into));
    (terms, split)
}

/// The lists are permutations that undo each other: `forward[i] = j` exactly when `backward[j] = i`, counting from 0.
///
/// They must be equally long. The strength applies to each list's terms being different.
///
/// ```
/// let mut model = ferz::Model::new();
/// let guest_at = model.int_vars("guest_at", 3, 0..3);
/// model.require(ferz::inverse([1, 2, 0], &guest_at));
/// assert_eq!(model.solver()?.solutions().next().unwrap().values(&guest_at), [2, 0, 1]);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn inverse(
    forward: impl IntoIterator<Item = impl Into<Expr>>,
    backward: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let (terms, split) = join(forward, backward);
    global(terms, Inverse { split })
}

#[derive(Debug)]
struct Inverse {
    split: usize,
}

impl Global for Inverse {
    fn name(&self) -> &str {
        "inverse"
    }

    fn check(&self, values: &[i64]) -> bool {
        let (forward, backward) = values.split_at(self.split);
        forward.iter().zip(0..).all(|(&image, index)| look_up(backward, image) == Some(index))
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        propagators::inverse::post(builder, terms);
    }

    fn parameters(&self) -> Vec<i64> {
        vec![self.split as i64]
    }

    fn validate(&self, bounds: &[(i64, i64)]) -> Result<(), String> {
        match (self.split, bounds.len() - self.split) {
            (forward, backward) if forward == backward => Ok(()),
            (forward, backward) => {
                Err(format!("the lists must be equally long, not {forward} and {backward}"))
            }
        }
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        if !into.has_room_for(3 * (self.split as u128).pow(2)) {
            return None;
        }
        let (forward, backward) = terms.split_at(self.split);
        let mut parts: Vec<_> = terms.iter().map(|term| term.is_in(0..self.split)).collect();
        for (&image, i) in forward.iter().zip(0..) {
            parts.extend(
                backward.iter().zip(0..).map(|(&source, j)| into.is(image, j).iff(into.is(source, i))),
            );
        }
        Some(all(parts))
    }

    fn witness(&self, _: &[IntVar], _: &Store) -> Option<Vec<Option<i64>>> {
        let identity = (0..self.split as i64).map(Some);
        Some(identity.clone().chain(identity).collect())
    }
}

/// `left` comes before `right` in dictionary order. A list comes before any longer one that begins with it.
///
/// ```
/// let mut model = ferz::Model::new();
/// let digits = model.int_vars("digit", 2, 0..10);
/// model.require(ferz::lex_less(&digits, [4, 2]));
/// assert_eq!(model.solver()?.count().value, 42);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn lex_less(
    left: impl IntoIterator<Item = impl Into<Expr>>,
    right: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let (terms, split) = join(left, right);
    global(terms, Lex { split, strict: true })
}

/// `left` equals `right`, or comes before it as in [`lex_less`].
///
/// ```
/// let mut model = ferz::Model::new();
/// let digits = model.int_vars("digit", 2, 0..10);
/// model.require(ferz::lex_at_most(&digits, [4, 2]));
/// assert_eq!(model.solver()?.count().value, 43);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn lex_at_most(
    left: impl IntoIterator<Item = impl Into<Expr>>,
    right: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let (terms, split) = join(left, right);
    global(terms, Lex { split, strict: false })
}

#[derive(Debug)]
struct Lex {
    split: usize,
    strict: bool,
}

impl Global for Lex {
    fn name(&self) -> &str {
        if self.strict { "lex_less" } else { "lex_at_most" }
    }

    fn check(&self, values: &[i64]) -> bool {
        let (left, right) = values.split_at(self.split);
        if self.strict { left < right } else { left <= right }
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        let (left, right) = terms.split_at(self.split);
        let if_equal = if self.strict { left.len() < right.len() } else { left.len() <= right.len() };
        // The first place at which the lists differ decides.
        let signs =
            left.iter().zip(right).map(|(own, other)| Expr::from(own.gt(other)) - Expr::from(own.lt(other)));
        let mut automaton = crate::Automaton::new(0);
        automaton.transition(0, 0, 0).transition(0, -1, 1).accept(1);
        (-1..=1).for_each(|sign| _ = automaton.transition(1, sign, 1));
        if if_equal {
            automaton.accept(0);
        }
        states.require(super::regular(signs, &automaton));
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let (left, right) = terms.split_at(self.split);
        propagators::lex::post(builder, left, right, self.strict);
    }

    fn parameters(&self) -> Vec<i64> {
        vec![self.split as i64]
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let (left, right) = terms.split_at(self.split);
        if !into.has_room_for(4 * left.len().min(right.len()) as u128) {
            return None;
        }
        // Whether the lists are in order from some place on, starting where the shorter one has ended.
        let mut ordered = into.truth(left.len() + usize::from(self.strict) <= right.len());
        for (a, b) in left.iter().zip(right).rev() {
            let (less, at_most) = (into.flag(a.lt(b)), into.flag(a.le(b)));
            let settled = into.any_of([less, ordered]);
            ordered = into.all_of([at_most, settled]);
            // Redundant: it is what keeps `a` at least `b` when the lists must be out of order.
            into.require(less.implies(ordered));
        }
        Some(ordered.into())
    }
}

/// Each of `terms` is at least the one before it.
///
/// ```
/// let mut model = ferz::Model::new();
/// let dice = model.int_vars("die", 2, 1..=6);
/// model.require(ferz::increasing(&dice));
/// assert_eq!(model.solver()?.count().value, 21);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn increasing(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    global(terms, Increasing { strict: false })
}

/// Each of `terms` is greater than the one before it.
///
/// ```
/// let mut model = ferz::Model::new();
/// let dice = model.int_vars("die", 2, 1..=6);
/// model.require(ferz::strictly_increasing(&dice));
/// assert_eq!(model.solver()?.count().value, 15);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn strictly_increasing(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    global(terms, Increasing { strict: true })
}

#[derive(Debug)]
struct Increasing {
    strict: bool,
}

impl Global for Increasing {
    fn name(&self) -> &str {
        if self.strict { "strictly_increasing" } else { "increasing" }
    }

    fn check(&self, values: &[i64]) -> bool {
        values.is_sorted_by(|earlier, later| if self.strict { earlier < later } else { earlier <= later })
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        for pair in terms.windows(2) {
            states.require(if self.strict { pair[0].lt(&pair[1]) } else { pair[0].le(&pair[1]) });
        }
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        propagators::increasing::post(builder, terms, self.strict.into());
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let rises = |link: &[IntVar]| if self.strict { link[0].lt(link[1]) } else { link[0].le(link[1]) };
        into.has_room_for(terms.len() as u128).then(|| all(terms.windows(2).map(rises)))
    }
}
