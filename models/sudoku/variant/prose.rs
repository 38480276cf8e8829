//! A variant's rules in sentences, as they stand above a puzzle.

use itertools::Itertools;

use super::Variant;

/// For each keyword of the table of rules, what it means.
#[rustfmt::skip]
const SENTENCES: &[(&str, &str)] = &[
    ("diagonal", "A marked diagonal holds each value once."),
    ("disjoint-groups", "Cells at the same place in their boxes differ."),
    ("windoku", "Each tinted window holds each value once."),
    ("anti-knight", "Cells a knight's move apart differ."),
    ("anti-king", "Cells a king's move apart differ."),
    ("non-consecutive", "No adjacent cells differ by 1."),
    ("all-white-dots", "Adjacent cells with no dot do not differ by 1."),
    ("all-black-dots", "Of adjacent cells with no dot, neither is twice the other."),
    ("all-xv", "Adjacent cells with no X or V add up to neither 10 nor 5."),
    ("candidates", "A cell with small numbers holds one of them."),
    ("odd", "A cell with a grey circle is odd."),
    ("even", "A cell with a grey square is even."),
    ("maximum", "A maximum is greater than the cells beside it that are no maximum."),
    ("minimum", "A minimum is less than the cells beside it that are no minimum."),
    ("column-index", "A column index tells in which column its row has the number of its own column."),
    ("row-index", "A row index tells in which row its column has the number of its own row."),
    ("quad", "The values in a circle on a corner are in the four cells around it."),
    ("cage", "The values of a cage differ, and add up to its number."),
    ("different", "The values of a cage with no number differ."),
    ("sum", "The values of a cage with a Σ add up to its number, and may repeat."),
    ("clone", "The two grey shapes of a clone hold the same values."),
    ("white-dot", "The cells at a white dot differ by 1, or by its number."),
    ("black-dot", "Of the cells at a black dot, one is twice the other, or its number of times."),
    ("v", "The cells at a V add up to 5."),
    ("x", "The cells at an X add up to 10."),
    ("greater", "An inequality sign points at the smaller cell."),
    ("thermo", "Values rise along a thermometer from its bulb."),
    ("slow-thermo", "Values never fall along a slow thermometer from its bulb."),
    ("arrow", "The values on an arrow add up to the number in its bulb."),
    ("double-arrow", "The values between two circles add up to the sum of the circles."),
    ("whisper", "Neighbours on a whisper line differ by at least its difference."),
    ("renban", "A renban line holds consecutive values, in any order."),
    ("palindrome", "A palindrome reads the same from both ends."),
    ("between", "The values on a between line lie between those of its circles."),
    ("lockout", "The diamonds of a lockout line differ by at least its difference, and its other values lie outside their range."),
    ("region-sum", "Each part of a region sum line within one box has the same sum."),
    ("zipper", "Cells that are equally far from the middle of a zipper have the same sum, which is any middle cell."),
    ("modular", "On a modular line, every run of as many cells as its modulus has each remainder."),
    ("entropic", "On an entropic line, every three cells in a row have a low, a middle and a high value."),
    ("little-killer", "A number with an arrow outside the grid is the sum of its diagonal."),
    ("sandwich", "A plain number outside the grid is the sum between the lowest and the highest value of its line."),
    ("skyscraper", "A number in a square outside the grid counts the values that exceed all before them."),
    ("x-sum", "A number in a circle outside the grid is the sum of as many cells as the first of them says."),
    ("numbered-room", "A number in a diamond outside the grid stands as far in as the first cell of its line says."),
];

impl Variant {
    /// What the rules are, for someone who has the picture.
    pub fn rules_in_words(&self) -> String {
        let own = SENTENCES
            .iter()
            .filter(|entry| self.rules.iter().any(|rule| rule.kind.keyword == entry.0))
            .map(|entry| entry.1);
        let basic = format!(
            "Fill the grid so that each row, each column and any outlined region holds the numbers from 1 to {} once.",
            self.size()
        );
        [basic.as_str()].into_iter().chain(own).join(" ")
    }
}

#[test]
fn every_kind_has_its_sentence() {
    assert!(super::kinds::KINDS.iter().map(|kind| kind.keyword).eq(SENTENCES.iter().map(|entry| entry.0)));
}
