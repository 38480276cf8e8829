//! The names that stand for values. Each has one number, from 1, in whichever declarations it appears.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub(super) struct Names {
    pub words: Arc<[String]>,
    numbers: HashMap<String, i64>,
    /// The declared lists whose numbers rise, so that `<` means what it seems to.
    orders: Vec<BTreeSet<i64>>,
}

impl Names {
    /// Numbers the names so that each of `lists` rises, as far as the lists agree, and otherwise by first appearance.
    pub fn new(lists: &[Vec<&str>]) -> Self {
        let (mut places, mut words) = (HashMap::new(), Vec::new());
        for &word in lists.iter().flatten() {
            places.entry(word).or_insert_with(|| (words.len(), words.push(word)).0);
        }
        let (mut later, mut waits) = (vec![Vec::new(); words.len()], vec![0; words.len()]);
        for pair in lists.iter().flat_map(|list| list.windows(2)) {
            later[places[pair[0]]].push(places[pair[1]]);
            waits[places[pair[1]]] += 1;
        }
        let mut pending = BTreeSet::from_iter((0..words.len()).map(|place| (waits[place] > 0, place)));
        let mut ordered = Vec::new();
        while let Some((_, place)) = pending.pop_first() {
            ordered.push(words[place].to_owned());
            for &next in &later[place] {
                waits[next] -= 1;
                if waits[next] == 0 && pending.remove(&(true, next)) {
                    pending.insert((false, next));
                }
            }
        }
        let numbers: HashMap<_, _> = ordered.iter().cloned().zip(1..).collect();
        let numbered = lists.iter().map(|list| Vec::from_iter(list.iter().map(|&word| numbers[word])));
        let orders = BTreeSet::from_iter(numbered.filter(|list| list.is_sorted()).map(BTreeSet::from_iter));
        Self { words: ordered.into(), orders: orders.into_iter().collect(), numbers }
    }

    pub fn number(&self, word: &str) -> Option<i64> {
        self.numbers.get(word).copied()
    }

    /// Whether one declaration puts all of `values` in order.
    pub fn orders(&self, values: impl Iterator<Item = i64> + Clone) -> bool {
        self.orders.iter().any(|order| values.clone().all(|value| order.contains(&value)))
    }
}
