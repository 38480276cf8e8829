//! An item of a list of answers.

use std::fmt;

use super::book::Key;
use super::flags::Format;
use crate::Grade;
use crate::picture::{Drawing, Svg, sheet};

/// One solution or puzzle in one format: any `String`, or a [drawing](Self::drawing).
pub struct Printed(Form, Option<Box<Key>>);

enum Form {
    Text(String),
    Svg(Svg),
}

impl Printed {
    /// A drawing as SVG, which a sheet can hold, for [`Format::Svg`] and [`Format::Html`]; and otherwise in box-drawing characters.
    pub fn drawing(drawing: &Drawing, format: Format) -> Self {
        if format.is_sheet() { Self(Form::Svg(drawing.svg()), None) } else { drawing.to_string().into() }
    }

    /// A puzzle with what a book, in [`Format::Html`], has besides.
    #[must_use]
    pub fn with_answer(self, answer: Self, grade: Option<Grade>) -> Self {
        Self(self.0, Some(Key { answer, grade }.into()))
    }

    pub(super) fn key(&self) -> Option<&Key> {
        self.1.as_deref()
    }

    pub(super) fn svg(&self) -> Option<&Svg> {
        if let Form::Svg(svg) = &self.0 { Some(svg) } else { None }
    }

    /// The items on one sheet, if all are SVG.
    pub(super) fn sheet(items: Vec<Self>) -> Option<String> {
        let svg = |item: Self| if let Form::Svg(svg) = item.0 { Some(svg) } else { None };
        Some(sheet(&items.into_iter().map(svg).collect::<Option<Vec<_>>>()?))
    }
}

impl From<String> for Printed {
    fn from(text: String) -> Self {
        Self(Form::Text(text), None)
    }
}

/// It prints with no line end after it.
impl fmt::Display for Printed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Form::Text(text) | Form::Svg(Svg { text, .. })) = &self.0;
        formatter.write_str(text.trim_end_matches('\n'))
    }
}
