//! Golomb rulers: the shortest ruler on which no two pairs of marks are the same distance apart.

use ferz::picture::{Mark, Picture, Ruling, Stroke};
use ferz::{IntVar, Model, Strength, ValueOrder, VariableOrder, all, all_different, strictly_increasing};

/// The largest size that a command takes.
pub(super) const MAX_MARKS: usize = 40;

/// The Golomb ruler model. Of a ruler and its mirror image, it keeps the one whose first gap is the shorter.
///
/// ```
/// let golomb = ferz::models::golomb::Golomb::new(4);
/// let shortest = golomb.model.solver()?.best().value.unwrap();
/// assert_eq!(shortest.values(&golomb.marks), [0, 1, 4, 6]);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Golomb {
    /// The rules and the objective, to solve or to add to.
    pub model: Model,
    /// Where each mark is, from 0 up.
    pub marks: Vec<IntVar>,
    /// Each two marks, with the distance between them.
    distances: Vec<((usize, usize), IntVar)>,
}

impl Golomb {
    /// The rules for a ruler of `n` marks.
    pub fn new(n: usize) -> Self {
        let mut model = Model::new();
        // Three marks a, b > c rule out only a + b - c, so taking each lowest free place stays within this length.
        let longest = n.saturating_pow(3) / 2;
        let marks = model.int_vars("mark", n, 0..=longest);
        let (Some(&first), Some(&last)) = (marks.first(), marks.last()) else {
            return Self { model, marks, distances: Vec::new() };
        };
        let pairs: Vec<_> = (0..n).flat_map(|from| (from + 1..n).map(move |to| (from, to))).collect();
        let distance = |&(from, to): &(usize, usize)| match from {
            0 => marks[to],
            _ => model.int_var(format!("distance from mark {from} to mark {to}"), 0..=longest),
        };
        let distances: Vec<_> = pairs.iter().map(distance).collect();
        let spans = || pairs.iter().copied().zip(&distances);

        model.require(first.eq(0).named("the first mark is at 0"));
        model.require(strictly_increasing(&marks).named("the marks are in order"));
        let measured = spans().skip(n - 1).map(|((from, to), distance)| distance.eq(marks[to] - marks[from]));
        model.require(all(measured).named("a distance is the difference of two marks"));
        model.require(all_different(&distances).strength(Strength::Bounds).named("no distance twice"));
        model.minimise(last);

        let roomy = spans().map(|((from, to), distance)| distance.ge((1..=to - from).sum::<usize>()));
        model.require(all(roomy).named("redundant: k different gaps span at least 1 + 2 + ... + k"));
        if let [first_gap, .., last_gap] = distances[..] {
            model.require(first_gap.lt(last_gap).named("symmetry breaking: the first gap is below the last"));
        }
        model.branch(&marks, VariableOrder::Input, ValueOrder::Min);
        Self { model, marks, distances: pairs.into_iter().zip(distances).collect() }
    }

    /// The marks in a row, and beneath each its distances to those before it, the nearest first. To scale, a ruler would be
    /// too long to read.
    pub fn picture(&self) -> Picture {
        let (marks, n) = (self.marks.clone(), self.marks.len());
        let mut picture = Picture::board(n.saturating_sub(1).max(1), n, Ruling::None);
        picture.line((1, 0), (1, n), Stroke::Border);
        for (place, mark) in marks.iter().enumerate() {
            picture.mark((0, place), Mark::Tint(4));
            picture.number((0, place), mark);
        }
        // The distances from the first mark are the marks themselves.
        for &((from, to), distance) in self.distances.iter().filter(|((from, _), _)| *from > 0) {
            picture.mark((to - from, to), Mark::Tint(-1));
            picture.number((to - from, to), distance);
        }
        picture.caption(move |solution| {
            let places = Vec::from_iter(solution.values(&marks).iter().map(i64::to_string));
            format!("The marks are at {}.", places.join(", "))
        });
        picture
    }
}

#[cfg(feature = "cli")]
pub(super) mod command {
    use ferz::Solution;
    use ferz::cli::{Command, Failure, Problem, Runner, clap, number_in, spaced};

    use super::{Golomb, MAX_MARKS};

    /// Find the shortest ruler on which no two pairs of marks are the same distance apart
    #[derive(clap::Args)]
    #[command(after_help = "Examples:
  ferz golomb 8                        the shortest ruler with 8 marks
  ferz golomb 7 --all --format line    every shortest ruler, without mirror images
  ferz golomb 14 --time-limit 10       the best found in ten seconds")]
    pub struct Arguments {
        /// The number of marks
        #[arg(value_parser = number_in(0..=MAX_MARKS), allow_negative_numbers = true)]
        marks: usize,
    }

    /// The ruler to scale, with its marks and length under it.
    fn text(marks: &[i64]) -> String {
        let Some(&length) = marks.last() else { return String::new() };
        let ruler: String =
            (0..=length).map(|place| if marks.contains(&place) { '|' } else { '-' }).collect();
        format!("{ruler}\nmarks: {}\nlength: {length}", spaced(marks))
    }

    impl Command for Arguments {
        fn run(self, runner: &Runner) -> Result<(), Failure> {
            let golomb = Golomb::new(self.marks);
            let Golomb { model, marks, .. } = golomb.clone();
            let read = move |solution: &Solution| solution.values(&marks);
            let problem = Problem::with_answer(model, read, |marks| text(marks), |marks| spaced(marks));
            runner.solve(problem.picture(move || golomb.picture()))
        }
    }
}
