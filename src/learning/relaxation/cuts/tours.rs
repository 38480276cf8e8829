//! Subtour cuts: a tour that visits a node in a set, and one outside it, leaves the set (Dantzig, Fulkerson and
//! Johnson, 1954). The sets are those that form as nodes are joined along the most used arcs first.

use super::super::program::Program;
use crate::learning::kernel::{Kernel, Lit, Row, Term};

const MIN_VIOLATION: f64 = 0.01;

/// For each node, the nodes that can follow it, each with the term that is one if it does. A node that follows itself
/// is skipped.
#[derive(Clone)]
pub(in crate::learning::relaxation) struct Tour(Vec<Vec<(usize, Term)>>);

impl Tour {
    /// Only at the root. There is none unless every arc is a column.
    pub fn new(arcs: &[Vec<(usize, Lit)>], program: &Program, kernel: &Kernel) -> Option<Self> {
        let arc = |&(to, lit): &(usize, Lit)| {
            let is_known = !kernel.trail.is_open(lit) || program.is_column(lit.variable());
            Some((to, kernel.indicator(lit).filter(|_| is_known)?))
        };
        let leaving = |arcs: &Vec<_>| {
            arcs.iter().filter(|own: &&(_, _)| !kernel.trail.is_false(own.1)).map(arc).collect()
        };
        arcs.iter().map(leaving).collect::<Option<_>>().map(Self)
    }

    pub fn cuts(&self, program: &mut Program) -> Vec<Row> {
        let nodes = self.0.len();
        let arcs = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(from, own)| own.iter().map(move |&(to, term)| (from, to, term)));
        let used = arcs.clone().map(|(from, to, term)| (from, to, program.value(term)));
        let mut used = Vec::from_iter(used.filter(|arc| arc.2 > 1e-6));
        used.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut skipped = vec![0.0; nodes];
        used.iter().filter(|arc| arc.0 == arc.1).for_each(|arc| skipped[arc.0] = arc.2);
        let (mut parts, mut cuts) = (Vec::from_iter(0..nodes), Vec::new());
        for &(from, to, _) in &used {
            let (kept, joined) = (parts[from], parts[to]);
            if kept == joined {
                continue;
            }
            parts.iter_mut().filter(|part| **part == joined).for_each(|part| *part = kept);
            // The cut has the arcs within a set, and the rest of the nodes serves as well if it is smaller.
            let is_small = 2 * parts.iter().filter(|&&part| part == kept).count() <= nodes;
            let is_in = |node: usize| (parts[node] == kept) == is_small;
            let surest = |side: bool| {
                (0..nodes)
                    .filter(|&node| is_in(node) == side)
                    .min_by(|&a, &b| f64::total_cmp(&skipped[a], &skipped[b]))
            };
            let Some((inner, outer)) = surest(true).zip(surest(false)) else { continue };
            let leaving: f64 = used.iter().filter(|arc| is_in(arc.0) && !is_in(arc.1)).map(|arc| arc.2).sum();
            program.simplex.work += 3 * nodes + used.len();
            if leaving + skipped[inner] + skipped[outer] < 1.0 - MIN_VIOLATION {
                let weighted = |(from, to, term)| match (from, to) {
                    _ if (from, to) == (outer, outer) => Some((-1, term)),
                    _ => (is_in(from) && is_in(to) && (from, to) != (inner, inner)).then_some((1, term)),
                };
                let size = (0..nodes).filter(|&node| is_in(node)).count();
                cuts.push(Row {
                    terms: arcs.clone().filter_map(weighted).collect(),
                    bound: size as i128 - 1,
                });
                program.simplex.work += nodes * nodes;
            }
        }
        program.simplex.work += 2 * self.0.iter().map(Vec::len).sum::<usize>();
        cuts
    }
}
