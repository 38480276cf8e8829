//! A list for each variable, all stored end to end.

pub(super) struct Incidence<T> {
    /// Where each list begins, and then where the last one ends. Empty if all the lists are.
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T: Copy + Default> Incidence<T> {
    /// `visit` is called twice, to count and to fill, and gives the same variables and entries each time.
    pub fn new<I: Iterator<Item = (usize, T)>>(variables: usize, visit: impl Fn() -> I) -> Self {
        if visit().next().is_none() {
            return Self { starts: Vec::new(), entries: Vec::new() };
        }
        let mut starts = vec![0u32; variables + 1];
        // Nested lists are walked several times as fast by `for_each` as by a loop.
        visit().for_each(|(variable, _)| starts[variable] += 1);
        let mut total = 0u32;
        for start in &mut starts {
            total = total.checked_add(*start).expect("no model in memory has four billion operands");
            *start = total;
        }
        let mut entries = vec![T::default(); total as usize];
        visit().for_each(|(variable, entry)| {
            starts[variable] -= 1;
            entries[starts[variable] as usize] = entry;
        });
        Self { starts, entries }
    }

    #[inline(always)]
    pub fn of(&self, variable: usize) -> &[T] {
        match self.starts.get(variable..variable + 2) {
            Some(ends) => &self.entries[ends[0] as usize..ends[1] as usize],
            None => &[],
        }
    }

    /// The number of entries in all the lists.
    pub fn len(&self) -> usize {
        self.entries.len()
    }
}
