//! Clauses in an arena, with two watched literals and a blocker each, and the triggers that never move.

use smallvec::SmallVec;

use super::buckets::Buckets;
use super::trail::NONE;
use super::{Lit, Reason, Side, Trail};
use crate::propagation::Conflict;

const BUCKET_BITS: u32 = 6;
/// Learned clauses of at most this glue are kept while there is room, and up to the next while they are used.
const CORE_GLUE: u32 = 2;
const MIDDLE_GLUE: u32 = 5;
/// No more literals of learned clauses than this outlive a reduction: 24 MB.
const MAX_KEPT_LITERALS: usize = 2 << 20;

/// What happens whenever a literal becomes true.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// A binary clause.
    Imply(Lit),
    /// The others of an at-most-one group become false.
    Exclude(u32),
    /// An inequality's condition holds.
    Enforce(u32),
}

#[derive(Clone, Copy)]
struct Watch {
    /// The bound at which the watched literal is false.
    threshold: i64,
    blocker: Lit,
    clause: u32,
}

#[derive(Clone, Default)]
pub(super) struct Bucket {
    pub triggers: Vec<(i64, Action)>,
    watches: Vec<Watch>,
}

/// A clause that was added during the search.
#[derive(Clone, Copy)]
struct Late {
    start: u32,
    /// The number of levels among its literals (LBD), or 0 if it must be kept.
    glue: u32,
    /// The conflict in which it last took part.
    used: u64,
}

#[derive(Clone, Default)]
pub(super) struct Clauses {
    /// Each clause is a header and then its literals. The header's side is the length, and its bound holds the
    /// clause's place in `late` above the position at which the last search for a watch ended.
    arena: Vec<Lit>,
    pub sides: Vec<Buckets>,
    pub buckets: Vec<Bucket>,
    /// Where the late clauses begin, once the model's own are complete.
    sealed: Option<u32>,
    late: Vec<Late>,
    /// The room that the late clauses which must be kept take in the arena.
    permanent_literals: usize,
    last_reduction: u64,
}

#[inline(always)]
fn first_not_false(lits: &[Lit], mut position: usize, trail: &Trail) -> Option<usize> {
    while trail.is_false(*lits.get(position)?) {
        position += 1;
    }
    Some(position)
}

impl Clauses {
    pub fn seal(&mut self) {
        self.sealed = Some(self.arena.len() as u32);
    }

    #[inline(always)]
    fn bucket(&mut self, lit: Lit, trail: &Trail) -> &mut Bucket {
        if self.sides[lit.side as usize].is_unused() {
            self.add_buckets(lit.side, trail);
        }
        &mut self.buckets[self.sides[lit.side as usize].place(lit.bound)]
    }

    #[cold]
    fn add_buckets(&mut self, side: Side, trail: &Trail) {
        let (buckets, count) = Buckets::new(trail, side, BUCKET_BITS, self.buckets.len());
        self.sides[side as usize] = buckets;
        self.buckets.resize_with(self.buckets.len() + count, Bucket::default);
    }

    /// `lit` must be open at the root.
    pub fn on(&mut self, lit: Lit, action: Action, trail: &Trail) {
        self.bucket(lit, trail).triggers.push((lit.bound, action));
    }

    #[inline(always)]
    fn watch(&mut self, lit: Lit, blocker: Lit, clause: u32, trail: &Trail) {
        self.bucket(!lit, trail).watches.push(Watch { threshold: (!lit).bound, blocker, clause });
    }

    /// Adds a clause of at least two literals on different sides, and watches the first two.
    pub fn attach(&mut self, lits: &[Lit], glue: u32, now: u64, trail: &Trail) -> u32 {
        let start = self.arena.len() as u32;
        let mut late = NONE;
        if self.sealed.is_some() {
            late = self.late.len() as u32;
            self.late.push(Late { start, glue, used: now });
            self.permanent_literals += if glue == 0 { lits.len() + 1 } else { 0 };
        }
        self.arena.push(Lit::new(lits.len() as u32, i64::from(late) << 32 | 2));
        self.arena.extend_from_slice(lits);
        self.watch(lits[0], lits[1], start, trail);
        self.watch(lits[1], lits[0], start, trail);
        start
    }

    /// Adds a clause of two literals for good.
    pub fn attach_binary(&mut self, first: Lit, second: Lit, trail: &Trail) {
        self.on(!first, Action::Imply(second), trail);
        self.on(!second, Action::Imply(first), trail);
    }

    /// A clause's literals. If it is a reason, the first is the one that it set.
    #[inline]
    pub fn literals(&self, clause: u32) -> &[Lit] {
        &self.arena[clause as usize + 1..][..self.arena[clause as usize].side as usize]
    }

    /// The model's own clauses of more than two literals.
    pub fn of_model(&self) -> impl Iterator<Item = &[Lit]> {
        let starts = std::iter::successors(Some(0), |&start: &u32| {
            Some(start + 1 + self.arena.get(start as usize)?.side)
        });
        starts.take_while(|&start| Some(start) < self.sealed).map(|start| self.literals(start))
    }

    /// What happens when exactly this bound is reached. It must be open at the root.
    pub fn triggers(&self, lit: Lit) -> impl Iterator<Item = Action> {
        let buckets = Some(self.sides[lit.side as usize]).filter(|buckets| !buckets.is_unused());
        let triggers =
            buckets.into_iter().flat_map(move |buckets| &self.buckets[buckets.place(lit.bound)].triggers);
        triggers.filter(move |trigger| trigger.0 == lit.bound).map(|trigger| trigger.1)
    }

    /// Notes that a clause took part in a conflict.
    #[inline]
    pub fn touch(&mut self, clause: u32, now: u64) {
        if let Some(late) = self.late.get_mut((self.arena[clause as usize].bound >> 32) as u32 as usize) {
            late.used = now;
        }
    }

    /// Visits the clauses of one bucket whose watch became false as `cause` rose above `old`.
    #[inline]
    pub fn propagate(
        &mut self,
        bucket: usize,
        cause: Lit,
        old: i64,
        trail: &mut Trail,
        ticks: &mut u64,
    ) -> Result<(), Conflict> {
        if self.buckets[bucket].watches.is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.buckets[bucket].watches);
        let (mut next, mut kept, mut result) = (0, 0, Ok(()));
        *ticks += watches.len() as u64;
        while let Some(&watch) = watches.get(next) {
            watches[kept] = watch;
            (next, kept) = (next + 1, kept + 1);
            if trail.is_true(watch.blocker) || watch.threshold <= old || watch.threshold > cause.bound {
                continue;
            }
            *ticks += 4;
            let (header, rest) = self.arena[watch.clause as usize..].split_first_mut().expect("a header");
            let lits = &mut rest[..header.side as usize];
            if lits[0].side == cause.side ^ 1 {
                lits.swap(0, 1);
            }
            let other = lits[0];
            if trail.is_true(other) {
                watches[kept - 1].blocker = other;
                continue;
            }
            // Going on from where the last search ended keeps long clauses linear (Gent, 2013).
            let resume = header.bound as u32 as usize;
            let found =
                first_not_false(lits, resume, trail).or_else(|| first_not_false(&lits[..resume], 2, trail));
            let Some(position) = found else {
                *ticks += lits.len() as u64 / 2;
                result = trail.raise(other, Reason::Clause(watch.clause));
                if result.is_err() {
                    break;
                }
                continue;
            };
            header.bound += position as i64 - resume as i64;
            let replacement = lits[position];
            if trail.is_true(replacement) {
                watches[kept - 1].blocker = replacement;
            } else {
                lits.swap(1, position);
                kept -= 1;
                self.watch(replacement, other, watch.clause, trail);
            }
        }
        watches.drain(kept..next);
        self.buckets[bucket].watches = watches;
        result
    }

    /// About how many ticks it takes to simplify.
    pub fn size(&self) -> u64 {
        8 * (self.arena.len() + self.buckets.len() + self.sides.len()) as u64
    }

    /// The same without what the root has decided, and with buckets for the ranges that are left. The root must be the
    /// only level, and propagated.
    pub fn simplified(&self, trail: &Trail) -> Self {
        let sides = vec![Buckets::UNUSED; self.sides.len()];
        let mut simplified = Self { sides, last_reduction: self.last_reduction, ..Self::default() };
        for (side, buckets) in
            (0..).zip(&self.sides).filter(|&(side, _)| trail.lower(side) < trail.upper(side))
        {
            for bucket in buckets.between(trail.lower(side), trail.upper(side)).into_iter().flatten() {
                for &(bound, action) in &self.buckets[bucket].triggers {
                    let is_idle = matches!(action, Action::Imply(lit) if trail.is_true(lit));
                    if trail.is_open(Lit::new(side, bound)) && !is_idle {
                        simplified.on(Lit::new(side, bound), action, trail);
                    }
                }
            }
        }
        for lits in self.of_model() {
            simplified.reattach(lits, 0, 0, trail);
        }
        simplified.seal();
        for &Late { start, glue, used } in &self.late {
            simplified.reattach(self.literals(start), glue, used, trail);
        }
        simplified
    }

    /// Adds what a propagated root has left of a clause.
    fn reattach(&mut self, lits: &[Lit], glue: u32, used: u64, trail: &Trail) {
        if !lits.iter().any(|&lit| trail.is_true(lit)) {
            let open: SmallVec<[Lit; 32]> =
                lits.iter().copied().filter(|&lit| !trail.is_false(lit)).collect();
            match open[..] {
                [first, second] if glue == 0 => self.attach_binary(first, second, trail),
                _ => _ = self.attach(&open, glue, used, trail),
            }
        }
    }

    /// Whether the clauses learned since the last reduction have used up their room.
    pub fn is_full(&self) -> bool {
        self.arena.len() - self.sealed.unwrap_or(0) as usize > 2 * MAX_KEPT_LITERALS + self.permanent_literals
    }

    /// Deletes the less useful half of the learned clauses. The root must be the only level, and propagated.
    pub fn reduce(&mut self, now: u64, trail: &Trail) {
        let sealed = self.sealed.expect("the search has begun");
        let since = std::mem::replace(&mut self.last_reduction, now);
        let tier = |late: &Late| match late.glue {
            0 => 0,
            1..=CORE_GLUE => 1,
            glue if glue <= MIDDLE_GLUE && late.used >= since => 2,
            _ => 3,
        };
        let mut late = std::mem::take(&mut self.late);
        late.sort_by_key(|late| (tier(late), std::cmp::Reverse(late.used)));
        let protected = late.partition_point(|late| tier(late) < 3);
        late.truncate(protected + (late.len() - protected) / 2);

        for bucket in &mut self.buckets {
            bucket.watches.retain(|watch| watch.clause < sealed);
            // Otherwise every list would keep the room of its longest moment.
            if bucket.watches.capacity() > 4 * bucket.watches.len() + 64 {
                bucket.watches.shrink_to(2 * bucket.watches.len());
            }
        }
        let old = self.arena.split_off(sealed as usize);
        self.permanent_literals = 0;
        for Late { start, glue, used } in late {
            let start = (start - sealed) as usize;
            let lits = &old[start + 1..][..old[start].side as usize];
            if self.arena.len() - sealed as usize > MAX_KEPT_LITERALS + self.permanent_literals && glue > 0 {
                break;
            }
            self.reattach(lits, glue, used, trail);
        }
    }
}
