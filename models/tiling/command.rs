//! `ferz tiling`.

use std::path::PathBuf;
use std::sync::Arc;

use ferz::Grid;
use ferz::cli::{Command, Failure, Problem, Runner, clap, spaced};

use super::super::reading::read_file;
use super::super::size::Size;
use super::{MAX_SIDE, Piece, Tiling, Turning, read_board};

/// Cover a board with the twelve pentominoes, or with pieces of your own
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz tiling 6x10                                       one tiling
  ferz tiling 6x10 --count --up-to-symmetry              2339 that differ by more than a turn or a mirror
  ferz tiling board.txt --limit 6 --format svg           a sheet of six
  ferz tiling 8x8 --pieces domino.txt --repeat --count   with any number of each piece")]
pub struct Arguments {
    /// ROWSxCOLUMNS, or a file with # for each cell and . for each hole, or - for standard input
    #[arg(value_name = "BOARD")]
    board: PathBuf,
    /// A file of pieces, drawn apart with #, or each with its own letter
    #[arg(long, value_name = "FILE")]
    pieces: Option<PathBuf>,
    /// Use each piece any number of times, instead of once
    #[arg(long)]
    repeat: bool,
    /// Turn the pieces, but do not flip them
    #[arg(long)]
    one_sided: bool,
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let size = self.board.to_str().and_then(|text| text.parse().ok());
        let board = match size {
            Some(Size(height, width)) if !self.board.is_file() => {
                if height.min(width) == 0 || height.max(width) > MAX_SIDE {
                    return Err(Failure::input(format!("a board has from 1 to {MAX_SIDE} rows and columns")));
                }
                Grid::from_fn(height, width, |_, _| true)
            }
            _ => read_file(runner, &self.board, read_board)?,
        };
        let mut pieces = match &self.pieces {
            Some(path) => read_file(runner, path, Piece::read)?,
            None => Piece::pentominoes(),
        };
        if self.repeat {
            pieces.iter_mut().for_each(|piece| piece.copies = None);
        }
        let turning = if self.one_sided { Turning::Turn } else { Turning::TurnAndFlip };
        let tiling = Arc::new(Tiling::new(&board, &pieces, turning).map_err(Failure::input)?);
        let [for_line, for_json] = [(); 2].map(|()| Arc::clone(&tiling));
        let problem = Problem::new(tiling.model.clone())
            .line(move |solution| spaced(&for_line.labels(solution)))
            .json(move |solution| Vec::from_iter(for_json.labels(solution).rows()))
            .picture(move || tiling.picture());
        runner.solve(problem)
    }
}
