//! Finds the rules that an author stated together, as in one loop, by their names.
//!
//! Two names are of one family if they differ only in their numbers and in one word, and so are names that a chain
//! of such pairs links. So `cover Mon 1` and `cover Tue 3` are one family, and `rest Mon 1` is of another.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::compile::Forest;

/// A longer name differs from its family in numbers alone.
const MAX_WORDS: usize = 24;

/// A name as its words, its numbers, and the stretches between them.
fn pieces(name: &str) -> Vec<String> {
    let kind = |letter: &char| (letter.is_alphabetic(), letter.is_numeric());
    name.chars().chunk_by(kind).into_iter().map(|(_, letters)| letters.collect()).collect()
}

/// The places of the names in each family, in order of their first members.
pub(super) fn families<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Vec<Vec<usize>> {
    let (count, mut first_with) = (names.len(), FxHashMap::default());
    let mut forest = Forest::new(count);
    for (name, place) in names.zip(0u32..) {
        let mut pattern = pieces(name);
        pattern
            .iter_mut()
            .filter(|piece| piece.starts_with(char::is_numeric))
            .for_each(|piece| *piece = "0".into());
        let words = Vec::from_iter(pattern.iter().positions(|piece| piece.starts_with(char::is_alphabetic)));
        // The first word mostly says what kind of rule it is. It may be a person's name if enough follows.
        let may_differ = words.iter().skip(usize::from(words.len() < 4)).filter(|_| words.len() <= MAX_WORDS);
        for blank in may_differ.copied().chain([usize::MAX]) {
            let key = pattern.iter().enumerate().map(|(at, piece)| if at == blank { "\0" } else { piece });
            forest.unite(*first_with.entry(String::from_iter(key)).or_insert(place), place);
        }
    }
    let mut families = indexmap::IndexMap::<u32, Vec<usize>>::new();
    (0..count).for_each(|place| families.entry(forest.root(place as u32)).or_default().push(place));
    families.into_values().collect()
}

/// What the names of one family have in common, with `*` wherever they differ.
pub(super) fn pattern(names: &[String]) -> String {
    let blank = |first: Vec<String>, second: Vec<String>| {
        first
            .into_iter()
            .zip(second)
            .map(|(piece, other)| if piece == other { piece } else { "*".into() })
            .collect()
    };
    names.iter().map(|name| pieces(name)).reduce(blank).unwrap_or_default().concat()
}
