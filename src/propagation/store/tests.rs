use std::collections::BTreeSet;

use super::*;

/// Applies one random change to the store and to a plain set, and tells whether the store accepted it.
fn change(store: &mut Store, variable: IntVar, set: &mut BTreeSet<i64>, random: &mut fastrand::Rng) -> bool {
    let mut near = || set.iter().nth(random.usize(..set.len())).unwrap() + random.i64(-1..=1);
    let (a, b, mask) = (near(), near(), random.u64(..));
    let in_mask = move |value: i64| (0..64).contains(&(value - a)) && mask >> (value - a) & 1 == 1;
    let (result, keeps): (_, Box<dyn Fn(i64) -> bool>) = match random.u8(..20) {
        0 => (store.fix(variable, a), Box::new(move |value| value == a)),
        1 => (store.keep_mask(variable, a, mask), Box::new(in_mask)),
        2..4 => (store.set_min(variable, a), Box::new(move |value| value >= a)),
        4..6 => (store.set_max(variable, a), Box::new(move |value| value <= a)),
        6..9 => (store.remove_range(variable, a, b), Box::new(move |value| value < a || value > b)),
        9..11 => (store.remove_mask(variable, a, mask), Box::new(move |value| !in_mask(value))),
        11 => (store.retain(variable, |_, value| value % 5 != 0), Box::new(|value| value % 5 != 0)),
        _ => (store.remove(variable, a), Box::new(move |value| value != a)),
    };
    set.retain(|&value| keeps(value));
    assert_eq!(result.is_ok(), !set.is_empty());
    result.is_ok()
}

#[test]
fn every_representation_behaves_like_a_set_and_is_restored() {
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let spread = [10, 40, 300, 1 << 40][seed as usize % 4];
        let runs =
            (0..random.usize(1..6)).map(|_| (random.i64(-spread..spread), random.i64(0..spread.min(90))));
        let domain = Domain::from_ranges(runs.map(|(low, length)| (low, low + length)).collect::<Vec<_>>());
        let mut store = Store::default();
        let variable = store.add_variable(&domain).unwrap().shifted(random.i128(-9..9));
        let mut set: BTreeSet<i64> = domain.values().map(|value| value + variable.offset).collect();
        let mut saved = vec![(store.mark(), set.clone())];
        for _ in 0..40 {
            if !change(&mut store, variable, &mut set, &mut random) || random.u8(..6) == 0 {
                saved.truncate(random.usize(1..=saved.len()));
                store.restore(saved.last().unwrap().0);
                set = saved.last().unwrap().1.clone();
            } else if random.bool() {
                saved.push((store.mark(), set.clone()));
            }
            assert!(store.values(variable).eq(set.iter().copied()), "seed {seed}");
            assert_eq!(store.domain(variable), set.iter().copied().collect(), "seed {seed}");
            assert_eq!(store.size(variable), set.len() as u64, "seed {seed}");
            assert_eq!(store.bounds(variable), (*set.first().unwrap(), *set.last().unwrap()), "seed {seed}");
            for probe in set.iter().flat_map(|value| [value - 1, value + 1]).chain([i64::MIN, i64::MAX]) {
                assert_eq!(store.contains(variable, probe), set.contains(&probe), "seed {seed}");
            }
        }
    }
}
