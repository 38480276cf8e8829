//! Graphs: a coloured one, or a model's constraint graph.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::OnceLock;

use super::edges;
use super::heat::{glow, percent};
use super::painter::Rectangle;
use super::springs::{close_up, lay_out};
use super::svg::{INK, Svg, document, tint, write_text};
use crate::error::{Error, ErrorKind, Printable};
use crate::model::{Expr, Model, Tally, Variables};

const MAX_NODES: usize = 1000;
const MAX_EDGES: usize = 50_000;
/// The height of a node, in pixels.
const HEIGHT: f64 = 30.0;

#[derive(Debug)]
pub(super) struct Node {
    pub name: String,
    /// A constraint's node has none.
    pub term: Option<Expr>,
    /// In a heat map, the share of the solutions that have the value that it shows.
    share: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Network {
    pub nodes: Vec<Node>,
    pub edges: Vec<(usize, usize)>,
    /// Those of a constraint graph, whose first nodes they are. Their values are written out, and not shown as colours.
    variables: Option<std::sync::Arc<Variables>>,
    /// Where each node lies, when an edge is about 1 long.
    places: OnceLock<Vec<(f64, f64)>>,
}

impl Network {
    pub fn coloured(
        nodes: impl IntoIterator<Item = (String, impl Into<Expr>)>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let nodes = nodes.into_iter().take(MAX_NODES + 1).map(|(name, term)| Node {
            name,
            term: Some(term.into()),
            share: None,
        });
        let edges = edges.into_iter().take(MAX_EDGES + 1).collect();
        Self { nodes: nodes.collect(), edges, variables: None, places: OnceLock::new() }
    }

    pub fn of(model: &Model) -> Self {
        let variables = &model.variables;
        let node = |index: usize| (variables.name(index), variables.handle(index));
        let mut network = Self::coloured((0..variables.len()).map(node), []);
        let mut edges = BTreeSet::new();
        for constraint in model.constraints.iter() {
            match constraint.scope()[..] {
                _ if network.nodes.len() > MAX_NODES || edges.len() > MAX_EDGES => break,
                [] | [_] => {}
                [a, b] => _ = edges.insert((a, b)),
                ref scope => {
                    edges.extend(scope.iter().map(|&variable| (variable, network.nodes.len())));
                    network.nodes.push(Node {
                        name: variables.describe(constraint),
                        term: None,
                        share: None,
                    });
                }
            }
        }
        Self { edges: edges.into_iter().collect(), variables: Some(variables.clone()), ..network }
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.nodes.len() > MAX_NODES || self.edges.len() > MAX_EDGES {
            let reason = format!("a graph is drawn with at most {MAX_NODES} nodes and {MAX_EDGES} edges");
            return Err(Error::new(ErrorKind::TooLarge, reason));
        }
        if let Some((a, b)) = self.edges.iter().find(|edge| edge.0.max(edge.1) >= self.nodes.len()) {
            let reason = format!("the picture's edge from {a} to {b} has no node at one end");
            return Err(Error::new(ErrorKind::Malformed, reason));
        }
        Ok(())
    }

    /// The graph of a heat map, and the likeliest value of each node that is one variable's.
    pub fn tallied(&self, tally: &Tally) -> Result<(Self, Vec<Option<i64>>), Error> {
        let mut nodes = Vec::new();
        let mut values = Vec::new();
        for Node { name, term, .. } in &self.nodes {
            term.iter().try_for_each(|term| tally.variables.bounds(term).map(drop))?;
            let likeliest = term.as_ref().and_then(Expr::as_view).and_then(|view| {
                let shares = tally.shares(view.index()).rev();
                shares
                    .max_by(|one, other| one.1.total_cmp(&other.1))
                    .map(|(value, share)| (value + view.offset, share))
            });
            values.push(likeliest.map(|likeliest| likeliest.0));
            nodes.push(Node {
                name: name.clone(),
                term: term.clone(),
                share: likeliest.map(|likeliest| likeliest.1),
            });
        }
        let Self { edges, variables, places, .. } = self;
        Ok((
            Self { nodes, edges: edges.clone(), variables: variables.clone(), places: places.clone() },
            values,
        ))
    }

    fn caption(&self, node: usize, value: Option<i64>) -> String {
        let Node { name, share, .. } = &self.nodes[node];
        let share = share.map_or(String::new(), |share| format!(" ({})", percent(share)));
        match self.variables.as_ref().zip(value) {
            Some((variables, value)) => format!("{name} = {}{share}", variables.word(node, value)),
            None => format!("{name}{share}"),
        }
    }

    /// A line for each node, with its neighbours.
    pub fn to_text(&self, values: &[Option<i64>]) -> String {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for &(a, b) in &self.edges {
            neighbours[b].push(self.nodes[a].name.as_str());
            neighbours[a].extend(self.nodes[b].term.as_ref().map(|_| self.nodes[b].name.as_str()));
        }
        let line = |(node, neighbours): (usize, &Vec<&str>)| {
            let mut line = self.caption(node, values[node]);
            if self.is_coloured()
                && let Some(value) = values[node]
            {
                line += &format!(" (colour {value})");
            }
            let dash = if neighbours.is_empty() { "" } else { " ── " };
            format!("{}\n", Printable(&(line + dash + &neighbours.join(", "))))
        };
        neighbours.iter().enumerate().map(line).collect()
    }

    pub fn places(&self) -> &[(f64, f64)] {
        self.places.get_or_init(|| lay_out(self.nodes.len(), &self.edges))
    }

    /// Whether its nodes show their values as colours.
    pub fn is_coloured(&self) -> bool {
        self.variables.is_none()
    }

    /// Where each node lies when it shows its value.
    pub fn outlines(&self, values: &[Option<i64>]) -> Vec<Rectangle> {
        let size = |node: usize| match self.nodes[node].term {
            Some(_) => {
                (HEIGHT.max(7.5 * self.caption(node, values[node]).chars().count() as f64 + 12.0), HEIGHT)
            }
            None => (10.0, 10.0),
        };
        let sizes = Vec::from_iter((0..self.nodes.len()).map(size));
        let outline = |((x, y), &(width, height)): ((f64, f64), &(f64, f64))| {
            [x - width / 2.0, y - height / 2.0, width, height]
        };
        close_up(self.places(), &sizes).into_iter().zip(&sizes).map(outline).collect()
    }

    pub fn to_svg(&self, values: &[Option<i64>]) -> Svg {
        let outlines = self.outlines(values);
        document(edges::extent(&outlines), &self.paint(values, &outlines))
    }

    pub fn paint(&self, values: &[Option<i64>], outlines: &[Rectangle]) -> String {
        let mut out = edges::between(&self.edges, outlines);
        for (node, &[left, top, width, height]) in outlines.iter().enumerate() {
            let (radius, fill) = match (&self.nodes[node].term, values[node]) {
                (None, _) => (0.0, INK.into()),
                (_, Some(value)) if self.variables.is_none() => (HEIGHT / 2.0, tint(value.saturating_sub(1))),
                _ => (HEIGHT / 2.0, self.nodes[node].share.map_or("white".into(), glow)),
            };
            _ = writeln!(
                out,
                "<rect x='{left:.1}' y='{top:.1}' width='{width}' height='{height}' rx='{radius}' fill='{fill}' stroke='{INK}'/>"
            );
            if self.nodes[node].term.is_some() {
                let middle = (left + width / 2.0, top + height / 2.0);
                write_text(
                    &mut out,
                    middle,
                    13.0,
                    &format!("fill='{INK}'"),
                    &self.caption(node, values[node]),
                );
            }
        }
        out
    }
}
