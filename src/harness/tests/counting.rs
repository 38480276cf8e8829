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
