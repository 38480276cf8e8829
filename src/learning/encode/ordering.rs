//! Dictionary order, and the order of tasks that cannot overlap.

use super::{Encoder, Task};
use crate::domain::IntVar;
use crate::learning::kernel::Lit;

impl Encoder {
    pub(super) fn lex(&mut self, pairs: &[[IntVar; 2]], strict: bool) {
        // Whether all the pairs so far are equal.
        let mut tied = Lit::TRUE;
        for &[x, y] in pairs {
            let (difference, less, still_tied) =
                ([(1, x), (-1, y)], self.kernel.new_flag(), self.kernel.new_flag());
            self.inequality(tied, &difference, 0, true);
            self.inequality(less, &difference, -1, true);
            self.inequality(still_tied, &difference, -1, false);
            self.add(&[!tied, less, still_tied]);
            self.add(&[tied, !less]);
            self.add(&[tied, !still_tied]);
            self.add(&[!less, !still_tied]);
            tied = still_tied;
        }
        if strict {
            self.add(&[!tied]);
        }
    }

    pub(super) fn apart(&mut self, pairs: &[[(IntVar, IntVar); 2]]) {
        for &[first, second] in pairs {
            if self.ordered_pairs.contains(&[second, first]) || !self.ordered_pairs.insert([first, second]) {
                continue;
            }
            let task = |(start, duration): (IntVar, IntVar)| Task {
                start: start.into(),
                duration: self.kernel.trail.min(duration.into()),
            };
            let tasks = [first, second].map(task);
            self.redundant.apart.extend(tasks.iter().all(|task| task.duration > 0).then_some(tasks));
            let in_order = self.kernel.new_flag();
            for (condition, (start, duration), (next, _)) in
                [(in_order, first, second), (!in_order, second, first)]
            {
                self.inequality(condition, &[(1, start), (1, duration), (-1, next)], 0, true);
            }
        }
    }
}
