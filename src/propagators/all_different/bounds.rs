//! All-different at bounds strength: no other variable may end inside a Hall interval, which is one that holds as
//! many variables as values.
//!
//! The algorithm of López-Ortiz, Quimper, Tromp and van Beek (2003), run on the open variables only, over a scale
//! from which the fixed variables' values are cut out. It is bounds consistent together with the value propagator.
//! A call takes O(n log n) at worst, and about linear time when the order of the bounds has changed little.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Explanation, Propagator, Status, Store, Watches};
use crate::propagators::sorted::Sorted;

#[derive(Clone, Default)]
pub(super) struct ByBounds {
    variables: Arc<[IntVar]>,
    by_min: Sorted,
    by_max: Sorted,
    /// The open variables' smallest values, and their largest plus one, both ascending.
    starts: Vec<End>,
    ends: Vec<End>,
    /// Each open variable's start and end, as indices into `points`.
    ranks: Vec<(usize, usize)>,
    scaled_min: Vec<i64>,
    /// How many open variables span each number of free values.
    widths: Vec<usize>,
    /// The distinct starts and ends, with wide gaps shortened, between two sentinels.
    points: Vec<i64>,
    /// The real value at each point.
    values: Vec<i64>,
    sweep: Sweep,
}

#[derive(Clone, Copy)]
struct End {
    /// The value less the number of fixed values below it.
    scaled: i64,
    value: i64,
    position: usize,
}

impl ByBounds {
    pub fn new(variables: &[IntVar]) -> Self {
        Self {
            variables: variables.into(),
            by_min: Sorted::new(variables.len()),
            by_max: Sorted::new(variables.len()),
            ranks: vec![(0, 0); variables.len()],
            scaled_min: vec![0; variables.len()],
            ..Self::default()
        }
    }

    fn read(&mut self, store: &Store) {
        // The lowest bit of a key breaks ties: a fixed value goes after equal minima and before equal maxima.
        let variables = &self.variables[..];
        let fixed = |position: usize| i64::from(store.is_fixed(variables[position]));
        let by_min = self.by_min.sort(|position| store.min(variables[position]) * 2 + fixed(position));
        let by_max = self.by_max.sort(|position| store.max(variables[position]) * 2 + 1 - fixed(position));
        for (open, sorted, past) in [(&mut self.starts, by_min, 0), (&mut self.ends, by_max, 1)] {
            open.clear();
            for (seen, &(key, position)) in sorted.iter().enumerate().filter(|(_, entry)| entry.0 & 1 == past)
            {
                let value = (key >> 1) + past;
                open.push(End { scaled: value - (seen - open.len()) as i64, value, position });
            }
        }
    }

    /// Merges the starts and the ends into `points`.
    fn rank(&mut self) {
        let ample = self.ends.len() as i64 + 1;
        self.points.clear();
        self.values.clear();
        self.points.push(0);
        self.values.push(0);
        let (mut last, mut point) = (i64::MIN, 0);
        let mut rank_of = |end: &End| {
            if end.scaled != last {
                point += end.scaled.saturating_sub(last).min(ample);
                last = end.scaled;
                self.points.push(point);
                self.values.push(end.value);
            }
            self.points.len() - 1
        };
        let mut starts = self.starts.iter().peekable();
        for end in &self.ends {
            while let Some(start) = starts.next_if(|start| start.scaled <= end.scaled) {
                self.ranks[start.position].0 = rank_of(start);
            }
            self.ranks[end.position].1 = rank_of(end);
        }
        self.points.push(point + ample);
    }

    /// A Hall interval of `k` values needs `k` variables that are no wider.
    fn may_have_hall_interval(&mut self) -> Result<bool, Conflict> {
        let open = self.ends.len();
        self.widths.clear();
        self.widths.resize(open + 2, 0);
        for start in &self.starts {
            self.scaled_min[start.position] = start.scaled;
        }
        for end in &self.ends {
            let width = end.scaled.saturating_sub(self.scaled_min[end.position]);
            if width <= 0 {
                return Err(Conflict);
            }
            self.widths[width.min(open as i64 + 1) as usize] += 1;
        }
        let mut narrow = 0;
        Ok((1..=open).any(|width| {
            narrow += self.widths[width];
            narrow >= width
        }))
    }
}

impl Propagator for ByBounds {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.read(store);
        if !self.may_have_hall_interval()? {
            return Ok(Status::Fixpoint);
        }
        self.rank();
        let (variables, ranks, values) = (&self.variables, &self.ranks, &self.values);
        let mut skipped_hole = false;
        let upwards = self.ends.iter().map(|end| (end.position, ranks[end.position]));
        let found = self.sweep.run(&self.points, upwards, |position, rank| {
            store.set_min(variables[position], values[rank])?;
            skipped_hole |= store.min(variables[position]) != values[rank];
            Ok(())
        })?;
        if found {
            let top = self.points.len() - 1;
            self.points.reverse();
            for point in self.points.iter_mut() {
                *point = -*point;
            }
            let mirrored = |(start, end): (usize, usize)| (top - end, top - start);
            let downwards =
                self.starts.iter().rev().map(|start| (start.position, mirrored(ranks[start.position])));
            self.sweep.run(&self.points, downwards, |position, rank| {
                store.set_max(variables[position], values[top - rank] - 1)?;
                skipped_hole |= store.max(variables[position]) != values[top - rank] - 1;
                Ok(())
            })?;
        }
        Ok(if skipped_hole { Status::Active } else { Status::Fixpoint })
    }

    /// An interval holds more variables than values. The one with the fewest is blamed.
    fn explain(&self, explanation: &mut Explanation) {
        let mut spans: Vec<_> = self.variables.iter().map(|&view| (explanation.bounds(view), view)).collect();
        spans.sort_unstable_by_key(|&((min, max), view)| (max, min, view.id));
        let inside = |low: i64| spans.iter().filter(move |((min, _), _)| *min >= low);
        let overfull = |&((low, _), _): &((i64, i64), IntVar)| {
            let ends = inside(low).map(|&((_, max), _)| max);
            (1..).zip(ends).find(|&(count, high)| high - low + 1 < count).map(|(count, _)| (count, low))
        };
        let Some((count, low)) = spans.iter().filter_map(overfull).min() else { return };
        for &(_, view) in inside(low).take(count as usize) {
            explanation.blame_at_least(view, low);
            explanation.blame_at_most(view, low + count - 2);
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}

/// The paper's arrays `t`, `d` and `h`.
#[derive(Clone, Default)]
struct Sweep {
    critical: Vec<usize>,
    capacity: Vec<i64>,
    hall: Vec<usize>,
}

impl Sweep {
    /// Takes intervals by ascending end, and calls `raise` with the first rank past the Hall interval that one
    /// starts in. Tells whether there was any Hall interval.
    #[inline]
    fn run(
        &mut self,
        points: &[i64],
        intervals: impl Iterator<Item = (usize, (usize, usize))>,
        mut raise: impl FnMut(usize, usize) -> Result<(), Conflict>,
    ) -> Result<bool, Conflict> {
        for links in [&mut self.critical, &mut self.hall] {
            links.clear();
            links.extend((0..points.len()).map(|rank| rank.saturating_sub(1)));
        }
        self.capacity.clear();
        self.capacity.push(0);
        self.capacity.extend(points.windows(2).map(|pair| pair[1] - pair[0]));
        let (critical, capacity, hall) = (&mut self.critical[..], &mut self.capacity[..], &mut self.hall[..]);
        let mut found = false;
        for (position, (start, end)) in intervals {
            let mut bucket = root(critical, start + 1);
            let before = critical[bucket];
            capacity[bucket] -= 1;
            if capacity[bucket] == 0 {
                critical[bucket] = bucket + 1;
                bucket = root(critical, bucket + 1);
                critical[bucket] = before;
            }
            relink(critical, start + 1, bucket, bucket);
            let slack = capacity[bucket] - (points[bucket] - points[end]);
            if slack < 0 {
                return Err(Conflict);
            }
            if hall[start] > start {
                let past = root(hall, hall[start]);
                raise(position, past)?;
                relink(hall, start, past, past);
            }
            if slack == 0 {
                relink(hall, hall[end], before - 1, end);
                hall[end] = before - 1;
                found = true;
            }
        }
        Ok(found)
    }
}

#[inline(always)]
fn root(links: &[usize], mut node: usize) -> usize {
    while links[node] > node {
        node = links[node];
    }
    node
}

/// Points each node on the path from `node` up to `stop` at `target`.
#[inline(always)]
fn relink(links: &mut [usize], mut node: usize, stop: usize, target: usize) {
    while node != stop {
        node = std::mem::replace(&mut links[node], target);
    }
}
