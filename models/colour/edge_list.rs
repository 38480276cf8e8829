//! A plain list of edges between named vertices, as people type it and as spreadsheets save it.

use std::collections::HashMap;

use ferz::ReadError;

use super::super::reading::{fields, is_number, quoted};
use super::dimacs::{MAX_VERTICES, Reading};
use super::graph::Graph;

/// What may part two names. A file's is the first of these that any of its lines has, so names may contain the later.
const SEPARATORS: [&str; 13] = ["\t", ";", ",", "<->", "->", "--", "→", "—", " – ", " - ", " ", "–", "-"];
/// The first two fields of a heading, with their digits and spaces left out.
const HEADINGS: [[&str; 2]; 5] =
    [["source", "target"], ["from", "to"], ["vertex", "vertex"], ["node", "node"], ["source", "destination"]];

fn is_heading(names: &[String]) -> bool {
    let plain = |name: &String| {
        String::from_iter(name.chars().filter(|letter| letter.is_alphabetic())).to_lowercase()
    };
    HEADINGS.iter().any(|heading| names.iter().take(2).map(plain).eq(*heading))
}

/// A line without its comment, and what stands before a colon, which the rest are all neighbours of.
fn parts(line: &str) -> (Option<&str>, &str) {
    let starts_comment =
        |&(at, _): &(usize, &str)| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let text =
        line[..line.match_indices('#').find(starts_comment).map_or(line.len(), |comment| comment.0)].trim();
    match text.split_once(':').filter(|_| !text.starts_with('"')) {
        Some((hub, rest)) => (Some(hub.trim()), rest.trim()),
        None => (None, text),
    }
}

fn names(text: &str, separator: &str) -> Vec<String> {
    let names = match separator {
        "\t" | ";" | "," | " " => fields(text, char::from(separator.as_bytes()[0])),
        _ => text.split(separator).map(String::from).collect(),
    };
    let plain =
        |name: String| Vec::from_iter(name.trim().trim_matches(['"', '“', '”']).split_whitespace()).join(" ");
    names.into_iter().map(plain).filter(|name| !name.is_empty()).collect()
}

/// Reads the lines of a file, the first of which is line 1.
pub(super) fn read(lines: &[String]) -> Result<Reading, ReadError> {
    let lines = Vec::from_iter(
        lines.iter().map(|line| line.replace(['\u{a0}', '\u{202f}'], " ").replace('\u{200b}', "")),
    );
    let separates = |separator: &&str| {
        lines.iter().any(|line| parts(line).1.trim_end_matches([',', ';']).contains(separator))
    };
    let separator = SEPARATORS.into_iter().find(separates).unwrap_or(",");
    let rows = lines
        .iter()
        .map(|line| parts(line))
        .zip(1..)
        .map(|((hub, text), line)| (line, hub, names(text.trim_end_matches([',', ';']), separator)));
    let mut rows = Vec::from_iter(rows.filter(|row| row.1.is_some() || !row.2.is_empty()));
    let has_heading = rows.first().is_some_and(|row| is_heading(&row.2));
    let width = if has_heading { rows.remove(0).2.len() } else { 2 };
    if let [(line, None, first), rest @ ..] = &rows[..]
        && let [vertices, edges] = &first[..]
        && is_number(vertices)
        && edges.parse() == Ok(rest.len())
        && !has_heading
        && !rest.is_empty()
    {
        let reason = format!(
            "this could be an edge, or the numbers of vertices and of edges; delete it, or put a line \"from{separator}to\" above it"
        );
        return Err(ReadError::new(*line, reason));
    }

    let (mut vertices, mut order, mut edges, mut first_loop) = (HashMap::new(), Vec::new(), Vec::new(), None);
    let mut alone = Vec::new();
    for (line, hub, mut names) in rows {
        if let Some(odd) = lines[line - 1].chars().find(|&letter| letter.is_control() && letter != '\t') {
            return Err(ReadError::new(line, format!("unexpected {}", quoted(&odd.to_string()))));
        }
        alone.extend(
            names.first().filter(|_| hub.is_none() && names.len() == 1).map(|name| (line, name.clone())),
        );
        if hub.is_none() && names.len() > width {
            let found = quoted(lines[line - 1].trim());
            let reason = format!(
                "expected two names with {} between them, or a DIMACS line \"p edge VERTICES EDGES\" before this; found {found}",
                quoted(separator)
            );
            return Err(ReadError::new(line, reason));
        }
        names.truncate(if hub.is_none() { 2 } else { usize::MAX });
        let mut vertex =
            |name: String| *vertices.entry(name.clone()).or_insert_with(|| (order.len(), order.push(name)).0);
        let ends = Vec::from_iter(
            hub.filter(|hub| !hub.is_empty()).map(String::from).into_iter().chain(names).map(&mut vertex),
        );
        if order.len() > MAX_VERTICES {
            return Err(ReadError::new(
                line,
                format!("there are more vertices than the limit of {MAX_VERTICES}"),
            ));
        }
        for &end in ends.iter().skip(1) {
            first_loop = first_loop.or((end == ends[0]).then_some((line, end)));
            edges.push((ends[0], end));
        }
    }
    for (line, name) in alone {
        let mut halves = SEPARATORS.iter().filter_map(|other| name.split_once(other));
        if halves.any(|(one, other)| vertices.contains_key(one.trim()) && vertices.contains_key(other.trim()))
        {
            let reason = format!(
                "{} looks like an edge, but the other lines have {} between their names",
                quoted(&name),
                quoted(separator)
            );
            return Err(ReadError::new(line, reason));
        }
    }
    if edges.is_empty() {
        let reason =
            "the file ends without a line \"p edge VERTICES EDGES\", and lists no edge between two names";
        return Err(ReadError::new(lines.len().max(1), reason));
    }
    Ok((Graph::named(order, edges), first_loop))
}
