//! A model's picture, described once as data, and drawn in the terminal or as SVG.
//!
//! ```
//! use ferz::picture::{Mark, Picture, Ruling};
//!
//! let queens = ferz::models::queens::Queens::new(4);
//! let mut picture = Picture::board(4, 4, Ruling::Lines);
//! for (row, &column) in queens.rows.iter().enumerate() {
//!     picture.mark((row, column), Mark::Queen);
//! }
//! let solution = queens.model.solver()?.solutions().next().unwrap();
//! let drawing = picture.solved(&solution, &[])?;
//! assert_eq!(drawing.to_string().lines().nth(1), Some("┃   │ ♛ │   │   ┃"));
//! assert_eq!(drawing.to_svg().matches('♛').count(), 4);
//! # Ok::<(), ferz::Error>(())
//! ```

mod drawing;
mod edges;
mod heat;
mod live;
mod network;
mod overlay;
mod painter;
mod places;
mod sheet;
mod sites;
mod spots;
mod springs;
mod step;
mod svg;
mod terminal;

use std::fmt;
use std::sync::Arc;

pub use drawing::Drawing;
pub(crate) use live::{LivePicture, Shape, View};
use network::Network;
// The playground's way in. These change with the page, and are no part of the API.
pub(crate) use svg::Escaped;
#[cfg(feature = "cli")]
pub(crate) use svg::{Svg, sheet};
#[doc(hidden)]
pub use {
    sheet::{Position, Sheet, Shown},
    spots::{Entry, Spot},
};

use crate::model::{Cell, Constraint, Expr, Grid, Labels, Model, Phrasebook, Solution, Variable, Variables};
use crate::{Error, IntVar};

/// How the cells of a board are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ruling {
    /// Not at all, and there is no frame.
    None,
    /// By thin lines, in a frame.
    Lines,
    /// By a dot at each corner.
    Dots,
    /// As on a chessboard.
    Chequered,
}

/// What a cell shows. A cell may have several marks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// A black cell that is part of the puzzle.
    Wall,
    /// A dark cell that is part of the answer.
    Shade,
    /// A light colour. Equal numbers give equal colours, those below 0 a pale grey, and the terminal shows none.
    Tint(i64),
    /// A colour of its own, by its red, green and blue, and the letter that the terminal shows for it.
    Paint([u8; 3], char),
    /// Text that is part of the puzzle.
    Clue(String),
    /// Text that is part of the answer.
    Word(String),
    /// Small text in the top left corner.
    Note(String),
    /// A wall with a diagonal, and text below it and above it.
    Split(String, String),
    /// A white circle.
    WhiteCircle,
    /// A black circle.
    BlackCircle,
    /// A small dot that is part of the answer.
    Dot,
    /// A lamp.
    Lamp,
    /// A star.
    Star,
    /// A chess queen.
    Queen,
    /// The round end of a [`Stroke::Tube`].
    Bulb,
    /// A thin circle, behind the text.
    Ring,
    /// A pale square, behind the text.
    Square,
    /// A thin square on its corner, behind the text.
    Diamond,
    /// A small sign on a border of the cell, with any text.
    Badge(Side, Badge, String),
}

/// A place on the border of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The middle of its right side.
    Right,
    /// The middle of its lower side.
    Below,
    /// Its lower right corner.
    Corner,
}

/// What the text of a [`Mark::Badge`] stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Badge {
    /// A white dot.
    White,
    /// A black dot.
    Black,
    /// Nothing.
    Bare,
}

/// How a line is drawn. A corner has the row and the column of the cell whose top left corner it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stroke {
    /// Wide and pale, behind the text, between the middles of two cells.
    Tube,
    /// The same, a little narrower and in the colour of a [`Mark::Tint`].
    Ribbon(u8),
    /// Thin and pale, between the middles of two cells.
    Guide,
    /// The same, with an arrowhead at its end.
    Arrow,
    /// Heavy and black, between two corners.
    Border,
    /// Part of the answer, between two corners.
    Fence,
    /// Part of the answer, between the middles of two cells.
    Path,
}

type Anchor = (Expr, Expr);

/// What only a whole solution tells.
#[derive(Clone)]
struct Words(Arc<dyn Fn(&Solution) -> String + Send + Sync>);

impl fmt::Debug for Words {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Words").finish_non_exhaustive()
    }
}

#[derive(Clone, Debug)]
enum Content {
    Mark(Mark),
    Number(Expr),
    Tint(Expr),
    Label(Words),
    Line(Anchor, Stroke),
}

/// One thing in a picture.
#[derive(Clone, Debug)]
pub struct Element {
    spot: Anchor,
    content: Content,
    condition: Option<Constraint>,
}

impl Element {
    /// Shows it only where `condition` holds.
    pub fn when(&mut self, condition: impl Into<Constraint>) {
        self.condition = Some(condition.into());
    }
}

/// What to draw of a model.
///
/// A row or a column may be a number or an expression. It may lie off the board, even below 0, as clues often do.
/// Whatever depends on a variable is left out while that has no value.
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture {
    size: (usize, usize),
    ruling: Ruling,
    elements: Vec<Element>,
    cages: Vec<Vec<Cell>>,
    network: Option<Arc<Network>>,
    first_number: Option<usize>,
    caption: Option<Words>,
    value_names: Vec<(Vec<IntVar>, Labels)>,
}

fn spot((row, column): (impl Into<Expr>, impl Into<Expr>)) -> Anchor {
    (row.into(), column.into())
}

impl Picture {
    /// An empty board.
    pub fn board(height: usize, width: usize, ruling: Ruling) -> Self {
        Self {
            size: (height, width),
            ruling,
            elements: Vec::new(),
            cages: Vec::new(),
            network: None,
            first_number: None,
            caption: None,
            value_names: Vec::new(),
        }
    }

    /// A graph instead of a board: each node's name and what colours it, and edges between positions in that list.
    pub fn graph(
        nodes: impl IntoIterator<Item = (String, impl Into<Expr>)>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        Self { network: Some(Network::coloured(nodes, edges).into()), ..Self::board(0, 0, Ruling::None) }
    }

    /// A model's variables with their values, joined where a constraint is on two of them. A constraint on more is a
    /// small square.
    pub fn constraint_graph(model: &Model) -> Self {
        Self { network: Some(Network::of(model).into()), ..Self::board(0, 0, Ruling::None) }
    }

    fn add(&mut self, spot: Anchor, content: Content) -> &mut Element {
        self.elements.push(Element { spot, content, condition: None });
        self.elements.last_mut().expect("it has just been added")
    }

    /// Puts a mark in a cell.
    pub fn mark(&mut self, cell: (impl Into<Expr>, impl Into<Expr>), mark: Mark) -> &mut Element {
        self.add(spot(cell), Content::Mark(mark))
    }

    /// Writes a value in a cell: as a clue if it is given, and otherwise as part of the answer.
    pub fn number(
        &mut self,
        cell: (impl Into<Expr>, impl Into<Expr>),
        value: impl Into<Expr>,
    ) -> &mut Element {
        self.add(spot(cell), Content::Number(value.into()))
    }

    /// Colours a cell by a value.
    pub fn tint(&mut self, cell: (impl Into<Expr>, impl Into<Expr>), value: impl Into<Expr>) -> &mut Element {
        self.add(spot(cell), Content::Tint(value.into()))
    }

    /// Writes in a cell what only a whole solution tells.
    pub fn label(
        &mut self,
        cell: Cell,
        words: impl Fn(&Solution) -> String + Send + Sync + 'static,
    ) -> &mut Element {
        self.add(spot(cell), Content::Label(Words(Arc::new(words))))
    }

    /// Draws a straight line.
    pub fn line(
        &mut self,
        from: (impl Into<Expr>, impl Into<Expr>),
        to: (impl Into<Expr>, impl Into<Expr>),
        stroke: Stroke,
    ) -> &mut Element {
        self.add(spot(from), Content::Line(spot(to), stroke))
    }

    /// Draws a border round the cells of `labels`, and between each two whose labels differ.
    pub fn regions(&mut self, labels: &Grid<impl Clone + Into<Expr>>) {
        let (height, width) = (labels.height(), labels.width());
        for (a, b) in labels.adjacent_pairs() {
            let end = if a.0 == b.0 { (b.0 + 1, b.1) } else { (b.0, b.1 + 1) };
            self.line(b, end, Stroke::Border).when(labels[a].clone().into().ne(labels[b].clone()));
        }
        for corner in [(0, width), (height, 0)] {
            self.line((0, 0), corner, Stroke::Border);
            self.line(corner, (height, width), Stroke::Border);
        }
    }

    /// Has the [explorer](crate::study::explore) number the rows and the columns from `first`, which should be how the
    /// rules' names count them. From 1, it also calls a grid's variables by their [`cell_name`](crate::cell_name).
    pub fn count_from(&mut self, first: usize) {
        self.first_number = Some(first);
    }

    /// Gives the explorer a sentence that says what a solution means.
    pub fn caption(&mut self, words: impl Fn(&Solution) -> String + Send + Sync + 'static) {
        self.caption = Some(Words(Arc::new(words)));
    }

    /// Gives the explorer words for the values of some variables, and of those that were declared with them, where the
    /// numbers would tell nothing.
    pub fn name_values(
        &mut self,
        variables: impl IntoIterator<Item = impl Variable>,
        name: impl Fn(i64) -> String + Send + Sync + 'static,
    ) {
        let variables = variables.into_iter().map(|variable| variable.as_int()).collect();
        self.value_names.push((variables, Labels::Enum(Arc::new(move |value| Some(name(value))))));
    }

    fn names_cells(&self) -> bool {
        self.first_number == Some(1)
    }

    /// A model's variables, as a page with this picture names them.
    pub(crate) fn variables_for_page(picture: Option<&Self>, model: &Model) -> Result<Arc<Variables>, Error> {
        let names_cells = picture.is_some_and(Self::names_cells);
        let mut variables = model.variables.for_page(names_cells, &Phrasebook::new(model));
        for (named, labels) in picture.iter().flat_map(|picture| &picture.value_names) {
            for &variable in named {
                variables.view_bounds(variable).map_err(|error| error.within("the picture"))?;
                variables.label(variable.index(), labels.clone());
            }
        }
        Ok(variables.into())
    }

    /// The [caption](Self::caption) of a solution, if it has one.
    pub fn caption_of(&self, solution: &Solution) -> Option<String> {
        self.caption.as_ref().map(|words| words.0(solution))
    }

    /// Draws a dashed outline just inside some cells of the board.
    pub fn cage(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let is_on_board = |cell: &Cell| cell.0 < self.size.0 && cell.1 < self.size.1;
        self.cages.push(cells.into_iter().filter(is_on_board).collect());
    }
}
