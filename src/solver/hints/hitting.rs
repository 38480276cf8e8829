//! Small sets that meet each of some given sets.

/// At most `size` elements of which each of `sets` has one, if there are any. Each look at a set is taken from the
/// `budget`, and once that is 0 a `None` proves nothing.
pub(super) fn hitting_set(sets: &[&[u32]], size: usize, budget: &mut u64) -> Option<Vec<u32>> {
    let mut chosen = Vec::new();
    extend(sets, size, &mut chosen, &mut Vec::new(), budget).then_some(chosen)
}

/// An element is `barred` where an earlier branch has tried all that can be done with it.
fn extend(
    sets: &[&[u32]],
    size: usize,
    chosen: &mut Vec<u32>,
    barred: &mut Vec<u32>,
    budget: &mut u64,
) -> bool {
    *budget = budget.saturating_sub(1 + sets.len() as u64);
    let Some(smallest) = sets.iter().min_by_key(|set| set.len()) else { return true };
    if size == 0 || *budget == 0 {
        return false;
    }
    let before = barred.len();
    for &element in *smallest {
        if barred.contains(&element) {
            continue;
        }
        let missed = sets.iter().copied().filter(|set| !set.contains(&element));
        chosen.push(element);
        let is_done = match size {
            1 => missed.take(1).count() == 0,
            _ => extend(&Vec::from_iter(missed), size - 1, chosen, barred, budget),
        };
        if is_done {
            return true;
        }
        chosen.pop();
        barred.push(element);
    }
    barred.truncate(before);
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_found_exactly_when_brute_force_finds_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let masks: Vec<u32> =
                (0..random.usize(..9)).map(|_| random.u32(..256) & random.u32(..256)).collect();
            let sets: Vec<Vec<u32>> =
                masks.iter().map(|mask| (0..8).filter(|bit| mask >> bit & 1 == 1).collect()).collect();
            let fewest =
                (0..256u32).filter(|set| masks.iter().all(|mask| mask & set != 0)).map(u32::count_ones).min();
            for size in 0..6 {
                let found =
                    hitting_set(&Vec::from_iter(sets.iter().map(Vec::as_slice)), size, &mut { u64::MAX });
                assert_eq!(found.is_some(), fewest.is_some_and(|fewest| fewest as usize <= size));
                assert!(found.is_none_or(|found| found.len() <= size
                    && sets.iter().all(|set| set.iter().any(|element| found.contains(element)))));
            }
        }
    }
}
