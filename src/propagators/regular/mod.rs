//! The variables spell a word that an automaton accepts.
//!
//! Domain consistent, on the layered graph of Pesant (2004). Only each layer's live states are stored, as bits; the
//! transitions are shared by all layers. A call looks once at each open variable, and revises just the layers that
//! a change reaches, at most twice each.

mod edges;
mod layers;
mod long;
mod shifts;

use std::sync::Arc;

use super::windows;
use crate::domain::{Domain, IntVar, MAX_VALUE, ones};
use crate::propagation::{Builder, Conflict, Form, Moves};
use edges::{Edge, EdgeLists, Edges};
use layers::Layers;
use long::Long;
use shifts::Shifts;

/// An automaton made ready for propagation, with its states numbered from 0.
pub(crate) struct Graph {
    states: usize,
    start: usize,
    accepting: Vec<usize>,
    alphabet: Domain,
    /// The windows that cover the alphabet.
    bases: Arc<[i64]>,
    edges: Arc<Edges>,
    shifts: Option<Shifts>,
}

impl Graph {
    /// Each transition is a state, a value and the next state.
    pub fn new(
        start: usize,
        transitions: impl Iterator<Item = (usize, i64, usize)> + Clone,
        accepting: impl Iterator<Item = usize>,
    ) -> Self {
        let transitions = transitions.filter(|(_, value, _)| (-MAX_VALUE..=MAX_VALUE).contains(value));
        let mut names: Vec<usize> = transitions.clone().flat_map(|(from, _, to)| [from, to]).collect();
        names.push(start);
        names.sort_unstable();
        names.dedup();
        let is_dense = names.last() == Some(&(names.len() - 1));
        let number = |name: usize| if is_dense { name } else { names.partition_point(|&other| other < name) };
        let alphabet: Domain = transitions.clone().map(|(_, value, _)| value).collect();
        let bases = windows::cover(alphabet.values());
        let edge = |(from, value, to)| {
            let (window, bit) = windows::locate(&bases, value);
            (number(from), Edge { to: number(to) as u32, window: window as u32, values: 1 << bit })
        };
        let edges = Arc::new(Edges::new(names.len(), transitions.map(edge).collect()));
        Self {
            states: names.len(),
            start: number(start),
            accepting: accepting.filter_map(|name| names.binary_search(&name).ok()).collect(),
            alphabet,
            shifts: Shifts::new(&edges).filter(|_| bases.len() == 1),
            bases: bases.into(),
            edges,
        }
    }

    fn moves(&self) -> Moves {
        let values = |&Edge { to, window, values }: &Edge| {
            ones(values).map(move |bit| (to as usize, self.bases[window as usize] + bit as i64))
        };
        let leaving = (0..self.states)
            .map(|state| self.edges.leaving(state).iter().flat_map(values).collect())
            .collect();
        Moves { start: self.start, accepting: self.accepting.clone(), leaving }
    }
}

/// Adds the propagator that suits the automaton's shape.
pub(crate) fn post(builder: &mut Builder, variables: &[IntVar], graph: &Graph) {
    if variables.is_empty() {
        return builder.restrict(|_| graph.accepting.contains(&graph.start).then_some(()).ok_or(Conflict));
    }
    builder.restrict(|store| variables.iter().try_for_each(|&x| store.intersect(x, &graph.alphabet)));
    let edges = graph.edges.len();
    let size = (4 * variables.len() * edges) as u64;
    if builder.state(size, || Form::Regular(variables.to_vec(), graph.moves()))
        || Long::post(builder, variables, graph)
    {
        return;
    }
    match &graph.shifts {
        Some(shifts) => Layers::post(builder, variables, graph, shifts.clone()),
        None => {
            Layers::post(builder, variables, graph, EdgeLists::new(graph));
            builder.add_steps(edges / 16);
        }
    }
}
