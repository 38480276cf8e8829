//! A tally as a heat map: each part of a picture is as strong as the share of the solutions that show it.

use std::collections::BTreeMap;
use std::fmt::Write;

use indexmap::IndexMap;

use super::drawing::{Board, Drawing, Knowledge, Point, Scene};
use super::painter::{Painter, Rectangle};
use super::svg::{Escaped, INK, MARGIN, Svg, document, tint, write_text};
use super::{Content, Element, Mark, Picture, Ruling, Stroke};
use crate::{Error, Outcome, Question, Solution, Solver};

/// A cell has room for this many values. Of more, it shows the likeliest.
const MAX_SHOWN: usize = 25;
const HOT: &str = "#e8590c";
const DRAWS: usize = 2000;

/// What a cell may show, with the shares.
type Marks = IndexMap<Mark, f64>;

#[derive(Clone, Debug)]
pub(super) struct HeatMap {
    /// What every solution shows.
    certain: Board,
    cells: BTreeMap<Point, Marks>,
    lines: BTreeMap<(Stroke, Point, Point), f64>,
    /// Whether some shares are those of a sample.
    is_estimated: bool,
}

/// Rounding never makes a doubt look like a certainty.
pub(super) fn percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 - 1e-12 => ">99%".into(),
        rounded => format!("{rounded}%"),
    }
}

/// The colour of an area that is this hot, from 0 to 1. Black text can be read on any.
pub(super) fn glow(heat: f64) -> String {
    let channel = |hottest: f64| (255.0 - (255.0 - hottest) * (0.06 + 0.94 * heat)) as u8;
    format!("#{:02x}{:02x}{:02x}", channel(240.0), channel(120.0), channel(50.0))
}

fn patch(out: &mut String, [x, y, width, height]: Rectangle, colour: &str, title: &str) {
    let place = format!("x='{x:.1}' y='{y:.1}' width='{width:.1}' height='{height:.1}'");
    _ = writeln!(out, "<rect {place} fill='{colour}'><title>{}</title></rect>", Escaped(title));
}

fn likeliest(marks: &Marks) -> (&Mark, &f64) {
    marks.iter().rev().max_by(|one, other| one.1.total_cmp(other.1)).expect("a cell is listed for a mark")
}

impl Picture {
    /// A heat map of a solver's solutions: each mark and line is as strong as the share of them that show it. It is
    /// `None` if there is no solution, and after a stop.
    ///
    /// The shares come from a [tally](Solver::tally). That tells nothing of two variables together, so a part that waits
    /// for several is drawn from the solutions themselves: all of them, or past 2,000 a fair sample, and then its
    /// share is marked with a tilde. Where several parts put the same mark in one place, their shares are added. A
    /// graph's node shows its likeliest value.
    pub fn heat_map(&self, solver: &Solver) -> Result<Outcome<Option<Drawing>>, Error> {
        solver.check(Question::Tally)?;
        self.network.iter().try_for_each(|network| network.check())?;
        let Outcome { value: tally, stopped, stats } = solver.tally();
        if *tally.count() == 0 {
            return Ok(Outcome { value: None, stopped, stats });
        }
        if let Some(network) = &self.network {
            let (network, values) = network.tallied(&tally)?;
            return Ok(Outcome {
                value: Some(Drawing(Scene::Network(network.into(), values))),
                stopped,
                stats,
            });
        }
        let clues = solver.givens.iter().map(|given| (given.index(), given.value)).collect();
        let known = Knowledge { solution: None, clues: &clues, fixed: &|index| tally.only_value(index) };
        let mut map = HeatMap::new(self.draw_board(&known)?);
        let mut joint = Vec::new();
        for element in &self.elements {
            let mut open = element.scope(&tally.variables)?;
            open.retain(|&variable| tally.only_value(variable).is_none());
            match open[..] {
                _ if matches!(element.content, Content::Label(_)) => joint.push(element),
                [] => {}
                [variable] if tally.shares(variable).next().is_some() => {
                    for (value, share) in tally.shares(variable) {
                        let fixed = &|other| tally.only_value(other).or(Some(value));
                        map.add(element, &Knowledge { fixed, ..known }, share)?;
                    }
                }
                _ => joint.push(element),
            }
        }
        if !joint.is_empty() {
            map.is_estimated = *tally.count() > DRAWS as u128;
            let drawn = witnesses(&solver.after(&stats), map.is_estimated);
            if drawn.stopped.is_some() {
                return Ok(drawn.map(|_| None));
            }
            for (solution, element) in
                drawn.value.iter().flat_map(|solution| joint.iter().map(move |own| (solution, own)))
            {
                map.add(
                    element,
                    &Knowledge { solution: Some(solution), ..known },
                    1.0 / drawn.value.len() as f64,
                )?;
            }
        }
        map.certain.check_size()?;
        Ok(Outcome { value: Some(Drawing(Scene::Heat(map.simplified()))), stopped, stats })
    }
}

/// A fair sample, or else every solution.
fn witnesses(solver: &Solver, is_sample: bool) -> Outcome<Vec<Solution>> {
    if is_sample {
        return solver.sample(DRAWS, 0);
    }
    let mut solutions = solver.any_solutions();
    let all = solutions.by_ref().collect();
    solutions.outcome().map(|()| all)
}

impl HeatMap {
    fn new(certain: Board) -> Self {
        Self { certain, cells: BTreeMap::new(), lines: BTreeMap::new(), is_estimated: false }
    }

    fn add(&mut self, element: &Element, known: &Knowledge, share: f64) -> Result<(), Error> {
        let mut drawn = Board::empty((0, 0), Ruling::None);
        drawn.add(element, known)?;
        self.certain.cover(&drawn);
        for (cell, marks) in drawn.marks {
            for mark in marks {
                *self.cells.entry(cell).or_default().entry(mark).or_default() += share;
            }
        }
        for (stroke, from, to) in drawn.lines {
            *self.lines.entry((stroke, from.min(to), from.max(to))).or_default() += share;
        }
        Ok(())
    }

    /// A cell tells of one thing: its text or symbols, or its colours if it has those more often.
    fn simplified(mut self) -> Self {
        for marks in self.cells.values_mut() {
            let is_colour = |mark: &Mark| matches!(mark, Mark::Tint(_));
            let lead: f64 =
                marks.iter().map(|(mark, share)| if is_colour(mark) { *share } else { -share }).sum();
            let shows_colours = lead > 1e-9 || marks.keys().all(is_colour);
            marks.retain(|mark, _| is_colour(mark) == shows_colours);
            // Numbers then stand in their own order.
            marks.sort_by_cached_key(|mark, _| match mark {
                Mark::Tint(number) => (Some(*number), None),
                mark => (mark.text().and_then(|text| text.parse().ok()), mark.text().map(str::to_owned)),
            });
        }
        self
    }

    fn percent(&self, share: f64) -> String {
        if self.is_estimated { format!("~{:.0}%", 100.0 * share) } else { percent(share) }
    }

    /// For the terminal, which shows each cell's likeliest mark by its share, and only the lines that are certain.
    pub fn to_board(&self) -> Board {
        let mut board = self.certain.clone();
        if board.ruling == Ruling::Chequered {
            board.ruling = Ruling::Lines;
        }
        for (&cell, marks) in &self.cells {
            let (mark, share) = likeliest(marks);
            let name = match mark {
                Mark::Tint(number) => format!("{number}:"),
                mark => mark.text().map_or(String::new(), |text| format!("{text}:")),
            };
            board.marks.insert(cell, vec![Mark::Word(name + &self.percent(*share))]);
        }
        board
    }

    pub fn painter(&self) -> Painter<'_> {
        let texts = self.cells.values().flatten().filter_map(|own| own.0.text());
        let longest = texts.map(|text| 3 * text.chars().count()).filter(|&letters| letters > 6).max();
        self.certain.painter(longest.unwrap_or(0)).roomy()
    }

    pub fn to_svg(&self) -> Svg {
        let Board { rows, columns, .. } = &self.certain;
        let painter = self.painter();
        let hottest = self.cells.values().flatten().map(|own| *own.1).fold(f64::MIN_POSITIVE, f64::max);
        let [mut colours, mut strokes, mut words] = [const { String::new() }; 3];
        for (&cell, marks) in &self.cells {
            self.paint_cell(
                painter.span(cell, (cell.0 + 1, cell.1 + 1)),
                marks,
                hottest,
                &mut colours,
                &mut words,
            );
        }
        for (&(stroke, from, to), &share) in &self.lines {
            let offset = if stroke.joins_corners() { (0.0, 0.0) } else { (0.5, 0.5) };
            let ((x1, y1), (x2, y2)) = (painter.at(from, offset), painter.at(to, offset));
            let share = f64::min(share, 1.0);
            _ = writeln!(
                strokes,
                "<path d='M{x1} {y1}L{x2} {y2}' stroke='{HOT}' stroke-width='{:.1}' stroke-opacity='{:.2}' \
                 stroke-linecap='round'><title>{}</title></path>",
                1.5 + 6.0 * share,
                0.12 + 0.88 * share,
                Escaped(&self.percent(share))
            );
        }
        let (x, y) = painter.at((rows.end, columns.end), (0.0, 0.0));
        let [below, between, above] = painter.paint();
        document((x + MARGIN, y + MARGIN), &[below, colours, strokes, between, words, above].concat())
    }

    fn paint_cell(
        &self,
        area: Rectangle,
        marks: &Marks,
        hottest: f64,
        colours: &mut String,
        words: &mut String,
    ) {
        let [x, y, width, height] = area;
        let ink = format!("fill='{INK}' pointer-events='none'");
        match likeliest(marks) {
            // A stripe for each colour.
            (Mark::Tint(_), _) => {
                let mut left = x;
                for (mark, share) in marks {
                    let Mark::Tint(number) = mark else { continue };
                    let stripe = (width * share).min(x + width - left);
                    patch(colours, [left, y, stripe, height], &tint(*number), &self.percent(*share));
                    left += stripe;
                }
            }
            // Pencil marks.
            (mark, _) if mark.text().is_some() && marks.len() <= MAX_SHOWN => {
                let side = (1..).find(|side| side * side >= marks.len()).unwrap_or(1).max(2);
                let (width, height) = (width / side as f64, height / side as f64);
                for (place, (mark, share)) in marks.iter().enumerate() {
                    let (x, y) = (x + (place % side) as f64 * width, y + (place / side) as f64 * height);
                    let text = mark.text().unwrap_or("•");
                    patch(
                        colours,
                        [x, y, width, height],
                        &glow(share / hottest),
                        &format!("{text}: {}", self.percent(*share)),
                    );
                    let size = (0.8 * height).min(1.6 * width / text.chars().count() as f64).min(13.0);
                    write_text(words, (x + width / 2.0, y + height / 2.0), size, &ink, text);
                }
            }
            (mark, share) => {
                patch(colours, area, &glow(share / hottest), &self.percent(*share));
                let lift = if mark.text().is_some() { 8.0 } else { 0.0 };
                write_text(
                    words,
                    (x + width / 2.0, y + height / 2.0 + lift),
                    13.0,
                    &ink,
                    &self.percent(*share),
                );
                if let Some(text) = mark.text() {
                    write_text(words, (x + width / 2.0, y + height / 2.0 - lift), 13.0, &ink, text);
                }
            }
        }
    }
}
