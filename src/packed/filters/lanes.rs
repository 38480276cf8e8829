//! A state, as a filter reads and narrows it.

use crate::domain::ones;
use crate::packed::Tables;
use crate::packed::simd::Block;

/// With more options than this, hardly any pair conflicts with them all.
const MAX_OPTIONS: usize = 4;

/// A lane has no pair left.
pub(in crate::packed) struct Wipeout;

/// Pairs of which a solution has at least one. Past a few, they are only counted.
#[derive(Default)]
pub(in crate::packed) struct Options {
    pairs: [usize; MAX_OPTIONS],
    count: usize,
}

impl Options {
    #[inline(always)]
    pub fn push(&mut self, pair: usize) {
        self.pairs[self.count % MAX_OPTIONS] = pair;
        self.count += 1;
    }
}

pub(in crate::packed) struct Lanes<'a> {
    tables: &'a Tables,
    state: &'a mut [Block],
    /// Whether a pair has been removed.
    pub has_changed: bool,
    /// The work so far, in rough nanoseconds.
    pub work: usize,
}

impl<'a> Lanes<'a> {
    #[inline(always)]
    pub fn new(tables: &'a Tables, state: &'a mut [Block]) -> Self {
        Self { tables, state, has_changed: false, work: 0 }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> u64 {
        self.tables.lane(self.state, lane)
    }

    #[inline(always)]
    pub fn pair(&self, lane: usize, rank: u32) -> usize {
        self.tables.meaning[lane * self.tables.lane_bits + rank as usize].0.into()
    }

    /// The ranks of `other` that can go with one of `variable`.
    #[inline(always)]
    pub fn compatible(&self, variable: usize, rank: u32, other: usize) -> u64 {
        self.tables.lane(self.tables.row(self.pair(variable, rank)), other)
    }

    #[inline(always)]
    pub fn keep(&mut self, variable: usize, ranks: u64) -> Result<(), Wipeout> {
        let old = self.get(variable);
        if old & ranks == 0 {
            return Err(Wipeout);
        }
        for rank in ones(old & !ranks) {
            self.tables.remove(self.state, self.pair(variable, rank as u32));
            self.has_changed = true;
            self.work += 4;
        }
        Ok(())
    }

    /// Removes the pairs that conflict with all that is left of a lane.
    #[inline(always)]
    pub fn require_one_in(&mut self, lane: usize) -> Result<(), Wipeout> {
        let mut options = Options::default();
        for rank in ones(self.get(lane)) {
            options.push(self.pair(lane, rank as u32));
        }
        self.require_one_of(&options)
    }

    /// Removes the pairs that conflict with every option.
    #[inline(always)]
    pub fn require_one_of(&mut self, options: &Options) -> Result<(), Wipeout> {
        match options.pairs.get(..options.count) {
            Some([]) => return Err(Wipeout),
            Some(&[only]) => self.keep_union([only]),
            Some(&[first, second]) => self.keep_union([first, second]),
            Some(&[first, second, third]) => self.keep_union([first, second, third]),
            Some(_) => self.keep_union(options.pairs),
            None => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn keep_union<const N: usize>(&mut self, pairs: [usize; N]) {
        let Tables { variable_blocks, lane_blocks, .. } = *self.tables;
        let rows = pairs.map(|pair| self.tables.row(pair));
        let union = |block: usize| {
            let mut union = [0; 8];
            for row in rows {
                union = std::array::from_fn(|index| union[index] | row[block].0[index]);
            }
            union
        };
        // Mostly nothing goes, which the variables' own lanes show.
        let mut lost = [0; 8];
        for (block, own) in self.state[..variable_blocks].iter().enumerate() {
            let union = union(block);
            lost = std::array::from_fn(|index| lost[index] | own.0[index] & !union[index]);
        }
        self.work += 4 + N * variable_blocks;
        if lost.into_iter().fold(0, |any, lost| any | lost) != 0 {
            for (block, own) in self.state[..lane_blocks].iter_mut().enumerate() {
                let union = union(block);
                *own = Block(std::array::from_fn(|index| own.0[index] & union[index]));
            }
            self.has_changed = true;
            self.work += N * lane_blocks;
        }
    }
}
