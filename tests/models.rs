//! The small puzzles: known counts, answers checked without the engine, and bad input.

mod common;

use std::collections::{BTreeSet, HashMap};

use common::ferz;
use ferz::models::cryptarithm::Cryptarithm;

fn count(words: &str) -> usize {
    ferz(&format!("{words} --count")).out.trim().parse().unwrap_or_else(|_| panic!("no count for {words}"))
}

/// The numbers on each line of a run that must give distinct answers, and at least one.
fn answers(words: &str) -> Vec<Vec<usize>> {
    let run = ferz(&format!("{words} --format line"));
    let numbers = |line: &str| line.split_whitespace().map(|number| number.parse().unwrap()).collect();
    let answers: Vec<Vec<usize>> = run.out.lines().map(numbers).collect();
    assert!(run.status == 0 && !answers.is_empty() && are_distinct(&answers), "{words}: {}", run.err);
    answers
}

fn are_distinct<T: Ord>(items: &[T]) -> bool {
    BTreeSet::from_iter(items).len() == items.len()
}

fn is_permutation(numbers: &[usize], length: usize) -> bool {
    numbers.len() == length && (1..=length).all(|number| numbers.contains(&number))
}

#[test]
fn langford_pairings() {
    assert_eq!(count("langford 0"), 1);
    for (classes, n) in [0, 0, 1, 1, 0, 0, 26, 150, 0].into_iter().zip(1..) {
        assert_eq!(count(&format!("langford {n} --up-to-symmetry")), classes);
        for flags in ["", "--symmetry off", "--engine general"] {
            assert_eq!(count(&format!("langford {n} {flags}")), 2 * classes);
        }
    }
    for sequence in answers("langford 7 --all") {
        assert_eq!(sequence.len(), 14);
        assert!((1..=7).all(|k| sequence.windows(k + 2).any(|span| span[0] == k && span[k + 1] == k)));
    }
}

#[test]
fn golomb_rulers() {
    for (length, n) in [0, 1, 3, 6, 11, 17, 25, 34].into_iter().zip(1..) {
        for marks in answers(&format!("golomb {n} --all")) {
            let distances = marks.iter().flat_map(|to| marks.iter().filter_map(|&from| to.checked_sub(from)));
            let distances: BTreeSet<_> = distances.collect();
            assert_eq!((marks.len(), marks[0], marks[n - 1]), (n, 0, length));
            assert_eq!(distances.len(), n * (n - 1) / 2 + 1);
        }
    }
    assert_eq!([0, 2, 5, 6, 7].map(|n| count(&format!("golomb {n}"))), [1, 1, 2, 4, 5]);
}

#[test]
fn magic_squares() {
    assert_eq!([0, 1, 2, 3, 4].map(|n| count(&format!("magic-square {n}"))), [1, 1, 0, 8, 7040]);
    assert_eq!([1, 3, 4].map(|n| count(&format!("magic-square {n} --up-to-symmetry"))), [1, 1, 880]);
    for n in 3..=5 {
        for cells in answers(&format!("magic-square {n} --limit 8")) {
            let lines =
                (0..n).flat_map(|index| [(index * n, 1), (index, n)]).chain([(0, n + 1), (n - 1, n - 1)]);
            let sums = lines.map(|(first, step)| cells[first..].iter().step_by(step).take(n).sum::<usize>());
            assert!(is_permutation(&cells, n * n) && BTreeSet::from_iter(sums).len() == 1, "{cells:?}");
        }
    }
}

#[test]
fn cryptarithms() {
    assert_eq!(answers("cryptarithm send + More = MONEY --all"), [[9567, 1085, 10652]]);
    assert_eq!(answers("cryptarithm SIXTY=FORTY+TEN+TEN --all"), [[31486, 29786, 850, 850]]);
    assert_eq!(answers("cryptarithm A+A=A --all"), [[0, 0, 0]]);
    assert_eq!(count("cryptarithm ABCDEF+GHIJK=ABCDEF"), 0);
    assert_eq!(count(&format!("cryptarithm {0}+{0}={1}", "A".repeat(60), "B".repeat(60))), 4);
}

#[test]
fn cryptarithms_agree_with_brute_force() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let sides = [4, 2].map(|most| {
            let words = 0..random.usize(1..=most);
            let word = |_| (0..random.usize(1..=3)).map(|_| random.char('A'..='C')).collect::<String>();
            words.map(word).collect::<Vec<_>>()
        });
        let letters = BTreeSet::from_iter(sides.concat().concat().chars());
        let solves = |&code: &usize| {
            let digits: Vec<_> =
                (0..letters.len()).map(|place| code / 10_usize.pow(place as u32) % 10).collect();
            let digit: HashMap<_, _> = letters.iter().zip(&digits).collect();
            let value = |word: &String| {
                let number = word.chars().fold(0, |number, letter| 10 * number + digit[&letter]);
                (number.to_string().len() == word.len()).then_some(number)
            };
            let [left, right] = sides.each_ref().map(|words| words.iter().map(value).sum::<Option<usize>>());
            are_distinct(&digits) && left.is_some() && left == right
        };
        let expected = (0..10_usize.pow(letters.len() as u32)).filter(solves).count();
        let text = format!("{}={}", sides[0].join("+"), sides[1].join("+"));
        let puzzle = Cryptarithm::new(&text.parse().unwrap());
        assert_eq!(puzzle.model.solver().unwrap().count().value, expected as u128, "{text}");
    }
}

#[test]
fn the_zebra_has_one_owner() {
    let streets: Vec<Vec<HashMap<String, String>>> =
        serde_json::from_str(&ferz("zebra --all --format json").out).unwrap();
    let resident = |kind, thing| &streets[0].iter().find(|house| house[kind] == thing).unwrap()["resident"];
    assert_eq!(streets.len(), 1);
    assert_eq!([resident("pet", "zebra"), resident("drink", "water")], ["Japanese", "Norwegian"]);
}

#[test]
fn knights_tours_are_counted() {
    assert_eq!([0, 1, 2, 3, 4, 5].map(|n| count(&format!("knights-tour {n}"))), [1, 1, 0, 0, 0, 1728]);
    assert_eq!([1, 2, 3, 4, 5, 9].map(|n| count(&format!("knights {n} --closed"))), [0; 6]);
    assert_eq!(["0,0", "2,2", "0,1"].map(|from| count(&format!("knight 5 --from {from}"))), [304, 64, 0]);
    assert_eq!(count("knight 5 --up-to-symmetry"), 1728 / 8);
}

#[test]
fn knights_tours_move_like_knights() {
    for (n, flags) in [(5, "--all"), (8, ""), (8, "--closed"), (6, "--closed --limit 50"), (20, "")] {
        for steps in answers(&format!("knights-tour {n} --from 2,0 {flags}")) {
            assert!(is_permutation(&steps, n * n) && steps[2 * n] == 1);
            let mut path: Vec<usize> = (0..n * n).collect();
            path.sort_by_key(|&square| steps[square]);
            path.extend(flags.contains("closed").then_some(path[0]));
            let is_move =
                |hop: &[usize]| (hop[0] / n).abs_diff(hop[1] / n) * (hop[0] % n).abs_diff(hop[1] % n) == 2;
            assert!(path.windows(2).all(is_move), "{steps:?}");
        }
    }
}

#[test]
fn bad_input_names_its_cause() {
    for (words, cause) in [
        ("langford 101", "from 0 to 100"),
        ("golomb -1", "from 0 to 40"),
        ("magic-square three", "from 0 to 30"),
        ("knights-tour 51", "from 0 to 50"),
        ("knights-tour 5 --from 5,0", "off the 5 by 5 board"),
        ("knights-tour 5 --from 1", "ROW,COLUMN"),
        ("cryptarithm SEND+MORE", "character 10: expected + or ="),
        ("cryptarithm SEND++MORE=MONEY", "character 6: expected a word"),
        ("cryptarithm SEND+M0RE=MONEY", "character 7"),
        ("cryptarithm SEND MORE=MONEY", "character 6"),
        ("cryptarithm A=B=C", "character 4"),
        (&format!("cryptarithm A={}", "B".repeat(10_000)), "the limit is 10000"),
    ] {
        let run = ferz(words);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{words}: {}", run.err);
    }
}
