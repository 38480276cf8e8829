//! A square of a board, as an argument.

use std::str::FromStr;

use ferz::cli::Failure;

/// `ROW,COLUMN`, counting from 0.
#[derive(Clone, Copy)]
pub(super) struct Square(usize, usize);

impl FromStr for Square {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let square =
            |(row, column): (&str, &str)| Some(Self(row.trim().parse().ok()?, column.trim().parse().ok()?));
        text.split_once(',')
            .and_then(square)
            .ok_or("expected a row and a column that count from 0, such as 0,3")
    }
}

impl Square {
    /// The row and the column, if they are on a board of `n` by `n`.
    pub fn on_board(self, n: usize) -> Result<(usize, usize), Failure> {
        let Self(row, column) = self;
        if row.max(column) >= n {
            return Err(Failure::input(format_args!(
                "square {row},{column} is off the {n} by {n} board, whose rows and columns count from 0"
            )));
        }
        Ok((row, column))
    }
}
