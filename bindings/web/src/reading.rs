//! From what is in the box to a puzzle.

use ferz::models::catalogue::{self, Editor, KINDS, Kind, Puzzle};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::refusal::Refusal;

/// The kind of a text that may be any puzzle.
pub const ANY: &str = "any";
/// More rules than this are too many to list.
const MAX_LISTED_RULES: usize = 60;
/// Nearly any words are a list of edges, so that reading is offered and never taken for granted.
const DOUBTFUL: &str = "colour";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    kind: String,
    text: String,
    /// Which of the text's puzzles, from 1.
    which: usize,
    /// Whether the text has just been pasted, so that it may be of another kind.
    is_pasted: bool,
    pub wants_all: bool,
    /// As for `--value`.
    pub value: String,
}

pub struct Reading {
    pub input: Input,
    pub puzzle: Puzzle,
    /// That of the one puzzle, and how many the box has.
    pub text: String,
    puzzles: usize,
}

fn recognised(text: &str) -> Result<Vec<&'static str>, Refusal> {
    Ok(catalogue::recognise(text).map_err(Refusal::placed)?.iter().map(|kind| kind.name).collect())
}

impl Input {
    fn kind(&self) -> Result<&str, Refusal> {
        if self.kind != ANY && !self.is_pasted {
            return Ok(&self.kind);
        }
        let kinds = recognised(&self.text)?;
        match kinds[..] {
            _ if kinds.contains(&self.kind.as_str()) => Ok(&self.kind),
            [only] if only != DOUBTFUL => Ok(only),
            [] | [DOUBTFUL] if self.kind != ANY => Ok(&self.kind),
            [] | [DOUBTFUL] => {
                let has_lines = |kind: &&Kind| kind.example.contains([' ', '\n']);
                let message = "Ferz cannot tell what kind of puzzle this is. Pick its kind, to see what is wrong with it.";
                Err(Refusal::from(message)
                    .offering(KINDS.iter().filter(has_lines).map(|kind| kind.name).collect()))
            }
            _ => Err(Refusal::from("This could be several kinds of puzzle. Pick the one that it is.")
                .offering(kinds)),
        }
    }
}

impl Reading {
    pub fn new(input: Input) -> Result<Self, Refusal> {
        let kind = input.kind()?;
        let editor = Kind::named(kind).and_then(|kind| kind.editor);
        let mut texts = editor.map_or(Vec::new(), |editor| editor.split(&input.text));
        let puzzles = texts.len().max(1);
        let text = match input.which {
            which if !(1..=puzzles).contains(&which) => {
                return Err(format!("there is no puzzle {which}, as the text has {puzzles}").into());
            }
            _ if puzzles == 1 => input.text.clone(),
            which => texts.swap_remove(which - 1).map_err(Refusal::placed)?,
        };
        match catalogue::read(kind, &text) {
            Ok(puzzle) => Ok(Self { input, puzzle, text, puzzles }),
            Err(error) => {
                let mut others = recognised(&text).unwrap_or_default();
                others.retain(|&other| other != DOUBTFUL && other != kind);
                Err(Refusal::placed(error).offering(others))
            }
        }
    }

    pub fn editor(&self) -> Option<&'static dyn Editor> {
        Kind::named(self.puzzle.kind)?.editor
    }

    /// The type `Reading` in `page/engine.js`.
    pub fn describe(&self) -> Value {
        let Puzzle { kind, title, remark, rules, model, .. } = &self.puzzle;
        let names = Vec::from_iter(model.rule_names().take(MAX_LISTED_RULES + 1));
        // A grid shows its clues, and the others are only in the rules.
        let is_listed = names.len() <= MAX_LISTED_RULES && ["zebra", "csp"].contains(kind);
        json!({
            "kind": kind,
            "title": title,
            "remark": remark,
            "rules": rules,
            "clues": if is_listed { names } else { Vec::new() },
            "puzzles": self.puzzles,
            "hasObjective": model.has_objective(),
            "editsClues": self.editor().is_some(),
            "generates": self.editor().is_some_and(|editor| editor.generates()),
        })
    }
}
