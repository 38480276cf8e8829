//! Puzzles as one HTML page that prints as a book: numbered and graded, with the rules first and the answers last.

use std::fmt::Write;

use super::printed::Printed;
use crate::Grade;
use crate::picture::Escaped;

/// A page is as tall as fits on Letter paper, and as wide as fits on A4.
const STYLE: &str = "@page { margin: 14mm; }
body { margin: 0 auto; max-width: 180mm; font: 11pt Helvetica, Arial, sans-serif; color: #1b1b1b; }
section { height: 246mm; display: flex; flex-direction: column; }
section + section { break-before: page; }
h1, h2 { margin: 0 0 2mm; font-size: 18pt; }
p { margin: 0 0 4mm; }
footer { text-align: center; font-size: 9pt; }
div { flex: 1; min-height: 0; display: grid; gap: 8mm; margin-bottom: 3mm; }
figure { margin: 0; min-height: 0; min-width: 0; display: flex; flex-direction: column; }
figcaption { border-bottom: 0.2mm solid #999; margin-bottom: 2mm; }
figcaption span { color: #555; }
svg { flex: 0 1 auto; min-height: 0; width: 100%; height: auto; }
pre { font-size: 10pt; white-space: pre-wrap; }";

/// The columns and the rows of a page, for drawings up to so many pixels across.
const PUZZLES: [(f64, (usize, usize)); 3] = [(290.0, (2, 3)), (480.0, (2, 2)), (720.0, (1, 2))];
const ANSWERS: [(f64, (usize, usize)); 3] = [(480.0, (3, 4)), (720.0, (2, 3)), (1100.0, (2, 2))];

/// What heads a book.
#[derive(Clone)]
pub(super) struct Heading {
    pub title: String,
    pub rules: String,
}

/// What a book has of a puzzle besides the puzzle itself.
pub(super) struct Key {
    pub answer: Printed,
    pub grade: Option<Grade>,
}

fn figure(out: &mut String, number: usize, grade: Option<Grade>, item: &Printed) {
    let grade = grade.map_or(String::new(), |grade| format!(" <span>{}</span>", grade.difficulty));
    _ = writeln!(out, "<figure><figcaption><b>{number}</b>{grade}</figcaption>");
    _ = match item.svg() {
        Some(svg) => write!(out, "{}", svg.text),
        None => write!(
            out,
            "<pre>{}</pre>",
            Vec::from_iter(item.to_string().lines().map(|line| Escaped(line).to_string())).join("\n")
        ),
    };
    out.push_str("</figure>\n");
}

/// The content of each page of one part. Every item has its number and any grade.
fn pages(
    items: &[(usize, Option<Grade>, &Printed)],
    layouts: &[(f64, (usize, usize))],
    mut heading: String,
) -> Vec<String> {
    let across = |item: &Printed| item.svg().map_or(480.0, |svg| svg.size.0.max(svg.size.1));
    let largest = items.iter().map(|item| across(item.2)).fold(0.0, f64::max);
    let (columns, rows) = layouts.iter().find(|layout| largest <= layout.0).map_or((1, 1), |layout| layout.1);
    let page = |items: &[(usize, Option<Grade>, &Printed)]| {
        let mut page = std::mem::take(&mut heading);
        _ = writeln!(
            page,
            "<div style='grid-template: repeat({rows}, minmax(0, 1fr)) / repeat({columns}, minmax(0, 1fr))'>"
        );
        items.iter().for_each(|&(number, grade, item)| figure(&mut page, number, grade, item));
        page + "</div>"
    };
    items.chunks(columns * rows).map(page).collect()
}

pub(super) fn book(heading: Option<&Heading>, puzzles: &[Printed]) -> String {
    let (title, rules) = heading.map_or(("Puzzles", ""), |heading| (&heading.title, &heading.rules));
    let (title, rules) = (Escaped(title), Escaped(rules));
    let numbered = || puzzles.iter().zip(1..);
    let front = Vec::from_iter(
        numbered().map(|(puzzle, number)| (number, puzzle.key().and_then(|key| key.grade), puzzle)),
    );
    let back =
        Vec::from_iter(numbered().filter_map(|(puzzle, number)| Some((number, None, &puzzle.key()?.answer))));
    let mut out = format!(
        "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n<title>{title}</title>\n<style>\n{STYLE}\n</style>\n"
    );
    let front = pages(&front, &PUZZLES, format!("<h1>{title}</h1>\n<p>{rules}</p>\n"));
    for (page, number) in front.iter().chain(&pages(&back, &ANSWERS, "<h2>Answers</h2>\n".into())).zip(1..) {
        _ = writeln!(out, "<section>\n{page}\n<footer>{number}</footer>\n</section>");
    }
    out + "</html>\n"
}
