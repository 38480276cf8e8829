//! Any constraint whose minimal diagram is small. A value stays while some path from end to end has it.
//!
//! Where the variables all differ, a path may not take a value twice. That is followed for six values, so that one word
//! has a bit for each set of them by which a node can be reached.

use rustc_hash::FxHashMap;

use super::lanes::{Lanes, Wipeout};
use super::sets::is_single;
use crate::domain::ones;
use crate::machines::Table;

/// A diagram is no choice among sets if it has more than this many of one size.
const MAX_SETS: usize = 1 << 10;
/// For each followed value, the sets that lack it.
const LACKING: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// The node that stands for a dead end. The next is the start, and the last the end.
const DEAD: usize = 0;
const START: usize = 1;

/// What is known of a diagram's variables besides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Free,
    /// Equal ranks are equal values, and no two variables have one.
    Different,
    /// The same, and each value is taken.
    Permutation,
}

/// The nodes are numbered layer by layer.
pub(super) struct Layers {
    /// The first node of each layer, and the end.
    starts: Vec<usize>,
    /// For each node, the next one by each rank.
    next: Vec<u16>,
    ranks: usize,
    pub scope: Scope,
}

#[derive(Clone, Copy, Default)]
struct Step {
    from: u16,
    to: u16,
    rank: u8,
}

/// Memory for the walks through a diagram.
pub(super) struct Walk {
    /// For each node, the sets of followed values by which it is reached, and those with which it leads to the end.
    reached: Vec<[u64; 2]>,
    nodes: Vec<u16>,
    steps: Vec<Step>,
    layer_ends: Vec<usize>,
    /// For each rank, the sets that may take it, and how far that moves their bits.
    moves: [(u64, u32); 64],
}

impl Default for Walk {
    fn default() -> Self {
        Self {
            reached: Vec::new(),
            nodes: Vec::new(),
            steps: Vec::new(),
            layer_ends: Vec::new(),
            moves: [(0, 0); 64],
        }
    }
}

impl Layers {
    /// The table must accept something, and have the `ranks` of each variable as its choices. It is `None` if the nodes
    /// times the ranks are more than `most`.
    pub fn new(table: &Table, ranks: &[usize], most: u16) -> Option<Self> {
        let widest = ranks.iter().copied().max()?;
        let mut starts = vec![START];
        (0..ranks.len()).for_each(|layer| starts.push(starts[layer] + table.width(layer)));
        let size = Some(starts[ranks.len()] * widest).filter(|&size| size <= most.into())?;
        let mut next = vec![DEAD as u16; size];
        for (layer, &ranks) in ranks.iter().enumerate() {
            for (state, rank) in itertools::iproduct!(0..table.width(layer), 0..ranks) {
                let to = table.next(layer, state, rank).map_or(DEAD, |to| starts[layer + 1] + to);
                next[(starts[layer] + state) * widest + rank] = to as u16;
            }
        }
        Some(Self { starts, next, ranks: widest, scope: Scope::Free })
    }

    fn layer_count(&self) -> usize {
        self.starts.len() - 1
    }

    fn end(&self) -> usize {
        self.starts[self.layer_count()]
    }

    /// The ranks that lead on from a node, each with the next node.
    fn leaving(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        let next = self.next[node * self.ranks..][..self.ranks].iter().map(|&to| usize::from(to));
        next.enumerate().filter(|step| step.1 != DEAD)
    }

    /// The steps from a layer to the next: a node, a rank and a node.
    fn steps(&self, layer: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        let nodes = self.starts[layer]..self.starts[layer + 1];
        nodes.flat_map(|from| self.leaving(from).map(move |(rank, to)| (from, rank, to)))
    }

    /// Chooses the values to follow, and gives the sets of them with which a path may end.
    #[inline(always)]
    fn follow(&self, variables: &[usize], lanes: &Lanes, moves: &mut [(u64, u32); 64]) -> u64 {
        moves[..self.ranks].fill((u64::MAX, 0));
        let mut open = 0;
        for &variable in if self.scope == Scope::Free { &[] } else { variables } {
            open |= if is_single(lanes.get(variable)) { 0 } else { lanes.get(variable) };
        }
        // The extremes decide most in sums and comparisons.
        let count = LACKING.len().min(open.count_ones() as usize);
        for (place, &lacking) in LACKING[..count].iter().enumerate() {
            let rank = if place % 3 == 1 { open.trailing_zeros() } else { open.ilog2() };
            moves[rank as usize] = (lacking, 1 << place);
            open ^= 1 << rank;
        }
        if self.scope == Scope::Permutation { 1 << ((1 << count) - 1) } else { u64::MAX }
    }

    #[inline(always)]
    pub fn run(&self, variables: &[usize], lanes: &mut Lanes, walk: &mut Walk) -> Result<(), Wipeout> {
        let Walk { reached, nodes, steps, layer_ends, moves } = walk;
        let endings = self.follow(variables, lanes, moves);
        reached.clear();
        reached.resize(self.end() + 1, [0; 2]);
        nodes.resize(nodes.len().max(self.end() + 2), 0);
        steps.resize(steps.len().max(self.next.len() + 1), Step::default());
        layer_ends.clear();
        layer_ends.push(0);

        (reached[START][0], nodes[0]) = (1, START as u16);
        let (mut layer, mut step_count) = (0..1, 0);
        for &variable in variables {
            let (allowed, mut node_count) = (lanes.get(variable), layer.end);
            for place in layer.clone() {
                let from = nodes[place];
                let (sets, next) =
                    (reached[usize::from(from)][0], &self.next[usize::from(from) * self.ranks..]);
                for rank in ones(allowed) {
                    let (to, (lacking, shift)) = (next[rank], moves[rank]);
                    let sets = if usize::from(to) == DEAD { 0 } else { (sets & lacking) << shift };
                    // Both are written in any case, and kept only if they count, which spares a hard branch.
                    (nodes[node_count], steps[step_count]) = (to, Step { from, to, rank: rank as u8 });
                    node_count += usize::from((sets != 0) & (reached[usize::from(to)][0] == 0));
                    step_count += usize::from(sets != 0);
                    reached[usize::from(to)][0] |= sets;
                }
            }
            lanes.work += 8 + 2 * layer.len() * (1 + allowed.count_ones() as usize);
            layer = layer.end..node_count;
            layer_ends.push(step_count);
        }

        reached[self.end()][1] = endings;
        lanes.work += 2 * step_count;
        for (&variable, ends) in variables.iter().zip(layer_ends.windows(2)).rev() {
            let mut supported = 0;
            for &Step { from, to, rank } in &steps[ends[0]..ends[1]] {
                let (lacking, shift) = moves[usize::from(rank) % 64];
                let sets = reached[usize::from(to)][1] >> shift & lacking & reached[usize::from(from)][0];
                reached[usize::from(from)][1] |= sets;
                supported |= u64::from(sets != 0) << rank;
            }
            lanes.keep(variable, supported)?;
        }
        Ok(())
    }

    /// Whether some path has only the `allowed` ranks of each layer.
    pub fn has_path(&self, allowed: impl Fn(usize) -> u64) -> bool {
        let mut is_reached = vec![false; self.end() + 1];
        is_reached[START] = true;
        for layer in 0..self.layer_count() {
            let allowed = allowed(layer);
            self.steps(layer)
                .for_each(|(from, rank, to)| is_reached[to] |= is_reached[from] & (allowed >> rank & 1 != 0));
        }
        is_reached[self.end()]
    }

    /// For each later layer and each of its ranks, the ranks of `layer` that some path has with it.
    pub fn companions(&self, layer: usize) -> Vec<[u64; 64]> {
        // A node's mark has the ranks of `layer` from which it can be reached.
        let mut marks = vec![0; self.end() + 1];
        self.steps(layer).for_each(|(_, rank, to)| marks[to] |= 1 << rank);
        let later = |later: usize| {
            let mut companions = [0; 64];
            self.steps(later).for_each(|(from, rank, to)| {
                marks[to] |= marks[from];
                companions[rank] |= marks[from];
            });
            companions
        };
        (layer + 1..self.layer_count()).map(later).collect()
    }

    /// The sets of ranks whose every order is a path, if no other path has different ranks throughout.
    pub fn as_sets(&self) -> Option<Vec<u64>> {
        let mut reached = vec![(0u64, START)];
        for size in 1..=self.layer_count() {
            // Each larger set must come from all its subsets, and to one node.
            let mut larger = FxHashMap::<u64, (usize, usize)>::default();
            for (set, node) in reached {
                for (rank, next) in self.leaving(node).filter(|step| set >> step.0 & 1 == 0) {
                    let (to, ways) = larger.entry(set | 1 << rank).or_insert((next, 0));
                    *ways += usize::from(*to == next);
                }
            }
            if larger.len() > MAX_SETS || larger.values().any(|&(_, ways)| ways != size) {
                return None;
            }
            reached = larger.into_iter().map(|(set, (node, _))| (set, node)).collect();
        }
        let mut sets = Vec::from_iter(reached.into_iter().map(|(set, _)| set));
        sets.sort_unstable();
        Some(sets)
    }
}
