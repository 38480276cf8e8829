//! The colours of a `.non` file. A character after a run's length is the key of its colour.

use super::super::reading::{is_number, number, quoted};
use super::MAX_SIDE;

const MAX_COLOURS: usize = 60;
const BLACK: [u8; 3] = [0; 3];

/// One of a nonogram's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Colour {
    /// What its runs have after their lengths, unless they are plain black.
    pub key: Option<char>,
    /// Its red, green and blue, if the file declares them.
    pub rgb: Option<[u8; 3]>,
}

/// A run's length, and its key.
pub(super) type KeyedRun = (usize, Option<char>);

/// The keys that a file has declared, with their colours.
#[derive(Default)]
pub(super) struct Palette(Vec<(char, Option<[u8; 3]>)>);

pub(super) fn keyed_run(word: &str) -> Result<KeyedRun, String> {
    let length = word.strip_suffix(|key: char| !key.is_numeric() && !key.is_control());
    let length = length.filter(|length| !length.is_empty() && is_number(length)).unwrap_or(word);
    Ok((number(Some(length), "the length of a run", 0..=MAX_SIDE)?, word[length.len()..].chars().next()))
}

impl Palette {
    /// Takes a line such as `color a #cc0000`.
    pub fn declare(&mut self, key: Option<&str>, text: &str) -> Result<(), String> {
        // A key of several characters can follow no run.
        let Some(key) = key.and_then(|key| key.parse::<char>().ok()) else { return Ok(()) };
        let digits = text.rsplit_once('#').and_then(|(_, rest)| rest.get(..6));
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(|rgb| {
            let [_, red, green, blue] = rgb.to_be_bytes();
            [red, green, blue]
        });
        match self.0.iter().find(|declared| declared.0 == key) {
            Some(declared) if declared.1 != rgb => {
                Err(format!("the colour {} is declared twice", quoted(&key.to_string())))
            }
            Some(_) => Ok(()),
            None => {
                self.0.push((key, rgb));
                Ok(())
            }
        }
    }

    fn rgb(&self, key: char) -> Option<[u8; 3]> {
        self.0.iter().find(|declared| declared.0 == key)?.1
    }

    /// The position among `colours` of a run's colour, which is added if it is new. A key for black is as good as none.
    pub fn position(&self, key: Option<char>, colours: &mut Vec<Colour>) -> Result<u8, String> {
        let colour = Colour { key, rgb: key.map_or(Some(BLACK), |key| self.rgb(key)) };
        let is_same =
            |old: &Colour| old.key == key || (old.rgb == colour.rgb && (old.key.is_none() || key.is_none()));
        let position = colours.iter().position(is_same).unwrap_or_else(|| {
            colours.push(colour);
            colours.len() - 1
        });
        if position < MAX_COLOURS {
            Ok(position as u8)
        } else {
            Err(format!("there are more colours than the limit of {MAX_COLOURS}"))
        }
    }
}
