//! Counts by forward checking, smallest domain first, once what is left of a problem fits one register.
//!
//! A depth-first search spends most of its time on mispredicted branches. Here the states of one depth are expanded
//! many at a time: every child is written, and kept or not by a conditional increment. Whatever the model's lanes,
//! its open variables and live values are packed afresh into sixteen by sixteen, so larger problems meet no cliff.

use smallvec::SmallVec;

use super::Tables;
use super::tables::{lane, word};
use super::vector::{Block, Compact, Vector};
use crate::domain::ones;
use crate::run::{Advance, Meter, Stop};

const LANES: usize = 16;
/// How many states are expanded together: enough to hide the loop exits, and few enough to stay in the L1 cache.
const WIDTH: usize = 64;
/// A level is refilled only when it has fewer than `WIDTH` states, and each state has at most `LANES` children.
const CAPACITY: usize = WIDTH * (LANES + 1);
const NODES_PER_STEP: u64 = 8;

/// The states with one number of variables assigned. An assigned variable's lane is zero.
struct Level {
    states: Box<[Compact]>,
    len: usize,
}

pub(super) struct Batch {
    /// A row for each lane and value. It also clears its own lane.
    rows: Box<[Compact; LANES * LANES]>,
    levels: Vec<Level>,
    variables: usize,
    /// The level that is looked at next. Those above `drained` are empty for good, so that one need not wait for a
    /// full batch.
    depth: usize,
    drained: usize,
}

/// A state of the batch with its chosen lane and that lane's untried values, in one word so as to move as one.
#[derive(Clone, Copy)]
struct Task(u32);

impl Task {
    #[inline(always)]
    fn new(state: usize, lane: usize, values: u16) -> Self {
        Self((state << 24 | lane << 20) as u32 | u32::from(values))
    }

    #[inline(always)]
    fn state(self) -> usize {
        (self.0 >> 24) as usize
    }

    /// The row of its first untried value.
    #[inline(always)]
    fn row(self) -> usize {
        usize::from(((self.0 >> 16) + self.0.trailing_zeros()) as u8)
    }

    #[inline(always)]
    fn rest(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    #[inline(always)]
    fn has_values(self) -> bool {
        self.0 as u16 != 0
    }
}

impl Batch {
    pub fn new() -> Self {
        Self {
            rows: Box::new([Compact::default(); LANES * LANES]),
            levels: Vec::new(),
            variables: 0,
            depth: 0,
            drained: 0,
        }
    }

    /// The open variables of a state, if they and their values are few enough.
    #[inline(always)]
    pub fn fitting<const BITS: usize>(tables: &Tables, state: &[Block]) -> Option<SmallVec<[usize; LANES]>> {
        let count = tables.graph.pairs.variable_count();
        let mut variables = SmallVec::new();
        for group in 0..count.div_ceil(64) {
            let open = ones(word(&state[tables.lane_blocks..], group)).map(|bit| group * 64 + bit);
            for variable in open.take_while(|&variable| variable < count) {
                if variables.len() == LANES || lane::<BITS>(state, variable).count_ones() as usize > LANES {
                    return None;
                }
                variables.push(variable);
            }
        }
        Some(variables)
    }

    /// Packs the subproblem over `variables`, of which there is at least one.
    #[inline(always)]
    pub fn load<V: Vector, const BITS: usize>(
        &mut self,
        vector: V,
        tables: &Tables,
        state: &[Block],
        variables: &[usize],
    ) {
        let pack = |blocks: &[Block]| {
            let mut packed = Compact::default();
            for (packed, &variable) in packed.0.iter_mut().zip(variables) {
                *packed =
                    vector.gather_bits(lane::<BITS>(blocks, variable), lane::<BITS>(state, variable)) as u16;
            }
            packed
        };
        for (own, &variable) in variables.iter().enumerate() {
            for (value, rank) in ones(lane::<BITS>(state, variable)).enumerate() {
                let row = &mut self.rows[own * LANES + value];
                *row = pack(tables.row(tables.graph.pairs.of(variable).start + rank));
                row.0[own] = 0;
            }
        }
        (self.variables, self.depth, self.drained) = (variables.len(), 0, 0);
        while self.levels.len() < self.variables {
            self.levels.push(Level { states: vec![Compact::default(); CAPACITY].into(), len: 0 });
        }
        for level in &mut self.levels {
            level.len = 0;
        }
        self.levels[0].states[0] = pack(state);
        self.levels[0].len = 1;
    }

    /// Adds the solutions of the loaded subproblem to `total`.
    #[inline(always)]
    pub fn count<V: Vector>(
        &mut self,
        vector: V,
        total: &mut u128,
        meter: &mut Meter,
    ) -> Result<Advance, Stop> {
        let last = self.variables - 1;
        let (mut depth, mut drained) = (self.depth, self.drained);
        while drained <= last {
            let len = self.levels[depth].len;
            if depth == last && len > 0 {
                // Each value of the last variable is a solution.
                let level = &mut self.levels[last];
                let values = |state: &Compact| state.0.iter().fold(0, |all, lane| all | lane).count_ones();
                let solutions = level.states[..len].iter().map(values).sum::<u32>();
                level.len = 0;
                meter.add_nodes(solutions.into())?;
                meter.work(u64::from(solutions) / NODES_PER_STEP)?;
                *total += u128::from(solutions);
            } else if len >= WIDTH || (depth == drained && len > 0) {
                let (nodes, kept) = vector.enabled(
                    #[inline(always)]
                    || self.expand(vector, depth),
                );
                meter.add_nodes(nodes as u64)?;
                meter.failures += (nodes - kept) as u64;
                meter.work(nodes as u64 / NODES_PER_STEP)?;
                depth += 1;
                if meter.is_turn_over() {
                    (self.depth, self.drained) = (depth, drained);
                    return Ok(Advance::Paused);
                }
            } else if depth == drained {
                drained += 1;
                depth += 1;
            } else {
                depth -= 1;
            }
        }
        Ok(Advance::Exhausted)
    }

    /// Expands a batch of one level into the next. Returns how many children it tried, and how many it kept.
    #[inline(always)]
    fn expand<V: Vector>(&mut self, vector: V, depth: usize) -> (usize, usize) {
        let [level, below] =
            self.levels.get_disjoint_mut([depth, depth + 1]).expect("the last level is never expanded");
        let size = level.len.min(WIDTH);
        level.len -= size;
        let states = &level.states[level.len..][..WIDTH];

        let mut tasks = [Task(0); WIDTH];
        for (index, (task, state)) in tasks.iter_mut().zip(&states[..size]).enumerate() {
            let lane = vector.smallest(state);
            *task = Task::new(index, lane, state.0[lane]);
        }

        let closed_lanes = 2 * (LANES - self.variables + depth + 1) as u32;
        let (mut pending, mut nodes, mut end) = (size, 0, below.len);
        while pending > 0 {
            nodes += pending;
            let round = std::mem::take(&mut pending);
            for index in 0..round.min(WIDTH) {
                let task = tasks[index];
                let (child, empty_lanes) =
                    vector.restrict(&states[task.state() % WIDTH], &self.rows[task.row()]);
                below.states[end] = child;
                end += usize::from(empty_lanes == closed_lanes);
                tasks[pending % WIDTH] = task.rest();
                pending += usize::from(task.rest().has_values());
            }
        }
        (nodes, end - std::mem::replace(&mut below.len, end))
    }
}
