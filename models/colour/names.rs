//! Finds the names in a list of edges that are really something else.
//!
//! Any text can be a name, so a line in another notation would silently add vertices and lose its edge.

use std::collections::{HashMap, HashSet};

use ferz::ReadError;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::super::reading::{is_number, quoted};

/// What may part two names. A file's is the first of these that any of its lines has, so names may contain the later.
pub(super) const SEPARATORS: [&str; 18] = [
    "\t", ";", ",", "<-->", "-->", "<->", "->", "<--", "---", "--", "↔", "→", "—", " – ", " - ", " ", "–",
    "-",
];

/// A line that has names.
#[derive(Clone)]
pub(super) struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
    /// Whether the first name has a colon after it, and so any number of neighbours.
    pub has_hub: bool,
    pub fields: Vec<String>,
}

impl Row<'_> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(String::as_str).filter(|name| !name.is_empty())
    }
}

/// The first separator that a name has, and the names that it would part. More than two words are only a name.
fn parts(name: &str) -> Option<(&'static str, Vec<&str>)> {
    let separator = SEPARATORS.into_iter().find(|separator| name.contains(separator))?;
    let parts = Vec::from_iter(name.split(separator).map(str::trim).filter(|part| !part.is_empty()));
    (parts.len() == 2 || parts.len() > 2 && ![" ", "-"].contains(&separator)).then_some((separator, parts))
}

/// The name without a list's bullet or number, a full stop, or the `.0` that spreadsheets add. A word also loses its
/// letter case, which a short code such as `aB` may depend on.
fn gist(name: &str) -> String {
    let is_bullet =
        |word: &str| ["-", "*", "•"].contains(&word) || word.strip_suffix(['.', ')']).is_some_and(is_number);
    let name = name.split_once(' ').filter(|(word, _)| is_bullet(word)).map_or(name, |(_, rest)| rest);
    let name = name.strip_suffix(".0").or(name.strip_suffix('.')).unwrap_or(name);
    if name.matches(char::is_alphabetic).count() > 2 {
        String::from_iter(name.nfkc()).to_lowercase()
    } else {
        name.into()
    }
}

fn is_unbalanced(name: &str) -> bool {
    [('(', ')'), ('[', ']'), ('{', '}')]
        .iter()
        .any(|&(open, close)| name.matches(open).count() != name.matches(close).count())
}

/// Whether every line is like `A B, 3`, with the same names on both sides of the inner separator.
fn are_weighted_edges(rows: &[Row]) -> bool {
    let ends = rows.iter().map(|row| match Vec::from_iter(row.names())[..] {
        [edge, weight] if weight.parse::<f64>().is_ok() => Some(parts(edge)?.1),
        _ => None,
    });
    let ends: Vec<_> = ends.collect::<Option<_>>().unwrap_or_default();
    let starts = HashSet::<&str>::from_iter(ends.iter().map(|ends| ends[0]));
    ends.iter().any(|ends| starts.contains(ends[1]))
}

pub(super) fn check_names(rows: &[Row], separator: &str) -> Result<(), ReadError> {
    if are_weighted_edges(rows) {
        let reason = "these lines look like edges with weights; leave the weights out";
        return Err(ReadError::new(rows[0].line, reason));
    }
    let mentions = rows.iter().flat_map(Row::names).counts();
    let edges = || rows.iter().filter(|row| row.has_hub || row.names().count() > 1);
    let joined = HashSet::<&str>::from_iter(edges().flat_map(Row::names));
    // The first line may be a title, so it does not show what names are like.
    let usual: HashSet<_> =
        edges().skip(1).flat_map(Row::names).filter_map(parts).map(|split| split.0).collect();
    // For each word of the names that stand alone, the places that it has in them.
    let lone = mentions.keys().filter(|name| !joined.contains(*name)).filter_map(|name| parts(name));
    let lone_parts = lone.flat_map(|(_, parts)| parts.into_iter().zip(0usize..)).into_group_map();
    let is_edge = |name: &str| {
        let Some((inner, parts)) = parts(name) else { return false };
        let vertices = parts.iter().filter(|part| mentions.contains_key(*part)).count();
        if joined.contains(name) {
            let is_arrow = inner.contains(['>', '<', '↔', '→']) || inner.contains("--");
            return is_arrow && vertices > 0 || vertices == parts.len() && mentions[name] == 1;
        }
        let known =
            parts.iter().filter(|part| mentions.contains_key(*part) || lone_parts[*part].len() > 1).count();
        // `North Island` and `South Island` share a word too, but in one place.
        let is_link = |part: &&str| !lone_parts[*part].iter().all_equal();
        known > 1 || (vertices == 1 || parts.iter().any(is_link)) && !usual.contains(inner)
    };

    let mut spellings = HashMap::new();
    let mut seen = HashSet::new();
    for row in rows {
        if let Some(odd) = row.text.chars().find(|&c| c.is_control() && c != '\t') {
            return Err(ReadError::new(row.line, format!("unexpected {}", quoted(&odd.to_string()))));
        }
        if row.text.matches('"').count() % 2 == 1
            && format!("{separator}{}", row.text).contains(&format!("{separator}\""))
        {
            return Err(ReadError::new(row.line, "a quotation mark is not closed; a name cannot span lines"));
        }
        let in_quotes = HashSet::<&str>::from_iter(row.text.split('"').skip(1).step_by(2));
        for name in row.names().filter(|name| seen.insert(*name)) {
            let earlier = *spellings.entry(gist(name)).or_insert(name);
            let doubt = if is_unbalanced(name) || name.eq_ignore_ascii_case("*vertices") {
                "is part of a format that Ferz does not read; list an edge on each line".into()
            } else if earlier != name {
                format!("could be the vertex {}", quoted(earlier))
            } else if is_edge(name) {
                format!("looks like an edge, but another line has {} between its names", quoted(separator))
            } else {
                continue;
            };
            if !in_quotes.contains(name) {
                let reason = format!("{} {doubt}; if it is a name, put it in quotes", quoted(name));
                return Err(ReadError::new(row.line, reason));
            }
        }
    }
    Ok(())
}
