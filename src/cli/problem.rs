//! A model, with the ways to print its solutions.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use super::failure::Failure;
use super::flags::Format;
use super::printed::Printed;
use crate::picture::Picture;
use crate::study::Layout;
use crate::{Domain, IntVar, Model, Solution};

type Printer<T = String> = Arc<dyn Fn(&Solution) -> T + Send + Sync>;

type CandidatesPrinter = Arc<dyn Fn(&[(IntVar, Domain)]) -> String + Send + Sync>;

type LazyPicture = Arc<LazyLock<Picture, Box<dyn FnOnce() -> Picture + Send>>>;

/// A model, with the ways to print its solutions. Each has a default that lists all the variables.
#[derive(Clone)]
#[must_use]
pub struct Problem {
    pub(super) model: Model,
    pub(super) default_format: Format,
    text: Option<Printer>,
    picture: Option<LazyPicture>,
    line: Printer,
    json: Printer<Box<RawValue>>,
    pub(super) candidates_line: Option<CandidatesPrinter>,
}

/// A solution as an object, in the order of its variables.
struct ByName<'a>(&'a Solution);

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Solution { values, variables } = self.0;
        serializer.collect_map(
            values
                .iter()
                .enumerate()
                .map(|(index, &value)| (variables.name(index), variables.typed(index, value))),
        )
    }
}

impl Problem {
    /// A problem that prints `name = value` lines as text, the values as a line, and an object as JSON.
    pub fn new(model: Model) -> Self {
        let line = |solution: &Solution| {
            let (mut line, mut digits) = (String::new(), itoa::Buffer::new());
            for &value in &solution.values {
                line.push_str(digits.format(value));
                line.push(' ');
            }
            line.pop();
            line
        };
        let json = |solution: &Solution| to_raw_value(&ByName(solution)).expect("names and values are JSON");
        let (line, json) = (Arc::new(line), Arc::new(json));
        Self {
            model,
            default_format: Format::Text,
            text: None,
            picture: None,
            line,
            json,
            candidates_line: None,
        }
    }

    /// Describes what `--format picture`, `--format svg` and `explore` draw, and `--format text` unless that is [set](Self::text).
    /// `describe` is called only if something is drawn. The default is the constraint graph.
    pub fn picture(self, describe: impl FnOnce() -> Picture + Send + 'static) -> Self {
        Self { picture: Some(Arc::new(LazyLock::new(Box::new(describe)))), ..self }
    }

    /// Sets what `--format text` prints.
    pub fn text(self, picture: impl Fn(&Solution) -> String + Send + Sync + 'static) -> Self {
        Self { text: Some(Arc::new(picture)), ..self }
    }

    /// Sets the single line for `--format line`.
    pub fn line(self, line: impl Fn(&Solution) -> String + Send + Sync + 'static) -> Self {
        Self { line: Arc::new(line), ..self }
    }

    /// Sets the line for `--candidates --format line`, from each variable's candidates.
    pub fn candidates_line(
        self,
        line: impl Fn(&[(IntVar, Domain)]) -> String + Send + Sync + 'static,
    ) -> Self {
        Self { candidates_line: Some(Arc::new(line)), ..self }
    }

    /// Sets what stands for one solution in the list that `--format json` prints.
    pub fn json<T: Serialize>(self, data: impl Fn(&Solution) -> T + Send + Sync + 'static) -> Self {
        let json =
            move |solution: &Solution| to_raw_value(&data(solution)).expect("the data has no JSON form");
        Self { json: Arc::new(json), ..self }
    }

    pub(super) fn explorer_layout(&self) -> Layout {
        self.picture.as_ref().map_or_else(Layout::default, |picture| Picture::clone(picture).into())
    }

    /// Sets the format to use when no flag chooses one.
    pub fn default_format(self, default_format: Format) -> Self {
        Self { default_format, ..self }
    }

    pub(super) fn to_json(&self, solution: &Solution) -> Box<RawValue> {
        (self.json)(solution)
    }

    pub(super) fn drawn(&self) -> Cow<'_, Picture> {
        match &self.picture {
            Some(picture) => Cow::Borrowed(picture),
            None => Cow::Owned(Picture::constraint_graph(&self.model)),
        }
    }

    /// One solution in one format.
    pub(super) fn print(
        &self,
        solution: &Solution,
        clues: &[(IntVar, i64)],
        format: Format,
    ) -> Result<Printed, Failure> {
        let printed = match (format, &self.text) {
            (Format::Text, Some(text)) => text(solution),
            (Format::Text, None) if self.picture.is_none() => solution.to_string(),
            (Format::Text | Format::Picture | Format::Svg | Format::Html, _) => {
                return Ok(Printed::drawing(&self.drawn().solved(solution, clues)?, format));
            }
            (Format::Line, _) => (self.line)(solution),
            (Format::Json, _) => self.to_json(solution).get().into(),
        };
        Ok(printed.into())
    }
}

impl From<Model> for Problem {
    fn from(model: Model) -> Self {
        Self::new(model)
    }
}
