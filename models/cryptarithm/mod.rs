//! Cryptarithms: give each letter its own digit so that a sum of words is right.

#[cfg(feature = "cli")]
pub(super) mod command;
mod equation;

use std::collections::BTreeMap;

use ferz::picture::{Mark, Picture, Ruling, Stroke};
use ferz::{Expr, IntVar, Model, Solution, Strength, all_different, sum};

pub use equation::{Equation, MAX_CHARACTERS};

/// The cryptarithm model. It adds column by column, so no word is too long to be a number.
///
/// ```
/// let puzzle = ferz::models::cryptarithm::Cryptarithm::new(&"SEND + MORE = MONEY".parse()?);
/// let solution = puzzle.model.solver()?.solutions().next().unwrap();
/// assert_eq!(puzzle.digits(&solution)[&'S'], 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cryptarithm {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// Each capital letter's digit, declared in order of first appearance.
    pub letters: BTreeMap<char, IntVar>,
}

impl Cryptarithm {
    /// The rules for `equation`.
    pub fn new(equation: &Equation) -> Self {
        let mut model = Model::new();
        let mut letters = BTreeMap::new();
        for &letter in equation.words().flatten() {
            letters.entry(letter).or_insert_with(|| model.int_var(letter, 0..=9));
        }
        // At this strength an eleventh letter fails at once.
        let different = all_different(letters.values()).strength(Strength::Domain);
        model.require(different.named("each letter has its own digit"));
        for word in equation.words().filter(|word| word.len() > 1) {
            let name = format!("{} does not begin with 0", String::from_iter(word));
            model.require(letters[&word[0]].ne(0).named(name));
        }

        let (left, right) = (&equation.left, &equation.right);
        let columns = equation.words().map(Vec::len).max().unwrap_or(0);
        let mut carried = Expr::from(0);
        for column in 0..columns {
            let total = |words: &[Vec<char>]| {
                sum(words
                    .iter()
                    .filter_map(|word| word.iter().nth_back(column))
                    .map(|letter| letters[letter]))
            };
            // With several words on the right, that side may be the one that carries.
            let carries = 1 - right.len() as i64..left.len() as i64;
            let carry = match column + 1 {
                next if next < columns => model.int_var(format!("carry {next}"), carries).into(),
                _ => Expr::from(0),
            };
            let adds_up = (total(left) + carried).eq(total(right) + carry.clone() * 10);
            model.require(adds_up.named(format!("column {} from the right adds up", column + 1)));
            carried = carry;
        }
        Self { model, letters }
    }

    /// The `equation` that it was made from as it is set out on paper, in letters and in digits.
    pub fn picture(&self, equation: &Equation) -> Picture {
        let (width, above) = (1 + equation.words().map(Vec::len).max().unwrap_or(0), equation.left.len());
        let mut picture = Picture::board(0, 0, Ruling::None);
        for left in [0, width + 1] {
            picture.line((above, left), (above, left + width), Stroke::Border);
            for row in (1..equation.words().count()).filter(|&row| row != above) {
                picture.mark((row, left), Mark::Clue("+".into()));
            }
        }
        for (row, word) in equation.words().enumerate() {
            for (letter, column) in word.iter().zip(width - word.len()..) {
                picture.mark((row, column), Mark::Clue(letter.to_string()));
                picture.number((row, width + 1 + column), self.letters[letter]);
            }
        }
        picture
    }

    /// A solution as each capital letter's digit.
    pub fn digits(&self, solution: &Solution) -> BTreeMap<char, i64> {
        self.letters.iter().map(|(&letter, digit)| (letter, solution.value(digit))).collect()
    }
}
