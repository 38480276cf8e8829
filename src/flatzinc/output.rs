//! Prints solutions as the FlatZinc interface asks.

use std::fmt::Write;
use std::sync::Arc;

use super::aliases::Aliases;
use super::parser::Value;
use crate::model::{Expr, Solution};

/// A variable or an array that is marked for output.
#[derive(Debug)]
pub(super) struct Output {
    name: String,
    is_boolean: bool,
    /// An array's index ranges. A single variable has none.
    ranges: Vec<(i64, i64)>,
    pub terms: Arc<[Expr]>,
}

/// The variables and arrays that a file marks for output.
#[derive(Debug)]
pub struct Outputs(pub(super) Vec<Output>);

impl Output {
    /// `arguments` are those of the `output_var` or `output_array` annotation.
    pub fn new(name: &[u8], is_boolean: bool, value: &Value, arguments: &[Value]) -> Result<Self, String> {
        let name = String::from_utf8_lossy(name).into_owned();
        let Some(index_sets) = arguments.first() else {
            return Ok(Self { name, is_boolean, ranges: Vec::new(), terms: [value.term()?].into() });
        };
        let range = |set: &Value| {
            if let Value::Range(low, high) = *set {
                Ok((low, high))
            } else {
                set.set().map(|set| set.bounds().unwrap_or((1, 0)))
            }
        };
        let (ranges, terms) =
            (index_sets.items().iter().map(range).collect::<Result<Vec<_>, _>>()?, value.terms()?.clone());
        let size = ranges.iter().try_fold(1, |size: i128, &(low, high)| {
            size.checked_mul((i128::from(high) - i128::from(low) + 1).max(0))
        });
        if ranges.is_empty() || size != Some(terms.len() as i128) {
            return Err(format!("the index sets of `output_array` do not fit its {} entries", terms.len()));
        }
        Ok(Self { name, is_boolean, ranges, terms })
    }

    /// The name that the model's author knows an entry by, such as `cell[2,3]`.
    pub fn entry_name(&self, mut entry: usize) -> String {
        let index = |&(low, high): &(i64, i64)| {
            let size = (high - low + 1) as usize;
            let index = low + (entry % size) as i64;
            entry /= size;
            index.to_string()
        };
        let mut indices: Vec<String> = self.ranges.iter().rev().map(index).collect();
        indices.reverse();
        if indices.is_empty() { self.name.clone() } else { format!("{}[{}]", self.name, indices.join(",")) }
    }

    fn values(&self, solution: &Solution) -> impl Iterator<Item = i64> {
        let value = |term: &Expr| term.as_view().map(|view| solution.value(view)).or(term.as_constant());
        self.terms.iter().map(move |term| value(term).unwrap_or(0))
    }

    fn write_values(&self, solution: &Solution, between: &str, text: &mut String) {
        for (position, value) in self.values(solution).enumerate() {
            text.push_str(if position > 0 { between } else { "" });
            if self.is_boolean {
                text.push_str(if value != 0 { "true" } else { "false" });
            } else {
                text.push_str(itoa::Buffer::new().format(value));
            }
        }
    }
}

impl Outputs {
    /// For each of a file's variables that is a root, an output and an entry that it equals, if any does.
    pub(super) fn names(
        outputs: &[Output],
        variables: usize,
        aliases: &mut Aliases,
    ) -> Vec<Option<(u32, u32)>> {
        let mut names = vec![None; variables];
        for (number, output) in outputs.iter().enumerate() {
            for (entry, term) in output.terms.iter().enumerate() {
                if let Some(root) =
                    term.as_view().map(|view| aliases.root(view)).filter(|root| root.offset == 0)
                {
                    names[root.index()].get_or_insert((number as u32, entry as u32));
                }
            }
        }
        names
    }

    /// A `name = value;` line for each output, as MiniZinc reads them back.
    pub fn to_text(&self, solution: &Solution) -> String {
        let mut text = String::new();
        for output in &self.0 {
            text.extend([&output.name, " = "]);
            if !output.ranges.is_empty() {
                let _ = write!(text, "array{}d(", output.ranges.len());
                output.ranges.iter().for_each(|(low, high)| _ = write!(text, "{low}..{high}, "));
                text.push('[');
            }
            output.write_values(solution, ", ", &mut text);
            text.push_str(if output.ranges.is_empty() { ";\n" } else { "]);\n" });
        }
        text
    }

    /// All the values, separated by spaces.
    pub fn to_line(&self, solution: &Solution) -> String {
        let mut line = String::new();
        for output in self.0.iter().filter(|output| !output.terms.is_empty()) {
            output.write_values(solution, " ", &mut line);
            line.push(' ');
        }
        line.pop();
        line
    }

    /// A JSON object with a key for each output. An array of several dimensions is a list of lists.
    pub fn to_json(&self, solution: &Solution) -> impl serde::Serialize + use<> {
        let entry = |output: &Output| {
            let mut values: Vec<serde_json::Value> = output
                .values(solution)
                .map(|value| if output.is_boolean { (value != 0).into() } else { value.into() })
                .collect();
            for &(low, high) in output.ranges.iter().rev().filter(|_| !output.terms.is_empty()) {
                values = values.chunks((high - low + 1) as usize).map(Into::into).collect();
            }
            (output.name.clone(), values.pop().unwrap_or(serde_json::json!([])))
        };
        self.0.iter().map(entry).collect::<serde_json::Map<_, _>>()
    }
}
