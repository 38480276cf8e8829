use super::decomposed::cycles_from;
use super::*;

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

fn tour_model(edges: &[Vec<usize>]) -> Model {
    model_of(edges.iter().cloned(), |successors| circuit(successors))
}

#[test]
fn tours_of_sparse_graphs() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let count = random.usize(7..=13);
        let edges: Vec<Vec<usize>> =
            (0..count).map(|_| (0..count).filter(|_| random.usize(..count) < 4).collect()).collect();
        // With no node that may be skipped, every cycle is a tour.
        let mut onward = edges.clone();
        onward.iter_mut().zip(0..).for_each(|(targets, node)| targets.retain(|&next| next != node));
        let tours = cycles_from(0, 0, 1, &onward);
        assert_eq!(tour_model(&edges).solver()?.count().value, tours, "{edges:?}");
    }
    Ok(())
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

#[test]
fn long_lists_need_no_search() {
    let count = 100_000;
    let chain = propagated(&model_of(vec![0..count; count], |x| strictly_increasing(x))).unwrap();
    assert!(chain.iter().zip(0..).all(|(domain, value)| *domain == Domain::from([value])));
    let ring: Vec<_> = (0..count).map(|node| vec![(node + 1) % count, (node + 2) % count]).collect();
    assert!(propagated(&tour_model(&ring)).is_some());
}

#[test]
fn huge_domains_are_not_walked() -> Result<(), Error> {
    let all = |count| vec![-MAX_VALUE..=MAX_VALUE; count];
    assert_eq!(model_of(all(4), |x| circuit(x)).solver()?.count().value, 6);
    assert_eq!(model_of(all(8), |x| inverse(&x[..4], &x[4..])).solver()?.count().value, 24);
    assert_eq!(propagated(&model_of(all(2), |x| lex_less(x, x))), None);
    assert_eq!(propagated(&model_of(all(2), |x| strictly_increasing([x[0], x[1], x[0]]))), None);
    Ok(())
}

#[test]
fn inverse_needs_equal_lengths() {
    let error = model_of([[0, 1, 2]; 3], |x| inverse(&x[..1], &x[1..])).validate().unwrap_err();
    assert!(error.to_string().contains("not 1 and 2"), "{error}");
}
