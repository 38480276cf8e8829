//! A hint on its puzzle: what it rests on, its chain, and what it places and removes.

use std::fmt::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::drawing::{Board, Drawing, Knowledge, Point, Scene};
use super::painter::{Painter, Rectangle};
use super::svg::{MARGIN, Svg, captioned, document, write_text};
use super::{Content, Element, Picture, Ruling};
use crate::{Domain, Error, Fact, Hint, Hints, IntVar, Reasoning};

/// A cell has room for the pencil marks of this many values.
const MAX_MARKS: u64 = 25;
const CHAIN: &str = "#7048e8";
const GONE: &str = "#d6201a";

/// A place that shows a fact.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Site {
    Cell(Point),
    /// A pencil mark: its position among so many.
    Mark(Point, usize, usize),
    /// With whether it joins corners, and not middles.
    Line(Point, Point, bool),
}

/// A later one is painted over an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// It has a variable of the rules that are used.
    Setting,
    Premise,
    Link,
    Removed,
    Placed,
}

#[derive(Clone, Debug)]
pub(super) struct StepDrawing {
    puzzle: Box<Drawing>,
    caption: String,
    lights: Vec<(Role, Site)>,
    /// Pencil marks, and crosses where something is ruled out, each with whether this step has removed it.
    marks: Vec<(Site, String, bool)>,
    chain: Vec<Site>,
}

/// Finds where a picture shows a variable.
struct Finder<'a> {
    /// The elements that depend on one variable alone.
    elements: FxHashMap<usize, Vec<&'a Element>>,
    domains: Vec<&'a Domain>,
    known: Knowledge<'a>,
}

impl Finder<'_> {
    fn of_element(&self, element: &Element, variable: usize, value: i64) -> Option<Site> {
        let (home, domain) = (self.known.point(&element.spot).ok()?, self.domains[variable]);
        if let (Some(cell), Content::Number(_)) = (home, &element.content) {
            let rank = domain
                .values()
                .take(MAX_MARKS as usize)
                .position(|own| own == value)
                .filter(|_| domain.size() <= MAX_MARKS);
            return Some(
                rank.map_or(Site::Cell(cell), |rank| Site::Mark(cell, rank, domain.size() as usize)),
            );
        }
        // That a flag is false shows where it would if it were true.
        [value].into_iter().chain(domain.values().take(if home.is_some() { 2 } else { 0 })).find_map(
            |value| {
                let mut drawn = Board::empty((0, 0), Ruling::None);
                drawn.add(element, &Knowledge { fixed: &|_| Some(value), ..self.known }).ok()?;
                let line = drawn
                    .lines
                    .first()
                    .map(|&(stroke, from, to)| Site::Line(from, to, stroke.joins_corners()));
                line.or(drawn.marks.keys().next().copied().map(Site::Cell))
            },
        )
    }

    fn sites(&self, variable: IntVar, value: i64) -> Vec<Site> {
        let elements = self.elements.get(&variable.index()).into_iter().flatten();
        elements.filter_map(|element| self.of_element(element, variable.index(), value)).collect()
    }

    /// A value that is placed takes its whole cell.
    fn whole(&self, variable: IntVar, value: i64) -> Vec<Site> {
        let widened = |site| if let Site::Mark(cell, ..) = site { Site::Cell(cell) } else { site };
        self.sites(variable, value).into_iter().map(widened).collect()
    }
}

impl Picture {
    /// The puzzle just after `hint`, which is the latest of `hints`, with its pencil marks. What the hint rests on is yellow,
    /// its chain violet, what it removes red and what it places green. Its words stand below.
    pub fn step(&self, hint: &Hint, hints: &Hints) -> Result<Drawing, Error> {
        let (position, variables) = (hints.position(), &hints.model().variables);
        let only = |index: usize| {
            position[index]
                .1
                .bounds()
                .filter(|bounds| position[index].2 && bounds.0 == bounds.1)
                .map(|bounds| bounds.0)
        };
        let mut elements = FxHashMap::<_, Vec<_>>::default();
        for element in &self.elements {
            if let [variable] = element.scope(variables)?[..] {
                elements.entry(variable).or_default().push(element);
            }
        }
        let puzzle =
            self.draw(&Knowledge { solution: None, clues: &hints.clues().collect(), fixed: &only })?;
        let known = Knowledge { solution: None, clues: &FxHashMap::default(), fixed: &|_| None };
        let finder = Finder { elements, domains: variables.domains().collect(), known };

        let mut step = StepDrawing {
            puzzle: puzzle.into(),
            caption: hint.to_string(),
            lights: Vec::new(),
            marks: Vec::new(),
            chain: Vec::new(),
        };
        for (variable, values, is_filled) in position.iter().filter(|entry| entry.1.size() <= MAX_MARKS) {
            for value in values.values() {
                match finder.sites(*variable, value)[..] {
                    [site @ Site::Mark(..), ..] if !is_filled => {
                        step.marks.push((site, value.to_string(), false))
                    }
                    [site @ (Site::Cell(_) | Site::Line(..))] if *is_filled && step.is_empty_at(site) => {
                        step.marks.push((site, "×".into(), false))
                    }
                    _ => {}
                }
            }
        }
        step.light(hint, &finder, |variable, value| position[variable.index()].1.contains(value));
        Ok(Drawing(Scene::Step(step)))
    }
}

impl StepDrawing {
    fn is_empty_at(&self, site: Site) -> bool {
        let Scene::Board(board) = &self.puzzle.0 else { return false };
        match site {
            Site::Cell(cell) | Site::Mark(cell, ..) => !board.marks.contains_key(&cell),
            Site::Line(from, to, _) => !board.lines.iter().any(|line| (line.1, line.2) == (from, to)),
        }
    }

    fn light(&mut self, hint: &Hint, finder: &Finder, is_left: impl Fn(IntVar, i64) -> bool) {
        let mut light = |role: Role, sites: Vec<Site>| {
            // The outlines of all the tiles that are ruled out would hide the rest.
            if role > Role::Premise || sites.len() == 1 {
                self.lights.extend(sites.into_iter().map(|site| (role, site)));
            }
        };
        if hint.reasoning == Reasoning::Mistake {
            // The true value stays untold.
            return hint
                .removes
                .iter()
                .for_each(|&(variable, value)| light(Role::Removed, finder.whole(variable, value)));
        }
        hint.about.iter().for_each(|&(variable, value)| light(Role::Setting, finder.whole(variable, value)));
        let mut supposed = Vec::<&Fact>::new();
        // Past the singles, a player reads the pencil marks, and not the values that made them.
        let is_single = matches!(hint.reasoning, Reasoning::LastPlace | Reasoning::LastValue);
        for link in hint.proof.iter().filter(|link| is_single || link.reasoning != Reasoning::Elimination) {
            for fact in link.given.iter().filter(|fact| !supposed.contains(fact)) {
                light(
                    if fact.holds { Role::Premise } else { Role::Setting },
                    finder.whole(fact.variable, fact.value),
                );
            }
            if link.reasoning == Reasoning::Supposition || !supposed.is_empty() {
                supposed.extend(&link.follows);
            }
        }
        if matches!(hint.reasoning, Reasoning::HallSet(_)) {
            hint.about
                .iter()
                .filter(|pair| is_left(pair.0, pair.1))
                .for_each(|&(variable, value)| light(Role::Premise, finder.sites(variable, value)));
        }
        for sites in
            supposed.iter().filter(|fact| fact.holds).map(|fact| finder.sites(fact.variable, fact.value))
        {
            self.chain.extend(sites.first());
            light(Role::Link, sites);
        }
        hint.values.iter().for_each(|&(variable, value)| light(Role::Placed, finder.whole(variable, value)));
        for &(variable, value) in &hint.removes {
            let sites = finder.sites(variable, value);
            let word = |site: &Site| if let Site::Mark(..) = site { value.to_string() } else { "×".into() };
            self.marks.extend(sites.iter().map(|site| (*site, word(site), true)));
            light(Role::Removed, sites);
        }
        self.lights.sort_by_key(|light| light.0);
    }

    pub fn to_svg(&self) -> Svg {
        let Scene::Board(board) = &self.puzzle.0 else { return captioned(&self.puzzle.svg(), &self.caption) };
        let painter = Painter::new(board, (board.rows.start, board.columns.start), board.longest_text());
        let [mut colours, mut words] = [const { String::new() }; 2];
        for (role, site) in self.lights.iter().dedup() {
            let [x, y, width, height] = area(&painter, *site);
            let colour = ["#fff6cf", "#ffdf6b", "#d9ccff", "#ffc4c0", "#a9e8b5"][*role as usize];
            _ = writeln!(
                colours,
                "<rect x='{x:.1}' y='{y:.1}' width='{width:.1}' height='{height:.1}' fill='{colour}'/>"
            );
            // A shaded cell would hide the colour.
            if *role >= Role::Premise
                && matches!(site, Site::Cell(cell) if board.marks.get(cell).is_some_and(|marks| marks.iter().any(|mark| mark.is_dark())))
            {
                let [x, y, width, height] = [x + 3.0, y + 3.0, width - 6.0, height - 6.0];
                _ = writeln!(
                    words,
                    "<rect x='{x}' y='{y}' width='{width}' height='{height}' fill='none' stroke='{colour}' stroke-width='4'/>"
                );
            }
        }
        let middle = |site: &Site| {
            let [x, y, width, height] = area(&painter, *site);
            (x + width / 2.0, y + height / 2.0)
        };
        for (from, to) in self.chain.iter().map(middle).tuple_windows() {
            let [x1, y1, x2, y2] = [from.0, from.1, to.0, to.1].map(f64::round);
            _ = writeln!(
                words,
                "<path d='M{x1} {y1}L{x2} {y2}' stroke='{CHAIN}' stroke-width='1.5' stroke-opacity='0.7'/>"
            );
        }
        for (site, text, is_gone) in &self.marks {
            let size =
                if let Site::Mark(..) = site { (0.85 * area(&painter, *site)[3]).min(11.0) } else { 13.0 };
            let style = if *is_gone {
                format!("fill='{GONE}' font-weight='bold' text-decoration='line-through'")
            } else {
                "fill='#666'".into()
            };
            write_text(&mut words, middle(site), size, &style, text);
        }
        let (x, y) = painter.at((board.rows.end, board.columns.end), (0.0, 0.0));
        captioned(
            &document((x + MARGIN, y + MARGIN), &[colours, painter.paint().concat(), words].concat()),
            &self.caption,
        )
    }
}

fn area(painter: &Painter, site: Site) -> Rectangle {
    match site {
        Site::Cell(cell) => painter.span(cell, (cell.0 + 1, cell.1 + 1)),
        Site::Mark(cell, rank, count) => {
            let [x, y, width, height] = area(painter, Site::Cell(cell));
            let side = (count - 1).isqrt().max(1) + 1;
            let (width, height) = ((width - 4.0) / side as f64, (height - 4.0) / side as f64);
            [x + 2.0 + (rank % side) as f64 * width, y + 2.0 + (rank / side) as f64 * height, width, height]
        }
        Site::Line(from, to, joins_corners) => {
            let offset = if joins_corners { (0.0, 0.0) } else { (0.5, 0.5) };
            let (one, other) = (painter.at(from, offset), painter.at(to, offset));
            [
                one.0.min(other.0) - 6.0,
                one.1.min(other.1) - 6.0,
                (one.0 - other.0).abs() + 12.0,
                (one.1 - other.1).abs() + 12.0,
            ]
        }
    }
}

/// The terminal has no colours, so it shows the puzzle so far and the words.
impl fmt::Display for StepDrawing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.puzzle, self.caption)
    }
}
