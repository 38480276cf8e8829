//! The children of a state.
//!
//! A stage reads only a few bits of a state, so most states share those with many others. The ways on from each pattern
//! of them are worked out once and remembered. Only a wide machine, such as a loop's, is stepped for every state.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::problem::Problem;
use super::program::{Field, Form, Move, Program, Stage};
use crate::machines::Machine;
use crate::run::{Meter, Stop};

/// Past this many, the remembered branches are forgotten.
const MAX_REMEMBERED: usize = 1 << 16;

pub(super) type State<const W: usize> = [u64; W];

impl Field {
    fn mask(self) -> u128 {
        u128::MAX.checked_shr(u128::BITS - self.bits).unwrap_or(0)
    }

    /// The first of the two words that it lies in, and where it begins in them.
    #[inline(always)]
    fn window<const W: usize>(self) -> (usize, u32) {
        if W <= 2 { (0, self.offset) } else { (self.offset as usize / 64, self.offset % 64) }
    }

    #[inline(always)]
    fn read<const W: usize>(self, state: &State<W>, mask: u128) -> u128 {
        let (word, shift) = self.window::<W>();
        (u128::from(state[word]) | u128::from(state.get(word + 1).copied().unwrap_or(0)) << 64) >> shift
            & mask
    }

    #[inline(always)]
    fn flip<const W: usize>(self, state: &mut State<W>, bits: u128) {
        let (word, shift) = self.window::<W>();
        state[word] ^= (bits << shift) as u64;
        if let Some(high) = state.get_mut(word + 1) {
            *high ^= (bits << shift >> 64) as u64;
        }
    }
}

/// A step of a wide machine.
#[derive(Clone, Copy)]
struct Call<'a> {
    machine: &'a dyn Machine,
    field: Field,
    mask: u128,
    step: usize,
    value: i64,
}

/// One way through a stage.
struct Branch<const W: usize> {
    /// The new states of the narrow machines.
    bits: State<W>,
    calls: Range<u32>,
    /// The choices of the stage's variables, as digits in mixed radix.
    tuple: u32,
}

pub(super) struct Branches<'a, const W: usize> {
    problem: &'a Problem,
    program: &'a Program,
    stage: &'a Stage,
    /// The bits of the narrow machines, and of the wide ones that end here.
    read: State<W>,
    vacated: State<W>,
    /// The first states of the wide machines that begin here.
    opened: State<W>,
    known: FxHashMap<State<W>, Range<u32>>,
    branches: Vec<Branch<W>>,
    calls: Vec<Call<'a>>,
    /// Along the branch that is being worked out: each tenant's state, the changes to undo, and the calls so far.
    states: Vec<u128>,
    trail: Vec<(usize, u128)>,
    pending: Vec<Call<'a>>,
    work: u64,
}

impl<'a, const W: usize> Branches<'a, W> {
    pub fn new(problem: &'a Problem, program: &'a Program, stage: &'a Stage) -> Self {
        let [mut read, mut vacated, mut opened] = [[0; W]; 3];
        for tenant in &stage.tenants {
            let reader = &program.readers[tenant.reader];
            let field = if reader.is_wide() { tenant.after } else { tenant.before }.unwrap_or_default();
            if !reader.is_wide() {
                field.flip(&mut read, field.mask());
                continue;
            }
            if tenant.before.is_none() {
                field.flip(&mut opened, reader.start());
            }
            if tenant.is_done {
                field.flip(&mut vacated, field.mask());
            }
        }
        Self {
            problem,
            program,
            stage,
            read,
            vacated,
            opened,
            known: FxHashMap::default(),
            branches: Vec::new(),
            calls: Vec::new(),
            states: Vec::new(),
            trail: Vec::new(),
            pending: Vec::new(),
            work: 0,
        }
    }

    /// Visits each child of `state`, with the tuple that leads to it.
    #[inline(always)]
    pub fn of(
        &mut self,
        state: State<W>,
        meter: &mut Meter,
        mut visit: impl FnMut(State<W>, u32) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let key: State<W> = std::array::from_fn(|word| state[word] & self.read[word]);
        let Range { start, end } = match self.known.get(&key) {
            Some(range) => range.clone(),
            None => self.work_out(key, meter)?,
        };
        meter.work(self.stage.cost + u64::from(end - start).max(1))?;
        'branches: for branch in &self.branches[start as usize..end as usize] {
            let mut child: State<W> = std::array::from_fn(|word| state[word] ^ key[word] | branch.bits[word]);
            for call in &self.calls[branch.calls.start as usize..branch.calls.end as usize] {
                let before = call.field.read(&child, call.mask);
                let Some(after) = call.machine.step(before, call.step, call.value) else {
                    continue 'branches;
                };
                call.field.flip(&mut child, (before ^ after) & call.mask);
            }
            visit(std::array::from_fn(|word| child[word] & !self.vacated[word]), branch.tuple)?;
        }
        Ok(())
    }

    #[cold]
    fn work_out(&mut self, key: State<W>, meter: &mut Meter) -> Result<Range<u32>, Stop> {
        if self.branches.len() + self.known.len() > MAX_REMEMBERED {
            self.known.clear();
            self.branches.clear();
            self.calls.clear();
        }
        self.states.clear();
        for tenant in &self.stage.tenants {
            let start = self.program.readers[tenant.reader].start();
            self.states.push(tenant.before.map_or(start, |field| field.read(&key, field.mask())));
        }
        let start = self.branches.len() as u32;
        self.extend(0, 0);
        // How much is remembered depends on the threads, and the count of steps must not.
        meter.wait(std::mem::take(&mut self.work))?;
        let range = start..self.branches.len() as u32;
        self.known.insert(key, range.clone());
        Ok(range)
    }

    /// Adds the branches that go on from the stage's variable at `depth`.
    fn extend(&mut self, depth: usize, tuple: u32) {
        let stage = self.stage;
        let Some(&variable) = stage.variables.get(depth) else { return self.add_branch(tuple) };
        let choices = self.problem.values[variable].len();
        let trailed = self.trail.len();
        let pending = self.pending.len();
        for choice in 0..choices {
            self.work += 1;
            if stage.moves[depth].iter().all(|&step| self.take(step, choice)) {
                self.extend(depth + 1, tuple * choices as u32 + choice as u32);
            }
            for (tenant, state) in self.trail.drain(trailed..).rev() {
                self.states[tenant] = state;
            }
            self.pending.truncate(pending);
        }
    }

    /// Steps a narrow machine and tells whether it goes on, or notes the call of a wide one.
    fn take(&mut self, Move { tenant, step }: Move, choice: usize) -> bool {
        let reader = &self.program.readers[self.stage.tenants[tenant].reader];
        if let (Form::Machine { machine, values, first, .. }, true) = (&reader.form, reader.is_wide()) {
            let field = self.stage.tenants[tenant].after.expect("a wide machine has a field throughout");
            let call = Call {
                machine: &**machine,
                field,
                mask: field.mask(),
                step: first + step,
                value: values[step][choice],
            };
            if !machine.passes_over(call.step, call.value) {
                self.pending.push(call);
            }
            return true;
        }
        let Some(next) = reader.step(self.states[tenant], step, choice) else { return false };
        self.trail.push((tenant, std::mem::replace(&mut self.states[tenant], next)));
        true
    }

    fn add_branch(&mut self, tuple: u32) {
        let mut bits = self.opened;
        for (tenant, &state) in self.stage.tenants.iter().zip(&self.states) {
            if let (Some(field), false) = (tenant.after, self.program.readers[tenant.reader].is_wide()) {
                field.flip(&mut bits, state & field.mask());
            }
        }
        let start = self.calls.len() as u32;
        self.calls.extend(&self.pending);
        self.branches.push(Branch { bits, calls: start..self.calls.len() as u32, tuple });
    }
}
