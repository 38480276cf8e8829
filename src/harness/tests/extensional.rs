use std::ops::RangeInclusive;

use super::*;

/// Tests both kinds of table, on rows drawn from the values that the variables are drawn from.
fn tables(cases: u64, arity: RangeInclusive<usize>, top: i64, most_rows: usize) -> Result<(), Fault> {
    [true, false].into_iter().try_for_each(|allowed| {
        test(cases, Consistency::Domain, |case| {
            let (arity, count) = (case.size(arity.clone()), case.size(0..=most_rows));
            let terms = case.vars(arity, 0..=top);
            let mut cell = || match case.size(0..=39) {
                0 => [100, -100, 70_000, -70_000, i64::MIN, i64::MAX][case.size(0..=5)],
                _ => case.number(0..=top),
            };
            let rows: Vec<Vec<i64>> = (0..count).map(|_| (0..arity).map(|_| cell()).collect()).collect();
            if allowed { table(terms, rows) } else { forbidden_table(terms, rows) }
        })
    })
}

#[test]
fn small_tables() -> Result<(), Fault> {
    tables(1500, 0..=4, 2, 60)
}

#[test]
fn binary_tables() -> Result<(), Fault> {
    tables(1000, 2..=2, 5, 50)
}

#[test]
fn tables_of_many_rows() -> Result<(), Fault> {
    tables(150, 4..=5, 4, 2500)
}

#[test]
fn tables_of_many_values() -> Result<(), Fault> {
    tables(40, 2..=2, 80, 3000)?;
    tables(60, 1..=2, 70, 200)
}

/// With this many values, most of them occur in only a few words of rows.
#[test]
fn tables_of_rare_values() -> Result<(), Fault> {
    test(40, Consistency::Domain, |case| {
        let terms = [case.model.int_var("x", 0..12), case.model.int_var("y", 0..130)];
        let rows: Vec<_> = (0..4000)
            .map(|_| [case.number(0..=11), case.number(0..=129)])
            .filter(|&[x, y]| y % 3 > 0 || y % 12 == x)
            .collect();
        if case.size(0..=1) == 0 { table(terms, rows) } else { forbidden_table(terms, rows) }
    })
}

/// A random automaton whose transitions move at most `reach` states, over some of the values up to `top`.
fn automaton(case: &mut Case, states: usize, reach: usize, top: i64) -> Automaton {
    let spacing = [1, 1, usize::MAX / states][case.size(0..=2)];
    let mut automaton = Automaton::new(case.size(0..=states - 1) * spacing);
    let strays = [100, -70_000, i64::MIN, i64::MAX].into_iter().take(case.size(0..=12).saturating_sub(8));
    for from in 0..states {
        for value in (0..=top).chain(strays.clone()) {
            for _ in 0..[0, 1, 1, 2][case.size(0..=3)] {
                automaton.transition(from * spacing, value, (from + case.size(0..=reach)) % states * spacing);
            }
        }
        if case.size(0..=2) == 0 {
            automaton.accept(from * spacing);
        }
    }
    automaton
}

fn words(
    cases: u64,
    length: usize,
    states: RangeInclusive<usize>,
    reach: usize,
    top: i64,
) -> Result<(), Fault> {
    test(cases, Consistency::Domain, |case| {
        let (length, states) = (case.size(0..=length), case.size(states.clone()));
        regular(case.vars(length, 0..=top), &automaton(case, states, reach, top))
    })
}

#[test]
fn small_automata() -> Result<(), Fault> {
    words(1000, 6, 1..=6, 5, 2)
}

#[test]
fn automata_that_follow_a_pattern() -> Result<(), Fault> {
    words(400, 9, 55..=70, 1, 1)
}

#[test]
fn automata_of_many_states() -> Result<(), Fault> {
    words(300, 6, 20..=200, 200, 2)
}

#[test]
fn automata_of_many_values() -> Result<(), Fault> {
    words(60, 2, 2..=9, 9, 70)
}

/// The number of solutions of one constraint over three variables that may take any value.
fn count_over_all_values(rules: impl Fn(&[IntVar]) -> Vec<Constraint>) -> Result<Count, Error> {
    let mut model = Model::new();
    let terms = model.int_vars("x", 3, -MAX_VALUE..=MAX_VALUE);
    rules(&terms).into_iter().for_each(|rule| model.require(rule));
    Ok(model.solver()?.count().value)
}

#[test]
fn huge_domains_and_constants() -> Result<(), Error> {
    let rows = [[-MAX_VALUE, 0, MAX_VALUE], [MAX_VALUE, 0, 1], [5, 6, 7], [5, 6, 7]];
    assert_eq!(count_over_all_values(|x| vec![forbidden_table(x, &rows[..1]), table(x, rows)])?, 2);
    let with_constant =
        |x: &[IntVar]| vec![table([x[0].into(), Expr::from(0), x[2].into()], rows), x[1].eq(3)];
    assert_eq!(count_over_all_values(with_constant)?, 2);
    let mut ends = Automaton::new(0);
    ends.transition(0, -MAX_VALUE, 0).transition(0, MAX_VALUE, 0).accept(0);
    assert_eq!(count_over_all_values(|x| vec![regular(x, &ends)])?, 8);
    ends.transition(0, 0, 0);
    assert_eq!(count_over_all_values(|x| vec![regular(x, &ends)])?, 27);
    assert_eq!(count_over_all_values(|x| vec![regular(x, &Automaton::new(0))])?, 0);
    Ok(())
}

#[test]
fn a_row_of_the_wrong_length_is_named() {
    for (rows, expected) in [
        (vec![vec![1, 2, 3], vec![1, 2]], "index 1 has length 2"),
        (vec![vec![], vec![1, 2, 3]], "index 0 has length 0"),
    ] {
        let error = count_over_all_values(|x| vec![table(x, &rows)]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
