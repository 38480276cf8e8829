//! Regions that each grow from one cell.

use std::collections::BTreeMap;

use crate::domain::{BoolVar, IntVar};
use crate::globals::region;
use crate::model::{Cell, Constraint, Grid, Model, all, any, cell_name, sum};

/// Which of several islands each cell belongs to, if any. Each island holds its own seed.
///
/// The flags mean nothing until the model requires the rules that these methods give.
///
/// ```
/// let mut model = ferz::Model::new();
/// let land = model.bool_grid("land", 1, 5);
/// let islands = model.islands(&land, [((0, 0), Some(2)), ((0, 3), None)]);
/// model.require(islands.is_whole(0).and(islands.is_whole(1)));
/// model.require(islands.cover_the_land().and(islands.lie_apart()));
/// // Only the last cell is in doubt.
/// assert_eq!(model.solver()?.count().value, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Islands {
    land: Grid<BoolVar>,
    islands: Vec<Island>,
}

#[derive(Clone, Debug)]
struct Island {
    size: IntVar,
    /// The cells within its reach.
    cells: BTreeMap<Cell, BoolVar>,
}

impl Model {
    /// Adds an island for each seed, of the given size or of any. `land` tells which cells are on some island.
    ///
    /// An island has a flag for each cell that its size lets it reach.
    pub fn islands(
        &mut self,
        land: &Grid<BoolVar>,
        seeds: impl IntoIterator<Item = (Cell, Option<usize>)>,
    ) -> Islands {
        let island = |(seed, size): (Cell, Option<usize>)| {
            let (name, most) = (format!("island {}", cell_name(seed)), size.unwrap_or(land.cells().len()));
            let size = self.int_var(format!("size of {name}"), size.unwrap_or(1)..=most);
            let span = |middle: usize, length: usize| {
                middle.saturating_sub(most)..middle.saturating_add(most).min(length)
            };
            let near = span(seed.0, land.height())
                .flat_map(|row| span(seed.1, land.width()).map(move |column| (row, column)));
            let near = near.filter(|cell| cell.0.abs_diff(seed.0) + cell.1.abs_diff(seed.1) < most);
            let flag = |cell: Cell| (cell, self.bool_var(format!("{} on {name}", cell_name(cell))));
            let cells: BTreeMap<_, _> = near.map(flag).collect();
            self.require(cells.get(&seed).map_or(false.into(), Constraint::from));
            Island { size, cells }
        };
        Islands { land: land.clone(), islands: seeds.into_iter().map(island).collect() }
    }
}

impl Islands {
    /// The number of cells of an island, by its seed's position in the list.
    pub fn size(&self, island: usize) -> IntVar {
        self.islands[island].size
    }

    /// The cells that an island can reach, each with the flag that puts it there.
    pub fn cells(&self, island: usize) -> impl Iterator<Item = (Cell, BoolVar)> {
        self.islands[island].cells.iter().map(|(&cell, &flag)| (cell, flag))
    }

    /// An island is connected, has its size, and lies on land.
    pub fn is_whole(&self, island: usize) -> Constraint {
        let Island { size, cells } = &self.islands[island];
        let list: Vec<Cell> = cells.keys().copied().collect();
        let edges = list.iter().enumerate().flat_map(|(from, &(row, column))| {
            [(row, column + 1), (row + 1, column)].map(|next| Some((from, list.binary_search(&next).ok()?)))
        });
        region(cells.values(), edges.flatten(), size)
            .and(all(self.cells(island).map(|(cell, flag)| any([!flag, self.land[cell]]))))
    }

    /// Each cell of land is on exactly one island, and no other cell is on any.
    pub fn cover_the_land(&self) -> Constraint {
        let mut owners = self.land.map(|&land| vec![!land]);
        for (cell, flag) in (0..self.islands.len()).flat_map(|island| self.cells(island)) {
            owners[cell].push(flag);
        }
        all(owners.cells().iter().map(|flags| sum(flags).eq(1)))
    }

    /// The land beside an island is part of it, and no cell is on two islands.
    pub fn lie_apart(&self) -> Constraint {
        let (mut parts, mut owners) = (Vec::new(), self.land.map(|_| Vec::new()));
        for Island { cells, .. } in &self.islands {
            for (&cell, &flag) in cells {
                owners[cell].push(flag);
                let beside =
                    |next: Cell| any([!flag, !self.land[next]].into_iter().chain(cells.get(&next).copied()));
                parts.extend(self.land.beside(cell).map(beside));
            }
        }
        parts.extend(owners.cells().iter().filter(|flags| flags.len() > 1).map(|flags| sum(flags).le(1)));
        all(parts)
    }
}
