//! Langford pairings: arrange two each of the numbers 1 to `n` so that `k` others stand between the two `k`s.

use ferz::picture::{Mark, Picture, Ruling, Stroke};
use ferz::{IntVar, Model, Solution, ValueOrder, VariableOrder, all_different};

/// The largest size that a command takes.
pub(super) const MAX_NUMBER: usize = 100;

/// The Langford model. Positions count from 0.
///
/// ```
/// let langford = ferz::models::langford::Langford::new(3);
/// let solution = langford.model.solver()?.solutions().next().unwrap();
/// assert_eq!(langford.sequence(&solution), [3, 1, 2, 1, 3, 2]);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Langford {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// The first position of each number, from 1 up.
    pub firsts: Vec<IntVar>,
}

impl Langford {
    /// The rules for the numbers 1 to `n`.
    pub fn new(n: usize) -> Self {
        let mut model = Model::new();
        let latest = move |k: usize| 2 * n as i64 - k as i64 - 2;
        let firsts: Vec<_> = (1..=n).map(|k| model.int_var(format!("first {k}"), 0..=latest(k))).collect();
        let positions = firsts.iter().zip(1..).flat_map(|(&first, k)| [first, first + k + 1]);
        model.require(all_different(positions).named("one number in each position"));

        model.symmetry(&firsts, move |index, first| (index, latest(index + 1) - first)); // The reversal.
        model.branch(&firsts, VariableOrder::Smallest, ValueOrder::Min);
        Self { model, firsts }
    }

    /// A solution as the number in each position.
    pub fn sequence(&self, solution: &Solution) -> Vec<usize> {
        let mut sequence = vec![0; 2 * self.firsts.len()];
        for (first, k) in solution.values(&self.firsts).into_iter().zip(1..) {
            sequence[first as usize] = k;
            sequence[first as usize + k + 1] = k;
        }
        sequence
    }

    /// The sequence, with a line under it that joins each pair.
    pub fn picture(&self) -> Picture {
        let mut picture = Picture::board(1, 2 * self.firsts.len(), Ruling::Lines);
        for (&first, k) in self.firsts.iter().zip(1..) {
            picture.line((k, first), (k, first + k + 1), Stroke::Path);
            for position in [first, first + k + 1] {
                picture.tint((0, position), k - 1);
                picture.number((0, position), k);
                picture.mark((k, position), Mark::Dot);
            }
        }
        let langford = self.clone();
        picture.count_from(0);
        picture.caption(move |solution| {
            let numbers = Vec::from_iter(langford.sequence(solution).iter().map(usize::to_string));
            format!("The sequence is {}.", numbers.join(" "))
        });
        picture
    }
}

#[cfg(feature = "cli")]
pub(super) mod command {
    use ferz::cli::{Command, Failure, Problem, Runner, clap, number_in, spaced};

    use super::{Langford, MAX_NUMBER};

    /// Arrange two each of 1 to N so that K numbers stand between the two Ks
    #[derive(clap::Args)]
    #[command(after_help = "Examples:
  ferz langford 7                              one pairing
  ferz langford 7 --all --format line          each pairing on a line
  ferz langford 11 --count --up-to-symmetry    count a pairing and its reversal once")]
    pub struct Arguments {
        /// The largest number
        #[arg(value_parser = number_in(0..=MAX_NUMBER), allow_negative_numbers = true)]
        n: usize,
    }

    /// The sequence, with a line under it that joins each pair.
    fn text(sequence: &[usize]) -> String {
        let width = (sequence.len() / 2).to_string().len();
        let mut lines = vec![spaced(sequence.iter().map(|k| format!("{k:>width$}")))];
        for (position, &k) in sequence.iter().enumerate() {
            if sequence.get(position + k + 1) == Some(&k) {
                let indent = " ".repeat(position * (width + 1) + width - 1);
                lines.push(format!("{indent}+{}+", "-".repeat((k + 1) * (width + 1) - 1)));
            }
        }
        lines.join("\n")
    }

    impl Command for Arguments {
        fn run(self, runner: &Runner) -> Result<(), Failure> {
            let langford = Langford::new(self.n);
            let (model, for_picture) = (langford.model.clone(), langford.clone());
            let read = move |solution: &_| langford.sequence(solution);
            let problem =
                Problem::with_answer(model, read, |sequence| text(sequence), |sequence| spaced(sequence));
            runner.solve(problem.picture(move || for_picture.picture()))
        }
    }
}
