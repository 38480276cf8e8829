//! Counts by forward checking, once what is left of a problem has at most sixteen variables of sixteen values.
//!
//! A depth-first search spends most of its time on mispredicted branches. Here the variables take one order, so the
//! states of a depth have the same ones open, and a register holds one variable's domain in many states. Whatever the
//! model's lanes, its open variables and live values are packed afresh, so larger problems meet no cliff.

use smallvec::SmallVec;

use super::Tables;
use super::frontier::{BATCH, Frontier, slot};
use super::simd::{Block, Supports, Vector};
use super::tables::{lane, word};
use crate::domain::ones;
use crate::run::{Advance, Meter, Stop};

const LANES: usize = 16;
const NODES_PER_STEP: u64 = 64;

pub(super) struct Batch {
    /// For each open variable and each of its values, what that leaves of every domain.
    rows: Box<[[[u16; LANES]; LANES]; LANES]>,
    /// For each frontier, from the variable that it branches on to the later ones.
    supports: Box<[[Supports; LANES]; LANES]>,
    /// The states with one variable open, those with two, and so on.
    frontiers: Vec<Frontier>,
    /// The frontier that is looked at next.
    current: usize,
    /// Frontiers from this one on are empty for good, so the one before it need not wait for a full batch.
    drained: usize,
    /// Whether the open variables all differ, and have no value to spare.
    is_permutation: bool,
}

/// The order of search: next is the variable that is expected to have the fewest values left, leaning towards one
/// that constrains the others. `shares` tell how much of one's domain a value of another leaves, on average.
fn order(mut sizes: [f32; LANES], shares: &[[f32; LANES]]) -> SmallVec<[usize; LANES]> {
    let mut order: SmallVec<[usize; LANES]> = (0..shares.len()).collect();
    for (size, row) in sizes.iter_mut().zip(shares) {
        *size *= row[..shares.len()].iter().product::<f32>();
    }
    for depth in 0..order.len() {
        let smaller =
            |best: usize, next: usize| if sizes[order[next]] < sizes[order[best]] { next } else { best };
        let best = (depth..order.len()).fold(depth, smaller);
        order.swap(depth, best);
        sizes.iter_mut().zip(shares[order[depth]]).for_each(|(size, share)| *size *= share);
    }
    order
}

impl Batch {
    pub fn new() -> Self {
        let table = || Box::new([[Supports::default(); LANES]; LANES]);
        Self {
            rows: table(),
            supports: table(),
            frontiers: Vec::new(),
            current: 0,
            drained: 0,
            is_permutation: false,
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
        let (mut lanes, count) = ([(0, 0); LANES], variables.len());
        for (own, &variable) in lanes.iter_mut().zip(variables) {
            *own = (variable, lane::<BITS>(state, variable));
        }
        // If they fit, a value has the same bit in every domain.
        let all = lanes.iter().fold(0, |all, own| all | own.1);
        let is_aligned = all.count_ones() as usize <= LANES;
        let pack = |blocks: &[Block]| {
            let mut packed = [0u16; LANES];
            for (packed, &(variable, live)) in packed.iter_mut().zip(&lanes[..count]) {
                let (bits, places) =
                    (lane::<BITS>(blocks, variable) & live, if is_aligned { all } else { live });
                *packed = if BITS <= LANES { bits } else { vector.gather_bits(bits, places) } as u16;
            }
            packed
        };
        let domains = pack(state);
        let sizes = domains.map(|domain| domain.count_ones().max(1) as f32);
        let mut shares = [[1.0; LANES]; LANES];
        self.is_permutation = all.count_ones() as usize == count;
        for (own, &(variable, live)) in lanes[..count].iter().enumerate() {
            let (first, mut allowed) = (tables.graph.pairs.of(variable).start, [0u16; LANES]);
            for (rank, value) in ones(live).zip(ones(domains[own].into())) {
                let row = pack(tables.row(first + rank));
                allowed = std::array::from_fn(|other| allowed[other] + row[other].count_ones() as u16);
                self.is_permutation &= row.iter().map(|domain| domain >> value & 1).sum::<u16>() == 1;
                self.rows[own][usize::from(slot(1 << value))] = row;
            }
            shares[own] =
                std::array::from_fn(|other| f32::from(allowed[other]) / (sizes[own] * sizes[other]));
            shares[own][own] = 1.0;
        }
        self.arrange(&domains, &order(sizes, &shares[..count]));
    }

    fn arrange(&mut self, domains: &[u16; LANES], order: &[usize]) {
        while self.frontiers.len() < order.len() {
            self.frontiers.push(Frontier::new(self.frontiers.len() + 1));
        }
        for frontier in &mut self.frontiers {
            frontier.len = 0;
            frontier.tried = 0;
        }
        (self.current, self.drained) = (order.len() - 1, order.len());
        self.frontiers[self.current].len = 1;
        for (depth, &own) in order.iter().enumerate() {
            self.frontiers[self.current].domains[depth][0] = domains[own];
            for slot in ones(domains[own].into()).map(|value| usize::from(slot(1 << value))) {
                for (supports, &later) in
                    self.supports[self.current - depth].iter_mut().zip(&order[depth + 1..])
                {
                    supports[slot] = self.rows[own][slot][later];
                }
            }
        }
    }

    /// The nodes so far, over those predicted. Only the share of its values that a frontier has tried has reached the next.
    pub fn fraction_done(&self) -> f64 {
        let mut reached = 1.0;
        let mut nodes = 0.0;
        let mut predicted = 0.0;
        for frontier in self.frontiers.iter().rev() {
            let untried: u32 =
                frontier.domains[0][..frontier.len].iter().map(|values| values.count_ones()).sum();
            let values = frontier.tried as f64 + f64::from(untried);
            if values > 0.0 && reached > 0.0 {
                nodes += frontier.tried as f64;
                predicted += values / reached;
                reached *= frontier.tried as f64 / values;
            }
        }
        nodes / f64::max(predicted, 1.0)
    }

    /// Adds the solutions of the loaded subproblem to `total`.
    #[inline(always)]
    pub fn count<V: Vector>(
        &mut self,
        vector: V,
        total: &mut u128,
        meter: &mut Meter,
    ) -> Result<Advance, Stop> {
        while self.drained > 0 {
            let (current, is_top) = (self.current, self.current + 1 == self.drained);
            let (lower, frontier) = self.frontiers.split_at_mut(current);
            let frontier = &mut frontier[0];
            if frontier.len == 0 && is_top {
                (self.current, self.drained) = (current.saturating_sub(1), current);
            } else if frontier.len < BATCH && !is_top {
                self.current += 1;
            } else if let Some(below) = lower.last_mut() {
                let (nodes, kept) = match self.is_permutation {
                    true => frontier.step::<V, true>(vector, &self.supports[current], below),
                    false => frontier.step::<V, false>(vector, &self.supports[current], below),
                };
                frontier.tried += nodes as u64;
                meter.add_nodes(nodes as u64)?;
                meter.failures += (nodes - kept) as u64;
                meter.work(nodes as u64 / NODES_PER_STEP)?;
                self.current -= 1;
                if meter.is_turn_over() {
                    return Ok(Advance::Paused);
                }
            } else {
                // Each value of the last variable is a solution.
                let domains = &frontier.domains[0][..std::mem::take(&mut frontier.len)];
                let solutions: u32 = domains.iter().map(|domain| domain.count_ones()).sum();
                meter.add_nodes(solutions.into())?;
                meter.work(u64::from(solutions) / NODES_PER_STEP)?;
                *total += u128::from(solutions);
            }
        }
        Ok(Advance::Exhausted)
    }
}
