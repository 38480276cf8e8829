//! Vilím's Θ-tree and Θ-Λ-tree: the earliest completion time of a changing set of tasks, in O(log n) a change.
//!
//! The leaves are the tasks in order of earliest start.

/// What a subtree knows of its tasks.
pub(super) trait Node: Copy {
    const EMPTY: Self;

    fn join(left: Self, right: Self) -> Self;
}

/// The total duration of the set Θ, and its earliest completion time.
#[derive(Clone, Copy)]
pub(super) struct Theta {
    pub duration: i64,
    pub ect: i64,
}

impl Node for Theta {
    const EMPTY: Self = Self { duration: 0, ect: i64::MIN };

    #[inline(always)]
    fn join(left: Self, right: Self) -> Self {
        Self { duration: left.duration + right.duration, ect: right.ect.max(left.ect + right.duration) }
    }
}

/// The same for Θ, and for Θ with whichever one grey task makes each number largest.
#[derive(Clone, Copy)]
pub(super) struct ThetaLambda {
    pub white: Theta,
    pub grey: Theta,
}

impl Node for ThetaLambda {
    const EMPTY: Self = Self { white: Theta::EMPTY, grey: Theta::EMPTY };

    #[inline(always)]
    fn join(left: Self, right: Self) -> Self {
        let (on_left, on_right) = (Theta::join(left.grey, right.white), Theta::join(left.white, right.grey));
        Self {
            white: Theta::join(left.white, right.white),
            grey: Theta {
                duration: on_left.duration.max(on_right.duration),
                ect: on_left.ect.max(on_right.ect),
            },
        }
    }
}

/// A complete binary tree, with the root at 1.
#[derive(Clone)]
pub(super) struct Tree<N>(Vec<N>);

impl<N: Node> Tree<N> {
    pub fn new(leaves: usize) -> Self {
        Self(vec![N::EMPTY; 2 * leaves.next_power_of_two()])
    }

    pub fn root(&self) -> N {
        self.0[1]
    }

    pub fn clear(&mut self) {
        self.0.fill(N::EMPTY);
    }

    /// Sets all the leaves at once.
    pub fn fill(&mut self, leaves: impl Iterator<Item = N>) {
        let first = self.0.len() / 2;
        for (place, leaf) in self.0[first..].iter_mut().zip(leaves) {
            *place = leaf;
        }
        for index in (1..first).rev() {
            self.0[index] = N::join(self.0[2 * index], self.0[2 * index + 1]);
        }
    }

    #[inline]
    pub fn set(&mut self, leaf: usize, node: N) {
        let mut index = self.0.len() / 2 + leaf;
        self.0[index] = node;
        while index > 1 {
            index /= 2;
            self.0[index] = N::join(self.0[2 * index], self.0[2 * index + 1]);
        }
    }

    /// What the root would be if `leaf` were empty.
    #[inline]
    pub fn without(&self, leaf: usize) -> N {
        let (mut index, mut node) = (self.0.len() / 2 + leaf, N::EMPTY);
        while index > 1 {
            let sibling = self.0[index ^ 1];
            node = if index % 2 == 0 { N::join(node, sibling) } else { N::join(sibling, node) };
            index /= 2;
        }
        node
    }
}

impl Tree<ThetaLambda> {
    /// The grey leaf that delays the root's completion most. There must be one that delays it.
    pub fn responsible(&self) -> usize {
        let (first, mut index, mut by_duration) = (self.0.len() / 2, 1, false);
        while index < first {
            let (node, left, right) = (self.0[index].grey, self.0[2 * index], self.0[2 * index + 1]);
            let on_right = if by_duration {
                node.duration == left.white.duration + right.grey.duration
            } else if node.ect == right.grey.ect {
                true
            } else {
                by_duration = node.ect == left.white.ect + right.grey.duration;
                by_duration
            };
            index = 2 * index + usize::from(on_right);
        }
        index - first
    }
}
