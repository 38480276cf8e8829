//! Quick bounds on the number of colours: a clique from below, and a greedy colouring from above.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Graph;

/// How many vertices a clique is grown from.
const CLIQUE_STARTS: usize = 100;

/// Each vertex's neighbours, ascending, leaving out self-loops.
pub(super) struct Neighbours(Vec<Vec<usize>>);

impl Neighbours {
    pub fn of(graph: &Graph) -> Self {
        let mut lists = vec![Vec::new(); graph.vertices()];
        for &(a, b) in graph.edges().iter().filter(|(a, b)| a != b) {
            lists[a].push(b);
            lists[b].push(a);
        }
        Self(lists)
    }

    fn degree(&self, vertex: usize) -> usize {
        self.0[vertex].len()
    }

    /// The largest of the cliques grown from the vertices of highest degree.
    pub fn large_clique(&self) -> Vec<usize> {
        let mut starts: Vec<usize> = (0..self.0.len()).collect();
        starts.sort_by_key(|&vertex| Reverse(self.degree(vertex)));
        let mut best = Vec::new();
        for start in starts.into_iter().take(CLIQUE_STARTS) {
            let (mut clique, mut candidates) = (vec![start], self.0[start].clone());
            while clique.len() + candidates.len() > best.len()
                && let Some(&next) = candidates.iter().max_by_key(|&&vertex| self.degree(vertex))
            {
                clique.push(next);
                candidates.retain(|vertex| self.0[next].binary_search(vertex).is_ok());
            }
            if clique.len() > best.len() {
                best = clique;
            }
        }
        best
    }

    /// Each vertex with a colour from 1, in the order of Brélaz's DSATUR: after `first`, the vertex that sees the
    /// most colours takes the lowest that it does not see.
    pub fn greedy_colouring(&self, first: &[usize]) -> Vec<(usize, usize)> {
        let vertices = self.0.len();
        let mut seen: Vec<Vec<usize>> = vec![Vec::new(); vertices];
        let mut waiting: BinaryHeap<_> =
            (0..vertices).map(|vertex| (0, self.degree(vertex), vertex)).collect();
        let (mut first, mut done, mut colouring) = (first.iter().copied(), vec![false; vertices], Vec::new());
        while let Some(vertex) = first.next().or_else(|| waiting.pop().map(|(_, _, vertex)| vertex)) {
            if std::mem::replace(&mut done[vertex], true) {
                continue;
            }
            let colour = 1 + seen[vertex].iter().zip(1..).take_while(|&(&seen, next)| seen == next).count();
            colouring.push((vertex, colour));
            for &other in self.0[vertex].iter().filter(|&&other| !done[other]) {
                if let Err(position) = seen[other].binary_search(&colour) {
                    seen[other].insert(position, colour);
                    waiting.push((seen[other].len(), self.degree(other), other));
                }
            }
        }
        colouring
    }
}
