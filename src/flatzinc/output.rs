//! Prints solutions: as the FlatZinc interface asks, and as a line or JSON.

use std::fmt::Write;
use std::slice;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::aliases::Aliases;
use super::parser::Value;
use crate::model::{Expr, Solution};

/// The names of an enum's values, from 1. Plain integers have none.
pub(super) type Labels = Option<Arc<[String]>>;

/// Makes a name only if it is wanted.
type LazyName<'a> = &'a dyn Fn() -> String;

/// How a value is put together from terms, each given by its position in [`Outputs::terms`].
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only MiniZinc's output model has the rest"))]
pub(super) enum Form {
    Number(usize, Labels),
    Truth(usize),
    /// Each possible member, with whether it is one.
    Set(Box<[(i64, usize)]>, Labels),
    /// A value that is there unless the term is 0.
    Optional(usize, Box<Form>),
    Array(Box<Array>),
    /// The fields of a record, or with empty names those of a tuple.
    Fields(Box<[(String, Form)]>),
}

#[derive(Clone, Debug)]
pub(super) struct Array {
    pub ranges: Vec<(i64, i64)>,
    pub entries: Vec<Form>,
}

/// The variables and arrays that a file marks for output.
#[derive(Debug, Default)]
pub struct Outputs {
    pub(super) named: Vec<(String, Form)>,
    /// Each is a variable or a number.
    pub(super) terms: Vec<Expr>,
}

impl Array {
    pub fn new(ranges: Vec<(i64, i64)>, entries: Vec<Form>) -> Result<Self, String> {
        let size = ranges.iter().try_fold(1, |size: i128, &(low, high)| {
            size.checked_mul((i128::from(high) - i128::from(low) + 1).max(0))
        });
        if ranges.is_empty() || size != Some(entries.len() as i128) {
            return Err(format!("the index sets of `output_array` do not fit its {} entries", entries.len()));
        }
        Ok(Self { ranges, entries })
    }

    /// The indices of an entry, such as `2,3`.
    fn indices(&self, mut entry: usize) -> String {
        let mut indices = Vec::new();
        for &(low, high) in self.ranges.iter().rev() {
            let size = (high - low + 1) as usize;
            indices.push(low + (entry % size) as i64);
            entry /= size;
        }
        indices.iter().rev().join(",")
    }
}

fn label(value: i64, labels: &Labels) -> Option<&str> {
    labels.as_ref()?.get(usize::try_from(value).ok()?.checked_sub(1)?).map(String::as_str)
}

/// The members that a set has.
fn present(members: &[(i64, usize)], value_of: &impl Fn(usize) -> i64) -> impl Iterator<Item = i64> {
    members.iter().filter(|member| value_of(member.1) != 0).map(|member| member.0)
}

fn write_number(value: i64, labels: &Labels, text: &mut String) {
    match label(value, labels) {
        Some(word) if word.chars().all(|letter| letter.is_alphanumeric() || letter == '_') => {
            text.push_str(word)
        }
        Some(words) => _ = write!(text, "'{}'", words.escape_debug()),
        None => text.push_str(itoa::Buffer::new().format(value)),
    }
}

impl Form {
    /// Visits the terms with the names that the model's author knows them by, such as `cell[2,3]`.
    pub fn visit_terms(&self, name: LazyName, visit: &mut dyn FnMut(usize, LazyName, &Labels)) {
        match self {
            Self::Number(term, labels) => visit(*term, name, labels),
            Self::Truth(term) => visit(*term, name, &None),
            Self::Set(members, _) => {
                for (member, term) in members {
                    visit(*term, &|| format!("{member} in {}", name()), &None);
                }
            }
            Self::Optional(occurs, form) => {
                form.visit_terms(name, visit);
                visit(*occurs, &|| format!("occurs({})", name()), &None);
            }
            Self::Array(array) => {
                for (position, entry) in array.entries.iter().enumerate() {
                    entry.visit_terms(&|| format!("{}[{}]", name(), array.indices(position)), visit);
                }
            }
            Self::Fields(fields) => {
                for ((field, form), number) in fields.iter().zip(1..) {
                    let field = if field.is_empty() { &format!("{number}") } else { field };
                    form.visit_terms(&|| format!("{}.{field}", name()), visit);
                }
            }
        }
    }

    /// Writes the value in MiniZinc's notation, with `space` after each comma of a list.
    fn write(&self, value_of: &impl Fn(usize) -> i64, space: &str, text: &mut String) {
        let separate = |position: usize, text: &mut String| {
            if position > 0 {
                text.extend([",", space]);
            }
        };
        match self {
            Self::Number(term, labels) => write_number(value_of(*term), labels, text),
            Self::Truth(term) => text.push_str(if value_of(*term) != 0 { "true" } else { "false" }),
            Self::Set(members, labels) => {
                text.push('{');
                for (position, member) in present(members, value_of).enumerate() {
                    text.push_str(if position > 0 { "," } else { "" });
                    write_number(member, labels, text);
                }
                text.push('}');
            }
            Self::Optional(occurs, _) if value_of(*occurs) == 0 => text.push_str("<>"),
            Self::Optional(_, form) => form.write(value_of, space, text),
            Self::Array(array) => {
                let _ = write!(text, "array{}d(", array.ranges.len());
                for (low, high) in &array.ranges {
                    let _ = write!(text, "{low}..{high},{space}");
                }
                text.push('[');
                for (position, entry) in array.entries.iter().enumerate() {
                    separate(position, text);
                    entry.write(value_of, space, text);
                }
                text.push_str("])");
            }
            Self::Fields(fields) => {
                text.push('(');
                for (position, (field, form)) in fields.iter().enumerate() {
                    separate(position, text);
                    if !field.is_empty() {
                        text.extend([field, ":", space]);
                    }
                    form.write(value_of, space, text);
                }
                text.push(')');
            }
        }
    }

    fn to_json(&self, value_of: &impl Fn(usize) -> i64) -> Json {
        let number = |value: i64, labels| label(value, labels).map_or(value.into(), Json::from);
        match self {
            Self::Number(term, labels) => number(value_of(*term), labels),
            Self::Truth(term) => (value_of(*term) != 0).into(),
            Self::Set(members, labels) => {
                present(members, value_of).map(|member| number(member, labels)).collect()
            }
            Self::Optional(occurs, _) if value_of(*occurs) == 0 => Json::Null,
            Self::Optional(_, form) => form.to_json(value_of),
            Self::Array(array) if array.entries.is_empty() => Json::Array(Vec::new()),
            Self::Array(array) => {
                let mut values: Vec<Json> =
                    array.entries.iter().map(|entry| entry.to_json(value_of)).collect();
                for &(low, high) in array.ranges[1..].iter().rev() {
                    values = values.chunks((high - low + 1) as usize).map(Into::into).collect();
                }
                values.into()
            }
            Self::Fields(fields) if fields.iter().all(|field| field.0.is_empty()) => {
                fields.iter().map(|field| field.1.to_json(value_of)).collect()
            }
            Self::Fields(fields) => {
                fields.iter().map(|(name, form)| (name, form.to_json(value_of))).collect()
            }
        }
    }
}

impl Outputs {
    /// `arguments` are those of the `output_var` or `output_array` annotation.
    pub(super) fn add(
        &mut self,
        name: &[u8],
        is_boolean: bool,
        value: &Value,
        arguments: &[Value],
    ) -> Result<(), String> {
        let mut form_of = |term: &Expr| {
            let term = self.add_term(term.clone());
            if is_boolean { Form::Truth(term) } else { Form::Number(term, None) }
        };
        let range = |set: &Value| match *set {
            Value::Range(low, high) => Ok((low, high)),
            _ => set.set().map(|set| set.bounds().unwrap_or((1, 0))),
        };
        let form = match arguments.first() {
            None => form_of(&value.term()?),
            Some(index_sets) => {
                let ranges = index_sets.items().iter().map(range).collect::<Result<_, _>>()?;
                Form::Array(Array::new(ranges, value.terms()?.iter().map(form_of).collect())?.into())
            }
        };
        self.named.push((String::from_utf8_lossy(name).into_owned(), form));
        Ok(())
    }

    pub(super) fn add_term(&mut self, term: Expr) -> usize {
        self.terms.push(term);
        self.terms.len() - 1
    }

    /// For each of a file's variables that is a root, the name and the labels of an output that it equals, if any does.
    pub(super) fn names(
        &self,
        variables: usize,
        aliases: &mut Aliases,
    ) -> Vec<Option<Box<(String, Labels)>>> {
        let mut names = vec![None; variables];
        for (name, form) in &self.named {
            form.visit_terms(&|| name.clone(), &mut |term, name, labels| {
                if let Some(root) = self.terms[term].as_view().map(|view| aliases.root(view))
                    && root.offset == 0
                {
                    names[root.index()].get_or_insert_with(|| (name(), labels.clone()).into());
                }
            });
        }
        names
    }

    fn values_in(&self, solution: &Solution) -> impl Fn(usize) -> i64 {
        |position| {
            let term = &self.terms[position];
            term.as_view().map(|view| solution.value(view)).or(term.as_constant()).unwrap_or(0)
        }
    }

    /// A `name = value;` line for each output, as MiniZinc reads them back.
    pub fn to_text(&self, solution: &Solution) -> String {
        let mut text = String::new();
        for (name, form) in &self.named {
            text.extend([name, " = "]);
            form.write(&self.values_in(solution), " ", &mut text);
            text.push_str(";\n");
        }
        text
    }

    /// All the values, separated by spaces.
    pub fn to_line(&self, solution: &Solution) -> String {
        let mut line = String::new();
        for (_, form) in &self.named {
            let entries = if let Form::Array(array) = form { &array.entries } else { slice::from_ref(form) };
            for entry in entries {
                entry.write(&self.values_in(solution), "", &mut line);
                line.push(' ');
            }
        }
        line.pop();
        line
    }

    /// A JSON object with a key for each output. An array of several dimensions is a list of lists.
    pub fn to_json(&self, solution: &Solution) -> impl serde::Serialize + use<> {
        let entry = |(name, form): &(String, Form)| (name.clone(), form.to_json(&self.values_in(solution)));
        self.named.iter().map(entry).collect::<serde_json::Map<_, _>>()
    }
}
