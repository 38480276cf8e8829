//! For each item of an exact cover, a lane with a bit for each option that covers it.

use std::ops::Range;

use crate::compile::Cover;
use crate::domain::{Lists, ones};

/// The lanes of some of the options. Deep in the tree few are left, and lanes of those alone are far shorter.
#[derive(Clone, Default)]
pub(super) struct Matrix {
    pub words: usize,
    /// The option that each bit stands for, in ascending order.
    pub options: Vec<u32>,
    lanes: Vec<u64>,
    /// The words of each lane that are not zero, if lanes are long.
    spans: Vec<Range<u32>>,
}

/// Lanes of up to this many words are read whole.
pub(super) const SHORT: usize = 8;

/// What every search of one cover shares.
pub(crate) struct Incidence {
    pub(super) root: Matrix,
    /// The items before the first are primary, and those before the second take at most one option.
    pub(super) primary: usize,
    pub(super) exclusive: usize,
    /// How often each of the other items is to be covered.
    pub(super) quotas: Vec<(u32, u32)>,
    /// Each option's items, in ascending order.
    pub(super) items: Lists<u32>,
}

impl Incidence {
    pub fn new(cover: &Cover) -> Self {
        let items = Lists::grouped(cover.options, || {
            let descending = cover.items.iter().enumerate().rev();
            descending
                .flat_map(|(at, item)| item.options.iter().map(move |&option| (option as usize, at as u32)))
        });
        let exclusive = cover.items.partition_point(|item| item.most == 1);
        let mut incidence = Self {
            root: Matrix::default(),
            primary: cover.items.partition_point(|item| item.is_primary()),
            exclusive,
            quotas: cover.items[exclusive..].iter().map(|item| (item.least, item.most)).collect(),
            items,
        };
        let mut root = Matrix { options: (0..cover.options as u32).collect(), ..Matrix::default() };
        root.fill(&incidence);
        incidence.root = root;
        incidence
    }
}

impl Matrix {
    /// The words of a lane of this many options.
    pub fn words_for(options: usize) -> usize {
        let words = options.div_ceil(64).max(1);
        if words <= SHORT { words.next_power_of_two() } else { words }
    }

    /// Becomes the matrix of the `live` options of another.
    #[inline(always)]
    pub fn repack(&mut self, other: &Self, live: &[u64], incidence: &Incidence) {
        self.options.clear();
        for (index, &word) in live.iter().enumerate() {
            self.options.extend(ones(word).map(|bit| other.options[index * 64 + bit]));
        }
        self.fill(incidence);
    }

    #[inline(always)]
    fn fill(&mut self, incidence: &Incidence) {
        let words = Self::words_for(self.options.len());
        self.words = words;
        self.lanes.clear();
        self.lanes.resize((incidence.exclusive + incidence.quotas.len()) * words, 0);
        for (bit, &option) in self.options.iter().enumerate() {
            for &item in incidence.items.of(option as usize) {
                self.lanes[item as usize * words + bit / 64] |= 1 << (bit % 64);
            }
        }
        self.spans.clear();
        if words > SHORT {
            let span = |lane: &[u64]| {
                let first = lane.iter().position(|&word| word != 0).unwrap_or(0);
                first as u32..lane.iter().rposition(|&word| word != 0).map_or(0, |last| last as u32 + 1)
            };
            self.spans.extend(self.lanes.chunks(words).map(span));
        }
    }

    /// The part of an item's lane that may have bits, and the word at which it starts. `WORDS` is the length of a
    /// short lane, or 0 for any.
    #[inline(always)]
    pub fn lane<const WORDS: usize>(&self, item: usize) -> (usize, &[u64]) {
        match self.spans.get(item) {
            _ if WORDS > 0 => (0, &self.lanes[item * WORDS..][..WORDS]),
            Some(span) => (
                span.start as usize,
                &self.lanes[item * self.words..][span.start as usize..span.end as usize],
            ),
            None => (0, &self.lanes[item * self.words..][..self.words]),
        }
    }

    /// How many of the `live` options cover an item.
    #[inline(always)]
    pub fn count<const WORDS: usize>(&self, item: usize, live: &[u64]) -> u32 {
        let (start, lane) = self.lane::<WORDS>(item);
        let (live, mut count) = (&live[start..start + lane.len()], 0);
        for index in 0..lane.len() {
            count += (lane[index] & live[index]).count_ones();
        }
        count
    }

    /// Takes the options that cover an item out of `live`.
    #[inline(always)]
    pub fn clear<const WORDS: usize>(&self, item: usize, live: &mut [u64]) {
        let (start, lane) = self.lane::<WORDS>(item);
        for (live, lane) in live[start..start + lane.len()].iter_mut().zip(lane) {
            *live &= !lane;
        }
    }
}
