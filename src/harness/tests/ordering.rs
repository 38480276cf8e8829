use super::*;
use crate::{
    Error, Expr, MAX_VALUE, circuit, increasing, inverse, lex_at_most, lex_less, strictly_increasing,
};

fn any_strength(case: &mut Case, constraint: Constraint) -> Constraint {
    constraint.strength([Strength::Value, Strength::Domain][case.size(0..=1)])
}

/// The terms of `values` as constants, but for `open` of them, which may take values up to `reach` away.
fn loosened(case: &mut Case, values: impl Iterator<Item = i64>, open: &[usize], reach: i64) -> Vec<Expr> {
    let term = |(position, value): (usize, i64)| match open.contains(&position) {
        true => case.var(value - reach..=value + reach).into(),
        false => Expr::from(value),
    };
    values.enumerate().map(term).collect()
}

#[test]
fn circuits() -> Result<(), Fault> {
    test(1500, Consistency::Forward, |case| {
        let count = case.size(0..=6);
        let successors = case.vars(count, 0..=(count as i64 - 1).max(1));
        any_strength(case, circuit(successors))
    })
}

#[test]
fn circuits_of_many_nodes() -> Result<(), Fault> {
    test(200, Consistency::Forward, |case| circuit(loosened(case, (1..70).chain([0]), &[61, 62, 63, 64], 2)))
}

/// Counts the tours that go on from `node` by plain search.
fn tours_from(node: usize, visited: u32, edges: &[Vec<usize>]) -> u128 {
    if visited.count_ones() as usize == edges.len() {
        return edges[node].contains(&0).into();
    }
    let fresh = edges[node].iter().filter(|&&next| visited >> next & 1 == 0);
    fresh.map(|&next| tours_from(next, visited | 1 << next, edges)).sum()
}

fn tour_model(edges: &[Vec<usize>]) -> Model {
    let mut model = Model::new();
    let successors: Vec<_> = edges.iter().map(|targets| model.int_var("next", &targets[..])).collect();
    model.require(circuit(successors));
    model
}

#[test]
fn tours_of_sparse_graphs() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let count = random.usize(7..=13);
        let edges: Vec<Vec<usize>> =
            (0..count).map(|_| (0..count).filter(|_| random.usize(..count) < 4).collect()).collect();
        assert_eq!(tour_model(&edges).solver()?.count().value, tours_from(0, 1, &edges), "{edges:?}");
    }
    Ok(())
}

/// The domains after propagation alone, unless it finds a conflict.
fn propagated(model: &Model) -> Option<Vec<Domain>> {
    let mut space = crate::compile::post(model, 0..1, false, false)?.space;
    space.propagate(&mut Meter::default()).ok()?;
    Some((0..model.variables.len()).map(|index| space.store.domain(IntVar::at(index))).collect())
}

#[test]
fn connectivity_prunes_without_search() {
    let one_way = [vec![1, 2, 3], vec![0, 2], vec![0, 1], vec![4, 5], vec![3, 5], vec![3, 4]];
    assert_eq!(propagated(&tour_model(&one_way)), None);
    // The only way from the second triangle to the first is from 6 to 3.
    let triangles =
        [vec![1, 4, 5], vec![0, 2, 3], vec![0, 1, 3], vec![1, 2], vec![0, 5, 6], vec![4, 6], vec![3, 4, 5]];
    let domains = propagated(&tour_model(&triangles)).unwrap();
    assert_eq!((&domains[0], &domains[6]), (&Domain::from([4, 5]), &Domain::from([3])));
    assert!(!domains[4].contains(0));
}

#[test]
fn inverses() -> Result<(), Fault> {
    [(Strength::Value, Consistency::Forward), (Strength::Domain, Consistency::Domain)]
        .into_iter()
        .try_for_each(|(strength, claim)| {
            test(400, claim, |case| {
                let count = case.size(0..=4);
                let values = 0..=(count as i64 - 1).max(1);
                inverse(case.vars(count, values.clone()), case.vars(count, values)).strength(strength)
            })
        })
}

#[test]
fn inverses_of_many_values() -> Result<(), Fault> {
    test(150, Consistency::Domain, |case| {
        let [forward, backward] = [(); 2].map(|()| loosened(case, 0..70, &[63, 64, 65], 1));
        inverse(forward, backward).strength(Strength::Domain)
    })
}

#[test]
fn lexicographic_orders() -> Result<(), Fault> {
    test(3000, Consistency::Domain, |case| {
        let (length, top) = (case.size(0..=4), case.number(1..=2));
        let other = if case.size(0..=2) == 0 { case.size(0..=4) } else { length };
        let (left, right) = (case.vars(length, 0..=top), case.vars(other, 0..=top));
        if case.size(0..=1) == 0 { lex_less(left, right) } else { lex_at_most(left, right) }
    })
}

#[test]
fn chains() -> Result<(), Fault> {
    test(1500, Consistency::Domain, |case| {
        let terms = match case.size(0..=6) {
            6 => loosened(case, (0..70).map(|step| step * 2), &[31, 32, 33, 64], 3),
            count => case.vars(count, 0..=5).into_iter().map(Expr::from).collect(),
        };
        if case.size(0..=1) == 0 { increasing(terms) } else { strictly_increasing(terms) }
    })
}

fn model_of(count: usize, values: impl Into<Domain>, rule: impl Fn(&[IntVar]) -> Constraint) -> Model {
    let mut model = Model::new();
    let terms = model.int_vars("x", count, values);
    model.require(rule(&terms));
    model
}

#[test]
fn long_lists_need_no_search() {
    let count = 100_000;
    let chain = propagated(&model_of(count, 0..count, |x| strictly_increasing(x))).unwrap();
    assert!(chain.iter().zip(0..).all(|(domain, value)| *domain == Domain::from([value])));
    let ring: Vec<_> = (0..count).map(|node| vec![(node + 1) % count, (node + 2) % count]).collect();
    assert!(propagated(&tour_model(&ring)).is_some());
}

#[test]
fn huge_domains_are_not_walked() -> Result<(), Error> {
    let all = || -MAX_VALUE..=MAX_VALUE;
    assert_eq!(model_of(4, all(), |x| circuit(x)).solver()?.count().value, 6);
    assert_eq!(model_of(8, all(), |x| inverse(&x[..4], &x[4..])).solver()?.count().value, 24);
    assert_eq!(propagated(&model_of(2, all(), |x| lex_less(x, x))), None);
    assert_eq!(propagated(&model_of(2, all(), |x| strictly_increasing([x[0], x[1], x[0]]))), None);
    Ok(())
}

#[test]
fn inverse_needs_equal_lengths() {
    let error = model_of(3, 0..3, |x| inverse(&x[..1], &x[1..])).validate().unwrap_err();
    assert!(error.to_string().contains("not 1 and 2"), "{error}");
}
