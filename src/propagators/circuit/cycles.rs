//! The cycles among the successors that an explanation shows as fixed.

use crate::domain::IntVar;
use crate::propagation::Explanation;

/// Each cycle's nodes, in order. Every successor is within the nodes.
pub(crate) fn closed(successors: &[IntVar], explanation: &Explanation) -> Vec<Vec<usize>> {
    let next: Vec<_> =
        successors.iter().map(|&view| explanation.value(view).map(|next| next as usize)).collect();
    let (mut walk_of, mut cycles) = (vec![None; next.len()], Vec::new());
    for start in 0..next.len() {
        let mut node = Some(start);
        while let Some(at) = node.filter(|&at| walk_of[at].is_none()) {
            (walk_of[at], node) = (Some(start), next[at]);
        }
        if let Some(first) = node.filter(|&at| walk_of[at] == Some(start)) {
            cycles.push(
                std::iter::successors(Some(first), |&at| next[at].filter(|&next| next != first)).collect(),
            );
        }
    }
    cycles
}

pub(crate) fn blame(cycle: &[usize], successors: &[IntVar], explanation: &mut Explanation) {
    for (&node, &next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
        explanation.blame_equal(successors[node], next as i64);
    }
}
