//! The backtracking classics in `examples/`, each against a brute force.
#![allow(dead_code, reason = "each example has a main")]

mod common;

#[path = "../examples/beautiful_arrangement.rs"]
mod beautiful_arrangement;
#[path = "../examples/combination_sum.rs"]
mod combination_sum;
#[path = "../examples/domination.rs"]
mod domination;
#[path = "../examples/generate_parentheses.rs"]
mod generate_parentheses;
#[path = "../examples/letter_combinations.rs"]
mod letter_combinations;
#[path = "../examples/partition_equal_sums.rs"]
mod partition_equal_sums;
#[path = "../examples/peaceable_armies.rs"]
mod peaceable_armies;
#[path = "../examples/permutations.rs"]
mod permutations;
#[path = "../examples/regex_matching.rs"]
mod regex_matching;
#[path = "../examples/subsets.rs"]
mod subsets;
#[path = "../examples/sudoku.rs"]
mod sudoku;
#[path = "../examples/word_search.rs"]
mod word_search;

use std::collections::BTreeSet;

use common::{seeds, tuples};
use fastrand::Rng;

fn randoms() -> impl Iterator<Item = Rng> {
    seeds(150).map(Rng::with_seed)
}

fn numbers(random: &mut Rng, longest: usize, low: i64, high: i64) -> Vec<i64> {
    (0..random.usize(..=longest)).map(|_| random.i64(low..=high)).collect()
}

fn text(random: &mut Rng, length: usize, alphabet: &str) -> String {
    (0..length).map(|_| char::from(*random.choice(alphabet.as_bytes()).unwrap())).collect()
}

/// Every list of `length` numbers below `base`.
fn lists(length: usize, base: usize) -> impl Iterator<Item = Vec<usize>> {
    let all = tuples(&vec![(0..base as i64).collect(); length]);
    all.into_iter().map(|list| list.into_iter().map(|number| number as usize).collect())
}

fn orderings(length: usize) -> impl Iterator<Item = Vec<usize>> {
    lists(length, length).filter(move |list| BTreeSet::from_iter(list).len() == length)
}

fn sorted<T: Ord>(mut list: Vec<T>) -> Vec<T> {
    list.sort();
    list
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(BTreeSet::from_iter(items))
}

#[test]
fn permutations_are_the_distinct_orderings() {
    for mut random in randoms() {
        let list = numbers(&mut random, 5, -2, 3);
        let expected =
            distinct(orderings(list.len()).map(|order| Vec::from_iter(order.iter().map(|&at| list[at]))));
        assert_eq!(permutations::permutations(&list).unwrap(), expected, "{list:?}");
    }
}

#[test]
fn subsets_are_the_distinct_selections() {
    for mut random in randoms() {
        let list = numbers(&mut random, 7, -2, 3);
        let select = |mask: usize| {
            sorted((0..list.len()).filter(|at| mask >> at & 1 == 1).map(|at| list[at]).collect())
        };
        assert_eq!(
            sorted(subsets::subsets(&list).unwrap()),
            distinct((0..1 << list.len()).map(select)),
            "{list:?}"
        );
    }
}

#[test]
fn combinations_reach_the_target() {
    fn ways(candidates: &[u32], target: u32) -> Vec<Vec<u32>> {
        let starts = candidates.iter().filter(|first| (1..=target).contains(first));
        let longer = starts.flat_map(|&first| {
            ways(candidates, target - first).into_iter().map(move |rest| sorted([rest, vec![first]].concat()))
        });
        distinct(longer.chain((target == 0).then(Vec::new)))
    }
    for mut random in randoms() {
        let candidates: Vec<_> = numbers(&mut random, 4, 0, 7).iter().map(|&number| number as u32).collect();
        let target = random.u32(..11);
        let found = combination_sum::combination_sum(&candidates, target).unwrap();
        assert_eq!(sorted(found), ways(&candidates, target), "{candidates:?} {target}");
    }
}

#[test]
fn parentheses_cancel_out() {
    for pairs in 0..=6 {
        let strings =
            lists(2 * pairs, 2).map(|list| String::from_iter(list.iter().map(|&at| ['(', ')'][at])));
        let cancels =
            |text: &String| (0..pairs).fold(text.clone(), |text, _| text.replace("()", "")).is_empty();
        assert_eq!(
            generate_parentheses::generate_parentheses(pairs).unwrap(),
            Vec::from_iter(strings.filter(cancels))
        );
    }
}

#[test]
fn letters_dial_their_number() {
    let dial = |word: &[usize]| {
        String::from_iter(word.iter().map(|&at| char::from(b"22233344455566677778889999"[at])))
    };
    let words: Vec<_> =
        (1..=3).flat_map(|length| lists(length, 26)).map(|word| (dial(&word), word)).collect();
    for (index, mut random) in randoms().enumerate() {
        let digits = text(&mut random, index % 4, "0123456789");
        let spell = |word: &[usize]| String::from_iter(word.iter().map(|&at| char::from(b'a' + at as u8)));
        let expected: Vec<_> =
            words.iter().filter(|word| word.0 == digits).map(|word| spell(&word.1)).collect();
        assert_eq!(letter_combinations::letter_combinations(&digits).unwrap(), expected, "{digits}");
    }
}

#[test]
fn words_are_traced_on_the_board() {
    fn traces(board: &[u8], width: usize, word: &[u8], path: &[usize]) -> bool {
        let touches =
            |a: usize, b: usize| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width) == 1;
        let fits = |&at: &usize| {
            board[at] == word[0] && !path.contains(&at) && path.last().is_none_or(|&last| touches(last, at))
        };
        word.is_empty()
            || (0..board.len())
                .filter(fits)
                .any(|at| traces(board, width, &word[1..], &[path, &[at]].concat()))
    }
    for mut random in randoms() {
        let [height, width, length] = [4, 5, 8].map(|end| random.usize(..end));
        let rows: Vec<_> = (0..height).map(|_| text(&mut random, width, "ab")).collect();
        let word = text(&mut random, length, "ab");
        let found =
            word_search::word_search(&Vec::from_iter(rows.iter().map(String::as_str)), &word).unwrap();
        assert_eq!(found, traces(rows.concat().as_bytes(), width, word.as_bytes(), &[]), "{rows:?} {word}");
    }
}

#[test]
fn partitions_have_equal_sums() {
    let is_even = |groups: &[Vec<u32>]| {
        groups
            .iter()
            .all(|group| !group.is_empty() && group.iter().sum::<u32>() == groups[0].iter().sum::<u32>())
    };
    for mut random in randoms() {
        let list: Vec<_> = numbers(&mut random, 7, 0, 4).iter().map(|&number| number as u32).collect();
        for k in 0..=3 {
            let members = |labels: &[usize], group| {
                (0..list.len()).filter(|&at| labels[at] == group).map(|at| list[at]).collect()
            };
            let exists = lists(list.len(), k)
                .any(|labels| is_even(&Vec::from_iter((0..k).map(|group| members(&labels, group)))));
            let found = partition_equal_sums::partition_equal_sums(&list, k).unwrap();
            assert_eq!(found.is_some(), exists, "{list:?} {k}");
            if let Some(groups) = found {
                assert!(groups.len() == k && is_even(&groups), "{groups:?}");
                assert_eq!(sorted(groups.concat()), sorted(list.clone()));
            }
        }
    }
}

#[test]
fn beautiful_arrangements_are_counted() {
    for n in 0..=7 {
        let is_beautiful =
            |order: &Vec<usize>| (0..n).all(|at| (at.max(order[at]) + 1) % (at.min(order[at]) + 1) == 0);
        let expected = orderings(n).filter(is_beautiful).count();
        assert_eq!(beautiful_arrangement::beautiful_arrangement(n).unwrap(), expected as u128);
    }
}

#[test]
fn patterns_match_whole_texts() {
    fn matches(text: &[u8], pattern: &[u8]) -> bool {
        let starts = |symbol: u8| text.first().is_some_and(|&first| symbol == first || symbol == b'.');
        match pattern {
            [] => text.is_empty(),
            [symbol, b'*', rest @ ..] => {
                matches(text, rest) || (starts(*symbol) && matches(&text[1..], pattern))
            }
            [symbol, rest @ ..] => starts(*symbol) && matches(&text[1..], rest),
        }
    }
    for mut random in randoms() {
        let pattern: String = (0..random.usize(..5))
            .map(|_| random.choice(["a", "b", ".", "a*", "b*", ".*"]).unwrap())
            .collect();
        for length in 0..6 {
            let text = text(&mut random, length, "ab");
            let found = regex_matching::regex_matching(&text, &pattern).unwrap();
            assert_eq!(found, matches(text.as_bytes(), pattern.as_bytes()), "{pattern} on {text}");
        }
    }
    assert!(["*a", "a**"].iter().all(|pattern| regex_matching::regex_matching("a", pattern).is_err()));
}

#[test]
fn sudoku_is_filled_when_it_can_be() {
    fn fits(cells: &[i64], at: usize) -> bool {
        let sees = |other: usize| {
            at / 9 == other / 9 || at % 9 == other % 9 || (at / 27, at % 9 / 3) == (other / 27, other % 9 / 3)
        };
        cells[at] == 0 || (0..81).all(|other| other == at || cells[other] != cells[at] || !sees(other))
    }
    fn fills(mut cells: [i64; 81]) -> bool {
        let Some(at) = cells.iter().position(|&value| value == 0) else { return true };
        (1..=9).any(|value| {
            cells[at] = value;
            fits(&cells, at) && fills(cells)
        })
    }
    for mut random in randoms() {
        let mut clues: [i64; 81] =
            std::array::from_fn(
                |at| if random.bool() { 0 } else { ((at / 9 * 3 + at / 27 + at) % 9 + 1) as i64 },
            );
        clues[random.usize(..81)] = random.i64(0..=9);
        let puzzle = String::from_iter(clues.map(|clue| char::from(b".123456789"[clue as usize])));
        let found = sudoku::sudoku(&puzzle).unwrap();
        assert_eq!(found.is_some(), (0..81).all(|at| fits(&clues, at)) && fills(clues), "{puzzle}");
        if let Some(cells) = found.as_ref().map(|grid| grid.cells()) {
            assert!(
                (0..81).all(|at| cells[at] > 0 && fits(cells, at) && [0, cells[at]].contains(&clues[at])),
                "{puzzle}"
            );
        }
    }
}

/// The optima are OEIS A075458 and A250000.
#[test]
fn queens_dominate_and_keep_the_peace() {
    let optimum =
        |model: ferz::Model| model.objective_value(&model.solver().unwrap().best().finished().unwrap()?);
    for (n, fewest, army) in [(1, 1, 0), (2, 1, 0), (3, 1, 1), (4, 2, 2), (5, 3, 4), (6, 3, 5)] {
        assert_eq!(optimum(domination::domination(n)), Some(fewest));
        assert_eq!(optimum(peaceable_armies::peaceable_armies(n)), Some(army));
    }
}
