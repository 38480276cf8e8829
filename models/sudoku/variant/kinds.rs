//! The table of rules: for each its keyword, what a person calls it, its arguments, its meaning and its look.

use ferz::picture::{Badge, Mark};
use ferz::{abs, all, all_different, increasing, max, min, strictly_increasing, sum, visible};
use itertools::Itertools;

use super::automata::{cage, sandwich};
use super::drawing::Look;
use super::meanings::{self, Site, State, is_ratio};

#[derive(Debug)]
pub(super) struct Kind {
    pub keyword: &'static str,
    pub noun: &'static str,
    pub numbers: Numbers,
    pub cells: Cells,
    pub look: Look,
    pub state: State,
}

/// The numbers before a rule's cells.
#[derive(Clone, Copy, Debug)]
pub(super) enum Numbers {
    None,
    /// With what it is, and the least that it may be.
    Required(&'static str, usize),
    /// With what it is, and its default.
    Optional(&'static str, usize),
    /// Some values of a cell.
    Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cells {
    None,
    /// One. Several are a rule each.
    Each,
    /// The same, where it is the top left of four.
    Corner,
    /// The same, where it starts a long diagonal.
    TopCorner,
    /// Two that share a side.
    Pair,
    Any,
    /// Any that can all hold different values.
    Different,
    /// Two shapes, one after the other.
    Halves,
    Line,
    /// A line whose cells can all hold different values.
    Rising,
    /// A line with two ends.
    Ends,
    /// The cells of the bulb, and then the others.
    Arrow,
    Diagonal,
    /// A row or a column, seen from one end.
    Outside,
}

const fn kind(
    keyword: &'static str,
    noun: &'static str,
    numbers: Numbers,
    cells: Cells,
    look: Look,
    state: State,
) -> Kind {
    Kind { keyword, noun, numbers, cells, look, state }
}

const SUM: Numbers = Numbers::Required("sum", 0);
const KNIGHT: &[(isize, isize)] = &[(1, -2), (1, 2), (2, -1), (2, 1)];
const KING: &[(isize, isize)] = &[(1, -1), (1, 1)];
const SIDES: &[(isize, isize)] = &[(0, 1), (1, 0)];
const DOTS: &[&str] = &["white-dot", "black-dot"];

/// A model has its rules in this order. Stored counts rely on that of diagonals, cages and thermometers.
#[rustfmt::skip]
pub(super) static KINDS: &[Kind] = {
    use Cells::*;
    use Numbers::{Optional, Required, Values};
    use State::{One, Pairs, Regions};
    const NO: Numbers = Numbers::None;
    &[
    kind("diagonal", "diagonal", NO, TopCorner, Look::Diagonal, Regions(meanings::diagonal)),
    kind("disjoint-groups", "disjoint group", NO, None, Look::Nothing, Regions(meanings::disjoint_groups)),
    kind("windoku", "window", NO, None, Look::Regions, Regions(meanings::windows)),
    kind("anti-knight", "anti-knight", NO, None, Look::Nothing, Pairs(KNIGHT, &[], |a, b| a.ne(b))),
    kind("anti-king", "anti-king", NO, None, Look::Nothing, Pairs(KING, &[], |a, b| a.ne(b))),
    kind("non-consecutive", "non-consecutive", NO, None, Look::Nothing, Pairs(SIDES, &[], |a, b| abs(a - b).ne(1))),
    kind("all-white-dots", "missing white dot", NO, None, Look::Nothing, Pairs(SIDES, DOTS, |a, b| abs(a - b).ne(1))),
    kind("all-black-dots", "missing black dot", NO, None, Look::Nothing, Pairs(SIDES, DOTS, |a, b| !is_ratio(a, b, 2))),
    kind("all-xv", "missing X or V", NO, None, Look::Nothing, Pairs(SIDES, &["x", "v"], |a, b| !(a + b).is_in([5, 10]))),

    kind("candidates", "pencil marks", Values, Each, Look::Candidates, One(|s| s.at[0].is_in(s.numbers))),
    kind("odd", "odd circle", NO, Each, Look::Mark(&Mark::Bulb), One(|s| (s.at[0] % 2).eq(1))),
    kind("even", "even square", NO, Each, Look::Mark(&Mark::Square), One(|s| (s.at[0] % 2).eq(0))),
    kind("maximum", "maximum", NO, Each, Look::Extremum(true), One(|s| all(s.unlike_neighbours().map(|other| s.at[0].gt(other))))),
    kind("minimum", "minimum", NO, Each, Look::Extremum(false), One(|s| all(s.unlike_neighbours().map(|other| s.at[0].lt(other))))),
    kind("column-index", "column index", NO, Each, Look::Tint(3), One(|s| s.index(true))),
    kind("row-index", "row index", NO, Each, Look::Tint(0), One(|s| s.index(false))),
    kind("quad", "quadruple", Values, Corner, Look::Quad, One(meanings::quad)),

    kind("cage", "cage", SUM, Different, Look::Cage(""), One(|s| cage(s.at, s.numbers[0], s.size))),
    kind("different", "extra region", NO, Different, Look::Cage(""), One(|s| all_different(s.at))),
    kind("sum", "sum", SUM, Any, Look::Cage("Σ"), One(|s| sum(s.at).eq(s.numbers[0]))),
    kind("clone", "clone", NO, Halves, Look::Tint(11), One(meanings::clone)),

    kind("white-dot", "white dot", Optional("difference", 1), Pair, Look::Badge(Badge::White, ""), One(|s| abs(s.at[0] - s.at[1]).eq(s.numbers[0]))),
    kind("black-dot", "black dot", Optional("ratio", 2), Pair, Look::Badge(Badge::Black, ""), One(|s| is_ratio(s.at[0], s.at[1], s.numbers[0]))),
    kind("v", "V", NO, Pair, Look::Badge(Badge::Bare, "V"), One(|s| sum(s.at).eq(5))),
    kind("x", "X", NO, Pair, Look::Badge(Badge::Bare, "X"), One(|s| sum(s.at).eq(10))),
    kind("greater", "inequality", NO, Pair, Look::Greater, One(|s| s.at[0].gt(s.at[1]))),

    kind("thermo", "thermometer", NO, Rising, Look::Thermometer(Option::None), One(|s| strictly_increasing(s.at))),
    kind("slow-thermo", "slow thermometer", NO, Line, Look::Thermometer(Some(10)), One(|s| increasing(s.at))),
    kind("arrow", "arrow", Optional("number of digits", 1), Arrow, Look::Arrow, One(meanings::arrow)),
    kind("double-arrow", "double arrow", NO, Ends, Look::DoubleArrow, One(|s| sum(s.ends()).eq(sum(s.inner())))),
    kind("whisper", "whisper", Optional("difference", 5), Line, Look::Line(2), One(|s| all(s.at.windows(2).map(|two| abs(two[0] - two[1]).ge(s.numbers[0]))))),
    kind("renban", "renban", NO, Rising, Look::Line(5), One(|s| all_different(s.at).and((max(s.at) - min(s.at)).eq(s.at.len() - 1)))),
    kind("palindrome", "palindrome", NO, Line, Look::Line(11), One(|s| all(s.mirrored().map(|(a, b)| a.eq(b))))),
    kind("between", "between line", NO, Ends, Look::Ends(11, &Mark::Ring), One(|s| all(s.inner().iter().map(|x| x.gt(min(s.ends())).and(x.lt(max(s.ends()))))))),
    kind("lockout", "lockout line", Required("difference", 0), Ends, Look::Ends(10, &Mark::Diamond), One(meanings::lockout)),
    kind("region-sum", "region sum line", NO, Line, Look::Line(0), One(meanings::region_sum)),
    kind("zipper", "zipper", NO, Line, Look::Line(3), One(meanings::zipper)),
    kind("modular", "modular line", Required("modulus", 1), Line, Look::Line(6), One(|s| s.windows_differ(s.numbers[0], |x| x % s.numbers[0]))),
    kind("entropic", "entropic line", NO, Line, Look::Line(1), One(|s| s.windows_differ(3, |x| (x - 1) / (s.size / 3)))),

    kind("little-killer", "little killer", SUM, Diagonal, Look::LittleKiller, One(|s| sum(s.at).eq(s.numbers[0]))),
    kind("sandwich", "sandwich", SUM, Outside, Look::Outside(Option::None), One(|s| sandwich(s.at, s.numbers[0]))),
    kind("skyscraper", "skyscraper clue", Required("count", 1), Outside, Look::Outside(Some(&Mark::Square)), One(|s| visible(s.at).eq(s.numbers[0]))),
    kind("x-sum", "X-sum", SUM, Outside, Look::Outside(Some(&Mark::Ring)), One(|s| sum(s.at.iter().zip(0..).map(|(x, place)| x * s.at[0].gt(place))).eq(s.numbers[0]))),
    kind("numbered-room", "numbered room", Required("value", 1), Outside, Look::Outside(Some(&Mark::Diamond)), One(|s| Site::points_at(s.at[0], s.at, s.numbers[0]))),
    ]
};

impl Kind {
    /// The kind that a word names, with or without its hyphens.
    pub fn named(word: &str) -> Option<&'static Self> {
        let letters = |word: &str| word.replace(['-', '_'], "").to_ascii_lowercase();
        let word = match &*letters(word) {
            "diagonals" => "diagonal".into(),
            "killer" => "cage".into(),
            "thermometer" => "thermo".into(),
            other => other.to_owned(),
        };
        KINDS.iter().find(|kind| letters(kind.keyword) == word)
    }

    pub fn keywords() -> String {
        KINDS.iter().map(|kind| kind.keyword).join(", ")
    }

    pub fn position(&self) -> Option<usize> {
        KINDS.iter().position(|kind| kind.keyword == self.keyword)
    }
}
