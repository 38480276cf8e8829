//! A puzzle's picture as the playground shows it to a player: with marks, candidates, hints and reasons.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::drawing::{Drawing, Knowledge, Scene};
use super::overlay::{Overlay, Role};
use super::painter::Rectangle;
use super::sites::{Finder, MAX_MARKS, Site};
use super::spots::{Entry, Spot, Spots};
use super::{Mark, Picture, Ruling};
use crate::model::Phrasebook;
use crate::{Domain, Error, Hint, Hints, IntVar, Model, Outcome, Reasoning, Solution, Solver};

/// A list of pencil marks that has no place for each is cut after this many.
const MAX_LISTED: usize = 4;
/// The sides of the box in the middle of a line that selects it, in pixels: along a fence, and otherwise.
const FENCE_BOX: f64 = 26.0;
const LINE_BOX: f64 = 18.0;

/// What a player has written, by the positions of the variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The values that are filled in.
    pub placed: BTreeMap<usize, i64>,
    /// Pencil marks, which are the values that a variable is kept to.
    pub noted: BTreeSet<(usize, i64)>,
    /// Values that are ruled out.
    pub crossed: BTreeSet<(usize, i64)>,
}

/// A drawing as the page takes it: the type `Shown` in the playground's `sheet.js`.
#[derive(Serialize)]
pub struct Shown {
    svg: String,
    /// Where each spot lies.
    areas: Vec<Rectangle>,
}

/// The names of some rules and clues that conflict, and the puzzle with the rules in yellow and the clues in red.
pub type Clash = (Vec<String>, Shown);

/// A puzzle's picture, and the places to write on it.
pub struct Sheet {
    /// What can be selected. There are none if the picture is too large.
    pub spots: Vec<Spot>,
    /// What can be drawn on them.
    pub entries: Vec<Entry>,
    picture: Picture,
    /// With its variables as the page names them.
    model: Model,
    phrases: Phrasebook,
    clues: FxHashMap<usize, i64>,
}

impl Sheet {
    /// With no picture, it has the constraint graph. It is an error if that is too large to draw.
    pub fn new(picture: Option<&Picture>, solver: &Solver) -> Result<Self, Error> {
        let variables = Picture::variables_for_page(picture, solver.model())?;
        let model = Model { variables, ..solver.model().clone() };
        let mut picture = picture.cloned().unwrap_or_else(|| Picture::constraint_graph(&model));
        let clues = FxHashMap::from_iter(solver.decisions().iter().map(|clue| (clue.index(), clue.value)));
        let (variables, phrases) = (&*model.variables, Phrasebook::new(&model));
        let Spots { spots, entries, .. } =
            match picture.draw(&Knowledge { solution: None, clues: &clues, fixed: &|_| None })?.0 {
                Scene::Network(network, _) => Spots::of_network(&network, variables, &phrases),
                Scene::Board(base) => {
                    let open = (0..variables.len()).filter(|variable| !clues.contains_key(variable));
                    let (first, finder) =
                        (picture.first_number.unwrap_or(1), Finder::new(&picture, variables)?);
                    Spots::of_board(&base, first, &finder, open, (variables, &phrases))
                }
                _ => Spots::default(),
            };
        // A player must see where the cells are.
        if picture.ruling == Ruling::None && entries.iter().any(|entry| entry.spots.len() > 1) {
            picture.ruling = Ruling::Lines;
        } else if picture.ruling == Ruling::None {
            for cell in spots.iter().filter_map(|spot| spot.number.and(spot.cell)) {
                picture.mark(cell, Mark::Square);
            }
        }
        Ok(Self { spots, entries, picture, model, phrases, clues })
    }

    /// What `second` has where it differs from `first`, in words.
    pub fn differences(&self, first: &Solution, second: &Solution) -> Vec<String> {
        self.model.differences(first, second)
    }

    fn words(&self, variable: usize, value: i64) -> String {
        self.phrases.words(variable, value)
    }

    fn finder(&self) -> Result<Finder<'_>, Error> {
        Finder::new(&self.picture, &self.model.variables)
    }

    fn shown(&self, drawing: &Drawing) -> Shown {
        let frame = drawing.frame();
        let area = |spot: &Spot| {
            let [x, y, width, height] = frame.area(spot.site);
            let Site::Line(_, _, is_fence) = spot.site else { return [x, y, width, height].map(f64::round) };
            let side = |length: f64| if is_fence && length > FENCE_BOX { FENCE_BOX } else { LINE_BOX };
            [x + (width - side(width)) / 2.0, y + (height - side(height)) / 2.0, side(width), side(height)]
        };
        Shown { svg: drawing.to_svg(), areas: self.spots.iter().map(area).collect() }
    }

    /// Shows an overlay with room for the longest entry, so that the cells keep their size as they are filled.
    fn finished(&self, overlay: Overlay) -> Shown {
        let letters = self.entries.iter().map(|entry| entry.label.chars().count()).max().unwrap_or(0);
        self.shown(&Overlay { letters, ..overlay }.into())
    }

    fn overlay(&self, position: &Position) -> Result<Overlay, Error> {
        self.overlay_with(position, false)
    }

    /// If `lists_all`, the entries that are left are written in even where none is crossed out.
    fn overlay_with(&self, position: &Position, lists_all: bool) -> Result<Overlay, Error> {
        let fixed = |variable: usize| position.placed.get(&variable).copied();
        let known = Knowledge { solution: None, clues: &self.clues, fixed: &fixed };
        let mut overlay = Overlay::new(self.picture.draw(&known)?);
        for spot in &self.spots {
            let is_placed =
                |entry: &usize| fixed(self.entries[*entry].variable) == Some(self.entries[*entry].value);
            match spot.number {
                Some(variable) if fixed(variable).is_none() => {
                    self.write_numbers(spot, variable, position, &mut overlay)
                }
                None if !spot.entries.iter().any(is_placed) => {
                    self.write_entries(spot, position, lists_all, &mut overlay)
                }
                _ => {}
            }
        }
        Ok(overlay)
    }

    fn write_numbers(&self, spot: &Spot, variable: usize, position: &Position, overlay: &mut Overlay) {
        let domain = self.model.variables.domain(variable);
        let noted = position.noted.range((variable, i64::MIN)..=(variable, i64::MAX)).map(|note| note.1);
        match spot.site {
            Site::Cell(cell) if domain.size() <= MAX_MARKS => {
                for (rank, value) in
                    noted.filter_map(|value| Some((domain.values().position(|own| own == value)?, value)))
                {
                    overlay.write(Site::Mark(cell, rank, domain.size() as usize), value.to_string());
                }
            }
            site => write_list(overlay, site, noted.map(|value| value.to_string())),
        }
    }

    fn write_entries(&self, spot: &Spot, position: &Position, lists_all: bool, overlay: &mut Overlay) {
        let entries = || spot.entries.iter().map(|&entry| &self.entries[entry]);
        let is_out = |entry: &Entry| {
            let is_flag = self.model.variables.domain(entry.variable).size() == 2;
            position.crossed.contains(&(entry.variable, entry.value))
                || (is_flag || lists_all) && position.placed.contains_key(&entry.variable)
        };
        if !lists_all && !entries().any(is_out) {
            return;
        }
        if entries().all(is_out) {
            return entries().take(1).for_each(|_| overlay.cross(spot.site));
        }
        let labels =
            Vec::from_iter(entries().map(|entry| &entry.label).filter(|label| !label.is_empty()).unique());
        let is_left = |label: &String| entries().any(|entry| entry.label == *label && !is_out(entry));
        let left = labels
            .iter()
            .enumerate()
            .filter(|own| is_left(own.1))
            .map(|(rank, &label)| (rank, label.clone()));
        match spot.site {
            Site::Cell(cell) if labels.len() <= MAX_MARKS as usize => {
                left.for_each(|(rank, label)| overlay.write(Site::Mark(cell, rank, labels.len()), label))
            }
            site => write_list(overlay, site, left.map(|own| own.1)),
        }
    }

    /// The puzzle with the values that each variable may have.
    pub fn candidates(&self, candidates: &[(IntVar, Domain)]) -> Result<Shown, Error> {
        Ok(self.finished(self.overlay_with(&self.position_of(candidates), true)?))
    }

    /// The puzzle with a player's marks.
    pub fn position(&self, position: &Position) -> Result<Shown, Error> {
        Ok(self.finished(self.overlay(position)?))
    }

    /// What is placed if a variable has one candidate, and otherwise pencil marks for those or crosses for the rest.
    pub fn position_of(&self, candidates: &[(IntVar, Domain)]) -> Position {
        let left =
            FxHashMap::from_iter(candidates.iter().map(|(variable, values)| (variable.index(), values)));
        let open = left.iter().filter(|(variable, _)| !self.clues.contains_key(variable));
        let placed =
            BTreeMap::from_iter(open.filter_map(|(&variable, values)| Some((variable, values.single()?))));
        let numbers =
            self.spots.iter().filter_map(|spot| spot.number).filter(|own| !placed.contains_key(own));
        let noted = numbers.filter_map(|variable| Some((variable, left.get(&variable)?)));
        let noted = noted.filter(|(_, values)| values.size() <= 1000);
        let noted = noted
            .flat_map(|(variable, values)| values.values().map(move |value| (variable, value)))
            .collect();
        let is_out = |entry: &&Entry| {
            !placed.contains_key(&entry.variable)
                && left.get(&entry.variable).is_some_and(|values| !values.contains(entry.value))
        };
        let crossed = self.entries.iter().filter(is_out).map(|entry| (entry.variable, entry.value)).collect();
        Position { placed, noted, crossed }
    }

    /// A solution, with the places lit where `other` differs from it.
    pub fn solution(&self, solution: &Solution, other: Option<&Solution>) -> Result<Shown, Error> {
        let draw = |solution| {
            self.picture.draw(&Knowledge { solution: Some(solution), clues: &self.clues, fixed: &|_| None })
        };
        let mut overlay = Overlay::new(draw(solution)?);
        if let Some(other) = other {
            let sites = differences(&overlay.puzzle, &draw(other)?);
            overlay.lights.extend(sites.into_iter().map(|site| (Role::Premise, site)));
        }
        Ok(self.finished(overlay))
    }

    /// As [`Picture::heat_map`].
    pub fn heat_map(&self, solver: &Solver) -> Result<Outcome<Option<Shown>>, Error> {
        Ok(self.picture.heat_map(solver)?.map(|drawing| Some(self.shown(&drawing?))))
    }

    /// The player's position, lit where a hint looks, with nothing of what it finds.
    pub fn look(&self, position: &Position, hint: &Hint) -> Result<Shown, Error> {
        let (mut overlay, finder) = (self.overlay(position)?, self.finder()?);
        let is_mistake = hint.reasoning == Reasoning::Mistake;
        if is_mistake {
            let wrong = hint.removes.iter().map(|pair| pair.0.index());
            for (variable, value) in wrong.map(|variable| (variable, position.placed.get(&variable))) {
                let sites =
                    value.map_or_else(|| finder.homes(variable), |&value| finder.whole(variable, value));
                overlay.light(Role::Removed, sites);
            }
            return Ok(self.finished(overlay));
        }
        let about = if hint.about.is_empty() {
            [&hint.values[..], &hint.removes].concat()
        } else {
            hint.about.clone()
        };
        about.iter().for_each(|&(variable, value)| {
            overlay.light(Role::Premise, finder.whole(variable.index(), value))
        });
        if overlay.lights.is_empty() {
            hint.rules.iter().for_each(|rule| overlay.light(Role::Premise, self.cells_named_in(rule)));
        }
        Ok(self.finished(overlay))
    }

    /// As [`Picture::step`], with no words.
    pub fn step(&self, hint: &Hint, hints: &Hints) -> Result<Shown, Error> {
        Ok(self.finished(self.picture.step_without_words(hint, hints)?))
    }

    /// The cells that a rule's name has, such as `r2c3`.
    fn cells_named_in(&self, name: &str) -> Vec<Site> {
        let cell = |word: &str| {
            let (row, column) = word.strip_prefix('r')?.split_once('c')?;
            Some(Site::Cell((
                i64::from(row.parse::<u16>().ok()?) - 1,
                i64::from(column.parse::<u16>().ok()?) - 1,
            )))
        };
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
        if self.picture.names_cells() && self.picture.network.is_none() {
            words.filter_map(cell).collect()
        } else {
            Vec::new()
        }
    }

    /// Some rules and clues that conflict, if there is no solution.
    pub fn conflict(&self, solver: &Solver) -> Result<Outcome<Option<Clash>>, Error> {
        let Outcome { value, stopped, stats } = solver.conflicting_rules();
        let Some(rules) = value else { return Ok(Outcome { value: None, stopped, stats }) };
        let (mut overlay, finder) = (self.overlay(&Position::default())?, self.finder()?);
        let (mut names, mut clues) = (Vec::new(), Vec::new());
        for rule in rules {
            let scope = Vec::from_iter(rule.constraints.iter().flat_map(|own| own.scope()).unique());
            let alone = Model { constraints: rule.constraints.clone().into(), ..self.model.clone() };
            let clue = alone.unary_rules().next().filter(|_| scope.len() == 1);
            let clue = clue.and_then(|(_, variable, values)| Some((variable, values.single()?)));
            match clue {
                Some((variable, value)) => clues.extend(finder.whole(variable, value)),
                // To light a whole board would tell nothing.
                None if scope.len() == self.model.variables.len() && self.picture.network.is_none() => {}
                None => {
                    scope.iter().for_each(|&variable| overlay.light(Role::Premise, finder.homes(variable)))
                }
            }
            overlay.light(Role::Removed, self.cells_named_in(&rule.name));
            names.push(match (rule.constraints.first(), clue) {
                (Some(first), Some((variable, value))) if first.name.is_none() => self.words(variable, value),
                (Some(first), _) => self.model.variables.describe(first),
                (None, _) => rule.name,
            });
        }
        if clues.len() == 2 {
            overlay.chain.clone_from(&clues);
        }
        overlay.light(Role::Removed, clues);
        Ok(Outcome { value: Some((names, self.finished(overlay))), stopped, stats })
    }
}

fn write_list(overlay: &mut Overlay, site: Site, words: impl Iterator<Item = String>) {
    let mut words = Vec::from_iter(words);
    if words.len() > MAX_LISTED {
        words.splice(1..words.len() - 1, ["…".into()]);
    }
    if !words.is_empty() {
        overlay.write(site, words.join(","));
    }
}

/// The sites at which two drawings of one picture differ.
fn differences(one: &Drawing, other: &Drawing) -> Vec<Site> {
    match (&one.0, &other.0) {
        (Scene::Board(one), Scene::Board(other)) => {
            let cells = one.marks.keys().chain(other.marks.keys());
            let cells = Vec::from_iter(
                cells.filter(|cell| one.marks.get(cell) != other.marks.get(cell)).copied().map(Site::Cell),
            );
            let [own, others] = [one, other].map(|board| BTreeSet::from_iter(&board.lines));
            // A slanting line has no strip to light.
            let lines =
                own.symmetric_difference(&others).filter(|(_, from, to)| from.0 == to.0 || from.1 == to.1);
            let lines = lines.map(|&&(stroke, from, to)| Site::Line(from, to, stroke.joins_corners()));
            cells.into_iter().chain(lines).collect()
        }
        (Scene::Network(_, one), Scene::Network(_, other)) => {
            (0..one.len()).filter(|&node| one[node] != other[node]).map(Site::Node).collect()
        }
        _ => Vec::new(),
    }
}
