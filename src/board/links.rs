//! Lines between neighbouring cells, or along their sides.

use crate::domain::BoolVar;
use crate::globals::{planar_loop, single_path};
use crate::model::{Cell, Constraint, Direction, Grid, Model, any, cell_name, sum};

/// A flag for each step that a line can take between neighbouring *points* of a grid.
///
/// From [`Model::links`] the points are the cells. From [`Model::fences`] they are the corners, and a cell's top left
/// corner has the cell's own row and column.
///
/// ```
/// let mut model = ferz::Model::new();
/// let line = model.fences("line", 2, 2);
/// model.require(line.single_loop());
/// assert_eq!(model.solver()?.count().value, 13);
/// model.require(ferz::sum(line.around((0, 0))).eq(4));
/// assert_eq!(model.solver()?.count().value, 1);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Links {
    points: Grid<()>,
    /// From each point to the east, and to the south.
    across: Grid<BoolVar>,
    down: Grid<BoolVar>,
}

impl Model {
    /// Adds the flags of a line through the cells of a grid. Hints speak of "the `name`".
    pub fn links(&mut self, name: &str, height: usize, width: usize) -> Links {
        let links = Links::new(self, name, height, width);
        links.phrase(self, name, |from, to| format!("between {} and {}", cell_name(from), cell_name(to)));
        links
    }

    /// Adds the flags of a line along the sides of the cells of a grid. Hints speak of "the `name`".
    pub fn fences(&mut self, name: &str, height: usize, width: usize) -> Links {
        let links = Links::new(self, name, height.saturating_add(1), width.saturating_add(1));
        links.phrase(self, name, move |(row, column), to| {
            match (to.0 == row, row < height, column < width) {
                (true, true, _) => format!("above {}", cell_name((row, column))),
                (true, false, _) => format!("below {}", cell_name((row.saturating_sub(1), column))),
                (false, _, true) => format!("left of {}", cell_name((row, column))),
                (false, _, false) => format!("right of {}", cell_name((row, column.saturating_sub(1)))),
            }
        });
        links
    }
}

impl Links {
    fn new(model: &mut Model, name: &str, height: usize, width: usize) -> Self {
        let across = model.bool_grid(format!("{name} east of "), height, width.saturating_sub(1));
        let down = model.bool_grid(format!("{name} south of "), height.saturating_sub(1), width);
        // A model that has refused the variables is refused itself, and must only not panic until then.
        let height = if model.variables.refused.is_some() { 0 } else { height };
        Self { points: Grid::from_fn(height, width, |_, _| ()), across, down }
    }

    fn phrase(
        &self,
        model: &mut Model,
        name: &str,
        place: impl Fn(Cell, Cell) -> String + Send + Sync + 'static,
    ) {
        let (name, steps) = (name.to_owned(), Vec::from_iter(self.steps()));
        model.phrase(self.steps().map(|step| step.2), move |position, value| {
            let (from, to, _) = steps[position];
            Some(format!("the {name} {} {}", ["does not pass", "passes"][value as usize], place(from, to)))
        });
    }

    /// The points, for their [`positions`](Grid::positions) and neighbours.
    pub fn points(&self) -> &Grid<()> {
        &self.points
    }

    /// Each two neighbouring points, the earlier one first, with the flag that joins them.
    pub fn steps(&self) -> impl Iterator<Item = (Cell, Cell, BoolVar)> {
        self.points
            .adjacent_pairs()
            .map(|(a, b)| (a, b, if a.0 == b.0 { self.across[a] } else { self.down[a] }))
    }

    /// The flag of the step from a point in a direction, unless that leaves the grid.
    pub fn step(&self, from: Cell, direction: Direction) -> Option<BoolVar> {
        let to = self.points.step(from, direction)?;
        let (row, column) = from.min(to);
        if from.0 == to.0 { self.across.get(row, column) } else { self.down.get(row, column) }.copied()
    }

    /// The flags of the up to four steps from a point.
    pub fn at(&self, point: Cell) -> Vec<BoolVar> {
        Direction::ALL.into_iter().filter_map(|direction| self.step(point, direction)).collect()
    }

    /// The flags of the four steps round the square whose top left corner is a point: for fences, a cell's sides.
    pub fn around(&self, (row, column): Cell) -> Vec<BoolVar> {
        let level = [row, row + 1].map(|row| self.across.get(row, column));
        let upright = [column, column + 1].map(|column| self.down.get(row, column));
        level.into_iter().chain(upright).flatten().copied().collect()
    }

    /// The line passes a point.
    pub fn visits(&self, point: Cell) -> Constraint {
        any(self.at(point))
    }

    /// From a point the line runs at least `length` steps in a direction.
    pub fn runs(&self, from: Cell, direction: Direction, length: usize) -> Constraint {
        let points = std::iter::successors(Some(from), |&point| self.points.step(point, direction));
        let steps: Vec<_> = points.take(length).filter_map(|point| self.step(point, direction)).collect();
        match steps[..] {
            _ if steps.len() < length => false.into(),
            [only] => only.into(),
            _ => crate::model::all(steps),
        }
    }

    /// The steps that are taken form exactly one loop.
    pub fn single_loop(&self) -> Constraint {
        let (height, width) = (self.points.height(), self.points.width());
        let face = |row: usize, column: usize| {
            if row < height - 1 && column < width - 1 { 1 + row * (width - 1) + column } else { 0 }
        };
        let faces = self.steps().map(|((row, column), to, _)| match to.0 == row {
            true => (face(row.wrapping_sub(1), column), face(row, column)),
            false => (face(row, column.wrapping_sub(1)), face(row, column)),
        });
        planar_loop(self.edges().map(|(a, b, flag)| (a, b, flag.into())), faces.collect())
    }

    /// The steps that are taken form exactly one path, whose ends are two different points.
    pub fn single_path(&self, from: Cell, to: Cell) -> Constraint {
        single_path(self.edges()).and(sum(self.at(from)).eq(1)).and(sum(self.at(to)).eq(1)).and(from != to)
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize, BoolVar)> {
        self.steps().map(|(a, b, flag)| (self.points.place(a), self.points.place(b), flag))
    }
}
