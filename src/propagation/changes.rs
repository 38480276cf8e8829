//! The variables that have changed since the queue last looked.

use super::Event;

const UNCHANGED: u8 = u8::MAX;

#[derive(Clone)]
pub(super) struct Changes {
    /// The first `len` are the changed variables. One spare place lets `record` write without a branch.
    variables: Vec<u32>,
    len: usize,
    /// The most specific event that has happened to each variable.
    events: Vec<u8>,
}

impl Default for Changes {
    fn default() -> Self {
        Self { variables: vec![0], len: 0, events: Vec::new() }
    }
}

impl Changes {
    pub fn add_variable(&mut self) {
        self.variables.push(0);
        self.events.push(UNCHANGED);
    }

    #[inline(always)]
    pub fn record(&mut self, variable: u32, event: Event) {
        let known = &mut self.events[variable as usize];
        self.variables[self.len] = variable;
        self.len += usize::from(*known == UNCHANGED);
        *known = (*known).min(event as u8);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn variables(&self) -> &[u32] {
        &self.variables[..self.len]
    }

    /// Each changed variable with its event's number. The iterator must be run to its end.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let variables =
            self.variables[..std::mem::take(&mut self.len)].iter().map(|&variable| variable as usize);
        variables.map(|variable| (variable, std::mem::replace(&mut self.events[variable], UNCHANGED).into()))
    }

    #[inline]
    pub fn clear(&mut self) {
        self.drain().for_each(drop);
    }
}
