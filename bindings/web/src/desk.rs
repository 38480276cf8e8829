//! A puzzle to play on.

use ferz::models::catalogue::Editor;
use ferz::picture::{Picture, Sheet, Shown, Spot};
use ferz::{Domain, IntVar, Solution, Solver};
use serde::{Deserialize, Serialize};

use crate::marks;
use crate::pen::{Action, Hand, Pen};
use crate::reading::Reading;
use crate::refusal::Refusal;

/// A number with more values than this is typed, and has no keys.
const MAX_NUMBER_KEYS: u64 = 36;
/// The most letters of a genre's clue, such as `17,11`.
const LONGEST_CLUE: usize = 7;

pub struct Desk {
    pub solver: Solver,
    pub variables: Vec<(IntVar, Domain)>,
    /// It is an error if the puzzle is too large to draw.
    pub sheet: Result<Sheet, ferz::Error>,
    pub editor: Option<&'static dyn Editor>,
    pub text: String,
    picture: Option<Picture>,
}

/// The type `Stroke` in `page/desk.js`.
#[derive(Deserialize)]
pub struct Stroke {
    marks: String,
    path: Vec<usize>,
    pen: Pen,
    action: Action,
}

/// A button beside the board.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Key {
    label: String,
    action: Action,
    is_on: bool,
}

/// The type `Played` in `page/desk.js`.
#[derive(Default, Serialize)]
pub struct Played {
    marks: String,
    /// The puzzle's new text, if a clue has changed.
    text: Option<String>,
    shown: Option<Shown>,
    said: String,
    keys: Vec<Key>,
    /// The most letters that can be typed at the selection.
    longest: usize,
}

impl Desk {
    pub fn new(reading: &Reading) -> Result<Self, Refusal> {
        let puzzle = &reading.puzzle;
        let solver = puzzle.model.solver()?.given(&puzzle.clues)?;
        let variables =
            puzzle.model.variables().map(|(variable, values)| (variable, values.clone())).collect();
        let sheet = Sheet::new(puzzle.picture.as_ref(), &solver);
        let (text, picture) = (reading.text.clone(), puzzle.picture.clone());
        Ok(Self { solver, variables, sheet, editor: reading.editor(), text, picture })
    }

    /// What a solution means. Its values stand in for that unless its own picture shows them.
    pub fn caption(&self, solution: &Solution) -> Option<String> {
        match &self.picture {
            Some(picture) if self.sheet.is_ok() => picture.caption_of(solution),
            _ => Some(solution.to_string()),
        }
    }

    pub fn play(&self, Stroke { marks, path, pen, action }: &Stroke) -> Result<Played, Refusal> {
        let sheet = match &self.sheet {
            Ok(sheet) => sheet,
            Err(error) => {
                return Ok(Played { said: format!("It is not drawn: {error}."), ..Played::default() });
            }
        };
        let position = marks::read(marks, &self.variables)?;
        let mut hand = Hand { sheet, variables: &self.variables, pen: *pen, position: position.clone() };
        let path = Vec::from_iter(path.iter().copied().filter(|&spot| spot < sheet.spots.len()));
        let mut played = Played::default();
        let mut refusal = None;
        match (path.last(), self.editor) {
            (Some(&last), Some(editor)) if *pen == Pen::Clue => {
                refusal = self.set_clue(editor, &sheet.spots[last], action, &mut played).err()
            }
            (Some(&last), _) => {
                refusal = hand.act(&path, action).err();
                self.offer_keys(&hand, &sheet.spots[last], &path, &mut played);
            }
            (None, _) if sheet.spots.is_empty() => played.said = "It is too large to play on.".into(),
            (None, _) => {}
        }
        if let Some(&last) = path.last() {
            played.said = refusal.map_or_else(|| hand.describe(last), |reason| format!("Refused: {reason}."));
        }
        if hand.position != position || matches!(action, Action::Draw) {
            played.shown = Some(sheet.position(&hand.position)?);
        }
        Ok(Played { marks: marks::write(&hand.position), ..played })
    }

    fn set_clue(
        &self,
        editor: &dyn Editor,
        spot: &Spot,
        action: &Action,
        played: &mut Played,
    ) -> Result<(), String> {
        let place = spot.cell.ok_or("a clue goes in a cell")?;
        let words = editor.words(&self.text);
        let is_all =
            words.iter().all(|word| word.parse::<u8>().is_ok()) && !words.is_empty() && words[0] == "1";
        played.longest = if is_all { words[words.len() - 1].len() } else { LONGEST_CLUE };
        played.keys.extend(words.iter().map(|word| Key {
            label: word.clone(),
            action: Action::Type(word.clone()),
            is_on: *word == spot.clue,
        }));
        let word = match (action, &words[..]) {
            (Action::Type(word), _) => word.as_str(),
            (Action::Tap, [only]) if spot.clue.is_empty() => only,
            (Action::Erase, _) | (Action::Tap, [_]) => "",
            _ => return Ok(()),
        };
        played.text = Some(editor.with_clue(&self.text, place, word).map_err(|error| error.to_string())?);
        Ok(())
    }

    fn offer_keys(&self, hand: &Hand, spot: &Spot, path: &[usize], played: &mut Played) {
        if let Some(variable) = spot.number {
            let values = &self.variables[variable].1;
            let (low, high) = values.bounds().unwrap_or_default();
            played.longest = low.to_string().len().max(high.to_string().len());
            let key = |value: i64| Key {
                label: value.to_string(),
                action: Action::Type(value.to_string()),
                is_on: hand.has_number(variable, value),
            };
            if values.size() <= MAX_NUMBER_KEYS {
                played.keys.extend(values.values().map(key));
            }
            return;
        }
        let entries = Vec::from_iter(spot.entries.iter().map(|&own| (own, &hand.sheet.entries[own])));
        let is_unique = |label: &str| entries.iter().filter(|entry| entry.1.label == label).count() == 1;
        let are_labelled = entries.iter().all(|entry| !entry.1.label.is_empty() && is_unique(&entry.1.label));
        played.longest = usize::from(are_labelled && !entries.is_empty());
        for &(own, entry) in
            entries.iter().filter(|entry| path.iter().all(|spot| entry.1.spots.contains(spot)))
        {
            let label = if are_labelled { &entry.label } else { &entry.words };
            played.keys.push(Key {
                label: label.clone(),
                action: Action::Entry(own),
                is_on: hand.is_on(entry),
            });
        }
    }
}
