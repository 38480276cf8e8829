//! The search of an exact cover: Knuth's Algorithm X, on lanes of bits instead of links.

mod matrix;
mod state;

use std::sync::Arc;

pub(crate) use matrix::Incidence;
use matrix::Matrix;
use state::{Verdict, fill, has, judge, take};

use super::simd::Vector;
use crate::domain::Domain;
use crate::run::{Advance, Atom, Decision, Meter, Search, Stop};

/// Lanes are packed afresh when that makes them this many times shorter. Below the second length it gains nothing.
const MIN_SHRINKING: usize = 4;
const MIN_REPACKED_WORDS: usize = 4;

/// A choice point. Its state, and then its untried options, lie in the arena from `start`.
#[derive(Clone, Copy)]
struct Frame {
    start: usize,
    /// How many of the repacked matrices are in use. With none, the root's is.
    repacks: usize,
    /// The option that is being tried.
    taken: u32,
    /// How many options have been tried, with that one.
    tried: u32,
}

pub(super) struct CoverSearch<V> {
    vector: V,
    incidence: Arc<Incidence>,
    /// Whether solutions come in lexicographic order, rather than by the item with the fewest options.
    is_ordered: bool,
    matrices: Vec<Matrix>,
    arena: Vec<u64>,
    stack: Vec<Frame>,
    /// The words of a state that are not live options.
    head: usize,
    /// The options that the path takes.
    given: Vec<u32>,
    /// Whether the path's own state is a solution that has not been reported.
    is_fresh: bool,
    /// The root's live options after the path.
    start_live: Vec<u64>,
    values: Vec<i64>,
    /// The options that are 1 in `values`.
    shown: Vec<u32>,
}

impl<V: Vector> CoverSearch<V> {
    pub fn new(vector: V, incidence: Arc<Incidence>, is_ordered: bool) -> Self {
        Self {
            vector,
            is_ordered,
            matrices: Vec::new(),
            arena: Vec::new(),
            stack: Vec::new(),
            head: incidence.primary.div_ceil(64) + incidence.quotas.len(),
            given: Vec::new(),
            is_fresh: false,
            start_live: Vec::new(),
            values: vec![0; incidence.root.options.len()],
            shown: Vec::new(),
            incidence,
        }
    }

    #[inline(always)]
    fn matrix(&self, repacks: usize) -> &Matrix {
        repacks.checked_sub(1).map_or(&self.incidence.root, |last| &self.matrices[last])
    }

    /// Makes a choice point of the state at `start`, whose open `item` has `count` options.
    #[inline(always)]
    fn branch(&mut self, start: usize, mut repacks: usize, item: usize, count: u32) {
        let (words, first) = (self.matrix(repacks).words, start + self.head);
        let left = self.arena[first..first + words].iter().map(|word| word.count_ones() as usize).sum();
        if count > 1 && Matrix::words_for(left).max(MIN_REPACKED_WORDS) * MIN_SHRINKING <= words {
            self.matrices.resize_with(self.matrices.len().max(repacks + 1), Matrix::default);
            let (earlier, later) = self.matrices.split_at_mut(repacks);
            let parent = earlier.last().unwrap_or(&self.incidence.root);
            later[0].repack(parent, &self.arena[first..first + words], &self.incidence);
            fill(&mut self.arena[first..first + later[0].words], left);
            repacks += 1;
        }
        let matrix = repacks.checked_sub(1).map_or(&self.incidence.root, |last| &self.matrices[last]);
        let (state, rest) = self.arena[start..].split_at_mut(self.head + matrix.words);
        let ((head, live), untried) = (state.split_at(self.head), &mut rest[..matrix.words]);
        if self.is_ordered {
            // The first option of a solution comes no later than the last option of any open item.
            let last = |item: usize| {
                let (start, lane) = matrix.lane::<0>(item);
                let words = lane.iter().zip(&live[start..]).map(|(lane, live)| lane & live).enumerate();
                words
                    .rev()
                    .find(|word| word.1 != 0)
                    .map_or(0, |(index, word)| (start + index) * 64 + word.ilog2() as usize)
            };
            let open = (0..self.incidence.primary).filter(|&item| has(head, item));
            fill(untried, open.map(last).min().unwrap_or(0) + 1);
        } else {
            let (start, lane) = matrix.lane::<0>(item);
            untried.fill(0);
            untried[start..start + lane.len()].copy_from_slice(lane);
        }
        for (untried, live) in untried.iter_mut().zip(live) {
            *untried &= live;
        }
        self.stack.push(Frame { start, repacks, taken: 0, tried: 0 });
    }

    /// Tries the options of the last choice point until one leads somewhere, and tells whether that is a solution.
    #[inline(always)]
    fn step<const WORDS: usize>(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let depth = self.stack.len() - 1;
        let (Frame { start, repacks, .. }, incidence) = (self.stack[depth], &*self.incidence);
        let matrix = repacks.checked_sub(1).map_or(&incidence.root, |last| &self.matrices[last]);
        let words = if WORDS > 0 { WORDS } else { matrix.words };
        let size = self.head + 2 * words;
        if self.arena.len() < start + 2 * size {
            self.arena.resize(start + 2 * size, 0);
        }
        let (parent, child) = self.arena[start..start + 2 * size].split_at_mut(size);
        let (parent_head, rest) = parent.split_at_mut(self.head);
        let (parent_live, untried) = rest.split_at_mut(words);
        let (head, rest) = child.split_at_mut(self.head);
        let (live, untried) = (&mut rest[..words], &mut untried[..words]);
        loop {
            let Some(index) = untried.iter().rposition(|&word| word != 0) else {
                self.stack.pop();
                return Ok(false);
            };
            let bit = index * 64 + untried[index].ilog2() as usize;
            untried[index] &= !(1 << (bit % 64));
            meter.add_nodes(1)?;
            if WORDS == 0 {
                meter.work((incidence.primary * words / 256) as u64)?;
            }
            for (word, &parent) in head.iter_mut().zip(&*parent_head) {
                *word = parent;
            }
            live.copy_from_slice(parent_live);
            if self.is_ordered {
                live[..index].fill(0);
                live[index] &= u64::MAX << (bit % 64);
            }
            take::<WORDS>(incidence, matrix, bit, head, live);
            self.stack[depth].taken = matrix.options[bit];
            self.stack[depth].tried += 1;
            match judge::<WORDS>(incidence, matrix, head, live) {
                Verdict::Dead => meter.failures += 1,
                Verdict::Solved => return Ok(true),
                Verdict::Open(item, count) => {
                    self.branch(start + size, repacks, item, count);
                    return Ok(false);
                }
            }
        }
    }

    /// Goes on to the next solution. With a `total`, solutions are added to it instead.
    fn search(&mut self, mut total: Option<&mut u128>, meter: &mut Meter) -> Result<Advance, Stop> {
        self.vector.enabled(
            #[inline(always)]
            || {
                let mut is_solved = std::mem::take(&mut self.is_fresh);
                loop {
                    match &mut total {
                        Some(total) => **total += u128::from(is_solved),
                        None if is_solved => return Ok(Advance::Solution),
                        None => {}
                    }
                    let Some(frame) = self.stack.last() else { return Ok(Advance::Exhausted) };
                    if meter.is_turn_over() {
                        return Ok(Advance::Paused);
                    }
                    is_solved = match self.matrix(frame.repacks).words {
                        1 => self.step::<1>(meter),
                        2 => self.step::<2>(meter),
                        4 => self.step::<4>(meter),
                        8 => self.step::<8>(meter),
                        _ => self.step::<0>(meter),
                    }?;
                }
            },
        )
    }

    /// Makes the state of a path at the start of the arena. `false` means that the path contradicts itself.
    fn apply(&mut self, path: &[Decision]) -> bool {
        let (incidence, root) = (&*self.incidence, &self.incidence.root);
        self.arena.clear();
        self.arena.resize(self.head + 2 * root.words, 0);
        let (head, rest) = self.arena.split_at_mut(self.head);
        let live = &mut rest[..root.words];
        fill(head, incidence.primary);
        fill(live, root.options.len());
        for quota in (0..incidence.quotas.len()).filter(|&quota| incidence.quotas[quota].1 == 0) {
            root.clear::<0>(incidence.exclusive + quota, live);
        }
        for option in path.iter().filter(|decision| !decision.allows(1)).map(|decision| decision.index()) {
            live[option / 64] &= !(1 << (option % 64));
        }
        self.given.clear();
        self.given
            .extend(path.iter().filter(|decision| !decision.allows(0)).map(|decision| decision.variable));
        self.given.sort_unstable();
        self.given.dedup();
        let fits = self.given.iter().all(|&option| {
            let is_live = has(live, option as usize);
            take::<0>(incidence, root, option as usize, head, live);
            is_live
        });
        live.clone_into(&mut self.start_live);
        fits
    }
}

impl<V: Vector> Search for CoverSearch<V> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        self.stack.clear();
        self.is_fresh = false;
        meter.work((path.len() + self.incidence.primary) as u64)?;
        if !self.apply(path) {
            return Ok(false);
        }
        match judge::<0>(&self.incidence, &self.incidence.root, &self.arena[..self.head], &self.start_live) {
            Verdict::Dead => return Ok(false),
            Verdict::Solved => self.is_fresh = true,
            Verdict::Open(item, count) => self.branch(0, 0, item, count),
        }
        Ok(true)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        let advance = self.search(None, meter)?;
        if advance == Advance::Solution {
            for option in self.shown.drain(..) {
                self.values[option as usize] = 0;
            }
            self.shown.extend(self.stack.iter().map(|frame| frame.taken).chain(self.given.iter().copied()));
            for &option in &self.shown {
                self.values[option as usize] = 1;
            }
        }
        Ok(advance)
    }

    fn solution(&self) -> &[i64] {
        &self.values
    }

    fn count(&mut self, total: &mut u128, meter: &mut Meter) -> Result<Advance, Stop> {
        self.search(Some(total), meter)
    }

    fn domain(&self, variable: usize) -> Domain {
        let is_given = self.given.binary_search(&(variable as u32)).is_ok();
        Domain::from(i64::from(is_given)..=i64::from(is_given || has(&self.start_live, variable)))
    }

    fn fraction_done(&self) -> f64 {
        self.stack.iter().rev().fold(0.0, |below, frame| {
            let words = self.matrix(frame.repacks).words;
            let untried = self.arena[frame.start + self.head + words..][..words].iter();
            let untried = f64::from(untried.map(|word| word.count_ones()).sum::<u32>());
            let tried = f64::from(frame.tried);
            (tried - 1.0 + below).max(0.0) / (tried + untried).max(1.0)
        })
    }

    fn branches(&self) -> Option<Vec<Decision>> {
        let frame = self.stack.first().filter(|_| !self.is_ordered)?;
        let matrix = self.matrix(frame.repacks);
        let untried = &self.arena[self.head + matrix.words..][..matrix.words];
        let options = matrix.options.iter().enumerate().filter(|&(bit, _)| has(untried, bit));
        Some(options.map(|(_, &option)| Decision::new(option as usize, Atom::Equal, 1)).collect())
    }
}
