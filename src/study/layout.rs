//! How a puzzle looks, as data for the explorer page.

use serde_json::{Value, json};

use crate::model::Variables;
use crate::{Error, Grid, IntVar, Variable};

/// How the explorer draws a model. The default is a table of every variable's values.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Layout(Shape);

#[derive(Clone, Debug, Default)]
enum Shape {
    #[default]
    Table,
    Board {
        rows: Vec<IntVar>,
        mark: String,
    },
    Cells {
        cells: Grid<IntVar>,
        boxes: (usize, usize),
    },
}

impl Layout {
    /// A chequered board with a row for each variable and a column for each value. `mark` stands on the chosen square.
    pub fn board(rows: impl IntoIterator<Item = impl Variable>, mark: impl Into<String>) -> Self {
        Self(Shape::Board { rows: rows.into_iter().map(|row| row.as_int()).collect(), mark: mark.into() })
    }

    /// A grid with a cell for each variable, showing its value or its pencil marks. Heavier lines rule off boxes of
    /// `(height, width)` cells; give the whole grid's size for none.
    pub fn cells(cells: &Grid<impl Variable>, boxes: (usize, usize)) -> Self {
        Self(Shape::Cells { cells: cells.map(Variable::as_int), boxes })
    }

    pub(super) fn to_json(&self, variables: &Variables) -> Result<Value, Error> {
        let indices = |views: &[IntVar]| {
            let index = |&view: &IntVar| variables.view_bounds(view).map(|_| view.index());
            views.iter().map(index).collect::<Result<Vec<_>, _>>().map_err(|error| error.within("the layout"))
        };
        Ok(match &self.0 {
            Shape::Table => json!({ "kind": "table" }),
            Shape::Board { rows, mark } => json!({ "kind": "board", "rows": indices(rows)?, "mark": mark }),
            Shape::Cells { cells, boxes } => json!({
                "kind": "cells", "height": cells.height(), "width": cells.width(), "cells": indices(cells.cells())?,
                "boxHeight": boxes.0.max(1), "boxWidth": boxes.1.max(1),
            }),
        })
    }
}
