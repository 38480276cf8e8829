//! Positions kept in order of a key that changes little from one call to the next.

/// How far, on average, insertion may move entries before a full sort is the cheaper way.
const MOVES_PER_ENTRY: usize = 8;

/// The positions from 0, each with its key. The order is only a hint for the next call, so it needs no undo.
#[derive(Clone, Default)]
pub(crate) struct Sorted(Vec<(i64, usize)>);

impl Sorted {
    pub fn new(count: usize) -> Self {
        Self((0..count).map(|position| (0, position)).collect())
    }

    /// Reads each key afresh and sorts: in linear time if little has moved, and O(n log n) at worst.
    #[inline]
    pub fn sort(&mut self, key: impl Fn(usize) -> i64) -> &[(i64, usize)] {
        let entries = &mut self.0[..];
        let mut budget = MOVES_PER_ENTRY * entries.len();
        for next in 0..entries.len() {
            let entry = (key(entries[next].1), entries[next].1);
            let mut place = next;
            while place > 0 && entries[place - 1].0 > entry.0 && budget > 0 {
                entries[place] = entries[place - 1];
                place -= 1;
                budget -= 1;
            }
            entries[place] = entry;
        }
        if budget == 0 {
            entries.sort_unstable_by_key(|entry| entry.0);
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::Sorted;

    #[test]
    fn sorts_after_small_and_large_changes() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut keys, mut sorted) = (vec![0; 100], Sorted::new(100));
        for changes in [200, 1, 3, 100, 0] {
            for _ in 0..changes {
                keys[random.usize(..100)] = random.i64(-50..50);
            }
            let entries = sorted.sort(|position| keys[position]);
            assert!(entries.is_sorted_by_key(|entry| entry.0));
            assert!((0..100).all(|position| entries.contains(&(keys[position], position))));
        }
    }
}
