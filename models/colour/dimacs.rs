//! The DIMACS formats of a graph: text, and the binary one of `.col.b` files.

use std::io::{self, BufRead, BufReader, Read};

use ferz::ReadError;

use super::super::reading::{each_line, is_number, number, quoted, words};
use super::edge_list;
use super::graph::{Graph, MAX_VERTICES, Reading};

/// The most edges that a file may list.
pub const MAX_EDGES: usize = 10_000_000;
/// Room for every edge and weight, with a blank line after each.
const MAX_LINES: usize = 25_000_000;
/// What comes before any `p` line is kept, since without one it is a list of edges.
const MAX_PREAMBLE_LINES: usize = 100_000;
const MAX_PREAMBLE_BYTES: usize = 1 << 24;
/// A binary file has a bit for every two vertices, so this many make 156 MB.
const MAX_BINARY_VERTICES: usize = 50_000;
const MAX_BINARY_PREAMBLE: u64 = 1 << 20;

impl Graph {
    /// Reads a DIMACS file: `p edge VERTICES EDGES`, and then `e A B` for each edge; or the binary form of one.
    /// A file with no `p` line is a list of edges, with two names on each line.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        read(input).map(|file| file.0)
    }
}

pub(super) fn read(input: impl Read) -> Result<Reading, ReadError> {
    let (mut input, mut head, mut reader) = (BufReader::new(input), Vec::new(), Reader::default());
    let is_binary = read_binary_head(&mut input, &mut head)
        .map_err(|error| ReadError::new(1, format!("cannot read: {error}")))?;
    let text = head.as_slice().chain(input.by_ref().take(if is_binary { 0 } else { u64::MAX }));
    let last = each_line(text, MAX_LINES, |line, text| reader.take(line, text))?;
    if is_binary {
        reader.take_matrix(input).map_err(|reason| ReadError::new(last, reason))?;
    }
    let is_comment = |line: &String| words(line).next().is_none_or(|first| first == "c");
    if reader.header.is_none() && !is_binary && !reader.preamble.iter().all(is_comment) {
        return edge_list::read(&reader.preamble);
    }
    let first_loop = reader.first_loop;
    Ok((reader.finish(last)?, first_loop))
}

/// Reads into `head` as far as it takes to tell whether a file is binary. Such a file has the length of its preamble
/// on the first line, and after the preamble the byte of its first vertex, which no text has there.
fn read_binary_head(input: &mut impl BufRead, head: &mut Vec<u8>) -> io::Result<bool> {
    input.take(16).read_until(b'\n', head)?;
    let length = str::from_utf8(head).ok().and_then(|line| line.trim().parse().ok());
    let Some(length) = length.filter(|&length| length <= MAX_BINARY_PREAMBLE) else { return Ok(false) };
    input.take(length).read_to_end(head)?;
    Ok(matches!(input.fill_buf()?, [0 | 0x80, ..]))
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
    preamble: Vec<String>,
    preamble_bytes: usize,
    header: Option<Header>,
    edges: Vec<(usize, usize)>,
    first_loop: Option<(usize, usize)>,
}

impl Reader {
    fn take(&mut self, line: usize, text: &str) -> Result<(), String> {
        if self.header.is_none() {
            self.preamble.push(text.into());
            self.preamble_bytes += text.len();
            if line > MAX_PREAMBLE_LINES || self.preamble_bytes > MAX_PREAMBLE_BYTES {
                return Err(format!(
                    "expected {HEADER} within the limit of {MAX_PREAMBLE_LINES} lines and {MAX_PREAMBLE_BYTES} bytes, which is also that of a list of named edges"
                ));
            }
            // A list of edges may have a vertex called p or e.
            let rest = Vec::from_iter(words(text).skip(1).take(3));
            if !rest.first().is_some_and(|word| is_graph(word))
                && rest.iter().filter(|word| is_number(word)).count() < 2
            {
                return Ok(());
            }
        }
        let mut words = words(text).peekable();
        let Some(kind) = words.next() else { return Ok(()) };
        match (kind, self.header) {
            ("p" | "P", None) => {
                if let Some(format) = words.next_if(|word| !is_number(word)).filter(|word| !is_graph(word)) {
                    return Err(format!("expected {HEADER}, found the format {}", quoted(format)));
                }
                let vertices = number(words.next(), "a number of vertices", 0..=MAX_VERTICES)?;
                let edges = number(words.next(), "a number of edges", 0..=MAX_EDGES)?;
                self.header = Some(Header { line, vertices, edges });
            }
            ("p" | "P", Some(Header { line, .. })) => {
                return Err(format!("a second \"p\" line, after line {line}; a file holds one graph"));
            }
            ("e" | "E", None) => return Err(format!("an edge comes before the line {HEADER}")),
            ("e" | "E", Some(header)) => {
                let mut end = || number(words.next(), "a vertex", 1..=header.vertices).map(|end| end - 1);
                let edge = (end()?, end()?);
                words.next_if(|weight| weight.parse::<f64>().is_ok());
                if let Some(extra) = words.next().filter(|&word| word != "c" && !is_remark(word)) {
                    let found = quoted(extra);
                    return Err(format!("expected the end of the line after an edge, found {found}"));
                }
                self.add_edge(line, edge)?;
            }
            // A title, the format's weights and geometry, and a stored answer have no bearing on colours.
            (_, None) => {}
            _ if kind.len() == 1 && "ndvxsbl".contains(&kind.to_ascii_lowercase()) => {}
            _ if kind.starts_with(['c', 'C']) || is_remark(kind) => {}
            _ => {
                return Err(format!("expected an edge \"e A B\" or a comment \"c\", found {}", quoted(kind)));
            }
        }
        Ok(())
    }

    fn add_edge(&mut self, line: usize, edge: (usize, usize)) -> Result<(), String> {
        if self.edges.len() == MAX_EDGES {
            return Err(format!("there are more edges than the limit of {MAX_EDGES}"));
        }
        if edge.0 == edge.1 {
            self.first_loop.get_or_insert((line, edge.0));
        }
        self.edges.push(edge);
        Ok(())
    }

    /// Reads the lower triangle of the adjacency matrix: for each vertex whole bytes, with the highest bit first.
    fn take_matrix(&mut self, mut input: impl Read) -> Result<(), String> {
        let Some(Header { line, vertices, .. }) = self.header else { return Ok(()) };
        if vertices > MAX_BINARY_VERTICES {
            return Err(format!("a binary file has more vertices than the limit of {MAX_BINARY_VERTICES}"));
        }
        let mut row = Vec::new();
        for vertex in 0..vertices {
            row.resize(vertex / 8 + 1, 0);
            input.read_exact(&mut row).map_err(|error| {
                format!(
                    "cannot read the binary row of vertex {} of {vertices}: {error}; is the file cut short?",
                    vertex + 1
                )
            })?;
            for (first, byte) in (0..).step_by(8).zip(&row).filter(|entry| *entry.1 != 0) {
                for other in (first..=vertex).take(8).filter(|other| byte << (other % 8) >= 0x80) {
                    self.add_edge(line, (other, vertex))?;
                }
            }
        }
        match input.read(&mut [0]) {
            Ok(0) => Ok(()),
            _ => Err(format!("the binary rows of the {vertices} vertices are followed by more")),
        }
    }

    fn finish(self, last_line: usize) -> Result<Graph, ReadError> {
        let Some(Header { line, vertices, edges: declared }) = self.header else {
            return Err(ReadError::new(last_line, format!("the file ends without a line {HEADER}")));
        };
        let listed = self.edges.len();
        if listed > 0 && 2 * listed == declared {
            log::warn!(
                "line {line} declares {declared} edges, twice as many as are listed; it is taken to count each twice"
            );
        } else if listed < declared {
            let reason = format!(
                "the file ends after {listed} of the {declared} edges that line {line} declares; is it cut short?"
            );
            return Err(ReadError::new(last_line, reason));
        }
        // Some headers count the lines, and others count an edge once however often it is listed.
        let graph = Graph::new(vertices, self.edges);
        if graph.edges().len() > declared {
            let reason = format!("{declared} edges are declared, but {} follow", graph.edges().len());
            return Err(ReadError::new(line, reason));
        }
        Ok(graph)
    }
}

fn is_remark(word: &str) -> bool {
    word.starts_with('%') || word.starts_with("//")
}

fn is_graph(format: &str) -> bool {
    ["edge", "edges", "col", "clq"].iter().any(|known| format.eq_ignore_ascii_case(known))
}
