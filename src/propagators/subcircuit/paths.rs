//! A path of fixed successors may not close while a mandatory node lies outside it, and once one has closed, every
//! other node is skipped.
//!
//! These are the rules `prevent` and `check` of Francis and Stuckey (2014). A call takes linear time.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Event, Explanation, Propagator, Status, Store, Watches};
use crate::propagators::circuit::cycles;

/// What was known of a node when the call began.
#[derive(Clone, Copy, Default)]
struct Node {
    next: Option<usize>,
    is_mandatory: bool,
    is_entered: bool,
    is_walked: bool,
}

#[derive(Clone)]
pub(super) struct Paths {
    successors: Arc<[IntVar]>,
    nodes: Vec<Node>,
}

impl Paths {
    pub fn new(successors: &[IntVar]) -> Self {
        Self { successors: successors.into(), nodes: vec![Node::default(); successors.len()] }
    }

    /// Reads the nodes, and counts the mandatory ones. After it no node is entered twice, so a walk can return
    /// only to where it began.
    fn read(&mut self, store: &Store) -> Result<usize, Conflict> {
        self.nodes.fill(Node::default());
        for (node, &successor) in self.successors.iter().enumerate() {
            self.nodes[node].is_mandatory = !store.contains(successor, node as i64);
            self.nodes[node].next = store.value(successor).map(|next| next as usize);
            if let Some(next) = self.nodes[node].next
                && std::mem::replace(&mut self.nodes[next].is_entered, true)
            {
                return Err(Conflict);
            }
        }
        Ok(self.nodes.iter().filter(|node| node.is_mandatory).count())
    }

    /// Follows fixed successors from `first`, and gives the last node and the number of mandatory ones passed.
    fn walk(&mut self, first: usize) -> (usize, usize) {
        let (mut last, mut mandatory) = (first, 0);
        loop {
            self.nodes[last].is_walked = true;
            mandatory += usize::from(self.nodes[last].is_mandatory);
            match self.nodes[last].next {
                Some(next) if next != first => last = next,
                _ => return (last, mandatory),
            }
        }
    }

    /// Skips every node outside the closed tour through `first`.
    fn skip_the_rest(&mut self, store: &mut Store, first: usize) -> Result<(), Conflict> {
        for node in &mut self.nodes {
            node.is_walked = false;
        }
        self.walk(first);
        let mut outside = (0..self.nodes.len()).filter(|&node| !self.nodes[node].is_walked);
        outside.try_for_each(|node| store.fix(self.successors[node], node as i64))
    }
}

impl Propagator for Paths {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.successors);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let mandatory = self.read(store)?;
        for first in 0..self.nodes.len() {
            if self.nodes[first].next.is_some() && !self.nodes[first].is_entered {
                let (last, passed) = self.walk(first);
                if passed < mandatory {
                    store.remove(self.successors[last], first as i64)?;
                }
            }
        }
        let is_on_tour = |node: &Node| node.next.is_some() && node.is_mandatory && !node.is_walked;
        match self.nodes.iter().position(is_on_tour) {
            Some(first) => self.skip_the_rest(store, first).map(|()| Status::Entailed),
            None => Ok(Status::Active),
        }
    }

    /// A tour has closed, and a node outside it is mandatory. One that always is costs nothing to blame.
    fn explain(&self, explanation: &mut Explanation) {
        let closed = cycles::closed(&self.successors, explanation);
        let Some(tour) = closed.iter().find(|cycle| cycle.len() > 1) else { return };
        let outside = (0..).zip(self.successors.iter()).filter(|&(node, _)| !tour.contains(&(node as usize)));
        let mandatory = outside.filter(|&(node, &next)| !explanation.contains(next, node));
        let cost = |&(node, &next): &(i64, &IntVar)| {
            let (min, max) = explanation.root_bounds(next);
            ((min..=max).contains(&node), !explanation.is_supposed(next))
        };
        if let Some((node, &next)) = mandatory.min_by_key(cost) {
            explanation.blame_not_equal(next, node);
            cycles::blame(tour, &self.successors, explanation);
        }
    }
}
