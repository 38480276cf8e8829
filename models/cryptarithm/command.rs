//! `ferz cryptarithm`.

use std::collections::BTreeMap;

use ferz::cli::{Command, Failure, Problem, Runner, clap, spaced};

use super::{Cryptarithm, Equation};

/// Give each letter its own digit so that a sum of words is right
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz cryptarithm \"SEND+MORE=MONEY\"              one solution
  ferz cryptarithm \"two + two = four\" --all       every solution
  ferz cryptarithm \"FORTY+TEN+TEN=SIXTY\" --count  how many there are")]
pub struct Arguments {
    /// Words joined by + on both sides of =, in at most 10000 characters. Only a one-letter word may begin with 0
    #[arg(required = true)]
    equation: Vec<String>,
}

type Digits = BTreeMap<char, i64>;

fn number(word: &[char], digits: &Digits) -> String {
    word.iter().map(|letter| digits[letter].to_string()).collect()
}

/// The sum as it is set out on paper, in letters and in digits.
fn text(equation: &Equation, digits: &Digits) -> String {
    let width = equation.words().map(Vec::len).max().unwrap_or(0);
    let side = |words: &[Vec<char>]| {
        let row = |(index, word): (usize, &Vec<char>)| {
            let sign = if index == 0 { ' ' } else { '+' };
            format!("{sign} {:>width$}   {sign} {:>width$}\n", String::from_iter(word), number(word, digits))
        };
        words.iter().enumerate().map(row).collect::<String>()
    };
    let rule = "-".repeat(width + 2);
    format!("{}{rule}   {rule}\n{}", side(&equation.left), side(&equation.right))
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let equation: Equation = self.equation.join(" ").parse().map_err(Failure::input)?;
        let (puzzle, for_line) = (Cryptarithm::new(&equation), equation.clone());
        let for_picture = (equation.clone(), puzzle.clone());
        let problem = Problem::with_answer(
            puzzle.model.clone(),
            move |solution| puzzle.digits(solution),
            move |digits| text(&equation, digits),
            move |digits| spaced(for_line.words().map(|word| number(word, digits))),
        );
        runner.solve(problem.picture(move || for_picture.1.picture(&for_picture.0)))
    }
}
