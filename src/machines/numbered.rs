//! A machine whose states are of any type. It numbers them as they turn up.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Machine;

pub(crate) struct Numbered<S, F> {
    /// The states by their numbers, and the reverse.
    known: Mutex<(Vec<S>, FxHashMap<S, usize>)>,
    step: F,
}

impl<S: Clone + Eq + Hash, F> Numbered<S, F> {
    pub fn new(start: S, step: F) -> Self {
        Self { known: Mutex::new((vec![start.clone()], FxHashMap::from_iter([(start, 0)]))), step }
    }
}

impl<S: Clone + Eq + Hash + Send, F: Fn(&S, usize, i64) -> Option<S> + Send + Sync> Machine
    for Numbered<S, F>
{
    fn bits(&self) -> u32 {
        u32::BITS
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let (states, numbers) = &mut *self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let next = (self.step)(&states[state as usize], step, value)?;
        let number = numbers.entry(next).or_insert_with_key(|next| {
            states.push(next.clone());
            states.len() - 1
        });
        Some(*number as u128)
    }
}
