//! Pictures.

use ferz::Cell;
use ferz::picture::{Mark, Ruling, Stroke};
use pyo3::prelude::*;

use crate::cancellation::Cancellation;
use crate::error::{chosen, refused};
use crate::model::Model;
use crate::results::Solution;
use crate::term::{Term, givens};

#[pyclass(module = "ferz._engine")]
#[derive(Clone)]
pub struct Picture(pub ferz::picture::Picture);

type Spot = (Term, Term);

fn shown(element: &mut ferz::picture::Element, when: Option<Term>) {
    when.into_iter().for_each(|condition| element.when(condition.condition()));
}

#[pymethods]
impl Picture {
    #[new]
    fn new(height: usize, width: usize, ruling: &str) -> PyResult<Self> {
        let rulings = [
            ("lines", Ruling::Lines),
            ("chequered", Ruling::Chequered),
            ("dots", Ruling::Dots),
            ("none", Ruling::None),
        ];
        let mut picture = ferz::picture::Picture::board(height, width, chosen("ruling", ruling, &rulings)?);
        picture.count_from(0);
        Ok(Self(picture))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    #[staticmethod]
    fn graph(nodes: Vec<(String, Term)>, edges: Vec<(usize, usize)>) -> Self {
        let nodes = nodes.into_iter().map(|(name, colour)| (name, colour.number()));
        Self(ferz::picture::Picture::graph(nodes, edges))
    }

    #[staticmethod]
    fn constraint_graph(model: PyRef<Model>) -> Self {
        Self(ferz::picture::Picture::constraint_graph(&model.inner))
    }

    fn mark(&mut self, spot: Spot, mark: &str, when: Option<Term>) -> PyResult<()> {
        let marks = [
            ("wall", Mark::Wall),
            ("shade", Mark::Shade),
            ("white circle", Mark::WhiteCircle),
            ("black circle", Mark::BlackCircle),
            ("dot", Mark::Dot),
            ("lamp", Mark::Lamp),
            ("star", Mark::Star),
            ("queen", Mark::Queen),
        ];
        let mark = chosen("a mark", mark, &marks)?;
        shown(self.0.mark((&spot.0, &spot.1), mark), when);
        Ok(())
    }

    fn text(&mut self, spot: Spot, text: String, when: Option<Term>) {
        shown(self.0.mark((&spot.0, &spot.1), Mark::Clue(text)), when);
    }

    fn number(&mut self, spot: Spot, value: Term, when: Option<Term>) {
        shown(self.0.number((&spot.0, &spot.1), &value), when);
    }

    fn tint(&mut self, spot: Spot, value: Term, when: Option<Term>) {
        shown(self.0.tint((&spot.0, &spot.1), &value), when);
    }

    fn line(&mut self, start: Spot, end: Spot, stroke: &str, when: Option<Term>) -> PyResult<()> {
        let strokes = [
            ("path", Stroke::Path),
            ("fence", Stroke::Fence),
            ("border", Stroke::Border),
            ("guide", Stroke::Guide),
            ("tube", Stroke::Tube),
        ];
        let [start, end] = [start, end].map(|spot| (spot.0.number(), spot.1.number()));
        shown(self.0.line(start, end, chosen("a stroke", stroke, &strokes)?), when);
        Ok(())
    }

    fn cage(&mut self, cells: Vec<Cell>) {
        self.0.cage(cells);
    }

    /// As SVG, or else in box-drawing characters.
    fn draw(
        &self,
        py: Python,
        solution: Option<&Solution>,
        clues: Vec<(Term, i64)>,
        as_svg: bool,
    ) -> PyResult<String> {
        let clues = givens(&clues)?;
        let draw = || {
            let drawing = solution
                .map_or_else(|| self.0.unsolved(&clues), |solution| self.0.solved(&solution.0, &clues));
            drawing.map(|drawing| if as_svg { drawing.to_svg() } else { drawing.to_string() })
        };
        Cancellation::default().run_here(py, draw)?.map_err(refused)
    }
}
