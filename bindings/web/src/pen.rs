//! What a tap, a drag or a key does to a player's marks.

use std::collections::BTreeSet;

use ferz::picture::{Entry, Position, Sheet};
use serde::{Deserialize, Serialize};

use crate::marks::{Variables, values_of};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pen {
    Answer,
    /// Pencil marks for numbers, and crosses for all else.
    Mark,
    Clue,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Nothing, but the puzzle is drawn.
    Draw,
    Select,
    Tap,
    Erase,
    Type(String),
    Entry(usize),
}

pub struct Hand<'a> {
    pub sheet: &'a Sheet,
    pub variables: &'a Variables,
    pub pen: Pen,
    pub position: Position,
}

impl<'a> Hand<'a> {
    fn is_placed(&self, entry: &Entry) -> bool {
        self.position.placed.get(&entry.variable) == Some(&entry.value)
    }

    /// A hint may have given a flag its other value.
    fn is_crossed(&self, entry: &Entry) -> bool {
        let is_flag = self.variables[entry.variable].1.size() == 2;
        self.position.crossed.contains(&(entry.variable, entry.value))
            || is_flag && self.position.placed.get(&entry.variable).is_some_and(|&own| own != entry.value)
    }

    /// Whether the pen's own mark is on an entry.
    pub fn is_on(&self, entry: &Entry) -> bool {
        if self.pen == Pen::Mark { self.is_crossed(entry) } else { self.is_placed(entry) }
    }

    pub fn has_number(&self, variable: usize, value: i64) -> bool {
        match self.pen {
            Pen::Mark => self.position.noted.contains(&(variable, value)),
            _ => self.position.placed.get(&variable) == Some(&value),
        }
    }

    fn clear(&mut self, entry: &Entry) {
        self.position.crossed.remove(&(entry.variable, entry.value));
        if self.is_placed(entry) || self.is_crossed(entry) {
            self.position.placed.remove(&entry.variable);
        }
    }

    /// What is placed takes the room of whatever lay there.
    fn set(&mut self, entry: &Entry, pen: Pen) {
        self.clear(entry);
        if pen == Pen::Mark {
            self.position.crossed.insert((entry.variable, entry.value));
            return;
        }
        let sheet = self.sheet;
        let covered = if entry.is_move { &entry.spots[..1] } else { &entry.spots };
        for rival in
            covered.iter().flat_map(|&spot| &sheet.spots[spot].entries).map(|&own| &sheet.entries[own])
        {
            if self.is_placed(rival) {
                self.clear(rival);
            }
        }
        self.position.placed.insert(entry.variable, entry.value);
    }

    fn toggle(&mut self, entries: &[&Entry]) {
        let are_on = entries.iter().all(|entry| self.is_on(entry));
        entries.iter().for_each(|entry| if are_on { self.clear(entry) } else { self.set(entry, self.pen) });
    }

    /// The entry that a drag draws: a move between its ends, a piece on its spots, or a rectangle between its corners.
    fn drawn_by(&self, path: &[usize]) -> Option<&'a Entry> {
        let (sheet, ends) = (self.sheet, [*path.first()?, *path.last()?]);
        let passed = BTreeSet::from_iter(path);
        let rectangle = sheet.spots[ends[0]].cell.zip(sheet.spots[ends[1]].cell).map(|(one, other)| {
            let (rows, columns) =
                (one.0.min(other.0)..=one.0.max(other.0), one.1.min(other.1)..=one.1.max(other.1));
            Vec::from_iter(rows.flat_map(|row| columns.clone().map(move |column| Some((row, column)))))
        });
        let entries = || sheet.spots[ends[0]].entries.iter().map(|&entry| &sheet.entries[entry]);
        let is_traced = |entry: &&Entry| {
            if entry.is_move { entry.spots == ends } else { entry.spots.iter().eq(passed.iter().copied()) }
        };
        let is_spanned = |entry: &&Entry| {
            !entry.is_move
                && rectangle
                    .as_ref()
                    .is_some_and(|cells| entry.spots.iter().map(|&spot| &sheet.spots[spot].cell).eq(cells))
        };
        let mut fitting = entries().filter(is_traced);
        match (fitting.next(), fitting.next()) {
            (None, _) => entries().find(is_spanned),
            (only, None) => only,
            _ => None,
        }
    }

    fn tap(&mut self, path: &[usize]) {
        let sheet = self.sheet;
        let lone = |spot: &usize| match sheet.spots[*spot].entries[..] {
            [only] if sheet.entries[only].spots.len() == 1 => Some(&sheet.entries[only]),
            _ => None,
        };
        if let ([spot], Pen::Answer) = (path, self.pen)
            && let Some(entry) = lone(spot)
        {
            // Taps go round: on, crossed out, and empty.
            return match (self.is_placed(entry), self.is_crossed(entry)) {
                (true, _) => self.set(entry, Pen::Mark),
                (_, true) => self.clear(entry),
                _ => self.set(entry, Pen::Answer),
            };
        }
        if let Some(entry) = self.drawn_by(path) {
            return self.toggle(&[entry]);
        }
        let has_lines = path.iter().any(|&spot| sheet.spots[spot].is_line());
        let spots = path.iter().filter(|&&spot| sheet.spots[spot].is_line() == has_lines);
        self.toggle(&Vec::from_iter(spots.filter_map(lone)));
    }

    fn erase(&mut self, path: &[usize]) {
        let sheet = self.sheet;
        for spot in path.iter().map(|&spot| &sheet.spots[spot]) {
            spot.entries.iter().for_each(|&entry| self.clear(&sheet.entries[entry]));
            // The pencil marks beneath a number come back when that goes.
            if let Some(variable) = spot.number
                && self.position.placed.remove(&variable).is_none()
            {
                self.position.noted.retain(|note| note.0 != variable);
            }
        }
    }

    fn write(&mut self, path: &[usize], word: &str) -> Result<(), String> {
        let sheet = self.sheet;
        let variables = BTreeSet::from_iter(path.iter().filter_map(|&spot| sheet.spots[spot].number));
        let refusal = || format!("{word} cannot go there");
        if variables.is_empty() {
            let entries = path.last().into_iter().flat_map(|&spot| &sheet.spots[spot].entries);
            let is_meant = |entry: &&Entry| entry.label.to_lowercase().starts_with(&word.to_lowercase());
            self.toggle(&[entries.map(|&entry| &sheet.entries[entry]).find(is_meant).ok_or_else(refusal)?]);
            return Ok(());
        }
        let fits =
            |value: &i64| variables.iter().all(|&variable| self.variables[variable].1.contains(*value));
        let value = word.parse().ok().filter(fits).ok_or_else(refusal)?;
        let is_noted = variables.iter().all(|&variable| self.has_number(variable, value));
        for variable in variables {
            match self.pen {
                Pen::Mark if is_noted => _ = self.position.noted.remove(&(variable, value)),
                Pen::Mark => {
                    self.position.placed.remove(&variable);
                    self.position.noted.insert((variable, value));
                }
                _ => _ = self.position.placed.insert(variable, value),
            }
        }
        Ok(())
    }

    /// Acts on the spots that are selected, in the order in which they were passed.
    pub fn act(&mut self, path: &[usize], action: &Action) -> Result<(), String> {
        let sheet = self.sheet;
        match action {
            Action::Draw | Action::Select => {}
            Action::Tap => self.tap(path),
            Action::Erase => self.erase(path),
            Action::Type(word) => self.write(path, word)?,
            Action::Entry(entry) => {
                self.toggle(&[sheet.entries.get(*entry).ok_or("there is no such entry")?])
            }
        }
        Ok(())
    }

    /// A spot and all that it shows, in words.
    pub fn describe(&self, spot: usize) -> String {
        let spot = &self.sheet.spots[spot];
        let mut contents = Vec::from_iter((!spot.clue.is_empty()).then(|| format!("the clue {}", spot.clue)));
        if let Some(variable) = spot.number {
            let noted =
                Vec::from_iter(values_of(&self.position.noted, variable).map(|value| value.to_string()));
            let noted = (!noted.is_empty()).then(|| format!("marks {}", noted.join(" ")));
            contents.extend(self.position.placed.get(&variable).map(i64::to_string).or(noted));
        }
        let entries = spot.entries.iter().map(|&entry| &self.sheet.entries[entry]);
        let words = |entry: &Entry| if spot.is_line() { "drawn".into() } else { entry.words.clone() };
        contents.extend(entries.clone().filter(|entry| self.is_placed(entry)).map(words));
        if !spot.entries.is_empty() && entries.clone().all(|entry| self.is_crossed(entry)) {
            contents.push("crossed out".into());
        }
        format!("{}: {}", spot.name, if contents.is_empty() { "empty".into() } else { contents.join(", ") })
    }
}
