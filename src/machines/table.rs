//! A small machine written out as its own minimal diagram: no state is a dead end, and no two have the same future.

use rustc_hash::FxHashMap;

use super::Machine;
use crate::run::{Meter, Stop};

const DEAD: u32 = u32::MAX;

pub(crate) struct Table {
    /// For each step, a row for each state, with the next state for each choice of value.
    steps: Vec<Vec<u32>>,
    choices: Vec<usize>,
}

impl Table {
    /// Follows `machine` from the state `start` at the step `first`, where `values` has those of each step from there.
    /// It is `None` if that takes more than `most` transitions.
    pub fn new(
        machine: &dyn Machine,
        start: u128,
        first: usize,
        values: &[&[i64]],
        mut most: usize,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let mut steps = Vec::new();
        let mut states = vec![start];
        let mut numbers = FxHashMap::default();
        for (step, values) in (first..).zip(values) {
            let Some(left) = most.checked_sub(states.len() * values.len()) else { return Ok(None) };
            most = left;
            let mut rows = Vec::with_capacity(states.len() * values.len());
            numbers.clear();
            for state in std::mem::take(&mut states) {
                meter.work(values.len() as u64)?;
                for &value in *values {
                    rows.push(machine.step(state, step, value).map_or(DEAD, |next| {
                        *numbers.entry(next).or_insert_with(|| {
                            states.push(next);
                            states.len() as u32 - 1
                        })
                    }));
                }
            }
            steps.push(rows);
        }
        let mut table = Self { steps, choices: values.iter().map(|values| values.len()).collect() };
        table.minimise(states.len());
        Ok(Some(table))
    }

    /// From the last step back, states with equal rows become one. All the `last` states accept, so they are one too.
    fn minimise(&mut self, last: usize) {
        let mut renamed = vec![0; last];
        for (rows, &choices) in self.steps.iter_mut().zip(&self.choices).rev() {
            rows.iter_mut().filter(|next| **next != DEAD).for_each(|next| *next = renamed[*next as usize]);
            let mut distinct = Vec::new();
            let mut numbers = FxHashMap::default();
            renamed.clear();
            for row in rows.chunks(choices) {
                let add = || {
                    distinct.extend(row);
                    (distinct.len() / choices - 1) as u32
                };
                let is_dead = row.iter().all(|&next| next == DEAD);
                renamed.push(if is_dead { DEAD } else { *numbers.entry(row).or_insert_with(add) });
            }
            *rows = distinct;
        }
    }

    /// Whether it accepts nothing.
    pub fn is_empty(&self) -> bool {
        self.width(0) == 0
    }

    /// Whether it accepts everything.
    pub fn is_entailed(&self) -> bool {
        !self.steps.iter().flatten().any(|&next| next == DEAD)
    }

    /// The number of states after this many steps.
    pub fn width(&self, steps: usize) -> usize {
        self.steps.get(steps).map_or(1, |rows| rows.len() / self.choices[steps])
    }

    pub fn next(&self, step: usize, state: usize, choice: usize) -> Option<usize> {
        let next = self.steps[step][state * self.choices[step] + choice];
        (next != DEAD).then_some(next as usize)
    }

    /// The most choices that any state allows at a step.
    pub fn branching(&self, step: usize) -> usize {
        let rows = self.steps[step].chunks(self.choices[step]);
        rows.map(|row| row.iter().filter(|&&next| next != DEAD).count()).max().unwrap_or(0)
    }

    /// The most ways from any state through these steps.
    pub fn paths(&self, steps: std::ops::Range<usize>) -> usize {
        let mut ways = vec![1usize; self.width(steps.end)];
        for step in steps.rev() {
            let onward = |row: &[u32]| {
                row.iter()
                    .filter(|&&next| next != DEAD)
                    .map(|&next| ways[next as usize])
                    .fold(0, usize::saturating_add)
            };
            ways = self.steps[step].chunks(self.choices[step]).map(onward).collect();
        }
        ways.into_iter().max().unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        self.steps.iter().map(|rows| size_of_val(&rows[..])).sum()
    }
}
