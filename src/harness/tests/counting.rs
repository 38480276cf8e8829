use super::*;

#[test]
fn all_different_by_bounds() -> Result<(), Fault> {
    test(3000, Consistency::Bounds, |case| distinct(case).strength(Strength::Bounds))?;
    test(1000, Consistency::Bounds, |case| {
        let terms = (0..7).map(|_| {
            let (low, width) = (case.number(-4..=3), case.number(0..=3));
            case.model.int_var(format!("x{}", case.model.variables.len()), low..=low + width)
        });
        all_different(terms).strength(Strength::Bounds)
    })
}

#[test]
fn all_different_except_a_value() -> Result<(), Fault> {
    for (strength, claim) in
        [(Strength::Value, Consistency::Forward), (Strength::Domain, Consistency::Domain)]
    {
        test(1000, claim, |case| {
            let length = case.size(0..=5);
            all_different_except(case.vars(length, 0..=3), case.number(-1..=2)).strength(strength)
        })?;
    }
    Ok(())
}

#[test]
fn count_of_a_constant() -> Result<(), Fault> {
    test(1500, Consistency::Domain, |case| {
        let length = case.size(0..=5);
        count(case.vars(length, 0..=2), case.number(0..=3), case.var(-1..=4))
    })
}

#[test]
fn count_of_a_variable() -> Result<(), Fault> {
    test(1500, Consistency::Forward, |case| {
        let length = case.size(0..=4);
        count(case.vars(length, 0..=2), case.var(0..=3), case.var(-1..=3))
    })?;
    test(100, Consistency::None, |case| {
        let value = case.model.int_var("x0", -150..=150);
        count(case.vars(2, 0..=2), value, case.var(0..=2))
    })
}

#[test]
fn cardinality_with_variable_counts() -> Result<(), Fault> {
    for strength in [Strength::Value, Strength::Domain] {
        test(1500, Consistency::Forward, |case| {
            let (length, values) = (case.size(0..=4), case.size(0..=3));
            let terms = case.vars(length, 0..=2);
            let counts = (0..values).map(|_| ([0, 1, 2, 3, 100, -70_000][case.size(0..=5)], case.var(0..=2)));
            global_cardinality(terms, counts).strength(strength)
        })?;
        test(1000, Consistency::None, |case| {
            let terms = case.vars(4, 0..=3);
            global_cardinality(&terms, (0..4).zip(&terms)).strength(strength)
        })?;
    }
    Ok(())
}

#[test]
fn cardinality_by_flow() -> Result<(), Fault> {
    test(3000, Consistency::Domain, |case| {
        let (length, values) = (case.size(3..=6), case.number(1..=4));
        let terms = case.vars(length, 0..=3);
        global_cardinality(terms, (0..values).map(|value| (value, case.number(0..=2))))
            .strength(Strength::Domain)
    })
}

#[test]
fn cardinality_sums_its_counts() {
    let domains = [vec![1..=2, 0..=9], vec![0..=1; 5]].concat();
    let model = model_of(domains, |x| global_cardinality(&x[2..], (0..2).zip(&x[..2])));
    assert_eq!(propagated_bounds(&model).unwrap()[..2], [(1, 2), (3, 4)]);
}

#[test]
fn counting_takes_the_widest_domains() {
    let (low, high) = (-MAX_VALUE, MAX_VALUE);
    let last_bounds = |rule: fn(&[IntVar]) -> Constraint| {
        let ranges = [low..=low + 1, low..=low + 1, high - 1..=high, high - 1..=high, low..=high];
        propagated_bounds(&model_of(ranges, rule)).unwrap()[4]
    };
    assert_eq!(last_bounds(|x| all_different(x).strength(Strength::Bounds)), (low + 2, high - 2));
    assert_eq!(
        last_bounds(|x| all_different_except(x, MAX_VALUE).strength(Strength::Domain)),
        (low + 2, high)
    );
    assert_eq!(last_bounds(|x| count(x, MAX_VALUE, 3)), (high, high));
    assert_eq!(last_bounds(|x| count(&x[..2], x[4], 1)), (low, low + 1));
    let flow = |x: &[IntVar]| {
        global_cardinality(x, [(-MAX_VALUE, 1), (1 - MAX_VALUE, 1), (i64::MAX, 0)]).strength(Strength::Domain)
    };
    assert_eq!(last_bounds(flow), (low + 2, high));
}
