//! Shortcuts that set all the ways to print a problem at once.

use std::fmt::Display;
use std::sync::Arc;

use serde::Serialize;

use super::problem::Problem;
use crate::{Grid, Model, Solution};

impl Problem {
    /// A problem whose answer is what `read` makes of a solution: that is its JSON, and `text` and `line` print it.
    pub fn with_answer<T: Serialize + 'static>(
        model: Model,
        read: impl Fn(&Solution) -> T + Send + Sync + 'static,
        text: impl Fn(&T) -> String + Send + Sync + 'static,
        line: impl Fn(&T) -> String + Send + Sync + 'static,
    ) -> Self {
        let read = Arc::new(read);
        let (for_text, for_line) = (Arc::clone(&read), Arc::clone(&read));
        Self::new(model)
            .text(move |solution| text(&for_text(solution)))
            .line(move |solution| line(&for_line(solution)))
            .json(move |solution| read(solution))
    }

    /// A problem whose answer is a grid of numbers, printed row by row.
    pub fn with_grid(
        model: Model,
        read: impl Fn(&Solution) -> Grid<i64> + Clone + Send + Sync + 'static,
    ) -> Self {
        let (for_text, for_line) = (read.clone(), read.clone());
        Self::new(model)
            .text(move |solution| for_text(solution).to_string())
            .line(move |solution| spaced(&for_line(solution)))
            .json(move |solution| read(solution).rows().collect::<Vec<_>>())
    }
}

/// `items`, separated by spaces.
pub fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
