//! The inverse of a basis, without the rows that have slack: each basic column in terms of the tight rows.
//!
//! Few rows of a model are tight at once, so the inverse is kept whole, and a pivot changes it in place.

/// An update goes through a whole line unless less than this part of it changes.
const SPARSE_SHARE: usize = 6;

#[derive(Clone, Default)]
pub(super) struct Inverse {
    /// The variable that each line belongs to.
    pub basic: Vec<u32>,
    /// The variable that each place in a line belongs to.
    pub tight: Vec<u32>,
    cells: Vec<f64>,
    stride: usize,
}

impl Inverse {
    pub fn clear(&mut self) {
        self.basic.clear();
        self.tight.clear();
    }

    #[inline(always)]
    pub fn line(&self, slot: usize) -> &[f64] {
        &self.cells[slot * self.stride..][..self.tight.len()]
    }

    /// Makes room for one more line and one more place.
    fn reserve(&mut self) {
        if self.basic.len().max(self.tight.len()) < self.stride {
            return;
        }
        // An odd number of cache lines keeps the cells of one place from crowding into one set of the cache.
        let stride = 8 * ((self.stride / 6 + 2) | 1);
        let mut cells = vec![0.0; stride * stride];
        for (slot, line) in cells.chunks_mut(stride).enumerate().take(self.basic.len()) {
            line[..self.tight.len()].copy_from_slice(self.line(slot));
        }
        (self.cells, self.stride) = (cells, stride);
    }

    /// Adds a line of zeros, and gives its slot.
    pub fn add_basic(&mut self, variable: usize) -> usize {
        self.reserve();
        self.cells[self.basic.len() * self.stride..][..self.tight.len()].fill(0.0);
        self.basic.push(variable as u32);
        self.basic.len() - 1
    }

    /// Adds a zero to each line, and gives its slot.
    pub fn add_tight(&mut self, variable: usize) -> usize {
        self.reserve();
        let slot = self.tight.len();
        self.cells.chunks_mut(self.stride).take(self.basic.len()).for_each(|line| line[slot] = 0.0);
        self.tight.push(variable as u32);
        slot
    }

    /// Removes a line, and gives the variable that has moved to its slot.
    pub fn remove_basic(&mut self, slot: usize) -> Option<u32> {
        let last = (self.basic.len() - 1) * self.stride;
        self.cells.copy_within(last..last + self.tight.len(), slot * self.stride);
        self.basic.swap_remove(slot);
        self.basic.get(slot).copied()
    }

    /// Removes a place from each line, and gives the variable that has moved to its slot.
    pub fn remove_tight(&mut self, slot: usize) -> Option<u32> {
        let last = self.tight.len() - 1;
        self.cells.chunks_mut(self.stride).take(self.basic.len()).for_each(|line| line[slot] = line[last]);
        self.tight.swap_remove(slot);
        self.tight.get(slot).copied()
    }

    /// Adds to each of some lines its own multiple of `change`, and gives the work that this took.
    pub fn update(&mut self, multiples: &[(usize, f64)], change: &[f64]) -> usize {
        let places = Vec::from_iter((0..change.len()).filter(|&place| change[place] != 0.0));
        let is_sparse = places.len() * SPARSE_SHARE < change.len();
        for &(slot, multiple) in multiples {
            let line = &mut self.cells[slot * self.stride..][..change.len()];
            if is_sparse {
                places.iter().for_each(|&place| line[place] += multiple * change[place]);
            } else {
                add_multiple(line, multiple, change);
            }
        }
        change.len() + multiples.len() * places.len().min(change.len() / SPARSE_SHARE)
    }
}

#[inline(always)]
pub(super) fn add_multiple(sum: &mut [f64], multiple: f64, line: &[f64]) {
    sum.iter_mut().zip(line).for_each(|(sum, cell)| *sum += multiple * cell);
}
