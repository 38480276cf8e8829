//! Many short lists, stored end to end.

/// Lists that are numbered from 0, such as one for each variable.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists<T> {
    /// Where each list begins, and then where the last one ends. It may be empty if all the lists are.
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Sorts entries into `count` lists by their numbers. Each list has its entries in reverse order.
    ///
    /// `visit` is called twice, to count and to fill, and gives the same numbers and entries each time.
    pub fn grouped<I: Iterator<Item = (usize, T)>>(count: usize, visit: impl Fn() -> I) -> Self {
        if visit().next().is_none() {
            return Self::default();
        }
        let mut starts = vec![0u32; count + 1];
        // Nested lists are walked several times as fast by `for_each` as by a loop.
        visit().for_each(|(list, _)| starts[list] += 1);
        let mut total = 0u32;
        for start in &mut starts {
            total = total.checked_add(*start).expect("no model in memory has four billion operands");
            *start = total;
        }
        let mut entries = vec![T::default(); total as usize];
        visit().for_each(|(list, entry)| {
            starts[list] -= 1;
            entries[starts[list] as usize] = entry;
        });
        Self { starts, entries }
    }

    /// Adds the next list.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        if self.starts.is_empty() {
            self.starts.push(0);
        }
        self.entries.extend(list);
        self.starts.push(self.entries.len() as u32);
    }

    #[inline(always)]
    pub fn of(&self, list: usize) -> &[T] {
        match self.starts.get(list..list + 2) {
            Some(ends) => &self.entries[ends[0] as usize..ends[1] as usize],
            None => &[],
        }
    }

    /// The entries of all the lists.
    pub fn entries(&self) -> &[T] {
        &self.entries
    }
}
