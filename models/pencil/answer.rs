//! What a solver fills in, and from that how a solution is printed, drawn and put in words.

use std::collections::{BTreeMap, BTreeSet};

use ferz::picture::{Mark, Picture, Ruling, Stroke};
use ferz::{
    BoolVar, Cell, Constraint, Direction, Expr, Grid, IntVar, Links, Model, Solution, Tile, Tiles, Variable,
    all, cell_name,
};

/// The unknowns of a puzzle: one or more layers over its grid.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(super) size: (usize, usize),
    pub(super) layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
pub(super) enum Layer {
    /// With the word of a marked cell, and what a hint says of a cell that is not marked and of one that is.
    Marks {
        flags: Grid<BoolVar>,
        mark: Mark,
        word: &'static str,
        phrases: [&'static str; 2],
    },
    /// With whether a border is drawn between different numbers.
    Numbers(Grid<Option<IntVar>>, bool),
    Path(Links),
    Fence(Links),
    Tiles(Tiles),
}

/// What a solution has in one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Whether it is shaded, or has a mark.
    pub is_marked: bool,
    /// Its number, if it has one.
    pub number: Option<i64>,
    /// The sides through which a path leaves it, or along which a fence runs.
    pub sides: Vec<Direction>,
    /// The first cell of the tile that covers it.
    pub tile: Option<Cell>,
}

/// The steps of a fence, in the order of [`Links::around`].
const FENCE_SIDES: [Direction; 4] = [Direction::North, Direction::South, Direction::West, Direction::East];

/// The letters of [`Direction::ALL`].
pub(super) const LETTERS: [char; 4] = ['n', 's', 'e', 'w'];

/// The value of a flag's variable if the flag has this truth.
pub(super) fn flag_is(flag: BoolVar, truth: bool) -> (IntVar, i64) {
    (flag.as_int(), i64::from(truth != flag.is_negated()))
}

impl Layer {
    /// The flag for each side of a cell.
    pub(super) fn sides(&self, cell: Cell) -> Vec<(Direction, BoolVar)> {
        match self {
            Self::Path(links) => {
                Direction::ALL.into_iter().filter_map(|side| Some((side, links.step(cell, side)?))).collect()
            }
            Self::Fence(links) => FENCE_SIDES.into_iter().zip(links.around(cell)).collect(),
            _ => Vec::new(),
        }
    }
}

impl Answer {
    fn new<T>(grid: &Grid<T>, layer: Layer) -> Self {
        Self { size: (grid.height(), grid.width()), layers: vec![layer] }
    }

    /// Shaded cells, which print as `x`.
    pub fn shaded(flags: &Grid<BoolVar>) -> Self {
        Self::marked(flags, Mark::Shade, "x", ["is not shaded", "is shaded"])
    }

    /// Cells with a mark, which print as `word`. A hint follows a cell's name with one of the `phrases`: the first if it
    /// has no mark.
    pub fn marked(flags: &Grid<BoolVar>, mark: Mark, word: &'static str, phrases: [&'static str; 2]) -> Self {
        Self::new(flags, Layer::Marks { flags: flags.clone(), mark, word, phrases })
    }

    /// A number in every cell, or in those that have a variable.
    pub fn numbers(numbers: &Grid<impl Copy + Into<Option<IntVar>>>) -> Self {
        Self::new(numbers, Layer::Numbers(numbers.map(|&number| number.into()), false))
    }

    /// The same answer, drawn with a border between each two different numbers.
    #[must_use]
    pub fn with_borders(mut self) -> Self {
        for layer in &mut self.layers {
            if let Layer::Numbers(_, has_borders) = layer {
                *has_borders = true;
            }
        }
        self
    }

    /// A line through the cells, from [`Model::links`]. A cell prints as the sides that it leaves by, such as `ne`.
    pub fn path(links: Links) -> Self {
        Self::new(&links.points().clone(), Layer::Path(links))
    }

    /// A loop along the sides of the cells, from [`Model::fences`]. A cell inside it prints as `x`.
    pub fn fence(links: Links) -> Self {
        let size = (links.points().height().saturating_sub(1), links.points().width().saturating_sub(1));
        Self { size, layers: vec![Layer::Fence(links)] }
    }

    /// Tiles that do not overlap. A cell prints as its tile's number, from 1 in reading order.
    pub fn tiles(tiles: Tiles) -> Self {
        Self::new(&tiles.covering().map(|_| ()), Layer::Tiles(tiles))
    }

    /// Both answers, on one grid.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.layers.extend(other.layers);
        self
    }

    /// What a solution has in each cell.
    pub fn entries(&self, solution: &Solution) -> Grid<Entry> {
        let mut entries = Grid::from_fn(self.size.0, self.size.1, |_, _| Entry::default());
        for layer in &self.layers {
            for cell in entries.positions() {
                let entry = &mut entries[cell];
                let taken = layer.sides(cell).into_iter().filter(|&(_, flag)| solution.value(flag));
                entry.sides.extend(taken.map(|(side, _)| side));
                match layer {
                    Layer::Marks { flags, .. } => entry.is_marked |= solution.value(flags[cell]),
                    Layer::Numbers(numbers, _) => entry.number = numbers[cell].map(|n| solution.value(n)),
                    _ => {}
                }
            }
            if let Layer::Tiles(tiles) = layer {
                for tile in tiles.all().iter().filter(|tile| solution.value(tile.laid)) {
                    tile.cells.iter().for_each(|&cell| entries[cell].tile = tile.cells.first().copied());
                }
            }
        }
        entries
    }

    /// A solution as a word for each cell, which is `-` if it has nothing.
    pub fn words(&self, solution: &Solution) -> Grid<String> {
        let (entries, mut labels, mut is_inside) = (self.entries(solution), BTreeMap::new(), false);
        Grid::from_fn(self.size.0, self.size.1, |row, column| {
            let entry = &entries[(row, column)];
            is_inside = (is_inside && column > 0) != entry.sides.contains(&Direction::West);
            let mut word = |layer: &Layer| match layer {
                Layer::Marks { flags, word, .. } => {
                    solution.value(flags[(row, column)]).then(|| (*word).into())
                }
                Layer::Numbers(..) => entry.number.map(|number| number.to_string()),
                Layer::Path(_) if entry.sides.is_empty() => None,
                Layer::Path(_) => Some(entry.sides.iter().map(|&side| LETTERS[side as usize]).collect()),
                Layer::Fence(_) => is_inside.then(|| "x".into()),
                Layer::Tiles(_) => entry.tile.map(|tile| {
                    let next = labels.len() + 1;
                    labels.entry(tile).or_insert(next).to_string()
                }),
            };
            self.layers.iter().find_map(&mut word).unwrap_or_else(|| "-".into())
        })
    }

    /// The rules that the cells of which `is_kept` is true have these entries.
    pub(super) fn keeps(&self, entries: &Grid<Entry>, is_kept: impl Fn(Cell) -> bool) -> Constraint {
        all(self.values(entries, is_kept).into_iter().map(|(variable, value)| variable.eq(value)))
    }

    /// The values that variables have if the cells of which `is_kept` is true have these entries.
    pub(super) fn values(&self, entries: &Grid<Entry>, is_kept: impl Fn(Cell) -> bool) -> Vec<(IntVar, i64)> {
        let kept = Vec::from_iter(entries.entries().filter(|entry| is_kept(entry.0)));
        let mut values = Vec::new();
        for layer in &self.layers {
            for &(cell, entry) in &kept {
                for (side, flag) in layer.sides(cell) {
                    values.push(flag_is(flag, entry.sides.contains(&side)));
                }
                match layer {
                    Layer::Marks { flags, .. } => values.push(flag_is(flags[cell], entry.is_marked)),
                    Layer::Numbers(numbers, _) => values.extend(numbers[cell].zip(entry.number)),
                    _ => {}
                }
            }
            if let Layer::Tiles(tiles) = layer {
                let differs = |cells: &[Cell]| {
                    cells.iter().any(|&cell| is_kept(cell) && entries[cell].tile != cells.first().copied())
                };
                let ruled_out = tiles.all().iter().filter(|tile| differs(&tile.cells));
                values.extend(ruled_out.map(|tile| flag_is(tile.laid, false)));
            }
        }
        values
    }

    /// The variables that the layers are made of.
    pub(in super::super) fn variables(&self) -> Vec<IntVar> {
        let of = |layer: &Layer| match layer {
            Layer::Marks { flags, .. } => Vec::from_iter(flags.cells().iter().map(Variable::as_int)),
            Layer::Numbers(numbers, _) => numbers.cells().iter().flatten().copied().collect(),
            Layer::Path(links) | Layer::Fence(links) => links.steps().map(|step| step.2.as_int()).collect(),
            Layer::Tiles(tiles) => tiles.all().iter().map(|tile| tile.laid.as_int()).collect(),
        };
        self.layers.iter().flat_map(of).collect()
    }

    pub(super) fn phrase(&self, model: &mut Model) {
        let width = self.size.1;
        for layer in &self.layers {
            match *layer {
                Layer::Marks { ref flags, phrases, .. } => model.phrase(flags, move |place, value| {
                    Some(format!("{} {}", cell_name((place / width, place % width)), phrases[value as usize]))
                }),
                Layer::Numbers(ref numbers, _) => {
                    let (cells, numbers): (Vec<_>, Vec<_>) =
                        numbers.entries().filter_map(|(cell, &number)| Some((cell, number?))).unzip();
                    model.phrase(numbers, move |place, value| {
                        Some(format!("{} is {value}", cell_name(cells[place])))
                    });
                }
                Layer::Tiles(ref tiles) => {
                    let ends = |tile: &Tile| Some([*tile.cells.first()?, *tile.cells.last()?]);
                    let ends = Vec::from_iter(tiles.all().iter().map(ends));
                    model.phrase(tiles.all().iter().map(|tile| tile.laid), move |place, value| {
                        let [first, last] = ends[place]?.map(cell_name);
                        (value == 1).then(|| format!("a region runs from {first} to {last}"))
                    });
                }
                // Links have their own phrases.
                Layer::Path(ref links) | Layer::Fence(ref links) => super::remarks::on_loop(model, links),
            }
        }
    }

    pub(super) fn ruling(&self) -> Ruling {
        let has_fence = self.layers.iter().any(|layer| matches!(layer, Layer::Fence(_)));
        if has_fence { Ruling::Dots } else { Ruling::Lines }
    }

    pub(super) fn draw(&self, picture: &mut Picture) {
        for layer in &self.layers {
            match layer {
                Layer::Marks { flags, mark, .. } => {
                    flags.entries().for_each(|(cell, flag)| picture.mark(cell, mark.clone()).when(flag))
                }
                Layer::Numbers(numbers, has_borders) => {
                    for (cell, number) in numbers.entries() {
                        if let Some(number) = number {
                            picture.number(cell, number);
                        }
                    }
                    if *has_borders {
                        picture.regions(&numbers.map(|number| number.map_or(Expr::from(0), Expr::from)));
                    }
                }
                Layer::Path(links) | Layer::Fence(links) => {
                    let stroke = if let Layer::Path(_) = layer { Stroke::Path } else { Stroke::Fence };
                    links.steps().for_each(|(from, to, flag)| picture.line(from, to, stroke).when(flag))
                }
                Layer::Tiles(tiles) => tiles.all().iter().for_each(|tile| draw_outline(picture, tile)),
            }
        }
    }
}

/// Draws a border round a tile if it is laid, in as few lines as its sides allow.
fn draw_outline(picture: &mut Picture, tile: &Tile) {
    let mut edges = BTreeSet::new();
    for &(row, column) in &tile.cells {
        // An edge is whether it is upright, its line, and its place along that. One between two cells of the tile cancels.
        for edge in
            [(false, row, column), (false, row + 1, column), (true, column, row), (true, column + 1, row)]
        {
            _ = edges.remove(&edge) || edges.insert(edge);
        }
    }
    for run in Vec::from_iter(edges).chunk_by(|one, next| (one.0, one.1, one.2 + 1) == *next) {
        let (is_upright, line, start) = run[0];
        let corner = |place: usize| if is_upright { (place, line) } else { (line, place) };
        picture.line(corner(start), corner(start + run.len()), Stroke::Border).when(tile.laid);
    }
}
