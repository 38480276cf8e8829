//! A layer of states, each with the number of paths to it, and the making of the next.
//!
//! One hash table of a wide layer would miss the cache at every child. So children are first dealt into *shards* by their
//! hash, which only writes in sequence, and then each shard merges its equal states in a table that fits the cache.
//! Threads share out the parents, and then the shards. The order of the states is the same for any number of them.

use std::ops::Range;

use super::branches::{Branches, State};
use super::problem::Problem;
use super::program::{Program, Stage};
use crate::run::{Meter, Stop, share_out};

/// A shard is meant for about this many children, and there are at most two to the power of the next.
const SHARD_SIZE: usize = 1 << 13;
const SHARD_BITS: u32 = 8;
/// Fewer parents than this for each thread are not worth starting it.
const MIN_THREAD_SHARE: usize = 1 << 12;
const EMPTY: u32 = u32::MAX;

/// Each entry is a state's words, and then its count's, the least significant first.
#[derive(Clone, Default)]
pub(super) struct Layer {
    pub shards: Vec<Vec<u64>>,
    pub words: usize,
    pub limbs: usize,
}

/// A way from a state of one layer to a state of the next, by their places.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub parent: u32,
    pub child: u32,
    pub tuple: u32,
}

/// What one thread has dealt out. Its memory serves layer after layer.
#[derive(Default)]
pub(super) struct Hand {
    children: Vec<Vec<u64>>,
    /// If edges are wanted. Each has its child's shard in place of the child.
    edges: Vec<Edge>,
    stopped: Option<Stop>,
}

/// One shard's share of merging.
struct Merge<'a> {
    number: usize,
    shard: &'a mut Vec<u64>,
    /// If edges are wanted: where in the shard each child went.
    places: Vec<u32>,
    /// Whether every count fitted.
    result: Result<bool, Stop>,
}

/// The making of some of the next layer.
pub(super) struct Round<'a> {
    pub problem: &'a Problem,
    pub program: &'a Program,
    pub stage: &'a Stage,
    pub layer: &'a Layer,
    pub parents: Range<usize>,
    pub threads: usize,
}

/// Running out of memory must not end the process.
#[inline(always)]
pub(super) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
    if items.capacity() - items.len() >= more {
        return Ok(());
    }
    items.try_reserve_exact(more.max(items.len() / 2)).map_err(|_| Stop::MemoryLimit)
}

#[inline(always)]
fn hash<const W: usize>(state: &State<W>) -> u64 {
    state.iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

/// Adds a number that is no longer, and tells whether the sum fits.
#[inline(always)]
pub(super) fn add(total: &mut [u64], more: &[u64]) -> bool {
    let mut carry = 0;
    for (position, limb) in total.iter_mut().enumerate() {
        let sum = u128::from(*limb) + u128::from(more.get(position).copied().unwrap_or(0)) + carry;
        *limb = sum as u64;
        carry = sum >> 64;
    }
    carry == 0
}

impl Layer {
    /// The one state before any variable.
    pub fn root(words: usize) -> Self {
        Self { shards: vec![[vec![0; words], vec![1]].concat()], words, limbs: 1 }
    }

    /// Empties it, to become the layer after one of `width` states that each have at most `branching` children.
    pub fn prepare(&mut self, words: usize, limbs: usize, width: usize, branching: usize) {
        let shards =
            (width.saturating_mul(branching) / SHARD_SIZE).clamp(1, 1 << SHARD_BITS).next_power_of_two();
        if shards != self.shards.len() {
            self.shards = vec![Vec::new(); shards];
        }
        self.shards.iter_mut().for_each(Vec::clear);
        self.words = words;
        self.limbs = limbs;
    }

    fn stride(&self) -> usize {
        self.words + self.limbs
    }

    pub fn width(&self) -> usize {
        self.shards.iter().map(Vec::len).sum::<usize>() / self.stride().max(1)
    }

    pub fn bytes(&self) -> usize {
        self.width() * self.stride() * size_of::<u64>()
    }

    /// The entries from the one at `first`.
    pub fn entries(&self, first: usize) -> impl Iterator<Item = &[u64]> {
        let mut skipped = first * self.stride();
        self.shards.iter().flat_map(move |shard| {
            let own = skipped.min(shard.len());
            skipped -= own;
            shard[own..].chunks_exact(self.stride())
        })
    }

    /// Once the layer is complete, makes the children of edges into places in it.
    pub fn locate(&self, edges: &mut [Edge]) {
        let mut starts = vec![0];
        for shard in &self.shards {
            starts.push(starts[starts.len() - 1] + (shard.len() / self.stride()) as u32);
        }
        for edge in edges {
            edge.child = starts[edge.child as usize & ((1 << SHARD_BITS) - 1)] + (edge.child >> SHARD_BITS);
        }
    }
}

impl Round<'_> {
    /// Adds the children of the parents to `next`, and the ways to them to any `edges`. `false` means that a count needs
    /// more limbs than `next` has.
    pub fn run(
        &self,
        next: &mut Layer,
        hands: &mut Vec<Hand>,
        edges: Option<&mut Vec<Edge>>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        match self.layer.words {
            1 => self.run_with::<1>(next, hands, edges, meter),
            2 => self.run_with::<2>(next, hands, edges, meter),
            3 => self.run_with::<3>(next, hands, edges, meter),
            4 => self.run_with::<4>(next, hands, edges, meter),
            8 => self.run_with::<8>(next, hands, edges, meter),
            _ => self.run_with::<16>(next, hands, edges, meter),
        }
    }

    fn run_with<const W: usize>(
        &self,
        next: &mut Layer,
        hands: &mut Vec<Hand>,
        edges: Option<&mut Vec<Edge>>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let threads = self.threads.min(self.parents.len() / MIN_THREAD_SHARE).max(1);
        hands.resize_with(hands.len().max(threads), Hand::default);
        let hands = &mut hands[..threads];
        let wants_edges = edges.is_some();
        let share = self.parents.len().div_ceil(threads);
        let (shards, limbs) = (next.shards.len(), next.limbs);
        share_out(
            hands.iter_mut().zip(self.parents.clone().step_by(share)),
            threads,
            meter,
            |(hand, first), meter| {
                hand.children.resize_with(shards, Vec::new);
                let parents = first..self.parents.end.min(first + share);
                hand.stopped = self.deal::<W>(parents, limbs, hand, wants_edges, meter).err();
            },
        );
        hands.iter().find_map(|hand| hand.stopped).map_or(Ok(()), Err)?;

        let job = |(number, shard)| Merge { number, shard, places: Vec::new(), result: Ok(true) };
        let mut merges = Vec::from_iter(next.shards.iter_mut().enumerate().map(job));
        let run = merges.len().div_ceil(8 * threads);
        share_out(merges.chunks_mut(run), threads, meter, |merges, meter| {
            let mut index = Vec::new();
            for merge in merges {
                merge.result = merge.run::<W>(hands, W + limbs, &mut index, wants_edges, meter);
            }
        });
        if !merges.iter().try_fold(true, |all, merge| merge.result.map(|fits| all && fits))? {
            return Ok(false);
        }
        if let Some(edges) = edges {
            let mut places = Vec::from_iter(merges.iter().map(|merge| merge.places.iter()));
            for hand in hands {
                reserve(edges, hand.edges.len())?;
                edges.extend(hand.edges.iter().map(|&edge| {
                    let place = places[edge.child as usize].next().expect("each child has been merged");
                    Edge { child: place << SHARD_BITS | edge.child, ..edge }
                }));
            }
        }
        Ok(true)
    }

    fn deal<const W: usize>(
        &self,
        parents: Range<usize>,
        limbs: usize,
        hand: &mut Hand,
        wants_edges: bool,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Hand { children, edges, .. } = hand;
        children.iter_mut().for_each(Vec::clear);
        edges.clear();
        let shards = children.len();
        let mut branches = Branches::<W>::new(self.problem, self.program, self.stage);
        for (parent, entry) in parents.clone().zip(self.layer.entries(parents.start)) {
            let (state, count) = entry.split_first_chunk::<W>().expect("an entry begins with its state");
            branches.of(*state, meter, |child, tuple| {
                let shard = (hash(&child) >> (u64::BITS - SHARD_BITS)) as usize & (shards - 1);
                let pile = &mut children[shard];
                reserve(pile, W + limbs)?;
                pile.extend_from_slice(&child);
                pile.extend((0..limbs).map(|limb| count.get(limb).copied().unwrap_or(0)));
                if wants_edges {
                    reserve(edges, 1)?;
                    edges.push(Edge { parent: parent as u32, child: shard as u32, tuple });
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl Merge<'_> {
    fn run<const W: usize>(
        &mut self,
        hands: &[Hand],
        stride: usize,
        index: &mut Vec<u32>,
        wants_places: bool,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let piles = hands.iter().map(|hand| &hand.children[self.number]);
        let children = piles.clone().map(Vec::len).sum::<usize>() / stride;
        meter.wait(children as u64)?;
        let shard = &mut *self.shard;
        let mut width = shard.len() / stride;
        // At most a quarter full, so that the first probe nearly always settles it.
        let size = (4 * (width + children)).next_power_of_two();
        index.clear();
        reserve(index, size)?;
        index.resize(size, EMPTY);
        let state_of = |entry: &[u64]| *entry.first_chunk::<W>().expect("an entry begins with its state");
        // The slot that has the state, or else an empty one for it.
        let find = |state: State<W>, index: &[u32], shard: &[u64]| {
            let mut slot = hash(&state) as usize & (size - 1);
            while index[slot] != EMPTY && state_of(&shard[index[slot] as usize * stride..]) != state {
                slot = (slot + 1) & (size - 1);
            }
            slot
        };
        for place in 0..width {
            let slot = find(state_of(&shard[place * stride..]), index, shard);
            index[slot] = place as u32;
        }
        if wants_places {
            reserve(&mut self.places, children)?;
        }
        let mut fits = true;
        for entry in piles.flat_map(|pile| pile.chunks_exact(stride)) {
            let slot = find(state_of(entry), index, shard);
            if index[slot] == EMPTY {
                index[slot] = width as u32;
                width += 1;
                reserve(shard, stride)?;
                shard.extend(entry.iter().copied());
            } else {
                fits &= add(&mut shard[index[slot] as usize * stride..][W..stride], &entry[W..]);
            }
            if wants_places {
                self.places.push(index[slot]);
            }
        }
        Ok(fits)
    }
}
