//! A first-in first-out queue that holds nothing twice.

use std::collections::VecDeque;

/// Its members are numbered from 0.
#[derive(Clone, Default)]
pub(crate) struct Agenda {
    waiting: VecDeque<u32>,
    is_waiting: Vec<bool>,
}

impl Agenda {
    pub fn new(members: usize) -> Self {
        Self { waiting: VecDeque::new(), is_waiting: vec![false; members] }
    }

    /// Adds the next member, which starts out waiting.
    pub fn add_member(&mut self) {
        self.waiting.push_back(self.is_waiting.len() as u32);
        self.is_waiting.push(true);
    }

    /// Tells whether it was not waiting yet.
    #[inline]
    pub fn push(&mut self, id: u32) -> bool {
        let is_new = !std::mem::replace(&mut self.is_waiting[id as usize], true);
        if is_new {
            self.waiting.push_back(id);
        }
        is_new
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        self.waiting.pop_front().inspect(|&id| self.is_waiting[id as usize] = false)
    }

    #[inline]
    pub fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}
