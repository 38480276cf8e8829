//! Strongly connected components, by Tarjan's algorithm (1972) on an explicit stack.

const UNSEEN: u32 = u32::MAX;

/// A directed graph, built node by node, whose buffers are reused from one call to the next.
#[derive(Clone, Default)]
pub(crate) struct Components {
    targets: Vec<u32>,
    /// Where each node's edges end in `targets`.
    ends: Vec<usize>,
    order: Vec<u32>,
    low: Vec<u32>,
    component: Vec<u32>,
    pending: Vec<usize>,
    /// The nodes being visited, each with its next edge.
    path: Vec<(usize, usize)>,
}

impl Components {
    pub fn clear(&mut self) {
        self.targets.clear();
        self.ends.clear();
    }

    /// Adds the next node, with edges to `targets`.
    pub fn add_node(&mut self, targets: impl IntoIterator<Item = usize>) {
        self.targets.extend(targets.into_iter().map(|target| target as u32));
        self.ends.push(self.targets.len());
    }

    /// A label for each node, equal exactly for nodes that reach each other.
    pub fn label(&mut self) -> &[u32] {
        for marks in [&mut self.order, &mut self.low, &mut self.component] {
            marks.clear();
            marks.resize(self.ends.len(), UNSEEN);
        }
        let mut visited = 0;
        for root in 0..self.ends.len() {
            if self.order[root] == UNSEEN {
                self.enter(root, &mut visited);
            }
            while let Some((node, edge)) = self.path.last_mut() {
                let node = *node;
                if *edge == self.ends[node] {
                    self.leave(node);
                    continue;
                }
                let target = self.targets[*edge] as usize;
                *edge += 1;
                if self.order[target] == UNSEEN {
                    self.enter(target, &mut visited);
                } else if self.component[target] == UNSEEN {
                    self.low[node] = self.low[node].min(self.order[target]);
                }
            }
        }
        &self.component
    }

    fn enter(&mut self, node: usize, visited: &mut u32) {
        (self.order[node], self.low[node]) = (*visited, *visited);
        *visited += 1;
        self.pending.push(node);
        self.path.push((node, node.checked_sub(1).map_or(0, |previous| self.ends[previous])));
    }

    fn leave(&mut self, node: usize) {
        self.path.pop();
        if let Some(&(parent, _)) = self.path.last() {
            self.low[parent] = self.low[parent].min(self.low[node]);
        }
        if self.low[node] == self.order[node] {
            while let Some(member) = self.pending.pop() {
                self.component[member] = node as u32;
                if member == node {
                    break;
                }
            }
        }
    }
}
