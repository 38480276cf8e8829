//! `ferz queens`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferz::cli::clap::builder::{OsStringValueParser, TypedValueParser};
use ferz::cli::{Command, Failure, Format, Problem, Runner, clap, number_in};

use super::super::reading::read_file;
use super::super::square::Square;
use super::{MAX_QUEENS, Queens};

/// A picture of this board takes 100 MB.
const MAX_DRAWN: usize = 10_000;
/// A larger board is too wide to read.
const MAX_PICTURE: usize = 100;
/// A variant has several rules for each row, which local search cannot keep in as little room.
const MAX_VARIANT: usize = 100_000;

#[derive(Clone)]
enum Boards {
    Size(usize),
    Sizes(RangeInclusive<usize>),
    File(PathBuf),
}

/// A size or a range is one even if a file has that name.
fn boards(argument: OsString) -> Result<Boards, String> {
    let (text, size) = (argument.to_string_lossy(), number_in(0..=MAX_QUEENS));
    let sizes = |(from, to): (&str, &str)| match size(from)?..=size(to.strip_prefix('=').unwrap_or(to))? {
        sizes if sizes.is_empty() => Err("expected a range that runs upwards".to_owned()),
        sizes => Ok(Boards::Sizes(sizes)),
    };
    match text.split_once("..").map_or_else(|| size(&text).map(Boards::Size), sizes) {
        Err(_) if argument == "-" || Path::new(&argument).exists() => Ok(Boards::File(argument.into())),
        boards => boards.map_err(|reason| format!("{reason}, and no file has this name")),
    }
}

/// Place N queens on an N by N board so that none attacks another
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz queens 8                              one board
  ferz queens 1000000                        each row's column, by local search
  ferz queens 8 --all --format line          each solution as its columns
  ferz queens 14 --count --up-to-symmetry    boards that differ by more than a turn or a mirror
  ferz queens 8 --place 0,3 --block 5,5      complete a partly set board
  ferz queens board.txt                      the same, drawn with Q, . for a free square and x for a blocked one
  ferz queens 4..12 --count --knights        a line for each size")]
pub struct Arguments {
    /// The number of queens
    ///
    /// Or, with --count, a range such as 4..12; or a file that draws a board, or - for standard input.
    #[arg(value_parser = OsStringValueParser::new().try_map(boards), allow_negative_numbers = true)]
    n: Boards,
    /// Require a queen on a square; rows and columns count from 0
    #[arg(long, value_name = "ROW,COLUMN", allow_hyphen_values = true)]
    place: Vec<Square>,
    /// Forbid a queen on a square
    #[arg(long, value_name = "ROW,COLUMN", allow_hyphen_values = true)]
    block: Vec<Square>,
    /// Wrap the diagonals round the edges
    #[arg(long)]
    toroidal: bool,
    /// Let the queens attack as knights too
    #[arg(long)]
    knights: bool,
}

impl Arguments {
    fn with_rules(&self, mut queens: Queens) -> Result<Queens, Failure> {
        let n = queens.rows.len();
        if n > MAX_VARIANT && (self.toroidal || self.knights) {
            return Err(Failure::input(format!(
                "--toroidal and --knights take at most {MAX_VARIANT} queens"
            )));
        }
        for square in &self.place {
            let (row, column) = square.on_board(n)?;
            queens.place(row, column);
        }
        for square in &self.block {
            let (row, column) = square.on_board(n)?;
            queens.block(row, column);
        }
        if self.toroidal {
            queens.wrap_diagonals();
        }
        if self.knights {
            queens.add_knight_moves();
        }
        Ok(queens)
    }
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let is_drawn = runner.format().is_some_and(|format| format != Format::Line);
        let queens = match &self.n {
            &Boards::Size(n) if n > MAX_DRAWN && is_drawn => {
                let reason = format!("a board is drawn for at most {MAX_DRAWN} queens; use --format line");
                return Err(Failure::input(reason));
            }
            &Boards::Size(n) => Queens::new(n),
            Boards::Sizes(sizes) => {
                let count = |n| runner.count_as(n, &self.with_rules(Queens::new(n))?.model);
                return sizes.clone().try_for_each(count);
            }
            Boards::File(path) => read_file(runner, path, Queens::read)?,
        };
        let n = queens.rows.len();
        let for_text = Arc::new(self.with_rules(queens)?);
        let [for_json, for_picture] = [(); 2].map(|()| Arc::clone(&for_text));
        let problem = Problem::new(for_text.model.clone())
            .text(move |solution| for_text.board(solution).join("\n"))
            .json(move |solution| for_json.board(solution))
            .picture(move || for_picture.picture())
            .default_format(if n > MAX_PICTURE { Format::Line } else { Format::Text });
        runner.solve(problem)
    }
}
