//! Every bundled global constraint, negated, reified and half-reified.

use super::*;

const CASES: u64 = 400;

/// `rule` negated, tied to a flag in one direction or both, or as a part of a clause.
fn as_condition(case: &mut Case, rule: Constraint) -> Constraint {
    match case.size(0..=5) {
        0 => !rule,
        1 => case.flag().implies(rule),
        2 => rule.implies(case.flag()),
        3 => any([rule, case.flag().into(), case.flag().into()]),
        _ => case.flag().iff(rule),
    }
}

pub(super) fn test_as_condition(
    claim: Consistency,
    draw: impl Fn(&mut Case) -> Constraint,
) -> Result<(), Fault> {
    test(CASES, claim, |case| {
        let rule = draw(case);
        let condition = as_condition(case, rule);
        if case.size(0..=3) == 0 { condition.strength(Strength::Domain) } else { condition }
    })
}

/// Mostly 0, and otherwise a number that takes small values to either limit.
pub(super) fn origin(case: &mut Case) -> i64 {
    [0, 0, 0, -7, MAX_VALUE - 5, 5 - MAX_VALUE][case.size(0..=5)]
}

/// A variable over some of `values`, which may lie at the limit.
pub(super) fn near(case: &mut Case, origin: i64, values: std::ops::RangeInclusive<i64>) -> IntVar {
    if origin == 0 {
        return case.var(values);
    }
    let (low, high) = (case.number(values.clone()), case.number(values));
    case.model.int_var("far", origin + low.min(high)..=origin + low.max(high))
}

pub(super) fn several(case: &mut Case, origin: i64, most: usize) -> Vec<IntVar> {
    (0..case.size(0..=most)).map(|_| near(case, origin, -1..=2)).collect()
}

/// Successors, some of which can be no node.
pub(super) fn successors(case: &mut Case) -> Vec<IntVar> {
    let count = case.size(0..=5);
    let low = if count < 5 { case.number(-1..=0) } else { 0 };
    case.vars(count, low..=(count as i64 - 1).max(1))
}

#[test]
fn all_different_conditions() -> Result<(), Fault> {
    test_as_condition(Consistency::None, |case| {
        let origin = origin(case);
        let terms = several(case, origin, 4);
        match case.size(0..=4) {
            0 | 1 => all_different(terms),
            2 => all_different_except(terms, i64::MIN),
            _ => all_different_except(terms, origin),
        }
    })
}

#[test]
fn table_conditions() -> Result<(), Fault> {
    test_as_condition(Consistency::Forward, |case| {
        let origin = origin(case);
        let terms = several(case, origin, 3);
        let mut rows: Vec<Vec<_>> = (0..case.size(0..=12))
            .map(|_| terms.iter().map(|_| origin + case.number(-1..=2)).collect())
            .collect();
        rows.extend((case.size(0..=3) == 0).then(|| vec![i64::MAX; terms.len()]));
        if case.size(0..=1) == 0 { table(terms, rows) } else { forbidden_table(terms, rows) }
    })
}

#[test]
fn regular_conditions() -> Result<(), Fault> {
    test_as_condition(Consistency::Domain, |case| {
        let (origin, last) = (origin(case), case.size(0..=3));
        let mut automaton = Automaton::new(0);
        for _ in 0..case.size(0..=14) {
            automaton.transition(case.size(0..=last), origin + case.number(-1..=2), case.size(0..=last));
        }
        automaton.transition(0, i64::MAX, 0).transition(0, MAX_VALUE, last);
        for _ in 0..case.size(0..=2) {
            automaton.accept(case.size(0..=last));
        }
        regular(several(case, origin, 4), &automaton)
    })
}

#[test]
fn an_automaton_with_too_many_subsets_is_a_condition_too() -> Result<(), Fault> {
    // The 24th letter from the end is a one.
    let mut automaton = Automaton::new(0);
    automaton.transition(0, 0, 0).transition(0, 1, 0).transition(0, 1, 1).accept(24);
    for state in 1..24 {
        automaton.transition(state, 0, state + 1).transition(state, 1, state + 1);
    }
    let mut model = Model::new();
    let bits = model.int_vars("bit", 26, 0..=1);
    model.require(!regular(&bits, &automaton));
    model.require(all(bits[3..].iter().map(|bit| bit.eq(1))));
    assert_eq!(propagated(&model).unwrap()[..3], [(0..=1).into(), (0..=1).into(), Domain::from([0])]);
    test_as_condition(Consistency::None, |case| {
        let open = case.vars(4, 0..=2).into_iter().map(Expr::from);
        regular(open.chain((0..case.size(19..=23)).map(|place| (place % 2).into())), &automaton)
    })
}

#[test]
fn counting_conditions() -> Result<(), Fault> {
    test_as_condition(Consistency::None, |case| {
        let origin = origin(case);
        let terms = several(case, origin, 3);
        if case.size(0..=1) == 0 {
            return count(terms, near(case, origin, -1..=2), case.var(-1..=3));
        }
        let counts: Vec<_> =
            (0..case.size(0..=2)).map(|_| (origin + case.number(-1..=2), case.var(-1..=2))).collect();
        global_cardinality(terms, counts)
    })
}

#[test]
fn inverse_conditions() -> Result<(), Fault> {
    test_as_condition(Consistency::None, |case| {
        let count = case.size(0..=3);
        inverse(case.vars(count, 0..=2), case.vars(count, -1..=2))
    })
}

#[test]
fn tour_conditions() -> Result<(), Fault> {
    test_as_condition(Consistency::None, |case| circuit(successors(case)))?;
    test_as_condition(Consistency::None, |case| subcircuit(successors(case)))
}

#[test]
fn order_conditions() -> Result<(), Fault> {
    test_as_condition(Consistency::Forward, |case| {
        let origin = origin(case);
        let (left, right) = (several(case, origin, 3), several(case, origin, 3));
        if case.size(0..=1) == 0 { lex_less(left, right) } else { lex_at_most(left, right) }
    })?;
    test_as_condition(Consistency::None, |case| {
        let origin = origin(case);
        let terms = several(case, origin, 4);
        if case.size(0..=1) == 0 { increasing(terms) } else { strictly_increasing(terms) }
    })
}

/// A duration, a demand or a size: a number as a rule, and now and then negative or huge.
pub(super) fn amount(case: &mut Case) -> Expr {
    match case.size(0..=15) {
        0 => MAX_VALUE.into(),
        1 => case.var(-1..=1).into(),
        2..=4 => case.var(0..=2).into(),
        _ => case.number(0..=2).into(),
    }
}

#[test]
fn scheduling_conditions() -> Result<(), Fault> {
    test_as_condition(Consistency::None, |case| {
        let origin = origin(case);
        let starts = several(case, origin, 4);
        disjunctive(starts.into_iter().map(|start| (start, amount(case))))
    })?;
    test_as_condition(Consistency::None, |case| {
        let (origin, capacity) = (origin(case), amount(case));
        let starts = several(case, origin, 3);
        cumulative(starts.into_iter().map(|start| (start, amount(case), amount(case))), capacity)
    })
}

#[test]
fn a_term_without_a_value_makes_the_condition_false() -> Result<(), Fault> {
    test_as_condition(Consistency::None, |case| {
        let terms =
            [case.plain_var(0..=4) / case.plain_var(0..=2), case.var(0..=2).into(), case.var(0..=2).into()];
        match case.size(0..=3) {
            0 => all_different(terms),
            1 => circuit(terms),
            2 => table(terms, [[0, 1, 2], [2, 2, 0]]),
            _ => nvalue(terms, 2),
        }
    })
}

fn only_ones() -> Automaton {
    Automaton::new(0).transition(0, 1, 0).accept(0).clone()
}

#[test]
fn negations_prune_while_several_terms_are_open() {
    assert_eq!(filtered(&[&[0, 1], &[1, 2], &[5, 6]], |x| !all_different(x)), "1 1 56");
    assert_eq!(filtered(&[&[0, 1], &[1, 2], &[5, 6]], |x| !all_different_except(x, 1)), "none");
    assert_eq!(filtered(&[&[0, 1], &[0, 1]], |x| !table(x, [[0, 0], [0, 1]])), "1 01");
    assert_eq!(filtered(&[&[0, 1], &[0, 1, 2]], |x| !forbidden_table(x, [[1, 0], [1, 2]])), "1 02");
    let mut one_first = Automaton::new(0);
    one_first.transition(0, 1, 1).transition(1, 0, 1).transition(1, 1, 1).accept(1);
    assert_eq!(filtered(&[&[0, 1, 2], &[0, 1], &[0, 1]], |x| !regular(x, &one_first)), "02 01 01");
    assert_eq!(filtered(&[&[0, 1], &[2, 3], &[2, 3]], |x| !count(x, 1, 0)), "1 23 23");
    assert_eq!(
        filtered(&[&[0, 1], &[2, 3], &[2, 3]], |x| !global_cardinality(x, [(1, 0), (4, 0)])),
        "1 23 23"
    );
    assert_eq!(
        filtered(&[&[0, 1, 2], &[0, 1], &[1, 2], &[1, 2]], |x| !lex_at_most(&x[..2], &x[2..])),
        "2 01 1 12"
    );
    assert_eq!(filtered(&[&[0, 1], &[2, 3], &[2, 3]], |x| !increasing(x)), "01 3 2");
    assert_eq!(filtered(&[&[0, 1], &[2, 3], &[7, 8]], |x| !disjunctive(x.iter().zip([2; 3]))), "1 2 78");
    let tasks = |x: &[IntVar]| x.iter().map(|&start| (start, 2, 2)).collect::<Vec<_>>();
    assert_eq!(filtered(&[&[0, 1], &[2, 3], &[7, 8]], |x| !cumulative(tasks(x), 3)), "1 2 78");
}

#[test]
fn flags_are_decided_while_several_terms_are_open() {
    let verdict = |domains: &[&[i64]], rule: &dyn Fn(&[IntVar]) -> Constraint| {
        let domains = [&[&[0, 1][..]], domains].concat();
        filtered(&domains, |x| x[0].eq(1).iff(rule(&x[1..]))).split(' ').next().unwrap().to_owned()
    };
    let (low, high): (&[i64], &[i64]) = (&[0, 1], &[2, 3]);
    assert_eq!(verdict(&[low, high], &|x| all_different(x)), "1");
    assert_eq!(verdict(&[&[1], &[1], low, high], &|x| all_different(x)), "0");
    assert_eq!(verdict(&[low, high], &|x| table(x, [[0, 0], [2, 2]])), "0");
    assert_eq!(verdict(&[low, low, high], &|x| regular(x, &only_ones())), "0");
    assert_eq!(verdict(&[low, high], &|x| count(x, 1, 2)), "0");
    assert_eq!(verdict(&[low, high, low, low], &|x| inverse(&x[..2], &x[2..])), "0");
    assert_eq!(verdict(&[&[1], &[0], &[1, 3], &[0, 2]], &|x| circuit(x)), "0");
    assert_eq!(verdict(&[&[1], &[0], &[3, 4], &[2, 3, 4], &[2, 3, 4]], &|x| subcircuit(x)), "0");
    assert_eq!(verdict(&[low, high, high, low], &|x| lex_less(&x[..2], &x[2..])), "1");
    assert_eq!(verdict(&[low, high], &|x| disjunctive(x.iter().zip([1, 1]))), "1");
    assert_eq!(verdict(&[low, low], &|x| cumulative([(x[0], 3, 1), (x[1], 3, 1)], 2)), "1");
    assert_eq!(verdict(&[low, high], &|x| diffn([(x[0], 0, 1, 1), (x[1], 0, 1, 1)])), "1");
    assert_eq!(verdict(&[low, low], &|x| bin_packing(x.iter().zip([2, 3]), [2, 2])), "0");
    assert_eq!(verdict(&[low, high], &|x| nvalue(x, 3)), "0");
    assert_eq!(verdict(&[&[1], low, low], &|x| value_precede(x, 1, 0)), "1");
}

#[test]
fn a_flag_that_comes_true_switches_the_propagators_on() {
    // The flag is still open when the rule is compiled, and comes true only by propagation.
    let switched = |domains: &[&[i64]], rule: &dyn Fn(&[IntVar]) -> Constraint| {
        let domains = [&[&[0, 1][..], &[0, 1]], domains].concat();
        filtered(&domains, |x| x[0].eq(1).implies(rule(&x[2..])).and(x[0].gt(x[1])))
    };
    let pigeons: [&[i64]; 3] = [&[0, 1], &[0, 1], &[0, 1, 2]];
    assert_eq!(switched(&pigeons, &|x| all_different(x).strength(Strength::Domain)), "1 0 01 01 2");
    assert_eq!(switched(&pigeons, &|x| table(x, [[0, 1, 0], [1, 1, 2]])), "1 0 01 1 02");
    assert_eq!(switched(&pigeons, &|x| regular(x, &only_ones())), "1 0 1 1 1");
    let starts: [&[i64]; 3] = [&[0, 1, 2, 3]; 3];
    assert_eq!(switched(&starts, &|x| disjunctive(x.iter().zip([2; 3]))), "none");
    assert_eq!(switched(&starts, &|x| cumulative(x.iter().map(|start| (start, 2, 2)), 2)), "none");
    let triangles: [&[i64]; 6] = [&[1, 2], &[0, 2], &[0, 1], &[4, 5], &[3, 5], &[3, 4]];
    assert_eq!(switched(&triangles, &|x| circuit(x)), "none");
    assert_eq!(switched(&triangles, &|x| subcircuit(x)), "none");
}

#[test]
fn conditions_too_large_to_decompose_still_hold() -> Result<(), Error> {
    let mut model = Model::new();
    let (flag, open) = (model.bool_var("flag"), model.int_vars("x", 2, 998..=1001));
    let terms = (0..1000).map(Expr::from).chain(open.iter().map(Expr::from));
    model.require(flag.iff(all_different(terms)));
    assert!(post(&model, 0..1, false, false).unwrap().space.store.variable_count() < 2000);
    assert_eq!(model.solver()?.count().value, 16);
    model.require(flag);
    assert_eq!(model.solver()?.count().value, 2);
    Ok(())
}

#[test]
fn huge_domains_are_not_walked() {
    let rules: [fn(&[IntVar]) -> Constraint; 9] = [
        |x| all_different(x),
        |x| regular(x, &only_ones()),
        |x| circuit(x),
        |x| subcircuit(x),
        |x| inverse(&x[..2], &x[2..]),
        |x| nvalue(x, 2),
        |x| bin_packing(x.iter().zip([1; 4]), [2, 2]),
        |x| value_precede(x, 1, 2),
        |x| cumulative([(x[0], x[1], x[2])], x[3]),
    ];
    for rule in rules {
        let mut model = Model::new();
        let (flag, terms) = (model.bool_var("flag"), model.int_vars("x", 4, -MAX_VALUE..=MAX_VALUE));
        model.require(flag.iff(rule(&terms)));
        let domains = propagated(&model).unwrap();
        assert!(domains.iter().eq(model.variables.domains()), "{domains:?}");
    }
}
