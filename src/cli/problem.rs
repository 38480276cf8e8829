//! A model, with the ways to print its solutions.

use std::sync::Arc;

use serde::Serialize;

use super::Format;
use crate::study::Layout;
use crate::{Model, Solution};

type Printer = Arc<dyn Fn(&Solution) -> String + Send + Sync>;

/// A model, with the ways to print its solutions. Each has a default that lists all the variables.
#[derive(Clone)]
#[must_use]
pub struct Problem {
    pub(super) layout: Layout,
    pub(super) model: Model,
    pub(super) default_format: Format,
    text: Printer,
    line: Printer,
    json: Printer,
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
        let json = |solution: &Solution| {
            let entry = |(name, value): (String, serde_json::Value)| {
                format!("{}:{value}", serde_json::Value::from(name))
            };
            format!("{{{}}}", solution.named().map(entry).collect::<Vec<_>>().join(","))
        };
        let (text, line, json) = (Arc::new(Solution::to_string), Arc::new(line), Arc::new(json));
        Self { model, layout: Layout::default(), default_format: Format::Text, text, line, json }
    }

    /// Sets the picture for `--format text`.
    pub fn text(self, picture: impl Fn(&Solution) -> String + Send + Sync + 'static) -> Self {
        Self { text: Arc::new(picture), ..self }
    }

    /// Sets the single line for `--format line`.
    pub fn line(self, line: impl Fn(&Solution) -> String + Send + Sync + 'static) -> Self {
        Self { line: Arc::new(line), ..self }
    }

    /// Sets what stands for one solution in the list that `--format json` prints.
    pub fn json<T: Serialize>(self, data: impl Fn(&Solution) -> T + Send + Sync + 'static) -> Self {
        let json = move |solution: &Solution| {
            serde_json::to_string(&data(solution)).expect("the data has no JSON form")
        };
        Self { json: Arc::new(json), ..self }
    }

    /// Sets how `explore` draws the puzzle.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Sets the format to use when no flag chooses one.
    pub fn default_format(self, default_format: Format) -> Self {
        Self { default_format, ..self }
    }

    /// One solution in one format, with no line end after it.
    pub(super) fn print(&self, solution: &Solution, format: Format) -> String {
        let mut printed = match format {
            Format::Text => (self.text)(solution),
            Format::Line => (self.line)(solution),
            Format::Json => (self.json)(solution),
        };
        printed.truncate(printed.trim_end_matches('\n').len());
        printed
    }
}

impl From<Model> for Problem {
    fn from(model: Model) -> Self {
        Self::new(model)
    }
}
