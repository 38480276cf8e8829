//! Undirected graphs, and the DIMACS format.

use std::io::Read;

use super::super::reading::{FileError, each_line, is_number, number, quoted, words};

/// The most vertices that a file may have.
pub const MAX_VERTICES: usize = 1_000_000;
/// The most edges that a file may list.
pub const MAX_EDGES: usize = 10_000_000;
/// Room for every edge and weight, with a blank line after each.
const MAX_LINES: usize = 25_000_000;
/// So long a text with no `p` line is no graph.
const MAX_PREAMBLE_LINES: usize = 100_000;

/// An undirected graph. Its vertices count from 0 here, and from 1 in files and messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    vertices: usize,
    edges: Vec<(usize, usize)>,
}

impl Graph {
    /// A graph with these edges, which may repeat in either direction.
    ///
    /// # Panics
    ///
    /// If an edge has an end that is not below `vertices`.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut edges: Vec<_> = edges.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
        assert!(edges.iter().all(|edge| edge.1 < vertices), "an edge ends outside the {vertices} vertices");
        edges.sort_unstable();
        edges.dedup();
        Self { vertices, edges }
    }

    /// Reads a DIMACS file: `p edge VERTICES EDGES`, and then `e A B` for each edge.
    pub fn read(input: impl Read) -> Result<Self, FileError> {
        let mut reader = Reader::default();
        let last = each_line(input, MAX_LINES, |line, text| reader.take(line, text))?;
        reader.finish(last)
    }

    /// The number of vertices.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// Each edge once, with its lower end first, in ascending order.
    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }
}

const HEADER: &str = "\"p edge VERTICES EDGES\"";

#[derive(Clone, Copy)]
struct Header {
    line: usize,
    vertices: usize,
    edges: usize,
}

#[derive(Default)]
struct Reader {
    header: Option<Header>,
    edges: Vec<(usize, usize)>,
}

impl Reader {
    fn take(&mut self, line: usize, text: &str) -> Result<(), String> {
        if self.header.is_none() && line > MAX_PREAMBLE_LINES {
            return Err(format!("expected {HEADER} within the limit of {MAX_PREAMBLE_LINES} lines"));
        }
        let mut words = words(text).peekable();
        let Some(kind) = words.next() else { return Ok(()) };
        match (kind, self.header) {
            ("p" | "P", None) => {
                let is_graph = |format: &str| {
                    ["edge", "edges", "col", "clq"].iter().any(|known| format.eq_ignore_ascii_case(known))
                };
                if let Some(format) = words.next_if(|word| !is_number(word)).filter(|word| !is_graph(word)) {
                    return Err(format!("expected {HEADER}, found the format {}", quoted(format)));
                }
                let vertices = number(words.next(), "a number of vertices", 0..=MAX_VERTICES)?;
                let edges = number(words.next(), "a number of edges", 0..=MAX_EDGES)?;
                self.header = Some(Header { line, vertices, edges });
            }
            ("p" | "P", Some(first)) => {
                return Err(format!(
                    "a second \"p\" line, after line {}; a file holds one graph",
                    first.line
                ));
            }
            ("e" | "E", None) => return Err(format!("an edge comes before the line {HEADER}")),
            ("e" | "E", Some(header)) => {
                let mut end = || number(words.next(), "a vertex", 1..=header.vertices).map(|end| end - 1);
                let edge = (end()?, end()?);
                words.next_if(|weight| weight.parse::<f64>().is_ok());
                if let Some(extra) = words.next().filter(|&word| word != "c" && !is_remark(word)) {
                    return Err(format!(
                        "expected the end of the line after an edge, found {}",
                        quoted(extra)
                    ));
                }
                if self.edges.len() == MAX_EDGES {
                    return Err(format!("there are more edges than the limit of {MAX_EDGES}"));
                }
                self.edges.push(edge);
            }
            // A title, and the format's weights and geometry, have no bearing on colours.
            (_, None) | ("n" | "N" | "d" | "D" | "v" | "V" | "x" | "X", _) => {}
            _ if kind.starts_with(['c', 'C']) || is_remark(kind) => {}
            _ => {
                return Err(format!("expected an edge \"e A B\" or a comment \"c\", found {}", quoted(kind)));
            }
        }
        Ok(())
    }

    fn finish(self, last_line: usize) -> Result<Graph, FileError> {
        let Some(Header { line, vertices, edges: declared }) = self.header else {
            return Err(FileError::new(last_line, format!("the file ends without a line {HEADER}")));
        };
        let listed = self.edges.len();
        if listed < declared {
            let reason = format!(
                "the file ends after {listed} of the {declared} edges that line {line} declares; is it cut short?"
            );
            return Err(FileError::new(last_line, reason));
        }
        // Some headers count the lines, and others count an edge once however often it is listed.
        let graph = Graph::new(vertices, self.edges);
        if graph.edges.len() > declared {
            let reason = format!("{declared} edges are declared, but {} follow", graph.edges.len());
            return Err(FileError::new(line, reason));
        }
        Ok(graph)
    }
}

fn is_remark(word: &str) -> bool {
    word.starts_with('%') || word.starts_with("//")
}
