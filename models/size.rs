//! The size of a board, as an argument.

use std::str::FromStr;

/// `ROWSxCOLUMNS`, or one number for a square.
#[derive(Clone, Copy)]
pub(super) struct Size(pub usize, pub usize);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (height, width) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let size = height.trim().parse().ok().zip(width.trim().parse().ok());
        size.map(|(height, width)| Self(height, width))
            .ok_or("expected the rows and the columns, such as 6x10")
    }
}
