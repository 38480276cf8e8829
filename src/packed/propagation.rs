//! Propagation on the lanes, with filters. The cheap rules go first, and any change goes back to them.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::filters::{Filters, Lanes, Scratch, Wipeout};
use super::residual::{Exchange, Residual};
use super::simd::{Block, Vector};
use crate::domain::{low_bits, ones};
use crate::run::{Meter, Stop};

/// The work of the filters, in their rough nanoseconds, that makes a step.
const WORK_PER_STEP: usize = 32;
/// An implied filter is dropped if in this many calls it prunes less often than this.
const TRIAL_CALLS: u32 = 1024;
const MIN_PRUNINGS: u32 = 64;
/// A variable's lane, and any other, is examined for common conflicts once it has no more pairs than this.
const MAX_EXAMINED: [u32; 2] = [4, 3];

/// What a conflict is blamed on.
pub(super) enum Culprit {
    Lane(usize),
    Filter(usize),
    Unknown,
}

#[derive(Clone, Copy, Default)]
struct Trial {
    calls: u32,
    prunings: u32,
}

pub(super) struct Propagation<V> {
    vector: V,
    filters: Arc<Filters>,
    pub residual: Option<Residual>,
    /// The lanes as the filters last saw them, and as the search for common conflicts did.
    filtered: Vec<Block>,
    examined: Vec<Block>,
    /// The filters that must run, and those that have not been dropped.
    due: FixedBitSet,
    in_use: FixedBitSet,
    trials: Vec<Trial>,
    scratch: Scratch,
    forced: Vec<u16>,
    work: usize,
}

/// A bit for each lane of a block that has at most `count` pairs.
#[inline(always)]
pub(super) fn at_most(vector: impl Vector, bits: usize, block: &Block, count: u32) -> u64 {
    match bits {
        8 => vector.at_most::<8>(block, count),
        16 => vector.at_most::<16>(block, count),
        32 => vector.at_most::<32>(block, count),
        _ => vector.at_most::<64>(block, count),
    }
}

/// A bit for each lane of a block that differs from its `copy`, which is brought up to date.
#[inline(always)]
fn changed(vector: impl Vector, bits: usize, block: &Block, copy: &mut Block) -> u64 {
    let difference = Block(std::array::from_fn(|index| block.0[index] ^ copy.0[index]));
    *copy = *block;
    !at_most(vector, bits, &difference, 0) & low_bits(512 >> bits.trailing_zeros())
}

impl<V: Vector> Propagation<V> {
    pub fn new(vector: V, filters: &Arc<Filters>, residual: Option<Residual>) -> Self {
        let count = filters.filters.len();
        Self {
            vector,
            filters: Arc::clone(filters),
            residual,
            filtered: vec![Block::default(); filters.tables.variable_blocks],
            examined: vec![Block::default(); filters.tables.lane_blocks],
            due: FixedBitSet::with_capacity(count),
            in_use: (0..count).collect(),
            trials: vec![Trial::default(); count],
            scratch: Scratch::default(),
            forced: Vec::new(),
            work: 0,
        }
    }

    /// Takes nothing as propagated.
    pub fn reset(&mut self) {
        self.filtered.fill(Block::default());
        self.examined.fill(Block::default());
        self.residual.iter_mut().for_each(Residual::reset);
    }

    /// Takes a state as propagated, before a change to it.
    #[inline(always)]
    pub fn start_from(&mut self, state: &[Block]) {
        for copy in [&mut self.filtered, &mut self.examined] {
            copy.iter_mut().zip(state).for_each(|(copy, block)| *copy = *block);
        }
        self.due.clear();
    }

    /// Propagates to a fixpoint, or to a conflict.
    #[inline(always)]
    pub fn run(&mut self, state: &mut [Block], meter: &mut Meter) -> Result<Option<Culprit>, Stop> {
        let culprit = loop {
            if let Err(lane) = self.find_singles(state) {
                break Some(Culprit::Lane(lane));
            }
            if !self.forced.is_empty() {
                meter.add_nodes(self.forced.len() as u64)?;
                self.filters.tables.assign(state, &self.forced);
                continue;
            }
            match self.filter(state) {
                Ok(true) => continue,
                Ok(false) => {}
                Err(filter) => break Some(Culprit::Filter(filter)),
            }
            if self.remove_common_conflicts(state) {
                continue;
            }
            let Some(residual) = &mut self.residual else { break None };
            match residual.exchange(&self.filters, state, meter)? {
                Exchange::Changed => {}
                Exchange::Unchanged => break None,
                Exchange::Conflict => break Some(Culprit::Unknown),
            }
        };
        meter.work(2 + (std::mem::take(&mut self.work) / WORK_PER_STEP) as u64)?;
        Ok(culprit)
    }

    /// Lists the last pair of each open lane that has only one. The error is a lane that has none.
    #[inline(always)]
    fn find_singles(&mut self, state: &[Block]) -> Result<(), usize> {
        let tables = &self.filters.tables;
        let bits = tables.lane_bits;
        self.forced.clear();
        for (block, own) in state[..tables.lane_blocks].iter().enumerate() {
            let empty = at_most(self.vector, bits, own, 0);
            if empty != 0 {
                return Err(tables.first_lane(block) + empty.trailing_zeros() as usize);
            }
            for lane in ones(at_most(self.vector, bits, own, 1) & tables.open_lanes(state, block)) {
                let rank = (own.0[lane * bits / 64] >> (lane * bits % 64)).trailing_zeros() as usize;
                let pair = tables.meaning[block * 512 + lane * bits + rank].0;
                // Several lanes may force one pair at once.
                if !self.forced.contains(&pair) {
                    self.forced.push(pair);
                }
            }
        }
        self.work += (2 + self.forced.len()) * tables.stride;
        Ok(())
    }

    /// Runs the filters of the variables that have changed, and tells whether any pruned. The implied ones wait until
    /// the others have nothing to do. The error is one that fails.
    #[inline(always)]
    fn filter(&mut self, state: &mut [Block]) -> Result<bool, usize> {
        let Filters { tables, filters, readers, .. } = &*self.filters;
        for (block, copy) in self.filtered.iter_mut().enumerate() {
            for lane in ones(changed(self.vector, tables.lane_bits, &state[block], copy)) {
                let readers =
                    readers.get(tables.first_lane(block) + lane).map_or(&[][..], FixedBitSet::as_slice);
                self.due.as_mut_slice().iter_mut().zip(readers).for_each(|(due, readers)| *due |= readers);
            }
        }
        self.due.intersect_with(&self.in_use);
        let mut has_changed = false;
        while let Some(position) = self.due.minimum() {
            if has_changed && filters[position].is_implied {
                break;
            }
            self.due.remove(position);
            let mut lanes = Lanes::new(tables, state);
            let result = filters[position].run(&mut lanes, &mut self.scratch);
            let has_pruned = result.is_err() || lanes.has_changed;
            self.work += lanes.work;
            if filters[position].is_implied {
                let trial = &mut self.trials[position];
                trial.calls += 1;
                trial.prunings += u32::from(has_pruned);
                if trial.calls == TRIAL_CALLS {
                    self.in_use.set(position, std::mem::take(trial).prunings >= MIN_PRUNINGS);
                }
            }
            result.map_err(|Wipeout| position)?;
            has_changed |= has_pruned;
        }
        Ok(has_changed)
    }

    /// Removes the pairs that conflict with all that is left of some lane, and tells whether there were any. For a
    /// variable's lane that is arc consistency, and for the places of a value it is locked candidates.
    #[inline(always)]
    fn remove_common_conflicts(&mut self, state: &mut [Block]) -> bool {
        let tables = &self.filters.tables;
        for (block, copy) in self.examined.iter_mut().enumerate() {
            let most = MAX_EXAMINED[usize::from(block >= tables.variable_blocks)];
            let small =
                at_most(self.vector, tables.lane_bits, &state[block], most) & tables.open_lanes(state, block);
            let due = changed(self.vector, tables.lane_bits, &state[block], copy) & small;
            let mut lanes = Lanes::new(tables, state);
            for lane in ones(due) {
                // A lane is empty only after a change, so the next round finds it.
                _ = lanes.require_one_in(tables.first_lane(block) + lane);
            }
            self.work += lanes.work;
            if lanes.has_changed {
                return true;
            }
        }
        false
    }
}
