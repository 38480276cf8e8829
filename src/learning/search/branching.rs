//! Chooses the next literal: one that was asked for, else the model's own choice, else the most active one.

use super::activity::Activity;
use super::steering::{Place, Steering};
use crate::learning::encode::Encoded;
use crate::learning::kernel::{Kernel, Lit, Term, Trail};

/// A wider variable that conflicts have pushed off its preferred value is halved.
const MAX_STEPPED: i64 = 64;
const MAX_FRUGAL_WIDTH: i64 = 1 << 12;
/// With more variables than this, deciding the order of tasks flag by flag takes too long.
const MANY_VARIABLES: usize = 10_000;

/// How far the search has come through each list. Whatever lies before is decided.
#[derive(Clone, Copy, Default)]
struct Cursor {
    preferred: usize,
    penalty: usize,
    steering: Place,
    rest: usize,
}

/// Where the values come from that decisions aim at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// Where each variable was last (phase saving).
    Saved,
    /// The longest trail without a conflict (Biere and Fleury, 2020).
    Target,
    Guide,
}

/// What a new target starts from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Ideal,
    Opposite,
    Random,
}

#[derive(Clone)]
pub(super) struct Branching {
    pub activity: Activity,
    pub steering: Steering,
    /// Whether the model's own phases come before activity.
    pub is_steered: bool,
    /// Whether the cost's terms come first of all, each at its least.
    pub is_frugal: bool,
    /// The weightiest come first.
    penalties: Vec<Term>,
    pub source: Source,
    /// Whether integers that no conflict speaks of go to their preferred end, whatever their values were.
    pub is_greedy: bool,
    /// The best solution.
    pub guide: Vec<i64>,
    target: Vec<i64>,
    pub random: fastrand::Rng,
    /// Decided first wherever they are open.
    preferred: Vec<Lit>,
    saved: Vec<i64>,
    /// The value that each variable takes when nothing else speaks for one.
    ideal: Vec<i64>,
    /// Whether each variable has been in a conflict.
    is_troubled: Vec<bool>,
    /// The order in which whatever is left gets its value.
    rest: Vec<u32>,
    cursor: Cursor,
    /// The cursor at the end of each level.
    cursors: Vec<Cursor>,
}

/// Moves each variable's value into the bounds that `entries` set.
fn clamp(values: &mut [i64], trail: &Trail, entries: std::ops::Range<usize>) {
    for entry in &trail.entries[entries] {
        let value = &mut values[entry.side as usize / 2];
        *value = if entry.side & 1 == 0 { entry.new.max(*value) } else { (-entry.new).min(*value) };
    }
}

impl Branching {
    pub fn new(encoded: &Encoded, seed: u64) -> Self {
        let mut branching = Self {
            activity: Activity::new(),
            steering: Steering::default(),
            is_steered: false,
            is_frugal: false,
            penalties: Vec::new(),
            source: Source::Saved,
            is_greedy: false,
            guide: Vec::new(),
            target: Vec::new(),
            random: fastrand::Rng::with_seed(seed),
            preferred: Vec::new(),
            saved: Vec::new(),
            ideal: Vec::new(),
            is_troubled: Vec::new(),
            rest: Vec::new(),
            cursor: Cursor::default(),
            cursors: Vec::new(),
        };
        let trail = &encoded.kernel.trail;
        branching.grow(trail);
        if let Some(cost) = &encoded.cost {
            for term in cost.penalties.iter().map(|penalty| penalty.1).chain([cost.term]) {
                branching.ideal[term.variable()] = term.signed(trail.lower(term.side));
            }
            branching.rest.sort_by_key(|&variable| variable as usize == cost.term.variable());
            let mut penalties = cost.penalties.clone();
            penalties.sort_by_key(|penalty| -penalty.0);
            branching.penalties =
                penalties.iter().map(|penalty| penalty.1).filter(|_| penalties.len() > 1).collect();
            branching.saved.clone_from(&branching.ideal);
            branching.target.clone_from(&branching.ideal);
        }
        branching
    }

    /// Takes in the variables that have been added.
    fn grow(&mut self, trail: &Trail) {
        for variable in self.saved.len()..trail.variables() {
            let (min, max) = trail.root_bounds(variable);
            // A variable with no real bounds starts from the values that people expect.
            let ideal = if max - min > 1 << 32 { 0.clamp(min, max) } else { min };
            for values in [&mut self.saved, &mut self.ideal, &mut self.guide, &mut self.target] {
                values.push(ideal);
            }
            self.is_troubled.push(false);
            self.rest.push(variable as u32);
        }
    }

    /// Only at the root.
    pub fn prefer(&mut self, lits: Vec<Lit>) {
        (self.preferred, self.cursor.preferred) = (lits, 0);
    }

    /// Makes the solution that the kernel holds the guide. From then on flags come before integers, which so settle
    /// at the best values that the flags allow, and integers such as start times come in the guide's order.
    pub fn follow(&mut self, kernel: &Kernel) {
        self.grow(&kernel.trail);
        for (variable, value) in self.guide.iter_mut().enumerate() {
            *value = kernel.value(variable);
        }
        let (trail, guide) = (&kernel.trail, &self.guide);
        self.rest.sort_by_cached_key(|&variable| {
            let variable = variable as usize;
            let (min, max) = trail.root_bounds(variable);
            match max - min {
                ..=1 => (1, 0),
                _ if !kernel.is_timed(variable) => (3, 0),
                _ => (if trail.variables() > MANY_VARIABLES { 0 } else { 2 }, guide[variable]),
            }
        });
        for cursor in self.cursors.iter_mut().chain([&mut self.cursor]) {
            cursor.rest = 0;
        }
    }

    /// Makes the first `length` entries of the trail part of the target.
    pub fn aim_at(&mut self, trail: &Trail, length: usize) {
        self.grow(trail);
        clamp(&mut self.target, trail, 0..length);
    }

    pub fn bump(&mut self, lits: &[Lit], trail: &Trail) {
        self.grow(trail);
        self.activity.bump(lits, trail);
        for lit in lits {
            self.is_troubled[lit.variable()] = true;
        }
    }

    pub fn open_level(&mut self) {
        self.cursors.push(self.cursor);
    }

    /// Comes just before the kernel's own backtracking.
    pub fn backtrack(&mut self, level: u32, trail: &Trail) {
        self.grow(trail);
        clamp(&mut self.saved, trail, trail.end_of(level)..trail.entries.len());
        self.activity.backtrack(level);
        self.cursor = self.cursors[level as usize];
        self.cursors.truncate(level as usize);
    }

    /// Starts the target afresh, so that the search leaves the region that it has been in.
    pub fn retarget(&mut self, origin: Origin, trail: &Trail) {
        self.grow(trail);
        for (variable, value) in self.target.iter_mut().enumerate() {
            let ideal = self.ideal[variable];
            let (min, max) = trail.root_bounds(variable);
            *value = match origin {
                Origin::Ideal => ideal,
                Origin::Opposite | Origin::Random if max - min > 1 << 32 => ideal,
                Origin::Opposite if ideal <= min => max,
                Origin::Opposite => min,
                Origin::Random => self.random.i64(min..=max),
            };
        }
        self.saved.clone_from(&self.target);
    }

    pub fn set_targets(&mut self, values: impl IntoIterator<Item = (usize, i64)>) {
        for (variable, value) in values {
            (self.target[variable], self.saved[variable]) = (value, value);
        }
    }

    fn wanted(&self) -> &[i64] {
        match self.source {
            Source::Saved => &self.saved,
            Source::Target => &self.target,
            Source::Guide => &self.guide,
        }
    }

    pub fn next_preferred(&mut self, trail: &Trail) -> Option<Lit> {
        while let Some(&lit) = self.preferred.get(self.cursor.preferred) {
            if trail.is_open(lit) {
                return Some(lit);
            }
            self.cursor.preferred += 1;
        }
        None
    }

    /// An open literal, or `None` if everything is fixed.
    pub fn decide(&mut self, kernel: &mut Kernel) -> Option<Lit> {
        self.grow(&kernel.trail);
        while self.is_frugal
            && let Some(&term) = self.penalties.get(self.cursor.penalty)
        {
            let (min, max) = (kernel.trail.min(term), kernel.trail.max(term));
            if min < max {
                let is_halved = max - min > MAX_FRUGAL_WIDTH;
                return Some(term.at_most(if is_halved { min + (max - min) / 2 } else { min }));
            }
            self.cursor.penalty += 1;
        }
        if self.is_steered
            && let Some(lit) = self.steering.decide(&mut self.cursor.steering, kernel, &mut self.random)
        {
            return Some(lit);
        }
        if let Some(lit) = self.activity.most_active(&kernel.trail, &mut kernel.ticks) {
            return Some(if self.wanted()[lit.variable()] >= lit.bound { lit } else { !lit });
        }
        while let Some(&variable) = self.rest.get(self.cursor.rest) {
            kernel.ticks += 1;
            if let Some(lit) = self.settle(variable as usize, kernel) {
                return Some(lit);
            }
            self.cursor.rest += 1;
        }
        None
    }

    /// A step towards a variable's wanted value, unless it is fixed.
    #[inline]
    fn settle(&self, variable: usize, kernel: &Kernel) -> Option<Lit> {
        let (term, trail) = (Term::of_variable(variable), &kernel.trail);
        let (min, max) = (trail.min(term), trail.max(term));
        if min == max {
            return None;
        }
        if let Some(values) = kernel.values.get(variable).filter(|values| values.is_listed) {
            let mut open = values.ranges.iter().map(|within| within.lit).filter(|&lit| trail.is_open(lit));
            let wanted = open.clone().find(|lit| lit.holds_in(self.wanted()));
            if wanted.is_some() || !values.is_ordered {
                return wanted.or_else(|| open.next());
            }
        }
        let wanted =
            if self.is_greedy && max - min > 1 { self.ideal[variable] } else { self.wanted()[variable] };
        let (middle, is_halved) =
            (min + (max - min) / 2, max - min > MAX_STEPPED && self.is_troubled[variable]);
        Some(match wanted {
            _ if wanted < min && is_halved => term.at_most(middle),
            _ if wanted > max && is_halved => !term.at_most(middle),
            _ if wanted <= min => term.at_most(min),
            _ => term.at_least(wanted.min(max)),
        })
    }
}
