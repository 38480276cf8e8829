//! How the explorer draws a model.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use crate::model::Variables;
use crate::picture::{Mark, Picture, Ruling};
use crate::{Error, Grid, IntVar, Variable};

/// How the explorer draws a model: by any [`Picture`], with `into`, or by one of two short cuts. The default is the
/// constraint graph.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Layout(Shape);

#[derive(Clone, Debug, Default)]
enum Shape {
    #[default]
    Graph,
    Board {
        rows: Vec<IntVar>,
        mark: String,
    },
    /// Its closures are only ever read, so a panic leaves nothing half done.
    Picture(Arc<AssertUnwindSafe<Picture>>),
}

impl From<Picture> for Layout {
    fn from(picture: Picture) -> Self {
        Self(Shape::Picture(Arc::new(AssertUnwindSafe(picture))))
    }
}

impl Layout {
    /// A chequered board with a row for each variable and a column for each value. `mark` stands on the chosen square.
    pub fn board(rows: impl IntoIterator<Item = impl Variable>, mark: impl Into<String>) -> Self {
        Self(Shape::Board { rows: rows.into_iter().map(|row| row.as_int()).collect(), mark: mark.into() })
    }

    /// A grid with a cell for each variable, showing its value or its pencil marks. Heavier lines rule off boxes of
    /// `(height, width)` cells; give the whole grid's size for none.
    pub fn cells(cells: &Grid<impl Variable>, (height, width): (usize, usize)) -> Self {
        let (rows, columns) = (cells.height(), cells.width());
        let mut picture = Picture::board(rows, columns, Ruling::Lines);
        picture.regions(&Grid::from_fn(rows, columns, |row, column| {
            row / height.max(1) * columns + column / width.max(1)
        }));
        cells.entries().for_each(|(cell, value)| _ = picture.number(cell, value.as_int()));
        picture.count_from(0);
        picture.into()
    }

    pub(super) fn picture(&self, variables: &Variables) -> Result<Option<Picture>, Error> {
        let (rows, mark) = match &self.0 {
            Shape::Graph => return Ok(None),
            Shape::Picture(picture) => return Ok(Some(picture.0.clone())),
            Shape::Board { rows, mark } => (rows, mark),
        };
        let (mut low, mut high) = (i64::MAX, i64::MIN);
        for &row in rows {
            variables.view_bounds(row).map_err(|error| error.within("the layout"))?;
            if let Some((min, max)) = variables.domain(row.index()).bounds() {
                (low, high) = (low.min(min + row.offset), high.max(max + row.offset));
            }
        }
        let columns = usize::try_from(high.saturating_sub(low).saturating_add(1)).unwrap_or(0);
        let mut picture = Picture::board(rows.len(), columns, Ruling::Chequered);
        for (row, &column) in rows.iter().enumerate().filter(|_| columns > 0) {
            picture.mark((row, column - low), Mark::Clue(mark.clone()));
        }
        if low == 0 {
            picture.count_from(0);
        }
        Ok(Some(picture))
    }
}
