//! One line of a puzzle's file, and the ways to cut it into cells.

use ferz::ReadError;

use super::super::reading::{fields, is_number, quoted};
use super::Notation;

/// What may stand between the cells of a row, besides spaces.
const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

/// The clue of a word, however a dash or a whole number was written.
pub(super) fn clue<C: Notation>(word: &str) -> Option<C> {
    match word {
        "–" | "—" | "−" => C::read("-"),
        "" | "." | "_" | "·" if C::DASH_IS_BLANK => C::read("-"),
        _ => {
            C::read(&word.strip_suffix(".0").filter(|whole| is_number(whole)).unwrap_or(word).to_lowercase())
        }
    }
}

impl Line {
    pub fn error(&self, reason: impl std::fmt::Display) -> ReadError {
        ReadError::new(self.number, reason)
    }

    /// Whether it is empty, a comment or the fence of a Markdown block. A row may begin with `#` too.
    pub fn is_aside<C: Notation>(&self) -> bool {
        let text = self.text.trim_start_matches([' ', '\u{a0}', '"']);
        self.text.trim_matches([' ', '\u{a0}']).is_empty()
            || text.starts_with('`')
            || text.starts_with('#') && !self.is_like_a_row::<C>()
    }

    /// Whether most of its words are numbers or clues.
    pub fn is_like_a_row<C: Notation>(&self) -> bool {
        let is_cell = |word: &&String| !word.is_empty() && (is_number(word) || clue::<C>(word).is_some());
        self.cuts().iter().any(|words| 2 * words.iter().filter(is_cell).count() > words.len())
    }

    /// Whether it has nothing but delimiters, as a spreadsheet's empty row does.
    pub fn is_hollow(&self) -> bool {
        self.text
            .chars()
            .all(|letter| letter.is_whitespace() || letter == '"' || DELIMITERS.contains(&letter))
    }

    /// The numbers of a line such as `6 6`, `6x6` or `6,6,,,`.
    pub fn numbers(&self) -> Option<Vec<usize>> {
        let separates =
            |letter: char| letter.is_whitespace() || "xX×\"".contains(letter) || DELIMITERS.contains(&letter);
        let words = self.text.split(separates).filter(|word| !word.is_empty());
        words.map(|word| is_number(word).then(|| word.parse().unwrap_or(usize::MAX))).collect()
    }

    /// The ways to cut it into cells, the likeliest first.
    fn cuts(&self) -> Vec<Vec<String>> {
        let framed = self.text.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
        let text = framed.unwrap_or(&self.text);
        let spaced: Vec<_> = text.split_whitespace().map(|word| word.trim_matches('"').to_owned()).collect();
        let delimited = DELIMITERS
            .into_iter()
            .filter(|&delimiter| text.contains(delimiter))
            .map(|delimiter| fields(text, delimiter));
        let mut cuts: Vec<_> = delimited.collect();
        // A comma may be part of a clue, so spaces come before it.
        let is_comma_inside = text.contains(',')
            && spaced.len() > 1
            && spaced.iter().any(|word| word.starts_with(',') || !word.contains(','));
        let letters =
            (spaced.len() == 1 && cuts.is_empty()).then(|| spaced[0].chars().map(String::from).collect());
        cuts.insert(cuts.len() - usize::from(is_comma_inside), spaced);
        cuts.extend(letters);
        cuts
    }

    /// How many clues it has, if it is a row at all.
    pub fn width<C: Notation>(&self) -> Option<usize> {
        self.cuts()
            .into_iter()
            .find(|words| words.iter().all(|word| clue::<C>(word).is_some()))
            .map(|words| words.len())
    }

    /// Its clues. `place` names the cell in a column.
    pub fn row<C: Notation>(
        &self,
        width: usize,
        place: impl Fn(usize) -> String,
    ) -> Result<Vec<C>, ReadError> {
        let mut cuts = self.cuts();
        for words in &mut cuts {
            while words.len() > width && words.pop_if(|word| word.is_empty()).is_some() {}
        }
        let read = |words: &Vec<String>| -> Result<Vec<C>, ReadError> {
            let read = |(column, word): (usize, &String)| {
                clue(word).ok_or_else(|| {
                    self.error(format!(
                        "{}: expected {}, found {}",
                        place(column),
                        C::expected(),
                        quoted(word)
                    ))
                })
            };
            words.iter().enumerate().map(read).collect()
        };
        let mut fitting = cuts.iter().filter(|words| words.len() == width).map(read);
        match fitting.next() {
            Some(first) => first.or_else(|error| fitting.find(Result::is_ok).unwrap_or(Err(error))),
            None => {
                let found = cuts.iter().map(Vec::len).min_by_key(|&found| found.abs_diff(width)).unwrap_or(0);
                Err(self.error(format!(
                    "expected {width} cells, from {} to {}, found {found}",
                    place(0),
                    place(width - 1)
                )))
            }
        }
    }
}
