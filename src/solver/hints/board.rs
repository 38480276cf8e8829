//! What is known of a puzzle, and the deduction that each fact came from.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::layout::{Lane, Layout};

const UNKNOWN: usize = usize::MAX;
/// A part with more variables than this is looked at only when no smaller one tells anything.
const MAX_SMALL_PART: usize = 12;
/// The easiest single is sought among this many.
const MAX_COMPARED: usize = 256;

/// That a pair is in the solution, or that it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Known {
    pub pair: usize,
    pub holds: bool,
}

impl Known {
    pub fn placed(pair: usize) -> Self {
        Self { pair, holds: true }
    }

    pub fn removed(pair: usize) -> Self {
        Self { pair, holds: false }
    }

    pub fn index(self) -> usize {
        2 * self.pair + usize::from(self.holds)
    }
}

/// The base lanes lie within as many cover lanes, so the rest of those goes.
pub(super) struct HallSet {
    pub bases: Vec<usize>,
    pub covers: Vec<usize>,
}

/// A deduction, with those of its facts that matter and the facts that they rest on. With no fact it is a contradiction.
#[derive(Clone)]
pub(super) struct Argument {
    pub why: Why,
    pub facts: Vec<Known>,
    pub premises: Vec<Known>,
}

/// The way from a supposition to a contradiction, and the facts from before that it rests on.
pub(super) struct Refutation {
    pub arguments: Vec<Argument>,
    pub premises: Vec<Known>,
    pub is_shortest: bool,
}

#[derive(Clone)]
pub(super) enum Why {
    Given,
    Supposed,
    /// This pair has taken this lane. A person sees that without a step.
    Taken(usize, usize),
    /// Nothing else is left in this lane.
    Single(usize),
    /// This part allows nothing else.
    Look(usize),
    Hall(Arc<HallSet>),
    Chain(Arc<Refutation>),
    /// A search with this many dead ends has found no other solution.
    Search(u64),
}

pub(super) struct Deduction {
    pub why: Why,
    /// Where its facts lie in the trail.
    pub facts: Range<usize>,
}

pub(super) struct Board {
    pub layout: Arc<Layout>,
    pub trail: Vec<Known>,
    pub deductions: Vec<Deduction>,
    /// For each fact, the position of its deduction.
    causes: Vec<usize>,
    /// For each lane, how many of its pairs are live.
    pub counts: Vec<usize>,
    /// The lanes that have one pair left, in the order in which they came to.
    singles: VecDeque<usize>,
    /// The parts with a variable that has changed: the small ones, and the large.
    due: [VecDeque<usize>; 2],
    is_due: FixedBitSet,
    /// Whether the latest deduction is a contradiction.
    pub is_broken: bool,
}

impl Board {
    pub fn new(layout: Layout) -> Self {
        let layout = Arc::new(layout);
        let mut board = Self {
            trail: Vec::new(),
            deductions: Vec::new(),
            causes: vec![UNKNOWN; 2 * layout.pairs.len()],
            counts: layout.lanes.iter().map(|lane| lane.pairs.len()).collect(),
            singles: Default::default(),
            due: Default::default(),
            is_due: FixedBitSet::with_capacity(layout.parts.len()),
            is_broken: false,
            layout: Arc::clone(&layout),
        };
        (0..layout.lanes.len()).for_each(|lane| board.note_count(lane));
        (0..layout.parts.len()).for_each(|part| board.wake(part));
        board
    }

    /// The position of the deduction of a fact, if that is known.
    pub fn cause(&self, fact: Known) -> Option<usize> {
        Some(self.causes[fact.index()]).filter(|&cause| cause != UNKNOWN)
    }

    pub fn is_live(&self, pair: usize) -> bool {
        self.cause(Known::removed(pair)).is_none()
    }

    pub fn is_placed(&self, pair: usize) -> bool {
        self.cause(Known::placed(pair)).is_some()
    }

    pub fn live(&self, lane: usize) -> impl Iterator<Item = usize> {
        self.layout.lanes[lane].pairs.iter().copied().filter(|&pair| self.is_live(pair))
    }

    /// What the deductions before `end` tell of some variables, as briefly as may be.
    pub fn known_of(&self, variables: &[usize], end: usize) -> Vec<Known> {
        let is_known = |fact: &Known| self.causes[fact.index()] < end;
        let mut facts = Vec::new();
        for pairs in variables.iter().map(|&variable| self.layout.pairs_of(variable)) {
            match pairs.clone().map(Known::placed).find(is_known) {
                Some(placed) => facts.push(placed),
                None => facts.extend(pairs.map(Known::removed).filter(is_known)),
            }
        }
        facts
    }

    fn note_count(&mut self, lane: usize) {
        if self.layout.lanes[lane].is_exact && self.counts[lane] == 1 {
            self.singles.push_back(lane);
        }
    }

    fn wake(&mut self, part: usize) {
        if !self.is_due.put(part) {
            self.due[usize::from(self.layout.parts[part].variables.len() > MAX_SMALL_PART)].push_back(part);
        }
    }

    /// Records those of `facts` that are new, and gives a lane that they leave empty.
    fn record(&mut self, layout: &Layout, why: Why, facts: impl IntoIterator<Item = Known>) -> Option<usize> {
        let (start, mut emptied) = (self.trail.len(), None);
        for fact in facts {
            if self.cause(fact).is_some() {
                continue;
            }
            self.causes[fact.index()] = self.deductions.len();
            self.trail.push(fact);
            for &lane in layout.lanes_of[fact.pair].iter().filter(|_| !fact.holds) {
                self.counts[lane] -= 1;
                self.note_count(lane);
                emptied = emptied.or((self.counts[lane] == 0 && layout.lanes[lane].is_exact).then_some(lane));
            }
            layout.parts_of[layout.pairs[fact.pair].variable].iter().for_each(|&part| self.wake(part));
        }
        if self.trail.len() > start {
            self.deductions.push(Deduction { why, facts: start..self.trail.len() });
        }
        emptied
    }

    /// Adds a deduction, and then removes what its placed pairs rule out in their lanes.
    pub fn deduce(&mut self, why: Why, facts: &[Known]) {
        let layout = Arc::clone(&self.layout);
        let mut emptied = self.record(&layout, why, facts.iter().copied());
        for placed in facts.iter().filter(|fact| fact.holds).map(|fact| fact.pair) {
            for &lane in &layout.lanes_of[placed] {
                let others = layout.lanes[lane].pairs.iter().filter(|&&pair| pair != placed);
                emptied = emptied.or(self.record(
                    &layout,
                    Why::Taken(placed, lane),
                    others.map(|&pair| Known::removed(pair)),
                ));
            }
        }
        if let Some(lane) = emptied {
            self.contradict(Why::Single(lane));
        }
    }

    pub fn contradict(&mut self, why: Why) {
        self.deductions.push(Deduction { why, facts: self.trail.len()..self.trail.len() });
        self.is_broken = true;
    }

    /// Brings the single to the front whose lane has the least `effort`.
    pub fn prefer_single<T: Ord>(&mut self, effort: impl Fn(&Lane) -> T) {
        let mut waiting = std::mem::take(&mut self.singles);
        waiting.retain(|&lane| self.live(lane).any(|pair| !self.is_placed(pair)));
        let easiest =
            waiting.iter().take(MAX_COMPARED).position_min_by_key(|&lane| effort(&self.layout.lanes[lane]));
        if let Some(lane) = easiest.and_then(|position| waiting.remove(position)) {
            waiting.push_front(lane);
        }
        self.singles = waiting;
    }

    /// Places the last pair of the lane that has waited longest, if there is one. That order keeps chains short.
    pub fn place_single(&mut self) -> bool {
        while let Some(lane) = self.singles.pop_front() {
            let last = self.live(lane).next();
            if let Some(pair) = last.filter(|&pair| !self.is_placed(pair)) {
                self.deduce(Why::Single(lane), &[Known::placed(pair)]);
                return true;
            }
        }
        false
    }

    /// The next part to look at.
    pub fn next_part(&mut self) -> Option<usize> {
        let part = self.due[0].pop_front().or_else(|| self.due[1].pop_front())?;
        self.is_due.remove(part);
        Some(part)
    }

    /// Forgets the deductions from `position` on. Nothing must have been waiting before them.
    pub fn undo(&mut self, position: usize) {
        let start = self.deductions[position].facts.start;
        self.deductions.truncate(position);
        for fact in self.trail.drain(start..) {
            self.causes[fact.index()] = UNKNOWN;
            self.layout.lanes_of[fact.pair]
                .iter()
                .for_each(|&lane| self.counts[lane] += usize::from(!fact.holds));
        }
        self.singles.clear();
        while self.next_part().is_some() {}
        self.is_broken = false;
    }
}
