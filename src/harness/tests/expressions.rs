use super::*;
use crate::extend::*;

fn compare(case: &mut Case, left: Expr, right: Expr) -> Constraint {
    [left.eq(&right), left.ne(&right), left.lt(&right), left.le(&right), left.gt(&right), left.ge(&right)]
        [case.size(0..=5)]
    .clone()
}

fn weighted(case: &mut Case, weights: &[i64]) -> Expr {
    let count = case.size(0..=4);
    weighted_sum((0..count).map(|_| (weights[case.size(0..=weights.len() - 1)], case.var(-2..=3))))
}

/// The condition as it is, negated, tied to a flag, or implied by one.
fn tied(case: &mut Case, condition: Constraint) -> Constraint {
    match case.size(0..=3) {
        0 => condition,
        1 => !condition,
        2 => case.flag().iff(condition),
        _ => case.flag().implies(condition),
    }
}

#[test]
fn linear_inequalities() -> Result<(), Fault> {
    test(1000, Consistency::Domain, |case| {
        let condition = weighted(case, &[-3, -2, -1, 0, 1, 2, 4]).le(case.number(-6..=6));
        tied(case, condition)
    })
}

#[test]
fn linear_equations() -> Result<(), Fault> {
    test(1000, Consistency::Bounds, |case| weighted(case, &[-1, 1]).eq(case.number(-4..=4)))?;
    test(1000, Consistency::Forward, |case| weighted(case, &[-3, -1, 1, 2]).ne(case.number(-4..=4)))?;
    test(1000, Consistency::Domain, |case| {
        let terms: Vec<_> =
            (0..case.size(0..=4)).map(|_| (case.number(-3..=3), case.plain_var(-2..=3))).collect();
        weighted_sum(terms).eq(case.number(-4..=4)).strength(Strength::Domain)
    })
}

#[test]
fn long_and_huge_sums() -> Result<(), Fault> {
    test(100, Consistency::None, |case| {
        let terms: Vec<_> = (0..10).map(|_| (case.number(-3..=3), case.flag())).collect();
        let bound = case.number(-3..=3).into();
        let condition = compare(case, weighted_sum(terms), bound);
        tied(case, condition)
    })?;
    test(500, Consistency::None, |case| {
        let sum = weighted(case, &[1 << 62, (1 << 62) - 1, -(1 << 62), 1]);
        let bound = [0, i64::MAX - 1, i64::MIN][case.size(0..=2)];
        let condition = compare(case, sum, bound.into());
        tied(case, condition)
    })
}

#[test]
fn clauses() -> Result<(), Fault> {
    test(1000, Consistency::Domain, |case| {
        let flags: Vec<_> = (0..case.size(0..=5)).map(|_| case.flag()).collect();
        let condition = if case.size(0..=1) == 0 { any(flags) } else { all(flags) };
        tied(case, condition)
    })
}

#[test]
fn membership() -> Result<(), Fault> {
    test(1000, Consistency::Domain, |case| {
        let set: Vec<i64> = (0..case.size(0..=6)).map(|_| case.number(-3..=4)).collect();
        let condition = case.var(-3..=4).is_in(set);
        tied(case, condition)
    })
}

#[test]
fn elements() -> Result<(), Fault> {
    test(1000, Consistency::Domain, |case| {
        let list: Vec<i64> = (0..case.size(0..=5))
            .map(|_| [case.number(-2..=3), 100, 70_000][case.size(0..=5).saturating_sub(3)])
            .collect();
        element(list, case.var(-1..=5)).eq(case.var(-2..=3))
    })?;
    test(500, Consistency::Domain, |case| {
        let count = case.size(0..=3);
        element(case.vars(count, 0..=3), case.var(-1..=3)).eq(case.plain_var(0..=3))
    })?;
    test(500, Consistency::Forward, |case| element(case.vars(3, 0..=2), case.var(-1..=3)).eq(case.var(0..=3)))
}

#[test]
fn extremes_and_absolute_values() -> Result<(), Fault> {
    test(1500, Consistency::Bounds, |case| {
        let count = case.size(0..=3);
        let term = match case.size(0..=2) {
            0 => min(case.vars(count, -2..=3)),
            1 => max(case.vars(count, -2..=3)),
            _ => abs(case.var(-5..=5)),
        };
        term.eq(case.var(-2..=4))
    })
}

#[test]
fn products_quotients_remainders_and_powers() -> Result<(), Fault> {
    test(3000, Consistency::Forward, |case| {
        let (x, y, z) = (case.var(-7..=9), case.var(-4..=4), case.var(-9..=9));
        [x * y, x / y, x % y, pow(x, y), x * x][case.size(0..=4)].eq(z).strength(Strength::Domain)
    })?;
    test(300, Consistency::None, |case| (case.var(-7..=9) * case.var(-4..=4)).eq(case.var(-9..=9)))
}

fn term(case: &mut Case, leaves: &[IntVar], depth: usize) -> Expr {
    let leaf = leaves[case.size(0..=leaves.len() - 1)];
    if depth == 0 {
        return if case.size(0..=3) == 0 { case.number(-2..=3).into() } else { leaf.into() };
    }
    let (left, right) = (term(case, leaves, depth - 1), term(case, leaves, depth / 2));
    match case.size(0..=12) {
        0 => left + right,
        1 => left - right,
        2 => left * right,
        3 => left / right,
        4 => left % right,
        5 => abs(left),
        6 => min([left, right]),
        7 => max([left, right, leaf.into()]),
        8 => element([left, leaf.into(), 2.into()], right),
        9 => pow(leaf, right % 4),
        10 => &left * 2 - &left / 3,
        11 => min(Vec::<Expr>::new()),
        _ => condition(case, leaves, depth - 1).into(),
    }
}

fn condition(case: &mut Case, leaves: &[IntVar], depth: usize) -> Constraint {
    let inner = |case: &mut Case| condition(case, leaves, depth - 1);
    match case.size(0..=if depth == 0 { 3 } else { 8 }) {
        0 => all_different([term(case, leaves, depth / 2), term(case, leaves, depth / 2), leaves[0].into()]),
        1 => term(case, leaves, depth).is_in([-1, 1, 2]),
        2 | 3 => {
            let depth = case.size(0..=depth);
            let (left, right) = (term(case, leaves, depth), term(case, leaves, depth / 2));
            compare(case, left, right)
        }
        4 => inner(case).and(inner(case)),
        5 => inner(case).or(inner(case)),
        6 => inner(case).implies(inner(case)),
        7 => inner(case).iff(inner(case)),
        _ => !inner(case),
    }
}

#[test]
fn nested_expressions_and_conditions() -> Result<(), Fault> {
    test(6000, Consistency::None, |case| {
        let leaves = [case.plain_var(-3..=3), case.plain_var(-2..=2), case.plain_var(0..=1)];
        let depth = case.size(0..=3);
        condition(case, &leaves, depth)
    })
}

#[derive(Clone, Debug)]
struct Faulty(Vec<IntVar>, bool);

impl Propagator for Faulty {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Fixed, &self.0);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        if self.1 {
            store.set_min(self.0[0], 2)?;
        }
        Ok(Status::Active)
    }
}

impl Global for Faulty {
    fn name(&self) -> &str {
        "positive"
    }

    fn check(&self, values: &[i64]) -> bool {
        values[0] > 0
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        builder.add(Self(terms.to_vec(), self.1));
    }
}

#[test]
fn wrong_propagators_are_caught() {
    for (overeager, words) in [(true, "was lost"), (false, "was accepted")] {
        let fault =
            test(50, Consistency::None, |case| global([case.var(-1..=3)], Faulty(Vec::new(), overeager)));
        assert!(fault.unwrap_err().to_string().contains(words));
    }
}

#[test]
fn many_flags_for_one_variable() -> Result<(), Fault> {
    test(300, Consistency::Domain, |case| {
        let x = case.var(0..=7);
        all((0..8).map(|value| case.flag().iff(x.eq(value % 7))).collect::<Vec<_>>())
    })
}
