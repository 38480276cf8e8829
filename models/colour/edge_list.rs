//! A plain list of edges between named vertices, as people type it and as spreadsheets and programs save it.

use std::collections::{HashMap, HashSet};

use ferz::ReadError;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::super::reading::{is_number, quoted};
use super::super::tokens::{fields_between, unquoted};
use super::graph::{Graph, MAX_VERTICES, Reading};
use super::names::{Row, SEPARATORS, check_names};

/// The first two fields of a heading, with their digits and spaces left out.
const HEADINGS: [[&str; 2]; 6] = [
    ["source", "target"],
    ["from", "to"],
    ["vertex", "vertex"],
    ["node", "node"],
    ["source", "destination"],
    ["src", "dst"],
];

/// A line without its comment, in one form of Unicode and with ordinary spaces.
fn without_comment(line: &str) -> String {
    // Besides comments, these are the fence of a Markdown block and a spreadsheet's note of its separator.
    if ["%", "```", "sep="].iter().any(|start| line.starts_with(start)) {
        return String::new();
    }
    let line = String::from_iter(line.nfc()).replace(['\u{a0}', '\u{202f}'], " ").replace('\u{200b}', "");
    let starts_comment = |&at: &usize| {
        let (before, rest) = line.split_at(at);
        let is_apart = before.chars().next_back().is_none_or(char::is_whitespace);
        is_apart && (rest.starts_with('#') || rest.starts_with("//"))
    };
    let end = line.match_indices(['#', '/']).map(|(at, _)| at).find(starts_comment);
    line[..end.unwrap_or(line.len())].into()
}

/// What is inside the brackets of a pasted tuple or list, such as `[('A', 'B'),`.
fn without_brackets(text: &str) -> &str {
    let text = text.trim().trim_end_matches([',', ';']);
    let inside = text.trim_start_matches(['(', '[', '{', ' ']).trim_end_matches([')', ']', '}', ' ']);
    let is_enclosed = text.starts_with(['(', '[', '{']) && text.ends_with([')', ']', '}']);
    if is_enclosed && !inside.contains(['(', '[', '{', ')', ']', '}']) || matches!(text, "[" | "]") {
        inside
    } else {
        text
    }
}

/// What stands before a colon outside quotes, which the rest are all neighbours of; and the rest.
fn split_hub(line: &str) -> (Option<&str>, &str) {
    let mut is_quoted = false;
    let colon = line.find(|c| {
        is_quoted ^= c == '"';
        c == ':' && !is_quoted
    });
    match colon {
        Some(at) => (Some(line[..at].trim()), without_brackets(&line[at + 1..])),
        None => (None, without_brackets(line)),
    }
}

fn fields(text: &str, separator: &str) -> Vec<String> {
    let name = |field: &str| unquoted(field).split_whitespace().join(" ");
    match separator.parse() {
        Ok(delimiter @ ('\t' | ';' | ',' | ' ')) => {
            fields_between(text, delimiter).iter().map(|field| name(field)).collect()
        }
        _ => text.split(separator).map(name).collect(),
    }
}

/// Takes away a heading with any titles above it, and the further columns that it names.
fn drop_heading(rows: &mut Vec<Row>, separator: &str) {
    let Some(at) = rows.iter().position(|row| row.names().count() > 1) else { return };
    let heading = rows[at].clone();
    let titles = Vec::from_iter(heading.names());
    let below = || rows[at..].iter().filter(|row| row.fields != heading.fields).flat_map(Row::names);
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let is_known = HEADINGS.iter().any(|known| titles[..2].iter().copied().map(letters).eq(*known));
    let is_above_numbers = titles.len() == 2
        && !titles.iter().copied().any(is_number)
        && below().count() > 1
        && below().all(is_number);
    // `node1,node2` is an edge like any other if those vertices have more.
    let is_edge = heading.has_hub || below().any(|name| titles[..2].contains(&name));
    if is_edge || !(is_known || is_above_numbers) {
        return;
    }
    rows.drain(..at);
    rows.retain(|row| row.fields != heading.fields);
    let ends =
        heading.fields.iter().positions(|field| !field.is_empty()).nth(1).map_or(2, |second| second + 1);
    for row in rows.iter_mut().filter(|row| !row.has_hub && row.names().count() <= titles.len()) {
        // An empty field keeps its place, unless several separators only line the columns up.
        if separator == " " || row.fields.len() > heading.fields.len() {
            row.fields = row.names().take(2).map(String::from).collect();
        }
        row.fields.truncate(ends);
    }
}

/// Refuses a first line that could be the size of the graph.
fn check_first(rows: &[Row], separator: &str) -> Result<(), ReadError> {
    let [first, rest @ ..] = rows else { return Ok(()) };
    let counts: Option<Vec<usize>> = first.names().map(|name| name.parse().ok()).collect();
    let others = HashSet::<&str>::from_iter(rest.iter().flat_map(Row::names));
    let is_apart = first.names().all(|name| !others.contains(name));
    let reason = match counts.as_deref() {
        _ if first.has_hub || rest.is_empty() => return Ok(()),
        Some(&[_, edges]) if edges == rest.len() => "an edge, or the numbers of vertices and of edges",
        Some(&[count]) if is_apart && [others.len(), rest.len()].contains(&count) => {
            "a vertex, or the size of the graph"
        }
        None if is_apart && rest.len() > 2 => {
            log::warn!(
                "line {} is part of the graph, but no other line has its names; put # before a title",
                first.line
            );
            return Ok(());
        }
        _ => return Ok(()),
    };
    let advice = format!("delete it, or put a line \"from{separator}to\" above it");
    Err(ReadError::new(first.line, format!("this could be {reason}; {advice}")))
}

/// Reads the lines of a file, the first of which is line 1.
pub(super) fn read(lines: &[String]) -> Result<Reading, ReadError> {
    let lines = Vec::from_iter(lines.iter().map(|line| without_comment(line)));
    let separates = |separator: &&str| lines.iter().any(|line| split_hub(line).1.contains(separator));
    let separator = SEPARATORS.into_iter().find(separates).unwrap_or(",");
    let mut rows = Vec::new();
    for (text, line) in lines.iter().zip(1..) {
        let (hub, rest) = split_hub(text);
        let hub = hub.map_or(Vec::new(), |hub| fields(hub, separator));
        if hub.len() > 1 || split_hub(rest).0.is_some() {
            let reason = "expected one name before a colon, and its neighbours after it; quote a name that has a colon or a separator";
            return Err(ReadError::new(line, reason));
        }
        let has_hub = !hub.is_empty();
        rows.push(Row { line, text, has_hub, fields: [hub, fields(rest, separator)].concat() });
    }
    rows.retain(|row| row.names().count() > 0);
    let unheaded = rows.len();
    drop_heading(&mut rows, separator);
    if rows.len() == unheaded {
        check_first(&rows, separator)?;
    }

    let mut vertices = HashMap::new();
    let mut names = Vec::new();
    let mut edges = Vec::new();
    let mut first_loop = None;
    for row in &rows {
        if !row.has_hub && row.names().count() > 2 {
            let expected = format!("two names with {} between them", quoted(separator));
            let found = quoted(row.text.trim());
            let reason = format!(
                "expected {expected}, or a DIMACS line \"p edge VERTICES EDGES\" before this; found {found}"
            );
            return Err(ReadError::new(row.line, reason));
        }
        let mut hub = None;
        for name in row.names() {
            let vertex = *vertices.entry(name).or_insert(names.len());
            if vertex == names.len() {
                names.push(name.to_owned());
            }
            match hub {
                None => hub = Some(vertex),
                Some(hub) => {
                    edges.push((hub, vertex));
                    first_loop = first_loop.or((hub == vertex).then_some((row.line, hub)));
                }
            }
        }
        if names.len() > MAX_VERTICES {
            let reason = format!("there are more vertices than the limit of {MAX_VERTICES}");
            return Err(ReadError::new(row.line, reason));
        }
    }
    check_names(&rows, separator)?;
    if edges.is_empty() {
        let reason =
            "the file ends without a line \"p edge VERTICES EDGES\", and lists no edge between two names";
        return Err(ReadError::new(lines.len().max(1), reason));
    }
    Ok((Graph::named(names, edges), first_loop))
}
