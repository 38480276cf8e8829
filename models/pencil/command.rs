//! The command of any genre.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

use ferz::cli::clap::{self, Arg, ArgMatches, Args, FromArgMatches};
use ferz::cli::{Case, Command, Failure, Format, Printed, Problem, Runner, number_in, spaced};
use ferz::{Cancel, Options, Solution, Stop};

use super::super::address::is_address;
use super::super::reading::read_file;
use super::super::size::Size;
use super::{Answer, Frame, Genre, MAX_SIDE, Notation, Pencil, Puzzle, Setter, blank, generate, none_found};

#[derive(clap::Args)]
struct Common {
    /// A file of puzzles, - for standard input, or a puzz.link address in quotes
    #[arg(value_name = "FILE|-|ADDRESS", required_unless_present = "generate")]
    input: Option<PathBuf>,
    /// Print a new puzzle instead, or K of them, each with one solution
    #[arg(long, value_name = "K", num_args = 0..=1, default_missing_value = "1", conflicts_with = "input")]
    generate: Option<usize>,
    /// The size of new puzzles
    #[arg(long, value_name = "ROWSxCOLUMNS", default_value = "10x10")]
    #[arg(requires = "generate", conflicts_with = "input")]
    size: Size,
    /// For --hint and --steps: the answer as far as you have it, with . for a cell that is undecided
    #[arg(long, value_name = "FILE", conflicts_with = "generate")]
    from: Option<PathBuf>,
}

/// The command of a genre, for [`App::model`](ferz::cli::App::model) or [`run_command`](ferz::cli::run_command).
///
/// The `BUNDLED` genres are too many for the list of commands, so `ferz --help` names them together.
pub struct Arguments<G, const BUNDLED: bool = false> {
    common: Common,
    count: Option<usize>,
    genre: PhantomData<G>,
}

impl<G: Genre, const BUNDLED: bool> Args for Arguments<G, BUNDLED> {
    fn augment_args(command: clap::Command) -> clap::Command {
        let name = format!("{}{}", if BUNDLED { "ferz " } else { "" }, G::NAME);
        let layout = match G::FRAME {
            Frame::Plain => "ROWS COLUMNS".into(),
            Frame::Counted(counted) => format!("N N {}", counted.to_uppercase()),
            Frame::Margins => {
                "N N N, and a line each for the clues at the top, the bottom, the left and the right".into()
            }
        };
        let command = Common::augment_args(command).about(G::ABOUT).long_about(None);
        let command = command.aliases(G::ALIASES).hide(BUNDLED).after_help(format!(
            "A file begins with {layout}. Then each row has a line, and each cell is {}.

Examples:
  {name} puzzle.txt                  the answer, and whether it is the only one
  {name} puzzle.txt --hint           the easiest next step
  {name} --generate --size 8x8       a new puzzle
  {name} --generate 8 --format html  a book of eight, ready to print",
            G::Clue::expected()
        ));
        let Frame::Counted(counted) = G::FRAME else { return command };
        let help = format!("The {counted} of new puzzles [default: one for every five rows]");
        let count = Arg::new("genre-count").long(counted).value_name("N").help(help);
        command.arg(count.value_parser(number_in(1..=MAX_SIDE)).requires("generate").conflicts_with("input"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl<G: Genre, const BUNDLED: bool> FromArgMatches for Arguments<G, BUNDLED> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let count = matches.try_get_one("genre-count").ok().flatten().copied();
        Ok(Self { common: Common::from_arg_matches(matches)?, count, genre: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

/// A new puzzle, and for a book its answer and its grade. It is `None` after a stop.
fn print_puzzle<G: Genre>(
    puzzle: &Puzzle<G::Clue>,
    format: Format,
    cancel: &Cancel,
) -> Result<Option<Printed>, Failure> {
    match format {
        Format::Json => return Ok(Some(serde_json::Value::from(puzzle.words()).to_string().into())),
        Format::Line => return Ok(Some(spaced(puzzle.words().concat()).into())),
        Format::Text => return Ok(Some(puzzle.to_string().into())),
        _ => {}
    }
    let pencil = Pencil::new::<G>(puzzle);
    let picture = Pencil::picture::<G>(puzzle, &pencil.answer);
    let printed = Printed::drawing(&picture.unsolved(&[])?, format);
    if format != Format::Html {
        return Ok(Some(printed));
    }
    let solver = pencil.model.solver_with(Options::new().threads(1).cancel(cancel))?;
    let (Some(answer), Ok(grade)) = (solver.first().value, solver.grade().finished()) else {
        return Ok(None);
    };
    Ok(Some(printed.with_answer(Printed::drawing(&picture.solved(&answer, &[])?, format), grade)))
}

/// A puzzle's problem, and what a player fills in.
fn problem<G: Genre>(puzzle: Puzzle<G::Clue>) -> (Arc<Problem>, Arc<Answer>) {
    let Pencil { model, answer, .. } = Pencil::new::<G>(&puzzle);
    let answer = Arc::new(answer);
    let [for_line, for_json, for_picture] = [(); 3].map(|()| Arc::clone(&answer));
    let problem = Problem::new(model)
        .line(move |solution| spaced(&for_line.words(solution)))
        .json(move |solution: &Solution| Vec::from_iter(for_json.words(solution).rows()))
        .picture(move || Pencil::picture::<G>(&puzzle, &for_picture));
    (problem.into(), answer)
}

impl<G: Setter, const BUNDLED: bool> Arguments<G, BUNDLED> {
    fn print_new(&self, runner: &Runner, puzzles: usize) -> Result<(), Failure> {
        let (Size(height, width), wanted) = (self.common.size, runner.wanted());
        let blank = blank::<G>((height, width), self.count, wanted).map_err(Failure::input)?;
        let (initial, rest) = G::NAME.split_at(G::NAME.chars().next().map_or(0, char::len_utf8));
        runner.head_book(initial.to_uppercase() + rest, Pencil::rules_in_words::<G>(&blank));
        runner.print_puzzles(puzzles, move |seed, format, cancel| {
            match generate::<G>(&blank, seed, wanted, cancel) {
                Ok(puzzle) => print_puzzle::<G>(&puzzle, format, cancel),
                Err(Stop::Cancelled) => Ok(None),
                Err(_) => Err(Failure::input(none_found::<G>((height, width), wanted))),
            }
        })
    }
}

impl<G: Setter, const BUNDLED: bool> Command for Arguments<G, BUNDLED> {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let Some(input) = &self.common.input else {
            return self.print_new(runner, self.common.generate.unwrap_or(1));
        };
        let puzzles = match input.to_str().filter(|text| is_address(text) && !input.exists()) {
            Some(address) => vec![(1, Ok(Puzzle::from_address::<G>(address).map_err(Failure::input)?))],
            None => read_file(runner, input, |file| {
                let puzzles = Puzzle::read_all::<G>(file)?;
                if let [(_, Err(error))] = &puzzles[..] { Err(error.clone()) } else { Ok(puzzles) }
            })?,
        };
        if let Some(path) = &self.common.from {
            let ([(line, Ok(puzzle))], true) = (&puzzles[..], runner.wants_hints()) else {
                return Err(Failure::input(
                    "--from goes with one puzzle, and with --hint, --steps or --grade",
                ));
            };
            let (problem, answer) = problem::<G>(puzzle.clone());
            let marks = read_file(runner, path, |file| answer.read_progress(file))?;
            return runner
                .solve_each(std::iter::once(Case::new(*line, &problem, Vec::new()).with_marks(marks)));
        }
        runner.solve_each(puzzles.into_iter().map(|(line, puzzle)| match puzzle {
            Ok(puzzle) => Case::new(line, &problem::<G>(puzzle).0, Vec::new()),
            Err(error) => Case::malformed(line, error),
        }))
    }
}
