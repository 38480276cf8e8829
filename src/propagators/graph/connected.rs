//! The chosen nodes are connected, and perhaps of a given number.
//!
//! What no chosen node reaches is left out, and a cut vertex between two of them is chosen (Hopcroft and Tarjan,
//! 1973; De Uña et al., 2016). That is domain strength. With a size, so is a cut vertex without which too few nodes
//! are left, and what is too far away is left out. A call takes linear time.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Adjacency, cuts};
use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Explanation, Propagator, Status, Store, Watches};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Out,
    Open,
    In,
}

impl State {
    pub fn of((min, max): (i64, i64)) -> Self {
        [Self::Out, Self::Open, Self::In][(min + max) as usize]
    }
}

/// What the depth-first search knows of a node.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// When it was reached, from 1, and the earliest node that its subtree has an edge to.
    time: u32,
    low: u32,
    next_arc: u32,
    /// How many nodes would be cut off from the root without it.
    dependants: u32,
    /// Whether its subtree has a chosen node.
    is_needed: bool,
}

#[derive(Clone)]
pub(crate) struct Connected {
    graph: Arc<Adjacency>,
    nodes: Arc<[IntVar]>,
    size: Option<IntVar>,
    /// A node that is chosen from the start, if any is.
    anchor: Option<usize>,
    states: Vec<State>,
    visits: Vec<Visit>,
    stack: Vec<usize>,
    costs: Vec<u32>,
    frontier: VecDeque<usize>,
}

/// For each node, the fewest open nodes on a path to it from `root`, or `u32::MAX` if that is over `budget`.
pub(super) fn measure(
    graph: &Adjacency,
    states: &[State],
    (root, budget): (usize, i64),
    costs: &mut Vec<u32>,
    frontier: &mut VecDeque<usize>,
) {
    costs.clear();
    costs.resize(states.len(), u32::MAX);
    costs[root] = 0;
    frontier.push_back(root);
    while let Some(node) = frontier.pop_front() {
        for (next, _) in graph.arcs(node) {
            let cost = costs[node] + u32::from(states[next] == State::Open);
            if states[next] != State::Out && cost < costs[next] && i64::from(cost) <= budget {
                costs[next] = cost;
                if cost == costs[node] { frontier.push_front(next) } else { frontier.push_back(next) }
            }
        }
    }
}

impl Connected {
    /// Something else must make `size` the number of chosen nodes.
    pub fn new(graph: &Arc<Adjacency>, nodes: &[IntVar], size: Option<IntVar>, store: &Store) -> Self {
        Self {
            graph: Arc::clone(graph),
            nodes: nodes.into(),
            size,
            anchor: nodes.iter().position(|&node| store.min(node) == 1),
            states: vec![State::Open; nodes.len()],
            visits: vec![Visit::default(); nodes.len()],
            stack: Vec::new(),
            costs: Vec::new(),
            frontier: VecDeque::new(),
        }
    }

    fn leave_out_distant(&mut self, store: &mut Store, root: usize, size: IntVar) -> Result<(), Conflict> {
        let chosen = self.states.iter().filter(|&&state| state == State::In).count();
        let budget = store.max(size) - chosen as i64;
        measure(&self.graph, &self.states, (root, budget), &mut self.costs, &mut self.frontier);
        for node in (0..self.nodes.len()).filter(|&node| self.costs[node] == u32::MAX) {
            store.set_max(self.nodes[node], 0)?;
            self.states[node] = State::Out;
        }
        Ok(())
    }

    /// Searches from the root, chooses the cut vertices between chosen nodes, and counts the nodes reached.
    fn search(&mut self, store: &mut Store, root: usize) -> Result<u32, Conflict> {
        let Self { graph, states, visits, stack, .. } = self;
        visits.fill(Visit::default());
        let (mut node, mut time) = (root, 1);
        (visits[root].time, visits[root].low) = (1, 1);
        stack.clear();
        loop {
            if let Some(next) = graph.neighbour(node, visits[node].next_arc) {
                visits[node].next_arc += 1;
                if visits[next].time > 0 {
                    visits[node].low = visits[node].low.min(visits[next].time);
                } else if states[next] != State::Out {
                    time += 1;
                    visits[next] =
                        Visit { time, low: time, is_needed: states[next] == State::In, ..visits[next] };
                    stack.push(std::mem::replace(&mut node, next));
                }
                continue;
            }
            let Some(parent) = stack.pop() else { return Ok(time) };
            let (child, visit) = (visits[node], &mut visits[parent]);
            visit.low = visit.low.min(child.low);
            visit.is_needed |= child.is_needed;
            if child.low >= visit.time && states[parent] == State::Open {
                visit.dependants += time + 1 - child.time;
                if child.is_needed {
                    store.set_min(self.nodes[parent], 1)?;
                }
            }
            node = parent;
        }
    }
}

impl Propagator for Connected {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Fixed, &self.nodes);
        watches.on(Event::Bounds, self.size.as_slice());
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        for (state, &node) in self.states.iter_mut().zip(self.nodes.iter()) {
            *state = State::of(store.bounds(node));
        }
        let Some(root) = self.anchor.or_else(|| self.states.iter().position(|&state| state == State::In))
        else {
            return Ok(Status::Fixpoint);
        };
        if let Some(size) = self.size {
            self.leave_out_distant(store, root, size)?;
        }
        let reached = self.search(store, root)?;
        let spare = i64::from(reached) - self.size.map_or(0, |size| store.min(size));
        for (&node, visit) in self.nodes.iter().zip(&self.visits) {
            if visit.time == 0 {
                store.set_max(node, 0)?;
            } else if i64::from(visit.dependants) >= spare {
                store.set_min(node, 1)?;
            }
        }
        // Only a newly chosen node, which takes from the size, can lead to more.
        let has_grown = |(&node, &state): (&IntVar, &State)| state == State::Open && store.min(node) == 1;
        let is_active = self.size.is_some() && self.nodes.iter().zip(&self.states).any(has_grown);
        Ok(if is_active { Status::Active } else { Status::Fixpoint })
    }

    fn explain(&self, explanation: &mut Explanation) {
        cuts::explain(&self.graph, &self.nodes, self.size, explanation);
    }

    /// Regions with a size are many and small, and should settle before a whole board is searched.
    fn cost(&self) -> Cost {
        if self.size.is_some() { Cost::Linear } else { Cost::High }
    }
}
